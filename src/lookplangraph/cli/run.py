"""`lookplangraph run`"""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from lookplangraph.cli import options
from lookplangraph.cli.maps import open_map
from lookplangraph.cli.session_options import Confirmation, SessionOptions, store_beside
from lookplangraph.cli.signals import Signals
from lookplangraph.cli.terminal import (
    ACKNOWLEDGE,
    INTERRUPTED,
    Narrator,
    say,
    show_alarms,
    show_episode,
    show_plan,
)
from lookplangraph.episode import Episode
from lookplangraph.events import Event, Listener, Noted, Understood
from lookplangraph.planners.base import Outcome
from lookplangraph.report import check_destination, write_replay
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.messages import plainly
from lookplangraph.session import Session
from lookplangraph.tracing.recorder import Recorder


def run(
    scene: options.MapPath,
    instruction: Annotated[str, typer.Argument(help="What to do, in everyday words.")] = "",
    *,
    goal: Annotated[
        str | None, typer.Option(help="A goal to plan for, in place of an instruction.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the goal and the plan, and do nothing.")
    ] = False,
    acting: SessionOptions,
    thinking: options.AgentOptions,
    as_json: options.AsJson = False,
    report: options.ReportPath = None,
) -> None:
    """Follow an instruction in a scene."""
    acting.check()
    if report:
        check_destination(report)
    scene_map = open_map(scene, acting.site)
    environment = acting.simulated(scene_map, thinking.vision)
    agent, output = thinking.agent(), _Output(as_json, report)
    site = acting.open_site(scene_map, _store(scene, acting), scratch=dry_run)
    text = instruction if goal is None else f"{instruction}\ngoal: {goal}"
    if dry_run:
        listener = output.recording(None if as_json else _show_intent, imagined=True)
        with Session(site, agent=agent, standing=False) as session:
            output.finish(session.rehearse(text, listener), partial(_show_rehearsal, site.known))
    environment = acting.connect() or environment
    confirmation = Confirmation()
    listener = output.recording(None if as_json and not acting.confirm else Narrator())
    with (
        Signals() as signals,
        redirect_stdout(sys.stderr if as_json else sys.stdout),
        Session(
            site, environment, agent, confirm=acting.confirm and confirmation.ask, standing=False
        ) as session,
    ):
        for hear in filter(None, [confirmation.hear, listener]):
            session.listen(hear)
        turn = session.say(text)
        signals.wait(until=lambda: turn.episode)
    show_alarms(site.safety.alarms, f"{ACKNOWLEDGE} with this command")
    output.finish(turn.result(), show_episode, INTERRUPTED if signals.received else 1)


def _store(scene: Path, acting: SessionOptions) -> Path | None:
    """The rules that a robot was given at its console bind it here too."""
    beside = store_beside(scene)
    return acting.memory or (beside if acting.robot and beside.exists() else None)


def _show_intent(event: Event) -> None:
    if isinstance(event, Understood | Noted):
        Narrator()(event)


def _show_rehearsal(scene: Scene, episode: Episode) -> None:
    show_plan(plainly(str(action), scene) for action in episode.actions)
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
