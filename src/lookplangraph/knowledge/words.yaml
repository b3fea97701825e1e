# The English nouns that the regular rules for plurals get wrong. It is model-written.

irregular:
  atlas: atlases
  bus: buses
  cactus: cacti
  canvas: canvases
  child: children
  die: dice
  foot: feet
  gas: gases
  knife: knives
  leaf: leaves
  lens: lenses
  loaf: loaves
  man: men
  mango: mangoes
  mouse: mice
  person: people
  potato: potatoes
  scarf: scarves
  thermos: thermoses
  tomato: tomatoes
  tooth: teeth
  woman: women

# Their plurals only add an s, although they then end like `berries`, `benches` or `potatoes`.
keep_their_e: aloe beanie brownie calorie canoe cookie hoe hoodie movie pie quiche shoe smoothie
  tie toe veggie axe

# They have no singular, or name one thing although they look plural.
plural_in_form: binoculars chips clothes earphones forceps glasses goggles headphones jeans keys
  leftovers noodles pants pliers scissors shears shorts spectacles sunglasses tongs trousers
  tweezers

# Plurals that are also the name of another thing.
two_senses:
  glasses: spectacles
  shades: sunglasses
  trunks: swimming_trunks

# They are not counted, so one says "some milk" and not "a milk".
uncounted: bleach bread butter cereal cheese coffee cream cutlery detergent equipment flour food
  fruit furniture glue insulin jam jewellery juice ketchup knitting laundry mail meat medication
  medicine metal milk money oil paint paper pasta rice rubbish salt sandpaper shampoo soap solder
  soup sugar tape tea toothpaste trash water wine
