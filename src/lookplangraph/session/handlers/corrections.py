"""Putting a mistake right: "undo that", "no, I meant the sofa", and taking a task up again."""

import re
from collections.abc import Mapping
from dataclasses import replace

from lookplangraph.agent.dispatch import NOTHING_TO_UNDO
from lookplangraph.knowledge.enumerations import Ability
from lookplangraph.language.confirmation import cannot_be_undone
from lookplangraph.language.drafts import all_of
from lookplangraph.language.readings import Doubt, Request
from lookplangraph.language.wording import in_words
from lookplangraph.scene.formulas.tree import PLACEMENTS, And
from lookplangraph.scene.goals import (
    Fact,
    From,
    Goal,
    Predicate,
    Selector,
    Term,
    Was,
    matching,
    rewrite,
    walk,
)
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.simulator import VERB_FOR
from lookplangraph.scene.wording import is_, sentence
from lookplangraph.session.phrases.patterns import first_match, without_politeness
from lookplangraph.session.turn_reader import TurnReader, UnclearError
from lookplangraph.site.history import NodeSnapshot, TurnRecord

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


def correction_in(text: str) -> re.Match[str] | None:
    """The match of words that correct the last request, if they do."""
    return first_match(_CORRECTIONS, without_politeness(text))


def corrected(hearing: TurnReader, said: re.Match[str], earlier: TurnRecord | None) -> Request:
    """The earlier request with one name changed. What was moved by mistake is put back."""
    scene = hearing.scene
    if earlier is None or earlier.goal is None:
        raise UnclearError(_SAY_IT_ALL)
    goal = as_begun(earlier.goal.restored(scene), earlier.before, scene)
    facts = list(goal.parts) if isinstance(goal, And) else [goal]
    if not all(isinstance(fact, Fact) for fact in facts):
        raise UnclearError(_SAY_IT_ALL)
    parts = [fact for fact in walk(goal) if isinstance(fact, Fact)]
    node = _meant(hearing, said["name"], parts, earlier)
    subjects = {fact.terms[0] for fact in parts}
    kinds = {each.kind for term in subjects for each in matching(term.selector, scene)}
    is_destination = said["way"] or (node.kind is not Kind.OBJECT and kinds <= {Kind.OBJECT})
    if is_destination:
        request = Request(_redirected(parts, node, said["way"], earlier, scene))
    elif len(subjects) == 1 and (node.kind is Kind.OBJECT) == (kinds <= {Kind.OBJECT}):
        swapped = [replace(fact, terms=(_exactly(node.id), *fact.terms[1:])) for fact in parts]
        mistaken = {i: was for i, was in earlier.before.items() if i != node.id}
        if node.kind is Kind.OBJECT:
            mistaken = {i: was for i, was in mistaken.items() if _lies_about(i, scene)}
        request = Request(all_of([*_reversal(mistaken, scene)[0], *swapped]))
    else:
        raise UnclearError(_SAY_IT_ALL)
    is_plain_move = all(fact.predicate in Predicate.__members__.values() for fact in parts)
    if cannot_be_undone(request, scene) or node.kind is Kind.PERSON or not is_plain_move:
        hearing.confirm(f"Shall I {in_words(request, scene)}?")
    return request


def undoing(before: Mapping[str, NodeSnapshot], scene: Scene) -> Request | Doubt:
    """Things go back, and doors and switches. What was heated, washed or the like stays so."""
    facts, remarks = _reversal(before, scene)
    if facts:
        return Request(all_of(facts), remarks=tuple(remarks))
    return Doubt(" ".join(remarks) or NOTHING_TO_UNDO, impossible=bool(remarks))


def as_begun(goal: Goal, before: Mapping[str, NodeSnapshot], scene: Scene) -> Goal:
    """A goal whose task began earlier. "The mug on the table" is the one that was there then."""
    start = scene.copy()
    for node_id, was in before.items():
        if node_id in scene and (was.parent is None or was.parent in scene):
            known = scene.domain.states
            states = frozenset(known[word] for word in was.states if word in known)
            start.put(replace(scene[node_id], states=states))
            if _is_object(node_id, scene) and was.parent not in _ids(start.contents(node_id)):
                start.move(node_id, was.parent, was.relation)

    def pinned(selector: Selector) -> Selector:
        if not any(isinstance(test, From | Was) for test in selector.filters):
            return selector
        meant = _ids(matching(selector, start))
        is_unchanged = meant == _ids(matching(selector, scene))
        return selector if is_unchanged or not meant else Selector(meant, (), selector.tag, True)

    return rewrite(goal, pinned) if before else goal


