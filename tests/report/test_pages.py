"""The pages, in real Chromium. Models here are scripted stand-ins."""

import json
import shutil
from itertools import pairwise

import pytest
from PIL import Image
from support import FLAT, ScriptedModel, flat, scene_from
from typer.testing import CliRunner

from lookplangraph import Agent, GraphWorld, InputError, Observation, PhotoWorld, Planner, Sighting
from lookplangraph.bench.augmentation.suite import run_augmentation, select_pictures
from lookplangraph.bench.records import Settings
from lookplangraph.bench.running.folder import trace_path
from lookplangraph.bench.running.player import play
from lookplangraph.bench.running.runner import run_benchmark
from lookplangraph.bench.suites import load_suite
from lookplangraph.cli import app
from lookplangraph.formats import Task, scene_from_data
from lookplangraph.report import write_replay
from lookplangraph.tracing.recorder import Recorder

pytestmark = pytest.mark.slow
GOAL = "ontop(mug, desk)"
MARKUP = '</script><img src=x onerror="console.log(1)"> <!-- &amp; ${x} $style \u2028 ünï 🍎'


def invoke(*args):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)


def replay(path, agent, instruction, scene, world=None, goal=None):
    recorder = Recorder()
    episode = agent.run(instruction, scene, world, goal=goal, on_event=recorder)
    write_replay(episode, recorder.finish(episode), path / "replay.html")
    return path / "replay.html"


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def follow(page, selector, then):
    page.locator(selector).first.click()
    page.wait_for_selector(then)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Laid out as `compare` does it. The hasty run has too few steps for the stale map."""
    root, moved = tmp_path_factory.mktemp("runs"), flat("{id: mug_1, inside: cupboard_1}")
    tasks = [
        Task("fresh", "Move it.", flat(), flat(), GOAL),
        Task(MARKUP, MARKUP, flat(), moved, GOAL),
    ]
    for name, steps in [("hasty", 6), ("patient", 99)]:
        run_benchmark(tasks, root / "m" / "flat" / name, Settings(gold_goals=True, max_steps=steps))
    return root


def test_a_run_is_stepped_through_by_keyboard(tmp_path, open_page):
    scene, world, out = (tmp_path / name for name in ("map.yaml", "world.yaml", "out/run.html"))
    scene.write_text(FLAT)
    world.write_text(
        FLAT.replace(
            "mug_1, ontop: table_1", "mug_1, ontop: counter_1}\n  - {id: egg_1, ontop: table_1"
        )
    )
    result = invoke("run", scene, "--world", world, "--goal", GOAL, "--json", "--report", out)
    assert json.loads(result.stdout)["success"]
    page = open_page(out)
    assert texts(page, ".believed .confirmed, .path") == []
    assert texts(page, ".truth .differs > .name") == ["egg_1", "mug_1"]
    press(page, "l")
    assert texts(page, ".now b") == ["discover(table_1)"]
    marked = {
        s: texts(page, f".believed .{s} > :is(b, .name)")
        for s in ("new", "retracted", "confirmed", "unseen")
    }
    assert marked == {
        "new": ["+", "egg_1"],
        "retracted": ["\N{MULTIPLICATION SIGN}", "mug_1"],
        "confirmed": ["✓", "bowl_1", "✓", "apple_1"],
        "unseen": ["?", "milk_1", "?", "keys_1"],
    }
    before = page.inner_html(".player")
    press(page, "ArrowRight ArrowRight ArrowLeft ArrowLeft")
    assert page.inner_html(".player") == before
    press(page, "End ArrowRight")
    assert texts(page, ".here .name") == ["desk_1", "mug_1", "mug_1"]
    assert page.locator(".path").count() == len([t for t in texts(page, "li .text") if "goto" in t])
    page.reload()
    assert page.wait_for_selector(".now .label").text_content() == "end"


def test_prompts_repairs_and_names_stay_text(tmp_path, open_page):
    scene = scene_from_data({
        "format": 1,
        "agent": {"at": "constructor"},
        "places": [{"id": "constructor"}, {"id": "<b>den</b>"}],
        "assets": [{"id": "<i>desk", "class": "desk", "place": "<b>den</b>"}],
        "objects": [{"id": "mug_1", "ontop": "<i>desk", "attributes": ['"><u>red']}],
    })  # fmt: skip
    model = ScriptedModel(MARKUP, "pick_up(mug_1)", "done")
    page = open_page(replay(tmp_path, Agent("lookplangraph", model=model), MARKUP, scene))
    press(page, "p")
    assert texts(page, "h1") == texts(page, ".reply") == [MARKUP]
    assert texts(page, "details pre")[:-1] == [m.text for m in model.requests[0].messages]
    press(page, "r")
    assert texts(page, ".now > *") == [
        "repair",
        "goto(i_desk)",
        "Added to make pick_up(mug_1) possible.",
    ]
    assert "<i>desk" in texts(page, ".graph .name") and "<b>den</b>" in texts(page, ".room title")
    assert page.locator("#app :is(img, i, u, script)").count() == 0


@pytest.mark.parametrize(("width", "height"), [(390, 844), (800, 600), (1280, 720)])
def test_the_header_a_picture_its_boxes_and_a_prompt_are_in_view(
    tmp_path, open_page, width, height
):
    class SeesAMug:
        def see(self, pictures, query, usage):
            return Observation((Sighting("mug", confidence=0.8, box=(480, 120, 640, 360)),))

    Image.new("RGB", (640, 480), "teal").save(tmp_path / "table_1.png")
    model = ScriptedModel("discover(table_1)", "done")
    agent = Agent("lookplangraph", model=model, vision=SeesAMug())
    words = "Have a good look at the table, and do not stop there. " * 3
    path = replay(tmp_path, agent, words, flat(), PhotoWorld(tmp_path, flat()))
    page = open_page(path, width, height)
    assert page.locator("header").evaluate("e => e.scrollHeight <= e.clientHeight")
    page.locator("[aria-label='Next step']").focus()
    press(page, "Enter l")
    page.locator(".frames img").evaluate("image => image.decode()")
    parts = ".frames img", ".box", ".box span", ".reply", ".now"
    picture, box, label, reply, now = (page.locator(part).bounding_box() for part in parts)
    for part in picture, label, reply, now:
        assert part["y"] >= 0 and part["y"] + part["height"] <= height
    assert picture["y"] >= now["y"] + now["height"]
    assert texts(page, ".box") == ["mug 80%"]
    assert (box["x"] - picture["x"]) / picture["width"] == pytest.approx(0.75, abs=0.01)
    assert box["height"] / picture["height"] == pytest.approx(0.5, abs=0.01)
    assert label["x"] + label["width"] <= picture["x"] + picture["width"] + 1
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_frame_stands_with_what_was_read_and_no_truth_is_made_up(tmp_path, open_page):
    class SeesMugs:
        def see(self, pictures, query, usage):
            return Observation((Sighting("mug", confidence=0.8),) * 2, miss_rate=0.3)

    Image.new("RGB", (1120, 400), "teal").save(tmp_path / "table_1.png")
    world = PhotoWorld(tmp_path, flat())
    page = open_page(replay(tmp_path, Agent(vision=SeesMugs()), "", flat(), world, GOAL))
    press(page, "l")
    assert page.locator(".frames img").evaluate("i => i.decode().then(() => i.naturalWidth)") == 560
    assert texts(page, ".sighting") == ["2 \N{MULTIPLICATION SIGN} mug80%"]
    assert texts(page, ".graph thead th") == ["", "Believed"]


def test_the_office_shows_what_matters(tmp_path, open_page):
    task = next(task for task in load_suite("office") if "dev" in task.tags)
    page = open_page(replay(tmp_path, Agent(), task.instruction, task.map, goal=task.goal))
    press(page, "End")
    assert page.locator(".room").count() == len(task.map.places)
    assert 0 < page.locator(".graph th .name").count() < 15
    press(page, "a")
    assert page.locator(".graph th .name").count() == len(task.map.assets)


def test_runs_are_compared_and_a_failure_opens_its_episode(runs, tmp_path, open_page):
    assert invoke("report", runs, runs / "m/flat/hasty", "-o", tmp_path / "r.html").exit_code == 0
    page = open_page(tmp_path / "r.html")
    assert texts(page, "h1") == ["2 runs"]
    assert [title.split(" [")[0] for title in texts(page, ".point title")] == [
        "patient: 100.0%",
        "hasty: 50.0%",
    ]
    assert texts(page, ".only h2") == ["Only hasty solved0", "Only patient solved1"]
    assert texts(page, ".differences td") == [MARKUP, "✗ limit", "✓ success"]
    assert texts(page, ".paired tr:has-text('success') td")[:4] == [
        "success",
        "2",
        "50.0%",
        "100.0%",
    ]
    follow(page, "a[href*=cause]", ".cause[open]")
    page.fill("input", "success")
    assert texts(page, ".episodes a") == ["fresh"]
    follow(page, ".cause a", ".player")
    assert texts(page, "h1") == [MARKUP]
    assert texts(page, ".turn a") == [], "it is the only failure of its cause"
    press(page, "Escape")
    page.wait_for_selector(".episodes")


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """Enough tasks to scroll. A third have one tag, a third another, and a third none."""
    folder, tags = tmp_path_factory.mktemp("many") / "long", [("red",), ("blue",), ()]
    tasks = [
        Task(f"t{n}", "Stay.", flat(), flat(), "near(desk)", tags=tags[n % 3]) for n in range(60)
    ]
    run_benchmark(tasks, folder, Settings(gold_goals=True))
    return folder


def test_the_rows_of_a_breakdown_add_up(many, tmp_path, open_page):
    invoke("report", many, "-o", tmp_path / "r.html")
    page = open_page(tmp_path / "r.html")
    names, counts = (texts(page, f".figures td:nth-child({n})") for n in (1, 2))
    rows = dict(zip(map(str.strip, names), counts, strict=True))
    assert rows == {"overall": "60", "blue": "20", "red": "20", "(the rest)": "20"}


@pytest.mark.parametrize("width", [390, 1280])
def test_the_filter_and_the_place_outlast_a_visit_to_an_episode(many, tmp_path, open_page, width):
    invoke("report", many, "-o", tmp_path / "r.html")
    page = open_page(tmp_path / "r.html", width, 600)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    press(page, "/ r e d" + " Tab" * 18)
    place = page.evaluate("scrollY")
    for leave in (page.go_back, lambda: press(page, "Escape")):
        press(page, "Enter")
        page.wait_for_selector("nav :text-is('t51')")
        leave()
        page.wait_for_selector(".episodes a:focus:text-is('t51')")
        assert (page.input_value("input"), page.evaluate("scrollY")) == ("red", place)
    press(page, "Enter")
    page.wait_for_selector(".player")
    page.reload()
    page.wait_for_selector(".player")
    press(page, "]")
    page.wait_for_selector("nav :text-is('t54')")


def test_a_link_outlasts_the_adding_of_a_run(runs, many, tmp_path, open_page):
    path, patient = tmp_path / "r.html", runs / "m/flat/patient"
    invoke("report", patient, "-o", path)
    page = open_page(path)
    follow(page, ".episodes a", ".player")
    press(page, "]")
    page.wait_for_selector("h1:has-text('script')")
    press(page, "l")
    step = texts(page, ".now b")
    invoke("report", many, runs, "-o", path)
    page.reload()
    page.wait_for_selector(".player")
    assert (texts(page, "h1"), texts(page, ".now b")) == ([MARKUP], step)
    assert texts(page, "nav a")[1].endswith("patient")
    invoke("report", many, "-o", path)
    page.reload()
    page.wait_for_selector("h1:has-text('has no run patient')")


def test_runs_that_share_tasks_share_a_plot_and_all_plots_an_axis(runs, tmp_path, open_page):
    for name, task_id, tokens in [("a", "fresh", 5), ("b", "other", 20_000)]:
        task = Task(task_id, "Move it.", flat(), flat(), GOAL)
        run_benchmark([task], tmp_path / name, Settings(gold_goals=True, source=name))
        record = json.loads((file := tmp_path / name / "episodes.jsonl").read_text())
        record["usage"]["prompt_tokens"] = tokens
        file.write_text(json.dumps(record) + "\n")
    invoke("report", runs, tmp_path / "a", tmp_path / "b", "-o", tmp_path / "r.html")
    page = open_page(tmp_path / "r.html")
    plots = page.locator(".plot").all()
    assert [plot.locator(".point").count() for plot in plots] == [3, 1]
    assert texts(plots[0], ".tick") == texts(plots[1], ".tick")
    page.locator("select").focus()
    press(page, "ArrowDown")
    page.reload()
    page.wait_for_selector(".paired :text('They share 1 task.')")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("ontop(device, desk_1)", "naming"),
        ("ontop(apple_1, desk_1)", "understanding"),
        ("inside(device, fridge_1)", "understanding"),
        ("impossible: no", "understanding"),
    ],
)
def test_words_reply_and_goal_stand_side_by_side_with_the_cause(tmp_path, open_page, reply, cause):
    """The model's word for the tablet, `device`, matches nothing."""
    scene = flat(", ".join(f"{{id: {n}_1, ontop: table_1}}" for n in ("tablet", "phone", "apple")))
    task = Task("t", "Put the big touch screen on the desk.", scene, scene, "ontop(tablet, desk)")
    episode = play(task, Agent(model=ScriptedModel(reply)), gold_goals=False)
    assert (episode.reply, episode.failure) == (reply, cause)
    write_replay(episode, None, tmp_path / "r.html")
    page = open_page(tmp_path / "r.html")
    assert texts(page, ".reading dd")[:3] == [task.instruction, reply, episode.goal or "none"]
    assert len({column.bounding_box()["y"] for column in page.locator(".reading > *").all()}) == 1
    assert ("names were matched" in page.inner_text("header")) == (cause == "naming")
    if reply == "ontop(apple_1, desk_1)":
        assert texts(page, "mark") == ["apple_1", "desk_1", "apple", "desk"]


