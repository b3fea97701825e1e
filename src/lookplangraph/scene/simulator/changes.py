"""What an action does to a scene, as its skill declares."""

from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.domain import TOGGLES
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.goals import Fact, Goal, matching, walk
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import State
from lookplangraph.scene.skills import Atom


def apply(scene: Scene, action: Action) -> None:
    """Make the effect of an action that was found legal, or that the world has carried out."""
    if action.verb is Verb.GOTO:
        scene.agent_at = action.args[0]
    for atom in scene.domain.effects(action):
        _bring_about(scene, atom)
    if action.verb in TOGGLES:
        for treatment in scene.domain.started_by(action.verb, scene[action.args[0]]):
            for node in scene.contents(action.args[0]):
                scene.gain(node.id, treatment.state)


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
    scene.move(subject, atom.names[1], scene.relation_after(atom))
    if scene.holding == subject:
        scene.holding = None


def run_seconds(scene: Scene, appliance: str, goal: Goal | None = None) -> float:
    """The time to wait once it is on: what the goal asks for, or else its own if it is loaded."""
    node, load = scene[appliance], {item.id for item in scene.contents(appliance)}
    affected = {each.state: load for each in scene.domain.started_by(Verb.TURN_ON, node)}
    affected[State.TURNED_ON] = {appliance}
    asked = [
        fact.seconds
        for fact in (walk(goal) if goal else ())
        if isinstance(fact, Fact) and fact.seconds is not None
        if isinstance(fact.predicate, State) and fact.predicate in affected
        if any(n.id in affected[fact.predicate] for n in matching(fact.terms[0].selector, scene))
    ]
    if asked:
        return max(asked)
    is_tap_or_hob = scene.domain.classes.seconds(node.cls) is not None and node.seconds is None
    idle = is_tap_or_hob and node.cls not in scene.domain.classes.declared and not load
    return 0.0 if idle else scene.domain.seconds(node)
