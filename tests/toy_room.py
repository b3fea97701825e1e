"""A room of coloured boxes, a camera that walks round it, and a stand-in that sees the colours."""

import math

import numpy as np
from PIL import Image
from scipy import ndimage

from lookplangraph import Observation, Sighting
from lookplangraph.perception.embedded.view_association import merge_views
from lookplangraph.perception.point_cloud import PointCloud
from lookplangraph.space import as_position

SIZE, LENS = (160, 120), (120, 120, 79.5, 59.5)
THINGS = [
    ("table", (200, 0, 0), (1.0, 2.6, 0.68), (2.2, 3.4, 0.74)),
    ("fridge", (0, 200, 0), (3.4, 1.2, 0), (4.0, 1.9, 1.7)),
    ("cabinet", (0, 200, 200), (2.8, 2.9, 0), (3.6, 3.4, 0.8)),
    ("kettle", (0, 0, 200), (1.2, 2.8, 0.74), (1.4, 3.0, 0.96)),
    ("kettle", (0, 0, 200), (1.8, 2.8, 0.74), (2.0, 3.0, 0.96)),
    ("radio", (200, 0, 200), (3.0, 3.0, 0.8), (3.3, 3.2, 1.0)),
    ("backpack", (200, 200, 0), (0.1, 1.3, 0), (0.4, 1.7, 0.45)),
]
"""Each with its colour, and its low and high corners."""
ROOM = (0, 0, 0), (4, 3.5, 2.5)


def poses(count=30):
    for step in range(count):
        turn, pitch = math.tau * step / count, math.radians(28)
        ahead = np.array([math.cos(turn), math.sin(turn), -math.tan(pitch)]) * math.cos(pitch)
        right = np.array([math.sin(turn), -math.cos(turn), 0])
        eye = np.array([2, 1.4, 1.4]) + 0.4 * right
        yield np.vstack(
            [np.column_stack([right, np.cross(ahead, right), ahead, eye]), (0, 0, 0, 1)]
        )


def photograph(pose):
    """Colours, and depth in millimetres, by casting a ray through each pixel."""
    rows, columns = np.indices(SIZE[::-1])
    optical = np.dstack([(columns - LENS[2]) / LENS[0], (rows - LENS[3]) / LENS[1], 0 * rows + 1])
    rays = optical @ pose[:3, :3].T + 1e-9

    def crossings(low, high):
        ends = (np.array([low, high]) - pose[:3, 3])[:, None, None] / rays
        return ends.min(axis=0).max(axis=2), ends.max(axis=0).min(axis=2)

    depth = crossings(*ROOM)[1]
    colours = np.full((*depth.shape, 3), 110, np.uint8)
    for _, colour, low, high in THINGS:
        enters, leaves = crossings(low, high)
        hit = (enters > 0) & (enters < leaves) & (enters < depth)
        depth[hit], colours[hit] = enters[hit], colour
    return colours, (depth * 1000).astype(np.uint16)


def record(folder, pose=lambda pose: pose, depth=lambda depth: depth, count=30):
    """Write the walk as a folder of frames, with its poses or its depth spoilt if asked."""
    folder.mkdir(exist_ok=True)
    fx, fy, cx, cy = LENS
    np.savetxt(folder / "camera-intrinsics.txt", [[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
    for number, true_pose in enumerate(poses(count)):
        colours, readings = photograph(true_pose)
        Image.fromarray(colours).save(folder / f"frame-{number}.color.png")
        Image.fromarray(depth(readings)).save(folder / f"frame-{number}.depth.png")
        np.savetxt(folder / f"frame-{number}.pose.txt", pose(true_pose))
    return folder


class ColourVision:
    """A stand-in for a vision model. It names each patch of colour."""

    def see(self, pictures, query, usage):
        views, depths = [], query.depths or [None] * len(pictures)
        for view, (picture, depth) in enumerate(zip(pictures, depths, strict=True)):
            cloud, sightings = depth and PointCloud(depth, picture.size), []
            for cls, colour in {cls: colour for cls, colour, *_ in THINGS}.items():
                if query.furniture or cls not in ("table", "fridge", "cabinet"):
                    sightings += self._patches(picture, cls, colour, cloud, view)
            views.append(Observation(tuple(sightings)))
        return Observation(merge_views(views, depths, query.classes))

    def _patches(self, picture, cls, colour, cloud, view):
        patches = ndimage.label(np.abs(np.asarray(picture, int) - colour).max(axis=2) < 60)[0]
        for rows, columns in ndimage.find_objects(patches):
            box = columns.start, rows.start, columns.stop, rows.stop
            if min(box[2] - box[0], box[3] - box[1]) > 5:
                cluster = cloud and cloud.cluster(box)
                position = as_position(cluster.centre) if cluster else None
                yield Sighting(
                    cls,
                    confidence=0.8,
                    box=box,
                    position=position,
                    size=cluster and cluster.size,
                    view=view,
                )
