"""Imports pyrobosim's world files. Ids and source ids are the names that pyrobosim gives."""

import math
from collections import Counter
from typing import Any

from lookplangraph.formats.importers.base import Importer, MapFile
from lookplangraph.formats.importers.draft import DraftDoor, DraftNode, ImportReport, MapDraft
from lookplangraph.knowledge.classes import Classes
from lookplangraph.scene.geometry import middle, point, yaw_rotation
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Ability, Position, Relation


def _recognises(file: MapFile) -> bool:
    return "rooms" in file.keys and bool(file.keys & {"locations", "hallways", "robots", "params"})


def _convert(file: MapFile) -> tuple[Scene, ImportReport]:
    return _WorldReader(file.classes).read(file.data).finished(str(file.path))


class _WorldReader:
    """Fills a draft from a world's sections. A location, in pyrobosim, is a piece of furniture."""

    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self._draft = MapDraft()
        self._nodes: dict[str, DraftNode] = {}
        self._assets: list[DraftNode] = []
        self._counts: Counter[str] = Counter()

    def read(self, world: Any) -> MapDraft:
        for entry in world["rooms"]:
            self._add_room(entry)
        for entry in world.get("hallways") or []:
            self._add_hallway(entry)
        for entry in world.get("locations") or []:
            self._add_location(entry)
        for entry in world.get("objects") or []:
            self._add_object(entry)
        if world.get("robots"):
            where = world["robots"][0].get("location")
            room = next((room for room in self._draft.rooms if room.name == where), None)
            self._draft.start = room or _asset_named(where, self._assets)
        return self._draft

    def _new_node(self, entry: Any, category: str) -> DraftNode:
        """pyrobosim numbers what has no name within its category, as in `table0`."""
        name = entry.get("name") or f"{category}{self._counts[category]}"
        self._counts[category] += 1
        node = DraftNode(slug(category), name, name=name)
        self._nodes[name] = node
        node.position, node.yaw = _pose(entry.get("pose"), self._nodes)
        return node

    def _add_room(self, entry: Any) -> None:
        room = self._new_node(entry, "room")
        room.cls = class_of(slug(str(room.name)))
        corners = (entry.get("footprint") or {}).get("coords")
        if room.position is None and corners:
            room.position = middle(point([*corner[:2], 0]) for corner in corners)
        self._draft.rooms.append(room)

    def _add_hallway(self, entry: Any) -> None:
        way = self._nodes[entry["room_start"]], self._nodes[entry["room_end"]]
        if _flag(entry, "is_open", True):
            states = ["open"]
        elif _flag(entry, "is_locked", False):
            states = ["closed", "locked"]
        else:
            states = ["closed"]
        usual_name = "_".join(["hall", *sorted(str(room.name) for room in way)])
        self._draft.ways.append(way)
        self._draft.doors.append(DraftDoor(way, states, entry.get("name") or usual_name))

    def _add_location(self, entry: Any) -> None:
        asset = self._new_node(entry, entry["category"])
        asset.fixed = True
        asset.room = self._nodes[entry["parent"]]
        named = class_of(slug(str(asset.name)))
        if not self._classes.abilities(asset.cls) and self._classes.abilities(named):
            asset.cls = named  # The category `storage` says less than the name `fridge`.
        _set_abilities(asset, entry, self._classes.abilities(asset.cls))
        self._assets.append(asset)
        self._draft.things.append(asset)
        self._draft.guessed("abilities from class, is_open and is_locked", asset)

    def _add_object(self, entry: Any) -> None:
        item = self._new_node(entry, entry["category"])
        item.can = []
        item.parent = _asset_named(entry.get("parent"), self._assets)
        if item.parent is None:
            warning = f"{item.name} is placed at random: its place is unknown."
            self._draft.report.warnings.append(warning)
        elif Ability.CONTAIN in (item.parent.can or ()):
            item.relation = Relation.INSIDE
        else:
            item.relation = Relation.ONTOP
        self._draft.things.append(item)


def _flag(entry: Any, key: str, default: bool) -> bool:
    return str(entry.get(key, default)).lower() in ("true", "yes", "on")


def _set_abilities(asset: DraftNode, entry: Any, usual: frozenset[Ability]) -> None:
    """A location has one surface and perhaps a door. pyrobosim has no switches."""
    is_open, locked = _flag(entry, "is_open", True), _flag(entry, "is_locked", False)
    container = not is_open or Ability.OPEN in usual or usual == {Ability.CONTAIN}
    asset.can = [Ability.CONTAIN if container else Ability.SUPPORT]
    if container and not locked:
        asset.can.append(Ability.OPEN)
    if not is_open or Ability.OPEN in asset.can:
        asset.states = ["open" if is_open else "closed"]


def _asset_named(name: Any, assets: list[DraftNode]) -> DraftNode | None:
    """Find a location by its name, by a surface (`counter0_left`), or by its category."""
    if not isinstance(name, str):
        return None
    named = [asset for asset in assets if f"{name}_".startswith(f"{asset.name}_")]
    of_class = [asset for asset in assets if asset.cls == slug(name)]
    if named:
        return max(named, key=lambda asset: len(str(asset.name)))
    return of_class[0] if len(of_class) == 1 else None


def _pose(pose: Any, parts: dict[str, DraftNode]) -> tuple[Position | None, float | None]:
    """Read a position and a yaw, which may be relative to one of the earlier nodes."""
    if not pose:
        return None, None
    if isinstance(pose, list):
        x, y, z = point([*pose, 0][:3])
        has_yaw = len(pose) in (4, 6)
        return (x, y, z), float(pose[-1]) if has_yaw else 0.0
    x, y, z = point((pose.get("position") or {}).get(axis, 0) for axis in "xyz")
    euler, quaternion = pose.get("rotation_eul") or {}, pose.get("rotation_quat") or {}
    yaw = float(euler.get("yaw", 0))
    if euler.get("angle_units") == "degrees":
        yaw = math.radians(yaw)
    yaw += 2 * math.atan2(float(quaternion.get("z", 0)), float(quaternion.get("w", 1)))
    if "relative_to" not in pose:
        return (x, y, z), yaw
    frame = parts.get(pose["relative_to"])
    if frame is None or frame.position is None:
        return None, None
    turn = frame.yaw or 0.0
    return point(frame.position + yaw_rotation(turn) @ (x, y, z)), yaw + turn


IMPORTER = Importer("pyrobosim world", _recognises, _convert)
