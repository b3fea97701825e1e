"""What each name of a draft refers to, given what the goal does with it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from lookplangraph.knowledge.enumerations import Ability, Relation, State
from lookplangraph.knowledge.words import singular
from lookplangraph.language.drafts import (
    EXACT_NAME,
    SERVING,
    SPEAKER,
    SURFACE,
    WHICHEVER,
    Except,
    Made,
    Near,
    With,
    wanted_facts,
)
from lookplangraph.language.grounding import questions
from lookplangraph.language.grounding.candidates import CLOSE, GUESS, Candidate, Role, leaders
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.matcher_scores import WORTH_ASKING
from lookplangraph.language.grounding.name_fit import LEARNT, PART, Fit
from lookplangraph.language.grounding.qualifiers import Qualifier, Verdict
from lookplangraph.language.grounding.questions import spoken
from lookplangraph.language.grounding.roles import ABILITY_TO, TREATED, roles_in
from lookplangraph.language.grounding.selectors import (
    plainly,
    selector_for,
    selector_to_search_for,
    without_the_mapped,
)
from lookplangraph.language.lexicon import ANYTHING, EVERYWHERE
from lookplangraph.language.readings import NotUnderstoodError
from lookplangraph.scene.goals import Fact, From, Goal, Predicate, Selector, Term, Was, matching
from lookplangraph.scene.names import words
from lookplangraph.scene.node import ABILITY_FOR, Kind, Node

Answers = Mapping[Selector, Sequence[Node]]
"""The nodes that the user chose for a name. None means that it is to be looked for."""

_NOT_YET_SO = 0.17
"""People ask for what is not so yet. That outweighs a landmark, but not a word of the name."""
_SLIGHTLY = 0.03
"""Just enough to break a tie, so that no question is asked."""
_ROUNDING = 1e-6


class Referents:
    """Maps a draft's selectors to a scene's. Each is decided once."""

    def __init__(
        self, draft: Goal | None, finder: CandidateFinder, answers: Answers, told: bool
    ) -> None:
        self._finder, self._scene, self.told = finder, finder.scene, told
        self.answers = answers
        self.wanted = wanted_facts(draft) if draft else []
        self.roles = defaultdict(Role, roles_in(draft, self._scene) if draft else {})
        self.remarks: list[str] = []
        self.chances: dict[Selector, float] = {}
        """For each name, the chance that the right nodes were chosen."""
        self.passed_over = False
        self.learned: dict[str, str] = {}
        """The words that the map does not use, each with what it was taken to mean."""
        self._chosen: dict[Selector, Selector] = {}

    def __getitem__(self, said: Selector) -> Selector:
        if said not in self._chosen:
            self._chosen[said] = self.choose(said, self.roles[said])
        return self._chosen[said]

    def choose(self, said: Selector, role: Role) -> Selector:
        if self.answers.get(said):
            picked = [Candidate(node, Fit(1), 1) for node in self.answers[said]]
            if self._is_a_strange_word(said, role):
                self._learn(said, picked)
            answer = Selector(("chosen",), (EXACT_NAME,), said.tag)
            return selector_for(answer, picked, role, self._finder)
        self._check_limits(said, role)
        named = self._finder.candidates(said, role)
        denied = [c for c in named if self._is_denied(c, said)]
        guessed = [c for c in named if c.fit.basis <= GUESS]
        # An account asks no questions, and a well-known thing that the map lacks is looked for.
        is_known = self._scene.domain.classes.may_turn_up(said.names[0])
        unoffered = guessed if self.told or (is_known and not self._any_may_be(guessed)) else []
        found = [c for c in named if c not in denied and c not in unoffered]
        if said in self.answers or not found:
            return self._unmapped(said, role, [c for c in denied or named if c not in guessed])
        found = found if self.told else self._in_their_state(said, found)
        if role.group and role.moved:
            found = self._but_its_destination(said, found)
        if not role.group:
            self._weigh_by_goal(said, found)
        chosen = leaders(found, role)
        if role.group and self._is_so_already(said, chosen):
            firm = tuple(test for test in said.filters if not isinstance(test, Near))
            chosen = leaders(self._finder.candidates(replace(said, filters=firm), role), role)
        if not self.told:
            if denied and chosen[0].fit.basis <= LEARNT < denied[0].fit.basis:
                return self._unmapped(said, role, denied)
            self._check_sure(said, role, chosen, found)
        self._note(said, role, chosen, found)
        selector = selector_for(said, chosen, role, self._finder)
        if self.told and not matching(selector, self._scene):  # An account is of another house.
            return selector_for(Selector(said.names, tag=said.tag), chosen, role, self._finder)
        return selector

    def _in_their_state(self, said: Selector, found: list[Candidate]) -> list[Candidate]:
        """Those that are known to be "dirty", if it was said. If none is, that is passed over."""
        for test in said.filters:
            is_to_be_made = isinstance(test, Made) and test.state in TREATED
            if isinstance(test, Was) and not is_to_be_made and not test.negated:
                known = [candidate for candidate in found if test.state in candidate.node.states]
                for candidate in () if known or test.state in TREATED else found:
                    if test.state.opposite not in candidate.node.states:
                        candidate.verdicts[Qualifier((words(test.state),))] = Verdict.LOOSE
                found = known or found
        return found

    def _is_denied(self, found: Candidate, said: Selector) -> bool:
        described = [t for t in said.filters if isinstance(t, Was) and not isinstance(t, Made)]
        undone = {f.predicate for f in self.wanted if f.terms[0].selector == said}
        states = [t.state for t in described if not t.negated and t.state not in undone]
        opposed = any(state.opposite in found.node.states for state in states)
        return found.verdict is Verdict.DENIED or opposed

    def _unmapped(self, said: Selector, role: Role, denied: list[Candidate]) -> Selector:
        """A portable thing is looked for. Of any other, or a strange word, the user is asked."""
        scene, name = self._scene, said.names[0]
        if name == SPEAKER:
            raise NotUnderstoodError("The map does not say where you are. Name a place.")
        if said not in self.answers:
            if not denied:
                self._check_able(said, role)
            classes = scene.domain.classes
            is_fixed = (
                classes.is_furniture(name)
                or (Ability.SWITCH in role.needs and not classes.may_turn_up(name))
                or any(c.node.kind is not Kind.OBJECT for c in denied)
            )
            is_strange = not (denied or classes.is_known(name, whole=True))
            if (is_fixed or is_strange) and not self.told:
                alike = [c.node for c in denied] or questions.near_misses(said, role, self._finder)
                if alike:
                    raise questions.did_you_mean(said, alike, scene)
            if is_fixed and SERVING not in said.filters:
                raise _impossible(f"The map has no {spoken(said)}.")
        if SERVING in said.filters:
            raise NotUnderstoodError(f'The map has nothing that would help with "{spoken(said)}".')
        denied = [c for c in denied if c.fit.basis > LEARNT]
        sought = selector_to_search_for(said, denied, role, self._finder)
        return sought if self.told else without_the_mapped(sought, self._finder)

    def _check_sure(
        self, said: Selector, role: Role, chosen: list[Candidate], found: list[Candidate]
    ) -> None:
        """Ask where the best is a guess, or where things that differ fit equally well."""
        scene, top = self._scene, max(chosen, key=lambda candidate: candidate.score)
        ranked = sorted(found, key=lambda candidate: -candidate.score)
        if top.verdict is Verdict.UNSURE:
            self._check_able(said, role)
        special = (
            role.destination
            and EXACT_NAME not in said.filters
            and not self._finder.taught(said.names[0])
            and questions.is_special_bin(top, said, self._finder)
        )
        if top.verdict is Verdict.UNSURE or special or self._is_in_other_room(said, top.node):
            doubt = questions.did_you_mean(said, [candidate.node for candidate in ranked], scene)
            if role.group and 1 < len(doubt.options) < questions.MAX_OPTIONS:
                doubt.options["all of these"] = [candidate.node for candidate in ranked]
            raise doubt
        if top.verdict is Verdict.LOOSE and len(self._could_be_meant(top, found)) > 1:
            raise questions.did_you_mean(said, [candidate.node for candidate in ranked], scene)
        if said.names == (SURFACE,) and len({c.node.cls for c in chosen}) > 1:
            options = questions.options_for([candidate.node for candidate in chosen], scene)
            raise questions.AmbiguityError(said, "On what?", options)
        is_one = not role.group and role.count == 1 and said.names != (SURFACE,)
        if is_one and not {WHICHEVER, EXACT_NAME} & set(said.filters):
            close = [c for c in ranked if c.score > top.score - _SLIGHTLY + _ROUNDING]
            is_free = SERVING in said.filters and role.moved and not role.destination
            if not is_free and questions.are_unlike(close, role, scene):
                raise questions.which(said, [candidate.node for candidate in close], scene)

    def _could_be_meant(self, top: Candidate, found: list[Candidate]) -> list[Candidate]:
        """The things of such a name that no other word of the sentence rules out."""
        named = [c for c in found if c.node.cls == top.node.cls or c.fit.basis >= top.fit.basis]
        return [candidate for candidate in named if candidate.score > top.score - CLOSE]

    def _any_may_be(self, guessed: list[Candidate]) -> bool:
        return any(candidate.chance >= WORTH_ASKING for candidate in guessed)

    def _note(
        self, said: Selector, role: Role, chosen: list[Candidate], found: list[Candidate]
    ) -> None:
        """Keep how sure the choice is, and what the speaker should be told about it."""
        top = max(chosen, key=lambda candidate: candidate.score)
        left_out = [1 - c.chance for c in found if role.group and c not in chosen and c.chance < 1]
        self.chances[said] = min([c.chance for c in chosen] + left_out)
        if top.chance < 1 and top.fit.basis <= LEARNT and not role.group:
            self._learn(said, chosen)
        if loose := [q for q, verdict in top.verdicts.items() if verdict is Verdict.LOOSE]:
            self.passed_over = True
            quoted, name = " ".join(map(str, loose)), words(top.node.cls)
            self.remarks.append(f'The map does not say "{quoted}", so I took the only {name}.')

    def _is_a_strange_word(self, said: Selector, role: Role) -> bool:
        """Whether a question was about what a word means, and not about which of like things."""
        named = self._finder.candidates(said, role)
        sure = [c for c in named if c.fit.basis > GUESS and c.verdict <= Verdict.LOOSE]
        is_phrase = said.names[0] != SURFACE and len(said.names) == 1
        return is_phrase and not sure and not any(c.fit.basis > LEARNT for c in named)

    def _learn(self, said: Selector, meant: list[Candidate]) -> None:
        names = plainly([candidate.node.id for candidate in meant], self._finder).names
        if len(names) == 1 or len({candidate.node.cls for candidate in meant}) == 1:
            self.learned[spoken(said)] = names[0] if len(names) == 1 else meant[0].node.cls

    def _check_limits(self, said: Selector, role: Role) -> None:
        """No exception is dropped, nor are the words that limit a group."""
        is_wide = role.group or singular(said.names[0]) in (SURFACE, *ANYTHING)
        for test in () if self.told else said.filters:
            limits = isinstance(test, Except) or (is_wide and not isinstance(test, With))
            if isinstance(test, From) and limits:
                source = test.source
                is_limit = source.names[0].rpartition("_")[2] not in EVERYWHERE
                may_be_absent = isinstance(test, Except) and self._scene.domain.classes.is_known(
                    source.names[0], whole=True
                )
                is_felt = isinstance(test, Except) and self._excepts_something(said, test, role)
                if is_limit and not (may_be_absent or is_felt or self._finder.best(source)):
                    named = [c.node for c in self._finder.candidates(said, role)]
                    if named and not is_wide:  # "some water, but no bubbles"
                        raise questions.AmbiguityError(
                            said,
                            f"Which {spoken(said)}?",
                            questions.options_for(named, self._scene),
                        )
                    raise NotUnderstoodError(f"The map has no {spoken(source)}.")

    def _excepts_something(self, said: Selector, test: Except, role: Role) -> bool:
        others = tuple(other for other in said.filters if other != test)
        named = self._finder.candidates(replace(said, filters=others), role)
        return any(self._finder.excepts(test.source, candidate.node) for candidate in named)

    def _check_able(self, said: Selector, role: Role) -> None:
        """Refuse a name that plainly means something which cannot play its role."""
        plain = (c for c in self._finder.candidates(said, Role()) if c.fit.basis > PART)
        nodes = [c.node for c in plain if c.verdict <= Verdict.LOOSE]
        if not nodes or SERVING in said.filters or any(map(role.suits, nodes)):
            return
        node, name = nodes[0], spoken(said)
        if role.moved and node.kind is not Kind.OBJECT:
            raise _impossible(f"The {name} cannot be moved, nor put in a sink or an appliance.")
        if missing := role.needs - node.can:
            part = "door or lid" if Ability.OPEN in missing else "switch"
            raise _impossible(f"The {name} has no {part}.")
        if role.among is not None and node.id not in role.among:
            raise _impossible(f"No skill of the robot's does that to the {name}.")
        raise _impossible(f"Nothing can go on or in the {name}.")

    def _is_in_other_room(self, said: Selector, best: Node) -> bool:
        sources = [t.source for t in said.filters if type(t) is From and not t.negated]
        rooms = [i for s in sources for i in self._finder.best(s) if i in self._scene.places]
        return best.kind is Kind.ASSET and bool(rooms) and best.parent not in rooms

    def _is_so_already(self, said: Selector, chosen: list[Candidate]) -> bool:
        """Whether an account would ask nothing of these nodes, so that they cannot be meant."""
        wanted = {fact.predicate for fact in self.wanted if fact.terms[0].selector == said}
        return self.told and all(wanted <= candidate.node.states for candidate in chosen)

    def _but_its_destination(self, said: Selector, found: list[Candidate]) -> list[Candidate]:
        """To put everything in the box is not to put the box in itself."""
        targets = [t for f in self.wanted if f.terms[0].selector == said for t in f.terms[1:]]
        holders = {i for target in targets for i in self._finder.best(target.selector)}
        return [candidate for candidate in found if candidate.node.id not in holders] or found

    def _weigh_by_goal(self, said: Selector, found: list[Candidate]) -> None:
        """The goal settles which of like things is meant. It never outweighs a better name."""
        top = max(candidate.score for candidate in found)
        for fact in self.wanted:
            if said in (term.selector for term in fact.terms):
                weight = self._weight(fact, is_subject=fact.terms[0].selector == said)
                for candidate in found:
                    is_rival = (
                        candidate.score > top - _NOT_YET_SO and candidate.verdict <= Verdict.LOOSE
                    )
                    candidate.score += weight(candidate.node) if is_rival else -_NOT_YET_SO

    def _weight(self, fact: Fact, is_subject: bool) -> Callable[[Node], float]:
        """People ask for what is not so yet, say "in" of what can contain, and heat food."""
        predicate, subject, scene = fact.predicate, fact.terms[0], self._scene
        if not is_subject:
            already = self._holders_of(subject)
            way = None if predicate is Predicate.AT else ABILITY_FOR[Relation(predicate)]
            return lambda node: _bias(
                likely=way in node.can, so_already=self._is_among(node, already)
            )
        if predicate in (State.HOT, State.COLD):
            return lambda node: _bias(likely=self._is_edible(node.cls))
        undone = any(
            isinstance(predicate, State)
            and f.predicate is predicate.opposite
            and f.terms == fact.terms
            for f in self.wanted
        )
        if isinstance(predicate, State) and not undone:
            here = scene.user_at and predicate in ABILITY_TO and scene.place_of(scene.user_at)
            return lambda n: _bias(likely=n.parent == here, so_already=predicate in n.states)
        if fact.terms[1:] and subject.count == 1:
            there = set(self._finder.best(fact.terms[1].selector))
            return lambda node: -_SLIGHTLY if node.parent in there else 0
        return lambda node: 0

    def _is_among(self, node: Node, holders: set[str]) -> bool:
        """Plain furniture counts by its class, and Ana's desk as itself."""
        return (node.id if node.attributes else node.cls) in holders

    def _holders_of(self, subject: Term) -> set[str]:
        """The ids and classes of furniture on which the subject's placement is already true."""
        if self.roles[subject.selector].destination:
            return set()
        nodes = matching(self[subject.selector], self._scene)
        carriers = [self._scene[node.parent] for node in nodes if node.parent]
        parents = Counter(name for carrier in carriers for name in {carrier.id, carrier.cls})
        needed = len(nodes) if subject.universal else subject.count
        return {cls for cls, count in parents.items() if count >= needed}

    def _is_edible(self, cls: str) -> bool:
        is_a = self._scene.domain.classes.is_a
        return any(is_a(word, "food") or is_a(word, "drink") for word in cls.split("_"))


def _bias(likely: bool, so_already: bool = False) -> float:
    return (_SLIGHTLY if likely else 0) - (_NOT_YET_SO if so_already else 0)


def _impossible(reason: str) -> NotUnderstoodError:
    return NotUnderstoodError(reason, impossible=True)
