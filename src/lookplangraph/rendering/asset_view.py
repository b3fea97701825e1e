"""The robot's view of one asset of a scene."""

from random import Random

from PIL.Image import Image

from lookplangraph.perception.depth import Depth
from lookplangraph.rendering.arrangement import arrange
from lookplangraph.rendering.library import MeshLibrary
from lookplangraph.rendering.sensor import sensed
from lookplangraph.rendering.studio import Stance, aim_at, photograph
from lookplangraph.scene.graph import Scene

_STRIDES = (0.55, 0.41, 0.29)
"""How far each further view moves through the ranges of a stance, so that it shows another side."""


def draw(
    scene: Scene,
    asset: str,
    meshes: MeshLibrary,
    *,
    seed: int = 0,
    view: int = 0,
    noise: bool = True,
) -> tuple[Image, Depth]:
    """`seed` fixes the arrangement, the colours and the light. `view` moves only the camera.

    Without `noise`, colour and depth are exact.
    """
    stage = arrange(scene, asset, meshes.mesh, seed)
    room = Random(f"{seed} {scene[asset].parent}")
    exact = photograph(stage, room, aim_at(stage, stance_for(asset, seed, view)))
    return sensed(*exact, Random(f"{seed} {asset} {view}").getrandbits(32)) if noise else exact


def stance_for(asset: str, seed: int, view: int) -> Stance:
    first = Random(f"{seed} {asset} 0")
    return Stance(*((first.random() + view * stride) % 1 for stride in _STRIDES))
