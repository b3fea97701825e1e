"""Turns pictures the right way up for any vision model, and its answer back again.

Some robots, such as the Stretch, carry their camera on its side.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL.Image import Image

from lookplangraph.models.usage import Usage
from lookplangraph.perception import boxes
from lookplangraph.perception.base import Query, Vision
from lookplangraph.perception.depth import Depth, quarter_turns
from lookplangraph.scene.observation import Observation, Sighting

_QUARTER = np.array([[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
"""From the optical frame of a picture that was turned anticlockwise, to that of the camera."""


def see_upright(
    vision: Vision, pictures: Sequence[Image], query: Query, usage: Usage, turns: Sequence[int] = ()
) -> Observation:
    """What `vision` sees, with boxes and positions in the frame of the pictures as they were given.

    `turns` are the anticlockwise quarter turns that each picture needs. Depth, if given, says so.
    """
    if query.depths:
        turns = [quarter_turns(depth.up) for depth in query.depths]
    if not any(turns):
        return vision.see(pictures, query, usage)
    upright, depths = [], []
    for view, (picture, quarters) in enumerate(zip(pictures, turns, strict=True)):
        upright.append(picture.rotate(90 * quarters, expand=True))
        if query.depths:
            depths.append(_turned(query.depths[view].aligned_with(picture.size), quarters))
    observation = vision.see(upright, replace(query, depths=depths), usage)

    def as_given(seen: Sighting) -> Sighting:
        quarters, position, size = turns[seen.view] % 4, seen.position, seen.size
        for _ in range(quarters):
            position = position and (-position[1], position[0], position[2])
            size = size and size[::-1]
        box = seen.box and boxes.turned(seen.box, upright[seen.view].size, -quarters)
        contents = tuple(map(as_given, seen.contents))
        return replace(seen, box=box, position=position, size=size, contents=contents)

    return replace(observation, sightings=tuple(map(as_given, observation.sightings)))


def _turned(depth: Depth, quarters: int) -> Depth:
    """As it would be from a camera that was rolled so many quarters clockwise."""
    for _ in range(quarters):
        fx, fy, cx, cy = depth.lens
        depth = Depth(
            np.rot90(depth.metres),
            pitch=depth.pitch or 0,
            roll=(depth.roll + 90) % 360,
            intrinsics=(fy, fx, cy, depth.size[0] - 1 - cx),
            camera_pose=depth.camera_pose and (depth.camera_pose @ _QUARTER).tolist(),
        )
    return depth
