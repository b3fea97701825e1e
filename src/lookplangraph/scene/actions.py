"""The agent's actions, as values and as text."""

import re
from dataclasses import dataclass
from enum import StrEnum

from lookplangraph.errors import InputError, suggestion
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Relation


class Verb(StrEnum):
    GOTO = "goto"
    PICK_UP = "pick_up"
    PUT_ON = "put_on"
    PUT_INSIDE = "put_inside"
    OPEN = "open"
    CLOSE = "close"
    TURN_ON = "turn_on"
    TURN_OFF = "turn_off"
    DISCOVER = "discover"
    DONE = "done"

    @property
    def arity(self) -> int:
        return 0 if self is Verb.DONE else 2 if self in RELATION_OF else 1

    @property
    def manipulates(self) -> bool:
        return self not in (Verb.GOTO, Verb.DISCOVER, Verb.DONE)


RELATION_OF = {Verb.PUT_ON: Relation.ONTOP, Verb.PUT_INSIDE: Relation.INSIDE}
PUT_VERB = {relation: verb for verb, relation in RELATION_OF.items()}

_CALL = re.compile(r"\s*([A-Za-z][A-Za-z_ ]*)(?:\(([^()]*)\))?[\s.]*")
_VERBS = {verb.replace("_", ""): verb for verb in Verb}


@dataclass(frozen=True, slots=True)
class Action:
    verb: Verb
    args: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.verb}({', '.join(self.args)})" if self.args else str(self.verb)

    @staticmethod
    def parse(text: str) -> "Action":
        """Read `put_on(mug_1, table_1)`. The error says how to write it instead."""
        call = _CALL.fullmatch(text)
        if call is None:
            raise InputError("That is not an action. Write one, like pick_up(mug_1).")
        word = slug(call[1])
        verb = _VERBS.get(word.replace("_", ""))
        if verb is None:
            hint = suggestion(word, Verb) or f" The actions are {', '.join(Verb)}."
            raise InputError(f"There is no action {word[:40]}.{hint}")
        args = tuple(filter(None, map(slug, (call[2] or "").split(","))))
        if len(args) != verb.arity:
            raise InputError(f"{verb} takes {verb.arity} name(s), not {len(args)}.")
        return Action(verb, args)


def act(verb: Verb, *args: str) -> Action:
    return Action(verb, args)
