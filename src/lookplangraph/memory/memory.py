"""The scene memory: a copy of the map that looks, actions and people's words keep up to date."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from datetime import datetime
from typing import Final

from lookplangraph.memory import from_actions, from_looks, from_statements, from_surveys
from lookplangraph.memory.association import Changes
from lookplangraph.memory.beliefs import Beliefs, Side, state_of
from lookplangraph.memory.file_format import NodeRecord
from lookplangraph.memory.from_surveys import Survey
from lookplangraph.memory.records import Aspect, Belief, BeliefSource, BelievedPlace, Detail, Topic
from lookplangraph.memory.safety_register import SafetyRegister
from lookplangraph.scene.actions import Action
from lookplangraph.scene.floor import Way
from lookplangraph.scene.formulas.tree import PLACEMENTS
from lookplangraph.scene.goals import Predicate
from lookplangraph.scene.goals.facts import is_true
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Kind, Node, Relation, State
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.rules import Rule
from lookplangraph.scene.simulator import Refusal


class Memory:
    """What the robot believes during one run, and why. Every object starts unseen.

    Each fact has one record, which `belief` gives. The other members that tell what is known are
    read-only views of those records. They change only through the methods that take something in.
    """

    def __init__(
        self,
        scene_map: Scene,
        *,
        safety: SafetyRegister | None = None,
        habits: Mapping[str, Counter[str]] | None = None,
        recalled: Mapping[str, Belief] | None = None,
    ) -> None:
        """`safety`, `habits` and `recalled` come from earlier runs, as `loading.recall` finds them.

        `recalled` has the `PLACE` records that a map cannot express, such as "it is in the study".
        """
        self._beliefs = Beliefs(scene_map)
        self._records = self._beliefs.records
        self._records.about(Aspect.PLACE).update(recalled or {})
        self.map = self._beliefs.map
        """What was believed at the start."""
        self.scene = self._beliefs.scene
        """What is believed now. An object or an asset whose place is unknown has no parent."""
        self.habits = dict(habits or {})
        """For each class, how often it turned up at each asset in earlier runs."""
        self.remembered: Mapping[str, NodeRecord] = {}
        """What earlier runs last learned of each node, and when, for answering questions."""
        self.is_resumed = False
        """Whether the robot's place is only where an earlier run left it."""
        self.safety = safety or SafetyRegister()
        """What the robot must still put right, and the alarms for what it could not."""
        self._rules_lock = threading.Lock()

        coverage = self._beliefs.coverage
        self.dropped: Final[Mapping[str, str]] = self._beliefs.dropped
        """Each object that fell from the hand in this run, with where that was noticed."""
        self.ways: Final[Mapping[Way, Belief]] = self._beliefs.ways
        """Whether each way is open, where that was found otherwise than believed."""
        self.learned_at: Final[Mapping[str, datetime]] = self._records.learned_at
        """When each node was last seen, handled, told of or found missing in this run."""
        self.looks: Final[Mapping[Side, Sequence[float]]] = coverage.looks
        """For the top and the inside of each node, the miss rate of each look that showed it."""
        self.exhausted: Final[Set[Side]] = coverage.exhausted
        """The tops and insides at which another look would only show the same old picture."""
        self.revealed: Final[Mapping[str, str]] = coverage.revealed
        """Each object that may be in a container, with that container. A detector that tells no
        relations first saw it while the robot had the container open."""
        self.surveyed: Final[Set[str]] = coverage.surveyed
        """The places whose furniture has been seen."""

    # What is known

    def belief(self, node_id: str, topic: Topic) -> Belief:
        """The record of one fact about a node: an `Aspect`, or the pair that a state belongs to."""
        if record := self._records.get(node_id, topic):
            return record
        node = self.scene[node_id]
        if isinstance(topic, State):
            return Belief(state_of(node, topic), BeliefSource.MAP)
        if topic is Aspect.ABSENCE:
            return Belief((), BeliefSource.MAP)
        spot = node.at or node.parent
        return Belief(spot and BelievedPlace(spot, node.relation), BeliefSource.MAP)

    def evident(self, predicate: Predicate | State, *ids: str) -> bool:
        """Whether memory's answer on a fact, be it yes or no, rests on this run's evidence."""
        if not all(node_id in self.scene for node_id in ids):
            return False
        subject = self.scene[ids[0]]
        if isinstance(predicate, State):
            return self._records.is_first_hand(subject.id, predicate)
        if predicate is Predicate.HOLDING or subject.kind in (Kind.PLACE, Kind.DOOR):
            return True
        if subject.kind is Kind.OBJECT:
            return _is_objects_place_evident(self._beliefs, predicate, *ids)
        return self._beliefs.detail(subject.id) is not None or subject.id == self.scene.agent_at

    @property
    def seen(self) -> Set[str]:
        """The objects that were seen or touched where `scene` has them. The view is live."""
        return self._records.seen

    @property
    def handled(self) -> Set[str]:
        """The nodes that the robot has moved, opened, closed, switched or otherwise changed."""
        return self._beliefs.handled

    @property
    def missing(self) -> Mapping[str, str]:
        """Each object that was not found, with the carrier at which it was expected."""
        missing = {}
        for node_id, absence in self._records.about(Aspect.ABSENCE).items():
            if self.scene[node_id].kind is Kind.OBJECT:
                missing[node_id] = absence.value[0]
        return missing

    @property
    def not_at(self) -> Mapping[str, Sequence[str]]:
        """For each node that was sought in vain, the spots at which it was not found."""
        absences = self._records.about(Aspect.ABSENCE)
        return {node_id: absence.value for node_id, absence in absences.items()}

    @property
    def rooms_told(self) -> Mapping[str, str]:
        """The place that each object is said to be in, where its carrier is not known."""
        rooms = {}
        for node_id, (spot, source, _) in self._records.about(Aspect.PLACE).items():
            is_told_of = source is BeliefSource.TOLD and self.scene[node_id].kind is Kind.OBJECT
            if is_told_of and spot and self.scene[spot.at].kind is Kind.PLACE:
                rooms[node_id] = spot.at
        return rooms

    # What the robot finds

    def observe(self, asset: str, observation: Observation) -> Changes:
        """Take in one look at an asset, or at what a person has."""
        return from_looks.observe(self._as_of_now(), asset, observation)

    def glimpse(self, asset: str, observation: Observation) -> Changes:
        """Take in what a look at one asset showed on another."""
        return from_looks.glimpse(self._as_of_now(), asset, observation)

    def record_surveys(self, surveys: Iterable[Survey]) -> None:
        """Take in what was noticed of rooms: their furniture, people, doors and ways."""
        for survey in surveys:
            from_surveys.record_survey(self._as_of_now(), survey)

    def record_action(self, action: Action) -> None:
        """Take in an action that the environment carried out."""
        from_actions.record_action(self._as_of_now(), action)

    def record_refusal(self, action: Action, refusal: Refusal) -> None:
        """Take in why the environment refused an action."""
        from_actions.record_refusal(self._as_of_now(), action, refusal)

    def lose_grip(self) -> None:
        """Take in that the hand is empty. Whatever it held may be anywhere."""
        self._as_of_now().lose_grip()

    def locate_robot(self, site: str) -> None:
        """Take in where the robot says that it is."""
        self.scene.agent_at = site

    def start_from_here(self, unable: frozenset[str]) -> None:
        """Take the robot's present place and load as the start, and note the skills it lacks."""
        self.map.agent_at, self.map.holding = self.scene.agent_at, self.scene.holding
        self.map.unable = self.scene.unable = unable
        self._beliefs.dropped.clear()

    @contextmanager
    def supposing(self, guesses: Mapping[str, str]) -> Iterator[None]:
        """Show assets or people of unknown place at some spots, while the robot goes and tries.

        A guess gets no record, and is taken back unless the try has borne it out.
        """
        places = self._records.about(Aspect.PLACE)
        lost = [node_id for node_id in guesses if self.scene.site(node_id) is None]
        for node_id in lost:
            self.scene.locate(node_id, guesses[node_id])
        try:
            yield
        finally:
            for node_id in lost:
                if node_id not in places or places[node_id].value is None:
                    self.scene.locate(node_id, None)

    def avoid(self, a: str, b: str) -> None:
        """Route round a way on which a drive failed. That is a guess too, and gets no record."""
        self.scene.floor = self.scene.floor.without(a, b)

    # Rules

    def add_rules(self, rules: Iterable[Rule]) -> None:
        """Put some rules in force. Another thread may do so while a task is running."""
        with self._rules_lock:
            for rule in rules:
                self.scene.rules = self.map.rules = self.scene.rules.adding(rule)

    def remove_rules(self, rules: Iterable[Rule]) -> None:
        """Lift rules that were added. An equal rule that was in force before them stays."""
        with self._rules_lock:
            self.scene.rules = self.map.rules = self.scene.rules.without(rules)

    # What people say, which is never evidence. `from_statements.py` has the details.

    def tell_place(self, node_id: str, where: str, relation: Relation | None = None) -> str:
        """Take in where a node is said to be, and return that as a sentence."""
        return from_statements.tell_place(self._as_of_now(), node_id, where, relation)

    def tell_new(
        self, cls: str, where: str, relation: Relation | None = None, attributes: Iterable[str] = ()
    ) -> str:
        """Add an object that memory lacks, and return its new id."""
        return from_statements.tell_new(self._as_of_now(), cls, where, relation, attributes)

    def tell_gone(self, node_id: str) -> str:
        """Take in that a node is no longer where memory has it, and return that as a sentence."""
        return from_statements.tell_gone(self._as_of_now(), node_id)

    def tell_mixed_up(self, handled: Node, other: Node) -> None:
        """Take in that an object that was picked up and put back was really its look-alike."""
        from_statements.tell_mixed_up(self._as_of_now(), handled, other)

    def tell_state(self, node_id: str, state: State) -> str:
        """Take in a state that a node is said to have, and return that as a sentence."""
        return from_statements.tell_state(self._as_of_now(), node_id, state)

    def tell_way(self, a: str, b: str, is_open: bool) -> str:
        """Take in that a way is open or blocked, and return that as a sentence."""
        return from_statements.tell_way(self._as_of_now(), a, b, is_open)

    def _as_of_now(self) -> Beliefs:
        """Return the beliefs, ready to stamp what is learned next with the present time."""
        self._records.read_clock()
        return self._beliefs


