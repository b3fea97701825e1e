"""The checks behind `robot check`, which tell the author of a robot what it gets wrong.

`inspect_class` reads a class without running it. A `Trial` really moves the robot.
"""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal

from lookplangraph.environments.base import Pictures
from lookplangraph.planners.goal.travel import passage
from lookplangraph.robots.base import SKILLS, Result, Robot, RobotError
from lookplangraph.robots.interpretation import locate, named_location
from lookplangraph.robots.proxy import ProxyRobot, lacking_skills
from lookplangraph.robots.skill_runner import SkillRunner, is_duration
from lookplangraph.robots.validation import Answer
from lookplangraph.robots.world import skill_arguments, skill_of
from lookplangraph.scene.actions import PUT_VERB, Action, Verb, act
from lookplangraph.scene.domain import BUILT_IN, Domain
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, State
from lookplangraph.scene.simulator import Cause, apply, check, forbidden

_METHODS = SKILLS | {"stop": (), "status": ()}
_USUAL_NAMES = {"navigate": "goto", "pick": "pick_up", "grasp": "pick_up", "place": "put_on"}
"""What other libraries call our skills."""
_MISSPELT = 0.75
"""The similarity from which a method's name is taken for a slip, as `go_to` is for `goto`."""
_TRIES = 3
"""A sound skill may fail now and then."""
_UNDER_WAY = 0.3
"""The seconds after which a trial stops a drive."""


@dataclass(frozen=True)
class Finding:
    """One line of `robot check`'s report."""

    label: Literal["wrong", "note", "found"]
    """`wrong` fails the check, `note` is worth knowing, and `found` is as it should be."""
    text: str
    remedy: str = ""
    """What the owner can do about it. Any lines after the first are to be pasted into a file."""

    @property
    def wrong(self) -> bool:
        """Whether this fails the check."""
        return self.label == "wrong"


def inspect_class(cls: type, domain: Domain = BUILT_IN) -> Iterator[Finding]:
    """Check a robot class's methods and time limits. None of its code is run."""
    if not issubclass(cls, Robot):
        yield Finding("wrong", f"{cls.__name__} must be a subclass of lookplangraph.Robot.")
    methods = dict(_METHODS)
    for skill in domain.site_skills:
        methods[skill.verb.value] = tuple(parameter.name for parameter in skill.takes)
    for name, parameters in methods.items():
        signature = f"{name}({', '.join(('self', *parameters))})"
        method = getattr(cls, name, None)
        if method is None or method is getattr(Robot, name, None):
            hint = _misspelling_hint(cls, name, methods)
            if name in Robot.__abstractmethods__:
                yield Finding("wrong", f"{signature} is not defined: it is required.{hint}")
            else:
                effect = "the agent will do without"
                yield Finding("note", f"{signature} is not defined: {effect}.{hint}")
        elif inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method):
            yield Finding("wrong", f"{name} must be a plain function that blocks until it is done.")
        elif not accepts_arguments(method, _argument_count(cls, name, parameters)):
            yield Finding("wrong", f"{name} cannot be called as {signature}.")
        elif name not in _METHODS:
            yield Finding("found", f"{signature}, the site's own skill")
    for name in ("timeout", "stopping_time"):
        value = getattr(cls, name, 1)
        if not isinstance(value, property) and not is_duration(value):
            yield Finding("wrong", f"{name} must be a number of seconds above zero.")


def inspect_proxy(robot: ProxyRobot, domain: Domain) -> Iterator[Finding]:
    """Say which skills a robot in another process does not offer."""
    lacking = [name for name in domain.skills if not robot.offers(name)]
    if lacking:
        yield Finding("note", f"The agent will do without {', '.join(lacking)}: not offered.")


def accepts_arguments(function: Any, count: int) -> bool:
    """Whether a function or a class can be called with this many positional arguments."""
    try:
        inspect.signature(function).bind(*[None] * count)
    except (TypeError, ValueError):
        return False
    return True


