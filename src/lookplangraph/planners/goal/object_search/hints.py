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
"""These are longer than any name and any hint. They keep a pasted page from costing time."""

Ask = Callable[[str, Sequence[str]], str | None]


def ask_for_hint(ask: Ask, scene: Scene, sought: str, rooms: Sequence[str]) -> list[str]:
    """Ask where to look, offering some rooms, and return the places and assets in the reply.

    A reply such as "not in the kitchen" gives none. One that says to stop raises
    `SearchStoppedError`.
    """
    question = f"I have not found {sought} in the likely places. Where should I look?"
    reply = ask(question, Suggestions([KEEP_LOOKING, *map(words, rooms), STOP]))
    phrases = _phrases_in(reply or "")
    vocabulary = table("housekeeping")["hints"]
    if sites := _sites_named(scene, phrases):
        return sites if phrases.isdisjoint(vocabulary["denial"]) else []
    says_stop = not phrases.isdisjoint(map(slug, vocabulary["stop"]))
    if says_stop and phrases.isdisjoint(vocabulary["negation"]):
        raise SearchStoppedError("The search was stopped, as you asked.")
    return []


def _phrases_in(reply: str) -> set[str]:
    """Every run of a few words in a reply, written as an id is."""
    said = slug(reply).split("_")[:MAX_REPLY_WORDS]
    phrases = set()
    for start in range(len(said)):
        for length in range(1, MAX_NAME_WORDS + 1):
            phrases.add("_".join(said[start : start + length]))
    return phrases


def _sites_named(scene: Scene, phrases: set[str]) -> list[str]:
    """The furniture and rooms that a reply points to.

    "The desk in the study" is that desk alone. Otherwise all the furniture that is named counts,
    and so does all that stands in a named room.
    """
    rooms = _best_matches(scene, scene.places, phrases)
    in_rooms = [asset.id for room in rooms for asset in scene.children(room)]
    assets = _best_matches(scene, in_rooms, phrases)
    if not assets:
        assets = [*_best_matches(scene, scene.assets, phrases), *in_rooms]
    return [*assets, *rooms, *filter(None, map(scene.place_of, assets))]


def _best_matches(scene: Scene, node_ids: Sequence[str], phrases: set[str]) -> list[str]:
    scores = {node_id: _words_matched(scene, scene[node_id], phrases) for node_id in node_ids}
    best = max(scores.values(), default=0)
    return [node_id for node_id, score in scores.items() if best and score == best]


def _words_matched(scene: Scene, node: Node, phrases: set[str]) -> int:
    """How many words of a reply name and describe a node. It is 0 if none names it."""
    is_a = scene.domain.classes.is_a
    names = [phrase for phrase in phrases if phrase == node.id or is_a(node.cls, phrase)]
    if not names:
        return 0
    attributes = [attribute for attribute in node.attributes if slug(attribute) in phrases]
    return max(len(name.split("_")) for name in names) + len(attributes)