def _meant(hearing: TurnReader, name: str, facts: list[Fact], earlier: TurnRecord) -> Node:
    """The node that a correction names. "The blue one" is of the kind that was asked for."""
    scene = hearing.scene
    if not name.endswith(" one"):
        return hearing.one_of(name, hearing.nodes(name))
    asked = [node for fact in facts for node in matching(fact.terms[0].selector, scene)]
    if len({node.cls for node in asked}) != 1:
        raise UnclearError(_SAY_IT_ALL)
    if name == "the other one":
        taken = set(earlier.before) or set(_ids(asked))
        others = [node for node in scene if node.cls == asked[0].cls and node.id not in taken]
        return hearing.one_of(words(asked[0].cls), others)
    name = f"{name.removesuffix('one')}{words(asked[0].cls)}"
    return hearing.one_of(name, hearing.nodes(name))


def _redirected(
    facts: list[Fact], target: Node, way: str | None, earlier: TurnRecord, scene: Scene
) -> Goal:
    """The same things, to another spot. Of like things, it is the one that was already taken."""
    moves = [f for f in facts if f.predicate in (*PLACEMENTS, Predicate.DELIVERED)]
    if len({fact.terms[1:] for fact in moves}) != 1:
        raise UnclearError(_SAY_IT_ALL)
    if way in ("in", "into") and Ability.CONTAIN in target.can:
        predicate = Predicate.INSIDE
    elif Ability.SUPPORT in target.can and (
        way in ("on", "onto") or Ability.CONTAIN not in target.can
    ):
        predicate = Predicate.ONTOP
    else:
        predicate = Predicate.INSIDE if Ability.CONTAIN in target.can else Predicate.AT
    changed: list[Goal] = []
    for fact in facts:
        subject = fact.terms[0]
        taken = [n.id for n in matching(subject.selector, scene) if n.id in earlier.before]
        if len(taken) == 1 and subject.count == 1 and not subject.universal:
            subject = _exactly(taken[0])
        if fact in moves:
            changed.append(Fact(predicate, (subject, _exactly(target.id))))
        else:
            changed.append(replace(fact, terms=(subject, *fact.terms[1:])))
    return all_of(changed)


def _reversal(before: Mapping[str, NodeSnapshot], scene: Scene) -> tuple[list[Goal], list[str]]:
    """The facts that held before a task, and a sentence on each that cannot be brought back."""
    facts: list[Goal] = []
    remarks = []
    for node_id, was in before.items():
        if node_id not in scene or (was.parent and was.parent not in scene):
            continue
        now, thing = scene[node_id], _exactly(node_id)
        if now.kind is Kind.OBJECT and (was.parent, was.relation) != (now.parent, now.relation):
            if was.parent is None:
                facts.append(Fact(Predicate.HOLDING, (thing,)))
            else:
                facts.append(Fact(Predicate(was.relation or "at"), (thing, _exactly(was.parent))))
        for state in sorted(state for state in now.states if state not in was.states):
            if state in VERB_FOR:
                facts.append(Fact(state.opposite, (thing,)))
            else:
                remarks.append(
                    sentence(f"{is_(node_id, scene)} {words(state)}: that cannot be undone")
                )
    return facts, remarks


def _lies_about(node_id: str, scene: Scene) -> bool:
    """Whether it is an object that no one has. What was handed over is not taken back."""
    return _is_object(node_id, scene) and scene[node_id].parent not in scene.people


def _is_object(node_id: str, scene: Scene) -> bool:
    return node_id in scene and scene[node_id].kind is Kind.OBJECT


def _ids(nodes: list[Node]) -> tuple[str, ...]:
    return tuple(node.id for node in nodes)


def _exactly(node_id: str) -> Term:
    return Term(Selector((node_id,), exact=True))
