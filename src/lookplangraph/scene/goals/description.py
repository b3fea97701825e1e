"""A goal in ordinary English: as how things stand, or as what the robot will do."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby

from lookplangraph.scene.formulas import tree
from lookplangraph.scene.formulas.tree import Amount, Fact, Goal, Predicate, Selector, Term
from lookplangraph.scene.goals.selection import ANY_OBJECT, Selection
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node, Relation, State
from lookplangraph.scene.wording import (
    MAX_LISTED,
    NounPhrase,
    duration,
    listed,
    noun_phrase,
    number,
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
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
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
    phrases = _Names(scene).phrases(selector)
    texts = (f"{p.bare(plural and not p.proper)}{_belonging(p)}" for p in phrases)
    return " or ".join(dict.fromkeys(texts))


def named(term: Term | Selector, scene: Scene | None = None) -> str:
    """A term or a selector with its article: "the red mug", "two apples", "every book"."""
    return _Names(scene).of(term if isinstance(term, Term) else Term(term)).text


def _belonging(phrase: NounPhrase) -> str:
    return f" of {'yours' if phrase.owner == 'your' else phrase.owner}" if phrase.owner else ""


@dataclass(frozen=True)
class _Mention:
    """The words for a term, and whether they take "are" and "them"."""

    text: str
    is_plural: bool = False


class _Names:
    """Names the terms of one goal in turn, so that "a mug" becomes "the mug"."""

    def __init__(self, scene: Scene | None, fully: bool = False) -> None:
        self._scene, self._fully = scene, fully
        self._selection = Selection(scene) if scene is not None else None
        self.mentioned: set[Selector] = set()

    def nodes(self, selector: Selector) -> list[Node]:
        if self._scene is None or self._selection is None:
            return []
        return [self._scene[node_id] for node_id in self._selection.ids(selector)]

    def of(self, term: Term, moving: bool = False, placed: bool = True) -> _Mention:
        is_new = term.selector not in self.mentioned
        self.mentioned.add(term.selector)
        if nodes := self._particular(term):
            phrases = [self._node(node, is_new, moving, placed) for node in nodes]
            return self._among(phrases, term, is_new)
        phrases = self.phrases(term.selector)
        if all(phrase.proper for phrase in phrases):
            return self._among(phrases, term, is_new)
        if len(phrases) > 1 and term.count == 1 and not term.universal:
            mentions = [self._any_such(phrase, term, is_new) for phrase in phrases]
            return _Mention(listed([m.text for m in mentions], "or"), mentions[-1].is_plural)
        *others, last = phrases
        alternatives = [replace(p, after=()).bare(term.count != 1) for p in others]
        if alternatives:
            last = replace(last, before=(f"{' or '.join(alternatives)} or", *last.before))
        return self._any_such(last, term, is_new)

    def together(self, terms: list[Term], moving: bool = False, placed: bool = True) -> _Mention:
        """Several terms as a list, with like things counted."""
        nodes = [self._particular(term) if term.amount is Amount.THE else [] for term in terms]
        if len(terms) > 1 and all(len(found) == 1 for found in nodes):
            self.mentioned.update(term.selector for term in terms)
            phrases = [self._node(found[0], True, moving, placed) for found in nodes]
            return _Mention(_counted(phrases), True)
        mentions = [self.of(term, moving, placed) for term in terms]
        return _Mention(listed([m.text for m in mentions]), len(terms) > 1 or mentions[0].is_plural)

    def phrases(self, selector: Selector) -> list[NounPhrase]:
        """A phrase for each of a selector's names, with its filters."""
        phrases = [self._name(name) for name in selector.names]
        for test in selector.filters:
            phrases = [self._filtered(phrase, test) for phrase in phrases]
        return list(dict.fromkeys(phrases))

    def _particular(self, term: Term) -> list[Node]:
        """The nodes that a term names one by one; none if it speaks of a sort of thing."""
        nodes, scene = self.nodes(term.selector), self._scene
        if scene is None or not nodes:
            return []
        are_ids = all(name in scene and name != scene[name].cls for name in term.selector.names)
        is_the_only_one = len(nodes) == 1 and (
            term.amount is Amount.THE or nodes[0].kind is not Kind.OBJECT
        )
        return nodes if are_ids or is_the_only_one else []

    def _node(self, node: Node, is_new: bool, moving: bool, placed: bool) -> NounPhrase:
        assert self._scene is not None
        is_object = node.kind is Kind.OBJECT
        fully = self._fully and is_new and is_object
        placed = placed or not is_object or node.id in self._scene.origins
        phrase = noun_phrase(node, self._scene, fully=fully, moving=moving, placed=placed)
        return phrase if is_new else replace(phrase, unique=True)

    def _name(self, name: str) -> NounPhrase:
        if self._scene is not None and name in self._scene and name != self._scene[name].cls:
            return noun_phrase(name, self._scene)
        if name == ANY_OBJECT:
            return NounPhrase("thing")
        return NounPhrase(words(name), proper=name[-1].isdigit())

    def _filtered(self, phrase: NounPhrase, test: tree.Filter) -> NounPhrase:
        if isinstance(test, tree.From):
            source = _Names(self._scene).source(test.source)
            return phrase.followed_by(f"{'not ' if test.negated else ''}from {source}")
        if isinstance(test, tree.Was):
            if test.negated or test.state in (State.TURNED_ON, State.TURNED_OFF):
                so = f"{'not ' if test.negated else ''}{state_in_words(test.state)}"
                return phrase.followed_by(f"that is {so}")
            return phrase.qualified(test.state)
        if not test.negated:
            return phrase.qualified(" or ".join(test.names), self._scene)
        things = Selector(test.names)
        if self.nodes(things):
            return phrase.followed_by(f"except {_Names(self._scene).source(things)}")
        return phrase.followed_by(f"that is not {words(' or '.join(test.names))}")

    def source(self, selector: Selector) -> str:
        """All that a selector means, with "the"."""
        if self._particular(Term(selector)):
            return self.of(Term(selector)).text
        many = len(self.nodes(selector)) > 1
        return " or ".join(phrase.definite(many) for phrase in self.phrases(selector))

    def _among(self, phrases: list[NounPhrase], term: Term, is_new: bool) -> _Mention:
        """Some or all of a few particular things."""
        if len(phrases) == 1:
            return _Mention(str(phrases[0]), phrases[0].is_plural)
        if term.universal or term.count == len(phrases):
            return _Mention(_counted(phrases), True)
        if len(set(phrases)) == 1:
            return self._any_such(phrases[0], term, is_new)
        options = _shortened([str(phrase) for phrase in dict.fromkeys(phrases)])
        if term.count == 1 and term.amount is not Amount.EXACTLY:
            return _Mention(listed(options, "or"), phrases[-1].is_plural)
        exactly = "exactly " if term.amount is Amount.EXACTLY else ""
        return _Mention(f"{exactly}{number(term.count)} of {_counted(phrases)}", term.count != 1)

    def _any_such(self, phrase: NounPhrase, term: Term, is_new: bool) -> _Mention:
        """Some or all of a sort of thing."""
        if term.amount is Amount.ALL and phrase.noun == "thing" and not phrase.before:
            return _Mention(" ".join([f"everything{_belonging(phrase)}", *phrase.after]))
        if term.amount is Amount.ALL:
            return _Mention(f"all {phrase.definite(many=True)}", True)
        if term.amount is Amount.EACH:
            return _Mention(f"each {phrase.bare()}{_belonging(phrase)}")
        if term.amount is Amount.EXACTLY:
            counted = phrase.counted(term.count) if term.count != 1 else f"one {phrase.bare()}"
            return _Mention(f"exactly {counted}", term.count != 1)
        if term.amount is not Amount.THE:
            return _Mention(phrase.counted(term.count), term.count != 1 or phrase.is_plural)
        tag = term.selector.tag
        if tag is not None and 0 < tag <= len(_ORDINALS) and not (is_new and tag == 1):
            phrase = replace(phrase, before=(_ORDINALS[tag - 1], *phrase.before))
        is_one_of_many = is_new and (tag is not None or len(self.nodes(term.selector)) > 1)
        return _Mention(str(replace(phrase, unique=not is_one_of_many)), phrase.is_plural)


