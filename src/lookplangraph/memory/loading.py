"""Builds the memory with which a run starts, from the map and what earlier runs have stored.

What goes out of date by itself, such as a temperature or a blocked way, lapses after a set time.
"""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

from lookplangraph.memory.file_format import (
    NEVER,
    OBSTACLE_LASTS,
    AgentRecord,
    MemoryFile,
    NodeRecord,
    agent_signature,
    is_older,
    map_signature,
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
    """Make the memory with which a run starts. Nothing in it counts as seen.

    With `resume`, the robot is where it stopped and holds the same thing.
    """
    records = _usable_records(scene_map, file)
    scene = _corrected_map(scene_map, file, records, resume=resume)
    rooms_told = {}
    for record in records:
        is_loose_object = scene[record.id].kind is Kind.OBJECT and record.id != scene.holding
        if is_loose_object and record.place in scene_map.places:
            place = BelievedPlace(record.place)
            rooms_told[record.id] = Belief(place, BeliefSource.TOLD, record.told)
    memory = Memory(scene, safety=safety, habits=_habits(scene_map, file), recalled=rooms_told)
    memory.is_resumed = scene.agent_at != scene_map.agent_at
    memory.remembered = {
        record.id: record
        for record in file.things
        if record.mapped == map_signature(scene_map, record.id)
    }
    return memory


def _habits(scene_map: Scene, file: MemoryFile) -> dict[str, Counter[str]]:
    """Collect how often each class has turned up at each asset that the map still has."""
    habits = {}
    for cls, counts in file.habits.items():
        kept = {asset: count for asset, count in counts.items() if asset in scene_map}
        if kept:
            habits[cls] = Counter(kept)
    return habits


def _usable_records(scene_map: Scene, file: MemoryFile) -> list[NodeRecord]:
    """List the records that still say something about this map, and whose carriers are known."""
    records = [record for record in file.things if _is_usable(record, scene_map)]
    carriers = {None, *(record.id for record in records), *(node.id for node in scene_map)}
    return [record for record in records if record.parent in carriers]


def _is_usable(record: NodeRecord, scene_map: Scene) -> bool:
    if not record.fits(scene_map):
        return False
    if record.kind is Kind.PERSON and is_older(record.time, PERSON_STAYS):
        return False
    return record.id in scene_map or _can_be_added(record, scene_map)


def _can_be_added(record: NodeRecord, scene_map: Scene) -> bool:
    """Whether a node that the map lacks can be added to it."""
    if record.kind is Kind.DOOR:
        return record.between is not None and all(end in scene_map.places for end in record.between)
    if record.kind is Kind.ASSET:
        return not record.missed and record.place in scene_map.places
    return not record.missed and record.kind is not Kind.PLACE


def _corrected_map(
    scene_map: Scene, file: MemoryFile, records: list[NodeRecord], *, resume: bool
) -> Scene:
    """Copy the map and apply the records: first the ways, then furniture, people and objects."""
    scene = scene_map.copy()
    for way in file.ways:
        if way.lapsed or not all(end in scene.places for end in way.between):
            continue
        if way.open:
            scene.floor = scene.floor.with_way(*way.between)
        else:
            scene.floor = scene.floor.without(*way.between)
    for record in records:
        scene.put(_remembered_node(record, scene_map))
    for kind in Kind.ASSET, Kind.PERSON:
        for record in records:
            if scene[record.id].kind is kind:
                _locate(record, scene)
    if resume and file.agent and file.agent.mapped == agent_signature(scene_map):
        _restore_robot(file.agent, scene)
    for record in sorted(records, key=lambda record: record.placed, reverse=True):
        _place_object(record, scene)
    if scene.holding:
        scene.move(scene.holding, None)
    return scene


def _remembered_node(record: NodeRecord, scene_map: Scene) -> Node:
    """Make a node as it was last known. An object is given its carrier later."""
    node = scene_map[record.id] if record.id in scene_map else _new_node(record, scene_map)
    states = _remembered_states(record, node, scene_map)
    attributes = tuple(dict.fromkeys((*node.attributes, *record.attributes)))
    node = replace(node, states=states, attributes=attributes)
    if State.LOCKED in states and State.OPEN in states:
        node = node.gaining(State.CLOSED)
    if node.kind is not Kind.OBJECT:
        return node
    if record.moved or record.missed or record.position:
        node = replace(node, position=record.position, yaw=None)
    return replace(node, parent=None, relation=None)


def _new_node(record: NodeRecord, scene_map: Scene) -> Node:
    """Make a node that the map lacks. Abilities that the site no longer has are left out."""
    abilities = scene_map.domain.abilities
    can = frozenset(abilities[word] for word in record.can if word in abilities)
    node = Node(record.id, record.kind, record.cls, can=can, between=record.between)
    if record.kind is Kind.DOOR:
        return replace(node, states=frozenset({State.UNLOCKED}))
    return node


def _remembered_states(record: NodeRecord, mapped: Node, scene_map: Scene) -> frozenset[State]:
    """Return a record's states. An old temperature is dropped, and an old lock is as mapped."""
    known = scene_map.domain.states
    states = frozenset(known[word] for word in record.states if word in known)
    learned = max(record.seen or NEVER, record.restated or NEVER)
    if is_older(learned, TEMPERATURE_LASTS):
        states -= {State.HOT, State.COLD}
    if is_older(record.lock_tried, OBSTACLE_LASTS):
        states = (states - _LOCKS) | (mapped.states & _LOCKS)
    return states


def _locate(record: NodeRecord, scene: Scene) -> None:
    """Put an asset or a person where it was found, unless that spot has left the map."""
    is_person = scene[record.id].kind is Kind.PERSON
    if record.missed:
        scene.locate(record.id, None)
    elif record.place in scene.places or (is_person and record.place in scene.assets):
        scene.locate(record.id, record.place)
        if record.position or record.approach:
            node = replace(scene[record.id], position=record.position, yaw=record.yaw)
            scene.put(replace(node, approach=record.approach))


def _restore_robot(robot: AgentRecord, scene: Scene) -> None:
    if robot.at in scene.places or robot.at in scene.assets:
        scene.agent_at = robot.at
    scene.holding = None
    if robot.holding and robot.holding in scene and scene[robot.holding].kind is Kind.OBJECT:
        scene.holding = robot.holding


def _place_object(record: NodeRecord, scene: Scene) -> None:
    """Put an object where it was seen, unless a newer sighting has that place inside it."""
    node, parent = scene[record.id], record.parent
    if node.kind is not Kind.OBJECT or record.missed:
        return
    if not parent or parent not in scene:
        return
    needs_a_relation = scene[parent].kind is not Kind.PERSON  # A person simply has a thing.
    if needs_a_relation != (record.relation is not None):
        return
    chain = [parent, *(outer.id for outer in scene.ancestors(parent))]
    if node.id not in chain and len(chain) <= MAX_DEPTH:
        scene.put(replace(node, parent=parent, relation=record.relation))
