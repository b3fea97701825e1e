"""`lookplangraph chat`"""

import sys
import threading
import time
from collections import defaultdict, deque
from dataclasses import dataclass

import typer

from lookplangraph.agent.control import NO, YES_TO_ALL
from lookplangraph.cli import options
from lookplangraph.cli.session_options import Confirmation, SessionOptions, prompt, typed
from lookplangraph.cli.signals import Signals
from lookplangraph.cli.terminal import (
    ACKNOWLEDGE,
    INTERRUPTED,
    Narrator,
    say,
    show_alarms,
    show_episode,
    show_error,
    show_question,
)
from lookplangraph.errors import LookPlanGraphError
from lookplangraph.events import Ended, Event, Questioned
from lookplangraph.planners.base import Question
from lookplangraph.scene.names import slug
from lookplangraph.session import Session, Turn
from lookplangraph.session.handlers.commands import HELP
from lookplangraph.session.phrases.answers import NoAnswerError, reply_to
from lookplangraph.session.phrases.stops import find_stop

_HELP = f'{HELP} Ctrl-C stops the robot. It or "quit" ends the chat.'
_FAREWELLS = ("quit", "exit", "bye", "goodbye")
_AT_ONCE = 0.2
"""Lines that come within this many seconds of each other were pasted or piped, not typed."""


def chat(scene: options.MapPath, acting: SessionOptions, thinking: options.AgentOptions) -> None:
    """Take one instruction after another, with the models loaded."""
    with acting.session(scene, thinking) as session, Signals() as signals, session:
        _Chat(session).run(signals)
    if signals.received:
        raise typer.Exit(INTERRUPTED)


@dataclass(frozen=True)
class _Line:
    """A line of the input, which has no text at its end."""

    text: str | None
    is_typed: bool
    """If so, it is taken even during a task. The lines of a script each wait their turn."""


class _Chat:
    """Shows what the session does, and passes it the lines that a thread reads."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._confirmation = Confirmation()
        self._narrators: dict[str, Narrator] = defaultdict(Narrator)
        self._lines: deque[_Line] = deque()
        self._prompted: str | None = None
        """The id of the question that the prompt on the screen is for, or empty for none."""
        self._shown_alarms: set[str] = set()
        session.listeners.append(self._show)

    def run(self, signals: Signals) -> None:
        say("chat", _HELP, "dim")
        if offer := self._session.offer:
            say("held", offer, "bold yellow")
        threading.Thread(target=self._read_lines, daemon=True).start()
        while True:
            signals.wait(until=self._has_a_line)
            if signals.received:
                return
            line = self._next_line()
            if line.text is None or not sys.stdin.isatty():
                print(file=sys.stderr)
            self._prompted = None
            is_over = line.text is None or slug(line.text) in _FAREWELLS
            try:
                if is_over and not self._session.questions:
                    return
                if is_over:
                    self._lines.appendleft(_Line(None, is_typed=False))
                self._take("" if is_over else line.text or "")
            except LookPlanGraphError as error:
                show_error(error)

    def _read_lines(self) -> None:
        last, stream = time.monotonic(), sys.stdin
        while True:
            text, now = typed(stream.readline()), time.monotonic()
            self._lines.append(_Line(text, is_typed=text is not None and now - last > _AT_ONCE))
            if text is None:
                return
            last = now

    def _has_a_line(self) -> bool:
        """Whether a line can be taken now. The prompt is shown once the robot is ready for one."""
        session = self._session
        is_ready = bool(session.questions) or not session.busy
        new = [alarm for alarm in session.alarms if alarm.id not in self._shown_alarms]
        if new:
            self._shown_alarms.update(alarm.id for alarm in new)
            show_alarms(new, ACKNOWLEDGE)
            self._prompted = None
        if is_ready:
            self._prompt()
        return any(is_ready or line.is_typed for line in self._lines.copy())

    def _next_line(self) -> _Line:
        """The first, unless the robot is at work and a later one was typed."""
        lines = self._lines.copy()
        is_ready = bool(self._session.questions) or not self._session.busy
        line = next((each for each in lines if is_ready or each.is_typed), lines[0])
        self._lines.remove(line)
        return line

    def _prompt(self) -> None:
        question = next((question for _, question in self._session.questions), None)
        if self._prompted == (question.id if question else ""):
            return
        self._prompted = question.id if question else ""
        if question is None:
            prompt("> ")
        elif YES_TO_ALL in question.options:
            self._confirmation.show_plan_once()
            prompt(f"{question.text} {Confirmation.CHOICES}")
        else:
            show_question(Question(question.text, question.options))
            prompt(
                "Your reply: "
                if question.free or NO in question.options
                else 'Your choice, or "any": '
            )

    def _take(self, line: str) -> None:
        asked, halt = self._session.questions[:1], find_stop(line)
        if asked and not (halt and halt.is_explicit) and self._answer(*asked[0], line):
            return
        if line:
            self._session.say(line)
        else:
            say("chat", _HELP, "dim")

    def _answer(self, turn: Turn, question: Questioned, line: str) -> bool:
        """Whether that uses the line up. A sentence that is no answer is a new request."""
        if YES_TO_ALL in question.options:
            self._session.answer(question.id, Confirmation.chosen(line))
            return True
        try:
            self._session.answer(question.id, reply_to(question, line))
        except NoAnswerError:
            if question.free and not line:
                self._session.answer(question.id, None)
                return True
            say("note", "That is not one of the choices, so the instruction is dropped.", "yellow")
            self._session.cancel(turn.id)
            turn.wait()
            return len(line.split()) < 2
        return True

    def _show(self, turn: Turn, event: Event) -> None:
        if turn is self._session.running:
            self._confirmation.hear(event)
        if not isinstance(event, Ended):
            self._narrators[turn.id](event)
            return
        self._narrators.pop(turn.id, None)
        if isinstance(turn.error, LookPlanGraphError):
            show_error(turn.error)
        else:
            show_episode(event.episode)
        if self._prompted == "":
            self._prompted = None
