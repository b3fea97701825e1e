import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support import ScriptedModel, flat

from lookplangraph import Agent, GraphWorld, SetupError
from lookplangraph.bench.records import Settings
from lookplangraph.bench.running import folder
from lookplangraph.bench.running.folder import read_trace
from lookplangraph.bench.running.runner import run_benchmark
from lookplangraph.environments.base import Pictures
from lookplangraph.formats import Task
from lookplangraph.memory import Memory
from lookplangraph.models.base import Answers
from lookplangraph.perception import vision_for
from lookplangraph.report.document import ReplayPacker
from lookplangraph.tracing.recorder import Recorder
from lookplangraph.tracing.trace import StringPool, Trace, spanned

GOAL = "ontop(mug, desk)"
GOLD = Settings(gold_goals=True)


def record(agent, scene, world=None, goal=GOAL):
    recorder = Recorder()
    episode = agent.run("Move the mug.", scene, world, goal=goal, on_event=recorder)
    return episode, Trace.unpacked(recorder.finish(episode).packed())


def parents(deltas):
    things = {}
    for delta in deltas:
        things |= delta.things
    return {i: t.parent for i, t in things.items() if t and t.status != "retracted"}


@given(st.lists(st.lists(st.sampled_from(["a\n", "b", "},", "\r", "\n"])).map("".join)))
@settings(max_examples=50)
def test_a_pool_gives_each_text_back(texts):
    pool = StringPool()
    spans = [pool.add_text(text) for text in texts]
    assert ["".join(spanned(pool.pieces, each)) for each in spans] == texts


def test_the_changes_add_up_to_the_final_belief_and_truth():
    memory = Memory(flat("{id: mug_1, ontop: table_1}, {id: pen_1, ontop: table_1}"))
    world = GraphWorld(flat("{id: mug_1, ontop: counter_1}, {id: egg_1, ontop: table_1}"))
    episode, trace = record(Agent(), memory, world)
    believed = parents(step.belief for step in trace.steps)
    true = parents([trace.steps[0].belief, *(step.truth for step in trace.steps)])
    assert believed == {i: memory.scene[i].parent for i in (*memory.scene.assets, "mug_1", "egg_1")}
    assert true == {node.id: node.parent for node in world.scene if node.parent}
    statuses = [s.belief.things["mug_1"].status for s in trace.steps if "mug_1" in s.belief.things]
    assert list(dict.fromkeys(statuses)) == ["unseen", "retracted", "confirmed"]
    assert sum(step.kind in ("acted", "repair") for step in trace.steps) == len(episode.actions)
    assert max(len(step.belief.things) for step in trace.steps[1:]) <= 3
    assert ["kitchen", "hall", "study"] in [step.via for step in trace.steps]


def test_every_prompt_is_kept_and_its_lines_once():
    model = ScriptedModel("nonsense \ud800", "pick_up(mug_1)", "put_on(mug_1, desk_1)", "done")
    _, trace = record(Agent("lookplangraph", model=model), flat())
    calls = [call for step in trace.steps for call in step.calls]
    kept = [["".join(spanned(trace.pieces, spans)) for _, spans in c.messages] for c in calls]
    assert kept == [[message.text for message in request.messages] for request in model.requests]
    assert [call.reply for call in calls] == list(model.replies)
    whole = [*kept, *(request.choices for request in model.requests)]
    assert len("".join(trace.pieces)) < sum(len("".join(texts)) for texts in whole) / 2
    assert "goto(table_1)" in [step.text for step in trace.steps if step.kind == "repair"]


def test_a_look_keeps_its_frame_and_the_questions_about_it():
    class Agreeable(ScriptedModel):
        def probabilities(self, image, questions, options):
            return Answers([[0.9, 0.1] if "Yes" in options else [0, 1] for _ in questions])

    class Photographed(GraphWorld):
        def look(self, asset):
            return Pictures([Image.new("RGB", (2000, 1000))])

    scene = flat("{id: mug_1, ontop: table_1}")
    episode, trace = record(Agent(vision=vision_for(Agreeable("mug"))), scene, Photographed(scene))
    step = next(step for step in trace.steps if step.look)
    assert step.look.pictures == [0] and [read[:2] for read in step.look.read] == [("mug", 1)]
    assert any(call.reply.endswith("Yes (90%)") for call in step.calls)
    assert sum(c.vision for s in trace.steps for c in s.calls) == episode.usage.vlm_calls


def test_a_report_stores_a_shared_scene_and_prompt_once():
    _, trace = record(Agent("lookplangraph", model=ScriptedModel("done")), flat())
    once, twice = ReplayPacker(), ReplayPacker()
    assert [once.add(trace), twice.add(trace), twice.add(trace)] == [0, 0, 1]
    assert once.data() | {"replays": twice.data()["replays"]} == twice.data()
    assert len(twice.data()["replays"][1]) < len(trace.model_dump_json(exclude_defaults=True)) / 3


@pytest.mark.parametrize("written", [0, 0.5, 1])
def test_a_run_cut_short_around_a_trace_resumes_with_one_each(tmp_path, monkeypatch, written):
    tasks = [Task(name, "Move it.", flat(), flat(), GOAL) for name in ("a", "../b", "A")]
    write = folder.write_trace

    def dying(out, name, packed):
        write(out, name, packed[: int(written * len(packed))] if name == "../b" else packed)
        if name == "../b":
            raise SetupError("Killed.")

    with monkeypatch.context() as patch, pytest.raises(SetupError):
        patch.setattr(folder, "write_trace", dying)
        run_benchmark(tasks, tmp_path, GOLD)
    assert [episode.id for episode in folder.read_episodes(tmp_path)] == ["a"]
    run_benchmark(tasks, tmp_path, GOLD)
    assert [read_trace(tmp_path, task.id).id for task in tasks] == ["a", "../b", "A"]
    assert len(list((tmp_path / "traces").iterdir())) == 3
