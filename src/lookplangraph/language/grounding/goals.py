"""Turns the goal of a draft into a goal about a scene, fact by fact."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

from lookplangraph.language.drafts import STORAGE, SURFACE, Made, Rest, Several, all_of, states_of
from lookplangraph.language.grounding.disambiguation import Disambiguator
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.questions import did_you_mean, options_for
from lookplangraph.language.grounding.roles import CARRYING
from lookplangraph.language.grounding.selectors import shortest_selector
from lookplangraph.language.lexicon import usual_homes
from lookplangraph.language.matcher import similarities
from lookplangraph.language.readings import NotUnderstoodError
from lookplangraph.scene.goals import (
    Amount,
    And,
    Fact,
    For,
    ForPairs,
    Goal,
    Not,
    Or,
    Predicate,
    Selector,
    Term,
    Then,
    Was,
    facts_of,
    matching,
)
from lookplangraph.scene.names import words
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State
from lookplangraph.scene.resolver import ANY_OBJECT
from lookplangraph.scene.wording import sort_of


def without_empty_facts(goal: Goal, finder: CandidateFinder, told: bool) -> Goal:
    """A drafted goal without the facts that only say where something is.

    A narrative (`told`) also loses the facts that cannot be brought about at this site.
    """
    kept = _without(goal, lambda fact: _only_says_where(fact, goal, finder))
    if kept and told:
        kept = _without(kept, lambda fact: not _is_doable_here(fact, finder))
    return kept or goal


class DraftGoalGrounder:
    """Rebuilds a drafted goal with the scene's names, and fills in what the speaker left unsaid.

    That is where things are put away, whether they go in or on, and whether to wash or heat them.
    """

    def __init__(self, names: Disambiguator, finder: CandidateFinder) -> None:
        self._names = names
        self._scene = finder.scene
        self._context = finder.context

    def ground(self, goal: Goal) -> Goal:
        """The same goal, or part of one, in the scene's names."""
        match goal:
            case Fact():
                return all_of(list(self._facts(goal)))
            case And(parts):
                return all_of([self.ground(part) for part in parts])
            case Or(parts) | Then(parts):
                return replace(goal, parts=tuple(map(self.ground, parts)))
            case Not(body):
                return Not(self.ground(body))
            case For(term, body):
                return For(self._term(term), self.ground(body))
            case ForPairs(first, second, body):
                first, second = self._names.selector(first), self._names.selector(second)
                return ForPairs(first, second, self.ground(body))

    def _facts(self, fact: Fact) -> Iterator[Goal]:
        subject = self._term(fact.terms[0])
        for state in self._states_to_bring_about(fact, subject):
            yield Fact(state, (subject,))
        speaker = self._context.speaker
        if fact.predicate is Predicate.DELIVERED and speaker and speaker != self._scene.user:
            yield Fact(Predicate.AT, (subject, Term(Selector((speaker,)))))
        elif len(fact.terms) == 1:
            yield replace(fact, terms=(subject,))
        elif fact.terms[1].selector.names == (STORAGE,):
            yield from self._put_away(subject)
        elif fact in self._names.wanted:
            target = self._namesake_of_room(self._term(fact.terms[1]))
            yield Fact(self._relation(fact.predicate, target.selector), (subject, target))
        else:
            yield Fact(fact.predicate, (subject, self._term(fact.terms[1])))

    def _term(self, term: Term) -> Term:
        selector, count = self._names.selector(term.selector), term.count
        if isinstance(term, Rest):
            count = max(1, len(matching(selector, self._scene)) - count)
        elif isinstance(term, Several):
            count = min(count, len(matching(selector, self._scene)) or count)
        return Term(selector, term.amount, count)

    def _namesake_of_room(self, target: Term) -> Term:
        """What goes to reception goes on the reception desk, and not just anywhere in that room."""
        meant = matching(target.selector, self._scene)
        if len(meant) != 1 or meant[0].kind is not Kind.PLACE:
            return target
        [room] = meant
        namesakes = [
            node.id
            for node in self._scene.children(room.id)
            if Ability.SUPPORT in node.can and node.cls.startswith(f"{room.cls}_")
        ]
        return Term(shortest_selector(namesakes, self._scene)) if len(namesakes) == 1 else target

    def _states_to_bring_about(self, fact: Fact, subject: Term) -> Iterator[State]:
        """To ask for "a clean mug" when none is known to be clean is to ask that one be washed."""
        said = fact.terms[0].selector
        if fact not in self._names.wanted or not self._names.roles[said].moved:
            return
        asked_outright = {other.predicate for other in self._names.facts_about(said)}
        for test in states_of(said):
            state = test.state
            if Was(state) in subject.selector.filters or state.opposite in asked_outright:
                continue
            # If the map never says what is clean, "the clean mug" can only be one that is washed.
            is_wanted = isinstance(test, Made) or not self._map_records(state)
            if is_wanted and self._can_give(state):
                yield state

    def _map_records(self, state: State) -> bool:
        return any(node.states & {state, state.opposite} for node in self._scene.objects())

    def _can_give(self, state: State) -> bool:
        """Whether the site has a skill or an appliance that gives a state."""
        domain = self._scene.domain
        for skill in domain.site_skills:
            if any(effect.predicate is state for effect in skill.gives):
                return True
        abilities = {each.ability for each in domain.treatments if each.state is state}
        return any(node.can & abilities for node in self._scene)

    def _relation(self, predicate: Predicate | State, target: Selector) -> Predicate | State:
        """The relation that the target allows, since people say "in the armchair" for "on"."""
        nodes = matching(target, self._scene)
        if not nodes:
            return Predicate.AT
        if predicate is Predicate.AT:
            return Predicate.INSIDE if all(map(self._is_vessel, nodes)) else predicate
        if any(ABILITY_FOR[Relation(predicate)] in node.can for node in nodes):
            return predicate
        have_doors = all(Ability.OPEN in node.can for node in nodes)
        if predicate is Predicate.ONTOP and have_doors and not self._names.told:
            problem = f"Nothing can go on top of the {words(nodes[0].cls)}, only in it."
            raise NotUnderstoodError(problem, impossible=True)
        return Predicate.AT

    def _is_vessel(self, node: Node) -> bool:
        """What goes to a bag goes in it, even where the map would let it lie on top."""
        usual = self._scene.domain.classes.abilities(node.cls)
        return node.kind is Kind.OBJECT and node.can >= CARRYING and Ability.SUPPORT not in usual

    def _put_away(self, subject: Term) -> Iterator[Goal]:
        """The facts of putting things away. Each class of a mixed group goes to its own place."""
        nodes = matching(subject.selector, self._scene)
        names = list(dict.fromkeys(node.cls for node in nodes)) or list(subject.selector.names)
        if len(nodes) == 1 and nodes[0].id in self._context.homes:
            names = [nodes[0].id]
        if not subject.universal:
            names = names[:1]
        places = {name: self._home(name) for name in names}
        amount = Amount.ANY if subject.universal else Amount.THE
        for name, home in places.items():
            if len(set(places.values())) > 1:
                subject = replace(subject, selector=replace(subject.selector, names=(name,)))
            yield Fact(self._relation(Predicate.INSIDE, home), (subject, Term(home, amount)))

    def _home(self, name: str) -> Selector:
        """Where to put a thing away: where the user or the site says, or else where people do."""
        scene, classes = self._scene, self._scene.domain.classes
        said = Selector((f"{STORAGE}_{name}",))
        if answer := self._names.answers.get(said):
            return shortest_selector([node.id for node in answer], scene)
        taught = self._context.homes
        for kind in sorted(taught, key=lambda kind: kind != name):
            if (kind == name or classes.is_a(name, kind)) and taught[kind] in scene:
                return Selector((taught[kind],))
        holders = [node for node in scene if node.can & CARRYING and node.cls != name]
        for home in (*classes.kept(name), *usual_homes(name, classes)):
            fitting = [node for node in holders if node.id == home or classes.is_a(node.cls, home)]
            if len({node.attributes for node in fitting}) > 1 and not self._names.told:
                raise did_you_mean(said, fitting, scene)
            if fitting:
                return shortest_selector([node.id for node in fitting], scene)
        return self._general_storage(name, said, holders)

    def _general_storage(self, name: str, said: Selector, holders: list[Node]) -> Selector:
        """A thing with no usual place goes in a cupboard or the like. If those differ, ask."""
        scene, classes = self._scene, self._scene.domain.classes
        kinds = usual_homes(ANY_OBJECT, classes)
        stores = [node for node in holders if any(classes.is_a(node.cls, each) for each in kinds)]
        if stores and (self._names.told or len(options_for(stores, scene)) == 1):
            return Selector((stores[0].cls,))
        if stores and said not in self._names.answers:
            likeness = similarities(name, [sort_of(node, scene) for node in stores])
            by_store = dict(zip(stores, likeness, strict=True))
            raise did_you_mean(said, sorted(stores, key=lambda node: -by_store[node]), scene)
        raise NotUnderstoodError(f"The map shows nowhere to keep the {words(name)}. Say where.")


