"""The map, as a memory file corrects it."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

from lookplangraph.memory.file_format import (
    NEVER,
    OBSTACLE_LASTS,
    MemoryFile,
    NodeRecord,
    agent_claim,
    claim,
    is_older,
)
from lookplangraph.memory.memory import Memory
from lookplangraph.memory.records import Belief, BeliefSource, BelievedPlace
from lookplangraph.memory.safety_register import SafetyRegister
from lookplangraph.scene.graph import MAX_DEPTH, Scene
from lookplangraph.scene.node import Kind, Node, State

TEMPERATURE_LASTS = timedelta(minutes=30)
"""By then a cup of tea is no longer hot."""
PERSON_STAYS = timedelta(hours=1)
"""After this long, the map's usual place for a person is the better guess."""
_LOCKS = frozenset({State.LOCKED, State.UNLOCKED})


def recall(
    scene_map: Scene,
    file: MemoryFile,
    *,
    resume: bool = False,
    safety: SafetyRegister | None = None,
) -> Memory:
    """The memory with which a run starts. Nothing in it counts as seen.

    With `resume`, the robot is where it stopped and holds the same.
    """
    scene = recalled(scene_map, file, resume=resume)
    habits = {}
    for cls, counts in file.habits.items():
        if kept := {asset: n for asset, n in counts.items() if asset in scene_map}:
            habits[cls] = Counter(kept)
    rooms_told = {
        record.id: Belief(BelievedPlace(record.place), BeliefSource.TOLD, record.told)
        for record in current(scene_map, file)
        if scene[record.id].kind is Kind.OBJECT and record.place in scene_map.places
        if record.id != scene.holding
    }
    memory = Memory(scene, safety=safety, habits=habits, recalled=rooms_told)
    memory.is_resumed = scene.agent_at != scene_map.agent_at
    memory.remembered = {r.id: r for r in file.things if r.mapped == claim(scene_map, r.id)}
    return memory


def current(scene_map: Scene, file: MemoryFile) -> list[NodeRecord]:
    """The records that still say something about this map."""
    records = [
        record
        for record in file.things
        if record.fits(scene_map)
        and (record.id in scene_map or _is_extra(record, scene_map))
        and not (record.kind is Kind.PERSON and is_older(record.time, PERSON_STAYS))
    ]
    known = {record.id for record in records}
    return [r for r in records if r.parent is None or r.parent in known or r.parent in scene_map]


def _is_extra(record: NodeRecord, scene_map: Scene) -> bool:
    """Whether a node that the map lacks can be added to it."""
    if record.kind is Kind.DOOR:
        return all(end in scene_map.places for end in record.between or ("",))
    if record.kind is Kind.ASSET:
        return not record.missed and record.place in scene_map.places
    return not record.missed and record.kind is not Kind.PLACE


def recalled(scene_map: Scene, file: MemoryFile, *, resume: bool) -> Scene:
    """The map with all that is remembered, still fits it and has not lapsed."""
    scene, records = scene_map.copy(), current(scene_map, file)
    for found in file.ways:
        if not found.lapsed and all(end in scene.places for end in found.between):
            change = scene.floor.with_way if found.open else scene.floor.without
            scene.floor = change(*found.between)
    for record in records:
        scene.put(_remembered(record, scene_map))
    for kind in Kind.ASSET, Kind.PERSON:
        for record in (record for record in records if scene[record.id].kind is kind):
            _locate(record, scene)
    if resume and file.agent and file.agent.mapped == agent_claim(scene_map):
        if file.agent.at in scene.places or file.agent.at in scene.assets:
            scene.agent_at = file.agent.at
        held = file.agent.holding
        scene.holding = held if held and held in scene and scene[held].kind is Kind.OBJECT else None
    for record in sorted(records, key=lambda record: record.placed, reverse=True):
        _place(record, scene)
    if scene.holding:
        scene.move(scene.holding, None)
    return scene


def _remembered(record: NodeRecord, scene_map: Scene) -> Node:
    """A node as it was last seen. An object has no carrier yet."""
    domain = scene_map.domain
    if record.id in scene_map:
        node = scene_map[record.id]
    else:
        can = frozenset(domain.abilities[word] for word in record.can if word in domain.abilities)
        unlocked = frozenset({State.UNLOCKED} if record.kind is Kind.DOOR else ())
        node = Node(record.id, record.kind, record.cls, can=can, states=unlocked)
        node = replace(node, between=record.between)
    states = frozenset(domain.states[word] for word in record.states if word in domain.states)
    if is_older(max(record.seen or NEVER, record.restated or NEVER), TEMPERATURE_LASTS):
        states -= {State.HOT, State.COLD}
    if is_older(record.lock_tried, OBSTACLE_LASTS):
        states = (states - _LOCKS) | (node.states & _LOCKS)
    attributes = tuple(dict.fromkeys((*node.attributes, *record.attributes)))
    node = replace(node, states=states, attributes=attributes)
    if State.LOCKED in states and State.OPEN in states:
        node = node.gaining(State.CLOSED)
    if node.kind is not Kind.OBJECT:
        return node
    if record.moved or record.missed or record.position:
        node = replace(node, position=record.position, yaw=None)
    return replace(node, parent=None, relation=None)


def _locate(record: NodeRecord, scene: Scene) -> None:
    """Put an asset or a person where it was found, unless that has left the map."""
    is_asset = scene[record.id].kind is Kind.ASSET
    if record.missed:
        scene.locate(record.id, None)
    elif record.place in scene.places or (record.place in scene.assets and not is_asset):
        scene.locate(record.id, record.place)
        if record.position or record.approach:
            node = replace(scene[record.id], position=record.position, yaw=record.yaw)
            scene.put(replace(node, approach=record.approach))


def _place(record: NodeRecord, scene: Scene) -> None:
    """Put an object where it was seen, unless a newer sighting has that place inside it."""
    node, parent = scene[record.id], record.parent
    if node.kind is not Kind.OBJECT or record.missed or not parent or parent not in scene:
        return
    if (record.relation is None) != (scene[parent].kind is Kind.PERSON):
        return
    chain = [parent, *(n.id for n in scene.ancestors(parent))]
    if node.id not in chain and len(chain) <= MAX_DEPTH:
        scene.put(replace(node, parent=parent, relation=record.relation))
