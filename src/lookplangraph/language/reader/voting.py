"""Counts the votes for the readings of one sentence, and decides whether to act, ask or give up.

Each markup that was drawn is a vote for its reading. A logistic model turns the votes and some
other evidence into the chance that a reading is right. `training/calibration.py` fits that model,
at sites that no network was trained on.
"""

import json
import math
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from lookplangraph.language.confirmation import is_grave, offer
from lookplangraph.language.reader.coverage import WordCoverage
from lookplangraph.language.reader.gist import gist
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
from lookplangraph.scene.goals import Amount, holds, matching, selectors, wanted_facts
from lookplangraph.scene.graph import Scene

WEIGHTS = Path(__file__).with_name("calibration.json")
ACTING = (Request, Conditional, Undo)
"""The readings that make the robot change something."""

_SPOILT_WEIGHT = 0.25
"""A markup that makes no sense says less against a reading than a rival reading does."""
_GRAVE_DOUBT = 0.5
"""For a grave act, only this share of the usual doubt is allowed."""
_NAMING_POWER = 0.6
"""The matcher judges each node alone, so it underrates a map's best. This power makes up for it."""
_WORTH_OFFERING = 0.03
"""With this share of the votes, a request is among the options of a question."""
_WORTH_ASKING = 0.15
"""With this share, a reading is reason enough for a question."""
_MAJORITY = 0.5
"""Below this share, a request for a thing that no one has heard of is taken for a misreading."""
_WORTH_KEEPING = 0.15
"""A ban costs little, so it is kept if this share of a request's votes have it."""
_MAX_OPTIONS = 3


class ReadingEvidence(NamedTuple):
    """What speaks for or against a reading. The logistic model has a weight for each field."""

    votes: float
    """The log odds of its share of the votes."""
    lead: float
    """The log odds of its share of the votes for readings that act."""
    inert: float
    """The share of the readings that ask for nothing, such as remarks and questions."""
    mentioned: float
    """Whether a thing on the map was named and then left out."""
    spare_words: float
    """The logarithm of one more than the number of words that it does not use."""
    facts: float
    """The logarithm of the number of facts in its goal."""
    told: float
    """Whether the sentence is a narrative."""


@dataclass(frozen=True)
class RankedReading:
    """A reading, with its share of the votes and the coverage of its likeliest markup."""

    reading: Reading
    share: float
    coverage: WordCoverage

    @property
    def acts(self) -> bool:
        """Whether it would make the robot change something."""
        return isinstance(self.reading, ACTING)


@dataclass
class _Tally:
    """The votes for all the readings of one gist. The first that was cast stands for them."""

    reading: Reading
    coverage: WordCoverage
    votes: int = 0
    bans: Counter[Ban] = field(default_factory=Counter)

    def merged(self) -> Reading:
        """The first reading, with what a fair share of the others forbid besides."""
        bans = _bans_of(self.reading)
        for ban, votes in self.bans.items():
            if votes >= _WORTH_KEEPING * self.votes and not ban.sparing:
                bans.append(ban)
        return with_each_request(self.reading, bans=tuple(dict.fromkeys(bans)))


