"""Tells the author of a robot class what it gets wrong, without running it."""

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from lookplangraph.environments.base import Pictures
from lookplangraph.planners.goal.travel import passage
from lookplangraph.robots.base import SKILLS, Result, Robot, RobotError
from lookplangraph.robots.interpretation import located, site_named
from lookplangraph.robots.proxy import ProxyRobot, lacking_skills
from lookplangraph.robots.skill_runner import SkillRunner, is_duration
from lookplangraph.robots.validation import Answer
from lookplangraph.robots.world import skill_arguments, skill_of
from lookplangraph.scene.actions import PUT_VERB, Action, Verb, act
from lookplangraph.scene.domain import BUILT_IN, Domain
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, State
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.simulator import Cause, apply, check, forbidden

_METHODS = SKILLS | {"stop": (), "status": ()}
_USUAL_NAMES = {"navigate": "goto", "pick": "pick_up", "grasp": "pick_up", "place": "put_on"}
_MISSPELT = 0.75
"""The likeness from which a name is taken for a slip, as `go_to` is for `goto`."""


@dataclass(frozen=True)
class Finding:
    """One thing that `robot check` says of a robot."""

    text: str
    wrong: bool = True
    """Otherwise it is a remark."""
    found: bool = False
    """Whether the remark is that something is as it should be."""
    remedy: str = ""
    """What its owner can do about it."""


def inspect_class(cls: type, domain: Domain = BUILT_IN) -> Iterator[Finding]:
    """What can be told from the class alone. None of its code is run."""
    if not issubclass(cls, Robot):
        yield Finding(f"{cls.__name__} must be a subclass of lookplangraph.Robot.")
    methods = dict(_METHODS)
    for skill in domain.site_skills:
        methods[skill.verb.value] = tuple(parameter.name for parameter in skill.takes)
    known = {*dir(Robot), *methods}
    strangers = [name for name in dir(cls) if not name.startswith("_") and name not in known]
    for name, parameters in methods.items():
        form = f"{name}({', '.join(('self', *parameters))})"
        method = getattr(cls, name, None)
        if method is None or method is getattr(Robot, name, None):
            near = [other for other in strangers if name in _meant_by(other, methods)]
            hint = f" Should {near[0]} have this name?" if near else ""
            required = name in Robot.__abstractmethods__
            effect = "it is required" if required else "the agent will do without"
            yield Finding(f"{form} is not defined: {effect}.{hint}", wrong=required)
        elif inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method):
            yield Finding(f"{name} must be a plain function that blocks until it is done.")
        elif not _takes(method, _argument_count(cls, name, parameters)):
            yield Finding(f"{name} cannot be called as {form}.")
        elif name not in _METHODS:
            yield Finding(f"{form}, the site's own skill", wrong=False, found=True)
    for name in ("timeout", "stopping_time"):
        value = getattr(cls, name, 1)
        if not isinstance(value, property) and not is_duration(value):
            yield Finding(f"{name} must be a number of seconds above zero.")


def inspect_relay(robot: ProxyRobot, domain: Domain) -> Iterator[Finding]:
    """Which skills the far side lacks."""
    if lacking := [name for name in domain.skills if not robot.offers(name)]:
        yield Finding(f"The agent will do without {', '.join(lacking)}: not offered.", wrong=False)


def needs_arguments(factory: Any) -> bool:
    """Whether a class or function cannot be called as it is."""
    return not _takes(factory, 0)


def _meant_by(name: str, methods: Iterable[str]) -> list[str]:
    return get_close_matches(_USUAL_NAMES.get(name, name), methods, n=1, cutoff=_MISSPELT)


def _argument_count(cls: type, name: str, parameters: tuple[str, ...]) -> int:
    takes_self = inspect.isfunction(inspect.getattr_static(cls, name))
    return len(parameters) + 1 if takes_self else len(parameters)


def _takes(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * count)
    except (TypeError, ValueError):
        return False
    return True


_TRIES = 3
"""A sound skill may fail now and then."""
_UNDER_WAY = 0.3
"""The seconds after which a drive is stopped."""


class _CannotGoOnError(Exception):
    """A step of the trial failed that the later ones depend on."""


