"""A map on its way in: what each importer fills, and what turns it into a scene."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import networkx as nx

from lookplangraph.errors import InputError
from lookplangraph.formats.importers.bounding_boxes import (
    BoundingBox,
    floor_distance,
    walking_distance,
)
from lookplangraph.formats.scenes.scene_file import scene_from_data
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Position, Relation

_FLOOR_REACH = 1.0
"""Metres. Loose objects this close together share one spot of floor."""


@dataclass
class ImportReport:
    """What the importer did on its own account: each heading with the names that it applies to."""

    inferred: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    dropped: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    unplaced: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Things that were added with no place, by the reason."""
    warnings: list[str] = field(default_factory=list)


@dataclass(eq=False)
class DraftNode:
    """A room, a piece of furniture or an object."""

    cls: str
    source_id: str | None = None
    position: Position | None = None
    yaw: float | None = None
    box: BoundingBox | None = None
    sweep: BoundingBox | None = None
    """All that it might cover, where the map does not say how it is turned."""
    name: str | None = None
    """Its id; numbered after the class unless the source has a readable one."""
    fixed: bool = False
    room: "DraftNode | None" = None
    parent: "DraftNode | None" = None
    relation: Relation | None = None
    can: list[str] | None = None
    states: list[str] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)
    size: Position | None = None
    outline: list[list[float]] | None = None
    approach: tuple[float, float, float] | None = None
    marker: int | None = None

    def distance(self, other: "DraftNode") -> float:
        if self.position is None or other.position is None:
            return float("inf")
        return walking_distance(self.position, other.position)


@dataclass
class DraftDoor:
    between: tuple[DraftNode, DraftNode]
    states: list[str]
    source_id: str | None = None
    position: Position | None = None


@dataclass
class MapDraft:
    """Parts that are not yet named or checked."""

    rooms: list[DraftNode] = field(default_factory=list)
    things: list[DraftNode] = field(default_factory=list)
    ways: list[tuple[DraftNode, DraftNode]] = field(default_factory=list)
    doors: list[DraftDoor] = field(default_factory=list)
    """Each is on one of the ways."""
    start: DraftNode | None = None
    report: ImportReport = field(default_factory=ImportReport)
    _guesses: list[tuple[str, DraftNode]] = field(default_factory=list)

    def guessed(self, what: str, part: DraftNode) -> None:
        self._guesses.append((what, part))

    def drop(self, part: DraftNode, why: str) -> None:
        """Leave out a thing, with all that it carries."""
        for load in [thing for thing in self.things if thing.parent is part]:
            self.drop(load, why)
        self.things.remove(part)
        self._guesses = [guess for guess in self._guesses if guess[1] is not part]
        self.report.dropped[why].append(part.cls)

    def nearest_room(self, part: DraftNode) -> DraftNode:
        return min(self.rooms, key=part.distance)

    def put_on_floor(self, item: DraftNode) -> None:
        """Only an asset can carry, so a spot of floor becomes one."""
        room = item.room or self.nearest_room(item)
        level = room.position[2] if room.position else 0
        spot = item.position and (*item.position[:2], level)
        floors = (t for t in self.things if t.cls == "floor" and t.room is room)
        floor = next((known for known in floors if _within_reach(known.position, spot)), None)
        if floor is None:
            floor = DraftNode("floor", position=spot, fixed=True, room=room)
            self.things.append(floor)
        item.parent, item.relation = floor, Relation.ONTOP
        self.guessed("on the floor, since nothing mapped carries them", item)

    def finished(self, source: str) -> tuple[Scene, ImportReport]:
        if not self.rooms:
            raise InputError(f"{source}: the map holds no rooms and nothing to infer them from.")
        self._join_rooms()
        self._name_parts()
        if self.start is None:
            self.start = self.rooms[0]
            self.guessed("where the robot starts", self.start)
        connects = defaultdict(list)
        for first, second in self.ways:
            connects[first].append(second.name)
        data = {
            "agent": {"at": self.start.name},
            "places": [_entry(room) | {"connects": connects[room]} for room in self.rooms],
            "assets": [self._thing(part) for part in self.things if part.fixed],
            "objects": [self._thing(part) for part in self.things if not part.fixed],
            "doors": list(self._doors()),
        }
        scene = scene_from_data(data, source)
        for part in self.things:
            if part.can is None and scene[slug(str(part.name))].can:
                self.guessed("abilities from class", part)
        for what, part in self._guesses:
            self.report.inferred[what].append(str(part.name))
        return scene, self.report

    def _thing(self, part: DraftNode) -> dict[str, Any]:
        entry = _entry(part) | {"can": part.can, "states": part.states}
        if part.fixed:
            return entry | {"place": (part.room or self.nearest_room(part)).name}
        return entry | ({str(part.relation): part.parent.name} if part.parent else {})

    def _doors(self) -> Iterator[dict[str, Any]]:
        numbers: Counter[str] = Counter()
        for door in self.doors:
            between = [room.name for room in door.between]
            stem = slug(f"{between[0]} {between[1]} door")
            numbers[stem] += 1
            name = stem if numbers[stem] == 1 else f"{stem}_{numbers[stem]}"
            entry = {"id": name, "class": "door", "between": between, "states": door.states}
            yield entry | {"source_id": door.source_id, "position": _rounded(door.position)}

    def _join_rooms(self) -> None:
        """A scene has no islands, so each is joined to the rest where they are closest."""
        self.ways = [(a, b) for a, b in self.ways if a is not b]
        graph: nx.Graph[DraftNode] = nx.Graph()
        graph.add_nodes_from(self.rooms)
        graph.add_edges_from(self.ways)
        while not nx.is_connected(graph):
            joined = nx.node_connected_component(graph, self.rooms[0])
            gaps = [
                (a, b) for a in self.rooms if a in joined for b in self.rooms if b not in joined
            ]
            way = min(gaps, key=lambda gap: gap[0].distance(gap[1]))
            graph.add_edge(*way)
            self.ways.append(way)
            self.guessed("a way from the nearest room, since the map has none", way[1])

    def _name_parts(self) -> None:
        taken: set[str] = set()
        numbers: Counter[str] = Counter()
        room_classes = Counter(room.cls for room in self.rooms)
        for room in self.rooms:
            room.name = room.name or (room.cls if room_classes[room.cls] == 1 else None)
        for part in sorted([*self.rooms, *self.things], key=lambda part: part.name is None):
            stem = f"label_{part.cls}" if part.cls.isdigit() else part.cls
            while part.name is None or slug(part.name) in taken:
                numbers[stem] += 1
                part.name = f"{stem}_{numbers[stem]}"
            taken.add(slug(part.name))


def _within_reach(a: Position | None, b: Position | None) -> bool:
    return a is not None and b is not None and floor_distance(a, b) <= _FLOOR_REACH


def _entry(part: DraftNode) -> dict[str, Any]:
    entry = {
        "id": part.name,
        "class": part.cls,
        "attributes": part.attributes,
        "position": _rounded(part.position),
        "yaw": None if part.yaw is None else round(part.yaw, 4),
        "source_id": part.source_id,
        "size": _rounded(part.size),
        "outline": part.outline,
        "approach": _rounded(part.approach),
        "marker": part.marker,
    }
    return {key: value for key, value in entry.items() if value is not None}


def _rounded(values: tuple[float, ...] | None) -> list[float] | None:
    return None if values is None else [round(value, 4) for value in values]
