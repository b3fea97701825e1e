"""A goal in ordinary English: as how things stand, or as what the robot will do.

`describe` gives the first and `intention` the second. `term_phrases` finds the words for each name
in the goal, and the two subclasses of `_Wording` build sentences from them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import replace
from itertools import groupby

from lookplangraph.scene.domain import VERB_FOR
from lookplangraph.scene.formulas import tree
from lookplangraph.scene.formulas.tree import Amount, Fact, Goal, Predicate, Selector, Term
from lookplangraph.scene.goals.term_phrases import TermNamer, TermPhrase, belonging
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Relation, State
from lookplangraph.scene.wording import (
    duration,
    listed,
    preposition,
    state_in_words,
)

_RELATIONS: dict[str, Relation] = {
    Predicate.INSIDE: Relation.INSIDE,
    Predicate.ONTOP: Relation.ONTOP,
}
_VERBS: dict[str, str] = {
    State.OPEN: "open",
    State.CLOSED: "close",
    State.TURNED_ON: "turn on",
    State.TURNED_OFF: "turn off",
    State.HOT: "heat",
    State.COLD: "cool",
    State.CLEAN: "wash",
    State.LOCKED: "lock",
    State.UNLOCKED: "unlock",
    Predicate.HOLDING: "pick up",
    Predicate.NEAR: "go to",
}
"""What brings each fact about."""
_PRONOUNS = ("it", "them")


def describe(goal: Goal, scene: Scene | None = None) -> str:
    """What must hold, as a clause: "the potato is hot and on the table".

    With a scene, the robot is speaking, and names things as a person would. Without one, an id
    keeps its number.
    """
    return _Description(scene).of(goal)


def intention(goal: Goal, scene: Scene | None = None) -> str:
    """A goal as what follows "I'll": "bring you the blue mug from the desk"."""
    return _Intention(scene).of(goal)


def noun(selector: Selector, plural: bool = False, scene: Scene | None = None) -> str:
    """A selector without its article: "red mug from the sink"."""
    phrases = TermNamer(scene).phrases(selector)
    texts = (phrase.bare(plural and not phrase.proper) + belonging(phrase) for phrase in phrases)
    return " or ".join(dict.fromkeys(texts))


def named(term: Term | Selector, scene: Scene | None = None) -> str:
    """A term or a selector with its article: "the red mug", "two apples", "every book"."""
    return TermNamer(scene).of(term if isinstance(term, Term) else Term(term)).text


class _Wording(ABC):
    """What the two ways of wording a goal share: its logic, and the joining of like facts."""

    def __init__(self, scene: Scene | None, fully: bool = False) -> None:
        self._scene = scene
        self._names = TermNamer(scene, fully)

    def of(self, goal: Goal) -> str:
        """A goal in words."""
        match goal:
            case Fact():
                return self._facts([goal])
            case tree.Not(Fact() as fact):
                return self._denial(fact)
            case tree.Not(body):
                return self._negation(body)
            case tree.And(parts):
                return self._conjunction(parts)
            case tree.Or(parts):
                return "either " + ", or ".join(map(self._part, parts))
            case tree.Then(parts):
                return ", then ".join(map(self.of, parts))
            case tree.For(term, body):
                each = replace(term, amount=Amount.EACH) if term.universal else term
                return self._for(self._names.of(each).text, body)
            case tree.ForPairs(first, second, body):
                self._names.mentioned |= {first, second}
                one, other = noun(first, scene=self._scene), noun(second, scene=self._scene)
                return self._for(f"each {one} and its own {other}", body)

    def _conjunction(self, parts: tuple[Goal, ...]) -> str:
        clauses: list[str] = []
        for _, group in groupby(parts, key=_all_but_the_subject):
            alike = list(group)
            facts = [part for part in alike if isinstance(part, Fact)]
            if facts:
                clauses.append(self._facts(facts))
            else:
                clauses += map(self._part, alike)
        return self._joined(clauses)

    def _part(self, goal: Goal) -> str:
        is_open_ended = isinstance(goal, tree.Or | tree.Then | tree.For | tree.ForPairs)
        return f"({self.of(goal)})" if is_open_ended else self.of(goal)

    def _place(self, fact: Fact) -> tuple[str, str]:
        """A preposition and its object, such as "on" and "the table", or "with" and "Edith"."""
        nodes = self._names.nodes(fact.terms[1].selector)
        relation = _RELATIONS.get(fact.predicate)
        found = {preposition(node, relation) for node in nodes}
        usual = {Relation.INSIDE: "in", Relation.ONTOP: "on", None: "at"}[relation]
        return found.pop() if len(found) == 1 else usual, self._names.of(fact.terms[1]).text

    def _joined(self, clauses: list[str]) -> str:
        """Clauses as a list, with a comma before the last "and" if they have lists of their own."""
        if len(clauses) > 1 and any(" and " in clause for clause in clauses):
            return f"{', '.join(clauses[:-1])}, and {clauses[-1]}"
        return listed(clauses)

    @abstractmethod
    def _facts(self, facts: list[Fact]) -> str:
        """Facts that differ only in their subjects."""

    @abstractmethod
    def _denial(self, fact: Fact) -> str:
        """That one fact does not hold."""

    @abstractmethod
    def _negation(self, body: Goal) -> str:
        """That a goal does not hold, where that has no plainer wording."""

    @abstractmethod
    def _for(self, whom: str, body: Goal) -> str:
        """That a body holds for the things that `whom` names."""


def _all_but_the_subject(goal: Goal) -> Goal:
    """A key that is equal for facts which differ only in their subjects."""
    return replace(goal, terms=goal.terms[1:]) if isinstance(goal, Fact) else goal


def _without_source(fact: Fact) -> Term:
    """The subject, less a "from" that only repeats the place which the fact is about."""
    subject, *targets = fact.terms
    repeats = [tree.From(target.selector) for target in targets]
    filters = tuple(test for test in subject.selector.filters if test not in repeats)
    return replace(subject, selector=replace(subject.selector, filters=filters))


class _Description(_Wording):
    """Words a goal as how things stand."""

    def __init__(self, scene: Scene | None) -> None:
        super().__init__(scene)
        self._robot = "the robot is" if scene is None else "I am"

    def _conjunction(self, parts: tuple[Goal, ...]) -> str:
        facts = [part for part in parts if isinstance(part, Fact) and not _is_about_robot(part)]
        if len(facts) < len(parts) or len({fact.terms[0] for fact in facts}) > 1:
            return super()._conjunction(parts)
        subject = self._subject(facts[:1], placed=all(len(fact.terms) == 1 for fact in facts))
        return f"{subject} {listed([self._complement(fact) for fact in facts])}"

    def _facts(self, facts: list[Fact]) -> str:
        fact = facts[0]
        if _is_about_robot(fact):
            return f"{self._robot} {self._robot_complement(facts)}"
        is_placement = len(fact.terms) > 1 or fact.predicate is Predicate.DELIVERED
        return f"{self._subject(facts, placed=not is_placement)} {self._complement(fact)}"

    def _subject(self, facts: list[Fact], placed: bool) -> str:
        """Such as "the mug is". Give `placed=False` if the sentence goes on to say where."""
        subject = self._names.together([fact.terms[0] for fact in facts], placed=placed)
        return f"{subject.text} {'are' if subject.is_plural else 'is'}"

    def _complement(self, fact: Fact) -> str:
        if len(fact.terms) > 1:
            return " ".join(self._place(fact))
        if fact.predicate is Predicate.DELIVERED:
            if self._scene is None:
                return "brought to you"
            return "with you" if self._scene.user_at else "in my hand, ready for you"
        time = "" if fact.seconds is None else f" (after {duration(fact.seconds)})"
        return state_in_words(fact.predicate) + time

    def _robot_complement(self, facts: list[Fact]) -> str:
        terms = [fact.terms[0] for fact in facts]
        if facts[0].predicate is Predicate.HOLDING:
            return f"holding {self._names.together(terms).text}"
        kinds = {node.kind for term in terms for node in self._names.nodes(term.selector)}
        word = "next to"
        if kinds == {Kind.PLACE}:
            word = "in"
        elif kinds <= {Kind.ASSET}:
            word = "at"
        return f"{word} {self._names.together(terms).text}"

    def _denial(self, fact: Fact) -> str:
        if _is_about_robot(fact):
            return f"{self._robot} not {self._robot_complement([fact])}"
        subject = _without_source(fact)
        left = "" if subject == fact.terms[0] else "left "
        is_any = subject.universal or subject.amount is Amount.ANY
        if subject.amount is Amount.THE and subject.selector not in self._names.mentioned:
            is_any = len(self._names.nodes(subject.selector)) > 1
        if not is_any:
            return f"{self._subject([fact], len(fact.terms) == 1)} not {self._complement(fact)}"
        things = f"no {noun(subject.selector, scene=self._scene)}"
        if things.split()[1] == "thing":  # "No thing" is "nothing".
            things = things.replace(" ", "", 1)
        return f"{things} is {left}{self._complement(fact)}"

    def _negation(self, body: Goal) -> str:
        return f"it is not true that {self._part(body)}"

    def _for(self, whom: str, body: Goal) -> str:
        return f"for {whom}, {self._part(body)}"


def _is_about_robot(fact: Fact) -> bool:
    return fact.predicate in (Predicate.HOLDING, Predicate.NEAR)


class _Intention(_Wording):
    """Words a goal as what the robot will do. Each object is described in full, once."""

    def __init__(self, scene: Scene | None) -> None:
        super().__init__(scene, fully=True)
        self._last: tuple[list[Term], TermPhrase] | None = None
        """The latest subject, which "it" or "them" can stand for."""

    def _conjunction(self, parts: tuple[Goal, ...]) -> str:
        """To put a thing somewhere is to take it from where it is, so that goes unsaid."""
        moved = {part.terms[0] for part in parts if isinstance(part, Fact) and len(part.terms) > 1}

        def is_implied(part: Goal) -> bool:
            denied = part.body if isinstance(part, tree.Not) else None
            if not isinstance(denied, Fact) or len(denied.terms) == 1:
                return False
            return denied.terms[0] in moved and self._is_there_now(denied)

        return super()._conjunction(tuple(part for part in parts if not is_implied(part)))

    def _object(self, terms: list[Term], moving: bool) -> str:
        """The words for what an order is about, or "it" if that was named last."""
        if self._last and self._last[0] == terms:
            _, phrase = self._last
            return "them" if phrase.is_plural else "it"
        self._last = terms, self._names.together(terms, moving)
        return self._last[1].text

    def _facts(self, facts: list[Fact]) -> str:
        fact, terms = facts[0], [fact.terms[0] for fact in facts]
        is_delivery = fact.predicate is Predicate.DELIVERED or self._is_to_the_user(fact)
        # "Heat the soup in the fridge" would seem to say where, so that soup is "from" the fridge.
        is_treated = isinstance(fact.predicate, State) and fact.predicate not in VERB_FOR
        things = self._object(terms, moving=is_delivery or is_treated or len(fact.terms) > 1)
        if is_delivery:
            return f"bring {things} to you" if things in _PRONOUNS else f"bring you {things}"
        if len(fact.terms) > 1:
            word, target = self._place(fact)
            if word == "with":
                return f"give {things} to {target}"
            if word == "at":
                return f"take {things} to {target}"
            return f"put {things} {word} {target}"
        time = "" if fact.seconds is None else f" for {duration(fact.seconds)}"
        if fact.predicate not in _VERBS:
            return f"get {things} {state_in_words(fact.predicate)}{time}"
        verb, _, particle = _VERBS[fact.predicate].partition(" ")
        if things in _PRONOUNS and particle not in ("", "to"):
            return f"{verb} {things} {particle}{time}"
        return f"{_VERBS[fact.predicate]} {things}{time}"

    def _is_to_the_user(self, fact: Fact) -> bool:
        if self._scene is None or len(fact.terms) == 1:
            return False
        return [node.id for node in self._names.nodes(fact.terms[1].selector)] == [self._scene.user]

    def _denial(self, fact: Fact) -> str:
        subject = _without_source(fact)
        if len(fact.terms) > 1 and (subject != fact.terms[0] or self._is_there_now(fact)):
            word, target = self._place(fact)
            away = {"on": "off", "in": "out of"}.get(word, "away from")
            things = self._object([subject], moving=True).removesuffix(f" from {target}")
            return f"take {things} {away} {target}"
        return self._negation(fact)

    def _is_there_now(self, placement: Fact) -> bool:
        things, holders = (self._names.nodes(term.selector) for term in placement.terms)
        return len(things) == 1 and any(things[0].parent == holder.id for holder in holders)

    def _negation(self, body: Goal) -> str:
        self._last = None
        return f"make sure that {describe(tree.Not(body), self._scene)}"

    def _for(self, whom: str, body: Goal) -> str:
        self._last = None
        return f"{self._part(body)}, for {whom}"
