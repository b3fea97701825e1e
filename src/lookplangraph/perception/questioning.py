"""A small vision model cannot fill in a form, but it can answer short questions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PIL.Image import Image

from lookplangraph.models.base import Examiner, Message, Request
from lookplangraph.models.usage import Usage
from lookplangraph.perception.base import Query
from lookplangraph.perception.naming import classes_listed, portable
from lookplangraph.scene.classes import alike, is_a
from lookplangraph.scene.names import words
from lookplangraph.scene.observation import Observation, Sighting

PRESENT = 0.5
"""The probability of "yes" from which a class that was asked about is reported."""
PRESENT_UNASKED = 0.8
MISS_RATE = 0.3

NAMING_PROMPT = "What objects are there? Answer briefly."
NAMING_TOKENS = 24
_DIGITS = tuple("123456789")


@dataclass(frozen=True)
class QuestioningVision:
    model: Examiner

    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        """Pictures of one asset show the same things, so counts are not added up."""
        best: dict[str, list[Sighting]] = {}
        for picture in pictures:
            for cls, seen in _Interview(self.model, picture, usage).sightings(query).items():
                best[cls] = max(best.get(cls, []), seen, key=len)
        return Observation(tuple(_once_each(best)), miss_rate=MISS_RATE if pictures else 1.0)


@dataclass(frozen=True)
class _Interview:
    """The questions about one picture. The model encodes it only once."""

    model: Examiner
    picture: Image
    usage: Usage

    def sightings(self, query: Query) -> dict[str, list[Sighting]]:
        asked = list(dict.fromkeys([*query.wanted, *(() if query.only else query.expected)]))
        named = [] if query.only else self._name_things()
        unasked = [name for name in named if not any(alike(name, cls) for cls in asked)]
        belief = self._presence([*asked, *unasked], self.picture)
        found = [c for c, p in belief.items() if p >= (PRESENT if c in asked else PRESENT_UNASKED)]
        counts = self._count(found)
        return {cls: [Sighting(cls, confidence=belief[cls])] * counts[cls] for cls in found}

    def _name_things(self) -> list[str]:
        message = Message("user", NAMING_PROMPT, [self.picture])
        reply = self.model.complete(Request([message], NAMING_TOKENS))
        self.usage.count_vision(reply)
        text = reply.text.rpartition(" ")[0] if reply.truncated else reply.text
        return [cls for cls in classes_listed(text) if portable(cls)]

    def _presence(self, classes: Sequence[str], picture: Image) -> dict[str, float]:
        questions = [f"Is there {_one(cls)} in the image?" for cls in classes]
        rows = self._ask(picture, questions, ("Yes", "No"))
        return {cls: yes for cls, (yes, _) in zip(classes, rows, strict=True)}

    def _count(self, classes: Sequence[str]) -> dict[str, int]:
        questions = [f"How many {words(cls)}s are there? Answer with a digit." for cls in classes]
        rows = self._ask(self.picture, questions, _DIGITS)
        return {cls: 1 + row.index(max(row)) for cls, row in zip(classes, rows, strict=True)}

    def _ask(
        self, picture: Image, questions: Sequence[str], options: Sequence[str]
    ) -> Sequence[Sequence[float]]:
        if not questions:
            return []
        answers = self.model.probabilities(picture, questions, options)
        self.usage.count_vision(answers)
        return answers.shares


def _one(cls: str) -> str:
    article = "" if cls.endswith("s") else "an " if cls[0] in "aeiou" else "a "
    return article + words(cls)


def _once_each(found: dict[str, list[Sighting]]) -> Iterable[Sighting]:
    """A mug is also a cup, and a couch a sofa: each thing goes by its narrowest name."""
    kept: list[Sighting] = []
    for cls in sorted(found, key=lambda name: sum(is_a(other, name) for other in found)):
        kept += found[cls][sum(is_a(seen.cls, cls) for seen in kept) :]
    return kept
