# What the embedded vision can call a thing that nobody asked about. The tables are model-written.

# Things to pick up, by about how many metres their longest side is.
lengths:
  0.04: battery candy coin dice eraser
  0.08: >-
    apple avocado bagel cookie cupcake donut egg garlic kiwi lemon lime onion orange peach pear
    pepper plum potato strawberry mushroom sushi tomato yogurt charger key light_bulb lighter
    lipstick medicine padlock salt_shaker tape tennis_ball watch toy_block credit_card
  0.12: >-
    butter can cheese chocolate croissant grapes hamburger ice_cream mango sandwich corkscrew cup
    glass jar mug camera computer_mouse perfume razor soap sponge toilet_paper toy_car wallet
    marker ball napkin syringe
  0.18: >-
    banana broccoli cabbage carrot corn cucumber french_fries hot_dog lettuce melon pasta salad
    sausage steak baby_bottle bowl fork ketchup spoon wine_glass brush comb hairbrush shampoo
    toothbrush toothpaste calculator envelope pen pencil scissors stapler candle flashlight
    game_controller headphones microphone phone remote pliers screwdriver socks spectacles
    sunglasses necklace cable pouch packet
  0.26: >-
    bread cake cereal chicken fish juice milk pie pineapple pizza pumpkin beer_bottle bottle
    thermos water_bottle wine_bottle jug plate teapot chopsticks grater knife ladle spatula tongs
    whisk colander kettle lunchbox pot toaster gift detergent iron spray_bottle hair_dryer
    tissue_box towel cap gloves helmet shoes slippers book magazine notebook paper ruler clock
    radio speaker tablet drill hammer paintbrush wrench basketball doll dumbbell football frisbee
    soccer_ball teddy_bear toy_train cactus picture_frame statue trophy vase
  0.38: >-
    tray rolling_pin blender coffee_machine cutting_board pan backpack bag basket box briefcase
    bucket crate handbag trash_can dustpan watering_can belt boots hanger hat scarf shirt folder
    newspaper fan keyboard lamp laptop printer fire_extinguisher rope saw toolbox board_game
    flowers globe potted_plant
  0.7: >-
    suitcase broom mop vacuum blanket jacket pillow trousers umbrella monitor shovel baseball_bat
    guitar racket skateboard

# These compete for each box, so that a tap is not taken for a bottle, and are never reported.
surroundings: >-
  table counter desk shelf cabinet drawer chair stool sofa bed fridge oven microwave stove sink
  faucet toilet bathtub tv door door_handle window curtain mirror wall floor rug light_switch
  power_outlet ceiling_light poster cat dog

# What a recording is searched for, to map it. Each has the least and the most metres of its longer
# side on the floor, and of the height of its top above the floor.
furniture:
  sofa: [1.1, 4.0, 0.55, 1.2]
  armchair: [0.6, 1.2, 0.6, 1.3]
  chair: [0.3, 0.9, 0.6, 1.4]
  stool: [0.25, 0.6, 0.35, 0.9]
  bench: [0.9, 3.0, 0.35, 0.6]
  bed: [1.5, 2.6, 0.35, 1.4]
  table: [0.5, 6.0, 0.6, 1.15]
  coffee_table: [0.5, 1.6, 0.25, 0.6]
  desk: [0.8, 4.0, 0.62, 1.15]
  kitchen_counter: [0.8, 7.0, 0.8, 1.15]
  cabinet: [0.35, 5.0, 0.5, 2.6]
  wardrobe: [0.6, 3.5, 1.6, 2.6]
  dresser: [0.6, 2.0, 0.65, 1.4]
  nightstand: [0.3, 0.7, 0.35, 0.75]
  shelf: [0.4, 5.0, 0.5, 2.6]
  bookshelf: [0.4, 5.0, 0.7, 2.6]
  sink: [0.3, 1.3, 0.65, 1.2]
  fridge: [0.45, 1.2, 0.8, 2.2]
  oven: [0.45, 1.0, 0.6, 1.9]
  stove: [0.45, 1.2, 0.8, 1.2]
  microwave: [0.35, 0.8, 0.8, 2.1]
  dishwasher: [0.4, 0.9, 0.6, 1.1]
  coffee_machine: [0.2, 0.9, 0.9, 1.9]
  washing_machine: [0.5, 0.9, 0.7, 1.1]
  toilet: [0.35, 0.9, 0.35, 1.0]
  bathtub: [1.2, 2.1, 0.4, 0.8]
  tv: [0.6, 2.0, 0.7, 2.4]
  monitor: [0.3, 1.0, 0.9, 1.6]
  printer: [0.3, 1.0, 0.3, 1.5]
  floor_lamp: [0.1, 0.9, 1.0, 2.2]
  potted_plant: [0.3, 2.0, 0.5, 3.0]
  trash_can: [0.2, 0.8, 0.25, 1.2]
  piano: [1.2, 2.6, 0.75, 1.4]
  foosball_table: [1.0, 1.9, 0.75, 1.1]
  pool_table: [1.7, 3.0, 0.7, 0.95]
  trolley: [0.5, 1.3, 0.6, 1.3]
  wheelchair: [0.6, 1.3, 0.75, 1.3]

# These compete with furniture, and are not mapped.
fittings: radiator whiteboard pillar staircase kitchen room hallway

# These are never reported, even when they are asked for.
people: person hand face

# Two of these are one thing.
pairs: boots gloves shoes slippers socks

# These are one thing together with the pot or dish that they are in.
with_their_vessel: cactus candle flowers pasta potted_plant salad

# What is seen to carry things, and how.
carriers:
  inside: basket bowl bucket colander crate pan pot
  ontop: cutting_board plate tray

# A class, and the names that it may be asked for in place of: ketchup comes in a bottle.
stands_for:
  bottle: detergent ketchup medicine perfume shampoo thermos
  box: board_game cereal gift lunchbox toolbox
  cup: glass
  mug: cup

# Depth cameras read through these, or not at all.
see_through: bottle glass jar jug spectacles vase
