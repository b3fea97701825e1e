"""The route through a language model. The replies are scripted: these are tests of its faults."""

import subprocess
import sys
from dataclasses import replace

import pytest

from lookplangraph.language import NotUnderstoodError, understand
from lookplangraph.language.prompted import opening, read_reply
from lookplangraph.models.base import Reply
from lookplangraph.scene.goals import parse_goal


class Scripted:
    name = "scripted"

    def __init__(self, *replies):
        self.replies, self.requests = list(replies), []

    def complete(self, request):
        self.requests.append(request)
        return Reply(self.replies.pop(0))


@pytest.mark.parametrize(
    "reply",
    [
        "hot(egg); holding(egg)",
        "```text\nhot(egg);\nholding(egg)\n```",
        "**Goal:** `hot(egg); holding(egg)`.",
        "<think>heat(egg)</think>\n- hot(egg)\n- holding(egg)\nI hope that helps!",
    ],
)
def test_a_goal_is_found_in_the_usual_wrappings(reply):
    assert read_reply(reply) == parse_goal("hot(egg); holding(egg)")


def test_every_example_in_the_prompt_can_be_read():
    answers = [message.text for message in opening() if message.role == "assistant"]
    goals = [read_reply(answer) for answer in answers if not answer.startswith("impossible")]
    assert len(goals) == len(answers) - 1


def test_a_good_reply_takes_one_call_and_a_bad_one_gets_one_repair(house):
    model = Scripted("cold(milk)")
    assert str(understand("chill the milk", house, model)) == "cold(milk)"
    assert len(model.requests) == 1
    model = Scripted("chill(milk)", "cold(milk)")
    assert str(understand("chill the milk", house, model)) == "cold(milk)"
    assert "chill" in model.requests[1].messages[-1].text
    with pytest.raises(NotUnderstoodError, match="did not reply with a goal"):
        understand("chill the milk", house, Scripted("Sure!", "", "cold(milk)"))


@pytest.mark.parametrize(("word", "impossible"), [("impossible", True), ("Unclear", False)])
def test_a_models_refusal_reaches_the_user_as_plain_text(house, word, impossible):
    with pytest.raises(NotUnderstoodError) as refusal:
        understand("fly", house, Scripted(f"{word}: \x1bit has no wings"))
    assert (str(refusal.value), refusal.value.impossible) == ("It has no wings.", impossible)


def test_the_prompt_does_not_grow_with_the_building(house):
    sizes = []
    for count in (10, 2000):
        for number in range(count):
            house.put(replace(house["mug_1"], id=f"mug_{number + 10}", attributes=(f"x{number}",)))
        model = Scripted("delivered(mug[red])")
        understand("bring me the red mug", house, model)
        sizes.append(sum(len(message.text) for message in model.requests[0].messages))
    assert sizes[0] == sizes[1] < 1800


def test_a_remote_model_needs_no_torch():
    script = """
import sys
sys.modules["torch"] = None
from lookplangraph.formats import scene_from_data
from lookplangraph.language import understand
from lookplangraph.models.base import Reply
class Remote:
    def complete(self, request):
        return Reply("inside(zither, refrigerator)")
data = {"format": 1, "agent": {"at": "hall"}, "places": [{"id": "hall"}],
        "assets": [{"id": "fridge_1", "place": "hall"}], "objects": [{"id": "milk_1"}]}
print(understand("chill the zither", scene_from_data(data, "test"), Remote()))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.strip() == "inside(zither, fridge)", run.stderr
