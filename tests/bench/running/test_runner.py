import json
import threading
from dataclasses import replace

import pytest
from bench.scripted import Scripted
from PIL import Image
from support import ScriptedModel, flat

from lookplangraph.agent import Agent
from lookplangraph.bench.records import Settings
from lookplangraph.bench.running.folder import read_episodes, read_trace
from lookplangraph.bench.running.player import play
from lookplangraph.bench.running.runner import run_benchmark
from lookplangraph.bench.suites.selection import sample
from lookplangraph.environments.base import Pictures
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.errors import ContextOverflowError, InputError, SetupError
from lookplangraph.formats import Task
from lookplangraph.models.base import Reply
from lookplangraph.scene.actions import Action
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.observation import Observation

HOME, STALE = flat(), flat("{id: mug_1, ontop: counter_1}")
SETTINGS = Settings(planner="bench.scripted:Scripted")
RIGHT = "put_on(mug_1, desk_1)"
REFERENCE = tuple(map(Action.parse, ["goto(table_1)", "pick_up(mug_1)", "goto(desk_1)", RIGHT]))


def task(script=RIGHT, id="t", **changes):
    return replace(Task(id, script, HOME, HOME, "ontop(mug, desk)", REFERENCE), **changes)


def tasks(*scripts):
    return [task(script, f"t{number}") for number, script in enumerate(scripts)]


def episode(out, one, settings=SETTINGS, **options):
    run_benchmark([one], out, settings, **options)
    return read_episodes(out)[0]


def with_model(model):
    return lambda task: Agent(Scripted, model=model)


def test_an_episodes_figures(tmp_path):
    one = task(f"ask; ask; goto(desk_1); {RIGHT}")
    scored = episode(tmp_path, one, agent_for=with_model(ScriptedModel("hi")))
    assert (scored.success, scored.strict, scored.false_done) == (True, True, False)
    assert (scored.looks, scored.repairs, scored.length_ratio) == (1, 4, 5 / 4)
    assert (scored.tokens, scored.tokens_per_action, scored.travel) == (24, 12, 7 + 14 + 14)


def test_a_failed_grasp_is_a_look(tmp_path):
    blind = SETTINGS.model_copy(update={"options": {"correction": "off"}})
    scored = episode(tmp_path, task("goto(counter_1); pick_up(mug_1)", map=STALE), blind)
    assert (scored.looks, scored.false_done, scored.length_ratio) == (1, True, None)


def test_a_task_without_a_reference_is_measured_against_the_goal_planners_plan(tmp_path):
    scored = episode(tmp_path, task(reference=(), map=STALE))
    assert (scored.reference_steps, scored.reference_manipulations) == (4, 2)


def test_a_task_without_a_goal_is_played_but_not_scored(tmp_path):
    summary = run_benchmark([task(), task(id="free", goal=None)], tmp_path, SETTINGS)
    free = read_episodes(tmp_path)[1]
    assert (free.outcome, free.success, free.strict, free.failure) == ("done", None, None, None)
    assert (summary.overall.episodes, summary.overall.success.n) == (2, 1)


@pytest.mark.parametrize(
    ("failure", "failed"),
    [
        ("understanding", task("stop unclear")),
        ("understanding", task("put_on(bowl_1, desk_1)")),
        ("understanding", task("understand holding(keys); stop not_found")),
        ("search", task("understand ontop(mug, desk); stop not_found")),
        ("search", task(RIGHT, map=STALE)),
        ("execution", task("pick_up(mug_1); stop gave_up")),
        ("execution", task("crash")),
        ("limit", task(";".join(["goto(hall)"] * 301))),
    ],
)
def test_failures_are_told_apart(tmp_path, failure, failed):
    assert episode(tmp_path, failed).failure == failure


def test_a_planner_that_is_given_the_goal_never_fails_to_understand(tmp_path):
    given = SETTINGS.model_copy(update={"gold_goals": True})
    assert episode(tmp_path, task("stop unclear"), given).failure == "execution"


def test_an_object_that_was_in_view_but_missed_is_a_failure_of_seeing():
    class Photographed(GraphWorld):
        def look(self, asset):
            return Pictures([Image.new("RGB", (8, 8))])

    class Blind:
        def see(self, pictures, query, usage):
            usage.count_vision(Reply(""))
            return Observation(miss_rate=0.1)

    agent = Agent(Scripted, vision=Blind())
    for asset, failure in [("table_1", "seeing"), ("desk_1", "search")]:
        missed = task(f"discover({asset}); stop not_found")
        assert play(missed, agent, Photographed(HOME), gold_goals=False).failure == failure


