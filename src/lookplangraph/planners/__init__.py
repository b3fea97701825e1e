"""The planners, which choose the robot's actions, and their names on the command line.

Start at `base.py`, which has the class that planners extend, and what one is given and returns.
`goal/` is the planner for robots, which plans in code. `paper/` and `baselines/` ask a language
model, and share `model_driven.py` and `templates.py`. `stocktaking.py` is a planner for one job.

Two modules put the goal planner's regression to other uses. `repair.py` adds the steps that another
planner leaves out, and `site_check.py` finds the skills of a site that could never be used.
"""

import re
from collections.abc import Mapping

from lookplangraph.errors import InputError, suggestion
from lookplangraph.imports import import_named
from lookplangraph.planners.base import Planner

NUMBER = "a whole number"
"""Among the values of an option, it stands for any such number."""

PLANNERS = {
    "goal": "lookplangraph.planners.goal:GoalPlanner",
    "lookplangraph": "lookplangraph.planners.paper:PaperPlanner",
    "llm-as-planner": "lookplangraph.planners.baselines.llm_as_planner:LlmAsPlanner",
    "llm+p": "lookplangraph.planners.baselines.llm_p:LlmPlusP",
    "sayplan": "lookplangraph.planners.baselines.sayplan:SayPlan",
    "sayplan-lite": "lookplangraph.planners.baselines.sayplan:SayPlanLite",
    "react": "lookplangraph.planners.baselines.react:ReAct",
}


def find_planner(name: str) -> type[Planner]:
    """The class of a built-in planner by its name, or of a user's own by `module:Class`."""
    path = PLANNERS.get(name.lower(), name)
    if ":" not in path:
        hint = suggestion(name, PLANNERS) or f" Use {', '.join(PLANNERS)} or module:Class."
        raise InputError(f"There is no planner {name}.{hint}")
    found = import_named(path)
    if not (isinstance(found, type) and issubclass(found, Planner)):
        raise InputError(f"{name} is not a subclass of lookplangraph.Planner.")
    return found


def check_options(planner: type[Planner], options: Mapping[str, str]) -> None:
    """Raise `InputError` for an option that a planner lacks, or a value that it does not take."""
    for name, value in options.items():
        if name not in planner.choices:
            known = ", ".join(planner.choices) or "none"
            raise InputError(f"This planner has no option {name}. It has: {known}.")
        choices = planner.choices[name]
        is_number = re.fullmatch(r"[0-9]{1,9}", str(value)) is not None
        is_listed = value in choices and value != NUMBER
        if not (is_listed or (is_number and NUMBER in choices)):
            raise InputError(f"The option {name} takes {' or '.join(choices)}.")
