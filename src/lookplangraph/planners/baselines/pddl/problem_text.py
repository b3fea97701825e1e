"""Writes a scene and a goal as PDDL."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lookplangraph.planners.baselines.pddl.domain_text import can, domain_text, is_in, pddl_name
from lookplangraph.planners.baselines.pddl.goal_text import Grounder, all_of, spots_near
from lookplangraph.planners.baselines.pddl.site_actions import site_actions
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node

_TYPES = {Kind.PLACE: "spot", Kind.ASSET: "spot", Kind.OBJECT: "item"}


@dataclass(frozen=True)
class Export:
    domain: str
    problem: str


def export(scene: Scene, goal: Goal, *, relevant_only: bool = False) -> Export:
    """With `relevant_only`, what the goal does not need is left out, and solving is far faster."""
    grounder = Grounder(scene)
    condition = all_of([grounder.ground(lower(goal), {}), "(not (is-busy))"])
    skills = list(site_actions(scene, grounder))
    in_domain = bool(grounder.stages or skills)
    nodes = _relevant(scene, grounder) if relevant_only else list(scene)
    objects = _declarations(nodes)
    hand = f"(holding {pddl_name(scene.holding)})" if scene.holding else "(hand-empty)"
    described = [" ".join(_facts(scene, node)) for node in nodes]
    lines = [
        "(define (problem task)",
        "  (:domain lookplangraph)",
        f"  (:objects {'' if in_domain else objects})",
        "  (:init",
        f"    (agent-at {pddl_name(scene.agent_at)}) {hand}",
        *(f"    {facts}" for facts in described if facts),
        *(f"    {fact}" for fact in _layout(scene, nodes)),
        "  )",
        f"  (:goal {condition}))\n",
    ]
    domain = domain_text(scene, objects if in_domain else "", grounder.stages, skills)
    return Export(domain, "\n".join(lines))


def setting(scene: Scene) -> tuple[str, str]:
    """For a problem that someone else writes: the domain, and the facts of the layout."""
    if not (scene.doors or scene.people or scene.domain.site_skills):
        return domain_text(scene), ""
    nodes, skills = list(scene), list(site_actions(scene, Grounder(scene)))
    return domain_text(scene, _declarations(nodes), (), skills), " ".join(_layout(scene, nodes))


def _relevant(scene: Scene, grounder: Grounder) -> list[Node]:
    """The goal's nodes, the appliances that bear on it, and all that carries any of them."""
    useful, idle = set[str](), set[str]()
    for treatment in scene.domain.treatments:
        if {treatment.state, treatment.state.opposite} & grounder.states:
            useful.add(treatment.ability)
        else:
            idle.add(treatment.ability)
    kept = grounder.nodes | {scene.agent_at} | {node.id for node in scene if node.can & useful}
    if scene.holding:
        kept.add(scene.holding)
    if scene.holding or grounder.displaces or scene.domain.site_skills:
        kept.update(scene.assets)
    if scene.doors or scene.people:
        kept.update(scene.places, scene.doors, scene.people)
        kept.update(filter(None, (scene[person].at for person in scene.people)))
    kept |= {n.id for name in kept for n in scene.ancestors(name) if n.kind is not Kind.PLACE}
    return [replace(node, can=node.can - idle) for node in scene if node.id in kept]


def _declarations(nodes: Sequence[Node]) -> str:
    groups: dict[str, list[str]] = {"spot": [], "item": [], "node": []}
    for node in nodes:
        groups[_TYPES.get(node.kind, "node")].append(pddl_name(node.id))
    return " ".join(f"{' '.join(names)} - {kind}" for kind, names in groups.items() if names)


def _facts(scene: Scene, node: Node) -> Iterator[str]:
    name = pddl_name(node.id)
    if node.kind is Kind.OBJECT and node.parent:
        yield f"({node.relation or 'given'} {name} {pddl_name(node.parent)})"
    yield from (f"({can(ability)} {name})" for ability in sorted(node.can))
    yield from (f"({is_in(state)} {name})" for state in sorted(node.states))


def _layout(scene: Scene, nodes: Sequence[Node]) -> Iterator[str]:
    """Where the agent can go, and from where it reaches each door and person."""
    spots = {node.id: node for node in nodes if node.kind in (Kind.PLACE, Kind.ASSET)}
    for spot in spots.values():
        place = spot.id if spot.kind is Kind.PLACE else spot.parent
        if scene.doors and place and place not in scene.rules.off_limits:
            yield _fact("lies-in", spot.id, place)
        elif scene.route(scene.agent_at, spot.id) is None:
            yield _fact("cut-off", spot.id)
    for name in (*scene.doors, *scene.people):
        yield from (_fact("reaches", at, name) for at in spots_near(scene, name) if at in spots)
    yield from (_fact("takes-things", person) for person in scene.people)
    if scene.doors:
        yield _fact("agent-in", scene.here)
        yield from _ways(scene)


def _ways(scene: Scene) -> Iterator[str]:
    for ends in scene.floor.connections:
        doors = scene.doors_between(*ends)
        for start, end in ends, ends[::-1]:
            if end in scene.rules.off_limits:
                continue
            yield from (_fact("leads-through", door.id, start, end) for door in doors)
            if not doors:
                yield _fact("joins", start, end)


def _fact(predicate: str, *ids: str) -> str:
    return f"({predicate} {' '.join(map(pddl_name, ids))})"
