"""Writes the PDDL domain: the built-in actions of `domain.jinja`, and a site's own skills.

A site's skill becomes one action for each choice of nodes. Its needs are a goal, which may hold
amounts and alternatives, so they are spelt out on those nodes just as a goal is.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from lookplangraph.errors import InputError
from lookplangraph.planners.baselines.pddl.goal_text import GoalWriter
from lookplangraph.planners.baselines.pddl.syntax import (
    FALSE,
    TRUE,
    ability_predicate,
    all_of,
    one_of,
    pddl_fact,
    pddl_name,
    state_predicate,
)
from lookplangraph.planners.templates import render
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.formulas.tree import PLACEMENTS, Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, Relation, State
from lookplangraph.scene.simulator import TOGGLES
from lookplangraph.scene.skills import LOCATING, Atom, Skill

BOOKKEEPING = "then-"
"""The prefix of the actions that only keep the domain's books, and that the robot does not do."""
SITE_SKILL = "use-"
"""The prefix of the actions that stand for a site's skill. A number and its name follow."""

MAX_USES = 5000
"""The most choices of nodes for one skill. Reading more back takes a solver minutes."""

_TREATMENT_PREDICATES = {
    Ability.HEAT: "gives-heat",
    Ability.COOL: "gives-cold",
    Ability.WASH: "gives-wash",
}


class SiteAction(NamedTuple):
    """One use of a site's skill, as PDDL text."""

    name: str
    nodes: Sequence[str]
    precondition: str
    effect: str


def site_predicates(scene: Scene) -> list[str]:
    """List the predicates for the abilities and states that a site adds to the built-in ones."""
    abilities = set(scene.domain.abilities.values())
    for node in scene:
        abilities |= node.can
    new_abilities = sorted(abilities - set(Ability))
    new_states = [state for state in scene.domain.states.values() if state not in set(State)]
    return [*map(ability_predicate, new_abilities), *map(state_predicate, new_states)]


def domain_text(
    scene: Scene, constants: str = "", stages: Sequence[str] = (), skills: Sequence[SiteAction] = ()
) -> str:
    """Write the domain, with whatever a scene's doors, people and site add to it.

    A goal's earlier `stages` and a site's `skills` become actions. Those name particular nodes,
    which must then be declared as the domain's `constants`.
    """
    treatments = []
    started_by = defaultdict(list)
    for treatment in scene.domain.treatments:
        gives, state = _TREATMENT_PREDICATES[treatment.ability], treatment.state
        treatments.append((gives, state_predicate(state), state_predicate(state.opposite)))
        started_by[treatment.by].append((ability_predicate(treatment.ability), gives))
    switches = []
    for verb, (ability, state) in TOGGLES.items():
        name, needed = verb.replace("_", "-"), ability_predicate(ability)
        gained, lost = state_predicate(state), state_predicate(state.opposite)
        switches.append((name, needed, gained, lost, started_by[verb]))
    text = render(
        "baselines/pddl/domain.jinja",
        switches=switches,
        treatments=treatments,
        doors=bool(scene.doors),
        people=bool(scene.people),
        predicates=site_predicates(scene),
        constants=constants,
        stages=stages,
        skills=skills,
    )
    return text + "\n"


def site_actions(scene: Scene, writer: GoalWriter) -> Iterator[SiteAction]:
    """Yield an action for each choice of distinct nodes on which a site's skill could be used."""
    for skill in scene.domain.site_skills:
        candidates = []
        for parameter in skill.takes:
            candidates.append([node.id for node in scene.fitting(parameter) if scene.site(node.id)])
        if prod(map(len, candidates)) > MAX_USES:
            raise InputError(f"The skill {skill.verb} has too many uses to write as PDDL.")
        for number, args in enumerate(product(*candidates), start=1):
            if len(set(args)) < len(args):
                continue
            precondition = _precondition(scene, writer, skill, args)
            if precondition == FALSE:
                continue
            effects: list[str] = []
            for atom in skill.bind(skill.gives, args):
                effects += _effects(scene, skill, args, atom)
            writer.nodes.update(args)
            name = f"{SITE_SKILL}{number}-{pddl_name(skill.verb)}"
            yield SiteAction(name, list(map(pddl_name, args)), precondition, " ".join(effects))


def _precondition(scene: Scene, writer: GoalWriter, skill: Skill, args: Sequence[str]) -> str:
    """Write what a skill declares that it needs, and what its effects need to be possible."""
    declared = skill.needs_of(args)
    needs = [writer.write(lower(declared), {}) if declared else TRUE]
    free_hand = ["(hand-empty)"]  # The hand may also hold a thing that the skill moves.
    for atom in skill.bind(skill.gives, args):
        if atom.predicate in LOCATING:
            free_hand.append(pddl_fact("holding", atom.names[0]))
        if atom.predicate in PLACEMENTS:
            item, target = atom.names
            is_handed_over = scene[target].kind is Kind.PERSON and atom.predicate is Predicate.AT
            if not is_handed_over:
                needs.append(writer.can_carry(target, item, scene.relation_after(atom)))
    if skill.fills_hand:
        needs.append(one_of(free_hand))
    return all_of(needs)


def _effects(scene: Scene, skill: Skill, args: Sequence[str], atom: Atom) -> Iterator[str]:
    """Write one effect of a skill.

    In PDDL a fact that is both deleted and added ends up true, so a move can simply clear every
    place first.
    """
    predicate, name = atom.predicate, pddl_name(atom.names[0])
    if isinstance(predicate, State):
        lost = predicate.opposite if atom.positive else predicate
        yield f"(not ({state_predicate(lost)} {name}))"
        if atom.positive:
            yield f"({state_predicate(predicate)} {name})"
        return
    if predicate is Predicate.NEAR:
        yield from _travel_effects(scene, skill, atom.names[0])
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


def _travel_effects(scene: Scene, skill: Skill, target: str) -> Iterator[str]:
    node = scene[target]
    if node.kind not in (Kind.PLACE, Kind.ASSET):
        raise InputError(f"PDDL cannot say that {skill.verb} takes the robot to a {node.kind}.")
    yield f"(not (agent-at ?at)) (agent-at {pddl_name(target)})"
    if scene.doors:
        place = pddl_name(node.parent or node.id)
        yield f"(forall (?y - spot) (not (agent-in ?y))) (agent-in {place})"
