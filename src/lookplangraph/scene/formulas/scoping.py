"""Where in a formula each name that several facts share is chosen."""

from collections import Counter
from collections.abc import Mapping, Sequence

from lookplangraph.scene.formulas.logic import (
    AllOf,
    Apart,
    Differ,
    Formula,
    Literal,
    Once,
    OneOf,
    Some,
    Variable,
    all_of,
    conjuncts,
    mentioned,
)
from lookplangraph.scene.formulas.tree import Selector

Key = tuple[Selector, int]
"""What makes two names the same: the selector and the count."""
Shared = Mapping[Variable, Key]


def close(formula: Formula, shared: Shared, plain: bool = False) -> Formula:
    """Choose each shared name as far inside as it can be, which keeps searches small.

    With `plain`, the result uses only forms that can be negated.
    """
    used = mentioned(formula)
    shared = {variable: key for variable, key in shared.items() if variable in used}
    if not shared:
        return formula
    if isinstance(formula, OneOf):
        return OneOf(tuple(close(part, shared, plain) for part in formula.parts))
    if isinstance(formula, Once):
        return Once(close(formula.body, shared, plain))
    groups = _connected(conjuncts(formula), shared)
    if len(groups) > 1:
        return all_of(close(all_of(group), shared, plain) for group in groups)
    return _choose(groups[0], shared, plain)


def _choose(parts: list[Formula], shared: Shared, plain: bool) -> Formula:
    """Bind one name, or one family of tagged names, around parts that hang together."""
    uses = Counter(variable for part in parts for variable in mentioned(part))
    tagged = {variable for variable in shared if _rivals(variable, shared)}

    def outermost(variable: Variable) -> tuple[bool, bool, int, int]:
        """Single nodes before groups, plain names before tagged ones, then the most used."""
        _, count = shared[variable]
        return count > 1, variable in tagged, -uses[variable], -variable

    first = min(shared, key=outermost)
    rivals = _rivals(first, shared)
    family = [first, *rivals]
    loose = _connected(parts, shared, by_tag=False)
    own = [[v for v in family if v in mentioned(AllOf(tuple(group)))] for group in loose]
    one_group_each = len(tagged) == len(family) == len(own) == sum(map(len, own))
    if rivals and not plain and one_group_each:
        roles = zip(own, loose, strict=True)
        return Apart(tuple(_some(v, group, shared, plain) for (v,), group in roles))
    return _some(first, [*parts, *(Differ((first, v)) for v in rivals)], shared, plain)


def _some(variable: Variable, parts: list[Formula], shared: Shared, plain: bool) -> Some:
    selector, number = shared[variable]
    rest = {other: key for other, key in shared.items() if other != variable}
    needed = any(isinstance(p, Literal) and variable in p.variables for p in parts)
    optional = not needed and not plain and any(isinstance(p, OneOf) for p in parts)
    return Some(variable, selector, close(all_of(parts), rest, plain), number, optional)


def _rivals(variable: Variable, shared: Shared) -> list[Variable]:
    """The variables that must be other nodes than this one: the same name with another tag."""
    own = shared[variable][0]
    if own.tag is None:
        return []
    return [
        v for v, (s, _) in shared.items() if s.names == own.names and s.tag not in (None, own.tag)
    ]


def _connected(
    parts: Sequence[Formula], shared: Shared, by_tag: bool = True
) -> list[list[Formula]]:
    """The parts, grouped so that no two groups have a shared name in common."""
    groups: list[tuple[set[Variable], list[Formula]]] = []
    for part in parts:
        variables = mentioned(part) & shared.keys()
        if by_tag:
            variables |= {rival for v in variables for rival in _rivals(v, shared)}
        joined = [group for group in groups if group[0] & variables]
        groups = [group for group in groups if not group[0] & variables]
        members = [member for _, group in joined for member in group]
        groups.append((variables.union(*(v for v, _ in joined)), [*members, part]))
    return [members for _, members in groups]