def _misspelling_hint(cls: type, missing: str, methods: Iterable[str]) -> str:
    """Point out a method of the class that was probably meant to be the missing one."""
    known = {*dir(Robot), *methods}
    for name in dir(cls):
        if name.startswith("_") or name in known:
            continue
        meant = get_close_matches(_USUAL_NAMES.get(name, name), methods, n=1, cutoff=_MISSPELT)
        if missing in meant:
            return f" Should {name} have this name?"
    return ""


def _argument_count(cls: type, name: str, parameters: tuple[str, ...]) -> int:
    takes_self = inspect.isfunction(inspect.getattr_static(cls, name))
    return len(parameters) + 1 if takes_self else len(parameters)


class _TrialEndedError(Exception):
    """A step of the trial failed that the later steps depend on."""


class Trial:
    """Tries a robot's skills for real, in a building whose map is true, and within its rules.

    It switches nothing on, hands nothing over, and runs none of the site's own skills.
    """

    def __init__(self, robot: Robot, scene: Scene, timeout: float | None = None) -> None:
        self._runner = SkillRunner(robot, timeout, scene.domain)
        self._scene = scene.copy()
        self._scene.unable = lacking_skills(robot, scene.domain)
        self._findings: list[Finding] = []

    def run(self) -> list[Finding]:
        """Lift an object, open a cupboard and interrupt a drive, and report what went wrong."""
        try:
            self._runner.stop()
            status = self._runner.status()
            if status.holding or self._scene.holding:
                raise _TrialEndedError("The trial starts with an empty hand.")
            self._scene.agent_at = locate(status, self._scene) or self._scene.agent_at
            self._handle_an_object()
            self._open_and_close_a_cupboard()
            self._interrupt_a_drive()
        except (RobotError, _TrialEndedError) as error:
            self._wrong(f"{error} The trial ended there.")
            if self._scene.holding:
                self._note(f"The robot may still be holding {self._scene.holding}.")
        return self._findings

    def _handle_an_object(self) -> None:
        """Lift an object and put it back. On the way, ask for three things that cannot be done."""
        item = next(filter(self._may_be_lifted, self._scene.objects()), None)
        if item is None:
            self._note("The map has no object in the open that may be moved: no grasp was tried.")
            return
        assert item.parent and item.relation
        asset = item.parent
        put_back = act(PUT_VERB[item.relation], item.id, asset)
        self._travel(asset)
        self._look_for(item, asset)
        if not self._has(Verb.PICK_UP) or not self._has(put_back.verb):
            return
        self._expect_unmet(put_back, ["not_held"], "with an empty hand")
        imaginary = Node("no_such_thing_1", Kind.OBJECT, "no_such_thing", asset, item.relation)
        self._scene.put(imaginary)
        grasp_nothing = act(Verb.PICK_UP, imaginary.id)
        self._expect_unmet(grasp_nothing, ["absent"], "for a thing that is not there")
        self._do(act(Verb.PICK_UP, item.id))
        self._expect_unmet(grasp_nothing, ["hand_full", "absent"], "with a full hand")
        self._do(put_back)
        self._look_for(item, asset)

    def _may_be_lifted(self, item: Node) -> bool:
        scene, asset = self._scene, item.parent
        if asset not in scene.assets or not item.relation or scene.closed_around(item.id):
            return False
        assert asset
        put_back = act(PUT_VERB[item.relation], item.id, asset)
        for action in (act(Verb.GOTO, asset), act(Verb.PICK_UP, item.id), put_back):
            refusal = forbidden(scene, action)
            if refusal and refusal.cause is not Cause.UNABLE:
                return False
        can_be_put_back = ABILITY_FOR[item.relation] in scene[asset].can
        return can_be_put_back and scene.route(scene.agent_at, asset) is not None

    def _look_for(self, item: Node, asset: str) -> None:
        view = self._call(act(Verb.DISCOVER, asset))
        if isinstance(view, Result):
            self._wrong(f"look({asset}) gave {view.outcome}. {view.message}")
        elif isinstance(view, Pictures):
            if all(image.getcolors(maxcolors=1) for image in view.images):
                self._wrong(f"look({asset}) gave blank pictures.")
        else:
            classes = sorted({sighting.cls for sighting in view})
            if not any(self._scene.domain.classes.alike(cls, item.cls) for cls in classes):
                seen = ", ".join(classes) or "nothing"
                self._wrong(f"look({asset}) should see the map's {item.cls}, but saw {seen}.")

    def _open_and_close_a_cupboard(self) -> None:
        if not self._has(Verb.OPEN) or not self._has(Verb.CLOSE):
            return
        asset = next(filter(self._may_be_opened, self._scene.assets), None)
        if asset:
            self._travel(asset)
            self._do(act(Verb.OPEN, asset))
            self._do(act(Verb.CLOSE, asset))

    def _may_be_opened(self, asset: str) -> bool:
        scene, node = self._scene, self._scene[asset]
        if not node.closed or Ability.OPEN not in node.can or State.LOCKED in node.states:
            return False
        if not scene.route(scene.agent_at, asset):
            return False
        verbs = Verb.GOTO, Verb.OPEN, Verb.CLOSE
        return not any(forbidden(scene, act(verb, asset)) for verb in verbs)

    def _interrupt_a_drive(self) -> None:
        """Stop a drive that is under way, and check that the robot can then finish it."""
        drive = self._possible_drive()
        if drive is None:
            return
        call = self._runner.start(Verb.GOTO, *skill_arguments(drive, self._scene))
        try:
            was_too_quick = call.ended(_UNDER_WAY)
        finally:
            self._runner.stop()
        if was_too_quick:
            self._note(f"{drive} ended at once, so stopping a drive was not tried.")
        self._do(drive, "after stop")

    def _possible_drive(self) -> Action | None:
        for asset in self._scene.assets:
            drive = act(Verb.GOTO, asset)
            if asset != self._scene.agent_at and check(self._scene, drive) is None:
                return drive
        return None

    def _travel(self, asset: str) -> None:
        for action in passage(self._scene, asset):
            self._do(action)

    def _do(self, action: Action, when: str = "where the map says that it is possible") -> None:
        """Carry out an action that should succeed, and check the status that follows it."""
        scene = self._scene
        for _ in range(_TRIES):
            result = self._move(action)
            if result.outcome != "failed":
                break
        if not result.ok:
            message = f"{action} gave {result.outcome} {when}. {result.message}"
            raise _TrialEndedError(message.strip())
        apply(scene, action)
        status = self._runner.status()
        is_holding = scene.holding is not None
        if status.holding not in (None, is_holding):
            self._wrong(f"After {action}, status should say holding={is_holding}.")
        right_answers = scene.agent_at, scene.place_of(scene.agent_at)
        if status.at is not None and named_location(status.at, scene) not in right_answers:
            self._wrong(f"After {action}, status says at={status.at!r}, not {scene.agent_at}.")

    def _expect_unmet(self, action: Action, outcomes: Sequence[str], when: str) -> None:
        result = self._move(action)
        if result.outcome not in outcomes:
            right = f'Result.unmet("{outcomes[0]}")'
            message = f"{action.verb} {when} gave {result.outcome}, not {right}. {result.message}"
            self._wrong(message.strip())

    def _move(self, action: Action) -> Result:
        result = self._call(action)
        assert isinstance(result, Result)
        return result

    def _call(self, action: Action) -> Answer:
        return self._runner.call(skill_of(action), *skill_arguments(action, self._scene))

    def _has(self, skill: str) -> bool:
        return skill not in self._scene.unable

    def _wrong(self, text: str) -> None:
        self._findings.append(Finding("wrong", text))

    def _note(self, text: str) -> None:
        self._findings.append(Finding("note", text))
