# Model-written: one instruction for each BEHAVIOR-1K activity in the suite, sufficient for its goal.
# They are fixed. Never reword one to suit a planner, and never train on them.
format: 1
instructions:
  assembling_gift_baskets: Make up the gift baskets. Each one gets a candle, a cookie, a piece of cheese and a bow.
  bag_groceries: "Could you bag my groceries? That's the can, the egg, the apple and the orange juice."
  boxing_books_up_for_storage: All the books are going into storage, so pack them in the box.
  bringing_glass_to_recycling: Take that glass out to the recycling bin, and leave the lid shut.
  bringing_in_mail: Fetch the mail and leave it on the coffee table. Don't leave the mailbox open.
  bringing_in_wood: Bring all the plywood in from the garden and lay it on the corridor floor.
  bringing_newspaper_in: The newspaper is out on the driveway. Can you bring it in to the coffee table?
  bringing_paper_to_recycling: Put all that paper in the recycling and close the lid afterwards.
  bringing_water: Get both bottles out of the fridge and set them on the coffee table. Shut the fridge behind you.
  buy_a_air_conditioner: We're buying the air conditioner. Put it on the checkout along with the money.
  buy_a_belt: Take the belt and the money out of the basket and lay them on the checkout.
  buy_a_good_avocado: Put the avocado on the checkout counter, and the money too.
  buy_a_keg: Lift the keg onto the checkout and put the credit card down there to pay.
  buy_alcohol: We need the beer, the wine and the vodka. Bring them to the checkout with the money.
  buy_basic_garden_tools: Take a shovel and a rake to the checkout, then get the money out of the backpack and put it there too.
  buy_boxes_for_packing: I want both of those cartons. Put them on the checkout together with the money.
  buy_candle_making_supplies: Get the paraffin and both candlesticks onto the checkout, and put the money down as well.
  buy_dog_food: Grab a can of dog food and leave it on the checkout with the money.
  buy_eggs: I only need one egg. Put it on the checkout, and the money next to it.
  buy_food_for_a_party: For the party, bring the cake, the milk, the apple juice and both packs of pasta to the checkout. All the money goes in the register.
  buy_good_chocolate: Bag the chocolates and the cocoa, leave the bag on the checkout, and put all the money in the till.
  buy_pet_food_for_less: Bring all the dog food and all the other canned food to the checkout, then pay by putting all the money into the cash register.
  buy_rechargeable_batteries: Put both batteries in the bag and the bag in the cart. All of the money goes into the register.
  buy_salad_greens: Put the lettuce and spinach in the bag that's on the checkout, and all the cash in the register.
  buy_school_supplies_for_high_school: Bring the backpack, laptop, pen, pencil and notebook to the checkout, with the calculator on top of the notebook. Then put all the money in the register.
  buying_cleaning_supplies: Load the vacuum into the cart, set the soap, rag, scrub brush and spray bottle on the checkout, and put all the money in the register.
  buying_groceries: Pack the milk, apple juice and prawn in one bag, and the peanut butter, rice and banana in the other. Then put all the money in the till.
  buying_groceries_for_a_feast: Load all the groceries into the cart, and move all the money to the cash register.
  buying_office_supplies: I need a pen, a pencil, tape and an eraser. Put them on the checkout, where my credit card is.
  buying_postage_stamps: Pay for the stamps by putting all the money in the register. The stamps can stay on the checkout.
  carrying_in_groceries: The tomato and the milk are still in the car. Get them into the fridge, and close both the car and the fridge.
  carrying_out_garden_furniture: Carry the lawn chairs and the wheelbarrow out onto the lawn.
  clean_up_after_a_dinner_party: Put the hamburgers in one tupperware and the burritos in the other, then refrigerate both of them and the wine.
  clean_up_broken_glass: There's broken glass on the floor. Throw every piece in the trash.
  clean_up_your_desk: Tidy my desk. Folders and paperbacks go in the bookcase, and the pens and pencil go in the pencil box. I want the pencil box, the stapler and the laptop on the desk, with the laptop shut.
  cleaning_debris_out_of_car: Get the yogurt cup and the bag of chips out of the car.
  cleaning_parks: Pick up all the water bottles and drop them in the recycling bin. Leave the bin on the lawn.
  cleaning_stuff_out_of_car: "Clear out the car: the cups, the candy boxes, the newspaper and the plastic bag all have to go."
  cleaning_up_branches_and_twigs: Gather up all the branches and throw them in the trash can on the lawn.
  cleaning_up_plates_and_food: Put both pizzas in the fridge, each still on its own plate, and shut the door. The bowls go in the sink.
  clearing_food_from_table_into_fridge: Pack the leftover chicken and pie into tupperware, put both containers in the fridge and close it.
  clearing_table_after_snacks: Those apple halves can go in the compost.
  clearing_the_table_after_dinner: Clear all the cups and bowls and the ketchup off the table into the buckets.
  collecting_aluminum_cans: Collect every soda can in the bucket.
  collecting_childrens_toys: Put the dice, the teddy bears and the board games away in the bookcase.
  collecting_dishes_from_around_house: Round up the mugs and the bowl from around the house and put them in the sink.
  collecting_mail_from_the_letterbox: There's an envelope in the mailbox. Please leave it on the coffee table for me.
  collecting_wood: Bring a log in from the garden and set it on the living room floor.
  composting_waste: The banana and the apple have gone off, so compost them.
  dispose_of_a_pizza_box: Throw the pizza box in the trash, old pizza and all. The trash can stays on the floor.
  dispose_of_batteries: Both batteries are dead. Throw them in the trash.
  dispose_of_fireworks: Get all those fireworks into the garbage can.
  dispose_of_paper: Recycle the newspaper, the wrapping paper and all the loose paper.
  distributing_event_T_shirts: Unpack all the jerseys and lay them out on the booth.
  distributing_groceries_at_food_bank: Every packing box needs one carton of milk, one pack of pasta, one apple juice and one can of food.
  donating_clothing: I'm donating the sweater, the dress, the jersey, the boots and the sandals. Pack them in the carton.
  donating_toys: The teddy and the jigsaw puzzle are for charity. Put them inside the packing box.
  emptying_trash_cans: Empty the rags, the newspaper and the bottle from the trash cans into the sacks, and leave both sacks on the floor.
  fold_a_tortilla: Lay one tortilla on the plate and the other on top of it.
  getting_package_from_post_office: Get one of the packages out of the cabinet and put it on the desk.
  hoe_weeds: Get all the weeds off the lawn and into the trash can.
  installing_carpet: Lay all three rugs on the floor.
  laying_out_snacks_at_work: Set both snack bowls out on the conference table.
  laying_tile_floors: Take all the tiles to the bathroom and lay them on the floor there.
  lighting_fireplace: Put the firewood on top of the fireplace and rest the lighter on the wood.
  line_kitchen_shelves: Put a lining in each of the kitchen cabinets.
  loading_shopping_into_car: Load both shopping bags and both wine bottles into the car.
  loading_the_car: Put the camera in the container, then load the container and the tennis racket into the car and close it up.
  mailing_letters: Can you drop all of those envelopes in the mailbox?
  make_a_car_emergency_kit: Pile the bug spray, the shears, the water bottle and the inhaler on top of the backpack, and leave it on the coffee table.
  make_a_military_care_package: Make a care package by packing everything that's on the coffee table into the carton.
  make_dinosaur_goody_bags: Fill the goody bags so that each has a doll, a teddy and two boxes of chocolates.
  make_gift_bags_for_baby_showers: Stand the three gift bags on the floor and put a doll and a wafer in each.
  make_rose_centerpieces: Arrange all the roses in the vase.
  make_the_ultimate_spa_basket: Make a spa basket with the lotion, the perfume and the essential oil in it.
  moving_boxes_to_storage: Take the two storage containers to the garage and stack them on the floor, one on the other.
  moving_stuff_to_storage: Pack the ice skates and the bowling ball in one carton, and the textbooks and the painting in the other.
  opening_doors: Open both doors, please.
  opening_windows: It's stuffy in here. Open all the windows.
  organizing_art_supplies: Put the pencil, the paintbrush and both pens in the tote bag on the sofa.
  organizing_boxes_in_garage: Pack the balls, the plates and the saucepan all in the same carton, and keep both cartons on the floor.
  organizing_file_cabinet: File all the documents and folders in the cabinet, and leave the marker on the table.
  organizing_office_documents: Put the legal documents in the magazine rack and stick the post-it on top of it. The rack stays in the cabinet.
  outfit_a_basic_toolbox: Stock the toolbox with the drill, pliers, flashlight, Allen wrench and screwdriver, and leave it closed on the tabletop.
  pack_a_pencil_case: Pack the pen, pencil, eraser and scissors in my pencil case and leave it on the desk.
  pack_your_gym_bag: Pack my gym bag with both shoes, both socks, the tank top and the muffin.
  packing_art_supplies_into_car: Put the pencil and the markers in the bag, and the bag in the car.
  packing_bags_or_suitcase: Pack my underwear, toothbrush, toothpaste, shampoo and book in the backpack. You can leave it on the bed or on the floor.
  packing_books_into_car: Put all the books in the car, but not the bag they're in.
  packing_car_for_trip: Stow the money, the laptop and the sunglasses inside the bags, then load all three bags into the car.
  packing_cleaning_suppies_into_car: The rag goes in the backpack, and the backpack and the scrub brush go in the car. Leave the car on the driveway.
  packing_documents_into_car: I need all the legal documents and the book in the car.
  packing_fishing_gear_into_car: Move the rod, the fishing gear and the bowl of bait from the boat to the car. Keep the bait in its bowl.
  packing_grocery_bags_into_car: Load all the grocery sacks into the car without unpacking them.
  packing_hiking_equipment_into_car: Pack the biscuits and the water bottles in the backpack, then put it in the car with the tent and the sleeping bag.
  packing_hobby_equipment: The baseball and the soccer ball go in the carton, and the jigsaw puzzles go in the bookcase.
  packing_moving_van: Load the mattress, the blanket, the chairs and all the cartons onto the pickup. Make sure the cartons are closed.
  packing_picnic_food_into_car: Bag the burgers, the tortilla chips, the pie and the crescent rolls, then put both bags and the water bottle in the car.
  packing_picnic_into_car: Put both picnic baskets in the car just as they're packed, plus the blanket and the paper towel.
  packing_recreational_vehicle_for_trip: Load both baskets into the RV. The bagels, the pocketknife, the wire and the charger all need to come along.
  packing_sports_equipment_into_car: Throw all the sports equipment in the car, and don't forget the socks and the helmet.
  paying_for_purchases: Lift the shopping basket onto the checkout, then take the money out and put it on the counter.
  picking_up_baggage: Take the backpack and the bag from the bedroom and put them in the car.
  picking_up_books_at_library: Put all the books in my backpack, the paperbacks too.
  picking_up_litter: Pick up the plastic bag, the bottles and the tissues and put them in the recycling bin. Leave the bin on the ground.
  picking_up_prescriptions: Put all the pill bottles and all the antihistamines in the bag.
  picking_up_take_out_food: Put the takeout carton on the dining table with the food still in it.
  picking_up_toys: The board games, the puzzles and the tennis ball all belong in the toy box.
  picking_up_trash: There are soda cans on the living room floor. Throw them all away.
  picking_vegetables_in_garden: Pick the artichoke, the chard and the beet, and collect them in the baskets.
  place_houseplants_around_your_home: Put the potted plants on the dining table and the cacti on the dining room floor.
  planting_flowers: Plant all the dahlias and marigolds in the pots, one flower to a pot.
  planting_plants: Give each daffodil a pot of its own, and pot the cactus too.
  prepare_a_breakfast_bar: Put the pancakes together on one platter and the waffles together on one, and get the muffin, toast, danish and scone onto platters too. Then set all the platters, the orange juice and the tray from the countertop on the breakfast table.
  prepare_a_hanging_basket: Plant all the marigolds in the pot.
  prepare_an_emergency_school_kit: Pack the pen, notebook, perfume, granola bar, wallet, tissue and candy in the backpack, and zip it up.
  preparing_clothes_for_the_next_day: Lay my coat, trousers and wallet out on the bed for tomorrow, and stand the boots on the floor in that room.
  preparing_food_for_a_fundraiser: Pack the bread, bratwurst, lasagna and cheddar in tupperware, with the cheese all in one tub. Then put every tub in the carton, along with the hot sauce and the soup.
  preparing_lunch_box: Pack the box for lunch with the sandwich, the cookie, both apple halves and the tea. Don't leave the fridge open.
  put_together_a_scrapping_tool_kit: I need the hammer, screwdriver, wrench and pliers in the toolbox.
  put_togethera_basic_pruning_kit: Put the pruner and the shears in the toolbox, and leave it on the floor.
  putting_away_cleaning_supplies: Put the detergent, the soap, the bleach and the gloves away in the cabinet.
  putting_away_games: Sort the puzzles into one carton and the board games into the other, then put both cartons in the bookcase.
  putting_away_tools: Put all the tools away in the toolboxes. Keep the screwdrivers together, and the wrenches too.
  putting_away_toys: Every toy figure needs to go in a toy box. Either box is fine.
  putting_backpack_in_car_for_school: Time for school! Put the backpack in the car.
  putting_bike_in_garage: Bring the bike in and park it on the garage floor.
  putting_dishes_away_after_cleaning: Put all the plates away in one cabinet and leave no cabinet open.
  putting_in_a_hot_tub: Move the hot tub from the driveway to the lawn.
  putting_leftovers_away: All of the lasagna and spaghetti sauce needs to go in the fridge.
  putting_meal_in_fridge_at_work: Would you put my sandwiches in the break room fridge?
  putting_out_condiments: Set the breakfast table with the vinegar, pickle, mustard, spaghetti sauce, peanut butter and mayo, and four knives.
  putting_shopping_away: Put the shopping away. The beef and the yogurt go in the fridge, and the oil, the cereal and the can go in the cabinet.
  putting_wood_in_fireplace: Fetch a log from the driveway and put it in the fireplace.
  raking_leaves: Get all the leaves off the lawn and into the sack.
  re_shelving_library_books: Put all the books on the table back in the bookcase.
  rearrange_your_room: Put the mattress on the bed, with both pillows on top of it.
  rearranging_kitchen_furniture: Put the toaster, the food processor and the French press away in one cabinet and shut it.
  recycling_glass_bottles: The two carboys in the cabinet can go in the recycling.
  recycling_newspapers: Make sure all the newspapers end up in the recycling bin.
  recycling_office_papers: Drop one of the legal documents in the recycling bin.
  remove_sod: Get every piece of turf off the lawn.
  returning_consumer_goods: I'm returning both sodas, so take them out and put them on the checkout. The refund money goes in my tote bag.
  returning_videotapes_to_store: Put all the video discs back in the store's shelf.
  set_up_a_home_office_in_your_garage: Unpack the lamp and the computer onto the table. The router can sit on the floor.
  setting_up_room_for_games: It's game night. Set the board game, the puzzle and the die out on the living room table.
  setup_a_baby_crib: Get the crib ready with the blanket, the teddy and the doll in it.
  shopping_at_warehouse_stores: Unload everything from the cart onto the checkout except the chicken.
  sorting_art_supplies: Put the paintbrushes together in a pencil box, and the markers together in one. Then both boxes, the glue and the sheets go in the cabinet.
  sorting_books_on_shelf: Sort the bookcase into three piles, with the comics stacked on each other, the notebooks on each other and the textbooks on each other.
  sorting_bottles_cans_and_paper: "Sort the recycling into the three buckets: bottles in one, cans in another, and the newspaper and magazine in the third."
  sorting_newspapers_for_recycling: Pull all the newspapers out of that pile and recycle them. The magazines and the mail stay in the bookcase, and the comic book goes on top of it.
  sorting_potatoes: Bag up all the potatoes, and put the yams together in a separate sack.
  sorting_vegetables: Sort the vegetables into the mixing bowls, with the bok choy and onions in one, the leeks and broccoli in another, and the corn in the third.
  stacking_wood: Stack the six logs on the table, with two or more at the bottom and at least two resting on other logs.
  stock_a_bar: Unpack all the vodka, rum and gin onto the shelf.
  stock_grocery_shelves: Unpack everything in the cartons into the grocery shelves, keeping each kind of product together.
  store_an_uncooked_turkey: Set the turkey on the cookie sheet and slide that into the fridge.
  store_batteries: I left the batteries in the bathroom. Put them in the living room cabinet.
  store_beer: Get all the beer into the fridge.
  store_bobby_pins: Put the bobby pins in the pencil box and keep it in the bookcase.
  store_brownies: Move all the brownies into the tupperware and refrigerate it.
  store_daffodil_bulbs: Store the daffodil bulbs in the mixing bowl, inside the cabinet.
  store_firewood: Get all the firewood up off the floor and onto the table.
  store_firewood_outdoors: Pile all the firewood on the garden table.
  store_honey: The honey belongs in the cupboard.
  store_nuts: Put the walnuts in the mason jar, then put the jar away in the cabinet.
  store_produce: Unpack the mangoes and pomegranates into the fridge.
  store_silver_coins: Drop the silver coins in the cup and hide the cup in the cabinet.
  store_tulip_bulbs: Box up the tulips and keep the box in the fridge.
  storing_food: Put all the oatmeal, chips, olive oil and sugar away in the kitchen cabinets.
  taking_clothes_out_of_the_dryer: The dryer's finished. Empty all of it into the hamper.
  taking_trash_outside: Take both rubbish bags outside and leave them on the ground in the garden.
  tidying_living_room: Tidy the living room. The plant goes on the coffee table, and the newspaper, letter and book go in the bookcase.
  unloading_groceries: Put the bread and corn flakes in the cabinet and the yogurt and egg in the fridge, and close them both when you're done.
  unloading_shopping_from_car: Bring all the groceries in from the car. They can go in the kitchen cabinet or just on the kitchen floor.
  unloading_the_car: Take both bags out of the car.
  unpacking_hobby_equipment: Unpack the laptop, the battery and the book onto the top of the bookcase, and stack the two video discs up there, one on the other.
  unpacking_suitcase: Unpack the socks, perfume, toothbrush and notebook onto the sofa, and leave the carton on the floor.
