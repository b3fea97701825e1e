"""What an action needs: `check` says why it cannot be done now, if it cannot."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from lookplangraph.errors import InputError, suggestion
from lookplangraph.knowledge.words import plural
from lookplangraph.scene.actions import PUT_VERB, Action, Verb, seconds_in
from lookplangraph.scene.domain import VERB_FOR
from lookplangraph.scene.floor import way
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate
from lookplangraph.scene.goals import holds
from lookplangraph.scene.goals.facts import is_true
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator.breaches import breach
from lookplangraph.scene.skills import LOCATING, Atom, Parameter, Skill


class Cause(StrEnum):
    """Why an action cannot be done, or was not."""

    MALFORMED = "malformed"
    UNKNOWN = "unknown"
    UNABLE = "unable"
    FORBIDDEN = "forbidden"
    NO_PATH = "no_path"
    ABSENT = "absent"
    """The node is not where it was thought to be, or its place is unknown."""
    UNSEEN = "unseen"
    AWAY = "away"
    CLOSED = "closed"
    LOCKED = "locked"
    HAND_FULL = "hand_full"
    NOT_HELD = "not_held"
    UNMET = "unmet"
    """Something else that the skill needs does not hold."""
    FAILED = "failed"
    """The robot tried and did not manage; another try may work."""


@dataclass(frozen=True)
class Refusal:
    """Why an action is illegal or did not work, in a form that a planner can act on."""

    cause: Cause
    """It equals a word such as `absent`, `closed`, `hand_full`, `forbidden` or `failed`."""
    message: str
    node: str | None = None
    """The node that is in the way, missing or at fault."""
    need: Atom | None = None
    """The fact that a skill needs and that does not hold, if it is a plain one."""


_TARGET_KINDS = {Verb.GOTO: (Kind.PLACE, Kind.ASSET), Verb.DISCOVER: (Kind.ASSET,)}
_PARTS = {Ability.OPEN: "door or lid", Ability.SWITCH: "switch"}
_CARRYING = {ability: relation for relation, ability in ABILITY_FOR.items()}


def check(scene: Scene, action: Action) -> Refusal | None:
    """Why the action is illegal now, or nothing if it is legal."""
    if refusal := malformed(scene, action) or forbidden(scene, action):
        return refusal
    if skill := scene.domain.skills.get(action.verb):
        return _unable(scene, skill, action.args) or _not_ready(scene, skill, action.args)
    if action.verb is Verb.GOTO:
        return _no_way(scene, action.args[0])
    return _out_of_reach(scene, action.args[0]) if action.verb is Verb.DISCOVER else None


def malformed(scene: Scene, action: Action) -> Refusal | None:
    """Refuse an action that does not name the right number and kinds of known nodes."""
    verb, args = action.verb, action.args
    skill = scene.domain.skills.get(verb)
    if skill is None and verb not in scene.domain.verbs:
        return Refusal(Cause.MALFORMED, f"There is no action {verb}.")
    arity = scene.domain.arity(verb)
    if len(args) != arity:
        return Refusal(Cause.MALFORMED, f"{verb} takes {arity} name(s), not {len(args)}.")
    if verb is Verb.WAIT:
        return _bad_time(args[0])
    for name in args:
        if name not in scene:
            hint = suggestion(name, (node.id for node in scene))
            return Refusal(Cause.UNKNOWN, f"Nothing called {name} is known.{hint}", name)
    for index, name in enumerate(args):
        kinds = skill.takes[index].kinds if skill else _TARGET_KINDS[verb]
        if scene[name].kind not in kinds:
            return _wrong_kind(scene, verb, scene[name], kinds)
    return None


def _wrong_kind(scene: Scene, verb: Verb, node: Node, kinds: Collection[Kind]) -> Refusal:
    """The refusal of `goto(mug_1)` and its like, with the spot that was probably meant."""
    wanted = " and ".join(plural(kind) for kind in Kind if kind in kinds)
    message = f"{verb} is for {wanted}, not the {node.kind} {node.id}"
    spot = scene.site(node.id)
    if spot and verb in _TARGET_KINDS and node.kind is not Kind.PLACE:
        message += f": try {verb}({spot})"
    return Refusal(Cause.UNABLE, f"{message}.", node.id)


def _bad_time(text: str) -> Refusal | None:
    try:
        seconds_in(text)
    except InputError as error:
        return Refusal(Cause.MALFORMED, str(error))
    return None


def forbidden(scene: Scene, action: Action) -> Refusal | None:
    """Refuse a well-formed action that breaks a rule, or whose skill this robot lacks."""
    if action.verb in scene.unable:
        return Refusal(Cause.UNABLE, f"I have no skill to {action.verb}.")
    found = breach(scene, action)
    return Refusal(Cause.FORBIDDEN, found.message, found.node) if found else None


def _no_way(scene: Scene, target: str) -> Refusal | None:
    if scene.site(target) is None:
        return _out_of_reach(scene, target)
    route = scene.route(scene.agent_at, target)
    if route is None:
        return Refusal(Cause.NO_PATH, no_way_message(scene, target), target)
    return _closed(route.doors[0]) if route.doors else None


def _closed(door: str, need: Atom | None = None) -> Refusal:
    return Refusal(Cause.CLOSED, f"{door} is closed: open it first.", door, need)


def no_way_message(scene: Scene, target: str) -> str:
    """A sentence that a place or an asset cannot be reached, with the door or way at fault."""
    floor = scene.floor
    for ends in scene.floor.blocked:
        floor = floor.with_way(*ends)
    route = floor.route(scene[scene.agent_at], scene[target], scene.rules.off_limits)
    places = route.places if route else ()
    for a, b in pairwise(places):
        if not scene.floor.connects(a, b):
            return f"There is no way to {target}: the way from {a} to {b} is blocked."
        if way(a, b) in scene.doorways().barred:
            door = scene.doors_between(a, b)[0]
            return f"There is no way to {target}: {door.id} is {_why_barred(scene, door)}."
    return f"There is no way to {target}."


def _why_barred(scene: Scene, door: Node) -> str:
    if scene.rules.bans(Verb.GOTO, door):
        return "forbidden by a rule"
    return "locked" if State.LOCKED in door.states else "closed, and cannot be opened"


def _unable(scene: Scene, skill: Skill, args: tuple[str, ...]) -> Refusal | None:
    """Refuse an action for a reason that no other action can remove."""
    for parameter, name in zip(skill.takes, args, strict=True):
        if not scene.domain.fits(parameter, scene[name]):
            return Refusal(Cause.UNABLE, _misfit(skill, parameter, scene[name]), name)
    if len(args) == 1:
        return None
    for atom in skill.bind(skill.gives, args):
        if atom.predicate in PLACEMENTS and (refusal := _cannot_carry(scene, atom)):
            return refusal
    if len(set(args)) < len(args):
        return Refusal(Cause.UNABLE, f"{skill.verb} takes {len(args)} different things.")
    return None


def _misfit(skill: Skill, parameter: Parameter, node: Node) -> str:
    if not skill.by_hand:
        return f"For {parameter.name}, {skill.verb} takes a {parameter.wanted}, not {node.id}."
    lacking = min(parameter.can - node.can)
    if lacking in _PARTS:
        return f"{node.id} has no {_PARTS[lacking]}."
    return _nothing_goes(node, _CARRYING[lacking])


def _nothing_goes(target: Node, relation: Relation | None) -> str:
    where = "inside" if relation is Relation.INSIDE else "on"
    message = f"Nothing can go {where} {target.id}."
    for ability, other in _CARRYING.items():
        if ability in target.can:
            return f"{message} Use {PUT_VERB[other]}."
    if target.kind is Kind.PERSON:
        return f"{message} Use {Verb.HAND_OVER}."
    return message


def _cannot_carry(scene: Scene, placement: Atom) -> Refusal | None:
    item, target = placement.names[0], scene[placement.names[1]]
    relation = scene.relation_after(placement)
    can_take = ABILITY_FOR[relation] in target.can if relation else target.kind is Kind.PERSON
    if not can_take:
        return Refusal(Cause.UNABLE, _nothing_goes(target, relation), target.id)
    if item == target.id or any(node.id == item for node in scene.ancestors(target.id)):
        return Refusal(Cause.UNABLE, f"{item} cannot go on or in what it carries.", target.id)
    return None


def _not_ready(scene: Scene, skill: Skill, args: tuple[str, ...]) -> Refusal | None:
    """Refuse an action for something that other actions must bring about first."""
    if skill.fills_hand and scene.holding is not None and not _lets_go(scene, skill, args):
        message = f"The hand already holds {scene.holding}: put it down first."
        return Refusal(Cause.HAND_FULL, message, scene.holding)
    lacking = _unmet(scene, skill, args)
    if skill.by_hand:
        return _not_ready_by_hand(scene, skill, args[-1], lacking)
    for name in args:
        if scene.site(name) is None:
            return _out_of_reach(scene, name)
    if lacking:
        return _lacks(scene, skill, min(lacking, key=_order_of_meeting))
    further = skill.further and skill.about(skill.further, args)
    if further and not holds(further, [scene]):
        return Refusal(Cause.UNMET, f"{skill.verb} needs {further}.")
    return None


def _not_ready_by_hand(
    scene: Scene, skill: Skill, target: str, lacking: list[Atom]
) -> Refusal | None:
    """The thing is fetched first, then the target is reached, and only then is its door opened."""
    for need in lacking:
        if need.predicate is not State.CLOSED:
            return _lacks(scene, skill, need)
    if refusal := _out_of_reach(scene, target):
        return refusal
    return _lacks(scene, skill, lacking[0]) if lacking else None


def _lets_go(scene: Scene, skill: Skill, args: tuple[str, ...]) -> bool:
    """Whether a site's skill says what becomes of the thing that is held."""
    if skill.by_hand:
        return False
    gives = skill.bind(skill.gives, args)
    return any(atom.predicate in LOCATING and atom.names[0] == scene.holding for atom in gives)


