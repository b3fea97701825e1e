"""Serves any robot over HTTP, for `robot serve`.

A skill starts only with a ticket that this process issued, and each ticket starts at most one. So a
client can safely repeat a request whose reply was lost.
"""

import hmac
import ipaddress
import json
import re
import secrets
import socket
import socketserver
import threading
from contextlib import suppress
from dataclasses import asdict
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from pydantic import ValidationError

from lookplangraph.background import BackgroundCall
from lookplangraph.errors import InputError, SetupError
from lookplangraph.robots.base import CHARGE, SKILLS, Result, Robot, RobotError
from lookplangraph.robots.http.messages import (
    MAX_REQUEST_BYTES,
    TOKEN_VARIABLE,
    CallReply,
    CallRequest,
    RobotDescription,
)
from lookplangraph.robots.proxy import has_skill
from lookplangraph.robots.skill_runner import SkillCall, SkillRunner, describe_error
from lookplangraph.robots.validation import first_error
from lookplangraph.scene.domain import BUILT_IN, Domain

MIN_TOKEN_LENGTH = 16
REMEMBERED_CALLS = 16
POLL_SECONDS = 1.0
"""How long a request waits for its skill before it is answered with `running`."""


class HttpError(Exception):
    """A request that is answered with an HTTP error."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class CallRegistry:
    """Issues tickets, and runs one skill for each. It remembers only the most recent.

    Only the newest ticket can start a skill, and only until a stop. So a request that is still on
    its way cannot start after a later one, or after a stop.
    """

    def __init__(self, runner: SkillRunner) -> None:
        self._runner = runner
        self._calls: dict[str, tuple[CallRequest, BackgroundCall[CallReply]] | None] = {}
        """Each ticket's request and reply, or None if it has started no skill."""
        self._usable_ticket: str | None = None
        self._lock = threading.Lock()

    def issue(self) -> str:
        """Make a new ticket, and void any earlier one that has not been used."""
        with self._lock:
            ticket = self._usable_ticket = secrets.token_urlsafe(16)
            self._calls[ticket] = None
            if len(self._calls) > REMEMBERED_CALLS:
                del self._calls[next(iter(self._calls))]  # The oldest.
            return ticket

    def run(self, ticket: str, request: CallRequest) -> CallReply:
        """Start the skill if the ticket is usable, wait a moment, and say how it stands."""
        with self._lock:
            if ticket not in self._calls:
                message = "The call is unknown: it is old, or the server has been restarted."
                raise HttpError(HTTPStatus.GONE, message)
            if ticket == self._usable_ticket:
                call = self._runner.start(request.skill, *request.args(self._runner.domain))
                self._usable_ticket = None
                self._calls[ticket] = request, BackgroundCall(self._reply_to, call).start()
            started = self._calls[ticket]
        if started is None:
            return CallReply.of(Result.stopped("The call was cancelled."))
        first_request, reply = started
        if request != first_request:
            raise HttpError(HTTPStatus.CONFLICT, "That id was used for another call.")
        if not reply.ended(POLL_SECONDS):
            return CallReply(state="running")
        if error := reply.error:
            message = str(error) if isinstance(error, RobotError) else describe_error(error)
            return CallReply(state="fault", message=message)
        return reply.result()

    def stop(self) -> None:
        """Stop the robot, and void any ticket that has not been used."""
        with self._lock:
            self._usable_ticket = None
        self._runner.stop()

    def _reply_to(self, call: SkillCall) -> CallReply:
        return CallReply.of(self._runner.finish(call))


def is_loopback(host: str) -> bool:
    """Whether only this computer can reach a server on the host."""
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def check_exposure(host: str, token: str | None) -> None:
    """Refuse to serve other computers without a token."""
    if not is_loopback(host) and len(token or "") < MIN_TOKEN_LENGTH:
        raise InputError(
            f"Serving on {host or 'every address'} lets other computers move the robot. First set "
            f"{TOKEN_VARIABLE}, on both sides, to a secret of {MIN_TOKEN_LENGTH}+ characters."
        )


