"""Over many seeded runs that go wrong in many ways, no id or action syntax reaches a person."""

import random
import re

import pytest
from goal_worlds import random_scene
from random_sites import random_site
from support import flat
from troubled_worlds import faulty_world, troubled

from lookplangraph import Agent
from lookplangraph.agent.questions import answer
from lookplangraph.language.patterns import read_by_pattern
from lookplangraph.memory import Memory
from lookplangraph.scene.messages import plainly
from lookplangraph.scene.wording import in_words

CODE = re.compile(r"\w_\w|\w\(|[\[\]|#]|\?\d")
"""An id, an action or a fact, the syntax of a selector, or a planner's stand-in."""
RULES = ["never give anything to Noor", "never heat mugs", "stay out of the study"]


def said_during(goal, scene_map, world, rules):
    """All that a run says to a person, and how it ends."""
    said, scenes = [], []

    def listen(event):
        if event.type == "began":
            scenes.append(event.memory.scene)
        elif event.type == "understood":
            said.append(f"I'll {event.words}.")
        elif event.type == "acting":
            said.append(f"I {in_words(event.action, scenes[0])}.")
        elif event.type in ("noted", "question", "alarm"):
            said.append(event.text)
        elif event.type in ("refused", "acted") and event.refusal:
            said.append(plainly(event.refusal.message, scenes[0]))

    episode = Agent().run("", scene_map, world, goal=goal, rules=rules, on_event=listen)
    return [*said, episode.message], episode.outcome


def troubled_run(seed):
    dice = random.Random(seed)
    goal, scene_map, truth = troubled(random_scene(dice), dice)
    return said_during(goal, scene_map, faulty_world(truth, dice), dice.sample(RULES, seed % 2))


def site_run(seed):
    (scene, goal), dice = random_site(seed), random.Random(seed)
    for thing in dice.sample(scene.objects(), min(2, len(scene.objects()))):
        scene.remove(thing.id)
    rules = [f"never {dice.choice(scene.domain.site_skills).verb}"] * (seed % 2)
    return said_during(goal, scene, None, rules)


@pytest.mark.parametrize(("run", "count"), [(troubled_run, 120), (site_run, 40)])
def test_nothing_that_is_said_has_an_id_or_action_syntax(run, count):
    outcomes = set()
    for seed in range(count):
        said, outcome = run(seed)
        outcomes.add(outcome)
        for text in said:
            assert not CODE.search(text), (seed, text)
            assert not re.search(r"(?:^|\. )[a-z]|\b(?:the|an?) (?:the|an?)\b", text), (seed, text)
    assert len(outcomes) >= 3


def test_no_answer_has_an_id():
    for seed in range(8):
        dice = random.Random(seed)
        _, scene, _ = troubled(random_scene(dice), dice)
        memory = Memory(scene)
        for node in scene:
            for question in ("where is {}", "what is in {}", "is {} open", "where are you"):
                inquiry = read_by_pattern(question.format(node.id), scene)
                reply = answer(inquiry, memory, look=None)
                assert not CODE.search(reply) and reply[0].isupper(), (seed, reply)


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ("fridge_1 is closed: open it first.", "The fridge is closed: open it first."),
        (
            "milk_1 is out of reach: goto(fridge_1) first.",
            "The milk is out of reach: go to the fridge first.",
        ),
        ("keys_1 is not at desk_1.", "The keys are not at the desk."),
        ("Looked in hall, kitchen, study.", "Looked in the hall, the kitchen and the study."),
        ("The way to study is blocked.", "The way to the study is blocked."),
        ('The rule "never move mug_1" holds.', 'The rule "never move mug_1" holds.'),
        ("pick_up raised KeyError: 'mug_1'", "pick_up raised KeyError: 'mug_1'"),
    ],
)
def test_a_message_for_planners_is_reworded_once(message, said):
    assert plainly(message, flat()) == said
    assert plainly(said, flat()) == said
