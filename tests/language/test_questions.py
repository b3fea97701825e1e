import pytest

from lookplangraph.language.questions import Question, Topic, read_question
from lookplangraph.scene.node import State


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Where did I leave my red mug?", Question(Topic.PLACE, "red_mug", None)),
        ("what's left in the fridge", Question(Topic.CONTENTS, "fridge", None)),
        ("Is the TV still on?", Question(Topic.STATE, "tv", State.TURNED_ON)),
        ("are the lamps turned off now", Question(Topic.STATE, "lamps", State.TURNED_OFF)),
        ("What are you holding?", Question(Topic.HAND, "", None)),
        ("Where are my glasses? Bring them here.", None),
        ("Turn the TV on", None),
    ],
)
def test_a_question_is_told_from_a_request(text, question):
    assert read_question(text) == question
