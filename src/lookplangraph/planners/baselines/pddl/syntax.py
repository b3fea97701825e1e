"""The pieces of PDDL's syntax that the other modules share: names, conditions and nested lists."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations

from lookplangraph.errors import InputError
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, State

Tree = str | list["Tree"]
"""A word, or the contents of a pair of brackets."""

TRUE, FALSE = "(and)", "(or)"
MAX_LENGTH = 5_000_000
"""The longest condition that is written, in characters."""
MAX_DEPTH = 100
"""The deepest nesting of brackets that is read."""

_RESERVED = frozenset(
    """all always and assign at close decrease define domain either end exists forall goto holding
    imply increase inside item lookplangraph maximize minimize node not number object ontop open or
    over preference problem sometime spot start undefined when within
    given joins reaches""".split()
)
"""Words that PDDL or our domain gives a meaning, so that no node can be called by them."""
_BOOKKEEPING_STATES = frozenset("busy finished running traced treated walking".split())
"""The states that the domain uses for itself, which a site's states must not be confused with."""
_ESCAPE = re.compile(r"-([0-9a-f]{1,5})-")
_TOKEN = re.compile(r";.*|[()]|[^\s();]+")


# Names


def pddl_name(node_id: str) -> str:
    """Escape an id if PDDL would misread it. No id has a hyphen, so an escape never clashes."""
    if re.fullmatch("[a-z][a-z0-9_]*", node_id) and node_id not in _RESERVED:
        return node_id
    return "id-" + re.sub("[^a-z0-9_]", lambda found: f"-{ord(found[0]):x}-", node_id)


def node_id(name: str) -> str:
    """Undo `pddl_name`. Any other spelling is read as it would be in a scene file."""
    if name.startswith("id-"):
        name = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), name.removeprefix("id-"))
    return slug(name)


def ability_predicate(ability: Ability) -> str:
    """Name the predicate that says that a node has an ability, such as `can-open`."""
    return f"can-{_word(ability)}"


def state_predicate(state: State) -> str:
    """Name the predicate that says that a node is in a state, such as `is-hot`."""
    could_clash = state in _BOOKKEEPING_STATES or state.endswith("_state")
    return f"is-{_word(state)}-state" if could_clash else f"is-{_word(state)}"


def _word(word: str) -> str:
    return (word if word.isascii() else pddl_name(word)).replace("_", "-")


# Conditions


def pddl_fact(predicate: str, *ids: str) -> str:
    """Write a fact about some nodes, such as `(inside milk fridge)`."""
    return f"({predicate} {' '.join(map(pddl_name, ids))})"


def all_of(parts: Iterable[str]) -> str:
    """Write the conjunction of some conditions, simplified."""
    return _join("and", parts, neutral=TRUE, decisive=FALSE)


def one_of(parts: Iterable[str]) -> str:
    """Write the disjunction of some conditions, simplified."""
    return _join("or", parts, neutral=FALSE, decisive=TRUE)


def at_least(count: int, parts: Sequence[str]) -> str:
    """Write that at least so many of some conditions hold, by listing every way that they can."""
    possible = [part for part in parts if part != FALSE]
    return one_of(map(all_of, combinations(possible, max(count, 0))))


def negated(condition: str) -> str:
    """Write that a condition does not hold."""
    return {TRUE: FALSE, FALSE: TRUE}.get(condition, f"(not {condition})")


def _join(word: str, parts: Iterable[str], neutral: str, decisive: str) -> str:
    """Join conditions, dropping repeats and `neutral` ones. A `decisive` one settles the whole."""
    kept: dict[str, None] = {}
    length = 0
    for part in parts:
        length += len(part)
        if length > MAX_LENGTH:
            raise InputError("The goal has too many combinations of nodes to write as PDDL.")
        if part == decisive:
            return decisive
        if part != neutral:
            kept[part] = None
    if len(kept) < 2:
        return next(iter(kept), neutral)
    return f"({word} {' '.join(kept)})"


# Reading


def read_nested_lists(text: str) -> list[Tree]:
    """Parse the S-expression that a text starts with. Comments and any later text are ignored."""
    stack: list[list[Tree]] = []
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token == "(":
            stack.append([])
            if len(stack) > MAX_DEPTH:
                raise InputError(f"Its brackets nest more than {MAX_DEPTH} deep.")
        elif token == ")":
            closed = stack.pop()
            if not stack:
                return closed
            stack[-1].append(closed)
        elif not token.startswith(";"):
            stack[-1].append(token)
    raise InputError("A bracket is never closed.")
