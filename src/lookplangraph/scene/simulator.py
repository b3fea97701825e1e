"""The rules of the world: what an action needs, and what it does.

The agent runs them on what it believes; the graph world and the validator, on the truth.
"""

from dataclasses import dataclass
from enum import StrEnum

from lookplangraph.errors import suggestion
from lookplangraph.scene.actions import RELATION_OF, Action, Verb
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State


class Cause(StrEnum):
    """Why an action cannot be done, or was not."""

    MALFORMED = "malformed"
    UNKNOWN = "unknown"
    UNABLE = "unable"
    FORBIDDEN = "forbidden"
    NO_PATH = "no_path"
    ABSENT = "absent"
    """The object is not where it was thought to be, or its place is unknown."""
    UNSEEN = "unseen"
    AWAY = "away"
    CLOSED = "closed"
    HAND_FULL = "hand_full"
    NOT_HELD = "not_held"
    FAILED = "failed"
    """The robot tried and did not manage; another try may work."""


@dataclass(frozen=True)
class Refusal:
    cause: Cause
    message: str
    node: str | None = None
    """The node that is in the way, missing or at fault."""


SETS = {
    Verb.OPEN: (Ability.OPEN, State.OPEN),
    Verb.CLOSE: (Ability.OPEN, State.CLOSED),
    Verb.TURN_ON: (Ability.SWITCH, State.TURNED_ON),
    Verb.TURN_OFF: (Ability.SWITCH, State.TURNED_OFF),
}
"""For each door and switch action, the ability that it needs and the state that it gives."""

VERB_FOR = {state: verb for verb, (_, state) in SETS.items()}
"""The states that one action on the node itself brings about."""

TREATMENTS = {
    Ability.COOL: (Verb.CLOSE, State.COLD),
    Ability.HEAT: (Verb.TURN_ON, State.HOT),
    Ability.WASH: (Verb.TURN_ON, State.CLEAN),
}
"""For each kind of appliance, the action that sets it going and the state its contents gain."""

_ARGUMENT_KINDS = {
    Verb.GOTO: (Kind.PLACE, Kind.ASSET),
    Verb.DISCOVER: (Kind.ASSET,),
    Verb.PICK_UP: (Kind.OBJECT,),
    Verb.PUT_ON: (Kind.OBJECT,),
    Verb.PUT_INSIDE: (Kind.OBJECT,),
}


def check(scene: Scene, action: Action) -> Refusal | None:
    """Why the action is illegal now, or nothing if it is legal."""
    return (
        malformed(scene, action)
        or forbidden(scene, action)
        or _unable(scene, action)
        or _not_ready(scene, action)
    )


def apply(scene: Scene, action: Action) -> None:
    """Make the effect of an action that was found legal, or that the world has carried out."""
    verb, args = action.verb, action.args
    if verb is Verb.PICK_UP or verb in RELATION_OF:
        for node in (scene[args[0]], *scene.contents(args[0])):
            scene.origins.setdefault(node.id, scene.origin(node.id))
    if verb is Verb.GOTO:
        scene.agent_at = args[0]
    elif verb is Verb.PICK_UP:
        scene.move(args[0], None)
        scene.holding = args[0]
    elif verb in RELATION_OF:
        scene.move(args[0], args[1], RELATION_OF[verb])
        scene.holding = None
    elif verb in SETS:
        scene.gain(args[0], SETS[verb][1])
        for state in treatments(scene[args[0]], verb):
            for node in scene.contents(args[0]):
                scene.gain(node.id, state)


def treatments(appliance: Node, verb: Verb) -> list[State]:
    """The states that an appliance's contents gain, given the appliance just after the verb."""
    if State.OPEN in appliance.states:
        return []
    return [s for ability, (v, s) in TREATMENTS.items() if v is verb and ability in appliance.can]


