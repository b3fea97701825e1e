"""Draws what the robot believes as markers for RViz."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from lookplangraph.robots.ros2.localisation import fill_pose
from lookplangraph.robots.ros2.ros_node import interface
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node, Position

_SIZES_AND_COLOURS = {
    Kind.PLACE: (0.1, (0.3, 0.5, 1.0)),
    Kind.ASSET: (0.3, (0.6, 0.6, 0.6)),
    Kind.DOOR: (0.2, (0.6, 0.4, 0.2)),
    Kind.PERSON: (0.3, (1.0, 0.6, 0.1)),
    Kind.OBJECT: (0.08, (0.1, 0.8, 0.2)),
}
"""For each kind of node, its size in metres and its colour."""
_TEXT_HEIGHT = 0.12


def markers_of(scene: Scene, frame: str) -> Any:
    """A `MarkerArray` that replaces the last: a name for each node, and a ball if it has a pose."""
    marker = interface("visualization_msgs/msg/Marker")
    markers = [marker(action=marker.DELETEALL)]
    markers[0].header.frame_id = frame
    for number, (node, (x, y, z), line) in enumerate(_with_positions(scene)):
        size, (red, green, blue) = _SIZES_AND_COLOURS[node.kind]
        above = z + size + line * _TEXT_HEIGHT
        shapes = [(f"{node.kind} names", marker.TEXT_VIEW_FACING, above, _TEXT_HEIGHT)]
        if node.position:
            shapes.append((str(node.kind), marker.SPHERE, z, size))
        for group, shape, height, scale in shapes:
            drawn = marker(ns=group, id=number, type=shape, text=node.name)
            drawn.header.frame_id = frame
            fill_pose(drawn.pose, (x, y, height), 0.0)
            drawn.scale.x = drawn.scale.y = drawn.scale.z = scale
            drawn.color.r, drawn.color.g, drawn.color.b, drawn.color.a = red, green, blue, 1.0
            markers.append(drawn)
    return interface("visualization_msgs/msg/MarkerArray")(markers=markers)


def _with_positions(scene: Scene) -> Iterator[tuple[Node, Position, int]]:
    """Each node that can be drawn, with a position and the line of text on which its name stands.

    A node with no position of its own is listed above the nearest thing that carries it.
    """
    lines: Counter[str] = Counter()
    for node in scene:
        chain = [node, *scene.ancestors(node.id)]
        if spot := chain[-1].at:
            chain += [scene[spot], *scene.ancestors(spot)]
        anchor = next((each for each in chain if each.position), None)
        if anchor is node and node.position:
            yield node, node.position, 0
        elif anchor and anchor.position:
            lines[anchor.id] += 1
            yield node, anchor.position, lines[anchor.id] + 2
