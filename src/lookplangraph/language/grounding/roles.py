"""Works out what a goal does with each of its names, which narrows what the name can mean.

In "put the glass on the table", the glass must be portable and the table must carry things.
Linguists call these selectional restrictions.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from lookplangraph.language.drafts import Rest
from lookplangraph.scene.goals import (
    Amount,
    Fact,
    For,
    ForPairs,
    Goal,
    Predicate,
    Selector,
    Term,
    walk,
)
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, Node, State
from lookplangraph.scene.simulator import TOGGLES
from lookplangraph.scene.skills import Parameter

CARRYING = frozenset([Ability.SUPPORT, Ability.CONTAIN])
ABILITY_TO: dict[str, Ability] = {state: ability for ability, state in TOGGLES.values()}
"""For a state such as `open`, the ability that a node needs in order to be in it."""


@dataclass(frozen=True)
class Role:
    """What a goal does with a name."""

    moved: bool = False
    destination: bool = False
    needs: frozenset[Ability] = frozenset()
    among: frozenset[str] | None = None
    """The ids of the only nodes that a site's skill can be done to."""
    group: bool = False
    """The name stands for all the nodes that it fits."""
    count: int = 1

    def suits(self, node: Node) -> bool:
        """Whether a node could play this role."""
        if self.moved and node.kind is not Kind.OBJECT:
            return False
        if not self.needs <= node.can:
            return False
        if self.among is not None and node.id not in self.among:
            return False
        if self.destination:
            return node.kind in (Kind.PLACE, Kind.PERSON) or bool(node.can & CARRYING)
        return True


def roles_in(goal: Goal, scene: Scene) -> dict[Selector, Role]:
    """The role of each name in a draft's goal."""
    roles: dict[Selector, Role] = defaultdict(Role)
    for part in walk(goal):
        match part:
            case ForPairs(first, second):
                for said in (first, second):
                    roles[said] = replace(roles[said], group=True)
            case For(term):
                roles[term.selector] = _with_amount(roles[term.selector], term)
            case Fact(predicate, (subject, *targets)):
                roles[subject.selector] = _as_subject(roles[subject.selector], predicate, scene)
                for target in targets:
                    roles[target.selector] = replace(roles[target.selector], destination=True)
                for term in part.terms:
                    roles[term.selector] = _with_amount(roles[term.selector], term)
    return roles


def is_treated(predicate: Predicate | State, scene: Scene) -> bool:
    """Whether a state is one that an appliance gives to what is put in it, such as `hot`."""
    return any(treatment.state is predicate for treatment in scene.domain.treatments)


def _as_subject(role: Role, predicate: Predicate | State, scene: Scene) -> Role:
    if predicate in ABILITY_TO:
        return replace(role, needs=role.needs | {ABILITY_TO[predicate]})
    if isinstance(predicate, Predicate):
        return role if predicate is Predicate.NEAR else replace(role, moved=True)
    parameters = list(_parameters_that_gain(predicate, scene))
    if is_treated(predicate, scene):
        return role if parameters else replace(role, moved=True)
    if not parameters:
        return role
    fitting = chain.from_iterable(map(scene.fitting, parameters))
    return replace(role, among=frozenset(node.id for node in fitting))


def _parameters_that_gain(state: State, scene: Scene) -> Iterator[Parameter]:
    """The parameters to which one of the site's own skills gives a state."""
    for skill in scene.domain.site_skills:
        for effect in skill.gives:
            if effect.predicate is state:
                yield from (each for each in skill.takes if each.name in effect.names)


def _with_amount(role: Role, term: Term) -> Role:
    is_group = term.universal or term.amount is Amount.ANY or isinstance(term, Rest)
    count = max(role.count, term.count, term.selector.tag or 1)
    return replace(role, group=role.group or is_group, count=count)
