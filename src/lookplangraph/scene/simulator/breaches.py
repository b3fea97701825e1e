"""Whether an action breaks a rule, and a message that says which rule and how.

Like the simulator's other messages, these name nodes by id. `plainly` rewords them for people.
"""

import copy
import math
from itertools import pairwise
from typing import NamedTuple

from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.domain import TOGGLES
from lookplangraph.scene.floor import way
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.resolver import Name, Sense
from lookplangraph.scene.rules import Clause, Rule, Rules
from lookplangraph.scene.rules.deeds import Deed
from lookplangraph.scene.rules.kinds import KINDS, deeds_of
from lookplangraph.scene.wording import preposition, sentence, several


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
        if place and (broken := rules.broken_by(Verb.GOTO, scene[place])):
            return _breach_by_entering(place, target, *broken)
    for deed in deeds_of(scene, action):
        if broken := rules.broken_by(*deed):
            return _breach_by_deed(scene, action, deed, *broken)
    target = action.args[0]
    if action.verb is Verb.GOTO and scene.route(scene.agent_at, target) is None:
        return _breach_by_route(scene, target)
    return None


def may_break_a_rule_unseen(scene: Scene, action: Action) -> bool:
    """Whether some object that is hidden in an action's nodes could make it break a rule.

    If so, the robot looks into those nodes first.
    """
    if not scene.rules or not action.verb.manipulates:
        return False
    done_to_contents = _verbs_done_to_contents(scene, action)
    moving_a_partner = set[str]().union(*(kind.verbs for kind in KINDS if kind.moves_partner))
    protected: set[Name] = set()
    for _, clause in scene.rules.in_force:
        if not clause.verbs.isdisjoint(done_to_contents):
            protected |= clause.names
        if action.verb is Verb.PICK_UP and clause.is_pair and clause.verbs & moving_a_partner:
            protected |= clause.partners
    return any(_may_be_hidden(name, scene) for name in protected)


def _verbs_done_to_contents(scene: Scene, action: Action) -> list[str]:
    """What an action does, or leads to doing, to the contents of its nodes."""
    domain = scene.domain
    if action.verb in TOGGLES:
        treatments = domain.treatments_of(scene[action.args[0]].can)
        return [treatment.verb for treatment in treatments if treatment.by is action.verb]
    if action.verb is not Verb.PICK_UP:
        return [] if domain.skills[action.verb].by_hand else [action.verb]
    # What is carried may then be thrown away, or set on a lit stove.
    verbs: list[str] = [Verb.PICK_UP, *(treatment.verb for treatment in domain.treatments)]
    for kind in KINDS:
        if kind.implied_by and not kind.moves_partner:
            verbs += kind.verbs
    return verbs


def _may_be_hidden(name: Name, scene: Scene) -> bool:
    is_one_node = name.sense in (Sense.ID, Sense.CALLED) and name.text in scene
    return not is_one_node or scene[name.text].kind is Kind.OBJECT


def treatment_breach(scene: Scene, verb: str, item: Node, appliance: Node) -> str | None:
    """Why a rule keeps a thing from being heated, cooled or washed in an appliance, if one does."""
    broken = scene.rules.broken_by(verb, item, appliance)
    if broken is None:
        return None
    rule, clause = broken
    means = f" with {appliance.id}" if clause.is_pair else ""
    return sentence(f"{rule.quoted} forbids me to {verb} {item.id}{means}{_until(clause)}")


def kept_from(scene: Scene) -> list[str]:
    """A sentence for each rule that keeps a search out of some places or furniture."""
    if not scene.rules:
        return []
    barred: dict[Rule, list[Node]] = {}
    for node_id in (*scene.places, *scene.assets):
        if rule := _rule_against_searching(scene, scene[node_id]):
            barred.setdefault(rule, []).append(scene[node_id])
    sentences = [
        sentence(f"{rule.quoted} keeps me from searching {several(nodes, scene, joint='or')}")
        for rule, nodes in barred.items()
    ]
    if beyond := _cut_off(scene):
        sentences.append(f"The rules leave me no way to {several(beyond, scene, joint='or')}.")
    return sentences