def _only_says_where(fact: Fact, goal: Goal, finder: CandidateFinder) -> bool:
    """In "into the sink on the counter", the sink is not to be moved onto the counter."""
    subject = fact.terms[0].selector
    destinations = chain.from_iterable(other.terms[1:] for other in facts_of(goal))
    if len(fact.terms) == 1 or all(term.selector != subject for term in destinations):
        return False
    meant = finder.best(subject)
    return bool(meant) and all(finder.scene[each].kind is not Kind.OBJECT for each in meant)


def _is_doable_here(fact: Fact, finder: CandidateFinder) -> bool:
    """Whether a step of a narrative could be done to things that the map has."""
    try:
        names = Disambiguator(fact, finder, {}, told=True)
        grounded = facts_of(DraftGoalGrounder(names, finder).ground(fact))
    except NotUnderstoodError:
        return False
    is_by_a_landmark = any(term.selector.names == (SURFACE,) for term in fact.terms)
    if is_by_a_landmark and any(len(each.terms[-1].selector.names) > 2 for each in grounded):
        return False  # The landmark narrowed nothing down.
    terms = chain.from_iterable(each.terms for each in grounded)
    return all(matching(term.selector, finder.scene) for term in terms)


def _without(goal: Goal, is_unwanted: Callable[[Fact], bool]) -> Goal | None:
    """A goal without some of its facts, or None if none is left."""
    match goal:
        case Fact():
            return None if is_unwanted(goal) else goal
        case And(parts) | Or(parts) | Then(parts):
            kept = tuple(filter(None, (_without(part, is_unwanted) for part in parts)))
            if len(kept) > 1:
                return replace(goal, parts=kept)
            return kept[0] if kept else None
    body = _without(goal.body, is_unwanted)
    return body and replace(goal, body=body)
