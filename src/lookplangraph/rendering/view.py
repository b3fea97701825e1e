"""The robot's view of one asset of a scene."""

from random import Random

from PIL.Image import Image

from lookplangraph.perception.depth import Depth
from lookplangraph.rendering.camera import Stance, photograph
from lookplangraph.rendering.library import MeshLibrary
from lookplangraph.rendering.stage import arrange
from lookplangraph.scene.graph import Scene

_STRIDES = (0.55, 0.41, 0.29)
"""How far each further view moves through the ranges of a stance, so that it shows another side."""


def draw(
    scene: Scene, asset: str, meshes: MeshLibrary, *, seed: int = 0, view: int = 0
) -> tuple[Image, Depth]:
    """`seed` fixes the arrangement, the colours and the light. `view` moves only the camera."""
    stage = arrange(scene, asset, meshes.mesh, seed)
    room = Random(f"{seed} {scene[asset].parent}")
    first = Random(f"{seed} {asset} 0")
    side, height, back = ((first.random() + view * stride) % 1 for stride in _STRIDES)
    return photograph(stage, room, Stance(side, height, back))
