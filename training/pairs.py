"""Labelled pairs of a phrase and a node, for the matcher: from `kinds/`, and from sites' maps."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from lookplangraph.knowledge.classes import COMMON
from lookplangraph.knowledge.words import plural, singular
from lookplangraph.language.matcher import describe
from lookplangraph.language.matcher.network import MAX_PHRASE_WORDS, Description, MatchLabel
from lookplangraph.language.reader.markup import Link, Markup, Sort, Span
from lookplangraph.language.reader.noun_phrases import NounPhraseParser
from lookplangraph.language.text import plain_words
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Node
from training.corpus import Site
from training.kinds import LOOKS, QUALITIES, STAND_INS, Kind, Variants
from training.maps import scene_of

Allowed = frozenset[MatchLabel]
"""The labels that would be right for a pair. All of them mean that nothing is known of it."""
OTHER, UNCONFIRMED, LOOSE, MEANT = (frozenset([label]) for label in MatchLabel)
EITHER, UNKNOWN = LOOSE | MEANT, frozenset(MatchLabel)

CLUSTERS, PHRASES_A_KIND, PHRASES_A_SITE = 4, 5, 48
OWNERS = "Ana Tom Priya Edith Omar Grace Kofi Mei Harold Sofia Dev Nora".split()
_NEARBY_LINES = 8


@dataclass
class Batch:
    """Every phrase is paired with every node."""

    phrases: list[tuple[str, ...]]
    nodes: list[Description]
    labels: list[list[Allowed]]
    sentences: list[tuple[str, ...]] = field(default_factory=list)
    """The sentence of each phrase, if they have them."""


@dataclass(frozen=True)
class _Made:
    """An invented node, or what a phrase asks of one."""

    kind: Kind
    name: str
    values: dict[int, str]
    """For each group of variants, by its identity, the attribute."""
    room: Kind | None = None


class Inventor:
    """Makes batches from the kinds. Like kinds go together, so that the negatives are hard."""

    def __init__(self, kinds: Sequence[Kind], rng: random.Random) -> None:
        self._rng = rng
        general = [kind for kind in kinds if kind.topic in (LOOKS, QUALITIES)]
        self._kinds = [kind for kind in kinds if kind not in general]
        self._rooms = [kind for kind in kinds if kind.topic == "rooms"]
        self._general = [group for kind in general for group in kind.variants]
        looks = [group for kind in general if kind.topic == LOOKS for group in kind.variants]
        self._looks = {said for group in looks for row in group.values() for said in row}
        self._row = {value: id(group) for group in self._general for value in group}
        colours = looks[:1]
        # Repeats make colours and the first few looks the likeliest to be drawn.
        self._common = [*colours * 16, *looks[:6] * 3, *self._general]
        self._owners: Variants = {f"{name}'s": [f"{name}'s ~", f"{name}s ~"] for name in OWNERS}
        self._idle = [saying for kind in general for saying in kind.other_names]
        # The kinds that use a word, and the classes that a phrase names, exactly or loosely.
        self._sharing: dict[str, list[Kind]] = defaultdict(list)
        self._named: dict[str, set[str]] = defaultdict(set)
        self._loosely: dict[str, set[str]] = defaultdict(set)
        for kind in self._kinds:
            for word in dict.fromkeys(" ".join(kind.classes + kind.other_names).split()):
                self._sharing[word].append(kind)
            for phrase in (*kind.classes, *kind.other_names, *kind.wider, *kind.needs):
                is_loose = kind.topic == STAND_INS and phrase not in kind.classes
                index = self._loosely if is_loose else self._named
                index[_key(phrase)].update(map(_key, kind.classes))

    def one_pass(self) -> Iterator[Batch]:
        """Batches that hold about as many kinds as there are."""
        seeds = self._rng.sample(range(len(self._kinds)), len(self._kinds))
        for start in range(0, len(seeds), 4 * CLUSTERS):
            clusters = map(self._cluster, seeds[start : start + CLUSTERS])
            yield self._batch(list(dict.fromkeys(kind for each in clusters for kind in each)))

    def names_a(self, phrase: str, cls: str) -> bool:
        """Whether the kinds let a phrase mean a class, however loosely."""
        return _key(cls) in self._named[_key(phrase)] | self._loosely[_key(phrase)]

    def _cluster(self, at: int) -> list[Kind]:
        """A kind, two that are listed near it, and one that shares a word with it."""
        rng, kind = self._rng, self._kinds[at]
        nearby = self._kinds[max(0, at - _NEARBY_LINES) : at + _NEARBY_LINES]
        word = rng.choice(rng.choice(kind.classes).split())
        return [kind, *rng.sample(nearby, 2), rng.choice(self._sharing[word])]

    def _batch(self, kinds: list[Kind]) -> Batch:
        """Invent a few nodes and phrases of each kind, and label every pair of them."""
        rng = self._rng
        nodes: list[_Made] = []
        asked: list[tuple[str, _Made]] = []
        rooms = rng.sample(self._rooms, 3)
        shared = rng.sample([*self._common, *[self._owners] * 12], 2)
        for before, kind in pairwise([kinds[-1], *kinds]):
            # Neighbours have attributes in common, so that an attribute alone proves nothing.
            is_borrowed = bool(before.variants) and rng.random() < 0.25
            groups = [*kind.variants, rng.choice(before.variants if is_borrowed else shared)]
            own = [self._node(kind, groups, rooms) for _ in range(2 + bool(kind.variants))]
            asked += [self._phrase(rng.choice(own), groups, rooms) for _ in range(PHRASES_A_KIND)]
            nodes += own
        return Batch(
            [plain_words(text)[:MAX_PHRASE_WORDS] for text, _ in asked],
            list(map(_described, nodes)),
            [[self._label(wish, node) for node in nodes] for _, wish in asked],
        )

    def _node(self, kind: Kind, groups: list[Variants], rooms: list[Kind]) -> _Made:
        """Invent a node of a kind, with a value from most of some groups of variants."""
        rng = self._rng
        values: dict[int, str] = {}
        is_bare = rng.random() < 0.15
        for group in () if is_bare else groups:
            if rng.random() < 0.7 and set(group).isdisjoint(values.values()):
                values[id(group)] = rng.choice(list(group))
        return _Made(kind, rng.choice(kind.classes), values, rng.choice(rooms))

    def _phrase(self, like: _Made, groups: list[Variants], rooms: list[Kind]) -> tuple[str, _Made]:
        """Words for a thing of this node's kind, and what they ask of it."""
        rng, kind = self._rng, like.kind
        # It is called by its class, a nickname, a wider word or a need.
        sorts = [kind.classes, kind.other_names, kind.wider, kind.needs]
        weights = [4, len(kind.other_names), bool(kind.wider), len(kind.needs)]
        [sort] = rng.choices(sorts, weights)
        wish = _Made(kind, rng.choice(sort), {})
        text = wish.name
        if sort is kind.needs:
            return text, wish
        if rng.random() < 0.15:
            text = singular(text) if text.endswith("s") else plural(text)
        if sort is kind.wider or len(text.split()) > 3:
            return text, wish
        # Add one or two variants, which are more often the node's own than not.
        described = 0.9 if sort is kind.classes else 0.25
        for group in rng.sample([*kind.variants * 2, *groups], 1 + (len(groups) > 1)):
            if id(group) not in wish.values and rng.random() < described:
                own = like.values.get(id(group)) if rng.random() < 0.6 else None
                value = wish.values[id(group)] = own or rng.choice(list(group))
                saying = rng.choice([*group[value] * 2, f"{value} ~"])
                text = saying.replace("~", text)
                if "~" not in saying:
                    return text, replace(wish, name=kind.classes[0], values={id(group): value})
                described /= 4
        if rng.random() < 0.05 and kind.topic != "rooms":
            room = rng.choice(rooms)
            return f"{rng.choice(room.classes + room.other_names)} {text}", replace(wish, room=room)
        return rng.choice(self._idle).replace("~", text) if rng.random() < 0.05 else text, wish

    def _label(self, wish: _Made, node: _Made) -> Allowed:
        """The labels that are right for a phrase and a node: first by name, then by variant."""
        name, cls = _key(wish.name), _key(node.name)
        if cls not in self._named[name] and not COMMON.is_a(cls, name):
            if cls in self._loosely[name]:
                return UNKNOWN if wish.values or wish.room else LOOSE
            own = list(map(_key, wish.kind.classes))
            is_wider = wish.name in wish.kind.wider and set(wish.kind.wider) & set(node.kind.wider)
            is_akin = any(COMMON.is_a(cls, other) or COMMON.is_a(other, cls) for other in own)
            is_other_name = wish.name not in wish.kind.classes and cls in self._named[own[0]]
            return UNKNOWN if is_wider or is_akin or is_other_name else OTHER
        if wish.room and wish.room is not node.room:
            return OTHER | UNCONFIRMED
        if any(node.values.get(group, value) != value for group, value in wish.values.items()):
            return OTHER
        if node.kind is not wish.kind and wish.values:
            return UNKNOWN
        unsaid = [value for value in wish.values.values() if value not in node.values.values()]
        if not unsaid:
            return MEANT
        if any(self._row.get(had, 0) == self._row.get(unsaid[0]) for had in node.values.values()):
            return OTHER  # A kind's own colours and sizes exclude the general ones.
        return LOOSE if all(f"{value} ~" in self._looks for value in unsaid) else UNCONFIRMED


