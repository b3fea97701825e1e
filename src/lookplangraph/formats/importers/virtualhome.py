"""Turns a VirtualHome environment graph into a scene.

What can be grabbed is an object and the rest are assets. Walls, ceilings and characters are left
out. An object that nothing carries lies on its room's floor.
"""

import math
from collections import Counter, defaultdict
from typing import Any

import networkx as nx
from pydantic import BaseModel, FiniteFloat, ValidationError

from lookplangraph.errors import InputError
from lookplangraph.formats.importers.base import Importer, MapFile, node_keys
from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.formats.scenes.scene_file import scene_from_data
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.scene.domain import BUILT_IN
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, State

_LEFT_OUT = {"wall", "floor", "ceiling", "character"}
_LIQUIDS = {"water"}
"""VirtualHome lets these be grabbed, though they lack the property."""

_ABILITIES = {
    "SURFACES": Ability.SUPPORT,
    "CONTAINERS": Ability.CONTAIN,
    "RECIPIENT": Ability.CONTAIN,
    "CAN_OPEN": Ability.OPEN,
    "HAS_SWITCH": Ability.SWITCH,
}
_CARRYING = {"ON": ("ontop", Ability.SUPPORT), "INSIDE": ("inside", Ability.CONTAIN)}
_STATES = {
    "OPEN": (State.OPEN, Ability.OPEN),
    "CLOSED": (State.CLOSED, Ability.OPEN),
    "ON": (State.TURNED_ON, Ability.SWITCH),
    "OFF": (State.TURNED_OFF, Ability.SWITCH),
    "DIRTY": (State.DIRTY, None),
    "CLEAN": (State.CLEAN, None),
}
"""Each of VirtualHome's states as ours, with the ability that a thing needs to have it."""

_COMPOUNDS = """
    bathroom_cabinet bathroom_counter ceiling_lamp cell_phone closet_drawer coffee_maker coffee_pot
    coffee_table credit_card cutting_board dish_rack frying_pan garbage_can kitchen_cabinet
    kitchen_counter kitchen_table light_switch living_room photo_frame power_socket remote_control
    stove_fan table_lamp toilet_paper towel_rack trash_can tv_stand wall_lamp wall_shelf
    washing_machine water_glass wine_glass
"""
_PLAIN_NAMES = {name.replace("_", ""): name for name in _COMPOUNDS.split()} | {
    "basket_for_clothes": "laundry_basket",
    "coffe_maker": "coffee_maker",
    "cpuscreen": "monitor",
    "freezer": "fridge",
    "hands_both": "hands",
    "sauce_pan": "saucepan",
    "tooth_paste": "toothpaste",
}

_Point = tuple[FiniteFloat, FiniteFloat, FiniteFloat]


class _Box(BaseModel):
    """A node's bounding box, of which only the centre is used."""

    center: _Point


class _Transform(BaseModel):
    """A node's pose in Unity's frame. The rotation is a quaternion."""

    position: _Point
    rotation: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None


class _Node(BaseModel):
    """A node of the graph: a room, a piece of furniture, an object or a character."""

    id: int
    class_name: str
    category: str | None = None
    properties: list[str] = []
    states: list[str] = []
    bounding_box: _Box | None = None
    obj_transform: _Transform | None = None

    @property
    def portable(self) -> bool:
        return "GRABBABLE" in self.properties or self.class_name in _LIQUIDS


class _Edge(BaseModel):
    """A relation between two nodes, such as `ON` or `INSIDE`."""

    from_id: int
    relation_type: str
    to_id: int


class _Graph(BaseModel):
    """The parts of an environment graph that are read."""

    nodes: list[_Node]
    edges: list[_Edge]


def _recognises(file: MapFile) -> bool:
    return "class_name" in node_keys(_graph_in(file.data))


def _graph_in(data: Any) -> Any:
    """RobotHow keeps a start and an end graph in one file."""
    return data.get("init_graph", data) if isinstance(data, dict) else data


def _convert(file: MapFile) -> tuple[Scene, ImportReport]:
    graph = _graph_in(file.data)
    scene = scene_from_virtualhome(graph, str(file.path), doors=True)
    report = ImportReport()
    kept = {node.source_id for node in scene}
    for node in graph["nodes"]:
        if str(node["id"]) not in kept:
            report.dropped["parts of the building and people"].append(node["class_name"])
    able = [node.id for node in scene if node.can]
    report.inferred["abilities from properties and class"] += able
    return scene, report


