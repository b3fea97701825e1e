"""Builds a task from each of VirtualHome's RobotHow programs that moves or switches something.

The instruction is the title, then the description, as a person typed them. The goal comes from the
program's start and end graphs, by rules that never look at a planner's output:

1. The goal is what the program placed or switched.
2. `ON` something with no surface means inside it: plates `ON` the dishwasher are in it.
3. What held already is left out. Many start graphs have the machine loaded, so its switch remains.
4. Doors left open and things left in hand are ignored. If nothing else changed, the goal is to hold
   one such thing; failing that, it is the doors.
5. Goals count by class. If three lights are on and another is turned on, it is four lights.

Walls, ceilings and the character are left out, and what nothing carries lies on its room's floor.
"""

import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lookplangraph.bench.records import UNIMPLIED
from lookplangraph.bench.suites.scene_changes import facts_of_change
from lookplangraph.formats import Task
from lookplangraph.formats.documents import read_document
from lookplangraph.formats.importers.virtualhome import scene_from_virtualhome
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Relation, State

UNIMPLIED_LABELS = Path(__file__).with_name("data") / "robothow_unimplied.yaml"

Graph = dict[str, list[dict[str, Any]]]

_GRAPHS = re.compile(r".*/init_and_final_graphs/.*/file(\d+_\d+)\.json")
_NEARNESS = re.compile(rb'\{"from_id": \d+, "relation_type": "(?:CLOSE|FACING)", "to_id": \d+\}, ')
_SWITCHES = {"ON": State.TURNED_ON, "OFF": State.TURNED_OFF}
_DOORS = {"OPEN": State.OPEN, "CLOSED": State.CLOSED}
_MISSING_PROPERTIES = {"oven": "SURFACES", "novel": "SURFACES", "hands_both": "RECIPIENT"}
"""Programs put things on or in these. The oven is also the stove."""
_ROOM_USES = {"dining_room": "kitchen", "home_office": "living room"}
"""The apartment has four rooms, so two of them stand in for others."""


@dataclass(frozen=True)
class RobotHowProgram:
    """A household activity as a person described it, with VirtualHome's graphs before and after."""

    name: str
    title: str
    description: str
    start: Graph
    end: Graph


def build(archive: Path) -> Iterator[Task]:
    """Make a task of each program that changes a placement, a door or a switch."""
    unimplied = set().union(*read_document(UNIMPLIED_LABELS)["unimplied"].values())
    for program in read_programs(archive):
        if not (_new_placements(program) or _new_states(program)):
            continue
        scene = start_scene(program.start)
        instruction = f"{program.title}. {program.description}"
        tags = ("people-written", UNIMPLIED) if program.name in unimplied else ("people-written",)
        yield Task(program.name, instruction, scene, scene, _goal(program, scene), tags=tags)


def read_programs(archive: Path, nearness: bool = False) -> Iterator[RobotHowProgram]:
    """Read every program in the archive.

    Edges that only say what is near what are nine tenths of the data, so they are skipped unless
    `nearness` is set.
    """
    with zipfile.ZipFile(archive) as wheel:
        for member in sorted(wheel.namelist()):
            if match := _GRAPHS.fullmatch(member):
                raw = wheel.read(member)
                graphs = json.loads(raw if nearness else _NEARNESS.sub(b"", raw))
                script = member.replace("init_and_final_graphs", "executable_programs")
                lines = wheel.read(script.removesuffix("json") + "txt").decode().split("\n")
                title, description = (" ".join(line.split()) for line in lines[:2])
                start, end = _mended(graphs["init_graph"]), graphs["final_graph"]
                yield RobotHowProgram(match[1], title, description, start, end)


def start_scene(graph: Graph) -> Scene:
    """Convert a program's starting graph into one of our scenes."""
    scene = scene_from_virtualhome(graph)
    for room, use in _ROOM_USES.items():
        scene.put(replace(scene[room], attributes=(use,)))
    return scene


def _mended(graph: Graph) -> Graph:
    """Add the properties that a graph lacks, and drop the `INSIDE` edges that cannot be true.

    Nothing is inside itself, or both on a surface and inside an appliance.
    """
    for node in graph["nodes"]:
        if extra := _MISSING_PROPERTIES.get(node["class_name"]):
            node["properties"].append(extra)
    appliances = {node["id"] for node in graph["nodes"] if "HAS_SWITCH" in node["properties"]}
    resting = {edge["from_id"] for edge in graph["edges"] if edge["relation_type"] == "ON"}

    def spurious(item: int, container: int) -> bool:
        return item == container or (item in resting and container in appliances)

    graph["edges"] = [
        edge
        for edge in graph["edges"]
        if not (edge["relation_type"] == "INSIDE" and spurious(edge["from_id"], edge["to_id"]))
    ]
    return graph


def _new_placements(program: RobotHowProgram) -> list[tuple[int, str, int]]:
    """List the edges between things that the end graph has and the start graph lacks."""
    nodes = program.start["nodes"]
    things = {node["id"] for node in nodes if node["category"] not in ("Rooms", "Characters")}

    def placements(graph: Graph) -> Iterator[tuple[int, str, int]]:
        for edge in graph["edges"]:
            item, relation, target = edge["from_id"], edge["relation_type"], edge["to_id"]
            if relation in ("ON", "INSIDE") and {item, target} <= things:
                yield item, relation, target

    return sorted(set(placements(program.end)) - set(placements(program.start)))


def _new_states(program: RobotHowProgram) -> list[tuple[int, State]]:
    """List the doors and switches that the program changes, each with its new state."""
    before = {node["id"]: node["states"] for node in program.start["nodes"]}
    states = _SWITCHES | _DOORS
    changed = []
    for node in program.end["nodes"]:
        for name in node["states"]:
            if name in states and name not in before[node["id"]]:
                changed.append((node["id"], states[name]))
    return changed


def _goal(program: RobotHowProgram, start: Scene) -> str:
    """Write what was placed or switched; failing that, what is held; failing that, the doors."""
    nodes = {int(node.source_id): node for node in start if node.source_id}
    surfaces = {node["id"] for node in program.start["nodes"] if "SURFACES" in node["properties"]}
    placed, switched, swung = start.copy(), start.copy(), start.copy()
    for item, word, target in _new_placements(program):
        relation = Relation.ONTOP if word == "ON" and target in surfaces else Relation.INSIDE
        placed.move(nodes[item].id, nodes[target].id, relation)
    for node_id, state in _new_states(program):
        end = switched if state in _SWITCHES.values() else swung
        end.gain(nodes[node_id].id, state)
    edges = program.end["edges"]
    held = [nodes[edge["to_id"]].cls for edge in edges if edge["relation_type"].startswith("HOLDS")]

    facts = [*facts_of_change(start, placed), *facts_of_change(start, switched)]
    if not facts:
        facts = [f"holding({min(held)})"] if held else list(facts_of_change(start, swung))
    return "; ".join(dict.fromkeys(facts))
