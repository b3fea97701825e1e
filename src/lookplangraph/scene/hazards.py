"""Actions that cannot be undone: what each one affects, and what it would harm.

There are four: starting an appliance that heats or washes, putting something into one that is
running, throwing something away, and handing something over. `hazards` finds them in an action, and
`harmed` picks out the things at risk. The tables are in `knowledge/hazards.yaml`.
"""

from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import COMMON, Classes
from lookplangraph.scene.actions import Action
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate
from lookplangraph.scene.hierarchy import Hierarchy
from lookplangraph.scene.names import words_in
from lookplangraph.scene.node import Ability, Kind, Node, State
from lookplangraph.scene.skills import Atom

_TABLE = table("hazards")


class Fate(StrEnum):
    """What an action that cannot be undone does to the things that it affects."""

    HEATED = "heated"
    WASHED = "washed"
    THROWN_AWAY = "thrown away"
    HANDED_OVER = "handed over"


STATE_AFTER = {Fate.HEATED: State.HOT, Fate.WASHED: State.CLEAN}
"""The fates that an appliance brings about, each with the state that it gives."""
_ABILITY_FOR = {Fate.HEATED: Ability.HEAT, Fate.WASHED: Ability.WASH}


class Hazard(NamedTuple):
    """One way in which an action cannot be undone."""

    fate: Fate
    by: Node
    """The appliance, the bin or the person."""
    holder: Node
    """What holds all that is affected: the appliance that starts, or the thing that is put."""
    affected: list[Node]
    """The objects that it is believed to reach, each carrier before its load."""


def hazards(scene: Hierarchy, action: Action) -> list[Hazard]:
    """Each way in which a well-formed action cannot be undone. Most actions have none."""
    found = []
    for effect in scene.domain.effects(action):
        subject = scene[effect.names[0]]
        if effect.predicate is State.TURNED_ON and effect.positive:
            load = scene.contents(subject.id)
            found += [Hazard(fate, subject, subject, load) for fate in fates_in(subject)]
        elif effect.predicate in PLACEMENTS:
            for fate, by in _fates_at(scene, effect.names[1]):
                found.append(Hazard(fate, by, subject, [subject, *scene.contents(subject.id)]))
    return found


def asked_for(hazard: Hazard, wanted: Iterable[Atom]) -> set[str]:
    """The ids of what a goal's facts themselves send to a hazard's fate, as `harmed` takes them.

    That is each thing that is wanted in the resulting state, such as hot, and each thing that is
    wanted where the hazard reaches it. But to want a thing on the stove is no leave to heat it,
    unless the stove is also wanted on. The stove's own id is then in the result.
    """
    affected = {node.id for node in hazard.affected}
    within_reach = {hazard.by.id, *affected}
    is_wanted_on = False
    treated, placed = set(), set()
    for predicate, names, positive in wanted:
        if not positive:
            continue
        if predicate is State.TURNED_ON and names[0] == hazard.by.id:
            is_wanted_on = True
        elif predicate is STATE_AFTER.get(hazard.fate):
            treated.add(names[0])
        elif predicate is Predicate.DELIVERED or (
            predicate in PLACEMENTS and names[1] in within_reach
        ):
            placed.add(names[0])
    if hazard.fate not in STATE_AFTER:
        return placed & affected
    if is_wanted_on:
        return {hazard.by.id, *((treated | placed) & affected)}
    return treated & affected


def harmed(scene: Hierarchy, hazard: Hazard, asked: Collection[str]) -> list[Node]:
    """The affected things that were not asked for, and that could come to harm or do harm.

    `asked` has the ids of the things that are meant to meet this fate. With the appliance's own id
    among them, running it is the point, so only what it would ruin counts.
    """
    classes = scene.domain.classes
    strays = [node for node in hazard.affected if node.id not in asked]
    if hazard.fate in STATE_AFTER:
        return [node for node in strays if _is_spoilt(scene, hazard, node, asked)]
    if is_packet(hazard.holder, classes):
        return []
    inside = [node for node in strays if node.id != hazard.holder.id]
    if hazard.fate is Fate.THROWN_AWAY:
        return [node for node in inside if not _goes_in_the_bin(scene, node)]
    dangerous = [
        node for node in inside if classes.is_among(node.cls, _TABLE["not_to_be_passed_on"])
    ]
    return [node for node in dangerous if not _belongs_to(node, hazard.by)]


def ruins(appliance: Node, fate: Fate, item: Node, classes: Classes) -> bool:
    """Whether an appliance is known to ruin a thing, or to be made dangerous by it."""
    if fate not in STATE_AFTER or is_made_for(appliance, item, classes):
        return False
    is_metal = not words_in(item.attributes).isdisjoint(_TABLE["metals"])
    if is_metal and classes.is_a(appliance.cls, "microwave"):
        return True
    victims: list[str] = []
    for cause, kinds in _TABLE["ruined_by"].items():
        if cause == _ABILITY_FOR[fate] or classes.is_a(appliance.cls, cause):
            victims += kinds
    if fate is Fate.HEATED and _scorches(appliance, classes):
        victims += _TABLE["flammable"]
    return classes.is_among(item.cls, victims)


