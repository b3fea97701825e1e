"""One `goto` as goals for Nav2: through each room of the route, to a free spot at the target."""

import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lookplangraph.robots.base import FloorPose, Result
from lookplangraph.robots.ros2.clients import ActionClient, not_carried_out
from lookplangraph.robots.ros2.config import RosConfig
from lookplangraph.robots.ros2.goal_poses import GoalPose, point_of, poses_at, poses_in
from lookplangraph.robots.ros2.localisation import PoseTracker, fill_pose
from lookplangraph.robots.ros2.ros_node import RosNode, wait_for
from lookplangraph.scene.node import Kind, Node

NAVIGATE, PLAN = "nav2_msgs/action/NavigateToPose", "nav2_msgs/action/ComputePathToPose"
_NO_PATH = {204: "is outside Nav2's map", 206: "is in an obstacle", 208: "has no path to it"}
"""The error codes of Nav2's planner. Older releases give none."""
GOAL_CHECKER = 0.25
"""The metres from the end of its path at which Nav2 stops, by default."""
GUESS_TOLERANCE = 0.45
"""The metres from a guessed spot that count as arrived."""
PASSING = 0.75
"""The metres from a spot in a room at which that room counts as passed."""
ALMOST_THERE = 1.5
"""A drive that fails within so many metres of its goal is blamed on the spot."""
MOST_DRIVES = 3
"""For one target, since Nav2 spins and backs up before it gives up on each."""
_POSE_LAG = 2.0
"""The seconds by which the pose may trail Nav2's result."""


