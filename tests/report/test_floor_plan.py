"""The floor plan of a large building, in a real browser."""

import pytest

from lookplangraph import Agent
from lookplangraph.bench import load_suite
from lookplangraph.report import write_replay
from lookplangraph.tracing.recorder import Recorder

pytestmark = pytest.mark.slow
RECTANGLES = "all => all.map(each => each.getBoundingClientRect().toJSON())"


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    task = next(task for task in load_suite("office") if "dev" in task.tags)
    recorder, path = Recorder(), tmp_path_factory.mktemp("office") / "replay.html"
    episode = Agent().run(task.instruction, task.map, goal=task.goal, on_event=recorder)
    write_replay(episode, recorder.finish(episode), path)
    return path, task.map


def robot(page):
    """Where it is drawn, in shares of the view."""
    view, dot = (page.locator(part).bounding_box() for part in (".floor", ".robot"))
    return (dot["x"] - view["x"]) / view["width"], (dot["y"] - view["y"]) / view["height"]


@pytest.mark.parametrize("width", [390, 1280])
def test_names_are_whole_and_readable_and_the_view_follows_the_robot(office, open_page, width):
    path, scene = office
    page = open_page(path, width)
    for key in ("Home", "l", "End"):
        page.keyboard.press(key)
        assert all(0 < share < 1 for share in robot(page))
    written = " ".join(page.locator(".room-name").all_text_contents())
    assert all(scene[place].name.replace("_", " ") in written for place in scene.places)
    names = page.locator(".floor text").evaluate_all(RECTANGLES)
    assert min(name["height"] for name in names) >= 12


def test_the_mouse_and_the_keys_pan_and_zoom(office, open_page):
    page = open_page(office[0])
    page.keyboard.press("End")
    followed, view = robot(page), page.locator(".floor").bounding_box()

    def room_width():
        return page.locator(".room").first.bounding_box()["width"]

    page.click(".plan-controls >> text=Whole")
    rooms = page.locator(".room").evaluate_all(RECTANGLES)
    assert all(view["x"] <= r["left"] and r["right"] <= view["x"] + view["width"] for r in rooms)
    small = room_width()
    page.locator(".floor").focus()
    for _ in range(4):
        page.keyboard.press("+")
    assert room_width() == pytest.approx(small * 1.4**4, rel=0.05)
    before, step = robot(page), page.input_value("[type=range]")
    page.keyboard.press("ArrowLeft")
    assert robot(page)[0] > before[0] and page.input_value("[type=range]") == step
    page.mouse.move(view["x"] + 100, view["y"] + 100)
    page.mouse.down()
    page.mouse.move(view["x"] + 100, view["y"] + 150)
    page.mouse.up()
    assert (robot(page)[1] - before[1]) * view["height"] == pytest.approx(50, abs=1)
    page.click(".plan-controls >> text=Follow")
    assert robot(page) == pytest.approx(followed)
