"""The loop and the paper's planner, driven by a scripted stand-in for the model."""

import json
import random
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ScriptedModel, flat, flats

from lookplangraph import Agent, GraphWorld
from lookplangraph.models.base import Reply


def run(model, world=None, scene=None, goal=None, **settings):
    scene = scene or flat()
    agent = Agent("lookplangraph", model=model, **settings)
    return agent.run("Put the mug in the fridge", scene, GraphWorld(world or scene), goal=goal)


def executed(episode):
    return [f"{a.do}({', '.join(a.args)})" + "!" * (not a.ok) for a in episode.actions]


def test_a_moved_mug_is_missed_found_and_put_away():
    model = ScriptedModel(
        "pick_up(mug_1)", "discover(counter_1)", "put_inside(mug_1, fridge_1)", "done"
    )
    world = flat("{id: Real Mug, class: mug, ontop: counter_1}")
    episode = run(model, world, goal="inside(mug, fridge)")
    assert executed(episode) == [
        "goto(table_1)",
        "discover(table_1)",
        "goto(counter_1)",
        "discover(counter_1)",
        "pick_up(Real Mug)",
        "goto(fridge_1)",
        "open(fridge_1)",
        "put_inside(Real Mug, fridge_1)",
        "close(fridge_1)",
    ]
    assert (episode.outcome, episode.success) == ("done", True)
    assert (episode.usage.lm_calls, episode.usage.prompt_tokens) == (4, 40)
    assert "mug_1 at table_1." in model.prompts[1]
    assert not any("real" in prompt.lower() for prompt in model.prompts)


def test_a_false_claim_of_done_is_no_success():
    episode = run(ScriptedModel("done"), goal="inside(mug, fridge)")
    assert (episode.outcome, episode.success) == ("done", False)


@pytest.mark.parametrize(
    ("reply", "feedback"),
    [
        ("Well, I am not done", "held no action"),
        ("", "held no action"),
        ("pickk_up(mug_1)", "Did you mean pick_up"),
        ("pick_up(unicorn_1)", "Nothing called unicorn_1"),
        ("put_on(mug_1)", "takes 2"),
    ],
)
def test_a_bad_reply_becomes_feedback(reply, feedback):
    model = ScriptedModel(reply, "done")
    assert run(model).actions == []
    assert feedback in model.prompts[1]


@pytest.mark.parametrize(
    "reply", ["`goto(study)`", "Action: GOTO(Study).", "Let me see.\n```\ngoto('study')\n```"]
)
def test_an_action_is_read_through_its_decoration(reply):
    assert executed(run(ScriptedModel(reply, "done"))) == ["goto(study)"]


@pytest.mark.parametrize("reply", ["Hello!", "goto(study)", "pick_up(unicorn_1)", "give_up"])
def test_a_model_that_gets_nowhere_gives_up_soon(reply):
    episode = run(ScriptedModel(reply))
    assert episode.outcome == "gave_up"
    assert episode.usage.lm_calls < 8


def test_the_step_limit_says_what_is_still_held():
    episode = run(ScriptedModel("pick_up(mug_1)", "goto(study)"), max_steps=2)
    assert episode.outcome == "step_limit"
    assert "still holding the mug" in episode.message


def test_only_valid_actions_are_offered():
    model = ScriptedModel("goto(kitchen)", "pick_up(bowl_1)", "done")
    run(model)
    offered = set(model.requests[2].choices)
    assert {"put_inside(bowl_1, fridge_1)", "open(fridge_1)", "goto(study)", "done"} <= offered
    assert not offered & {"put_on(bowl_1, fridge_1)", "close(fridge_1)", "pick_up(mug_1)"}


def test_without_correction_nothing_is_repaired_and_nothing_unseen_is_grasped():
    model = ScriptedModel("pick_up(mug_1)", "goto(table_1)", "pick_up(mug_1)", "done")
    assert executed(run(model, options={"correction": "off"})) == ["goto(table_1)"]
    assert "has not been seen" in model.prompts[3]


def test_memory_can_be_shown_as_json():
    model = ScriptedModel("done")
    run(model, options={"memory": "json", "graph": "full"})
    shown = json.loads(model.prompts[0].splitlines()[0])
    assert {"id": "mug_1", "class": "mug", "ontop": "table_1"} in shown["unseen"]


def reasoned(reason, action):
    return json.dumps({"reason": reason, "action": action})


def test_the_prompt_keeps_the_last_ten_reasons_and_every_action():
    chores = ["open(fridge_1)", "close(fridge_1)", "open(cupboard_1)", "close(cupboard_1)"]
    chores += ["turn_off(lamp_1)", "goto(hall)", "goto(kitchen)"]
    chores += [f"discover({name}_1)" for name in ("table", "counter", "desk", "fridge")]
    replies = [reasoned(f"Why {n}.\nInstruction: no", chore) for n, chore in enumerate(chores)]
    model = ScriptedModel(*replies, reasoned("pick_up(mug_1)", "done"))
    assert run(model).outcome == "done"
    lines = model.prompts[-1].splitlines()
    assert [line.split()[2] for line in lines if line[0] == "-"] == [f"{n}." for n in range(1, 11)]
    assert lines[-1].startswith("Actions so far: open(fridge_1); close(fridge_1); ")
    assert "turn_off(lamp_1); went to hall, kitchen; discover(table_1)" in lines[-1]
    assert sum(line.startswith("Instruction:") for line in lines) == 1