def scene_from_virtualhome(graph: Any, source: str = "graph", *, doors: bool = False) -> Scene:
    """Build a scene from a parsed graph. `source` names it in errors.

    Without `doors`, a door is furniture that bars no way, as it is in GraSIF.
    """
    try:
        checked = _Graph.model_validate(graph)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top"
        raise InputError(f"{source}: not a VirtualHome graph: {where}: {first['msg']}.") from None
    return scene_from_data(_Converter(checked, source, doors).scene(), source)


def plain_class(class_name: str) -> str:
    """Spell a VirtualHome class in everyday words, such as `coffee_table` for `coffeetable`."""
    name = slug(class_name)
    for prefix in ("food_", "clothes_", "instrument_"):
        name = name.removeprefix(prefix)
    return _PLAIN_NAMES.get(name, name) or "object"


def _pose(node: _Node) -> dict[str, Any]:
    """Unity's frame is left-handed with y up, so swapping y and z also reverses the yaw."""
    pose: dict[str, Any] = {}
    box, transform = node.bounding_box, node.obj_transform
    point = (box and box.center) or (transform and transform.position)
    if point:
        pose["position"] = [point[0], point[2], point[1]]
    if transform and transform.rotation:
        x, y, z, w = transform.rotation
        pose["yaw"] = -math.atan2(2 * (w * y + x * z), 1 - 2 * (x * x + y * y))
    return pose