def test_the_graph_shows_doors_people_and_furniture_that_the_map_lacks(tmp_path, open_page):
    ward = """
    format: 1
    agent: {at: hall}
    places: [{id: hall}, {id: ward}]
    doors: [{id: ward_door, between: [hall, ward]}]
    people: [{id: noor, at: ward}]
    assets: [{id: bed, place: ward}]
    """
    grown = ward.replace("assets: [", "objects: [{id: cup, ontop: cart}]\n    assets: [CART, ")
    world = GraphWorld(scene_from(grown.replace("CART", "{id: cart, place: ward}")))
    page = open_page(replay(tmp_path, Agent(), "", scene_from(ward), world, "near(cup)"))
    press(page, "End")
    assert sorted(texts(page, ".graph th .name")) == ["bed", "cart", "noor", "ward_door"]
    assert texts(page, ".here .believed .name") == ["cup_1"]


def test_a_folder_with_no_usable_traces_still_gets_its_report(runs, tmp_path, open_page):
    folder = shutil.copytree(runs / "m/flat/patient", tmp_path / "old")
    trace_path(folder, "fresh").write_text("damaged")
    for path in (trace_path(folder, MARKUP), folder / "summary.json", folder / "run.json"):
        path.unlink()
    assert "no readable trace for 2" in invoke("report", folder).stdout
    page = open_page(folder / "report.html")
    follow(page, ".episodes a", ".episode")
    assert texts(page, "td code")[-1] == "put_on(mug_1, desk_1)"


