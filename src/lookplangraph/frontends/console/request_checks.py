"""The checks on each request to the console: who has sent it, and what its body holds."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request

from lookplangraph.errors import InputError
from lookplangraph.robots.http.messages import TOKEN_VARIABLE
from lookplangraph.robots.http.server import is_loopback
from lookplangraph.robots.validation import first_error

COOKIE = "lookplangraph_console"
MAX_BODY_BYTES = 64_000

Handler = Callable[[Request], object]
"""A route's function, which may block. It returns a `Response`, or the JSON for one, or `None`."""


@dataclass(frozen=True)
class Access:
    """Decides who may use the console: anyone on this computer, or else whoever has the token.

    Either way, a page from another web site may not, since a browser would send it our cookie.
    """

    token: str | None

    @property
    def cookie_value(self) -> str:
        """What a browser keeps in place of the token. That also drives a robot, so it is hashed."""
        return hmac.new((self.token or "").encode(), b"console", "sha256").hexdigest()

    def refuse_other_sites(self, request: Request) -> None:
        """Raise an HTTP error if a request was made by a page of another site."""
        host = request.headers.get("host", "")
        # Another site can point a name of its own at this computer, but cannot change that name.
        if not self.token and not is_loopback(_without_port(host)):
            raise HTTPException(HTTPStatus.FORBIDDEN, "With no token, only localhost is served.")
        own_origins = (None, f"http://{host}", f"https://{host}")
        has_other_origin = request.headers.get("origin") not in own_origins
        is_fetched_by_another = request.headers.get("sec-fetch-site") in ("same-site", "cross-site")
        is_link_to_page = request.method == "GET" and request.scope["path"] == "/"
        if has_other_origin or (is_fetched_by_another and not is_link_to_page):
            raise HTTPException(HTTPStatus.FORBIDDEN, "Another web page may not use the console.")

    def admits(self, request: Request) -> bool:
        """Whether a request has the token or its cookie, or none is needed."""
        if not self.token:
            return True
        bearer, cookie = request.headers.get("authorization", ""), request.cookies.get(COOKIE, "")
        return _same(bearer, f"Bearer {self.token}") or _same(cookie, self.cookie_value)

    def require(self, request: Request) -> None:
        """Raise an HTTP error unless a request passes both of those checks."""
        self.refuse_other_sites(request)
        if not self.admits(request):
            message = f"The token is wrong or missing. It is the server's {TOKEN_VARIABLE}."
            raise HTTPException(HTTPStatus.UNAUTHORIZED, message)


class RequestBody(BaseModel):
    """The base of each route's JSON body. Unknown keys and wrong types are refused."""

    model_config = ConfigDict(extra="forbid", strict=True)

    @classmethod
    def of(cls, request: Request) -> Self:
        """Validate the body of a request. An error names what is wrong with it."""
        try:
            return cls.model_validate_json(request.state.body or b"{}")
        except ValidationError as failure:
            raise InputError(first_error(failure, "the body")) from None


async def receive_body(request: Request) -> None:
    """Read a request's body into its `state`, for `RequestBody.of`. A long one is refused."""
    request.state.body = b""
    async for chunk in request.stream():
        request.state.body += chunk
        if len(request.state.body) > MAX_BODY_BYTES:
            message = f"A request has at most {MAX_BODY_BYTES:,} bytes."
            raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)


def _without_port(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _same(given: str, expected: str) -> bool:
    """Compare two secrets in constant time."""
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())
