"""`lookplangraph serve`"""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from lookplangraph.cli import options
from lookplangraph.cli.session_options import SessionOptions
from lookplangraph.cli.signals import Signals
from lookplangraph.cli.terminal import say, show_alarms
from lookplangraph.episode import Episode
from lookplangraph.errors import require
from lookplangraph.events import Ended, Event
from lookplangraph.planners.base import Outcome
from lookplangraph.robots.http.messages import token_from_environment
from lookplangraph.robots.http.server import check_exposure
from lookplangraph.session import Session, Turn

SIMULATED_PACE = 0.6
"""The seconds that a simulated action takes, so that it can be watched and stopped."""
MapFiles = tuple[Path, Path | None]
"""The scene file that the console may correct, and the site's own file."""


@dataclass(frozen=True)
class ConsoleAddress:
    """Where the console is served."""

    host: Annotated[str, Option(help="Any but loopback needs a token.")] = "127.0.0.1"
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8780

    def listen(self) -> socket.socket:
        """Take the port, which comes before loading a robot or a model."""
        check_exposure(self.host, token_from_environment())
        require("starlette", "serve")
        require("uvicorn", "serve")
        from lookplangraph.frontends.console.server import listen

        return listen(self.host, self.port)


def serve(
    scene: options.MapPath,
    *,
    listening: ConsoleAddress,
    pace: Annotated[
        float | None,
        Option(min=0, max=60, metavar="SECONDS", help="A pause before each simulated action."),
    ] = None,
    acting: SessionOptions,
    thinking: options.AgentOptions,
) -> None:
    """Serve the operator's console. The token is read from LOOKPLANGRAPH_ROBOT_TOKEN."""
    if pace is None:
        pace = 0.0 if acting.robot else SIMULATED_PACE
    with (
        listening.listen() as listener,
        acting.session(scene, thinking, pace) as session,
    ):
        run_console(session, listener, editable=(scene, acting.site))


def run_console(
    session: Session,
    listener: socket.socket,
    suggestion: str = "",
    editable: MapFiles | None = None,
) -> None:
    """Until Ctrl-C. The robot is stopped first, and then the server."""
    with (
        Signals() as signals,
        last_words(session),
        open_console(session, listener, suggestion, editable),
        session,
    ):
        signals.wait()


@contextmanager
def open_console(
    session: Session,
    listener: socket.socket,
    suggestion: str = "",
    editable: MapFiles | None = None,
    *,
    stderr: bool = False,
) -> Iterator[str]:
    """Serves while the block lasts, and gives the address."""
    from lookplangraph.frontends.console.map_routes import MapRoutes
    from lookplangraph.frontends.console.routes import Console
    from lookplangraph.frontends.console.server import address_of, serving

    address = address_of(listener)
    editor = MapRoutes(*editable) if editable else None
    with serving(Console(session, token_from_environment(), suggestion, editor), listener):
        say("serving", f"the console at {address}", "bold green", stderr=stderr)
        yield address


@contextmanager
def last_words(session: Session) -> Iterator[None]:
    """At the end, no one may be left to read elsewhere what the robot holds or has left on."""
    latest: list[Episode] = []

    def hear(turn: Turn, event: Event) -> None:
        if isinstance(event, Ended) and turn.record.started:
            latest[:] = [event.episode]

    session.listeners.append(hear)
    yield
    if latest and latest[0].outcome is Outcome.CANCELLED:
        say("cancelled", latest[0].message, "bold yellow", stderr=True)
    show_alarms(session.alarms)
