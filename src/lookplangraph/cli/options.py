"""The options that several commands share.

Options that always come together are the fields of a dataclass. A command takes such a group as
one parameter, and `with_groups_expanded` turns each field into a flag.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from lookplangraph.agent import Agent
from lookplangraph.cli.terminal import say
from lookplangraph.errors import InputError
from lookplangraph.models import is_served
from lookplangraph.planners import PLANNERS

MapPath = Annotated[Path, Argument(help="The map, which may be out of date.")]
SitePath = Annotated[
    Path | None,
    Option("--site", metavar="FILE", help="The site's own states, classes and skills."),
]
VisionSpec = Annotated[
    str | None,
    Option(
        "--vision",
        metavar="SPEC",
        help="`embedded`, a model as for --model, or `perfect` to read the true graph.",
    ),
]
BaseUrl = Annotated[
    str | None, Option("--base-url", metavar="URL", help="The server of the openai: models.")
]
SkillTimeout = Annotated[
    float | None,
    Option("--skill-timeout", metavar="SECONDS", help="In place of the robot's own limit."),
]
RuleTexts = Annotated[
    list[str] | None,
    Option("--rule", metavar="TEXT", help='Such as "stay out of the bedroom". May be repeated.'),
]
PlannerOptions = Annotated[
    list[str] | None,
    Option("--option", metavar="NAME=VALUE", help="A planner's own option. May be repeated."),
]
GoldGoals = Annotated[bool, Option("--gold-goals", help="Give the planner each task's goal.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither reuse nor store models' replies.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON alone on standard output.")]
ReportPath = Annotated[
    Path | None, Option("--report", metavar="FILE", help="Write a replay of the run, as HTML.")
]


def named_values(options: list[str] | None) -> dict[str, str]:
    """Parse the `NAME=VALUE` texts of `--option` into a dictionary."""
    values = {}
    for option in options or ():
        name, equals, value = option.lower().partition("=")
        if not equals:
            raise InputError(f"Write --option {option} as NAME=VALUE.")
        values[name.strip()] = value.strip()
    return values


def warn_of_unused_server(base_url: str | None, *specs: str | None) -> None:
    """Warn of a `--base-url` that no model uses, or an embedded one might run in its place."""
    if base_url and not any(map(is_served, specs)):
        text = "--base-url is not used, since no model is named as openai:NAME."
        say("warning", text, "yellow", stderr=True)


@dataclass(frozen=True)
class AgentOptions:
    """The options that choose the planner and its models."""

    planner: Annotated[
        str, Option(metavar="NAME", help=f"{', '.join(PLANNERS)}, or your module:Class.")
    ] = "goal"
    model: Annotated[
        str | None,
        Option(metavar="SPEC", help="Language model: local:HUB_ID_OR_FOLDER or openai:NAME."),
    ] = None
    vision: VisionSpec = None
    base_url: BaseUrl = None
    max_steps: Annotated[int | None, Option(min=1, help="The most decisions in an episode.")] = None
    option: PlannerOptions = None
    search_limit: Annotated[
        int | None,
        Option(min=1, metavar="LOOKS", help="The most looks that the goal planner searches with."),
    ] = None
    no_cache: NoCache = False

    def __post_init__(self) -> None:
        warn_of_unused_server(self.base_url, self.model, self.vision)

    def settings(self) -> dict[str, Any]:
        """The arguments that `Agent` and a benchmark's `Settings` both take."""
        options = named_values(self.option)
        if self.search_limit is not None:
            options.setdefault("looks", str(self.search_limit))
        return {
            "planner": self.planner,
            "model": self.model,
            "vision": self.vision,
            "base_url": self.base_url,
            "max_steps": self.max_steps,
            "options": options,
        }

    def agent(self) -> Agent:
        """The agent that these options describe."""
        return Agent(**self.settings(), cache=not self.no_cache)


@dataclass(frozen=True)
class TaskSelection:
    """The options that choose which of a suite's tasks a benchmark plays."""

    tag: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only tasks with this tag, such as dev. May be repeated."),
    ] = None
    exclude_tag: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="No task with this tag, such as unimplied. May be repeated."),
    ] = None
    base: Annotated[
        Path | None, Option(metavar="FILE", help="The base graph of the paper's authors' tasks.")
    ] = None
    sample: Annotated[
        int | None, Option(min=1, metavar="N", help="Draw this many tasks from a suite.")
    ] = None
    seed: Annotated[int, Option(help="Decides the sample and the stale maps.")] = 0
    archive: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A suite's source, in place of a download. May be repeated."),
    ] = None

    def settings(self) -> dict[str, Any]:
        """These options as arguments of a benchmark's `Settings`."""
        return {
            "tags": tuple(self.tag or ()),
            "excluded_tags": tuple(self.exclude_tag or ()),
            "base": self.base and str(self.base),
            "sample": self.sample,
            "seed": self.seed,
        }


def with_groups_expanded(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command for Typer, which knows nothing of groups of options.

    In the wrapper's signature, the fields of each dataclass parameter stand in its place. The
    wrapper gathers their values into the dataclass again before it calls the command.
    """
    parameters: list[inspect.Parameter] = []
    groups: dict[str, Any] = {}
    for name, parameter in inspect.signature(command).parameters.items():
        if is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            parameters.extend(inspect.signature(groups[name]).parameters.values())
        else:
            parameters.append(parameter)

    def call(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in fields(group)})
        command(**values)

    by_keyword = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in parameters]
    vars(call)["__signature__"] = inspect.Signature(by_keyword)
    call.__name__, call.__doc__ = command.__name__, command.__doc__
    return call
