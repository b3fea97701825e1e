"""Writes the robot's pose into a scene file, for `robot record`. The file keeps its comments."""

import math
from collections.abc import Sequence
from pathlib import Path

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_text
from lookplangraph.formats.fields import as_list
from lookplangraph.formats.scenes.editor import SceneDocument
from lookplangraph.formats.scenes.scene_file import data_text
from lookplangraph.robots.base import FloorPose
from lookplangraph.robots.interpretation import nearest_place
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug

_DECIMALS = 3


class MapRecorder:
    """Adds places and assets to a scene file, which is made if it does not exist yet.

    The file is written only if the result is a valid scene.
    """

    def __init__(self, path: Path, site: Path | None = None) -> None:
        self._path, self._site = path, site
        text = read_text(path) if path.exists() else ""
        self._document: SceneDocument | None = None
        if text.strip():
            self._document = SceneDocument(text, str(path), site)

    def record_place(self, name: str, pose: FloorPose, connects: Sequence[str] = ()) -> Scene:
        """Add or move a place, in whose middle the robot stands. Returns the saved scene."""
        if self._document is None:
            first = {"format": 1, "agent": {"at": name}, "places": [{"id": name}]}
            text = data_text(first, self._path.suffix)
            self._document = SceneDocument(text, str(self._path), self._site)
        document, place = self._document, slug(name)
        if place not in document.scene().places:
            document.add("places", {"id": name})
        document.set(place, position=_rounded(pose[:2]), yaw=round(pose[2], _DECIMALS))
        if document.get(place, "approach"):
            document.set(place, approach=_rounded(pose))
        if connects:
            earlier = as_list(document.get(place, "connects") or [])
            document.set(place, connects=list(dict.fromkeys([*earlier, *connects])))
        document.save(self._path)
        return document.scene()

    def record_asset(self, name: str, pose: FloorPose, ahead: float, place: str | None) -> Scene:
        """Add or move an asset, which is `ahead` metres in front of the robot."""
        document = self._document
        if document is None:
            raise InputError(f"{self._path} has no place yet. Record one first, with --place.")
        scene = document.scene()
        known = scene[slug(name)] if slug(name) in scene.assets else None
        if not place:
            room = known.parent if known and known.parent else nearest_place(pose, scene)
            if room is None:
                raise InputError(f"No place has a position. Say where {name} is, with --in.")
            place = scene[room].name
        x, y, yaw = pose
        height = known.position[2:] if known and known.position else ()
        position = x + ahead * math.cos(yaw), y + ahead * math.sin(yaw), *height
        if known is None:
            document.add("assets", {"id": name})
        document.set(slug(name), place=place, position=_rounded(position), approach=_rounded(pose))
        document.save(self._path)
        return document.scene()


def _rounded(numbers: Sequence[float]) -> list[float]:
    return [round(number, _DECIMALS) + 0.0 for number in numbers]  # Adding 0 turns -0.0 into 0.0.
