"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from lookplangraph.errors import InputError
from lookplangraph.planners import PLANNERS

PlannerName = Annotated[
    str, Option("--planner", metavar="NAME", help=f"{', '.join(PLANNERS)}, or your module:Class.")
]
ModelSpec = Annotated[
    str | None,
    Option(
        "--model", metavar="SPEC", help="Language model: local:HUB_ID_OR_FOLDER or openai:NAME."
    ),
]
VisionSpec = Annotated[
    str | None,
    Option("--vision", metavar="SPEC", help="Vision model, or `perfect` to read the true graph."),
]
BaseUrl = Annotated[
    str | None, Option("--base-url", metavar="URL", help="The server of the openai: models.")
]
MaxSteps = Annotated[
    int | None, Option("--max-steps", min=1, help="The most decisions in an episode.")
]
PlannerOptions = Annotated[
    list[str] | None,
    Option("--option", metavar="NAME=VALUE", help="A planner's own option. May be repeated."),
]
World = Annotated[Path | None, Option(metavar="SCENE", help="The true world. By default, the map.")]
ROBOT_FORMS = "module:Class, file.py:Class, http://HOST:PORT or pyrobosim:WORLD.yaml."
RobotSpec = Annotated[str | None, Option("--robot", metavar="ROBOT", help=ROBOT_FORMS)]
SkillTimeout = Annotated[
    float | None,
    Option("--skill-timeout", metavar="SECONDS", help="In place of the robot's own limit."),
]
RuleTexts = Annotated[
    list[str] | None,
    Option("--rule", metavar="TEXT", help='Such as "stay out of the bedroom". May be repeated.'),
]
MemoryPath = Annotated[
    Path | None, Option("--memory", metavar="FILE", help="Keeps what is learned between runs.")
]
Confirm = Annotated[bool, Option("--confirm", help="Show the plan, and ask before acting.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither reuse nor store models' replies.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON alone on standard output.")]


def parse_options(options: list[str] | None) -> dict[str, str]:
    parsed = {}
    for option in options or ():
        name, equals, value = option.lower().partition("=")
        if not equals:
            raise InputError(f"Write --option {option} as NAME=VALUE.")
        parsed[name.strip()] = value.strip()
    return parsed
