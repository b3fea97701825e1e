"""Asks the user where to look, and reads the reply as rooms and furniture."""

from collections.abc import Callable, Sequence

from lookplangraph.knowledge import table
from lookplangraph.planners.base import Suggestions
from lookplangraph.planners.goal.errors import SearchStoppedError
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Node

KEEP_LOOKING, STOP = "keep looking", "stop"
MAX_NAME_WORDS, MAX_REPLY_WORDS = 4, 60
"""Longer than any name and any hint, so that a pasted page costs no time."""

Ask = Callable[[str, Sequence[str]], str | None]


def ask_for_hint(ask: Ask, scene: Scene, sought: str, rooms: Sequence[str]) -> list[str]:
    """The places and assets that the user points to, if any. `rooms` are offered as replies."""
    question = f"I have not found {sought} in the likely places. Where should I look?"
    reply = ask(question, Suggestions([KEEP_LOOKING, *map(words, rooms), STOP]))
    said = slug(reply or "").split("_")[:MAX_REPLY_WORDS]
    phrases = {
        "_".join(said[start : start + length])
        for start in range(len(said))
        for length in range(1, MAX_NAME_WORDS + 1)
    }
    known = table("housekeeping")["hints"]
    denies = not phrases.isdisjoint(known["denial"])
    spots = _spots_named(scene, phrases)
    if spots:
        return [] if denies else spots
    stops = not phrases.isdisjoint(map(slug, known["stop"]))
    if stops and phrases.isdisjoint(known["negation"]):
        raise SearchStoppedError("The search was stopped, as you asked.")
    return []


def _spots_named(scene: Scene, phrases: set[str]) -> list[str]:
    """Named furniture in a named room; or else all that is named, and all in the named rooms."""

    def named(node_ids: Sequence[str]) -> list[str]:
        fits = {node_id: _fit(scene, scene[node_id], phrases) for node_id in node_ids}
        best = max(fits.values(), default=0)
        return [node_id for node_id, fit in fits.items() if fit and fit == best]

    rooms = named(scene.places)
    in_rooms = [asset.id for room in rooms for asset in scene.children(room)]
    assets = named(in_rooms) or [*named(scene.assets), *in_rooms]
    return [*assets, *rooms, *filter(None, map(scene.place_of, assets))]


def _fit(scene: Scene, node: Node, phrases: set[str]) -> int:
    """How many words of a reply name and describe a node; 0 if none names it."""
    names = [p for p in phrases if p == node.id or scene.domain.classes.is_a(node.cls, p)]
    if not names:
        return 0
    described = [attribute for attribute in node.attributes if slug(attribute) in phrases]
    return max(len(name.split("_")) for name in names) + len(described)
