"""Seeded random scenes and goals, and a way to run them, for the goal planner's tests."""

import random
from itertools import cycle, islice

from lookplangraph.agent import Agent
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.formats import scene_from_data
from lookplangraph.planners.goal.regression.operators import is_unfit
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.goals import holds, parse_goal
from lookplangraph.scene.node import ABILITY_FOR, Kind, State
from lookplangraph.scene.simulator import apply, check

PLACES = ["hall", "kitchen", "study"]
FURNITURE = "table table shelf cabinet fridge microwave sink stove dishwasher lamp".split()
THINGS = "apple apple apple book book mug bowl bowl box plate laptop".split()


def play(goal, scene, world=None, *, environment=GraphWorld, **options):
    """Run the goal planner, and give the episode and the true world."""
    truth = environment(world or scene)
    return Agent(options=options).run("", scene, truth, goal=goal), truth


def random_scene(dice):
    """Three rooms with some furniture, and a few things in random places and states."""
    classes = ["table", *dice.sample(FURNITURE, dice.randint(3, 8))]
    assets = [{"id": f"{c}_{n}", "place": dice.choice(PLACES)} for n, c in enumerate(classes)]
    things = dice.sample(THINGS, dice.randint(2, 7))
    objects = [
        {"id": f"{c}_{n}", "ontop": "table_0", "attributes": [dice.choice(["red", "blue"])]}
        for n, c in enumerate(things)
    ]
    places = [{"id": "hall", "connects": PLACES[1:]}, *({"id": p} for p in PLACES[1:])]
    scene = scene_from_data(
        {"agent": {"at": "hall"}, "places": places, "assets": assets, "objects": objects}
    )
    scatter(scene, dice)
    for node in list(scene):
        if dice.random() < 0.25:
            scene.gain(node.id, *(s.opposite for s in node.states))
        if node.kind is Kind.OBJECT and dice.random() < 0.3:
            scene.gain(node.id, dice.choice([State.HOT, State.COLD, State.DIRTY, State.CLEAN]))
    if dice.random() < 0.2:
        scene.holding = dice.choice(scene.objects()).id
        scene.move(scene.holding, None)
    return scene


def scatter(scene, dice, share=1.0):
    """Move a share of the objects, each to a random spot that it does not itself carry."""
    for item in scene.objects():
        if item.id == scene.holding or dice.random() >= share:
            continue
        inside_it = {item.id, *(node.id for node in scene.contents(item.id))}
        spots = []
        for node in scene:
            if node.id not in inside_it:
                spots += [(node.id, relation) for relation in relations_of(node)]
        scene.move(item.id, *dice.choice(spots))


def relations_of(carrier):
    """The ways in which a thing can rest at a node: on it, in it, both or neither."""
    return [relation for relation, ability in ABILITY_FOR.items() if ability in carrier.can]


def stale_map(world, dice):
    """A map with some objects in the wrong place, some in no place and some left off."""
    scene = world.copy()
    scatter(scene, dice, share=0.4)
    for item in scene.objects():
        if item.id == scene.holding:
            continue
        luck = dice.random()
        if luck < 0.2:
            scene.remove(item.id)
        elif luck < 0.3:
            scene.move(item.id, None)
    return scene


def random_goal(scene, dice):
    """Any goal in the language, by class. It may well be impossible."""
    things = sorted({node.cls for node in scene.objects()})
    holders = sorted({node.cls for node in scene if node.can_carry})
    worked = sorted({n.cls for n in scene if n.states & {State.OPEN, State.CLOSED}}) or holders

    doors = ["open", "closed", "turned_on", "not open"]

    def thing():
        amount = dice.choice(["", "", "", "", "all ", "2 ", "any ", "exactly 1 "])
        extra = dice.choice([*[""] * 8, "[red]", "#1", "#2", "[not blue]", "[from kitchen]"])
        return amount + dice.choice(things) + extra

    def fact():
        target = dice.choice(["", "", "", "", "any ", "each "]) + dice.choice(holders)
        return dice.choice(
            [
                *[f"at({thing()}, {target})"] * 4,
                f"{dice.choice(['inside', 'ontop'])}({thing()}, {target})",
                f"not at({thing()}, {target})",
                f"{dice.choice(['', 'not '])}at({thing()}, {dice.choice(PLACES)})",
                f"{dice.choice(['hot', 'cold', 'clean', 'not hot', 'holding'])}({thing()})",
                f"{dice.choice(doors)}({dice.choice(worked)})",
                f"{dice.choice(['near', 'not near', 'delivered'])}({dice.choice(things)})",
                f"for pairs {things[0]}#1, {holders[0]}#2 (at({things[0]}#1, {holders[0]}#2))",
            ]
        )

    text = fact()
    for _ in range(dice.randint(0, 3)):
        text += dice.choice(["; ", "; ", "; ", " or ", " then "]) + fact()
    return text


