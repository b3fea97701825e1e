"""The photo world: actions are emulated, and looks are pictures from a folder."""

import re
from collections.abc import Sequence
from pathlib import Path

from PIL.Image import Image

from lookplangraph.environments.base import Execution, Move, Pictures, as_spelt
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.errors import InputError, suggestion
from lookplangraph.perception.depth import Depth
from lookplangraph.perception.images import SUFFIXES, load_image
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Node
from lookplangraph.scene.simulator import apply, check

_VIEW_NUMBER = re.compile(r"_(\d+|[a-z])$")


class EmulatedWorld:
    """The base of the worlds whose pictures were taken beforehand, and whose actions are pretend.

    With a `truth`, actions succeed or fail as in the graph world. Without one, whatever the agent
    believes is taken as true.
    """

    def __init__(self, truth: Scene | None) -> None:
        self._world = None if truth is None else GraphWorld(truth)
        self._moves: dict[str, Move] = {}

    @property
    def history(self) -> Sequence[Scene]:
        """The true scenes so far; none if the truth is not known."""
        return self._world.history if self._world else []

    def execute(self, action: Action, belief: Scene) -> Execution:
        """Pretend to do an action, and note what it moves, since the pictures will not show it."""
        if self._world:
            execution = self._world.execute(action, belief)
        else:
            execution = Execution(as_spelt(action, belief), check(belief, action))
        if execution.refusal is None and action.verb.manipulates:
            self._note_moves(action, belief)
        return execution

    def old_pictures(self, images: Sequence[Image], depths: Sequence[Depth] = ()) -> Pictures:
        """Make the answer to a look from old pictures, with what the robot has moved since."""
        return Pictures(images, depths, live=False, moves=list(self._moves.values()))

    def _note_moves(self, action: Action, belief: Scene) -> None:
        after = belief.copy()
        if check(after, action) is None:
            apply(after, action)
        item = belief.holding or after.holding
        if item is None or belief.holding == after.holding:
            return
        pictured_at = self._moves[item].pictured_at if item in self._moves else belief.site(item)
        left_at = None if after.holding else after.site(item)
        self._moves[item] = Move(after[item], pictured_at, left_at)


class PhotoWorld(EmulatedWorld):
    """Shows `table_1.jpg`, `table_1-2.jpg` or all of `table_1/` when the agent looks at `table_1`.

    An asset's pictures are taken to show it open, so a closed one shows nothing.
    """

    def __init__(self, folder: str | Path, scene_map: Scene, truth: Scene | None = None) -> None:
        super().__init__(truth)
        self._photos = _find_photos(Path(folder), scene_map)

    def look(self, asset: Node) -> Pictures:
        """Return the photos of an asset, or none while it is closed."""
        if self._world:
            asset = self._world.scene[asset.id]
        paths = [] if asset.closed else self._photos.get(asset.id, [])
        return self.old_pictures([load_image(path) for path in paths])


def _find_photos(folder: Path, scene: Scene) -> dict[str, list[Path]]:
    """Find each asset's photos. All are opened now, so a bad one fails before anything moves."""
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder of photos.")
    photos: dict[str, list[Path]] = {}
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        hidden = any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
        if hidden or path.suffix.lower() not in SUFFIXES:
            continue
        name = slug(path.stem if path.parent == folder else path.parent.name)
        asset = _asset_named(name, scene) or _asset_named(_VIEW_NUMBER.sub("", name), scene)
        if asset is None:
            hint = suggestion(name, scene.assets) or " Name each photo after an asset's id."
            raise InputError(f"{path}: the map has no asset {name}.{hint}")
        load_image(path)
        photos.setdefault(asset, []).append(path)
    if not photos:
        raise InputError(f"{folder}: there are no photos here. Name each after an asset's id.")
    return photos


def _asset_named(name: str, scene: Scene) -> str | None:
    """Find the asset with this id, or else the only one of this class."""
    if name in scene.assets:
        return name
    of_class = [asset for asset in scene.assets if scene[asset].cls == name]
    return of_class[0] if len(of_class) == 1 else None
