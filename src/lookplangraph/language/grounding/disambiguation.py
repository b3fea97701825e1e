"""Decides what each name of a draft refers to, or raises the question that the user must answer."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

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
    sources_of,
    states_of,
)
from lookplangraph.language.grounding.candidates import (
    CLOSE,
    Candidate,
    exact_candidate,
    leaders,
    nodes_of,
    ranked,
)
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.matcher_scores import WORTH_ASKING
from lookplangraph.language.grounding.name_fit import PART
from lookplangraph.language.grounding.preferences import (
    TIE_BREAK,
    apply_preference,
    preference_as_destination,
    preference_as_subject,
)
from lookplangraph.language.grounding.qualifiers import Agreement, Qualifier
from lookplangraph.language.grounding.questions import (
    MAX_OPTIONS,
    AmbiguityError,
    as_said,
    choice_matters,
    did_you_mean,
    is_special_bin,
    near_misses,
    options_for,
    which,
)
from lookplangraph.language.grounding.roles import Role, is_treated, roles_in
from lookplangraph.language.grounding.selectors import (
    selector_for,
    selector_to_search_for,
    shortest_selector,
    without_mapped_nodes,
)
from lookplangraph.language.lexicon import ANYTHING, EVERYWHERE
from lookplangraph.language.matcher import is_harmful
from lookplangraph.language.readings import NotUnderstoodError
from lookplangraph.scene.goals import Fact, From, Goal, Selector, Was, matching, wanted_facts
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Ability, Kind, Node

Answers = Mapping[Selector, Sequence[Node]]
"""The nodes that the user chose for a name. An empty choice means that it is to be looked for."""

_ROUNDING = 1e-6


class Disambiguator:
    """Picks among the candidates for the names of one goal, and records how sure each pick is.

    It raises `AmbiguityError` where the user must choose, and `NotUnderstoodError` where no choice
    would help. A narrative (`told`) may be about another house, so it leads to few of either.
    """

    def __init__(
        self, draft: Goal | None, finder: CandidateFinder, answers: Answers, told: bool
    ) -> None:
        self._finder = finder
        self._scene = finder.scene
        self._classes = finder.scene.domain.classes
        self._chosen: dict[Selector, Selector] = {}
        self.answers = answers
        self.told = told
        self.wanted = wanted_facts(draft) if draft else []
        self.roles = defaultdict(Role, roles_in(draft, self._scene) if draft else {})
        self.chances: dict[Selector, float] = {}
        """For each name, the chance that the right nodes were chosen."""
        # These three are gathered for the fields of the `Request` that have the same names.
        self.remarks: list[str] = []
        self.passed_over = False
        self.learned: dict[str, str] = {}

    def selector(self, said: Selector) -> Selector:
        """What a name of the goal means, in the scene's names. Each name is decided once."""
        if said not in self._chosen:
            self._chosen[said] = self.choose(said, self.roles[said])
        return self._chosen[said]

    def choose(self, said: Selector, role: Role) -> Selector:
        """What a name means in a role, in the scene's names."""
        if self.answers.get(said):
            return self._as_answered(said, role)
        if not self.told:
            self._check_limits(said, role)
        named = self._finder.candidates(said, role)
        denied = [each for each in named if self._is_denied(each, said)]
        found = [each for each in named if each not in denied]
        if SERVING in said.filters:  # The robot does not guess at a remedy.
            found = [each for each in found if not self._is_a_risky_guess(each)]
        if not self._guesses_are_offered(said, named):
            found = [each for each in found if not each.is_guess]
        if said in self.answers or not found:
            return self._unmapped(
                said, role, [each for each in denied or named if not each.is_guess]
            )
        found = self._narrowed(said, role, found)
        chosen = leaders(found, role)
        if self.told:
            return self._as_narrated(said, role, chosen, found)
        if denied and denied[0].is_named and not chosen[0].is_named:
            return self._unmapped(said, role, denied)  # The map has that class, but not this one.
        self._check_sure(said, role, chosen, found)
        self._record(said, role, chosen, found)
        return selector_for(said, chosen, role, self._finder)

    def facts_about(self, said: Selector) -> list[Fact]:
        """The wanted facts whose subject is a name."""
        return [fact for fact in self.wanted if fact.terms[0].selector == said]

    # Ways in which a choice ends

    def _as_answered(self, said: Selector, role: Role) -> Selector:
        picked = list(map(exact_candidate, self.answers[said]))
        if self._is_unknown_word(said, role):
            self._learn(said, picked)
        answer = Selector(("chosen",), (EXACT_NAME,), said.tag)
        return selector_for(answer, picked, role, self._finder)

    def _as_narrated(
        self, said: Selector, role: Role, chosen: list[Candidate], found: list[Candidate]
    ) -> Selector:
        """A narrative's landmarks and filters are dropped where they do not fit this site."""
        wanted = {fact.predicate for fact in self.facts_about(said)}
        if role.group and all(wanted <= each.node.states for each in chosen):
            firm = tuple(test for test in said.filters if not isinstance(test, Near))
            chosen = leaders(self._finder.candidates(replace(said, filters=firm), role), role)
        self._record(said, role, chosen, found)
        selector = selector_for(said, chosen, role, self._finder)
        if matching(selector, self._scene):
            return selector
        return selector_for(Selector(said.names, tag=said.tag), chosen, role, self._finder)

    def _unmapped(self, said: Selector, role: Role, denied: list[Candidate]) -> Selector:
        """The selector with which to search for a thing that the map lacks."""
        if said.names[0] == SPEAKER:
            raise NotUnderstoodError("The map does not say where you are. Name a place.")
        if said not in self.answers:
            self._check_worth_a_search(said, role, denied)
        if SERVING in said.filters:
            raise NotUnderstoodError(f'The map has nothing that would help with "{as_said(said)}".')
        namesakes = [each for each in denied if each.is_named]
        sought = selector_to_search_for(said, namesakes, role, self._finder)
        return sought if self.told else without_mapped_nodes(sought, self._scene)

    # Narrowing the candidates down

    def _is_denied(self, candidate: Candidate, said: Selector) -> bool:
        """Whether the map denies a qualifier, or has the node in the opposite of a said state."""
        if candidate.agreement is Agreement.DENIED:
            return True
        to_be_given = {fact.predicate for fact in self.facts_about(said)}
        return any(
            test.state.opposite in candidate.node.states and test.state not in to_be_given
            for test in states_of(said)
            if not isinstance(test, Made)
        )

    def _is_a_risky_guess(self, candidate: Candidate) -> bool:
        return candidate.is_guess and is_harmful(candidate.node, self._scene)

    def _guesses_are_offered(self, said: Selector, named: list[Candidate]) -> bool:
        """A well-known thing that the map lacks is looked for, unless a guess is a good one."""
        if self.told:
            return False
        if not self._classes.may_turn_up(said.names[0]):
            return True
        return any(each.is_guess and each.chance >= WORTH_ASKING for each in named)

    def _narrowed(self, said: Selector, role: Role, found: list[Candidate]) -> list[Candidate]:
        if not self.told:
            for test in states_of(said):
                found = self._in_state(test, found)
        if role.group and role.moved:
            found = self._without_destinations(said, found)
        if not role.group:
            self._weigh_by_goal(said, found)
        return found

    def _in_state(self, test: Was, found: list[Candidate]) -> list[Candidate]:
        """Those that are known to be in a state, such as "dirty". If none is, it is passed over."""
        can_be_given = is_treated(test.state, self._scene)
        if can_be_given and isinstance(test, Made):
            return found
        known = [each for each in found if test.state in each.node.states]
        if known or can_be_given:
            return known or found
        for candidate in found:
            if test.state.opposite not in candidate.node.states:
                candidate.agreements[Qualifier((words(test.state),))] = Agreement.LOOSE
        return found

    def _without_destinations(self, said: Selector, found: list[Candidate]) -> list[Candidate]:
        """To put everything in the box is not to put the box in itself."""
        destinations: set[str] = set()
        for fact in self.facts_about(said):
            for target in fact.terms[1:]:
                destinations.update(self._finder.best(target.selector))
        return [each for each in found if each.node.id not in destinations] or found

    def _weigh_by_goal(self, said: Selector, found: list[Candidate]) -> None:
        top = ranked(found)[0].score
        for fact in self.wanted:
            subject, *targets = (term.selector for term in fact.terms)
            if said == subject:
                preference = preference_as_subject(fact, self.wanted, self._finder)
            elif said in targets:
                preference = preference_as_destination(fact, self._to_place(subject), self._scene)
            else:
                continue
            apply_preference(preference, found, top)

    def _to_place(self, subject: Selector) -> list[Node]:
        """The nodes of a subject. One that is a destination too is left open, to avoid a circle."""
        if self.roles[subject].destination:
            return []
        return matching(self.selector(subject), self._scene)

    # Checks that raise a question or a refusal

    def _check_limits(self, said: Selector, role: Role) -> None:
        """No exception may be dropped, and nor may the words that limit a group."""
        is_wide = role.group or singular(said.names[0]) in (SURFACE, *ANYTHING)
        for test in said.filters:
            if not isinstance(test, From) or isinstance(test, With):
                continue
            if not (is_wide or isinstance(test, Except)) or self._is_understood(test, said, role):
                continue
            named = nodes_of(self._finder.candidates(said, role))
            if named and not is_wide:  # "some water, but no bubbles"
                question = f"Which {as_said(said)}?"
                raise AmbiguityError(said, question, options_for(named, self._scene))
            raise NotUnderstoodError(f"The map has no {as_said(test.source)}.")

    def _is_understood(self, limit: From, said: Selector, role: Role) -> bool:
        """Whether it is clear what a source, a landmark or an exception does to a name."""
        name = limit.source.names[0]
        if name.rpartition("_")[2] in EVERYWHERE or self._finder.best(limit.source):
            return True
        if not isinstance(limit, Except):
            return False
        if self._classes.is_known(name, whole=True):
            return True
        others = tuple(test for test in said.filters if test != limit)
        unlimited = self._finder.candidates(replace(said, filters=others), role)
        return any(self._finder.excepts(limit.source, each.node) for each in unlimited)

    def _check_worth_a_search(self, said: Selector, role: Role, denied: list[Candidate]) -> None:
        """Only a portable thing is looked for. Furniture or a strange word is asked about."""
        name, classes = said.names[0], self._classes
        if not denied:
            self._check_able(said, role)
        if not denied and not classes.is_known(name) and self._is_an_owner(name):
            person = as_said(said).title()
            raise NotUnderstoodError(
                f"The map does not say where {person} is. Name a place, or add {person} to the "
                "map's people."
            )
        is_bin = role.destination and classes.is_a(name, "trash_can")
        is_device = Ability.SWITCH in role.needs and not classes.may_turn_up(name)
        has_fixed_namesake = any(each.node.kind is not Kind.OBJECT for each in denied)
        is_fixed = classes.is_furniture(name) or is_bin or is_device or has_fixed_namesake
        is_strange = not denied and not classes.is_known(name, whole=True)
        if (is_fixed or is_strange) and not self.told:
            alike = nodes_of(denied) or near_misses(said, role, self._finder.index)
            if alike:
                raise did_you_mean(said, alike, self._scene)
        if is_fixed and SERVING not in said.filters:
            raise _impossible(f"The map has no {as_said(said)}.")

    def _is_an_owner(self, name: str) -> bool:
        return any(self._finder.index.owns(name, node) for node in self._scene)

    def _check_sure(
        self, said: Selector, role: Role, chosen: list[Candidate], found: list[Candidate]
    ) -> None:
        """Ask where the best is only a guess, or where things that differ fit equally well."""
        best, in_order = ranked(chosen)[0], nodes_of(ranked(found))
        if best.agreement is Agreement.UNSURE:
            self._check_able(said, role)
        if self._is_doubtful(best, said, role):
            question = did_you_mean(said, in_order, self._scene)
            if role.group and 1 < len(question.options) < MAX_OPTIONS:
                question.options["all of these"] = in_order
            raise question
        if best.agreement is Agreement.LOOSE and len(_close_namesakes(best, found)) > 1:
            raise did_you_mean(said, in_order, self._scene)
        if said.names == (SURFACE,):
            if len({each.node.cls for each in chosen}) > 1:
                raise AmbiguityError(said, "On what?", options_for(nodes_of(chosen), self._scene))
        elif _means_one_in_particular(said, role):
            least = best.score - TIE_BREAK + _ROUNDING
            tied = [each.node for each in ranked(found) if each.score > least]
            if choice_matters(tied, role, self._scene):
                raise which(said, tied, self._scene)

    def _is_doubtful(self, best: Candidate, said: Selector, role: Role) -> bool:
        """Whether the best is unconfirmed, is a special bin, or is in the wrong room."""
        if best.agreement is Agreement.UNSURE:
            return True
        is_named_exactly = EXACT_NAME in said.filters or self._finder.taught(said.names[0])
        may_be_a_bin = role.destination and not is_named_exactly
        if may_be_a_bin and is_special_bin(best, said, self._finder.index):
            return True
        sources = chain.from_iterable(map(self._finder.best, sources_of(said)))
        rooms = [source for source in sources if source in self._scene.places]
        return best.node.kind is Kind.ASSET and bool(rooms) and best.node.parent not in rooms

    def _check_able(self, said: Selector, role: Role) -> None:
        """Refuse a name that plainly means something which cannot play its role."""
        in_any_role = self._finder.candidates(said, Role())
        nodes = [each.node for each in in_any_role if each.fit.basis > PART and each.is_plausible]
        if not nodes or SERVING in said.filters or any(map(role.suits, nodes)):
            return
        node, name = nodes[0], as_said(said)
        if role.moved and node.kind is not Kind.OBJECT:
            raise _impossible(f"The {name} cannot be moved, nor put in a sink or an appliance.")
        if missing := role.needs - node.can:
            part = "door or lid" if Ability.OPEN in missing else "switch"
            raise _impossible(f"The {name} has no {part}.")
        if role.among is not None and node.id not in role.among:
            raise _impossible(f"No skill of mine does that to the {name}.")
        raise _impossible(f"Nothing can go on or in the {name}.")

    # What is kept about a choice

    def _record(
        self, said: Selector, role: Role, chosen: list[Candidate], found: list[Candidate]
    ) -> None:
        """Keep how sure a choice is, and what the speaker should be told about it."""
        chances = [each.chance for each in chosen]
        if role.group:  # A group is wrong too if it leaves a member out.
            chances += [1 - each.chance for each in found if each.chance < 1 and each not in chosen]
        self.chances[said] = min(chances)
        best = ranked(chosen)[0]
        if best.chance < 1 and not best.is_named and not role.group:
            self._learn(said, chosen)
        loose = [str(each) for each, how in best.agreements.items() if how is Agreement.LOOSE]
        if loose:
            self.passed_over = True
            quoted, name = " ".join(loose), words(best.node.cls)
            self.remarks.append(
                f'The map does not say "{quoted}", so I took the one {name} that fits.'
            )

    def _is_unknown_word(self, said: Selector, role: Role) -> bool:
        """Whether a question was about what a word means, and not about which of like things."""
        if len(said.names) > 1 or said.names[0] == SURFACE:
            return False
        return not any(
            each.is_named or (each.is_plausible and not each.is_guess)
            for each in self._finder.candidates(said, role)
        )

    def _learn(self, said: Selector, meant: list[Candidate]) -> None:
        """Note what a word was taken to mean, if that is one node or one class."""
        names = shortest_selector([each.node.id for each in meant], self._scene).names
        if len(names) == 1:
            self.learned[as_said(said)] = names[0]
        elif len({each.node.cls for each in meant}) == 1:
            self.learned[as_said(said)] = meant[0].node.cls


def _means_one_in_particular(said: Selector, role: Role) -> bool:
    """This is true of "the mug", and false of "a mug", "two mugs" and "something to drink from"."""
    if role.group or role.count > 1 or WHICHEVER in said.filters or EXACT_NAME in said.filters:
        return False
    return not (SERVING in said.filters and role.moved and not role.destination)


def _close_namesakes(best: Candidate, found: list[Candidate]) -> list[Candidate]:
    """The candidates that are named as well as the best, and that no other word rules out."""
    close = [each for each in found if each.score > best.score - CLOSE]
    return [
        each for each in close if each.node.cls == best.node.cls or each.fit.basis >= best.fit.basis
    ]


def _impossible(reason: str) -> NotUnderstoodError:
    return NotUnderstoodError(reason, impossible=True)
