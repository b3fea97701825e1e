"""Updates beliefs from the robot's own actions, whether they worked or were refused."""

from dataclasses import dataclass, replace
from itertools import pairwise

from lookplangraph.memory.beliefs import Beliefs
from lookplangraph.memory.records import BeliefSource, Detail
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.formulas.tree import PLACEMENTS
from lookplangraph.scene.goals import Predicate
from lookplangraph.scene.node import Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator import TOGGLES, Cause, Refusal, apply
from lookplangraph.scene.skills import Atom


@dataclass(frozen=True, kw_only=True)
class DriveFailure(Refusal):
    """The refusal of a `goto` that went wrong after the robot may have moved."""

    at: str
    """Where the robot is now."""
    blocked: tuple[str, str] | None = None
    """The two places between which the way is blocked, if that is known."""
    unmapped_door: Node | None = None
    """A shut door that stopped the robot, and that memory lacks."""


def record_action(beliefs: Beliefs, action: Action) -> None:
    """Take in an action that the environment carried out."""
    scene = beliefs.scene
    skill = scene.domain.skills.get(action.verb)
    if action.verb is Verb.GOTO:
        _arrive(beliefs, action.args[0])
    if action.verb in (Verb.OPEN, Verb.CLOSE):
        _doubt_looks_inside(beliefs, action.args[0])
    if skill and skill.by_hand:
        _touch(beliefs, action)
    apply(scene, action)
    for atom in scene.domain.effects(action):
        _note_effect(beliefs, atom)
    if action.verb in TOGGLES:
        _note_treatments(beliefs, action)


def record_refusal(beliefs: Beliefs, action: Action, refusal: Refusal) -> None:
    """Take in why the environment refused an action."""
    scene, node_id = beliefs.scene, refusal.node
    if isinstance(refusal, DriveFailure):
        _note_failed_drive(beliefs, refusal)
    if node_id is None or node_id not in scene:
        return
    node = scene[node_id]
    acts_from_afar = any(skill.verb == action.verb for skill in scene.domain.site_skills)
    if refusal.cause is Cause.CLOSED:
        _doubt_looks_inside(beliefs, node_id)
        beliefs.believe(node_id, State.CLOSED, BeliefSource.DONE)
    elif refusal.cause is Cause.LOCKED:
        beliefs.believe(node_id, State.LOCKED, BeliefSource.DONE)
    elif refusal.cause is Cause.AWAY and node_id == scene.agent_at:
        scene.agent_at = node.parent or node_id
    elif refusal.cause is Cause.NOT_HELD and node_id == scene.holding:
        beliefs.lose_grip()
    elif refusal.cause is Cause.UNABLE:
        _drop_ability(beliefs, action, node_id)
    elif refusal.cause is Cause.UNMET and refusal.need:
        _note_unmet_need(beliefs, refusal.need)
    elif refusal.cause is Cause.ABSENT and node.kind is not Kind.OBJECT:
        beliefs.miss(node_id, BeliefSource.DONE)
    elif refusal.cause is Cause.ABSENT and (scene.in_reach(node_id) or acts_from_afar):
        _disprove_sighting(beliefs, node_id)


def _arrive(beliefs: Beliefs, target: str) -> None:
    """Infer from a drive that its target is there, and that the doors on its route were open."""
    scene = beliefs.scene
    if scene[target].kind is Kind.ASSET:
        scene.locate(target, scene[target].parent or scene.here)
        beliefs.confirm(target, BeliefSource.SEEN)
    route = scene.route(scene.agent_at, target) if scene.doors else None
    if route is None:
        return
    for ends in pairwise(route.places):
        doors = scene.doors_between(*ends)
        if len(doors) == 1:  # With two, the robot may have taken either.
            beliefs.believe(doors[0].id, State.OPEN, BeliefSource.DONE)


def _touch(beliefs: Beliefs, action: Action) -> None:
    """Infer from a touch that its target is where the robot is, and that no door was in the way."""
    scene, target = beliefs.scene, action.args[-1]
    kind, detail = scene[target].kind, None
    if scene.site(target) != scene.agent_at:
        if kind is Kind.PERSON:
            scene.locate(target, scene.agent_at)
        elif kind is Kind.ASSET:
            scene.locate(target, scene[target].parent or scene.here)
            scene.agent_at = target
        elif kind is Kind.OBJECT and scene[scene.agent_at].kind is Kind.ASSET:
            scene.move(target, scene.agent_at, Relation.ONTOP)
            detail = Detail.SITE
    if scene.site(target) == scene.agent_at:
        for container in scene.closed_around(target):
            beliefs.believe(container.id, State.OPEN, BeliefSource.DONE)
    if action.verb is Verb.PUT_INSIDE and Ability.OPEN in scene[target].can:
        beliefs.believe(target, State.OPEN, BeliefSource.DONE)
    if kind is not Kind.DOOR:
        beliefs.confirm(target, BeliefSource.DONE, detail)


