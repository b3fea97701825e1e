"""The options that several commands share."""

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
