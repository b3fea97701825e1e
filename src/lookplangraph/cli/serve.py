"""`lookplangraph serve`: the operator's console, which `demo` and `mcp` can open too."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from lookplangraph.cli import options
from lookplangraph.cli.service import in_service
from lookplangraph.cli.session_options import SessionOptions
from lookplangraph.cli.terminal import say
from lookplangraph.errors import require
from lookplangraph.robots.http.messages import token_from_environment
from lookplangraph.robots.http.server import check_exposure
from lookplangraph.session import Session

SIMULATED_PACE = 0.6
"""The seconds that a simulated action takes, so that it can be watched and stopped."""
MapFiles = tuple[Path, Path | None]
"""The scene file that the console may correct, and the site's own file."""


@dataclass(frozen=True)
class ConsoleAddress:
    """The options that say where the console is served."""

    host: Annotated[str, Option(help="Any but loopback needs a token.")] = "127.0.0.1"
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8780

    def listen(self) -> socket.socket:
        """Open the port. Do this before loading a robot or a model, as it may fail at once."""
        check_exposure(self.host, token_from_environment())
        require("starlette", "serve")
        require("uvicorn", "serve")
        from lookplangraph.frontends.console.server import listen

        return listen(self.host, self.port)


def serve(
    scene: options.MapPath,
    *,
    address: ConsoleAddress,
    pace: Annotated[
        float | None,
        Option(min=0, max=60, metavar="SECONDS", help="A pause before each simulated action."),
    ] = None,
    session_options: SessionOptions,
    agent_options: options.AgentOptions,
) -> None:
    """Serve the operator's console. The token is read from LOOKPLANGRAPH_ROBOT_TOKEN."""
    if pace is None:
        pace = 0.0 if session_options.robot else SIMULATED_PACE
    with address.listen() as listener:
        session = session_options.open_session(scene, agent_options, pace=pace)
        run_console(session, listener, editable=(scene, session_options.site))


def run_console(
    session: Session,
    listener: socket.socket,
    suggestion: str = "",
    editable: MapFiles | None = None,
) -> None:
    """Serve the console until a signal comes. `suggestion` is a request to offer in its box."""
    with in_service(session) as signals, open_console(session, listener, suggestion, editable):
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
    """Serve the console while the block lasts, and give its address. It then closes the session."""
    from lookplangraph.frontends.console.map_routes import MapRoutes
    from lookplangraph.frontends.console.routes import Console
    from lookplangraph.frontends.console.server import address_of, serving

    address = address_of(listener)
    editor = MapRoutes(*editable) if editable else None
    with serving(Console(session, token_from_environment(), suggestion, editor), listener):
        say("serving", f"the console at {address}", "bold green", stderr=stderr)
        try:
            yield address
        finally:
            session.close()  # The robot must not move on while the server takes time to stop.
