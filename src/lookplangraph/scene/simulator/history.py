"""A scene's past, kept as the actions that changed it, so that a long episode stays small."""

from collections.abc import Sequence
from typing import overload

from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.simulator.changes import apply


class SceneHistory(Sequence[Scene]):
    """A changing scene as it was at the start and after each action.

    Each of those moments is rebuilt, by replaying the actions, when it is first asked for.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._actions: list[Action | None] = []
        self._moments: dict[int, Scene] = {}
        self.append(scene.copy())

    def append(self, moment: Scene) -> None:
        """Add a moment that no action led to, as when someone else has moved a thing."""
        self._moments[len(self)] = moment
        self._actions.append(None)
        self._recorded = self._fingerprint() if len(self) == 1 else None

    def apply(self, action: Action) -> None:
        """Change the scene by an action, and add the moment after it."""
        was_changed_otherwise = self._fingerprint() != self._recorded
        apply(self._scene, action)
        if was_changed_otherwise:
            self._moments[len(self)] = self._scene.copy()
        self._actions.append(action)
        self._recorded = self._fingerprint()

    def _fingerprint(self) -> tuple[object, ...]:
        """A value that differs whenever the scene has changed."""
        scene = self._scene
        return scene.revision, scene.agent_at, scene.holding, scene.floor

    def __len__(self) -> int:
        return len(self._actions)

    @overload
    def __getitem__(self, index: int) -> Scene: ...
    @overload
    def __getitem__(self, index: slice) -> list[Scene]: ...
    def __getitem__(self, index: int | slice) -> Scene | list[Scene]:
        if isinstance(index, slice):
            return [self[moment] for moment in range(len(self))[index]]
        moment = range(len(self))[index]
        if moment not in self._moments:
            self._moments[moment] = self._rebuilt(moment)
        return self._moments[moment]

    def _rebuilt(self, moment: int) -> Scene:
        if moment == len(self) - 1 and self._fingerprint() == self._recorded:
            return self._scene.copy()
        start = next(earlier for earlier in range(moment, -1, -1) if earlier in self._moments)
        scene = self._moments[start].copy()
        for action in filter(None, self._actions[start + 1 : moment + 1]):
            apply(scene, action)
        return scene
