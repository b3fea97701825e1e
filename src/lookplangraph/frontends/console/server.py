"""Serves the console from a thread of its own, so that signals stay with the program."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from lookplangraph.errors import SetupError
from lookplangraph.frontends.console.routes import Console


def listen(host: str, port: int) -> socket.socket:
    """Open a port, or raise `SetupError`. Port 0 takes any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise SetupError(f"Cannot serve on {host}, port {port}: {error.strerror}.") from None


def address_of(listener: socket.socket) -> str:
    """The URL to give to a person. For a socket on all interfaces, it has this computer's name."""
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    if ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{port}"


@contextmanager
def serving(console: Console, listener: socket.socket) -> Iterator[None]:
    """Answer the requests that come to a socket, for as long as the block lasts."""
    config = uvicorn.Config(
        console.app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=2
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()
