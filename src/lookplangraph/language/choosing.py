"""Scores the nodes that one name of a draft may mean, by its words and its context."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

from lookplangraph.language.draft import SURFACE, Except, Near
from lookplangraph.language.lexicon import ANYTHING, COLOURS, EVERYWHERE
from lookplangraph.language.naming import COVERS, EXACT, LOOSE, PART, WEAK, Fit, fits
from lookplangraph.scene.classes import is_furniture, kinds
from lookplangraph.scene.goals import From, Like, Selector, Was
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import singular, slug
from lookplangraph.scene.node import Ability, Kind, Node

Scores = dict[str, float]

# What each piece of evidence adds to the score of a name, which is at most 1.
_OWN_WORD, _WORD_OF_PLACE = 0.3, 0.2
_SOURCE, _STATE, _LANDMARK = 0.3, 0.12, 0.14
_TIE, _CLOSE = 0.004, 0.11
_PORTABLE_HOLDERS = {"dish", "cookware", "box", "bag", "basket"}
_FAR = 3.0
"""Metres at which a landmark says nothing."""


@dataclass
class Role:
    """What the goal does with a name."""

    moved: bool = False
    destination: bool = False
    needs: set[Ability] = field(default_factory=set)
    group: bool = False
    """It stands for all that it fits."""
    count: int = 1

    def suits(self, node: Node) -> bool:
        if self.moved and node.kind is not Kind.OBJECT:
            return False
        carries = node.kind is Kind.PLACE or node.can & {Ability.SUPPORT, Ability.CONTAIN}
        return self.needs <= node.can and bool(carries or not self.destination)


@dataclass
class Candidate:
    node: Node
    fit: Fit
    score: float


class Chooser:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._classes: dict[str, list[Node]] = defaultdict(list)
        for node in scene:
            self._classes[node.cls].append(node)
        self._meant: dict[Selector, Scores] = {}

    def candidates(self, selector: Selector, role: Role) -> list[Candidate]:
        """The nodes that suit the role and might be meant, each with its score."""
        named: dict[str, Candidate] = {}
        for name in selector.names:
            for found in self._named(name, role):
                if found.node.id not in named or found.score > named[found.node.id].score:
                    named[found.node.id] = found
        excepted = {
            i
            for test in selector.filters
            if isinstance(test, Except)
            for i in self.best(test.source)
        }
        for found in named.values():
            found.score += self._by_words(found.node, qualities(selector, found.fit))
            found.score += sum(self._by_filter(found.node, test) for test in selector.filters)
        allowed = [found for found in named.values() if found.node.id not in excepted]
        return self._from_their_source(allowed, selector) if role.group else allowed

    def _from_their_source(self, group: list[Candidate], selector: Selector) -> list[Candidate]:
        """A source is only evidence for one thing, but it is the limit of a group."""
        for test in selector.filters:
            if type(test) is From and not test.negated:
                sources = set(self.best(test.source))
                group = [c for c in group if sources & set(self.scene.origin(c.node.id))] or group
        return group

    def meant(self, selector: Selector) -> Scores:
        """How likely each node is to be a source or a landmark, from 0 to 1."""
        if selector not in self._meant:
            name = selector.names[0]
            narrows = name in self._classes or name.rpartition("_")[2] not in EVERYWHERE
            found = self.candidates(selector, Role()) if narrows else []
            excess = max([EXACT, *(c.score for c in found)]) - EXACT
            self._meant[selector] = {c.node.id: c.score - excess for c in found}
        return self._meant[selector]

    def best(self, selector: Selector) -> list[str]:
        scores = self.meant(selector)
        top = max(scores.values(), default=0)
        return [node_id for node_id, score in scores.items() if score > top - _CLOSE]

    def _named(self, name: str, role: Role) -> list[Candidate]:
        if name not in self._classes and (nodes := self._named_outright(name, role)):
            return [Candidate(node, Fit(EXACT), EXACT) for node in nodes if role.suits(node)]
        suitable = [cls for cls, same in self._classes.items() if any(map(role.suits, same))]
        listed = is_furniture(name) or (role.destination and not kinds(name) & _PORTABLE_HOLDERS)
        found = [
            Candidate(node, fit, fit.score)
            for cls, fit in fits(name, suitable, listed and not role.moved).items()
            for node in self._classes[cls]
            if role.suits(node) and (fit.score > WEAK or not _is_place_to_put(node, role))
        ]
        if any(c.fit.score >= PART and not c.fit.left_over for c in found):
            return found
        return self._by_attributes(name, role) or found

    def _named_outright(self, name: str, role: Role) -> list[Node]:
        if name in self.scene:
            return [self.scene[name]]
        if name == SURFACE:
            return [self.scene[asset] for asset in self.scene.assets]
        if singular(name) not in ANYTHING:
            return []
        return list(self.scene) if role.needs else self.scene.objects()

    def _by_attributes(self, name: str, role: Role) -> list[Candidate]:
        """For "Peter" or "the leftovers". A person is reached at their desk."""
        said, fit = _words(name), Fit(COVERS, tuple(name.split("_")))
        return [
            Candidate(node, fit, LOOSE + 0.05 * (role.destination and Ability.SUPPORT in node.can))
            for node in self.scene
            if said and node.attributes and said <= attribute_words(node) and role.suits(node)
        ]

    def _by_words(self, node: Node, said: set[str]) -> float:
        """A word may describe the node ("red mug") or where it is ("kitchen table")."""
        if not said:
            return 0
        own = attribute_words(node) | _words(node.id) | set(node.states)
        if said & COLOURS and own & COLOURS and not said & own & COLOURS:
            return -_OWN_WORD
        ancestors = self.scene.ancestors(node.id)
        around = {word for a in ancestors for word in attribute_words(a) | _words(a.id)}
        total = _OWN_WORD * len(said & own) + _WORD_OF_PLACE * len(said & around - own)
        return total / math.sqrt(len(said))

    def _by_filter(self, node: Node, test: object) -> float:
        match test:
            case Except():
                return 0
            case Near(source) if _words(source.names[0]) <= attribute_words(node):
                return _OWN_WORD
            case Near(source):
                return self._by_landmark(node, source)
            case From(source, negated):
                return _SOURCE * self._source_fit(node, source) * (-1 if negated else 1)
            case Was(state, negated):
                return _STATE * ((state in node.states) != negated)
        return 0

    def _source_fit(self, node: Node, source: Selector) -> float:
        scores = self.meant(source)
        return max((scores.get(i, 0) for i in self.scene.origin(node.id)), default=0)

    def _by_landmark(self, node: Node, landmark: Selector) -> float:
        marks = (self.scene[node_id] for node_id in self.best(landmark)[:50])
        return _LANDMARK * max(
            (self._closeness(node, m) for m in marks if m is not node), default=0
        )

    def _closeness(self, node: Node, mark: Node) -> float:
        scene = self.scene
        if mark.kind is Kind.PLACE:
            return float(scene.place_of(node.id) == mark.id)
        here, there = scene.root(node.id), scene.root(mark.id)
        if here is there:
            return 1
        if here.parent is None or here.parent != there.parent:
            return 0
        if here.position and there.position:
            return 0.9 * max(0.1, 1 - math.dist(here.position[:2], there.position[:2]) / _FAR)
        return 0.3


def _is_place_to_put(node: Node, role: Role) -> bool:
    return role.destination and node.kind is Kind.PLACE


def leaders(found: list[Candidate], role: Role) -> list[Candidate]:
    """The candidates that tie for first place; for a group, all that the name plainly covers."""
    top = max(found, key=lambda c: c.score)
    if role.group:
        least, evidence = min(top.fit.score, COVERS) - 0.08, top.score - top.fit.score
        covered = [
            c
            for c in found
            if c.fit.score >= least and set(c.fit.left_over) <= set(top.fit.left_over)
        ]
        return [c for c in covered if c.score - c.fit.score > evidence - _CLOSE]
    tied = [c for c in found if c.score > top.score - _TIE]
    same = [c for c in found if c.node.cls == top.node.cls]
    alike = [c for c in found if c.fit.score > top.fit.score - 0.16]
    return next((some for some in (tied, same) if len(some) >= role.count), alike)


def qualities(selector: Selector, fit: Fit) -> set[str]:
    """The words that describe a thing, besides its class."""
    asked = [name for test in selector.filters if isinstance(test, Like) for name in test.names]
    return _words("_".join([*fit.left_over, *asked]))


def attribute_words(node: Node) -> set[str]:
    return _words(slug(" ".join(node.attributes))) if node.attributes else set()


def _words(name: str) -> set[str]:
    return {singular(word) for word in name.split("_")} - {"", "the", "of", "and"}