class RobotServer(socketserver.ThreadingTCPServer):
    """An HTTP server for one robot. Call `serve_forever`; closing it stops the robot.

    Of the robot's methods, only the built-in skills and those of `domain` can be reached.
    """

    daemon_threads = allow_reuse_address = True

    def __init__(
        self,
        robot: Robot,
        host: str,
        port: int,
        token: str | None,
        timeout: float | None = None,
        domain: Domain = BUILT_IN,
    ) -> None:
        check_exposure(host, token)
        self.runner, self.token = SkillRunner(robot, timeout, domain), token
        known = dict.fromkeys([*SKILLS, CHARGE, *domain.skills])
        self.skills = [name for name in known if has_skill(robot, name)]
        self.calls = CallRegistry(self.runner)
        is_ipv6 = ":" in host
        self.address_family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except OSError as error:
            raise SetupError(f"Cannot serve on {host}, port {port}: {error.strerror}.") from None
        host_in_url = f"[{host}]" if is_ipv6 else host
        self.url = f"http://{host_in_url}:{self.server_address[1]}"

    def __exit__(self, *exception: object) -> None:
        self.server_close()
        self.calls.stop()


class _Handler(BaseHTTPRequestHandler):
    """Answers one HTTP request."""

    server: RobotServer
    timeout = 10

    def _respond(self) -> None:
        try:
            body = self._body()
            self._check_access()
            status, content = HTTPStatus.OK, self._route(body)
        except HttpError as error:
            status, content = error.status, {"error": str(error)}
        except InputError as error:
            status, content = HTTPStatus.BAD_REQUEST, {"error": str(error)}
        except RobotError as error:
            status, content = HTTPStatus.CONFLICT, {"error": str(error)}
        data = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PUT = _respond  # noqa: N815

    def handle(self) -> None:
        with suppress(ConnectionError):  # The client will ask again.
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, since a stranger's request line could hold codes for the terminal."""

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "0")
        if "Transfer-Encoding" in self.headers or not re.fullmatch(r"[0-9]{1,18}", length):
            raise HttpError(HTTPStatus.LENGTH_REQUIRED, "Give the body's Content-Length.")
        if int(length) > MAX_REQUEST_BYTES:
            message = f"A request has at most {MAX_REQUEST_BYTES:,} bytes."
            raise HttpError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
        return self.rfile.read(int(length))

    def _check_access(self) -> None:
        if token := self.server.token:
            given = self.headers.get("Authorization", "").encode(errors="replace")
            if not hmac.compare_digest(given, f"Bearer {token}".encode()):
                message = f"The token is wrong or missing. Set {TOKEN_VARIABLE}."
                raise HttpError(HTTPStatus.UNAUTHORIZED, message)
            return
        # With no token, a web page open on this computer must not be able to drive the robot.
        host = re.sub(r":\d+$", "", self.headers.get("Host", "")).strip("[]")
        if "Origin" in self.headers or not is_loopback(host):
            message = "With no token, only programs on this computer are served."
            raise HttpError(HTTPStatus.FORBIDDEN, message)

    def _route(self, body: bytes) -> dict[str, Any]:
        runner, calls = self.server.runner, self.server.calls
        match self.command, self.path.strip("/").split("/"):
            case "GET", ["v1", "robot"]:
                return RobotDescription(
                    format=1,
                    timeout=runner.timeout,
                    stopping_time=runner.robot.stopping_time,
                    skills=self.server.skills,
                    runs_whole_cycle=bool(runner.robot.runs_whole_cycle),
                ).model_dump()
            case "GET", ["v1", "status"]:
                status = runner.status()
                known = {key: value for key, value in asdict(status).items() if value is not None}
                return {"at": None, "holding": None, **known}
            case "POST", ["v1", "calls"]:
                return {"id": calls.issue()}
            case "PUT", ["v1", "calls", ticket]:
                return calls.run(ticket, _parsed_call(body)).model_dump(
                    mode="json", exclude_none=True
                )
            case "POST", ["v1", "stop"]:
                calls.stop()
                return {}
        raise HttpError(HTTPStatus.NOT_FOUND, "The protocol has no such request.")


def _parsed_call(body: bytes) -> CallRequest:
    try:
        return CallRequest.model_validate_json(body)
    except ValidationError as failure:
        raise HttpError(HTTPStatus.BAD_REQUEST, first_error(failure, "the body")) from None
