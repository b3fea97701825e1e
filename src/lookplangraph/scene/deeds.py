"""All that an action amounts to, as the verbs that a rule may ban, each with its node.

To move a tray is to move what is on it, and to fill a dish in the oven is to fill the oven.
A new kind of rule is a deed here, and the sentences that ban it in `rule_grammar`.
A deed that is also done to a container's contents belongs in `reaches_inside` too.
"""

from collections.abc import Iterator

from lookplangraph.scene.actions import PUT_VERB, Action, Verb
from lookplangraph.scene.domain import TREATMENTS
from lookplangraph.scene.effects import SETS, VERB_FOR, effects, relation_after, treatments
from lookplangraph.scene.goals.tree import Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, Node, State
from lookplangraph.scene.rule_grammar import TAKE_FROM
from lookplangraph.scene.skills import Atom

Deed = tuple[str, Node]

_TREATED_BY = {state: ability for ability, (_, state) in TREATMENTS.items()}
_VERB_THAT_GIVES: dict[State, str] = {**VERB_FOR, **_TREATED_BY}


def deeds(scene: Scene, action: Action) -> Iterator[Deed]:
    skill = scene.domain.skills.get(action.verb)
    if action.verb is Verb.GOTO:
        yield from _going_to(scene, scene[action.args[0]])
    elif skill is None:
        yield action.verb, scene[action.args[0]]
    elif not skill.by_hand:
        yield from ((action.verb, node) for name in action.args for node in _load(scene, name))
    elif action.verb in SETS:
        _, new_state = SETS[action.verb]
        appliance = scene[action.args[0]].gaining(new_state)
        for state in treatments(appliance, action.verb):
            yield from ((_TREATED_BY[state], node) for node in scene.contents(appliance.id))
    for effect in effects(scene, action):
        yield from _bringing_about(scene, effect)


def may_break_a_rule_unseen(scene: Scene, action: Action) -> bool:
    """Whether some object that is hidden in an action's nodes could make it break a rule.

    If so, the robot looks into those nodes first.
    """
    if not scene.rules.banned or not action.verb.manipulates:
        return False
    verbs = reaches_inside(scene, action)
    protected = (name for verb, name in scene.rules.banned if verb in verbs)
    return not all(name in scene.assets or name in scene.doors for name in protected)


def reaches_inside(scene: Scene, action: Action) -> list[str]:
    """What an action does to the contents of its nodes, as verbs that a rule may ban."""
    if action.verb in SETS:
        can = scene[action.args[0]].can
        return [a for a, (verb, _) in TREATMENTS.items() if verb is action.verb and a in can]
    if action.verb is Verb.PICK_UP:  # What is carried may be handed over, or set on a lit stove.
        return [Verb.PICK_UP, Verb.HAND_OVER, *TREATMENTS]
    return [] if scene.domain.skills[action.verb].by_hand else [action.verb]


def _load(scene: Scene, name: str) -> list[Node]:
    """A node and all that it carries. A place carries nothing."""
    node = scene[name]
    return [node] if node.kind is Kind.PLACE else [node, *scene.contents(name)]


def _going_to(scene: Scene, spot: Node) -> Iterator[Deed]:
    """To go where people are is to go to them."""
    yield Verb.GOTO, spot
    people = (scene[person] for person in scene.people)
    yield from ((Verb.GOTO, p) for p in people if p.at and p.at in (spot.id, spot.parent))


def _bringing_about(scene: Scene, effect: Atom) -> Iterator[Deed]:
    subject = scene[effect.names[0]]
    if isinstance(effect.predicate, State):
        if effect.positive and effect.predicate in _VERB_THAT_GIVES:
            yield _VERB_THAT_GIVES[effect.predicate], subject
        return
    if effect.predicate is Predicate.NEAR:
        yield from _going_to(scene, scene.root(subject.id))
        return
    if scene.holding != subject.id:
        yield from ((Verb.PICK_UP, node) for node in _load(scene, subject.id))
        yield from ((TAKE_FROM, carrier) for carrier in scene.ancestors(subject.id))
    if effect.predicate is not Predicate.HOLDING:
        yield from _putting_down(scene, effect)


def _putting_down(scene: Scene, placement: Atom) -> Iterator[Deed]:
    load, target = _load(scene, placement.names[0]), scene[placement.names[1]]
    if target.kind is Kind.PERSON:
        yield from ((Verb.HAND_OVER, node) for node in (target, *load))
    relation = relation_after(scene, placement)
    for carrier in (target, *scene.ancestors(target.id)):
        if relation:
            yield PUT_VERB[relation], carrier
        relation = carrier.relation
        yield from ((ability, node) for ability in _at_work(carrier) for node in load)


def _at_work(appliance: Node) -> frozenset[Ability]:
    """What it would do to a thing with no switch being touched: a lit stove heats it."""
    is_on = State.TURNED_ON in appliance.states
    return appliance.can.intersection(
        ability for ability, (verb, _) in TREATMENTS.items() if is_on or verb is not Verb.TURN_ON
    )
