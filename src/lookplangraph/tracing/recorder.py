"""Listens to one episode's events, and makes its trace."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from itertools import chain, product

from lookplangraph import events
from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.formats.pictures import as_base64
from lookplangraph.memory import Memory
from lookplangraph.scene.goals import Goal, describe, matching, parse_goal, selectors
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.observation import Observation
from lookplangraph.tracing.deltas import SceneDiffer, floor_of
from lookplangraph.tracing.trace import (
    Delta,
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
"""A trace keeps each picture at this size and WebP quality, which is enough to recognise it."""
_CHANGES = ("confirmed", "moved", "added", "retracted")


class Recorder:
    """An event listener that builds the trace of a run. Pass it as `on_event`, then `finish` it."""

    def __init__(self, then: events.Listener | None = None, *, imagined: bool = False) -> None:
        """Each event is passed on to `then`. `imagined` is for a dry run, which has no truth."""
        self._then, self._imagined = then, imagined
        self._memory: Memory | None = None
        self._history: Sequence[Scene] = ()
        self._belief, self._truth = SceneDiffer(), SceneDiffer()
        self._steps: list[TraceStep] = []
        self._calls: list[TraceCall] = []
        """The calls to models since the last step, which are shown with the next one."""
        self._detected = Observation()
        """What the vision last read from pictures, which is shown with the next look."""
        self._goals: list[Goal] = []
        self._rules: dict[str, None] = {}
        """A request's own bans last only while it runs, so they are gathered step by step."""
        self._text, self._pictures = StringPool(), StringPool()
        self._at = ""
        """Where the robot was at the last step."""

    def __call__(self, event: events.Event) -> None:
        """Add an event to the trace."""
        match event:
            case events.Began():
                self._begin(event)
            case events.Examined():
                self._calls.append(self._scoring_call(event))
            case events.ModelReplied():
                self._calls.append(self._model_call(event))
            case events.Detected(observation):
                self._detected = observation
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
        """Return the trace of the episode, or None if that never began."""
        memory = self._memory
        if memory is None:
            return None
        self._add("end", episode.message)
        goals = list(self._goals)
        if gold_goal:
            goals.append(parse_goal(gold_goal, memory.scene.domain))
        return Trace(
            format=1,
            id=episode.id,
            floor=floor_of(memory.map),
            steps=self._steps,
            truth_known=bool(self._history),
            imagined=self._imagined,
            rules=list(self._rules),
            wanted=_ids_named_in(goals, [memory.scene, *self._history[:1]]),
            pieces=self._text.pieces,
            pictures=self._pictures.pieces,
        )

    def _begin(self, began: events.Began) -> None:
        memory = self._memory = began.memory
        self._history = () if self._imagined else began.history
        self._at = memory.scene.agent_at
        start = TraceStep(kind="start", belief=self._belief.delta(memory.scene, memory))
        if self._history:
            self._truth = copy(self._belief)  # So only its differences from the belief are kept.
            start.truth = self._truth.delta(self._history[-1])
        self._steps.append(start)

    def _add(self, kind: StepKind, text: str, failure: str | None = None) -> None:
        """Add a step. A choice that is carried out or refused at once makes one step, not two."""
        last = self._steps[-1]
        if (last.kind, last.text) == ("chose", text) and kind in ("acted", "refused"):
            last.kind, last.failure = kind, failure
        else:
            self._steps.append(TraceStep(kind=kind, text=text, failure=failure))
        self._catch_up(self._steps[-1])

    def _look(self, looked: events.Looked) -> None:
        """Attach a look to the `discover` step before it."""
        confidences = defaultdict(list)
        for sighting in self._detected:
            confidences[sighting.cls].append(round(sighting.confidence, 2))
        self._detected = Observation()
        step = self._steps[-1]
        changes = {}
        for name in _CHANGES:
            if ids := getattr(looked.changes, name):
                changes[name] = list(ids)
        thumbnails = [
            as_base64(picture, "WEBP", PICTURE_QUALITY, PICTURE_SIDE) for picture in looked.pictures
        ]
        step.look = TraceLook(
            asset=looked.asset,
            pictures=[self._pictures.index(thumbnail) for thumbnail in thumbnails],
            read=[(cls, len(each), min(each)) for cls, each in confidences.items()],
            boxes=boxes_in(looked.observation),
            changes=changes,
            blind=looked.blind,
        )
        self._catch_up(step)

    def _catch_up(self, step: TraceStep) -> None:
        """Attach to a step the model calls and the changes that have come since the last one."""
        assert self._memory is not None
        scene = self._memory.scene
        self._rules |= dict.fromkeys(rule.text for rule in scene.rules.stated)
        step.calls += self._calls
        self._calls = []
        _extend(step.belief, self._belief.delta(scene, self._memory))
        if self._history and step.kind in ("acted", "repair", "end"):
            _extend(step.truth, self._truth.delta(self._history[-1]))
        if scene.agent_at != self._at and (route := scene.route(self._at, scene.agent_at)):
            step.via = list(route.places)
        self._at = scene.agent_at

    def _model_call(self, event: events.ModelReplied) -> TraceCall:
        request, reply, pool = event.request, event.reply, self._text
        messages = request.messages_with_format()
        return TraceCall(
            messages=[(message.role, pool.add_text(message.text)) for message in messages],
            reply=reply.text,
            choices=pool.add_text("\n".join(request.choices)),
            tokens=(reply.prompt_tokens, reply.completion_tokens),
            vision=any(message.images for message in request.messages),
            cached=reply.cached,
            truncated=reply.truncated,
        )

    def _scoring_call(self, event: events.Examined) -> TraceCall:
        """Show a vision model's scores as a reply, with the likeliest option for each question."""
        answers, lines = event.answers, []
        for question, shares in zip(event.questions, answers.shares, strict=True):
            best = max(shares)
            lines.append(f"{question} {event.options[shares.index(best)]} ({best:.0%})")
        return TraceCall(
            messages=[("user", self._text.add_text("\n".join(event.questions)))],
            reply="\n".join(lines),
            choices=self._text.add_text("\n".join(event.options)),
            tokens=(answers.prompt_tokens, answers.completion_tokens),
            vision=True,
            cached=answers.cached,
        )


def boxes_in(observation: Observation) -> list[TraceBox]:
    """List the boxes of an observation's sightings, as shares of their pictures' sizes."""
    boxes = []
    for sighting in observation:
        picture = observation.seen(sighting).picture
        if not (sighting.box and picture):
            continue
        width, height = picture.size
        left, top, right, bottom = sighting.box
        edges = (
            round(left / width, 4),
            round(top / height, 4),
            round(right / width, 4),
            round(bottom / height, 4),
        )
        confidence = round(sighting.confidence, 2)
        boxes.append(
            TraceBox(cls=sighting.cls, confidence=confidence, view=sighting.view, edges=edges)
        )
    return boxes


def _extend(delta: Delta, later: Delta) -> None:
    delta.things = delta.things | later.things
    delta.agent = later.agent or delta.agent


def _ids_named_in(goals: Sequence[Goal], scenes: Sequence[Scene]) -> list[str]:
    """List the ids that the names in some goals could mean, in any of some scenes."""
    names = set(chain.from_iterable(map(selectors, goals)))
    ids: set[str] = set()
    for selector, scene in product(names, scenes):
        with suppress(InputError):
            ids.update(node.id for node in matching(selector, scene))
    return sorted(ids)
