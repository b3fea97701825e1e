"""`lookplangraph mcp`"""

import threading
from contextlib import ExitStack
from typing import Annotated

from typer import Option

from lookplangraph.cli import options
from lookplangraph.cli.serve import ConsoleAddress, last_words, open_console
from lookplangraph.cli.session_options import SessionOptions
from lookplangraph.cli.signals import Signals
from lookplangraph.errors import InputError, require


def mcp(
    scene: options.MapPath,
    *,
    console: Annotated[
        bool, Option("--console", help="Serve the owner's console too. --confirm implies it.")
    ] = False,
    listening: ConsoleAddress,
    acting: SessionOptions,
    thinking: options.AgentOptions,
) -> None:
    """Offer the robot to an assistant, as an MCP server on standard input and output."""
    require("mcp", "mcp")
    from lookplangraph.frontends.mcp_server import RobotTools

    console = console or acting.confirm
    if not console and listening != ConsoleAddress():
        raise InputError("--host and --port are for the console: add --console.")
    with ExitStack() as stack:
        listener = stack.enter_context(listening.listen()) if console else None
        session = stack.enter_context(acting.session(scene, thinking))
        signals = stack.enter_context(Signals())
        stack.enter_context(last_words(session))
        address = None
        if listener:
            address = stack.enter_context(open_console(session, listener, stderr=True))
        # In a thread, since a signal must stop the robot even while a read of the input blocks.
        server = threading.Thread(target=RobotTools(session, address).server.run, daemon=True)
        with session:
            server.start()
            signals.wait(until=lambda: not server.is_alive())