def site_batches(site: Site, inventor: Inventor, rng: random.Random) -> Iterator[Batch]:
    """The phrases of a site's sentences against its whole map."""
    scene = scene_of(site)
    phrases, nodes = NounPhraseParser(scene), list(scene)
    described = [describe(node, scene) for node in nodes]
    said = [
        (words, span, markup)
        for markup in rng.sample(site.sentences, len(site.sentences))
        for span in markup.spans
        if span in site.meant and (words := _words_of(span, markup, phrases))
    ]
    for start in range(0, len(said), PHRASES_A_SITE):
        some = said[start : start + PHRASES_A_SITE]
        labels = [
            [_site_label(words, span, site.meant[span], node, scene, inventor) for node in nodes]
            for words, span, _ in some
        ]
        sentences = [tuple(markup.words) for _, _, markup in some]
        yield Batch([words for words, _, _ in some], described, labels, sentences)


def _words_of(span: Span, markup: Markup, phrases: NounPhraseParser) -> tuple[str, ...]:
    """What the reader would hand to the matcher; nothing for a pronoun or "the red one"."""
    if span.sort is Sort.NEED:
        return plain_words(markup.text(span))[:MAX_PHRASE_WORDS]
    name, *more = (
        phrases.parse(markup.words[s.start : s.end]).name for s in (span, *span.linked(Link.WITH))
    )
    if not name or name[-1] in ("one", "ones") or span.linked(Link.SAME):
        return ()
    return plain_words(" ".join(word for words in (name, *more) for word in words))[
        :MAX_PHRASE_WORDS
    ]


def _site_label(
    words: tuple[str, ...], span: Span, ids: list[str], node: Node, scene: Scene, inventor: Inventor
) -> Allowed:
    """Other words of the sentence may be what rules a like node out, and then nothing is learnt."""
    if node.id in ids:
        known = {singular(word) for word in describe(node, scene).words}
        return MEANT if len(words) == 1 or set(map(singular, words)) <= known else EITHER
    phrase = " ".join(words)
    is_twin = any(scene[i].cls == node.cls for i in ids if i in scene)
    if COMMON.is_a(node.cls, slug(phrase)) or inventor.names_a(phrase, node.cls):
        return UNKNOWN
    if is_twin and (len(words) == 1 or span.linked(Link.FROM, Link.NEAR, Link.EXCEPT)):
        return UNKNOWN
    if ids == ["none"] or (is_twin and not node.attributes):
        return OTHER | UNCONFIRMED
    return OTHER


def _described(node: _Made) -> Description:
    room = node.room.classes[0] if node.room and node.kind.topic != "rooms" else ""
    texts = (node.name, " ".join(node.values.values()), room)
    return Description(*map(plain_words, texts))


def _key(phrase: str) -> str:
    return singular(slug(phrase))
