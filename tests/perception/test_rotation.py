"""Whatever the vision model, it is given the picture the right way up."""

import numpy as np
import pytest
from PIL import Image

from lookplangraph import Depth, Observation, Sighting
from lookplangraph.models.usage import Usage
from lookplangraph.perception import Query
from lookplangraph.perception.rotation import see_upright
from lookplangraph.space import in_map

LEVEL = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 1], [0, 0, 0, 1]])
ROLL = np.array([[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
PICTURE = Image.new("L", (64, 48))
PICTURE.paste(255, (40, 5, 51, 16))


class BrightSpot:
    """Sees the white square, as any model would, in the frame of what it is given."""

    def see(self, pictures, query, usage):
        [self.picture] = pictures
        left, top, *_ = box = self.picture.getbbox()
        position = tuple(query.depths[0].rays()[top + 5, left + 5]) if query.depths else None
        self.up = query.depths and query.depths[0].up
        return Observation((Sighting("card", box=box, position=position),))


@pytest.mark.parametrize("quarters", range(4))
def test_a_posed_camera_on_its_side_finds_the_same_point_of_the_map(quarters):
    given, model = PICTURE.rotate(90 * quarters, expand=True), BrightSpot()
    pose = LEVEL @ np.linalg.matrix_power(ROLL, quarters)
    lens = 50, 50, (given.width - 1) / 2, (given.height - 1) / 2
    depth = Depth(np.ones(given.size[::-1]), intrinsics=lens, camera_pose=pose)
    [seen] = see_upright(model, [given], Query(depths=[depth]), Usage())
    assert np.array_equal(model.picture, PICTURE)
    assert model.up == pytest.approx([0, -1, 0])
    assert seen.box == given.getbbox()
    assert in_map(seen.position, depth.camera_pose) == pytest.approx((1, -0.27, 1.27))


def test_without_depth_the_turns_are_told():
    given, model = PICTURE.rotate(90, expand=True), BrightSpot()
    [seen] = see_upright(model, [given], Query(), Usage(), turns=[3])
    assert np.array_equal(model.picture, PICTURE)
    assert seen.box == given.getbbox()
