"""Reads "take stock of the kitchen", and its like, with no model."""

import re

from lookplangraph.errors import suggestion
from lookplangraph.language.readings import Doubt, Stocktaking
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug, words

_REQUEST = re.compile(
    r"(?:(?:please|now|robot|ok|(?:can|could|would|will)_you|go(?:_and)?)_)*"
    r"(?:take_stock|stock_?take|(?:do|make|run|take)_(?:an?_|the_)?"
    r"(?:stock_?(?:take|taking|check)|inventory))"
    r"(?:_(?:of|in|for|on))?(?:_(?!please$)(?P<where>.+?))??(?:_(?:please|now|thanks|for_me))*"
)
_EVERYWHERE = re.compile(
    r"everything|everywhere|(?:every|all(?:_of)?(?:_the)?)_rooms?"
    r"|(?:the_|our_|my_)?(?:whole_|entire_)?(?:site|building|house|home|flat|floor|place)"
)


def read_stocktaking(sentence: str, scene: Scene) -> Stocktaking | Doubt | None:
    """Nothing, if the sentence is no such request."""
    request = _REQUEST.fullmatch(slug(sentence))
    if request is None:
        return None
    where = request["where"]
    if where is None or _EVERYWHERE.fullmatch(where):
        return Stocktaking()
    spots: list[str] = []
    for name in [where] if _named(where, scene) else where.split("_and_"):
        if not (named := _named(name, scene)):
            hint = suggestion(name.removeprefix("the_"), [*scene.places, *scene.assets])
            known = f'I know no room or furniture called "{words(name)[:60]}".'
            return Doubt(f"I can take stock of a room, or of the whole site. {known}{words(hint)}")
        spots += named
    return Stocktaking(tuple(dict.fromkeys(spots)))


def _named(name: str, scene: Scene) -> list[str]:
    """The place or asset with this id, or else all of this class, or else of this kind."""
    if name in ("here", "this_room"):
        return [scene.here]
    name = re.sub(r"^(?:(?:all|of|the|every|both|our|my)_)+", "", name)
    spots = [*scene.places, *scene.assets]
    if name in spots:
        return [name]
    classes = scene.domain.classes
    covered = [spot for spot in spots if classes.is_a(scene[spot].cls, name)]
    return [spot for spot in covered if classes.is_a(name, scene[spot].cls)] or covered
