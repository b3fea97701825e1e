"""What is well formed in a site's declarations, and yet is unlikely to be what was meant."""

from collections.abc import Iterator
from dataclasses import replace

from lookplangraph.errors import suggestion
from lookplangraph.planners.goal.affordances import Affordances
from lookplangraph.planners.goal.errors import NoPlanError, PlanningLimitError
from lookplangraph.planners.goal.regression.abstract_search import AbstractPlanner
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.goals import Fact, Predicate, Selector, matching, names, walk
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, Kind, State
from lookplangraph.scene.skills import Parameter, Skill


def declaration_warnings(domain: Domain) -> Iterator[str]:
    """The warnings that need no map."""
    used = {ability for s in domain.skills.values() for p in s.takes for ability in p.can}
    for name, entry in domain.classes.declared.items():
        for ability in sorted((entry.can or set()) - used - set(Ability)):
            hint = suggestion(ability, {*used, *Ability})
            yield f"{name} can {ability}, but no skill takes a thing that can.{hint}"
    said: dict[str, str] = {}
    for skill in domain.skills.values():
        for phrase in skill.says:
            other = said.setdefault(slug(phrase), skill.verb)
            if other != skill.verb:
                yield f'{skill.verb}: "{phrase}" also asks for {other}.'
    for skill in domain.site_skills:
        yield from _likely_slips(skill)


def _likely_slips(skill: Skill) -> Iterator[str]:
    parts = walk(skill.needs) if skill.needs else ()
    needs = [part for part in parts if isinstance(part, Fact)]
    if not any(need.predicate in (Predicate.NEAR, Predicate.HOLDING) for need in needs):
        example = f"near({skill.takes[-1].name})"
        yield f"{skill.verb} works from anywhere. If the robot must go there, it needs {example}."
    named = {name for atom in skill.gives for name in atom.names}
    if skill.needs:
        named.update(names(skill.needs))
    for parameter in skill.takes:
        if parameter.name not in named:
            yield f"{skill.verb} takes {parameter.name}, but needs and gives nothing of it."


def map_warnings(scene: Scene) -> Iterator[str]:
    """The site's declarations that come to nothing in a scene, each with its cause."""
    yield from _misspelt(scene)
    unlocked = scene.copy()
    for node in scene:
        if State.LOCKED in node.states:
            unlocked.gain(node.id, State.UNLOCKED)
    for skill in scene.domain.site_skills:
        cause = _why_unusable(scene, skill)
        if cause and _why_unusable(unlocked, skill):
            yield f"{skill.verb} can never be used here: {cause}"


def _why_unusable(scene: Scene, skill: Skill) -> str | None:
    """Why the planner could not meet a skill's needs. A search that is cut short proves nothing."""
    for parameter in skill.takes:
        if not scene.fitting(parameter):
            return f"for {parameter.name}, {_why_none_fits(scene, parameter)}"
    planner = AbstractPlanner(Affordances(scene))
    try:
        planner.first_achievable(scene, planner.table.ground(skill, {}))
    except NoPlanError as error:
        return (
            None if planner.table.narrowed or isinstance(error, PlanningLimitError) else str(error)
        )
    return None


def _misspelt(scene: Scene) -> Iterator[str]:
    """A site may serve several maps, so a name that one lacks is doubted only beside a twin."""
    classes = scene.domain.classes
    strangers = {node.cls for node in scene if node.cls not in classes.declared}
    spots = {word for node in scene if node.kind is not Kind.OBJECT for word in (node.id, node.cls)}
    for name, entry in classes.declared.items():
        hint = suggestion(name, strangers)
        if hint and not matching(Selector((name,)), scene):
            yield f"classes: the map has no {name}.{hint}"
        for spot in entry.kept:
            hint = suggestion(spot, spots)
            if hint and not matching(Selector((spot,)), scene):
                yield f"classes: {name}: kept: the map has no {spot}.{hint}"


def _why_none_fits(scene: Scene, parameter: Parameter) -> str:
    if others := scene.fitting(replace(parameter, kinds=frozenset(Kind))):
        wanted = " or ".join(sorted(parameter.kinds))
        moved = " Only objects are held or moved." if wanted == Kind.OBJECT else ""
        return f"{others[0].id} will not do: it is no {wanted}.{moved}"
    if parameter.cls and parameter.cls in scene and scene[parameter.cls].cls != parameter.cls:
        return f"{parameter.cls} is an id. Name its class, {scene[parameter.cls].cls}."
    words = {word for node in scene for word in (node.cls, *node.can)}
    unknown = {parameter.cls or "", *parameter.can} - words
    hint = suggestion(max(unknown), words) if unknown else ""
    return f"the map has no {parameter.wanted}.{hint}"
