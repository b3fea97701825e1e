"""The console: its routes on a real server, and its page in a real browser."""

import http.client
import json
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import date

import pytest
from care_home import Carer, at_rest, held_up, home, say, until
from PIL import Image
from robot_support import TOY_MAP, slow_robot, toy
from support import scene_from
from typer.testing import CliRunner

from lookplangraph import (
    Agent,
    GraphWorld,
    InputError,
    Observation,
    Outcome,
    Planner,
    RobotWorld,
    Session,
    SetupError,
    Sighting,
    Site,
    Stop,
    load_scene,
)
from lookplangraph.cli import app

pytest.importorskip("starlette")
pytest.importorskip("uvicorn")
from lookplangraph.frontends.console.routes import Console
from lookplangraph.frontends.console.server import listen, serving

pytestmark = pytest.mark.slow
TIDY = "goal: inside(mug, cupboard)"
TOKEN = "a-secret-of-some-length"
MARKUP = "<img src=x onerror=alert(1)>"
WARD = """
format: 1
agent: {at: corridor}
places: [{id: corridor}, {id: ward}, {id: pharmacy}]
doors:
  - {id: ward_door, between: [corridor, ward]}
  - {id: pharmacy_door, between: [corridor, pharmacy], states: [locked]}
people: [{id: noor, at: ward}]
assets: [{id: trolley, place: corridor}, {id: bed_1, place: ward}]
"""


