"""Ranks the readings of one sentence, and decides whether to act, to ask or to give up.

Each markup that was drawn is a vote for its reading. A logistic model, fitted at sites that no
network was trained on, turns the votes and the other evidence into the chance that one is right.
"""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lookplangraph.knowledge.enumerations import Ability, State
from lookplangraph.language.confirmation import is_grave, offer
from lookplangraph.language.drafts import wanted_facts
from lookplangraph.language.reader.coverage import Coverage
from lookplangraph.language.readings import (
    Ban,
    Conditional,
    Doubt,
    Reading,
    Request,
    Undo,
    requests_in,
    with_each_request,
)
from lookplangraph.scene.goals import (
    Amount,
    Fact,
    Goal,
    Not,
    Predicate,
    holds,
    matching,
    selectors,
    walk,
)
from lookplangraph.scene.graph import Scene

WEIGHTS = Path(__file__).with_name("calibration.json")
ACTING = (Request, Conditional, Undo)

_SPOILT_WEIGHT = 0.25
"""A markup that makes no sense says less against a reading than a rival reading does."""
_GRAVE = 0.5
"""For a grave act, only this share of the usual doubt is allowed."""
_NAMING = 0.6
"""The matcher judges each node alone, so it underrates a map's best. This power makes up for it."""
_WORTH_OFFERING, _WORTH_ASKING = 0.03, 0.15
"""The shares at which a request is an option, and at which it is reason enough for a question."""
_MAJORITY = 0.5
"""Below this share, a request for a thing that no one has heard of is taken for a misreading."""
_WORTH_KEEPING = 0.15
"""A ban costs little, so it is kept if this share of a request's votes have it."""
_MAX_OPTIONS = 3


class Evidence(NamedTuple):
    """What speaks for or against a reading. The calibration has a weight for each."""

    votes: float
    """The log odds of its share of the votes."""
    lead: float
    """The log odds of its share of the votes for readings that act."""
    inert: float
    """The share of the readings that ask for nothing, such as remarks and questions."""
    mentioned: float
    """Whether a thing on the map was named and then left out."""
    spare_words: float
    facts: float
    told: float


@dataclass(frozen=True)
class Ranked:
    """A reading, with its share of the votes and the account of its likeliest markup."""

    reading: Reading
    share: float
    account: Coverage


