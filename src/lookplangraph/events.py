"""What a run reports as it happens. Ids are the agent's own. See docs/running.md.

An event's `type` and its JSON form are public. The objects in its fields may change.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from PIL.Image import Image

from lookplangraph.episode import Episode
from lookplangraph.memory import Changes, Memory
from lookplangraph.models.base import Answers, Reply, Request
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.scene.simulator import Refusal

Json = dict[str, Any]


class Event:
    """Something that has happened in a run. docs/running.md lists each type with its keys."""

    type: ClassVar[str]
    """What happened, such as `acted`, `question` or `ended`."""

    def to_json(self) -> Json:
        """The event as plain dicts, lists, strings and numbers, ready for `json.dumps`."""
        return {"type": self.type, **self._details()}

    def _details(self) -> Json:
        return dict(vars(self))


Listener = Callable[[Event], None]
"""A function that is called with each event of a run, such as `on_event`."""


@dataclass(frozen=True)
class Began(Event):
    """The first event of every run. Its memory and history go on changing as the run goes on."""

    type = "began"
    memory: Memory
    history: Sequence[Scene]
    """The true scenes so far; none if the truth is not known."""
    instruction: str = ""

    def _details(self) -> Json:
        start = self.memory.map
        return {"instruction": self.instruction, "at": start.agent_at, "holding": start.holding}


@dataclass(frozen=True)
class ModelReplied(Event):
    """A language or vision model has replied."""

    type = "model_replied"
    request: Request
    reply: Reply

    def _details(self) -> Json:
        return {"text": self.reply.text}


@dataclass(frozen=True)
class Examined(Event):
    """A vision model has answered short questions about one picture."""

    type = "examined"
    questions: Sequence[str]
    options: Sequence[str]
    answers: Answers

    def _details(self) -> Json:
        return {"questions": list(self.questions)}


@dataclass(frozen=True)
class Detected(Event):
    """The vision has read a look's pictures. Memory has not yet taken that in."""

    type = "detected"
    observation: Observation

    def _details(self) -> Json:
        return {"sightings": [_sighting(each) for each in self.observation]}


@dataclass(frozen=True)
class Understood(Event):
    """The goal of the task has been worked out, or has changed."""

    type = "understood"
    goal: Goal
    words: str
    """What the robot will do, such as "bring you the blue mug from the desk"."""

    def _details(self) -> Json:
        return {"goal": str(self.goal), "words": self.words}


@dataclass(frozen=True)
class Planned(Event):
    """The steps that the planner now foresees, in place of any earlier plan."""

    type = "planned"
    actions: Sequence[Action]

    def _details(self) -> Json:
        return {"actions": [_action(action) for action in self.actions]}


@dataclass(frozen=True)
class Noted(Event):
    """A remark for the user, from the planner, the guard or the loop."""

    type = "noted"
    text: str


@dataclass(frozen=True)
class Chose(Event):
    """The planner has chosen an action, which has not yet been checked."""

    type = "chose"
    action: Action

    def _details(self) -> Json:
        return _action(self.action)


@dataclass(frozen=True)
class Refused(Event):
    """The simulator, a rule or the guard stopped an action before it was carried out."""

    type = "refused"
    action: Action
    refusal: Refusal

    def _details(self) -> Json:
        return _action(self.action) | {"message": self.refusal.message}


@dataclass(frozen=True)
class Acting(Event):
    """An action is about to start."""

    type = "acting"
    action: Action
    repair: bool

    def _details(self) -> Json:
        return _action(self.action) | {"repair": self.repair}


@dataclass(frozen=True)
class Acted(Event):
    """An action has ended. It has failed if there is a refusal."""

    type = "acted"
    action: Action
    repair: bool
    refusal: Refusal | None
    at: str = ""
    """Where that leaves the robot."""
    holding: str | None = None

    def _details(self) -> Json:
        return _action(self.action) | {
            "repair": self.repair,
            "ok": self.refusal is None,
            "message": self.refusal.message if self.refusal else None,
            "at": self.at,
            "holding": self.holding,
        }


@dataclass(frozen=True)
class Looked(Event):
    """Memory has taken in a look at an asset."""

    type = "looked"
    asset: str
    changes: Changes
    pictures: Sequence[Image] = ()
    blind: bool = False
    """Whether the look showed nothing either way, as when there was no picture."""
    observation: Observation = field(default_factory=Observation)

    def _details(self) -> Json:
        return {
            "asset": self.asset,
            "confirmed": list(self.changes.confirmed),
            "moved": list(self.changes.moved),
            "added": list(self.changes.added),
            "missing": list(self.changes.retracted),
            "blind": self.blind,
            "pictures": [list(picture.size) for picture in self.pictures],
            "sightings": [_sighting(each) for each in self.observation],
        }


@dataclass(frozen=True)
class Questioned(Event):
    """The run has put a question to the user, and waits for the answer."""

    type = "question"
    id: str
    text: str
    options: Sequence[str]
    confirmation: bool = False
    """Whether it asks for permission to act."""
    free: bool = False
    """Whether other words than the options' will do."""
    action: Action | None = None
    """The action that it asks permission for, if it is about one."""

    def _details(self) -> Json:
        about: Json = _action(self.action) if self.action else {"do": None, "args": []}
        return {
            "id": self.id,
            "text": self.text,
            "options": list(self.options),
            "confirmation": self.confirmation,
            "free": self.free,
            **about,
        }


@dataclass(frozen=True)
class Replied(Event):
    """The user has answered the question with this id."""

    type = "replied"
    id: str
    reply: str | None


@dataclass(frozen=True)
class Alarmed(Event):
    """Something needs a person. The alarm with this id stands until it is acknowledged."""

    type = "alarm"
    id: str
    text: str


@dataclass(frozen=True)
class Ended(Event):
    """The last event of every run."""

    type = "ended"
    episode: Episode

    def _details(self) -> Json:
        return {"episode": self.episode.model_dump(mode="json")}


def _action(action: Action) -> Json:
    return {"do": action.verb.value, "args": list(action.args)}


def _sighting(sighting: Sighting) -> Json:
    return {
        "class": sighting.cls,
        "confidence": round(float(sighting.confidence), 3),
        "box": sighting.box and list(sighting.box),
        "position": sighting.position and list(sighting.position),
        "view": sighting.view,
    }
