"""Checks a ROS robot's servers and topics, for `robot check`. It only listens."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from lookplangraph.errors import suggestion
from lookplangraph.perception.tf_tree import frame_of
from lookplangraph.robots.base import CHARGE, RobotError
from lookplangraph.robots.conformance import Finding
from lookplangraph.robots.ros2.camera_discovery import CameraTopics, ImageTopic
from lookplangraph.robots.ros2.clients import ActionClient, ServerClient
from lookplangraph.robots.ros2.config import TARGET_ID, UNDOCK, ServerConfig, is_none
from lookplangraph.robots.ros2.localisation import NoPoseError
from lookplangraph.robots.ros2.ros_node import ros, wait_for
from lookplangraph.robots.ros2.ros_robot import RosRobot
from lookplangraph.scene.domain import Domain

_BATTERY_LAG = 2.0
"""The seconds for which a battery topic is waited for, if the robot's file names none."""
_ALIGN = (
    "Start the camera's driver with depth aligned to colour: align_depth.enable:=true for a "
    "RealSense, or depth_registration:=true for an Orbbec."
)


def diagnose(robot: RosRobot, domain: Domain) -> list[Finding]:
    """Report on each part of the robot, in a fixed order.

    The parts are waited for side by side, so that a dead robot takes only one `patience`.
    """
    skills_of: dict[ServerConfig, list[str]] = {}
    for skill, server in robot.config.skills.items():
        skills_of.setdefault(server, []).append(skill)
    checks = [
        _check_server(robot, robot.navigator.driving, "goto"),
        _check_planner(robot),
        _check_pose(robot),
        _check_camera(robot),
        _check_hand(robot),
        _check_battery(robot),
    ]
    for server, skills in skills_of.items():
        checks.append(_check_skill_server(robot, server, ", ".join(skills)))
    with ThreadPoolExecutor(len(checks)) as pool:
        # Each check is a generator, so it does not run until a thread makes a list of it.
        reports: Iterator[list[Finding]] = pool.map(list, checks)
    return [*chain(*reports), *_check_skill_names(robot, domain), *_check_clock(robot)]


def _check_skill_server(robot: RosRobot, server: ServerConfig, skills: str) -> Iterator[Finding]:
    if TARGET_ID in server.name:
        text = f"{skills}: {server.name} depends on the argument, and was not looked for."
        yield Finding("note", text)
    else:
        yield from _check_server(robot, robot.client_for(server), skills)


def _check_server(robot: RosRobot, server: ServerClient, use: str) -> Iterator[Finding]:
    if not wait_for(server.is_ready, robot.config.patience):
        hint = _other_servers(robot, server)
        text = f"{use}: nothing serves {server.name} as a {server.type_name}.{hint}"
        started = "Nav2" if server is robot.navigator.driving else f"the server of {use}"
        remedy = f"Start {started}, or correct its name or the namespace."
        yield Finding("wrong", text, remedy)
    elif isinstance(server, ActionClient) and len(server.server_ids()) > 1:
        text = f"{use}: {server.name} has several servers, and each would act on a goal."
        yield Finding("wrong", text)
    else:
        yield Finding("found", f"{use}: {server.name} ({server.type_name})")


def _other_servers(robot: RosRobot, server: ServerClient) -> str:
    """List the servers of the right type, which shows up a wrong namespace."""
    node = robot.ros_node.node
    if isinstance(server, ActionClient):
        listed = ros("rclpy.action").get_action_names_and_types(node)
    else:
        listed = node.get_service_names_and_types()
    others = [name for name, types in listed if server.type_name in types and name != server.name]
    return f" Of that type there is {', '.join(sorted(others))}." if others else ""


def _check_planner(robot: RosRobot) -> Iterator[Finding]:
    navigator = robot.navigator
    is_driven = wait_for(navigator.driving.is_ready, robot.config.patience)
    if is_driven and not navigator.has_planner():
        yield Finding(
            "note",
            f"goto: nothing serves {navigator.planning.name}, so a spot is found to be taken only "
            "by driving to it.",
        )


def _check_pose(robot: RosRobot) -> Iterator[Finding]:
    tracker = robot.tracker
    try:
        pose = tracker.floor_pose()
    except RobotError as error:
        yield Finding("wrong", f"pose: {error}")
        return
    if pose is None:
        remedy = (
            "Start the localiser, and give AMCL its first pose in RViz. If your frames have other "
            "names, set map_frame and base_frame."
        )
        yield Finding("wrong", f"pose: {tracker.why_lost()}", remedy)
    else:
        yield Finding("found", f"pose: {tracker.source()}, now x {pose[0]:.2f}, y {pose[1]:.2f}")


