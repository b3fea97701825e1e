"""Decides which detections, in different frames, are of one thing.

The strongest detection that is left is lifted into space by its depth, and projected into every
other frame. There it takes the detection whose box it fills best. Lengths are in metres.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lookplangraph.formats.importers.bounding_boxes import BoundingBox as Solid
from lookplangraph.mapping.recording.keyframes import RANGE, Keyframe
from lookplangraph.perception import boxes
from lookplangraph.perception.base import Detection
from lookplangraph.perception.depth import Points
from lookplangraph.space import Box

FLOOR = 0.05
"""Readings lower than this are of the floor."""
FRONT = 0.35
"""The quantile of the depths in a box's middle that is its thing's. The backdrop is behind."""
THICKEST = 0.55
"""How far a thing reaches before and behind its middle, as a share of its box's longer side."""
POINTS = 250
"""About how many points are kept of each detection."""
VOTERS = 12
"""How many of its best views decide which points are a thing's."""
SAME_BOX = 0.4
"""The least overlap of a thing's projection and its detection."""
IN_VIEW = 0.4
"""The share of a thing that a frame must show, to count as a view of it."""
HIDDEN = 0.15
"""A point is hidden by a reading that is this much nearer."""
BACK = 0.35
"""How far the back or the arm of a seat reaches beyond it."""
SMALLEST_VIEW = 0.03
"""Of the picture's width. No detector finds a thing that looks smaller."""


@dataclass(frozen=True, eq=False)
class View:
    """One frame that shows a thing."""

    frame: Keyframe
    box: Box
    """The detection's or, failing one, where the thing projects to."""
    share: float
    """How much of the thing shows."""
    detection: Detection | None = None

    @property
    def quality(self) -> float:
        """Large, whole and sharp views are best."""
        pixels = min(boxes.area(self.box) ** 0.5, 0.4 * max(self.frame.size))
        confidence = self.detection.confidence if self.detection else 0.02
        return float(pixels * self.share**2 * self.frame.sharpness * confidence**0.5)


