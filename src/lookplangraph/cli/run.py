"""`lookplangraph run`: follows one instruction, in a session that ends with it."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.cli import options
from lookplangraph.cli.keyboard import ActionConfirmer
from lookplangraph.cli.map_files import open_map
from lookplangraph.cli.session_options import SessionOptions, show_rules, store_beside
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
from lookplangraph.scene.messages import plainly
from lookplangraph.session import Session
from lookplangraph.tracing.recorder import Recorder

_HOW_TO_ANSWER = "`run` takes no answer. Say it again more exactly, or use `chat`, which does."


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
    session_options: SessionOptions,
    agent_options: options.AgentOptions,
    as_json: options.AsJson = False,
    report: options.ReportPath = None,
) -> None:
    """Follow an instruction in a scene."""
    session_options.check()
    if report:
        check_destination(report)
    scene_map = open_map(scene, session_options.site)
    simulated_world = session_options.simulated_world(scene_map, agent_options.vision)
    agent = agent_options.agent()
    store_file = _store_file(scene, session_options)
    site = session_options.open_site(scene_map, store_file, scratch=dry_run)
    show_rules(site, stderr=as_json)
    text = instruction if goal is None else f"{instruction}\ngoal: {goal}"
    recorder = Recorder(imagined=dry_run) if report else None

    was_interrupted = False
    if dry_run:
        listener = _each_of(recorder, None if as_json else _show_reading)
        with Session(site, agent=agent, standing=False) as session:
            episode = session.rehearse(text, listener)
    else:
        environment = session_options.connect_robot() or simulated_world
        confirmer = ActionConfirmer()
        confirm = confirmer.ask if session_options.confirm else False
        narrator = Narrator() if session_options.confirm or not as_json else None
        with (
            Signals() as signals,
            redirect_stdout(sys.stderr if as_json else sys.stdout),
            Session(site, environment, agent, confirm=confirm, standing=False) as session,
        ):
            session.listen(_each_of(confirmer.on_event, recorder, narrator))
            turn = session.say(text)
            signals.wait(until=lambda: turn.episode)
        show_alarms(session.alarms, f"{ACKNOWLEDGE} with this command")
        episode, was_interrupted = turn.result(), signals.received

    if as_json:
        print(episode.model_dump_json())
    elif dry_run:
        show_plan(plainly(str(action), site.known) for action in episode.actions)
        say("dry run", episode.message, "bold")
    else:
        show_episode(episode)
        if episode.question:
            say("hint", _HOW_TO_ANSWER, "dim")
    if report and recorder:
        write_replay(episode, recorder.finish(episode), report)
        say("replay", str(report), "dim", stderr=as_json)
    raise typer.Exit(_exit_status(episode, was_interrupted))


def _store_file(scene: Path, session_options: SessionOptions) -> Path | None:
    """A robot's store is used if it exists, so that the rules from its console bind this run."""
    if session_options.memory:
        return session_options.memory
    beside = store_beside(scene)
    return beside if session_options.robot and beside.exists() else None


def _each_of(*listeners: Listener | None) -> Listener:
    """One listener that passes each event to all of those that are given."""

    def pass_on(event: Event) -> None:
        for listener in listeners:
            if listener is not None:
                listener(event)

    return pass_on


def _show_reading(event: Event) -> None:
    """A dry run shows how the instruction was understood, and none of its imagined steps."""
    if isinstance(event, Understood | Noted):
        Narrator()(event)


def _exit_status(episode: Episode, was_interrupted: bool) -> int:
    """Only `done` gives 0, so a script never takes an answer or a remark for work carried out."""
    if episode.outcome is Outcome.DONE:
        return 0
    return INTERRUPTED if was_interrupted else 1
