"""Parses the text of a goal into its `tree`. The grammar is described in docs/goals.md."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NoReturn, TypeVar

from lookplangraph.errors import InputError, suggestion
from lookplangraph.scene.actions import MAX_SECONDS, DomainWords
from lookplangraph.scene.formulas import tree
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.formulas.tree import PLACEMENTS, Amount, Goal, Predicate, Selector, Term
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import State

# The limits keep a goal that a model wrote from exhausting the stack or the planner.
MAX_CHARACTERS = 20_000
MAX_FACTS = 200
MAX_NESTING = 12
MAX_COUNT = 1_000

_SIGNS = "()[],;|#"
_TOKEN = re.compile(r"[()\[\],;|#]|[^()\[\],;|#\s]+")
_NUMBER = re.compile(r"[-+]?[\d.]*\d")
_TIME = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?([a-z]+)")
_UNITS = {
    **dict.fromkeys(("s", "sec", "second", "seconds"), 1),
    **dict.fromkeys(("min", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hour", "hours"), 3600),
}
_AMOUNTS = {"all": Amount.ALL, "each": Amount.EACH, "every": Amount.EACH, "any": Amount.ANY}
_MEANT = {"on": "ontop or turned_on", "off": "turned_off", "in": "inside", "has": "holding"}
"""Words that are often written for a fact, and are too short for a guess by spelling."""
_NEGATING_SIGN = re.compile(r"[!~¬]|-[^\d.]")
T = TypeVar("T")


def parse_goal(text: str, domain: DomainWords | None = None) -> Goal:
    """Read a goal. With a scene's `domain`, its site's states are known.

    An `InputError` says where the text is wrong and what would be right.
    """
    return parse_with(text, domain.states if domain else {state.value: state for state in State})


def parse_with(text: str, states: Mapping[str, State]) -> Goal:
    """Read a goal whose states are given by name, as a site's are before its `Domain` exists."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"A goal may have {MAX_CHARACTERS} characters; this one has {len(text)}.")
    parser = _Parser(text, states)
    goal = parser.goal()
    if parser.peek():
        parser.fail("Expected `;`, `or`, `then` or the end.")
    if len(tree.facts_of(goal)) > MAX_FACTS:
        raise InputError(f"A goal may have {MAX_FACTS} facts at most.")
    lower(goal)  # This refuses a goal that parses but has no meaning.
    return goal