class Trial:
    """Moves the robot through a true map, within the scene's rules.

    It switches nothing on, hands nothing over, and runs none of the site's own skills.
    """

    def __init__(self, robot: Robot, scene: Scene, timeout: float | None = None) -> None:
        self.robot, self.driver = robot, SkillRunner(robot, timeout, scene.domain)
        self.scene = scene.copy()
        self.scene.unable = lacking_skills(robot, scene.domain)
        self._alike = scene.domain.classes.alike
        self.findings: list[Finding] = []

    def run(self) -> list[Finding]:
        try:
            self.driver.stop()
            status = self.driver.status()
            if status.holding or self.scene.holding:
                raise _CannotGoOnError("The trial starts with an empty hand.")
            self.scene.agent_at = located(status, self.scene) or self.scene.agent_at
            self._handle_an_object()
            self._work_a_door()
            self._interrupt_a_drive()
        except (RobotError, _CannotGoOnError) as error:
            self._wrong(f"{error} The trial ended there.")
            if self.scene.holding:
                self._remark(f"The robot may still be holding {self.scene.holding}.")
        return self.findings

    def _handle_an_object(self) -> None:
        item = next(filter(self._is_handy, self.scene.objects()), None)
        if item is None:
            self._remark("The map has no object in the open that may be moved: no grasp was tried.")
            return
        assert item.parent and item.relation
        asset, put = item.parent, act(PUT_VERB[item.relation], item.id, item.parent)
        self._travel(asset)
        self._look_for(item, asset)
        if not self._has(Verb.PICK_UP) or not self._has(put.verb):
            return
        self._expect(put, "not_held", "with an empty hand")
        ghost = Node("no_such_thing_1", Kind.OBJECT, "no_such_thing", asset, item.relation)
        self.scene.put(ghost)
        self._expect(act(Verb.PICK_UP, ghost.id), "absent", "for a thing that is not there")
        self._do(act(Verb.PICK_UP, item.id))
        self._expect(act(Verb.PICK_UP, ghost.id), "hand_full absent", "with a full hand")
        self._do(put)
        self._look_for(item, asset)

    def _is_handy(self, item: Node) -> bool:
        scene = self.scene
        if item.parent not in scene.assets or not item.relation or scene.closed_around(item.id):
            return False
        assert item.parent
        moves = act(Verb.GOTO, item.parent), act(Verb.PICK_UP, item.id)
        put = act(PUT_VERB[item.relation], item.id, item.parent)
        refusals = filter(None, (forbidden(scene, action) for action in (*moves, put)))
        allowed = all(refusal.cause is Cause.UNABLE for refusal in refusals)
        fits = ABILITY_FOR[item.relation] in scene[item.parent].can
        return fits and allowed and scene.route(scene.agent_at, item.parent) is not None

    def _look_for(self, item: Node, asset: str) -> None:
        view = self._call(act(Verb.DISCOVER, asset))
        if isinstance(view, Result):
            self._wrong(f"look({asset}) gave {view.outcome}. {view.message}")
        elif isinstance(view, Pictures):
            if all(image.getcolors(maxcolors=1) for image in view.images):
                self._wrong(f"look({asset}) gave blank pictures.")
        elif isinstance(view, Observation) and not any(self._alike(s.cls, item.cls) for s in view):
            seen = ", ".join(sorted({sighting.cls for sighting in view})) or "nothing"
            self._wrong(f"look({asset}) should see the map's {item.cls}, but saw {seen}.")

    def _work_a_door(self) -> None:
        scene = self.scene
        for asset in scene.assets if self._has(Verb.OPEN) and self._has(Verb.CLOSE) else ():
            moves = [act(verb, asset) for verb in (Verb.GOTO, Verb.OPEN, Verb.CLOSE)]
            is_shut = scene[asset].closed and Ability.OPEN in scene[asset].can
            is_free = State.LOCKED not in scene[asset].states and scene.route(scene.agent_at, asset)
            if is_shut and is_free and not any(forbidden(scene, action) for action in moves):
                self._travel(asset)
                for action in moves[1:]:
                    self._do(action)
                return

    def _travel(self, asset: str) -> None:
        for action in passage(self.scene, asset):
            self._do(action)

    def _interrupt_a_drive(self) -> None:
        scene = self.scene
        drives = (act(Verb.GOTO, asset) for asset in scene.assets if asset != scene.agent_at)
        drive = next((d for d in drives if check(scene, d) is None), None)
        if drive is None:
            return
        job = self.driver.start(Verb.GOTO, *skill_arguments(drive, scene))
        try:
            too_quick = job.ended(_UNDER_WAY)
        finally:
            self.driver.stop()
        if too_quick:
            self._remark(f"{drive} ended at once, so stopping a drive was not tried.")
        self._do(drive, "after stop")

    def _do(self, action: Action, when: str = "where the map says that it is possible") -> None:
        for _ in range(_TRIES):
            result = self._move(action)
            if result.outcome != "failed":
                break
        if not result.ok:
            raise _CannotGoOnError(
                f"{action} gave {result.outcome} {when}. {result.message}".strip()
            )
        apply(self.scene, action)
        status, holding = self.driver.status(), self.scene.holding is not None
        if status.holding not in (None, holding):
            self._wrong(f"After {action}, status should say holding={holding}.")
        here = self.scene.agent_at, self.scene.place_of(self.scene.agent_at)
        if status.at is not None and site_named(status.at, self.scene) not in here:
            self._wrong(f"After {action}, status says at={status.at!r}, not {here[0]}.")

    def _expect(self, action: Action, outcomes: str, when: str) -> None:
        result = self._move(action)
        if result.outcome not in outcomes.split():
            right = f'Result.unmet("{outcomes.split()[0]}")'
            said = f"{action.verb} {when} gave {result.outcome}, not {right}. {result.message}"
            self._wrong(said.strip())

    def _move(self, action: Action) -> Result:
        result = self._call(action)
        assert isinstance(result, Result)
        return result

    def _call(self, action: Action) -> Answer:
        return self.driver.call(skill_of(action), *skill_arguments(action, self.scene))

    def _has(self, skill: str) -> bool:
        return skill not in self.scene.unable

    def _wrong(self, text: str) -> None:
        self.findings.append(Finding(text))

    def _remark(self, text: str) -> None:
        self.findings.append(Finding(text, wrong=False))
