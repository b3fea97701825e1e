"""`lookplangraph chat`: the front end that takes requests in the terminal."""

import sys
import threading
import time
from collections import deque
from dataclasses import dataclass

import typer

from lookplangraph.agent.control import NO, YES_TO_ALL
from lookplangraph.cli import options
from lookplangraph.cli.keyboard import (
    CONFIRMATION_CHOICES,
    ActionConfirmer,
    confirmation_reply,
    end_prompt,
    prompt,
    read_line,
)
from lookplangraph.cli.service import in_service
from lookplangraph.cli.session_options import SessionOptions
from lookplangraph.cli.signals import POLL_SECONDS, Signals
from lookplangraph.cli.terminal import (
    ACKNOWLEDGE,
    INTERRUPTED,
    say,
    show_alarms,
    show_error,
)
from lookplangraph.errors import LookPlanGraphError
from lookplangraph.events import Ended, Event, Questioned
from lookplangraph.scene.names import slug
from lookplangraph.session import Session, Turn
from lookplangraph.session.handlers.commands import HELP
from lookplangraph.session.phrases.answers import NoAnswerError, reply_to
from lookplangraph.session.phrases.stops import find_stop

_HELP = f'{HELP} Ctrl-C stops the robot. It or "quit" ends the chat.'
_FAREWELLS = ("quit", "exit", "bye", "goodbye")
_PASTE_SECONDS = 0.2
"""Lines that come within this long of each other were pasted or piped, and not typed."""
_REQUEST_PROMPT = "> "


def chat(
    scene: options.MapPath, session_options: SessionOptions, agent_options: options.AgentOptions
) -> None:
    """Take one instruction after another, with the models loaded."""
    session = session_options.open_session(scene, agent_options)
    with in_service(session, narrated=True) as signals:
        _Chat(session).run(signals)
    if signals.received:
        raise typer.Exit(INTERRUPTED)


@dataclass(frozen=True)
class _InputLine:
    """A line of standard input. The end of the input is a line whose `text` is `None`."""

    text: str | None
    is_typed: bool
    """A typed line is taken even during a task, while each line of a script waits its turn."""


class _Chat:
    """Prompts for requests and answers, and passes the lines of standard input to a session.

    A thread reads the lines, so that the main one can also watch for signals, questions and alarms.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._confirmer = ActionConfirmer()
        self._lines: deque[_InputLine] = deque()
        self._prompt_on_screen: str | None = None
        """The id of the question that is being prompted for, or else `_REQUEST_PROMPT`."""
        self._shown_alarms: set[str] = set()
        session.listeners.append(self._on_event)

    def run(self, signals: Signals) -> None:
        """Take lines until a signal, a farewell or the end of the input."""
        say("chat", _HELP, "dim")
        if offer := self._session.offer:
            say("held", offer, "bold yellow")
        threading.Thread(target=self._read_lines, daemon=True).start()
        while line := self._wait_for_line(signals):
            end_prompt(line.text)
            self._prompt_on_screen = None
            text = line.text
            if text is None or slug(text) in _FAREWELLS:
                if not self._session.questions:
                    return
                # Each open question gets an empty answer first, and then the chat ends.
                self._lines.appendleft(_InputLine(None, is_typed=False))
                text = ""
            try:
                self._take(text)
            except LookPlanGraphError as error:
                show_error(error)

    def _read_lines(self) -> None:
        last_time, stream = time.monotonic(), sys.stdin
        while (text := read_line(stream)) is not None:
            now = time.monotonic()
            self._lines.append(_InputLine(text, is_typed=now - last_time > _PASTE_SECONDS))
            last_time = now
        self._lines.append(_InputLine(None, is_typed=False))

    def _wait_for_line(self, signals: Signals) -> _InputLine | None:
        """The next line that may be taken, or `None` after a signal."""
        while not signals.received:
            wants_input = bool(self._session.questions) or not self._session.busy
            self._show_new_alarms()
            if wants_input:
                self._show_prompt()
            for line in self._lines.copy():
                if wants_input or line.is_typed:
                    self._lines.remove(line)
                    return line
            time.sleep(POLL_SECONDS)
        return None

    def _show_new_alarms(self) -> None:
        new = [alarm for alarm in self._session.alarms if alarm.id not in self._shown_alarms]
        if new:
            self._shown_alarms.update(alarm.id for alarm in new)
            show_alarms(new, ACKNOWLEDGE)
            self._prompt_on_screen = None

    def _show_prompt(self) -> None:
        """Prompt for the first open question, or else for a request, unless that is done."""
        questions = self._session.questions
        question = questions[0][1] if questions else None
        wanted = question.id if question else _REQUEST_PROMPT
        if wanted == self._prompt_on_screen:
            return
        self._prompt_on_screen = wanted
        if question is None:
            prompt(_REQUEST_PROMPT)
        elif YES_TO_ALL in question.options:
            self._confirmer.show_plan_once()
            prompt(f"{question.text} {CONFIRMATION_CHOICES}")
        else:
            say("question", question.text, "bold yellow")
            for number, option in enumerate(question.options, start=1):
                say(str(number), option)
            is_a_choice = not question.free and NO not in question.options
            prompt('Your choice, or "any": ' if is_a_choice else "Your reply: ")

    def _take(self, line: str) -> None:
        """Take a line as the answer to the open question, or else say it to the session."""
        questions, stop = self._session.questions, find_stop(line)
        is_a_stop = stop is not None and stop.is_explicit
        if questions and not is_a_stop:
            self._answer(*questions[0], line)
        elif line:
            self._session.say(line)
        else:
            say("chat", _HELP, "dim")

    def _answer(self, turn: Turn, question: Questioned, line: str) -> None:
        """Answer a question with a line. A line that is no answer drops the task that asked.

        The session would leave that task waiting, but a chat shows one thing at a time.
        """
        try:
            if YES_TO_ALL in question.options:
                reply: str | None = confirmation_reply(line)
            else:
                reply = None if question.free and not line else reply_to(question, line)
            self._session.answer(question.id, reply)
        except NoAnswerError:
            say("note", "That is not one of the choices, so the instruction is dropped.", "yellow")
            self._session.cancel(turn.id)
            turn.wait()
            if len(line.split()) > 1:  # A sentence is a new request. One word is not.
                self._session.say(line)

    def _on_event(self, turn: Turn, event: Event) -> None:
        if turn is self._session.running:
            self._confirmer.on_event(event)
        if isinstance(event, Ended) and self._prompt_on_screen == _REQUEST_PROMPT:
            self._prompt_on_screen = None  # It has scrolled away.
