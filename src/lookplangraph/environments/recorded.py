"""The recorded world: actions are emulated, and a look is the frames that show the asset best."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lookplangraph.environments.base import Pictures
from lookplangraph.environments.photo_world import EmulatedWorld
from lookplangraph.errors import InputError
from lookplangraph.mapping.recording import Recording, read_recording
from lookplangraph.mapping.recording.keyframes import Keyframe
from lookplangraph.perception.depth import Points
from lookplangraph.scene.geometry import BoundingBox, box_of, yaw_rotation
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node

MOST_FRAMES = 3
"""The most frames that one look returns."""
USUAL_SIZE = (0.8, 0.8, 0.8)
"""Metres, for an asset that has a position and no size."""
NEAR_ENOUGH = 1.5
"""Metres. A view from nearer is no better."""
HIDDEN = 0.35
"""Metres. A spot is hidden by a reading that is this much nearer, and not just by what is on it."""
WORTH_A_FRAME = 0.12
"""A further frame must add this share to how well the asset has been shown."""
BORDER = 0.08
"""The share of a picture's side, at each edge, in which a thing would be cut off."""
AT_THE_BORDER = 0.3
"""What a spot in that border counts for, against one in the middle."""


class RecordedWorld(EmulatedWorld):
    """A recording of a real room as the world, in which a look shows the recording's frames.

    The scene's positions must be in the frame that `lookplangraph map` gives this recording.
    """

    def __init__(
        self, recording: Recording | str | Path, scene_map: Scene, truth: Scene | None = None
    ) -> None:
        super().__init__(truth)
        if not isinstance(recording, Recording):
            recording = read_recording(recording)
        self._keyframes = recording.keyframes
        scene = truth or scene_map
        self._assets = {node_id: scene[node_id] for node_id in scene.assets}
        if not any(map(self._frames_of, self._assets.values())):
            raise InputError(
                "The recording shows none of the scene's assets at their positions. "
                "Make the scene from this recording, with: lookplangraph map --recording"
            )

    def look(self, asset: Node) -> Pictures:
        """Return the best frames of an asset. They show it as recorded, even if it is opened."""
        frames = self._frames_of(self._assets.get(asset.id, asset))
        depths = [frame.depth() for frame in frames]
        return self.old_pictures([frame.picture() for frame in frames], depths)

    def _frames_of(self, asset: Node) -> list[Keyframe]:
        if asset.position is None:
            return []
        box = box_of(asset) or BoundingBox.around(asset.position, USUAL_SIZE)
        return _best_frames(self._keyframes, _grid_on_top(box))


def _grid_on_top(box: BoundingBox) -> Points:
    """Lay a 5 by 5 grid of points on the top of a box, a little in from its edges."""
    along = np.linspace(-0.4, 0.4, 5)
    shares = np.array([(x, y, 0.5) for y in along for x in along])
    return np.asarray((shares * box.size) @ yaw_rotation(box.yaw).T + box.centre)


def _best_frames(keyframes: Sequence[Keyframe], spots: Points) -> list[Keyframe]:
    """Choose frames by greedy set cover: each is the one that adds most to those before it."""
    clarity = np.array([_clarity(frame, spots) for frame in keyframes])
    shown, chosen = np.zeros(len(spots)), []
    for _ in range(MOST_FRAMES):
        gains = np.maximum(clarity - shown / 2, 0).sum(axis=1)  # A second view is worth half.
        best = int(gains.argmax())
        if gains[best] <= WORTH_A_FRAME * shown.sum():
            break
        chosen.append(keyframes[best])
        shown += clarity[best]
        clarity[best] = 0
    return chosen


def _clarity(frame: Keyframe, spots: Points) -> Points:
    """Score how well a frame shows each spot: near, sharp, not hidden and not at the edge."""
    pixels, depths, readings = frame.project(spots)
    shares = pixels / frame.metres.shape[::-1]
    is_shown = np.isfinite(depths) & ~(readings < depths - HIDDEN)
    is_whole = ((shares > BORDER) & (shares < 1 - BORDER)).all(axis=1)
    nearness = NEAR_ENOUGH / np.fmax(depths, NEAR_ENOUGH)
    return np.asarray(
        is_shown * np.where(is_whole, 1, AT_THE_BORDER) * nearness**1.5 * frame.sharpness
    )
