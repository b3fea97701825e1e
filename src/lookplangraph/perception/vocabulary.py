"""The names that a thing can be given when nobody asked about it. The table is model-written."""

_BY_LENGTH = {
    0.04: "battery candy coin dice eraser",
    0.08: """apple avocado bagel cookie cupcake donut egg garlic kiwi lemon onion orange peach pear
        pepper potato strawberry mushroom sushi tomato yogurt charger key light_bulb lighter
        lipstick medicine padlock salt_shaker tape tennis_ball watch""",
    0.12: """butter can cheese chocolate croissant grapes hamburger ice_cream mango sandwich
        corkscrew cup glass jar mug camera computer_mouse perfume razor soap sponge toilet_paper
        toy_car wallet""",
    0.18: """banana broccoli cabbage carrot corn cucumber french_fries hot_dog lettuce melon pasta
        salad sausage steak baby_bottle bowl fork ketchup spoon wine_glass brush comb hairbrush
        shampoo toothbrush toothpaste calculator envelope pen pencil scissors stapler candle
        flashlight game_controller headphones microphone phone remote pliers screwdriver socks
        spectacles sunglasses necklace cable""",
    0.26: """bread cake cereal chicken fish juice milk pie pineapple pizza pumpkin beer_bottle
        bottle thermos water_bottle wine_bottle jug plate teapot chopsticks grater knife ladle
        spatula tongs whisk colander kettle lunchbox pot toaster gift detergent iron spray_bottle
        hair_dryer tissue_box towel cap gloves helmet shoes slippers book magazine notebook paper
        ruler clock radio speaker tablet drill hammer paintbrush wrench basketball doll dumbbell
        football frisbee soccer_ball teddy_bear toy_train cactus picture_frame statue trophy
        vase""",
    0.38: """tray rolling_pin blender coffee_machine cutting_board pan backpack bag basket box
        briefcase bucket crate handbag trash_can dustpan watering_can belt boots hanger hat scarf
        shirt folder newspaper fan keyboard lamp laptop printer fire_extinguisher rope saw toolbox
        board_game flowers globe potted_plant""",
    0.7: """suitcase broom mop vacuum blanket jacket pillow trousers umbrella monitor shovel
        baseball_bat guitar racket skateboard""",
}

USUAL_LENGTH = {name: metres for metres, names in _BY_LENGTH.items() for name in names.split()}
"""Everyday things, each with about how many metres its longest side is."""

PAIRS = frozenset("boots gloves shoes slippers socks".split())
"""Two of these are one thing."""
WITH_THEIR_VESSEL = frozenset("cactus candle flowers pasta potted_plant salad".split())
"""These are one thing together with the pot or dish that they are in."""
