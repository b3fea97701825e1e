"""Finds the nodes that one name of a draft may mean, and scores each by its words and context.

A name is tried in three ways, in order: as a special name or a taught word, by the map's own
words, and by the matcher. The draft's filters ("from the desk", "my") then add to the scores.
"""

import math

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
    sources_of,
)
from lookplangraph.language.grounding.candidates import (
    AGREEMENT_SCORES,
    CLOSE,
    Candidate,
    exact_candidate,
    nodes_of,
    ranked,
    score_of,
)
from lookplangraph.language.grounding.index import SceneIndex
from lookplangraph.language.grounding.matcher_scores import (
    CONCEIVABLE,
    LIKELY,
    capped_if_risky,
    favouring_furniture,
    rescore,
)
from lookplangraph.language.grounding.name_fit import COVERS, EXACT, GUESS, LEARNT, SYNONYM, NameFit
from lookplangraph.language.grounding.qualifiers import (
    Agreement,
    Qualifier,
    QualifierKind,
    as_qualifiers,
    split_qualifiers,
)
from lookplangraph.language.grounding.roles import Role
from lookplangraph.language.lexicon import ANYTHING, ARTICLES, EVERYWHERE, FUNCTION_WORDS, PEOPLE
from lookplangraph.language.readings import NO_CONTEXT, Context
from lookplangraph.language.text import plain_words
from lookplangraph.scene.formulas.tree import Filter
from lookplangraph.scene.goals import From, Like, Selector, Was, matching
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Ability, Kind, Node

_IN_SOURCE = 0.3
"""Being where it was said to be counts as much as a word that the map confirms."""
_OWNED = 0.2
"""What it adds that a thing belongs to the person whom "my" or "her" stands for."""
_IN_STATE, _BY_LANDMARK = 0.12, 0.14
"""A state may be out of date and "by" is vague, so these only decide among like names."""

_MAX_LANDMARKS = 50
_FAR = 3.0
"""The metres at which a landmark says no more than that a node is in the same room."""
_BESIDE, _SAME_ROOM, _ACROSS_THE_ROOM = 0.9, 0.3, 0.1
"""Degrees of closeness, where 1 is the same furniture. The second is for maps without positions."""
_POINTING = frozenset(["it", "that", "them"])


