"""The scene memory: a copy of the map that looks, actions and failures keep up to date."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

from lookplangraph.memory.merging import Changes, Merge
from lookplangraph.memory.travel import Stranded
from lookplangraph.scene.actions import RELATION_OF, Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Kind, Relation, State
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.simulator import SETS, Cause, Refusal, apply


class Memory:
    """What the agent believes during one episode. Every object starts unseen."""

    def __init__(self, scene_map: Scene) -> None:
        self.map = scene_map.copy()
        """What was believed at the start."""
        self.map.origins.clear()
        self.scene = self.map.copy()
        """What is believed now. An object whose place is unknown has no parent."""
        self.seen: set[str] = {scene_map.holding} if scene_map.holding else set()
        """The objects that were seen or touched where `scene` has them."""
        self.missing: dict[str, str] = {}
        """Retracted objects, each with the carrier at which it was not found."""
        self.handled: set[str] = set()
        """The nodes that the agent has moved, opened, closed or switched."""
        self.looks: dict[tuple[str, Relation], list[float]] = {}
        """For the top and the inside of each node, the miss rate of each look that showed it."""
        self.exhausted: set[tuple[str, Relation]] = set()
        """The tops and insides at which another look would only show the same old picture."""
        self.habits: dict[str, Counter[str]] = {}
        """For each class, how often it turned up at each asset in earlier episodes."""
        self.learned_at: dict[str, datetime] = {}
        """When each node was last seen, handled or found missing."""
        self._misses: Counter[str] = Counter()
        self._imagined: set[tuple[str, str]] = set()

    def observe(self, asset: str, observation: Observation) -> Changes:
        """Take in one look at an asset."""
        imagined = {cls for site, cls in self._imagined if site == asset and not observation.exact}
        same_picture = not observation.live and (asset, Relation.ONTOP) in self.exhausted
        merge = Merge(self.scene, self.seen, asset, observation, imagined)
        changes = merge.run()
        for node_id in changes.seen:
            self._confirm(node_id)
        for node_id in merge.overlooked():
            if not same_picture and self._is_gone(node_id, observation.miss_rate):
                self._retract(node_id)
                changes.retracted.append(node_id)
        self._stamp(asset)
        for node_id in (asset, *changes.seen):
            for relation in Relation:
                if relation is Relation.ONTOP or not self.scene[node_id].closed:
                    self.looks.setdefault((node_id, relation), []).append(observation.miss_rate)
                    if not observation.live:
                        self.exhausted.add((node_id, relation))
        return changes

    def record(self, action: Action) -> None:
        """Take in an action that the environment carried out."""
        scene = self.scene
        if action.verb.manipulates:
            target = action.args[-1]
            if not scene.in_reach(target):
                self._bring_into_reach(target)
            if scene[target].kind is Kind.OBJECT:
                self._confirm(target)
            self.handled.add(action.args[0])
            self._stamp(action.args[0])
        apply(scene, action)

    def learn(self, action: Action, refusal: Refusal) -> None:
        """Take in why the environment refused an action."""
        scene, node_id = self.scene, refusal.node
        if isinstance(refusal, Stranded):
            refusal.update(scene)
        if node_id is None or node_id not in scene:
            return
        node = scene[node_id]
        if refusal.cause is Cause.CLOSED:
            scene.gain(node_id, State.CLOSED)
        elif refusal.cause is Cause.AWAY and node_id == scene.agent_at:
            scene.agent_at = node.parent or node_id
        elif refusal.cause is Cause.NOT_HELD and node_id == scene.holding:
            self.lose_grip()
        elif refusal.cause is Cause.UNABLE and action.verb in SETS:
            scene.put(replace(node, can=node.can - {SETS[action.verb][0]}))
        elif refusal.cause is Cause.UNABLE and action.verb in RELATION_OF:
            scene.put(replace(node, can=node.can - {ABILITY_FOR[RELATION_OF[action.verb]]}))
        elif refusal.cause is Cause.ABSENT and node.kind is Kind.OBJECT and scene.in_reach(node_id):
            self._drop(node_id)

    def lose_grip(self) -> None:
        """The hand turns out to be empty. Its object may be anywhere, whatever looks have shown."""
        if held := self.scene.holding:
            self.looks.clear()
            self.scene.holding = None
            self.seen -= {held, *(node.id for node in self.scene.contents(held))}
            self._stamp(held)

    def _stamp(self, node_id: str) -> None:
        self.learned_at[node_id] = datetime.now(UTC)

    def _confirm(self, node_id: str) -> None:
        self._stamp(node_id)
        self.seen.add(node_id)
        self.missing.pop(node_id, None)
        del self._misses[node_id]

    def _is_gone(self, node_id: str, miss_rate: float) -> bool:
        """A fallible look outweighs the map, two outweigh a sighting, none the agent's own hand."""
        if miss_rate == 0:
            return True
        carried = (node.id for node in self.scene.contents(node_id))
        if miss_rate >= 1 or not self.scene.origins.keys().isdisjoint((node_id, *carried)):
            return False
        self._misses[node_id] += 1
        return self._misses[node_id] > (node_id in self.seen)

    def _retract(self, node_id: str) -> None:
        self._stamp(node_id)
        self.seen -= {node_id, *(node.id for node in self.scene.contents(node_id))}
        if parent := self.scene[node_id].parent:
            self.missing[node_id] = parent
        self.scene.move(node_id, None)

    def _drop(self, node_id: str) -> None:
        """Forget a sighting that a grasp disproved, and go back to what the map said."""
        scene, site = self.scene, self.scene.agent_at
        if node_id == scene.holding:
            scene.holding = None
        self._imagined.add((site, scene[node_id].cls))
        self._retract(node_id)
        if node_id not in self.map:
            scene.remove(node_id)
            self.missing.pop(node_id, None)
            return
        mapped = self.map[node_id]
        unchecked = (mapped.parent, mapped.relation) not in self.looks
        if unchecked and mapped.parent in self.map.assets and mapped.parent != site:
            scene.put(mapped)
            self.missing.pop(node_id, None)

    def _bring_into_reach(self, node_id: str) -> None:
        """The agent has just touched a node, wherever memory had it."""
        scene = self.scene
        if scene.site(node_id) == scene.agent_at:
            for container in scene.closed_around(node_id):
                scene.gain(container.id, State.OPEN)
        elif scene[node_id].kind is Kind.ASSET:
            scene.agent_at = node_id
        elif scene[scene.agent_at].kind is Kind.ASSET:
            scene.move(node_id, scene.agent_at, Relation.ONTOP)
