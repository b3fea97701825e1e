"""Task files in the form of the paper's authors. These are model-written, and not theirs."""

import json

import pytest
from support import FLAT
from typer.testing import CliRunner

from lookplangraph import InputError
from lookplangraph.bench import Settings, read_episodes, validate_plan
from lookplangraph.bench.suites.selection import select_tasks
from lookplangraph.cli import app


def thing(name, relation, carrier, states=()):
    cls, number = name.split("-")
    target = [carrier.split("-")[0], int(carrier.split("-")[1])] if carrier else ""
    fields = {"relation": relation, "related_to": target, "states": states}
    return {"type": "object", "name": [cls, int(number)], "affordances": ["pick_up"], **fields}


def asset(cls, number, place, *states, can=()):
    fields = {"place": [place, 1], "states": states, "affordances": can, "properties": []}
    return {"type": "asset", "name": [cls, number], **fields}


def agent(place, holding=""):
    return {"type": "agent", "name": ["agent", 1], "location": [place, 1], "holding": holding}


def task(number, words, init, goal):
    return {"id": number, "name": "Chore", "task": words, "init": init, "goal": goal}


MUGS = [thing(f"mug-{n}", "ontop_of", "desk-1") for n in (1, 2)]
CABINET = asset("cabinet", 1, "kitchen", "closed", can=["open", "close", "put_inside"])
TASKS = [
    task(1, "Put mug-2 in cabinet-1.", MUGS[1:], [thing("mug-2", "inside_of", "cabinet-1")]),
    task(
        2,
        "Put a mug away.",
        [agent("study"), *MUGS, CABINET],
        [agent("kitchen"), thing("mug-1", "inside_of", "cabinet-1"), MUGS[1], CABINET],
    ),
    task(3, "Lights.", [asset("lamp", 7, "study", "off")], [asset("lamp", 7, "study", "on")]),
    task(4, "Take one.", MUGS[:1], [agent("study", ["mug", 1]), thing("mug-1", "inside_hand", "")]),
    task(5, "Shift it.", MUGS[:1], [thing("mug-1", "ontop_of", "desk-2")]),
    task(6, "Walk about.", [agent("study")], [agent("kitchen")]),
]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "theirs.json").write_text(json.dumps(TASKS, indent=2), "utf-8-sig")
    return tmp_path / "theirs.json"


def test_a_goal_is_what_changes_by_class_unless_the_words_name_the_node(file):
    tasks = select_tasks(Settings(source=str(file)))
    assert [each.goal for each in tasks] == [
        "inside(mug_2, cabinet_1)",
        "inside(mug, cabinet)",
        "turned_on(lamp)",
        "holding(mug)",
        "ontop(mug_1, desk_2)",
        None,
    ]
    plan = "goto(cabinet_1) open(cabinet_1) goto(desk_1) pick_up(mug_1) goto(cabinet_1)".split()
    plan += ["put_inside(mug_1, cabinet_1)", "close(cabinet_1)"]
    assert [validate_plan(each, plan).strict for each in tasks[:2]] == [False, True]


def test_without_a_base_the_scene_has_all_that_is_mentioned_and_the_summary_says_so(file, tmp_path):
    line = f"bench {file} --gold-goals --exclude-tag no-change --out {tmp_path}/run"
    result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert "every node that the file mentions" in result.stdout
    assert [episode.strict for episode in read_episodes(tmp_path / "run")] == [True] * 5


def test_a_base_is_a_list_of_their_nodes_or_one_of_our_scenes(file, tmp_path):
    (tmp_path / "base.json").write_text(
        json.dumps([CABINET, asset("sofa", 3, "den"), agent("den")])
    )
    (tmp_path / "base.yaml").write_text(FLAT)
    for base, own in (("base.json", "sofa_3"), ("base.yaml", "fridge_1")):
        first, *_ = select_tasks(Settings(source=str(file), base=str(tmp_path / base)))
        assert own in first.world and "lamp_7" not in first.world and "no-base" not in first.tags
        assert first.world["mug_2"].parent == "desk_1"


def test_a_faulty_task_is_named_and_a_base_is_only_for_their_files(file):
    with pytest.raises(InputError, match="--base is for"):
        select_tasks(Settings(source="office", base=str(file)))
    with pytest.raises(InputError, match="No task has the tag unimplied"):
        select_tasks(Settings(source=str(file), excluded_tags=("unimplied",)))
    file.write_text(json.dumps([TASKS[0], {"id": 2, "task": "Go.", "init": []}]))
    with pytest.raises(InputError, match="entry 2: goal: Field required"):
        select_tasks(Settings(source=str(file)))
