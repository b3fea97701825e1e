"""Scores the nodes that one name of a draft may mean, by its words and its context."""

import math
from collections import defaultdict
from dataclasses import dataclass, field, replace

from lookplangraph.knowledge.words import singular
from lookplangraph.language.drafts import (
    EXACT_NAME,
    SERVING,
    SPEAKER,
    SURFACE,
    Except,
    Marker,
    Near,
    With,
)
from lookplangraph.language.grounding import needs
from lookplangraph.language.grounding.name_fit import COVERS, EXACT, GUESS, NICKNAME, Fit, fits
from lookplangraph.language.grounding.qualifiers import (
    Profile,
    Qualifier,
    Sort,
    Verdict,
    described_by,
    take_apart,
)
from lookplangraph.language.lexicon import ANYTHING, EVERYWHERE
from lookplangraph.language.readings import NO_CONTEXT, Context
from lookplangraph.scene.goals import From, Like, Selector, Was, matching
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Ability, Kind, Node

Scores = dict[str, float]
CARRYING = frozenset([Ability.SUPPORT, Ability.CONTAIN])

# What each piece of evidence adds to the score of a name, which is at most 1.
_WORTH = {
    Verdict.CONFIRMED: 0.3,
    Verdict.NEARBY: 0.2,
    Verdict.ASSUMED: 0,
    Verdict.UNSURE: -0.2,
    Verdict.DENIED: -1,
}
_SOURCE = 0.3
"""Being where it was said to be counts as much as a word that the map confirms."""
_STATE, _LANDMARK = 0.12, 0.14
"""A state may be out of date and "by" is vague, so these only decide among like names."""
_BY_ID, _CANNOT_SUPPORT = -0.01, -0.05
"""These break ties: a class comes before an id's stem, and someone's desk before their locker."""

_TIE, _CLOSE = 0.004, 0.11
"""Scores this near are equal; and this near, no piece of evidence lies between them."""
_COVERED, _ALIKE = 0.08, 0.16
"""How much worse a name may fit and still belong to a group, or make up a count."""

_FAR = 3.0
"""Metres at which a landmark says no more than that it is in the same room."""
_BESIDE, _SAME_ROOM, _ACROSS_THE_ROOM = 0.9, 0.3, 0.1
"""Closeness, where 1 is the same furniture. The second is for maps without positions."""
_MAX_LANDMARKS = 50


@dataclass(frozen=True)
class Role:
    """What the goal does with a name."""

    moved: bool = False
    destination: bool = False
    needs: frozenset[Ability] = frozenset()
    among: frozenset[str] | None = None
    """The only nodes that a site's skill can be done to."""
    group: bool = False
    """It stands for all that it fits."""
    count: int = 1

    def suits(self, node: Node) -> bool:
        if (self.moved and node.kind is not Kind.OBJECT) or not self.needs <= node.can:
            return False
        if self.among is not None and node.id not in self.among:
            return False
        takes_things = node.kind in (Kind.PLACE, Kind.PERSON) or bool(node.can & CARRYING)
        return takes_things or not self.destination


@dataclass
class Candidate:
    node: Node
    fit: Fit
    score: float
    verdicts: dict[Qualifier, Verdict] = field(default_factory=dict)

    @property
    def verdict(self) -> Verdict:
        """The worst that is to be said of it."""
        by_name = Verdict.UNSURE if self.fit.basis <= GUESS else Verdict.CONFIRMED
        return max([by_name, *self.verdicts.values()])


