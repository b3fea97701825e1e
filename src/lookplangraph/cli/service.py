"""What every command that keeps a session open does around its front end.

A command for a new front end needs only this, and a line in `COMMANDS`:

    from lookplangraph.cli import options
    from lookplangraph.cli.service import in_service
    from lookplangraph.cli.session_options import SessionOptions

    def speech(
        scene: options.MapPath, session_options: SessionOptions, agent_options: options.AgentOptions
    ) -> None:
        session = session_options.open_session(scene, agent_options)
        with in_service(session) as signals:
            start_listening(session)  # It calls `session.say` from a thread of its own.
            signals.wait()

Those two groups of options give it `--robot`, `--memory`, `--model` and the rest.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from lookplangraph.cli.session_options import show_rules
from lookplangraph.cli.signals import Signals
from lookplangraph.cli.terminal import Narrator, say, show_alarms, show_episode, show_error
from lookplangraph.episode import Episode
from lookplangraph.errors import LookPlanGraphError
from lookplangraph.events import Ended, Event
from lookplangraph.planners.base import Outcome
from lookplangraph.session import Session, Turn
from lookplangraph.session.queue import TurnListener

_LOADING_SECONDS = 10.0
"""How long an exit waits for models that are being loaded. To exit amid that can crash Python."""


@contextmanager
def in_service(session: Session, *, narrated: bool = False) -> Iterator[Signals]:
    """Keep a session open while the block lasts. The block should wait on the `Signals` given.

    The reader is loaded in the background, so that the first request need not wait for it. However
    the block ends, the robot is stopped, all is saved, and any alarms are printed. So is the ending
    of a task that was cut short. A `narrated` session has each turn printed as it goes.
    """
    last_task: Episode | None = None

    def note_ending(turn: Turn, event: Event) -> None:
        nonlocal last_task
        if isinstance(event, Ended) and turn.record.started:
            last_task = event.episode

    show_rules(session.site, stderr=True)
    session.listeners.append(_narration() if narrated else note_ending)
    loader = threading.Thread(target=_load_reader, args=(session,), daemon=True)
    with Signals() as signals:
        try:
            with session:
                loader.start()
                yield signals
        finally:
            # No one may be left to read elsewhere what the robot holds, or has left on.
            if last_task and last_task.outcome is Outcome.CANCELLED:
                say("cancelled", last_task.message, "bold yellow", stderr=True)
            show_alarms(session.alarms)
            loader.join(_LOADING_SECONDS)


def _narration() -> TurnListener:
    """A listener that prints each turn's events and its ending."""
    narrators: dict[str, Narrator] = defaultdict(Narrator)

    def narrate(turn: Turn, event: Event) -> None:
        if not isinstance(event, Ended):
            narrators[turn.id](event)
            return
        narrators.pop(turn.id, None)
        if isinstance(turn.error, LookPlanGraphError):
            show_error(turn.error)
        else:
            show_episode(event.episode)

    return narrate


def _load_reader(session: Session) -> None:
    try:
        session.agent.load_reader(session.site.known)
    except LookPlanGraphError as error:
        say("warning", f"The reader could not be loaded. {error}", "yellow", stderr=True)
