"""Names a close-up from how it looks, how large it is, and what was expected."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from lookplangraph.models.base import Matcher
from lookplangraph.models.usage import Usage
from lookplangraph.perception.naming import caption
from lookplangraph.perception.vocabulary import USUAL_LENGTH
from lookplangraph.scene.classes import alike, is_a

SHARPNESS = 0.7
"""Scales the model's scores, which are too sure."""
HINT = 3.0
"""The log odds that a class gains by being wanted, and again by being expected."""
SIZE_SPREAD = 0.45
"""The standard deviation of the logarithm of a class's length."""
SIZE_LIMIT = 4.0
"""The most log odds that an odd size costs: toys and fragments have any size."""


@dataclass(frozen=True)
class Guess:
    """The probability of each name."""

    shares: dict[str, float]

    def best(self) -> str:
        return max(self.shares, key=self.shares.__getitem__)

    def given(self, among: Callable[[str], object]) -> "Guess":
        total = self.chance(among)
        return Guess({name: share / total for name, share in self.shares.items() if among(name)})

    def chance(self, among: Callable[[str], object]) -> float:
        return min(sum(share for name, share in self.shares.items() if among(name)), 1.0)

    def confidence(self, cls: str) -> float:
        return self.chance(lambda name: alike(name, cls))


@dataclass
class Labeller:
    matcher: Matcher
    _captions: dict[str, NDArray[np.floating]] = field(default_factory=dict)

    def guess(
        self, image: Image, length: float, hints: Sequence[Sequence[str]], usage: Usage
    ) -> Guess:
        """Each list of hints counts once. A kind, such as `fruit`, favours its members."""
        unlisted = [h for each in hints for h in each if not any(is_a(n, h) for n in USUAL_LENGTH)]
        names = list(dict.fromkeys([*USUAL_LENGTH, *unlisted]))
        usage.count_vision(embedding := self.matcher.embed(image))
        scores = SHARPNESS * np.stack(list(map(self._caption, names))) @ embedding.vector
        for each in hints:
            scores += [HINT * any(is_a(name, hint) for hint in each) for name in names]
        oddness = np.log([length / USUAL_LENGTH.get(name, length) for name in names]) / SIZE_SPREAD
        scores -= np.minimum(oddness**2 / 2, SIZE_LIMIT)
        odds = np.exp(scores - scores.max())
        return Guess(dict(zip(names, (odds / odds.sum()).tolist(), strict=True)))

    def _caption(self, name: str) -> NDArray[np.floating]:
        if name not in self._captions:
            self._captions[name] = np.array(self.matcher.embed(f"{caption(name)}.").vector)
        return self._captions[name]
