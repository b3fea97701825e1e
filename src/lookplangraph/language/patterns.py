"""Reads the sentences that have a fixed form, by regular expression and with no model.

These are the plain questions ("Where is the milk?"), rules in the fixed grammar, and requests to
take stock.
"""

import re
from contextlib import suppress

from lookplangraph.errors import InputError, suggestion
from lookplangraph.language.readings import (
    Claim,
    Doubt,
    Inquiry,
    Prohibition,
    Reading,
    Stocktaking,
    Topic,
)
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.goals.selection import selector_by_name
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import State
from lookplangraph.scene.resolver import ANY_OBJECT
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

_TAKE_STOCK = re.compile(
    r"(?:(?:please|now|robot|ok|(?:can|could|would|will)_you|go(?:_and)?)_)*"
    r"(?:take_stock|stock_?take|(?:do|make|run|take)_(?:an?_|the_)?"
    r"(?:stock_?(?:take|taking|check)|inventory))"
    r"(?:_(?:of|in|for|on))?(?:_(?!please$)(?P<where>.+?))??(?:_(?:please|now|thanks|for_me))*"
)
_WHOLE_SITE = re.compile(
    r"everything|everywhere|(?:every|all(?:_of)?(?:_the)?)_rooms?"
    r"|(?:the_|our_|my_)?(?:whole_|entire_)?(?:site|building|house|home|flat|floor|place)"
)


def read_by_pattern(sentence: str, scene: Scene, it: str | None = None) -> Reading | None:
    """The reading, if the whole sentence fits a pattern and the map has all that it names.

    `it` is the id or class that a bare "it" means.
    """
    if stocktaking := read_stocktaking(sentence, scene):
        return stocktaking
    with suppress(InputError):
        return Prohibition(rules=(Rule.read(sentence, scene),))
    return _read_question(sentence, scene, it)


def subject_of(question: str) -> str:
    """The name that a plain question is about. Any other text is taken to be a name."""
    _, parts = _match_question(question)
    return parts.get("name", question)


def read_stocktaking(sentence: str, scene: Scene) -> Stocktaking | Doubt | None:
    """Read "take stock of the kitchen" and its like. Any other sentence gives None."""
    request = _TAKE_STOCK.fullmatch(slug(sentence))
    if request is None:
        return None
    where = request["where"]
    if where is None or _WHOLE_SITE.fullmatch(where):
        return Stocktaking()
    names = [where] if _spots_called(where, scene) else where.split("_and_")
    spots: list[str] = []
    for name in names:
        named = _spots_called(name, scene)
        if not named:
            hint = suggestion(name.removeprefix("the_"), [*scene.places, *scene.assets])
            unknown = f'I know no room or furniture called "{words(name)[:60]}".'
            return Doubt(
                f"I can take stock of a room, or of the whole site. {unknown}{words(hint)}"
            )
        spots += named
    return Stocktaking(tuple(dict.fromkeys(spots)))


def _read_question(sentence: str, scene: Scene, it: str | None) -> Inquiry | None:
    topic, parts = _match_question(sentence)
    if topic is None:
        return None
    if topic is Topic.ROBOT:
        return Inquiry(((topic, Claim(_ANYTHING)),))
    name = it if parts["name"] in ("it", "that", "they", "them") else slug(parts["name"])
    thing = selector_by_name(name, scene) if name else None
    if thing is None:
        return None
    if topic is Topic.WHICH:
        claim = Claim(_ANYTHING, within=thing)
    else:
        claim = Claim(thing, state=_STATES.get(parts.get("state", "")))
    return Inquiry(((topic, claim),))


def _match_question(sentence: str) -> tuple[Topic | None, dict[str, str]]:
    """The topic of the first pattern that fits, and that pattern's named groups."""
    for topic, pattern in _QUESTIONS.items():
        form = rf"(?:do you know |tell me )?(?:{pattern})(?: (?:is|are|now|right now|last|please))*"
        if found := re.fullmatch(form, words(slug(sentence))):
            return topic, found.groupdict()
    return None, {}


def _spots_called(name: str, scene: Scene) -> list[str]:
    """The place or asset with this id, or else all of this class, or else all of this kind."""
    if name in ("here", "this_room"):
        return [scene.here]
    name = re.sub(r"^(?:(?:all|of|the|every|both|our|my)_)+", "", name)
    spots = [*scene.places, *scene.assets]
    if name in spots:
        return [name]
    is_a = scene.domain.classes.is_a
    of_this_kind = [spot for spot in spots if is_a(scene[spot].cls, name)]
    of_this_class = [spot for spot in of_this_kind if is_a(name, scene[spot].cls)]
    return of_this_class or of_this_kind