def _scorches(appliance: Node, classes: Classes) -> bool:
    """Whether an appliance is of a built-in class that heats, or a site says that it is one.

    A site's own machine that only says that it can heat may be gentle, as an incubator is.
    """
    return any(Ability.HEAT in COMMON.abilities(kind) for kind in classes.kinds(appliance.cls))


def is_running(node: Node) -> bool:
    """Whether this is an appliance that heats or washes, and is on."""
    return State.TURNED_ON in node.states and bool(fates_in(node))


def is_bin(node: Node, classes: Classes) -> bool:
    """Whether what goes in here is gone for good."""
    by_name = classes.is_among(node.cls, _TABLE["bins"])
    return by_name and not classes.is_among(node.cls, _TABLE["not_bins"])


def is_packet(node: Node, classes: Classes) -> bool:
    """Whether a container's name says what is in it, as with a milk carton or a pill box."""
    if classes.is_among(node.cls, _TABLE["rubbish"]):
        return True
    filling, _, _ = node.cls.rpartition("_")
    return bool(filling) and classes.is_among(filling, _TABLE["packed"])


def must_not_stay(node: Node, state: State, classes: Classes) -> bool:
    """Whether it is unsafe to leave a node so: an appliance running, or a fridge open."""
    if state is State.OPEN:
        return Ability.COOL in node.can
    if state is not State.TURNED_ON:
        return False
    has_site_ability = not node.can <= set(Ability)
    is_listed = classes.is_among(node.cls, _TABLE["not_left_on"])
    return has_site_ability or is_listed or bool(fates_in(node))


def fates_in(appliance: Node) -> list[Fate]:
    """What an appliance does to its contents while it is on."""
    return [fate for fate, ability in _ABILITY_FOR.items() if ability in appliance.can]


def _fates_at(scene: Hierarchy, target: str) -> Iterator[tuple[Fate, Node]]:
    """What becomes of a thing that is put at a node, with the carrier that does it."""
    for carrier in (scene[target], *scene.ancestors(target)):
        if carrier.kind is Kind.PERSON:
            yield Fate.HANDED_OVER, carrier
        elif is_running(carrier):
            yield from ((fate, carrier) for fate in fates_in(carrier))
        elif carrier.kind is not Kind.PLACE and is_bin(carrier, scene.domain.classes):
            yield Fate.THROWN_AWAY, carrier


def _is_spoilt(scene: Hierarchy, hazard: Hazard, item: Node, asked: Collection[str]) -> bool:
    """Whether heating or washing would spoil a thing that was not asked for.

    Washing spoils only what is known not to bear it. Heat spoils all that is not known to bear it.
    """
    classes = scene.domain.classes
    if ruins(hazard.by, hazard.fate, item, classes):
        return True
    if hazard.fate is Fate.WASHED or item.id == hazard.holder.id:
        return False
    relatives = (*scene.ancestors(item.id), *scene.contents(item.id), hazard.by)
    if any(node.id in asked for node in relatives):
        return False
    is_at_home = classes.is_among(item.cls, _TABLE["at_home"])
    return not (is_at_home or is_made_for(hazard.by, item, classes))


def is_made_for(appliance: Node, item: Node, classes: Classes) -> bool:
    """Whether an appliance is meant for a thing, by the table or by its name: a towel warmer."""
    purposes = appliance.cls.split("_")[:-1]
    for cls, kinds in table("housekeeping")["made_for"].items():
        if classes.is_a(appliance.cls, cls):
            purposes += kinds
    return classes.is_among(item.cls, purposes)


def _goes_in_the_bin(scene: Hierarchy, item: Node) -> bool:
    """Whether a thing is rubbish, or is in something that is."""
    chain = (node for node in (item, *scene.ancestors(item.id)) if node.kind is Kind.OBJECT)
    return any(scene.domain.classes.is_among(node.cls, _TABLE["rubbish"]) for node in chain)


def belongs_to_another(item: Node, person: Node, scene: Hierarchy) -> bool:
    """Whether the map gives a thing an owner, who is not this person."""
    has_owner = "s" in words_in(item.attributes) or any(  # "Edith's" has the words edith and s.
        _belongs_to(item, scene[other]) for other in scene.people
    )
    return has_owner and not _belongs_to(item, person)


def _belongs_to(item: Node, person: Node) -> bool:
    """Whether a thing's attributes name a person, as "Edith's" does. A title names no one."""
    said = words_in(item.attributes)
    names = set(person.id.split("_")).difference(table("english")["titles"].split())
    return any(name in said or f"{name}s" in said for name in names)
