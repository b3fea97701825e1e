"""Vision by visual question answering, for a chat model that is too small to write JSON.

The model is asked to name what it sees, then whether each class is there, and then how many there
are. The answers are read from its probabilities for the next token.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from PIL.Image import Image

from lookplangraph.knowledge.classes import Classes
from lookplangraph.knowledge.words import plural
from lookplangraph.models.base import Message, Request, ScoringModel
from lookplangraph.models.usage import Usage
from lookplangraph.perception.base import ModelVision, Query
from lookplangraph.perception.class_names import classes_listed, is_portable, with_article
from lookplangraph.scene.names import words
from lookplangraph.scene.observation import Observation, Sighting

MISS_RATE = 0.25
"""The share of wanted classes that are missed. It was measured on SmolVLM-500M."""
COUNT_QUANTILE = 0.4
"""The quantile of a count that is reported. It is low, since one too many costs a failed grasp."""

NAMING_PROMPT = "What items are in this image? Answer with a short list of nouns."
NAMING_TOKENS = 24


@dataclass(frozen=True)
class QuestionAnsweringVision(ModelVision):
    """Finds classes and counts, but no boxes, by putting short questions to a local model."""

    model: ScoringModel

    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        """Report the largest count of each class in any one picture, as all show one asset."""
        if not pictures:
            return Observation(miss_rate=1.0)
        found: dict[str, list[Sighting]] = {}
        for picture in pictures:
            for cls, sightings in self._examine(picture, query, usage).items():
                if len(sightings) > len(found.get(cls, [])):
                    found[cls] = sightings
        return Observation(_counted_once(found, query.classes), miss_rate=MISS_RATE)

    def _examine(self, picture: Image, query: Query, usage: Usage) -> dict[str, list[Sighting]]:
        """Find the sightings of each class in one picture, which the model encodes only once."""
        present = self._present_classes(picture, query, usage)
        questions = [
            f"How many {words(plural(cls))} are there? Answer with a digit." for cls in present
        ]
        answers = self._ask(picture, questions, list("0123456789"), usage)
        found = {}
        for (cls, confidence), digit_shares in zip(present.items(), answers, strict=True):
            found[cls] = [Sighting(cls, confidence=confidence)] * _count(digit_shares)
        return found

    def _present_classes(self, picture: Image, query: Query, usage: Usage) -> dict[str, float]:
        """Find the classes that are more likely there than not, each with its confidence."""
        alike = query.classes.alike
        volunteered = classes_listed(self._list_objects(picture, usage), query.classes)
        expected = () if query.only else query.expected
        asked = list(dict.fromkeys([*query.wanted, *expected]))
        candidates = list(asked)
        for name in volunteered:
            is_asked = any(alike(name, cls) for cls in asked)
            if not query.only and not is_asked and is_portable(name, query.classes):
                candidates.append(name)

        questions = [f"Is there {with_article(cls)} in the image?" for cls in candidates]
        answers = self._ask(picture, questions, ("Yes", "No"), usage)
        present = {}
        for cls, (yes, _) in zip(candidates, answers, strict=True):
            was_volunteered = cls in asked and any(alike(name, cls) for name in volunteered)
            confidence = _confidence(yes, clues=was_volunteered + (cls in query.expected))
            if confidence >= 0.5:
                present[cls] = confidence
        return present

    def _list_objects(self, picture: Image, usage: Usage) -> str:
        request = Request([Message("user", NAMING_PROMPT, [picture])], NAMING_TOKENS)
        reply = self.model.complete(request)
        usage.count_vision(reply)
        if reply.truncated:  # The last name may have been cut short.
            return reply.text.rpartition(",")[0]
        return reply.text

    def _ask(
        self, picture: Image, questions: list[str], options: Sequence[str], usage: Usage
    ) -> Sequence[Sequence[float]]:
        """For each question, the model's probability of each of the options."""
        if not questions:
            return []
        answers = self.model.probabilities(picture, questions, options)
        usage.count_vision(answers)
        return answers.shares


def _confidence(yes: float, clues: int) -> float:
    """Calibrate the probability of a yes.

    The model says yes too readily, by about one unit of log odds. Each other clue gives one back.
    """
    return yes / (yes + (1 - yes) * math.exp(1 - clues))


def _count(digit_shares: Sequence[float]) -> int:
    """How many there are, given the probability of each digit and that there is at least one."""
    cumulative = list(accumulate(digit_shares[1:]))
    return 1 + sum(total < COUNT_QUANTILE * cumulative[-1] for total in cumulative)


def _counted_once(found: dict[str, list[Sighting]], classes: Classes) -> tuple[Sighting, ...]:
    """Keep each object only under its narrowest name: a mug is also counted among the cups."""

    def breadth(cls: str) -> int:
        return sum(classes.is_a(other, cls) for other in found)

    kept: list[Sighting] = []
    for cls in sorted(found, key=breadth):
        already_kept = sum(classes.is_a(sighting.cls, cls) for sighting in kept)
        kept += found[cls][already_kept:]
    return tuple(kept)
