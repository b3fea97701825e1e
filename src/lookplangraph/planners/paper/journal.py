"""What the prompt recalls of the episode so far, beyond what memory holds."""

from collections import deque
from itertools import groupby

from lookplangraph.planners.base import Feedback
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import State
from lookplangraph.scene.simulator import TOGGLES

REASONS_KEPT = 10
"""As many as the paper's authors keep."""
MAX_REASON_LENGTH = 300
"""In characters: room for two sentences, so that ten reasons do not crowd out the memory."""


class Journal:
    def __init__(self, scene: Scene) -> None:
        self.actions: list[Action] = []
        """The decisions that were carried out."""
        self.reasons: deque[str] = deque(maxlen=REASONS_KEPT)
        self.visited = [scene.here]
        self.disturbed: list[tuple[str, State]] = []
        """The doors and switches that the robot has left changed, each with its former state."""
        self._before = scene.copy()

    def note_reason(self, reason: str) -> None:
        if line := " ".join(reason.split())[:MAX_REASON_LENGTH]:
            self.reasons.append(line)

    def note_result(self, feedback: Feedback, scene: Scene) -> None:
        if feedback.refusal is None:
            self.actions.append(feedback.action)
        if scene.here not in self.visited:
            self.visited.append(scene.here)
        worked = dict.fromkeys((a.args[0], a.verb) for a in feedback.executed if a.verb in TOGGLES)
        for node, verb in worked:
            _, gained = TOGGLES[verb]
            had = node in self._before and gained in self._before[node].states
            if not had and node in scene and gained in scene[node].states:
                self._note_change(node, gained)
        self._before = scene.copy()

    def in_brief(self) -> str:
        """Every action, with a run of walks as one entry."""
        entries: list[str] = []
        for walking, run in groupby(self.actions, key=lambda action: action.verb is Verb.GOTO):
            if walking:
                entries.append("went to " + ", ".join(action.args[0] for action in run))
            else:
                entries += map(str, run)
        return "; ".join(entries)

    def _note_change(self, node: str, gained: State) -> None:
        if (node, gained) in self.disturbed:
            self.disturbed.remove((node, gained))
        elif (node, gained.opposite) not in self.disturbed:
            self.disturbed.append((node, gained.opposite))
