"""The rendered world: the graph world, seen through a camera."""

from collections import Counter

from lookplangraph.environments.base import Pictures
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.errors import SetupError
from lookplangraph.rendering.asset_view import draw
from lookplangraph.rendering.library import MeshLibrary
from lookplangraph.rendering.studio import load_mujoco
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node


class RenderedWorld(GraphWorld):
    """Each look is a picture of the true scene as it is now, from a new viewpoint."""

    sees_people = False

    def __init__(self, truth: Scene, *, seed: int = 0, meshes: MeshLibrary | None = None) -> None:
        super().__init__(truth)
        load_mujoco()
        self._meshes = meshes or MeshLibrary()
        if not self._meshes.classes:
            raise SetupError("There are no 3D models yet. Run: lookplangraph meshes install")
        self._seed = seed
        self._views: Counter[str] = Counter()

    @property
    def unmodelled(self) -> list[str]:
        """The classes that are drawn as plain boxes, which no vision model can recognise."""
        classes = {node.cls for node in self.scene.objects()}
        return sorted(cls for cls in classes if self._meshes.stand_in(cls) is None)

    def look(self, asset: Node) -> Pictures:
        """Draw an asset as it is now."""
        view = self._views[asset.id]
        self._views[asset.id] += 1
        image, depth = draw(self.scene, asset.id, self._meshes, seed=self._seed, view=view)
        return Pictures([image], [depth])