class CandidateFinder:
    """Generates and scores the candidates for the names of one sentence."""

    def __init__(self, scene: Scene, context: Context = NO_CONTEXT, sentence: str = "") -> None:
        self.scene = scene
        self.context = context
        self.index = SceneIndex(scene, sentence)
        self._taught = {_phrase_key(phrase): meant for phrase, meant in context.words.items()}
        self._scores: dict[Selector, dict[str, float]] = {}

    def candidates(self, said: Selector, role: Role) -> list[Candidate]:
        """The nodes that suit a role and have such a name, even if the map denies a qualifier."""
        by_id: dict[str, Candidate] = {}
        for name in said.names:
            for found in self._with_name(name, said, role):
                if not self._may_stand_for_owner(found.node, name, role):
                    continue
                if found.node.id not in by_id or found.score > by_id[found.node.id].score:
                    by_id[found.node.id] = found
        found_all = list(by_id.values())
        for found in found_all:
            found.score += sum(self._filter_score(found, test) for test in said.filters)
        for test in said.filters:
            if isinstance(test, Except):
                found_all = [each for each in found_all if not self.excepts(test.source, each.node)]
        return self._only_from_sources(found_all, said) if role.group else found_all

    def scores(self, said: Selector) -> dict[str, float]:
        """For a name that serves as a source or a landmark, a score of up to 1 for each node id."""
        if said not in self._scores:
            found = self._as_source(said)
            excess = max([EXACT, *(each.score for each in found)]) - EXACT
            self._scores[said] = {each.node.id: each.score - excess for each in found}
        return self._scores[said]

    def best(self, said: Selector) -> list[str]:
        """The ids of the nodes that a name most likely means, whatever its role."""
        scores = self.scores(said)
        top = max(scores.values(), default=0)
        return [node_id for node_id, score in scores.items() if score > top - CLOSE]

    def taught(self, name: str) -> str | None:
        """The id or class that a name means, if the site was taught that name."""
        return self._taught.get(_phrase_key(name))

    def excepts(self, exception: Selector, node: Node) -> bool:
        """Whether an exception names a node, the spot where it is, or one of its attributes."""
        meant = set(self.best(exception))
        if node.id in meant or not meant.isdisjoint(self.scene.origin(node.id)):
            return True
        words = exception.names[0].split("_")
        is_bare = exception.filters in ((), (WHICHEVER,))
        return is_bare and self.index.profile(node).confirms_all(as_qualifiers(words), words)

    def later_qualifiers(self, said: Selector) -> list[Qualifier]:
        """The qualifiers that follow a name, such as "marked tax" or "that belongs to Ana"."""
        found: list[Qualifier] = []
        for test in said.filters:
            if isinstance(test, Like) and not isinstance(test, Marker | Whose):
                found += as_qualifiers("_".join(test.names).split("_"))
            elif isinstance(test, With) and not self._is_landmark(test):
                found += as_qualifiers(test.source.names[0].split("_"))
        return found

    # Generating candidates from a name

    def _with_name(self, name: str, said: Selector, role: Role) -> list[Candidate]:
        """By the map's own words where they account for the whole name, and else by the matcher."""
        if outright := self._named_outright(name, said, role):
            suitable = filter(role.suits, outright)
            return [self._candidate(node, NameFit(EXACT), [], name, said) for node in suitable]
        if SERVING in said.filters:
            return self._serving(name, said, role)
        words, values = split_qualifiers(name.split("_"))
        head = singular(words[-1])
        if role.destination and head in PEOPLE and (seat := self._seat_of(said)):
            return [exact_candidate(seat)]
        fits = self._by_class(words, role) or self._by_attributes(words, role)
        found = [self._candidate(node, fit, values, name, said) for node, fit in fits]
        is_borne_out = any(each.agreement <= Agreement.NEARBY for each in found)
        if not is_borne_out and name in self.scene and role.suits(self.scene[name]):
            return [exact_candidate(self.scene[name])]
        least = SYNONYM if role.group else COVERS  # No table lists all the members of a kind.
        is_settled = any(each.fit.basis >= least and not each.unsure_words() for each in found)
        if is_settled or (head in ANYTHING and is_borne_out):
            return found
        return self._by_matcher(found, words, values, name, said, role)

    def _may_stand_for_owner(self, node: Node, name: str, role: Role) -> bool:
        """Someone whom the map lacks is reached at their desk, but is not their pill box."""
        if node.kind in (Kind.PERSON, Kind.PLACE) or not self.index.owns(name, node):
            return True
        if self.index.is_noun(name):  # It names a class too, as "Rose" may.
            return True
        return node.kind is Kind.ASSET and (Ability.SUPPORT in node.can or not role.destination)

    def _named_outright(self, name: str, said: Selector, role: Role) -> list[Node]:
        """The nodes of a name that needs no scoring, such as "me", a taught word or "anything"."""
        scene, names = self.scene, self.index.by_name
        if EXACT_NAME in said.filters:
            return matching(Selector((name,)), scene)
        if name == SPEAKER:
            return [scene[self._speaker]] if self._speaker else []
        if taught := self.taught(name):
            return matching(Selector((taught,)), scene)
        if name == SURFACE:
            return [scene[asset] for asset in scene.assets]
        if singular(name) in ANYTHING and name not in names:
            return list(scene) if role.needs else scene.objects()
        joined = name.replace("_", "")
        if joined != name and joined in names and not joined.isalpha():  # "7 up" for `7up`
            return names[joined]
        if name in names:
            return []
        imported = [node for node in scene if node.source_id]
        return [node for node in imported if slug(node.source_id or "").replace("_", "") == joined]

    def _by_class(self, words: list[str], role: Role) -> list[tuple[Node, NameFit]]:
        found = list(self.index.named_by(words))
        if len(words) > 1 and singular(words[-1]) in ANYTHING:  # "the wooden things"
            any_class = NameFit(LEARNT, left_over=tuple(words[:-1]))
            found += [(node, any_class) for node in self.scene.objects()]
        return [(node, fit) for node, fit in found if role.suits(node)]

    def _by_attributes(self, words: list[str], role: Role) -> list[tuple[Node, NameFit]]:
        """For "the nurse" or "the leftovers"."""
        qualifiers, found = as_qualifiers(words), []
        for node in filter(role.suits, self.scene):
            is_described = node.attributes or node.kind is Kind.PLACE
            if is_described and self.index.profile(node).confirms_all(qualifiers, words):
                score = COVERS if node.kind is Kind.PERSON else LEARNT
                found.append((node, NameFit(score, tuple(words))))
        return found

    def _by_matcher(
        self,
        named: list[Candidate],
        words: list[str],
        values: list[Qualifier],
        name: str,
        said: Selector,
        role: Role,
    ) -> list[Candidate]:
        """The `named` candidates with their unsure words judged, and any that the matcher adds."""
        phrase = list(words)
        for qualifier in self.later_qualifiers(said):
            if qualifier.kind is QualifierKind.WORD:
                phrase += qualifier.words
        matches = self.index.matches(phrase)
        suitable = list(filter(role.suits, self.scene))
        if suitable and not (named or role.group or SERVING in said.filters):
            matches = favouring_furniture(matches, suitable)
        found = {each.node.id: each for each in named}
        for node in suitable:
            chances = capped_if_risky(matches[node.id], node, words, self.index)
            if node.id not in found and chances.possible >= CONCEIVABLE:
                fit = NameFit(LEARNT, basis=LEARNT if chances.fitting >= LIKELY else GUESS)
                found[node.id] = self._candidate(node, fit, values, name, said)
                found[node.id].agreements[Qualifier(tuple(words))] = Agreement.UNSURE
            if node.id in found:
                rescore(found[node.id], chances, self.index.profile(node), words)
        return list(found.values())

    def _serving(self, need: str, said: Selector, role: Role) -> list[Candidate]:
        """The nodes that would serve a need.

        What "something to cover it" means turns on the whole sentence, so those are only guesses.
        """
        words = need.split("_")
        found = self._by_matcher([], words, [], need, said, role)
        if _POINTING.isdisjoint(words[1:]) or not self.index.sentence:
            return found
        content = [word for word in self.index.sentence if word not in FUNCTION_WORDS]
        like_the_sentence = list(filter(role.suits, self.index.likest(content, least=-1)))
        like_the_need = nodes_of(ranked(found))
        offered = [*like_the_need[:1], *like_the_sentence[:1], *like_the_need[1:]]
        whole = Qualifier(tuple(words))
        return [
            Candidate(node, NameFit(GUESS, basis=GUESS), GUESS, {whole: Agreement.UNSURE})
            for node in dict.fromkeys(offered)
        ]

    def _seat_of(self, said: Selector) -> Node | None:
        """Someone who is only called "the lady at table 3" is reached at that table."""
        spots: list[str] = []
        for test in said.filters:
            if isinstance(test, From):
                spots += self.best(test.source)
        if len(spots) == 1 and spots[0] in self.scene.assets and not self.scene.people:
            return self.scene[spots[0]]
        return None

    def _candidate(
        self, node: Node, fit: NameFit, values: list[Qualifier], name: str, said: Selector
    ) -> Candidate:
        """A node with each qualifier of the name checked against the map's own words."""
        qualifiers = [*values, *as_qualifiers(fit.left_over), *self.later_qualifiers(said)]
        all_words = name.split("_")
        for qualifier in qualifiers:
            all_words += qualifier.words
        profile = self.index.profile(node)
        agreements = {each: profile.agreement(each, all_words) for each in qualifiers}
        return Candidate(node, fit, fit.score + score_of(agreements.values()), agreements)

    def _as_source(self, said: Selector) -> list[Candidate]:
        name = said.names[0]
        if name not in self.index.by_name and name.rpartition("_")[2] in EVERYWHERE:
            return []  # "In the house" narrows nothing down.
        found = [
            each
            for each in self.candidates(said, Role())
            if each.agreement is not Agreement.DENIED and not each.is_guess
        ]
        if name == SPEAKER and found and (room := self.scene.place_of(found[0].node.id)):
            return [exact_candidate(self.scene[room])]  # "the lights in here"
        return found

    # Scoring candidates by their context

    def _only_from_sources(self, group: list[Candidate], said: Selector) -> list[Candidate]:
        """For one thing a source is only evidence, but it is the limit of a group."""
        for source in sources_of(said):
            ids = set(self.best(source))
            within = [each for each in group if not ids.isdisjoint(self.scene.origin(each.node.id))]
            group = within or group
        return group

    def _filter_score(self, found: Candidate, test: Filter) -> float:
        """What one filter of a draft adds to a candidate's score."""
        node = found.node
        match test:
            case Except():
                return 0
            case Whose((owner,)):
                return self._owner_score(found, owner)
            case With() if not self._is_landmark(test):
                return 0
            case Near(landmark) | With(landmark):
                return self._landmark_score(node, landmark)
            case From(source, negated):
                score = self._source_score(node, source)
                return -score if negated else score
            case Was(state, negated) if node.states & {state, state.opposite}:
                agrees = (state in node.states) != negated
                return _IN_STATE if agrees else -_IN_STATE
        return 0

    def _is_landmark(self, test: With) -> bool:
        """Whether "with …" names another thing, and does not describe this one."""
        if self.index.is_attribute(test.source.names[0].rpartition("_")[2]):
            return False
        return any(
            each.is_plausible and each.is_named and each.node.kind is not Kind.PERSON
            for each in self.candidates(test.source, Role())
        )

    @property
    def _speaker(self) -> str | None:
        """The id of the person who speaks, or else of the spot where they are."""
        return self.context.speaker or self.scene.user or self.scene.user_at

    def _owner_score(self, found: Candidate, owner: str) -> float:
        """Another's thing is not "her" thing, and one that has no known owner may not be.

        Either is recorded among the candidate's agreements.
        """
        node = found.node
        names, owners = self._names_of(owner), self.index.profile(node).owners
        if names & owners or (owner == SPEAKER and node.id == self.scene.user_at):
            return _OWNED
        owner_is_known = owner != SPEAKER or self._speaker in self.scene.people
        if owner_is_known and node.kind is Kind.OBJECT:
            qualifier = Qualifier((min(names),), QualifierKind.OWNER)
            found.agreements[qualifier] = Agreement.DENIED if owners else Agreement.LOOSE
        return 0

    def _names_of(self, owner: str) -> set[str]:
        """A speaker who is not on the map is taken to own the furniture where they are."""
        if owner != SPEAKER:
            return {owner}
        if not self._speaker:
            return set()
        if self._speaker in self.scene.people:
            return set(class_of(self._speaker).split("_"))
        return self.index.profile(self.scene[self._speaker]).owners

    def _source_score(self, node: Node, source: Selector) -> float:
        scores = self.scores(source)
        holders = list(self.scene.origin(node.id))
        if node.kind is Kind.PLACE:  # "the bathroom on the first floor"
            holders.append(node.id)
        return _IN_SOURCE * max((scores.get(holder, 0) for holder in holders), default=0)

    def _landmark_score(self, node: Node, landmark: Selector) -> float:
        qualifiers = as_qualifiers(landmark.names[0].split("_"))
        if node.attributes and self.index.profile(node).confirms_all(qualifiers, ()):
            return AGREEMENT_SCORES[Agreement.CONFIRMED]  # The map itself says "by the window".
        others = [other for other in self.best(landmark)[:_MAX_LANDMARKS] if other != node.id]
        closeness = [_closeness(node, self.scene[other], self.scene) for other in others]
        return _BY_LANDMARK * max(closeness, default=0)


def _closeness(node: Node, landmark: Node, scene: Scene) -> float:
    """From 1 for two nodes on the same furniture, down to 0 for two in different rooms."""
    if landmark.kind is Kind.PLACE:
        return float(scene.place_of(node.id) == landmark.id)
    here, there = scene.root(node.id), scene.root(landmark.id)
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
    return singular("_".join(word for word in plain_words(phrase) if word not in ARTICLES))
