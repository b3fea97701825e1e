"""The matcher knows what people call things: it scores a phrase against the nodes of a map.

`match` works by retrieval and re-ranking. It first finds the likest nodes by one vector each, and
then compares the phrase with those word by word (`network.py`). It also recalls the phrases that
it was trained on (`exemplars.py`). Vectors are remembered, so a site is indexed by its first use.
"""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lookplangraph.errors import SetupError
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.language.matcher.exemplars import is_exemplar, rewordings
from lookplangraph.language.matcher.network import (
    MATCHER_ADAPTER,
    MATCHER_ENCODER,
    MATCHER_METADATA,
    MAX_PHRASE_WORDS,
    Description,
    EncodedTexts,
    MatcherHeads,
    MatchLabel,
)
from lookplangraph.language.text import plain_words
from lookplangraph.models.layers import Tensor, softmax, unit
from lookplangraph.models.text_encoder import TextEncoder
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.resolver import answers_to

__all__ = ["Description", "Match", "describe", "is_harmful", "is_medicine", "match", "similarities"]

Words = tuple[str, ...]

_RETRIEVED = 64
"""So many of the likest descriptions are compared word by word. The others do not match."""
_MEDICINE = 0.4
"""From this chance, a thing is treated as medicine."""
_RECALLED = 0.96
"""How far an exemplar is trusted."""
_OUTRANKED = 0.5
"""How far the network is trusted about a node, if the exemplars name another node."""
_UNHEARD_OF = 0.58
"""How far it is trusted if the exemplars know the phrase, but as no node of this map."""
_MAX_REMEMBERED = 100_000

_lock = threading.Lock()
_vectors: dict[Words, Tensor] = {}


class Match(NamedTuple):
    """How well a phrase fits a node: the chance of each `MatchLabel` except "it is not meant"."""

    meant: float = 0
    loose: float = 0
    unconfirmed: float = 0
    likeness: float = 0
    """The cosine of the two as wholes, which ranks even the nodes that are not meant."""

    @property
    def fitting(self) -> float:
        """The chance that the node fits all that matters in the phrase."""
        return self.meant + self.loose

    @property
    def possible(self) -> float:
        """The chance that nothing in the phrase rules the node out."""
        return self.fitting + self.unconfirmed

    def scaled(self, factor: float) -> "Match":
        """The same match with each chance multiplied by a factor."""
        chances = (self.meant * factor, self.loose * factor, self.unconfirmed * factor)
        return Match(*chances, self.likeness)


def describe(node: Node, scene: Scene) -> Description:
    """A node as the matcher sees it. A person is known by name, and anything else by its class."""
    name = class_of(node.id) if node.kind is Kind.PERSON else node.cls
    around = scene.ancestors(node.id)
    holder_and_room = dict.fromkeys([*around[:1], *around[-1:]])
    place = " ".join(other.cls for other in holder_and_room)
    texts = (name, " ".join(node.attributes), place)
    return Description(*(plain_words(text)[-MAX_PHRASE_WORDS:] for text in texts))


def match(phrase: Words, nodes: Sequence[Description], sentence: Words = ()) -> list[Match]:
    """How well a phrase, said in a sentence, fits each of some nodes."""
    matches = _by_network(phrase, nodes, sentence)
    recalled = _by_exemplars(phrase, matches, sentence)
    trust = 1.0
    if any(found.fitting > 0.5 for found in recalled.values()):
        trust = _OUTRANKED
    elif is_exemplar(phrase):
        trust = _UNHEARD_OF
    for node, found in matches.items():
        if node in recalled:
            matches[node] = max(found, recalled[node], key=lambda each: each.fitting)
        else:
            matches[node] = found.scaled(trust)
    return [matches[node] for node in nodes]


def is_medicine(node: Node, scene: Scene) -> bool:
    """Whether an object is medicine, by the site's classes or else by the matcher's many drugs."""
    classes = scene.domain.classes
    if node.kind is not Kind.OBJECT:
        return False
    is_named_so = any(classes.is_a(word, "medicine") for word in node.cls.split("_"))
    if is_named_so or answers_to("medicine", node, scene.domain):
        return True
    if classes.may_turn_up(node.cls):
        return False
    [chances] = match(("medicine",), [Description(plain_words(node.cls)[-MAX_PHRASE_WORDS:])])
    return chances.fitting >= _MEDICINE