def _is_objects_place_evident(beliefs: Beliefs, predicate: Predicate, item: str, *ids: str) -> bool:
    """Whether an object's place is known closely enough to settle a fact about where it is."""
    scene, detail = beliefs.scene, beliefs.detail(item)
    if detail is None:
        return predicate in PLACEMENTS and _was_seen_without(beliefs, predicate, item, *ids)
    if item == scene.holding or predicate is Predicate.NEAR:
        return True
    if predicate is Predicate.DELIVERED:
        return detail >= Detail.CARRIER or not is_true(scene, predicate, item)
    target = ids[0]
    if scene[target].kind is Kind.PLACE or scene.site(target) != scene.site(item):
        return True  # Knowing the asset at which it is settles these.
    if predicate is Predicate.AT or scene[item].parent != target:
        return detail >= Detail.CARRIER
    return detail >= Detail.RELATION


def _was_seen_without(beliefs: Beliefs, predicate: Predicate, item: str, target: str) -> bool:
    """Whether a carrier lacks an item, and was looked at on each side that the fact is about."""
    scene = beliefs.scene
    if scene[target].kind is Kind.PLACE or is_true(scene, Predicate.AT, item, target):
        return False
    for relation in Relation:
        is_relevant = predicate in (Predicate.AT, relation)
        if is_relevant and ABILITY_FOR[relation] in scene[target].can:
            miss_rates = beliefs.coverage.looks.get((target, relation), ())
            if not any(rate < 1 for rate in miss_rates):
                return False
    return True
