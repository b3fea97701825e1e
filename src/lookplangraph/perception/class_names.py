"""Makes class names out of a vision model's words, which may be copied from the picture."""

import re

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import abilities, canonical, is_a, kinds
from lookplangraph.knowledge.words import class_name
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Ability

MAX_WORDS = 4
MAX_LETTERS = 40
USUAL_LENGTH = {
    name: metres for metres, names in table("sights")["lengths"].items() for name in names.split()
}
"""Everyday things, each with about how many metres its longest side is."""

_FILLERS = re.compile(
    r"^((a|an|the|some|several|there|is|are|one|two|three|four|five|\d+|small|large|big|empty"
    r"|black|blue|brown|gray|green|grey|pink|purple|red|white|yellow|wooden)(_|$))+"
)
_NOT_PORTABLE = frozenset(
    canonical(name)
    for name in """
    armchair bathtub bed bench bookshelf cabinet chair counter desk dishwasher drawer dresser
    faucet fireplace freezer fridge furniture microwave mirror nightstand oven radiator rack rug
    seat shelf shower sink sofa stand stool stove table tabletop toilet tv wardrobe washing_machine
    background bathroom bedroom blind ceiling corner curtain door floor ground kitchen room shadow
    surface tile wall window
    baby boy cat child dog girl hand man men people person woman women
    block sphere cylinder cube rectangle square prism shape wood metal plastic handle leg top
    decoration light food image item none nothing object photo picture thing yes no
    """.split()
)


def bounded(text: str) -> str | None:
    """A slug, unless the text is too long to be a name."""
    name = slug(text[: 4 * MAX_LETTERS])
    return name if 0 < len(name) <= MAX_LETTERS and name.count("_") < MAX_WORDS else None


def class_named(text: str) -> str | None:
    """`Two red apples` is `apple`, `a cup of tea` is `cup`, and `a slice of cake` is `cake`."""
    name = bounded(_FILLERS.sub("", slug(text)))
    if name is None or not name[0].isalpha():
        return None
    holder, _, held = name.partition("_of_")
    if held:
        is_vessel = abilities(holder) and Ability.OPEN not in abilities(holder)
        name = holder if is_vessel else held
    return class_name(name) or None


def classes_listed(text: str) -> list[str]:
    """The classes in a free-form list, once each."""
    items = re.split(r"[,.;:\n()]|\b(?:and|with|on|in)\b", text, flags=re.IGNORECASE)
    return list(dict.fromkeys(filter(None, map(class_named, items))))


def with_article(cls: str) -> str:
    article = "" if cls.endswith("s") else "an " if cls[0] in "aeiou" else "a "
    return article + words(cls)


def caption(cls: str) -> str:
    return f"a photo of {with_article(cls)}"


def portable(cls: str) -> bool:
    """Whether a class names something to pick up: not furniture, a room, a creature or a shape."""
    if canonical(cls) in _NOT_PORTABLE:
        return False
    return bool(kinds(cls) & {"food", "toy", "lamp"}) or not kinds(cls) & _NOT_PORTABLE


def is_see_through(cls: str) -> bool:
    return any(is_a(cls, kind) for kind in table("sights")["see_through"].split())
