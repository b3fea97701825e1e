"""Reads the JSON body of a request to the console."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from lookplangraph.errors import InputError

MAX_BODY_BYTES = 64_000

Handler = Callable[[Request], Awaitable[Response]]


class RequestBody(BaseModel):
    """What a route takes. Unknown keys and wrong types are refused."""

    model_config = ConfigDict(extra="forbid", strict=True)


_Kind = TypeVar("_Kind", bound=RequestBody)


async def read_body(request: Request, kind: type[_Kind]) -> _Kind:
    """The body, or an error that names what is wrong with it."""
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            message = f"A request has at most {MAX_BODY_BYTES:,} bytes."
            raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
    try:
        return kind.model_validate_json(body or b"{}")
    except ValidationError as failure:
        error = failure.errors()[0]
        where = ".".join(map(str, error["loc"])) or "the body"
        raise InputError(f"{where}: {error['msg']}.") from None