def test_a_run_of_pictures_gets_its_table(runs, tmp_path, open_page):
    perfect = Settings(vision="perfect", sample=2)
    run_augmentation(select_pictures(perfect), tmp_path / "looks", perfect)
    invoke("report", tmp_path / "looks", runs / "m/flat/hasty")
    page = open_page(tmp_path / "looks" / "report.html")
    assert texts(page, "tr:has-text('overall') td")[:4] == ["overall", "2", "1.00", "1.00"]
    assert texts(page, "h2.set") == ["Tasks", "Reading pictures"]


def test_a_dry_run_is_marked_as_a_plan_throughout(tmp_path, open_page):
    (tmp_path / "map.yaml").write_text(FLAT)
    invoke(
        "run", tmp_path / "map.yaml", "--goal", GOAL, "--dry-run", "--report", tmp_path / "r.html"
    )
    page = open_page(tmp_path / "r.html")
    press(page, "End")
    assert texts(page, ".graph thead th") == ["", "Expected"]
    assert texts(page, ".verdict") == ["plan only: nothing was done"]
    assert "mug_1" in texts(page, ".expected > .name") and "would" in texts(page, "li .label")
    assert "confirmed" not in page.inner_text("#app") and "did" not in texts(page, "li .label")


def test_the_rules_that_bound_the_robot_are_shown(tmp_path, open_page):
    scene = flat()
    scene.rules = scene.rules.extended(["never touch the mug"], scene)
    page = open_page(replay(tmp_path, Agent(), "", scene, goal=GOAL))
    assert texts(page, ".rule") == ["never touch the mug"]


