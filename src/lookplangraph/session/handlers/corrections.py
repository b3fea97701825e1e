"""Corrections of the last request, such as "no, I meant the sofa" or "no, the blue one".

A correction changes one name: either where things were to go, or which thing was meant.
"""

import re
from dataclasses import replace
from datetime import timedelta

from lookplangraph import clock
from lookplangraph.language.confirmation import cannot_be_undone
from lookplangraph.language.drafts import all_of
from lookplangraph.language.readings import Request
from lookplangraph.language.wording import in_words
from lookplangraph.scene.formulas.tree import PLACEMENTS, And
from lookplangraph.scene.goals import Fact, Goal, Predicate, matching
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.session.goals import (
    Snapshots,
    exactly,
    facts_to_restore,
    goal_as_first_meant,
    placement,
)
from lookplangraph.session.phrases.patterns import first_match, without_politeness
from lookplangraph.session.turn_reader import TurnReader, UnclearError
from lookplangraph.site.history import TurnRecord

CORRECTABLE = timedelta(minutes=15)
"""For how long after a task has ended a correction is taken to be about it."""
_SEARCHED_TURNS = 50

_NO = (
    r"(?:(?:no+|nope|stop|wait|oops|sorry|hang on|hold on|actually|that's|wrong \w+|not that one) )"
)
_WAY = r"(?:(?P<way>on|onto|in|into|to|at) )?"
_MEANT = rf"{_WAY}(?P<name>(?!not |to |that |it |you )[\w']+(?: [\w']+){{0,4}}?)"
_NOT_THE_OLD = r"(?: (?:not|instead of|rather than) .+| instead)?"
_CORRECTIONS = (
    rf"{_NO}*i (?:meant|mean|said|wanted|asked for)(?: to say)? {_MEANT}{_NOT_THE_OLD}",
    rf"{_NO}*not (?:on |in |to )?the \w+(?: \w+)?? (?:but |i meant )?"
    rf"(?=(?:on |in |to )?the ){_MEANT}",
    rf"{_NO}+(?=(?:on |in |to )?the ){_WAY}(?P<name>the \w+(?: one)?){_NOT_THE_OLD}",
    rf"{_NO}*(?=(?:on |in |to )?the ){_WAY}(?P<name>the \w+(?: \w+)?) (?:instead|not the .+)",
)
_SAY_IT_ALL = "I am not sure what to change, so nothing was done. Say the whole request again."


def find_correction(text: str) -> re.Match[str] | None:
    """Match words that correct the last request. `name` is the new name, after any `way`."""
    return first_match(_CORRECTIONS, without_politeness(text))


def corrected_request(reader: TurnReader, correction: re.Match[str]) -> Request:
    """The speaker's last request with one name changed. If that has not ended, it is cancelled.

    Anything more than moving things about is confirmed first, since the name may be misplaced.
    """
    earlier = _last_request(reader)
    if earlier is None:
        raise UnclearError(_SAY_IT_ALL)
    if turn := reader.queue.get(earlier.id):
        reader.queue.cancel(turn)
        reader.wait_for(turn)
    reader.memory = reader.site.recall(reader.speaker)  # That task may have moved things meanwhile.
    if earlier.goal is None:
        raise UnclearError(_SAY_IT_ALL)
    scene = reader.scene
    facts = _facts_of(goal_as_first_meant(earlier.goal.restored(scene), earlier.before, scene))
    node = _node_meant(reader, correction["name"], facts, earlier.before)

    was_about_objects = all(each.kind is Kind.OBJECT for each in _subjects_of(facts, scene))
    names_an_object = node.kind is Kind.OBJECT
    has_one_subject = len({fact.terms[0] for fact in facts}) == 1
    if correction["way"] or (was_about_objects and not names_an_object):
        goal = _with_new_destination(facts, node, correction["way"], earlier.before, scene)
    elif has_one_subject and names_an_object == was_about_objects:
        goal = _with_new_subject(facts, node, earlier.before, scene)
    else:
        raise UnclearError(_SAY_IT_ALL)

    request = Request(goal)
    changes_no_state = all(fact.predicate in list(Predicate) for fact in facts)
    if cannot_be_undone(request, scene) or node.kind is Kind.PERSON or not changes_no_state:
        reader.confirm(f"Shall I {in_words(request, scene)}?")
    return request