class _Converter:
    """Turns a checked graph into the content of a scene file. Nodes go by VirtualHome's ids."""

    def __init__(self, graph: _Graph, source: str, doors: bool) -> None:
        self.nodes = {node.id: node for node in graph.nodes}
        self.rooms = [node.id for node in self.nodes.values() if node.category == "Rooms"]
        if not self.rooms:
            raise InputError(f"{source}: the graph has no node of the category Rooms.")
        self.targets: dict[tuple[int, str], list[int]] = defaultdict(list)
        """For a node and a relation, the nodes that its edges of that relation lead to."""
        for edge in graph.edges:
            missing = {edge.from_id, edge.to_id} - self.nodes.keys()
            if missing:
                raise InputError(f"{source}: an edge names node {min(missing)}, which is missing.")
            self.targets[edge.from_id, edge.relation_type.upper()].append(edge.to_id)
        self.doors: list[int] = []
        self.things: dict[int, _Node] = {}
        for node in self.nodes.values():
            if doors and node.class_name == "door" and len(self.rooms_beside(node.id)) == 2:
                self.doors.append(node.id)
            elif node.id not in self.rooms and node.class_name not in _LEFT_OUT:
                self.things[node.id] = node
        self.entries: dict[int, dict[str, Any]] = {}

    def scene(self) -> dict[str, Any]:
        room_classes = Counter(plain_class(self.nodes[room].class_name) for room in self.rooms)
        for room in self.rooms:
            entry = self.entries[room] = _entry(self.nodes[room])
            if room_classes[entry["class"]] == 1:
                entry["id"] = entry["class"]
        for node in self.things.values():
            self.entries[node.id] = _entry(node) | _abilities_and_states(node)
        self.connect_rooms()

        character = next(iter(self.ids_of_class("character")), None)
        agent = {"at": self.entries[self.room_of(character)]["id"]}
        held = self.held_by(character)
        if held is not None:
            agent["holding"] = self.entries[held]["id"]
        floors = self.place_things(held)
        assets = [self.entries[node.id] for node in self.things.values() if not node.portable]
        objects = [self.entries[node.id] for node in self.things.values() if node.portable]
        return {
            "agent": agent,
            "places": [self.entries[room] for room in self.rooms],
            "assets": assets + floors,
            "objects": objects,
            "doors": [self.door_entry(door) for door in self.doors],
        }

    def ids_of_class(self, class_name: str) -> list[int]:
        return [node.id for node in self.nodes.values() if node.class_name == class_name]

    def rooms_beside(self, door: int) -> list[int]:
        return sorted(set(self.targets[door, "BETWEEN"]).intersection(self.rooms))

    def door_entry(self, door: int) -> dict[str, Any]:
        """VirtualHome's characters walk through any door that is not marked closed."""
        node = self.nodes[door]
        between = [self.entries[room]["id"] for room in self.rooms_beside(door)]
        state = State.CLOSED if "CLOSED" in node.states else State.OPEN
        return _entry(node) | {"between": between, "states": [state]}

    def held_by(self, character: int | None) -> int | None:
        """Our robot has one hand, so it gets what is in the right hand, or else in the left."""
        if character is None:
            return None
        for held in self.targets[character, "HOLDS_RH"] + self.targets[character, "HOLDS_LH"]:
            if held in self.things and self.things[held].portable:
                return held
        return None

    def connect_rooms(self) -> None:
        """Doorways connect rooms. If they leave a room out, all rooms are taken to connect."""
        plan: nx.Graph[int] = nx.empty_graph(self.rooms)
        for (_, relation), ends in self.targets.items():
            if relation == "BETWEEN":
                nx.add_path(plan, dict.fromkeys(end for end in ends if end in self.rooms))
        if not nx.is_connected(plan):
            if not self.doors:
                return  # A scene that states no way has them all.
            plan = nx.complete_graph(self.rooms)
        for room in self.rooms:
            neighbours = [self.entries[other]["id"] for other in sorted(plan[room])]
            self.entries[room]["connects"] = neighbours

    def room_of(self, node_id: int | None) -> int:
        """Find a node's room by a breadth-first search of its carriers, or else take the first."""
        queue = [] if node_id is None else [node_id]
        for current in queue:
            if current in self.rooms:
                return current
            for carrier in self.targets[current, "INSIDE"] + self.targets[current, "ON"]:
                if carrier not in queue:
                    queue.append(carrier)
        return self.rooms[0]

    def place_things(self, held: int | None) -> list[dict[str, Any]]:
        """Give each thing its parent, and return the floors that this needed."""
        carriers: dict[int, int] = {}
        floors: dict[int, dict[str, Any]] = {}
        for node in self.things.values():
            entry = self.entries[node.id]
            if not node.portable:
                entry["place"] = self.entries[self.room_of(node.id)]["id"]
            elif node.id == held:
                continue
            elif found := self.best_carrier(node.id, carriers):
                carrier, relation = found
                key, needed = _CARRYING[relation]
                carriers[node.id] = carrier
                parent = self.entries[carrier]
                parent["can"] = sorted({*parent["can"], needed})
                entry[key] = parent["id"]
            else:
                room = self.room_of(node.id)
                if room not in floors:
                    floors[room] = self.floor_entry(room)
                entry["ontop"] = floors[room]["id"]
        return list(floors.values())

    def best_carrier(self, node_id: int, carriers: dict[int, int]) -> tuple[int, str] | None:
        """Choose among a node's carriers that make no cycle: objects first, then containers."""

        def is_carried_by_node(other: int) -> bool:
            return other == node_id or (other in carriers and is_carried_by_node(carriers[other]))

        options = []
        for relation in _CARRYING:
            for carrier in self.targets[node_id, relation]:
                if carrier in self.things and not is_carried_by_node(carrier):
                    rank = not self.things[carrier].portable, relation != "INSIDE"
                    options.append((rank, carrier, relation))
        if not options:
            return None
        _, carrier, relation = min(options)
        return carrier, relation

    def floor_entry(self, room: int) -> dict[str, Any]:
        """One asset for all of a room's floor tiles. It bears the room's number."""
        place = self.entries[room]
        tiles = (tile for tile in self.ids_of_class("floor") if self.room_of(tile) == room)
        return {
            "id": f"floor_{room}",
            "place": place["id"],
            "can": [Ability.SUPPORT],
            "position": place.get("position"),
            "source_id": next(map(str, tiles), None),
        }


def _entry(node: _Node) -> dict[str, Any]:
    cls = plain_class(node.class_name)
    return {"id": f"{cls}_{node.id}", "class": cls, "source_id": str(node.id)} | _pose(node)


def _abilities_and_states(node: _Node) -> dict[str, Any]:
    """VirtualHome has no property for heating, cooling or washing, so the class gives those."""
    can = {_ABILITIES[name] for name in node.properties if name in _ABILITIES}
    usual = COMMON.abilities(plain_class(node.class_name))
    can |= {treatment.ability for treatment in BUILT_IN.treatments_of(usual)}
    states: list[State] = []
    for name, (state, needed) in _STATES.items():
        is_possible = needed is None or needed in can
        if name in node.states and is_possible and state.opposite not in states:
            states.append(state)
    return {"can": sorted(can), "states": states}


IMPORTER = Importer("VirtualHome graph", _recognises, _convert)
