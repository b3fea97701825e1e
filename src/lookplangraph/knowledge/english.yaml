# The small words of English that the reader's code interprets. Model-written.
# A value is a list of words.

articles: a an the
definite: the this that these those my our your his her their its both
possessive: my our your his her their 's
indefinite: a an any one some either whichever another
all: all every both everything
each: each
few: few several handful
another: another other
rest: rest remaining remainder others
exactly: exactly precisely
filler: of just only more extra those set sets piece pieces bit lot lots pile bunch single same about
pronoun: it them they there this that these those one ones him her em inside in both each all itself
several: them they these those ones em both each all everything
speaker: me us here myself
anything: whatever object thing item everything anything stuff something
everywhere: apartment building flat home house place
# What follows one of these is a landmark.
locating: behind beneath under underneath below above beside near opposite next_to front_of left_of right_of
# No name of a thing ends in one of these.
unfinished: of the and or
# In an account of a chore these mean some that are at hand, not all that the house has.
collective: clothes dishes groceries items things
# In an account of a chore, to do these with a device is to switch it on.
uses: watch watching listen listening play playing use using
# These alone name no need.
idle_in_a_need: >-
  a an the some this that these those it them my our i we m s is am are can could something anything
  nothing with so too very really bit rather quite awfully terribly absolutely way far getting here in
# Just before a thing, one of these must show in the reading: as a ban, an exception or a correction.
reversing: not n't no never nor neither without unless instead dont doesnt cannot
# A request that holds one of these must leave something out.
excepting: except excepting excluding apart besides
# After heating or washing a thing, one of these may ask that it be brought back.
returning: back here bring
# Before a word of a description, or after it, these turn it round: "non-toxic", "nut-free".
negating: no non not without free
# These join a number to a name, and say nothing themselves.
numbering: number no nr size sized mil
people: man woman lady gentleman gent chap bloke guy girl boy couple customer guest client visitor person people
# Outside a span for a time, these may still say that something is not wanted yet.
later: >-
  tomorrow tonight later hour hours minutes clock pm noon midnight weekend monday tuesday wednesday
  thursday friday saturday sunday
titles: mr mrs ms miss dr doctor prof professor
# A camera can tell these, so a search for a thing that the map lacks keeps them apart from its name.
colours: black blue brown gold gray grey green orange pink purple red silver white yellow
# These have no meaning of their own that a reading could drop.
function_words: >-
  a an the and or but so then to of in on at for with from by into onto off out up down over back it
  this that these those i me my we us our you your he him his she her they them their is are am was
  be been do does did have has had can could would will shall should m s re ll ve d n't please just
  thanks thank mr mrs ms dr some any all there here now if as
# What a question or a condition is about follows the last of these.
opening_a_claim: >-
  if whether unless provided providing assuming supposing suppose case event as condition check
  checking where when chance miracle happen granted
  confirm verify sure count many much
# In a question or a condition, these add nothing that the robot would have to check.
idle_in_a_claim: >-
  's not no nothing anything theres its isnt aint were still yet already again left got going spare
  properly really actually anywhere around about know find see spot across come lying sitting standing
  kept put leave switched turned gone inside under own pls u ya r
  moment definitely look looks looking hanging waiting ones remain sell handed end get go ca might
  stock anyone someone somebody turn switch
# One of these shows that a question is only about whether a thing is there at all.
existential: there theres we find see spot across around about anywhere
# A question that starts with one of these has no yes or no for an answer.
interrogative: how when why who whose
# Whoever says one of these may be waiting for a person to come.
emergency: >-
  fallen fell a_fall t_get_up cannot_get_up cant_get_up collapsed fainted unconscious breathe breathing
  my_chest chest_pain chest_pains heart_attack stroke slurring clammy dizzy seizure choking bleeding
  overdose tablets_twice pills_twice a_fire on_fire burning smoke smell_gas ambulance emergency
  somebody_help someone_help for_help get_help a_nurse a_doctor call_the_nurse call_the_doctor
# Said of a way, in a statement.
blocked: blocked closed shut obstructed impassable barred flooded sealed cordoned
passable: clear cleared free open unblocked passable reopened

# What a thing comes in. "A bag of saline" is saline.
packaging: >-
  bag bottle box can carton container jar jug pack packet roll tin tube tub vial sachet pouch
  tablet pill capsule reel coil spool bar case ampoule ampule canister caplet phial punnet ream sack
portions: half head loaf piece slice pair set chunk lump rasher sprig
# A thing is meant by these parts of it.
parts: basin button door lid seat switch tank top

# Each belongs to someone, so two that look alike are not as good as each other.
personal: >-
  bed bunk cot crib locker kennel cage hutch pigeonhole cubby dentures hearing_aid inhaler passport
  pill_organizer prescription toothbrush
# A bin that is called only by these words takes any rubbish.
ordinary_waste: >-
  general waste rubbish trash garbage refuse litter pedal wheelie can bin basket household landfill
  swing wastepaper

numbers:
  {zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10,
   eleven: 11, twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17,
   eighteen: 18, nineteen: 19, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70,
   eighty: 80, ninety: 90, hundred: 100, thousand: 1000, dozen: 12, half: 0.5, quarter: 0.25}
pairs: pair couple
ordinals:
  {first: 1, second: 2, third: 3, fourth: 4, fifth: 5, sixth: 6, seventh: 7, eighth: 8, ninth: 9, tenth: 10}

# For each dimension, its units and their sizes.
units:
  volume: {ml millilitre milliliter cc: 1, cl centilitre: 10, l litre liter ltr: 1000, pint: 568, gallon: 4546}
  mass: {mcg ug microgram: 0.001, mg milligram: 1, g gram gramme: 1000, kg kilo kilogram: 1000000,
         oz ounce: 28350, lb: 453592}
  length: {mm millimetre millimeter: 1, cm centimetre centimeter: 10, m metre meter: 1000, inch: 25.4,
           ft foot feet: 304.8}
  time: {s sec second: 1, min minute: 60, h hr hour: 3600}
  current: {amp ampere: 1}
  voltage: {v volt: 1}
  power: {w watt: 1, kw kilowatt: 1000}
  share: {"% percent": 1}

# What a state is called before a noun. A `treated` word says that something is to be done.
states:
  hot: {plain: hot warm, treated: heated warmed cooked microwaved reheated toasted}
  cold: {plain: cold cool, treated: chilled cooled refrigerated}
  clean: {plain: clean wet, treated: washed rinsed cleaned}
  dirty: {plain: dirty unwashed soiled filthy greasy muddy mucky grubby}
  open: {plain: open opened}
  closed: {plain: closed shut}
  turned_on: {plain: lit}