class _Parser:
    """A recursive-descent parser, with a method for each rule of the grammar."""

    def __init__(self, text: str, states: Mapping[str, State]) -> None:
        self._states = list(states.values())
        known: list[Predicate | State] = [*Predicate, *self._states]
        self._predicates = {word.replace("_", ""): word for word in known}
        plain = unicodedata.normalize("NFKC", text).replace("\ufeff", " ")
        self._tokens = [(token[0].casefold(), token.start()) for token in _TOKEN.finditer(plain)]
        self._next = 0
        self._depth = 0

    def goal(self) -> Goal:
        return tree.joined(tree.Then, self._several(self._conjunction, "then"))

    def _conjunction(self) -> Goal:
        parts = [self._alternatives()]
        while self._take(";") or self._take("and"):
            if self.peek() not in ("", ")", ";", "and", "then"):
                parts.append(self._alternatives())
        return tree.joined(tree.And, parts)

    def _alternatives(self) -> Goal:
        return tree.joined(tree.Or, self._several(self._unit, "or"))

    def _unit(self) -> Goal:
        if self._take("not"):
            with self._deeper():
                return tree.Not(self._unit())
        if self._take("for"):
            return self._loop()
        return self._bracketed() if self.peek() == "(" else self._fact()

    def _bracketed(self) -> Goal:
        self._expect("(")
        with self._deeper():
            body = self.goal()
        self._expect(")")
        return body

    def _loop(self) -> Goal:
        start = self._next
        if self._prefix("pairs"):
            first = self._selector()
            self._expect(",")
            second = self._selector()
            if first == second:
                self.fail("Tell the two names apart, as in `for pairs sock#1, sock#2`.", start)
            return tree.ForPairs(first, second, self._bracketed())
        term = self._term()
        if term.amount is Amount.THE:
            self.fail("After `for`, write `each`, `any`, `pairs`, `exactly` or a number.", start)
        return tree.For(term, self._bracketed())

    def _fact(self) -> Goal:
        start = self._next
        word = self._name("a fact, like inside(apple, fridge)")
        predicate = self._predicates.get(word.replace("_", ""))
        if predicate is None:
            self.fail(f"There is no fact {word[:40]}.{self._advice(word)}", start)
        self._expect("(")
        terms = self._several(self._term, ",")
        self._expect(")")
        arity, wanted = (2, "two names") if predicate in PLACEMENTS else (1, "one name")
        if len(terms) != arity:
            self.fail(f"{predicate} takes {wanted}, not {len(terms)}.", start)
        if not self._take("for"):
            return tree.Fact(predicate, terms)
        if predicate not in tree.TIMED:
            self.fail(f"Only {', '.join(tree.TIMED)} take a time.", start)
        return tree.Fact(predicate, terms, self._seconds())

    def _advice(self, word: str) -> str:
        known = self._predicates.values()
        if word in _MEANT:
            return f" Did you mean {_MEANT[word]}?"
        listing = f" The facts are {', '.join(known)}. A site declares more under `states`."
        return suggestion(word, known) or listing

    def _seconds(self) -> float:
        """A time, as in `90 s` or `2min`."""
        tokens = 2 if _NUMBER.fullmatch(self.peek()) else 1
        time = _TIME.fullmatch(" ".join(self.peek(ahead) for ahead in range(tokens)))
        seconds = float(time[1]) * _UNITS.get(time[2], 0) if time else 0
        if not 0 < seconds <= MAX_SECONDS:
            self.fail("Expected a time of up to a day, like `90 s`, `2 min` or `1 h`.")
        self._next += tokens
        return seconds

    def _term(self) -> Term:
        amount, count = Amount.THE, 1
        if word := self._prefix(*_AMOUNTS):
            amount = _AMOUNTS[word]
        elif self._prefix("exactly"):
            amount, count = Amount.EXACTLY, self._number(least=0)
        elif _NUMBER.fullmatch(self.peek()) and self._is_word(1):
            amount, count = Amount.AT_LEAST, self._number(least=1)
        return Term(self._selector(), amount, count)

    def _selector(self) -> Selector:
        names = self._several(self._node_name, "|")
        tag = self._number(least=0) if self._take("#") else None
        filters: tuple[tree.Filter, ...] = ()
        while self._take("["):
            with self._deeper():
                filters += self._several(self._filter, ",")
            self._expect("]")
        if tag is None and self._take("#"):
            tag = self._number(least=0)
        return Selector(names, filters, tag)

    def _filter(self) -> tree.Filter:
        negated = bool(self._prefix("not"))
        start = self._next
        if self._prefix("from"):
            source = self._selector()
            if source.tag is not None:
                self.fail("A name after `from` takes no `#`: use an id or a filter.", start)
            return tree.From(source, negated)
        if self._prefix("is"):
            if self._prefix("not"):
                negated = not negated
            word = self._name("a state")
            state = self._predicates.get(word.replace("_", ""))
            if not isinstance(state, State):
                listing = f" The states are {', '.join(self._states)}."
                hint = suggestion(word, self._states) or listing
                self.fail(f"There is no state {word[:40]}.{hint}", start)
            return tree.Was(state, negated)
        return tree.Like(self._several(self._name, "|"), negated)

    def _node_name(self) -> str:
        """A name, which may end in brackets as the source id `O(59)` does."""
        name, length = self._name(), 1
        if self.peek() != "(":
            return name
        while self._is_word(length):
            length += 1
        if length == 1 or self.peek(length) != ")":
            return name
        self._expect("(")
        bracketed = self._name()
        self._expect(")")
        return f"{name}_{bracketed}"

    def _name(self, expected: str = "a name") -> str:
        start, words = self._next, []
        if _NEGATING_SIGN.match(self.peek()):
            self.fail("Write `not` as a word.")
        while self._is_word():
            words.append(self.peek())
            self._next += 1
        return slug(" ".join(words)) or self.fail(f"Expected {expected}.", start)

    def _number(self, least: int) -> int:
        word = self.peek()
        if not (word.isdecimal() and len(word) < 9 and least <= int(word) <= MAX_COUNT):
            self.fail(f"Expected a whole number from {least} to {MAX_COUNT}.")
        self._next += 1
        return int(word)

    def _several(self, rule: Callable[[], T], separator: str) -> tuple[T, ...]:
        """Apply a rule once, and again after each separator."""
        found = [rule()]
        while self._take(separator):
            found.append(rule())
        return tuple(found)

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            self.fail(f"Brackets and `not` may nest {MAX_NESTING} deep at most.")
        yield
        self._depth -= 1

    def peek(self, ahead: int = 0) -> str:
        """The next token, or one further ahead, without taking it. It is empty at the end."""
        index = self._next + ahead
        return self._tokens[index][0] if index < len(self._tokens) else ""

    def _is_word(self, ahead: int = 0) -> bool:
        return self.peek(ahead) not in ("", *_SIGNS)

    def _take(self, token: str) -> bool:
        if self.peek() != token:
            return False
        self._next += 1
        return True

    def _prefix(self, *keywords: str) -> str | None:
        """Take a keyword that stands before a name. Alone, the same word is a name."""
        word = self.peek()
        return word if word in keywords and self._is_word(1) and self._take(word) else None

    def _expect(self, sign: str) -> None:
        if not self._take(sign):
            self.fail(f"Expected `{sign}`.")

    def fail(self, problem: str, index: int | None = None) -> NoReturn:
        """Raise an error about the next token, or about the one with this index."""
        index = self._next if index is None else index
        ended = index >= len(self._tokens)
        where = "its end" if ended else f"character {self._tokens[index][1] + 1}"
        raise InputError(f"The goal is wrong at {where}. {problem}")
