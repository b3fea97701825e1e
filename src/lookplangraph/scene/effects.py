"""What an action does to a scene, as its skill declares."""

from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.domain import BUILT_IN, TREATMENTS
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Node, Relation, State
from lookplangraph.scene.skills import Atom

SETS = {
    skill.verb: (min(skill.takes[0].can), State(skill.gives[0].predicate))
    for skill in BUILT_IN.skills.values()
    if isinstance(skill.gives[0].predicate, State)
}
"""For each door and switch action, the ability that it needs and the state that it gives."""

VERB_FOR = {state: verb for verb, (_, state) in SETS.items()}
"""The states that one action on the node itself brings about."""


def apply(scene: Scene, action: Action) -> None:
    """Make the effect of an action that was found legal, or that the world has carried out."""
    if action.verb is Verb.GOTO:
        scene.agent_at = action.args[0]
    for atom in effects(scene, action):
        _bring_about(scene, atom)
    if action.verb in SETS:
        for state in treatments(scene[action.args[0]], action.verb):
            for node in scene.contents(action.args[0]):
                scene.gain(node.id, state)


def effects(scene: Scene, action: Action) -> list[Atom]:
    """What an action's skill gives, about the nodes that the action names."""
    skill = scene.domain.skills.get(action.verb)
    return skill.bind(skill.gives, action.args) if skill else []


def treatments(appliance: Node, verb: Verb) -> list[State]:
    """The states that an appliance's contents gain, given the appliance just after the verb."""
    if State.OPEN in appliance.states:
        return []
    return [s for ability, (v, s) in TREATMENTS.items() if v is verb and ability in appliance.can]


def _bring_about(scene: Scene, atom: Atom) -> None:
    predicate, subject = atom.predicate, atom.names[0]
    if isinstance(predicate, State):
        change = scene.gain if atom.positive else scene.lose
        change(subject, predicate)
        return
    if predicate is Predicate.NEAR:
        scene.agent_at = scene.site(subject) or scene.agent_at
        return
    for node in (scene[subject], *scene.contents(subject)):
        if node.id not in scene.origins:
            scene.origins[node.id] = scene.origin(node.id)
    if predicate is Predicate.HOLDING:
        scene.move(subject, None)
        scene.holding = subject
        return
    scene.move(subject, atom.names[1], relation_after(scene, atom))
    if scene.holding == subject:
        scene.holding = None


def relation_after(scene: Scene, placement: Atom) -> Relation | None:
    """How a placement leaves its object. `at` is the usual way, and none for a person."""
    if placement.predicate is not Predicate.AT:
        return Relation(placement.predicate)
    can = scene[placement.names[1]].can
    return next((relation for relation in Relation if ABILITY_FOR[relation] in can), None)
