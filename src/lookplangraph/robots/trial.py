"""Tries a robot's skills for real, to tell its author what they get wrong."""

from lookplangraph.environments.base import Pictures
from lookplangraph.planners.goal.travel import passage
from lookplangraph.robots.answers import Answer
from lookplangraph.robots.base import Result, Robot, RobotError
from lookplangraph.robots.driver import Driver
from lookplangraph.robots.inspection import Finding
from lookplangraph.robots.locating import located, site_named
from lookplangraph.robots.relay import lacking_skills
from lookplangraph.robots.world import skill_arguments, skill_of
from lookplangraph.scene.actions import PUT_VERB, Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, State
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.simulator import Cause, apply, check, forbidden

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
        self.robot, self.driver = robot, Driver(robot, timeout, scene.domain)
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