def test_a_prompt_too_long_for_the_model_is_a_limit(tmp_path):
    class Small(ScriptedModel):
        def complete(self, request):
            raise ContextOverflowError("Too long.")

    scored = episode(tmp_path, task("ask"), agent_for=with_model(Small()))
    assert (scored.outcome, scored.failure) == ("error", "limit")


@pytest.mark.parametrize("gold", [False, True])
def test_the_planner_holds_neither_the_world_nor_unasked_the_goal(tmp_path, gold):
    briefings = []

    class Curious(Scripted):
        def __init__(self, briefing):
            super().__init__(briefing)
            briefings.append(briefing)

    secretive = task("done", map=STALE)
    episode(tmp_path, secretive, Settings(gold_goals=gold), agent_for=lambda _: Agent(Curious))
    held = [*vars(briefings[0]).values(), *vars(briefings[0].memory).values()]
    assert (briefings[0].goal is not None) == gold
    assert not any(isinstance(value, Task | GraphWorld) for value in held)
    assert {v["mug_1"].parent for v in held if isinstance(v, Scene)} == {"counter_1"}


def test_a_crash_is_one_episodes_error_and_keeps_what_it_did(tmp_path):
    scripts = tasks("ask; goto(desk_1); crash", "exit", RIGHT)
    summary = run_benchmark(scripts, tmp_path, agent_for=with_model(ScriptedModel("hi")))
    crashed, exited, fine = read_episodes(tmp_path)
    assert (crashed.outcome, exited.outcome, fine.outcome) == ("error", "error", "done")
    assert "boom" in crashed.message and "in decide" in crashed.traceback and summary.complete
    assert (crashed.success, crashed.tokens, len(crashed.actions)) == (False, 12, 1)


def test_a_setup_error_stops_the_run_which_resumes_later(tmp_path):
    server, log, out = tmp_path / "up", tmp_path / "log", tmp_path / "out"
    scripts = tasks(f"sign {log}; {RIGHT}", f"need {server}; {RIGHT}", RIGHT)
    with pytest.raises(SetupError):
        run_benchmark(scripts, out, SETTINGS)
    assert [e.id for e in read_episodes(out)] == ["t0"]
    assert json.loads((out / "summary.json").read_text())["complete"] is False
    server.touch()
    assert run_benchmark(scripts, out, SETTINGS).overall.success.mean == 1
    assert len(log.read_text().split()) == 1 and len(read_episodes(out)) == 3


def test_a_run_stops_cleanly_between_episodes(tmp_path):
    scripts = tasks(*[RIGHT] * 5)
    partial = run_benchmark(scripts, tmp_path, SETTINGS, should_stop=lambda done: len(done) >= 2)
    assert (partial.complete, partial.overall.episodes) == (False, 2)
    assert run_benchmark(scripts, tmp_path, SETTINGS, workers=3).complete


def test_episodes_run_at_once_and_are_stored_in_the_tasks_order(tmp_path):
    class Crowd(ScriptedModel):
        together = threading.Barrier(4, timeout=20)

        def complete(self, request):
            self.together.wait()
            return Reply("")

    scripts = tasks(*[f"ask; {RIGHT}"] * 8)
    run_benchmark(scripts, tmp_path, workers=4, agent_for=with_model(Crowd()))
    assert [(e.id, e.success) for e in read_episodes(tmp_path)] == [(t.id, True) for t in scripts]


@pytest.mark.parametrize("cut", [1, 2, 100])
def test_a_torn_last_line_loses_and_doubles_nothing(tmp_path, cut):
    scripts, file = tasks(RIGHT, RIGHT, RIGHT), tmp_path / "episodes.jsonl"
    run_benchmark(scripts, tmp_path, SETTINGS, should_stop=lambda done: len(done) == 2)
    file.write_bytes(file.read_bytes()[:-cut])
    run_benchmark(scripts, tmp_path, SETTINGS)
    assert [json.loads(line)["id"] for line in file.read_text().splitlines()] == ["t0", "t1", "t2"]


def test_a_damaged_line_is_named_and_left_alone(tmp_path):
    file = tmp_path / "episodes.jsonl"
    run_benchmark(tasks(RIGHT, RIGHT), tmp_path, SETTINGS)
    file.write_text(damaged := "oops" + file.read_text())
    with pytest.raises(InputError, match="line 1: not an episode"):
        run_benchmark(tasks(RIGHT, RIGHT), tmp_path, SETTINGS)
    assert file.read_text() == damaged


