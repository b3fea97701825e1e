"""Puts readings to the user in plain words, for them to choose among."""

from collections.abc import Sequence

from lookplangraph.language.lexicon import DISPOSALS
from lookplangraph.language.readings import (
    Conditional,
    Doubt,
    Reading,
    Request,
)
from lookplangraph.language.wording import in_words
from lookplangraph.scene.goals import Fact, matching, walk
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import State

NONE_OF_THESE = "none of these"
DECLINED = Doubt("Nothing was done. Say it another way.")


def offer(readings: Sequence[Reading], scene: Scene | None = None) -> Doubt:
    options: dict[str, Reading] = {}
    for reading in readings:
        options.setdefault(in_words(reading, scene), reading)
    question = "Is this what you want?" if len(options) == 1 else "Which do you want?"
    options[NONE_OF_THESE] = DECLINED
    return Doubt(question, options=tuple(options), settle=options.__getitem__)


def requests_in(reading: Reading) -> list[Request]:
    if isinstance(reading, Conditional):
        return [branch for branch in (reading.then, reading.otherwise) if branch]
    return [reading] if isinstance(reading, Request) else []


def cannot_be_undone(reading: Reading, scene: Scene) -> bool:
    """Whether it would heat something, switch something off or throw something away."""
    facts = [f for r in requests_in(reading) for f in walk(r.goal) if isinstance(f, Fact)]
    targets = [
        node for f in facts for term in f.terms[1:] for node in matching(term.selector, scene)
    ]
    is_a = scene.domain.classes.is_a
    return any(fact.predicate in (State.HOT, State.TURNED_OFF) for fact in facts) or any(
        is_a(node.cls, disposal) for node in targets for disposal in DISPOSALS
    )
