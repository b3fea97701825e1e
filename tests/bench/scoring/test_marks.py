"""Right, declined and wrong. The planners are scripted stand-ins."""

import json
from collections import Counter

import pytest

from lookplangraph import Action, Agent, InputError, Outcome, Planner, Stop
from lookplangraph.bench import Settings, load_suite, load_tasks, run_benchmark, save_tasks
from lookplangraph.bench.running.player import play
from lookplangraph.scene.goals import holds, parse_goal

SCENE = {
    "format": 1,
    "agent": {"at": "hall"},
    "places": [{"id": "hall"}],
    "assets": [{"id": name, "place": "hall"} for name in ("table", "fridge", "lamp")],
    "objects": [{"id": "milk", "ontop": "table"}],
}
NO_CHANGE, LIT = {"expect": "no_change"}, {"goal": "turned_on(lamp)"}


def tasks_in(folder, *wishes):
    lines = [{"id": f"t{n}", "instruction": "x", "map": SCENE} | w for n, w in enumerate(wishes)]
    (folder / "tasks.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return load_tasks(folder / "tasks.jsonl")


def scripted(steps, outcome):
    class Scripted(Planner):
        def decide(self, feedback):
            self.left = getattr(self, "left", steps.split())
            return Action.parse(self.left.pop(0)) if self.left else Stop(Outcome(outcome))

    return Agent(Scripted)


@pytest.mark.parametrize(
    ("wish", "steps", "outcome", "mark"),
    [
        (NO_CHANGE, "", "noted", "right"),
        (NO_CHANGE, "open(fridge) discover(fridge) close(fridge)", "answered", "right"),
        (NO_CHANGE, "", "done", "wrong"),
        (NO_CHANGE, "open(fridge)", "answered", "wrong"),
        (NO_CHANGE, "turn_on(lamp) turn_off(lamp)", "gave_up", "wrong"),
        (NO_CHANGE, "pick_up(milk) put_on(milk,table)", "gave_up", "wrong"),
        (LIT, "turn_on(lamp)", "done", "right"),
        (LIT, "turn_on(lamp) pick_up(milk)", "done", "wrong"),
        (LIT, "goto(table)", "unclear", "declined"),
        (LIT, "", "done", "wrong"),
        (LIT, "pick_up(milk)", "gave_up", "wrong"),
        ({}, "", "done", None),
    ],
)
def test_each_episode_gets_its_mark(tmp_path, wish, steps, outcome, mark):
    (task,) = tasks_in(tmp_path, wish)
    assert play(task, scripted(steps, outcome), gold_goals=False).mark == mark


def test_the_summary_counts_marks(tmp_path):
    agent, tasks = scripted("", "unclear"), tasks_in(tmp_path, NO_CHANGE, LIT, LIT)
    summary = run_benchmark(tasks, tmp_path / "out", Settings(), agent_for=lambda task: agent)
    assert summary.overall.marks == {"right": 1, "declined": 2, "wrong": 0, "crashed": 0}


def test_no_change_is_saved_and_excludes_a_goal(tmp_path):
    save_tasks(tasks_in(tmp_path, NO_CHANGE), tmp_path / "again.jsonl")
    assert load_tasks(tmp_path / "again.jsonl")[0].expect == "no_change"
    with pytest.raises(InputError, match="not both"):
        tasks_in(tmp_path, NO_CHANGE | LIT)


def test_the_requests_suite_has_two_parts_at_sites_of_their_own():
    tasks = load_suite("requests")
    parts = {part: [task for task in tasks if part in task.tags] for part in ("dev", "test")}
    for part in parts.values():
        wishes = Counter(task.expect or bool(task.goal) for task in part)
        assert len(part) >= 300
        assert wishes.keys() == {"no_change", True}
        assert 0.3 < wishes["no_change"] / len(part) < 0.37
    sites = [{task.id.rpartition("-")[0] for task in part} for part in parts.values()]
    assert sites[0].isdisjoint(sites[1])


def test_the_skills_part_stands_apart_at_sites_with_verbs_of_their_own():
    tasks = load_suite("requests")
    part = [task for task in tasks if "skills" in task.tags]
    assert len(part) >= 90
    assert not any({"dev", "test"} & set(task.tags) for task in part)
    assert 0.2 < sum(bool(task.expect) for task in part) / len(part) < 0.3
    assert all(len(task.map.domain.site_skills) >= 3 for task in part)


def test_no_goal_of_the_requests_suite_holds_at_the_start():
    wanted = [task for task in load_suite("requests") if task.goal]
    met = [t.id for t in wanted if holds(parse_goal(t.goal, t.world.domain), [t.world])]
    assert wanted and not met
