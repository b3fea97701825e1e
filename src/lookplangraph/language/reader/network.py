"""The reader's network: a pretrained encoder, with heads that mark, label and link spans.

The encoder gives a vector for each word. The heads are small, and run on NumPy for reading and on
PyTorch for training. Every array has the sentences of a batch along its first axis.
"""

from collections.abc import Sequence
from itertools import chain, product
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
    "labels": " ".join(str(label.name) for label in chain(Utterance, Sort, Mood, Flag, Link, Hint)),
}
"""This is stored with an adapter, whose inputs and outputs are in the order of its labels."""

TAGS: list[tuple[Sort | None, bool]] = [(None, False), *product(Sort, (True, False))]
"""The BIO tags: a word is outside any span, or else it begins or continues a span of some sort."""
LINKS = [None, *Link]
FARTHEST = 8
"""Two spans that are further apart than this many spans count as this far apart."""


class SpanLogits(NamedTuple):
    """The network's scores: of moods and flags for each span, and of links for each pair."""

    moods: Tensor
    flags: Tensor
    links: Tensor


class ReaderHeads(Layers):
    """The layers that turn word vectors into labels, for a batch of sentences of one length.

    The word vectors include one for the mark that opens a sentence, and one for the closing mark.
    """

    def with_hints(self, words: Tensor, hints: Sequence[list[Hint]]) -> Tensor:
        """Each word's vector, plus an embedding of what the site's map says of that word."""
        padded = np.array([[0, *row, 0] for row in hints])
        bits = padded[..., None] & np.array(list(Hint))
        return words + self.dense("hints", self._floats(bits > 0))

    def kinds_and_tags(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of each sentence's `Utterance`, and of each word's tag."""
        whole = self.joined(words.mean(1), self.xp.amax(words, 1))
        return self.dense("kinds", whole), self.dense("tags", words[:, 1:-1])

    def label(self, words: Tensor, spans: Sequence[Sequence[Span]]) -> SpanLogits:
        """The logits of the labels and links of each sentence's spans."""
        vectors = self._span_vectors(words, spans)
        source = self.dense("source", vectors)[:, :, None]
        target = self.dense("target", vectors)[:, None]
        order = np.arange(vectors.shape[1])
        apart = (order - order[:, None]).clip(-FARTHEST, FARTHEST) + FARTHEST
        distance = self.dense("distance", self._floats(np.eye(2 * FARTHEST + 1)[apart]))
        pairs = self.joined((source + target + distance).clip(min=0), source * target)
        return SpanLogits(
            self.dense("moods", vectors), self.dense("flags", vectors), self.dense("links", pairs)
        )

    def _span_vectors(self, words: Tensor, spans: Sequence[Sequence[Span]]) -> Tensor:
        """A span is known by its words and by the word on either side, such as its preposition."""
        most_spans = max(1, *map(len, spans))
        starts = np.zeros((len(spans), most_spans, 1), int)
        ends = np.zeros_like(starts)
        for row, sentence in enumerate(spans):
            for column, span in enumerate(sentence):
                starts[row, column], ends[row, column] = span.start, span.end
        position = np.arange(words.shape[1]) - 1  # The opening mark comes before word 0.
        before = position == starts - 1
        inside = (starts <= position) & (position < ends)
        after = position == ends
        means = [mean_of(self._floats(part), words) for part in (before, inside, after)]
        vectors = self.rectified("span", self.joined(*means))
        return unit(vectors) * vectors.shape[-1] ** 0.5

    def _floats(self, values: Tensor) -> Tensor:
        return self.xp.asarray(values.astype(np.float32))
