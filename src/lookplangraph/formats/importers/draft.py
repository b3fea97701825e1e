"""The draft that an importer fills with rooms and things, and that then becomes a scene."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import networkx as nx

from lookplangraph.errors import InputError
from lookplangraph.formats.scenes.scene_file import scene_from_data
from lookplangraph.scene.geometry import (
    BoundingBox,
    floor_distance,
)
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Position, Relation

_FLOOR_REACH = 1.0
"""Metres. Loose objects this close together share one spot of floor."""
_HALF_A_STOREY = 1.5
"""Metres. Points that differ more in height are likely on two floors of a building."""
_CLIMB = 10.0
"""How many metres of floor each further metre of height counts for: the stairs are elsewhere."""


@dataclass
class ImportReport:
    """What an import guessed or left out, to show the user. Each heading lists its names."""

    inferred: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    dropped: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    unplaced: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Things that were added with no place, by the reason."""
    warnings: list[str] = field(default_factory=list)


@dataclass(eq=False)
class DraftNode:
    """A room, a piece of furniture or an object in a draft. Only its class is required."""

    cls: str
    source_id: str | None = None
    position: Position | None = None
    yaw: float | None = None
    box: BoundingBox | None = None
    sweep: BoundingBox | None = None
    """All the space that it might cover, if the map does not say how it is turned."""
    name: str | None = None
    """Its id in the scene. Left out, it is the class with a number."""
    fixed: bool = False
    """Whether it is furniture, which has a `room`. An object has a `parent` and a `relation`."""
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
        """The walking distance to another node, which is infinite if either has no position."""
        if self.position is None or other.position is None:
            return float("inf")
        climb = max(0.0, abs(self.position[2] - other.position[2]) - _HALF_A_STOREY)
        return floor_distance(self.position, other.position) + _CLIMB * climb


@dataclass
class DraftDoor:
    """A door between two rooms of a draft."""

    between: tuple[DraftNode, DraftNode]
    states: list[str]
    source_id: str | None = None
    position: Position | None = None


@dataclass
class MapDraft:
    """A map that is being built, whose nodes need no ids yet. `finished` makes the scene."""

    rooms: list[DraftNode] = field(default_factory=list)
    things: list[DraftNode] = field(default_factory=list)
    ways: list[tuple[DraftNode, DraftNode]] = field(default_factory=list)
    """The pairs of rooms that connect."""
    doors: list[DraftDoor] = field(default_factory=list)
    """Each is on one of the ways."""
    start: DraftNode | None = None
    """Where the robot is. Left out, it is the first room."""
    report: ImportReport = field(default_factory=ImportReport)
    _guesses: list[tuple[str, DraftNode]] = field(default_factory=list)

    def guessed(self, what: str, part: DraftNode) -> None:
        """Record a guess about a node, to be reported once the node has its id."""
        self._guesses.append((what, part))

    def drop(self, part: DraftNode, why: str) -> None:
        """Leave out a thing, with all that it carries."""
        carried = [thing for thing in self.things if thing.parent is part]
        for thing in carried:
            self.drop(thing, why)
        self.things.remove(part)
        self._guesses = [guess for guess in self._guesses if guess[1] is not part]
        self.report.dropped[why].append(part.cls)

    def nearest_room(self, part: DraftNode) -> DraftNode:
        """The room whose position is nearest to a node's."""
        return min(self.rooms, key=part.distance)

    def put_on_floor(self, item: DraftNode) -> None:
        """Put an object on the floor. Only an asset can carry, so that spot becomes one."""
        room = item.room or self.nearest_room(item)
        level = room.position[2] if room.position else 0
        spot = item.position and (*item.position[:2], level)
        item.parent, item.relation = self._floor_at(spot, room), Relation.ONTOP
        self.guessed("on the floor, since nothing mapped carries them", item)

    def finished(self, source: str) -> tuple[Scene, ImportReport]:
        """Name the nodes, join the rooms, and build the scene. `source` names it in errors."""
        if not self.rooms:
            raise InputError(f"{source}: the map holds no rooms and nothing to infer them from.")
        self._join_rooms()
        self._name_nodes()
        if self.start is None:
            self.start = self.rooms[0]
            self.guessed("where the robot starts", self.start)
        connects = defaultdict(list)
        for first, second in self.ways:
            connects[first].append(second.name)
        data: dict[str, Any] = {
            "agent": {"at": self.start.name},
            "places": [_entry(room) | {"connects": connects[room]} for room in self.rooms],
            "assets": [],
            "objects": [],
            "doors": list(self._door_entries()),
        }
        for part in self.things:
            data["assets" if part.fixed else "objects"].append(self._thing_entry(part))
        scene = scene_from_data(data, source)
        for part in self.things:
            if part.can is None and scene[slug(str(part.name))].can:
                self.guessed("abilities from class", part)
        for what, part in self._guesses:
            self.report.inferred[what].append(str(part.name))
        return scene, self.report

    def _floor_at(self, spot: Position | None, room: DraftNode) -> DraftNode:
        for thing in self.things:
            if thing.cls == "floor" and thing.room is room and _within_reach(thing.position, spot):
                return thing
        floor = DraftNode("floor", position=spot, fixed=True, room=room)
        self.things.append(floor)
        return floor

    def _thing_entry(self, part: DraftNode) -> dict[str, Any]:
        entry = _entry(part) | {"can": part.can, "states": part.states}
        if part.fixed:
            entry["place"] = (part.room or self.nearest_room(part)).name
        elif part.parent:
            entry[str(part.relation)] = part.parent.name
        return entry

    def _door_entries(self) -> Iterator[dict[str, Any]]:
        numbers: Counter[str] = Counter()
        for door in self.doors:
            between = [room.name for room in door.between]
            stem = slug(f"{between[0]} {between[1]} door")
            numbers[stem] += 1
            name = stem if numbers[stem] == 1 else f"{stem}_{numbers[stem]}"
            entry = {"id": name, "class": "door", "between": between, "states": door.states}
            yield entry | {"source_id": door.source_id, "position": _rounded(door.position)}

    def _join_rooms(self) -> None:
        """Connect any rooms that are cut off, by the shortest gaps, since all must be reachable."""
        self.ways = [way for way in self.ways if way[0] is not way[1]]
        graph: nx.Graph[DraftNode] = nx.empty_graph(self.rooms)
        graph.add_edges_from(self.ways)
        while not nx.is_connected(graph):
            joined = nx.node_connected_component(graph, self.rooms[0])
            reached = [room for room in self.rooms if room in joined]
            cut_off = [room for room in self.rooms if room not in joined]
            way = min(product(reached, cut_off), key=lambda gap: gap[0].distance(gap[1]))
            graph.add_edge(*way)
            self.ways.append(way)
            self.guessed("a way from the nearest room, since the map has none", way[1])

    def _name_nodes(self) -> None:
        """Give each node a unique id. Those that came with a name choose first."""
        taken: set[str] = set()
        numbers: Counter[str] = Counter()
        room_classes = Counter(room.cls for room in self.rooms)
        for room in self.rooms:
            if not room.name and room_classes[room.cls] == 1:
                room.name = room.cls
        for part in sorted([*self.rooms, *self.things], key=lambda part: part.name is None):
            stem = f"label_{part.cls}" if part.cls.isdigit() else part.cls
            while part.name is None or slug(part.name) in taken:
                numbers[stem] += 1
                part.name = f"{stem}_{numbers[stem]}"
            taken.add(slug(part.name))


def _within_reach(first: Position | None, second: Position | None) -> bool:
    if first is None or second is None:
        return False
    return floor_distance(first, second) <= _FLOOR_REACH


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
