"""Decides how a task ends, and says what was not found, reached, confirmed or put back.

This is the only place where the goal planner says `done`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lookplangraph.memory import Memory
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.binding.binder import TOO_FEW
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.conditions import GoalStage, Sweep
from lookplangraph.planners.goal.errors import NoPlanError, PlanningLimitError, SearchStoppedError
from lookplangraph.planners.goal.evidence import unconfirmed_facts
from lookplangraph.planners.goal.object_search.search import ObjectSearch
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.planners.goal.replanning import Replanner
from lookplangraph.planners.goal.run_state import RunState
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.formulas.logic import Formula
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.goals.description import noun
from lookplangraph.scene.node import Kind, State
from lookplangraph.scene.simulator import VERB_FOR
from lookplangraph.scene.wording import (
    is_,
    listed,
    number,
    sentence,
    several,
    standing_at,
    state_in_words,
    the,
)

MAX_FACTS_TOLD = 10
"""A message names this many unconfirmed facts and counts the rest, so that it stays readable."""


class OutcomeReporter:
    """Collects what the stages of a goal leave open, and turns it into an outcome and a message."""

    def __init__(
        self, memory: Memory, run: RunState, replanner: Replanner, search: ObjectSearch
    ) -> None:
        self._memory = memory
        self._scene = memory.scene
        self._run = run
        self._replanner = replanner
        self._search = search
        self.unconfirmed: list[str] = []
        """Each fact that the goal needs and that nothing has shown. Any of them means `gave_up`."""
        self._shortfalls: list[str] = []
        """A sentence for each `all` that is incomplete. Any of them means `not_found`."""
        self._caveats: list[str] = []
        """A sentence for each thing that this robot has no way to see. They go with `done`."""
        self._states_seen_first: dict[str, set[State]] = {}
        self._treated: set[tuple[str, State]] = set()
        """Each appliance that the robot has run, with the states that this may have changed."""

    # Weighing the evidence

    def before_changing(self, node_id: str) -> None:
        """Note which of a node's states have been seen, since a goal may pick it out by them."""
        if node_id not in self._states_seen_first:
            states = self._scene.domain.states.values()
            seen = {state for state in states if self._is_seen_unchanged(node_id, state)}
            self._states_seen_first[node_id] = seen

    def before_treating(self, appliance: str, state: State) -> None:
        """Note that an appliance will give a state to all that it holds, be that seen or not."""
        self._treated |= {(appliance, state), (appliance, state.opposite)}

    def weigh(self, stage: GoalStage) -> None:
        """Note what the looks and the actions have left open about a finished stage."""
        plan = self._replanner.new_plan()
        candidates = self._replanner.candidates(plan.scene)
        for fact in unconfirmed_facts(self._memory, stage):
            self.unconfirmed.append(fact.in_words(self._scene))
        self._weigh_filters(stage, candidates)
        for sweep in stage.sweeps:
            if sweep.within is None:
                self._weigh_members(sweep, candidates)
            self._weigh_coverage(sweep, plan, candidates)

    def _weigh_filters(self, stage: GoalStage, candidates: Candidates) -> None:
        """To move "the dirty plates", the robot must have seen which are dirty.

        To switch off "all the lamps that are on" it need not, as all are now off either way.
        """
        sorted_by_filter = [pair for pair in stage.chosen.items() if pair[1].filters]
        swept = dict.fromkeys(sweep.selector for sweep in stage.sweeps)
        for selector in swept:
            if selector.filters:
                node_ids = candidates.in_any_state(selector)
                sorted_by_filter += [(node_id, selector) for node_id in node_ids]
        brought_about = {(condition.subject, condition.state) for condition in stage.conditions}
        for node_id, selector in sorted_by_filter:
            for state in candidates.states_in(selector):
                is_moot = selector in swept and (node_id, state.opposite) in brought_about
                if not is_moot and not self._was_seen_first(node_id, state):
                    name = the(node_id, self._scene, placed=False)
                    self.unconfirmed.append(f"whether {name} was {state_in_words(state)}")

    def _was_seen_first(self, node_id: str, state: State) -> bool:
        """Whether the robot saw if a node had a state, before it changed the node."""
        if node_id in self._states_seen_first:
            return state in self._states_seen_first[node_id]
        return self._is_seen_unchanged(node_id, state) or self._scene.site(node_id) is None

    def _is_seen_unchanged(self, node_id: str, state: State) -> bool:
        """Of a thing that turns up in an appliance after a run, a look shows only the result."""
        was_treated = any((outer, state) in self._treated for outer in self._scene.origin(node_id))
        return self._memory.evident(state, node_id) and not was_treated

    def _weigh_members(self, sweep: Sweep, candidates: Candidates) -> None:
        """An `all` falls short if a known member was not found, or it needs some and has none."""
        scene, selector = candidates.scene, sweep.selector
        missing = [node_id for node_id in candidates.ids(selector) if scene.site(node_id) is None]
        if missing:
            unfound = f"The rest is done, but I could not find {several(missing, scene)}."
            self._shortfalls += [unfound, self._search.report(missing)]
            self._shortfalls += self._said_to_be_with_people(missing)
        elif sweep.demands_members and not any(map(scene.site, candidates.in_any_state(selector))):
            self._shortfalls += [
                f"I found no {noun(selector, scene=scene)}.",
                self._search.report(),
            ]

    def _weigh_coverage(self, sweep: Sweep, plan: PlanBuilder, candidates: Candidates) -> None:
        """A sweep that had to leave out any place proves nothing, so the outcome is not `done`."""
        things = noun(sweep.selector, plural=True, scene=self._scene)
        if unsearched := self._search.unsearched(plan, sweep, candidates):
            where = several(dict.fromkeys(unsearched), self._scene)
            self._shortfalls.append(f"I could not search {where}, so there may be more {things}.")
            return
        if unchecked := self._search.unchecked_furniture(sweep, candidates):
            which = several(unchecked, self._scene)
            self._shortfalls.append(
                f"I could not get to {which} to check that no furniture has been moved, "
                f"so there may be more {things}."
            )
            return
        if self._search.may_have_overlooked(sweep, candidates):
            self._caveats.append(f"The pictures may not show all {things}.")
        if self._search.unsurveyed(sweep, candidates):
            self._caveats.append("I looked only at the furniture that the map has.")

    # The ways in which a task ends

    def finished(self, success: str) -> Stop:
        """The end of a goal whose stages have been weighed. `success` is the message for `done`."""
        if self.unconfirmed:
            facts = list(dict.fromkeys(self.unconfirmed))
            if len(facts) > MAX_FACTS_TOLD:
                facts[MAX_FACTS_TOLD:] = [f"{len(facts) - MAX_FACTS_TOLD} more things"]
            doubt = f"I could not confirm {listed(facts, 'or')}."
            return _stop(Outcome.GAVE_UP, doubt, *self._troubles())
        if self._shortfalls:
            return _stop(Outcome.NOT_FOUND, *dict.fromkeys(self._shortfalls), *self._troubles())
        return _stop(Outcome.DONE, success, *dict.fromkeys(self._caveats))

    def too_many_failures(self) -> Stop:
        """The end after so many skills have been given up that the robot must be at fault."""
        return _stop(Outcome.GAVE_UP, "Too much failed.", self._run.failures[-1])

    def search_stopped(self, error: SearchStoppedError, sought: Iterable[Selector]) -> Stop:
        """The end of a search that a limit or the user has stopped."""
        return _stop(Outcome.NOT_FOUND, str(error), self._not_found(sought))

    def no_plan(self, error: NoPlanError, formula: Formula) -> Stop:
        """The end for want of a plan. It is `impossible` only if nothing went wrong on the way."""
        if self._run.failures:
            return _stop(Outcome.GAVE_UP, "I found no other way.", *self._troubles())
        exhausted, reason = self._run.exhausted, str(error)
        changes = self._building_changes()
        out_of_reach = self._why_out_of_reach(exhausted)
        if exhausted and not out_of_reach:
            sentences = [self._not_found(exhausted)]
            existing = self._replanner.candidates().existing
            known = [node_id for selector in exhausted for node_id in existing(selector)]
            if with_people := self._said_to_be_with_people(sorted(known)):
                sentences += with_people
            elif known and not reason.startswith(TOO_FEW):
                sentences.append(reason)
            return _stop(Outcome.NOT_FOUND, *sentences, *changes)
        if not exhausted and isinstance(error, PlanningLimitError):
            return _stop(Outcome.GAVE_UP, "I found no plan among the choices I tried.", reason)
        outcome = Outcome.GAVE_UP if changes else Outcome.IMPOSSIBLE
        return _stop(outcome, out_of_reach or self._citing_a_rule(reason, formula), *changes)

    def with_side_effects(self, stop: Stop, remarks: Iterable[str]) -> Stop:
        """Add to any ending what the robot did unasked, and what it could not restore."""
        sentences = [stop.message, *dict.fromkeys(remarks), *self._left_changed()]
        return replace(stop, message=" ".join(sentences))

    # Sentences

    def _citing_a_rule(self, reason: str, formula: Formula) -> str:
        """If a rule is what leaves a goal without a plan, the reason must quote the rule."""
        if any(rule.quoted[1:] in reason for rule in self._scene.rules.stated):  # "The" or "the".
            return reason
        return self._replanner.rule_in_the_way(formula) or reason

    def _said_to_be_with_people(self, node_ids: Iterable[str]) -> list[str]:
        """A sentence for each thing that memory has with a person, where no look could show it."""
        scene, sentences = self._scene, []
        for node_id in node_ids:
            holder = scene.root(node_id)
            if holder.kind is Kind.PERSON and node_id in self._run.not_visible - self._memory.seen:
                name = the(node_id, scene, placed=False)
                sentences.append(f"As far as I know, {the(holder.id, scene)} has {name}.")
        return sentences

    def _troubles(self) -> list[str]:
        """The latest failure, and what has changed in the building."""
        return [*self._run.failures[-1:], *self._building_changes()]

    def _building_changes(self) -> list[str]:
        """What the run has shown to be in the way or gone, where the map had it otherwise."""
        mapped, scene = self._memory.map, self._scene
        sentences = ways_found_shut(self._memory)
        still_known = [asset for asset in mapped.assets if asset in scene]
        moved = [asset for asset in still_known if scene[asset].parent != mapped[asset].parent]
        if moved:
            sentences.append(f"The map has {several(moved, mapped)} in the wrong room.")
        return sentences

    def _left_changed(self) -> Iterator[str]:
        """The doors, switches and locks that the robot worked and could not restore.

        One that is unsafe is left to the agent, which tries once more and reports how that went.
        """
        mapped, scene = self._memory.map, self._scene
        for (node_id, _), state in self._run.final_states.items():
            is_a_duty = self._memory.safety.owes(act(VERB_FOR[state], node_id))
            if node_id in scene and state.opposite in scene[node_id].states and not is_a_duty:
                yield sentence(f"{is_(node_id, scene)} left {state_in_words(state.opposite)}")
        for node_id in sorted(self._memory.handled):
            was_locked = node_id in mapped and State.LOCKED in mapped[node_id].states
            if was_locked and node_id in scene and State.LOCKED not in scene[node_id].states:
                yield sentence(f"{is_(node_id, scene)} left unlocked")

    def _why_out_of_reach(self, selectors: Iterable[Selector]) -> str | None:
        """Why the robot cannot get to where the map has one of the things that it did not find."""
        scene, candidates = self._scene, self._replanner.candidates()
        sought = {node_id for selector in selectors for node_id in candidates.ids(selector)}
        for node_id in self._replanner.out_of_reach(scene):
            if node_id in sought:
                site, name = scene.root(node_id).id, the(node_id, scene, placed=False)
                obstacle = Affordances(scene).obstacle(act(Verb.GOTO, site))
                unfound = f"I did not find {name}, which the map has {standing_at(site, scene)}."
                return f"{unfound} {obstacle} {self._search.report()}"
        return None

    def _not_found(self, selectors: Iterable[Selector]) -> str:
        """Such as "I found no banana and only two mugs", and where the robot looked."""
        amounts = [self._amount_found(selector) for selector in sorted(selectors, key=str)]
        return f"I found {listed(amounts)}. {self._search.report(self._search.gone)}"

    def _amount_found(self, selector: Selector) -> str:
        scene = self._scene
        found = 0
        for node_id in filter(scene.site, self._replanner.candidates().ids(selector)):
            if scene[node_id].kind is not Kind.OBJECT or node_id in self._memory.seen:
                found += 1
        name = noun(selector, plural=found > 1, scene=scene)
        if found:
            return f"only {number(found)} {name}"
        is_proper_name = name[:1].isupper()
        return f"no sign of {name}" if is_proper_name else f"no {name}"


def ways_found_shut(memory: Memory) -> list[str]:
    """A sentence for each way that the run has found blocked or locked."""
    mapped, scene = memory.map, memory.scene
    sentences = []
    for one, other in sorted(scene.floor.blocked - mapped.floor.blocked):
        ends = f"{the(one, scene)} and {the(other, scene)}"
        sentences.append(f"I found the way between {ends} blocked.")
    for door in scene.doors:
        was_locked = door in mapped and State.LOCKED in mapped[door].states
        if State.LOCKED in scene[door].states and not was_locked:
            sentences.append(f"I found {the(door, scene)} locked.")
    return sentences


def _stop(outcome: Outcome, *sentences: str) -> Stop:
    return Stop(outcome, " ".join(sentences))
