"""What `robot check` says of a robot's servers and topics. It only listens."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from lookplangraph.errors import suggestion
from lookplangraph.perception.tf_tree import frame_of
from lookplangraph.robots.base import CHARGE, RobotError
from lookplangraph.robots.conformance import Finding
from lookplangraph.robots.ros2.camera_discovery import CameraTopics, ImageTopic
from lookplangraph.robots.ros2.clients import ActionClient, TriggerClient
from lookplangraph.robots.ros2.config import TARGET_ID, UNDOCK, ServerConfig
from lookplangraph.robots.ros2.localisation import NoPoseError
from lookplangraph.robots.ros2.ros_node import ros, wait_for
from lookplangraph.robots.ros2.ros_robot import RosRobot
from lookplangraph.scene.domain import Domain

_LAG = 2.0
"""The seconds for which a part that may well be missing is waited for."""
_ALIGN = (
    "Start the camera's driver with depth aligned to colour: align_depth.enable:=true for a "
    "RealSense, or depth_registration:=true for an Orbbec."
)


def diagnose(robot: RosRobot, domain: Domain) -> list[Finding]:
    """The parts are waited for side by side, so that a dead robot takes one `patience`."""
    skills_of: dict[ServerConfig, list[str]] = {}
    for skill, server in robot.config.skills.items():
        skills_of.setdefault(server, []).append(skill)
    parts = [_server(robot, robot.navigator.server, "goto"), _planner(robot), _pose(robot)]
    parts += [_camera(robot), _hand(robot), _battery(robot)]
    parts += [_mapped(robot, server, ", ".join(skills)) for server, skills in skills_of.items()]
    with ThreadPoolExecutor(len(parts)) as pool:
        reports: list[list[Finding]] = list(pool.map(list, parts))
    findings = [finding for report in reports for finding in report]
    return [*findings, *_strangers(robot, domain), *_clock(robot)]


_found = partial(Finding, wrong=False, found=True)
_note = partial(Finding, wrong=False)


def _mapped(robot: RosRobot, server: ServerConfig, skills: str) -> Iterator[Finding]:
    if TARGET_ID in server.name:
        yield _note(f"{skills}: {server.name} depends on the argument, and was not looked for.")
    else:
        yield from _server(robot, robot.connect(server), skills)


def _server(robot: RosRobot, server: ActionClient | TriggerClient, use: str) -> Iterator[Finding]:
    if not wait_for(server.is_ready, robot.config.patience):
        hint = _other_servers(robot, server)
        text = f"{use}: nothing serves {server.name} as a {server.type_name}.{hint}"
        started = "Nav2" if server is robot.navigator.server else f"the server of {use}"
        yield Finding(text, remedy=f"Start {started}, or correct its name or the namespace.")
    elif isinstance(server, ActionClient) and len(server.instances()) > 1:
        yield Finding(f"{use}: {server.name} has several servers, and each would act on a goal.")
    else:
        yield _found(f"{use}: {server.name} ({server.type_name})")


def _other_servers(robot: RosRobot, server: ActionClient | TriggerClient) -> str:
    """Those of the right type, which shows a wrong namespace for what it is."""
    node = robot.link.node
    if isinstance(server, ActionClient):
        listed = ros("rclpy.action").get_action_names_and_types(node)
    else:
        listed = node.get_service_names_and_types()
    others = [name for name, types in listed if server.type_name in types and name != server.name]
    return f" Of that type there is {', '.join(sorted(others))}." if others else ""


def _planner(robot: RosRobot) -> Iterator[Finding]:
    navigator = robot.navigator
    is_driven = wait_for(navigator.server.is_ready, robot.config.patience)
    if is_driven and not navigator.has_planner():
        yield _note(
            f"goto: nothing serves {navigator.planner.name}, so a spot is found to be taken only "
            "by driving to it."
        )


def _pose(robot: RosRobot) -> Iterator[Finding]:
    tracker = robot.tracker
    try:
        pose = tracker.floor_pose()
    except RobotError as error:
        yield Finding(f"pose: {error}")
        return
    if pose is None:
        remedy = (
            "Start the localiser, and give AMCL its first pose in RViz. If your frames have other "
            "names, set map_frame and base_frame."
        )
        yield Finding(f"pose: {tracker.why_lost()}", remedy=remedy)
    else:
        yield _found(f"pose: {tracker.source()}, now x {pose[0]:.2f}, y {pose[1]:.2f}")


def _camera(robot: RosRobot) -> Iterator[Finding]:
    try:
        shot = robot.camera.shoot(threading.Event())
        assert shot is not None
        [picture] = shot.pictures(None).images
    except RobotError as error:
        remedy = "Start the camera's driver, or name its topic under camera: color."
        yield Finding(f"look: {error}", remedy="" if robot.camera.feeds else remedy)
        return
    yield _found(f"look: {', '.join(shot.topics)} ({picture.width}x{picture.height})")
    if robot.config.camera.color is None:
        yield from _other_cameras(robot.camera.cameras)
    if shot.depth is None:
        remedy = "" if robot.config.camera.depth else _depth_remedy(robot.camera.feeds)
        text = "look: with no aligned depth, things are found, but get no position."
        yield _note(text, remedy=remedy)
        return
    frames = frame_of(shot.color), frame_of(shot.depth)
    if not robot.tracker.tf.coincide(*frames):
        text = f"look: colour is in {frames[0]}, depth in {frames[1]}. Is it aligned?"
        yield _note(text, remedy=_ALIGN)
    try:
        height = robot.tracker.camera_pose(shot.color)[2, 3]
        yield _found(f"look: the camera's pose in the map, {height:.2f} m above the floor")
    except NoPoseError as error:
        remedy = "Publish the camera's frame in tf, or say where it sits under camera: mount."
        yield _note(f"look: things get no position in the map. {error}", remedy=remedy)


def _other_cameras(cameras: Sequence[CameraTopics]) -> Iterator[Finding]:
    """A driver's several topics for one lens are one camera."""
    lenses: dict[str, CameraTopics] = {}
    for camera in cameras:
        if camera.color.info is not None:
            lenses.setdefault(camera.color.frame, camera)
    for camera in lenses.values():
        if camera is not cameras[0]:
            depth = camera.depth.topic if camera.depth else "none"
            lines = f"camera:\n  color: {camera.color.topic}\n  depth: {depth}"
            remedy = f"To look with {camera.color.topic} instead, add to the file:\n{lines}"
            yield _note(f"look: there is also {camera.color.topic}.", remedy=remedy)


