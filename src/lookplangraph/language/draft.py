"""A draft is a goal in the speaker's words, not yet matched to a scene.

Its names are whole phrases (`peter_s_red_mug`), and it may use the few extra forms below.
"""

from dataclasses import dataclass

from lookplangraph.errors import LookPlanGraphError
from lookplangraph.scene.goals import And, From, Goal, Term, Then

STORAGE = "its_place"
"""As a destination: wherever such a thing is kept."""
SURFACE = "somewhere"
"""As a destination: any furniture, to be narrowed by a landmark."""


class NotUnderstoodError(LookPlanGraphError):
    """An instruction is unclear, or it is clear and `impossible`."""

    def __init__(self, message: str, impossible: bool = False) -> None:
        super().__init__(message)
        self.impossible = impossible


@dataclass(frozen=True)
class Near(From):
    """A preference for the node that is closest to the source, is in it, or carries it."""


@dataclass(frozen=True)
class Except(From):
    """Not the nodes that the source means."""


@dataclass(frozen=True)
class Several(Term):
    """A few: `count`, or as many as there are."""


@dataclass(frozen=True)
class Rest(Term):
    """All but `count`."""


@dataclass(frozen=True)
class Draft:
    goal: Goal
    told: bool = False
    """It comes from an account of a person's chore, so steps that mean nothing here are skipped."""


def all_of(parts: list[Goal]) -> Goal:
    flat = (p for part in parts for p in (part.parts if isinstance(part, And) else [part]))
    unique = tuple(dict.fromkeys(flat))
    return unique[0] if len(unique) == 1 else And(unique)


def in_turn(stages: list[Goal]) -> Goal:
    return stages[0] if len(stages) == 1 else Then(tuple(stages))
