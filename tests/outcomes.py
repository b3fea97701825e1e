"""Says what a run changed in the world, so that the reader's tests need not spell out goals."""

from lookplangraph import Agent, GraphWorld
from lookplangraph.scene.node import Kind


def changes(instruction, scene, model=None, **options):
    """What a run changed, as sorted phrases such as "red mug inside sink" or "tv turned_on"."""
    world = GraphWorld(scene.copy())
    Agent(model=model).run(instruction, scene, world, **options)
    return differences(scene, world.scene)


def differences(before, after):
    found = []
    for old in before:
        new = after[old.id]
        if old.id == after.holding and old.id != before.holding:
            found.append(f"{name(old)} held")
        elif new.parent != old.parent:
            relation = "with" if after[new.parent].kind is Kind.PERSON else new.relation
            found.append(f"{name(old)} {relation} {name(before[new.parent])}")
        gained = new.states - old.states
        if new.parent and after[new.parent].cls == "fridge":
            gained -= {"cold"}  # That goes without saying.
        found += [f"{name(old)} {state}" for state in gained]
    return sorted(found)


def phrases(text):
    """The expected changes, from a text that separates them with commas."""
    return sorted(text.split(", ")) if text else []


def first_option(question, options):
    return options[0]


def name(node):
    """Things that a speaker could not tell apart have the same name, so either may be taken."""
    looks = sorted(node.states & {"dirty", "clean"})
    return " ".join([*node.attributes, *looks, node.cls])
