"""Asks the person at the terminal for a line, or for leave before an action."""

import sys
from collections.abc import Sequence
from typing import TextIO

from lookplangraph.agent.control import NO, YES, YES_TO_ALL
from lookplangraph.cli.terminal import plain, say, show_plan
from lookplangraph.events import Began, Event, Planned
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.wording import in_words

CONFIRMATION_CHOICES = "[y]es to all, this [s]tep only, [N]o: "
_CONFIRMATION_REPLIES = {
    "y": YES_TO_ALL,
    "yes": YES_TO_ALL,
    "yes to all": YES_TO_ALL,
    "s": YES,
    "step": YES,
}


def prompt(text: str) -> None:
    """Show a prompt. It goes to standard error, so that standard output can be piped."""
    print(plain(text), end="", file=sys.stderr, flush=True)


def read_line(stream: TextIO) -> str | None:
    """The next line, without spaces or a byte order mark at its ends. At the end, it is `None`."""
    line = stream.readline()
    return line.strip().lstrip("\ufeff") if line else None


def end_prompt(line: str | None) -> None:
    """Finish the prompt's line on the screen, unless the person's Enter has done so."""
    if line is None or not sys.stdin.isatty():
        print(file=sys.stderr)


def confirmation_reply(line: str | None) -> str:
    """The reply that a line gives to `CONFIRMATION_CHOICES`. Anything else, or silence, is a no."""
    return _CONFIRMATION_REPLIES.get((line or "").lower(), NO)


class ActionConfirmer:
    """Carries out `--confirm`: it shows each task's plan, and asks before each action.

    `on_event` must be given the events of the task that has the robot.
    """

    def __init__(self) -> None:
        self._scene: Scene | None = None
        self._plan: Sequence[Action] = ()
        self._has_shown_plan = False
        self._has_yes_to_all = False

    def on_event(self, event: Event) -> None:
        """Keep up with the task's plan."""
        if isinstance(event, Began):
            self._scene, self._plan = event.memory.scene, ()
            self._has_shown_plan = self._has_yes_to_all = False
        elif isinstance(event, Planned):
            self._plan = event.actions

    def show_plan_once(self) -> None:
        """Show the plan, if this is the task's first question."""
        if self._plan and not self._has_shown_plan:
            show_plan(map(self._in_words, self._plan))
            say("note", "the plan changes if things are not where they are believed to be", "dim")
        self._has_shown_plan = True

    def ask(self, action: Action) -> bool:
        """Ask whether one action may be taken, and read the answer from standard input."""
        if self._has_yes_to_all:
            return True
        self.show_plan_once()
        prompt(f"May I {self._in_words(action)}? {CONFIRMATION_CHOICES}")
        line = read_line(sys.stdin)
        end_prompt(line)
        reply = confirmation_reply(line)
        self._has_yes_to_all = reply == YES_TO_ALL
        return reply != NO

    def _in_words(self, action: Action) -> str:
        return str(action) if self._scene is None else in_words(action, self._scene)
