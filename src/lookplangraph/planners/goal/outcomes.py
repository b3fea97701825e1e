"""How an episode ends, and the words for what was not found, reached or put back."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from lookplangraph.memory import Memory
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.binding.binder import TOO_FEW
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.conditions import Control, GoalStage, Sweep
from lookplangraph.planners.goal.errors import NoPlanError, PlanningLimitError, SearchStoppedError
from lookplangraph.planners.goal.object_search.search import Search
from lookplangraph.planners.goal.regression.plan_builder import PlanBuilder
from lookplangraph.planners.goal.replanning import Replanner
from lookplangraph.planners.goal.verdict import Findings, conclude, doubts
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.goals.description import noun
from lookplangraph.scene.node import Kind, State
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


class OutcomeReporter:
    """Collects what the stages of a goal leave open, and turns it into an outcome and a message."""

    def __init__(self, memory: Memory, outlook: Replanner, search: Search) -> None:
        self._memory, self._scene = memory, memory.scene
        self._outlook, self._search = outlook, search
        self.findings = Findings()
        self.remarks: list[str] = []
        """What the robot did that was not asked for, and that the user should know."""

    def weigh(self, stage: GoalStage) -> None:
        """Note what the looks and the actions have left open about a finished stage."""
        plan = self._outlook.empty_plan()
        candidates = self._outlook.candidates(plan.scene)
        self.findings.doubts += (d.in_words(self._scene) for d in doubts(self._memory, stage))
        self.findings.weigh_filters(self._memory, stage, candidates)
        for sweep in dict.fromkeys(stage.sweeps):
            if sweep.within is None:
                self.findings.lacking += self._lacking_members(sweep, candidates)
            self._weigh_coverage(sweep, plan, candidates)

    def on_the_evidence(self, success: str) -> Stop:
        """The end of a goal whose every stage has been weighed."""
        stop = conclude(self.findings, success)
        return stop if stop.outcome is Outcome.DONE else _adding(stop, self._troubles())

    def worn_out(self) -> Stop:
        """The end after too many skills have been given up."""
        return Stop(Outcome.GAVE_UP, f"Too much failed. {self._outlook.setbacks[-1]}")

    def cut_short(self, error: SearchStoppedError, sought: Iterable[Selector]) -> Stop:
        """The end of a search that a limit or the user has stopped."""
        return Stop(Outcome.NOT_FOUND, f"{error} {self._not_found(sought)}")

    def stuck(self, error: NoPlanError) -> Stop:
        """There is no plan. That is `impossible` only if nothing went wrong on the way."""
        if self._outlook.setbacks:
            return _adding(Stop(Outcome.GAVE_UP, "I found no other way."), self._troubles())
        exhausted, changes = self._outlook.progress.exhausted, _building_changes(self._memory)
        beyond_reach = self._beyond_reach(exhausted)
        if exhausted and not beyond_reach:
            some_would_not_do = any(map(self._outlook.candidates().existing, exhausted))
            is_news = some_would_not_do and not str(error).startswith(TOO_FEW)
            why_not = [str(error)] if is_news else []
            return _adding(Stop(Outcome.NOT_FOUND, self._not_found(exhausted)), why_not + changes)
        if not exhausted and isinstance(error, PlanningLimitError):
            return Stop(Outcome.GAVE_UP, f"I found no plan among the choices I tried. {error}")
        outcome = Outcome.GAVE_UP if changes else Outcome.IMPOSSIBLE
        return _adding(Stop(outcome, beyond_reach or str(error)), changes)

    def signed_off(self, stop: Stop) -> Stop:
        """An ending, with what the robot has moved aside and what it could not restore."""
        left_changed = _left_changed(self._memory, self._outlook.progress.resting)
        return _adding(stop, [*dict.fromkeys(self.remarks), *left_changed])

    def _weigh_coverage(self, sweep: Sweep, plan: PlanBuilder, candidates: Candidates) -> None:
        """A sweep that had to leave out any place proves nothing, so the outcome is not `done`."""
        scene, search, findings = self._scene, self._search, self.findings
        things = noun(sweep.selector, plural=True, scene=scene)
        if unsearched := search.unsearched(plan, sweep, candidates):
            where = several(dict.fromkeys(unsearched), scene)
            findings.lacking.append(f"I could not search {where}, so there may be more {things}.")
            return
        if search.may_have_overlooked(sweep, candidates):
            findings.limits.append(f"The pictures may not show all {things}.")
        if search.unsurveyed(sweep, candidates):
            findings.limits.append("I looked only at the furniture that the map has.")

    def _lacking_members(self, sweep: Sweep, candidates: Candidates) -> list[str]:
        scene = candidates.scene
        if missing := [n for n in candidates.ids(sweep.selector) if scene.site(n) is None]:
            unfound = f"The rest is done, but I could not find {several(missing, scene)}."
            return [unfound, self._search.report(missing)]
        has_members = any(map(scene.site, candidates.in_any_state(sweep.selector)))
        if sweep.demands_members and not has_members:
            return [f"I found no {noun(sweep.selector, scene=scene)}.", self._search.report()]
        return []

    def _troubles(self) -> list[str]:
        return [*self._outlook.setbacks[-1:], *_building_changes(self._memory)]

    def _beyond_reach(self, selectors: Iterable[Selector]) -> str | None:
        """Why the robot cannot get to where the map has one of the things that it did not find."""
        scene, candidates = self._scene, self._outlook.candidates()
        meant = {node_id for selector in selectors for node_id in candidates.ids(selector)}
        for node_id in self._outlook.out_of_bounds(scene):
            if node_id in meant:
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
        scene, seen = self._scene, self._memory.seen
        placed = filter(scene.site, self._outlook.candidates().ids(selector))
        found = [n for n in placed if scene[n].kind is not Kind.OBJECT or n in seen]
        if not found:
            is_proper = noun(selector, scene=scene)[:1].isupper()
            return f"no {'sign of ' * is_proper}{noun(selector, scene=scene)}"
        return f"only {number(len(found))} {noun(selector, len(found) > 1, scene)}"


def shut_ways(memory: Memory) -> Iterator[str]:
    """A sentence for each way that the run has found blocked or locked."""
    mapped, scene = memory.map, memory.scene
    for a, b in sorted(scene.floor.blocked - mapped.floor.blocked):
        yield f"I found the way between {the(a, scene)} and {the(b, scene)} blocked."
    for door in scene.doors:
        was_locked = door in mapped and State.LOCKED in mapped[door].states
        if State.LOCKED in scene[door].states and not was_locked:
            yield f"I found {the(door, scene)} locked."


def _building_changes(memory: Memory) -> list[str]:
    """What the run has shown to be in the way or gone, where the map had it otherwise."""
    mapped, scene, sentences = memory.map, memory.scene, list(shut_ways(memory))
    moved = [a for a in mapped.assets if a in scene and scene[a].parent != mapped[a].parent]
    if moved:
        sentences.append(f"The map has {several(moved, mapped)} in the wrong room.")
    return sentences


def _left_changed(memory: Memory, resting: Mapping[Control, State]) -> Iterator[str]:
    """The doors, switches and locks that the robot worked and could not restore."""
    scene = memory.scene
    for (node_id, _), state in resting.items():
        if node_id in scene and state.opposite in scene[node_id].states:
            yield sentence(f"{is_(node_id, scene)} left {state_in_words(state.opposite)}")
    for node_id in sorted(memory.handled):
        was_locked = node_id in memory.map and State.LOCKED in memory.map[node_id].states
        if was_locked and node_id in scene and State.LOCKED not in scene[node_id].states:
            yield sentence(f"{is_(node_id, scene)} left unlocked")


def _adding(stop: Stop, sentences: Iterable[str]) -> Stop:
    return replace(stop, message=" ".join([stop.message, *sentences]))
