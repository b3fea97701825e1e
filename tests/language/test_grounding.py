"""Matching a draft's words to a scene. The drafts are written as a model would reply."""

import pytest

from lookplangraph.language import NotUnderstoodError, similarities
from lookplangraph.language.draft import Draft
from lookplangraph.language.grounding import ground
from lookplangraph.language.prompted import read_reply


def grounded(reply, scene, ask=None):
    return str(ground(Draft(read_reply(reply)), scene, ask))


@pytest.mark.parametrize(
    ("draft", "goal"),
    [
        ("inside(milk, refrigerator)", "inside(milk, fridge)"),
        ("inside(bananna, fridge)", "inside(banana, fridge)"),
        ("inside(carton_of_milk, fridge)", "inside(milk, fridge)"),
        ("inside(all fruit, fridge)", "inside(all fruit, fridge)"),
        ("open(fridge_door)", "open(fridge)"),
        ("holding(red_coffee_mug)", "holding(mug[red])"),
        ("holding(cup[from sink])", "holding(mug[from sink])"),
        ("holding(mug[not red])", "holding(mug[not mug_1])"),
        ("ontop(vase, peter_s_desk)", "ontop(vase, desk[peter])"),
        ("ontop(vase, peter)", "ontop(vase, desk[peter])"),
        ("ontop(milk, living_room_table)", "ontop(milk, coffee_table)"),
        ("ontop(milk, table[with vase])", "ontop(milk, coffee_table)"),
        ("inside(vase, couch)", "at(vase, sofa)"),
        ("inside(milk, its_place)", "inside(milk, fridge)"),
        ("at(book, its_place)", "inside(book, bookshelf)"),
        ("holding(plate[is clean])", "holding(plate[is clean])"),
        ("holding(bowl[is clean])", "clean(bowl); holding(bowl)"),
        ("holding(mug_2)", "holding(mug_2)"),
    ],
)
def test_names_are_matched_by_meaning_ability_and_context(house, draft, goal):
    assert grounded(draft, house) == goal


def test_what_is_not_so_yet_is_preferred(house):
    assert grounded("ontop(spoon, table)", house) == "ontop(spoon, coffee_table)"
    assert grounded("turned_on(lamp)", house) == "turned_on(desk_lamp)"


@pytest.mark.parametrize(
    "name", ["pear", "orange", "fork", "keys", "stapler", "phone_charger", "cookie"]
)
def test_a_thing_that_the_map_lacks_is_searched_for_not_swapped(house, name):
    assert grounded(f"holding({name})", house) == f"holding({name})"


def test_a_colour_or_source_that_the_map_denies_is_kept(house):
    assert grounded("holding(green_mug)", house) == "holding(mug[green])"
    assert grounded("holding(book[from sofa])", house) == "holding(book[from sofa])"


def test_a_word_that_the_map_cannot_confirm_is_dropped(house):
    assert grounded("holding(small_green_apple)", house) == "holding(apple)"


@pytest.mark.parametrize(
    ("draft", "reason"),
    [
        ("ontop(fridge, sofa)", "cannot be moved"),
        ("open(banana)", "no door or lid"),
        ("turned_on(sofa)", "no switch"),
        ("inside(milk, banana)", "Nothing can go"),
        ("inside(milk, wardrobe)", "no wardrobe"),
        ("turned_on(tv[from kitchen])", "no tv in the kitchen"),
    ],
)
def test_the_undoable_is_refused_with_its_reason(house, draft, reason):
    with pytest.raises(NotUnderstoodError, match=reason) as refusal:
        grounded(draft, house)
    assert refusal.value.impossible


def test_the_user_is_asked_only_about_unlike_things(house):
    asked = []

    def ask(question, options):
        asked.append((question, list(options)))
        return options[1]

    assert grounded("holding(apple)", house, ask) == "holding(apple)"
    assert grounded("holding(mug)", house, ask) == "holding(mug_2)"
    assert asked == [("Which mug?", ["red mug", "blue mug"])]
    assert grounded("holding(mug)", house, lambda question, options: None) == "holding(mug)"


def test_similar_names_score_higher():
    near, far = similarities("trainers", ["running_shoes", "saucepan"])
    assert near > far + 0.1
