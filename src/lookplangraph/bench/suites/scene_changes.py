"""Writes a goal's facts from the scenes before and after a task, for sources that give no goal."""

from collections.abc import Collection, Iterator

from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node


def facts_of_change(start: Scene, end: Scene, by_id: Collection[str] = ()) -> Iterator[str]:
    """Yield a fact for each change. Nodes that are not in `by_id` are counted by class."""

    def name(node: Node) -> str:
        return node.id if node.id in by_id else node.cls

    def namesakes(node: Node) -> list[Node]:
        return [other for other in end if name(node) in (other.id, other.cls)]

    for node in end:
        if node.id not in start:
            continue
        before = start[node.id]
        has_moved = (node.parent, node.relation) != (before.parent, before.relation)
        if node.id == end.holding and node.id != start.holding:
            yield f"holding({name(node)})"
        elif node.relation and node.parent and has_moved:
            carrier = end[node.parent]
            spots = {(other.id, node.relation) for other in namesakes(carrier)}
            count = sum((other.parent, other.relation) in spots for other in namesakes(node))
            target = f"any {name(carrier)}" if len(spots) > 1 else name(carrier)
            yield f"{node.relation}({counted(count, name(node))}, {target})"
        for state in sorted(node.states - before.states):
            count = sum(state in other.states for other in namesakes(node))
            yield f"{state}({counted(count, name(node))})"


def counted(count: int, name: str) -> str:
    """Write a goal's term for so many things of a name, such as `mug` or `2 mug`."""
    return name if count == 1 else f"{count} {name}"
