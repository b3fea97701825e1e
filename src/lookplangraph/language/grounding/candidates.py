"""A candidate is a node that a name may mean, with a score. This file picks the leading ones."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from lookplangraph.language.grounding.name_fit import EXACT, GUESS, LEARNT, NameFit
from lookplangraph.language.grounding.qualifiers import Agreement, Qualifier, QualifierKind
from lookplangraph.language.grounding.roles import Role
from lookplangraph.scene.node import Node

AGREEMENT_SCORES = {
    Agreement.CONFIRMED: 0.3,
    Agreement.NEARBY: 0.2,
    Agreement.LOOSE: 0,
    Agreement.UNSURE: -0.2,
    Agreement.DENIED: -1,
}
"""What a qualifier adds to a score. The class that a name gives counts for at most 1."""
CLOSE = 0.11
"""Two scores that are nearer than this differ by no whole piece of evidence."""
_TIE = 0.004
"""Two scores that are nearer than this are equal."""
_ALIKE = 0.16
"""How much worse a node's class may fit, and the node still make up a count."""


@dataclass
class Candidate:
    """A node that a name may mean, with the evidence for it."""

    node: Node
    fit: NameFit
    score: float
    agreements: dict[Qualifier, Agreement] = field(default_factory=dict)
    """How the map agrees with each qualifier of the name."""
    chance: float = 1
    """The matcher's chance that the node is meant, where the map's own words did not settle it."""

    @property
    def agreement(self) -> Agreement:
        """The worst of its agreements."""
        return max(self.agreements.values(), default=Agreement.CONFIRMED)

    @property
    def is_plausible(self) -> bool:
        """Whether the map bears out every word of the name that matters."""
        return self.agreement <= Agreement.LOOSE

    @property
    def is_guess(self) -> bool:
        """Whether it is only good enough to be offered in a question."""
        return self.fit.basis <= GUESS

    @property
    def is_named(self) -> bool:
        """Whether the words themselves give its class, with no help from the matcher."""
        return self.fit.basis > LEARNT

    @property
    def evidence(self) -> float:
        """The part of the score that comes from qualifiers and context, and not from its class."""
        return self.score - self.fit.score

    def unsure_words(self) -> list[Qualifier]:
        """The plain words that the map neither says nor denies, which the matcher may judge."""
        return [
            qualifier
            for qualifier, agreement in self.agreements.items()
            if qualifier.kind is QualifierKind.WORD and agreement is Agreement.UNSURE
        ]


def exact_candidate(node: Node) -> Candidate:
    """A candidate that is beyond doubt."""
    return Candidate(node, NameFit(EXACT), EXACT)


def score_of(agreements: Collection[Agreement]) -> float:
    """What the agreements of a name's qualifiers add to its score. Each further one counts less."""
    total = sum(AGREEMENT_SCORES[agreement] for agreement in agreements)
    return total / math.sqrt(len(agreements) or 1)


def ranked(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The candidates in order of score, the best first."""
    return sorted(candidates, key=lambda candidate: -candidate.score)


def nodes_of(candidates: Iterable[Candidate]) -> list[Node]:
    """The node of each candidate."""
    return [candidate.node for candidate in candidates]


def leaders(candidates: list[Candidate], role: Role) -> list[Candidate]:
    """The candidates that tie for first place, or more if the role needs a number of them.

    For a group, these are all that the name plainly covers.
    """
    if role.group:
        return _members(candidates)
    best = ranked(candidates)[0]
    tied = [each for each in candidates if each.score > best.score - _TIE]
    if len(tied) >= role.count:
        return tied
    as_well_described = [each for each in candidates if each.agreement <= best.agreement]
    same_class = [each for each in as_well_described if each.node.cls == best.node.cls]
    if len(same_class) >= role.count:
        return same_class
    return [each for each in as_well_described if each.fit.score > best.fit.score - _ALIKE]


def _members(candidates: list[Candidate]) -> list[Candidate]:
    """The candidates of any class that the qualifiers and the context speak for the most."""
    best_agreement = min(each.agreement for each in candidates)
    worst_allowed = max(best_agreement, Agreement.NEARBY)
    agreeing = [each for each in candidates if each.agreement <= worst_allowed]
    most_evidence = max(each.evidence for each in agreeing)
    return [each for each in agreeing if each.evidence > most_evidence - CLOSE]
