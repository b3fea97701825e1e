"""A skill as data: what it takes, needs and gives. The built-in ones and a site's are alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from lookplangraph.scene.actions import Verb
from lookplangraph.scene.formulas.tree import Goal, Predicate, Selector, rewrite
from lookplangraph.scene.node import Ability, Kind, State


class Atom(NamedTuple):
    """One plain fact, about a skill's parameters or about particular nodes."""

    predicate: Predicate | State
    names: tuple[str, ...]
    positive: bool = True

    def __str__(self) -> str:
        fact = f"{self.predicate}({', '.join(self.names)})"
        return fact if self.positive else f"not {fact}"


@dataclass(frozen=True)
class Parameter:
    """What a skill takes. A node must meet all that is given."""

    name: str
    cls: str | None = None
    can: frozenset[Ability] = frozenset()
    kinds: frozenset[Kind] = frozenset(Kind)

    @property
    def wanted(self) -> str:
        """Such as "cup" or "thing that can brew"."""
        noun = self.cls or (min(self.kinds) if len(self.kinds) == 1 else "thing")
        return f"{noun} that can {' and '.join(sorted(self.can))}" if self.can else noun


@dataclass(frozen=True)
class Skill:
    """An action schema: the parameters that it takes, its preconditions and its effects."""

    verb: Verb
    takes: tuple[Parameter, ...]
    needs: Goal | None
    required: tuple[Atom, ...]
    """The plain facts among the needs."""
    further: Goal | None
    """The rest of the needs: alternatives, amounts and filters."""
    gives: tuple[Atom, ...]
    says: tuple[str, ...] = ()
    seconds: float | None = None
    confirm: bool = False
    """Whether a spoken request that needs this skill is read back and confirmed first."""
    by: Verb | None = None
    """For a treatment, the skill that starts it when it is used on the appliance."""
    by_hand: bool = False
    """Whether the robot must reach what the skill takes last, behind any door."""

    def bind(self, atoms: Iterable[Atom], args: Sequence[str]) -> list[Atom]:
        """The same facts about the nodes that an action names."""
        index = self._index
        return [
            Atom(predicate, tuple([args[index[name]] for name in names]), positive)
            for predicate, names, positive in atoms
        ]

    def needs_of(self, args: Sequence[str]) -> Goal | None:
        """All the needs, as a goal about exactly these nodes."""
        return self.about(self.needs, args) if self.needs else None

    def about(self, goal: Goal, args: Sequence[str]) -> Goal:
        """A goal over the parameters, as one about the nodes that an action names."""

        def bound(selector: Selector) -> Selector:
            if not all(name in self._index for name in selector.names):
                return selector
            ids = tuple(args[self._index[name]] for name in selector.names)
            return replace(selector, names=ids, exact=True)

        return rewrite(goal, bound)

    @cached_property
    def fills_hand(self) -> bool:
        """Whether it leaves the robot holding something, and so needs an empty hand."""
        return any(atom.predicate is Predicate.HOLDING for atom in self.gives)

    @cached_property
    def _index(self) -> dict[str, int]:
        return {parameter.name: index for index, parameter in enumerate(self.takes)}
