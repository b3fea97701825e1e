"""What the goal planner keeps for itself during one task. None of it is written to memory."""

from collections.abc import Hashable, Iterable, Set
from dataclasses import dataclass, field

from lookplangraph.planners.goal.conditions import Condition, Toggle
from lookplangraph.scene.formulas.tree import Selector
from lookplangraph.scene.node import State


@dataclass
class RunState:
    """The progress, failures and assumptions of one task, which each new plan must allow for."""

    seen: Set[str]
    """A live view of the objects that the robot has seen or touched."""
    literal_names: bool
    """Whether `knife` cannot yet mean a `butter_knife`, since a plain knife may still be found."""
    only_looks: bool = False
    """Whether the task is only to look. No plan then moves a thing, or leaves the rooms named."""

    has_acted: bool = False
    """Whether any action has been handed to the robot."""
    passed_stages: set[Hashable] = field(default_factory=set)
    """The keys of the goal's stages that have been reached and confirmed."""
    first_states: dict[str, frozenset[State]] = field(default_factory=dict)
    """The states that nodes had before the robot changed them."""
    final_states: dict[Toggle, State] = field(default_factory=dict)
    """The state in which to leave each door and switch that the robot has worked."""

    exhausted: set[Selector] = field(default_factory=set)
    """The selectors that have been searched for everywhere."""
    given_up: set[tuple[str, str]] = field(default_factory=set)
    """The skills that plans must do without, each with the node that it kept failing on."""
    failures: list[str] = field(default_factory=list)
    """A sentence for each time that something was given up."""

    guesses: dict[str, str] = field(default_factory=dict)
    """Where each asset or person of unknown place is supposed to be, until that has been tried."""
    not_visible: set[str] = field(default_factory=set)
    """The objects that no look could show where the map has them, so they are sought elsewhere."""
    doubted: set[Condition] = field(default_factory=set)
    """The states that memory has but no look has shown. Plans take them not to hold."""

    def give_up(self, verbs: Iterable[str], node_id: str, reason: str) -> None:
        """From now on, plan without using these skills on a node."""
        self.given_up.update((verb, node_id) for verb in verbs)
        self.failures.append(reason)

    def widen_names(self) -> bool:
        """Let names cover their narrower classes from now on. Returns false if they already do."""
        was_literal = self.literal_names
        self.literal_names = False
        return was_literal
