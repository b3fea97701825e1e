"""Turns a changing scene into the differences that a trace stores."""

from lookplangraph.memory import Memory
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node
from lookplangraph.tracing.trace import Delta, Point, Status, TraceFloor, TraceNode

Standing = tuple[Status, str | None]
"""An object's status, and the carrier at which it was missed."""


class SceneDiffer:
    """Remembers a scene as it last saw it. Nodes are immutable, so comparing them is cheap."""

    def __init__(self) -> None:
        self._nodes: dict[str, Node] = {}
        self._standing: dict[str, Standing] = {}
        self._agent: tuple[str, str | None] | None = None

    def delta(self, scene: Scene, memory: Memory | None = None) -> Delta:
        """What has changed since the last call. A `memory` gives its objects their status."""
        nodes, standing = {node.id: node for node in scene}, _standing(memory) if memory else {}
        restated = {i for i, _ in standing.items() ^ self._standing.items()}
        things: dict[str, TraceNode | None] = dict.fromkeys(
            sorted(self._nodes.keys() - nodes.keys())
        )
        for i, node in nodes.items():
            same = node is (old := self._nodes.get(i)) or node == old
            if (not same or i in restated) and node.kind is not Kind.PLACE:
                things[i] = trace_node(node, *standing.get(i, ("unseen", None)))
        agent = scene.agent_at, scene.holding
        moved = agent != self._agent
        self._nodes, self._standing, self._agent = nodes, standing, agent
        return Delta(things=things, agent=agent if moved else None)


def floor_of(scene: Scene) -> TraceFloor:
    places, assets = ([scene[i] for i in ids] for ids in (scene.places, scene.assets))
    return TraceFloor(
        places={place.id: _point(place) for place in places},
        assets={asset.id: (asset.parent or "", _point(asset)) for asset in assets},
        connections=list(scene.floor.connections),
        spellings={place.id: place.spelling for place in places if place.spelling},
        doors={node.id: node.between for node in scene if node.between},
        people=list(scene.people),
        outlines={place.id: list(place.outline) for place in places if place.outline},
        footprints={a.id: (*a.size[:2], a.yaw or 0.0) for a in assets if a.size and a.position},
        approaches={asset.id: asset.approach[:2] for asset in assets if asset.approach},
        doorways={node.id: node.position[:2] for node in scene if node.between and node.position},
    )


def _standing(memory: Memory) -> dict[str, Standing]:
    """Of every object that is not unseen."""
    missed: dict[str, Standing] = {i: ("retracted", at) for i, at in memory.missing.items()}
    return missed | {i: ("confirmed" if i in memory.map else "new", None) for i in memory.seen}


def trace_node(node: Node, status: Status = "unseen", missed_at: str | None = None) -> TraceNode:
    return TraceNode(
        cls=node.cls,
        name=node.spelling,
        parent=missed_at or node.parent or node.at,
        relation=node.relation,
        states=sorted(map(str, node.states)),
        attributes=list(node.attributes),
        status=status,
    )


def _point(node: Node) -> Point | None:
    return node.position and (node.position[0], node.position[1])
