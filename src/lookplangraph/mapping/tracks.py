"""Data association between the frames of a recording: which detections are of one object.

The strongest detection that is left is lifted into space by its depth, and reprojected into every
other frame. There it claims the detection whose box it fills best. Such a group is a *track*.

Memory has an association step too, with another job. It matches one look's sightings, by class
and attributes, to objects that are known already and may have moved. Here nothing is known yet and
nothing moves, and names are too unsure to match by, so only geometry counts.

Lengths are in metres.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lookplangraph.mapping.recording.keyframes import RANGE, Keyframe
from lookplangraph.perception import boxes
from lookplangraph.perception.base import Detection
from lookplangraph.perception.depth import Points, thinned
from lookplangraph.scene.geometry import BoundingBox
from lookplangraph.space import Box

FLOOR_HEIGHT = 0.05
"""Readings that are lower than this are of the floor."""
FRONT_QUANTILE = 0.35
"""This quantile of the depths in a box's middle is the object's, since the background is behind."""
THICKEST = 0.55
"""How far an object may reach before and behind that depth, as a share of its box's longer side."""
MOSTLY_HOLES = 0.6
"""An object whose middle lacks this share of its readings is black or shiny."""
POINTS_KEPT = 250
"""About how many points are kept of each detection."""
VOTING_VIEWS, LEAST_VOTES = 12, 0.75
"""So many of an object's best views vote on its points, and this share of them must agree."""
LEAST_IOU = 0.4
"""The least overlap of an object's projection and its detection."""
LEAST_SHARE_IN_VIEW = 0.4
"""The share of an object that a frame must show, to count as a view though it has no detection."""
OCCLUSION = 0.15
"""A point is hidden by a reading that is this much nearer."""
BACKREST = 0.35
"""How far the back or the arm of a seat reaches beyond the seat."""
SMALLEST_VIEW = 0.03
"""No detector finds an object that looks smaller than this share of the picture's width."""


@dataclass(frozen=True, eq=False)
class TrackView:
    """One frame that shows a tracked object."""

    frame: Keyframe
    box: Box
    """The box of its detection or, if it has none, that to which its points project."""
    share_shown: float
    detection: Detection | None = None

    @property
    def quality(self) -> float:
        """A score by which views are ranked. Large, whole, sharp and surely detected is best."""
        pixels = min(boxes.area(self.box) ** 0.5, 0.4 * max(self.frame.size))
        confidence = self.detection.confidence if self.detection else 0.02
        return float(pixels * self.share_shown**2 * self.frame.sharpness * confidence**0.5)


@dataclass(eq=False)
class Track:
    """The points of one object or piece of furniture, and every view of it."""

    points: Points
    views: list[TrackView]
    is_surface: bool = False
    """Whether it was found as a level surface in depth, and not from a detection."""

    @property
    def detections(self) -> list[Detection]:
        """The detections of the views that have one."""
        return [view.detection for view in self.views if view.detection]

    @cached_property
    def box(self) -> BoundingBox:
        """The upright box that fits its points, but for a few strays."""
        return BoundingBox.fitting(thinned(self.points, 600), stray=0.015)

    @cached_property
    def apparent_length(self) -> float:
        """How long it looks: the longer side of its box in its best views, at its distance."""
        centre = self.points.mean(axis=0)
        lengths = []
        for view in best_first(self.views)[:5]:
            frame = view.frame
            distance = (centre - frame.position) @ frame.pose[:3, 2]
            lengths.append(boxes.longer_side(view.box) / frame.scale / frame.lens[0] * distance)
        return max(float(np.median(lengths or [0])), 0.01)


