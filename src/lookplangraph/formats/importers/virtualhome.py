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
from lookplangraph.formats.importers.base import MapFile
from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.formats.scenes.scene_file import scene_from_data
from lookplangraph.knowledge.classes import abilities
from lookplangraph.scene.domain import BUILT_IN
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, State

NAME = "VirtualHome graph"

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
    center: _Point


class _Transform(BaseModel):
    position: _Point
    rotation: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None


class _Node(BaseModel):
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
    from_id: int
    relation_type: str
    to_id: int


class _Graph(BaseModel):
    nodes: list[_Node]
    edges: list[_Edge]


def recognises(file: MapFile) -> bool:
    return "class_name" in file.node_keys


def convert(file: MapFile) -> tuple[Scene, ImportReport]:
    scene = scene_from_virtualhome(file.data, str(file.path), doors=True)
    report, kept = ImportReport(), {node.source_id for node in scene}
    for node in file.data["nodes"]:
        if str(node["id"]) not in kept:
            report.dropped["parts of the building and people"].append(node["class_name"])
    report.inferred["abilities from properties and class"] += [n.id for n in scene if n.can]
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
    """A VirtualHome class in everyday words."""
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
    def __init__(self, graph: _Graph, source: str, doors: bool) -> None:
        self.nodes = {node.id: node for node in graph.nodes}
        self.rooms = [i for i, node in self.nodes.items() if node.category == "Rooms"]
        if not self.rooms:
            raise InputError(f"{source}: the graph has no node of the category Rooms.")
        self.targets: dict[tuple[int, str], list[int]] = defaultdict(list)
        for edge in graph.edges:
            if missing := {edge.from_id, edge.to_id} - self.nodes.keys():
                raise InputError(f"{source}: an edge names node {min(missing)}, which is missing.")
            self.targets[edge.from_id, edge.relation_type.upper()].append(edge.to_id)
        self.doors = [i for i in self.nodes if doors and self.is_inner_door(i)]
        self.things = {
            i: node
            for i, node in self.nodes.items()
            if i not in self.rooms and i not in self.doors and node.class_name not in _LEFT_OUT
        }
        self.entries: dict[int, dict[str, Any]] = {}

    def rooms_beside(self, node_id: int) -> list[int]:
        return sorted(set(self.targets[node_id, "BETWEEN"]).intersection(self.rooms))

    def is_inner_door(self, node_id: int) -> bool:
        return self.nodes[node_id].class_name == "door" and len(self.rooms_beside(node_id)) == 2

    def door(self, node_id: int) -> dict[str, Any]:
        """VirtualHome's characters walk through any door that is not marked closed."""
        node = self.nodes[node_id]
        between = [self.entries[room]["id"] for room in self.rooms_beside(node_id)]
        state = State.CLOSED if "CLOSED" in node.states else State.OPEN
        return self.entry(node) | {"between": between, "states": [state]}

    def scene(self) -> dict[str, Any]:
        room_classes = Counter(plain_class(self.nodes[i].class_name) for i in self.rooms)
        for i in self.rooms:
            entry = self.entries[i] = self.entry(self.nodes[i])
            if room_classes[entry["class"]] == 1:
                entry["id"] = entry["class"]
        for i, node in self.things.items():
            self.entries[i] = self.entry(node) | self.equipment(node)
        self.connect_rooms()
        character = next((i for i, n in self.nodes.items() if n.class_name == "character"), None)
        agent, held = {"at": self.entries[self.room_of(character)]["id"]}, None
        if character is not None:
            hands = self.targets[character, "HOLDS_RH"] + self.targets[character, "HOLDS_LH"]
            held = next((i for i in hands if i in self.things and self.things[i].portable), None)
        if held is not None:
            agent["holding"] = self.entries[held]["id"]
        floors = self.place_things(held)
        return {
            "agent": agent,
            "places": [self.entries[i] for i in self.rooms],
            "assets": [self.entries[i] for i, n in self.things.items() if not n.portable] + floors,
            "objects": [self.entries[i] for i, n in self.things.items() if n.portable],
            "doors": list(map(self.door, self.doors)),
        }

    def entry(self, node: _Node) -> dict[str, Any]:
        cls = plain_class(node.class_name)
        return {"id": f"{cls}_{node.id}", "class": cls, "source_id": str(node.id)} | _pose(node)

    def equipment(self, node: _Node) -> dict[str, Any]:
        can = {_ABILITIES[name] for name in node.properties if name in _ABILITIES}
        usual = abilities(plain_class(node.class_name))
        can |= {treatment.ability for treatment in BUILT_IN.treatments_of(usual)}
        states: list[State] = []
        for name, (state, needs) in _STATES.items():
            if name in node.states and needs in {*can, None} and state.opposite not in states:
                states.append(state)
        return {"can": sorted(can), "states": states}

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
        for i in self.rooms:
            self.entries[i]["connects"] = [self.entries[j]["id"] for j in sorted(plan[i])]

    def room_of(self, node_id: int | None) -> int:
        """The room that a node or its carrier is in; failing that, the first room."""
        chain = [] if node_id is None else [node_id]
        for i in chain:
            if i in self.rooms:
                return i
            chain += [
                j for j in self.targets[i, "INSIDE"] + self.targets[i, "ON"] if j not in chain
            ]
        return self.rooms[0]

    def place_things(self, held: int | None) -> list[dict[str, Any]]:
        """Give each thing its parent, and return the floors that this needed."""
        carriers: dict[int, int] = {}
        floors: dict[int, dict[str, Any]] = {}
        for i, node in self.things.items():
            if not node.portable:
                self.entries[i]["place"] = self.entries[self.room_of(i)]["id"]
            elif i == held:
                continue
            elif found := self.carrier(i, carriers):
                carriers[i], (key, needed) = found[0], _CARRYING[found[1]]
                parent = self.entries[carriers[i]]
                self.entries[i][key] = parent["id"]
                parent["can"] = sorted({*parent["can"], needed})
            else:
                room = self.room_of(i)
                if room not in floors:
                    floors[room] = self.floor(room)
                self.entries[i]["ontop"] = floors[room]["id"]
        return list(floors.values())

    def carrier(self, node_id: int, carriers: dict[int, int]) -> tuple[int, str] | None:
        """The closest of a node's carriers that makes no cycle: objects first, then containers."""

        def carried_by_node(i: int) -> bool:
            return i == node_id or (i in carriers and carried_by_node(carriers[i]))

        options = [
            (not self.things[i].portable, relation != "INSIDE", i, relation)
            for relation in _CARRYING
            for i in self.targets[node_id, relation]
            if i in self.things and not carried_by_node(i)
        ]
        return min(options)[2:] if options else None

    def floor(self, room: int) -> dict[str, Any]:
        """One asset for all of a room's floor tiles. It bears the room's number."""
        place = self.entries[room]
        tiles = (i for i, node in self.nodes.items() if node.class_name == "floor")
        return {
            "id": f"floor_{room}",
            "place": place["id"],
            "can": [Ability.SUPPORT],
            "position": place.get("position"),
            "source_id": next((str(i) for i in tiles if self.room_of(i) == room), None),
        }
