"""The console's page and its routes, as a Starlette application."""

import base64
import hashlib
import re
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from string import Template

from pydantic import Field
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from lookplangraph.errors import InputError, LookPlanGraphError
from lookplangraph.events import Json
from lookplangraph.frontends.console.map_routes import MapRoutes
from lookplangraph.frontends.console.request_checks import (
    COOKIE,
    Access,
    Handler,
    RequestBody,
    receive_body,
)
from lookplangraph.frontends.console.state import ConsoleState, summary_of
from lookplangraph.report import document
from lookplangraph.scene.rules import Rule
from lookplangraph.session import ConflictError, Session, Turn
from lookplangraph.site.store import StoreError

SIGNED_IN_SECONDS = 30 * 24 * 3600
_OWN = Path(__file__).with_name("page")
_SHARED = document.PAGE
"""The folder of the replays' page, whose floor plan and styles the console uses too."""
_SCRIPTS = (
    _SHARED / "dom.js",
    _SHARED / "route_lines.js",
    _SHARED / "floor_drawing.js",
    _SHARED / "floor.js",
    _OWN / "server.js",
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _RuleBody(RequestBody):
    """A rule to add or remove, as a sentence."""

    text: str


class _SayBody(RequestBody):
    """Something that is said to the robot, with the arguments of `Session.say`."""

    text: str
    id: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]{1,64}$")
    speaker: str | None = Field(None, alias="from")
    urgent: bool = False


class _UndoBody(RequestBody):
    """Who asks for an undo."""

    speaker: str | None = Field(None, alias="from")


class _SettingsBody(RequestBody):
    """The settings that the console may change."""

    ask_first: bool


class _AnswerBody(RequestBody):
    """The reply to the open question with this id."""

    id: str
    reply: str | bool | None


