# What the goal planner knows of good manners in a building. It is model-written.

# The cost, in actions, of leaving a thing on or in furniture that is not meant for it.
poor_surfaces: {trash_can: 30, toilet: 10, bathtub: 5, bed: 0.5, sofa: 0.5, chair: 0.5}

# What is searched last, where a map lets things be put on it.
seldom_laden: [plant, painting, picture, poster, mirror, curtain, clock, wall, ceiling]

# What some appliances are made for. Any other known thing goes in them only if the goal says so.
made_for:
  washing_machine: &laundry [clothes, linen, cloth, rag, pillow, cushion, curtain, glove, soft_toy]
  dryer: *laundry
  dishwasher: [tableware, cookware, utensil, glassware, labware, bottle, jar, jug, pitcher, tray,
    container, lid, lunchbox, colander, cutting_board]
  toaster: [baked_good, waffle, sandwich]
  coffee_machine: [cup, coffee]
  kettle: [water]

# What is used only where nothing else will do.
last_resort: [shower, freezer, coffee_machine]

# What is washed or warmed in an appliance that is made for it, rather than in a sink or an oven.
particular: *laundry

# Kinds that maps also use as the class of a thing with no better name.
also_classes: [clothes, food, tool, toy]

# In the reply to "Where should I look?": words that end the search, deny a place, or deny a verb.
hints:
  stop: [stop, give up, forget it, never mind, leave it, cancel]
  denial: ["no", not, never, t, isnt, arent, dont]
  negation: [not, t, dont]