def test_a_search_failure_is_found_by_key_and_every_row_of_its_look_is_in_view(tmp_path, open_page):
    kept = ", ".join(f"{{id: {cls}_1, ontop: table_1}}" for cls in ("pen", "cup", "fork"))
    scene = flat(f"{kept}, {{id: mug_1, ontop: table_1}}, {{id: hat_1, ontop: desk_1}}")
    world = flat(f"{kept}, {{id: egg_1, ontop: table_1}}, {{id: hat_1, ontop: table_1}}")
    page = open_page(replay(tmp_path, Agent(), "", scene, GraphWorld(world), GOAL))
    press(page, "f")
    assert texts(page, ".now b") == ["discover(table_1)"] and "not here" in texts(page, ".look dt")
    card, last = (page.locator(s).last.bounding_box() for s in (".detail > .card", ".look dd"))
    assert last["y"] + last["height"] <= card["y"] + card["height"] <= 800
    press(page, "f")
    assert texts(page, ".now .label") == ["end"]


def test_no_label_of_a_box_hides_another(tmp_path, open_page):
    class SeesAPile:
        def see(self, pictures, query, usage):
            names = enumerate(["mug", "bowl", "apple"])
            return Observation(
                tuple(Sighting(c, box=(99 + n, 200 + n, 300, 400)) for n, c in names)
            )

    Image.effect_noise((640, 480), 60).save(tmp_path / "table_1.png")
    world = PhotoWorld(tmp_path, flat())
    page = open_page(replay(tmp_path, Agent(vision=SeesAPile()), "", flat(), world, "holding(mug)"))
    press(page, "l")
    page.wait_for_function("() => document.querySelector('.box > span').style.translate")
    page.wait_for_timeout(100)
    tops = sorted(label.bounding_box()["y"] for label in page.locator(".box > span").all())
    assert len(tops) == 3 and all(below - above >= 15.9 for above, below in pairwise(tops))


