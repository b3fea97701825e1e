"""What the commands that act share: the site, the robot, and asking before acting."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from lookplangraph.agent import PERFECT
from lookplangraph.agent.control import NO, YES, YES_TO_ALL
from lookplangraph.cli import options
from lookplangraph.cli.maps import open_map
from lookplangraph.cli.terminal import plain, say, show_plan
from lookplangraph.environments.base import Environment
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.environments.photo_world import PhotoWorld
from lookplangraph.errors import InputError, require
from lookplangraph.events import Began, Event, Planned
from lookplangraph.robots import ROBOT_FORMS, RobotWorld, load_robot
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.wording import in_words
from lookplangraph.session import Session
from lookplangraph.site import Site
from lookplangraph.site.store import Store, StoreError


@dataclass(frozen=True)
class SessionOptions:
    """Where the agent acts, and within what bounds."""

    world: Annotated[
        Path | None, Option(metavar="SCENE", help="The true world. By default, the map.")
    ] = None
    robot: Annotated[str | None, Option("--robot", metavar="ROBOT", help=ROBOT_FORMS)] = None
    photos: Annotated[
        Path | None, Option(metavar="DIR", help="Pictures named after the map's assets.")
    ] = None
    recording: Annotated[
        Path | None, Option(metavar="DIR|BAG", help="The recording that the map was made from.")
    ] = None
    memory: Annotated[
        Path | None, Option(metavar="FILE", help="Keeps beliefs, rules, the queue and the history.")
    ] = None
    site: options.SitePath = None
    rule: options.RuleTexts = None
    confirm: Annotated[bool, Option("--confirm", help="Show the plan, and ask before acting.")] = (
        False
    )
    skill_timeout: options.SkillTimeout = None

    def check(self) -> None:
        """Refuse options that contradict each other."""
        if self.robot is not None and (self.world or self.photos or self.recording):
            raise InputError(
                "A robot acts in its own world: drop --world, --photos and --recording, or --robot."
            )
        if self.photos and self.recording:
            raise InputError("Give either --photos or --recording.")
        if self.robot is None and self.skill_timeout is not None:
            raise InputError("--skill-timeout is for a robot: add --robot.")

    @contextmanager
    def session(
        self, scene: Path, thinking: options.AgentOptions, pace: float = 0.0
    ) -> Iterator[Session]:
        """For a front end. However the block is left, the robot is stopped and all is saved."""
        self.check()
        scene_map = open_map(scene, self.site)
        simulated = self.simulated(scene_map, thinking.vision)
        agent = thinking.agent()
        site = self.open_site(
            scene_map, self.memory or (store_beside(scene) if self.robot else None)
        )
        environment = self.connect() or simulated
        with Session(site, environment, agent, confirm=self.confirm, pace=pace) as session:
            yield session

    def simulated(self, scene_map: Scene, vision: str | None) -> Environment:
        """The world to act in where there is no robot."""
        truth = open_map(self.world, self.site) if self.world else None
        if vision == PERFECT and (self.photos or self.recording) and truth is None:
            raise InputError("--vision perfect reads the true graph: add --world, or drop it.")
        if self.photos and vision != PERFECT:
            return PhotoWorld(self.photos, scene_map, truth)
        if self.recording and vision != PERFECT:
            require("scipy", "map")
            from lookplangraph.environments.recorded import RecordedWorld

            return RecordedWorld(self.recording, scene_map, truth)
        return GraphWorld(truth or scene_map)

    def open_site(self, scene_map: Scene, file: Path | None, *, scratch: bool = False) -> Site:
        """The site with its store, whose rules are shown. No robot is loaded until `connect`."""
        try:
            store = Store(file, scratch=scratch)
            store.check_writable()
        except StoreError as error:
            if self.memory is None:
                error.add_note("Name another file with --memory.")
            raise
        site = Site(scene_map, store, rules=self.rule or (), resume=self.robot is not None)
        if file and self.memory is None:
            say("memory", f"kept in {file}", "dim", stderr=True)
        for standing in site.rules():
            say("rule", standing.rule.shown(site.known), "bold cyan", stderr=True)
        return site

    def connect(self) -> Environment | None:
        """The robot, if one was named."""
        if self.robot is None:
            return None
        with redirect_stdout(sys.stderr):
            return RobotWorld(load_robot(self.robot), timeout=self.skill_timeout)


def store_beside(scene: Path) -> Path:
    """Where a robot's memory is kept unless `--memory` says otherwise."""
    return scene.with_name(f"{scene.stem}.memory.db")


def prompt(text: str) -> None:
    """Ask for a line, on standard error so that standard output stays the program's own."""
    print(plain(text), end="", file=sys.stderr, flush=True)


def typed(line: str) -> str | None:
    """A line as it was read, tidied; nothing at the end of the input."""
    return line.strip().lstrip("\ufeff") if line else None


class Confirmation:
    """Shows each task's plan before its first action, and asks. Silence is a no."""

    CHOICES = "[y]es to all, this [s]tep only, [N]o: "

    def __init__(self) -> None:
        self._scene: Scene | None = None
        self._plan: Sequence[Action] = ()
        self._shown = False
        self._granted = False

    def hear(self, event: Event) -> None:
        """Keep up with the task's plan."""
        if isinstance(event, Began):
            self._scene, self._plan = event.memory.scene, ()
            self._shown = self._granted = False
        elif isinstance(event, Planned):
            self._plan = event.actions

    def show_plan_once(self) -> None:
        """Call it before each question."""
        if self._plan and not self._shown:
            show_plan(map(self._worded, self._plan))
            say("note", "the plan changes if things are not where they are believed to be", "dim")
        self._shown = True

    def ask(self, action: Action) -> bool:
        """Read the answer for one action from standard input."""
        if self._granted:
            return True
        self.show_plan_once()
        prompt(f"May I {self._worded(action)}? {self.CHOICES}")
        line = sys.stdin.readline()
        if not (line and sys.stdin.isatty()):
            print(file=sys.stderr)
        choice = self.chosen(typed(line))
        self._granted = choice == YES_TO_ALL
        return choice != NO

    @staticmethod
    def chosen(line: str | None) -> str:
        """The reply that a typed line gives."""
        replies = {
            "y": YES_TO_ALL,
            "yes": YES_TO_ALL,
            YES_TO_ALL: YES_TO_ALL,
            "s": YES,
            "step": YES,
        }
        return replies.get((line or "").lower(), NO)

    def _worded(self, action: Action) -> str:
        return str(action) if self._scene is None else in_words(action, self._scene)
