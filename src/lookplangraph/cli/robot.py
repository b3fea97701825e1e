"""The commands `robot check`, `robot serve` and `robot record`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from lookplangraph.cli import options
from lookplangraph.cli.map_files import open_map, summary
from lookplangraph.cli.signals import Signals
from lookplangraph.cli.terminal import say
from lookplangraph.errors import InputError, SetupError
from lookplangraph.formats import load_domain
from lookplangraph.robots import ROBOT_FORMS, Robot, find_robot, load_robot, make_robot
from lookplangraph.robots.conformance import (
    Finding,
    Trial,
    accepts_arguments,
    inspect_class,
    inspect_proxy,
)
from lookplangraph.robots.http.messages import token_from_environment
from lookplangraph.robots.http.server import RobotServer, check_exposure
from lookplangraph.robots.map_recorder import MapRecorder
from lookplangraph.robots.proxy import ProxyRobot
from lookplangraph.robots.ros2.diagnosis import diagnose
from lookplangraph.robots.ros2.ros_robot import RosRobot
from lookplangraph.robots.skill_runner import SkillRunner
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.names import slug

robot = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Check or serve your robot, or map with it."
)

_Spec = Annotated[str, typer.Argument(metavar="ROBOT", help=ROBOT_FORMS)]
_COLOURS = {"wrong": "red", "note": "yellow", "found": "green"}


@robot.command()
def check(
    spec: _Spec,
    move: Annotated[
        Path | None,
        typer.Option(metavar="SCENE", help="Also MOVE the robot through this map, which is true."),
    ] = None,
    site: options.SitePath = None,
    rule: options.RuleTexts = None,
    skill_timeout: options.SkillTimeout = None,
) -> None:
    """Say what a robot gets wrong or lacks. Without --move, nothing moves."""
    scene = open_map(move, site) if move else None
    if scene:
        scene.rules = scene.rules.extended(rule or (), scene)
    found = find_robot(spec)
    findings = _inspect(found, spec, scene.domain if scene else load_domain(site))
    is_function = not isinstance(found, Robot | type)
    if is_function and not findings and scene is None:
        advice = "A function hides its robot: name the class, or use --move."
        findings.append(Finding("wrong", advice))
    if scene and not any(finding.wrong for finding in findings):
        with Signals(interrupt=True):
            findings += Trial(make_robot(found, spec), scene, skill_timeout).run()
    for finding in findings:
        say(finding.label, finding.text, _COLOURS[finding.label])
    remedies = list(dict.fromkeys(finding.remedy for finding in findings if finding.remedy))
    is_wrong = any(finding.wrong for finding in findings)
    if is_wrong:
        remedies.append("Mend what is marked wrong, and check again.")
    else:
        untried = "" if scene else " No skill was run: --move SCENE tries them."
        say("passed", f"{spec} conforms.{untried}", "bold green")
        remedies.append("Make the robot independent of the network: lookplangraph download SCENE")
    for remedy in remedies:
        advice, _, lines = remedy.partition("\n")
        say("next", advice, "cyan")
        for line in lines.splitlines():  # As they are, so that they can be pasted.
            print(line)
    raise typer.Exit(int(is_wrong))


@robot.command()
def serve(
    spec: _Spec,
    host: Annotated[str, typer.Option(help="Any but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8765,
    site: options.SitePath = None,
    skill_timeout: options.SkillTimeout = None,
) -> None:
    """Serve a robot over HTTP. The token is read from LOOKPLANGRAPH_ROBOT_TOKEN."""
    token = token_from_environment()
    check_exposure(host, token)
    domain = load_domain(site)
    with (
        Signals(interrupt=True),
        RobotServer(load_robot(spec), host, port, token, skill_timeout, domain) as server,
        suppress(KeyboardInterrupt),
    ):
        say("serving", f"{spec} at {server.url}", "bold green")
        hint = "" if site else ". --site adds a site's own."
        say("skills", ", ".join(server.skills) + hint)
        server.serve_forever()
    say("stopped", "the robot and the server")


@robot.command()
def record(
    spec: _Spec,
    scene: Annotated[Path, typer.Argument(help="The map to add to. It is made if it is missing.")],
    place: Annotated[
        str | None, typer.Option(metavar="ID", help="The robot stands in this place.")
    ] = None,
    connects: Annotated[
        list[str] | None,
        typer.Option(metavar="PLACE", help="One that the place leads to. May be repeated."),
    ] = None,
    asset: Annotated[
        str | None, typer.Option(metavar="ID", help="The robot faces this piece of furniture.")
    ] = None,
    inside: Annotated[
        str | None,
        typer.Option("--in", metavar="PLACE", help="The asset's place. By default, the nearest."),
    ] = None,
    ahead: Annotated[
        float, typer.Option(min=0, metavar="METRES", help="How far away the asset's middle is.")
    ] = 0.8,
    site: options.SitePath = None,
) -> None:
    """Write where the robot stands into a map, as a place or an asset. Nothing moves."""
    is_place = place and not asset and not inside
    is_asset = asset and not place and not connects
    if not is_place and not is_asset:
        raise InputError("Give --place, perhaps with --connects, or --asset, perhaps with --in.")
    recorder = MapRecorder(scene, site)
    found = load_robot(spec)
    pose = SkillRunner(found).status().pose
    if pose is None:
        cause = "Its status gives no pose."
        if isinstance(found, RosRobot):
            cause = found.tracker.why_lost()
        raise SetupError(f"The robot does not know where it is. {cause}")
    if asset:
        written = recorder.record_asset(asset, pose, ahead, inside)
        what = f"{asset} in {written[slug(asset)].parent}"
    else:
        what = str(place)
        written = recorder.record_place(what, pose, connects or ())
    say("recorded", f"{what}, from x {pose[0]:.2f}, y {pose[1]:.2f}, yaw {pose[2]:.2f}", "green")
    say("wrote", f"{scene}: {summary(written)}", "bold green")


def _inspect(found: Any, spec: str, domain: Domain) -> list[Finding]:
    """All the checks that need no motion."""
    if isinstance(found, ProxyRobot):
        parts = diagnose(found, domain) if isinstance(found, RosRobot) else []
        return [*parts, *inspect_proxy(found, domain)]
    findings = []
    if not isinstance(found, Robot) and not accepts_arguments(found, 0):
        findings.append(Finding("wrong", f"{spec} must be a robot, or make one with no arguments."))
    if isinstance(found, Robot | type):
        findings += inspect_class(found if isinstance(found, type) else type(found), domain)
    return findings
