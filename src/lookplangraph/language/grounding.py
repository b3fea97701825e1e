"""Turns a draft into a goal about a scene, or refuses it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from lookplangraph.language.choosing import Chooser
from lookplangraph.language.draft import STORAGE, Draft, NotUnderstoodError, Rest, Several, all_of
from lookplangraph.language.lexicon import homes
from lookplangraph.language.referents import Ask, Referents, facts_of
from lookplangraph.scene.classes import abilities, is_a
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
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator import TREATMENTS

_TREATED = {state for _, state in TREATMENTS.values()}


def ground(draft: Draft, scene: Scene, ask: Ask | None = None) -> Goal:
    chooser = Chooser(scene)
    goal = _without(draft.goal, lambda fact: _only_says_where(fact, draft.goal, chooser))
    if goal and draft.told:
        goal = _without(goal, lambda fact: not _has_meaning(fact, chooser))
    goal = goal or draft.goal
    return _Grounding(goal, chooser, ask, draft.told).goal(goal)


def _only_says_where(fact: Fact, goal: Goal, chooser: Chooser) -> bool:
    """In "into the sink on the counter", the sink is not to be moved."""
    subject, *targets = (term.selector for term in fact.terms)
    if not targets or subject not in (t.selector for f in facts_of(goal) for t in f.terms[1:]):
        return False
    best = chooser.best(subject)
    return bool(best) and all(chooser.scene[i].kind is not Kind.OBJECT for i in best)


def _has_meaning(fact: Fact, chooser: Chooser) -> bool:
    """Whether a step of an account could be done to things that the map has."""
    with suppress(NotUnderstoodError):
        facts = facts_of(_Grounding(fact, chooser, None, told=True).goal(fact))
        return all(matching(term.selector, chooser.scene) for f in facts for term in f.terms)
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
    either = node.can >= {Ability.CONTAIN, Ability.SUPPORT}
    return node.kind is Kind.OBJECT and either and Ability.SUPPORT not in abilities(node.cls)


class _Grounding:
    def __init__(self, draft: Goal, chooser: Chooser, ask: Ask | None, told: bool) -> None:
        self._scene = chooser.scene
        self._referents = Referents(draft, chooser, ask, told)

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
        if len(fact.terms) == 1:
            yield Fact(fact.predicate, (subject,))
        elif fact.terms[1].selector.names == (STORAGE,):
            yield from self._put_away(subject)
        else:
            target = self._term(fact.terms[1])
            wanted = fact in self._referents.wanted
            way = self._way(fact.predicate, target.selector) if wanted else fact.predicate
            yield Fact(way, (subject, target))

    def _term(self, term: Term) -> Term:
        selector, count = self._referents[term.selector], term.count
        if isinstance(term, Rest | Several):
            there = len(matching(selector, self._scene))
            count = max(1, there - count if isinstance(term, Rest) else min(count, there or count))
        return Term(selector, term.amount, count)

    def _states_to_bring_about(self, fact: Fact, subject: Term) -> list[State]:
        """To ask for "a clean mug" when none is known to be clean is to ask that one be washed."""
        said, wanted = fact.terms[0].selector, self._referents.wanted
        if fact not in wanted or not self._referents.roles[said].moved:
            return []
        changed = {other.predicate for other in wanted if other.terms[0].selector == said}
        unmet = [test for test in said.filters if test not in subject.selector.filters]
        states = [test.state for test in unmet if isinstance(test, Was) and not test.negated]
        return [state for state in states if state in _TREATED and state.opposite not in changed]

    def _way(self, predicate: Predicate | State, target: Selector) -> Predicate | State:
        """People say "in the armchair" and "on the bookcase", whatever the map allows."""
        nodes = matching(target, self._scene)
        if predicate is Predicate.AT:
            return Predicate.INSIDE if nodes and all(map(_is_vessel, nodes)) else predicate
        able = any(ABILITY_FOR[Relation(predicate)] in node.can for node in nodes)
        return predicate if able else Predicate.AT

    def _put_away(self, subject: Term) -> Iterator[Goal]:
        """Each class of a mixed group goes to its own place."""
        nodes = matching(subject.selector, self._scene)
        classes = list(dict.fromkeys(node.cls for node in nodes)) or subject.selector.names
        places = {cls: self._home(cls) for cls in (classes if subject.universal else classes[:1])}
        for cls, home in places.items():
            if len(set(places.values())) > 1:
                subject = replace(subject, selector=replace(subject.selector, names=(cls,)))
            target = Term(home, Amount.ANY if subject.universal else Amount.THE)
            yield Fact(self._way(Predicate.INSIDE, home), (subject, target))

    def _home(self, cls: str) -> Selector:
        carrying = {Ability.SUPPORT, Ability.CONTAIN}
        stores = dict.fromkeys(n.cls for n in self._scene if n.can & carrying and n.cls != cls)
        for home in homes(cls):
            if names := tuple(store for store in stores if is_a(store, home)):
                return Selector(names)
        raise NotUnderstoodError(f"The map shows nowhere to keep the {words(cls)}. Say where.")
