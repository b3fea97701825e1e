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
from lookplangraph.frontends.console.access import COOKIE, Access
from lookplangraph.frontends.console.bodies import Handler, RequestBody, read_body
from lookplangraph.frontends.console.map_routes import MapRoutes
from lookplangraph.frontends.console.state import ConsoleState, summary
from lookplangraph.report import document
from lookplangraph.scene.rules import Rule
from lookplangraph.session import ConflictError, Session, Turn
from lookplangraph.site.store import StoreError

SIGNED_IN_SECONDS = 30 * 24 * 3600
_OWN, _SHARED = Path(__file__).with_name("page"), document.PAGE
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


class _Sentence(RequestBody):
    text: str


class _Instruction(_Sentence):
    id: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]{1,64}$")
    speaker: str | None = Field(None, alias="from")
    urgent: bool = False


class _Speaker(RequestBody):
    speaker: str | None = Field(None, alias="from")


class _Settings(RequestBody):
    ask_first: bool


class _Answer(RequestBody):
    id: str
    reply: str | bool | None


class Console:
    """`suggestion` is a request to offer in the empty box. An `editor` corrects the map."""

    def __init__(
        self,
        session: Session,
        token: str | None = None,
        suggestion: str = "",
        editor: MapRoutes | None = None,
    ) -> None:
        self._session, self._view, self._access = session, ConsoleState(session), Access(token)
        self._constants = {
            "simulated": session.simulated,
            "suggestion": suggestion,
            "editable": editor is not None,
        }
        routes: list[tuple[str, str, Handler]] = [
            ("POST", "/v1/session", self._sign_in),
            ("GET", "/v1/state", self._state),
            ("POST", "/v1/runs", self._submit),
            ("GET", "/v1/runs/{id}", self._run),
            ("GET", "/v1/runs/{id}/replay", self._replay),
            ("POST", "/v1/runs/{id}/cancel", _by_id(session.cancel)),
            ("POST", "/v1/runs/{id}/first", _by_id(session.move_up)),
            ("POST", "/v1/runs/{id}/undo", self._undo),
            ("GET", "/v1/history", self._history),
            ("GET", "/v1/history.jsonl", self._export),
            ("POST", "/v1/carry-on", self._carry_on),
            ("POST", "/v1/alarms/{id}/acknowledge", _by_id(session.acknowledge)),
            ("DELETE", "/v1/kept/{id}", _by_id(session.remove)),
            ("POST", "/v1/kept/{id}/restore", _by_id(session.site.restore)),
            ("POST", "/v1/settings", self._change_settings),
            ("POST", "/v1/answer", self._answer),
            ("POST", "/v1/stop", self._stop),
            ("POST", "/v1/rules", self._add_rule),
            ("DELETE", "/v1/rules", self._remove_rule),
            ("GET", "/v1/where", self._where),
            ("GET", "/v1/picture", self._picture),
            *(editor.routes() if editor else ()),
        ]
        pages = [Route("/", partial(self._home, _page("console", "lists")))]
        if editor:
            pages.append(Route("/map", partial(self._home, _page("map"))))
        guarded = [Route(path, self._guarded(h), methods=[method]) for method, path, h in routes]
        self.app = Starlette(
            routes=[*pages, *guarded],
            exception_handlers={HTTPException: _refusal, LookPlanGraphError: _refusal},
        )

    def _guarded(self, handler: Handler) -> Handler:
        async def guarded(request: Request) -> Response:
            self._access.require(request)
            response = await handler(request)
            response.headers.update(_HEADERS)
            return response

        return guarded

    async def _home(self, html: str, request: Request) -> Response:
        """The page holds no data, and asks for the token itself."""
        self._access.refuse_other_sites(request)
        status = HTTPStatus.OK if self._access.admits(request) else HTTPStatus.UNAUTHORIZED
        return HTMLResponse(html, status, _HEADERS)

    async def _sign_in(self, request: Request) -> Response:
        response = JSONResponse({})
        cookie = self._access.pass_for_browsers
        response.set_cookie(COOKIE, cookie, SIGNED_IN_SECONDS, httponly=True, samesite="strict")
        return response

    async def _state(self, request: Request) -> Response:
        return JSONResponse(self._constants | await run_in_threadpool(self._view.state))

    async def _submit(self, request: Request) -> Response:
        said = await read_body(request, _Instruction)
        turn = await run_in_threadpool(
            self._session.say, said.text, speaker=said.speaker, urgent=said.urgent, id=said.id
        )
        return JSONResponse({"id": turn.id})

    async def _run(self, request: Request) -> Response:
        turn = await self._turn(request)
        return JSONResponse(summary(turn.record, turn.state) | {"events": turn.log[:]})

    async def _replay(self, request: Request) -> Response:
        turn = await self._turn(request)
        if turn.episode is None:
            raise ConflictError("That run has not ended yet.")
        trace = await run_in_threadpool(self._session.site.history.replay, turn.id)
        return HTMLResponse(await run_in_threadpool(document.replay_page, turn.episode, trace))

    async def _undo(self, request: Request) -> Response:
        done, speaker = await self._turn(request), (await read_body(request, _Speaker)).speaker
        turn = await run_in_threadpool(self._session.undo, done.id, speaker=speaker)
        return JSONResponse({"id": turn.id})

    async def _history(self, request: Request) -> Response:
        skip = request.query_params.get("skip", "0")
        if not re.fullmatch("[0-9]{1,9}", skip):
            raise InputError("skip: give the number of runs to leave out.")
        return JSONResponse({"runs": await run_in_threadpool(self._view.earlier, int(skip))})

    async def _export(self, request: Request) -> Response:
        saved_as = {"Content-Disposition": 'attachment; filename="history.jsonl"'}
        lines = self._session.site.history.lines()
        return StreamingResponse(lines, headers=saved_as, media_type="application/jsonl")

    async def _answer(self, request: Request) -> Response:
        answer = await read_body(request, _Answer)
        self._session.answer(answer.id, answer.reply)
        return JSONResponse({})

    async def _stop(self, request: Request) -> Response:
        """It needs no worker thread, so it never queues behind other requests."""
        self._session.stop()
        return JSONResponse({})

    async def _carry_on(self, request: Request) -> Response:
        await run_in_threadpool(self._session.carry_on)
        return JSONResponse({})

    async def _change_settings(self, request: Request) -> Response:
        settings = await read_body(request, _Settings)
        await run_in_threadpool(self._session.site.change_settings, ask_first=settings.ask_first)
        return JSONResponse({})

    async def _add_rule(self, request: Request) -> Response:
        site, text = self._session.site, (await read_body(request, _Sentence)).text
        await run_in_threadpool(lambda: site.add_rule(Rule.read(text, site.known)))
        return JSONResponse({"rules": await run_in_threadpool(self._view.rules)})

    async def _remove_rule(self, request: Request) -> Response:
        text = " ".join((await read_body(request, _Sentence)).text.split())
        named = [rule for rule in await run_in_threadpool(self._view.rules) if rule["text"] == text]
        if not named:
            raise InputError("There is no such rule.")
        await run_in_threadpool(self._session.remove, named[0]["id"])
        return JSONResponse({"rules": await run_in_threadpool(self._view.rules)})

    async def _where(self, request: Request) -> Response:
        name = request.query_params.get("name", "")
        return JSONResponse({"answer": await run_in_threadpool(self._session.consult, name)})

    async def _picture(self, request: Request) -> Response:
        picture = self._view.picture
        if picture is None:
            raise HTTPException(HTTPStatus.NOT_FOUND, "No picture has been taken.")
        return Response(await run_in_threadpool(picture.jpeg), media_type="image/jpeg")

    async def _turn(self, request: Request) -> Turn:
        turn = await run_in_threadpool(self._session.turn, request.path_params["id"])
        if turn is None:
            message = "There is no such run, or it is no longer kept."
            raise HTTPException(HTTPStatus.NOT_FOUND, message)
        return turn


def _by_id(act: Callable[[str], None]) -> Handler:
    """A route that does one thing to whatever its path names."""

    async def handler(request: Request) -> Response:
        await run_in_threadpool(act, request.path_params["id"])
        return JSONResponse({})

    return handler


async def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, _HEADERS)
    status = HTTPStatus.CONFLICT
    if isinstance(error, StoreError):
        status = HTTPStatus.INSUFFICIENT_STORAGE
    elif isinstance(error, InputError) and not isinstance(error, ConflictError):
        status = HTTPStatus.BAD_REQUEST
    return JSONResponse({"error": str(error)}, status, _HEADERS)


def _page(name: str, *parts: str) -> str:
    """The page of this name with its own style and script, and with any other scripts."""
    styles = _SHARED / "base.css", _SHARED / "floor.css", _OWN / f"{name}.css"
    scripts = *_SCRIPTS, *(_OWN / f"{each}.js" for each in (*parts, name))
    script = "\n".join(['"use strict";', *(path.read_text("utf-8") for path in scripts)])
    return Template((_OWN / f"{name}.html").read_text("utf-8")).substitute(
        style="\n".join(path.read_text("utf-8") for path in styles),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
