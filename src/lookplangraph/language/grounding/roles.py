"""What a goal does with each of its names, which narrows what they can mean."""

from collections import defaultdict
from dataclasses import replace

from lookplangraph.knowledge.enumerations import Ability, State
from lookplangraph.language.drafts import Rest
from lookplangraph.language.grounding.candidates import Role
from lookplangraph.scene.domain import BUILT_IN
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
from lookplangraph.scene.simulator import TOGGLES

ABILITY_TO: dict[str, Ability] = {state: ability for ability, state in TOGGLES.values()}
TREATED = {treatment.state for treatment in BUILT_IN.treatments}


def roles_in(goal: Goal, scene: Scene) -> dict[Selector, Role]:
    roles: dict[Selector, Role] = defaultdict(Role)
    for part in walk(goal):
        match part:
            case ForPairs(first, second):
                for said in (first, second):
                    roles[said] = replace(roles[said], group=True)
            case For(term):
                roles[term.selector] = _counted(roles[term.selector], term)
            case Fact(predicate, (subject, *targets)):
                roles[subject.selector] = _as_subject(roles[subject.selector], predicate, scene)
                for target in targets:
                    roles[target.selector] = replace(roles[target.selector], destination=True)
                for term in part.terms:
                    roles[term.selector] = _counted(roles[term.selector], term)
    return roles


def _as_subject(role: Role, predicate: Predicate | State, scene: Scene) -> Role:
    if predicate in ABILITY_TO:
        return replace(role, needs=role.needs | {ABILITY_TO[predicate]})
    takers = [
        parameter
        for skill in scene.domain.site_skills
        for atom in skill.gives
        for parameter in skill.takes
        if atom.predicate is predicate
        and isinstance(predicate, State)
        and parameter.name in atom.names
    ]
    if takers and predicate not in TREATED:
        return replace(role, among=frozenset(n.id for p in takers for n in scene.fitting(p)))
    is_moved = (predicate in TREATED and not takers) or isinstance(predicate, Predicate)
    return replace(role, moved=role.moved or (is_moved and predicate is not Predicate.NEAR))


def _counted(role: Role, term: Term) -> Role:
    group = term.universal or term.amount is Amount.ANY or isinstance(term, Rest)
    count = max(role.count, term.count, term.selector.tag or 1)
    return replace(role, group=role.group or group, count=count)
