"""Decides `done` from what was seen and done in this episode, never from the map's word."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lookplangraph.memory import Memory
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.planners.goal.conditions import Condition, GoalStage
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Relation, State
from lookplangraph.scene.simulator import VERB_FOR
from lookplangraph.scene.wording import is_, listed, state_in_words, the

MAX_DOUBTS_TOLD = 10
"""A message names this many doubts and counts the rest, so that it stays readable."""


class UnconfirmedFact(NamedTuple):
    """Something that a stage needs, and for which there is no evidence."""

    node_id: str
    condition: Condition | None = None
    """What is unconfirmed about the node; none if it has not even been seen."""

    def in_words(self, scene: Scene) -> str:
        """As what follows "I could not confirm"."""
        if self.condition:
            return f"that {self.condition.in_words(scene)}"
        return f"where {is_(self.node_id, scene, placed=False)}"


@dataclass
class Findings:
    """What the stages of a goal have left open."""

    doubts: list[str] = field(default_factory=list)
    """Each fact that the goal needs and that nothing has shown."""
    lacking: list[str] = field(default_factory=list)
    """A sentence for each `all` that has no member, lacks a known one, or was cut short."""
    limits: list[str] = field(default_factory=list)
    """A sentence for each thing that this robot has no way to see."""
    _known_at_first: dict[str, set[State]] = field(default_factory=dict)

    def before_changing(self, memory: Memory, node_id: str) -> None:
        """Note which of a node's states have been seen, since a goal may pick it out by them."""
        if node_id not in self._known_at_first:
            states = memory.scene.domain.states.values()
            self._known_at_first[node_id] = {s for s in states if memory.evident(s, node_id)}

    def weigh_filters(self, memory: Memory, stage: GoalStage, candidates: Candidates) -> None:
        """To move "the dirty plates", the robot must have seen which are dirty.

        To switch off "all the lamps that are on" it need not, as all are now off either way.
        """
        picks = [(n, selector) for n, selector in stage.chosen.items() if selector.filters]
        swept = dict.fromkeys(sweep.selector for sweep in stage.sweeps)
        picks += [(n, s) for s in swept if s.filters for n in candidates.in_any_state(s)]
        brought_about = {(c.subject, c.state) for c in stage.conditions}
        for node_id, selector in picks:
            for state in candidates.states_in(selector):
                is_moot = selector in swept and (node_id, state.opposite) in brought_about
                if not is_moot and not self._was_seen(memory, node_id, state):
                    name = the(node_id, memory.scene, placed=False)
                    self.doubts.append(f"whether {name} was {state_in_words(state)}")

    def _was_seen(self, memory: Memory, node_id: str, state: State) -> bool:
        if node_id in self._known_at_first:
            return state in self._known_at_first[node_id]
        return memory.evident(state, node_id) or memory.scene.site(node_id) is None


def conclude(findings: Findings, success: str) -> Stop:
    """The one place where the goal planner says `done`."""
    if findings.doubts:
        all_doubts = list(dict.fromkeys(findings.doubts))
        told, untold = all_doubts[:MAX_DOUBTS_TOLD], len(all_doubts) - MAX_DOUBTS_TOLD
        told += [f"{untold} more things"] * (untold > 0)
        return Stop(Outcome.GAVE_UP, f"I could not confirm {listed(told, 'or')}.")
    if findings.lacking:
        return Stop(Outcome.NOT_FOUND, " ".join(dict.fromkeys(findings.lacking)))
    return Stop(Outcome.DONE, " ".join(dict.fromkeys([success, *findings.limits])))


def doubts(memory: Memory, stage: GoalStage) -> list[UnconfirmedFact]:
    """What stands between memory and the claim that a stage holds.

    A condition on a node that was not chosen only keeps it out of somewhere, which a sweep shows.
    """
    scene = memory.scene
    unseen = [n for n in stage.chosen if scene[n].kind is Kind.OBJECT and n not in memory.seen]

    def is_confirmed(condition: Condition) -> bool:
        needs_backing = condition.subject in stage.chosen
        return condition.holds(scene) and (not needs_backing or _is_backed(memory, condition))

    unconfirmed = [condition for condition in stage.conditions if not is_confirmed(condition)]
    return [*map(UnconfirmedFact, unseen), *(UnconfirmedFact(c.subject, c) for c in unconfirmed)]


def _is_backed(memory: Memory, condition: Condition) -> bool:
    """Whether a look or an action settled a fact. A fallible camera is no judge of switches."""
    if not memory.evident(condition.predicate, *condition.ids):
        return False
    if condition.state not in VERB_FOR or condition.subject in memory.handled:
        return True
    miss_rates = memory.looks.get((condition.subject, Relation.ONTOP), [0.0])
    return 0.0 in miss_rates
