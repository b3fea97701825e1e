"""What is at stake in a reading, and so whether it must be confirmed before the robot moves."""

from collections.abc import Iterator
from dataclasses import replace

from lookplangraph.language.confirming import offer, requests_in
from lookplangraph.language.grounding.goal_roles import wanted_facts
from lookplangraph.language.matcher import is_medicine
from lookplangraph.language.readings import Doubt, Reading, Request
from lookplangraph.scene.goals import Fact, Predicate, Term, matching
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import is_bin
from lookplangraph.scene.node import Kind, Node, State


def vetted(
    reading: Reading, scene: Scene, *, can_ask: bool = False, partial: bool = False
) -> Reading:
    """A reading that may be acted on, or else the question that must come first.

    A reading that the user picked from among whole readings has been confirmed by that.
    """
    if isinstance(reading, Doubt):
        settle, either = reading.settle, reading.either

        def again(settled: Reading) -> Reading:
            return vetted(settled, scene, can_ask=can_ask, partial=partial)

        return replace(
            reading,
            settle=settle and (lambda option: again(settle(option))),
            either=either and (lambda: again(either())),
        )
    requests = requests_in(reading)
    if isinstance(reading, Request) and reading.beyond and not partial:
        quoted = " or ".join(f'"{part}"' for part in reading.beyond)
        rest = replace(reading, beyond=())
        return replace(offer([rest], scene, f"I cannot do {quoted}."), impossible=True)
    if all(request.confirmed for request in requests):
        return reading
    is_loose = any(request.passed_over for request in requests)
    is_unsure = not all(request.sure for request in requests)
    if is_unsure or (is_loose and cannot_be_undone(reading, scene)):
        return offer([reading], scene)
    return offer([reading], scene) if can_ask and is_grave(reading, scene) else reading


def is_grave(reading: Reading, scene: Scene) -> bool:
    """Whether it throws something away, hands medicine over, or needs a skill marked `confirm`."""
    marked = {a.predicate for skill in scene.domain.declared if skill.confirm for a in skill.gives}
    for fact in _facts(reading):
        targets = [node for term in fact.terms[1:] for node in matching(term.selector, scene)]
        if fact.predicate in marked or any(is_bin(n, scene.domain.classes) for n in targets):
            return True
        reaches_someone = any(n.kind is Kind.PERSON or n.id == scene.user_at for n in targets)
        is_handed_over = reaches_someone or fact.predicate is Predicate.DELIVERED
        if is_handed_over and _is_medicine(fact.terms[0], scene):
            return True
    return False


def cannot_be_undone(reading: Reading, scene: Scene) -> bool:
    """Whether it is grave, or would heat or wash something."""
    treats = any(fact.predicate in (State.HOT, State.CLEAN) for fact in _facts(reading))
    return treats or is_grave(reading, scene)


def _facts(reading: Reading) -> Iterator[Fact]:
    return (fact for request in requests_in(reading) for fact in wanted_facts(request.goal))


def _is_medicine(term: Term, scene: Scene) -> bool:
    """A thing that is still to be looked for is judged by its name."""
    unmapped = [Node(name, Kind.OBJECT, name) for name in term.selector.names]
    return any(is_medicine(node, scene) for node in matching(term.selector, scene) or unmapped)