class Console:
    """The web application over one session. Its `app` is what a server runs.

    With a `token`, every route needs that. `suggestion` is a request to offer in the empty box.
    An `editor` adds the page for correcting the map. The routes call a turn a *run*.
    """

    def __init__(
        self,
        session: Session,
        token: str | None = None,
        suggestion: str = "",
        editor: MapRoutes | None = None,
    ) -> None:
        self._session = session
        self._state = ConsoleState(session)
        self._access = Access(token)
        constants = {
            "simulated": session.simulated,
            "suggestion": suggestion,
            "editable": editor is not None,
        }
        handlers: list[tuple[str, str, Handler]] = [
            ("POST", "/v1/session", self._sign_in),
            ("GET", "/v1/state", lambda _: constants | self._state.to_json()),
            ("POST", "/v1/runs", self._submit),
            ("GET", "/v1/runs/{id}", self._run),
            ("GET", "/v1/runs/{id}/replay", self._replay),
            ("POST", "/v1/runs/{id}/cancel", _by_id(session.cancel)),
            ("POST", "/v1/runs/{id}/first", _by_id(session.move_up)),
            ("POST", "/v1/runs/{id}/undo", self._undo),
            ("GET", "/v1/history", self._history),
            ("GET", "/v1/history.jsonl", self._export),
            ("POST", "/v1/carry-on", lambda _: session.carry_on()),
            ("POST", "/v1/alarms/{id}/acknowledge", _by_id(session.acknowledge)),
            ("DELETE", "/v1/kept/{id}", _by_id(session.remove)),
            ("POST", "/v1/kept/{id}/restore", _by_id(session.site.restore)),
            ("POST", "/v1/settings", self._change_settings),
            ("POST", "/v1/answer", self._answer),
            ("POST", "/v1/rules", self._add_rule),
            ("DELETE", "/v1/rules", self._remove_rule),
            ("GET", "/v1/where", self._where),
            ("GET", "/v1/picture", self._picture),
            *(editor.routes() if editor else ()),
        ]
        routes = [Route("/", partial(self._show_page, _page("console", "lists")))]
        if editor:
            routes.append(Route("/map", partial(self._show_page, _page("map"))))
        routes.append(Route("/v1/stop", self._stop, methods=["POST"]))
        for method, path, handler in handlers:
            routes.append(Route(path, partial(self._respond, handler), methods=[method]))
        self.app = Starlette(
            routes=routes,
            exception_handlers={HTTPException: _refusal, LookPlanGraphError: _refusal},
        )

    async def _respond(self, handler: Handler, request: Request) -> Response:
        """Check who is asking, call a route's handler in a worker thread, and send its result."""
        self._access.require(request)
        await receive_body(request)
        result = await run_in_threadpool(handler, request)
        response = result if isinstance(result, Response) else JSONResponse(result or {})
        response.headers.update(_HEADERS)
        return response

    async def _stop(self, request: Request) -> Response:
        """Stop needs no worker thread, so it never queues behind other requests."""
        self._access.require(request)
        self._session.stop()
        return JSONResponse({}, headers=_HEADERS)

    async def _show_page(self, html: str, request: Request) -> Response:
        """A page holds no data, so it is served without the token, for which it then asks."""
        self._access.refuse_other_sites(request)
        status = HTTPStatus.OK if self._access.admits(request) else HTTPStatus.UNAUTHORIZED
        return HTMLResponse(html, status, _HEADERS)

    def _sign_in(self, request: Request) -> Response:
        response = JSONResponse({})
        cookie = self._access.cookie_value
        response.set_cookie(COOKIE, cookie, SIGNED_IN_SECONDS, httponly=True, samesite="strict")
        return response

    def _submit(self, request: Request) -> Json:
        said = _SayBody.of(request)
        turn = self._session.say(said.text, speaker=said.speaker, urgent=said.urgent, id=said.id)
        return {"id": turn.id}

    def _run(self, request: Request) -> Json:
        turn = self._turn(request)
        return summary_of(turn.record, turn.state) | {"events": turn.log[:]}

    def _replay(self, request: Request) -> Response:
        turn = self._turn(request)
        if turn.episode is None:
            raise ConflictError("That run has not ended yet.")
        trace = self._session.site.history.replay(turn.id)
        return HTMLResponse(document.replay_page(turn.episode, trace))

    def _undo(self, request: Request) -> Json:
        turn = self._session.undo(self._turn(request).id, speaker=_UndoBody.of(request).speaker)
        return {"id": turn.id}

    def _history(self, request: Request) -> Json:
        skip = request.query_params.get("skip", "0")
        if not re.fullmatch("[0-9]{1,9}", skip):
            raise InputError("skip: give the number of runs to leave out.")
        return {"runs": self._state.history_page(int(skip))}

    def _export(self, request: Request) -> Response:
        saved_as = {"Content-Disposition": 'attachment; filename="history.jsonl"'}
        lines = self._session.site.history.lines()
        return StreamingResponse(lines, headers=saved_as, media_type="application/jsonl")

    def _answer(self, request: Request) -> None:
        answer = _AnswerBody.of(request)
        self._session.answer(answer.id, answer.reply)

    def _change_settings(self, request: Request) -> None:
        self._session.site.change_settings(ask_first=_SettingsBody.of(request).ask_first)

    def _add_rule(self, request: Request) -> Json:
        site = self._session.site
        site.add_rule(Rule.read(_RuleBody.of(request).text, site.known))
        return {"rules": self._state.rules()}

    def _remove_rule(self, request: Request) -> Json:
        text = " ".join(_RuleBody.of(request).text.split())
        named = [rule for rule in self._state.rules() if rule["text"] == text]
        if not named:
            raise InputError("There is no such rule.")
        self._session.remove(named[0]["id"])
        return {"rules": self._state.rules()}

    def _where(self, request: Request) -> Json:
        return {"answer": self._session.consult(request.query_params.get("name", ""))}

    def _picture(self, request: Request) -> Response:
        picture = self._state.picture
        if picture is None:
            raise HTTPException(HTTPStatus.NOT_FOUND, "No picture has been taken.")
        return Response(picture.jpeg(), media_type="image/jpeg")

    def _turn(self, request: Request) -> Turn:
        """The turn that a request's path names."""
        turn = self._session.turn(request.path_params["id"])
        if turn is None:
            message = "There is no such run, or it is no longer kept."
            raise HTTPException(HTTPStatus.NOT_FOUND, message)
        return turn


def _by_id(act: Callable[[str], None]) -> Handler:
    """A route that does one thing to whatever its path names."""
    return lambda request: act(request.path_params["id"])


async def _refusal(request: Request, error: Exception) -> Response:
    """Turn an error into a JSON reply, with the HTTP status that fits its class."""
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, _HEADERS)
    status = HTTPStatus.CONFLICT
    if isinstance(error, StoreError):
        status = HTTPStatus.INSUFFICIENT_STORAGE
    elif isinstance(error, InputError) and not isinstance(error, ConflictError):
        status = HTTPStatus.BAD_REQUEST
    return JSONResponse({"error": str(error)}, status, _HEADERS)


def _page(name: str, *other_scripts: str) -> str:
    """A page as one file, with its styles and scripts inside it.

    The page's content security policy names the hash of its script, so that no other can run.
    """
    own_scripts = [_OWN / f"{each}.js" for each in (*other_scripts, name)]
    script = '"use strict";\n' + _joined(*_SCRIPTS, *own_scripts)
    return Template(_joined(_OWN / "frame.html")).substitute(
        name=name,
        style=_joined(_SHARED / "base.css", _SHARED / "floor.css", _OWN / f"{name}.css"),
        body=_joined(_OWN / f"{name}.html"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _joined(*files: Path) -> str:
    return "\n".join(file.read_text("utf-8") for file in files)
