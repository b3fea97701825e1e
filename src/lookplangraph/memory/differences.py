"""Lists, for a person, how a corrected map differs from the one that the robot was given."""

from collections.abc import Iterator
from itertools import pairwise

from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.wording import preposition

_ORDER = (Kind.PLACE, Kind.ASSET, Kind.DOOR, Kind.PERSON, Kind.OBJECT)
_IN_THE_HAND = "in the robot's hand"


def differences(scene_map: Scene, corrected: Scene) -> list[str]:
    """Give a sentence for each difference: the ways, then furniture, doors, people and objects."""
    sentences = list(_changed_ways(scene_map, corrected))
    for node in sorted(corrected, key=lambda node: _ORDER.index(node.kind)):
        if node.id in scene_map:
            sentences += _changed_place(node, scene_map, corrected)
            sentences += _changed_states(node, scene_map[node.id])
        else:
            where = _where(node, corrected) or "at no known place"
            sentences.append(f"{node.name} is not on the map. It is {where}.")
    return sentences


def _changed_ways(scene_map: Scene, corrected: Scene) -> Iterator[str]:
    for a, b in sorted(corrected.floor.blocked):
        if scene_map.floor.connects(a, b):
            yield f"The way between {corrected[a].name} and {corrected[b].name} is blocked."
    for a, b in corrected.floor.connections:
        if not scene_map.floor.connects(a, b):
            yield f"There is a way between {corrected[a].name} and {corrected[b].name}."


def _changed_place(node: Node, scene_map: Scene, corrected: Scene) -> Iterator[str]:
    old = scene_map[node.id]
    was_held, is_held = node.id == scene_map.holding, node.id == corrected.holding
    has_moved = (old.parent, old.relation, old.at) != (node.parent, node.relation, node.at)
    if not has_moved and was_held == is_held:
        return
    before, now = _where(old, scene_map), _where(node, corrected)
    if now is None:
        yield f"{node.name} is no longer {before}, and its place is unknown."
    elif before:
        yield f"{node.name} is {now}, not {before}."
    else:
        yield f"{node.name} is {now}."


def _changed_states(node: Node, old: Node) -> Iterator[str]:
    gained = sorted(node.states - old.states)
    phrases = [words(state) for state in gained]
    for lost in sorted(old.states - node.states):
        if lost.opposite not in gained:
            phrases.append(f"not {words(lost)}")
    if phrases:
        yield f"{node.name} is {' and '.join(phrases)}."


def _where(node: Node, scene: Scene) -> str | None:
    """Word a node's place in full, as in "in bowl_1 on table_1 in kitchen"."""
    if node.between:
        return f"between {' and '.join(scene[end].name for end in node.between)}"
    if node.id == scene.holding:
        return _IN_THE_HAND
    carrier = node.at or node.parent
    if carrier is None:
        return None
    chain = [node, scene[carrier], *scene.ancestors(carrier)]
    parts = []
    for inner, outer in pairwise(chain):
        if inner.at and outer.kind is Kind.ASSET and inner is node:
            parts.append(f"at {outer.name}")
        else:
            parts.append(f"{preposition(outer, inner.relation)} {outer.name}")
    if chain[-1].id == scene.holding:
        parts.append(_IN_THE_HAND)
    return " ".join(parts)
