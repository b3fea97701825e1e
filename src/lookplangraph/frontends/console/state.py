"""Puts together all that the console shows. The page keeps none of it, so each tab agrees."""

from dataclasses import asdict
from datetime import datetime
from functools import lru_cache

from lookplangraph import events
from lookplangraph.events import Json
from lookplangraph.frontends.console.task_progress import SHOWN_STEPS, LatestPicture, TaskProgress
from lookplangraph.report.layout import lay_out
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind
from lookplangraph.scene.wording import the
from lookplangraph.session import Session, Turn
from lookplangraph.session.listing import ListedEntry, entries_in_force, kept_by_kind
from lookplangraph.site.history import TurnRecord
from lookplangraph.tracing.deltas import floor_of, trace_node
from lookplangraph.tracing.trace import TraceFloor

SHOWN_TURNS = 50
"""The history comes in pages of this many."""
_CHANGES_THE_BUILDING = (events.Began, events.Acted, events.Looked, events.Ended)


class ConsoleState:
    """Listens to a session, and turns it into the JSON that the page polls for and draws."""

    def __init__(self, session: Session) -> None:
        self.picture: LatestPicture | None = None
        self._session = session
        self._progress: TaskProgress | None = None
        """That of the task which has the robot, or last had it."""
        self._drawn_scene = session.site.known
        self._building = _building_of(self._drawn_scene)
        session.listeners.append(self._on_event)

    def to_json(self) -> Json:
        """The whole reply of `GET /v1/state`."""
        session, picture = self._session, self.picture
        running = session.running
        # Between tasks, what people say may still change the building.
        if running is None and session.site.known is not self._drawn_scene:
            self._drawn_scene = session.site.known
            self._building = _building_of(self._drawn_scene)
        questions = [
            question.to_json() | {"run": turn.id, "about": turn.text}
            for turn, question in session.questions
        ]
        return {
            **self._turns_as_json(running),
            **self._building,
            **self._site_as_json(),
            "stopping": running is not None and running.control.cancelled,
            "paused": session.paused,
            "offer": session.offer,
            "battery": session.battery,
            "question": questions[0] if questions else None,
            "questions": questions,
            "picture": picture and {"id": picture.id, "of": picture.asset, "boxes": picture.boxes},
        }

    def history_page(self, skip: int = 0) -> list[Json]:
        """The summaries of some turns that have ended, the latest first."""
        records = self._session.site.history.latest(SHOWN_TURNS, skip)
        return [summary_of(record, "ended") for record in records]

    def rules(self) -> list[Json]:
        """Each rule's `id` and `text`, and its `shown` form, which names all that it binds."""
        return _as_json(entries_in_force(self._session.site, ["rule"]))

    def _turns_as_json(self, running: Turn | None) -> Json:
        """The queue, the history, and the one turn that is shown in full, as `run`."""
        # The queue is read before the history, so that a turn which ends meanwhile is in one.
        turns, busy = self._session.queue, self._session.busy
        earlier = self.history_page()
        summaries = [summary_of(turn.record, turn.state) for turn in turns]
        queue = [each for each in summaries if each["state"] != "ended"]
        run, reply = _in_focus(queue, earlier)
        running_id = running.id if running else None
        off_the_robot = [each for each in queue if each["id"] != running_id]
        out_of_focus = [each for each in earlier if each is not run]

        progress = self._progress
        if not (run and progress and progress.turn_id == run["id"]):
            progress = TaskProgress("", self._drawn_scene)  # That of a task which has done nothing.
        if reply and progress.has_outdated(reply["ending"]["message"], _time_said(reply)):
            reply = None
        details = progress.to_json()
        if run and run["reading"]:
            details["understood"] = [run["reading"]]
        return {
            "busy": busy,
            "queue": off_the_robot,
            "earlier": out_of_focus,
            "run": run and run | details,
            "reply": reply,
            "legs": progress.legs[-SHOWN_STEPS:],
            "looked": progress.assets_looked_at.copy(),
        }

    def _site_as_json(self) -> Json:
        """The alarms, all that is kept, the people and the settings."""
        site = self._session.site
        kept, scene = kept_by_kind(site), site.known
        alarms = kept.pop("alarm")
        rules = [rule for rule in kept["rule"] if not rule.removed]
        people = [[person, words(scene[person].name).title()] for person in scene.people]
        return {
            "alarms": _as_json(alarms),
            "rules": _as_json(rules),
            "kept": {kind: _as_json(entries) for kind, entries in kept.items()},
            "people": people,
            "ask_first": site.settings.ask_first,
        }

    def _on_event(self, turn: Turn, event: events.Event) -> None:
        if turn is not self._session.running:
            return
        if isinstance(event, events.Began):
            self._progress = TaskProgress(turn.id, event.memory.scene)
        progress = self._progress
        if progress is None or progress.turn_id != turn.id:
            return
        progress.on_event(event)
        if isinstance(event, events.Looked) and event.pictures:
            self.picture = LatestPicture.of(event, progress.scene)
        if isinstance(event, _CHANGES_THE_BUILDING):
            self._building = _building_of(progress.scene)


def summary_of(record: TurnRecord, state: str) -> Json:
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
    """The turn to show in full, and the reply to whatever was said while that has been going.

    It is the first turn of the queue that is not held, or else the last one to have ended.
    """
    open_ids = {each["id"] for each in queue}
    ended = [each for each in earlier if each["id"] not in open_ids]
    going = [each for each in queue if each["state"] not in ("held", "interrupted")]
    latest = ended[0] if ended else None
    if not going:
        return latest, None
    is_a_reply = latest and not latest["replay"] and _time_said(latest) >= _time_said(going[0])
    return going[0], (latest if is_a_reply else None)


def _time_said(summary: Json) -> float:
    return datetime.fromisoformat(summary["began"]).timestamp()


def _as_json(entries: list[ListedEntry]) -> list[Json]:
    return [entry.to_json() for entry in entries]


def _building_of(scene: Scene) -> Json:
    """The part of the state from which the floor plan is drawn."""
    drawn = (node for node in scene if node.kind not in (Kind.PLACE, Kind.OBJECT))
    return {
        "floor": _laid_out(floor_of(scene).model_dump_json()),
        "things": {node.id: trace_node(node).model_dump(exclude_defaults=True) for node in drawn},
        "at": scene.agent_at,
        "holding": scene.holding and the(scene.holding, scene),
    }


@lru_cache(maxsize=1)
def _laid_out(floor_json: str) -> Json:
    """A floor with its plan. Laying one out is slow, so the last is cached by its JSON text."""
    floor = TraceFloor.model_validate_json(floor_json)
    return floor.model_dump() | {"plan": asdict(lay_out(floor))}
