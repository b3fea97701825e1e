"""The routes of the console's page for correcting the map."""

import io
import threading
from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response

from lookplangraph.errors import InputError
from lookplangraph.frontends.console.request_checks import Handler, RequestBody
from lookplangraph.mapping.editing import Corrections, Editor
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.report.layout import lay_out
from lookplangraph.report.scale_plan import METRE, drawn_at
from lookplangraph.scene.node import Relation
from lookplangraph.tracing.deltas import floor_of

_Metres = Annotated[float, Field(ge=-10_000, le=10_000)]


class _EditBody(RequestBody):
    """One correction to the node `id`. Calling it makes that correction.

    `to` is another node's id. `name` and `class` are for `rename`, and `name` also for `add`.
    `by` is how far a `shift` moves the node, in metres.
    """

    do: Literal["rename", "move", "shift", "merge", "delete", "add"]
    id: str = ""
    to: str = ""
    name: str = ""
    cls: str | None = Field(None, alias="class")
    relation: Relation | None = None
    by: tuple[_Metres, _Metres] = (0, 0)

    def __call__(self, scene: Corrections) -> None:
        match self.do:
            case "rename":
                scene.rename(self.id, self.name.strip(), self.cls)
            case "move":
                scene.move(self.id, self.to, self.relation)
            case "shift":
                scene.shift(self.id, *self.by)
            case "merge":
                scene.merge(self.id, self.to)
            case "delete":
                scene.delete(self.id)
            case "add":
                scene.add(self.name.strip(), self.to)


class MapRoutes:
    """The routes that correct the scene file at `path`. `site` is the site's own file, if any.

    Corrections wait in this object until they are saved, so a reload of the page loses none.
    """

    def __init__(self, path: Path, site: Path | None) -> None:
        self._path, self._site, self._lock = path, site, threading.Lock()

    def routes(self) -> list[tuple[str, str, Handler]]:
        """Each route's method, path and handler, for the console to add to its own."""
        return [
            ("GET", "/v1/map", lambda _: self._map_after(lambda editor: None)),
            ("POST", "/v1/map/edits", self._edit),
            ("POST", "/v1/map/undo", lambda _: self._map_after(Editor.undo)),
            ("POST", "/v1/map/save", lambda _: self._map_after(Editor.save)),
            ("POST", "/v1/map/discard", lambda _: self._map_after(lambda editor: self._discard())),
            ("GET", "/v1/map/floor.png", self._floor),
            ("GET", "/v1/map/pictures/{id}", self._close_up),
        ]

    @cached_property
    def _editor(self) -> Editor:
        return Editor(self._path, self._site)

    def _discard(self) -> None:
        """Drop the editor with its unsaved corrections. The next use reads the file again."""
        vars(self).pop("_editor", None)

    def _map_after(self, act: Callable[[Editor], None]) -> dict[str, Any]:
        """Do something with the editor, and return the map as it then is."""
        with self._lock:
            if self._editor.is_saved and self._editor.is_outdated:
                self._discard()
            act(self._editor)
            return _map_as_json(self._editor)

    def _edit(self, request: Request) -> dict[str, Any]:
        edit = _EditBody.of(request)
        return self._map_after(lambda editor: editor.apply(edit))

    def _floor(self, request: Request) -> Response:
        if self._editor.floor is None:
            raise InputError("This scene has no occupancy map beside it.")
        file = io.BytesIO()
        self._editor.floor.image().save(file, "PNG")
        return Response(file.getvalue(), media_type="image/png")

    def _close_up(self, request: Request) -> Response:
        close_up = self._editor.current.close_ups.get(request.path_params["id"])
        if close_up is None:
            raise InputError("That node has no close-up.")
        return Response(close_up, media_type="image/jpeg")


def _map_as_json(editor: Editor) -> dict[str, Any]:
    """All that the page draws: the nodes, the floor plan, and whether there is anything to save."""
    scene = editor.current.scene
    floor = floor_of(scene)
    plan = lay_out(floor)
    backdrop = _backdrop(editor.floor) if editor.floor and plan.shapes else None
    things = {node.id: node.position[:2] for node in scene.objects() if node.position}
    nodes = [
        {
            "id": node.id,
            "name": node.name,
            "cls": node.cls,
            "kind": node.kind,
            "parent": node.parent or node.at,
            "relation": node.relation,
            "states": sorted(node.states),
            "pictured": node.id in editor.current.close_ups,
        }
        for node in scene
    ]
    return {
        "file": editor.path.name,
        "saved": editor.is_saved,
        "can_undo": editor.can_undo,
        "nodes": nodes,
        "dots": drawn_at(things) if plan.shapes else {},
        "floor": floor.model_dump() | {"plan": asdict(plan), "backdrop": backdrop},
    }


def _backdrop(grid: Grid) -> dict[str, Any]:
    """The grid's image, and the SVG matrix that takes its pixels to the plan's units."""
    height, width = grid.free.shape
    pixels = np.array([(0, 0), (0, 1), (-1, 0)])
    corner, right, below = grid.metres(pixels + np.array([height - 0.5, -0.5])) * (METRE, -METRE)
    matrix = np.concatenate([right - corner, below - corner, corner]).tolist()
    return {"href": "v1/map/floor.png", "width": width, "height": height, "matrix": matrix}
