"""The stock questions and rules, which are read by pattern and need no model."""

import re
from contextlib import suppress

from lookplangraph.errors import InputError
from lookplangraph.language.readings import Claim, Inquiry, Prohibition, Reading, Topic
from lookplangraph.language.stocktaking import read_stocktaking
from lookplangraph.scene.goals import Like, Selector, matching
from lookplangraph.scene.goals.selection import ANY_OBJECT
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import State
from lookplangraph.scene.rules import Rule

_STATES = {words(state): state for state in State} | {
    "on": State.TURNED_ON,
    "off": State.TURNED_OFF,
    "shut": State.CLOSED,
}
_NAME = r"(?:(?:the|my|our|an?|all|any) )*(?P<name>.+?)"
_QUESTIONS = {
    Topic.ROBOT: r"where are you|what (?:are you (?:holding|carrying)|do you have)",
    Topic.WHERE: (
        r"(?:where (?:is |are |s |was |were |did (?:you|i) (?:last )?(?:see|put|leave) )?"
        rf"|wheres |have you seen ){_NAME}"
    ),
    Topic.WHICH: rf"(?:what is|what s|whats)(?: there| left)? (?:in|on|inside) {_NAME}",
    Topic.WHETHER: rf"(?:is|are) {_NAME}(?: still)? (?P<state>{'|'.join(_STATES)})",
}
_ANYTHING = Selector((ANY_OBJECT,))


def read_stock(sentence: str, scene: Scene, it: str | None = None) -> Reading | None:
    """Nothing, unless the whole sentence fits a pattern and the map has all that it names."""
    if stocktaking := read_stocktaking(sentence, scene):
        return stocktaking
    with suppress(InputError):
        return Prohibition(rules=(Rule.read(sentence, scene),))
    topic, parts = _question(sentence)
    claim = _claim(topic, parts, scene, it) if topic else None
    return Inquiry(((topic, claim),)) if topic and claim else None


def subject_of(question: str) -> str:
    """The name that a stock question is about. Any other text is taken to be a name."""
    return _question(question)[1].get("name", question)


def _question(sentence: str) -> tuple[Topic | None, dict[str, str]]:
    for topic, pattern in _QUESTIONS.items():
        form = rf"(?:do you know |tell me )?(?:{pattern})(?: (?:is|are|now|right now|last|please))*"
        if found := re.fullmatch(form, words(slug(sentence))):
            return topic, found.groupdict()
    return None, {}


def _claim(topic: Topic, parts: dict[str, str], scene: Scene, it: str | None) -> Claim | None:
    if topic is Topic.ROBOT:
        return Claim(_ANYTHING)
    name = it if parts["name"] in ("it", "that", "they", "them") else slug(parts["name"])
    thing = mapped(name, scene) if name else None
    if thing is None:
        return None
    if topic is Topic.WHICH:
        return Claim(_ANYTHING, thing)
    return Claim(thing, state=_STATES.get(parts.get("state", "")))


def mapped(name: str, scene: Scene) -> Selector | None:
    """What is meant by `mug`, or by `red_mug` where that is not a class."""
    parts = name.split("_")
    for cut in range(len(parts)):
        filters = (Like(("_".join(parts[:cut]),)),) if cut else ()
        if matching(selector := Selector(("_".join(parts[cut:]),), filters), scene):
            return selector
    return None