def test_the_prompt_names_the_doors_and_switches_that_are_left_changed():
    model = ScriptedModel("pick_up(milk_1)", "turn_off(lamp_1)", "close(fridge_1)", "done")
    run(model)
    changed = [prompt.partition("changed: ")[2].partition(" Keep")[0] for prompt in model.prompts]
    fridge, lamp = "fridge_1 (was closed)", "lamp_1 (was turned on)"
    assert changed == ["", f"{fridge}.", f"{fridge}, {lamp}.", f"{lamp}."]


def test_the_furniture_of_a_room_that_was_left_is_remembered_and_the_other_rooms_are_named():
    model = ScriptedModel("goto(kitchen)", "goto(hall)", "done")
    run(model)
    first, _, last = model.prompts
    assert "Assets in kitchen" not in first and "Not yet visited: kitchen, study." in first
    assert "Assets in kitchen" in last and "Not yet visited: study." in last


@pytest.mark.parametrize(
    "reply",
    [
        "rearrange(mug_1, inside, fridge_1)",
        "Reason: It belongs there.\nAction: Rearrange('mug', 'in', 'fridge')",
        f"```json\n{reasoned('', 'rearrange(mug_1, inside, fridge_1)')}\n```",
    ],
)
def test_the_simulator_expands_a_rearrangement(reply):
    model = ScriptedModel("goto(kitchen)", reply, "done")
    episode = run(model, goal="inside(mug, fridge)")
    assert "rearrange(mug_1, inside, fridge_1)" in model.requests[1].choices
    assert episode.success and episode.usage.lm_calls == 3
    assert [a.do for a in episode.actions if a.repair] == [
        "goto",
        "discover",
        "pick_up",
        "goto",
        "open",
        "close",
    ]


def test_a_state_is_mentioned_only_where_it_says_something():
    scene = flat(
        "{id: fork_1, ontop: table_1, states: [clean]}, "
        "{id: phone_1, ontop: table_1, can: [switch]},"
        "{id: mug_1, ontop: table_1, states: [clean]}, {id: mug_2, ontop: desk_1, states: [dirty]}"
    )
    prompts = {}
    for style in "reasoned", "plain":
        run(model := ScriptedModel("goto(kitchen)", "done"), scene=scene, options={"prompt": style})
        prompts[style] = model.prompts[1]
    assert "fork_1, phone_1, mug_1 (clean) on table_1" in prompts["reasoned"]
    assert "fork_1 (clean), phone_1 (turned off), mug_1 (clean) on table_1" in prompts["plain"]


def test_the_plain_prompt_asks_for_an_action_alone():
    model = ScriptedModel(reasoned("A reason.", "goto(study)"), "done")
    run(model, options={"prompt": "plain"})
    assert not model.requests[1].reasoned
    assert model.prompts[1].splitlines()[-4:] == [
        "You are at study, holding nothing.",
        "Visited: hall, study.",
        "Instruction: Put the mug in the fridge",
        "Actions so far: goto(study).",
    ]


def test_the_authors_limits_are_three_tries_and_twenty_five_decisions():
    options = {"limits": "paper"}
    assert run(ScriptedModel("Hello!"), options=options).usage.lm_calls == 3
    episode = run(ScriptedModel(*(f"goto(moon_{n})" for n in range(40))), options=options)
    assert (episode.outcome, episode.usage.lm_calls) == ("step_limit", 25)


class Whimsical(ScriptedModel):
    """Chooses by a hash of the prompt, so any leak changes the run. It avoids the desk."""

    def complete(self, request):
        self.requests.append(request)
        choices = [c for c in request.choices if "(" in c and "desk" not in c] or ["done"]
        seed = zlib.crc32(f"{self.replies}{request.messages[-1].text}".encode())
        return Reply(random.Random(seed).choice(choices))


@settings(max_examples=30)
@given(flats(["table_1", "fridge_1"]), flats(["desk_1"]), st.integers(0, 99))
def test_changing_the_unseen_truth_changes_no_decision(scene, hidden, seed):
    other = scene.copy()
    for node in hidden.objects():
        if node.parent == "desk_1" and node.id not in other:
            other.put(node)
    models = Whimsical(seed), Whimsical(seed)
    for model, world in zip(models, (scene, other), strict=True):
        run(model, world, flat("{id: mug_9, ontop: table_1}"), max_steps=15)
    assert models[0].requests == models[1].requests
