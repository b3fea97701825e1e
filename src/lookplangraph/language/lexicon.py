"""What people mean by words, beyond the classes' own table. All of it is model-written."""

import difflib

from lookplangraph.scene.classes import abilities, canonical, kinds
from lookplangraph.scene.names import singular
from lookplangraph.scene.node import State
from lookplangraph.scene.simulator import TREATMENTS

NUMBERS = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen twenty".split()
    )
} | {"pair": 2, "couple": 2, "dozen": 12}

PLURAL_IN_FORM = frozenset(
    "keys glasses sunglasses spectacles scissors shears headphones earphones pants trousers jeans "
    "shorts tongs pliers binoculars leftovers noodles chips clothes".split()
)
"""Words that have no singular, or name one thing although they look plural."""

COLLECTIVE = frozenset("clothes dishes groceries items things".split())
"""In an account of a chore these mean some that are at hand, not all that the house has."""

ANYTHING = frozenset("object thing item everything anything stuff".split())
WASTE = frozenset("garbage recycling rubbish trash waste".split())
EVERYWHERE = frozenset("apartment building flat home house place".split())

COLOURS = frozenset(
    "black blue brown gold gray green grey orange pink purple red silver white yellow".split()
)

_LOOSELY = """
    table: dining_table coffee_table side_table desk counter dresser nightstand tv_stand ottoman
      shelf cart
    | desk: table dresser counter nightstand | counter: table dresser desk cabinet checkout
    | island: counter dining_table | kitchen_table: dining_table counter
    | bench: counter table ottoman
    | nightstand: side_table dresser drawer | side_table: nightstand table dresser
    | end_table: side_table nightstand table | small_table: side_table coffee_table
    | dining_table: table counter | coffee_table: table ottoman
    | dresser: drawer side_table cabinet desk tv_stand | tv_stand: dresser table shelf cabinet
    | stand: side_table tv_stand dresser table shelf | entertainment_center: tv_stand dresser shelf
    | sideboard: dresser cabinet side_table | vanity: counter dresser
    | cabinet: dresser drawer wardrobe shelf side_table | drawer: dresser cabinet nightstand
    | shelf: bookshelf rack cart cabinet dresser table | bookshelf: shelf cabinet
    | rack: shelf cart holder hanger | holder: hanger rack | hanger: holder
    | chair: sofa stool | armchair: chair sofa | sofa: armchair | seat: chair sofa
    | footstool: ottoman | stool: ottoman chair | oven: stove microwave | stove: oven
    | freezer: fridge | fridge: freezer | sink: bathtub | bathtub: sink
    | trash_can: recycling_bin | recycling_bin: trash_can | basket: hamper trash_can
    | can: trash_can | bucket: trash_can | ground: floor lawn | floor: rug | safe: locker
    | light: switch | lamp: light | switch: light | light_switch: light lamp
    | radio: stereo speaker | stereo: radio speaker | computer: laptop | laptop: computer
    | cup: glass | mug: cup | glass: cup glass_bottle | pot: pan kettle | pan: pot
    | dish: pan | kettle: teapot pot | teapot: kettle
    | container: box bowl jar tupperware bottle pot cup
    | case: box | cleaner: spray_bottle detergent | box: carton crate case | carton: box
    | bag: sack backpack | jar: bottle vase | bottle: vase | vase: bottle
    | towel: cloth rag | cloth: rag towel napkin | rag: cloth towel | napkin: cloth
    | sponge: scrub_brush | brush: sponge | scrubber: sponge scrub_brush
    | spoon: ladle | ladle: spoon | scoop: ladle spoon | pen: pencil | pencil: pen
    | soap: detergent soap_bottle | detergent: soap | lotion: soap_bottle | dispenser: soap_bottle
    | clock: watch | watch: clock | tissue: toilet_paper | paper: newspaper document
    | magazine: newspaper | controller: remote | cabbage: lettuce | lettuce: cabbage
    | disc: cd dvd | cd: dvd disc | dvd: cd disc | statue: trophy | trophy: statue
    | lunch: food | dinner: food | breakfast: food | meal: food | leftovers: food
    | groceries: food | snack: fruit | laundry: clothes | wash: washing_machine hamper
    | kitchen: dining_room cafeteria | lunch_room: cafeteria kitchen dining_room
    | break_room: lounge kitchen | living_room: lounge | lounge: living_room | study: office
    | hall: corridor | corridor: hall | garden: yard | yard: garden
"""
"""For a word, what else people call by it, the likeliest first."""

_KEPT_IN = """
    ice_cream: freezer fridge
    | milk juice butter cheese yogurt egg meat fish chicken ham steak sausage salad soup pizza
      sandwich vegetable fruit beer soda wine cream: fridge
    | food drink: pantry cabinet fridge | utensil stationery: drawer holder cabinet desk
    | dish cookware: cabinet rack shelf | shoe boot sandal: shoe_rack wardrobe shelf
    | clothes towel blanket: wardrobe dresser drawer cabinet shelf
    | book magazine: bookshelf shelf cabinet | document folder report: filing_cabinet drawer cabinet
    | tool: toolbox cabinet drawer shelf | toy: toy_box chest box shelf cabinet
    | pillow: bed sofa wardrobe | wrapper peel: trash_can
"""
_KEPT_ELSE = ("cabinet", "drawer", "wardrobe", "shelf", "bookshelf", "dresser", "box")


def _table(text: str) -> dict[str, tuple[str, ...]]:
    entries = (entry.split(":") for entry in text.split("|"))
    return {canonical(key): tuple(row.split()) for keys, row in entries for key in keys.split()}


_LOOSE_NAMES, _HOMES = _table(_LOOSELY), _table(_KEPT_IN)


def loosely(name: str) -> tuple[str, ...]:
    return _LOOSE_NAMES.get(canonical(name), ())


def homes(cls: str) -> tuple[str, ...]:
    """Where things of a class are put away, the best first."""
    covered = kinds(cls).union(*(kinds(part) for part in cls.split("_of_")))
    return (*next((row for key, row in _HOMES.items() if key in covered), ()), *_KEPT_ELSE)


def treatments(appliance: str) -> list[State]:
    """The states that an appliance of this name gives to what is in it."""
    return [state for ability, (_, state) in TREATMENTS.items() if ability in abilities(appliance)]


def number_in(words: list[str]) -> int | None:
    """The last number among some words."""
    for word in reversed(words):
        if word.isdecimal():
            return int(word[:9])
        if spelt := difflib.get_close_matches(word, NUMBERS, n=1, cutoff=0.75):
            return NUMBERS[spelt[0]]
    return None


def class_name(name: str) -> str:
    """A name in the singular, where it has one."""
    last = name.rpartition("_")[2]
    is_plural = len(last) > 3 and last.endswith("s") and not last.endswith(("us", "is"))
    if last.endswith("aves"):
        return canonical(name)
    return singular(name) if is_plural and last not in PLURAL_IN_FORM else name
