"""A robot that is reached over HTTP. Every request is safe to send again."""

import http.client
import json
import time
from collections.abc import Sequence
from typing import TypeVar
from urllib.parse import urlsplit

from pydantic import TypeAdapter, ValidationError

from lookplangraph.errors import InputError
from lookplangraph.robots.base import MAX_MESSAGE, Result, RobotError, Status, View
from lookplangraph.robots.http.messages import (
    MAX_REPLY_BYTES,
    TOKEN_VARIABLE,
    CallReply,
    CallRequest,
    RobotDescription,
    Ticket,
    token_from_environment,
)
from lookplangraph.robots.proxy import ProxyRobot
from lookplangraph.robots.validation import first_error
from lookplangraph.scene.node import Node

Message = TypeVar("Message")

PATIENCE = 5.0
"""The seconds for which a request that gets no answer is sent again."""
_RETRY_PAUSE = 0.1
_POLL_PAUSE = 0.02
"""Keeps a server that answers `running` at once from being flooded."""
_TEMPORARY_STATUSES = (429, 502, 503, 504)
"""The statuses of a busy server, or of a proxy that cannot reach it for now."""


class RemoteRobot(ProxyRobot):
    """Stands for a robot behind an HTTP server, for `--robot http://HOST:PORT`.

    No HTTP proxy is used and no redirect is followed, so the token goes to that address alone.
    """

    def __init__(self, url: str) -> None:
        try:
            self._url = urlsplit(url)
            self._host, self._port = self._url.hostname or "", self._url.port
            is_plain_text = url.isascii() and url.isprintable() and " " not in url
            if not self._host or not is_plain_text:
                raise ValueError
        except ValueError:
            raise InputError("Write the robot's address as http://HOST:PORT.") from None
        if self._url.username is not None or self._url.query:
            raise InputError(f"Put the token in {TOKEN_VARIABLE}, not in the robot's address.")
        self._token = token_from_environment()
        description = self._ask("GET", "robot", RobotDescription)
        self.stopping_time = 2 * description.stopping_time + PATIENCE
        self.timeout = description.timeout + self.stopping_time  # The server's limit comes first.
        self.runs_whole_cycle, self._skills = description.runs_whole_cycle, description.skills

    def goto(self, target: Node, route: Sequence[Node]) -> Result:
        """Have the server's robot drive to the target."""
        return self._move("goto", target, list(route))

    def look(self, asset: Node) -> View | Result:
        """Fetch pictures or detections from the server's robot."""
        return self._call("look", asset)

    def offers(self, skill: str) -> bool:
        """Whether the server listed the skill when it was first contacted."""
        return skill in self._skills

    def perform(self, skill: str, *nodes: Node) -> Result:
        """Have the server run a skill, if it offers it."""
        if not self.offers(skill):
            return Result.unmet("unable", f"The robot's server does not offer {skill}.")
        return self._move(skill, *nodes)

    def stop(self) -> None:
        """Have the server stop its robot. It answers once no skill is running."""
        self._ask("POST", "stop", dict, wait=self.stopping_time)

    def status(self) -> Status:
        """Fetch the status of the server's robot."""
        return self._ask("GET", "status", Status)

    def _move(self, skill: str, *args: object) -> Result:
        answer = self._call(skill, *args)
        if not isinstance(answer, Result):
            raise RobotError(f"The robot answered {skill} with no result.")
        return answer

    def _call(self, skill: str, *args: object) -> View | Result:
        """Get a ticket, and send the call under it until the skill has ended."""
        ticket = self._ask("POST", "calls", Ticket)
        body = CallRequest.encode(skill, *args)
        while True:
            reply = self._ask("PUT", f"calls/{ticket.id}", CallReply, body)
            if reply.state != "running":
                return reply.answer()
            time.sleep(_POLL_PAUSE)

    def _ask(
        self,
        method: str,
        path: str,
        shape: type[Message],
        body: bytes = b"",
        wait: float = PATIENCE,
    ) -> Message:
        """Make a request, and check that the reply is a message of the given shape."""
        robot = f"The robot at {self._url.netloc}"
        status, data = self._send_until_answered(method, path, body, wait)
        if status != 200:
            raise RobotError(f"{robot} refused with status {status}. {_reason(data)}".strip())
        try:
            return TypeAdapter(shape).validate_json(data)
        except ValidationError as failure:
            cause = first_error(failure, "its reply")
            raise RobotError(f"{robot} breaks the protocol: {cause}") from None
        except InputError as error:
            if shape is RobotDescription:  # The protocol is newer than ours.
                raise
            raise RobotError(f"{robot} breaks the protocol: {error}") from None

    def _send_until_answered(
        self, method: str, path: str, body: bytes, wait: float
    ) -> tuple[int, bytes]:
        deadline = None
        while True:
            try:
                status, data = self._send(method, path, body, wait)
                if status not in _TEMPORARY_STATUSES:
                    return status, data
                cause = f"status {status}"
            except (OSError, UnicodeError, http.client.HTTPException) as error:
                cause = getattr(error, "strerror", None) or type(error).__name__
            if deadline is None:
                deadline = time.monotonic() + PATIENCE
            if time.monotonic() > deadline:
                raise RobotError(f"The robot at {self._url.netloc} does not answer: {cause}.")
            time.sleep(_RETRY_PAUSE)

    def _send(self, method: str, path: str, body: bytes, wait: float) -> tuple[int, bytes]:
        secure = self._url.scheme == "https"
        connect = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        connection = connect(self._host, self._port or connect.default_port, timeout=wait)
        headers = {"Content-Type": "application/json"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        try:
            connection.request(method, f"{self._url.path.rstrip('/')}/v1/{path}", body, headers)
            response = connection.getresponse()
            data = response.read(MAX_REPLY_BYTES + 1)
            if len(data) > MAX_REPLY_BYTES:
                raise RobotError(f"The robot's reply is over {MAX_REPLY_BYTES // 2**20} MB.")
            if response.length:
                raise http.client.IncompleteRead(data)
            return response.status, data
        finally:
            connection.close()


def _reason(data: bytes) -> str:
    try:
        return str(json.loads(data)["error"])[:MAX_MESSAGE]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