def random_walk(scene, dice):
    """A scene that legal actions lead to."""
    end = scene.copy()
    ids = [node.id for node in end]
    for _ in range(150):
        near = [node_id for node_id in ids if end.site(node_id) == end.agent_at]
        options = [act(Verb.GOTO, dice.choice(end.assets))]
        for verb in Verb:
            if verb.manipulates:
                held = [end.holding or ids[0]] * (verb.arity - 1)
                options += [act(verb, *held, node_id) for node_id in near]
        apply(end, dice.choice([action for action in options if not check(end, action)]))
    return end


def reachable_goal(scene, dice):
    """Facts that hold after a random walk from a scene, so that some plan achieves them.

    A walk may wash a book, which the planner will not do, so such facts are left out.
    """
    end = random_walk(scene, dice)
    facts = []
    for node in end:
        states = [state for state in sorted(node.states) if not is_delicate(node, state, end)]
        facts += [f"{state}({node.id})" for state in states]
    facts += [f"{node.relation}({node.id}, {node.parent})" for node in end.objects() if node.parent]
    if end.holding:
        facts.append(f"holding({end.holding})")
    return "; ".join(dice.sample(facts, dice.randint(1, min(8, len(facts)))))


def is_delicate(node, state, scene):
    """Whether some appliance of a scene would harm a node in giving it a state."""
    treatment = next((t for t in scene.domain.treatments if t.state is state), None)
    appliances = [each for each in scene if treatment in scene.domain.treatments_of(each.can)]
    return any(is_unfit(scene, treatment, node.id, each.id) for each in appliances)


def crowded_scene(dice):
    """Many things of few classes, on little furniture."""
    things = [
        c for c in ("apple", "book", "bowl", "box", "plate") for _ in range(dice.randint(1, 5))
    ]
    furniture = dice.sample(["shelf", "cabinet", "fridge", "table"], dice.randint(1, 3))
    scene = scene_from_data(
        {
            "agent": {"at": "hall"},
            "places": [{"id": "hall"}],
            "assets": [
                {"id": f"{c}_{n}", "place": "hall"} for n, c in enumerate(["table", *furniture])
            ],
            "objects": [{"id": f"{c}_{n}", "ontop": "table_0"} for n, c in enumerate(things)],
        }
    )
    scatter(scene, dice, share=0.3)
    return scene


def quantified_goal(scene, dice):
    """Nested loops, counts and matchings that hold in some rearrangement of a scene."""
    end = scene.copy()
    for cls in dice.sample(["apple", "book", "bowl", "box", "plate"], 3):
        kind = dice.choice(sorted({node.cls for node in end if node.can_carry}))
        targets = [node for node in end if node.cls == kind][: dice.choice([1, 9])]
        for item, target in zip((n for n in end.objects() if n.cls == cls), cycle(targets)):
            if item.id != target.id and item.id not in (n.id for n in end.ancestors(target.id)):
                end.move(item.id, target.id, relations_of(target)[0])
    links = sorted({(node.cls, end[node.parent].cls) for node in end.objects()})

    def clause():
        a, b = dice.choice(links)
        c, d = dice.choice(links)
        a, b = f"{a}#1", f"{b}#2"
        loops = ["each", "each", "any", "2", "exactly 1", "exactly 2"]
        body = dice.choice(
            [f"at({a}, {b})"] * 3
            + [f"not at({a}, {b})", f"at({a}, {b}) or at({a}, any {d})"]
            + [f"at({a}, {b}); not at(any {c}, {b})", f"not at({a}, {b}) or at(all {c}, {b})"]
        )
        outer, inner = dice.sample([a, b], 2)
        nested = f"for {dice.choice(loops)} {outer} (for {dice.choice(loops)} {inner} ({body}))"
        return dice.choice([nested, nested, f"for pairs {a}, {b} ({body})"])

    clauses = (parse_goal(clause()) for _ in range(200))
    needed = (str(c) for c in clauses if holds(c, [end]) and not holds(c, [scene]))
    return "; ".join(islice(needed, dice.randint(1, 3))) or "near(hall)"


def cases(count, first=0, make=random_scene):
    """Seeds with their dice and scenes."""
    for seed in range(first, first + count):
        dice = random.Random(seed)
        yield seed, dice, make(dice)
