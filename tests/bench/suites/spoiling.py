"""Ways to spoil a reference plan, so that judges are compared on failures too."""

import random

from lookplangraph.scene.actions import PUT_VERB, Verb, act
from lookplangraph.scene.node import ABILITY_FOR
from lookplangraph.scene.simulator import apply, check


def spoiled(task, rounds=1):
    """Plans cut short, with a step left out, with a wrong name, and with one move too many."""
    rng = random.Random(task.id)
    steps = [action for action in task.reference if action.verb.manipulates]
    for _ in range(rounds):
        index = rng.randrange(len(steps))
        before, after = steps[:index], steps[index + 1 :]
        for variant in (
            before,
            before + after,
            [*before, _misnamed(task.world, steps[index], rng), *after],
            steps + _extra_move(task, rng),
        ):
            yield with_gotos(task.world, variant)


def with_gotos(world, steps):
    scene, plan = world.copy(), []
    for step in steps:
        site = scene.site(step.args[-1])
        for action in [act(Verb.GOTO, site)] * (site != scene.agent_at) + [step]:
            plan.append(action)
            if check(scene, action) is None:
                apply(scene, action)
    return plan


def after(world, plan):
    """The scene that is left when the illegal steps are skipped."""
    scene = world.copy()
    for action in plan:
        if check(scene, action) is None:
            apply(scene, action)
    return scene


def _misnamed(world, step, rng):
    named = world[step.args[-1]]
    alike = [n for n in world if n.kind is named.kind and n.can == named.can and n is not named]
    return act(step.verb, *step.args[:-1], rng.choice(alike or [named]).id)


def _extra_move(task, rng):
    """Take one thing somewhere else, opening what is in the way."""
    scene = after(task.world, task.reference)
    handled = [action.args[0] for action in task.reference if action.verb is Verb.PICK_UP]
    item = rng.choice(handled or [node.id for node in scene.objects()] or [None])
    if item is None:
        return []
    relation, target = rng.choice(
        [
            (relation, node)
            for node in scene
            for relation, ability in ABILITY_FOR.items()
            if ability in node.can and scene[item] not in (node, *scene.ancestors(node.id))
        ]
    )
    doors = [*scene.closed_around(item), *scene.closed_around(target.id), *[target] * target.closed]
    opening = [act(Verb.OPEN, door.id) for door in dict.fromkeys(doors)]
    return [*opening, act(Verb.PICK_UP, item), act(PUT_VERB[relation], item, target.id)]
