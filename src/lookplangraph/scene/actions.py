"""The robot's actions as values, and how they are read from text such as `open(fridge)`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from lookplangraph.errors import InputError, suggestion
from lookplangraph.knowledge.enumerations import Verb as Verb
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Relation, State

RELATION_OF = {Verb.PUT_ON: Relation.ONTOP, Verb.PUT_INSIDE: Relation.INSIDE}
PUT_VERB = {relation: verb for verb, relation in RELATION_OF.items()}

MAX_SECONDS = 24 * 3600
"""The longest that anything is waited for."""

_LETTERS = r"\w\x80-\U0010ffff"
"""Python's own `\\w` leaves out the vowel signs of scripts such as Devanagari."""
_CALL = re.compile(rf"\s*([^\W\d_][{_LETTERS} ]*)(?:\(([^()]*)\))?[\s.]*")
_SECONDS = re.compile(r"\s*(\d{1,9}(?:\.\d{1,9})?)\s*(?:s|secs?|seconds?)?\s*")


class DomainWords(Protocol):
    """The part of a `Domain` that parsing needs. A `Domain` is built on the parsers."""

    @property
    def verbs(self) -> Sequence[Verb]:
        """The built-in verbs and the site's own."""

    @property
    def states(self) -> Mapping[str, State]:
        """The built-in states and the site's own, by name."""

    def arity(self, verb: Verb) -> int:
        """How many arguments an action takes."""


@dataclass(frozen=True, slots=True)
class Action:
    """One thing that the robot does, such as `pick_up(mug_1)`. Make one with `Action.parse`.

    The built-in actions are `goto(node)`, `discover(asset)`, which looks, `pick_up(item)`,
    `put_on(item, target)`, `put_inside(item, target)`, `hand_over(item, person)`, `open(node)`,
    `close(node)`, `turn_on(node)`, `turn_off(node)`, `wait(seconds)` and `done`.
    """

    verb: Verb
    """It equals its name as a string, such as `"pick_up"`."""
    args: tuple[str, ...] = ()
    """The ids of the nodes that it is done to, or the seconds of a `wait`."""

    def __str__(self) -> str:
        return f"{self.verb}({', '.join(self.args)})" if self.args else str(self.verb)

    @property
    def nodes(self) -> tuple[str, ...]:
        """The arguments that are ids: all but the seconds of a `wait`."""
        return () if self.verb is Verb.WAIT else self.args

    @staticmethod
    def parse(text: str, domain: "DomainWords | None" = None) -> "Action":
        """Read `put_on(mug_1, table_1)`. With a scene's `domain`, its site's skills are known."""
        call = _CALL.fullmatch(text)
        if call is None:
            raise InputError("That is not an action. Write one, like pick_up(mug_1).")
        verb = _verb_named(slug(call[1]), domain.verbs if domain else tuple(Verb))
        arguments = call[2] or ""
        if verb is Verb.WAIT:
            return wait(seconds_in(arguments))
        args = tuple(filter(None, map(slug, arguments.split(","))))
        arity = domain.arity(verb) if domain else verb.arity
        if len(args) != arity:
            raise InputError(f"{verb} takes {arity} name(s), not {len(args)}.")
        return Action(verb, args)


def _verb_named(word: str, verbs: Sequence[Verb]) -> Verb:
    """The verb that a word names. Underscores do not count, so `pickup` is `pick_up`."""
    for verb in verbs:
        if verb.replace("_", "") == word.replace("_", ""):
            return verb
    hint = suggestion(word, verbs) or f" The actions are {', '.join(verbs)}."
    raise InputError(f"There is no action {word[:40]}.{hint}")


def act(verb: Verb, *args: str) -> Action:
    """Make an action from its verb and the ids of its nodes."""
    return Action(verb, args)


def wait(seconds: float) -> Action:
    """Make the action that waits for some seconds."""
    return act(Verb.WAIT, f"{round(seconds, 3):g}")


def seconds_in(text: str) -> float:
    """The seconds that the argument of a `wait` gives. A bad one is an `InputError`."""
    number = _SECONDS.fullmatch(text)
    if number is None or float(number[1]) > MAX_SECONDS:
        raise InputError(f"wait takes a number of seconds up to {MAX_SECONDS}, like wait(30).")
    return float(number[1])