@dataclass(eq=False)
class Track:
    """One thing, or one piece of furniture, with every view of it."""

    points: Points
    views: list[View] = field(default_factory=list)
    is_surface: bool = False

    @property
    def detections(self) -> list[Detection]:
        return [view.detection for view in self.views if view.detection]

    @cached_property
    def box(self) -> Solid:
        return Solid.fitting(self.points[:: 1 + len(self.points) // 600], stray=0.015)

    @cached_property
    def span(self) -> float:
        """How long it looks: the longer side of its detections, at its distance."""
        centre = self.points.mean(axis=0)
        best = sorted(self.views, key=lambda view: -view.quality)[:5]
        spans = [
            boxes.longer_side(view.box)
            / view.frame.scale
            / view.frame.lens[0]
            * ((centre - view.frame.position) @ view.frame.pose[:3, 2])
            for view in best
        ]
        return max(float(np.median(spans or [0])), 0.01)


class Tracker:
    """Holds the detections of all frames, and gives each to at most one track."""

    def __init__(self, detections: dict[Keyframe, list[Detection]]) -> None:
        self._frames = list(detections)
        self._positions = np.array([frame.position for frame in self._frames])
        self._left = {frame: list(found) for frame, found in detections.items()}
        self._points: dict[Detection | None, Points] = {}
        for frame, found in detections.items():
            points = frame.points()
            for detection in found:
                if (lifted := _lifted(frame, points, detection.box)) is not None:
                    self._points[detection] = lifted

    def of_surface(self, top: Points) -> Track:
        """A detector may box a table's top alone, or with its legs."""
        top = top[:: 1 + len(top) // (4 * POINTS)]
        views = list(self._views([top, np.vstack([top, top * (1, 1, 0)])]))
        return Track(top, views, is_surface=True)

    def whole(self, seat: Track) -> Track:
        """A surface with the back, arms or sides that its detections show around it."""
        points = self._agreed_points(seat.views)
        beside = seat.box.holds(
            np.column_stack([points[:, :2], [seat.box.centre[2]] * len(points)]), BACK
        )
        return Track(np.vstack([seat.points, points[beside]]), seat.views, is_surface=True)

    def of_detections(self) -> Iterator[Track]:
        """Tracks for all the detections that are left, the strongest first."""
        seeds = [(frame, d) for frame, found in self._left.items() for d in found]
        seeds.sort(key=lambda seed: -seed[1].confidence * _wholeness(seed[1].box, seed[0]))
        for frame, seed in seeds:
            if seed in self._points and seed in self._left[frame]:
                self._left[frame].remove(seed)
                own = View(frame, seed.box, _wholeness(seed.box, frame), seed)
                views = [own, *self._views([self._points[seed]], skipping=frame)]
                yield Track(self._agreed_points(views), views)

    def _views(self, shapes: Sequence[Points], skipping: Keyframe | None = None) -> Iterator[View]:
        points, centre = shapes[0], shapes[0].mean(axis=0)
        reach = float(np.linalg.norm(np.ptp(points, axis=0)))
        is_near = np.linalg.norm(self._positions - centre, axis=1) < RANGE + reach / 2
        for frame in (self._frames[index] for index in np.flatnonzero(is_near)):
            share, box = shown(frame, points) if frame is not skipping else (0, None)
            if box is None:
                continue
            outlines = [box, *filter(None, (shown(frame, shape)[1] for shape in shapes[1:]))]
            overlaps = {
                detection: max(boxes.iou(detection.box, outline) for outline in outlines)
                for detection in self._left[frame]
            }
            fitting = [
                d for d in overlaps if overlaps[d] > SAME_BOX and self._near(d, centre, reach)
            ]
            if best := max(fitting, key=lambda d: overlaps[d] * d.confidence**0.3, default=None):
                self._left[frame].remove(best)
                yield View(frame, best.box, share, best)
            elif share >= IN_VIEW:
                yield View(frame, outlines[-1], share)

    def _near(self, detection: Detection, centre: Points, reach: float) -> bool:
        points = self._points.get(detection)
        return points is None or math.dist(points.mean(axis=0), centre) < reach / 2 + HIDDEN

    def _agreed_points(self, views: Sequence[View]) -> Points:
        """Those that lie in the thing's box from most sides, which leaves the backdrop out."""
        best = sorted(views, key=lambda view: -view.quality)
        detected = [view for view in best if view.detection][:VOTERS]
        lifted = [self._points[view.detection] for view in best if view.detection in self._points]
        points = np.vstack([np.zeros((0, 3)), *lifted[:VOTERS]])
        votes, voters = np.zeros(len(points)), np.zeros(len(points))
        for view in detected:
            pixels, depths, _ = view.frame.project(points)
            box = np.array(boxes.grown(view.box, 1.1)) / view.frame.scale
            voters += np.isfinite(depths)
            votes += np.isfinite(depths) & ((pixels >= box[:2]) & (pixels <= box[2:])).all(axis=1)
        agreed = votes >= 0.75 * voters
        return np.asarray(points[agreed] if agreed.sum() > 10 else points)


def shown(frame: Keyframe, points: Points) -> tuple[float, Box | None]:
    """The share of some points that a frame shows, and their box in its picture."""
    pixels, depths, readings = frame.project(points)
    visible = np.isfinite(depths) & ~(readings < depths * 0.96 - HIDDEN)
    if visible.sum() < max(3, IN_VIEW / 3 * len(points)):
        return 0.0, None
    ordered = np.sort(pixels[visible], axis=0) * frame.scale
    stray = len(ordered) // 100
    (left, top), (right, bottom) = ordered[stray].tolist(), ordered[-1 - stray].tolist()
    box = boxes.grown((left, top, right, bottom), 1, pixels=frame.scale / 2)
    is_large_enough = boxes.longer_side(box) > SMALLEST_VIEW * frame.size[0]
    return (float(visible.mean()), box) if is_large_enough else (0.0, None)


def _wholeness(box: Box, frame: Keyframe) -> float:
    """A box at the picture's edge may hold only part of its thing."""
    margins = box[0], box[1], frame.size[0] - box[2], frame.size[1] - box[3]
    return float(0.7 ** sum(margin < 0.01 * frame.size[0] for margin in margins))


def _lifted(frame: Keyframe, points: Points, box: Box) -> Points | None:
    """The points of the thing in a box. Black and shiny things are taken to face the camera."""
    box = boxes.scaled(box, 1 / frame.scale, 1 / frame.scale)
    size = frame.metres.shape[1], frame.metres.shape[0]
    whole, middle = boxes.window(box, size), boxes.window(boxes.middle(box), size)
    depths = np.where(points[..., 2] > FLOOR, frame.metres, np.nan).astype(np.float32)
    central = depths[middle][np.isfinite(depths[middle])]
    read = central if len(central) > 4 else depths[whole][np.isfinite(depths[whole])]
    if len(read) < max(5, 0.03 * depths[middle].size):
        return None
    typical = float(np.quantile(read, FRONT, method="nearest"))
    reach = THICKEST * boxes.longer_side(box) / frame.lens[0] * typical
    own = points[whole][np.abs(depths[whole] - typical) <= reach]
    if np.isnan(frame.metres[middle]).mean() > 0.6:
        inner = boxes.window(boxes.grown(box, 0.9), size)
        own = frame.rays()[inner].reshape(-1, 3) * typical + frame.position
    return np.asarray(own[:: 1 + len(own) // POINTS], np.float32)
