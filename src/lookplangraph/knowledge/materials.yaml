# What things are made of, for rules such as "never put metal in the microwave". It is model-written.
# `words` name the material in a class or an attribute. `usual` are the classes and kinds that are
# taken to be made of it, unless a word names another material.

metal:
  words: [metal, metallic, steel, stainless, aluminium, aluminum, iron, copper, brass, foil, pewter]
  usual: [cutlery, knife, fork, spoon, foil, can, tin, key, coin, scissors, pan, saucepan, pot, wok,
    baking_tray, whisk, tongs, ladle, grater, tool, fastener, needle, paperclip, jewelry, thermos]
glass:
  words: [glass, crystal, pyrex]
  usual: [glassware, jar, mirror, light_bulb]
plastic:
  words: [plastic, polystyrene, acrylic, nylon, silicone, melamine]
  usual: [tupperware, cling_film]
wood:
  words: [wood, wooden, oak, pine, bamboo, plywood]
  usual: [rolling_pin, pencil]
paper:
  words: [paper, cardboard]
  usual: [newspaper, magazine, book, document, letter, envelope, tissue]
wool:
  words: [wool, woollen, woolen, cashmere, merino]
  usual: []
ceramic:
  words: [ceramic, china, porcelain, earthenware, stoneware, clay]
  usual: []