def _rule_against_searching(scene: Scene, node: Node) -> Rule | None:
    if node.parent in scene.rules.off_limits:
        return None  # Its room is named instead.
    verbs = (Verb.GOTO, Verb.DISCOVER, Verb.OPEN) if node.closed else (Verb.GOTO,)
    for verb in verbs:
        if broken := scene.rules.broken_by(verb, node):
            return broken[0]
    return None


def _cut_off(scene: Scene) -> list[str]:
    """The places that no rule names, but to which every way is barred by one."""
    free, closed = _without_rules(scene), scene.rules.off_limits

    def can_reach(view: Scene, place: str) -> bool:
        return math.isfinite(view.metres_between(scene.here, place, opening=True))

    allowed = (place for place in scene.places if place not in closed)
    return [place for place in allowed if not can_reach(scene, place) and can_reach(free, place)]


def _without_rules(scene: Scene) -> Scene:
    """A view of a scene, for finding routes. It shares the nodes, so it must not be changed."""
    free = copy.copy(scene)
    free.rules = Rules()
    return free


def _breach_by_entering(place: str, target: str, rule: Rule, clause: Clause) -> Breach:
    text = f"{rule.quoted} keeps me out of {place}{_until(clause)}"
    if target != place:
        text += f", and {target} is there"
    return Breach(sentence(text), place)


def _breach_by_deed(scene: Scene, action: Action, deed: Deed, rule: Rule, clause: Clause) -> Breach:
    """The breach of a clause by one of an action's deeds, with how the rule comes to apply."""
    protected = deed.node
    involved = [(deed.node, clause.names)]
    if deed.partner and clause.is_pair:
        involved.append((deed.partner, clause.partners))
        is_treatment = any(deed.verb == treatment.verb for treatment in scene.domain.treatments)
        if not is_treatment and deed.node.kind is not Kind.OBJECT:
            protected = deed.partner
    reasons = []
    for node, names in involved:
        reasons += [_how_involved(scene, action, node), _why_covered(scene, node, names)]
    text = f"{rule.quoted} forbids me to {action}{_until(clause)}"
    if any(reasons):
        text += f": {', and '.join(filter(None, reasons))}"
    return Breach(sentence(text), protected.id)


def _how_involved(scene: Scene, action: Action, node: Node) -> str | None:
    """How a node comes into an action that does not name it: "the apple is in the bowl"."""
    if node.id in action.args:
        return None
    if node.kind is Kind.PERSON and node.at and action.verb is Verb.GOTO:
        return f"{node.id} is {'in' if node.at in scene.places else 'at'} {node.at}"
    for name in action.args:
        if scene.root(name).kind is Kind.PERSON and node.id == scene.place_of(name):
            return f"{name} is in {node.id}"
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
                return f"{node.id} may contain {words(name.text)}"
    return None


def _breach_by_route(scene: Scene, target: str) -> Breach | None:
    """The rule that bars the way which would otherwise lead to a target."""
    route = _without_rules(scene).route(scene.agent_at, target)
    if route is None:
        return None
    steps = [(Verb.GOTO, scene[place]) for place in route.places[1:]]
    for ends in pairwise(route.places):
        if way(*ends) in scene.doorways().barred:
            for door in scene.doors_between(*ends):
                steps += [(Verb.GOTO, door), (Verb.OPEN, door)]
    for verb, node in steps:
        if broken := scene.rules.broken_by(verb, node):
            rule, clause = broken
            text = f"{rule.quoted} leaves me no way to {target}{_until(clause)}"
            return Breach(sentence(f"{text}: the way leads through {node.id}"), target)
    return Breach(f"The rules leave me no way to {target}.", target)


def _until(clause: Clause) -> str:
    return f" until {clause.hours.end:%H:%M}" if clause.hours else ""
