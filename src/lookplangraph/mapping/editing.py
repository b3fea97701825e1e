"""Corrections to a scene file: renaming, moving, merging, adding and deleting nodes.

Each one keeps the file's comments, and leaves a sound scene or else changes nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import ArrayLike

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_text, write_text
from lookplangraph.formats.scenes.editor import SceneDocument
from lookplangraph.formats.scenes.site_file import SiteSource
from lookplangraph.mapping.floor_geometry import (
    approach_pose,
    cells_in,
    joined_outline,
    with_obstacles,
)
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.mapping.picture_folder import PictureFolder
from lookplangraph.memory.association import usual_relation
from lookplangraph.scene.geometry import BoundingBox, box_of, furniture_boxes
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Kind, Node, Relation

MAX_UNDO = 100
UNKNOWN_SIZE = (0.5, 0.5, 0.5)
"""The metres of floor and height that furniture is taken to fill, if the map gives no size."""


@dataclass(frozen=True)
class SceneRevision:
    """The state of the file after some corrections, to which an undo can return."""

    text: str
    scene: Scene
    close_ups: dict[str, bytes]
    """JPEG files, by the id of the node that each shows."""


class Editor:
    """Holds one scene file while it is corrected, so that corrections can be undone or saved."""

    def __init__(self, path: Path, site: SiteSource | None = None) -> None:
        self.path, self._site, self._pictures = path, site, PictureFolder(path)
        self.floor = self._pictures.floor()
        self._on_disk = read_text(path)
        scene = SceneDocument(self._on_disk, str(path), site).scene()
        self._revisions = [SceneRevision(self._on_disk, scene, self._pictures.close_ups())]

    @property
    def current(self) -> SceneRevision:
        """The scene with all the corrections so far, whether or not they are saved."""
        return self._revisions[-1]

    @property
    def can_undo(self) -> bool:
        """Whether there is a correction to take back."""
        return len(self._revisions) > 1

    @property
    def is_saved(self) -> bool:
        """Whether the file has all the corrections so far."""
        return self.current.text == self._on_disk

    @property
    def is_outdated(self) -> bool:
        """Whether something else has changed the file since it was read."""
        return read_text(self.path) != self._on_disk

    def apply(self, correct: Callable[["Corrections"], None]) -> None:
        """Make one correction, such as `lambda scene: scene.rename("room_1", "kitchen")`."""
        document = SceneDocument(self.current.text, str(self.path), self._site)
        close_ups = dict(self.current.close_ups)
        correct(Corrections(document, self.current.scene, self.floor, close_ups))
        revision = SceneRevision(document.text(), document.scene(), close_ups)
        self._revisions = [*self._revisions[-MAX_UNDO:], revision]

    def undo(self) -> None:
        """Take back the latest correction, if there is one."""
        if self.can_undo:
            self._revisions.pop()

    def save(self) -> None:
        """Write the scene and its close-ups, unless that would lose someone else's changes."""
        if self.is_outdated:
            raise InputError(f"{self.path} has been changed by another program. Discard, and redo.")
        write_text(self.path, self.current.text)
        self._on_disk = self.current.text
        self._pictures.write_close_ups(self.current.close_ups)