class TrackBuilder:
    """Holds the detections of all frames, and gives each of them to at most one track."""

    def __init__(self, detections: dict[Keyframe, list[Detection]]) -> None:
        self._unclaimed = {frame: list(found) for frame, found in detections.items()}
        self._frames = list(detections)
        self._camera_positions = np.array([frame.position for frame in self._frames])
        self._points: dict[Detection, Points] = {}
        """The points of each detection that has enough depth."""
        for frame, found in detections.items():
            frame_points = frame.points()
            for detection in found:
                points = _lifted(frame, frame_points, detection.box)
                if points is not None:
                    self._points[detection] = points

    def track_surface(self, top: Points) -> Track:
        """Make a track of a level surface. A detector may box a top alone, or with its legs."""
        top = thinned(top, 4 * POINTS_KEPT)
        down_to_floor = np.vstack([top, top * (1, 1, 0)])
        return Track(top, self._claim_views(top, other_shape=down_to_floor), is_surface=True)

    def with_backrest(self, seat: Track) -> Track:
        """Extend a surface's track by the back, arms or sides that its detections show."""
        points = self._agreed_points(seat.views)
        at_seat_height = np.column_stack([points[:, :2], np.full(len(points), seat.box.centre[2])])
        beside = points[seat.box.holds(at_seat_height, BACKREST)]
        return Track(np.vstack([seat.points, beside]), seat.views, is_surface=True)

    def track_detections(self) -> Iterator[Track]:
        """Make tracks of all the detections that are left, starting each from the strongest."""
        frames: dict[Detection, Keyframe] = {}
        for frame, found in self._unclaimed.items():
            frames.update(dict.fromkeys(found, frame))

        def strength(detection: Detection) -> float:
            return detection.confidence * _wholeness(detection.box, frames[detection])

        for seed in sorted(frames, key=strength, reverse=True):
            frame = frames[seed]
            if seed in self._points and seed in self._unclaimed[frame]:
                self._unclaimed[frame].remove(seed)
                own_view = TrackView(frame, seed.box, _wholeness(seed.box, frame), seed)
                views = [own_view, *self._claim_views(self._points[seed], skipping=frame)]
                yield Track(self._agreed_points(views), views)

    def _claim_views(
        self, points: Points, other_shape: Points | None = None, skipping: Keyframe | None = None
    ) -> list[TrackView]:
        """Find the frames that show some points, and claim the detection that fits them in each.

        `other_shape` is a second guess at the same object, which a detection may fit better.
        """
        centre = points.mean(axis=0)
        radius = float(np.linalg.norm(np.ptp(points, axis=0))) / 2
        in_range = np.linalg.norm(self._camera_positions - centre, axis=1) < RANGE + radius
        views = []
        for index in np.flatnonzero(in_range):
            frame = self._frames[index]
            if frame is skipping:
                continue
            share_shown, box = reproject(frame, points)
            if box is None:
                continue
            outlines = [box]
            if other_shape is not None:
                _, other_box = reproject(frame, other_shape)
                if other_box is not None:
                    outlines.append(other_box)
            detection = self._best_fit(frame, outlines, centre, radius)
            if detection is not None:
                self._unclaimed[frame].remove(detection)
                views.append(TrackView(frame, detection.box, share_shown, detection))
            elif share_shown >= LEAST_SHARE_IN_VIEW:
                views.append(TrackView(frame, outlines[-1], share_shown))
        return views

    def _best_fit(
        self, frame: Keyframe, outlines: list[Box], centre: Points, radius: float
    ) -> Detection | None:
        """Find the unclaimed detection that best fits an outline, and is near it in space too."""
        scores = {}
        for detection in self._unclaimed[frame]:
            iou = max(boxes.iou(detection.box, outline) for outline in outlines)
            if iou <= LEAST_IOU:
                continue
            points = self._points.get(detection)
            if points is None or math.dist(points.mean(axis=0), centre) < radius + OCCLUSION:
                scores[detection] = iou * detection.confidence**0.3
        return max(scores, key=lambda detection: scores[detection], default=None)

    def _agreed_points(self, views: Sequence[TrackView]) -> Points:
        """Pool the points of an object's detections, and keep those in its box in most views.

        This is space carving: the background lies in the box from one side only.
        """
        detected = [view for view in best_first(views) if view.detection]
        detections = (view.detection for view in detected)
        lifted = [self._points[each] for each in detections if each in self._points]
        points = np.vstack([np.zeros((0, 3)), *lifted[:VOTING_VIEWS]])
        votes, voters = np.zeros(len(points)), np.zeros(len(points))
        for view in detected[:VOTING_VIEWS]:
            pixels, depths, _ = view.frame.project(points)
            box = np.array(boxes.grown(view.box, 1.1)) / view.frame.scale
            in_picture = np.isfinite(depths)
            in_box = ((pixels >= box[:2]) & (pixels <= box[2:])).all(axis=1)
            voters += in_picture
            votes += in_picture & in_box
        agreed = votes >= LEAST_VOTES * voters
        return points[agreed] if agreed.sum() > 10 else points


