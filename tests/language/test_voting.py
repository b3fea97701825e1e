"""When the readings of a sentence are enough to act on."""

import pytest

from lookplangraph.language.grounding.index import SceneIndex
from lookplangraph.language.reader import BAR
from lookplangraph.language.reader.coverage import WordCoverage
from lookplangraph.language.reader.markup import Markup, Utterance
from lookplangraph.language.reader.noun_phrases import NounPhraseParser
from lookplangraph.language.reader.voting import Votes
from lookplangraph.language.readings import Ban, Doubt, Remark, Request
from lookplangraph.scene.goals import Selector, parse_goal


def verdict(scene, *cast):
    votes = Votes(scene)
    for reading, times in cast:
        coverage = WordCoverage(
            Markup(Utterance.DO, [], []), NounPhraseParser(scene), SceneIndex(scene)
        )
        votes.cast(reading, coverage, times)
    return votes.decide(BAR)


def request(goal, *banned):
    return Request(parse_goal(goal), tuple(Ban(("turn_on",), Selector((n,))) for n in banned))


@pytest.mark.slow
def test_a_grave_act_needs_more_of_the_votes(house):
    def needed(goal):
        verdicts = (
            (n, verdict(house, (request(goal), n), (Remark(), 64 - n))) for n in range(1, 65)
        )
        return next(n for n, reading in verdicts if isinstance(reading, Request))

    assert 32 < needed("inside(vase, cabinet)") < needed("inside(vase, trash_can)")


def test_readings_that_would_do_the_same_count_together(house):
    same = [(request(goal), 31) for goal in ("inside(vase, cabinet)", "at(vase_1, cabinet_1)")]
    assert verdict(house, *same, (Remark(), 2)) == request("inside(vase, cabinet)")


def test_rivals_become_the_options_of_a_question(house):
    doubt = verdict(house, (request("holding(vase)"), 5), (request("holding(milk)"), 5))
    assert isinstance(doubt, Doubt)
    assert [doubt.settle(option) for option in doubt.options[:2]] == [
        request("holding(vase)"),
        request("holding(milk)"),
    ]


def test_a_ban_that_only_some_readings_have_is_kept(house):
    most, some = request("hot(potato)", "stove"), request("hot(potato)", "stove", "microwave")
    assert verdict(house, (most, 7), (some, 3)) == some
