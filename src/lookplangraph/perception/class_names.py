"""Converts between class names and the words that a vision model reads or writes.

A model's words may have been copied from writing in the picture, so they are kept short.
"""

import re

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import COMMON, Classes
from lookplangraph.knowledge.words import class_name
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Ability

MAX_WORDS = 4
MAX_LETTERS = 40

_FILLERS = re.compile(
    r"^((a|an|the|some|several|there|is|are|one|two|three|four|five|\d+|small|large|big|empty"
    r"|black|blue|brown|gray|green|grey|pink|purple|red|white|yellow|wooden)(_|$))+"
)
_NOT_PORTABLE = frozenset(
    COMMON.canonical(name)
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


def short_slug(text: str) -> str | None:
    """Make a slug of some text, unless it is empty or too long to be a name."""
    name = slug(text[: 4 * MAX_LETTERS])
    is_short = len(name) <= MAX_LETTERS and name.count("_") < MAX_WORDS
    return name if name and is_short else None


def class_named(text: str, classes: Classes) -> str | None:
    """Find the class that a phrase names, if it names one.

    "Two red apples" is `apple`, "a cup of tea" is `cup`, and "a slice of cake" is `cake`. The
    first noun wins only if it is a vessel with no lid, so "a box of tissues" is `tissue`.
    """
    name = short_slug(_FILLERS.sub("", slug(text)))
    if name is None or not name[0].isalpha():
        return None
    holder, _, held = name.partition("_of_")
    if held:
        abilities = classes.abilities(holder)
        has_lid = Ability.OPEN in abilities
        name = holder if abilities and not has_lid else held
    return class_name(name) or None


def classes_listed(text: str, classes: Classes) -> list[str]:
    """Find the classes in a list that a model wrote in any form, and give each once."""
    phrases = re.split(r"[,.;:\n()]|\b(?:and|with|on|in)\b", text, flags=re.IGNORECASE)
    named = [class_named(phrase, classes) for phrase in phrases]
    return list(dict.fromkeys(filter(None, named)))


def with_article(cls: str) -> str:
    """Write a class as a prompt would have it: "an apple", "a mug" or "scissors".

    It goes by the spelling alone. The stored captions and the vision's thresholds rest on its exact
    words, so it is kept apart from the better English of `scene.wording`.
    """
    if cls.endswith("s"):
        return words(cls)
    article = "an" if cls[0] in "aeiou" else "a"
    return f"{article} {words(cls)}"


def caption(cls: str) -> str:
    """The text against which a zero-shot model scores a picture of a class."""
    return f"a photo of {with_article(cls)}"


def is_portable(cls: str, classes: Classes) -> bool:
    """Whether a class names something to pick up: not furniture, a room, a creature or a shape."""
    if classes.canonical(cls) in _NOT_PORTABLE:
        return False
    kinds = classes.kinds(cls)
    if kinds & {"food", "toy", "lamp"}:  # A hot dog is no dog, and a toy cat is no cat.
        return True
    return not kinds & _NOT_PORTABLE


def is_see_through(cls: str, classes: Classes) -> bool:
    """Whether objects of a class are often so clear that a depth camera reads through them."""
    return classes.is_among(cls, table("sights")["see_through"].split())
