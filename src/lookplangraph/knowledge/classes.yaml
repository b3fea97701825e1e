# Common sense about classes. It is model-written. A site's `classes` add to it.
#
# A compound counts as its last word, so a word with several meanings ("oil", "tablet", "file") is
# listed only within compounds. A name that is only sometimes right is left to the matcher.

# Each line names one class. Its first name stands for the others.
synonyms:
  # Furniture and fittings
  - sofa couch settee
  - cabinet cupboard
  - counter countertop counter_top worktop work_surface
  - wardrobe closet armoire
  - bookshelf bookcase
  - shelf shelving shelving_unit
  - rack racking
  - nightstand bedstand bedside_table night_stand night_table
  - armchair arm_chair recliner easy_chair
  - dresser bureau chest_of_drawers
  - ottoman footstool footrest pouf pouffe
  - dining_table dinner_table
  - side_table end_table occasional_table
  - filing_cabinet file_cabinet
  - medicine_cabinet medicine_cupboard drug_cabinet drug_cupboard
  - display_case showcase
  - pantry larder
  - draining_board drainboard
  - dish_rack dish_drainer
  - clothes_horse clothes_airer airer
  - coat_rack coat_stand hat_stand
  - mantelpiece mantel mantelshelf
  - windowsill window_sill window_ledge
  - noticeboard notice_board bulletin_board pinboard corkboard
  - whiteboard dry_erase_board
  - blackboard chalkboard
  - reception_desk front_desk
  - cash_register till
  - mailbox letterbox letter_box postbox
  - sink sink_basin basin washbasin
  - bathtub tub bathtub_basin
  - faucet tap
  - rug carpet
  - curtain drape
  - doormat welcome_mat
  - power_outlet power_socket wall_socket plug_socket electrical_outlet wall_outlet
  - fume_hood fume_cupboard
  - examination_table exam_table examination_couch
  # Appliances
  - fridge refrigerator electric_refrigerator icebox
  - freezer deep_freeze
  - microwave microwave_oven
  - stove hob cooktop stove_burner stovetop
  - washing_machine washer wash_machine laundry_machine
  - tumble_dryer clothes_dryer
  - hair_dryer hairdryer blow_dryer
  - hair_straightener straightener flat_iron
  - curling_iron curling_tongs curling_wand
  - coffee_machine coffee_maker
  - slow_cooker crockpot crock_pot
  - blender liquidiser liquidizer
  - hand_blender stick_blender immersion_blender
  - barbecue bbq barbeque
  - vacuum vacuum_cleaner hoover vac
  - air_conditioner air_conditioning aircon air_con ac ac_unit air_conditioning_unit
  - extractor_fan exhaust_fan
  - cooker_hood range_hood extractor_hood
  - smoke_alarm smoke_detector
  - lawn_mower lawnmower mower
  - strimmer string_trimmer weed_whacker
  - pressure_washer power_washer jet_washer
  # Electronics
  - tv television tv_set telly television_set
  - remote remote_control
  - phone cell_phone cellphone mobile_phone smartphone telephone mobile
  - computer pc desktop
  - photocopier copier copy_machine
  - speaker loudspeaker
  - microphone mic
  - amplifier amp
  - stereo hi_fi hifi
  - record_player turntable
  - games_console game_console gaming_console
  - game_controller gamepad joypad
  - earphones earbuds
  - walkie_talkie two_way_radio
  - usb_stick memory_stick flash_drive thumb_drive usb_drive pen_drive
  - hard_drive hard_disk
  - power_bank portable_charger
  - extension_cord extension_lead extension_cable
  - power_cord power_lead power_cable mains_lead
  - charging_cable charging_lead charging_cord charger_cable
  - ethernet_cable network_cable lan_cable
  - adapter adaptor
  - light_bulb lightbulb
  - flashlight torch
  - headlamp head_torch
  - floor_lamp standard_lamp standing_lamp
  - fairy_lights string_lights
  - circuit_board pcb
  - power_supply psu
  - barcode_scanner barcode_reader
  - card_reader card_machine card_terminal payment_terminal
  - disc disk
  # Kitchenware
  - pan frying_pan skillet frypan
  - baking_tray baking_sheet cookie_sheet sheet_pan oven_tray
  - cake_tin cake_pan
  - loaf_tin loaf_pan
  - roasting_tin roasting_pan
  - cutting_board chopping_board
  - cutlery silverware flatware
  - can_opener tin_opener
  - corkscrew wine_opener
  - sieve sifter
  - french_press cafetiere
  - thermos vacuum_flask thermos_flask
  - measuring_jug measuring_pitcher
  - jug pitcher
  - salt_shaker salt_cellar
  - pepper_mill pepper_grinder
  - bread_bin bread_box
  - lunchbox lunch_box
  - napkin serviette
  - tablecloth table_cloth
  - placemat place_mat table_mat
  - oven_glove oven_mitt
  - tea_towel dish_towel
  - paper_towel kitchen_roll kitchen_paper
  - cling_film clingfilm plastic_wrap saran_wrap cling_wrap
  - foil tin_foil tinfoil aluminium_foil aluminum_foil
  - baking_paper parchment_paper baking_parchment
  - toothpick cocktail_stick
  - scale weighing_scale
  # Food and drink
  - bread loaf loaves loaf_of_bread
  - bread_roll bap dinner_roll
  - baguette french_stick
  - sandwich sarnie butty
  - toastie toasted_sandwich
  - donut doughnut
  - hot_dog hotdog
  - hamburger burger
  - cookie biscuit biccy bickie
  - cupcake fairy_cake
  - candy sweets
  - lollipop lolly
  - ice_lolly popsicle ice_pop
  - crisps potato_chips
  - chocolate choc
  - chewing_gum bubble_gum
  - granola_bar cereal_bar muesli_bar
  - porridge oatmeal
  - yogurt yoghurt
  - omelette omelet
  - sausage banger
  - ground_beef minced_beef beef_mince
  - shrimp prawn
  - vegetable veggie veg
  - potato spud
  - zucchini courgette
  - eggplant aubergine
  - beet beetroot
  - rutabaga swede
  - spring_onion scallion green_onion
  - bell_pepper capsicum sweet_pepper
  - chilli chili chilli_pepper chili_pepper
  - corn sweetcorn maize
  - chickpea garbanzo garbanzo_bean
  - coriander cilantro
  - kiwi kiwifruit kiwi_fruit
  - ketchup catsup tomato_ketchup
  - mayonnaise mayo
  - soy_sauce soya_sauce
  - icing frosting
  - icing_sugar powdered_sugar confectioners_sugar
  - caster_sugar superfine_sugar
  - plain_flour all_purpose_flour
  - self_raising_flour self_rising_flour
  - cornflour cornstarch corn_starch
  - baking_soda bicarbonate_of_soda bicarb sodium_bicarbonate
  - stock_cube bouillon_cube
  - takeaway takeout
  - drink beverage
  - milk milk_carton carton_of_milk milk_bottle
  - soy_milk soya_milk
  - skimmed_milk skim_milk
  - double_cream heavy_cream
  - orange_juice oj
  - soda fizzy_drink soda_pop
  - cola coke coca_cola
  - sparkling_water fizzy_water carbonated_water seltzer
  - hot_chocolate hot_cocoa drinking_chocolate
  - tea_bag teabag
  - whisky whiskey
  # Cleaning and waste
  - trash_can garbage_can bin trash garbage dustbin wastebasket trashcan garbagecan ashcan waste_bin
    trash_bin rubbish_bin waste_basket wastepaper_basket waste_paper_basket litter_bin garbage_bin
  - recycling_bin recycle_bin
  - sharps_bin sharps_container sharps_box
  - dumpster skip
  - trash_bag garbage_bag bin_bag bin_liner rubbish_bag refuse_sack
  - hamper laundry_hamper
  - laundry_basket washing_basket clothes_basket linen_basket
  - bucket pail
  - cloth washcloth wash_cloth dishcloth dish_cloth
  - face_cloth facecloth flannel
  - scourer scouring_pad
  - scrub_brush scrubbing_brush
  - dish_soap washing_up_liquid dishwashing_liquid dish_detergent
  - laundry_detergent laundry_soap
  - washing_powder laundry_powder soap_powder
  - fabric_softener fabric_conditioner
  - glass_cleaner window_cleaner
  - spray_bottle atomizer sprayer atomiser
  - clothes_peg clothespin clothes_pin
  - clothesline washing_line clothes_line
  - coat_hanger clothes_hanger
  - wet_floor_sign caution_sign
  # Toiletries and care
  - soap soap_bar bar_of_soap
  - hand_soap hand_wash handwash
  - shower_gel body_wash
  - sanitizer sanitiser
  - hand_sanitizer hand_sanitiser hand_gel alcohol_gel hand_rub
  - moisturizer moisturiser
  - sunscreen sun_cream suncream sunblock suntan_lotion sun_lotion
  - insect_repellent bug_spray mosquito_repellent
  - lip_balm chapstick
  - nail_polish nail_varnish
  - makeup make_up cosmetics
  - dental_floss floss
  - hair_tie hair_elastic hair_bobble
  - bobby_pin hair_grip kirby_grip
  - cotton_swab cotton_bud q_tip
  - toilet_paper toilet_roll toilet_tissue loo_roll loo_paper bog_roll bathroom_tissue
  - tissue_box box_of_tissues kleenex
  - handkerchief hanky
  - sanitary_pad sanitary_towel sanitary_napkin
  - diaper nappy
  - baby_bottle feeding_bottle
  - stroller pushchair
  - pram baby_carriage
  # Medicine and the laboratory
  - medicine medication meds drug
  - painkiller pain_killer pain_reliever analgesic
  - paracetamol acetaminophen tylenol panadol
  - ibuprofen advil nurofen
  - adrenaline epinephrine
  - salbutamol albuterol
  - inhaler puffer
  - cough_syrup cough_mixture cough_medicine
  - lozenge cough_drop cough_sweet
  - band_aid bandaid sticking_plaster adhesive_bandage
  - first_aid_kit first_aid_box
  - ice_pack cold_pack
  - pill_organizer pill_organiser dosette_box
  - blood_pressure_monitor sphygmomanometer bp_monitor blood_pressure_machine
  - oximeter pulse_ox
  - glucometer glucose_meter blood_sugar_meter
  - defibrillator defib aed
  - ecg ekg ecg_machine ekg_machine
  - nebulizer nebuliser
  - sterilizer steriliser
  - analyzer analyser
  - iv_pole drip_stand iv_stand
  - walking_stick walking_cane
  - walking_frame zimmer_frame zimmer
  - pipette pipet
  - burette buret
  - conical_flask erlenmeyer_flask
  - graduated_cylinder measuring_cylinder
  - vial phial
  - vortex_mixer vortexer
  - ethanol ethyl_alcohol
  - isopropanol isopropyl_alcohol
  - magnifying_glass magnifier hand_lens
  # Clothes and belongings
  - clothes clothing garment
  - trousers pants slacks
  - sweater jumper pullover
  - t_shirt tshirt tee_shirt
  - sweatpants joggers jogging_bottoms tracksuit_bottoms
  - pajamas pyjamas pjs jammies
  - nightgown nightdress nightie
  - bathrobe dressing_gown robe
  - swimsuit swimming_costume bathing_suit
  - underwear undies
  - tights pantyhose
  - raincoat rain_jacket
  - sneaker trainer
  - rubber_boot welly wellington wellington_boot gumboot rain_boot
  - high_visibility_vest hi_vis hi_vis_vest high_vis_vest hi_viz safety_vest
  - hard_hat safety_helmet
  - ear_defenders ear_protectors
  - lab_coat laboratory_coat
  - coveralls boiler_suit
  - spectacles eyeglasses specs
  - sunglasses sunnies
  - umbrella brolly
  - watch wristwatch wrist_watch
  - jewelry jewellery
  - wallet billfold
  - key key_chain keychain
  - key_card keycard swipe_card access_card
  - id_card identity_card id_badge
  - bag sack
  - backpack rucksack knapsack
  - duffel_bag duffle_bag holdall
  - shopping_bag carrier_bag grocery_bag
  - toiletry_bag wash_bag sponge_bag
  - luggage baggage
  # Bedding and ornaments
  - pillow cushion
  - pillowcase pillow_case pillowslip
  - duvet comforter
  - bed_sheet bedsheet
  - bedding bedclothes bed_linen
  - statue figurine sculpture statuette
  - photo photograph
  - picture_frame photo_frame
  - potted_plant houseplant house_plant pot_plant
  - flower_pot flowerpot plant_pot
  - bouquet bunch_of_flowers
  - candlestick candle_holder
  - leaf leaves
  # Paper and stationery
  - scissors shears
  - ballpoint_pen ballpoint biro
  - marker marker_pen felt_tip felt_tip_pen felt_pen
  - highlighter highlighter_pen
  - colored_pencil coloured_pencil colouring_pencil coloring_pencil
  - notepad note_pad writing_pad jotter
  - sticky_note post_it post_it_note
  - thumbtack drawing_pin push_pin pushpin
  - paper_clip paperclip
  - rubber_band elastic_band
  - hole_punch hole_puncher
  - sticky_tape sellotape scotch_tape
  - packing_tape parcel_tape packaging_tape
  - correction_fluid tippex tipp_ex white_out
  - printer_paper copy_paper copier_paper printing_paper
  - wrapping_paper gift_wrap
  - cookbook cookery_book recipe_book
  - catalog catalogue
  - leaflet pamphlet
  - flyer flier
  - package parcel
  # Tools and the yard
  - wrench spanner
  - adjustable_wrench adjustable_spanner crescent_wrench
  - allen_key hex_key allen_wrench hex_wrench
  - phillips_screwdriver crosshead_screwdriver cross_head_screwdriver
  - flathead_screwdriver flat_head_screwdriver slotted_screwdriver
  - needle_nose_pliers long_nose_pliers
  - wire_cutter side_cutter
  - utility_knife box_cutter stanley_knife
  - pocket_knife penknife
  - tape_measure measuring_tape
  - spirit_level bubble_level
  - caliper calliper
  - crowbar pry_bar
  - vise vice
  - axe ax
  - oscilloscope o_scope
  - sandpaper glasspaper
  - paintbrush paint_brush
  - cable_tie zip_tie
  - electrical_tape insulating_tape insulation_tape
  - superglue super_glue
  - stepladder step_ladder
  - toolbox tool_box
  - cart trolley
  - hand_truck sack_truck sack_barrow
  - pallet_jack pallet_truck
  - forklift forklift_truck fork_lift
  - wheelbarrow barrow
  - secateurs pruners pruning_shears
  - hose hosepipe hose_pipe
  - fertilizer fertiliser
  - weedkiller weed_killer herbicide
  - potting_soil potting_compost potting_mix
  - gasoline petrol
  - jerrycan jerry_can
  - tarpaulin tarp
  - tire tyre
  - halter headcollar head_collar
  - leash dog_lead dog_leash
  - extinguisher fire_extinguisher
  # Play and sport
  - teddy_bear teddy
  - soft_toy stuffed_animal cuddly_toy stuffed_toy plush_toy plushie
  - playing_cards deck_of_cards pack_of_cards
  - racket racquet
  - jump_rope skipping_rope
  - bicycle bike pushbike
  - guitar_pick plectrum
  # Places and people
  - bathroom restroom washroom
  - hall hallway
  - living_room sitting_room front_room
  - laundry_room utility_room
  - storeroom store_room storage_room stockroom stock_room
  - break_room breakroom staff_room staffroom
  - meeting_room conference_room
  - changing_room locker_room
  - waiting_room waiting_area
  - guest_room guest_bedroom
  - cafeteria canteen
  - laboratory lab
  - gym gymnasium
  - greenhouse glasshouse
  - lobby foyer
  - stairs staircase stairway
  - parking_lot car_park
  - loading_dock loading_bay
  - person people human

