"""A small vision model cannot fill in a form, but it can answer short questions.

It is asked three ways: to name what it sees, whether each class is there, and how many there are.
Each way makes its own mistakes, so a class is reported on their combined evidence.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL.Image import Image

from lookplangraph.models.base import Examiner, Message, Request
from lookplangraph.models.usage import Usage
from lookplangraph.perception.base import Query
from lookplangraph.perception.naming import classes_listed, portable
from lookplangraph.scene.classes import alike, is_a
from lookplangraph.scene.names import words
from lookplangraph.scene.observation import Observation, Sighting

WORTH_COUNTING = 0.25
"""The probability of "yes" under which a class is dropped at once."""
MISS_RATE = 0.3

NAMING_PROMPT = "What items are in this image? Answer with a short list of nouns."
NAMING_TOKENS = 24


@dataclass(frozen=True)
class Evidence:
    """What the model said of one class in one picture."""

    cls: str
    asked: bool
    named: bool
    yes: float
    counts: Sequence[float]
    """The probability that there are none, one, two and so on."""

    @property
    def sightings(self) -> list[Sighting]:
        if self.yes < (0.7 if self.asked else 0.8):
            return []
        count = max(range(1, len(self.counts)), key=self.counts.__getitem__)
        return [Sighting(self.cls, confidence=self.yes)] * count


@dataclass(frozen=True)
class QuestioningVision:
    model: Examiner

    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        """Pictures of one asset show the same things, so counts are not added up."""
        found: dict[str, list[Sighting]] = {}
        for picture in pictures:
            for said in self.evidence(picture, query, usage):
                found[said.cls] = max(found.get(said.cls, []), said.sightings, key=len)
        return Observation(_once_each(found), miss_rate=MISS_RATE if pictures else 1.0)

    def evidence(self, picture: Image, query: Query, usage: Usage) -> list[Evidence]:
        """The model encodes the picture only once for all of these questions."""

        def ask(questions: list[str], options: Sequence[str]) -> Sequence[Sequence[float]]:
            if not questions:
                return []
            usage.count_vision(answers := self.model.probabilities(picture, questions, options))
            return answers.shares

        asked = list(dict.fromkeys([*query.wanted, *(() if query.only else query.expected)]))
        named = self._name_things(picture, usage)
        unasked = [n for n in named if portable(n) and not any(alike(n, cls) for cls in asked)]
        classes = asked if query.only else asked + unasked
        presence = ask([f"Is there {_one(cls)} in the image?" for cls in classes], ("Yes", "No"))
        likely = {c: p for c, (p, _) in zip(classes, presence, strict=True) if p >= WORTH_COUNTING}
        counts = ask([_how_many(cls) for cls in likely], list("0123456789"))
        return [
            Evidence(cls, cls in asked, any(alike(name, cls) for name in named), yes, row)
            for (cls, yes), row in zip(likely.items(), counts, strict=True)
        ]

    def _name_things(self, picture: Image, usage: Usage) -> list[str]:
        request = Request([Message("user", NAMING_PROMPT, [picture])], NAMING_TOKENS)
        usage.count_vision(reply := self.model.complete(request))
        return classes_listed(reply.text.rpartition(",")[0] if reply.truncated else reply.text)


def _one(cls: str) -> str:
    article = "" if cls.endswith("s") else "an " if cls[0] in "aeiou" else "a "
    return article + words(cls)


def _how_many(cls: str) -> str:
    return f"How many {words(cls).removesuffix('s')}s are there? Answer with a digit."


def _once_each(found: dict[str, list[Sighting]]) -> tuple[Sighting, ...]:
    """A mug is also a cup, and a burger a hamburger: each thing goes by its narrowest name."""
    kept: list[Sighting] = []
    for cls in sorted(found, key=lambda name: sum(is_a(other, name) for other in found)):
        kept += found[cls][sum(is_a(seen.cls, cls) for seen in kept) :]
    return tuple(kept)
