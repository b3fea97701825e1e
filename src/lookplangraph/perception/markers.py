"""Reads the ArUco and AprilTag markers that are stuck on things, with OpenCV."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from PIL.Image import Image

from lookplangraph.errors import require
from lookplangraph.formats.scenes.site_file import MARKER_DICTIONARIES
from lookplangraph.perception import boxes
from lookplangraph.perception.depth import Depth
from lookplangraph.perception.point_cloud import PointCloud
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.space import Box, as_box, as_position

ON_IT = 0.8
"""The share of a marker that lies in the box of the thing that it is on."""


def markers_in(picture: Image, dictionary: str | None = None) -> dict[int, Box]:
    """The box of each marker, by its number. A number that shows twice names nothing."""
    detector = _detector(dictionary or MARKER_DICTIONARIES[0])
    corners, found, _ = detector.detectMarkers(np.asarray(picture.convert("L")))
    numbers = [] if found is None else found.ravel().tolist()
    return {
        number: as_box([*quad[0].min(axis=0), *quad[0].max(axis=0)])
        for number, quad in zip(numbers, corners, strict=True)
        if numbers.count(number) == 1
    }


def with_markers(observation: Observation, depths: Sequence[Depth], scene: Scene) -> Observation:
    """Give each marker of the scene's objects to the sighting that it is on.

    A marker shows its thing even where the vision model did not.
    """
    bearers = {node.marker: node for node in scene.objects() if node.marker is not None}
    for view, picture in enumerate(observation.pictures if bearers else ()):
        for number, box in markers_in(picture, scene.domain.site.get("markers")).items():
            if number in bearers and all(seen.marker != number for seen in observation):
                depth = depths[view] if depths else None
                observation = _marked(observation, view, box, bearers[number], depth, scene)
    return observation


def _marked(
    observation: Observation, view: int, box: Box, node: Node, depth: Depth | None, scene: Scene
) -> Observation:
    unmarked = [seen for seen in observation if seen.marker is None]
    like = [seen for seen in unmarked if scene.domain.classes.alike(seen.cls, node.cls)]
    here = {seen: seen.box for seen in unmarked if seen.box and seen.view == view}
    around = [seen for seen in here if boxes.within(box, here[seen]) > ON_IT]
    bearer = min(around, key=lambda seen: boxes.area(here[seen]), default=None)
    if bearer is not None and (bearer in like or not bearer.contents):
        known = replace(bearer, cls=node.cls, confidence=1.0, marker=node.marker)
        return replace(observation, sightings=_swapped(observation.sightings, bearer, known))
    picture = observation.pictures[view]
    body = depth and PointCloud(depth, picture.size).body(box, without=[], see_through=False)
    position = as_position(body.centre) if body else None
    known = Sighting(node.cls, box=box, position=position, view=view, marker=node.marker)
    # A like thing that is not placed in this picture may be this one, and must not count twice.
    if twin := next((seen for seen in like if seen not in here), None):
        known = replace(known, relation=twin.relation, contents=twin.contents)
        return replace(observation, sightings=_swapped(observation.sightings, twin, known))
    return replace(observation, sightings=(*observation.sightings, known))


def _swapped(sightings: Sequence[Sighting], old: Sighting, new: Sighting) -> tuple[Sighting, ...]:
    return tuple(
        new if seen is old else replace(seen, contents=_swapped(seen.contents, old, new))
        for seen in sightings
    )


@cache
def _detector(dictionary: str) -> Any:
    aruco = require("cv2", "markers").aruco
    number = getattr(aruco, f"DICT_{dictionary.upper()}")
    return aruco.ArucoDetector(aruco.getPredefinedDictionary(number))