def best_first(views: Sequence[TrackView]) -> list[TrackView]:
    """Sort some views by their quality."""
    return sorted(views, key=lambda view: view.quality, reverse=True)


def reproject(frame: Keyframe, points: Points) -> tuple[float, Box | None]:
    """Give the share of some points that a frame shows, and their box in its picture.

    There is no box if too few of them show, or if they look too small to be detected.
    """
    pixels, depths, readings = frame.project(points)
    is_hidden = readings < depths * 0.96 - OCCLUSION  # Depth is good to about four per cent.
    visible = np.isfinite(depths) & ~is_hidden
    if visible.sum() < max(3, LEAST_SHARE_IN_VIEW / 3 * len(points)):
        return 0.0, None
    ordered = np.sort(pixels[visible], axis=0) * frame.scale
    strays = len(ordered) // 100
    left, top = ordered[strays].tolist()
    right, bottom = ordered[-1 - strays].tolist()
    box = boxes.grown((left, top, right, bottom), 1, pixels=frame.scale / 2)
    if boxes.longer_side(box) <= SMALLEST_VIEW * frame.size[0]:
        return 0.0, None
    return float(visible.mean()), box


def _wholeness(box: Box, frame: Keyframe) -> float:
    """Guess the share of its object that a box holds. Each edge of the picture may cut some off."""
    left, top, right, bottom = box
    width, height = frame.size
    margins = left, top, width - right, height - bottom
    edges_touched = sum(margin < 0.01 * width for margin in margins)
    return float(0.7**edges_touched)


def _lifted(frame: Keyframe, frame_points: Points, box: Box) -> Points | None:
    """Find the points of the object in a box, if the box has enough readings.

    It is much cheaper and rougher than `PointCloud.cluster`, since a recording has thousands of
    boxes, and other views will carve the background away.
    """
    box = boxes.scaled(box, 1 / frame.scale, 1 / frame.scale)
    whole = boxes.window(box, frame.depth_size)
    middle = boxes.window(boxes.middle(box), frame.depth_size)
    is_above_floor = frame_points[..., 2] > FLOOR_HEIGHT
    depths = np.where(is_above_floor, frame.metres, np.nan).astype(np.float32)
    readings = depths[middle][np.isfinite(depths[middle])]
    if len(readings) < 5:
        readings = depths[whole][np.isfinite(depths[whole])]
    if len(readings) < max(5, 0.03 * depths[middle].size):
        return None
    typical = float(np.quantile(readings, FRONT_QUANTILE, method="nearest"))
    if np.isnan(frame.metres[middle]).mean() > MOSTLY_HOLES:
        # It is taken for a flat face, square to the camera, at the depth of its few readings.
        inner = boxes.window(boxes.grown(box, 0.9), frame.depth_size)
        points = frame.rays()[inner].reshape(-1, 3) * typical + frame.position
    else:
        reach = THICKEST * boxes.longer_side(box) / frame.lens[0] * typical
        points = frame_points[whole][np.abs(depths[whole] - typical) <= reach]
    return np.asarray(thinned(points, POINTS_KEPT), np.float32)
