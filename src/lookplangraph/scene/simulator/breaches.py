"""Whether an action breaks a rule, and a message that says which rule and how.

Like the simulator's other messages, these name nodes by id. `plainly` rewords them for people.
"""

import copy
import math
from itertools import pairwise
from typing import NamedTuple

from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.floor import way
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.resolver import ANYTHING, Name, Sense
from lookplangraph.scene.rules import Clause, Rule, Rules
from lookplangraph.scene.rules.deeds import Deed, deeds, reaches_inside
from lookplangraph.scene.rules.grammar import PUT, TAKE_FROM
from lookplangraph.scene.wording import (
    preposition,
    sentence,
    several,
)

_MOVING_A_PARTNER = (*PUT, TAKE_FROM, Verb.HAND_OVER)


class Breach(NamedTuple):
    """How an action breaks a rule."""

    message: str
    node: str
    """What the rule protects. In a pair, it is the thing that would be moved or treated."""


def breach(scene: Scene, action: Action) -> Breach | None:
    """The first rule that a well-formed action would break now, as far as the scene shows."""
    rules = scene.rules
    if not rules or not action.nodes:
        return None
    skill = scene.domain.skills.get(action.verb)
    targets = action.args if skill and not skill.by_hand else action.args[-1:]
    for target in targets:
        place = scene.place_of(target)
        if place and place in rules.off_limits:
            return Breach(_kept_out(scene, scene[place], scene[target]), place)
    for deed in deeds(scene, action):
        if broken := rules.broken_by(*deed):
            return _of_deed(scene, action, deed, *broken)
    target = action.args[0]
    if action.verb is Verb.GOTO and scene.route(scene.agent_at, target) is None:
        return _of_route(scene, target)
    return None


def treatment_breach(scene: Scene, verb: str, item: Node, appliance: Node) -> str | None:
    """Why a rule keeps a thing from being heated, cooled or washed in an appliance, if one does."""
    broken = scene.rules.broken_by(verb, item, appliance)
    if broken is None:
        return None
    rule, clause = broken
    means = "" if clause.partners == {ANYTHING} else f" with {appliance.id}"
    return sentence(f"{rule.quoted} forbids me to {verb} {item.id}{means}{_until(clause)}")


def kept_from(scene: Scene) -> list[str]:
    """A sentence for each rule that keeps a search out of some places or furniture."""
    barred: dict[Rule, list[Node]] = {}
    for node in (scene[node_id] for node_id in (*scene.places, *scene.assets) if scene.rules):
        if node.parent in scene.rules.off_limits:
            continue
        verbs = (Verb.GOTO, Verb.DISCOVER, Verb.OPEN) if node.closed else (Verb.GOTO,)
        if broken := next(filter(None, (scene.rules.broken_by(v, node) for v in verbs)), None):
            barred.setdefault(broken[0], []).append(node)
    sentences = [
        sentence(f"{rule.quoted} keeps me from searching {several(nodes, scene, joint='or')}")
        for rule, nodes in barred.items()
    ]
    if beyond := _cut_off(scene):
        sentences.append(f"The rules leave me no way to {several(beyond, scene, joint='or')}.")
    return sentences


def _cut_off(scene: Scene) -> list[str]:
    """The places that no rule names, but to which every way is barred by one."""
    if not scene.rules:
        return []
    free, closed = _without_rules(scene), scene.rules.off_limits
    return [
        place
        for place in scene.places
        if place not in closed and math.isinf(scene.metres_between(scene.here, place, opening=True))
        if math.isfinite(free.metres_between(scene.here, place, opening=True))
    ]


def _without_rules(scene: Scene) -> Scene:
    """A view of a scene, for finding routes. It shares the nodes, so it must not be changed."""
    free = copy.copy(scene)
    free.rules = Rules()
    return free


def _kept_out(scene: Scene, place: Node, target: Node) -> str:
    broken = scene.rules.broken_by(Verb.GOTO, place)
    assert broken is not None
    rule, clause = broken
    text = f"{rule.quoted} keeps me out of {place.id}{_until(clause)}"
    if target.kind is not Kind.PLACE:
        text += f", and {target.id} is there"
    return sentence(text)


