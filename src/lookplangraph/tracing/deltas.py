"""Turns a scene into the forms that a trace stores: its floor plan, and each step's changes."""

from lookplangraph.memory import Memory
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node
from lookplangraph.tracing.trace import Delta, ObjectStatus, Point, TraceFloor, TraceNode

Standing = tuple[ObjectStatus, str | None]
"""An object's status, and the carrier at which it was missed."""
_UNSEEN: Standing = ("unseen", None)


class SceneDiffer:
    """Reports how a scene has changed each time that it is shown it.

    It keeps the nodes as they last were. They are immutable, so comparing them is cheap.
    """

    def __init__(self) -> None:
        self._nodes: dict[str, Node] = {}
        self._standings: dict[str, Standing] = {}
        self._agent: tuple[str, str | None] | None = None

    def delta(self, scene: Scene, memory: Memory | None = None) -> Delta:
        """Return what has changed since the last call. A `memory` gives objects their status."""
        nodes = {node.id: node for node in scene}
        standings = _standings(memory) if memory else {}
        with_new_status = {node_id for node_id, _ in standings.items() ^ self._standings.items()}
        removed = sorted(self._nodes.keys() - nodes.keys())
        things: dict[str, TraceNode | None] = dict.fromkeys(removed)
        for node_id, node in nodes.items():
            old = self._nodes.get(node_id)
            has_changed = node is not old and node != old
            if (has_changed or node_id in with_new_status) and node.kind is not Kind.PLACE:
                things[node_id] = trace_node(node, *standings.get(node_id, _UNSEEN))
        agent = scene.agent_at, scene.holding
        has_moved = agent != self._agent
        self._nodes, self._standings, self._agent = nodes, standings, agent
        return Delta(things=things, agent=agent if has_moved else None)


def floor_of(scene: Scene) -> TraceFloor:
    """Collect the floor plan of a scene, for a replay or the console to draw."""
    floor = TraceFloor(
        places={}, assets={}, connections=list(scene.floor.connections), people=list(scene.people)
    )
    for place_id in scene.places:
        place = scene[place_id]
        floor.places[place_id] = _point(place)
        if place.spelling:
            floor.spellings[place_id] = place.spelling
        if place.outline:
            floor.outlines[place_id] = list(place.outline)
    for asset_id in scene.assets:
        asset = scene[asset_id]
        floor.assets[asset_id] = asset.parent or "", _point(asset)
        if asset.size and asset.position:
            floor.footprints[asset_id] = asset.size[0], asset.size[1], asset.yaw or 0.0
        if asset.approach:
            floor.approaches[asset_id] = asset.approach[:2]
    for node in scene:
        if node.between:
            floor.doors[node.id] = node.between
            if node.position:
                floor.doorways[node.id] = node.position[:2]
    return floor


def trace_node(
    node: Node, status: ObjectStatus = "unseen", missed_at: str | None = None
) -> TraceNode:
    """Make the stored form of a node. One that was missed is shown where it was expected."""
    return TraceNode(
        cls=node.cls,
        name=node.spelling,
        parent=missed_at or node.parent or node.at,
        relation=node.relation,
        states=sorted(map(str, node.states)),
        attributes=list(node.attributes),
        status=status,
    )


def _standings(memory: Memory) -> dict[str, Standing]:
    """Collect the status of each object that has been seen or missed."""
    standings: dict[str, Standing] = {}
    for node_id, carrier in memory.missing.items():
        standings[node_id] = "retracted", carrier
    for node_id in memory.seen:
        standings[node_id] = "confirmed" if node_id in memory.map else "new", None
    return standings


def _point(node: Node) -> Point | None:
    return node.position and node.position[:2]