def is_harmful(node: Node, scene: Scene) -> bool:
    """Whether an object is medicine or a chemical, and so could harm whoever it is given to."""
    return scene.domain.classes.is_a(node.cls, "chemical") or is_medicine(node, scene)


def similarities(name: str, others: Sequence[str]) -> list[float]:
    """The cosine of a name with each other: under 0.3 if unrelated, 0.7 or more for synonyms.

    All are 0 where the encoder cannot be had, as on a robot that has never been online.
    """
    if not others:
        return []
    try:
        vectors = _pooled([plain_words(text)[:MAX_PHRASE_WORDS] for text in (name, *others)])
    except SetupError:
        return [0.0] * len(others)
    return list((vectors[1:] @ vectors[0]).tolist())


def _by_network(
    phrase: Words, nodes: Iterable[Description], sentence: Words
) -> dict[Description, Match]:
    distinct = list(dict.fromkeys(nodes))
    if not distinct or not phrase:
        return dict.fromkeys(distinct, Match())
    heads = MatcherHeads(_encoder().heads)
    said = _encoded([phrase[:MAX_PHRASE_WORDS]])
    whole_phrase = heads.pooled(said)
    likeness = _pooled([node.words for node in distinct]) @ whole_phrase[0]
    cosines = zip(distinct, likeness.tolist(), strict=True)
    matches = {node: Match(likeness=cosine) for node, cosine in cosines}

    likest = [distinct[row] for row in np.argsort(-likeness, kind="stable")[:_RETRIEVED]]
    context = _pooled([sentence]) if sentence else np.zeros_like(whole_phrase)
    described = _encoded([node.words for node in likest])
    places = _encoded([node.place for node in likest])
    [logits] = heads.logits(said, context, likest, described, places)
    labels = [MatchLabel.MEANT, MatchLabel.LOOSE, MatchLabel.UNCONFIRMED]
    for node, row in zip(likest, softmax(logits)[:, labels].tolist(), strict=True):
        meant, loose, unconfirmed = row
        matches[node] = Match(meant, loose, unconfirmed, matches[node].likeness)
    return matches


def _by_exemplars(
    phrase: Words, nodes: Iterable[Description], sentence: Words
) -> dict[Description, Match]:
    """Match "Priya's pinny" to each apron as "Priya's apron", since a pinny is known to be one.

    The exemplars name classes as the built-in tables do, whatever the site.
    """
    openings: dict[str, set[Words]] = defaultdict(set)
    for rewording in rewordings(phrase):
        openings[COMMON.canonical(rewording.cls)].add(rewording.before)
    recalled: dict[Description, Match] = {}
    if not openings:
        return recalled
    for node in nodes:
        tried = []
        for kind in COMMON.kinds("_".join(node.name)) & openings.keys():
            for opening in openings[kind]:
                tried.append(_by_network((*opening, *node.name), [node], sentence)[node])
        if tried:
            recalled[node] = max(tried, key=lambda each: each.fitting).scaled(_RECALLED)
        if len(recalled) == _RETRIEVED:
            break
    return recalled


def _pooled(texts: Sequence[Words]) -> Tensor:
    """One unit vector for each text."""
    return unit(np.stack([rows.sum(0, dtype=np.float32) for rows in _word_vectors(texts)]))


def _encoded(texts: Sequence[Words]) -> EncodedTexts:
    vectors = _word_vectors(texts)
    longest, width = max(map(len, vectors)), vectors[0].shape[1]
    padded = np.zeros((len(texts), longest, width), np.float32)
    for position, rows in enumerate(vectors):
        padded[position, : len(rows)] = rows
    return EncodedTexts(texts, padded)


def _word_vectors(texts: Sequence[Words]) -> list[Tensor]:
    """For each text, a row for each word. Those that are not remembered are encoded together."""
    with _lock:
        if len(_vectors) > _MAX_REMEMBERED:
            _vectors.clear()
        new = [text for text in dict.fromkeys(texts) if text not in _vectors]
        for text, rows in zip(new, _encoder()(new), strict=True):
            without_marks = rows[1 : 1 + max(1, len(text))]
            _vectors[text] = without_marks.astype(np.float16)
        return [_vectors[text] for text in texts]


@cache
def _encoder() -> TextEncoder:
    return TextEncoder(MATCHER_ENCODER, MATCHER_ADAPTER, MATCHER_METADATA)
