"""A grounding in the making: the nodes chosen so far, and what it will cost to use them."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from rpds import HashTrieMap, HashTrieSet, List

from lookplangraph.planners.goal.conditions import Condition, GoalStage, Sweep
from lookplangraph.scene.formulas.tree import Selector


class Chosen(NamedTuple):
    """A node, with the selector that it was picked for."""

    node_id: str
    selector: Selector


Note = Condition | Chosen | Sweep


class PartialBinding(NamedTuple):
    """Immutable, so that a search can go back to an earlier one. Drafts share their structure."""

    cost: float
    site: str
    """Where the agent will be."""
    moved: HashTrieMap[str, str] = HashTrieMap()
    """The site of each object that will have been moved."""
    conditions: HashTrieMap[tuple[Hashable, str], tuple[Condition, ...]] = HashTrieMap()
    """By stage and subject."""
    notes: List[tuple[Hashable, Note]] = List()
    """All that the stages need, the latest first."""
    earlier: tuple[Hashable, ...] = ()
    """The keys of the stages before the last, in order."""
    claims: HashTrieSet[tuple[object, str]] = HashTrieSet()
    """The nodes already used for each count or matching."""

    def noting(self, stage: Hashable, note: Note) -> PartialBinding:
        """With one more thing that a stage needs."""
        return self._replace(notes=self.notes.push_front((stage, note)))

    def paying(self, cost: float) -> PartialBinding:
        """With a higher cost."""
        return self._replace(cost=self.cost + cost)

    def moving(self, item: str) -> PartialBinding:
        """With an item left where the agent is."""
        return self._replace(moved=self.moved.insert(item, self.site))

    def stages(self) -> list[GoalStage]:
        """The ground goal: what must hold at each moment, in order."""
        stages = {key: GoalStage(key) for key in (*self.earlier, None)}
        for key, note in reversed(list(self.notes)):
            if isinstance(note, Condition):
                stages[key].conditions.append(note)
            elif isinstance(note, Chosen):
                stages[key].chosen[note.node_id] = note.selector
            else:
                stages[key].sweeps.append(note)
        return list(stages.values())
