"""The domain's text, and the names that PDDL knows our nodes, abilities and states by."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lookplangraph.planners.templates import render
from lookplangraph.scene.domain import BUILT_IN
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, State
from lookplangraph.scene.simulator import TOGGLES

BOOKKEEPING = "then-"
"""How the actions start that stand for nothing the robot does."""
SITE_SKILL = "use-"
"""How those start that stand for a site's own skill. A number and the skill's name follow."""

_GIFTS = {Ability.HEAT: "gives-heat", Ability.COOL: "gives-cold", Ability.WASH: "gives-wash"}
_RESERVED = frozenset(
    """all always and assign at close decrease define domain either end exists forall goto holding
    imply increase inside item lookplangraph maximize minimize node not number object ontop open or
    over preference problem sometime spot start undefined when within
    given joins reaches""".split()
)
_OURS = frozenset("busy finished running traced treated walking".split())
"""The states that the domain has for its bookkeeping."""
_ESCAPE = re.compile(r"-([0-9a-f]{1,5})-")


class SiteAction(NamedTuple):
    """One use of a site's skill, as PDDL text."""

    name: str
    nodes: Sequence[str]
    precondition: str
    effect: str


def can(ability: Ability) -> str:
    return f"can-{_word(ability)}"


def is_in(state: State) -> str:
    return f"is-{_word(state)}" + ("-state" if state in _OURS or state.endswith("_state") else "")


def _word(word: str) -> str:
    """An ability or a state, as part of a predicate's name."""
    return (word if word.isascii() else pddl_name(word)).replace("_", "-")


def site_predicates(scene: Scene) -> list[str]:
    """Those for the abilities and states that a site adds."""
    named = {*scene.domain.abilities.values(), *(ability for n in scene for ability in n.can)}
    states = [state for state in scene.domain.states.values() if state not in set(State)]
    return [*map(can, sorted(named - set(Ability))), *map(is_in, states)]


def pddl_name(node_id: str) -> str:
    """An id as it is, or escaped if PDDL would misread it. No id has a hyphen, so none clashes."""
    if re.fullmatch("[a-z][a-z0-9_]*", node_id) and node_id not in _RESERVED:
        return node_id
    return "id-" + re.sub("[^a-z0-9_]", lambda found: f"-{ord(found[0]):x}-", node_id)


def node_id(name: str) -> str:
    """The inverse of `pddl_name`. Any other spelling is read as a scene file's would be."""
    if name.startswith("id-"):
        name = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), name.removeprefix("id-"))
    return slug(name)


def domain_text(
    scene: Scene | None = None,
    constants: str = "",
    stages: Sequence[str] = (),
    skills: Sequence[SiteAction] = (),
) -> str:
    """The domain, with what a scene's doors, people and site add.

    A goal's earlier stages and a site's skills become actions, whose nodes must be `constants`.
    """
    switches = [
        (
            verb.replace("_", "-"),
            can(ability),
            is_in(state),
            is_in(state.opposite),
            [(can(t.ability), _GIFTS[t.ability]) for t in BUILT_IN.treatments if t.by is verb],
        )
        for verb, (ability, state) in TOGGLES.items()
    ]
    treatments = [
        (_GIFTS[t.ability], is_in(t.state), is_in(t.state.opposite)) for t in BUILT_IN.treatments
    ]
    text = render(
        "baselines/pddl/domain.jinja",
        switches=switches,
        treatments=treatments,
        doors=bool(scene and scene.doors),
        people=bool(scene and scene.people),
        predicates=site_predicates(scene) if scene else (),
        constants=constants,
        stages=stages,
        skills=skills,
    )
    return text + "\n"
