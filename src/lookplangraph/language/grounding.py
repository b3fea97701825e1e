"""Turns a draft into a goal about a scene, or refuses it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from lookplangraph.language.choosing import Ask, Candidate, Chooser, Role, leaders
from lookplangraph.language.draft import (
    STORAGE,
    Draft,
    NotUnderstoodError,
    Rest,
    Several,
    all_of,
    in_turn,
)
from lookplangraph.language.lexicon import homes
from lookplangraph.language.naming import COVERS
from lookplangraph.language.selecting import selector_for, selector_to_search_for
from lookplangraph.scene.classes import is_a, is_furniture
from lookplangraph.scene.goals import (
    Amount,
    And,
    Fact,
    For,
    ForPairs,
    From,
    Goal,
    Not,
    Or,
    Predicate,
    Selector,
    Term,
    Then,
    Was,
    matching,
    walk,
)
from lookplangraph.scene.goals.facts import is_true
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator import SETS, TREATMENTS

_ABILITY_TO = {state: ability for ability, state in SETS.values()}
_TREATED = {state for _, state in TREATMENTS.values()}
_NOT_YET_SO, _RIGHT_WAY = 0.17, 0.03
_MAX_OPTIONS = 8


def ground(draft: Draft, scene: Scene, ask: Ask | None = None) -> Goal:
    grounding = _Grounding(draft, scene, ask)
    goal = grounding.goal(draft.goal)
    if goal is None:
        raise grounding.skipped[0]
    return goal


class _Grounding:
    def __init__(self, draft: Draft, scene: Scene, ask: Ask | None) -> None:
        self._scene, self._ask, self._told = scene, ask, draft.told
        self._chooser = Chooser(scene)
        self._facts = [part for part in walk(draft.goal) if isinstance(part, Fact)]
        negated = {p for part in walk(draft.goal) if isinstance(part, Not) for p in walk(part)}
        self._wanted = [fact for fact in self._facts if fact not in negated]
        self._roles: dict[Selector, Role] = defaultdict(Role)
        for part in walk(draft.goal):
            self._note_roles(part)
        self._chosen: dict[Selector, Selector] = {}
        self.skipped: list[NotUnderstoodError] = []

    def _note_roles(self, part: Goal) -> None:
        if isinstance(part, ForPairs):
            self._roles[part.first].group = self._roles[part.second].group = True
        terms = (
            part.terms if isinstance(part, Fact) else (part.term,) if isinstance(part, For) else ()
        )
        for term in terms:
            many = term.universal or term.amount is Amount.ANY or isinstance(term, Rest)
            self._roles[term.selector].group |= many
        if isinstance(part, Fact):
            subject = self._roles[terms[0].selector]
            if part.predicate in _ABILITY_TO:
                subject.needs.add(_ABILITY_TO[State(part.predicate)])
            elif part.predicate is not Predicate.NEAR and not self._is_landmark(part):
                subject.moved = True
            for term in terms[1:]:
                self._roles[term.selector].destination = True

    def _is_landmark(self, fact: Fact) -> bool:
        """In "into the sink on the counter", the sink is not to be moved."""
        subject = fact.terms[0].selector
        if len(fact.terms) < 2 or not any(
            f.terms[-1].selector == subject for f in self._facts if f.terms[1:]
        ):
            return False
        best = self._chooser.best(subject)
        return bool(best) and all(self._scene[i].kind is not Kind.OBJECT for i in best)

    def goal(self, goal: Goal) -> Goal | None:
        """Nothing, for a part that can be left out."""
        match goal:
            case And(parts) | Or(parts) | Then(parts):
                kept = [part for part in map(self.goal, parts) if part is not None]
                if len(kept) < 2:
                    return kept[0] if kept else None
                if isinstance(goal, And):
                    return all_of(
                        [p for k in kept for p in (k.parts if isinstance(k, And) else [k])]
                    )
                return in_turn(kept) if isinstance(goal, Then) else Or(tuple(kept))
            case Fact():
                return self._fact_or_skip(goal)
        body = self.goal(goal.body)
        if body is None:
            return None
        if isinstance(goal, For):
            return For(self._term(goal.term), body)
        if isinstance(goal, ForPairs):
            return ForPairs(self._selector(goal.first), self._selector(goal.second), body)
        return Not(body)

    def _fact_or_skip(self, fact: Fact) -> Goal | None:
        try:
            if self._is_landmark(fact):
                self.skipped.append(
                    _impossible(f"The {_said(fact.terms[0].selector)} cannot be moved.")
                )
                return None
            return self._fact(fact)
        except NotUnderstoodError as error:
            if not self._told:
                raise
            self.skipped.append(error)
            return None

    def _fact(self, fact: Fact) -> Goal:
        subject = self._term(fact.terms[0])
        nodes = matching(subject.selector, self._scene)
        if self._told and not nodes and len(self._facts) > 1 and self._any_other_is_mapped(fact):
            raise _impossible(f"The map has no {_said(fact.terms[0].selector)}.")
        to_treat = [Fact(state, (subject,)) for state in self._states_to_bring_about(fact, subject)]
        if len(fact.terms) == 1:
            return all_of([*to_treat, Fact(fact.predicate, (subject,))])
        if fact.terms[1].selector.names == (STORAGE,):
            return all_of([*to_treat, *self._put_away(subject, nodes)])
        target = self._term(fact.terms[1])
        return all_of([*to_treat, Fact(self._way(fact.predicate, target), (subject, target))])

    def _any_other_is_mapped(self, fact: Fact) -> bool:
        others = (other.terms[0].selector for other in self._wanted if other is not fact)
        return any(self._chooser.candidates(other, self._roles[other]) for other in others)

    def _states_to_bring_about(self, fact: Fact, subject: Term) -> list[State]:
        """To ask for "a clean mug" when none is known to be clean is to ask that one be washed."""
        if fact not in self._wanted or not self._roles[fact.terms[0].selector].moved:
            return []
        said = [t for t in fact.terms[0].selector.filters if isinstance(t, Was) and not t.negated]
        changed = {f.predicate for f in self._wanted if f.terms[0] == fact.terms[0]}
        return [
            test.state
            for test in said
            if test.state in _TREATED
            and test not in subject.selector.filters
            and test.state.opposite not in changed
        ]

    def _way(self, predicate: Predicate | State, target: Term) -> Predicate | State:
        """People say "in the armchair" and "on the bookcase", whatever the map allows."""
        if predicate not in (Predicate.INSIDE, Predicate.ONTOP):
            return predicate
        ability = ABILITY_FOR[Relation(predicate)]
        nodes = matching(target.selector, self._scene)
        return predicate if any(ability in node.can for node in nodes) else Predicate.AT

    def _put_away(self, subject: Term, nodes: list[Node]) -> Iterator[Goal]:
        classes = list(dict.fromkeys(node.cls for node in nodes)) or list(subject.selector.names)
        places = {
            cls: self._home(cls, nodes) for cls in classes[: None if subject.universal else 1]
        }
        for cls, (predicate, home) in places.items():
            whole = len(set(places.values())) == 1
            part = (
                subject
                if whole
                else replace(subject, selector=replace(subject.selector, names=(cls,)))
            )
            yield Fact(
                predicate, (part, Term(home, Amount.ANY if subject.universal else Amount.THE))
            )

    def _home(self, cls: str, nodes: list[Node]) -> tuple[Predicate, Selector]:
        stores = [
            n for n in self._scene if n.can & {Ability.SUPPORT, Ability.CONTAIN} and n.cls != cls
        ]
        for home in homes(cls):
            if found := [node for node in stores if is_a(node.cls, home)]:
                inside = any(Ability.CONTAIN in node.can for node in found)
                names = tuple(dict.fromkeys(node.cls for node in found))
                return Predicate.INSIDE if inside and not is_a(
                    home, "shelf"
                ) else Predicate.AT, Selector(names)
        raise NotUnderstoodError(
            f"The map shows no place to keep the {words(cls)}. Say where it goes."
        )

    def _term(self, term: Term) -> Term:
        selector = self._selector(term.selector)
        count = term.count
        if isinstance(term, Rest | Several):
            there = len(matching(selector, self._scene))
            count = max(1, there - count if isinstance(term, Rest) else min(count, there or count))
        return Term(selector, term.amount, count)

    def _selector(self, said: Selector) -> Selector:
        if said not in self._chosen:
            self._chosen[said] = self._choose(said)
        return self._chosen[said]

    def _choose(self, said: Selector) -> Selector:
        role = self._roles[said]
        found = self._chooser.candidates(said, role)
        self._check_able(said, found)
        if not found:
            return selector_to_search_for(said, self._chooser)
        facts = [f for f in self._wanted if said in (term.selector for term in f.terms)]
        count = max((t.count for f in facts for t in f.terms if t.selector == said), default=1)
        if not role.group:
            for candidate in found:
                candidate.score += self._by_goal(candidate.node, said, facts, found)
        chosen = leaders(found, role)
        needed = max(count, said.tag or 1)
        if len(chosen) < needed:
            alike = [c for c in found if c.fit.score > chosen[0].fit.score - 0.16]
            same = [c for c in alike if c.node.cls == chosen[0].node.cls]
            chosen = same if len(same) >= needed else alike
        elif self._ask and not role.group and needed == 1 and len(said.names) == 1:
            chosen = self._asked(said, chosen, self._ask)
        self._check_room(said, chosen[0].node)
        return selector_for(said, chosen, role, self._chooser)

    def _check_room(self, said: Selector, best: Node) -> None:
        """Furniture does not move, so the map is right about which room has none."""
        for test in said.filters:
            if type(test) is From and not test.negated and best.kind is Kind.ASSET:
                room = test.source.names[0]
                if room in self._scene.places and best.parent != room and not self._told:
                    raise _impossible(f"The map has no {_said(said)} in the {words(room)}.")

    def _check_able(self, said: Selector, found: list[Candidate]) -> None:
        """Refuse a name that plainly means something which cannot play its role."""
        if any(candidate.fit.score > 0.5 for candidate in found):
            return
        role, name = self._roles[said], _said(said)
        named = [
            c.node for c in self._chooser.candidates(said, Role()) if c.fit.score > COVERS - 0.1
        ]
        if not named and not found and is_furniture(said.names[0]):
            raise _impossible(f"The map has no {name}.")
        if not named:
            return
        if role.moved and named[0].kind is not Kind.OBJECT:
            raise _impossible(
                f"The {name} cannot be moved, or washed, heated or cooled in an appliance."
            )
        if missing := role.needs - named[0].can:
            raise _impossible(
                f"The {name} has no {'door or lid' if Ability.OPEN in missing else 'switch'}."
            )
        if role.destination and not role.suits(named[0]):
            raise _impossible(f"Nothing can go on or in the {name}.")

    def _by_goal(
        self, node: Node, said: Selector, facts: list[Fact], rivals: list[Candidate]
    ) -> float:
        """People ask for what is not so yet, and say "in" of what can contain."""
        score = 0.0
        for fact in facts:
            if fact.predicate in _ABILITY_TO:
                score -= _NOT_YET_SO * (fact.predicate in node.states and not self._is_undone(fact))
            elif len(fact.terms) == 2 and fact.terms[1].selector == said:
                if fact.predicate is not Predicate.AT:
                    score += _RIGHT_WAY * (ABILITY_FOR[Relation(fact.predicate)] in node.can)
                score -= _NOT_YET_SO * (node.cls in self._classes_holding(fact))
            elif len(fact.terms) == 2 and fact.terms[0].count == 1 and self._told:
                places = self._chooser.best(fact.terms[1].selector)
                score -= 0.05 * any(is_true(self._scene, Predicate.AT, node.id, i) for i in places)
        return score

    def _is_undone(self, fact: Fact) -> bool:
        opposite = State(fact.predicate).opposite
        return Fact(opposite, fact.terms) in self._wanted

    def _classes_holding(self, fact: Fact) -> set[str]:
        """The classes of furniture for which a placement would already be true."""
        subject = self._term(fact.terms[0])
        nodes = matching(subject.selector, self._scene)
        parents = [self._scene[node.parent].cls for node in nodes if node.parent]
        needed = len(nodes) if subject.universal else subject.count
        return {cls for cls in parents if parents.count(cls) >= needed}

    def _asked(self, said: Selector, tied: list[Candidate], ask: Ask) -> list[Candidate]:
        options = defaultdict(list)
        for candidate in tied:
            node = candidate.node
            label = " ".join([*node.attributes, words(node.cls)])
            if node.kind is Kind.ASSET and node.parent and len(self._scene.places) > 1:
                label += f" in the {words(node.parent)}"
            options[label].append(candidate)
        if not 1 < len(options) <= _MAX_OPTIONS:
            return tied
        return options.get(ask(f"Which {_said(said)}?", list(options)) or "", tied)


def _said(selector: Selector) -> str:
    return " or ".join(words(name.replace("_s_", "'s "))[:60] for name in selector.names)


def _impossible(reason: str) -> NotUnderstoodError:
    return NotUnderstoodError(reason, impossible=True)
