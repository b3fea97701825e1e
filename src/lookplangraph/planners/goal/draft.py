"""A choice of instances in the making, and an estimate of what it will cost to carry out."""

from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from lookplangraph.planners.goal.conditions import VERB_FOR, Condition, Stage, Sweep
from lookplangraph.planners.goal.means import Means, StuckError
from lookplangraph.scene.actions import RELATION_OF, Action, Verb, act
from lookplangraph.scene.goals.tree import PLACEMENTS, Predicate, Selector
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, State
from lookplangraph.scene.simulator import SETS

FIRST_MOVE = 3.0
"""The cost of disturbing one more object, so that a replan keeps to those already moved."""
_HAND = ""
"""The subject under which `holding` is also filed, so that two held things clash."""


class Chosen(NamedTuple):
    node_id: str
    selector: Selector


class Draft(NamedTuple):
    """Immutable, so that a search can go back to an earlier one."""

    cost: float
    site: str
    """Where the agent will be."""
    moved: Mapping[str, str] = {}
    """The site of each object that will have been moved."""
    conditions: Mapping[tuple[Hashable, str], tuple[Condition, ...]] = {}
    """By stage and subject."""
    notes: tuple[tuple[Hashable, Chosen | Sweep], ...] = ()
    earlier: tuple[Hashable, ...] = ()
    """The keys of the stages before the last, in order."""
    claims: frozenset[tuple[object, str]] = frozenset()
    """The nodes already used for each count or matching."""

    def stages(self) -> list[Stage]:
        stages = {key: Stage(key) for key in (*self.earlier, None)}
        for (key, subject), conditions in self.conditions.items():
            stages[key].conditions += conditions if subject != _HAND else ()
        for key, note in self.notes:
            if isinstance(note, Chosen):
                stages[key].chosen[note.node_id] = note.selector
            else:
                stages[key].sweeps.append(note)
        return list(stages.values())


class Estimator:
    """Adds conditions to drafts, or raises `StuckError` for one that cannot be met."""

    def __init__(self, means: Means) -> None:
        self._means, self._scene, self._travel = means, means.scene, means.travel

    def add(self, draft: Draft, stage: Hashable, condition: Condition) -> Draft:
        subjects = [condition.subject]
        if condition in draft.conditions.get((stage, condition.subject), ()):
            return draft
        if condition.predicate is Predicate.HOLDING and condition.positive:
            if (stage, _HAND) in draft.conditions:
                raise StuckError("The robot has one hand.")
            subjects.append(_HAND)
        self._check_consistent(draft, stage, condition)
        filed = {(stage, s): (*draft.conditions.get((stage, s), ()), condition) for s in subjects}
        displaced = condition.subject in draft.moved and condition.carrier(self._scene)
        if displaced or not condition.holds(self._scene):
            draft = self._meet(draft, condition)
        return draft._replace(conditions={**draft.conditions, **filed})

    def _check_consistent(self, draft: Draft, stage: Hashable, condition: Condition) -> None:
        scene, item = self._scene, condition.subject
        if any(condition.clashes(c, scene) for c in draft.conditions.get((stage, item), ())):
            raise StuckError(f"The goal asks for two things of {item} that cannot both hold.")
        carrier = condition.carrier(scene)
        while carrier is not None:
            if carrier == item:
                raise StuckError(f"{item} cannot be on or in itself, or what it carries.")
            above = (c.carrier(scene) for c in draft.conditions.get((stage, carrier), ()))
            carrier = next(filter(None, above), None)

    def _meet(self, draft: Draft, condition: Condition) -> Draft:
        item, state = condition.subject, condition.state
        if state in VERB_FOR:
            verb = VERB_FOR[state]
            if SETS[verb][0] not in self._scene[item].can:
                raise StuckError(f"{item} cannot be {words(state.replace('open', 'opened'))}.")
            return self._perform(draft, act(verb, item))
        if state:
            return self._treat(draft, item, state)
        if condition.predicate is Predicate.NEAR:
            there = act(Verb.GOTO, self._means.site(item))
            return self._perform(draft, there) if condition.positive else draft
        if not condition.positive and item in draft.moved:
            return draft
        draft = self._fetch(draft, item)
        if condition.predicate is Predicate.HOLDING and condition.positive:
            return draft
        if condition.predicate not in PLACEMENTS or not condition.positive:
            return draft._replace(cost=draft.cost + 2)
        draft = self._perform(draft, self._put(condition))
        return draft._replace(moved={**draft.moved, item: draft.site})

    def _put(self, condition: Condition) -> Action:
        item, target = condition.ids
        if self._scene[target].kind is Kind.PLACE:
            return act(Verb.GOTO, target)
        for put in self._means.puts(item, target):
            if condition.predicate.value in (Predicate.AT, RELATION_OF[put.verb]):
                return put
        verb = Verb.PUT_ON if condition.predicate is Predicate.ONTOP else Verb.PUT_INSIDE
        where = {"ontop": "on", "inside": "inside"}.get(condition.predicate, "on or in")
        obstacle = self._means.obstacle(act(verb, item, target))
        raise StuckError(obstacle or f"Nothing can go {where} {target}.")

    def _fetch(self, draft: Draft, item: str) -> Draft:
        if self._scene[item].kind is not Kind.OBJECT:
            raise StuckError(f"{item} cannot be moved.")
        if item == self._scene.holding:
            return draft
        disturbed = item in self._scene.origins or item in draft.moved
        return self._perform(draft, act(Verb.PICK_UP, item), 0 if disturbed else FIRST_MOVE)

    def _treat(self, draft: Draft, item: str, state: State) -> Draft:
        def options() -> Iterator[Draft]:
            around = [node.id for node in self._scene.ancestors(item)]
            for cost, appliance in self._means.appliances(item, state):
                loaded = appliance in around
                if loaded or not self._means.obstacle(act(Verb.PICK_UP, item)):
                    ready = draft if loaded else self._fetch(draft, item)
                    site = self._means.site(appliance)
                    cost += ready.cost + self._travel.cost(ready.site, site) + (not loaded)
                    yield ready._replace(cost=cost, site=site, moved={**ready.moved, item: site})

        best = min(options(), key=lambda option: option.cost, default=None)
        if best is None:
            ruled = bool(self._scene.rules.banned or self._scene.rules.off_limits)
            usable = " that the robot may use" * ruled
            raise StuckError(f"Nothing on the map{usable} can make {item} {state}.")
        return best

    def _perform(self, draft: Draft, action: Action, extra: float = 0) -> Draft:
        if obstacle := self._means.obstacle(action):
            raise StuckError(obstacle)
        target = action.args[-1]
        site = draft.moved.get(target) or self._means.site(target)
        doors = self._means.doors(target, RELATION_OF.get(action.verb))
        cost = draft.cost + self._travel.cost(draft.site, site) + doors + 1 + extra
        return draft._replace(cost=cost, site=site)
