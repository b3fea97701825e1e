"""The matcher knows what people call things: it scores a phrase against the nodes of a map.

`match` first retrieves the likest nodes by one vector each, and then compares the phrase with those
word by word (`network.py`). Vectors are remembered, so a site is indexed by its first use.
"""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lookplangraph.errors import SetupError
from lookplangraph.knowledge.classes import canonical, kinds
from lookplangraph.language.matcher.exemplars import is_exemplar, rewordings
from lookplangraph.language.matcher.network import (
    ADAPTER,
    ENCODER,
    MAX_WORDS,
    METADATA,
    Description,
    Heads,
    Label,
    Texts,
)
from lookplangraph.language.text import plain_words
from lookplangraph.models.layers import Tensor, softmax, unit
from lookplangraph.models.text_encoder import TextEncoder
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of
from lookplangraph.scene.node import Kind, Node

__all__ = ["Description", "Match", "describe", "is_medicine", "match", "similarities"]

Words = tuple[str, ...]

_RETRIEVED = 64
"""So many of the likest descriptions are compared word by word. The others do not match."""
_MEDICINE = 0.4
"""The chance from which a thing is treated as medicine."""
_RECALLED = 0.96
"""How far an exemplar is trusted."""
_OUTRANKED, _UNHEARD_OF = 0.5, 0.58
"""How far the network is trusted against the exemplars, if they name another node, or none."""
_REMEMBERED = 100_000
_LOCK = threading.Lock()
_vectors: dict[Words, Tensor] = {}


class Match(NamedTuple):
    """The chance of each `Label`. What they leave of 1 is the chance of "not this one"."""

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


def describe(node: Node, scene: Scene) -> Description:
    """A node as the matcher sees it. A person is known by name."""
    name = class_of(node.id) if node.kind is Kind.PERSON else node.cls
    around = scene.ancestors(node.id)
    place = " ".join(other.cls for other in dict.fromkeys([*around[:1], *around[-1:]]))
    texts = (name, " ".join(node.attributes), place)
    return Description(*(plain_words(text)[-MAX_WORDS:] for text in texts))


def match(phrase: Words, nodes: Sequence[Description], sentence: Words = ()) -> list[Match]:
    """How well a phrase, said in a sentence, fits each node."""
    matches = dict(zip(nodes, _compared(phrase, nodes, sentence), strict=True))
    meanings = defaultdict(list)
    for rewording in rewordings(phrase):
        meanings[canonical(rewording.cls)].append(rewording.before)
    known: dict[Description, Match] = {}
    for node in matches if meanings else ():
        befores = {words for kind in kinds("_".join(node.name)) for words in meanings.get(kind, ())}
        if befores and len(known) < _RETRIEVED:
            tried = [_compared((*words, *node.name), [node], sentence)[0] for words in befores]
            known[node] = _scaled(max(tried, key=lambda found: found.fitting), _RECALLED)
    is_recalled = any(found.fitting > 0.5 for found in known.values())
    for node, found in matches.items():
        if node in known:
            matches[node] = max(found, known[node], key=lambda each: each.fitting)
        elif is_recalled:
            matches[node] = _scaled(found, _OUTRANKED)
        elif is_exemplar(phrase):
            matches[node] = _scaled(found, _UNHEARD_OF)
    return [matches[node] for node in nodes]


def _scaled(found: Match, share: float) -> Match:
    return Match(
        found.meant * share, found.loose * share, found.unconfirmed * share, found.likeness
    )


def _compared(phrase: Words, nodes: Sequence[Description], sentence: Words) -> list[Match]:
    """By the network alone."""
    distinct = list(dict.fromkeys(nodes))
    if not distinct or not phrase:
        return [Match()] * len(nodes)
    said, heads = _texts([phrase[:MAX_WORDS]]), Heads(_encoder().heads)
    likeness = _pooled([node.words for node in distinct]) @ heads.pooled(said)[0]
    likest = [distinct[at] for at in np.argsort(-likeness, kind="stable")[:_RETRIEVED]]
    context = _pooled([sentence]) if sentence else np.zeros_like(heads.pooled(said))
    described, places = _texts([n.words for n in likest]), _texts([n.place for n in likest])
    chances = softmax(heads.logits(said, context, likest, described, places)[0])
    rows = chances[:, [Label.MEANT, Label.LOOSE, Label.UNCONFIRMED]].tolist()
    compared = dict(zip(likest, rows, strict=True))
    matches = {
        node: Match(*compared.get(node, ()))._replace(likeness=cosine)
        for node, cosine in zip(distinct, likeness.tolist(), strict=True)
    }
    return [matches[node] for node in nodes]


def is_medicine(node: Node, scene: Scene) -> bool:
    """By the site's classes, or else by the matcher, which knows many drugs."""
    classes = scene.domain.classes
    if any(classes.is_a(word, "medicine") for word in (node.cls, *node.cls.split("_"))):
        return node.kind is Kind.OBJECT
    if node.kind is not Kind.OBJECT or classes.may_turn_up(node.cls):
        return False
    [chances] = match(("medicine",), [Description(plain_words(node.cls)[-MAX_WORDS:])])
    return chances.fitting >= _MEDICINE


def similarities(name: str, others: Sequence[str]) -> list[float]:
    """The cosine of a name with each other: under 0.3 if unrelated, 0.7 or more for synonyms.

    All are 0 where the encoder cannot be had, as on a robot that has never been online.
    """
    if not others:
        return []
    try:
        vectors = _pooled([plain_words(text)[:MAX_WORDS] for text in (name, *others)])
    except SetupError:
        return [0.0] * len(others)
    return list((vectors[1:] @ vectors[0]).tolist())


def _pooled(texts: Sequence[Words]) -> Tensor:
    return unit(np.stack([rows.sum(0, dtype=np.float32) for rows in _word_vectors(texts)]))


def _texts(texts: Sequence[Words]) -> Texts:
    rows = _word_vectors(texts)
    padded = np.zeros((len(rows), max(map(len, rows)), rows[0].shape[1]), np.float32)
    for at, own in enumerate(rows):
        padded[at, : len(own)] = own
    return Texts(texts, padded)


def _word_vectors(texts: Sequence[Words]) -> list[Tensor]:
    with _LOCK:
        if len(_vectors) > _REMEMBERED:
            _vectors.clear()
        new = [text for text in dict.fromkeys(texts) if text not in _vectors]
        for text, rows in zip(new, _encoder()(new), strict=True):
            _vectors[text] = rows[1 : 1 + max(1, len(text))].astype(np.float16)
        return [_vectors[text] for text in texts]


@cache
def _encoder() -> TextEncoder:
    return TextEncoder(ENCODER, ADAPTER, METADATA)
