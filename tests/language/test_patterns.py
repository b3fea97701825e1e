"""The questions and rules that are read without a model."""

import pytest

from lookplangraph.language.patterns import read_by_pattern
from lookplangraph.language.readings import Prohibition, Topic
from lookplangraph.scene.node import State


@pytest.mark.parametrize(
    ("text", "topic", "about", "state"),
    [
        ("Where did I leave my red mug?", Topic.WHERE, "mug[red]", None),
        ("what's left in the fridge", Topic.WHICH, "fridge", None),
        ("Is the TV still on?", Topic.WHETHER, "tv", State.TURNED_ON),
        ("are the lamps turned off now", Topic.WHETHER, "lamps", State.TURNED_OFF),
        ("What are you holding?", Topic.ROBOT, "object", None),
    ],
)
def test_a_stock_question_is_read(house, text, topic, about, state):
    [(read_topic, claim)] = read_by_pattern(text, house).points
    assert (read_topic, str(claim.within or claim.subject), claim.state) == (topic, about, state)


@pytest.mark.parametrize("text", ["Where is the vase? Bring it here.", "Turn the TV on"])
def test_a_request_is_left_to_the_reader(house, text):
    assert read_by_pattern(text, house) is None


def test_a_stock_rule_is_ready_to_keep(house):
    assert isinstance(read_by_pattern("never open the fridge", house), Prohibition)
