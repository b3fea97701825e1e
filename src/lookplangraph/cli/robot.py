"""`lookplangraph robot check` and `lookplangraph robot serve`"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.cli import acting, options
from lookplangraph.cli.maps import open_map
from lookplangraph.cli.terminal import say
from lookplangraph.robots import Robot, load_robot
from lookplangraph.robots.conformance import Finding, Trial, inspect_class, needs_arguments
from lookplangraph.robots.http.messages import token_from_environment
from lookplangraph.robots.http.server import RobotServer, check_exposure
from lookplangraph.robots.loading import ROBOT_FORMS, find_robot, make_robot

robot = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Check or serve your robot.")

_Spec = Annotated[str, typer.Argument(metavar="ROBOT", help=ROBOT_FORMS)]


@robot.command()
def check(
    spec: _Spec,
    move: Annotated[
        Path | None,
        typer.Option(metavar="SCENE", help="Also MOVE the robot through this map, which is true."),
    ] = None,
    rule: options.RuleTexts = None,
    skill_timeout: options.SkillTimeout = None,
) -> None:
    """Say what a robot class gets wrong. Without --move, it is not even made."""
    scene = open_map(move) if move else None
    if scene:
        scene.rules = scene.rules.extended(rule or (), scene)
    found = find_robot(spec)
    findings = []
    if not isinstance(found, Robot) and needs_arguments(found):
        findings.append(Finding(f"{spec} must be a robot, or make one with no arguments."))
    if isinstance(found, Robot | type):
        findings += inspect_class(found if isinstance(found, type) else type(found))
    elif not findings and scene is None:
        findings.append(Finding("A function hides its robot: name the class, or use --move."))
    if scene and not any(finding.wrong for finding in findings):
        with acting.stopping_on_signals():
            findings += Trial(make_robot(found, spec), scene, skill_timeout).run()
    for finding in findings:
        say(
            *(("wrong", finding.text, "red") if finding.wrong else ("note", finding.text, "yellow"))
        )
    if any(finding.wrong for finding in findings):
        raise typer.Exit(1)
    untried = "" if scene else " No skill was run: --move SCENE tries them."
    say("passed", f"{spec} conforms.{untried}", "bold green")


@robot.command()
def serve(
    spec: _Spec,
    host: Annotated[str, typer.Option(help="Any but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8765,
    skill_timeout: options.SkillTimeout = None,
) -> None:
    """Serve a robot over HTTP. The token is read from LOOKPLANGRAPH_ROBOT_TOKEN."""
    token = token_from_environment()
    check_exposure(host, token)
    with (
        acting.stopping_on_signals(),
        RobotServer(load_robot(spec), host, port, token, skill_timeout) as server,
        suppress(KeyboardInterrupt),
    ):
        say("serving", f"{spec} at {server.url}", "bold green")
        server.serve_forever()
    say("stopped", "the robot and the server")
