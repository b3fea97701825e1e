# Model-written and fixed. Never reword an instruction to suit a planner, and never train on them.
# Under each appliance: a task's name, the objects that it needs, and its instruction.
format: 1
clutter: >-
  apple banana beer_bottle blender book bowl box bread butter cake camera candle chicken comb cup
  doll flashlight fork game_controller hairbrush hamburger handbag hat kettle key knife laptop milk
  mug newspaper orange phone plate pot radio remote scissors shoes slippers soap spoon spray_bottle
  steak sunglasses teddy_bear towel wine_bottle wine_glass
tasks:
  fridge:
    milk: [milk, Put the milk in the fridge.]
    butter: [butter, The butter is going soft. Could you get it into the fridge?]
    cake: [cake, Refrigerate the cake until the guests arrive.]
    two_apples: [apple apple, "I like my apples cold, so put both of them in the fridge."]
    salad: [salad, "We won't eat the salad until tonight. Stick it in the refrigerator."]
    two_beers: [beer_bottle beer_bottle, Find two bottles of beer and leave them in the fridge.]
    wine: [wine_bottle, That bottle of wine should be chilling in the fridge.]
    chicken: [chicken, Please put the leftover chicken away in the refrigerator.]
    steak: [steak, "Don't leave the steak out. It belongs in the fridge."]
    dairy: [milk butter, "Breakfast is over, so the milk and the butter can go back in the fridge."]
    orange: [orange, Would you mind popping the orange in the fridge for me?]
    pear_and_banana: [pear banana, "Store the pear in the fridge, and the banana too."]
    cupcake: [cupcake, "Save the cupcake for later: into the fridge with it."]
    hamburger: [hamburger, "I can't finish my hamburger. Keep it in the fridge."]
    shopping: [milk steak apple, "I bought milk, a steak and an apple. Put them all in the fridge."]
    three_oranges: [orange orange orange, Move all three oranges to the fridge.]
    baby_bottle: [baby_bottle, Make sure the baby bottle ends up in the refrigerator.]
  microwave:
    steak: [steak, Heat the steak in the microwave.]
    chicken: [chicken, The chicken has gone cold. Warm it up in the microwave.]
    hamburger: [hamburger, Can you microwave my hamburger?]
    hot_dog: [hot_dog, "I'd like the hot dog heated, please. Use the microwave."]
    milk: [milk, Warm the milk in the microwave before bed.]
    bread: [bread, Put the bread in the microwave and run it.]
    fries: [french_fries, Reheat the french fries in the microwave.]
    cupcake: [cupcake, Give the cupcake a quick blast in the microwave.]
    butter: [butter, "I need melted butter, so heat it in the microwave."]
    mug: [mug, "My mug is cold. Pop it in the microwave and heat it up."]
    baby_bottle: [baby_bottle, "The baby is hungry, so warm the baby bottle in the microwave."]
    two_hot_dogs: [hot_dog hot_dog, Microwave both hot dogs.]
    burger_and_fries: [hamburger french_fries, Heat up the burger and the fries in the microwave.]
    cake: [cake, "The cake is nicer warm. Would you heat it in the microwave?"]
    dinner: [steak bread, "For dinner, get the steak and the bread hot in the microwave."]
    apple: [apple, Cook the apple in the microwave.]
    bowl: [bowl, Use the microwave to warm up the bowl.]
  dishwasher:
    plate: [plate, Wash the plate in the dishwasher.]
    mug: [mug, My mug is filthy. Run it through the dishwasher.]
    bowl: [bowl, Put the bowl in the dishwasher and start it.]
    two_plates: [plate plate, "Load both plates into the dishwasher, then run it."]
    wine_glass: [wine_glass, Could you get the wine glass clean in the dishwasher?]
    pot: [pot, "The pot needs washing. Use the dishwasher, not the sink."]
    fork_and_knife: [fork knife, Clean the fork and the knife in the dishwasher.]
    spoon: [spoon, "There's a dirty spoon somewhere. Give it a wash in the dishwasher."]
    cup: [cup, Please have the dishwasher wash the cup.]
    teapot: [teapot, "We've finished our tea, so wash the teapot in the dishwasher."]
    two_glasses: [wine_glass wine_glass, Collect the two wine glasses and wash them in the dishwasher.]
    breakfast: [bowl spoon mug, "Wash my bowl, spoon and mug in the dishwasher."]
    spatula: [spatula, Stick the spatula in the dishwasher and switch it on.]
    jug: [jug, "I want the jug washed. The dishwasher will do."]
    plate_and_cup: [plate cup, "The plate and the cup are dirty. Do them in the dishwasher."]
    three_mugs: [mug mug mug, Round up all three mugs and put them through the dishwasher.]
