"""The reader's network: an adapted encoder, with heads that mark, label and link spans."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lookplangraph.language.reader.markup import Flag, Link, Mood, Sort, Span, Utterance
from lookplangraph.language.reader.vocabulary import Hint
from lookplangraph.models.layers import Layers, Tensor, mean_of, unit

ENCODER = "FacebookAI/roberta-base"
ADAPTER = Path(__file__).with_name("reader.safetensors")
METADATA = {
    "format": "3",
    "labels": " ".join(
        str(label.name) for labels in (Utterance, Sort, Mood, Flag, Link, Hint) for label in labels
    ),
}
"""Stored with an adapter, whose inputs and outputs are in this order."""

TAGS: list[tuple[Sort | None, bool]] = [
    (None, False),
    *((sort, begins) for sort in Sort for begins in (True, False)),
]
"""What a word can be: outside any span, or the first or a later word of one."""
LINKS = [None, *Link]
FARTHEST = 8
"""Spans that are more than this many apart are all just far apart."""


class Logits(NamedTuple):
    """For each sentence of a batch: a row a span, and for links a row a pair of spans."""

    moods: Tensor
    flags: Tensor
    links: Tensor


class Heads(Layers):
    """Reads the encoder's word vectors, for a batch of sentences that have as many words."""

    def with_hints(self, words: Tensor, hints: Sequence[list[Hint]]) -> Tensor:
        """Each word's vector, with what the site's map says of that word."""
        bits = np.array([[0, *row, 0] for row in hints])[..., None] & np.array(list(Hint))
        return words + self.dense("hints", self._floats(bits > 0))

    def kinds_and_tags(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """What kind of thing each sentence is, and which words begin or go on with a span."""
        whole = self.joined(words.mean(1), self.xp.amax(words, 1))
        return self.dense("kinds", whole), self.dense("tags", words[:, 1:-1])

    def label(self, words: Tensor, spans: Sequence[Sequence[Span]]) -> Logits:
        """A span is known by its words and by the word on either side, such as its preposition."""
        count = max(1, *map(len, spans))
        edges = np.zeros((2, len(spans), count, 1), int)
        for row, own in enumerate(spans):
            for column, span in enumerate(own):
                edges[:, row, column, 0] = span.start, span.end
        (starts, ends), at = edges, np.arange(words.shape[1]) - 1
        parts = (at == starts - 1, (starts <= at) & (at < ends), at == ends)
        around = self.joined(*(mean_of(self._floats(part), words) for part in parts))
        vectors = self.rectified("span", around)
        vectors = unit(vectors) * vectors.shape[-1] ** 0.5
        source = self.dense("source", vectors)[:, :, None]
        target = self.dense("target", vectors)[:, None]
        order = np.arange(count)
        apart = (order - order[:, None]).clip(-FARTHEST, FARTHEST) + FARTHEST
        distance = self.dense("distance", self._floats(np.eye(2 * FARTHEST + 1)[apart]))
        pairs = self.joined((source + target + distance).clip(min=0), source * target)
        return Logits(
            self.dense("moods", vectors), self.dense("flags", vectors), self.dense("links", pairs)
        )

    def _floats(self, values: Tensor) -> Tensor:
        return self.xp.asarray(values.astype(np.float32))