def _of_deed(scene: Scene, action: Action, deed: Deed, rule: Rule, clause: Clause) -> Breach:
    is_pair = clause.partners != {ANYTHING}
    moves_partner = (
        is_pair
        and all(deed.verb != t.verb for t in scene.domain.treatments)
        and deed.node.kind is not Kind.OBJECT
    )
    protected = deed.partner if deed.partner and moves_partner else deed.node
    involved = [(deed.node, clause.names)]
    if deed.partner and is_pair:
        involved.append((deed.partner, clause.partners))
    reasons = [
        reason
        for node, names in involved
        for reason in (_link(scene, action, node), _why_covered(scene, node, names))
        if reason
    ]
    text = f"{rule.quoted} forbids me to {action}{_until(clause)}"
    return Breach(sentence(f"{text}: {', and '.join(reasons)}" if reasons else text), protected.id)


def _link(scene: Scene, action: Action, node: Node) -> str | None:
    """How a node comes into an action that does not name it: "the apple is in the bowl"."""
    if node.id in action.args:
        return None
    if node.kind is Kind.PERSON and node.at and action.verb is Verb.GOTO:
        return f"{node.id} is {'in' if node.at in scene.places else 'at'} {node.at}"
    for name in action.args:
        for inner, outer in ((node, scene[name]), (scene[name], node)):
            chain = [inner, *scene.ancestors(inner.id)]
            for item, carrier in pairwise(chain):
                if carrier.id == outer.id:
                    return f"{inner.id} is {preposition(outer, item.relation)} {outer.id}"
    return None


def _why_covered(scene: Scene, node: Node, names: frozenset[Name]) -> str | None:
    """Why a rule covers a thing that it does not name: "the fork is made of metal"."""
    for name in names:
        is_named = Name(Sense.CALLED, name.text).covers(node, scene.domain)
        if name.covers(node, scene.domain) and not is_named:
            if name.sense is Sense.MADE_OF:
                return f"{node.id} is made of {name.text}"
            if name.sense is Sense.CONTAINING:
                return f"{node.id} is made with {words(name.text)}"
    return None


def _of_route(scene: Scene, target: str) -> Breach | None:
    """The rule that bars the way which would otherwise lead to a target."""
    route = _without_rules(scene).route(scene.agent_at, target)
    if route is None:
        return None
    steps = [(Verb.GOTO, scene[place]) for place in route.places[1:]]
    for ends in pairwise(route.places):
        doors = scene.doors_between(*ends) if way(*ends) in scene.doorways().barred else []
        steps += [(verb, door) for door in doors for verb in (Verb.GOTO, Verb.OPEN)]
    for verb, node in steps:
        if broken := scene.rules.broken_by(verb, node):
            rule, clause = broken
            text = f"{rule.quoted} leaves me no way to {target}{_until(clause)}"
            return Breach(sentence(f"{text}: the way leads through {node.id}"), target)
    return Breach(f"The rules leave me no way to {target}.", target)


def _until(clause: Clause) -> str:
    return f" until {clause.hours.end:%H:%M}" if clause.hours else ""


def may_break_a_rule_unseen(scene: Scene, action: Action) -> bool:
    """Whether some object that is hidden in an action's nodes could make it break a rule.

    If so, the robot looks into those nodes first.
    """
    if not scene.rules or not action.verb.manipulates:
        return False
    verbs = reaches_inside(scene, action)
    for _, clause in scene.rules.in_force:
        protected = set() if clause.verbs.isdisjoint(verbs) else set(clause.names)
        if action.verb is Verb.PICK_UP and not clause.verbs.isdisjoint(_MOVING_A_PARTNER):
            protected |= clause.partners - {ANYTHING}
        if any(_may_be_hidden(name, scene) for name in protected):
            return True
    return False


def _may_be_hidden(name: Name, scene: Scene) -> bool:
    is_one_node = name.sense in (Sense.ID, Sense.CALLED) and name.text in scene
    return not is_one_node or scene[name.text].kind is Kind.OBJECT