# A kind, and the classes or kinds that it covers.
kinds:
  # Food
  food: fruit vegetable snack bagel bread butter cake cereal cheese chicken egg fish ham hamburger
    hot_dog meat pasta pie pizza rice salad sandwich sausage soup steak yogurt baked_good bean
    burrito casserole chickpea condiment couscous curry dessert dough dumpling flour fries herb
    honey hummus jam lasagna lasagne lentil margarine marmalade meal noodle oat omelette pancake
    porridge quiche risotto seafood spice stew sugar sushi taco takeaway tofu waffle
  fruit: apple apricot banana berry cherry grape kiwi lemon lime mango melon orange peach pear
    pineapple plum raspberry strawberry watermelon avocado citrus coconut fig guava lychee
    nectarine papaya persimmon pomegranate prune raisin
  berry: blackberry blackcurrant blueberry cranberry gooseberry raspberry strawberry
  citrus: clementine grapefruit lemon lime mandarin orange satsuma tangerine
  melon: cantaloupe honeydew watermelon
  vegetable: broccoli cabbage carrot celery corn cucumber garlic lettuce onion potato pumpkin
    spinach tomato zucchini artichoke asparagus beet bell_pepper broad_bean butternut_squash
    cauliflower chard chilli eggplant fennel green_bean green_pepper kale leek mushroom okra parsnip
    pea radish red_pepper runner_bean rutabaga shallot spring_onion sprout turnip yam
  produce: fruit vegetable
  herb: basil chive coriander dill oregano parsley rosemary sage tarragon thyme
  spice: black_pepper cardamom chilli_powder cinnamon cumin curry_powder ginger nutmeg paprika
    saffron turmeric
  seasoning: herb spice salt salt_shaker pepper_mill pepper_shaker
  condiment: sauce chutney ketchup mayonnaise mustard relish salad_dressing vinegar
  sauce: gravy ketchup pesto salsa
  cooking_oil: olive_oil rapeseed_oil canola_oil sesame_oil sunflower_oil vegetable_oil
  meat: bacon beef chicken chorizo ground_beef ham lamb_chop meatball mince pepperoni pork pork_chop
    salami sausage steak turkey veal venison
  fish: cod haddock herring mackerel salmon sardine trout tuna
  seafood: fish clam crab lobster mussel oyster scallop shrimp squid
  dairy_product: butter cheese double_cream milk single_cream sour_cream whipped_cream yogurt
  cheese: brie camembert cheddar feta gouda halloumi mozzarella parmesan ricotta stilton
  pasta: fusilli linguine macaroni penne ravioli spaghetti tagliatelle tortellini
  cereal: cornflakes granola muesli
  bread: baguette bread_roll brioche ciabatta flatbread focaccia naan pita pitta sourdough toast
  sandwich: panini toastie
  pastry: croissant cinnamon_bun cinnamon_roll danish eclair pain_au_chocolat pasty sausage_roll
    strudel tart
  cake: brownie cheesecake cupcake gateau
  cookie: macaron macaroon shortbread
  baked_good: bagel bread bun cake cookie crumpet donut muffin pastry pie scone
  dessert: cake crumble custard gelato ice_cream ice_lolly mousse pudding sorbet tiramisu trifle
  snack: candy chips chocolate cookie cracker donut muffin nut pretzel crisps energy_bar flapjack
    granola_bar popcorn protein_bar trail_mix
  candy: candy_bar fudge gummy_bear jelly_bean lollipop marshmallow toffee
  chocolate: chocolate_bar
  nut: almond cashew hazelnut macadamia peanut pecan pistachio walnut
  pet_food: bird_seed cat_food dog_food fish_food kibble
  animal_feed: cattle_feed chicken_feed hay hay_bale horse_feed pig_feed silage

  # Drink
  drink: beer coffee cola juice lemonade milk soda tea water wine alcoholic_drink hot_drink
    kombucha milkshake smoothie soft_drink
  hot_drink: coffee hot_chocolate tea
  soft_drink: cola energy_drink ginger_ale ginger_beer juice lemonade root_beer soda tonic_water
  soda: cola ginger_ale ginger_beer root_beer
  coffee: americano cappuccino espresso flat_white latte macchiato mocha
  tea: chai earl_grey
  alcohol: alcoholic_drink
  alcoholic_drink: beer cider cocktail liquor wine
  liquor: bourbon brandy gin liqueur rum tequila vodka whisky
  beer: ale lager pilsner stout
  wine: champagne chardonnay merlot prosecco sherry

  # The kitchen and the table
  cup: mug teacup
  glass: champagne_flute goblet tumbler wineglass
  dish: bowl cup glass plate saucer gravy_boat platter ramekin
  crockery: bowl cup gravy_boat plate platter ramekin saucer teapot
  tableware: crockery cutlery dish
  glassware: beaker burette carafe conical_flask decanter glass graduated_cylinder test_tube
    volumetric_flask
  cutlery: fork knife spoon teaspoon chopstick spork
  spoon: dessertspoon tablespoon teaspoon
  utensil: cutlery ladle spatula tongs whisk bottle_opener can_opener corkscrew fish_slice
    garlic_press grater masher pastry_brush peeler pizza_cutter rolling_pin sieve skewer strainer
    zester
  cookware: kettle pan pot saucepan wok bakeware casserole_dish dutch_oven griddle stockpot
  bakeware: baking_dish baking_tray cake_tin loaf_tin muffin_tin pie_dish roasting_tin
  appliance: air_conditioner air_fryer blender coffee_machine dehumidifier dishwasher dryer
    espresso_machine food_processor freezer fridge humidifier juicer kettle microwave oven
    rice_cooker slow_cooker stand_mixer stove toaster vacuum washing_machine
  flask: thermos
  coffee_machine: espresso_machine percolator

  # Clothes, linen and belongings
  clothes: coat dress hat jacket jeans pants scarf shirt sock sweater trousers apron bathrobe blouse
    cardigan coveralls dungarees fleece gown hoodie leggings leotard mitten necktie nightgown
    nightshirt overalls pajamas scrubs shawl shorts skirt suit sweatpants sweatshirt swimsuit
    t_shirt tank_top tights tracksuit underwear uniform vest waistcoat
  coat: anorak overcoat parka raincoat
  jacket: anorak blazer windbreaker
  trousers: chinos jeans sweatpants
  hat: baseball_cap beanie beret fedora flat_cap
  underwear: boxers boxer_shorts bra knickers panties underpants undershirt
  shoe: boot sandal slipper sneaker clog flip_flop high_heels loafer moccasin plimsoll rubber_boot
  footwear: shoe
  ppe: disposable_glove dust_mask ear_defenders earplug face_mask face_shield goggles hard_hat
    high_visibility_vest lab_coat latex_glove nitrile_glove respirator safety_glasses surgical_mask
    work_glove
  jewelry: bangle bracelet brooch cufflink earring engagement_ring necklace pendant wedding_ring
  linen: bedding napkin tablecloth towel
  bedding: bed_sheet bedspread blanket duvet duvet_cover fitted_sheet mattress_protector pillowcase
    quilt
  bag: backpack handbag satchel tote
  luggage: carry_on duffel_bag suitcase travel_bag
  money: banknote cash coin

  # Washing and cleaning
  toiletry: aftershave dental_floss deodorant hair_conditioner hair_gel hairspray lip_balm lotion
    moisturizer mouthwash razor shampoo shaving_cream shaving_foam shower_gel soap sunscreen
    toothbrush toothpaste
  makeup: blusher concealer eyeliner eyeshadow lip_gloss lipstick mascara nail_polish
  cleaning_product: air_freshener bathroom_cleaner bleach carpet_cleaner cleaning_fluid
    cleaning_spray degreaser descaler detergent dishwasher_tablet disinfectant drain_cleaner
    fabric_softener floor_cleaner furniture_polish glass_cleaner kitchen_cleaner oven_cleaner
    stain_remover surface_cleaner surface_spray toilet_cleaner
  cloth: duster face_cloth
  detergent: dish_soap laundry_detergent washing_powder
  laundry_detergent: washing_powder laundry_pod
  cleaning_supply: cleaning_product broom duster dustpan mop rag scourer scrub_brush sponge squeegee
    toilet_brush

  # Medicine and the laboratory
  medicine: adrenaline antacid antibiotic antihistamine cough_syrup decongestant ear_drops epipen
    eye_drops inhaler insulin laxative lozenge metformin morphine nasal_spray ointment omeprazole
    insulin_pen epi_pen painkiller pill salbutamol statin vaccine warfarin
  painkiller: aspirin ibuprofen naproxen paracetamol
  antibiotic: amoxicillin doxycycline erythromycin penicillin
  antihistamine: cetirizine loratadine
  supplement: fish_oil multivitamin vitamin
  medical_supply: band_aid bandage cannula catheter first_aid_kit gauze saline suture swab syringe
    tongue_depressor tourniquet wound_dressing
  medical_equipment: blood_pressure_monitor defibrillator ecg glucometer nebulizer otoscope oximeter
    stethoscope thermometer ventilator
  mobility_aid: crutch rollator walking_frame walking_stick wheelchair
  labware: beaker burette centrifuge_tube conical_flask crucible cuvette graduated_cylinder
    microscope_slide petri_dish pipette test_tube vial volumetric_flask
  pipette: micropipette
  chemical: acid ammonia bleach hydroxide peroxide pesticide reagent solvent weedkiller
  solvent: acetone acetonitrile chloroform dichloromethane ethanol hexane isopropanol methanol
    paint_thinner toluene turpentine white_spirit
  pesticide: fungicide insecticide
  fuel: diesel gasoline kerosene propane

  # Tools and hardware
  tool: drill hammer pliers saw screwdriver wrench allen_key awl axe bolt_cutter caliper chisel
    clamp crimper crowbar garden_tool glue_gun hatchet heat_gun mallet micrometer multimeter
    power_tool rasp ratchet soldering_iron spirit_level staple_gun tape_measure tin_snips
    utility_knife vise wire_cutter wire_stripper
  power_tool: angle_grinder chainsaw circular_saw cordless_drill electric_drill impact_driver
    nail_gun power_drill sander
  garden_tool: dibber garden_fork garden_shears hedge_trimmer hoe loppers pitchfork rake secateurs
    shovel spade strimmer trowel
  saw: chainsaw hacksaw handsaw
  hammer: sledgehammer
  fastener: bolt hex_nut lock_nut nail rivet screw wing_nut
  adhesive: glue
  glue: epoxy glue_stick superglue
  tape: sticky_tape
  ladder: stepladder
  tack: bridle girth halter reins saddle stirrup

  # Paper and stationery
  stationery: eraser marker notebook pen pencil ruler scissors stapler binder_clip correction_fluid
    crayon envelope glue_stick highlighter hole_punch notepad paper_clip pencil_sharpener
    printer_paper protractor rubber_band staple sticky_note sticky_tape thumbtack
  office_supply: stationery binder clipboard folder ink_cartridge toner_cartridge
  art_supply: colored_pencil crayon easel paint paintbrush sketchbook
  pen: ballpoint_pen
  marker: sharpie
  book: novel textbook atlas cookbook dictionary encyclopedia guidebook handbook hardback paperback
    storybook thesaurus workbook
  document: letter report certificate contract invoice receipt worksheet
  paperwork: document
  mail: letter package postcard
  picture: painting photo portrait

  # Electronics and light
  electronics: camera computer e_reader earphones games_console headphones ipad laptop monitor phone
    printer projector radio smartwatch speaker stereo tablet_computer tv
  phone: iphone landline
  laptop: chromebook macbook
  tablet: tablet_computer
  tablet_computer: ipad
  e_reader: kindle
  games_console: playstation xbox
  camera: camcorder webcam
  cable: charging_cable extension_cord power_cord
  electronic_component: capacitor diode inductor microcontroller potentiometer resistor transistor
  light: lamp chandelier floodlight nightlight sconce spotlight

  # Play, sport and music
  toy: ball doll puzzle teddy_bear action_figure building_block dollhouse frisbee kite lego puppet
    rattle rubber_duck soft_toy toy_car toy_train toy_truck train_set yo_yo
  soft_toy: teddy_bear
  game: chess_set dominoes playing_cards
  ball: football volleyball netball softball
  sports_equipment: baseball_bat basketball cricket_bat football golf_club hockey_stick jump_rope
    racket shuttlecock skateboard soccer_ball tennis_ball volleyball
  gym_equipment: barbell dumbbell exercise_bike foam_roller jump_rope kettlebell medicine_ball
    resistance_band rowing_machine treadmill yoga_mat
  musical_instrument: accordion banjo cello clarinet cymbal drum_kit flute guitar harmonica harp
    oboe piano saxophone snare_drum tambourine trombone trumpet ukulele viola violin xylophone

  # Furniture, ornaments and plants
  table: desk
  chair: armchair deckchair highchair
  sofa: loveseat
  ornament: bauble statue snow_globe
  plant: bonsai cactus fern orchid potted_plant sapling seedling shrub succulent
  flower: bouquet carnation daffodil daisy lily orchid rose sunflower tulip
  spectacles: reading_glasses

