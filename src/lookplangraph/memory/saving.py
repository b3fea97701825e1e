"""What an episode has learned, as records to merge into a file that others may be writing too."""

from collections import Counter
from datetime import datetime
from itertools import count
from typing import Any

from lookplangraph import clock
from lookplangraph.memory.file_format import (
    AgentRecord,
    MemoryFile,
    NodeRecord,
    WayRecord,
    agent_claim,
    claim,
)
from lookplangraph.memory.memory import Memory
from lookplangraph.memory.records import Aspect, BeliefSource, Topic
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node, Relation, State

HABIT_SPAN = 100
"""Past this many sightings of a class its counts are halved, so that old habits fade."""


class MemoryWriter:
    """Writes one run's beliefs into stored content. A second merge adds only what is newer."""

    def __init__(self, scene_map: Scene, memory: Memory) -> None:
        self.map, self.memory = scene_map, memory
        self.began = clock.now()
        self.filed_as: dict[str, str] = {}
        """The id in the file of each node that this episode has written."""
        self.counted: set[str] = {memory.map.holding} if memory.map.holding else set()

    def merged_into(self, file: MemoryFile) -> MemoryFile:
        """The content, with what the run has learned wherever that is the later word."""
        scene, records = self.memory.scene, {record.id: record for record in file.things}
        for node_id in [i for i in self.filed_as if i not in scene]:  # It was imagined.
            records.pop(self.filed_as.pop(node_id), None)
        news = [scene[i] for i in self.memory.learned_at if i in scene and self._is_news(scene[i])]
        for node in news:
            if node.id not in self.filed_as:
                self.filed_as[node.id] = self._file_id(node, records)
        for node in news:
            record = self._record(node, records.get(self.filed_as[node.id]))
            if record:
                records[record.id] = record
        held = scene.holding and self.filed_as.get(scene.holding, scene.holding)
        agent = AgentRecord(at=scene.agent_at, holding=held, mapped=agent_claim(self.map))
        things, ways, habits = list(records.values()), self._ways(file), self._habits(file)
        return file.model_copy(
            update={"agent": agent, "things": things, "ways": ways, "habits": habits}
        )

    def _is_news(self, node: Node) -> bool:
        """Furniture that was only noticed in passing, just as it was believed to be, is not."""
        memory = self.memory
        if node.kind is Kind.OBJECT or node.id in self.filed_as or node.id not in memory.map:
            return True
        if node != memory.map[node.id] or (node.id, Relation.ONTOP) in memory.looks:
            return True
        topics: list[Topic] = [Aspect.PLACE, *memory.scene.domain.states.values()]
        sources = {memory.belief(node.id, topic).source for topic in topics}
        return not sources.isdisjoint((BeliefSource.TOLD, BeliefSource.DONE))

    def _ways(self, file: MemoryFile) -> list[WayRecord]:
        """The newest word on each way, where it differs from the map's."""
        news = [
            WayRecord(between=ends, open=is_open, time=time or self.began)
            for ends, (is_open, _, time) in self.memory.ways.items()
        ]
        latest = {way.between: way for way in sorted([*file.ways, *news], key=lambda w: w.time)}
        ours = self.memory.ways.keys()
        return [
            way
            for ends, way in latest.items()
            if not way.lapsed and (ends not in ours or way.open != self.map.floor.connects(*ends))
        ]

    def _file_id(self, node: Node, records: dict[str, NodeRecord]) -> str:
        """Another writer may have found the same new object, or given its id to another."""
        if node.id in self.memory.map or node.kind is not Kind.OBJECT:
            return node.id
        ours = set(self.filed_as.values())
        theirs = {
            record.id: record
            for record in records.values()
            if record.time > self.began and record.id not in self.memory.map
        }
        found_at = self.memory.scene.origin(node.id)[:1]
        for record in theirs.values():
            if record.id not in ours and (record.cls, record.parent) == (node.cls, *found_at):
                return record.id
        if node.id not in theirs and node.id not in ours:
            return node.id
        taken = ours | set(records)
        ids = (f"{node.cls}_{n}" for n in count(1))
        return next(i for i in ids if i not in taken and i not in self.memory.scene)

    def _record(self, node: Node, old: NodeRecord | None) -> NodeRecord | None:
        """The record to write, or none where the file knows better."""
        memory, time = self.memory, self.memory.learned_at[node.id]
        if old and time < old.time <= clock.now():  # Not so if a clock was wrong.
            return None
        where = self._object(node, old) if node.kind is Kind.OBJECT else self._fixture(node)
        if where is None:
            return None
        has_own_pose = node.id not in self.map or node.position != self.map[node.id].position
        pose = {"position": node.position, "yaw": node.yaw, "approach": node.approach}
        lock = memory.belief(node.id, State.LOCKED)
        fields = {
            "id": self.filed_as[node.id],
            "class": node.cls,
            "kind": node.kind,
            "between": None if node.id in self.map else node.between,
            "can": [] if node.id in self.map else sorted(map(str, node.can)),
            "states": sorted(map(str, node.states)),
            "attributes": node.attributes,
            "lock_tried": (lock.value and lock.time) or (old and old.lock_tried),
            "mapped": claim(self.map, node.id),
        }
        return NodeRecord.model_validate(fields | (pose if has_own_pose else {}) | where)

    def _fixture(self, node: Node) -> dict[str, Any]:
        """Where a node that is not an object is, and how that is known."""
        memory, time = self.memory, self.memory.learned_at[node.id]
        place = memory.belief(node.id, Aspect.PLACE)
        if place.value is None and node.kind in (Kind.ASSET, Kind.PERSON):
            return {"missed": time}
        spot = node.at or node.parent
        if place.source is BeliefSource.TOLD:
            return {"place": spot, "told": time, "restated": time}
        return {"place": spot, "seen": time}

    def _object(self, node: Node, old: NodeRecord | None) -> dict[str, Any] | None:
        """Where an object is, and how that is known; none if there is no news."""
        memory, time = self.memory, self.memory.learned_at[node.id]
        parent = node.parent and self.filed_as.get(node.parent, node.parent)
        spot = {"parent": parent, "relation": node.relation, "moved": node.position is None}
        restated, place = self._restated(node), memory.belief(node.id, Aspect.PLACE)
        if place.source is BeliefSource.TOLD and place.value:
            room = None if parent else place.value.at
            return spot | restated | {"place": room, "told": place.time}
        has_a_place = parent or node.id == memory.scene.holding
        if has_a_place and (node.id in memory.seen or place.source is BeliefSource.GLIMPSED):
            return spot | {"seen": time}
        if has_a_place and (old is None or old.time < self.began or old.parent == parent):
            before = old.model_dump(include={"seen", "told"}) if old else {}
            return spot | before | restated if restated else None
        if not has_a_place and self._was_seen_elsewhere_meanwhile(node.id, old):
            return None
        last = old.model_dump(include={"parent", "relation", "seen"}) if old else {}
        return last | restated | {"moved": True, "missed": time}

    def _restated(self, node: Node) -> dict[str, datetime]:
        """When a state of a node was last learned without a look, if ever in this run."""
        states = self.memory.scene.domain.states.values()
        beliefs = [self.memory.belief(node.id, state) for state in states]
        times = [
            each.time for each in beliefs if each.time and each.source is not BeliefSource.SEEN
        ]
        return {"restated": max(times)} if times else {}

    def _was_seen_elsewhere_meanwhile(self, node_id: str, old: NodeRecord | None) -> bool:
        """By another writer, whose word a miss at some other spot does not contradict."""
        if old is None or old.time <= self.began:
            return False
        missed_at = self.memory.belief(node_id, Aspect.ABSENCE).value
        return bool(missed_at) and old.parent not in missed_at

    def _habits(self, file: MemoryFile) -> dict[str, dict[str, int]]:
        """Each object counts once an episode, where it was found and not where it was put."""
        scene, habits = self.memory.scene, dict(file.habits)
        for node_id in sorted(self.memory.seen - self.counted):
            self.counted.add(node_id)
            sites = [i for i in scene.origin(node_id) if i in scene and scene[i].kind is Kind.ASSET]
            if sites:
                cls = scene[node_id].cls
                counts = Counter(habits.get(cls)) + Counter(sites)
                fading = 2 if counts.total() > HABIT_SPAN else 1
                habits[cls] = {asset: n // fading for asset, n in counts.items() if n >= fading}
        return habits
