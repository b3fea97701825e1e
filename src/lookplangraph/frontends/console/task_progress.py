"""Follows the task that has the robot, and keeps what the console shows of it."""

import io
import secrets
from dataclasses import dataclass

from PIL.Image import Image

from lookplangraph import clock, events
from lookplangraph.events import Json
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.messages import plainly
from lookplangraph.scene.names import words
from lookplangraph.scene.wording import in_words, several, the
from lookplangraph.tracing.recorder import boxes_in

SHOWN_STEPS = 100
"""The most steps of a plan, of the log and of the path that are shown. A replay has them all."""
PICTURE_SIDE = 960
"""A picture is shrunk to this many pixels on its longer side."""


@dataclass(frozen=True)
class LatestPicture:
    """A picture from the robot's last look, with a box for each thing that was seen in it."""

    id: str
    """New for each picture, so that the browser knows when to fetch it again."""
    image: Image
    asset: str
    """What it is a picture of, in words."""
    boxes: list[Json]

    @classmethod
    def of(cls, look: events.Looked, scene: Scene) -> "LatestPicture":
        """The one of a look's pictures in which the most things were seen."""
        boxes = boxes_in(look.observation)
        views = [box.view for box in boxes]
        best_view = max(range(len(look.pictures)), key=views.count)
        shown = [box.model_dump() for box in boxes if box.view == best_view]
        return cls(secrets.token_hex(8), look.pictures[best_view], the(look.asset, scene), shown)

    def jpeg(self) -> bytes:
        """The picture as a JPEG file, small enough for a phone."""
        small, file = self.image.convert("RGB"), io.BytesIO()
        small.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
        small.save(file, "JPEG", quality=85)
        return file.getvalue()


class TaskProgress:
    """One task's plan, log and path, in words.

    Each event is put into words as it comes, because only the task's own thread may read `scene`.
    """

    def __init__(self, turn_id: str, scene: Scene) -> None:
        self.turn_id = turn_id
        self.scene = scene
        self.legs: list[Json] = []
        """Each drive so far: `from` where, `to` where, and `via` which places."""
        self.assets_looked_at: list[str] = []
        self._at = scene.agent_at
        self._goal: str | None = None
        self._notes: list[str] = []
        self._plan: list[tuple[Action, str]] = []
        self._steps_done = 0
        self._doing: str | None = None
        self._log: list[Json] = []
        self._last_handled: dict[str, float] = {}
        """When the robot last handled a thing of each class."""

    def on_event(self, event: events.Event) -> None:
        """Take in the task's next event."""
        match event:
            case events.Understood():
                self._goal = event.words
            case events.Noted(text):
                self._notes.append(text)
            case events.Planned(actions):
                self._plan = [(action, in_words(action, self.scene)) for action in actions]
                self._steps_done = 0
            case events.Acting(action):
                self._doing = in_words(action, self.scene)
            case events.Refused(_, refusal):
                self._add_to_log("refused", plainly(refusal.message, self.scene))
            case events.Acted():
                self._note_action(event)
            case events.Looked():
                self._note_look(event)
            case events.Ended():
                self._doing = None

    def to_json(self) -> Json:
        """The goal, the notes, the log, and the part of the plan around the current step."""
        plan, done = self._plan, self._steps_done
        first = max(0, done - SHOWN_STEPS // 2)
        return {
            "understood": [self._goal] if self._goal else [],
            "notes": self._notes[-SHOWN_STEPS:],
            "plan": [text for _, text in plan[first : first + SHOWN_STEPS]],
            "done": done - first,
            "doing": self._doing,
            "log": self._log[-SHOWN_STEPS:],
        }

    def has_outdated(self, message: str, said_at: float) -> bool:
        """Whether the robot has handled a thing that a message names, since that was said."""
        handled = self._last_handled.copy()
        return any(when > said_at and words(cls) in message for cls, when in handled.items())

    def _note_action(self, acted: events.Acted) -> None:
        action, scene = acted.action, self.scene
        text = in_words(action, scene)
        if acted.refusal:
            self._add_to_log("failed", f"{text}: {plainly(acted.refusal.message, scene)}")
        else:
            self._add_to_log("did", text)
            has_steps_left = self._steps_done < len(self._plan)
            if has_steps_left and self._plan[self._steps_done][0] == action:
                self._steps_done += 1
        if action.verb.manipulates and action.nodes[0] in scene:
            self._last_handled[scene[action.nodes[0]].cls] = clock.now().timestamp()
        if acted.at != self._at:
            route = scene.route(self._at, acted.at)
            via = list(route.places) if route else []
            self.legs.append({"from": self._at, "to": acted.at, "via": via})
            self._at = acted.at

    def _note_look(self, look: events.Looked) -> None:
        seen = several(look.changes.seen, self.scene, placed=False) or "nothing"
        self._add_to_log("saw", "no picture" if look.blind else seen)
        if look.changes.retracted:
            self._add_to_log("missing", several(look.changes.retracted, self.scene, placed=False))
        if look.asset not in self.assets_looked_at:
            self.assets_looked_at.append(look.asset)

    def _add_to_log(self, kind: str, text: str) -> None:
        self._log.append({"kind": kind, "text": text})
