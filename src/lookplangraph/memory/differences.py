"""How a corrected map differs from the one that the robot was given."""

from collections.abc import Iterator

from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.wording import preposition


def differences(scene_map: Scene, corrected: Scene) -> list[str]:
    """A sentence for each: the ways first, then furniture, doors, people and objects."""
    order = (Kind.PLACE, Kind.ASSET, Kind.DOOR, Kind.PERSON, Kind.OBJECT)
    nodes = sorted(corrected, key=lambda node: order.index(node.kind))
    changes = (text for node in nodes for text in _changes(node, scene_map, corrected))
    return [*_ways(scene_map, corrected), *changes]


def _ways(scene_map: Scene, corrected: Scene) -> Iterator[str]:
    for a, b in sorted(corrected.floor.blocked):
        if scene_map.floor.connects(a, b):
            yield f"The way between {corrected[a].name} and {corrected[b].name} is blocked."
    for a, b in corrected.floor.connections:
        if not scene_map.floor.connects(a, b):
            yield f"There is a way between {corrected[a].name} and {corrected[b].name}."


def _changes(node: Node, scene_map: Scene, corrected: Scene) -> Iterator[str]:
    now = _where(node, corrected)
    if node.id not in scene_map:
        yield f"{node.name} is not on the map. It is {now or 'at no known place'}."
        return
    old = scene_map[node.id]
    before = _where(old, scene_map)
    was_held, is_held = node.id == scene_map.holding, node.id == corrected.holding
    has_moved = (old.parent, old.relation, old.at) != (node.parent, node.relation, node.at)
    if has_moved or was_held != is_held:
        if now is None:
            yield f"{node.name} is no longer {before}, and its place is unknown."
        else:
            yield f"{node.name} is {now}" + (f", not {before}." if before else ".")
    gained = sorted(node.states - old.states)
    lost = sorted(state for state in old.states - node.states if state.opposite not in gained)
    said = [*map(words, gained), *(f"not {words(state)}" for state in lost)]
    if said:
        yield f"{node.name} is {' and '.join(said)}."


def _where(node: Node, scene: Scene) -> str | None:
    if node.between:
        return f"between {' and '.join(scene[end].name for end in node.between)}"
    if node.id == scene.holding:
        return "in the robot's hand"
    carrier = node.at or node.parent
    if carrier is None:
        return None
    chain = [scene[carrier], *scene.ancestors(carrier)]
    relations = [node.relation, *(each.relation for each in chain)]
    parts = [
        f"{preposition(each, how)} {each.name}" for each, how in zip(chain, relations, strict=False)
    ]
    if node.at and chain[0].kind is Kind.ASSET:
        parts[0] = f"at {chain[0].name}"
    return " ".join([*parts, *["in the robot's hand"] * (chain[-1].id == scene.holding)])