class Chooser:
    def __init__(self, scene: Scene, context: Context = NO_CONTEXT) -> None:
        self.scene, self.context = scene, context
        self._names: dict[str, list[Node]] = defaultdict(list)
        for node in scene:
            for name in dict.fromkeys(map(_bare, (node.cls, class_of(node.id)))):
                self._names[name].append(node)
        self._profiles: dict[str, Profile] = {}
        self._fits: dict[str, dict[str, Fit]] = {}
        self._meant: dict[Selector, Scores] = {}

    def profile(self, node: Node) -> Profile:
        if node.id not in self._profiles:
            self._profiles[node.id] = Profile(node, self.scene)
        return self._profiles[node.id]

    def candidates(self, said: Selector, role: Role) -> list[Candidate]:
        """The nodes that suit the role and have such a name, the denied ones too, with scores."""
        named: dict[str, Candidate] = {}
        for name in said.names:
            for found in self._named(name, said, role):
                if found.node.id not in named or found.score > named[found.node.id].score:
                    named[found.node.id] = found
        exceptions = [test.source for test in said.filters if isinstance(test, Except)]
        excepted = {node_id for exception in exceptions for node_id in self.best(exception)}
        for found in named.values():
            found.score += sum(self._by_filter(found, test) for test in said.filters)
        allowed = [found for found in named.values() if found.node.id not in excepted]
        return self._from_their_source(allowed, said) if role.group else allowed

    def meant(self, said: Selector) -> Scores:
        """How likely each node is to be a source or a landmark, from 0 to 1."""
        if said not in self._meant:
            name = said.names[0]
            narrows = name in self._names or name.rpartition("_")[2] not in EVERYWHERE
            found = self.candidates(said, Role()) if narrows else []
            found = [c for c in found if c.verdict is not Verdict.DENIED]
            excess = max([EXACT, *(c.score for c in found)]) - EXACT
            self._meant[said] = {c.node.id: c.score - excess for c in found}
        return self._meant[said]

    def best(self, said: Selector) -> list[str]:
        scores = self.meant(said)
        top = max(scores.values(), default=0)
        return [node_id for node_id, score in scores.items() if score > top - _CLOSE]

    def is_landmark(self, test: With) -> bool:
        """Whether "with …" names another thing, and does not describe this one."""
        words = test.source.names[0].split("_")
        plain = [c for c in self.candidates(test.source, Role()) if c.verdict <= Verdict.ASSUMED]
        is_attribute = any(
            words[-1] in slug(a).split("_") for n in self.scene for a in n.attributes
        )
        return any(c.node.kind is not Kind.PERSON for c in plain) and not is_attribute

    def _from_their_source(self, group: list[Candidate], said: Selector) -> list[Candidate]:
        """A source is only evidence for one thing, but it is the limit of a group."""
        for test in said.filters:
            if type(test) is From and not test.negated:
                sources = set(self.best(test.source))
                group = [c for c in group if sources & set(self.scene.origin(c.node.id))] or group
        return group

    def _named(self, name: str, said: Selector, role: Role) -> list[Candidate]:
        if SERVING in said.filters:
            return self._serving(name, role)
        words, numbered = take_apart(name.split("_"))
        if outright := self._named_outright(name, said, role):
            fitting = [(node, Fit(EXACT)) for node in outright]
            numbered = []
        else:
            fitting = self._by_name(words, role) or self._by_attributes(words, role)
        found = [self._judged(n, fit, numbered, name, said) for n, fit in fitting if role.suits(n)]
        is_id = name in self.scene and role.suits(self.scene[name])
        if is_id and all(c.verdict > Verdict.ASSUMED for c in found):
            return [Candidate(self.scene[name], Fit(EXACT), EXACT)]
        return found

    def _named_outright(self, name: str, said: Selector, role: Role) -> list[Node]:
        scene = self.scene
        if EXACT_NAME in said.filters:
            return matching(Selector((name,)), scene)
        if name == SPEAKER:
            return [
                scene[spot]
                for spot in [self.context.speaker or scene.user or scene.user_at]
                if spot
            ]
        if name == SURFACE:
            return [scene[asset] for asset in scene.assets]
        if singular(name) in ANYTHING and name not in self._names:
            return list(scene) if role.needs else scene.objects()
        spelling = name.replace("_", "")
        by_source = [
            n for n in scene if n.source_id and slug(n.source_id).replace("_", "") == spelling
        ]
        return [] if name in self._names else by_source

    def _by_name(self, words: list[str], role: Role) -> list[tuple[Node, Fit]]:
        phrase = "_".join(words)
        if phrase not in self._fits:
            self._fits[phrase] = fits(phrase, self._names, self.scene.domain.classes)
        found = [
            (node, fit if name == _bare(node.cls) else replace(fit, score=fit.score + _BY_ID))
            for name, fit in self._fits[phrase].items()
            for node in self._names[name]
            if role.suits(node)
        ]
        if len(words) > 1 and singular(words[-1]) in ANYTHING:  # "the wooden things"
            found += [(node, Fit(NICKNAME, tuple(words[:-1]))) for node in self.scene.objects()]
        if not any(fit.basis > GUESS for _, fit in found):
            return self._by_attributes(words, role) or found
        return found

    def _by_attributes(self, words: list[str], role: Role) -> list[tuple[Node, Fit]]:
        """For "the nurse" or "the leftovers". Someone off the map is reached at their desk."""
        asked = described_by(words)
        described = (node for node in self.scene if node.attributes and role.suits(node))
        return [
            (node, Fit(_of_owner(node, role), tuple(words)))
            for node in described
            if asked and all(self.profile(node).judge(q, words) is Verdict.CONFIRMED for q in asked)
        ]

    def _serving(self, need: str, role: Role) -> list[Candidate]:
        suitable = [node for node in self.scene if role.suits(node) and node.kind is not Kind.PLACE]
        classes = dict.fromkeys(node.cls for node in suitable)
        scores = needs.serving(need, classes, self.scene.domain.classes)
        return [
            Candidate(node, Fit(score, basis=EXACT if score >= needs.SURE else GUESS), score)
            for node in suitable
            if (score := scores.get(node.cls))
        ]

    def _judged(
        self, node: Node, fit: Fit, numbered: list[Qualifier], name: str, said: Selector
    ) -> Candidate:
        asked = [*numbered, *described_by(fit.left_over), *self.further_qualifiers(said)]
        verdicts = {q: self.profile(node).judge(q, name.split("_")) for q in asked}
        worth = sum(_WORTH[verdict] for verdict in verdicts.values())
        return Candidate(node, fit, fit.score + worth / math.sqrt(len(asked) or 1), verdicts)

    def further_qualifiers(self, said: Selector) -> list[Qualifier]:
        """Those that follow a name: "marked tax", "that belongs to Ana"."""
        found: list[Qualifier] = []
        for test in said.filters:
            if isinstance(test, Like) and not isinstance(test, Marker):
                found += described_by("_".join(test.names).split("_"))
            elif isinstance(test, With) and not self.is_landmark(test):
                asked = described_by(test.source.names[0].split("_"))
                telling = [q for q in asked if q.is_mere or q.sort is not Sort.WORD]
                found += telling or asked  # In "with the blue lid", the lid tells nothing.
        return found

    def _by_filter(self, found: Candidate, test: object) -> float:
        node = found.node
        match test:
            case Except():
                return 0
            case With(source) if not self.is_landmark(test):
                return 0
            case Near(source) | With(source):
                return self._by_landmark(node, source)
            case From(source, negated):
                worth = _SOURCE * self._source_fit(node, source)
                return -worth if negated else worth
            case Was(state, negated) if node.states & {state, state.opposite}:
                agrees = (state in node.states) != negated
                return _STATE if agrees else -_STATE
        return 0

    def _source_fit(self, node: Node, source: Selector) -> float:
        scores = self.meant(source)
        return max((scores.get(i, 0) for i in self.scene.origin(node.id)), default=0)

    def _by_landmark(self, node: Node, landmark: Selector) -> float:
        own = self.profile(node)
        asked = described_by(landmark.names[0].split("_"))
        if asked and node.attributes and all(own.judge(q, ()) is Verdict.CONFIRMED for q in asked):
            return _WORTH[Verdict.CONFIRMED]  # The map says "by the window".
        marks = (self.scene[node_id] for node_id in self.best(landmark)[:_MAX_LANDMARKS])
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
            metres = math.dist(here.position[:2], there.position[:2])
            return _BESIDE * max(_ACROSS_THE_ROOM, 1 - metres / _FAR)
        return _SAME_ROOM


