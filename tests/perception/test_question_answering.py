"""A scripted stand-in shows how answers are weighed."""

import re
from dataclasses import dataclass

from PIL import Image

from lookplangraph.models.base import Answers, Reply
from lookplangraph.models.usage import Usage
from lookplangraph.perception import Query, vision_for


@dataclass
class ScriptedAnswers:
    """Lists `listing` when it is asked what it sees, and answers the rest from `beliefs`."""

    listing: str
    beliefs: dict
    """For each class, the probability of "yes" and the count."""
    name = "scripted"

    def complete(self, request):
        return Reply(self.listing)

    def probabilities(self, image, questions, options):
        def shares(question):
            said = [v for cls, v in self.beliefs.items() if re.search(rf"\b{cls}s?\b", question)]
            yes, count = said[0] if said else (0, 0)
            return [yes, 1 - yes] if "Yes" in options else [o == str(count) for o in options]

        return Answers(list(map(shares, questions)))


def seen(model, pictures=1, **query):
    images = [Image.new("RGB", (8, 8))] * pictures
    return sorted(s.cls for s in vision_for(model).see(images, Query(**query), Usage()))


def test_a_doubtful_yes_needs_the_listing_or_the_map_behind_it():
    doubtful = {"pear": (0.6, 1)}
    assert seen(ScriptedAnswers("", doubtful), wanted=["pear"]) == []
    assert seen(ScriptedAnswers("Pears.", doubtful), wanted=["pear"]) == ["pear"]
    assert seen(ScriptedAnswers("", doubtful), expected=["pear"]) == ["pear"]
    assert seen(ScriptedAnswers("Pears.", {"pear": (0.2, 1)}), expected=["pear"]) == []


def test_unasked_things_are_named_if_portable_and_confirmed():
    model = ScriptedAnswers("Table, pen, fork.", {"table": (1, 1), "pen": (1, 2), "fork": (0.6, 1)})
    assert seen(model) == ["pen", "pen"]
    assert seen(model, wanted=["cup"], only=True) == []


def test_a_thing_is_counted_once_whatever_its_names_and_pictures():
    beliefs = {"fruit": (1, 3), "apple": (1, 2), "burger": (1, 1), "hamburger": (1, 1)}
    found = seen(
        ScriptedAnswers("", beliefs), 2, wanted=["fruit", "hamburger", "burger"], expected=["apple"]
    )
    assert found == ["apple", "apple", "fruit", "hamburger"]
