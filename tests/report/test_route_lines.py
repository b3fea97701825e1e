"""A route's line keeps to the rooms that the robot passed, in a real browser."""

import numpy as np
import pytest
import shapely

from lookplangraph import Agent
from lookplangraph.bench import load_suite
from lookplangraph.mapping.occupancy import read_grid
from lookplangraph.mapping.scene_draft import from_floor
from lookplangraph.report import write_replay
from lookplangraph.tracing.recorder import Recorder

pytestmark = pytest.mark.slow
POINTS = "all => all.map(each => [...each.points].map(({x, y}) => [x, y]))"
ROOMS = """all => all.map(room => {
  const {x, y, width, height} = room.getBBox();
  const box = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
  return [room.dataset.id, room.points ? [...room.points].map(({x, y}) => [x, y]) : box];
})"""


def check_tour(scene, spots, open_page, path):
    """Drive to each spot in turn, and hold the drawn lines against the drawn rooms."""
    recorder, goal = Recorder(), " then ".join(f"near({spot})" for spot in spots)
    episode = Agent(max_steps=200).run("", scene, goal=goal, on_event=recorder)
    trace = recorder.finish(episode)
    write_replay(episode, trace, path)
    page = open_page(path)
    page.keyboard.press("End")
    page.click(".plan-controls >> text=Whole")
    rooms = {i: shapely.Polygon(p).buffer(0) for i, p in page.locator(".room").evaluate_all(ROOMS)}
    lines = page.locator(".path").evaluate_all(POINTS)
    passed = [step.via for step in trace.steps if step.via]
    assert len(lines) == len(passed) >= len(spots) - 1
    for points, via in zip(lines, passed, strict=True):
        line = shapely.LineString(points)
        crossed = {i for i, room in rooms.items() if line.intersection(room.buffer(-0.3)).length}
        assert crossed <= set(via) and all(line.distance(rooms[place]) < 0.3 for place in via)
    named = page.locator(".room-name").evaluate_all("all => all.map(each => each.dataset.room)")
    assert set(named) == set(rooms)


def test_in_a_plan_of_boxes(open_page, tmp_path):
    scene = next(task for task in load_suite("office") if "dev" in task.tags).map
    spots = np.random.default_rng(0).permutation(scene.assets)[:20]
    check_tour(scene, spots, open_page, tmp_path / "replay.html")


def test_in_a_plan_to_scale(open_page, tmp_path, shared_data):
    scene = from_floor(read_grid(shared_data / "floors/3ne/3ne.yaml"), "3ne").scene
    spots = np.random.default_rng(0).permutation(scene.places)
    check_tour(scene, spots, open_page, tmp_path / "replay.html")
