"""Turns a changing scene into the differences that a trace stores."""

from lookplangraph.memory import Memory
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node
from lookplangraph.tracing.trace import Delta, Floor, Point, Status, Thing


class Watcher:
    """Remembers a scene as it last saw it. Nodes are immutable, so comparing them is cheap."""

    def __init__(self) -> None:
        self._marks: dict[str, tuple[Node, Status, str | None]] = {}
        self._agent: tuple[str, str | None] | None = None

    def delta(self, scene: Scene, memory: Memory | None = None) -> Delta:
        """What has changed since the last call. A `memory` gives its objects their status."""
        before, agent = self._marks, (scene.agent_at, scene.holding)
        self._marks = {n.id: _mark(n, memory) for n in scene if n.kind is not Kind.PLACE}
        things: dict[str, Thing | None] = {i: None for i in before if i not in self._marks}
        things |= {i: _thing(*mark) for i, mark in self._marks.items() if mark != before.get(i)}
        moved, self._agent = agent != self._agent, agent
        return Delta(things=things, agent=agent if moved else None)

    def twin(self) -> "Watcher":
        """Another watcher, which starts from what this one has seen."""
        twin = Watcher()
        twin._marks, twin._agent = self._marks, self._agent
        return twin


def floor_of(scene: Scene) -> Floor:
    places, assets = ([scene[i] for i in ids] for ids in (scene.places, scene.assets))
    return Floor(
        places={place.id: _point(place) for place in places},
        assets={asset.id: (asset.parent or "", _point(asset)) for asset in assets},
        connections=list(scene.floor.connections),
        spellings={place.id: place.spelling for place in places if place.spelling},
    )


def _mark(node: Node, memory: Memory | None) -> tuple[Node, Status, str | None]:
    if memory and node.id in memory.seen:
        return node, "confirmed" if node.id in memory.map else "new", node.parent
    if memory and node.id in memory.missing:
        return node, "retracted", memory.missing[node.id]
    return node, "unseen", node.parent


def _thing(node: Node, status: Status, parent: str | None) -> Thing:
    return Thing(
        cls=node.cls,
        name=node.spelling,
        parent=parent,
        relation=node.relation,
        states=sorted(node.states),
        attributes=list(node.attributes),
        status=status,
    )


def _point(node: Node) -> Point | None:
    return node.position and (node.position[0], node.position[1])
