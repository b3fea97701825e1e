"""Writes a site's own skills as actions: one for each choice of nodes.

A skill's needs are a goal, which may hold amounts and alternatives, so they are spelt out like one.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from lookplangraph.errors import InputError
from lookplangraph.planners.baselines.pddl.domain_text import (
    SITE_SKILL,
    SiteAction,
    is_in,
    pddl_name,
)
from lookplangraph.planners.baselines.pddl.goal_text import FALSE, TRUE, Grounder, all_of, one_of
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Relation, State
from lookplangraph.scene.skills import Atom, Skill

MAX_USES = 5000
"""The most choices of nodes for one skill. Reading more back takes a solver minutes."""


def site_actions(scene: Scene, grounder: Grounder) -> Iterator[SiteAction]:
    for skill in scene.domain.site_skills:
        fitting = [[n.id for n in scene.fitting(p) if scene.site(n.id)] for p in skill.takes]
        if prod(map(len, fitting)) > MAX_USES:
            raise InputError(f"The skill {skill.verb} has too many uses to write as PDDL.")
        for number, args in enumerate(product(*fitting), start=1):
            needs = _needs(scene, grounder, skill, args) if len(set(args)) == len(args) else FALSE
            if needs != FALSE:
                gives = skill.bind(skill.gives, args)
                effects = [text for atom in gives for text in _effects(scene, skill, args, atom)]
                grounder.nodes.update(args)
                name = f"{SITE_SKILL}{number}-{pddl_name(skill.verb)}"
                yield SiteAction(name, list(map(pddl_name, args)), needs, " ".join(effects))


def _needs(scene: Scene, grounder: Grounder, skill: Skill, args: Sequence[str]) -> str:
    declared = skill.needs_of(args)
    needs = [grounder.ground(lower(declared), {}) if declared else TRUE]
    gives = skill.bind(skill.gives, args)
    for atom in gives:
        if atom.predicate in PLACEMENTS:
            item, target = atom.names
            takes_it = scene[target].kind is Kind.PERSON and atom.predicate is Predicate.AT
            needs.append(
                TRUE if takes_it else grounder.can_carry(target, item, scene.relation_after(atom))
            )
    if skill.fills_hand:
        moved = (a.names[0] for a in gives if a.predicate in (*PLACEMENTS, Predicate.HOLDING))
        needs.append(one_of(["(hand-empty)", *(f"(holding {pddl_name(x)})" for x in moved)]))
    return all_of(needs)


def _effects(scene: Scene, skill: Skill, args: Sequence[str], atom: Atom) -> Iterator[str]:
    """A fact that is both deleted and added ends up true, so each move clears all places first."""
    predicate, name = atom.predicate, pddl_name(atom.names[0])
    if isinstance(predicate, State):
        yield f"(not ({is_in(predicate.opposite if atom.positive else predicate)} {name}))"
        if atom.positive:
            yield f"({is_in(predicate)} {name})"
        return
    if predicate is Predicate.NEAR:
        yield from _travel(scene, skill, atom.names[0])
        return
    carriers = [*Relation, "given"] if scene.people else list(Relation)
    yield from (f"(forall (?y - node) (not ({way} {name} ?y)))" for way in carriers)
    if predicate is Predicate.HOLDING:
        yield f"(holding {name}) (not (hand-empty))"
        return
    way = scene.relation_after(atom) or "given"
    yield f"({way} {name} {pddl_name(atom.names[1])}) (not (holding {name}))"
    if not skill.fills_hand:
        was_held = Atom(Predicate.HOLDING, atom.names[:1]) in skill.bind(skill.required, args)
        yield "(hand-empty)" if was_held else f"(when (holding {name}) (hand-empty))"


def _travel(scene: Scene, skill: Skill, target: str) -> Iterator[str]:
    node = scene[target]
    if node.kind not in (Kind.PLACE, Kind.ASSET):
        raise InputError(f"PDDL cannot say that {skill.verb} takes the robot to a {node.kind}.")
    yield f"(not (agent-at ?at)) (agent-at {pddl_name(target)})"
    if scene.doors:
        place = pddl_name(node.parent or node.id)
        yield f"(forall (?y - spot) (not (agent-in ?y))) (agent-in {place})"
