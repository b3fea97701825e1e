"""`lookplangraph run`"""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from lookplangraph.api import PERFECT, Agent, Interrupted
from lookplangraph.cli import acting, options
from lookplangraph.cli.maps import open_map
from lookplangraph.cli.report import ReportPath
from lookplangraph.cli.terminal import say, show_episode, show_event, show_plan
from lookplangraph.conversation import Conversation
from lookplangraph.environments.base import Environment
from lookplangraph.environments.graph import GraphWorld
from lookplangraph.environments.photos import PhotoWorld
from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.events import Event, Listener, Noted, Understood
from lookplangraph.memory.store import LastingMemory
from lookplangraph.planners.base import Outcome
from lookplangraph.report import check_destination, write_replay
from lookplangraph.scene.graph import Scene
from lookplangraph.tracing.recorder import Recorder


def run(
    scene: Annotated[Path, typer.Argument(help="The map, which may be out of date.")],
    instruction: Annotated[str, typer.Argument(help="What to do, in everyday words.")] = "",
    world: options.World = None,
    photos: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Pictures named after the map's assets.")
    ] = None,
    goal: Annotated[
        str | None, typer.Option(help="A goal to plan for, in place of an instruction.")
    ] = None,
    robot: options.RobotSpec = None,
    memory: options.MemoryPath = None,
    rule: options.RuleTexts = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the goal and the plan, and do nothing.")
    ] = False,
    confirm: options.Confirm = False,
    skill_timeout: options.SkillTimeout = None,
    planner: options.PlannerName = "goal",
    model: options.ModelSpec = None,
    vision: options.VisionSpec = None,
    base_url: options.BaseUrl = None,
    max_steps: options.MaxSteps = None,
    option: options.PlannerOptions = None,
    no_cache: options.NoCache = False,
    as_json: options.AsJson = False,
    report: ReportPath = None,
) -> None:
    """Follow an instruction in a scene."""
    acting.check_sources(robot, skill_timeout, world, photos)
    if report:
        check_destination(report)
    scene_map = open_map(scene)
    truth = open_map(world) if world else None
    environment = _environment(scene_map, truth, photos, vision)
    agent = Agent(
        planner,
        model=model,
        vision=vision,
        base_url=base_url,
        max_steps=max_steps,
        options=options.parse_options(option),
        cache=not no_cache,
    )
    conversation = Conversation(
        agent, scene_map, environment, LastingMemory(memory), resume=robot is not None
    )
    for sentence in rule or ():
        conversation.add_rule(sentence)
    output = _Output(as_json, report)
    if dry_run:
        listener = output.recording(None if as_json else _show_intent, imagined=True)
        output.finish(conversation.rehearse(instruction, goal, listener), _show_rehearsal)
    if robot is not None:
        conversation.environment = acting.connect(robot, skill_timeout)
    conversation.on_event = None if as_json else show_event
    if confirm:
        acting.Confirmation(conversation)
    conversation.on_event = output.recording(conversation.on_event)
    try:
        with acting.stopping_on_signals(), redirect_stdout(sys.stderr if as_json else sys.stdout):
            episode = conversation.follow(instruction, goal)
    except Interrupted as interruption:
        output.finish(interruption.episode, show_episode, acting.INTERRUPTED)
    output.finish(episode, show_episode)


def _show_intent(event: Event) -> None:
    if isinstance(event, Understood | Noted):
        show_event(event)


def _show_rehearsal(episode: Episode) -> None:
    show_plan(episode)
    say("dry run", episode.message, "bold")


@dataclass
class _Output:
    as_json: bool
    report: Path | None
    recorder: Recorder | None = None

    def recording(self, listener: Listener | None, *, imagined: bool = False) -> Listener | None:
        self.recorder = Recorder(listener, imagined=imagined) if self.report else None
        return self.recorder or listener

    def finish(
        self, episode: Episode, show: Callable[[Episode], None], failure: int = 1
    ) -> NoReturn:
        if self.as_json:
            print(episode.model_dump_json())
        else:
            show(episode)
        if self.report and self.recorder:
            write_replay(episode, self.recorder.finish(episode), self.report)
            say("replay", str(self.report), "dim", stderr=self.as_json)
        raise typer.Exit(0 if episode.outcome is Outcome.DONE else failure)


def _environment(
    scene_map: Scene, truth: Scene | None, photos: Path | None, vision: str | None
) -> Environment:
    if photos is None:
        return GraphWorld(truth or scene_map)
    if vision != PERFECT:
        return PhotoWorld(photos, scene_map, truth)
    if truth is None:
        raise InputError("--vision perfect reads the true graph: add --world, or drop --photos.")
    return GraphWorld(truth)
