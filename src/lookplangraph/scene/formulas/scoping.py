"""Places the quantifier of each name that several facts share.

Each goes as far inside the formula as it can, which is known as miniscoping. Parts that share no
name are then searched one after another, and not in every combination.
"""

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
"""The variables that have no quantifier yet, each with its name."""


def bind_shared(formula: Formula, shared: Shared, negatable: bool = False) -> Formula:
    """Put an existential quantifier into a formula for each shared variable that it mentions.

    If the result must be `negatable`, it has no `Apart` and no optional `Some`.
    """
    used = mentioned(formula)
    shared = {variable: key for variable, key in shared.items() if variable in used}
    if not shared:
        return formula
    if isinstance(formula, OneOf):
        return OneOf(tuple(bind_shared(part, shared, negatable) for part in formula.parts))
    if isinstance(formula, Once):
        return Once(bind_shared(formula.body, shared, negatable))
    groups = _connected(conjuncts(formula), shared)
    if len(groups) > 1:
        return all_of(bind_shared(all_of(group), shared, negatable) for group in groups)
    return _bind_outermost(groups[0], shared, negatable)


def _bind_outermost(parts: list[Formula], shared: Shared, negatable: bool) -> Formula:
    """Bind one name, or one family of tagged names, around parts that share names."""
    uses = Counter(variable for part in parts for variable in mentioned(part))
    tagged = {variable for variable in shared if _rivals(variable, shared)}

    def outermost(variable: Variable) -> tuple[bool, bool, int, int]:
        """Single nodes before groups, plain names before tagged ones, then the most used."""
        _, count = shared[variable]
        return count > 1, variable in tagged, -uses[variable], -variable

    first = min(shared, key=outermost)
    rivals = _rivals(first, shared)
    family = [first, *rivals]
    may_be_apart = rivals and not negatable and len(tagged) == len(family)
    if may_be_apart and (roles := _separate_roles(family, parts, shared)):
        return Apart(tuple(_some(each, group, shared, negatable) for each, group in roles))
    differences = [Differ((first, rival)) for rival in rivals]
    return _some(first, [*parts, *differences], shared, negatable)


def _separate_roles(
    family: list[Variable], parts: list[Formula], shared: Shared
) -> list[tuple[Variable, list[Formula]]]:
    """Each of `mug#1`, `mug#2` and so on with the parts about it; nothing if those overlap."""
    roles = []
    for group in _connected(parts, shared, by_tag=False):
        members = mentioned(AllOf(tuple(group))).intersection(family)
        if len(members) != 1:
            return []
        roles.append((members.pop(), group))
    return roles if len(roles) == len(family) else []


def _some(variable: Variable, parts: list[Formula], shared: Shared, negatable: bool) -> Some:
    """Bind one variable around some parts, and the other shared ones inside it."""
    selector, number = shared[variable]
    rest = {other: key for other, key in shared.items() if other != variable}
    # In `A(mug) or B(cup)`, the goal can be met where the scene has no mug.
    is_needed = any(isinstance(part, Literal) and variable in part.variables for part in parts)
    has_alternatives = any(isinstance(part, OneOf) for part in parts)
    optional = has_alternatives and not is_needed and not negatable
    return Some(variable, selector, bind_shared(all_of(parts), rest, negatable), number, optional)


def _rivals(variable: Variable, shared: Shared) -> list[Variable]:
    """The variables that must be other nodes than this one: the same name with another tag."""
    own = shared[variable][0]
    if own.tag is None:
        return []
    return [
        other
        for other, (selector, _) in shared.items()
        if selector.names == own.names and selector.tag not in (None, own.tag)
    ]


def _connected(
    parts: Sequence[Formula], shared: Shared, by_tag: bool = True
) -> list[list[Formula]]:
    """The connected components of some parts, where parts that share a name are connected.

    With `by_tag`, so are parts about `mug#1` and `mug#2`, which must not get the same node.
    """
    groups: list[tuple[set[Variable], list[Formula]]] = []
    for part in parts:
        variables = mentioned(part) & shared.keys()
        if by_tag:
            variables |= {rival for each in variables for rival in _rivals(each, shared)}
        separate = []
        joined_variables, joined_parts = set(variables), []
        for group_variables, group_parts in groups:
            if group_variables & variables:
                joined_variables |= group_variables
                joined_parts += group_parts
            else:
                separate.append((group_variables, group_parts))
        groups = [*separate, (joined_variables, [*joined_parts, part])]
    return [group_parts for _, group_parts in groups]
