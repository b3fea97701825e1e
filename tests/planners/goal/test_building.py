"""Doors, people, and a building that is not as it was mapped."""

import pytest
from cafe import Unobservant, cafe, errand

from lookplangraph import GraphWorld
from lookplangraph.scene.node import State

LOCKED = ("between: [hall, kitchen]}", "between: [hall, kitchen], states: [locked]}")
HATCH_LOCKED = ("states: [closed]", "states: [locked]")
either_robot = pytest.mark.parametrize("world", [GraphWorld, Unobservant])


def blocked(scene, a, b):
    scene.floor = scene.floor.without(a, b)
    return scene


def test_a_closed_door_is_opened_and_shut_again():
    episode, steps = errand("near(counter)")
    assert episode.outcome == "done"
    assert steps == ["open(kitchen_door)", "goto(kitchen)", "close(kitchen_door)", "goto(counter)"]


@either_robot
def test_a_door_that_is_found_shut_is_left_shut(world):
    episode, steps = errand("holding(jug)", cafe(), cafe("[open]", "[closed]"), world=world)
    assert episode.success
    assert steps[:4] == ["goto(shelf)!", "open(store_door)", "goto(store)", "close(store_door)"]


@either_robot
@pytest.mark.parametrize("mapped", [(), LOCKED])
def test_a_locked_door_is_gone_round(world, mapped):
    episode, steps = errand("holding(scissors)", cafe(*mapped), cafe(*LOCKED), world=world)
    assert (episode.outcome, episode.success) == ("done", True)
    assert "open(hatch)" in steps
    assert ("open(kitchen_door)!" in steps) == (not mapped)


def test_with_no_way_round_the_locked_door_is_named():
    sealed = cafe(*LOCKED, *HATCH_LOCKED)
    episode, steps = errand("near(counter)", sealed)
    assert (episode.outcome, steps) == ("impossible", [])
    assert "kitchen door is locked" in episode.message
    episode, _ = errand("near(counter)", cafe(), sealed)
    assert episode.outcome == "gave_up"
    assert "I found the hatch locked" in episode.message


def test_a_lock_is_undone_by_a_skill_of_the_site():
    unlock = """\
    unlock:
      takes: {door: {class: door}, key: {class: key}}
      needs: holding(key); near(door)
      gives: unlocked(door)
places:
"""
    key = ("objects:\n", "objects:\n  - {id: key, ontop: shelf}\n")
    episode, steps = errand(
        "holding(scissors)", cafe(*LOCKED, *HATCH_LOCKED, "places:\n", unlock, *key)
    )
    assert (episode.outcome, episode.success) == ("done", True)
    assert "unlock(kitchen_door, key)" in steps
    assert "The kitchen door is left unlocked" in episode.message


def test_a_new_way_is_found_when_the_mapped_one_is_blocked():
    truth = blocked(cafe(), "hall", "store")
    truth.floor = truth.floor.with_way("kitchen", "store")
    episode, _ = errand("ontop(cup, shelf)", cafe(), truth)
    assert (episode.outcome, episode.success) == ("done", True)


@either_robot
def test_a_blocked_way_is_not_gone_round_through_a_forbidden_room(world):
    truth = world(blocked(cafe(), "hall", "lounge"))
    episode, _ = errand("holding(cup)", world=lambda _: truth, rules=["stay out of the kitchen"])
    assert episode.outcome == "gave_up"
    assert "between the hall and the lounge blocked" in episode.message
    assert "kitchen" not in truth.trail


@either_robot
def test_furniture_that_has_moved_is_looked_for(world):
    truth = cafe("table, place: lounge", "table, place: kitchen")
    episode, steps = errand("ontop(jug, table)", cafe(), truth, world=world)
    assert (episode.outcome, episode.success) == ("done", True)
    assert "goto(table)!" in steps


@either_robot
def test_a_thing_is_not_put_in_another_room_because_its_furniture_went_there(world):
    truth = cafe("shelf, place: store", "shelf, place: lounge")
    episode, _ = errand("at(cup, store)", cafe(), truth, world=world)
    assert episode.outcome == "gave_up"
    assert "the shelf in the wrong room" in episode.message


def test_furniture_that_the_map_lacks_is_found_by_a_robot_that_notices_it():
    truth = cafe("assets:\n", "assets:\n  - {id: sofa, place: kitchen}\n")
    assert errand("ontop(jug, sofa)", cafe(), truth)[0].success
    episode, steps = errand("ontop(jug, sofa)", cafe(), truth, world=Unobservant)
    assert (episode.outcome, steps) == ("not_found", ["goto(hall)"])


@either_robot
@pytest.mark.parametrize("spot", ["lounge", "store", "counter"])
def test_a_person_is_found_wherever_they_are(world, spot):
    truth = cafe("noor, at: lounge", f"noor, at: {spot}")
    episode, steps = errand("at(jug, nurse)", cafe(), truth, world=world)
    assert (episode.outcome, episode.success) == ("done", True)
    assert steps[-1] == "hand_over(jug, noor)"


@either_robot
def test_a_person_who_has_left_is_not_found(world):
    truth = cafe("user: {at: noor}\n", "", "id: noor", "id: sam")
    episode, _ = errand("at(jug, noor)", cafe(), truth, world=world)
    assert episode.outcome == "not_found"
    assert "in the hall, the kitchen, the lounge and the store" in episode.message


def test_a_robot_that_cannot_tell_who_is_there_does_not_claim_to_be_with_them():
    truth = cafe("noor, at: lounge", "noor, at: store")
    assert errand("near(noor)", cafe(), truth)[0].success
    assert errand("near(noor)", cafe(), truth, world=Unobservant)[0].outcome == "gave_up"


def test_a_door_that_the_goal_wants_open_stays_open():
    world = GraphWorld(cafe())
    episode, _ = errand("open(kitchen_door); holding(scissors)", world=lambda _: world)
    assert episode.success
    assert State.OPEN in world.scene["kitchen_door"].states
