"""Merges what a run has learned into the stored beliefs, which other programs may write too."""

from collections import Counter
from datetime import datetime
from typing import Any

from lookplangraph import clock
from lookplangraph.memory.association import new_id
from lookplangraph.memory.file_format import (
    AgentRecord,
    MemoryFile,
    NodeRecord,
    WayRecord,
    agent_signature,
    map_signature,
)
from lookplangraph.memory.memory import Memory
from lookplangraph.memory.records import Aspect, BeliefSource, Topic
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node, Relation, State

HABIT_SPAN = 100
"""Past this many sightings of a class its counts are halved, so that old habits fade."""

Fields = dict[str, Any]
"""Some of the fields of a `NodeRecord`."""


class MemoryWriter:
    """Merges one run's beliefs into a `MemoryFile`, as often as the run is saved.

    For each node, whoever learned of it last wins. A run makes up the ids of the objects that it
    finds, so one may have to be stored under another id.
    """

    def __init__(self, scene_map: Scene, memory: Memory) -> None:
        """`scene_map` is the site's own map, without the corrections that `memory.map` has."""
        self._map, self._memory = scene_map, memory
        self._began = clock.now()
        self._stored_ids: dict[str, str] = {}
        """The id in the file of each node that this run has written."""
        self._counted: set[str] = set()
        """The objects that must not be counted in the habits again."""
        if memory.map.holding:
            self._counted.add(memory.map.holding)

    def merged_into(self, file: MemoryFile) -> MemoryFile:
        """Return a copy of a file, with what the run has learned wherever that is the newer."""
        scene = self._memory.scene
        things = self._merged_nodes(file)
        held = scene.holding and self._stored_id(scene.holding)
        return file.model_copy(
            update={
                "agent": AgentRecord(
                    at=scene.agent_at, holding=held, mapped=agent_signature(self._map)
                ),
                "things": things,
                "ways": self._merged_ways(file),
                "habits": self._merged_habits(file),
            }
        )

    def _merged_nodes(self, file: MemoryFile) -> list[NodeRecord]:
        scene, records = self._memory.scene, {record.id: record for record in file.things}
        disproved = [node_id for node_id in self._stored_ids if node_id not in scene]
        for node_id in disproved:
            records.pop(self._stored_ids.pop(node_id), None)
        nodes = []
        for node_id in self._memory.learned_at:
            if node_id in scene and self._is_worth_storing(scene[node_id]):
                nodes.append(scene[node_id])
        for node in nodes:  # All the ids come first, since a record names its node's carrier.
            if node.id not in self._stored_ids:
                self._stored_ids[node.id] = self._choose_id(node, records)
        for node in nodes:
            if record := self._new_record(node, records.get(self._stored_ids[node.id])):
                records[record.id] = record
        return list(records.values())

    def _is_worth_storing(self, node: Node) -> bool:
        """Whether a node is more than a fixture that was noticed in passing, just as believed."""
        memory = self._memory
        if node.kind is Kind.OBJECT or node.id in self._stored_ids or node.id not in memory.map:
            return True
        if node != memory.map[node.id] or (node.id, Relation.ONTOP) in memory.looks:
            return True
        topics: list[Topic] = [Aspect.PLACE, *memory.scene.domain.states.values()]
        sources = {memory.belief(node.id, topic).source for topic in topics}
        return BeliefSource.TOLD in sources or BeliefSource.DONE in sources

    def _stored_id(self, node_id: str) -> str:
        return self._stored_ids.get(node_id, node_id)

    def _choose_id(self, node: Node, records: dict[str, NodeRecord]) -> str:
        """Choose the id under which to store a node.

        Another writer may have found the same new object meanwhile, or given its id to another.
        """
        memory = self._memory
        if node.id in memory.map or node.kind is not Kind.OBJECT:
            return node.id
        ours = set(self._stored_ids.values())
        theirs = {}
        for record in records.values():
            if record.time > self._began and record.id not in memory.map:
                theirs[record.id] = record
        carriers_when_found = memory.scene.origin(node.id)
        for record in theirs.values():
            is_at_the_same_spot = record.parent in carriers_when_found[:1]
            if record.id not in ours and record.cls == node.cls and is_at_the_same_spot:
                return record.id
        if node.id not in theirs and node.id not in ours:
            return node.id
        return new_id(node.cls, {*ours, *records, *(each.id for each in memory.scene)})

    def _new_record(self, node: Node, old: NodeRecord | None) -> NodeRecord | None:
        """Make the record to write for a node, or return None where the file knows better."""
        # A stored time in the future comes from a clock that was wrong, and does not count.
        if old and self._memory.learned_at[node.id] < old.time <= clock.now():
            return None
        if node.kind is Kind.OBJECT:
            place = self._object_place(node, old)
        else:
            place = self._fixture_place(node)
        if place is None:
            return None
        fields: Fields = {
            "id": self._stored_ids[node.id],
            "class": node.cls,
            "kind": node.kind,
            "between": None,
            "can": [],
            "states": sorted(map(str, node.states)),
            "attributes": node.attributes,
            "lock_tried": self._when_found_locked(node, old),
            "mapped": map_signature(self._map, node.id),
        }
        is_new = node.id not in self._map
        if is_new:
            fields |= {"between": node.between, "can": sorted(map(str, node.can))}
        if is_new or node.position != self._map[node.id].position:
            fields |= {"position": node.position, "yaw": node.yaw, "approach": node.approach}
        return NodeRecord.model_validate(fields | place)

    def _when_found_locked(self, node: Node, old: NodeRecord | None) -> datetime | None:
        """Return when a node was last found to be locked, or unlocked."""
        lock = self._memory.belief(node.id, State.LOCKED)
        if lock.value and lock.time:
            return lock.time
        return old.lock_tried if old else None

    def _fixture_place(self, node: Node) -> Fields:
        """Say where a node that is not an object is, and how that is known."""
        time = self._memory.learned_at[node.id]
        place = self._memory.belief(node.id, Aspect.PLACE)
        if place.value is None and node.kind in (Kind.ASSET, Kind.PERSON):
            return {"missed": time}
        spot = node.at or node.parent
        if place.source is BeliefSource.TOLD:
            return {"place": spot, "told": time, "restated": time}
        return {"place": spot, "seen": time}

    def _object_place(self, node: Node, old: NodeRecord | None) -> Fields | None:
        """Say where an object is, and how that is known. Return None if there is nothing new."""
        memory, time = self._memory, self._memory.learned_at[node.id]
        parent = node.parent and self._stored_id(node.parent)
        spot = {"parent": parent, "relation": node.relation, "moved": node.position is None}
        restated, place = self._restated(node), memory.belief(node.id, Aspect.PLACE)
        if place.source is BeliefSource.TOLD and place.value:
            room = None if parent else place.value.at
            return spot | restated | {"place": room, "told": place.time}
        if parent or node.id == memory.scene.holding:
            if node.id in memory.seen or place.source is BeliefSource.GLIMPSED:
                return spot | {"seen": time}
            was_moved_by_others = old and old.time >= self._began and old.parent != parent
            if not was_moved_by_others:  # At most its states are new.
                if not restated:
                    return None
                return spot | _fields_of(old, "seen", "told") | restated
        elif self._was_seen_elsewhere_meanwhile(node.id, old):
            return None
        last_sighting = _fields_of(old, "parent", "relation", "seen")
        return last_sighting | restated | {"moved": True, "missed": time}

    def _restated(self, node: Node) -> Fields:
        """Say when a state of a node was last learned without a look, if that was in this run."""
        times = []
        for state in self._memory.scene.domain.states.values():
            belief = self._memory.belief(node.id, state)
            if belief.time and belief.source is not BeliefSource.SEEN:
                times.append(belief.time)
        return {"restated": max(times)} if times else {}

    def _was_seen_elsewhere_meanwhile(self, node_id: str, old: NodeRecord | None) -> bool:
        """Whether another writer has seen an object at a spot where this run did not miss it."""
        if old is None or old.time <= self._began:
            return False
        missed_at = self._memory.belief(node_id, Aspect.ABSENCE).value
        return bool(missed_at) and old.parent not in missed_at

    def _merged_ways(self, file: MemoryFile) -> list[WayRecord]:
        """Keep the newest record of each way, unless this run has found it to be as mapped."""
        records = list(file.ways)
        for ends, belief in self._memory.ways.items():
            time = belief.time or self._began
            records.append(WayRecord(between=ends, open=belief.value, time=time))
        records.sort(key=lambda way: way.time)
        newest = {way.between: way for way in records}
        kept = []
        for ends, way in newest.items():
            is_as_mapped = ends in self._memory.ways and way.open == self._map.floor.connects(*ends)
            if not way.lapsed and not is_as_mapped:
                kept.append(way)
        return kept

    def _merged_habits(self, file: MemoryFile) -> dict[str, dict[str, int]]:
        """Count each object once in a run, where it was found and not where it was put."""
        scene, habits = self._memory.scene, dict(file.habits)
        for node_id in sorted(self._memory.seen - self._counted):
            self._counted.add(node_id)
            carriers = [carrier for carrier in scene.origin(node_id) if carrier in scene]
            assets = [carrier for carrier in carriers if scene[carrier].kind is Kind.ASSET]
            if not assets:
                continue
            cls = scene[node_id].cls
            counts = dict(Counter(habits.get(cls)) + Counter(assets))
            if sum(counts.values()) > HABIT_SPAN:
                counts = {asset: count // 2 for asset, count in counts.items() if count >= 2}
            habits[cls] = counts
        return habits


def _fields_of(record: NodeRecord | None, *names: str) -> Fields:
    return record.model_dump(include=set(names)) if record else {}
