"""Where things are usually kept in homes and offices.

The table is model-written from everyday knowledge, and is not read from or fitted to any data set.
An entry lists its things, then furniture and rooms in tiers from the usual to the occasional.
"""

TABLE = {
    "chilled food": (
        "milk butter cheese yogurt cream egg meat chicken fish ham bacon sausage steak salmon "
        "juice leftovers salad tofu jam ketchup mayonnaise mustard sauce lunch",
        "fridge | counter | dining_table table freezer cooler",
        "kitchen | dining storage",
    ),
    "frozen food": ("ice ice_cream popsicle", "freezer fridge | cooler | counter", "kitchen"),
    "vegetables": (
        "vegetable pepper mushroom bean pea herb eggplant berry grape",
        "fridge counter | dining_table table | sink pantry basket cabinet",
        "kitchen | dining storage",
    ),
    "fruit": (
        "fruit avocado potato onion garlic",
        "counter | dining_table table fridge | pantry basket coffee_table desk sink",
        "kitchen | dining | living office",
    ),
    "meals and bread": (
        "food bread bagel cake pie pizza sandwich hamburger hot_dog donut muffin croissant toast "
        "soup pastry cupcake",
        "counter | dining_table table fridge | microwave oven pantry cabinet coffee_table",
        "kitchen | dining | living meeting",
    ),
    "dry food": (
        "snack cereal pasta rice flour sugar oats biscuit coffee tea tea_bag honey popcorn noodle "
        "peanut_butter granola_bar can tin jar",
        "pantry cabinet | counter shelf vending_machine | dining_table table drawer desk",
        "kitchen | storage dining | office living",
    ),
    "seasoning": (
        "salt shaker spice oil vinegar grinder condiment",
        "counter | cabinet dining_table table shelf pantry | drawer",
        "kitchen | dining",
    ),
    "drinks": (
        "drink bottle coke soda_can energy_drink smoothie thermos flask",
        "fridge counter | dining_table table cabinet shelf vending_machine | desk coffee_table "
        "pantry trash_can",
        "kitchen | dining | living office meeting storage",
    ),
    "cups and glasses": (
        "cup mug glass tumbler wine_glass teapot jug pitcher",
        "counter | cabinet dining_table table desk sink shelf coffee_machine | dishwasher "
        "coffee_table side_table nightstand",
        "kitchen | dining office | living meeting bedroom",
    ),
    "plates and bowls": (
        "dish plate bowl platter tray container tupperware lunchbox",
        "counter cabinet dining_table | table sink shelf dishwasher rack | fridge coffee_table "
        "sideboard microwave side_table desk",
        "kitchen | dining | living",
    ),
    "cutlery and utensils": (
        "utensil chopstick peeler opener corkscrew grater rolling_pin cutting_board straw",
        "counter drawer | dining_table table sink | dishwasher rack cabinet",
        "kitchen | dining",
    ),
    "pots and pans": (
        "cookware lid colander baking_sheet blender mixer toaster casserole",
        "stove counter | cabinet sink | oven shelf dining_table table dishwasher",
        "kitchen | dining",
    ),
    "washing up": (
        "sponge dish_soap scrubber dish_brush dishcloth dish_towel paper_towel paper_towel_roll "
        "napkin oven_mitt apron",
        "counter sink | cabinet | drawer shelf dining_table table bathtub",
        "kitchen | bathroom | dining storage laundry",
    ),
    "cleaning supplies": (
        "spray spray_bottle cleaner detergent bleach disinfectant rag cloth duster wipe mop broom "
        "bucket vacuum dustpan glove trash_bag brush plunger softener",
        "cabinet counter shelf | sink floor cart wardrobe | toilet bathtub washing_machine drawer",
        "cleaning storage laundry bathroom | kitchen garage",
    ),
    "toiletries": (
        "soap soap_bottle shampoo conditioner toothbrush toothpaste razor comb hairbrush lotion "
        "deodorant perfume makeup lipstick hair_dryer mouthwash floss sunscreen sanitizer",
        "counter sink | cabinet shelf bathtub shower | drawer toilet dresser cart",
        "bathroom | bedroom kitchen",
    ),
    "toilet paper": (
        "toilet_paper toilet_roll",
        "toilet_paper_holder toilet_paper_hanger toilet | cabinet counter shelf | drawer",
        "bathroom | storage",
    ),
    "towels": (
        "towel washcloth bathrobe",
        "towel_rack towel_holder rack hook | counter shelf cabinet bathtub | hamper wardrobe sink",
        "bathroom | laundry kitchen bedroom storage",
    ),
    "medicine": (
        "medicine pill aspirin painkiller vitamin bandage plaster first_aid_kit thermometer "
        "antiseptic gauze syringe inhaler mask ice_pack defibrillator",
        "cabinet | drawer counter shelf nightstand | desk",
        "bathroom medical | kitchen bedroom storage",
    ),
    "clothes": (
        "clothes clothing skirt shorts blouse underwear pajamas tie belt suit hoodie laundry",
        "wardrobe dresser | bed hamper drawer chair rack | washing_machine dryer sofa floor shelf",
        "bedroom | laundry | bathroom hall",
    ),
    "outdoor wear": (
        "coat jacket hat cap scarf umbrella shoe boot sneaker sandal slipper helmet",
        "rack hook wardrobe | floor bench locker stand | chair shelf sofa",
        "hall | bedroom | office living",
    ),
    "bedding": (
        "pillow blanket sheet duvet quilt teddy_bear",
        "bed sofa | armchair | wardrobe chair ottoman dresser",
        "bedroom living | laundry",
    ),
    "pocket things": (
        "key wallet purse card credit_card coin money cash sunglasses spectacles badge ticket",
        "side_table coffee_table desk dresser nightstand table | counter drawer shelf sofa | "
        "armchair tv_stand bed safe locker",
        "hall living bedroom office | kitchen dining",
    ),
    "valuables": (
        "watch ring necklace bracelet earring jewelry passport",
        "nightstand dresser side_table | drawer desk shelf safe coffee_table table | counter",
        "bedroom | living office bathroom",
    ),
    "bags": (
        "bag backpack handbag briefcase suitcase",
        "floor chair | desk bed sofa wardrobe bench locker hook | table shelf",
        "hall bedroom office | living",
    ),
    "phones and gadgets": (
        "phone tablet charger headphones earbuds headset camera cable usb_stick "
        "flash_drive battery "
        "power_bank adapter",
        "desk | nightstand side_table coffee_table table bed sofa dresser drawer | counter shelf "
        "armchair",
        "office bedroom living | kitchen meeting lab storage",
    ),
    "computers": (
        "laptop computer keyboard mouse monitor mouse_pad webcam router hard_drive",
        "desk | table coffee_table bed sofa | side_table dresser armchair shelf",
        "office | bedroom living meeting lab | dining",
    ),
    "television things": (
        "remote controller game_console dvd tv speaker radio",
        "coffee_table sofa tv_stand | side_table armchair table | shelf nightstand drawer dresser",
        "living | bedroom meeting",
    ),
    "books and discs": (
        "book novel textbook dictionary cookbook manual album cd record comic",
        "bookshelf shelf desk | nightstand side_table coffee_table table bed | sofa dresser drawer "
        "armchair cabinet",
        "library office living bedroom | meeting",
    ),
    "newspapers and post": (
        "newspaper magazine mail letter postcard brochure catalog",
        "coffee_table | table side_table sofa desk mailbox | armchair counter shelf trash_can",
        "living hall mail | office dining kitchen library",
    ),
    "stationery": (
        "stationery highlighter notepad sticky_note tape glue clip paperclip calculator stamp "
        "hole_punch crayon diary",
        "desk | drawer table side_table shelf | cabinet dresser counter whiteboard",
        "office storage | meeting bedroom print mail | living kitchen hall library",
    ),
    "documents": (
        "paper document file folder binder report envelope contract form invoice printout toner "
        "cartridge ink receipt draft thesis poster flyer clipboard agenda",
        "desk | cabinet printer drawer shelf | table bookshelf trash_can safe",
        "office print | storage meeting mail | hall library",
    ),
    "presentation things": (
        "projector pointer clicker microphone whiteboard_marker",
        "table whiteboard | desk cabinet podium | shelf drawer",
        "meeting | office storage",
    ),
    "tools": (
        "tool toolbox nail screw bolt tape_measure flashlight torch paint rope ladder light_bulb "
        "goggles clamp chisel level sandpaper duct_tape extension_cord",
        "workbench toolbox | shelf cabinet drawer bench | table floor",
        "garage lab storage | kitchen",
    ),
    "electronics and instruments": (
        "multimeter soldering_iron solder oscilloscope circuit_board breadboard resistor sensor "
        "motor wire chip microscope beaker pipette test_tube robot drone",
        "workbench bench | shelf cabinet drawer rack table | desk",
        "lab | garage storage | office",
    ),
    "toys and sport": (
        "toy game lego block bat racket basketball football baseball frisbee dumbbell yoga_mat",
        "floor box chest | shelf bed rug | sofa wardrobe table desk dresser",
        "bedroom living | garage",
    ),
    "ornaments": (
        "vase statue figurine sculpture candle picture photo frame trophy potted_plant "
        "plant flower "
        "ornament decoration",
        "shelf side_table | table coffee_table dresser tv_stand windowsill mantel counter | desk "
        "nightstand cabinet",
        "living | bedroom dining hall office | bathroom kitchen",
    ),
    "lamps and clocks": (
        "light lamp clock alarm_clock fan",
        "nightstand side_table desk | dresser shelf floor | table",
        "bedroom living office",
    ),
    "tissues": (
        "tissue tissue_box",
        "side_table coffee_table nightstand counter | desk table dresser shelf toilet | cabinet",
        "living bedroom bathroom | office",
    ),
    "boxes": (
        "box carton crate package parcel basket",
        "floor shelf | table desk coffee_table | cabinet wardrobe sofa dresser side_table counter",
        "storage garage hall mail | living office bedroom",
    ),
    "garden things": (
        "watering_can hose shovel rake trowel seed fertilizer shears",
        "floor shelf | workbench bench windowsill | table cabinet",
        "garage | living storage",
    ),
    "rubbish": (
        "wrapper peel litter rubbish scrap",
        "trash_can | floor table desk counter",
        "kitchen | office living meeting",
    ),
}

