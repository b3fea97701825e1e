"""Turns a drafted goal into one about a scene."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from lookplangraph.knowledge.classes import abilities
from lookplangraph.knowledge.enumerations import Ability, Relation, State
from lookplangraph.language.drafts import STORAGE, SURFACE, Made, Rest, Several, all_of, facts_of
from lookplangraph.language.grounding.candidates import CARRYING
from lookplangraph.language.grounding.disambiguation import Referents
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.questions import did_you_mean, options_for
from lookplangraph.language.grounding.selectors import plainly
from lookplangraph.language.lexicon import homes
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
    matching,
)
from lookplangraph.scene.goals.selection import ANY_OBJECT
from lookplangraph.scene.names import words
from lookplangraph.scene.node import ABILITY_FOR, Kind, Node
from lookplangraph.scene.wording import sort_of


def meaningful(goal: Goal, finder: CandidateFinder, told: bool) -> Goal:
    """A draft without facts that only say where, and an account without those that cannot be."""
    kept = _without(goal, lambda fact: _only_says_where(fact, goal, finder))
    if kept and told:
        kept = _without(kept, lambda fact: not _has_meaning(fact, finder))
    return kept or goal


def _only_says_where(fact: Fact, goal: Goal, finder: CandidateFinder) -> bool:
    """In "into the sink on the counter", the sink is not to be moved."""
    subject, *targets = (term.selector for term in fact.terms)
    if not targets or subject not in (t.selector for f in facts_of(goal) for t in f.terms[1:]):
        return False
    best = finder.best(subject)
    return bool(best) and all(finder.scene[i].kind is not Kind.OBJECT for i in best)


def _has_meaning(fact: Fact, finder: CandidateFinder) -> bool:
    """Whether a step of an account could be done to things that the map has."""
    with suppress(NotUnderstoodError):
        facts = facts_of(Grounding(Referents(fact, finder, {}, told=True), finder).goal(fact))
        is_beside = any(term.selector.names == (SURFACE,) for term in fact.terms)
        is_anywhere = is_beside and any(len(f.terms[-1].selector.names) > 2 for f in facts)
        meant = (matching(term.selector, finder.scene) for f in facts for term in f.terms)
        return all(meant) and not is_anywhere
    return False


def _without(goal: Goal, unwanted: Callable[[Fact], bool]) -> Goal | None:
    match goal:
        case Fact():
            return None if unwanted(goal) else goal
        case And(parts) | Or(parts) | Then(parts):
            kept = tuple(filter(None, (_without(part, unwanted) for part in parts)))
            return replace(goal, parts=kept) if len(kept) > 1 else next(iter(kept), None)
    body = _without(goal.body, unwanted)
    return body and replace(goal, body=body)


def _is_vessel(node: Node) -> bool:
    """What goes to a bag goes in it, even where the map would let it lie on top."""
    either = node.can >= CARRYING
    return node.kind is Kind.OBJECT and either and Ability.SUPPORT not in abilities(node.cls)


class Grounding:
    def __init__(self, referents: Referents, finder: CandidateFinder) -> None:
        self._referents, self._finder, self._scene = referents, finder, finder.scene

    def goal(self, goal: Goal) -> Goal:
        match goal:
            case Fact():
                return all_of(list(self._facts(goal)))
            case And(parts):
                return all_of([self.goal(part) for part in parts])
            case Or(parts) | Then(parts):
                return replace(goal, parts=tuple(map(self.goal, parts)))
            case Not(body):
                return Not(self.goal(body))
            case For(term, body):
                return For(self._term(term), self.goal(body))
            case ForPairs(first, second, body):
                return ForPairs(self._referents[first], self._referents[second], self.goal(body))

    def _facts(self, fact: Fact) -> Iterator[Goal]:
        subject = self._term(fact.terms[0])
        for state in self._states_to_bring_about(fact, subject):
            yield Fact(state, (subject,))
        speaker = self._finder.context.speaker
        if fact.predicate is Predicate.DELIVERED and speaker not in (None, self._scene.user):
            yield Fact(Predicate.AT, (subject, Term(Selector((str(speaker),)))))
        elif len(fact.terms) == 1:
            yield replace(fact, terms=(subject,))
        elif fact.terms[1].selector.names == (STORAGE,):
            yield from self._put_away(subject)
        else:
            target, wanted = self._term(fact.terms[1]), fact in self._referents.wanted
            target = self._its_namesake(target) if wanted else target
            way = self._way(fact.predicate, target.selector) if wanted else fact.predicate
            yield Fact(way, (subject, target))

    def _term(self, term: Term) -> Term:
        selector, count = self._referents[term.selector], term.count
        if isinstance(term, Rest):
            count = max(1, len(matching(selector, self._scene)) - count)
        elif isinstance(term, Several):
            count = min(count, len(matching(selector, self._scene)) or count)
        return Term(selector, term.amount, count)

    def _its_namesake(self, target: Term) -> Term:
        """What goes to reception goes on the reception desk, and not just anywhere in that room."""
        meant = matching(target.selector, self._scene)
        if len(meant) != 1 or meant[0].kind is not Kind.PLACE:
            return target
        [room] = meant
        surfaces = (node for node in self._scene.children(room.id) if Ability.SUPPORT in node.can)
        named = [node.id for node in surfaces if node.cls.startswith(f"{room.cls}_")]
        return Term(plainly(named, self._finder)) if len(named) == 1 else target

    def _states_to_bring_about(self, fact: Fact, subject: Term) -> list[State]:
        """To ask for "a clean mug" when none is known to be clean is to ask that one be washed."""
        said, wanted = fact.terms[0].selector, self._referents.wanted
        if fact not in wanted or not self._referents.roles[said].moved:
            return []
        changed = {other.predicate for other in wanted if other.terms[0].selector == said}
        described = [test for test in said.filters if isinstance(test, Was) and not test.negated]
        unmet = [test for test in described if Was(test.state) not in subject.selector.filters]
        asked = [t.state for t in unmet if isinstance(t, Made) or not self._is_recorded(t.state)]
        return [state for state in asked if self._can_give(state) and state.opposite not in changed]

    def _is_recorded(self, state: State) -> bool:
        """If the map never says what is clean, "the clean mug" can only be one that is washed."""
        return any(node.states & {state, state.opposite} for node in self._scene.objects())

    def _can_give(self, state: State) -> bool:
        abilities = {each.ability for each in self._scene.domain.treatments if each.state is state}
        by_skill = (
            atom.predicate for skill in self._scene.domain.site_skills for atom in skill.gives
        )
        return state in by_skill or any(node.can & abilities for node in self._scene)

    def _way(self, predicate: Predicate | State, target: Selector) -> Predicate | State:
        """People say "in the armchair" and "on the bookcase", whatever the map allows."""
        nodes = matching(target, self._scene)
        if predicate is Predicate.AT:
            return Predicate.INSIDE if nodes and all(map(_is_vessel, nodes)) else predicate
        able = any(ABILITY_FOR[Relation(predicate)] in node.can for node in nodes)
        is_shut_in = bool(nodes) and all(Ability.OPEN in node.can for node in nodes)
        if predicate is Predicate.ONTOP and is_shut_in and not (able or self._referents.told):
            problem = f"Nothing can go on top of the {words(nodes[0].cls)}, only in it."
            raise NotUnderstoodError(problem, impossible=True)
        return predicate if able else Predicate.AT

    def _put_away(self, subject: Term) -> Iterator[Goal]:
        """Each class of a mixed group goes to its own place."""
        nodes = matching(subject.selector, self._scene)
        classes = list(dict.fromkeys(node.cls for node in nodes)) or subject.selector.names
        if len(nodes) == 1 and nodes[0].id in self._finder.context.homes:
            classes = [nodes[0].id]
        places = {cls: self._home(cls) for cls in (classes if subject.universal else classes[:1])}
        for cls, home in places.items():
            if len(set(places.values())) > 1:
                subject = replace(subject, selector=replace(subject.selector, names=(cls,)))
            target = Term(home, Amount.ANY if subject.universal else Amount.THE)
            yield Fact(self._way(Predicate.INSIDE, home), (subject, target))

    def _home(self, cls: str) -> Selector:
        """Where the site keeps such things, or else where people do, or where the user says."""
        scene, classes = self._scene, self._scene.domain.classes
        said = Selector((f"{STORAGE}_{cls}",))
        if answer := self._referents.answers.get(said):
            return plainly([node.id for node in answer], self._finder)
        preferred = self._finder.context.homes
        for name in sorted(preferred, key=lambda name: name != cls):
            if (name == cls or classes.is_a(cls, name)) and preferred[name] in scene:
                return Selector((preferred[name],))
        stores = [node for node in scene if node.can & CARRYING and node.cls != cls]
        for home in (*classes.kept(cls), *homes(cls)):
            fitting = [node for node in stores if node.id == home or classes.is_a(node.cls, home)]
            if len({node.attributes for node in fitting}) > 1 and not self._referents.told:
                raise did_you_mean(said, fitting, scene)
            if fitting:
                return plainly([node.id for node in fitting], self._finder)
        holders = [
            node for node in stores if any(classes.is_a(node.cls, h) for h in homes(ANY_OBJECT))
        ]
        if len(options_for(holders, scene)) == 1 or (holders and self._referents.told):
            return Selector((holders[0].cls,))
        if holders and said not in self._referents.answers:
            likeness = similarities(cls, [sort_of(node, scene) for node in holders])
            ranked = sorted(zip(likeness, holders, strict=True), key=lambda pair: -pair[0])
            raise did_you_mean(said, [node for _, node in ranked], scene)
        raise NotUnderstoodError(f"The map shows nowhere to keep the {words(cls)}. Say where.")
