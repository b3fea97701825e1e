"""`lookplangraph mcp`, through the official SDK's client."""

import json
import re
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest
from robot_support import TOY, TOY_MAP, slow_robot, toy

from lookplangraph import Agent, Outcome, Planner, RobotWorld, Session, Site, Stop, load_scene

mcp = pytest.importorskip("mcp")
import anyio  # noqa: E402

from lookplangraph.frontends.mcp_server import RobotTools  # noqa: E402

pytestmark = [pytest.mark.anyio, pytest.mark.slow]
TIDY = "goal: inside(mug, cupboard)"
PATIENCE = 120
SLOW_ROBOT = """
import sys, threading
from lookplangraph import Result, Robot

class Slow(Robot):
    halted = threading.Event()
    def goto(self, target, route):
        print("driving", file=sys.stderr, flush=True)
        self.halted.wait()
        return Result.failed()
    def look(self, asset):
        return []
    def stop(self):
        self.halted.set()
"""


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def session_with():
    with ExitStack() as stack:

        def session_with(robot=None, agent=None, **options):
            site, world = Site(load_scene(TOY_MAP)), RobotWorld(robot or toy())
            return stack.enter_context(Session(site, world, agent, **options))

        yield session_with


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_an_assistant_rehearses_follows_and_asks_over_stdio(mode, tmp_path):
    line = ["-m", "lookplangraph", "mcp", TOY_MAP, "--robot", TOY, "--rule", "never move the book"]
    line += ["--memory", tmp_path / "memory"]
    server = mcp.StdioServerParameters(
        command=sys.executable, args=list(map(str, line)), env={"PYTHONPATH": ":".join(sys.path)}
    )
    heard = []

    async def hear(progress, total, message):
        heard.append((progress, message))

    async with mcp.Client(server, mode=mode) as client:
        tools = {tool.name for tool in (await client.list_tools()).tools}
        assert tools == {"follow", "cancel", "status", "answer", "dry_run", "ask_memory"}
        rehearsal = await call(client, "dry_run", instruction=TIDY)
        assert "put_inside(mug_1, cupboard)" in rehearsal["plan"]
        status = await call(client, "status")
        assert (status["state"], status["at"], status["outcome"]) == ("idle", "hall", None)
        assert "book" in status["rules"][0]
        result = await client.call_tool("follow", {"instruction": TIDY}, progress_callback=hear)
        assert result.structured_content["outcome"] == "done"
        assert "Pick up the mug" in [message for _, message in heard]
        assert [number for number, _ in heard] == list(range(1, len(heard) + 1))
        assert "in the cupboard" in (await call(client, "ask_memory", question="the mug"))["result"]
        forbidden = await call(client, "follow", instruction="goal: holding(book)")
        assert (forbidden["outcome"], forbidden["actions"]) == ("impossible", [])
        assert "Give an instruction" in await refusal(client, "follow", instruction=" ")


async def test_a_long_run_goes_on_until_it_is_cancelled(session_with):
    async with mcp.Client(RobotTools(session_with(slow_robot())).server) as client:
        report = await call(client, "follow", instruction=TIDY, wait_seconds=0.1)
        assert (report["state"], report["outcome"]) == ("running", None)
        report = await call(client, "follow", instruction="goal: near(desk)", wait_seconds=0.1)
        assert (report["state"], report["queue"]) == ("queued", [f"running: {TIDY}"])
        report = await call(client, "cancel")
        assert (report["state"], report["outcome"]) == ("idle", "cancelled")
        assert report["queue"] == ["held: goal: near(desk)"] and "carry on" in report["next"]


async def test_an_alarm_is_reported_until_it_is_acknowledged(session_with):
    session = session_with()
    session.site.safety.raise_alarm("The stove may still be on.")
    async with mcp.Client(RobotTools(session).server) as client:
        assert (await call(client, "status"))["alarms"] == ["The stove may still be on."]
        assert (await call(client, "follow", instruction="Acknowledge the alarm"))["alarms"] == []


