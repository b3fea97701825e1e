"""The matcher's network, which compares a phrase with a node word by word (late interaction).

The encoder reads phrases and nodes apart, so a node's vectors are made once. Each word of a phrase
then looks for its best match in the node's class, attributes and place. The worst word counts most:
"soya milk" is not the oat milk, however alike the two are as a whole.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np

from lookplangraph.language.text import stem
from lookplangraph.models.layers import Layers, Tensor, mean_of, unit

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
ADAPTER = Path(__file__).with_name("matcher.safetensors")
METADATA = {"format": "1"}
MAX_WORDS = 14
"""Of a phrase, and of a node's description."""
CHANNELS = 3
"""Learnt ways of comparing two words, besides their plain cosine. One may look for opposites."""
_SHARPNESS = 5
"""Cosines are multiplied by this, so that the small layers start out sensitive to them."""


class Label(IntEnum):
    """How a phrase stands to a node."""

    OTHER = 0
    """It means something else."""
    UNCONFIRMED = 1
    """It is that kind of thing, but the map does not say what matters: "sterile", "soya"."""
    LOOSE = 2
    """The map does not bear out a mere look, such as "small", or the name is a loose one."""
    MEANT = 3


@dataclass(frozen=True)
class Description:
    """A node in words."""

    name: tuple[str, ...]
    attributes: tuple[str, ...] = ()
    place: tuple[str, ...] = ()
    """The names of what it is in or on, and of its room."""

    @property
    def words(self) -> tuple[str, ...]:
        """What the encoder reads. The class comes last, as in an English noun phrase."""
        return (*self.attributes, *self.name)[-MAX_WORDS:]


@dataclass
class Texts:
    """Some texts, with a vector for each word. Shorter ones are padded with zeros."""

    words: Sequence[Sequence[str]]
    vectors: Tensor


class Heads(Layers):
    """Scores every phrase of a batch against every node."""

    def pooled(self, texts: Texts) -> Tensor:
        """One unit vector for each text."""
        return unit(texts.vectors.sum(1))

    def logits(
        self,
        phrases: Texts,
        sentences: Tensor,
        nodes: Sequence[Description],
        described: Texts,
        places: Texts,
    ) -> Tensor:
        """For each phrase and node, a logit for each `Label`. `sentences` are pooled."""
        present = self._mask([(0, len(words)) for words in phrases.words], phrases)
        cuts = [max(0, len(node.words) - len(node.name)) for node in nodes]
        ends = [len(node.words) for node in nodes]
        in_name = self._mask(list(zip(cuts, ends, strict=True)), described)
        in_attributes = self._mask([(0, cut) for cut in cuts], described)
        in_place = self._mask([(0, len(words)) for words in places.words], places)

        alike = self._cosines(phrases.vectors, described.vectors)
        near = self.xp.einsum("qid,njd->qnij", unit(phrases.vectors), unit(places.vectors))
        whole = self.pooled(described)
        to_whole = self.xp.einsum("qid,nd->qni", unit(phrases.vectors), whole)
        cosines = self.joined(
            self._best(alike, in_name),
            self._best(alike, in_attributes),
            self._best(near[..., None], in_place),
            to_whole[..., None],
        )
        evidence = self.joined(_SHARPNESS * cosines, self._same_words(phrases, nodes))
        own = self.dense("own", phrases.vectors)[:, None]
        by_word = self.rectified("word", (self.dense("evidence", evidence) + own).clip(min=0))
        by_word = by_word * present[:, None, :, None]

        said_of_node = self.xp.amax(alike[..., 0] + 2 * (present[:, None, :, None] - 1), 2)
        overall = [
            self.pooled(phrases) @ whole.T,
            sentences @ whole.T,
            self.xp.amin(said_of_node + 2 * (1 - in_name), 2),
            self.xp.amax(said_of_node + 2 * (in_name - 1), 2),
        ]
        pair = self.joined(
            self.xp.amax(by_word, 2),
            mean_of(present[:, None, None, :], by_word)[:, :, 0],
            _SHARPNESS * self.xp.stack(overall, -1),
        )
        return self.dense("labels", self.rectified("pair", pair))

    def _cosines(self, said: Tensor, described: Tensor) -> Tensor:
        """Of every word of every phrase with every word of every node, in each channel."""
        pairs = [(said, described)] + [
            (self.dense(f"said{channel}", said), self.dense(f"node{channel}", described))
            for channel in range(CHANNELS)
        ]
        cosines = [self.xp.einsum("qid,njd->qnij", unit(q), unit(n)) for q, n in pairs]
        return self.xp.stack(cosines, -1)

    def _best(self, cosines: Tensor, chosen: Tensor) -> Tensor:
        """For each word of a phrase, its best cosine with a node's chosen words; -1 if none."""
        return self.xp.amax((cosines + 1) * chosen[None, :, None, :, None], 3) - 1

    def _same_words(self, phrases: Texts, nodes: Sequence[Description]) -> Tensor:
        """Whether each word is itself in each part of a node, which tells rare words apart."""
        found: dict[str, Tensor] = {}
        for at, node in enumerate(nodes):
            for part, words in enumerate((node.name, node.attributes, node.place)):
                for word in words:
                    found.setdefault(stem(word), np.zeros((len(nodes), 3)))[at, part] = 1
        same = np.zeros((len(phrases.words), len(nodes), phrases.vectors.shape[1], 3), np.float32)
        for row, phrase in enumerate(phrases.words):
            for column, word in enumerate(phrase):
                same[row, :, column] = found.get(stem(word), 0)
        return self.xp.asarray(same)

    def _mask(self, ranges: Sequence[tuple[int, int]], texts: Texts) -> Tensor:
        at, edges = np.arange(texts.vectors.shape[1]), np.array(ranges)
        return self.xp.asarray(((edges[:, :1] <= at) & (at < edges[:, 1:])).astype(np.float32))
