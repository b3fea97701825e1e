"""The VirtualHome RobotHow programs that change a placement, a door or a switch.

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
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lookplangraph.bench.records import UNIMPLIED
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
class Program:
    name: str
    title: str
    description: str
    start: Graph
    end: Graph


def build(archive: Path) -> Iterator[Task]:
    labels = read_document(UNIMPLIED_LABELS)["unimplied"]
    unimplied = {name for names in labels.values() for name in names}
    for program in read_programs(archive):
        if _placed(program) or _changed(program, _SWITCHES | _DOORS):
            scene = start_scene(program.start)
            instruction = f"{program.title}. {program.description}"
            tags = (
                ("people-written", UNIMPLIED) if program.name in unimplied else ("people-written",)
            )
            yield Task(program.name, instruction, scene, scene, _goal(program, scene), tags=tags)


def read_programs(archive: Path, nearness: bool = False) -> Iterator[Program]:
    """Edges that only say what is near what are nine tenths of the data, and skipped by default."""
    with zipfile.ZipFile(archive) as wheel:
        for member in sorted(wheel.namelist()):
            if match := _GRAPHS.fullmatch(member):
                raw = wheel.read(member)
                graphs = json.loads(raw if nearness else _NEARNESS.sub(b"", raw))
                script = member.replace("init_and_final_graphs", "executable_programs")
                lines = wheel.read(script.removesuffix("json") + "txt").decode().split("\n")
                title, description = (" ".join(line.split()) for line in lines[:2])
                start, end = _mended(graphs["init_graph"]), graphs["final_graph"]
                yield Program(match[1], title, description, start, end)


def start_scene(graph: Graph) -> Scene:
    scene = scene_from_virtualhome(graph)
    for room, use in _ROOM_USES.items():
        scene.put(replace(scene[room], attributes=(use,)))
    return scene


def _mended(graph: Graph) -> Graph:
    """Add missing properties. Nothing is in itself, or both on a surface and in an appliance."""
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


def _placed(program: Program) -> list[tuple[int, str, int]]:
    """The placements that the end graph has and the start graph lacks."""
    things = {
        n["id"] for n in program.start["nodes"] if n["category"] not in ("Rooms", "Characters")
    }

    def placements(graph: Graph) -> set[tuple[int, str, int]]:
        edges = ((e["from_id"], e["relation_type"], e["to_id"]) for e in graph["edges"])
        return {e for e in edges if e[1] in ("ON", "INSIDE") and {e[0], e[2]} <= things}

    return sorted(placements(program.end) - placements(program.start))


def _changed(program: Program, states: dict[str, State]) -> list[tuple[int, State]]:
    before = {node["id"]: node["states"] for node in program.start["nodes"]}
    return [
        (node["id"], states[name])
        for node in program.end["nodes"]
        for name in node["states"]
        if name in states and name not in before[node["id"]]
    ]


def _goal(program: Program, start: Scene) -> str:
    """What was placed or switched; failing that, what is held; failing that, the doors."""
    nodes = {int(node.source_id): node for node in start if node.source_id}
    surfaces = {node["id"] for node in program.start["nodes"] if "SURFACES" in node["properties"]}
    end = start.copy()
    for item, relation, target in _placed(program):
        on = relation == "ON" and target in surfaces
        end.move(nodes[item].id, nodes[target].id, Relation.ONTOP if on else Relation.INSIDE)
    for node_id, state in _changed(program, _SWITCHES | _DOORS):
        end.gain(nodes[node_id].id, state)
    edges = program.end["edges"]
    held = [nodes[edge["to_id"]].cls for edge in edges if edge["relation_type"].startswith("HOLDS")]
    return "; ".join(
        _placement_facts(start, end) + _state_facts(start, end, _SWITCHES)
        or [f"holding({cls})" for cls in sorted(held)[:1]]
        or _state_facts(start, end, _DOORS)
    )


def _placement_facts(start: Scene, end: Scene) -> list[str]:
    """By class: as many of each class in each sort of place as the program left there."""

    def where(scene: Scene) -> Counter[tuple[Relation | None, str, str]]:
        return Counter(
            (n.relation, n.cls, scene[n.parent].cls) for n in scene.objects() if n.parent
        )

    classes, after = Counter(node.cls for node in start), where(end)
    return [
        f"{relation}({_some(after[relation, item, target], item)}, "
        f"{'any ' * (classes[target] > 1)}{target})"
        for relation, item, target in after - where(start)
    ]


def _state_facts(start: Scene, end: Scene, states: dict[str, State]) -> list[str]:
    def having(scene: Scene) -> Counter[tuple[State, str]]:
        return Counter((s, node.cls) for node in scene for s in states.values() if s in node.states)

    after = having(end)
    return [f"{state}({_some(after[state, cls], cls)})" for state, cls in after - having(start)]


def _some(count: int, cls: str) -> str:
    return cls if count == 1 else f"{count} {cls}"
