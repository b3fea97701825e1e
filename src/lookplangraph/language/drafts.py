"""A draft is a reading in the speaker's words, not yet matched to a scene.

Its names are whole phrases (`peter_s_red_mug`), and it may use the few extra forms below.
"""

from dataclasses import dataclass

from lookplangraph.scene.goals import And, From, Goal, Like, Term, Then, Was

STORAGE = "its_place"
"""As a destination: wherever such a thing is kept."""
SURFACE = "somewhere"
"""As a destination: any furniture, to be narrowed by a landmark."""
SPEAKER = "the_speaker"


@dataclass(frozen=True)
class Near(From):
    """A preference for the node that is closest to the source, is in it, or carries it."""


@dataclass(frozen=True)
class With(From):
    """The source is the node's owner, its label or its look, or else something that it carries."""


@dataclass(frozen=True)
class Except(From):
    """Not the nodes that the source means."""


@dataclass(frozen=True)
class Made(Was):
    """In this state, which may have to be brought about: "a heated potato"."""


@dataclass(frozen=True)
class Marker(Like):
    """Says how a name is to be taken, and is no part of the grounded goal."""


WHICHEVER = Marker(("whichever",))
"""Any that fits will do: "a mug"."""
SERVING = Marker(("serving",))
"""The name is a need, and means something that would serve it."""
EXACT_NAME = Marker(("exact",))
"""The names are the scene's own ids or classes, and need no matching."""


@dataclass(frozen=True)
class Whose(Like):
    """The owner that "my", "her" or "his" stands for: a name, or `SPEAKER`."""


@dataclass(frozen=True)
class Several(Term):
    """A few: `count`, or as many as there are."""


@dataclass(frozen=True)
class Rest(Term):
    """All but `count`."""


def all_of(parts: list[Goal]) -> Goal:
    flat = (p for part in parts for p in (part.parts if isinstance(part, And) else [part]))
    unique = tuple(dict.fromkeys(flat))
    return unique[0] if len(unique) == 1 else And(unique)


def in_turn(stages: list[Goal]) -> Goal:
    return stages[0] if len(stages) == 1 else Then(tuple(stages))
