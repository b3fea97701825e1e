import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import lookplangraph
from lookplangraph.bench.published import DYNAMIC_SUITES
from lookplangraph.bench.scoring.validator import validate_plan
from lookplangraph.bench.suites import load_suite
from lookplangraph.bench.suites.archives import EAI_EVAL
from lookplangraph.bench.suites.dynamic import BEHAVIOR_TASKS, Placements, WorldChange
from lookplangraph.bench.suites.stale import make_stale
from lookplangraph.bench.suites.suite_cache import edition
from lookplangraph.formats import load_tasks, save_tasks, scene_to_data
from lookplangraph.formats.documents import read_document
from lookplangraph.rendering.sweethome import CATALOGUE
from lookplangraph.scene.goals import goal_objects, parse_goal

pytestmark = pytest.mark.slow

PACKAGE = Path(lookplangraph.__file__).parent
WITHOUT_GRAPHICS = """
import sys
sys.modules.update(dict.fromkeys(["mujoco", "trimesh", "torch"]))
from lookplangraph.cli import app
app()
"""


@pytest.fixture(scope="module", params=DYNAMIC_SUITES)
def tasks(request):
    return load_suite(request.param)


def test_half_is_stale_in_four_ways_and_a_third_is_for_development(tasks):
    tags = Counter(tag for task in tasks for tag in task.tags)
    assert (len({task.instruction for task in tasks}), tags["stale"], tags["dev"]) == (50, 25, 17)
    assert [tags[change] for change in WorldChange] == [7, 6, 6, 6]
    for task in tasks:
        assert (scene_to_data(task.map) != scene_to_data(task.world)) == ("stale" in task.tags)


def test_references_pass_and_doing_nothing_fails(tasks):
    assert [t.id for t in tasks if not validate_plan(t, t.reference).strict] == []
    assert [t.id for t in tasks if validate_plan(t, []).success] == []


def test_every_object_has_a_model(tasks):
    assert {node.cls for task in tasks for node in task.world.objects()} <= set(CATALOGUE)


def test_each_change_is_what_its_tag_says(tasks):
    placements = Placements(EAI_EVAL.fetch())
    for task in (task for task in tasks if "stale" in task.tags):
        old, new = task.map, task.world
        for node in goal_objects(parse_goal(task.goal), new):
            if WorldChange.MISSING in task.tags:
                assert node.id not in old
                continue
            root = new.root(node.id).id
            moved = next(n for n in (node, *new.ancestors(node.id)) if n.parent == root)
            assert root != old.site(node.id)
            assert (root, moved.relation) in placements.spots(moved.cls, new)
            assert bool(new.closed_around(moved.id)) == (WorldChange.SHUT_AWAY in task.tags)
            if WorldChange.SHUT_AWAY not in task.tags:
                same_room = new.place_of(node.id) == old.place_of(node.id)
                assert same_room == (WorldChange.SAME_ROOM in task.tags)


def test_a_stale_task_survives_a_task_file_and_is_not_made_stale_twice(tasks, tmp_path):
    task = next(task for task in tasks if WorldChange.MISSING in task.tags)
    save_tasks([task], tmp_path / "tasks.jsonl")
    [read] = load_tasks(tmp_path / "tasks.jsonl")
    assert read.tags == task.tags
    assert scene_to_data(read.map) == scene_to_data(task.map) != scene_to_data(read.world)
    assert make_stale(task, seed=0) is task


def test_only_classes_with_no_model_are_swapped():
    swaps = [each for each, _ in read_document(BEHAVIOR_TASKS)["tasks"].values()]
    assert {cls for each in swaps for cls in each}.isdisjoint(CATALOGUE)
    assert all(len(set(each.values())) == len(each) for each in swaps)


def test_nothing_outside_the_suites_names_the_placement_list():
    words = (b"object_script_placing", b"suites.placements")
    readers = [p for p in PACKAGE.rglob("*.py") if any(word in p.read_bytes() for word in words)]
    assert {path.parent for path in readers} == {PACKAGE / "bench" / "suites"}


def test_perfect_vision_needs_no_graphics_and_reports_the_stale_half(tmp_path):
    line = "bench dynamic-behavior --tag dev --gold-goals --vision perfect --out".split()
    command = [sys.executable, "-c", WITHOUT_GRAPHICS, *line, tmp_path]
    shown = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "35% / 42%" in shown
    assert "  stale" in shown
    parts = json.loads((tmp_path / "summary.json").read_text())["suites"]["dynamic-behavior"]
    assert parts["stale"]["success"]["mean"] == parts["fresh"]["success"]["mean"] == 1


@pytest.mark.parametrize(
    "name", ["planners/goal/solver.py", "scene/goals/judge.py", "formats/scenes/scene_file.py"]
)
def test_a_change_to_code_that_builds_the_suites_renews_them(name, tmp_path):
    copy = tmp_path / name
    copy.parent.mkdir(parents=True)
    shutil.copy(PACKAGE / name, copy)
    before = edition(tmp_path)
    copy.write_text(copy.read_text() + "\n")
    assert edition(tmp_path) != before