async def test_giving_up_on_the_call_stops_the_robot(session_with):
    robot = slow_robot()
    async with mcp.Client(RobotTools(session_with(robot)).server) as client:
        async with anyio.create_task_group() as group:
            group.start_soon(client.call_tool, "follow", {"instruction": TIDY})
            while "goto" not in robot.calls:
                await anyio.sleep(0.01)
            group.cancel_scope.cancel()
        assert (await call(client, "status", wait_seconds=30))["outcome"] == "cancelled"


async def test_a_question_comes_back_and_its_answer_goes_on_with_the_run(session_with):
    class Asking(Planner):
        def decide(self, feedback):
            return Stop(Outcome.NOTED, self.briefing.ask("Which?", ["red mug", "blue mug"]))

    async with mcp.Client(RobotTools(session_with(agent=Agent(Asking))).server) as client:
        question = (await call(client, "follow", instruction="Fetch"))["question"]
        assert question["options"] == ["red mug", "blue mug"]
        assert "options" in await refusal(client, "answer", question_id=question["id"], reply="x")
        report = await call(client, "answer", question_id=question["id"], reply="blue")
        assert report["message"] == "blue mug"


async def test_plain_words_are_followed_and_can_add_a_rule_but_not_remove_one(session_with):
    robot = toy()
    async with mcp.Client(RobotTools(session_with(robot)).server) as client:

        async def say(words):
            report = await call(client, "follow", instruction=words, wait_seconds=PATIENCE)
            return await call(client, "cancel") if report["question"] else report

        assert (await say("Never touch the apple."))["outcome"] == "noted"
        assert "apple" in (await say("Forget the rule about the apple."))["rules"][0]
        assert (await say("Pick up the apple."))["outcome"] == "impossible"
        assert "pick_up" not in robot.calls
        assert (await say("Put the book on the table."))["outcome"] == "done"
        assert "table" in (await say("Where is the book?"))["answer"]


async def test_only_the_owner_answers_a_confirmation(session_with):
    robot = toy()
    session = session_with(robot, confirm=True)
    async with mcp.Client(RobotTools(session, "the console").server) as client:
        report = await call(client, "follow", instruction=TIDY)
        assert (report["state"], report["question"]) == ("waiting_for_owner", None)
        [(turn, question)] = session.questions
        assert "owner" in await refusal(client, "answer", question_id=question.id, reply="yes")
        assert (await call(client, "follow", instruction="yes"))["outcome"] == "noted"
        assert robot.calls == []
        session.answer(question.id, "yes to all")
        assert turn.result(PATIENCE).outcome == "done"


@pytest.mark.parametrize("how", ["closes its end", "sends a signal"])
def test_the_robot_stops_when_the_client_goes(tmp_path, how):
    (tmp_path / "slow.py").write_text(SLOW_ROBOT)
    line = ["mcp", TOY_MAP, "--robot", f"{tmp_path / 'slow.py'}:Slow", "--console", "--port", "0"]
    line += ["--memory", tmp_path / "memory"]
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    follow = {"name": "follow", "arguments": {"instruction": "goal: near(mug)"}}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-m", "lookplangraph", *line], text=True, **pipes
    ) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        watchdog = threading.Timer(PATIENCE, server.kill)
        watchdog.start()
        try:
            send(id=1, method="initialize", params=hello)
            assert json.loads(server.stdout.readline())["id"] == 1
            send(method="notifications/initialized")
            send(id=2, method="tools/call", params=follow)
            assert re.search(r"console at http://127\.0\.0\.1:\d+", server.stderr.readline())
            assert server.stderr.readline() == "driving\n"
            if how == "closes its end":
                server.stdin.close()
            else:
                server.send_signal(signal.SIGTERM)
            assert server.wait(60) == 0
            assert "I was stopped." in server.stderr.read()
        finally:
            watchdog.cancel()
            server.kill()
