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
from lookplangraph.formats.importers.bounding_boxes import BoundingBox
from lookplangraph.formats.scenes.editor import SceneDocument
from lookplangraph.formats.scenes.site_file import SiteSource
from lookplangraph.mapping.floor_geometry import joined_outline
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.mapping.pictures import PictureFolder
from lookplangraph.mapping.standing import cells_in, standing_spot, with_obstacles
from lookplangraph.memory.association import usual_relation
from lookplangraph.perception.asset_assignment import box_of
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import ABILITY_FOR, Kind, Node, Relation

MAX_UNDO = 100


@dataclass(frozen=True)
class Version:
    """The file after some corrections."""

    text: str
    scene: Scene
    close_ups: dict[str, bytes]
    """JPEG files, by the id of the node that each shows."""


class Editor:
    """One scene file, with the corrections that have not been saved yet."""

    def __init__(self, path: Path, site: SiteSource | None = None) -> None:
        self.path, self._site, self._pictures = path, site, PictureFolder(path)
        self.floor = self._pictures.floor()
        self._on_disk = read_text(path)
        scene = SceneDocument(self._on_disk, str(path), site).scene()
        self._versions = [Version(self._on_disk, scene, self._pictures.close_ups())]

    @property
    def current(self) -> Version:
        return self._versions[-1]

    @property
    def can_undo(self) -> bool:
        return len(self._versions) > 1

    @property
    def is_saved(self) -> bool:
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
        version = Version(document.text(), document.scene(), close_ups)
        self._versions = [*self._versions[-MAX_UNDO:], version]

    def undo(self) -> None:
        if self.can_undo:
            self._versions.pop()

    def save(self) -> None:
        """Write the scene and its close-ups, unless that would lose someone else's changes."""
        if self.is_outdated:
            raise InputError(f"{self.path} has been changed by another program. Discard, and redo.")
        write_text(self.path, self.current.text)
        self._on_disk = self.current.text
        self._pictures.write_close_ups(self.current.close_ups)