def malformed(scene: Scene, action: Action) -> Refusal | None:
    """Whether the action names the right number and kinds of nodes, all of them known."""
    verb, args = action.verb, action.args
    if len(args) != verb.arity:
        return Refusal(Cause.MALFORMED, f"{verb} takes {verb.arity} name(s), not {len(args)}.")
    for name in args:
        if name not in scene:
            hint = suggestion(name, (node.id for node in scene))
            return Refusal(Cause.UNKNOWN, f"Nothing called {name} is known.{hint}", name)
    kinds = _ARGUMENT_KINDS.get(verb)
    if kinds and (node := scene[args[0]]).kind not in kinds:
        message = f"{verb} is for {' and '.join(f'{kind}s' for kind in kinds)}, not the {node.kind}"
        if node.kind is Kind.OBJECT and (site := scene.site(node.id)):
            return Refusal(Cause.UNABLE, f"{message} {node.id}: try {verb}({site}).", node.id)
        return Refusal(Cause.UNABLE, f"{message} {node.id}.", node.id)
    return None


def forbidden(scene: Scene, action: Action) -> Refusal | None:
    """Whether a well-formed action breaks one of the owner's rules."""
    rules, verb = scene.rules, action.verb
    if not action.args or not (rules.banned or rules.off_limits):
        return None
    target = action.args[-1]  # A ban on putting is about where things go, not what is put.
    touched = [scene[target], *(scene.contents(target) if verb is Verb.PICK_UP else ())]
    for node in touched:
        if rules.bans(verb, node):
            return Refusal(Cause.FORBIDDEN, f"A rule forbids {verb} with {node.id}.", node.id)
    if (place := scene.place_of(target)) in rules.off_limits:
        return Refusal(Cause.FORBIDDEN, f"A rule keeps the robot out of {place}.", place)
    if verb is Verb.GOTO and scene.route(scene.agent_at, target) is None:
        return Refusal(Cause.FORBIDDEN, f"The rules leave no way to {target}.", target)
    return None


def _unable(scene: Scene, action: Action) -> Refusal | None:
    """What no other action can mend."""
    verb, args = action.verb, action.args
    if verb is Verb.GOTO and scene.route(scene.agent_at, args[0]) is None:
        return Refusal(Cause.NO_PATH, f"There is no way to {args[0]}.", args[0])
    if verb in SETS and (ability := SETS[verb][0]) not in scene[args[0]].can:
        part = "door or lid" if ability is Ability.OPEN else "switch"
        return Refusal(Cause.UNABLE, f"{args[0]} has no {part}.", args[0])
    if verb in RELATION_OF:
        item, target = args[0], scene[args[1]]
        if ABILITY_FOR[RELATION_OF[verb]] not in target.can:
            where = "on" if verb is Verb.PUT_ON else "inside"
            others = [v for v, rel in RELATION_OF.items() if ABILITY_FOR[rel] in target.can]
            hint = f" Use {others[0]}." if others else ""
            return Refusal(Cause.UNABLE, f"Nothing can go {where} {target.id}.{hint}", target.id)
        if item == target.id or scene[item] in scene.ancestors(target.id):
            return Refusal(Cause.UNABLE, f"{item} cannot go on or in what it carries.", target.id)
    return None


def _not_ready(scene: Scene, action: Action) -> Refusal | None:
    """What other actions must bring about first."""
    verb, args = action.verb, action.args
    if verb in (Verb.GOTO, Verb.DONE):
        return None
    if verb is Verb.PICK_UP and scene.holding is not None:
        message = f"The hand already holds {scene.holding}: put it down first."
        return Refusal(Cause.HAND_FULL, message, scene.holding)
    if verb in RELATION_OF and scene.holding != args[0]:
        return Refusal(Cause.NOT_HELD, f"{args[0]} is not held: pick it up first.", args[0])
    target = args[-1]
    site = scene.site(target)
    if site is None:
        return Refusal(Cause.ABSENT, f"{target} has no known place: look for it.", target)
    if site != scene.agent_at:
        return Refusal(Cause.AWAY, f"{target} is out of reach: goto({site}) first.", site)
    doors = scene.closed_around(target)
    if RELATION_OF.get(verb) is Relation.INSIDE and scene[target].closed:
        doors.append(scene[target])
    if doors:
        return Refusal(Cause.CLOSED, f"{doors[0].id} is closed: open it first.", doors[0].id)
    return None
