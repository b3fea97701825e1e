"""`lookplangraph run`: follows one instruction, in a session that ends with it."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from lookplangraph.cli import options
from lookplangraph.cli.keyboard import ActionConfirmer
from lookplangraph.cli.session_options import SessionOptions, show_rules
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
from lookplangraph.events import Event, Noted, Understood
from lookplangraph.planners.base import Outcome
from lookplangraph.report import check_destination, write_replay
from lookplangraph.scene.messages import plainly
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
    if report:
        check_destination(report)
    confirmer = ActionConfirmer()
    session = session_options.open_session(
        scene, agent_options, standing=False, ask=confirmer.ask, dry_run=dry_run
    )
    show_rules(session.site, stderr=as_json)
    text = instruction if goal is None else f"{instruction}\ngoal: {goal}"
    recorder, narrator = Recorder(imagined=dry_run), Narrator()

    def on_event(event: Event) -> None:
        confirmer.on_event(event)
        if report:
            recorder(event)
        # A dry run shows how the instruction was understood, and none of its imagined steps.
        is_worth_showing = not dry_run or isinstance(event, Understood | Noted)
        if is_worth_showing and (session_options.confirm or not as_json):
            narrator(event)

    signals = Signals()
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        if dry_run:
            with session:
                episode = session.rehearse(text, on_event)
        else:
            with signals, session:
                session.listen(on_event)
                turn = session.say(text)
                signals.wait(until=lambda: turn.episode)
            show_alarms(session.alarms, f"{ACKNOWLEDGE} with this command")
            episode = turn.result()

    if as_json:
        print(episode.model_dump_json())
    elif dry_run:
        show_plan(plainly(str(action), session.site.known) for action in episode.actions)
        say("dry run", episode.message, "bold")
    else:
        show_episode(episode)
        if episode.question:
            say("hint", _HOW_TO_ANSWER, "dim")
    if report:
        write_replay(episode, recorder.finish(episode), report)
        say("replay", str(report), "dim", stderr=as_json)
    # Only `done` gives 0, so a script never takes an answer or a remark for work carried out.
    if episode.outcome is not Outcome.DONE:
        raise typer.Exit(INTERRUPTED if signals.received else 1)
