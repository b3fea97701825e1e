"""Warnings about a site's declarations that are well formed, yet unlikely to be what was meant.

The command `check` prints them.
"""

from collections.abc import Iterator
from dataclasses import replace

from lookplangraph.errors import suggestion
from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.errors import NoPlanError, PlanningLimitError
from lookplangraph.planners.goal.regression.abstract_search import AbstractPlanner
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.goals import Predicate, Selector, facts_of, matching, names
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, Kind, State
from lookplangraph.scene.skills import Parameter, Skill


def declaration_warnings(domain: Domain) -> Iterator[str]:
    """The warnings that the site's file gives rise to by itself, without a map."""
    yield from _unused_abilities(domain)
    yield from _shared_phrases(domain)
    for skill in domain.site_skills:
        yield from _likely_slips(skill)


def map_warnings(scene: Scene) -> Iterator[str]:
    """The site's declarations that come to nothing on a given map, each with its cause."""
    yield from _misspelt_names(scene)
    unlocked = scene.copy()  # A lock may be undone one day, so it makes no skill useless.
    for node in scene:
        if State.LOCKED in node.states:
            unlocked.gain(node.id, State.UNLOCKED)
    for skill in scene.domain.site_skills:
        cause = _why_unusable(scene, skill)
        if cause and _why_unusable(unlocked, skill):
            yield f"{skill.verb} can never be used here: {cause}"


def _unused_abilities(domain: Domain) -> Iterator[str]:
    used = set(Ability)
    for skill in domain.skills.values():
        for parameter in skill.takes:
            used |= parameter.can
    for name, entry in domain.classes.declared.items():
        for ability in sorted((entry.can or set()) - used):
            hint = suggestion(ability, used)
            yield f"{name} can {ability}, but no skill takes a thing that can.{hint}"


def _shared_phrases(domain: Domain) -> Iterator[str]:
    verb_for: dict[str, str] = {}
    for skill in domain.skills.values():
        for phrase in skill.says:
            first_verb = verb_for.setdefault(slug(phrase), skill.verb)
            if first_verb != skill.verb:
                yield f'{skill.verb}: "{phrase}" also asks for {first_verb}.'


def _likely_slips(skill: Skill) -> Iterator[str]:
    predicates: set[Predicate | State] = set()
    mentioned: set[str] = set()
    if skill.needs:
        predicates = {fact.predicate for fact in facts_of(skill.needs)}
        mentioned.update(names(skill.needs))
    for effect in skill.gives:
        mentioned.update(effect.names)
    if predicates.isdisjoint((Predicate.NEAR, Predicate.HOLDING)):
        example = f"near({skill.takes[-1].name})"
        yield f"{skill.verb} works from anywhere. If the robot must go there, it needs {example}."
    for parameter in skill.takes:
        if parameter.name not in mentioned:
            yield f"{skill.verb} takes {parameter.name}, but needs and gives nothing of it."


def _misspelt_names(scene: Scene) -> Iterator[str]:
    """The names that the map lacks, though it has one that is spelt almost the same.

    A site may serve several maps, so a name that is merely absent is no cause for a warning.
    """
    declared = scene.domain.classes.declared
    undeclared_classes = {node.cls for node in scene if node.cls not in declared}
    places_and_furniture = set()
    for node in scene:
        if node.kind is not Kind.OBJECT:
            places_and_furniture |= {node.id, node.cls}
    for name, entry in declared.items():
        hint = suggestion(name, undeclared_classes)
        if hint and not matching(Selector((name,)), scene):
            yield f"classes: the map has no {name}.{hint}"
        for where in entry.kept:
            hint = suggestion(where, places_and_furniture)
            if hint and not matching(Selector((where,)), scene):
                yield f"classes: {name}: kept: the map has no {where}.{hint}"


def _why_unusable(scene: Scene, skill: Skill) -> str | None:
    """Why the planner could not meet a skill's needs. A search that is cut short proves nothing."""
    for parameter in skill.takes:
        if not scene.fitting(parameter):
            return f"for {parameter.name}, {_why_none_fits(scene, parameter)}"
    planner = AbstractPlanner(Affordances(scene))
    try:
        planner.first_achievable(scene, planner.table.instantiate(skill, {}))
    except PlanningLimitError:
        return None
    except NoPlanError as error:
        return None if planner.table.is_incomplete else str(error)
    return None


def _why_none_fits(scene: Scene, parameter: Parameter) -> str:
    if of_other_kinds := scene.fitting(replace(parameter, kinds=frozenset(Kind))):
        wanted = " or ".join(sorted(parameter.kinds))
        reason = f"{of_other_kinds[0].id} will not do: it is no {wanted}."
        if wanted == Kind.OBJECT:
            reason += " Only objects are held or moved."
        return reason
    cls = parameter.cls
    if cls and cls in scene and scene[cls].cls != cls:
        return f"{cls} is an id. Name its class, {scene[cls].cls}."
    map_words = {word for node in scene for word in (node.cls, *node.can)}
    unknown = {cls or "", *parameter.can} - map_words
    hint = suggestion(max(unknown), map_words) if unknown else ""
    return f"the map has no {parameter.wanted}.{hint}"
