"""Turns the detections in one picture into sightings, each with a position, a colour and a carrier.

A *carrier* is an object such as a bowl, and its *load* is what rests on or in it.
"""

from functools import cached_property

import numpy as np
from PIL import Image

from lookplangraph.perception import boxes
from lookplangraph.perception.base import Detection, Query
from lookplangraph.perception.class_names import is_see_through
from lookplangraph.perception.depth import Mask, Points, levelled
from lookplangraph.perception.embedded import asset_shape
from lookplangraph.perception.embedded.labels import CARRIERS
from lookplangraph.perception.point_cloud import Cluster, PointCloud
from lookplangraph.scene.node import Ability, Relation, State
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.space import Box, as_position

LEAST_SHARE_OVER = 0.8
"""The share of a load's width that must lie over its carrier."""
LEAST_SUNK, LEAST_SUNK_WITH_DEPTH = 0.5, 0.05
"""The share of a load's box that must lie in its carrier's. Without depth it takes more, since an
object behind a bowl looks much like one in it."""
MOST_OFF_CENTRE = 0.55
"""How far a load may lie from the middle of its carrier, as a share of the carrier's width."""

HUES = {"red": (345, 15), "green": (70, 170), "blue": (170, 260)}
"""The degrees at which each named colour begins and ends. Light and shade confuse the others."""
LEAST_SATURATION, LEAST_VALUE = 0.45, 0.2
"""A pixel that is greyer or darker than this has no colour."""
LEAST_COLOURED_SHARE = 0.7
"""The share of an object's pixels that must have one colour, for it to be named."""
COLOUR_SURROUNDINGS = 1.4
"""The colour around a box is read from a frame that is this much larger."""


