"""The matcher's network, which compares a phrase with a node word by word (late interaction).

The encoder reads phrases and nodes apart, so a node's vectors are made once. Each word of a phrase
then looks for its best match in the node's class, attributes and place. The worst word counts most:
"soya milk" is not the oat milk, however alike the two are as a whole.

The axes of the arrays are, in order: phrase (q), node (n), word of the phrase (i), word of the
node (j), and feature (d).
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np

from lookplangraph.language.text import stem
from lookplangraph.models.layers import Layers, Tensor, mean_of, unit

MATCHER_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
MATCHER_ADAPTER = Path(__file__).with_name("matcher.safetensors")
MATCHER_METADATA = {"format": "1"}
MAX_PHRASE_WORDS = 14
"""So many words are read of a phrase, and of a node's description."""
CHANNELS = 3
"""Learnt ways of comparing two words, besides their plain cosine. One may look for opposites."""
_SHARPNESS = 5
"""Cosines are multiplied by this, so that the small layers start out sensitive to them."""


class MatchLabel(IntEnum):
    """What the network may conclude about a phrase and a node."""

    OTHER = 0
    """The phrase means something else."""
    UNCONFIRMED = 1
    """It is that kind of thing, but the map does not say what matters: "sterile", "soya"."""
    LOOSE = 2
    """The map does not bear out a mere look, such as "small", or the name is a loose one."""
    MEANT = 3


@dataclass(frozen=True)
class Description:
    """A node in words, as the matcher reads it."""

    name: tuple[str, ...]
    attributes: tuple[str, ...] = ()
    place: tuple[str, ...] = ()
    """The names of what it is in or on, and of its room."""

    @property
    def words(self) -> tuple[str, ...]:
        """What the encoder reads. The class comes last, as in an English noun phrase."""
        return (*self.attributes, *self.name)[-MAX_PHRASE_WORDS:]


@dataclass
class EncodedTexts:
    """Some texts, with a vector for each word. Shorter texts are padded with zeros."""

    words: Sequence[Sequence[str]]
    vectors: Tensor


class MatcherHeads(Layers):
    """The layers that score every phrase of a batch against every node."""

    def pooled(self, texts: EncodedTexts) -> Tensor:
        """One unit vector for each text."""
        return unit(texts.vectors.sum(1))

    def logits(
        self,
        phrases: EncodedTexts,
        sentences: Tensor,
        nodes: Sequence[Description],
        described: EncodedTexts,
        places: EncodedTexts,
    ) -> Tensor:
        """For each phrase and node, a logit for each `MatchLabel`.

        `sentences` has a pooled vector for the sentence of each phrase. `described` and `places`
        are the encoded `words` and `place` of each node.
        """
        in_phrase = self._first_words(map(len, phrases.words), phrases)
        in_place = self._first_words(map(len, places.words), places)
        attribute_counts = [len(node.words) - len(node.name) for node in nodes]
        in_attributes = self._first_words(attribute_counts, described)
        in_name = self._first_words(map(len, described.words), described) - in_attributes

        # Judge each word of the phrase by its best match in each part of the node.
        whole_node = self.pooled(described)
        to_words = self._cosines(phrases.vectors, described.vectors)
        to_place = self.xp.einsum("qid,njd->qnij", unit(phrases.vectors), unit(places.vectors))
        to_whole = self.xp.einsum("qid,nd->qni", unit(phrases.vectors), whole_node)
        best_matches = self.joined(
            self._best(to_words, in_name),
            self._best(to_words, in_attributes),
            self._best(to_place[..., None], in_place),
            to_whole[..., None],
        )
        evidence = self.joined(_SHARPNESS * best_matches, self._same_words(phrases, nodes))
        word_itself = self.dense("own", phrases.vectors)[:, None]
        hidden = (self.dense("evidence", evidence) + word_itself).clip(min=0)
        by_word = self.rectified("word", hidden) * in_phrase[:, None, :, None]

        # Compare the wholes, and see how much of the node's name was said. A shift of 2 puts a
        # masked cosine beyond the reach of the maximum or the minimum.
        how_well_said = self.xp.amax(to_words[..., 0] + 2 * (in_phrase[:, None, :, None] - 1), 2)
        overall = [
            self.pooled(phrases) @ whole_node.T,
            sentences @ whole_node.T,
            self.xp.amin(how_well_said + 2 * (1 - in_name), 2),
            self.xp.amax(how_well_said + 2 * (in_name - 1), 2),
        ]
        pair = self.joined(
            self.xp.amax(by_word, 2),
            mean_of(in_phrase[:, None, None, :], by_word)[:, :, 0],
            _SHARPNESS * self.xp.stack(overall, -1),
        )
        return self.dense("labels", self.rectified("pair", pair))

    def _cosines(self, said: Tensor, described: Tensor) -> Tensor:
        """The cosine of every word of every phrase with every word of every node, by channel."""
        pairs = [(said, described)]
        for number in range(CHANNELS):
            pairs.append(
                (self.dense(f"said{number}", said), self.dense(f"node{number}", described))
            )
        cosines = [
            self.xp.einsum("qid,njd->qnij", unit(left), unit(right)) for left, right in pairs
        ]
        return self.xp.stack(cosines, -1)

    def _best(self, cosines: Tensor, mask: Tensor) -> Tensor:
        """For each word of a phrase, its best cosine with a node's words in a mask, or else -1."""
        return self.xp.amax((cosines + 1) * mask[None, :, None, :, None], 3) - 1

    def _same_words(self, phrases: EncodedTexts, nodes: Sequence[Description]) -> Tensor:
        """Whether each word is itself in each part of a node, which tells rare words apart."""
        occurrences: dict[str, Tensor] = defaultdict(lambda: np.zeros((len(nodes), 3)))
        for row, node in enumerate(nodes):
            for part, words in enumerate((node.name, node.attributes, node.place)):
                for word in words:
                    occurrences[stem(word)][row, part] = 1
        same = np.zeros((len(phrases.words), len(nodes), phrases.vectors.shape[1], 3), np.float32)
        for row, phrase in enumerate(phrases.words):
            for column, word in enumerate(phrase):
                same[row, :, column] = occurrences[stem(word)]
        return self.xp.asarray(same)

    def _first_words(self, counts: Iterable[int], texts: EncodedTexts) -> Tensor:
        """A mask that is 1 for so many first words of each text, and 0 for the others."""
        positions = np.arange(texts.vectors.shape[1])
        return self.xp.asarray((positions < np.array(list(counts))[:, None]).astype(np.float32))