def _bare(name: str) -> str:
    """A class or an id without its numbers and codes."""
    return "_".join(take_apart(name.split("_"))[0])


def _of_owner(node: Node, role: Role) -> float:
    """How well a node stands for the owner whom its attributes name."""
    if node.kind is Kind.PERSON:
        return COVERS
    is_unhandy = role.destination and Ability.SUPPORT not in node.can
    return NICKNAME + _CANNOT_SUPPORT if is_unhandy else NICKNAME


def leaders(found: list[Candidate], role: Role) -> list[Candidate]:
    """The candidates that tie for first place; for a group, all that the name plainly covers."""
    top = max(found, key=lambda c: c.score)
    if role.group:
        least = min(top.fit.score, COVERS) - _COVERED
        evidence = top.score - top.fit.score
        covered = [c for c in found if c.fit.score >= least and c.verdict <= top.verdict]
        return [c for c in covered if c.score - c.fit.score > evidence - _CLOSE]
    tied = [c for c in found if c.score > top.score - _TIE]
    as_good = [c for c in found if c.verdict <= top.verdict]
    same = [c for c in as_good if c.node.cls == top.node.cls]
    alike = [c for c in as_good if c.fit.score > top.fit.score - _ALIKE]
    return next((some for some in (tied, same) if len(some) >= role.count), alike)