def _last_request(reader: TurnReader) -> TurnRecord | None:
    """The latest task that the speaker asked for, from the queue or the recent history."""
    own = reader.turn.record
    candidates = []
    for turn in reversed(reader.queue.turns):
        if turn.record.rank < own.rank and not turn.record.scheduled:
            candidates.append(turn.record)
    earliest_end = clock.now().timestamp() - CORRECTABLE.total_seconds()
    for record in reader.site.history.latest(_SEARCHED_TURNS):
        if record.is_task and record.ended and record.ended.timestamp() > earliest_end:
            candidates.append(record)
    requests = [each for each in candidates if each.speaker == own.speaker and not each.own]
    return max(requests, key=lambda record: record.asked, default=None)


def _facts_of(goal: Goal) -> list[Fact]:
    """The facts of a goal that is a plain list of them. No other goal can be corrected."""
    parts = goal.parts if isinstance(goal, And) else (goal,)
    facts = [part for part in parts if isinstance(part, Fact)]
    if len(facts) != len(parts):
        raise UnclearError(_SAY_IT_ALL)
    return facts


def _subjects_of(facts: list[Fact], scene: Scene) -> list[Node]:
    """All the nodes that some facts can be about."""
    return [node for fact in facts for node in matching(fact.terms[0].selector, scene)]


def _node_meant(reader: TurnReader, name: str, facts: list[Fact], handled: Snapshots) -> Node:
    """The node that a correction names. "The blue one" is of the class that was asked for."""
    if name.endswith(" one"):
        asked_for = _subjects_of(facts, reader.scene)
        if len({node.cls for node in asked_for}) != 1:
            raise UnclearError(_SAY_IT_ALL)
        cls = asked_for[0].cls
        if name == "the other one":
            mistaken = set(handled) or {node.id for node in asked_for}
            others = [node for node in reader.scene if node.cls == cls and node.id not in mistaken]
            return reader.choose(words(cls), others)
        name = name.removesuffix("one") + words(cls)
    return reader.choose(name, reader.nodes_named(name))


def _with_new_destination(
    facts: list[Fact], target: Node, preposition: str | None, handled: Snapshots, scene: Scene
) -> Goal:
    """The same things, to another spot. Of like things, it keeps to the one already taken."""
    moves = [fact for fact in facts if fact.predicate in (*PLACEMENTS, Predicate.DELIVERED)]
    destinations = {fact.terms[1:] for fact in moves}
    if len(destinations) != 1:
        raise UnclearError(_SAY_IT_ALL)
    changed: list[Goal] = []
    for fact in facts:
        subject = fact.terms[0]
        taken = [node.id for node in matching(subject.selector, scene) if node.id in handled]
        if len(taken) == 1 and subject.count == 1 and not subject.universal:
            subject = exactly(taken[0])
        if fact in moves:
            changed.append(Fact(placement(target, preposition), (subject, exactly(target.id))))
        else:
            changed.append(replace(fact, terms=(subject, *fact.terms[1:])))
    return all_of(changed)


def _with_new_subject(facts: list[Fact], subject: Node, handled: Snapshots, scene: Scene) -> Goal:
    """The same facts, about another node. What was handled by mistake is put back first."""
    mistaken = {}
    for node_id, snapshot in handled.items():
        can_go_back = subject.kind is not Kind.OBJECT or _is_free_object(node_id, scene)
        if node_id != subject.id and can_go_back:
            mistaken[node_id] = snapshot
    restored, _ = facts_to_restore(mistaken, scene)
    changed = [replace(fact, terms=(exactly(subject.id), *fact.terms[1:])) for fact in facts]
    return all_of([*restored, *changed])


def _is_free_object(node_id: str, scene: Scene) -> bool:
    """Whether a node is an object that no person has. What was handed over is not taken back."""
    if node_id not in scene:
        return False
    return scene[node_id].kind is Kind.OBJECT and scene[node_id].parent not in scene.people
