"""Writes a scene and a goal as a PDDL problem, together with its domain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lookplangraph.planners.baselines.pddl.domain_text import domain_text, site_actions
from lookplangraph.planners.baselines.pddl.goal_text import GoalWriter, spots_near
from lookplangraph.planners.baselines.pddl.syntax import (
    ability_predicate,
    all_of,
    pddl_fact,
    pddl_name,
    state_predicate,
)
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node

_TYPES = {Kind.PLACE: "spot", Kind.ASSET: "spot", Kind.OBJECT: "item"}


@dataclass(frozen=True)
class PddlFiles:
    """The texts of a domain file and a problem file that belong together."""

    domain: str
    problem: str


def export(scene: Scene, goal: Goal, *, relevant_only: bool = False) -> PddlFiles:
    """Write a scene and a goal as PDDL.

    With `relevant_only`, what the goal does not need is left out, and solving is far faster.
    """
    writer = GoalWriter(scene)
    condition = all_of([writer.write(lower(goal), {}), "(not (is-busy))"])
    skills = list(site_actions(scene, writer))
    as_constants = bool(writer.stages or skills)
    nodes = _relevant(scene, writer) if relevant_only else list(scene)
    objects = _declarations(nodes)
    hand = f"(holding {pddl_name(scene.holding)})" if scene.holding else "(hand-empty)"
    start = [f"(agent-at {pddl_name(scene.agent_at)}) {hand}"]
    start += [" ".join(_facts(node)) for node in nodes]
    start += _layout(scene, nodes)
    lines = [
        "(define (problem task)",
        "  (:domain lookplangraph)",
        f"  (:objects {'' if as_constants else objects})",
        "  (:init",
        *(f"    {facts}" for facts in start if facts),
        "  )",
        f"  (:goal {condition}))\n",
    ]
    domain = domain_text(scene, objects if as_constants else "", writer.stages, skills)
    return PddlFiles(domain, "\n".join(lines))


def domain_and_layout(scene: Scene) -> tuple[str, str]:
    """Write what a problem by someone else needs: the domain, and the facts of the floor plan."""
    if not (scene.doors or scene.people or scene.domain.site_skills):
        return domain_text(scene), ""
    nodes, skills = list(scene), list(site_actions(scene, GoalWriter(scene)))
    return domain_text(scene, _declarations(nodes), (), skills), " ".join(_layout(scene, nodes))


def _relevant(scene: Scene, writer: GoalWriter) -> list[Node]:
    """Pick the goal's nodes, the appliances that bear on it, and all that carries any of them."""
    useful, idle = set[str](), set[str]()
    for treatment in scene.domain.treatments:
        if {treatment.state, treatment.state.opposite} & writer.states:
            useful.add(treatment.ability)
        else:
            idle.add(treatment.ability)
    kept = writer.nodes | {scene.agent_at} | {node.id for node in scene if node.can & useful}
    if scene.holding:
        kept.add(scene.holding)
    if scene.holding or writer.displaces or scene.domain.site_skills:
        kept.update(scene.assets)
    if scene.doors or scene.people:
        kept.update(scene.places, scene.doors, scene.people)
        kept.update(filter(None, (scene[person].at for person in scene.people)))
    for name in list(kept):
        kept.update(node.id for node in scene.ancestors(name) if node.kind is not Kind.PLACE)
    return [replace(node, can=node.can - idle) for node in scene if node.id in kept]


def _declarations(nodes: Sequence[Node]) -> str:
    groups: dict[str, list[str]] = {"spot": [], "item": [], "node": []}
    for node in nodes:
        groups[_TYPES.get(node.kind, "node")].append(pddl_name(node.id))
    return " ".join(f"{' '.join(names)} - {kind}" for kind, names in groups.items() if names)


def _facts(node: Node) -> Iterator[str]:
    if node.kind is Kind.OBJECT and node.parent:
        yield pddl_fact(node.relation or "given", node.id, node.parent)
    for ability in sorted(node.can):
        yield pddl_fact(ability_predicate(ability), node.id)
    for state in sorted(node.states):
        yield pddl_fact(state_predicate(state), node.id)


def _layout(scene: Scene, nodes: Sequence[Node]) -> Iterator[str]:
    """Yield the facts of where the robot can go, and from where it reaches each door and person."""
    spots = {node.id: node for node in nodes if node.kind in (Kind.PLACE, Kind.ASSET)}
    for spot in spots.values():
        place = spot.id if spot.kind is Kind.PLACE else spot.parent
        if scene.doors and place and place not in scene.rules.off_limits:
            yield pddl_fact("lies-in", spot.id, place)
        elif scene.route(scene.agent_at, spot.id) is None:
            yield pddl_fact("cut-off", spot.id)
    for name in (*scene.doors, *scene.people):
        yield from (pddl_fact("reaches", at, name) for at in spots_near(scene, name) if at in spots)
    yield from (pddl_fact("takes-things", person) for person in scene.people)
    if scene.doors:
        yield pddl_fact("agent-in", scene.here)
        yield from _ways(scene)


def _ways(scene: Scene) -> Iterator[str]:
    for ends in scene.floor.connections:
        doors = scene.doors_between(*ends)
        for start, end in ends, ends[::-1]:
            if end in scene.rules.off_limits:
                continue
            yield from (pddl_fact("leads-through", door.id, start, end) for door in doors)
            if not doors:
                yield pddl_fact("joins", start, end)
