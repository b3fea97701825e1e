"""Writes a scene and a goal as PDDL."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lookplangraph.planners.baselines.pddl.domain import can, domain_text, is_in, pddl_name
from lookplangraph.planners.baselines.pddl.grounding import Grounder, all_of
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.goals.lowering import lower
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.simulator import TREATMENTS


@dataclass(frozen=True)
class Export:
    domain: str
    problem: str


def export(scene: Scene, goal: Goal, *, relevant_only: bool = False) -> Export:
    """With `relevant_only`, what the goal does not need is left out, and solving is far faster."""
    grounder = Grounder(scene)
    condition = all_of([grounder.ground(lower(goal), {}), "(not (is-busy))"])
    nodes = _relevant(scene, grounder) if relevant_only else list(scene)
    objects = _declarations(nodes)
    hand = f"(holding {pddl_name(scene.holding)})" if scene.holding else "(hand-empty)"
    lines = [
        "(define (problem task)",
        "  (:domain lookplangraph)",
        f"  (:objects {'' if grounder.stages else objects})",
        "  (:init",
        f"    (agent-at {pddl_name(scene.agent_at)}) {hand}",
        *(f"    {facts}" for node in nodes if (facts := " ".join(_facts(scene, node)))),
        "  )",
        f"  (:goal {condition}))\n",
    ]
    domain = domain_text(objects, grounder.stages) if grounder.stages else domain_text()
    return Export(domain, "\n".join(lines))


def _relevant(scene: Scene, grounder: Grounder) -> list[Node]:
    """The goal's nodes, the appliances that bear on it, and all that carries any of them."""
    idle = {kind for kind, (_, s) in TREATMENTS.items() if not {s, s.opposite} & grounder.states}
    useful = TREATMENTS.keys() - idle
    kept = grounder.nodes | {scene.agent_at} | {node.id for node in scene if node.can & useful}
    if scene.holding:
        kept.add(scene.holding)
    if scene.holding or grounder.displaces:
        kept.update(scene.assets)
    kept |= {n.id for name in kept for n in scene.ancestors(name) if n.kind is not Kind.PLACE}
    return [replace(node, can=node.can - idle) for node in scene if node.id in kept]


def _declarations(nodes: Sequence[Node]) -> str:
    groups = {
        "spot": [pddl_name(node.id) for node in nodes if node.kind is not Kind.OBJECT],
        "item": [pddl_name(node.id) for node in nodes if node.kind is Kind.OBJECT],
    }
    return " ".join(f"{' '.join(names)} - {kind}" for kind, names in groups.items() if names)


def _facts(scene: Scene, node: Node) -> Iterator[str]:
    name = pddl_name(node.id)
    if node.kind is not Kind.OBJECT and scene.route(scene.agent_at, node.id) is None:
        yield f"(cut-off {name})"
    if node.relation and node.parent:
        yield f"({node.relation} {name} {pddl_name(node.parent)})"
    yield from (f"({can(ability)} {name})" for ability in sorted(node.can))
    yield from (f"({is_in(state)} {name})" for state in sorted(node.states))