def _counted(phrases: list[NounPhrase]) -> str:
    counts = Counter(phrases).items()
    return listed(_shortened([str(p) if count == 1 else p.counted(count) for p, count in counts]))


def _shortened(parts: list[str]) -> list[str]:
    rest = len(parts) - MAX_LISTED
    return [*parts[:MAX_LISTED], f"{rest} more"] if rest > 1 else parts


class _Wording:
    """What the two ways of wording a goal share: its logic, and the joining of like facts."""

    def __init__(self, scene: Scene | None, fully: bool = False) -> None:
        self._scene = scene
        self._names = _Names(scene, fully)

    def of(self, goal: Goal) -> str:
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
            clauses += [self._facts(facts)] if facts else map(self._part, alike)
        return self._joined(clauses)

    def _part(self, goal: Goal) -> str:
        is_open_ended = isinstance(goal, tree.Or | tree.Then | tree.For | tree.ForPairs)
        return f"({self.of(goal)})" if is_open_ended else self.of(goal)

    def _place(self, fact: Fact) -> str:
        """Such as "on the table" or "with Edith"."""
        nodes = self._names.nodes(fact.terms[1].selector)
        relation = _RELATIONS.get(fact.predicate)
        found = {preposition(node, relation) for node in nodes}
        usual = {Relation.INSIDE: "in", Relation.ONTOP: "on", None: "at"}[relation]
        return f"{found.pop() if len(found) == 1 else usual} {self._names.of(fact.terms[1]).text}"

    def _joined(self, clauses: list[str]) -> str:
        has_lists = any(" and " in clause for clause in clauses) and len(clauses) > 1
        return listed([*clauses[:-2], f"{clauses[-2]},", clauses[-1]] if has_lists else clauses)

    def _facts(self, facts: list[Fact]) -> str:
        """Facts that differ only in their subjects."""
        raise NotImplementedError

    def _denial(self, fact: Fact) -> str:
        raise NotImplementedError

    def _negation(self, body: Goal) -> str:
        raise NotImplementedError

    def _for(self, whom: str, body: Goal) -> str:
        raise NotImplementedError