def _depth_remedy(feeds: Sequence[ImageTopic]) -> str:
    if any(feed.is_depth for feed in feeds):
        return _ALIGN
    return (
        "If the camera measures depth, switch that on. A TurtleBot 4 needs i_pipeline_type: RGBD "
        "in its OAK-D's parameters."
    )


def _battery(robot: RosRobot) -> Iterator[Finding]:
    battery, named = robot.battery, robot.config.battery
    if named and named.lower() == "none":
        return
    wait_for(lambda: battery.topic.stream, robot.config.patience if named else _LAG)
    stream = battery.topic.stream
    if stream is None or battery.topic.latest(robot.config.patience) is None:
        yield Finding(f"battery: {battery.topic.why_silent()}", wrong=bool(named))
    elif (level := battery.level()) is None:
        yield _note(f"battery: {stream.topic} gives no percentage, so it never goes to charge.")
    else:
        yield _found(f"battery: {stream.topic}, now {level:.0%}")


def _hand(robot: RosRobot) -> Iterator[Finding]:
    hand = robot.hand
    if hand is None:
        if robot.offers("pick_up"):
            yield _note("holding: with no such topic, a missed grasp may go unnoticed.")
    elif hand.latest(robot.config.patience) is None or hand.stream is None:
        yield Finding(f"holding: {hand.why_silent()}")
    else:
        yield _found(f"holding: {hand.stream.topic}")


def _strangers(robot: RosRobot, domain: Domain) -> Iterator[Finding]:
    for skill in sorted(robot.config.skills.keys() - {"look", CHARGE, UNDOCK, *domain.skills}):
        hint = suggestion(skill, domain.skills) or " If the site declares it, add --site."
        yield _note(f"{skill} has a server, but is no skill that is known.{hint}")


def _clock(robot: RosRobot) -> Iterator[Finding]:
    if robot.link.publishers("/clock") and not robot.config.use_sim_time:
        remedy = "If the robot is simulated, add to the file:\nuse_sim_time: true"
        yield _note("/clock is published, but use_sim_time is not set.", remedy=remedy)