ROOMS = {
    "kitchen": ("kitchen kitchenette break cafeteria canteen", "fridge stove microwave oven"),
    "bathroom": ("bathroom restroom toilet washroom wc lavatory bath", "toilet bathtub shower"),
    "bedroom": ("bedroom nursery dorm", "bed"),
    "laundry": ("laundry utility", "washing_machine dryer"),
    "living": ("living livingroom lounge den family tv sitting", "sofa tv_stand"),
    "dining": ("dining diningroom", "dining_table"),
    "meeting": ("meeting conference boardroom presentation classroom lecture", "whiteboard"),
    "storage": ("storage store storeroom supply supplies closet pantry attic basement", ""),
    "cleaning": ("cleaning janitor housekeeping", ""),
    "medical": ("medical aid infirmary clinic nurse", ""),
    "mail": ("mail mailroom post shipping", "mailbox"),
    "print": ("print printer printing copy", "printer"),
    "library": ("library archive reading", ""),
    "garage": ("garage workshop shed garden yard", "workbench"),
    "lab": ("lab laboratory server", ""),
    "office": ("office study admin cubicle", "desk"),
    "hall": ("hall hallway corridor entry entryway entrance foyer lobby reception", "coat_rack"),
}
"""For each type of room, the words in its name and the furniture that gives it away."""
