"""The domain's text, and the names that PDDL knows our nodes, abilities and states by."""

import re
from collections.abc import Sequence

from lookplangraph.planners.prompts import render
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, State
from lookplangraph.scene.simulator import SETS, TREATMENTS

BOOKKEEPING = "then-"
"""How the actions start that stand for nothing the robot does."""

_GIFTS = {Ability.HEAT: "gives-heat", Ability.COOL: "gives-cold", Ability.WASH: "gives-wash"}
_RESERVED = frozenset(
    """all always and assign at close decrease define domain either end exists forall goto holding
    imply increase inside item lookplangraph maximize minimize node not number object ontop open or
    over preference problem sometime spot start undefined when within""".split()
)
_ESCAPE = re.compile(r"-([0-9a-f]{1,5})-")


def can(ability: Ability) -> str:
    return f"can-{ability}"


def is_in(state: State) -> str:
    return f"is-{state}".replace("_", "-")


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


def domain_text(constants: str = "", stages: Sequence[str] = ()) -> str:
    """The domain. A goal's earlier stages become actions, whose nodes must be `constants`."""
    switches = [
        (
            verb.replace("_", "-"),
            can(ability),
            is_in(state),
            is_in(state.opposite),
            [(can(kind), _GIFTS[kind]) for kind, (start, _) in TREATMENTS.items() if start is verb],
        )
        for verb, (ability, state) in SETS.items()
    ]
    treatments = [
        (_GIFTS[kind], is_in(s), is_in(s.opposite)) for kind, (_, s) in TREATMENTS.items()
    ]
    values = {"switches": switches, "treatments": treatments}
    return (
        render("baselines/pddl/domain.jinja", constants=constants, stages=stages, **values) + "\n"
    )
