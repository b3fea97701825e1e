"""All that an action would do, as *deeds*: verbs that a rule may ban, each with its nodes.

One action does many deeds. To move a tray is also to move what is on it, and to fill a dish that is
in the oven is also to put something in the oven.

A drive gives deeds only for where it ends, and none for the rooms on the way. Routes avoid only
`Rules.off_limits` and forbidden doors, so no rule can say where a thing may be carried.
"""

from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

from lookplangraph.scene.actions import PUT_VERB, Action, Verb
from lookplangraph.scene.domain import TOGGLES, VERB_FOR
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.hierarchy import Hierarchy
from lookplangraph.scene.node import Kind, Node, State
from lookplangraph.scene.skills import Atom

TAKE_FROM = "take_from"
"""The deed that picking a thing up does to all that carries it."""
PUT: tuple[str, ...] = (Verb.PUT_ON, Verb.PUT_INSIDE)
"""The verbs that put a thing down."""


class Deed(NamedTuple):
    """A verb that is done to a node, perhaps with a second one.

    For putting, taking and giving, `node` is the holder or the person, and `partner` is the thing
    that is moved. For a treatment, `node` is the thing, and `partner` is the appliance.
    """

    verb: str
    node: Node
    partner: Node | None = None


def basic_deeds(scene: Hierarchy, action: Action) -> Iterator[Deed]:
    """The deeds of a well-formed action, as far as the scene shows. `kinds` derives some more."""
    skill = scene.domain.skills.get(action.verb)
    first = scene[action.args[0]]
    if action.verb is Verb.GOTO:
        yield from _going_to(scene, first)
    elif skill is None:
        yield Deed(action.verb, first)
    elif not skill.by_hand:
        yield from _using_site_skill(scene, action)
    elif action.verb in TOGGLES:
        appliance = first.gaining(TOGGLES[action.verb].state)
        for treatment in scene.domain.started_by(action.verb, appliance):
            for item in scene.contents(appliance.id):
                yield Deed(treatment.verb, item, appliance)
    for effect in scene.domain.effects(action):
        yield from _bringing_about(scene, effect)


def _with_contents(scene: Hierarchy, node_id: str) -> list[Node]:
    """A node and all that it carries. A place carries nothing."""
    node = scene[node_id]
    if node.kind is Kind.PLACE:
        return [node]
    return [node, *scene.contents(node_id)]


def _holders(scene: Hierarchy, node_id: str) -> list[Node]:
    """A node and all that it is on or in. What a person has is also in that person's room."""
    holders = [scene[node_id], *scene.ancestors(node_id)]
    if spot := holders[-1].at:
        holders.append(scene[scene[spot].parent or spot])
    return holders


def _going_to(scene: Hierarchy, spot: Node) -> Iterator[Deed]:
    """To go where people are is to go to them."""
    yield Deed(Verb.GOTO, spot)
    for person_id in scene.people:
        person = scene[person_id]
        if person.at and person.at in (spot.id, spot.parent):
            yield Deed(Verb.GOTO, person)


def _using_site_skill(scene: Hierarchy, action: Action) -> Iterator[Deed]:
    """A site's skill is done to all that it takes, and to each of those with each other."""
    loads = [_with_contents(scene, node_id) for node_id in action.args]
    for load in loads:
        for node in load:
            yield Deed(action.verb, node)
    for load, others in permutations(loads, 2):
        for node, other in product(load, others):
            yield Deed(action.verb, node, other)


def _bringing_about(scene: Hierarchy, effect: Atom) -> Iterator[Deed]:
    """The deeds that one effect amounts to, whichever skill has it."""
    subject = scene[effect.names[0]]
    if isinstance(effect.predicate, State):
        verb_for = VERB_FOR | {each.state: each.verb for each in scene.domain.treatments}
        if effect.positive and effect.predicate in verb_for:
            yield Deed(verb_for[effect.predicate], subject)
        return
    if effect.predicate is Predicate.NEAR:
        yield from _going_to(scene, scene.root(subject.id))
        return
    if scene.holding != subject.id:
        yield from _picking_up(scene, subject)
    if effect.predicate is not Predicate.HOLDING:
        yield from _putting_down(scene, effect)


def _picking_up(scene: Hierarchy, item: Node) -> Iterator[Deed]:
    load = _with_contents(scene, item.id)
    for node in load:
        yield Deed(Verb.PICK_UP, node)
    for carrier, node in product(_holders(scene, item.id)[1:], load):
        yield Deed(TAKE_FROM, carrier, node)


def _putting_down(scene: Hierarchy, placement: Atom) -> Iterator[Deed]:
    """A thing is put on or in its target, and also on or in all that carries the target."""
    item, target = placement.names
    load = _with_contents(scene, item)
    relation = scene.relation_after(placement)
    for carrier in _holders(scene, target):
        verbs: tuple[str, ...] = ()
        if carrier.kind is Kind.PERSON:  # To put a thing in someone's bag is to give it to them.
            verbs = (Verb.HAND_OVER,)
        elif carrier.kind is Kind.PLACE:
            verbs = PUT
        elif relation:
            verbs = (PUT_VERB[relation],)
        for verb, node in product(verbs, load):
            yield Deed(verb, carrier, node)
        if carrier.kind is Kind.PERSON:  # A ban on touching a thing bans handing it over.
            yield from (Deed(Verb.HAND_OVER, node) for node in load)
        for verb, node in product(_at_work(scene, carrier), load):
            yield Deed(verb, node, carrier)
        relation = carrier.relation


def _at_work(scene: Hierarchy, appliance: Node) -> list[Verb]:
    """The treatments that a node gives with no switch being touched, as a lit stove does."""
    treatments = scene.domain.treatments_of(appliance.can)
    if State.TURNED_ON not in appliance.states:
        treatments = [each for each in treatments if each.by is not Verb.TURN_ON]
    return [treatment.verb for treatment in treatments]