# Compounds that answer to their last word, but are of none of its kinds: a hex nut is no snack.
misnomers:
  not food: cap_nut coffee_bean dog_biscuit hex_nut lock_nut lug_nut wheel_nut wing_nut bark_chips
    wood_chips poker_chip computer_chip memory_chip body_butter shea_butter play_dough
    urinal_cake road_salt rock_salt bath_salt dishwasher_salt epsom_salt boiling_chip bone_meal
    lozenge packing_peanuts
  not drink: battery_water deionised_water deionized_water distilled_water micellar_water rose_water
    sterile_water waste_water baking_soda caustic_soda washing_soda cleansing_milk ground_coffee
  not alcoholic: ginger_ale ginger_beer root_beer
  not tableware: magnifying_glass reading_glasses safety_glasses sun_glasses watch_glass petri_dish
    satellite_dish soap_dish toilet_bowl hot_plate license_plate number_plate weight_plate
    well_plate suction_cup specimen_cup craft_knife pocket_knife putty_knife utility_knife
    garden_fork tuning_fork curling_iron flower_pot paint_pot pen_pot chamber_pot bed_pan dust_pan
    hand_fork hoof_knife sample_pot stir_plate terracotta_pot
  not linen: paper_towel paper_napkin sanitary_pad fire_blanket
  not toys: cotton_ball cotton_wool_ball medicine_ball
  not stationery: insulin_pen epi_pen calf_pen pig_pen sheep_pen play_pen garden_shears secateurs
    kitchen_scissors nail_scissors surgical_scissors flux_pen
  not clothes: body_scrub face_scrub horse_shoe brake_shoe life_jacket dust_jacket

