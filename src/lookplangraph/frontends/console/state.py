"""What the console shows. The program keeps all of it, so every tab sees the same."""

import io
import secrets
from dataclasses import asdict, dataclass, field
from functools import lru_cache

from PIL.Image import Image

from lookplangraph import events
from lookplangraph.events import Json
from lookplangraph.frontends.desk import Desk, Turn
from lookplangraph.report.layout import lay_out
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind
from lookplangraph.scene.wording import in_words
from lookplangraph.tracing.deltas import floor_of, thing_of
from lookplangraph.tracing.recorder import boxes_in
from lookplangraph.tracing.trace import Floor

SHOWN_STEPS = 100
"""The most steps of a plan, of the log and of the path. A replay has them all."""
PICTURE_SIDE = 960


@dataclass
class _Progress:
    """Of one run."""

    scene: Scene
    """The run's own belief, which only its thread may read."""
    at: str
    understood: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    plan: list[tuple[Action, str]] = field(default_factory=list)
    done: int = 0
    """How many of the plan's steps have been taken."""
    doing: str | None = None
    log: list[Json] = field(default_factory=list)
    legs: list[Json] = field(default_factory=list)
    looked: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Picture:
    id: str
    image: Image
    asset: str
    boxes: list[Json]

    def jpeg(self) -> bytes:
        small, file = self.image.convert("RGB"), io.BytesIO()
        small.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
        small.save(file, "JPEG", quality=85)
        return file.getvalue()


class View:
    def __init__(self, desk: Desk) -> None:
        self.picture: Picture | None = None
        """The latest."""
        self._desk = desk
        self._progress: _Progress | None = None
        self._progress_of: Turn | None = None
        self._building = _building(desk.memory().scene)
        desk.listeners.append(self._hear)

    def state(self) -> Json:
        desk, turns, picture = self._desk, self._desk.turns, self.picture
        current = turns[-1] if turns else None
        progress = self._progress if current is self._progress_of else None
        question = desk.question
        return self._building | {
            "busy": current is not None and current.episode is None,
            "stopping": desk.stopping,
            "question": question and question.to_json(),
            "run": current and _summary(current) | _details(progress),
            "earlier": [_summary(turn) for turn in reversed(turns[:-1])],
            "legs": progress.legs[-SHOWN_STEPS:] if progress else [],
            "looked": progress.looked[:] if progress else [],
            "picture": picture and {"id": picture.id, "of": picture.asset, "boxes": picture.boxes},
            "rules": desk.rules(),
        }

    def _hear(self, event: events.Event) -> None:
        if isinstance(event, events.Began):
            self._progress = _Progress(event.memory.scene, event.memory.scene.agent_at)
            self._progress_of = self._desk.turns[-1]
        if (progress := self._progress) is None:
            return
        scene = progress.scene
        match event:
            case events.Understood():
                progress.understood.append(event.words)
            case events.Noted(text):
                progress.notes.append(text)
            case events.Planned(actions):
                progress.plan, progress.done = [(a, in_words(a, scene)) for a in actions], 0
            case events.Acting(action):
                progress.doing = in_words(action, scene)
            case events.Refused(_, refusal):
                progress.log.append({"kind": "refused", "text": refusal.message})
            case events.Acted():
                _take_step(progress, event)
            case events.Looked():
                self._take_look(progress, event)
            case events.Ended():
                progress.doing = None
        if isinstance(event, events.Began | events.Acted | events.Looked | events.Ended):
            self._building = _building(scene)

    def _take_look(self, progress: _Progress, look: events.Looked) -> None:
        scene, changes = progress.scene, look.changes

        def listed(ids: list[str]) -> str:
            return ", ".join(words(scene[i].name if i in scene else i) for i in ids)

        seen = "no picture" if look.blind else listed(changes.seen) or "nothing"
        progress.log.append({"kind": "saw", "text": seen})
        if changes.retracted:
            progress.log.append({"kind": "missing", "text": listed(changes.retracted)})
        if look.asset not in progress.looked:
            progress.looked.append(look.asset)
        if look.pictures:
            boxes = boxes_in(look.observation)
            views = [box.view for box in boxes]
            richest = max(range(len(look.pictures)), key=views.count)
            shown = [box.model_dump() for box in boxes if box.view == richest]
            image, asset = look.pictures[richest], listed([look.asset])
            self.picture = Picture(secrets.token_hex(8), image, asset, shown)


def _take_step(progress: _Progress, acted: events.Acted) -> None:
    text = in_words(acted.action, progress.scene)
    if acted.refusal:
        progress.log.append({"kind": "failed", "text": f"{text}: {acted.refusal.message}"})
    else:
        progress.log.append({"kind": "did", "text": text})
    upcoming = [action for action, _ in progress.plan[progress.done : progress.done + 1]]
    if not acted.refusal and acted.action in upcoming:
        progress.done += 1
    if acted.at != progress.at:
        route = progress.scene.route(progress.at, acted.at)
        via = list(route.places) if route else []
        progress.legs.append({"from": progress.at, "to": acted.at, "via": via})
        progress.at = acted.at


def _summary(turn: Turn) -> Json:
    episode = turn.episode
    ending = episode and episode.model_dump(include={"outcome", "message", "answer", "question"})
    return {
        "id": turn.id,
        "text": turn.text,
        "began": turn.began.isoformat(),
        "ending": ending,
        "replay": bool(episode and turn.trace),
    }


def _details(progress: _Progress | None) -> Json:
    if progress is None:
        return {"understood": [], "notes": [], "plan": [], "done": 0, "doing": None, "log": []}
    plan, done = progress.plan, progress.done
    first = max(0, done - SHOWN_STEPS // 2)
    return {
        "understood": progress.understood[-1:],
        "notes": progress.notes[-SHOWN_STEPS:],
        "plan": [text for _, text in plan[first : first + SHOWN_STEPS]],
        "done": done - first,
        "doing": progress.doing,
        "log": progress.log[-SHOWN_STEPS:],
    }


def _building(scene: Scene) -> Json:
    """What the floor plan is drawn from."""
    drawn = (node for node in scene if node.kind not in (Kind.PLACE, Kind.OBJECT))
    return {
        "floor": _laid_out(floor_of(scene).model_dump_json()),
        "things": {node.id: thing_of(node).model_dump(exclude_defaults=True) for node in drawn},
        "at": scene.agent_at,
        "holding": scene.holding and words(scene[scene.holding].name),
    }


@lru_cache(maxsize=1)
def _laid_out(floor_json: str) -> Json:
    floor = Floor.model_validate_json(floor_json)
    return floor.model_dump() | {"plan": asdict(lay_out(floor))}