def _unmet(scene: Scene, skill: Skill, args: tuple[str, ...]) -> list[Atom]:
    needs = skill.bind(skill.required, args)
    return [need for need in needs if is_true(scene, need.predicate, *need.names) != need.positive]


def _order_of_meeting(need: Atom) -> int:
    """A key that sorts needs so that meeting one is unlikely to undo those before it."""
    if isinstance(need.predicate, State):
        is_door_or_switch = need.predicate in VERB_FOR
        return 2 if is_door_or_switch else 0
    return {Predicate.HOLDING: 3, Predicate.NEAR: 4}.get(need.predicate, 1)


def _lacks(scene: Scene, skill: Skill, need: Atom) -> Refusal:
    name = need.names[0]
    match need.predicate, need.positive:
        case Predicate.HOLDING, True:
            return Refusal(Cause.NOT_HELD, f"{name} is not held: pick it up first.", name, need)
        case Predicate.NEAR, True:
            site = scene.site(name)
            return Refusal(Cause.AWAY, f"{name} is out of reach: goto({site}) first.", site, need)
        case State.CLOSED, False:
            return _closed(name, need)
        case State.LOCKED, False if skill.by_hand:
            return Refusal(Cause.LOCKED, f"{name} is locked.", name, need)
    return Refusal(Cause.UNMET, f"{skill.verb} needs {need}.", name, need)


def _out_of_reach(scene: Scene, target: str) -> Refusal | None:
    site = scene.site(target)
    if site is None:
        return Refusal(Cause.ABSENT, f"{target} has no known place: look for it.", target)
    if site != scene.agent_at:
        return Refusal(Cause.AWAY, f"{target} is out of reach: goto({site}) first.", site)
    if doors := scene.closed_around(target):
        return _closed(doors[0].id)
    return None