@dataclass
class Votes:
    """The votes on one sentence."""

    scene: Scene
    hints: int = 0
    """How many of the markups want something without naming it."""
    _counts: Counter[Hashable] = field(default_factory=Counter)
    _first: dict[Hashable, tuple[Reading, Coverage]] = field(default_factory=dict)
    _bans: dict[Hashable, Counter[Ban]] = field(default_factory=lambda: defaultdict(Counter))
    _faults: Counter[str] = field(default_factory=Counter)

    def cast(self, reading: Reading, account: Coverage, times: int) -> None:
        """Count a markup's draws for its reading."""
        gist = self.gist(reading)
        self._first.setdefault(gist, (reading, account))
        self._counts[gist] += times
        bans = (ban for request in requests_in(reading) for ban in request.bans)
        self._bans[gist].update(dict.fromkeys(bans, times))

    def spoil(self, fault: str, times: int) -> None:
        """Count the draws of a markup that makes no sense."""
        self._faults[fault] += times

    @property
    def is_a_hint(self) -> bool:
        """Whether enough of the markups are hints for a guess to be worth offering."""
        return self.hints >= _WORTH_ASKING * (self._counts.total() + self._faults.total())

    def ranked(self) -> list[Ranked]:
        """The distinct readings, the likeliest first."""
        total = self._counts.total() + _SPOILT_WEIGHT * self._faults.total()
        return [
            Ranked(self._merged(gist), count / total, self._first[gist][1])
            for gist, count in self._counts.most_common()
            if count / total >= _WORTH_OFFERING
        ]

    def evidence(self, ranked: Ranked) -> Evidence:
        """The inputs of the calibration, for a reading that acts."""
        requests = requests_in(ranked.reading)
        others = [each for each in self.ranked() if each.account is not ranked.account]
        rivals = sum(each.share for each in others if isinstance(each.reading, ACTING))
        inert = (each.share for each in others if not isinstance(each.reading, (*ACTING, Doubt)))
        return Evidence(
            votes=_log_odds(ranked.share),
            lead=_log_odds(ranked.share / (ranked.share + rivals)),
            inert=sum(inert),
            mentioned=min(1, ranked.account.mentioned()),
            spare_words=math.log1p(len(ranked.account.spare)),
            facts=math.log(sum(len(wanted_facts(request.goal)) for request in requests) or 1),
            told=any(request.told for request in requests),
        )

    def chance(self, ranked: Ranked) -> float:
        """That a reading which acts is right, both in its markup and in each of its names."""
        weights = _weights()
        weighed = (weights[name] * value for name, value in self.evidence(ranked)._asdict().items())
        naming = math.prod(request.naming for request in requests_in(ranked.reading))
        return naming**_NAMING / (1 + math.exp(-weights["bias"] - sum(weighed)))

    def verdict(self, bar: float) -> Reading:
        """The best reading, if its chance reaches the bar or it does nothing; else a question."""
        ranked = self.ranked()
        ranked = [
            each for each in ranked if each.share >= _MAJORITY or self._is_mapped(each.reading)
        ]
        acting = [each for each in ranked if isinstance(each.reading, ACTING)]
        best = ranked[0] if ranked else None
        if best and best in acting[:1] and self._may_act_on(best, bar):
            return with_each_request(best.reading, learned={})  # No one has said what was meant.
        if best and isinstance(best.reading, Request) and best.reading.beyond:
            return with_each_request(best.reading, sure=False)  # The rest is offered in any case.
        if best and best not in acting and best.share >= _WORTH_ASKING:
            is_rivalled = bool(acting) and acting[0].share >= _WORTH_ASKING
            if not is_rivalled or (isinstance(best.reading, Doubt) and best.reading.options):
                return best.reading
        if acting:
            return offer([each.reading for each in acting[:_MAX_OPTIONS]], self.scene)
        faults = [fault for fault, _ in self._faults.most_common()]
        return Doubt(faults[0] if faults else "That is not clear. Say it another way.")

    def drops_something(self, ranked: Ranked) -> bool:
        """Whether the plain accounting of words finds fault with a reading."""
        requests = [request for request in requests_in(ranked.reading) if not request.told]
        facts = (fact for request in requests for fact in wanted_facts(request.goal))
        chosen = (t for fact in facts for t in fact.terms[:1] if t.amount is Amount.THE)
        choices = (matching(term.selector, self.scene) for term in chosen)
        is_open = any(map(ranked.account.leaves_a_choice, choices))
        return is_open or bool(requests and ranked.account.dropped(ranked.reading))

    def _is_mapped(self, reading: Reading) -> bool:
        named = (name for request in requests_in(reading) for name in selectors(request.goal))
        is_known = self.scene.domain.classes.is_known
        return all(is_known(name.names[0]) or matching(name, self.scene) for name in named)

    def _may_act_on(self, ranked: Ranked, bar: float) -> bool:
        reading = ranked.reading  # People seldom ask for what is so already.
        is_idle = isinstance(reading, Request) and holds(reading.goal, [self.scene])
        if is_idle or is_grave(reading, self.scene):
            bar = 1 - (1 - bar) * _GRAVE
        is_sure = all(request.sure for request in requests_in(ranked.reading))
        return is_sure and self.chance(ranked) >= bar and not self.drops_something(ranked)

    def _merged(self, gist: Hashable) -> Reading:
        """The likeliest reading with this gist, and what the others forbid besides."""
        least, (reading, _) = _WORTH_KEEPING * self._counts[gist], self._first[gist]
        others = [ban for ban, n in self._bans[gist].items() if n >= least and not ban.sparing]
        own = [ban for request in requests_in(reading) for ban in request.bans]
        return with_each_request(reading, bans=tuple(dict.fromkeys([*own, *others])))

    def gist(self, reading: Reading | None) -> Hashable:
        """What two readings share if the robot would do much the same for either."""
        match reading:
            case Request(goal):
                return frozenset(self._facts(goal)), bool(reading.beyond)
            case Conditional(claims, then, otherwise):
                return claims, self.gist(then), self.gist(otherwise)
            case Doubt(impossible=True):
                return Doubt
            case Doubt(options=options) if options:
                return frozenset(options)
        return reading

    def _facts(self, goal: Goal) -> list[Hashable]:
        negated = {inner for part in walk(goal) if isinstance(part, Not) for inner in walk(part)}
        facts = [part for part in walk(goal) if isinstance(part, Fact)]
        wanted = [fact for fact in facts if fact not in negated]
        implied = [Fact(State.COLD, f.terms[:1]) for f in wanted if self._is_in(f, Ability.COOL)]
        for ability, state in ((Ability.HEAT, State.HOT), (Ability.WASH, State.CLEAN)):
            treated = [fact.terms[0] for fact in wanted if fact.predicate is state]
            implied += [f for f in wanted if f.terms[0] in treated and self._is_in(f, ability)]
        return [(self._fact(fact), fact in negated) for fact in facts if fact not in implied]

    def _is_in(self, fact: Fact, ability: Ability) -> bool:
        if fact.predicate is not Predicate.INSIDE:
            return False
        return any(ability in n.can for n in matching(fact.terms[1].selector, self.scene))

    def _fact(self, fact: Fact) -> Hashable:
        meant = [frozenset(n.id for n in matching(t.selector, self.scene)) for t in fact.terms]
        terms = [
            (ids or term.selector, term.universal and len(ids) != 1, term.count)
            for term, ids in zip(fact.terms, meant, strict=True)
        ]
        is_to_the_user = len(meant) > 1 and meant[1] == {self.scene.user or self.scene.user_at}
        if is_to_the_user and fact.predicate is not Predicate.INSIDE:
            return Predicate.DELIVERED, terms[0]
        return Predicate.AT if len(terms) > 1 else fact.predicate, *terms


def _log_odds(chance: float) -> float:
    """Smoothed, so that certainty counts for no more than 64 draws can show."""
    return math.log((chance + 0.02) / (1.02 - chance))


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))
