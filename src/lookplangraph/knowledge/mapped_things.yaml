# What a class says about a thing that a mapper has found. It is model-written.
# A value is a list of classes, each of which stands for its synonyms and its kinds too.

# Part of the building, or a passer-by.
structure: background baseboard beam ceiling ceiling_tile column doorframe door_frame doorway floor
  flooring ground human person pillar railing roof stair staircase wall wall_panel

# What the robot does not move.
fixed: armchair bathtub bed bench blind bookshelf cabinet chair coffee_machine counter curtain desk
  dishwasher door drawer dresser dryer fan faucet fireplace freezer fridge heater island lamp light
  locker microwave mirror monitor nightstand ottoman oven painting piano picture printer rack
  radiator rug safe shelf shelving_unit shower sideboard sink sofa stand stool stove switch table
  toaster toilet trash_can tv wall_decor_photo wardrobe washing_machine whiteboard window

# What may stand on other furniture, or be set into it.
built_in: coffee_machine dishwasher fan lamp microwave monitor oven printer sink stove toaster tv
  washing_machine

portable: backpack bag ball basket bat blanket book bottle bowl box broom clothes cookware cup dish
  drink food keyboard laptop phone pillow remote stationery tool towel toy umbrella utensil vase

# The furniture that marks each room.
rooms:
  kitchen: dishwasher fridge microwave oven stove
  bathroom: bathtub shower toilet
  bedroom: bed
  living_room: sofa

# The furniture that only hints at one.
room_hints:
  kitchen: coffee_machine counter
  bedroom: nightstand wardrobe
  living_room: armchair coffee_table tv
  office: desk monitor printer
  laundry: washing_machine