class Navigator:
    """Drives with Nav2. Its planner is asked first, which finds a free spot without any motion."""

    def __init__(
        self, link: RosNode, config: RosConfig, tracker: PoseTracker, stopping: threading.Event
    ) -> None:
        self._config, self._tracker, self._stopping = config, tracker, stopping
        self.server = ActionClient(link, config.resolve(config.navigate), NAVIGATE, config.patience)
        beside = self.server.name.rpartition("/")[0]
        self.planner = ActionClient(link, f"{beside}/compute_path_to_pose", PLAN, config.patience)
        self._arrived: tuple[str, GoalPose] | None = None
        self._discovery_lag = 2.0

    def goto(self, target: Node, route: Sequence[Node]) -> Result:
        """Pass through the places between the first and the last, and stop at the target."""
        end, room = point_of(target), route[-1]
        if end is None:
            return Result.unmet("unable", f"The map gives {target.id} no position to drive to.")
        self._arrived, start = None, self._tracker.floor_pose()
        trail = [start[:2]] if start else []
        between = [(place, point) for place in route[1:-1] if (point := point_of(place))]
        for number, (place, point) in enumerate(between, start=1):
            onward = between[number][1] if number < len(between) else end
            result = self._reach(place, poses_in(place, trail, onward), passing=True)
            if not result.ok:
                return result
            trail.append(point)
        if target.kind is Kind.PLACE:
            return self._reach(target, poses_in(target, trail))
        spots = list(poses_at(target, room, trail, self._config.stand_off))
        result = self._reach(target, spots)
        if result.outcome == "no_path" and len(route) > 1 and point_of(room):
            entered = self._reach(room, poses_in(room, trail))  # Is it the room that is shut off?
            return result if entered.ok else entered
        return result

    def standing_at(self, pose: FloorPose) -> str | None:
        """The target of the last drive, if the robot is still there."""
        if self._arrived is None:
            return None
        target, spot = self._arrived
        return target if math.dist(pose[:2], spot.pose[:2]) <= self._tolerance(spot) else None

    def has_planner(self) -> bool:
        """Whether Nav2's planner can be asked. It is waited for once, and briefly."""
        lag, self._discovery_lag = self._discovery_lag, 0.0
        return wait_for(self.planner.is_ready, lag)

    def _reach(self, node: Node, spots: Iterable[GoalPose], *, passing: bool = False) -> Result:
        """Drive to one spot after another, until one is reached or the fault is not the spot's."""
        for _, (spot, has_path) in zip(range(MOST_DRIVES), self._worth_a_try(spots), strict=False):
            result = self._drive(node, spot, has_path, passing)
            if result.ok and not passing:
                self._arrived = node.id, spot
            is_stuck_nearby = result.outcome == "failed" and self._is_within(ALMOST_THERE, spot)
            if result.outcome != "no_path" and not (is_stuck_nearby and not passing):
                break
        return result

    def _worth_a_try(self, spots: Iterable[GoalPose]) -> Iterator[tuple[GoalPose, bool]]:
        """The spots that the planner has a path to, each with True.

        If there is none, the best spot is tried anyway: Nav2 then clears stale obstacles.
        """
        best, is_any = None, False
        for spot in spots:
            best = best or spot
            if self._has_path(spot):
                is_any = True
                yield spot, True
        if best and not is_any:
            yield best, False

    def _has_path(self, spot: GoalPose) -> bool:
        """Without a planner to ask, only a drive can tell."""
        if not self.server.await_ready(self._stopping) or not self.has_planner():
            return True
        goal = self.planner.type.Goal()
        self._fill(goal.goal, spot)
        end = self.planner.pursue(goal, self._stopping)
        if end.state != "succeeded" or not end.result.path.poses:
            return end.state in ("rejected", "cancelled", "replaced")
        last = end.result.path.poses[-1].pose.position
        return math.dist((last.x, last.y), spot.pose[:2]) <= self._tolerance(spot) - GOAL_CHECKER

    def _drive(self, node: Node, spot: GoalPose, has_path: bool, passing: bool) -> Result:
        def has_passed() -> bool:
            return passing and self._is_within(PASSING, spot)

        goal = self.server.type.Goal()
        self._fill(goal.pose, spot)
        end = self.server.pursue(goal, self._stopping, is_enough=has_passed)
        if end.state == "enough":
            return Result.success()
        if end.state == "aborted":
            return _aborted(node, end.result, has_path)
        if end.state != "succeeded":
            return not_carried_out(end, self.server.name)
        if self._tracker.floor_pose() is None:  # With no pose to go by, Nav2 is believed.
            return Result.success()
        if wait_for(lambda: self._is_within(self._tolerance(spot), spot), _POSE_LAG):
            return Result.success()
        if spot.is_guess:
            return _no_path(node, _NO_PATH[208])
        return Result.failed(f"Nav2 reported reaching {node.id}, but the pose is elsewhere.")

    def _fill(self, stamped: Any, spot: GoalPose) -> None:
        """With no stamp, Nav2 uses the latest transform. A stamped goal ages while it replans."""
        stamped.header.frame_id = self._config.map_frame
        fill_pose(stamped.pose, (*spot.pose[:2], 0), spot.pose[2])

    def _tolerance(self, spot: GoalPose) -> float:
        return GUESS_TOLERANCE if spot.is_guess else max(self._config.tolerance, GUESS_TOLERANCE)

    def _is_within(self, metres: float, spot: GoalPose) -> bool:
        pose = self._tracker.floor_pose()
        return pose is not None and math.dist(pose[:2], spot.pose[:2]) <= metres


def _aborted(node: Node, result: Any, has_path: bool) -> Result:
    code = getattr(result, "error_code", 0)
    if code in _NO_PATH or not (code or has_path):
        return _no_path(node, _NO_PATH[code or 208])
    details = [f"Error {code}." if code else "", getattr(result, "error_msg", "")]
    return Result.failed(" ".join([f"Nav2 aborted the drive to {node.id}.", *details]).strip())


def _no_path(node: Node, cause: str) -> Result:
    """Only a place that has no path to it is a blocked way. Any other cause is the map's."""
    if node.kind is Kind.PLACE and cause == _NO_PATH[208]:
        return Result.unmet("no_path", f"Nav2 found no path to {node.id}.", blocked=node)
    advice = "If nothing is in the way, give it an approach pose in the map."
    return Result.unmet("no_path", f"The spot for {node.id} {cause}. {advice}")