@dataclass
class Corrections:
    """The corrections that can be made to a scene file, each of which is a method.

    An instance serves for one correction: `scene` is what the document held before it.
    """

    document: SceneDocument
    scene: Scene
    floor: Grid | None
    close_ups: dict[str, bytes]

    def rename(self, node_id: str, name: str, cls: str | None = None) -> None:
        """Give a node a new name. Its class follows the name, unless `cls` gives another."""
        node, new_id = self._node(node_id), self._free_id(name, node_id)
        cls = slug(cls or "") or class_of(new_id)
        stated_class = None if cls == class_of(new_id) else cls
        self.document.set(node_id, **{"class": stated_class})
        if cls != node.cls and node.kind in (Kind.ASSET, Kind.OBJECT):
            self.document.set(node_id, can=None, states=None)  # The new class brings its own.
        self.document.redirect(node_id, name)
        self.document.set(node_id, id=name)
        if node_id in self.close_ups:
            self.close_ups[new_id] = self.close_ups.pop(node_id)

    def move(self, node_id: str, to: str, relation: Relation | None = None) -> None:
        """Put furniture in another place, or a thing on or in another carrier."""
        node, target = self._node(node_id), self._node(to)
        if node.kind is Kind.ASSET:
            self.document.set(node_id, place=target.name)
        elif node.kind is Kind.PERSON:
            self.document.set(node_id, at=target.name)
        elif node.kind is Kind.OBJECT:
            self._put(node, target, relation)
        else:
            raise InputError(f"{node.name} is a {node.kind}, which does not move.")
        has_moved = to != (node.at or node.parent)
        is_there_already = node.position is not None and _holds(target, node.position)
        if has_moved and not is_there_already:
            self.document.set(node_id, position=None, approach=None)

    def shift(self, node_id: str, dx: float, dy: float) -> None:
        """Slide furniture by some metres, with its contents, or a thing onto other furniture."""
        node = self._node(node_id)
        if node.position is None or node.kind not in (Kind.ASSET, Kind.OBJECT):
            raise InputError(f"{node.name} has no position to change. Choose where it is instead.")
        for each in (node, *self.scene.contents(node_id)):
            if each.position:
                self.document.set(each.id, position=_rounded(np.add(each.position, (dx, dy, 0))))
        x, y, z = node.position
        if node.kind is Kind.ASSET:
            self._update_room_and_approach(replace(node, position=(x + dx, y + dy, z)), (dx, dy))
        else:
            self._set_down(node, x + dx, y + dy)

    def merge(self, node_id: str, into: str) -> None:
        """Make one node of two that are the same real thing. The second takes all of the first."""
        node, kept = self._node(node_id), self._node(into)
        if node.kind is not kept.kind or node_id == into:
            raise InputError(f"{node.name} can be merged only into another {node.kind}.")
        if node.kind is Kind.PLACE:
            self._join_places(node, kept)
        elif kept.parent == node_id:
            carrier = self.scene[node.parent] if node.parent else None
            self._put(kept, carrier, node.relation)
        first_box, second_box = box_of(node), box_of(kept)
        if node.kind is Kind.ASSET and first_box and second_box:
            box = _box_around(first_box, second_box)
            self.document.set(into, position=_rounded(box.centre), size=_rounded(box.size))
            self.document.set(into, yaw=round(box.yaw, 4))
        for child in self.scene.children(node_id):
            if child.relation:
                self.document.let_carry(kept, child.relation)
        attributes = list(dict.fromkeys([*kept.attributes, *node.attributes]))
        marker = node.marker if kept.marker is None else kept.marker
        self.document.set(into, attributes=attributes or None, marker=marker)
        self.document.remove(node_id)
        self.document.redirect(node_id, kept.name)
        self.close_ups.pop(node_id, None)

    def delete(self, node_id: str) -> None:
        """Remove a node. The things that it carried stay in the scene, with no known place."""
        node, scene = self._node(node_id), self.scene
        if node.kind is Kind.PLACE:
            if scene.children(node_id) or len(scene.places) == 1:
                raise InputError(
                    f"{node.name} has furniture, or is the only place. Merge it instead."
                )
            for door in scene.doors:
                if node_id in (scene[door].between or ()):
                    self.document.remove(door)
        for child in scene.children(node_id):
            self._put(child, None, None)
            self.document.set(child.id, position=None)
        self.document.remove(node_id)
        self.document.redirect(node_id, self._name_beside(node), only=("at",))
        self.document.redirect(node_id, None)
        self.close_ups.pop(node_id, None)

    def add(self, name: str, to: str) -> None:
        """Add what the draft missed: furniture if `to` is a place, and otherwise a thing."""
        target, node_id = self._node(to), self._free_id(name, None)
        if target.kind is not Kind.PLACE:
            self.document.add("objects", {"id": name})
            self._put(Node(node_id, Kind.OBJECT, class_of(node_id)), target, None)
            return
        self.document.add("assets", {"id": name, "place": target.name})
        if target.position:
            self.document.set(node_id, position=_rounded(target.position))
            asset = Node(node_id, Kind.ASSET, "", to, position=target.position)
            self._update_room_and_approach(asset, shift=(0, 0))

    def _node(self, node_id: str) -> Node:
        if node_id not in self.scene:
            raise InputError(f"There is no {node_id[:60]} in the scene.")
        return self.scene[node_id]

    def _name_beside(self, node: Node) -> str | None:
        """Name the nearest node, to which anyone who stands at a deleted one is moved."""
        if node.kind is Kind.PLACE:
            beside = next(iter(self.scene.floor.neighbours(node.id)), None)
        elif node.kind is Kind.ASSET:
            beside = node.parent
        else:
            beside = node.at
        return self.scene[beside].name if beside else None

    def _free_id(self, name: str, own_id: str | None) -> str:
        """Make an id of a name, and check that no other node has it."""
        if not slug(name):
            raise InputError("A name needs a letter or a digit.")
        if slug(name) != own_id and slug(name) in self.scene:
            raise InputError(f"There is already a {slug(name)}. Add a number, or merge the two.")
        return slug(name)

    def _set_down(self, node: Node, x: float, y: float) -> None:
        """Put a thing on the largest piece under a spot, unless it is still over its own."""
        under = {}
        for asset, box in furniture_boxes(self.scene).items():
            if asset.can and shapely.contains_xy(box.footprint, x, y):
                under[asset.id] = box
        if not under or self.scene.site(node.id) in under:
            return
        carrier = max(under, key=lambda asset_id: under[asset_id].footprint.area)
        half_height = node.size[2] / 2 if node.size else 0
        self.document.set(node.id, position=_rounded((x, y, under[carrier].high[2] + half_height)))
        self._put(node, self.scene[carrier], None)

    def _put(self, node: Node, carrier: Node | None, relation: Relation | None) -> None:
        self.document.set(node.id, ontop=None, inside=None, at=None)
        if carrier and carrier.kind is Kind.PERSON:
            self.document.set(node.id, at=carrier.name)
        elif carrier:
            relation = relation or usual_relation(carrier)
            self.document.set(node.id, **{relation.value: carrier.name})
            self.document.let_carry(carrier, relation)

    def _update_room_and_approach(self, asset: Node, shift: tuple[float, float]) -> None:
        """Give moved furniture the room that it now stands in, and a free approach pose there."""
        assert asset.position and asset.parent
        places = (self.scene[place] for place in self.scene.places)
        around = (place for place in places if _holds(place, asset.position))
        room = next(around, self.scene[asset.parent])
        self.document.set(asset.id, place=room.name)
        approach = None
        if asset.approach:
            approach = _rounded(np.add(asset.approach, (*shift, 0)))
        free_pose = self._free_approach(asset, room, side=approach or asset.position)
        self.document.set(asset.id, approach=free_pose or approach)

    def _free_approach(self, asset: Node, room: Node, side: ArrayLike) -> list[float] | None:
        """Choose an approach pose near a side, if the floor and the room's outline are known."""
        assert asset.position
        if self.floor is None or not room.outline:
            return None
        box = box_of(asset) or BoundingBox.around(asset.position, UNKNOWN_SIZE)
        others = [each for node, each in furniture_boxes(self.scene).items() if node.id != asset.id]
        grid = with_obstacles(self.floor, [box, *others])
        cells = cells_in(grid, shapely.Polygon(room.outline))
        if not len(cells):
            return None
        return _rounded(approach_pose(grid, cells, box, np.array(side)))

    def _join_places(self, place: Node, kept: Node) -> None:
        """Give the kept place the ways and the outline of both, with no door between them."""
        scene, pair = self.scene, {place.id, kept.id}
        for door in scene.doors_between(place.id, kept.id):
            self.document.remove(door.id)
        if scene.floor.connections:
            neighbours: set[str] = set()
            for way in (*scene.floor.connections, *scene.floor.blocked):
                if pair & set(way):
                    neighbours |= set(way) - pair
            names = [scene[neighbour].name for neighbour in sorted(neighbours)]
            self.document.set(kept.id, connects=names or None)
        if place.outline and kept.outline:
            self.document.set(kept.id, outline=joined_outline(place.outline, kept.outline))


def _holds(place: Node, spot: tuple[float, ...]) -> bool:
    """Whether a place has an outline, with a spot inside it."""
    return bool(place.outline and shapely.contains_xy(shapely.Polygon(place.outline), *spot[:2]))


def _box_around(first: BoundingBox, second: BoundingBox) -> BoundingBox:
    corners = []
    for box in first, second:
        for x, y in box.footprint.exterior.coords:
            corners += [(x, y, box.low[2]), (x, y, box.high[2])]
    return BoundingBox.fitting(np.array(corners))


def _rounded(values: ArrayLike) -> list[float]:
    return list(np.asarray(values, float).round(3).tolist())
