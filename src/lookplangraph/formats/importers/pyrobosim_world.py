"""pyrobosim's world files. Ids and source ids are the names that pyrobosim itself gives."""

import math
from collections import Counter
from typing import Any

from lookplangraph.formats.importers.base import MapFile
from lookplangraph.formats.importers.bounding_boxes import middle, point
from lookplangraph.formats.importers.draft import DraftDoor, DraftNode, ImportReport, MapDraft
from lookplangraph.knowledge.classes import abilities
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Ability, Position, Relation

NAME = "pyrobosim world"


def recognises(file: MapFile) -> bool:
    return "rooms" in file.keys and bool(file.keys & {"locations", "hallways", "robots", "params"})


def convert(file: MapFile) -> tuple[Scene, ImportReport]:
    data, draft = file.data, MapDraft()
    parts: dict[str, DraftNode] = {}
    numbers: Counter[str] = Counter()

    def add(entry: Any, category: str) -> DraftNode:
        name = entry.get("name") or f"{category}{numbers[category]}"
        numbers[category] += 1
        part = parts[name] = DraftNode(slug(category), name, name=name)
        part.position, part.yaw = _pose(entry.get("pose"), parts)
        return part

    for entry in data["rooms"]:
        room = add(entry, "room")
        draft.rooms.append(room)
        room.cls = class_of(slug(str(room.name)))
        corners = (entry.get("footprint") or {}).get("coords")
        if room.position is None and corners:
            room.position = middle(point([*corner[:2], 0]) for corner in corners)
    for entry in data.get("hallways") or []:
        way = parts[entry["room_start"]], parts[entry["room_end"]]
        shut = ["closed", "locked"] if _flag(entry, "is_locked", False) else ["closed"]
        states = ["open"] if _flag(entry, "is_open", True) else shut
        draft.ways.append(way)
        usual = "_".join(["hall", *sorted(str(room.name) for room in way)])
        draft.doors.append(DraftDoor(way, states, entry.get("name") or usual))
    for entry in data.get("locations") or []:
        asset = add(entry, entry["category"])
        draft.things.append(asset)
        asset.fixed, asset.room = True, parts[entry["parent"]]
        named = class_of(slug(str(asset.name)))
        if not abilities(asset.cls) and abilities(named):
            asset.cls = named  # The category `storage` says less than the name `fridge`.
        _equip(asset, entry)
        draft.guessed("abilities from class, is_open and is_locked", asset)
    assets = list(draft.things)
    for entry in data.get("objects") or []:
        item = add(entry, entry["category"])
        draft.things.append(item)
        item.can, item.parent = [], _asset_named(entry.get("parent"), assets)
        if item.parent is None:
            draft.report.warnings.append(f"{item.name} is placed at random: its place is unknown.")
        else:
            inside = Ability.CONTAIN in (item.parent.can or ())
            item.relation = Relation.INSIDE if inside else Relation.ONTOP
    for robot in (data.get("robots") or [])[:1]:
        where = robot.get("location")
        rooms = (room for room in draft.rooms if room.name == where)
        draft.start = next(rooms, None) or _asset_named(where, assets)
    return draft.finished(str(file.path))


def _flag(entry: Any, key: str, default: bool) -> bool:
    return str(entry.get(key, default)).lower() in ("true", "yes", "on")


def _equip(asset: DraftNode, entry: Any) -> None:
    """A location has one surface and perhaps a door. pyrobosim has no switches."""
    is_open, locked = _flag(entry, "is_open", True), _flag(entry, "is_locked", False)
    usual = abilities(asset.cls)
    container = not is_open or Ability.OPEN in usual or usual == {Ability.CONTAIN}
    asset.can = [Ability.CONTAIN if container else Ability.SUPPORT]
    if container and not locked:
        asset.can.append(Ability.OPEN)
    if not is_open or Ability.OPEN in asset.can:
        asset.states = ["open" if is_open else "closed"]


def _asset_named(name: Any, assets: list[DraftNode]) -> DraftNode | None:
    """A location by its name, one of its surfaces (`counter0_left`) or its only category."""
    if not isinstance(name, str):
        return None
    named = [asset for asset in assets if f"{name}_".startswith(f"{asset.name}_")]
    of_class = [asset for asset in assets if asset.cls == slug(name)]
    if named:
        return max(named, key=lambda asset: len(str(asset.name)))
    return of_class[0] if len(of_class) == 1 else None


def _pose(pose: Any, parts: dict[str, DraftNode]) -> tuple[Position | None, float | None]:
    if not pose:
        return None, None
    if isinstance(pose, list):
        x, y, z = point([*pose, 0][:3])
        return (x, y, z), float(pose[-1]) if len(pose) in (4, 6) else 0.0
    x, y, z = point((pose.get("position") or {}).get(axis, 0) for axis in "xyz")
    euler, quaternion = pose.get("rotation_eul") or {}, pose.get("rotation_quat") or {}
    yaw = float(euler.get("yaw", 0))
    yaw = math.radians(yaw) if euler.get("angle_units") == "degrees" else yaw
    yaw += 2 * math.atan2(float(quaternion.get("z", 0)), float(quaternion.get("w", 1)))
    if "relative_to" not in pose:
        return (x, y, z), yaw
    frame = parts.get(pose["relative_to"])
    if frame is None or frame.position is None:
        return None, None
    turn, (fx, fy, fz) = frame.yaw or 0.0, frame.position
    cos, sin = math.cos(turn), math.sin(turn)
    return (fx + x * cos - y * sin, fy + x * sin + y * cos, fz + z), yaw + turn
