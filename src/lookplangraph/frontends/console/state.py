"""What the console shows. The program keeps all of it, so every tab sees the same."""

import io
import secrets
from dataclasses import asdict, dataclass, field
from datetime import datetime
from functools import lru_cache

from PIL.Image import Image

from lookplangraph import clock, events
from lookplangraph.events import Json
from lookplangraph.report.layout import lay_out
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.messages import plainly
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind
from lookplangraph.scene.wording import in_words, several, the
from lookplangraph.session import Session, Turn
from lookplangraph.session.listing import kept_by_kind
from lookplangraph.site.history import TurnRecord
from lookplangraph.tracing.deltas import floor_of, trace_node
from lookplangraph.tracing.recorder import boxes_in
from lookplangraph.tracing.trace import TraceFloor

SHOWN_STEPS = 100
"""The most steps of a plan, of the log and of the path. A replay has them all."""
SHOWN_TURNS = 50
"""The history comes in pages of this many."""
PICTURE_SIDE = 960


@dataclass
class _Progress:
    """Of one run."""

    scene: Scene
    """The run's own belief, which only its thread may read."""
    at: str
    understood: str | None = None
    """The goal, once the planner has one."""
    notes: list[str] = field(default_factory=list)
    plan: list[tuple[Action, str]] = field(default_factory=list)
    done: int = 0
    """How many of the plan's steps have been taken."""
    doing: str | None = None
    log: list[Json] = field(default_factory=list)
    legs: list[Json] = field(default_factory=list)
    looked: list[str] = field(default_factory=list)
    handled: dict[str, float] = field(default_factory=dict)
    """When the robot last handled a thing of each class."""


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


class ConsoleState:
    """Turns a session into the JSON that the page draws."""

    def __init__(self, session: Session) -> None:
        self.picture: Picture | None = None
        """The latest."""
        self._session = session
        self._progress: _Progress | None = None
        self._progress_of: str | None = None
        """The id of the turn that last had the robot."""
        self._drawn = session.site.known
        self._building = _building(self._drawn)
        session.listeners.append(self._hear)

    def state(self) -> Json:
        """All that the page shows."""
        session, picture = self._session, self.picture
        turns, running, busy = session.queue, session.running, session.busy
        earlier = self.earlier()
        queue = [summary(turn.record, turn.state) for turn in turns]
        queue = [each for each in queue if each["state"] != "ended"]
        run, reply = _in_focus(queue, earlier)
        progress = self._progress if run and run["id"] == self._progress_of else None
        questions = [
            question.to_json() | {"run": turn.id, "about": turn.text}
            for turn, question in session.questions
        ]
        kept = kept_by_kind(session.site)
        scene = session.site.known
        return (self._building if running else self._at_rest(scene)) | {
            "busy": busy,
            "stopping": running is not None and running.control.cancelled,
            "paused": session.paused,
            "offer": session.offer,
            "battery": session.battery,
            "question": questions[0] if questions else None,
            "questions": questions,
            "run": run and run | _details(progress, run),
            "reply": None if progress and _is_outdated(reply, progress) else reply,
            "queue": [each for each in queue if running is None or each["id"] != running.id],
            "earlier": [each for each in earlier if each is not run],
            "legs": progress.legs[-SHOWN_STEPS:] if progress else [],
            "looked": progress.looked[:] if progress else [],
            "picture": picture and {"id": picture.id, "of": picture.asset, "boxes": picture.boxes},
            "rules": [item.to_json() for item in kept["rule"] if not item.removed],
            "alarms": [item.to_json() for item in kept.pop("alarm")],
            "kept": {kind: [item.to_json() for item in items] for kind, items in kept.items()},
            "people": [[person, words(scene[person].name).title()] for person in scene.people],
            "ask_first": session.site.settings.ask_first,
        }

    def earlier(self, skip: int = 0) -> list[Json]:
        """One page of the history, the latest first."""
        records = self._session.site.history.latest(SHOWN_TURNS, skip)
        return [summary(record, "ended") for record in records]

    def rules(self) -> list[Json]:
        """Each rule's `id` and `text`, and its `shown` form, which names all that it binds."""
        rules = kept_by_kind(self._session.site)["rule"]
        return [item.to_json() for item in rules if not item.removed]

    def _at_rest(self, scene: Scene) -> Json:
        """Between tasks, what people say may still change the building."""
        if scene is not self._drawn:
            self._drawn, self._building = scene, _building(scene)
        return self._building

    def _hear(self, turn: Turn, event: events.Event) -> None:
        if turn is not self._session.running:
            return
        if isinstance(event, events.Began):
            self._progress = _Progress(event.memory.scene, event.memory.scene.agent_at)
            self._progress_of = turn.id
        if (progress := self._progress) is None or self._progress_of != turn.id:
            return
        scene = progress.scene
        match event:
            case events.Understood():
                progress.understood = event.words
            case events.Noted(text):
                progress.notes.append(text)
            case events.Planned(actions):
                progress.plan, progress.done = [(a, in_words(a, scene)) for a in actions], 0
            case events.Acting(action):
                progress.doing = in_words(action, scene)
            case events.Refused(_, refusal):
                progress.log.append({"kind": "refused", "text": plainly(refusal.message, scene)})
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
            return several(ids, scene, placed=False)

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
            image, asset = look.pictures[richest], the(look.asset, scene)
            self.picture = Picture(secrets.token_hex(8), image, asset, shown)


