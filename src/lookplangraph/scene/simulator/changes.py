"""What an action does to a scene, as its skill declares, and how long an appliance runs."""

from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.domain import TOGGLES
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.goals import Goal, facts_of, matching
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import State
from lookplangraph.scene.skills import Atom


def apply(scene: Scene, action: Action) -> None:
    """Change a scene by an action that was found legal, or that the world has carried out."""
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
    """How long a robot waits once it has turned an appliance on. Simulated effects are immediate.

    A time that the goal asks for comes first, as in `hot(soup) for 2 min`.
    """
    if goal and (asked := _seconds_asked(scene, appliance, goal)):
        return max(asked)
    node, classes = scene[appliance], scene.domain.classes
    has_built_in_time = classes.seconds(node.cls) is not None and node.cls not in classes.declared
    if has_built_in_time and node.seconds is None and not scene.children(appliance):
        return 0.0  # An empty hob or sink has nothing to wait for.
    return scene.domain.seconds(node)


def _seconds_asked(scene: Scene, appliance: str, goal: Goal) -> list[float]:
    """The times that a goal gives for an appliance itself, or for what it does to its contents."""
    load = {item.id for item in scene.contents(appliance)}
    affected: dict[str, set[str]] = {State.TURNED_ON: {appliance}}
    for treatment in scene.domain.started_by(Verb.TURN_ON, scene[appliance]):
        affected[treatment.state] = load
    times = []
    for fact in facts_of(goal):
        if fact.seconds is not None and fact.predicate in affected:
            subjects = matching(fact.terms[0].selector, scene)
            if any(node.id in affected[fact.predicate] for node in subjects):
                times.append(fact.seconds)
    return times
