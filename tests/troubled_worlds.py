"""Seeded worlds that differ from their maps, robots that fall short, and a judge of rules."""

from dataclasses import replace
from itertools import pairwise

from changed_buildings import changed_building
from goal_worlds import PLACES, random_goal, stale_map

from lookplangraph.environments.base import Execution
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.scene.goals import parse_goal
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator import Cause, Refusal

PEOPLE = ["noor", "sam"]


def troubled(scene, dice):
    """A goal, a map, and the truth: its objects, states, people and building may all differ."""
    spots = [*PLACES, *scene.assets]
    people = [Node(name, Kind.PERSON, "person", at=dice.choice(spots)) for name in PEOPLE]
    ways = [*scene.floor.connections, *[PLACES[1:]] * dice.randint(0, 1)]
    scene = Scene([*scene, *people], scene.agent_at, connections=ways, holding=scene.holding)
    goal = _goal(scene, dice)
    scene_map, truth = scene, scene.copy()
    if dice.random() < 0.5:
        scene_map, truth = changed_building(scene, parse_goal(goal), dice)
    scene_map = stale_map(scene_map, dice)
    for node in list(scene_map):
        if node.kind is Kind.PERSON and dice.random() < 0.5:
            scene_map.locate(node.id, dice.choice([None, *spots]))
        elif node.kind is not Kind.DOOR and node.id != scene.holding and dice.random() < 0.25:
            scene_map.gain(node.id, *(state.opposite for state in node.states))
    return goal, scene_map, truth


def _goal(scene, dice):
    thing, other = dice.choice(scene.objects()).cls, scene[dice.choice(scene.assets)].cls
    state = dice.choice(["hot", "cold", "clean", "dirty"])
    special = [
        f"at({dice.choice(['', 'all '])}{thing}, {dice.choice(PEOPLE)})",
        f"at({dice.choice(['', 'all '])}{thing}[is {state}], {other})",
        f"turned_off(all {dice.choice(['lamp', 'laptop', other])}[is turned_on])",
    ]
    return dice.choice(special) if dice.random() < 0.3 else random_goal(scene, dice)


def degraded(sightings, dice, miss_rate, sees_states, sees_relations=True):
    """What a lossy detector reports of some true sightings."""
    kept = []
    for sighting in sightings:
        if dice.random() < miss_rate:
            continue
        contents = degraded(sighting.contents, dice, miss_rate, sees_states, sees_relations)
        states = sighting.states if sees_states else frozenset()
        relation = sighting.relation if sees_relations else None
        kept.append(replace(sighting, states=states, relation=relation, contents=contents))
    return tuple(kept)


def faulty_world(truth, dice):
    """Its skills may fail, and its detector may miss things, states, relations or whole rooms.

    It never reports what is false.
    """
    failure_rate, miss_rate = dice.choice([0, 0.2]), dice.choice([0, 0, 0.25])
    sees_states, sees_relations, sees_rooms = (dice.random() < 0.5 for _ in range(3))

    class Faulty(GraphWorld):
        def execute(self, action, belief):
            if dice.random() < failure_rate:
                return Execution(action, Refusal(Cause.FAILED, "The skill failed."))
            execution = super().execute(action, belief)
            return execution if sees_rooms else replace(execution, surveys=())

        def look(self, asset):
            full = super().look(asset)
            return replace(
                full,
                sightings=degraded(full.sightings, dice, miss_rate, sees_states, sees_relations),
                states=full.states if sees_states else frozenset(),
                miss_rate=miss_rate,
                exact=sees_states and sees_relations and not miss_rate,
            )

    return Faulty(truth)


def random_rule(scene_map, dice):
    """A sentence, and a test of whether a world's history broke it that shares no code with it."""

    def a_class(nodes):
        return dice.choice(sorted({node.cls for node in nodes}))

    def ever(changed, cls):
        def broken(world):
            for before, after in pairwise(world.history):
                if any(changed(before, after, node.id) for node in before if node.cls == cls):
                    return True
            return False

        return broken

    def gains(state):
        return lambda before, after, name: state in after[name].states - before[name].states

    def lifted(before, after, name):
        return after.root(name).id == after.holding and before.root(name).id != before.holding

    def filled(before, after, name):
        return bool(_inside(after, name) - _inside(before, name))

    room = dice.choice([place for place in scene_map.places if place != scene_map.here])
    rules = [(f"stay out of the {room}", lambda world: room in world.trail)]
    things, everything = scene_map.objects(), [n for n in scene_map if n.kind is not Kind.DOOR]
    for form, changed, nodes in (
        ("never move the {}", lifted, things),
        ("never heat the {}", gains(State.HOT), things),
        ("never open the {}", gains(State.OPEN), [n for n in everything if Ability.OPEN in n.can]),
        (
            "never put anything in the {}",
            filled,
            [n for n in everything if Ability.CONTAIN in n.can],
        ),
    ):
        if nodes:
            cls = a_class(nodes)
            rules.append((form.format(cls), ever(changed, cls)))
    return dice.choice(rules)


def _inside(scene, container):
    """The ids of all that is in a container, at any depth."""
    ids = set()
    for child in scene.children(container):
        if child.relation is Relation.INSIDE:
            ids.update(node.id for node in (child, *scene.contents(child.id)))
    return ids
