"""Matching a draft's words to a scene. The drafts are written in the goal language."""

from dataclasses import replace

import pytest
from outcomes import changes, phrases
from support import scene_from

from lookplangraph import Agent, GraphWorld
from lookplangraph.language.grounding import ground
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.questions import LOOK_FOR_IT
from lookplangraph.language.matcher import similarities
from lookplangraph.language.quantities import quantities
from lookplangraph.language.readings import Doubt, Request
from lookplangraph.language.text import split_words
from lookplangraph.scene.goals import matching, parse_goal

pytestmark = pytest.mark.slow

CLINIC = """\
agent: {at: bay}
places: [{id: bay}]
assets:
  - {id: trolley, place: bay, can: [support]}
  - {id: bed_1, place: bay}
  - {id: bed_2, place: bay}
objects:
  - {id: saline_1, ontop: trolley, attributes: [500 ml]}
  - {id: saline_2, ontop: trolley, attributes: [1000 ml]}
  - {id: hydroxyzine, ontop: trolley}
  - {id: syringe, ontop: trolley, attributes: [new]}
  - {id: gloves, ontop: trolley, attributes: [medium]}
  - {id: dentures, ontop: trolley, attributes: ["Mrs Ali's"]}
  - {id: dressing, ontop: trolley}
  - {id: biscuit, ontop: trolley}
  - {id: pillow, ontop: trolley, source_id: "Pillow|3|0"}
"""


def grounded(draft, scene):
    return ground(Request(parse_goal(draft)), CandidateFinder(scene))


def meant(name, scene):
    """The things that would be picked up at once for a name."""
    reading = grounded(f"holding({name})", scene)
    if isinstance(reading, Doubt):
        return []
    return [node.id for node in matching(reading.goal.terms[0].selector, scene)]


def done(reading, scene):
    """What changes when the goal of a reading is carried out."""
    return changes("", scene, goal=reading.goal)


def found_instead(draft, house, **hidden):
    """What ends in the hand, where the world has one more thing than the map."""
    truth = house.copy()
    truth.put(replace(house["vase_1"], id="hidden_1", **hidden))
    world = GraphWorld(truth)
    Agent().run("", house, world, goal=grounded(draft, house).goal)
    return world.scene.holding


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("inside(milk, refrigerator)", "milk inside fridge"),
        ("inside(carton_of_milk, fridge)", "milk inside fridge"),
        ("inside(all fruit, sink)", "apple inside sink, " * 3 + "banana inside sink"),
        ("open(fridge_door)", "fridge open"),
        ("holding(red_coffee_mug)", "red mug held"),
        ("holding(cup[from sink])", "blue mug held"),
        ("ontop(vase, peter_s_desk)", "vase ontop Peter's desk"),
        ("ontop(vase, peter)", "vase ontop Peter's desk"),
        ("ontop(milk, living_room_table)", "milk ontop coffee_table"),
        ("inside(vase, couch)", "vase ontop sofa"),
        ("inside(milk, its_place)", "milk inside fridge"),
        ("at(all book, its_place)", "book inside bookshelf, book inside bookshelf"),
        ("holding(plate[is clean])", "clean plate held"),
        ("holding(mug_2)", "blue mug held"),
    ],
)
def test_names_are_matched_by_meaning_ability_and_context(house, draft, expected):
    assert done(grounded(draft, house), house) == phrases(expected)


def test_what_is_not_so_yet_is_preferred(house):
    tables = grounded("ontop(spoon, table)", house).options
    assert "coffee table" in tables[0] and not any("dining" in table for table in tables)
    assert done(grounded("turned_on(lamp)", house), house) == ["desk_lamp turned_on"]


@pytest.mark.parametrize(
    "name", ["pear", "orange", "fork", "keys", "stapler", "phone_charger", "cookie"]
)
def test_a_thing_that_the_map_lacks_is_searched_for_not_swapped(house, name):
    assert done(grounded(f"holding({name})", house), house) == []
    assert found_instead(f"holding({name})", house, cls=name) == "hidden_1"


def test_a_colour_or_source_that_the_map_denies_is_kept(house):
    assert (
        found_instead("holding(green_mug)", house, cls="mug", attributes=("green",)) == "hidden_1"
    )
    assert (
        found_instead("holding(book[from sofa])", house, cls="book", parent="sofa_1") == "hidden_1"
    )


def test_a_mere_look_is_passed_over_only_where_one_thing_could_be_meant(house):
    request = grounded("holding(small_banana)", house)
    assert done(request, house) == ["banana held"]
    assert request.remarks == ('The map does not say "small", so I took the one banana that fits.',)
    assert isinstance(grounded("holding(small_apple)", house), Doubt)


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("litre_bag_of_saline", ["saline_2"]),
        ("half_litre_saline", ["saline_1"]),
        ("mrs_ali_s_dentures", ["dentures"]),
        ("pillow_3_0", ["pillow"]),
        ("new_syringe", ["syringe"]),
        ("quarter_litre_saline", []),
        ("hydralazine", []),
        ("used_syringe", []),
        ("large_gloves", []),
        ("mr_jones_s_dentures", []),
        ("ana_s_pillow", []),
        ("sterile_dressing", []),
        ("nut_free_biscuit", []),
    ],
)
def test_values_owners_and_matters_of_safety_match_or_fetch_nothing(name, ids):
    assert meant(name, scene_from(CLINIC)) == ids


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("a litre", 1000),
        ("half a litre", 500),
        ("1,500ml", 1500),
        ("one and a half minutes", 90),
        ("two hundred and twenty five", 225),
        ("a dozen", 12),
    ],
)
def test_a_quantity_is_read_by_value(text, size):
    assert [quantity.size for quantity in quantities(split_words(text))] == [size]


@pytest.mark.parametrize(
    ("draft", "reason"),
    [
        ("ontop(fridge, sofa)", "cannot be moved"),
        ("open(banana)", "no door or lid"),
        ("turned_on(sofa)", "no switch"),
        ("inside(milk, banana)", "Nothing can go"),
    ],
)
def test_the_undoable_is_refused_with_its_reason(house, draft, reason):
    doubt = grounded(draft, house)
    assert doubt.impossible
    assert reason in doubt.message


@pytest.mark.parametrize("draft", ["inside(milk, wardrobe)", "turned_on(tv[from kitchen])"])
def test_furniture_that_is_not_there_is_never_replaced_unasked(house, draft):
    assert isinstance(grounded(draft, house), Doubt)


def test_the_user_is_asked_only_about_unlike_things(house):
    assert done(grounded("holding(apple)", house), house) == ["apple held"]
    doubt = grounded("holding(mug)", house)
    assert (doubt.message, doubt.options) == (
        "Which mug?",
        ("the red mug on the counter", "the blue mug in the sink"),
    )
    assert done(doubt.settle(doubt.options[1]), house) == ["blue mug held"]
    assert done(doubt.either(), house) in (["red mug held"], ["blue mug held"])


def test_a_like_name_is_only_offered():
    doubt = grounded("holding(hydralazine)", scene_from(CLINIC))
    assert "the hydroxyzine on the trolley" in doubt.options
    assert done(doubt.settle(LOOK_FOR_IT), scene_from(CLINIC)) == []


def test_similar_names_score_higher():
    near, far = similarities("trainers", ["running_shoes", "saucepan"])
    assert near > far + 0.1
