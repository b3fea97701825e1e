"""A small vision model cannot fill in a form, but it can answer short questions.

It is asked to name what it sees, whether each class is there, and how many there are.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from PIL.Image import Image

from lookplangraph.knowledge.classes import alike, is_a
from lookplangraph.knowledge.words import plural
from lookplangraph.models.base import Message, Request, ScoringModel
from lookplangraph.models.usage import Usage
from lookplangraph.perception.base import ModelVision, Query
from lookplangraph.perception.class_names import classes_listed, portable, with_article
from lookplangraph.scene.names import words
from lookplangraph.scene.observation import Observation, Sighting

MISS_RATE = 0.25
"""The share of wanted classes that are missed. It was measured on SmolVLM-500M."""
COUNT_QUANTILE = 0.4
"""Under the median, since an imagined twin costs the robot a failed grasp."""

NAMING_PROMPT = "What items are in this image? Answer with a short list of nouns."
NAMING_TOKENS = 24


@dataclass(frozen=True)
class QuestioningVision(ModelVision):
    model: ScoringModel

    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        """Pictures of one asset show the same things, so counts are not added up."""
        found: dict[str, list[Sighting]] = {}
        for picture in pictures:
            for cls, sightings in self._examine(picture, query, usage).items():
                found[cls] = max(found.get(cls, []), sightings, key=len)
        return Observation(_once_each(found), miss_rate=MISS_RATE if pictures else 1.0)

    def _examine(self, picture: Image, query: Query, usage: Usage) -> dict[str, list[Sighting]]:
        """The model encodes the picture only once for all of these questions."""

        def ask(questions: list[str], options: Sequence[str]) -> Sequence[Sequence[float]]:
            if not questions:
                return []
            answers = self.model.probabilities(picture, questions, options)
            usage.count_vision(answers)
            return answers.shares

        asked = list(dict.fromkeys([*query.wanted, *(() if query.only else query.expected)]))
        named = self._name_things(picture, usage)
        unasked = [n for n in named if portable(n) and not any(alike(n, cls) for cls in asked)]
        classes = asked if query.only else asked + unasked
        presence = ask(
            [f"Is there {with_article(cls)} in the image?" for cls in classes], ("Yes", "No")
        )
        likely = {}
        for cls, (yes, _) in zip(classes, presence, strict=True):
            volunteered = cls in asked and any(alike(name, cls) for name in named)
            confidence = _confidence(yes, clues=[volunteered, cls in query.expected].count(True))
            if confidence >= 0.5:
                likely[cls] = Sighting(cls, confidence=confidence)
        counts = ask([_how_many(cls) for cls in likely], list("0123456789"))
        return {cls: [likely[cls]] * _count(n) for cls, n in zip(likely, counts, strict=True)}

    def _name_things(self, picture: Image, usage: Usage) -> list[str]:
        request = Request([Message("user", NAMING_PROMPT, [picture])], NAMING_TOKENS)
        reply = self.model.complete(request)
        usage.count_vision(reply)
        return classes_listed(reply.text.rpartition(",")[0] if reply.truncated else reply.text)


def _confidence(yes: float, clues: float) -> float:
    """The model says yes too readily by about one unit of log odds. Each clue gives one back."""
    return yes / (yes + (1 - yes) * math.exp(1 - clues))


def _count(shares: Sequence[float]) -> int:
    """How many there are, given the shares of the digits and that there is at least one."""
    totals = list(accumulate(shares[1:]))
    return 1 + sum(total < COUNT_QUANTILE * totals[-1] for total in totals)


def _how_many(cls: str) -> str:
    return f"How many {words(plural(cls))} are there? Answer with a digit."


def _once_each(found: dict[str, list[Sighting]]) -> tuple[Sighting, ...]:
    """A mug is also a cup, and a burger a hamburger: each thing goes by its narrowest name."""
    kept: list[Sighting] = []
    for cls in sorted(found, key=lambda name: sum(is_a(other, name) for other in found)):
        kept += found[cls][sum(is_a(seen.cls, cls) for seen in kept) :]
    return tuple(kept)