@pytest.mark.parametrize(
    ("named", "changed", "settings"),
    [
        ("gold_goals was false and is now true", task(), {"gold_goals": True}),
        ("max_steps was 300", task(), {"max_steps": 9}),
        ("options", task(), {"options": {"correction": "off"}}),
        ("other tasks: t changed", task("done"), {}),
        ("other tasks: t changed", task(map=STALE), {}),
        ("other tasks: t and 1 more", task(id="new"), {}),
    ],
)
def test_other_settings_or_tasks_are_refused(tmp_path, named, changed, settings):
    run_benchmark([task()], tmp_path, SETTINGS)
    before = {file: file.read_bytes() for file in tmp_path.glob("*.json*")}
    with pytest.raises(InputError, match=named):
        run_benchmark([changed], tmp_path, SETTINGS.model_copy(update=settings))
    assert before == {file: file.read_bytes() for file in tmp_path.glob("*.json*")}


def test_a_run_that_never_got_going_does_not_claim_its_folder(tmp_path):
    with pytest.raises(SetupError):
        run_benchmark([task(f"need {tmp_path / 'never'}")], tmp_path, SETTINGS)
    assert run_benchmark([task()], tmp_path, SETTINGS).complete


@pytest.mark.parametrize(
    ("fault", "bad"),
    [
        ("no instruction", task(" ", "bad")),
        ("another has its id", task()),
        ("reference plan fails: step 1", task(id="bad", reference=REFERENCE[1:])),
        ("the goal does not hold", task(id="bad", reference=REFERENCE[:2])),
    ],
)
def test_a_bad_task_is_named_before_anything_runs(tmp_path, fault, bad):
    with pytest.raises(InputError, match=f"task {bad.id} cannot be run: .*{fault}"):
        run_benchmark([task(), bad], tmp_path / "out", SETTINGS)
    assert not (tmp_path / "out").exists()


def test_the_summary_keeps_splits_and_unimplied_tasks_apart(tmp_path):
    rows = [(RIGHT, "dev"), (RIGHT, "test"), ("done", "test unimplied"), ("done", "test unimplied")]
    suite = [task(s, str(n), tags=("robothow", *t.split())) for n, (s, t) in enumerate(rows)]
    summary = run_benchmark(suite, tmp_path, SETTINGS)
    parts = {name: (s.episodes, s.strict.mean) for name, s in summary.suites["robothow"].items()}
    assert parts == {
        "all": (4, 0.5),
        "dev": (1, 1),
        "test": (3, 1 / 3),
        "all implied": (2, 1),
        "dev implied": (1, 1),
        "test implied": (1, 1),
    }
    assert summary.tags["unimplied"].false_done.mean == 1


def test_cached_episodes_keep_their_tokens_but_are_not_timed(tmp_path):
    class Remembered(ScriptedModel):
        def complete(self, request):
            return Reply("", 30, 10, cached=True)

    scores = run_benchmark(tasks("ask", "done"), tmp_path, agent_for=with_model(Remembered()))
    assert (scores.overall.seconds.n, scores.overall.tokens_per_task.mean) == (1, 20)


@pytest.mark.parametrize(
    ("path", "stored"), [("v1", "v1"), ("hush-four-0123456789ab/v1", "[secret]/v1")]
)
def test_no_key_is_stored(tmp_path, monkeypatch, path, stored):
    monkeypatch.setenv("OPENAI_API_KEY", "hush-hush-one")
    url = f"http://me:hush-two@127.0.0.1:9/{path}?key=hush-three"
    unused = SETTINGS.model_copy(update={"model": "openai:any", "base_url": url})
    settings = run_benchmark([task()], tmp_path, unused).settings
    assert settings["base_url"] == f"http://127.0.0.1:9/{stored}"
    assert not any("hush" in file.read_text() for file in tmp_path.glob("*.json*"))
    assert "hush" not in read_trace(tmp_path, task().id).model_dump_json()


def test_samples_are_seeded_and_nested():
    many = tasks(*[RIGHT] * 50)
    small, large, other = ({t.id for t in sample(many, *a)} for a in [(5, 1), (20, 1), (5, 2)])
    assert len(small) == 5 and small < large and small != other
    assert sample(many, 99, 0) == many
