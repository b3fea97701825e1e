"""Reads the ArUco and AprilTag markers that are stuck on objects, with OpenCV."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from PIL.Image import Image

from lookplangraph.errors import require
from lookplangraph.formats.scenes.site_file import MARKER_DICTIONARIES
from lookplangraph.knowledge.classes import Classes
from lookplangraph.perception import boxes
from lookplangraph.perception.base import with_each_sighting
from lookplangraph.perception.depth import Depth
from lookplangraph.perception.point_cloud import PointCloud
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.space import Box, as_box, as_position

LEAST_SHARE_IN_BOX = 0.8
"""A marker is on an object if more than this share of it lies in the object's box."""


def markers_in(picture: Image, dictionary: str | None = None) -> dict[int, Box]:
    """Find the box of each marker, by its number. A number that shows twice is left out."""
    detector = _detector(dictionary or MARKER_DICTIONARIES[0])
    outlines, ids, _ = detector.detectMarkers(np.asarray(picture.convert("L")))
    if ids is None:
        return {}
    numbers = ids.ravel().tolist()
    found = {}
    for number, (corners,) in zip(numbers, outlines, strict=True):
        if numbers.count(number) == 1:
            found[number] = as_box([*corners.min(axis=0), *corners.max(axis=0)])
    return found


def is_on(marker: Box, object_box: Box) -> bool:
    """Whether a marker's box lies on an object's."""
    return boxes.share_within(marker, object_box) > LEAST_SHARE_IN_BOX


def with_markers(observation: Observation, depths: Sequence[Depth], scene: Scene) -> Observation:
    """Read the markers of the scene's objects, and give each to the sighting that it is on.

    A marker proves that its object is there, even if the vision model did not see the object.
    """
    marked = {node.marker: node for node in scene.objects() if node.marker is not None}
    if not marked:
        return observation
    for view, picture in enumerate(observation.pictures):
        depth = depths[view] if depths else None
        for number, box in markers_in(picture, scene.domain.site.get("markers")).items():
            is_new = all(sighting.marker != number for sighting in observation)
            if number in marked and is_new:
                marker = Sighting(marked[number].cls, box=box, view=view, marker=number)
                observation = _with_marker(observation, marker, box, depth, scene.domain.classes)
    return observation


def _with_marker(
    observation: Observation, marker: Sighting, box: Box, depth: Depth | None, classes: Classes
) -> Observation:
    """Add one marker, given as a sighting of its object, without counting the object twice."""
    unmarked = [sighting for sighting in observation if sighting.marker is None]
    similar = [sighting for sighting in unmarked if classes.alike(sighting.cls, marker.cls)]
    boxed_here = {each: each.box for each in unmarked if each.box and each.view == marker.view}

    around = [sighting for sighting in boxed_here if is_on(box, boxed_here[sighting])]
    bearer = min(around, key=lambda sighting: boxes.area(boxed_here[sighting]), default=None)
    # A tray's box also holds the markers of its load, so it is no bearer of another class.
    if bearer is not None and (bearer in similar or not bearer.contents):
        identified = replace(bearer, cls=marker.cls, confidence=1.0, marker=marker.marker)
        return _swapped(observation, bearer, identified)

    if depth is not None:
        cluster = PointCloud(depth, observation.pictures[marker.view].size).cluster(box)
        if cluster is not None:
            marker = replace(marker, position=as_position(cluster.centre))
    for sighting in similar:
        if sighting not in boxed_here:  # It has no box in this picture, so it may be this object.
            marker = replace(marker, relation=sighting.relation, contents=sighting.contents)
            return _swapped(observation, sighting, marker)
    return replace(observation, sightings=(*observation.sightings, marker))


def _swapped(observation: Observation, old: Sighting, new: Sighting) -> Observation:
    return with_each_sighting(observation, lambda sighting: new if sighting is old else sighting)


@cache
def _detector(dictionary: str) -> Any:
    aruco = require("cv2", "markers").aruco
    number = getattr(aruco, f"DICT_{dictionary.upper()}")
    return aruco.ArucoDetector(aruco.getPredefinedDictionary(number))