class SightingBuilder:
    """Builds the observation of one picture. `view` is the picture's number within its look."""

    def __init__(
        self,
        detections: list[Detection],
        picture: Image.Image,
        cloud: PointCloud | None,
        query: Query,
        view: int = 0,
    ) -> None:
        self._detections, self._picture, self._cloud = detections, picture, cloud
        self._query, self._view = query, view
        self._clusters = self._find_clusters()
        asset = query.asset
        self._has_door = asset is not None and asset.can >= {Ability.OPEN, Ability.CONTAIN}

    def observation(self, keep_background: bool = False) -> Observation:
        """Give the sightings, each nested under its carrier, and the state of the asset's door.

        Objects in the room behind the asset are dropped, unless `keep_background` is set.
        """
        shown = self._detections
        if not keep_background:
            shown = [detection for detection in shown if not self._is_in_background(detection)]
        carriers = {detection: self._carrier(detection, shown) for detection in shown}

        def load_of(carrier: Detection | None) -> tuple[Sighting, ...]:
            load = [detection for detection in shown if carriers[detection] is carrier]
            return tuple(self._sighting(each, carrier, load_of(each)) for each in load)

        return Observation(load_of(None), self._door_states())

    def _find_clusters(self) -> dict[Detection, Cluster]:
        """Find the points of each object that depth can place, without those of smaller ones."""
        if self._cloud is None:
            return {}
        clusters = {}
        for detection in self._detections:
            area = boxes.area(detection.box)
            smaller = [other.box for other in self._detections if boxes.area(other.box) < area]
            see_through = is_see_through(detection.cls, self._query.classes)
            cluster = self._cloud.cluster(detection.box, without=smaller, see_through=see_through)
            if cluster is not None:
                clusters[detection] = cluster
        return clusters

    def _sighting(
        self, detection: Detection, carrier: Detection | None, contents: tuple[Sighting, ...]
    ) -> Sighting:
        relation = CARRIERS[carrier.cls] if carrier else self._relation_to_asset(detection)
        colour = self._colour(detection, has_load=bool(contents))
        position = size = None
        if detection in self._clusters:
            cluster = self._clusters[detection]
            position, size = as_position(cluster.centre), cluster.size
        return Sighting(
            detection.cls,
            relation,
            attributes=(colour,) if colour else (),
            confidence=detection.confidence,
            contents=contents,
            box=detection.box,
            position=position,
            size=size,
            view=self._view,
        )

    def _colour(self, detection: Detection, has_load: bool) -> str | None:
        """Name an object's colour from its own points if depth shows them, or else from its box."""
        cluster = self._clusters.get(detection)
        if cluster and cluster.is_solid and not is_see_through(detection.cls, self._query.classes):
            return _colour_under(self._picture, cluster.mask)
        if has_load:  # The middle of its box shows the load.
            return None
        return _colour_in_box(self._picture, detection.box)

    def _level_centre(self, detection: Detection) -> Points | None:
        """An object's metres to the right of the camera, ahead and above, if depth places it."""
        if self._cloud is None or detection not in self._clusters:
            return None
        return levelled(self._clusters[detection].centre, self._cloud.up)

    @cached_property
    def _asset_top(self) -> Points | None:
        if self._cloud is None or self._query.asset is None:
            return None
        return asset_shape.find_top(self._cloud)

    def _is_in_background(self, detection: Detection) -> bool:
        centre = self._level_centre(detection)
        if centre is None or self._asset_top is None:
            return False
        return asset_shape.is_off_the_top(centre, self._asset_top)

    def _carrier(self, load: Detection, others: list[Detection]) -> Detection | None:
        """The smallest of the other objects that this one rests on or in."""
        under = [other for other in others if other.cls in CARRIERS and self._rests(load, other)]
        return min(under, key=lambda other: boxes.area(other.box), default=None)

    def _rests(self, load: Detection, carrier: Detection) -> bool:
        load_left, _, load_right, load_bottom = load.box
        left, _, right, bottom = carrier.box
        is_narrower = load_right - load_left < right - left
        is_over = boxes.share_within(load.box, (left, 0, right, bottom)) >= LEAST_SHARE_OVER
        if not is_narrower or not is_over or load_bottom > bottom:
            return False
        sunk = boxes.share_within(load.box, carrier.box)
        load_centre, carrier_centre = self._level_centre(load), self._level_centre(carrier)
        if load_centre is None or carrier_centre is None:
            return sunk > LEAST_SUNK
        off_centre = float(np.linalg.norm((load_centre - carrier_centre)[:2]))
        carrier_width, _ = self._clusters[carrier].size
        return sunk > LEAST_SUNK_WITH_DEPTH and off_centre < MOST_OFF_CENTRE * carrier_width

    def _door_states(self) -> frozenset[State]:
        if self._cloud is None or not self._has_door:
            return frozenset()
        state = asset_shape.door_state(self._cloud.level_points)
        return frozenset([state] if state else [])

    def _relation_to_asset(self, detection: Detection) -> Relation | None:
        """Whether an object is in a cupboard or on it. For other furniture, memory decides."""
        centre = self._level_centre(detection)
        if centre is None or self._cloud is None or not self._has_door:
            return None
        mask = self._clusters[detection].mask
        if asset_shape.is_under_a_roof(self._cloud.level_points, mask, centre):
            return Relation.INSIDE
        return Relation.ONTOP


def _colour_under(picture: Image.Image, mask: Mask) -> str | None:
    """Name the colour of the pixels under a mask of any scale, if nearly all plainly have one."""
    rows, columns = mask.shape
    resized = picture.resize((columns, rows), Image.Resampling.NEAREST)
    hue, saturation, value = np.asarray(resized.convert("HSV"))[mask].T / 255
    is_vivid = (saturation > LEAST_SATURATION) & (value > LEAST_VALUE)
    for colour, (start, end) in HUES.items():
        has_hue = (hue * 360 - start) % 360 < (end - start) % 360
        if (has_hue & is_vivid).sum() > LEAST_COLOURED_SHARE * len(hue):
            return colour
    return None


def _colour_in_box(picture: Image.Image, box: Box) -> str | None:
    """Name the colour of a box's middle, unless it is the background's, which may show through."""
    rows, columns = boxes.window(boxes.grown(box, COLOUR_SURROUNDINGS, pixels=2), picture.size)
    x, y = columns.start, rows.start
    crop = picture.crop((x, y, columns.stop, rows.stop))
    left, top, right, bottom = box
    in_crop = left - x, top - y, right - x, bottom - y
    colour = _colour_under(crop, boxes.mask(boxes.middle(in_crop), crop.size))
    background = _colour_under(crop, ~boxes.mask(in_crop, crop.size))
    return None if colour == background else colour
