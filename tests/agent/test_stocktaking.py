import pytest
from support import flat

from lookplangraph import Agent, GraphWorld, Observation, Pictures, Sighting
from lookplangraph.language.patterns import read_stocktaking
from lookplangraph.language.readings import Doubt, Stocktaking
from lookplangraph.memory import Memory

CHANGED = (
    "{id: bowl_1, ontop: table_1}, {id: apple_1, inside: fridge_1, attributes: [red]}, "
    "{id: milk_1, inside: fridge_1}, {id: keys_1, ontop: counter_1}, "
    "{id: spoon_1, inside: cupboard_1}, {id: pen_1, ontop: desk_1}"
)


@pytest.mark.parametrize(
    ("sentence", "spots"),
    [
        ("Take stock of the kitchen.", ("kitchen",)),
        ("Could you do a stocktake of the study and the fridge, please?", ("study", "fridge_1")),
        ("take an inventory of this room", ("hall",)),
        ("Take stock of the whole site", ()),
        ("take stock please", ()),
    ],
)
def test_it_is_read_with_no_model(sentence, spots):
    assert read_stocktaking(sentence, flat()) == Stocktaking(spots)


def test_other_sentences_and_unknown_rooms_start_no_tour():
    for sentence in "Take the stock to the kitchen.", "Don't take stock of the kitchen.":
        assert read_stocktaking(sentence, flat()) is None
    doubt = read_stocktaking("Take stock of the kitchn", flat())
    assert isinstance(doubt, Doubt) and doubt.message.endswith("Did you mean kitchen?")


def test_a_tour_reports_the_changes_in_its_room_and_leaves_all_as_it_was():
    world, memory = GraphWorld(flat(CHANGED)), Memory(flat())
    before = [(node.parent, node.closed) for node in world.scene]
    episode = Agent().run("Take stock of the kitchen.", memory, world)
    assert episode.answer.splitlines() == [
        "I looked at 5 pieces of furniture.",
        "New: a spoon in the cupboard.",
        "Moved: the apple is in the fridge, not in the bowl; the keys turned up on the counter.",
        "Missing: the mug, which was on the table.",
    ]
    assert [(node.parent, node.closed) for node in world.scene] == before
    assert "study" not in world.trail
    assert memory.scene["apple_1"].parent == "fridge_1"


def test_what_could_not_be_reached_or_seen_is_not_called_missing():
    class Dark(GraphWorld):
        def look(self, asset):
            return Pictures() if asset.id == "table_1" else super().look(asset)

    rules = ["stay out of the study", "never open the fridge"]
    episode = Agent().run("Take stock.", flat(), Dark(flat()), rules=rules)
    assert "Missing" not in episode.answer and episode.outcome != "done"
    for line in "not reach the desk.", "not open the fridge.", "not see the table.":
        assert line in episode.answer


def test_a_thing_that_a_camera_misses_once_gets_a_second_look():
    shown = iter([()])

    class Blinking(GraphWorld):
        def look(self, asset):
            return Observation(next(shown, (Sighting("mug"),)))

    scene = flat("{id: mug_1, ontop: table_1}")
    episode = Agent().run("Take stock of the table.", scene, Blinking(scene))
    assert episode.answer.endswith("Nothing there is new, moved or missing.")