def _all_but_the_subject(goal: Goal) -> Goal:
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
        subject = self._names.together([fact.terms[0] for fact in facts], placed=placed)
        return f"{subject.text} {'are' if subject.is_plural else 'is'}"

    def _complement(self, fact: Fact) -> str:
        if len(fact.terms) > 1:
            return self._place(fact)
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
        word = "in" if kinds == {Kind.PLACE} else "at" if kinds <= {Kind.ASSET} else "next to"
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
        if things.split()[1] == "thing":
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
        self._last: tuple[list[Term], _Mention] | None = None
        """The latest subject, which "it" or "them" can stand for."""

    def _conjunction(self, parts: tuple[Goal, ...]) -> str:
        """To put a thing somewhere is to take it from where it is, so that goes unsaid."""
        placed = {part.terms[0] for part in parts if isinstance(part, Fact) and len(part.terms) > 1}

        def is_implied(part: Goal) -> bool:
            denied = part.body if isinstance(part, tree.Not) else None
            if not isinstance(denied, Fact) or len(denied.terms) == 1:
                return False
            return denied.terms[0] in placed and self._is_there_now(denied)

        return super()._conjunction(tuple(part for part in parts if not is_implied(part)))

    def _object(self, terms: list[Term], moving: bool) -> str:
        if self._last and self._last[0] == terms:
            return _PRONOUNS[self._last[1].is_plural]
        self._last = terms, self._names.together(terms, moving)
        return self._last[1].text

    def _facts(self, facts: list[Fact]) -> str:
        fact, terms = facts[0], [fact.terms[0] for fact in facts]
        is_delivery = fact.predicate is Predicate.DELIVERED or self._is_to_the_user(fact)
        things = self._object(terms, moving=is_delivery or len(fact.terms) > 1)
        if is_delivery:
            return f"bring {things} to you" if things in _PRONOUNS else f"bring you {things}"
        if len(fact.terms) > 1:
            word, _, target = self._place(fact).partition(" ")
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
            word, _, target = self._place(fact).partition(" ")
            away = {"on": "off", "in": "out of"}.get(word, "away from")
            things = self._object([subject], moving=True).removesuffix(f" from {target}")
            return f"take {things} {away} {target}"
        return self._ensuring(tree.Not(fact))

    def _is_there_now(self, placement: Fact) -> bool:
        things, holders = (self._names.nodes(term.selector) for term in placement.terms)
        return len(things) == 1 and any(things[0].parent == holder.id for holder in holders)

    def _negation(self, body: Goal) -> str:
        return self._ensuring(tree.Not(body))

    def _ensuring(self, goal: Goal) -> str:
        self._last = None
        return f"make sure that {describe(goal, self._scene)}"

    def _for(self, whom: str, body: Goal) -> str:
        self._last = None
        return f"{self._part(body)}, for {whom}"
