"""Scores the nodes that one name of a draft may mean, by its words and its context."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from lookplangraph.knowledge.enumerations import Ability
from lookplangraph.knowledge.words import singular
from lookplangraph.language.drafts import (
    EXACT_NAME,
    SERVING,
    SPEAKER,
    SURFACE,
    WHICHEVER,
    Except,
    Marker,
    Near,
    Whose,
    With,
)
from lookplangraph.language.grounding.candidates import CLOSE, GUESS, WORTH, Candidate, Role, worth
from lookplangraph.language.grounding.matcher_scores import (
    CONCEIVABLE,
    LIKELY,
    doubted_words,
    favouring_fixtures,
    guarded,
    judge,
)
from lookplangraph.language.grounding.name_fit import (
    COVERS,
    EXACT,
    LEARNT,
    SYNONYM,
    Fit,
    fits,
)
from lookplangraph.language.grounding.qualifiers import (
    Profile,
    Qualifier,
    Sort,
    Verdict,
    described_by,
    take_apart,
)
from lookplangraph.language.lexicon import ANYTHING, EVERYWHERE, FUNCTION_WORDS, PEOPLE
from lookplangraph.language.matcher import Description, Match, describe, match
from lookplangraph.language.readings import NO_CONTEXT, Context
from lookplangraph.language.text import plain_words, split_words
from lookplangraph.scene.goals import From, Like, Selector, Was, matching
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Kind, Node

Scores = dict[str, float]

_SOURCE = 0.3
"""Being where it was said to be counts as much as a word that the map confirms."""
_STATE, _LANDMARK = 0.12, 0.14
"""A state may be out of date and "by" is vague, so these only decide among like names."""
_BY_ID, _CANNOT_SUPPORT = -0.01, -0.05
"""These break ties: a class comes before an id's stem, and someone's desk before their locker."""

_OWN = 0.2
"""What it adds that a thing is known to be the owner's whom "my" or "her" stands for."""

_POINTING = frozenset(["it", "that", "them"])

_FAR = 3.0
"""Metres at which a landmark says no more than that it is in the same room."""
_BESIDE, _SAME_ROOM, _ACROSS_THE_ROOM = 0.9, 0.3, 0.1
"""Closeness, where 1 is the same furniture. The second is for maps without positions."""
_MAX_LANDMARKS = 50


