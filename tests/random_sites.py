"""Seeded random sites with skills of their own, each with a goal that may be out of reach."""

import random
from contextlib import suppress
from typing import Any, NamedTuple

from lookplangraph.errors import InputError
from lookplangraph.formats import scene_from_data
from lookplangraph.scene.graph import Scene

PIECES = ["widget", "sample"]
TOOLS = ["wand", "probe"]
MACHINES = {
    "press": ["support", "switch"],
    "kiln": ["contain", "open", "switch"],
    "dock": ["support"],
}
WORKS = "prime etch seal tune mark fuse coat".split()
Data = dict[str, Any]


class Effect(NamedTuple):
    """The state that one skill gives, and the class that it gives it to."""

    state: str
    cls: str


def random_site(seed: int) -> tuple[Scene, str]:
    """A scene and a goal. Needs are chained, used up, shared and now and then unmeetable."""
    dice = random.Random(seed)
    while True:
        with suppress(InputError):  # The scene reader refuses skills that can never be used.
            return _draw(dice)


def _draw(dice: random.Random) -> tuple[Scene, str]:
    works = WORKS[: dice.randint(3, len(WORKS))]
    subjects = [dice.choice([*PIECES, *TOOLS, *MACHINES]) for _ in works[1:]]
    effects = list(map(Effect, map(_done, works), [*subjects, dice.choice(PIECES)]))
    skills = {work: _skill(dice, effects[n], effects[:n]) for n, work in enumerate(works)}
    if dice.random() < 0.3:
        skills["redo"] = _skill(dice, dice.choice(effects), effects)
    if dice.random() < 0.25:
        del skills[dice.choice(works[:-1])]
    classes = {cls: {"can": [*can, f"{cls}_work"]} for cls, can in MACHINES.items()}
    pairs = [[effect.state, f"un{effect.state}"] for effect in effects]
    data = _building(dice, effects)
    data["site"] = {"states": pairs, "classes": classes, "skills": skills}
    return scene_from_data(data), _goal(dice, effects)


def _done(work: str) -> str:
    return work.removesuffix("e") + "ed"


def _skill(dice: random.Random, effect: Effect, earlier: list[Effect]) -> Data:
    builds_on = dice.sample(earlier, min(len(earlier), dice.choice([1, 1, 2])))
    involved = [effect.cls, *(other.cls for other in builds_on)]
    if len(set(involved)) == 1:
        involved.append(dice.choice([*TOOLS, *MACHINES]))
    classes = list(dict.fromkeys(involved))
    needs, gives = _setting(dice, classes), [f"{effect.state}({effect.cls})"]
    for other in builds_on:
        if other != effect:
            needs.append(f"{other.state}({other.cls})")
            if dice.random() < 0.5:
                gives.append(f"{dice.choice(['un', 'not '])}{other.state}({other.cls})")
    if effect.cls in PIECES and dice.random() < 0.15:
        dice.choice([needs, gives]).append(f"{dice.choice(['hot', 'clean'])}({effect.cls})")
    takes = {c: {"can": f"{c}_work"} if c in MACHINES else {"class": c} for c in classes}
    return {"takes": takes, "needs": "; ".join(needs), "gives": "; ".join(gives)}


def _setting(dice: random.Random, classes: list[str]) -> list[str]:
    """Where the robot and the things must be, and how the machines must be set."""
    machines = [cls for cls in classes if cls in MACHINES]
    things = [cls for cls in classes if cls not in MACHINES]
    dice.shuffle(things)
    needs = [f"turned_on({m})" for m in machines if "switch" in MACHINES[m] and dice.random() < 0.5]
    anchor = machines[0] if machines else things.pop()
    needs.append(f"near({anchor})")
    if things and (not machines or dice.random() < 0.4):
        needs.append(f"holding({things.pop()})")
    if machines:
        relation = "ontop" if "support" in MACHINES[anchor] else "inside"
        needs += [f"{relation}({thing}, {anchor})" for thing in things]
        if "open" in MACHINES[anchor] and dice.random() < 0.6:
            needs.append(f"closed({anchor})")
    return needs


def _building(dice: random.Random, effects: list[Effect]) -> Data:
    rooms = [f"room_{n}" for n in range(dice.randint(2, 4))]
    places = [{"id": r, "connects": [dice.choice(rooms[:n])]} for n, r in enumerate(rooms) if n]

    def node(cls: str, number: int) -> Data:
        states = [e.state for e in effects if e.cls == cls and dice.random() < 0.15]
        return {"id": f"{cls}_{number}", "states": states}

    furniture = ["table", "table", "shelf", "cabinet", *MACHINES, dice.choice([*MACHINES])]
    furniture += [cls for cls in ("microwave", "sink") if dice.random() < 0.7]
    assets = [node(cls, n) | {"place": dice.choice(rooms)} for n, cls in enumerate(furniture)]
    spots = [{"ontop": asset["id"]} for asset in assets[:3]] + [{"inside": assets[3]["id"]}]
    things = [*TOOLS, *(cls for cls in PIECES for _ in range(dice.randint(1, 3)))]
    objects = [node(cls, n) | dice.choice(spots) for n, cls in enumerate(things)]
    return {
        "agent": {"at": dice.choice(rooms)},
        "places": [{"id": rooms[0]}, *places],
        "assets": assets,
        "objects": objects,
    }


def _goal(dice: random.Random, effects: list[Effect]) -> str:
    last = effects[-1]
    facts = [f"{last.state}({dice.choice(['', '', 'all '])}{last.cls})"]
    if dice.random() < 0.4:
        other = dice.choice(effects[:-1])
        facts.append(f"{other.state}({other.cls})")
    if dice.random() < 0.4:
        facts.append(f"ontop({last.cls}, {dice.choice(['table_0', 'shelf'])})")
    return "; ".join(facts)
