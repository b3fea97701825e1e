"""The extra forms that the goal of a draft may use, and some helpers for building goals.

A draft is a reading in the speaker's words, not yet matched to a scene. Its names are whole
phrases, such as `peter_s_red_mug`. Grounding removes every form that is defined here.
"""

from dataclasses import dataclass

from lookplangraph.scene.goals import (
    And,
    From,
    Goal,
    Like,
    Selector,
    Term,
    Then,
    Was,
    joined,
    merged,
)

STORAGE = "its_place"
"""A destination that means wherever such a thing is kept."""
SURFACE = "somewhere"
"""A destination that means any furniture. A landmark narrows it down."""
SPEAKER = "the_speaker"
"""The name that stands for "me" and "here"."""


@dataclass(frozen=True)
class Near(From):
    """Prefers the node that is closest to the source, is in it, or carries it."""


@dataclass(frozen=True)
class With(From):
    """The source is the node's owner, its label or its look, or else something that it carries."""


@dataclass(frozen=True)
class Except(From):
    """Leaves out the nodes that the source means."""


@dataclass(frozen=True)
class Made(Was):
    """Asks for a state that may have to be brought about, as in "a heated potato"."""


@dataclass(frozen=True)
class Marker(Like):
    """Says how a name is to be taken, and does not describe the thing."""


WHICHEVER = Marker(("whichever",))
"""Any thing that fits will do, as in "a mug"."""
SERVING = Marker(("serving",))
"""The name is a need, and means a thing that would serve it, as in "something to drink"."""
EXACT_NAME = Marker(("exact",))
"""The names are the scene's own ids or classes, and need no matching."""


@dataclass(frozen=True)
class Whose(Like):
    """Gives the owner that "my", "her" or "his" stands for: a name, or `SPEAKER`."""


@dataclass(frozen=True)
class Several(Term):
    """Means "a few": `count` of them, or as many as there are."""


@dataclass(frozen=True)
class Rest(Term):
    """Means "the rest": all of them but `count`."""


def sources_of(said: Selector) -> list[Selector]:
    """Where a draft says that a thing is now. Landmarks and exceptions do not count."""
    return [test.source for test in said.filters if type(test) is From and not test.negated]


def states_of(said: Selector) -> list[Was]:
    """The filters by which a draft says that a thing is in some state."""
    return [test for test in said.filters if isinstance(test, Was) and not test.negated]


def all_of(parts: list[Goal]) -> Goal:
    """The conjunction of some goals, flattened and without repeats."""
    return merged(And, parts)


def in_turn(stages: list[Goal]) -> Goal:
    """The goal of reaching some stages one after another."""
    return joined(Then, stages)