def _check_camera(robot: RosRobot) -> Iterator[Finding]:
    try:
        capture = robot.camera.capture(threading.Event())
        assert capture is not None
        [picture] = capture.pictures(None).images
    except RobotError as error:
        remedy = "Start the camera's driver, or name its topic under camera: color."
        yield Finding("wrong", f"look: {error}", remedy="" if robot.camera.image_topics else remedy)
        return
    yield Finding("found", f"look: {', '.join(capture.topics)} ({picture.width}x{picture.height})")
    if robot.config.camera.color is None:
        yield from _other_cameras(robot.camera.cameras)
    if capture.depth is None:
        remedy = "" if robot.config.camera.depth else _depth_remedy(robot.camera.image_topics)
        text = "look: with no aligned depth, things are found, but get no position."
        yield Finding("note", text, remedy)
        return
    frames = frame_of(capture.color), frame_of(capture.depth)
    if not robot.tracker.tf.coincide(*frames):
        text = f"look: colour is in {frames[0]}, depth in {frames[1]}. Is it aligned?"
        yield Finding("note", text, remedy=_ALIGN)
    try:
        height = robot.tracker.camera_pose(capture.color)[2, 3]
        text = f"look: the camera's pose in the map, {height:.2f} m above the floor"
        yield Finding("found", text)
    except NoPoseError as error:
        remedy = "Publish the camera's frame in tf, or say where it sits under camera: mount."
        yield Finding("note", f"look: things get no position in the map. {error}", remedy)


def _other_cameras(cameras: Sequence[CameraTopics]) -> Iterator[Finding]:
    """Mention each camera that was not chosen. A driver's several topics for one lens are one."""
    lenses: dict[str, CameraTopics] = {}
    for camera in cameras:
        if camera.color.info is not None:
            lenses.setdefault(camera.color.frame, camera)
    for camera in lenses.values():
        if camera is not cameras[0]:
            depth = camera.depth.topic if camera.depth else "none"
            lines = f"camera:\n  color: {camera.color.topic}\n  depth: {depth}"
            remedy = f"To look with {camera.color.topic} instead, add to the file:\n{lines}"
            yield Finding("note", f"look: there is also {camera.color.topic}.", remedy)


def _depth_remedy(topics: Sequence[ImageTopic]) -> str:
    if any(topic.is_depth for topic in topics):
        return _ALIGN
    return (
        "If the camera measures depth, switch that on. A TurtleBot 4 needs i_pipeline_type: RGBD "
        "in its OAK-D's parameters."
    )


def _check_battery(robot: RosRobot) -> Iterator[Finding]:
    battery, named = robot.battery, robot.config.battery
    if named and is_none(named):
        return
    wait_for(lambda: battery.subscription, robot.config.patience if named else _BATTERY_LAG)
    subscription = battery.subscription
    if subscription is None or battery.latest(robot.config.patience) is None:
        yield Finding("wrong" if named else "note", f"battery: {battery.why_silent()}")
        return
    level = battery.level()
    if level is None:
        text = f"battery: {subscription.topic} gives no percentage, so it never goes to charge."
        yield Finding("note", text)
    else:
        yield Finding("found", f"battery: {subscription.topic}, now {level:.0%}")


def _check_hand(robot: RosRobot) -> Iterator[Finding]:
    hand = robot.hand
    if hand is None:
        if robot.offers("pick_up"):
            yield Finding("note", "holding: with no such topic, a missed grasp may go unnoticed.")
    elif hand.latest(robot.config.patience) is None or hand.subscription is None:
        yield Finding("wrong", f"holding: {hand.why_silent()}")
    else:
        yield Finding("found", f"holding: {hand.subscription.topic}")


def _check_skill_names(robot: RosRobot, domain: Domain) -> Iterator[Finding]:
    for skill in sorted(robot.config.skills.keys() - {"look", CHARGE, UNDOCK, *domain.skills}):
        hint = suggestion(skill, domain.skills) or " If the site declares it, add --site."
        yield Finding("note", f"{skill} has a server, but is no skill that is known.{hint}")


def _check_clock(robot: RosRobot) -> Iterator[Finding]:
    if robot.ros_node.publishers("/clock") and not robot.config.use_sim_time:
        remedy = "If the robot is simulated, add to the file:\nuse_sim_time: true"
        yield Finding("note", "/clock is published, but use_sim_time is not set.", remedy)
