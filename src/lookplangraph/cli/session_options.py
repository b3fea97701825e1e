"""The options of the commands that open a session, and the site and robot that they name."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from lookplangraph.agent import PERFECT
from lookplangraph.cli import options
from lookplangraph.cli.map_files import open_map
from lookplangraph.cli.terminal import say
from lookplangraph.environments.base import Environment
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.environments.photo_world import PhotoWorld
from lookplangraph.errors import InputError, require
from lookplangraph.robots import ROBOT_FORMS, RobotWorld, load_robot
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.session import Session
from lookplangraph.site import Site
from lookplangraph.site.store import Store, StoreError


@dataclass(frozen=True)
class SessionOptions:
    """The options that say where the agent acts, what it remembers, and what bounds it."""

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

    def open_session(
        self,
        scene: Path,
        agent_options: options.AgentOptions,
        *,
        pace: float = 0.0,
        standing: bool = True,
        ask: Callable[[Action], bool] | None = None,
        dry_run: bool = False,
    ) -> Session:
        """Open the session that these options describe. `Session` explains `pace` and `standing`.

        `ask` carries out `--confirm`, where the session is not to ask for itself. For a `dry_run`,
        no robot is connected and no file is changed.
        """
        self._check()
        scene_map = open_map(scene, self.site)
        environment = self._simulated_world(scene_map, agent_options.vision)
        agent = agent_options.agent()
        site = self._open_site(scene_map, self._store_file(scene, standing), scratch=dry_run)
        if dry_run:
            return Session(site, agent=agent, standing=standing)
        if self.robot is not None:  # Last of all, so that any other mistake is found first.
            with redirect_stdout(sys.stderr):  # The robot's own code may print.
                environment = RobotWorld(load_robot(self.robot), timeout=self.skill_timeout)
        confirm = ask if ask and self.confirm else self.confirm
        return Session(site, environment, agent, confirm=confirm, pace=pace, standing=standing)

    def _check(self) -> None:
        """Refuse options that contradict each other."""
        if self.robot is not None and (self.world or self.photos or self.recording):
            raise InputError(
                "A robot acts in its own world: drop --world, --photos and --recording, or --robot."
            )
        if self.photos and self.recording:
            raise InputError("Give either --photos or --recording.")
        if self.robot is None and self.skill_timeout is not None:
            raise InputError("--skill-timeout is for a robot: add --robot.")

    def _simulated_world(self, scene_map: Scene, vision: str | None) -> Environment:
        """The world to act in if there is no robot: a graph, photos or a recording."""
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

    def _store_file(self, scene: Path, standing: bool) -> Path | None:
        """A robot has a store by default. A single run makes none, but is bound by one's rules."""
        beside = store_beside(scene)
        if self.memory is None and self.robot and (standing or beside.exists()):
            return beside
        return self.memory

    def _open_site(self, scene_map: Scene, file: Path | None, *, scratch: bool) -> Site:
        """The site, with its store in `file`. With `scratch`, that file is never changed."""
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
        return site


def store_beside(scene: Path) -> Path:
    """Where a robot's memory is kept unless `--memory` says otherwise."""
    return scene.with_name(f"{scene.stem}.memory.db")


def show_rules(site: Site, *, stderr: bool) -> None:
    """Print each rule with all that it binds, so that the owner can see how it was understood."""
    for standing in site.rules():
        say("rule", site.rule_in_words(standing.rule), "bold cyan", stderr=stderr)
