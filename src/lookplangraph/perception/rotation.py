"""Turns pictures the right way up for a vision system, and turns its answer back again.

Some robots, such as the Stretch, carry their camera on its side.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL.Image import Image

from lookplangraph.models.usage import Usage
from lookplangraph.perception import boxes
from lookplangraph.perception.base import Query, Vision, with_each_sighting
from lookplangraph.perception.depth import QUARTER_TURN, Depth, quarter_turns, turned_lens
from lookplangraph.scene.observation import Observation, Sighting


def see_upright(
    vision: Vision, pictures: Sequence[Image], query: Query, usage: Usage, turns: Sequence[int] = ()
) -> Observation:
    """Run a vision system on upright copies of some pictures.

    `turns` are the anticlockwise quarter turns that each picture needs, unless the query has depth
    images, which tell that themselves. Boxes and positions refer to the pictures as given.
    """
    if query.depths:
        turns = [quarter_turns(depth.up) for depth in query.depths]
    if not any(turns):
        return vision.see(pictures, query, usage)
    upright, depths = [], []
    for view, (picture, quarters) in enumerate(zip(pictures, turns, strict=True)):
        upright.append(picture.rotate(90 * quarters, expand=True))
        if query.depths:
            depths.append(_turned_depth(query.depths[view].aligned_with(picture.size), quarters))
    observation = vision.see(upright, replace(query, depths=depths), usage)
    return with_each_sighting(
        observation, lambda each: _turned_back(each, upright[each.view].size, turns[each.view])
    )


def _turned_depth(depth: Depth, quarters: int) -> Depth:
    """The depth image that a camera would take if it were rolled so many quarters clockwise."""
    for _ in range(quarters):
        depth = Depth(
            np.rot90(depth.metres),
            pitch=depth.pitch or 0,
            roll=(depth.roll + 90) % 360,
            intrinsics=turned_lens(depth.lens, depth.size[0]),
            camera_pose=depth.camera_pose and (depth.camera_pose @ QUARTER_TURN).tolist(),
        )
    return depth


def _turned_back(sighting: Sighting, upright_size: boxes.Size, quarters: int) -> Sighting:
    """Convert a sighting in an upright picture to the frame of the original one."""
    box = sighting.box and boxes.turned(sighting.box, upright_size, -quarters)
    position, size = sighting.position, sighting.size
    for _ in range(quarters % 4):
        if position:
            position = -position[1], position[0], position[2]
        if size:
            size = size[1], size[0]
    return replace(sighting, box=box, position=position, size=size)
