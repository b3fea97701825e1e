"""Words whose form misleads: "glasses", "keys", "petri dish"."""

import pytest

from lookplangraph import Agent, GraphWorld
from lookplangraph.formats import scene_from_data
from lookplangraph.language.reader.noun_phrases import NounPhraseParser

pytestmark = pytest.mark.slow


def kitchen(objects):
    data = {
        "format": 1,
        "agent": {"at": "kitchen"},
        "user": {"at": "desk"},
        "places": [{"id": "kitchen"}],
        "assets": [{"id": name, "place": "kitchen"} for name in ("table", "sink", "desk")],
        "objects": [{"id": name, "ontop": "table"} for name in objects.split()],
    }
    return scene_from_data(data, "kitchen")


def run(objects, instruction, unmapped="", **options):
    world = GraphWorld(kitchen(f"{objects} {unmapped}"))
    episode = Agent().run(instruction, kitchen(objects), world, **options)
    return episode, {node.id for node in world.scene.objects() if node.parent != "table"}


@pytest.mark.parametrize(
    ("objects", "instruction"),
    [
        ("glass_1", "Bring me my glasses"),
        ("glass_1 glass_2", "Bring me my glasses"),
        ("glass_1 glass_2", "Bring me a pair of glasses"),
        ("glass_1 glass_2 spectacles_1", "Put the glasses in the sink"),
        ("glasses_1", "Bring me a glass"),
        ("safety_glasses_1", "Bring me a glass"),
        ("glass_1", "Bring me the magnifying glass"),
        ("towel_1", "Bring me a paper towel"),
    ],
)
def test_a_word_that_may_mean_another_thing_is_asked_about(objects, instruction):
    episode, moved = run(objects, instruction)
    assert (episode.outcome, moved) == ("unclear", set())
    assert episode.question


@pytest.mark.parametrize(
    ("objects", "instruction", "meant"),
    [
        ("glass_1 glass_2", "Put the glasses in the sink", "glass_1 glass_2"),
        ("key_1 key_2", "Put the keys on the desk", "key_1 key_2"),
        ("glasses_1 glass_1", "Bring me a glass", "glass_1"),
        ("glasses_1", "Bring me my glasses", "glasses_1"),
        ("eyeglasses_1", "Bring me my glasses", "eyeglasses_1"),
        ("glasses_1 bowl_1", "Put all the dishes in the sink", "bowl_1"),
        ("wine_glass_1 spectacles_1", "Put the wine glasses in the sink", "wine_glass_1"),
    ],
)
def test_where_the_map_leaves_one_sense_just_those_things_move(objects, instruction, meant):
    episode, moved = run(objects, instruction)
    assert (episode.outcome, moved) == ("done", set(meant.split()))


@pytest.mark.parametrize(
    ("offered", "instruction", "hidden"),
    [("glass_1", "Bring me my glasses", "glasses_1"), ("glasses_1", "Bring me a glass", "glass_1")],
)
def test_to_ask_for_another_is_never_to_get_what_was_offered(offered, instruction, hidden):
    def another(question, options):
        return next(option for option in options if option.startswith("another"))

    assert run(offered, instruction, ask=another)[1] == set()
    assert run(offered, instruction, hidden, ask=another)[1] == {hidden}


def test_a_thing_that_is_plural_in_form_is_spoken_of_so():
    episode, _ = run("scissors_1", "Put the scissors on the desk")
    assert episode.message == "Done: the scissors are on the desk."


def test_what_a_thing_holds_keeps_its_name():
    phrase = NounPhraseParser(kitchen("glass_1 glass_2")).parse(["the", "boxes", "of", "glasses"])
    assert phrase.name == ["boxes", "of", "glasses"]


def test_a_name_that_is_not_what_it_ends_in_fetches_no_such_thing():
    assert run("bowl_1", "Bring me a petri dish")[1] == set()
    assert run("glass_1 glass_2", "Bring me the reading glasses")[1] == set()