@dataclass
class Served:
    """A console that is being served, with a client for its routes."""

    port: int
    session: Session | None = None

    @property
    def turns(self):
        return [turn.record for turn in self.session.queue] + self.session.site.history.latest(99)

    def ask(self, method, path, body=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            data = body if isinstance(body, bytes) else json.dumps(body)
            connection.request(method, path, data if body else None, headers)
            response = connection.getresponse()
            content = response.read()
        is_json = response.headers["Content-Type"] == "application/json"
        return response.status, json.loads(content) if is_json else content


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def serve(robot=None, agent=None, token=None, scene=None, **options):
            world = GraphWorld(scene) if scene and not robot else RobotWorld(robot or toy())
            session = Session(Site(scene or load_scene(TOY_MAP)), world, agent, **options)
            listener = stack.enter_context(listen("127.0.0.1", 0))
            stack.enter_context(serving(Console(session, token), listener))
            stack.callback(session.close)
            return Served(listener.getsockname()[1], session)

        yield serve


@pytest.fixture
def visit(browser):
    """Opens a tab. The test fails if a page errs, or asks another site for anything."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(30_000)
    context.on("weberror", lambda fault: faults.append(str(fault.error)))

    def visit(served, width=1280):
        address = f"http://127.0.0.1:{served.port}/"
        page = context.new_page()
        page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
        page.set_viewport_size({"width": width, "height": 720})
        page.goto(address)
        return page

    yield visit
    context.close()
    assert faults == []


def send(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")


def shows(page, selector, text):
    page.locator(selector, has_text=text).first.wait_for()


def control_the_time_of_taps(page):
    """Returns a function that taps, a given time after the last tap as far as the page can tell.

    So a slow machine cannot stretch a double tap into two taps, and no test need sleep.
    """
    page.evaluate("""() => {
        window.tapTime = 0;
        Object.defineProperty(Event.prototype, "timeStamp", { get: () => window.tapTime });
    }""")

    def tap(selector, after_ms=1000):
        page.evaluate("ms => window.tapTime += ms", after_ms)
        page.locator(selector).first.click()

    return tap


def test_a_request_is_run_once_however_often_it_is_sent(serve):
    robot = slow_robot()
    served = serve(robot)
    for _ in range(2):
        assert served.ask("POST", "/v1/runs", {"text": TIDY, "id": "a"}) == (200, {"id": "a"})
    assert served.ask("POST", "/v1/runs", {"text": "goal: near(mug)", "id": "a"})[0] == 409
    assert served.ask("GET", "/v1/runs/a/replay")[0] == 409
    assert served.ask("POST", "/v1/runs", {"text": "No, stop it now!"}) == (200, {"id": "a"})
    served.session.turn("a").wait()
    assert served.ask("POST", "/v1/runs", {"text": TIDY, "id": "a"}) == (200, {"id": "a"})
    events = served.ask("GET", "/v1/runs/a")[1]["events"]
    assert events[-1]["episode"]["outcome"] == "cancelled"
    assert len(served.turns) == 1 and robot.calls.count("goto") <= 1


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("POST /v1/runs", b"{", 400, "Invalid JSON"),
        ("POST /v1/runs", {"text": 3}, 400, "text"),
        ("POST /v1/runs", {"text": " "}, 400, "Give an instruction"),
        ("POST /v1/runs", {"text": "goal: flying(mug)"}, 400, "flying"),
        ("POST /v1/runs", {"text": "x" * 70_000}, 413, "at most"),
        ("POST /v1/answer", {"id": "old", "reply": "yes"}, 400, "asked"),
        ("POST /v1/rules", {"text": "stay out of the garage"}, 400, "garage"),
        ("DELETE /v1/rules", {"text": "never"}, 400, "no such rule"),
        ("POST /v1/runs", {"text": TIDY, "from": "tom"}, 400, "no one called"),
        ("POST /v1/runs/none/cancel", None, 400, "in the queue"),
        ("DELETE /v1/kept/none", None, 400, "Nothing that is kept"),
        ("POST /v1/alarms/none/acknowledge", None, 400, "no open alarm"),
        ("GET /v1/history?skip=-1", None, 400, "skip"),
        ("GET /v1/runs/none", None, 404, "no such run"),
        ("GET /v1/where", None, 400, "Name a thing"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_request_is_told_its_cause_and_leaves_no_run(serve, route, body, status, cause):
    served = serve()
    answer = served.ask(*route.split(), body)
    assert answer[0] == status and cause in answer[1]["error"]
    assert served.turns == []


@pytest.mark.parametrize(
    ("token", "headers", "status"),
    [
        (None, {"Origin": "http://localhost:1"}, 403),
        (None, {"Origin": "null"}, 403),
        (None, {"Host": "site.invalid", "Origin": "http://site.invalid"}, 403),
        (None, {"Sec_Fetch_Site": "cross-site"}, 403),
        (TOKEN, {}, 401),
        (TOKEN, {"Authorization": "Bearer wrong", "Cookie": "lookplangraph_console="}, 401),
        (TOKEN, {"Authorization": f"Bearer {TOKEN}", "Origin": "http://localhost:1"}, 403),
    ],
)
def test_strangers_and_other_pages_are_refused_on_every_route(serve, token, headers, status):
    served = serve(token=token)
    routes = Console(served.session).app.routes[1:]
    for route in routes:
        method = min(route.methods)
        assert served.ask(method, route.path.format(id="a"), {"text": TIDY}, **headers)[0] == status
    assert routes and served.turns == []


def test_serving_beyond_this_computer_needs_a_token_and_a_free_port(monkeypatch):
    monkeypatch.delenv("LOOKPLANGRAPH_ROBOT_TOKEN", raising=False)
    line = ["serve", str(TOY_MAP), "--robot", "absent:Robot"]
    with pytest.raises(InputError, match="LOOKPLANGRAPH_ROBOT_TOKEN"):
        CliRunner().invoke(app, [*line, "--host", "0.0.0.0"], catch_exceptions=False)
    with listen("127.0.0.1", 0) as taken, pytest.raises(SetupError, match="in use"):
        port = str(taken.getsockname()[1])
        CliRunner().invoke(app, [*line, "--port", port], catch_exceptions=False)


def test_a_rule_binds_a_run_that_is_under_way_and_is_not_removed_during_it(serve):
    robot = toy()
    served = serve(robot, confirm=True)
    run = served.session.say("goal: holding(apple)")
    for event in run.events():
        if event.type == "question":
            if "pick up" in event.text:
                rule = {"text": "never move the apple"}
                added = served.ask("POST", "/v1/rules", rule)[1]["rules"][0]
                assert served.ask("DELETE", "/v1/rules", {"text": added["text"]})[0] == 409
            served.session.answer(event.id, True)
    assert run.result().outcome != "done" and "pick_up" not in robot.calls


def test_the_demo_serves_its_flat_and_a_signal_ends_it(visit):
    line = ["-m", "lookplangraph", "demo", "--serve", "--port", "0", "--vision", "perfect"]
    with subprocess.Popen([sys.executable, *line], stdout=subprocess.PIPE, text=True) as demo:
        try:
            port = next(m[1] for out in demo.stdout if (m := re.search(r"0\.1:(\d+)", out)))
            page = visit(Served(int(port)))
            shows(page, "#kind", "simulated")
            assert page.input_value("#text") == "Put the milk in the fridge."
            send(page, "goal: near(sofa)")
            shows(page, "#account .verdict", "done")
            demo.send_signal(signal.SIGTERM)
            assert demo.wait(60) == 0
            shows(page, "#alarm", "No connection")
        finally:
            demo.kill()


@pytest.mark.parametrize("width", [390, 1280])
def test_an_operator_confirms_watches_and_looks_back(serve, visit, width):
    class Eyes:
        def see(self, pictures, query, usage):
            things = robot.visible(query.asset.id)
            return Observation(tuple(Sighting(cls, box=(80, 60, 160, 180)) for cls in things))

    robot = toy(look=lambda skill, asset: Image.effect_noise((320, 240), 60))
    page = visit(serve(robot, Agent(vision=Eyes()), confirm=True), width)
    send(page, TIDY)
    shows(page, "#question", "May I go to")
    shows(page, "#account .reading", "I'll put the mug")
    shows(page, "#steps [aria-current=step]", "go to")
    assert robot.calls == []
    page.click("#question >> text=yes to all")
    shows(page, "#account .verdict", "done")
    assert "Done:" not in page.inner_text("#account")
    shows(page, "#log", "put the mug in the cupboard")
    assert "at cupboard" in page.get_attribute(".floor", "aria-label")
    page.locator("#picture img").evaluate("image => image.decode()")
    picture, box = (page.locator(part).first.bounding_box() for part in ("#picture img", ".box"))
    assert (box["x"] - picture["x"]) / picture["width"] == pytest.approx(0.25, abs=0.01)
    assert box["height"] / picture["height"] == pytest.approx(0.5, abs=0.01)

    send(page, "Where is the mug?")
    shows(page, "#account", "I last saw")
    send(page, "stay out of the study")
    shows(page, "#rules", "study")
    send(page, "goal: near(desk)")
    shows(page, "#account .verdict", "impossible")
    page.click("#rules button")
    shows(page, "#rules .removed", "Restore")
    with page.expect_popup() as replay:
        page.click("#earlier a")
    shows(replay.value, "h1", "inside(mug, cupboard)")

    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    stop = page.locator("#stop").bounding_box()
    assert 0 <= stop["y"] < 20 and stop["height"] >= 48 and stop["x"] + stop["width"] <= width
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_lost_reply_a_reload_and_a_second_tab_lose_nothing_and_repeat_nothing(serve, visit):
    robot = slow_robot()
    served = serve(robot)
    page = visit(served)
    shows(page, "#status", "Ready")
    page.route("**/v1/state", lambda route: route.abort())
    page.route("**/v1/runs", lambda route: route.fetch() and route.abort())
    page.fill("#text", TIDY)
    for _ in range(2):
        page.press("#text", "Enter")
        shows(page, "#request .fault", "No reply came")
    shows(page, "#alarm", "No connection")
    page.unroute_all(behavior="wait")
    page.reload()
    shows(page, "#status", "Now: go to")
    assert page.input_value("#text") == ""
    page.fill("#text", "half a thou")
    page.reload()
    assert page.input_value("#text") == "half a thou"
    other = visit(served, 390)
    shows(other, "#account", TIDY)
    other.click("#stop")
    shows(page, "#account", "I was stopped")
    assert (len(served.turns), robot.calls.count("goto")) == (1, 1)


def test_the_keyboard_alone_signs_in_asks_answers_and_stops(serve, visit):
    class Asking(Planner):
        def decide(self, feedback):
            self.briefing.note(self.briefing.ask(MARKUP, [MARKUP, "the other"]))
            return Stop(Outcome.NOTED, self.briefing.ask("And now?", ["this"]))

    def tab_to(selector):
        page.wait_for_selector(selector)
        for _ in range(30):
            if page.locator(selector).first.evaluate("e => e === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {selector}")

    page = visit(serve(agent=Agent(Asking), token=TOKEN))
    for selector, text in ("#token", TOKEN), ("#text", MARKUP), ("#question button", ""):
        tab_to(selector)
        page.keyboard.type(f"{text}\n")
    shows(page, "#question", "And now?")
    page.keyboard.press("Escape")
    shows(page, "#account .verdict", "cancelled")
    assert page.inner_text("#account").count(MARKUP) == 2
    assert page.locator("img").count() == 0


def test_the_plan_shows_doors_and_people(serve, visit):
    page = visit(serve(scene=scene_from(WARD)), 390)
    shows(page, ".asset-name.someone", "noor")
    doors = page.locator(".door title").all_text_contents()
    assert doors == ["ward_door: closed", "pharmacy_door: locked"]


SIGNALLING_ROBOT = """
import signal, threading
from lookplangraph import Result, Robot

class Signalling(Robot):
    halted = threading.Event()
    def goto(self, target, route):
        signal.pthread_kill(threading.get_ident(), signal.SIGTERM)
        return Result.success()
    def look(self, asset):
        self.halted.wait()
        return Result.stopped()
    def stop(self):
        self.halted.set()
"""


def test_a_signal_that_reaches_a_skills_thread_as_it_ends_is_not_lost(tmp_path):
    """With no --memory, the store is beside the map, and the task is offered at the next start."""
    (tmp_path / "robot.py").write_text(SIGNALLING_ROBOT)
    scene = shutil.copy(TOY_MAP, tmp_path / "home.yaml")
    line = [sys.executable, "-m", "lookplangraph", "serve", scene, "--port", "0"]
    line += ["--robot", f"{tmp_path / 'robot.py'}:Signalling"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, **pipes) as server:
        try:
            port = next(m[1] for out in server.stdout if (m := re.search(r"0\.1:(\d+)", out)))
            Served(int(port)).ask("POST", "/v1/runs", {"text": "goal: near(mug)"})
            assert server.wait(60) == 0
            said = server.stderr.read()
        finally:
            server.kill()
    assert "home.memory.db" in said and "was stopped" in said
    with Session(Site(load_scene(scene), tmp_path / "home.memory.db")) as session:
        assert "near(mug)" in session.offer


def test_the_routes_queue_each_persons_request_and_export_the_history(serve):
    robot = Carer(home())
    served = serve(robot, scene=home())
    held_up(served.session, robot, "goal: ontop(vase, desk)")
    for name, urgent in ("tom", False), ("edith", True):
        body = {"text": "goal: delivered(newspaper)", "from": name, "urgent": urgent, "id": name}
        assert served.ask("POST", "/v1/runs", body) == (200, {"id": name})
    queue = served.ask("GET", "/v1/state")[1]["queue"]
    assert [(each["id"], each["from"]) for each in queue] == [("edith",) * 2, ("tom",) * 2]
    served.ask("POST", "/v1/runs/tom/cancel")
    robot.go.set()
    at_rest(served.session)
    assert robot.place_of("newspaper_1") == "edith"
    lines = served.ask("GET", "/v1/history.jsonl")[1].splitlines()
    assert [json.loads(line)["outcome"] for line in lines] == ["done", "cancelled", "done"]


def test_a_phone_shows_the_queue_alarms_and_what_is_kept_and_puts_mistakes_right(serve, visit):
    robot = Carer(home())
    served = serve(robot, scene=home())
    session, page = served.session, visit(served, 360)
    for rule in ("never touch the soup", "never touch the milk"):
        say(session, rule)
    page.locator("#rules button").nth(1).wait_for()
    tap, removals = control_the_time_of_taps(page), []
    page.on("request", lambda request: request.method == "DELETE" and removals.append(request))
    tap("#rules >> text=Remove")
    shows(page, "#rules .removed", "soup")
    tap("#rules >> text=Remove", after_ms=150)  # The second half of a double tap.
    tap("#rules >> text=Restore")
    page.locator("#rules .removed").first.wait_for(state="detached")
    assert (len(removals), len(session.site.rules())) == (1, 2)

    page.select_option("#speaker", "tom")
    held_up(session, robot, "goal: ontop(newspaper, desk)", "goto(desk)")
    send(page, "goal: near(stove)")
    shows(page, "#queue", "Tom")
    send(page, "Where is the milk?")
    shows(page, "#reply", "fridge")
    page.click("#stop")
    shows(page, "#status", "holding")
    assert page.locator("#reply").is_hidden()
    assert page.locator("#status").evaluate("e => e.scrollWidth <= e.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    shows(page, "#earlier", date.today().strftime("%b"))
    tap("#account >> text=Undo")
    until(lambda: robot.place_of("newspaper_1") == "sofa")
    page.click("#carry-on")
    until(lambda: robot.scene.agent_at == "stove")

    session.site.safety.raise_alarm("The stove may still be on.")
    shows(page, "#status", "Alarm")
    tap("#alarms >> text=Acknowledge")
    shows(page, "#status", "Ready")
    task = held_up(session, robot, "goal: ontop(vase, desk)")
    shows(page, "#account .reading", "vase")
    page.click("text=That's not it")
    assert task.result(60).outcome == "cancelled" and page.input_value("#text") == "No, I meant "
