"""All that an action amounts to, as the verbs that a rule may ban, each with its node.

To move a tray is to move what is on it, and to fill a dish in the oven is to fill the oven.
A new kind of rule is a deed here, and the sentences that ban it in `rule_grammar`.
A deed that is also done to a container's contents belongs in `reaches_inside` too.
"""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from lookplangraph.scene.actions import PUT_VERB, Action, Verb
from lookplangraph.scene.domain import TOGGLES, VERB_FOR
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.hazards import is_bin
from lookplangraph.scene.hierarchy import Hierarchy
from lookplangraph.scene.node import Ability, Kind, Node, State
from lookplangraph.scene.rules.grammar import PUT, TAKE_FROM, THROW_AWAY
from lookplangraph.scene.skills import Atom


class Deed(NamedTuple):
    """A verb that is done to a node. The partner is as a `Clause` has it."""

    verb: str
    node: Node
    partner: Node | None = None


def deeds(scene: Hierarchy, action: Action) -> Iterator[Deed]:
    """All that a well-formed action would do, as far as the scene shows."""
    skill = scene.domain.skills.get(action.verb)
    if action.verb is Verb.GOTO:
        yield from _going_to(scene, scene[action.args[0]])
    elif skill is None:
        yield Deed(action.verb, scene[action.args[0]])
    elif not skill.by_hand:
        loads = [_load(scene, name) for name in action.args]
        yield from (Deed(action.verb, node) for load in loads for node in load)
        for load, others in permutations(loads, 2):
            yield from (Deed(action.verb, node, other) for node in load for other in others)
    elif action.verb in TOGGLES:
        _, new_state = TOGGLES[action.verb]
        appliance = scene[action.args[0]].gaining(new_state)
        for treatment in scene.domain.started_by(action.verb, appliance):
            load = scene.contents(appliance.id)
            yield from (Deed(treatment.ability, node, appliance) for node in load)
    for effect in scene.domain.effects(action):
        yield from _bringing_about(scene, effect)


def reaches_inside(scene: Hierarchy, action: Action) -> list[str]:
    """What an action does to the contents of its nodes, as verbs that a rule may ban."""
    if action.verb in TOGGLES:
        can = scene[action.args[0]].can
        return [t.ability for t in scene.domain.treatments_of(can) if t.by is action.verb]
    if action.verb is Verb.PICK_UP:  # What is carried may be binned, or set on a lit stove.
        return [Verb.PICK_UP, THROW_AWAY, *(t.ability for t in scene.domain.treatments)]
    return [] if scene.domain.skills[action.verb].by_hand else [action.verb]


def _load(scene: Hierarchy, name: str) -> list[Node]:
    """A node and all that it carries. A place carries nothing."""
    node = scene[name]
    return [node] if node.kind is Kind.PLACE else [node, *scene.contents(name)]


def _going_to(scene: Hierarchy, spot: Node) -> Iterator[Deed]:
    """To go where people are is to go to them."""
    yield Deed(Verb.GOTO, spot)
    people = (scene[person] for person in scene.people)
    yield from (Deed(Verb.GOTO, p) for p in people if p.at and p.at in (spot.id, spot.parent))


def _bringing_about(scene: Hierarchy, effect: Atom) -> Iterator[Deed]:
    subject = scene[effect.names[0]]
    if isinstance(effect.predicate, State):
        verb_for = VERB_FOR | {t.state: t.verb for t in scene.domain.treatments}
        if effect.positive and effect.predicate in verb_for:
            yield Deed(verb_for[effect.predicate], subject)
        return
    if effect.predicate is Predicate.NEAR:
        yield from _going_to(scene, scene.root(subject.id))
        return
    if scene.holding != subject.id:
        load = _load(scene, subject.id)
        yield from (Deed(Verb.PICK_UP, node) for node in load)
        for carrier in scene.ancestors(subject.id):
            yield from (Deed(TAKE_FROM, carrier, node) for node in load)
    if effect.predicate is not Predicate.HOLDING:
        yield from _putting_down(scene, effect)


def _putting_down(scene: Hierarchy, placement: Atom) -> Iterator[Deed]:
    """To put a thing in a bag that someone has is to give it to them."""
    load, target = _load(scene, placement.names[0]), scene[placement.names[1]]
    relation = scene.relation_after(placement)
    for carrier in (target, *scene.ancestors(target.id)):
        if carrier.kind is Kind.PERSON:
            yield from (Deed(Verb.HAND_OVER, carrier, node) for node in load)
            yield from (Deed(Verb.HAND_OVER, node) for node in load)
        elif carrier.kind is Kind.PLACE:
            yield from (Deed(verb, carrier, node) for verb in PUT for node in load)
        elif relation:
            yield from (Deed(PUT_VERB[relation], carrier, node) for node in load)
        if carrier.kind is not Kind.PLACE and is_bin(carrier, scene.domain.classes):
            yield from (Deed(THROW_AWAY, node) for node in load)
        relation = carrier.relation
        yield from (
            Deed(ability, node, carrier) for ability in _at_work(scene, carrier) for node in load
        )


def _at_work(scene: Hierarchy, appliance: Node) -> list[Ability]:
    """What it would do to a thing with no switch being touched: a lit stove heats it."""
    is_on = State.TURNED_ON in appliance.states
    return [
        t.ability
        for t in scene.domain.treatments_of(appliance.can)
        if is_on or t.by is not Verb.TURN_ON
    ]
