"""`lookplangraph mcp`: opens a session for the MCP server in `frontends/mcp_server.py`."""

import threading
from contextlib import ExitStack
from typing import Annotated

from typer import Option

from lookplangraph.cli import options
from lookplangraph.cli.serve import ConsoleAddress, open_console
from lookplangraph.cli.service import in_service
from lookplangraph.cli.session_options import SessionOptions
from lookplangraph.errors import InputError, require


def mcp(
    scene: options.MapPath,
    *,
    console: Annotated[
        bool, Option("--console", help="Serve the owner's console too. --confirm implies it.")
    ] = False,
    address: ConsoleAddress,
    session_options: SessionOptions,
    agent_options: options.AgentOptions,
) -> None:
    """Offer the robot to an assistant, as an MCP server on standard input and output."""
    require("mcp", "mcp")
    from lookplangraph.frontends.mcp_server import RobotTools

    console = console or session_options.confirm
    if not console and address != ConsoleAddress():
        raise InputError("--host and --port are for the console: add --console.")
    with ExitStack() as stack:
        listener = stack.enter_context(address.listen()) if console else None
        session = session_options.open_session(scene, agent_options)
        signals = stack.enter_context(in_service(session))
        console_url = None
        if listener:
            console_url = stack.enter_context(open_console(session, listener, stderr=True))
        # In a thread, since a signal must stop the robot even while a read of the input blocks.
        server = threading.Thread(target=RobotTools(session, console_url).server.run, daemon=True)
        server.start()
        signals.wait(until=lambda: not server.is_alive())