# Abilities, and the classes that have them.
abilities:
  support: armchair bed bench board chair counter desk floor mat nightstand ottoman rack rug sofa
    stand stool table toilet tray windowsill
  contain: backpack bag basket bathtub bowl bucket colander crate cup glass hamper holder mug pot
    saucepan trash_can vase
  support contain: bookshelf dish pan plate saucer shelf wok
  contain open: box briefcase carton case chest container drawer jar locker lunchbox mailbox pantry
    safe suitcase toolbox wardrobe
  support contain open: cabinet dresser sideboard
  contain open cool: cooler freezer fridge
  contain open switch heat: dryer microwave oven
  contain open switch wash: dishwasher washing_machine
  contain switch wash: shower sink
  support switch heat: grill hotplate stove
  contain switch heat: coffee_machine kettle toaster
  open switch: laptop
  open: blind curtain door window
  switch: computer fan faucet flashlight heater lamp light monitor phone printer projector radio
    speaker switch tv

# What stays where it is, so that a map would list it.
furniture: armchair bathtub bed bench bookshelf cabinet counter desk dishwasher door drawer dresser
  dryer floor freezer fridge microwave nightstand ottoman oven shelf shower sideboard sink sofa
  stove table toilet wardrobe washing_machine window bathroom bedroom garage garden hall kitchen
  office room

# The kinds of thing that may turn up although a map has none.
portable: food drink dish cutlery utensil cookware clothes toy tool stationery

# How many seconds an appliance runs on a robot: a short, ordinary use of it.
seconds:
  coffee_machine: 45
  dishwasher: 1800
  dryer: 1800
  grill: 300
  hotplate: 180
  kettle: 150
  microwave: 60
  oven: 600
  shower: 30
  sink: 15
  stove: 180
  toaster: 120
  washing_machine: 1800
