"""Turns one `goto` into goals for Nav2: one in each room on the way, and one at the target."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from lookplangraph.robots.base import FloorPose, Result
from lookplangraph.robots.ros2.clients import ActionClient, WaitLimits, not_carried_out
from lookplangraph.robots.ros2.config import RosConfig
from lookplangraph.robots.ros2.goal_poses import GoalPose, point_of, poses_at, poses_in
from lookplangraph.robots.ros2.localisation import PoseTracker, fill_pose
from lookplangraph.robots.ros2.ros_node import RosNode, wait_for
from lookplangraph.scene.node import Kind, Node

NAVIGATE_ACTION = "nav2_msgs/action/NavigateToPose"
PLAN_ACTION = "nav2_msgs/action/ComputePathToPose"
STOPS_WITHIN = 0.25
"""The metres from the end of its path at which Nav2's goal checker stops it, by default."""
GUESS_TOLERANCE = 0.45
"""The metres from a guessed pose that count as arrived."""
PASSING = 0.75
"""The metres from its goal at which a room on the way counts as passed."""
ALMOST_THERE = 1.5
"""A drive that fails within so many metres of its goal is blamed on the goal, not on the way."""
MOST_DRIVES = 3
"""How many goals are tried for one target. Nav2 spins and backs up before it gives up on each."""
_POSE_LAG = 2.0
"""The seconds by which the pose may trail Nav2's result."""
_PLANNER_LAG = 2.0
"""The seconds by which Nav2's planner may be discovered later than its navigator."""
_NO_VALID_PATH = 208
_PLANNER_ERRORS = {
    204: "is outside Nav2's map",
    206: "is in an obstacle",
    _NO_VALID_PATH: "has no path to it",
}
"""What the error codes of Nav2's planner say of a goal. Older releases give none."""


