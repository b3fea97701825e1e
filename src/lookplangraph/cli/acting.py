"""What `run` and `chat` share: the robot, asking before acting, and ending safely."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from lookplangraph.api import Agent
from lookplangraph.cli.terminal import plain, say, show_event, show_plan
from lookplangraph.conversation import Conversation
from lookplangraph.errors import InputError
from lookplangraph.events import Event, Understood
from lookplangraph.robots import RobotWorld, load_robot
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import Goal

INTERRUPTED = 130
"""The exit status after Ctrl-C."""


def connect(spec: str, timeout: float | None) -> RobotWorld:
    with redirect_stdout(sys.stderr):
        return RobotWorld(load_robot(spec), timeout=timeout)


def check_sources(robot: str | None, timeout: float | None, *others: object) -> None:
    if robot is not None and any(others):
        raise InputError("A robot acts in its own world: drop --world and --photos, or --robot.")
    if robot is None and timeout is not None:
        raise InputError("--skill-timeout is for a robot: add --robot.")


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Being told to end, or losing the terminal, stops the robot just as Ctrl-C does."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def read_line(prompt: str) -> str | None:
    """What the user types; nothing at the end of the input."""
    print(plain(prompt), end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    if not (line and sys.stdin.isatty()):
        print(file=sys.stderr)
    return line.strip().lstrip("\ufeff") if line else None


class Confirmation:
    """Shows one instruction's plan before its first action, and asks. Silence is a no."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._goal: Goal | None = None
        self._granted = False
        conversation.confirm, conversation.on_event = self._confirm, self._show

    def _show(self, event: Event) -> None:
        if isinstance(event, Understood):
            self._goal = event.goal
        show_event(event)

    def _confirm(self, action: Action) -> bool:
        if self._granted:
            return True
        if self._goal is not None and self._conversation.memory:
            belief = self._conversation.memory.scene
            show_plan(Agent().run("", belief, goal=str(self._goal)))
            say("note", "the plan changes if things are not where they are believed to be", "dim")
            self._goal = None
        reply = read_line(f"Go on, with {action} next? [y]es to all, this [s]tep only, [N]o: ")
        self._granted = (reply or "").lower() in ("y", "yes")
        return self._granted or (reply or "").lower() in ("s", "step")