class Votes:
    """The votes on one sentence."""

    def __init__(self, scene: Scene) -> None:
        self.hints = 0
        """How many of the markups want something without naming it."""
        self._scene = scene
        self._tallies: dict[Hashable, _Tally] = {}
        self._valid = 0
        self._faults: Counter[str] = Counter()

    def cast(self, reading: Reading, coverage: WordCoverage, times: int) -> None:
        """Count the draws of one markup for its reading. The likeliest markups must come first."""
        tally = self._tallies.setdefault(gist(reading, self._scene), _Tally(reading, coverage))
        tally.votes += times
        tally.bans.update(dict.fromkeys(_bans_of(reading), times))
        self._valid += times

    def spoil(self, fault: str, times: int) -> None:
        """Count the draws of a markup that makes no sense."""
        self._faults[fault] += times

    @property
    def is_a_hint(self) -> bool:
        """Whether enough of the markups are hints for a guess to be worth offering."""
        return self.hints >= _WORTH_ASKING * (self._valid + self._faults.total())

    def ranking(self) -> list[RankedReading]:
        """The distinct readings that are worth offering, the likeliest first."""
        total = self._valid + _SPOILT_WEIGHT * self._faults.total()
        tallies = sorted(self._tallies.values(), key=lambda tally: -tally.votes)
        found = [
            RankedReading(each.merged(), each.votes / total, each.coverage) for each in tallies
        ]
        return [each for each in found if each.share >= _WORTH_OFFERING]

    def evidence(self, entry: RankedReading) -> ReadingEvidence:
        """The inputs of the logistic model, for a reading that acts."""
        rival_share = inert_share = 0.0
        for other in self.ranking():
            if other.coverage is entry.coverage:
                continue
            if other.acts:
                rival_share += other.share
            elif not isinstance(other.reading, Doubt):
                inert_share += other.share
        requests = requests_in(entry.reading)
        facts = sum(len(wanted_facts(request.goal)) for request in requests)
        return ReadingEvidence(
            votes=_log_odds(entry.share),
            lead=_log_odds(entry.share / (entry.share + rival_share)),
            inert=inert_share,
            mentioned=entry.coverage.leaves_out_a_thing(),
            spare_words=math.log1p(len(entry.coverage.spare)),
            facts=math.log(facts or 1),
            told=any(request.told for request in requests),
        )

    def decide(self, bar: float) -> Reading:
        """The best reading, if it does nothing or its chance reaches the bar; else a question."""
        ranking = list(filter(self._is_credible, self.ranking()))
        acting = [entry for entry in ranking if entry.acts]
        if ranking and (winner := self._outright_winner(ranking[0], acting, bar)):
            return winner
        if acting:
            return offer([entry.reading for entry in acting[:_MAX_OPTIONS]], self._scene)
        if self._faults:
            [(commonest_fault, _)] = self._faults.most_common(1)
            return Doubt(commonest_fault)
        return Doubt("That is not clear. Say it another way.")

    def _outright_winner(
        self, best: RankedReading, acting: list[RankedReading], bar: float
    ) -> Reading | None:
        """The best reading, unless the user should choose among those that act."""
        reading = best.reading
        if best.acts and self._may_act_on(best, bar):
            return with_each_request(reading, learned={})  # No one has said what a word means.
        if isinstance(reading, Request) and reading.beyond:
            return replace(reading, sure=False)  # Its doable part will be offered in any case.
        if best.acts or best.share < _WORTH_ASKING:
            return None
        is_question = isinstance(reading, Doubt) and bool(reading.options)
        has_rival = bool(acting) and acting[0].share >= _WORTH_ASKING
        return reading if is_question or not has_rival else None

    def _is_credible(self, entry: RankedReading) -> bool:
        """Whether a reading is fit to offer. One with no majority must name only known things."""
        if entry.acts and entry.coverage.is_contradicted():
            return False
        if entry.share >= _MAJORITY:
            return True
        is_known = self._scene.domain.classes.is_known
        for request in requests_in(entry.reading):
            for selector in selectors(request.goal):
                if not is_known(selector.names[0]) and not matching(selector, self._scene):
                    return False
        return True

    def _may_act_on(self, entry: RankedReading, bar: float) -> bool:
        reading = entry.reading
        # People seldom ask for what is so already, so such a reading is as suspect as a grave one.
        is_so_already = isinstance(reading, Request) and holds(reading.goal, [self._scene])
        if is_so_already or is_grave(reading, self._scene):
            bar = 1 - (1 - bar) * _GRAVE_DOUBT
        is_sure = all(request.sure for request in requests_in(reading))
        return is_sure and self._chance(entry) >= bar and self._covers_the_sentence(entry)

    def _chance(self, entry: RankedReading) -> float:
        """The chance that a reading is right, both in its markup and in each of its names."""
        weights, evidence = _weights(), self.evidence(entry)._asdict()
        logit = weights["bias"] + sum(weights[name] * value for name, value in evidence.items())
        naming = math.prod(request.naming for request in requests_in(entry.reading))
        return float(naming**_NAMING_POWER / (1 + math.exp(-logit)))

    def _covers_the_sentence(self, entry: RankedReading) -> bool:
        """Whether no unused word could matter. A narrative is not held to this."""
        orders = [request for request in requests_in(entry.reading) if not request.told]
        for request in orders:
            for fact in wanted_facts(request.goal):
                subject = fact.terms[0]
                meant = matching(subject.selector, self._scene)
                if subject.amount is Amount.THE and entry.coverage.leaves_a_choice(meant):
                    return False
        return not (orders and entry.coverage.dropped(entry.reading))


def _bans_of(reading: Reading) -> list[Ban]:
    return list(chain.from_iterable(request.bans for request in requests_in(reading)))


def _log_odds(chance: float) -> float:
    """These are smoothed, so that certainty counts for no more than 64 draws can show."""
    return math.log((chance + 0.02) / (1.02 - chance))


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))
