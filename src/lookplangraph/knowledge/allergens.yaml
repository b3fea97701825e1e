# The common food allergens, for rules such as "Edith is allergic to milk". It is model-written, and
# is no complete list: a site marks any other food with an attribute such as "contains milk".
#
# `names` all mean the same allergen, so food that is marked free of one of them is let through.
# `found_in` are the classes, kinds and ingredients that often have it. Where in doubt, one is listed.

- names: [milk, cow_milk, cows_milk, dairy, dairy_product, dairy_food]
  found_in: &milk [milk, dairy, dairy_product, lactose, whey, casein, cream, buttermilk, ghee,
    creme_fraiche, fromage_frais, kefir, margarine, milkshake, smoothie, latte, cappuccino, cocoa,
    chocolate, fudge, toffee, flapjack, dessert, cookie, pastry, pie, scone, muffin, bun, brioche,
    donut, naan, pancake, waffle, porridge, sandwich, pizza, lasagna, lasagne, quiche, risotto,
    omelette, pesto]
- names: [lactose]
  found_in: *milk
- names: [wheat]
  found_in: &wheat [wheat, gluten, flour, semolina, spelt, bran, baked_good, dough, sandwich, pasta,
    noodle, couscous, cereal, cracker, pretzel, pizza, lasagna, lasagne, quiche, pancake, waffle,
    dumpling, burrito, hamburger, hot_dog, sausage, meatball, fish_finger, crumble, trifle, tiramisu,
    pudding, flapjack, granola_bar, gravy, soy_sauce, beer, barley, rye, malt, oat, porridge]
- names: [gluten]
  found_in: *wheat
- names: [egg]
  found_in: [omelette, quiche, mayonnaise, meringue, custard, cake, cookie, muffin, donut, brioche,
    pastry, pancake, waffle, noodle, mousse, pudding, tiramisu, trifle, ice_cream]
- names: [nut]
  found_in: &nuts [nut, chestnut, marzipan, praline, nougat, baklava, macaron, macaroon, pesto,
    satay, muesli, granola, granola_bar, trail_mix]
- names: [tree_nut]
  found_in: *nuts
- names: [peanut, groundnut]
  found_in: [satay, trail_mix, mixed_nuts, granola_bar]
- names: [fish]
  found_in: [anchovy, kipper, plaice, fish_finger, fishcake, sushi, worcestershire_sauce]
- names: [shellfish]
  found_in: [clam, crab, crayfish, lobster, mussel, oyster, scallop, scampi, shrimp, squid, sushi]
- names: [soy, soya, soybean]
  found_in: [tofu, tempeh, miso, edamame]
- names: [sesame, sesame_seed]
  found_in: [tahini, hummus, halva]
