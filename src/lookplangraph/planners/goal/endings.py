"""How an episode ends, and the words for what was not found, reached or put back."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from lookplangraph.memory import Memory
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.planners.goal.conditions import Control, Stage, Sweep
from lookplangraph.planners.goal.facilities import Facilities
from lookplangraph.planners.goal.failures import CutShortError, StuckError, TooHardError
from lookplangraph.planners.goal.grounding.candidates import Candidates
from lookplangraph.planners.goal.outlook import Outlook
from lookplangraph.planners.goal.search.search import Search
from lookplangraph.planners.goal.verdict import Findings, conclude, doubts, listed
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.goals.wording import noun
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, State


class Endings:
    def __init__(self, memory: Memory, outlook: Outlook, search: Search) -> None:
        self._memory, self._outlook, self._search = memory, outlook, search
        self.findings = Findings()

    def weigh(self, stage: Stage) -> None:
        """Note what the looks and the actions have left open about a finished stage."""
        scene = self._outlook.scene()
        candidates = self._outlook.candidates(scene)
        self.findings.doubts += map(str, doubts(self._memory, stage))
        self.findings.weigh_filters(self._memory, stage, candidates)
        for sweep in dict.fromkeys(stage.sweeps):
            barred = self._search.sweeps.barred(sweep, candidates)
            self.findings.doubts += (f"what is at {spot}" for spot in barred)
            self.findings.limits += self._search.sweeps.limits(sweep, candidates)
            if sweep.within is None:
                self.findings.lacking += self._lacking_members(sweep, scene, candidates)

    def on_the_evidence(self, success: str) -> Stop:
        stop = conclude(self.findings, success)
        return stop if stop.outcome is Outcome.DONE else _adding(stop, self._troubles())

    def worn_out(self) -> Stop:
        return Stop(Outcome.GAVE_UP, f"Too much failed. {self._outlook.setbacks[-1]}")

    def cut_short(self, error: CutShortError, sought: Iterable[Selector]) -> Stop:
        return Stop(Outcome.NOT_FOUND, f"{error} {self._not_found(sought)}")

    def stuck(self, error: StuckError) -> Stop:
        """There is no plan. That is `impossible` only if nothing went wrong on the way."""
        if self._outlook.setbacks:
            return _adding(Stop(Outcome.GAVE_UP, "No other way was found."), self._troubles())
        exhausted, changes = self._outlook.progress.exhausted, _building_changes(self._memory)
        beyond_reach = self._beyond_reach(exhausted)
        if exhausted and not beyond_reach:
            some_would_not_do = any(map(self._outlook.candidates().existing, exhausted))
            why_not = [str(error)] if some_would_not_do else []
            return _adding(Stop(Outcome.NOT_FOUND, self._not_found(exhausted)), why_not + changes)
        if not exhausted and isinstance(error, TooHardError):
            return Stop(Outcome.GAVE_UP, f"No plan was found among the choices tried. {error}")
        outcome = Outcome.GAVE_UP if changes else Outcome.IMPOSSIBLE
        return _adding(Stop(outcome, beyond_reach or str(error)), changes)

    def signed_off(self, stop: Stop) -> Stop:
        return _adding(stop, _left_changed(self._memory, self._outlook.progress.resting))

    def _lacking_members(self, sweep: Sweep, scene: Scene, candidates: Candidates) -> list[str]:
        missing = [n for n in candidates.ids(sweep.selector) if scene.site(n) is None]
        if missing:
            sentence = f"The rest is done, but {listed(missing)} could not be found."
            return [sentence, self._search.report(missing)]
        has_members = any(map(scene.site, candidates.in_any_state(sweep.selector)))
        if sweep.demands_members and not has_members:
            return [f"Found no {noun(sweep.selector)}.", self._search.report()]
        return []

    def _troubles(self) -> list[str]:
        return [*self._outlook.setbacks[-1:], *_building_changes(self._memory)]

    def _beyond_reach(self, selectors: Iterable[Selector]) -> str | None:
        """Why the robot cannot get to where the map has one of the things that it did not find."""
        scene, candidates = self._memory.scene, self._outlook.candidates()
        meant = {node_id for selector in selectors for node_id in candidates.ids(selector)}
        for node_id in self._outlook.out_of_bounds(scene):
            if node_id in meant:
                site = scene.root(node_id).id
                obstacle = Facilities(scene).obstacle(act(Verb.GOTO, site))
                unfound = f"{node_id} was not found, and the map has it at {site}."
                return f"{unfound} {obstacle} {self._search.report()}"
        return None

    def _not_found(self, selectors: Iterable[Selector]) -> str:
        """Such as "Found no banana and only 2 mugs", and where the robot looked."""
        amounts = " and ".join(map(self._amount_found, sorted(selectors, key=str)))
        return f"Found {amounts}. {self._search.report(self._search.gone)}"

    def _amount_found(self, selector: Selector) -> str:
        scene, seen = self._memory.scene, self._memory.seen
        placed = filter(scene.site, self._outlook.candidates().ids(selector))
        found = [n for n in placed if scene[n].kind is not Kind.OBJECT or n in seen]
        if not found:
            return f"no {noun(selector)}"
        return f"only {len(found)} {noun(selector, plural=len(found) > 1)}"


def shut_ways(memory: Memory) -> Iterator[str]:
    """A sentence for each way that the episode has found blocked or locked."""
    mapped, scene = memory.map, memory.scene
    for a, b in sorted(scene.floor.blocked - mapped.floor.blocked):
        yield f"The way between {a} and {b} was found blocked."
    for door in scene.doors:
        was_locked = door in mapped and State.LOCKED in mapped[door].states
        if State.LOCKED in scene[door].states and not was_locked:
            yield f"{door} was found locked."


def _building_changes(memory: Memory) -> list[str]:
    """What the episode has shown to be in the way or gone, where the map had it otherwise."""
    mapped, scene, sentences = memory.map, memory.scene, list(shut_ways(memory))
    moved = [a for a in mapped.assets if a in scene and scene[a].parent != mapped[a].parent]
    if moved:
        sentences.append(listed([f"{a} is no longer in {mapped[a].parent}" for a in moved]) + ".")
    return sentences


def _left_changed(memory: Memory, resting: Mapping[Control, State]) -> Iterator[str]:
    """The doors, switches and locks that the robot worked and could not restore."""
    scene = memory.scene
    for (node_id, _), state in resting.items():
        if node_id in scene and state.opposite in scene[node_id].states:
            yield f"{node_id} is left {words(state.opposite)}."
    for node_id in sorted(memory.handled):
        was_locked = node_id in memory.map and State.LOCKED in memory.map[node_id].states
        if was_locked and node_id in scene and State.LOCKED not in scene[node_id].states:
            yield f"{node_id} is left unlocked."


def _adding(stop: Stop, sentences: Iterable[str]) -> Stop:
    return replace(stop, message=" ".join([stop.message, *sentences]))
