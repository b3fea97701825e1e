"""Makes a map on the spot: writes the robot's pose into a scene file, and keeps its comments."""

import math
from collections.abc import Sequence
from pathlib import Path

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_text
from lookplangraph.formats.fields import listed
from lookplangraph.formats.scenes.editor import SceneDocument
from lookplangraph.formats.scenes.scene_file import data_text
from lookplangraph.robots.base import FloorPose, Status
from lookplangraph.robots.interpretation import located
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug

_DECIMALS = 3


class MapRecorder:
    """A file that may not exist yet. It is written only if the result is a sound scene."""

    def __init__(self, path: Path, site: Path | None = None) -> None:
        self._path, self._site = path, site
        text = read_text(path) if path.exists() else ""
        self._document = SceneDocument(text, str(path), site) if text.strip() else None

    def record_place(self, name: str, pose: FloorPose, connects: Sequence[str] = ()) -> Scene:
        """The robot stands in the middle of the place."""
        if self._document is None:
            first = {"format": 1, "agent": {"at": name}, "places": [{"id": name}]}
            text = data_text(first, self._path.suffix)
            self._document = SceneDocument(text, str(self._path), self._site)
        document, scene, place = self._document, self._document.scene(), slug(name)
        if place not in scene.places:
            document.add("places", {"id": name})
        document.set(place, position=_rounded(pose[:2]), yaw=round(pose[2], _DECIMALS))
        if document.get(place, "approach"):
            document.set(place, approach=_rounded(pose))
        if connects:
            earlier = listed(document.get(place, "connects") or [])
            document.set(place, connects=list(dict.fromkeys([*earlier, *connects])))
        document.save(self._path)
        return document.scene()

    def record_asset(self, name: str, pose: FloorPose, ahead: float, place: str | None) -> Scene:
        """The robot faces the asset, which is `ahead` metres away."""
        document = self._document
        if document is None:
            raise InputError(f"{self._path} has no place yet. Record one first, with --place.")
        scene = document.scene()
        known = scene[slug(name)] if slug(name) in scene.assets else None
        room = (known and known.parent) or located(Status(pose=pose), scene)
        if not place and room:
            place = scene[room].name
        if not place:
            raise InputError(f"No place has a position. Say where {name} is, with --in.")
        x, y, yaw = pose
        height = known.position[2:] if known and known.position else ()
        position = x + ahead * math.cos(yaw), y + ahead * math.sin(yaw), *height
        if known is None:
            document.add("assets", {"id": name})
        document.set(slug(name), place=place, position=_rounded(position), approach=_rounded(pose))
        document.save(self._path)
        return document.scene()


def _rounded(numbers: Sequence[float]) -> list[float]:
    return [round(number, _DECIMALS) + 0.0 for number in numbers]