class Crashing(Planner):
    def decide(self, feedback):
        raise KeyError("oops")


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Three runs of tasks that succeed, are not found, and take too many steps."""
    root, empty = tmp_path_factory.mktemp("mixed"), flat("{id: pen_1, ontop: desk_1}")
    tasks = [
        Task("lost_a", "Move it.", flat(), empty, GOAL, tags=("stale",)),
        Task("fine", "Move it.", flat(), flat(), GOAL),
        Task("lost_b", "Move it.", flat(), empty, GOAL, tags=("stale",)),
    ]
    run_benchmark(tasks, root / "a", Settings(gold_goals=True))
    run_benchmark(tasks, root / "b", Settings(gold_goals=True, max_steps=2, options={"looks": "3"}))
    run_benchmark(tasks, root / "c", Settings(gold_goals=True, planner=f"{__file__}:Crashing"))
    invoke("report", root)
    return root / "report.html"


def test_next_stays_within_a_cause_and_fresh_tasks_can_be_filtered(mixed, open_page):
    page = open_page(mixed)
    follow(page, ".figures a", ".cause")
    follow(page, ".cause a", ".player")
    press(page, "]")
    page.wait_for_selector("nav span:text('lost_b')")
    press(page, "Escape")
    page.fill("[type=search]", "fresh")
    assert texts(page, ".episodes a") == ["fine"]


def test_a_chosen_pair_outlasts_a_visit_and_its_table_is_whole(mixed, open_page):
    page = open_page(mixed)
    page.select_option("select", label="a and c")
    for way_back in (
        lambda: press(page, "Escape"),
        page.get_by_text("all runs").click,
        page.go_back,
    ):
        follow(page, ".only a", ".player")
        way_back()
        page.wait_for_selector("select")
        assert page.locator("option:checked").text_content() == "a and c"
    assert page.locator(".paired .figures .scroll").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_crashes_and_every_setting_that_differs_are_named(mixed, open_page):
    page = open_page(mixed)
    assert {"planner", "max steps", "option looks"} <= set(texts(page, ".settings th"))
    assert "max_steps=2" in page.inner_text(".paired")
    scores = page.locator(".figures").first
    column = scores.locator("th").all_text_contents().index("crashes") + 1
    assert scores.locator(f"td:nth-child({column})").all_text_contents() == ["0", "0", "3"]


def test_bad_paths_are_refused_before_anything_is_done(tmp_path):
    (scene := tmp_path / "map.yaml").write_text(FLAT)
    run = ["run", scene, "--goal", GOAL, "--memory", tmp_path / "memory.json", "--report"]
    for args, cause in [
        ([*run, scene], "ends in .html"),
        ([*run, scene / "r.html"], "not a writable folder"),
        (["report", tmp_path], "holds no episodes"),
        (["report", tmp_path / "absent"], "no such folder"),
    ]:
        with pytest.raises(InputError, match=cause):
            invoke(*args)
    assert list(tmp_path.iterdir()) == [scene] and scene.read_text() == FLAT