@dataclass
class Corrections:
    """Writes one correction into a document. `scene` is what the document held before."""

    document: SceneDocument
    scene: Scene
    floor: Grid | None
    close_ups: dict[str, bytes]

    def rename(self, node_id: str, name: str, cls: str | None = None) -> None:
        """With no `cls`, the class follows the name. A new class brings its own abilities."""
        node, new_id = self._node(node_id), self._free_id(name, node_id)
        cls = slug(cls or "") or class_of(new_id)
        self.document.set(node_id, **{"class": None if cls == class_of(new_id) else cls})
        if cls != node.cls and node.kind in (Kind.ASSET, Kind.OBJECT):
            self.document.set(node_id, can=None, states=None)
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
        is_inside = target.outline and node.position and _holds(target, node.position)
        if to != (node.at or node.parent) and not is_inside:
            self.document.set(node_id, position=None, approach=None)

    def shift(self, node_id: str, dx: float, dy: float) -> None:
        """Slide furniture, with what is on it, or slide a thing onto other furniture."""
        node = self._node(node_id)
        if node.position is None or node.kind not in (Kind.ASSET, Kind.OBJECT):
            raise InputError(f"{node.name} has no position to change. Choose where it is instead.")
        for each in (node, *self.scene.contents(node_id)):
            if each.position:
                self.document.set(each.id, position=_rounded(np.add(each.position, (dx, dy, 0))))
        spot = node.position[0] + dx, node.position[1] + dy, node.position[2]
        if node.kind is Kind.ASSET:
            self._stand(replace(node, position=spot), (dx, dy))
            return
        under = {a: box for a in self._assets() if (box := box_of(a)) and a.can}
        under = {
            a: box for a, box in under.items() if shapely.contains_xy(box.footprint, *spot[:2])
        }
        if under and self.scene.site(node_id) not in [asset.id for asset in under]:
            carrier = max(under, key=lambda asset: under[asset].footprint.area)
            height = under[carrier].high[2] + (node.size[2] / 2 if node.size else 0)
            self.document.set(node_id, position=_rounded((*spot[:2], height)))
            self._put(node, carrier, None)

    def merge(self, node_id: str, into: str) -> None:
        """Two nodes are one real thing. The second stays, and takes what the first had."""
        node, kept = self._node(node_id), self._node(into)
        if node.kind is not kept.kind or node_id == into:
            raise InputError(f"{node.name} can be merged only into another {node.kind}.")
        if node.kind is Kind.PLACE:
            self._join_places(node, kept)
        elif kept.parent == node_id:
            self._put(kept, self.scene[node.parent] if node.parent else None, node.relation)
        if node.kind is Kind.ASSET and (first := box_of(node)) and (second := box_of(kept)):
            box = _around(first, second)
            self.document.set(into, position=_rounded(box.centre), size=_rounded(box.size))
            self.document.set(into, yaw=round(box.yaw, 4))
        self._let_carry(kept, [child.relation for child in self.scene.children(node_id)])
        attributes = list(dict.fromkeys([*kept.attributes, *node.attributes]))
        marker = node.marker if kept.marker is None else kept.marker
        self.document.set(into, attributes=attributes or None, marker=marker)
        self.document.remove(node_id)
        self.document.redirect(node_id, kept.name)
        self.close_ups.pop(node_id, None)

    def delete(self, node_id: str) -> None:
        """The things that it carried stay in the scene, with no known place."""
        node, scene = self._node(node_id), self.scene
        if node.kind is Kind.PLACE:
            if scene.children(node_id) or len(scene.places) == 1:
                raise InputError(
                    f"{node.name} has furniture, or is the only place. Merge it instead."
                )
            for door in (door for door in scene.doors if node_id in (scene[door].between or ())):
                self.document.remove(door)
        for child in scene.children(node_id):
            self._put(child, None, None)
            self.document.set(child.id, position=None)
        beside = node.parent if node.kind is Kind.ASSET else node.at
        if node.kind is Kind.PLACE:
            beside = next(iter(scene.floor.neighbours(node_id)), None)
        self.document.remove(node_id)
        self.document.redirect(node_id, beside and scene[beside].name, only=("at",))
        self.document.redirect(node_id, None)
        self.close_ups.pop(node_id, None)

    def add(self, name: str, to: str) -> None:
        """Furniture in a place, or a thing on a carrier, that the draft missed."""
        target, node_id = self._node(to), self._free_id(name, None)
        if target.kind is not Kind.PLACE:
            self.document.add("objects", {"id": name})
            self._put(Node(node_id, Kind.OBJECT, class_of(node_id)), target, None)
            return
        self.document.add("assets", {"id": name, "place": target.name})
        if target.position:
            self.document.set(node_id, position=_rounded(target.position))
            self._stand(Node(node_id, Kind.ASSET, "", to, position=target.position), (0, 0))

    def _node(self, node_id: str) -> Node:
        if node_id not in self.scene:
            raise InputError(f"There is no {node_id[:60]} in the scene.")
        return self.scene[node_id]

    def _assets(self) -> list[Node]:
        return [self.scene[asset] for asset in self.scene.assets]

    def _free_id(self, name: str, own_id: str | None) -> str:
        if not slug(name):
            raise InputError("A name needs a letter or a digit.")
        if slug(name) != own_id and slug(name) in self.scene:
            raise InputError(f"There is already a {slug(name)}. Add a number, or merge the two.")
        return slug(name)

    def _put(self, node: Node, carrier: Node | None, relation: Relation | None) -> None:
        self.document.set(node.id, ontop=None, inside=None, at=None)
        if carrier and carrier.kind is Kind.PERSON:
            self.document.set(node.id, at=carrier.name)
        elif carrier:
            relation = relation or usual_relation(carrier)
            self.document.set(node.id, **{relation.value: carrier.name})
            self._let_carry(carrier, [relation])

    def _let_carry(self, carrier: Node, relations: list[Relation | None]) -> None:
        needed = {ABILITY_FOR[relation] for relation in relations if relation}
        if not needed <= carrier.can and carrier.kind in (Kind.ASSET, Kind.OBJECT):
            self.document.set(carrier.id, can=sorted(map(str, carrier.can | needed)))

    def _stand(self, asset: Node, shift: tuple[float, float]) -> None:
        """Give furniture the room that it now stands in, and a free spot to be approached from."""
        assert asset.position and asset.parent
        rooms = (self.scene[place] for place in self.scene.places)
        room = next((r for r in rooms if _holds(r, asset.position)), self.scene[asset.parent])
        self.document.set(asset.id, place=room.name)
        approach = asset.approach and np.add(asset.approach, (*shift, 0))
        if self.floor and room.outline:
            box = box_of(asset) or BoundingBox.around(asset.position, (0.5, 0.5, 0.5))
            others = [each for a in self._assets() if a.id != asset.id and (each := box_of(a))]
            grid = with_obstacles(self.floor, [box, *others])
            cells = cells_in(grid, shapely.Polygon(room.outline))
            side = np.array(asset.position if approach is None else approach)
            approach = standing_spot(grid, cells, box, side) if len(cells) else approach
        self.document.set(asset.id, approach=None if approach is None else _rounded(approach))

    def _join_places(self, place: Node, kept: Node) -> None:
        scene, pair = self.scene, {place.id, kept.id}
        for door in scene.doors_between(place.id, kept.id):
            self.document.remove(door.id)
        if scene.floor.connections:
            ways = [*scene.floor.connections, *scene.floor.blocked]
            beyond = {end for way in ways if pair & set(way) for end in way} - pair
            self.document.set(kept.id, connects=[scene[end].name for end in sorted(beyond)] or None)
        if place.outline and kept.outline:
            self.document.set(kept.id, outline=joined_outline(place.outline, kept.outline))


def _holds(place: Node, spot: tuple[float, ...]) -> bool:
    return bool(place.outline and shapely.contains_xy(shapely.Polygon(place.outline), *spot[:2]))


def _around(first: BoundingBox, second: BoundingBox) -> BoundingBox:
    corners = [
        (x, y, z)
        for box in (first, second)
        for x, y in box.footprint.exterior.coords
        for z in (box.low[2], box.high[2])
    ]
    return BoundingBox.fitting(np.array(corners))


def _rounded(values: ArrayLike) -> list[float]:
    return list(np.asarray(values, float).round(3).tolist())
