"""Decides whether a reading must be confirmed before the robot moves, and words the question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from lookplangraph.language.matcher import is_harmful, is_medicine
from lookplangraph.language.readings import Doubt, Reading, Request, requests_in, with_each_request
from lookplangraph.language.wording import cannot_do, in_words
from lookplangraph.scene.goals import Fact, Predicate, matching, wanted_facts
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import belongs_to_another, is_bin
from lookplangraph.scene.node import Kind, Node, State

NONE_OF_THESE = "none of these"
YES, NO = "yes", "no"
DECLINED = Doubt("Nothing was done. Say it another way.")


def with_confirmation(
    reading: Reading, scene: Scene, *, can_ask: bool = False, partial: bool = False
) -> Reading:
    """The reading itself if it may be acted on, or else the question that must come first.

    `can_ask` says that someone is there to answer. With `partial`, the part of a request that the
    robot can do is accepted without a question.
    """
    if isinstance(reading, Doubt):
        return reading.followed_by(
            lambda settled: with_confirmation(settled, scene, can_ask=can_ask, partial=partial)
        )
    if isinstance(reading, Request) and reading.beyond and not partial:
        doable = replace(reading, beyond=())
        return replace(offer([doable], scene, cannot_do(reading.beyond)), impossible=True)
    if _needs_confirmation(reading, scene, can_ask):
        return offer([reading], scene)
    return reading


def offer(readings: Sequence[Reading], scene: Scene | None = None, preface: str = "") -> Doubt:
    """A question that reads some readings back, for the user to pick one.

    Readings that are worded alike become one option. The one that is picked counts as confirmed.
    """
    options: dict[str, Reading] = {}
    for reading in readings:
        options.setdefault(in_words(reading, scene), with_each_request(reading, confirmed=True))
    if len(options) == 1:
        [(act, only)] = options.items()
        question = f"Shall I {act}?"
        options = {YES: only, NO: DECLINED}
    else:
        question = "Which shall I do?"
        options[NONE_OF_THESE] = DECLINED
    message = f"{preface} {question}".strip()
    return Doubt(message, options=tuple(options), settle=options.__getitem__)


def is_grave(reading: Reading, scene: Scene) -> bool:
    """Whether it throws something away, hands a drug or chemical over, or needs a marked skill."""
    marked: set[Predicate | State] = set()
    for skill in scene.domain.site_skills:
        if skill.confirm:
            marked.update(effect.predicate for effect in skill.gives)
    return any(
        fact.predicate in marked or _throws_away(fact, scene) or _gives_a_danger(fact, scene)
        for fact in _wanted_facts_in(reading)
    )


def cannot_be_undone(reading: Reading, scene: Scene) -> bool:
    """Whether a reading is grave, or would heat or wash something."""
    wanted = {fact.predicate for fact in _wanted_facts_in(reading)}
    return State.HOT in wanted or State.CLEAN in wanted or is_grave(reading, scene)


def _needs_confirmation(reading: Reading, scene: Scene, can_ask: bool) -> bool:
    requests = requests_in(reading)
    if all(request.confirmed for request in requests):
        return False
    if not all(request.sure for request in requests) or _gives_anothers_medicine(reading, scene):
        return True
    if any(request.passed_over for request in requests) and cannot_be_undone(reading, scene):
        return True
    return can_ask and is_grave(reading, scene)


def _wanted_facts_in(reading: Reading) -> Iterator[Fact]:
    for request in requests_in(reading):
        yield from wanted_facts(request.goal)


def _destinations(fact: Fact, scene: Scene) -> Iterator[Node]:
    for term in fact.terms[1:]:
        yield from matching(term.selector, scene)


def _throws_away(fact: Fact, scene: Scene) -> bool:
    return any(is_bin(node, scene.domain.classes) for node in _destinations(fact, scene))


def _gives_a_danger(fact: Fact, scene: Scene) -> bool:
    """Whether a fact has medicine or a chemical reach a person."""
    reaches_someone = any(
        node.kind is Kind.PERSON or node.id == scene.user_at for node in _destinations(fact, scene)
    )
    if not reaches_someone and fact.predicate is not Predicate.DELIVERED:
        return False
    subject = fact.terms[0].selector
    things = matching(subject, scene)
    if not things:  # A thing that is still to be looked for is judged by its name.
        things = [Node(name, Kind.OBJECT, name) for name in subject.names]
    return any(is_harmful(thing, scene) for thing in things)


def _gives_anothers_medicine(reading: Reading, scene: Scene) -> bool:
    """Whether one person is to be given medicine that the map marks as someone else's.

    To bring it to the speaker is left out, since a carer fetches other people's medicine all day.
    """
    for fact in _wanted_facts_in(reading):
        people = [node for node in _destinations(fact, scene) if node.kind is Kind.PERSON]
        for person, thing in product(people, matching(fact.terms[0].selector, scene)):
            if belongs_to_another(thing, person, scene) and is_medicine(thing, scene):
                return True
    return False