def _doubt_looks_inside(beliefs: Beliefs, node_id: str) -> None:
    """Discard the looks inside a node if only the map had it open, as it may have been shut."""
    if not beliefs.records.is_first_hand(node_id, State.OPEN):
        beliefs.coverage.looks.pop((node_id, Relation.INSIDE), None)


def _note_effect(beliefs: Beliefs, atom: Atom) -> None:
    node_id = atom.names[0]
    if atom.predicate is Predicate.NEAR:
        return
    beliefs.handled.add(node_id)
    if not isinstance(atom.predicate, State):
        beliefs.confirm(node_id, BeliefSource.DONE, Detail.RELATION)
    elif atom.positive:
        beliefs.believe(node_id, atom.predicate, BeliefSource.DONE)
    else:
        beliefs.note_states(node_id, BeliefSource.DONE, atom.predicate)


def _note_treatments(beliefs: Beliefs, action: Action) -> None:
    """Record what an appliance has done to its contents, such as heating them.

    That is evidence only for what was seen in it, and only if the state of its door is known.
    """
    scene, appliance = beliefs.scene, beliefs.scene[action.args[0]]
    door_known = beliefs.records.is_first_hand(appliance.id, State.CLOSED)
    is_sure = door_known or Ability.OPEN not in appliance.can
    shut = appliance if is_sure else appliance.gaining(State.CLOSED)
    for treatment in scene.domain.started_by(action.verb, shut):
        for node in scene.contents(appliance.id):
            if is_sure and node.id in beliefs.records.seen:
                beliefs.note_states(node.id, BeliefSource.DONE, treatment.state)
            else:
                beliefs.records.erase(node.id, treatment.state)


def _note_failed_drive(beliefs: Beliefs, refusal: DriveFailure) -> None:
    beliefs.scene.agent_at = refusal.at
    if door := refusal.unmapped_door:
        beliefs.scene.put(door)
        beliefs.note_states(door.id, BeliefSource.DONE, State.CLOSED)
    if refusal.blocked:
        beliefs.set_way(*refusal.blocked, BeliefSource.DONE, is_open=False)


def _drop_ability(beliefs: Beliefs, action: Action, node_id: str) -> None:
    """Take from a node the abilities that an action needed of it, since it lacks them."""
    skill, node = beliefs.scene.domain.skills.get(action.verb), beliefs.scene[node_id]
    if skill is None:
        return
    for parameter, name in zip(skill.takes, action.args, strict=False):
        if name == node_id:
            beliefs.scene.put(replace(node, can=node.can - parameter.can))


def _note_unmet_need(beliefs: Beliefs, need: Atom) -> None:
    """Correct memory after a skill has reported that one of its needs is not met."""
    node, state = beliefs.scene[need.names[0]], need.predicate
    if not isinstance(state, State):
        if state in PLACEMENTS and node.kind is Kind.OBJECT and need.positive:
            beliefs.retract(node.id, BeliefSource.DONE)
    elif not need.positive:
        beliefs.believe(node.id, state, BeliefSource.DONE)
    elif state in node.states:
        beliefs.believe(node.id, state.opposite, BeliefSource.DONE)


def _disprove_sighting(beliefs: Beliefs, node_id: str) -> None:
    """Forget a sighting that a grasp disproved, and go back to what the map said."""
    scene, scene_map = beliefs.scene, beliefs.map
    site = scene.site(node_id) or scene.agent_at
    if node_id == scene.holding:
        beliefs.lose_grip()
    beliefs.coverage.disproved.add((site, scene[node_id].cls))
    beliefs.retract(node_id, BeliefSource.DONE)
    if node_id not in scene_map:
        scene.remove(node_id)
        beliefs.records.forget(node_id)
        return
    mapped = scene_map[node_id]
    unchecked = (mapped.parent, mapped.relation) not in beliefs.coverage.looks
    if unchecked and mapped.parent in scene_map.assets and mapped.parent != site:
        scene.put(mapped)
        beliefs.records.forget(node_id)