class Navigator:
    """Drives with Nav2. It asks Nav2's planner first, to find a free pose without any motion."""

    def __init__(
        self, ros_node: RosNode, config: RosConfig, tracker: PoseTracker, limits: WaitLimits
    ) -> None:
        self._config = config
        self._tracker = tracker
        name = config.resolve(config.navigate)
        self.driving = ActionClient(ros_node, name, NAVIGATE_ACTION, limits)
        planner_name = f"{name.rpartition('/')[0]}/compute_path_to_pose"
        self.planning = ActionClient(ros_node, planner_name, PLAN_ACTION, limits)
        self._last_arrival: tuple[str, GoalPose] | None = None
        self._has_waited_for_planner = False

    def goto(self, target: Node, route: Sequence[Node]) -> Result:
        """Pass through the places between the route's first and last, and stop at the target."""
        end = point_of(target)
        if end is None:
            return Result.unmet("unable", f"The map gives {target.id} no position to drive to.")
        self._last_arrival = None
        start = self._tracker.floor_pose()
        trail = [start[:2]] if start else []
        places = [place for place in route[1:-1] if point_of(place)]
        points = [*filter(None, map(point_of, places)), end]
        for index, place in enumerate(places):
            poses = poses_in(place, trail, onward=points[index + 1])
            result = self._reach(place, poses, passing=True)
            if not result.ok:
                return result
            trail.append(points[index])
        if target.kind is Kind.PLACE:
            return self._reach(target, poses_in(target, trail))

        room = route[-1]
        result = self._reach(target, poses_at(target, room, trail, self._config.stand_off))
        if result.outcome == "no_path" and len(route) > 1 and point_of(room):
            entered = self._reach(room, poses_in(room, trail))  # The whole room may be shut off.
            if not entered.ok:
                return entered
        return result

    def standing_at(self, pose: FloorPose) -> str | None:
        """The target of the last drive, if the robot is still there."""
        if self._last_arrival is None:
            return None
        target, goal = self._last_arrival
        return target if goal.distance_to(pose) <= self._tolerance(goal) else None

    def has_planner(self) -> bool:
        """Whether Nav2's planner can be asked. It is waited for once, and briefly."""
        seconds = 0 if self._has_waited_for_planner else _PLANNER_LAG
        self._has_waited_for_planner = True
        return wait_for(self.planning.is_ready, seconds)

    def _reach(self, node: Node, goals: Iterable[GoalPose], *, passing: bool = False) -> Result:
        """Drive to one goal after another, until one is reached or the fault is not the goal's.

        There is always a first goal, since `goto` drives only to nodes that have a position.
        """
        for goal, has_path in islice(self._worth_a_try(goals), MOST_DRIVES):
            result = self._drive(node, goal, has_path, passing)
            if result.ok and not passing:
                self._last_arrival = node.id, goal
            is_stuck_nearby = result.outcome == "failed" and self._is_within(ALMOST_THERE, goal)
            is_goal_at_fault = result.outcome == "no_path" or (is_stuck_nearby and not passing)
            if not is_goal_at_fault:
                break
        return result

    def _worth_a_try(self, goals: Iterable[GoalPose]) -> Iterator[tuple[GoalPose, bool]]:
        """Yield the goals to drive to, each with whether the planner has a path to it.

        If it has a path to none, the best goal is tried anyway: Nav2 then clears stale obstacles.
        """
        best = None
        has_any_path = False
        for goal in goals:
            best = best or goal
            if self._has_path(goal):
                has_any_path = True
                yield goal, True
        if best and not has_any_path:
            yield best, False

    def _has_path(self, goal: GoalPose) -> bool:
        """Ask the planner. If it gives no verdict, the answer is yes: only a drive can tell."""
        if not self.driving.await_ready() or not self.has_planner():
            return True
        request = self.planning.type.Goal()
        self._fill(request.goal, goal)
        outcome = self.planning.run(request)
        if outcome.state in ("rejected", "cancelled", "replaced"):
            return True
        if outcome.state != "succeeded" or not outcome.result.path.poses:
            return False
        end = outcome.result.path.poses[-1].pose.position  # The planner may have moved the goal.
        return goal.distance_to((end.x, end.y)) <= self._tolerance(goal) - STOPS_WITHIN

    def _drive(self, node: Node, goal: GoalPose, has_path: bool, passing: bool) -> Result:
        def has_passed() -> bool:
            return passing and self._is_within(PASSING, goal)

        request = self.driving.type.Goal()
        self._fill(request.pose, goal)
        outcome = self.driving.run(request, is_enough=has_passed)
        if outcome.state == "far_enough":
            return Result.success()
        if outcome.state == "aborted":
            return _aborted(node, outcome.result, has_path)
        if outcome.state != "succeeded":
            return not_carried_out(outcome, self.driving.name)
        if self._tracker.floor_pose() is None:  # With no pose to go by, Nav2 is believed.
            return Result.success()
        if wait_for(lambda: self._is_within(self._tolerance(goal), goal), _POSE_LAG):
            return Result.success()
        if goal.is_guess:
            return _no_path(node, _NO_VALID_PATH)
        return Result.failed(f"Nav2 reported reaching {node.id}, but the pose is elsewhere.")

    def _fill(self, pose_stamped: Any, goal: GoalPose) -> None:
        """The stamp stays zero, which means the latest transform. A real one would age."""
        x, y, yaw = goal.pose
        pose_stamped.header.frame_id = self._config.map_frame
        fill_pose(pose_stamped.pose, (x, y, 0), yaw)

    def _tolerance(self, goal: GoalPose) -> float:
        return GUESS_TOLERANCE if goal.is_guess else max(self._config.tolerance, GUESS_TOLERANCE)

    def _is_within(self, metres: float, goal: GoalPose) -> bool:
        pose = self._tracker.floor_pose()
        return pose is not None and goal.distance_to(pose) <= metres


def _aborted(node: Node, result: Any, has_path: bool) -> Result:
    """Interpret an aborted drive by its error code or, with none, by what the planner had said."""
    code = getattr(result, "error_code", 0)
    if code in _PLANNER_ERRORS:
        return _no_path(node, code)
    if not code and not has_path:
        return _no_path(node, _NO_VALID_PATH)
    message = f"Nav2 aborted the drive to {node.id}."
    if code:
        message += f" Error {code}."
    return Result.failed(f"{message} {getattr(result, 'error_msg', '')}".strip())


def _no_path(node: Node, code: int) -> Result:
    """Only a place that has no path to it is a blocked way. Any other cause is the map's fault."""
    if node.kind is Kind.PLACE and code == _NO_VALID_PATH:
        return Result.unmet("no_path", f"Nav2 found no path to {node.id}.", blocked=node)
    advice = "If nothing is in the way, give it an approach pose in the map."
    return Result.unmet("no_path", f"The spot for {node.id} {_PLANNER_ERRORS[code]}. {advice}")
