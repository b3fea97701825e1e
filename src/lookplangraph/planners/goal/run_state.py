"""What the goal planner has settled in one run. None of it is written to memory."""

from collections.abc import Hashable, Set
from dataclasses import dataclass, field

from lookplangraph.planners.goal.conditions import Condition, Control
from lookplangraph.scene.formulas.tree import Selector
from lookplangraph.scene.node import State


@dataclass
class RunState:
    """What a run has settled so far, beyond what its scene shows."""

    seen: Set[str]
    """A live view of the objects that memory knows at first hand."""
    literal_names: bool
    """Whether `knife` cannot yet mean a `butter_knife`, since a plain knife may still be found."""
    exhausted: set[Selector] = field(default_factory=set)
    """The selectors that have been searched for everywhere."""
    passed: set[Hashable] = field(default_factory=set)
    """The keys of the stages that have been reached and confirmed."""
    first_states: dict[str, frozenset[State]] = field(default_factory=dict)
    """The states that nodes had before the robot changed them."""
    resting: dict[Control, State] = field(default_factory=dict)
    """The state in which to leave each door and switch that has been worked."""
    given_up: set[tuple[str, str]] = field(default_factory=set)
    """The skills that plans must do without, each with the node that it kept failing on."""
    guesses: dict[str, str] = field(default_factory=dict)
    """Where each asset or person of unknown place is supposed to be, until that has been tried."""
    unseeable: set[str] = field(default_factory=set)
    """The objects that no look could show where the map has them, so they are sought elsewhere."""
    doubted: set[Condition] = field(default_factory=set)
    """The states that memory has and no look has shown. Plans take them not to hold."""

    def widen_names(self) -> bool:
        """Let names cover their narrower classes from now on. False if they already do."""
        was_literal, self.literal_names = self.literal_names, False
        return was_literal