class CandidateFinder:
    """Finds the candidates for the names of one sentence, and remembers them."""

    def __init__(self, scene: Scene, context: Context = NO_CONTEXT, sentence: str = "") -> None:
        self._sentence = tuple(split_words(sentence))
        self._taught = {_phrase_key(phrase): meant for phrase, meant in context.words.items()}
        self._matches: dict[tuple[str, ...], dict[str, Match]] = {}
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

    def taught(self, name: str) -> str | None:
        """The id or class that the site was taught a name means, if it was taught that name."""
        return self._taught.get(_phrase_key(name))

    def has_a(self, name: str) -> bool:
        """Whether a name is that of a class on the map, or the last word of one."""
        return singular(name) in self._last_words

    def is_attribute(self, word: str) -> bool:
        """Whether a word describes something on the map, and names nothing."""
        return word in self._attribute_words and not self.has_a(word)

    def of_class(self, cls: str) -> list[Node]:
        """The nodes of one class."""
        return [node for node in self._names[_bare(cls)] if node.cls == cls]

    @cached_property
    def _last_words(self) -> set[str]:
        return {singular(name.rpartition("_")[2]) for name in self._names}

    def matches(self, words: Sequence[str]) -> dict[str, Match]:
        """What the matcher makes of some words, for each node's id."""
        phrase = plain_words(" ".join(words))
        if phrase not in self._matches:
            found = match(phrase, list(self._described.values()), self._sentence)
            self._matches[phrase] = dict(zip(self._described, found, strict=True))
        return self._matches[phrase]

    @cached_property
    def _described(self) -> dict[str, Description]:
        return {node.id: describe(node, self.scene) for node in self.scene}

    @cached_property
    def _attribute_words(self) -> set[str]:
        return {
            word for node in self.scene for text in node.attributes for word in plain_words(text)
        }

    @property
    def speaker(self) -> str | None:
        """The id of the person who speaks, or else of where they are."""
        return self.context.speaker or self.scene.user or self.scene.user_at

    def candidates(self, said: Selector, role: Role) -> list[Candidate]:
        """The nodes that suit the role and have such a name, the denied ones too, with scores."""
        named: dict[str, Candidate] = {}
        for name in said.names:
            for found in self._named(name, said, role):
                if found.node.id not in named or found.score > named[found.node.id].score:
                    named[found.node.id] = found
        exceptions = [test.source for test in said.filters if isinstance(test, Except)]
        for found in named.values():
            found.score += sum(self._by_filter(found, test) for test in said.filters)
        allowed = [
            c for c in named.values() if not any(self.excepts(e, c.node) for e in exceptions)
        ]
        return self._from_their_source(allowed, said) if role.group else allowed

    def excepts(self, exception: Selector, node: Node) -> bool:
        """Whether an exception names a node, where it is, or something that it has in it."""
        meant = self.best(exception)
        if node.id in meant or not set(meant).isdisjoint(self.scene.origin(node.id)):
            return True
        words = exception.names[0].split("_")
        asked, own = described_by(words), self.profile(node)
        is_had = all(own.judge(q, words) is Verdict.CONFIRMED for q in asked)
        return bool(asked) and is_had and exception.filters in ((), (WHICHEVER,))

    def meant(self, said: Selector) -> Scores:
        """How likely each node is to be a source or a landmark, from 0 to 1."""
        if said not in self._meant:
            name = said.names[0]
            narrows = name in self._names or name.rpartition("_")[2] not in EVERYWHERE
            found = self.candidates(said, Role()) if narrows else []
            found = [c for c in found if c.verdict is not Verdict.DENIED and c.fit.basis > GUESS]
            if name == SPEAKER and found and (room := self.scene.place_of(found[0].node.id)):
                found = [Candidate(self.scene[room], Fit(EXACT), EXACT)]  # "the lights in here"
            excess = max([EXACT, *(c.score for c in found)]) - EXACT
            self._meant[said] = {c.node.id: c.score - excess for c in found}
        return self._meant[said]

    def best(self, said: Selector) -> list[str]:
        scores = self.meant(said)
        top = max(scores.values(), default=0)
        return [node_id for node_id, score in scores.items() if score > top - CLOSE]

    def is_landmark(self, test: With) -> bool:
        """Whether "with …" names another thing, and does not describe this one."""
        words = test.source.names[0].split("_")
        plain = [c for c in self.candidates(test.source, Role()) if c.verdict <= Verdict.LOOSE]
        things = (c for c in plain if c.node.kind is not Kind.PERSON and c.fit.basis > LEARNT)
        return any(things) and words[-1] not in self._attribute_words

    def _from_their_source(self, group: list[Candidate], said: Selector) -> list[Candidate]:
        """A source is only evidence for one thing, but it is the limit of a group."""
        for test in said.filters:
            if type(test) is From and not test.negated:
                sources = set(self.best(test.source))
                group = [c for c in group if sources & set(self.scene.origin(c.node.id))] or group
        return group

    def _named(self, name: str, said: Selector, role: Role) -> list[Candidate]:
        """By the map's own words where they account for the whole name, else by the matcher."""
        if outright := self._named_outright(name, said, role):
            return [self._judged(n, Fit(EXACT), [], name, said) for n in outright if role.suits(n)]
        if SERVING in said.filters:
            return self._serving(name, said, role)
        words, numbered = take_apart(name.split("_"))
        if role.destination and singular(words[-1]) in PEOPLE and (seat := self._seat_of(said)):
            return [Candidate(seat, Fit(EXACT), EXACT)]
        fitting = self._by_name(words, role) or self._by_attributes(words, role)
        found = [self._judged(node, fit, numbered, name, said) for node, fit in fitting]
        accounted = [c for c in found if c.verdict <= Verdict.NEARBY]
        if not accounted and name in self.scene and role.suits(self.scene[name]):
            return [Candidate(self.scene[name], Fit(EXACT), EXACT)]
        least = SYNONYM if role.group else COVERS  # No table lists all the members of a kind.
        is_named = [c for c in found if c.fit.basis >= least and not doubted_words(c)]
        if is_named or (singular(words[-1]) in ANYTHING and accounted):
            return found
        return self._by_matcher(found, words, numbered, name, said, role)

    def _serving(self, need: str, said: Selector, role: Role) -> list[Candidate]:
        """What "something to cover it" means turns on the whole sentence, so it is only offered."""
        words = need.split("_")
        found = self._by_matcher([], words, [], need, said, role)
        if _POINTING.isdisjoint(words[1:]) or not self._sentence:
            return found
        whole = self.matches([word for word in self._sentence if word not in FUNCTION_WORDS])
        likest = max(
            (n for n in self.scene if role.suits(n)),
            key=lambda n: whole[n.id].likeness,
            default=None,
        )
        offered = [candidate.node for candidate in sorted(found, key=lambda c: -c.score)]
        offered[1:1] = filter(None, [likest])
        doubt = {Qualifier(tuple(words)): Verdict.UNSURE}
        return [
            Candidate(n, Fit(GUESS, basis=GUESS), GUESS, dict(doubt))
            for n in dict.fromkeys(offered)
        ]

    def _seat_of(self, said: Selector) -> Node | None:
        """Someone who is only called "the lady at table 3" is reached at that table."""
        marks = [
            i for test in said.filters if isinstance(test, From) for i in self.best(test.source)
        ]
        is_plain = len(marks) == 1 and marks[0] in self.scene.assets and not self.scene.people
        return self.scene[marks[0]] if is_plain else None

    def _by_matcher(
        self,
        plain: list[Candidate],
        words: list[str],
        numbered: list[Qualifier],
        name: str,
        said: Selector,
        role: Role,
    ) -> list[Candidate]:
        """The plain candidates with their unconfirmed words judged, and those that it adds."""
        further = [q for q in self.further_qualifiers(said) if q.sort is Sort.WORD]
        matched = self.matches([*words, *(word for q in further for word in q.words)])
        suitable = [node for node in self.scene if role.suits(node)]
        if suitable and not (plain or role.group or SERVING in said.filters):
            matched = favouring_fixtures(matched, suitable)
        matches = {
            i: guarded(found, self.profile(self.scene[i]), words, self._names)
            if found.fitting >= LIKELY
            else found
            for i, found in matched.items()
        }
        found = {candidate.node.id: candidate for candidate in plain}
        for node_id, chances in matches.items():
            node = self.scene[node_id]
            if node_id not in found and chances.possible >= CONCEIVABLE and role.suits(node):
                basis = LEARNT if chances.fitting >= LIKELY else GUESS
                found[node_id] = self._judged(node, Fit(LEARNT, basis=basis), numbered, name, said)
                found[node_id].verdicts[Qualifier(tuple(words))] = Verdict.UNSURE
        for node_id, candidate in found.items():
            judge(candidate, matches[node_id], self.profile(candidate.node), words)
        return list(found.values())

    def _named_outright(self, name: str, said: Selector, role: Role) -> list[Node]:
        scene = self.scene
        if EXACT_NAME in said.filters:
            return matching(Selector((name,)), scene)
        if name == SPEAKER:
            return [scene[self.speaker]] if self.speaker else []
        if taught := self.taught(name):
            return matching(Selector((taught,)), scene)
        if name == SURFACE:
            return [scene[asset] for asset in scene.assets]
        if singular(name) in ANYTHING and name not in self._names:
            return list(scene) if role.needs else scene.objects()
        spelling = name.replace("_", "")
        if spelling != name and spelling in self._names and not spelling.isalpha():  # "7 up"
            return self._names[spelling]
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
        ]
        if len(words) > 1 and singular(words[-1]) in ANYTHING:  # "the wooden things"
            found += [(node, Fit(LEARNT, tuple(words[:-1]))) for node in self.scene.objects()]
        return [(node, fit) for node, fit in found if role.suits(node)]

    def _by_attributes(self, words: list[str], role: Role) -> list[tuple[Node, Fit]]:
        """For "the nurse" or "the leftovers". Someone off the map is reached at their desk."""
        asked = described_by(words)
        described = (
            node
            for node in self.scene
            if (node.attributes or node.kind is Kind.PLACE) and role.suits(node)
        )
        return [
            (node, Fit(_of_owner(node, role), tuple(words)))
            for node in described
            if asked and all(self.profile(node).judge(q, words) is Verdict.CONFIRMED for q in asked)
        ]

    def _judged(
        self, node: Node, fit: Fit, numbered: list[Qualifier], name: str, said: Selector
    ) -> Candidate:
        asked = [*numbered, *described_by(fit.left_over), *self.further_qualifiers(said)]
        whole = [*name.split("_"), *(word for q in asked for word in q.words)]
        verdicts = {q: self.profile(node).judge(q, whole) for q in asked}
        return Candidate(node, fit, fit.score + worth(list(verdicts.values())), verdicts)

    def further_qualifiers(self, said: Selector) -> list[Qualifier]:
        """Those that follow a name: "marked tax", "that belongs to Ana"."""
        found: list[Qualifier] = []
        for test in said.filters:
            if isinstance(test, Like) and not isinstance(test, Marker | Whose):
                found += described_by("_".join(test.names).split("_"))
            elif isinstance(test, With) and not self.is_landmark(test):
                found += described_by(test.source.names[0].split("_"))
        return found

    def _by_filter(self, found: Candidate, test: object) -> float:
        node = found.node
        match test:
            case Except():
                return 0
            case Whose((owner,)):
                return self._by_owner(found, owner)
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

    def _by_owner(self, found: Candidate, owner: str) -> float:
        """Another's thing is not "her" thing, and one that has no known owner may not be."""
        names, owners = self._names_of(owner), self.profile(found.node).owners
        if names & owners or (owner == SPEAKER and found.node.id == self.scene.user_at):
            return _OWN
        is_known = owner != SPEAKER or self.speaker in self.scene.people
        if is_known and found.node.kind is Kind.OBJECT:
            verdict = Verdict.DENIED if owners else Verdict.LOOSE
            found.verdicts[Qualifier((min(names),), Sort.OWNER)] = verdict
        return 0

    def _names_of(self, owner: str) -> set[str]:
        """A speaker who is not on the map is taken to own the furniture where they are."""
        if owner != SPEAKER:
            return {owner}
        if self.speaker in self.scene.people:
            return set(class_of(self.speaker).split("_"))
        return self.profile(self.scene[self.speaker]).owners if self.speaker else set()

    def _source_fit(self, node: Node, source: Selector) -> float:
        scores = self.meant(source)
        own = (node.id,) if node.kind is Kind.PLACE else ()  # "the bathroom on the first floor"
        return max((scores.get(i, 0) for i in (*own, *self.scene.origin(node.id))), default=0)

    def _by_landmark(self, node: Node, landmark: Selector) -> float:
        own = self.profile(node)
        asked = described_by(landmark.names[0].split("_"))
        if asked and node.attributes and all(own.judge(q, ()) is Verdict.CONFIRMED for q in asked):
            return WORTH[Verdict.CONFIRMED]  # The map says "by the window".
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


def _phrase_key(phrase: str) -> str:
    """One form for "the crash box" and "crash boxes"."""
    return singular(
        "_".join(word for word in plain_words(phrase) if word not in ("the", "a", "an"))
    )


@lru_cache(maxsize=65536)
def _bare(name: str) -> str:
    """A class or an id without its numbers and codes."""
    return "_".join(take_apart(name.split("_"))[0])


def _of_owner(node: Node, role: Role) -> float:
    """How well a node stands for the owner whom its attributes name."""
    if node.kind is Kind.PERSON:
        return COVERS
    is_unhandy = role.destination and Ability.SUPPORT not in node.can
    return LEARNT + _CANNOT_SUPPORT if is_unhandy else LEARNT
