"""The robot's view of one asset of a scene."""

from random import Random

from PIL.Image import Image

from lookplangraph.perception.depth import Depth
from lookplangraph.rendering.camera import photograph
from lookplangraph.rendering.library import MeshLibrary
from lookplangraph.rendering.stage import arrange
from lookplangraph.scene.graph import Scene


def draw(
    scene: Scene, asset: str, meshes: MeshLibrary, *, seed: int = 0, view: int = 0
) -> tuple[Image, Depth]:
    """`seed` fixes the arrangement, the colours and the light. `view` moves only the camera."""
    stage = arrange(scene, asset, meshes.mesh, seed)
    room = Random(f"{seed} {scene[asset].parent}")
    return photograph(stage, room, Random(f"{seed} {asset} {view}"))
