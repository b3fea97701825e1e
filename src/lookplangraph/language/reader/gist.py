"""Tells when two readings would have the robot do much the same, so that their votes add up.

For example, `inside(vase, cabinet)` and `at(vase_1, cabinet_1)` have the same *gist*.
"""

from collections.abc import Hashable, Iterator

from lookplangraph.language.readings import Conditional, Doubt, Reading, Request
from lookplangraph.scene.goals import (
    Fact,
    Goal,
    Predicate,
    Term,
    matching,
    signed_facts,
    wanted_facts,
)
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, State


def gist(reading: Reading | None, scene: Scene) -> Hashable:
    """A key that two readings share if they differ only in how they are written."""
    match reading:
        case Request(goal):
            return frozenset(_facts(goal, scene)), bool(reading.beyond)
        case Conditional(claims, then, otherwise):
            return claims, gist(then, scene), gist(otherwise, scene)
        case Doubt(impossible=True):
            return Doubt  # All refusals count as one.
        case Doubt(options=options) if options:
            return frozenset(options)
    return reading


def _facts(goal: Goal, scene: Scene) -> Iterator[Hashable]:
    implied = list(_implied_facts(wanted_facts(goal), scene))
    for fact, is_wanted in signed_facts(goal):
        if fact not in implied:
            yield _fact(fact, scene), is_wanted


def _implied_facts(wanted: list[Fact], scene: Scene) -> Iterator[Fact]:
    """What goes in a fridge gets cold, and what is heated or washed goes in the appliance."""
    for fact in wanted:
        if fact.predicate is not Predicate.INSIDE:
            continue
        subject, holder = fact.terms
        abilities: set[Ability] = set()
        for node in matching(holder.selector, scene):
            abilities |= node.can
        states = {other.predicate for other in wanted if other.terms[0] == subject}
        for treatment in scene.domain.treatments_of(abilities):
            if treatment.state is State.COLD:
                yield Fact(State.COLD, (subject,))
            elif treatment.state in states:
                yield fact


def _fact(fact: Fact, scene: Scene) -> Hashable:
    """A fact about nodes in place of names, with "in", "on" and "at" counted as one."""
    subject = _term(fact.terms[0], scene)
    if len(fact.terms) == 1:
        return fact.predicate, subject
    destinations = _ids(fact.terms[1], scene)
    if destinations == {scene.user or scene.user_at} and fact.predicate is not Predicate.INSIDE:
        return Predicate.DELIVERED, subject
    return Predicate.AT, subject, _term(fact.terms[1], scene)


def _term(term: Term, scene: Scene) -> Hashable:
    ids = _ids(term, scene)
    means_several = term.universal and len(ids) != 1
    return ids or term.selector, means_several, term.count


def _ids(term: Term, scene: Scene) -> frozenset[str]:
    return frozenset(node.id for node in matching(term.selector, scene))
