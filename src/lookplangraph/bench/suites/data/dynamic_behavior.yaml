# Model-written and fixed. Never reword an instruction to suit a planner, and never train on them.
# For each activity: its swaps, each a class with no 3D model and the one that replaces it, and
# its instruction in the new classes.
format: 1
house:
  kitchen: [countertop, cabinet, fridge]
  living_room: [sofa, table, bookshelf]
  bedroom: [bed, dresser, nightstand]
tasks:
  bag_groceries:
    - {sack: box, canned_food: butter, egg: pear, bottle_of_orange_juice: milk}
    - "Could you pack my groceries in the boxes? That's the butter, the pear, the apple and the milk."
  boxing_books_up_for_storage:
    - {}
    - All the books are going into storage, so pack them in the box.
  bringing_glass_to_recycling:
    - {water_glass: wine_glass, recycling_bin: box}
    - Take that wine glass out to the box, and leave the lid shut.
  bringing_in_mail:
    - {mail: newspaper, mailbox: box}
    - Fetch the newspaper and leave it on the coffee table. Don't leave the box open.
  bringing_newspaper_in:
    - {}
    - Can you bring the newspaper in to the coffee table?
  bringing_water:
    - {}
    - Set both bottles on the coffee table, and make sure the fridge is shut.
  buy_a_good_avocado:
    - {avocado: pear, money: phone}
    - Put the pear on the checkout counter, and my phone too.
  buy_alcohol:
    - {bottle_of_beer: beer_bottle, bottle_of_wine: wine_bottle, bottle_of_vodka: jug, money: phone}
    - We need the beer bottle, the wine bottle and the jug. Bring them to the checkout with the phone.
  buy_basic_garden_tools:
    - {shovel: hammer, rake: drill, money: phone, backpack: briefcase}
    - Take a hammer and a drill to the checkout, then put the phone there too.
  buy_dog_food:
    - {can_of_dog_food: steak, money: phone}
    - Grab a steak for the dog and leave it on the checkout with my phone.
  buying_office_supplies:
    - {pen: stapler, pencil: scissors, tape: lamp, eraser: book, credit_card: phone}
    - I need a stapler, scissors, a lamp and a book. They should be on the checkout, and so should my phone.
  cleaning_up_plates_and_food:
    - {pizza: steak}
    - Put both steaks in the fridge, each on its own plate, and shut the door. The bowls go in the sink.
  clearing_table_after_snacks:
    - {half_apple: apple, dinner_napkin: towel, compost_bin: pot}
    - Those apples can go in the pot.
  collecting_aluminum_cans:
    - {can_of_soda: beer_bottle, bucket: box}
    - Collect every beer bottle in the box.
  collecting_childrens_toys:
    - {die: soccer_ball, teddy: teddy_bear, train_set: toy_train, board_game: doll}
    - Put the soccer balls, the teddy bears and the dolls away in the bookcase.
  collecting_dishes_from_around_house:
    - {}
    - Round up the mugs and the bowl from around the house and put them in the sink.
  composting_waste:
    - {compost_bin: pot}
    - The banana and the apple have gone off, so drop them in the pot.
  dispose_of_batteries:
    - {battery: flashlight, ashcan: box, razor: comb, hand_blower: hairbrush}
    - Both flashlights are dead. Throw them in the box.
  donating_clothing:
    - {sweater: hat, boot: shoes, sandal: slippers, dress: handbag, jersey: cap, carton: box}
    - I'm donating the hat, the handbag, the cap and all the shoes and slippers. Pack them in the box.
  line_kitchen_shelves:
    - {lining: towel}
    - Put a towel in each of the kitchen cabinets.
  loading_the_car:
    - {container: box, tennis_racket: basketball, digital_camera: camera}
    - Put the camera in the box, then load the box and the basketball into the car.
  make_rose_centerpieces:
    - {rose: flowers}
    - Arrange all the flowers in the vase.
  make_the_ultimate_spa_basket:
    - {wicker_basket: bowl, bottle_of_lotion: soap, bottle_of_perfume: candle, bottle_of_essential_oil: hairbrush}
    - Make a spa set by putting the soap, the candle and the hairbrush in the bowl.
  organizing_art_supplies:
    - {pencil: scissors, carryall: briefcase, paintbrush: stapler, marker: tablet, pen: book}
    - Put the scissors, the stapler and both books in the briefcase. I want the briefcase on the sofa.
  organizing_file_cabinet:
    - {marker: stapler, document: newspaper, folder: book}
    - File all the newspapers and books in the cabinet, and leave the stapler on the table.
  outfit_a_basic_toolbox:
    - {pliers: scissors, toolbox: box, allen_wrench: hammer}
    - Stock the box with the drill, scissors, flashlight, hammer and screwdriver, and leave it closed on the tabletop.
  pack_your_gym_bag:
    - {muffin: cupcake, tank_top: cap, carryall: briefcase, gym_shoe: shoes, sock: towel}
    - Pack my briefcase with both pairs of shoes, both towels, the cap and the cupcake.
  packing_bags_or_suitcase:
    - {backpack: briefcase, toothbrush: comb, bottle_of_shampoo: soap, hardback: book, undergarment: towel, tube_of_toothpaste: sunglasses}
    - Pack my towels, comb, sunglasses, soap and book in the briefcase. You can leave it on the bed or on the floor.
  packing_hobby_equipment:
    - {jigsaw_puzzle: game_controller, carton: box, baseball: basketball}
    - The basketball and the soccer ball go in the box, and the game controllers go in the bookcase.
  packing_sports_equipment_into_car:
    - {sock: towel, sports_equipment: basketball}
    - Throw all the basketballs in the car, and don't forget the towels and the helmet.
  picking_up_baggage:
    - {backpack: briefcase, bag: handbag}
    - Take the briefcase and the handbag and put them in the car.
  picking_up_toys:
    - {board_game: doll, jigsaw_puzzle: toy_train, tennis_ball: soccer_ball, toy_box: box}
    - The dolls, the toy trains and the soccer ball all belong in the box.
  place_houseplants_around_your_home:
    - {wicker_basket: box, pot_plant: potted_plant}
    - Put the potted plants on the dining table and the cacti on the dining room floor.
  putting_dishes_away_after_cleaning:
    - {}
    - Put all the plates away in the cabinet and don't leave it open.
  putting_meal_in_fridge_at_work:
    - {club_sandwich: hamburger}
    - Would you put my hamburgers in the break room fridge?
  re_shelving_library_books:
    - {}
    - Put all six books back in the bookcase.
  rearranging_kitchen_furniture:
    - {food_processor: blender, french_press: kettle}
    - Put the toaster, the blender and the kettle away in the cabinet and shut it.
  recycling_glass_bottles:
    - {recycling_bin: box, carboy: wine_bottle}
    - The two wine bottles can go in the box for recycling.
  returning_videotapes_to_store:
    - {videodisk: remote}
    - Put all the remotes back in the store's shelf.
  setting_up_room_for_games:
    - {die: game_controller, board_game: laptop, jigsaw_puzzle: radio}
    - It's game night. Set the laptop, the radio and the game controller out on the living room table.
  shopping_at_warehouse_stores:
    - {box_of_corn_flakes: cake, baguet: bread, bag_of_cream_cheese: butter, pomegranate: orange, watermelon: banana}
    - Put the cake, bread, butter, orange and banana on the checkout, but not the chicken.
  store_an_uncooked_turkey:
    - {turkey: chicken, cookie_sheet: plate}
    - Set the chicken on the plate and slide that into the fridge.
  store_batteries:
    - {battery: flashlight}
    - I left the flashlights out. Put them in the living room cabinet.
  store_beer:
    - {}
    - Get all the beer into the fridge.
  store_daffodil_bulbs:
    - {daffodil_bulb: orange, mixing_bowl: bowl}
    - Store the oranges in the bowl, inside the cabinet.
  store_honey:
    - {jar_of_honey: teapot}
    - The teapot belongs in the cupboard.
  store_silver_coins:
    - {silver: key, hand_towel: towel}
    - Drop the keys in the cup and hide the cup in the cabinet.
  store_tulip_bulbs:
    - {packing_box: box, tulip: flowers}
    - Box up all the flowers and keep the box in the fridge.
  tidying_living_room:
    - {pot_plant: potted_plant, letter: tablet}
    - Tidy the living room. The plant goes on the coffee table, and the newspaper, tablet and book go in the bookcase.
  unpacking_suitcase:
    - {sock: slippers, carton: box, bottle_of_perfume: spray_bottle, toothbrush: hairbrush, notebook: book}
    - Put all the slippers, the spray bottle, the hairbrush and the book on the sofa, and leave the box on the floor.
