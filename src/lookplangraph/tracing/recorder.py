"""Listens to one episode's events, and makes its trace."""

import base64
import io
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from copy import copy

from PIL.Image import Image

from lookplangraph import events
from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.memory import Memory
from lookplangraph.scene.goals import Goal, describe, matching, parse_goal, selectors
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.observation import Observation
from lookplangraph.tracing.deltas import SceneDiffer, floor_of
from lookplangraph.tracing.trace import (
    StepKind,
    StringPool,
    Trace,
    TraceBox,
    TraceCall,
    TraceLook,
    TraceStep,
)

PICTURE_SIDE = 560
PICTURE_QUALITY = 60
_CHANGES = ("confirmed", "moved", "added", "retracted")


class Recorder:
    """A listener. `imagined` is for a dry run, whose world is not the truth."""

    def __init__(self, then: events.Listener | None = None, *, imagined: bool = False) -> None:
        self._then, self._imagined = then, imagined
        self._memory: Memory | None = None
        self._history: Sequence[Scene] = ()
        self._belief, self._truth = SceneDiffer(), SceneDiffer()
        self._steps: list[TraceStep] = []
        self._calls: list[TraceCall] = []
        """Those that the next step will have come of."""
        self._read = Observation()
        self._goals: list[Goal] = []
        self._rules: dict[str, None] = {}
        """A request's own bans last only while it runs, so they are gathered step by step."""
        self._text, self._pictures = StringPool(), StringPool()
        self._at = ""

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.Began():
                self._begin(event)
            case events.ModelReplied() | events.Examined():
                self._calls.append(self._call(event))
            case events.Detected(observation):
                self._read = observation
            case events.Understood(goal):
                self._goals.append(goal)
                self._add("goal", describe(goal))
            case events.Noted(text):
                self._add("note", text)
            case events.Chose(action):
                self._add("chose", str(action))
            case events.Refused(action, refusal):
                self._add("refused", str(action), refusal.message)
            case events.Acted(action, repair, refusal):
                failure = refusal.message if refusal else None
                self._add("repair" if repair else "acted", str(action), failure)
            case events.Looked():
                self._look(event)
        if self._then:
            self._then(event)

    def finish(self, episode: Episode, gold_goal: str | None = None) -> Trace | None:
        """The trace; none if the episode never began."""
        if (memory := self._memory) is None:
            return None
        self._add("end", episode.message)
        goals = [*self._goals, *([parse_goal(gold_goal, memory.scene.domain)] if gold_goal else [])]
        return Trace(
            format=1,
            id=episode.id,
            floor=floor_of(memory.map),
            steps=self._steps,
            truth_known=bool(self._history),
            imagined=self._imagined,
            rules=list(self._rules),
            wanted=_meant(goals, [memory.scene, *self._history[:1]]),
            pieces=self._text.pieces,
            pictures=self._pictures.pieces,
        )

    def _begin(self, began: events.Began) -> None:
        memory = self._memory = began.memory
        self._history = () if self._imagined else began.history
        self._at = memory.scene.agent_at
        start = TraceStep(kind="start", belief=self._belief.delta(memory.scene, memory))
        if self._history:
            self._truth = copy(self._belief)
            start.truth = self._truth.delta(self._history[-1])
        self._steps.append(start)

    def _add(self, kind: StepKind, text: str, failure: str | None = None) -> None:
        """A choice that is carried out or refused at once makes one step, not two."""
        last = self._steps[-1]
        if (last.kind, last.text) == ("chose", text) and kind in ("acted", "refused"):
            last.kind, last.failure = kind, failure
        else:
            self._steps.append(TraceStep(kind=kind, text=text, failure=failure))
        self._catch_up(self._steps[-1])

    def _look(self, looked: events.Looked) -> None:
        """A look belongs to the `discover` before it."""
        confidences = defaultdict(list)
        for sighting in self._read:
            confidences[sighting.cls].append(round(sighting.confidence, 2))
        self._read, step = Observation(), self._steps[-1]
        changes = {name: getattr(looked.changes, name) for name in _CHANGES}
        step.look = TraceLook(
            asset=looked.asset,
            pictures=[self._pictures.index(_small(picture)) for picture in looked.pictures],
            read=[(cls, len(each), min(each)) for cls, each in confidences.items()],
            boxes=boxes_in(looked.observation),
            changes={name: list(ids) for name, ids in changes.items() if ids},
            blind=looked.blind,
        )
        self._catch_up(step)

    def _catch_up(self, step: TraceStep) -> None:
        """Give a step the calls and the changes that no other has."""
        assert self._memory is not None
        scene = self._memory.scene
        self._rules |= dict.fromkeys(rule.text for rule in scene.rules.stated)
        step.calls, self._calls = step.calls + self._calls, []
        deltas = [(step.belief, self._belief.delta(scene, self._memory))]
        if self._history and step.kind in ("acted", "repair", "end"):
            deltas.append((step.truth, self._truth.delta(self._history[-1])))
        for stored, new in deltas:
            stored.things, stored.agent = stored.things | new.things, new.agent or stored.agent
        if scene.agent_at != self._at and (route := scene.route(self._at, scene.agent_at)):
            step.via = list(route.places)
        self._at = scene.agent_at

    def _call(self, event: events.ModelReplied | events.Examined) -> TraceCall:
        add = self._text.add_text
        if isinstance(event, events.Examined):
            answers = event.answers
            lines = (
                f"{question} {event.options[row.index(max(row))]} ({max(row):.0%})"
                for question, row in zip(event.questions, answers.shares, strict=True)
            )
            return TraceCall(
                messages=[("user", add("\n".join(event.questions)))],
                reply="\n".join(lines),
                choices=add("\n".join(event.options)),
                tokens=(answers.prompt_tokens, answers.completion_tokens),
                vision=True,
                cached=answers.cached,
            )
        request, reply = event.request, event.reply
        return TraceCall(
            messages=[(m.role, add(m.text)) for m in request.messages_with_format()],
            reply=reply.text,
            choices=add("\n".join(request.choices)),
            tokens=(reply.prompt_tokens, reply.completion_tokens),
            vision=any(message.images for message in request.messages),
            cached=reply.cached,
            truncated=reply.truncated,
        )


def _meant(goals: Sequence[Goal], scenes: Sequence[Scene]) -> list[str]:
    meant: set[str] = set()
    for selector in {selector for goal in goals for selector in selectors(goal)}:
        for scene in scenes:
            with suppress(InputError):
                meant.update(node.id for node in matching(selector, scene))
    return sorted(meant)


def boxes_in(observation: Observation) -> list[TraceBox]:
    boxes = []
    for sighting in observation:
        picture = observation.seen(sighting).picture
        if sighting.box and picture:
            sides = picture.size * 2
            shares = [round(edge / side, 4) for edge, side in zip(sighting.box, sides, strict=True)]
            left, top, right, bottom = shares
            boxes.append(
                TraceBox(
                    cls=sighting.cls,
                    confidence=round(sighting.confidence, 2),
                    view=sighting.view,
                    edges=(left, top, right, bottom),
                )
            )
    return boxes


def _small(picture: Image) -> str:
    small, file = picture.convert("RGB"), io.BytesIO()
    small.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    small.save(file, "WEBP", quality=PICTURE_QUALITY, method=2)
    return base64.b64encode(file.getvalue()).decode()