def _take_step(progress: _Progress, acted: events.Acted) -> None:
    text = in_words(acted.action, progress.scene)
    if acted.refusal:
        why = plainly(acted.refusal.message, progress.scene)
        progress.log.append({"kind": "failed", "text": f"{text}: {why}"})
    else:
        progress.log.append({"kind": "did", "text": text})
    upcoming = [action for action, _ in progress.plan[progress.done : progress.done + 1]]
    if not acted.refusal and acted.action in upcoming:
        progress.done += 1
    if acted.action.verb.manipulates and (node := acted.action.nodes[0]) in progress.scene:
        progress.handled[progress.scene[node].cls] = clock.now().timestamp()
    if acted.at != progress.at:
        route = progress.scene.route(progress.at, acted.at)
        via = list(route.places) if route else []
        progress.legs.append({"from": progress.at, "to": acted.at, "via": via})
        progress.at = acted.at


def summary(record: TurnRecord, state: str) -> Json:
    """One turn, as the queue, the history and the routes list it."""
    ending = record.model_dump(mode="json", include={"outcome", "message", "answer", "question"})
    return {
        "id": record.id,
        "text": record.text,
        "from": record.speaker,
        "urgent": record.urgent,
        "scheduled": record.scheduled,
        "state": state,
        "began": record.asked.isoformat(),
        "reading": record.understood,
        "ending": ending if record.ended else None,
        "replay": bool(record.ended and record.started),
        "can_undo": bool(record.before) and not record.own,
    }


def _in_focus(queue: list[Json], earlier: list[Json]) -> tuple[Json | None, Json | None]:
    """The run to show in full, and the reply to whatever was said while it has been going."""
    open_ids = {each["id"] for each in queue}
    ended = [each for each in earlier if each["id"] not in open_ids]
    going = [each for each in queue if each["state"] not in ("held", "interrupted")]
    latest = ended[0] if ended else None
    if not going:
        return latest, None
    is_reply = latest and not latest["replay"] and _time(latest) >= _time(going[0])
    return going[0], latest if is_reply else None


def _is_outdated(reply: Json | None, progress: _Progress) -> bool:
    """Whether a reply names something that the robot has handled since."""
    if reply is None:
        return False
    said, when = reply["ending"]["message"], _time(reply).timestamp()
    return any(words(cls) in said and time > when for cls, time in progress.handled.copy().items())


def _time(turn: Json) -> datetime:
    return datetime.fromisoformat(turn["began"])


def _details(progress: _Progress | None, run: Json) -> Json:
    understood = [text for text in [run["reading"] or (progress and progress.understood)] if text]
    if progress is None:
        return {
            "understood": understood,
            "notes": [],
            "plan": [],
            "done": 0,
            "doing": None,
            "log": [],
        }
    plan, done = progress.plan, progress.done
    first = max(0, done - SHOWN_STEPS // 2)
    return {
        "understood": understood,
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
        "things": {node.id: trace_node(node).model_dump(exclude_defaults=True) for node in drawn},
        "at": scene.agent_at,
        "holding": scene.holding and the(scene.holding, scene),
    }


@lru_cache(maxsize=1)
def _laid_out(floor_json: str) -> Json:
    floor = TraceFloor.model_validate_json(floor_json)
    return floor.model_dump() | {"plan": asdict(lay_out(floor))}
