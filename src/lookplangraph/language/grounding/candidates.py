"""The nodes that a name may mean, with their scores, and which of them lead."""

import math
from dataclasses import dataclass, field

from lookplangraph.language.grounding.name_fit import (
    Fit,
)
from lookplangraph.language.grounding.qualifiers import (
    Qualifier,
    Verdict,
)
from lookplangraph.scene.node import Ability, Kind, Node

CARRYING = frozenset([Ability.SUPPORT, Ability.CONTAIN])

# What each piece of evidence adds to the score of a name, which is at most 1.
WORTH = {
    Verdict.CONFIRMED: 0.3,
    Verdict.NEARBY: 0.2,
    Verdict.LOOSE: 0,
    Verdict.UNSURE: -0.2,
    Verdict.DENIED: -1,
}
_TIE, CLOSE = 0.004, 0.11
"""Scores this near are equal; and this near, no piece of evidence lies between them."""
_ALIKE = 0.16
"""How much worse a name may fit and still make up a count."""

GUESS = 0.6
"""The basis of a fit that is good for a question, and no more."""


@dataclass(frozen=True)
class Role:
    """What the goal does with a name."""

    moved: bool = False
    destination: bool = False
    needs: frozenset[Ability] = frozenset()
    among: frozenset[str] | None = None
    """The only nodes that a site's skill can be done to."""
    group: bool = False
    """It stands for all that it fits."""
    count: int = 1

    def suits(self, node: Node) -> bool:
        """Whether a node could play this role."""
        if (self.moved and node.kind is not Kind.OBJECT) or not self.needs <= node.can:
            return False
        if self.among is not None and node.id not in self.among:
            return False
        takes_things = node.kind in (Kind.PLACE, Kind.PERSON) or bool(node.can & CARRYING)
        return takes_things or not self.destination


@dataclass
class Candidate:
    """A node that a name may mean."""

    node: Node
    fit: Fit
    score: float
    verdicts: dict[Qualifier, Verdict] = field(default_factory=dict)
    chance: float = 1
    """The matcher's, where the map's own words did not settle it."""

    @property
    def verdict(self) -> Verdict:
        """The worst that is to be said of it."""
        return max(self.verdicts.values(), default=Verdict.CONFIRMED)


def worth(verdicts: list[Verdict]) -> float:
    """What the verdicts on a name's words add to its score."""
    return sum(WORTH[verdict] for verdict in verdicts) / math.sqrt(len(verdicts) or 1)


def leaders(found: list[Candidate], role: Role) -> list[Candidate]:
    """The candidates that tie for first place; for a group, all that the name plainly covers."""
    top = max(found, key=lambda c: c.score)
    if role.group:
        best = max(min(c.verdict for c in found), Verdict.NEARBY)
        members = [c for c in found if c.verdict <= best]
        evidence = max(c.score - c.fit.score for c in members)
        return [c for c in members if c.score - c.fit.score > evidence - CLOSE]
    tied = [c for c in found if c.score > top.score - _TIE]
    as_good = [c for c in found if c.verdict <= top.verdict]
    same = [c for c in as_good if c.node.cls == top.node.cls]
    alike = [c for c in as_good if c.fit.score > top.fit.score - _ALIKE]
    return next((some for some in (tied, same) if len(some) >= role.count), alike)
