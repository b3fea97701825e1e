"""`done` and the owner's rules, judged on the true world."""

from collections import Counter
from dataclasses import replace

import pytest
from cafe import Unobservant, cafe, errand
from goal_worlds import cases
from support import flat, scene_from
from troubled_worlds import faulty_world, random_rule, troubled

from lookplangraph import Agent, GraphWorld, Observation
from lookplangraph.environments.base import Execution
from lookplangraph.memory import Memory
from lookplangraph.scene.goals import Predicate
from lookplangraph.scene.node import State
from lookplangraph.scene.simulator import Cause, Refusal


class Listing(GraphWorld):
    """Its detector lists what is there, and says nothing of states."""

    def look(self, asset):
        full = super().look(asset)
        bare = tuple(replace(sighting, states=frozenset()) for sighting in full.sightings)
        return replace(full, sightings=bare, states=frozenset(), exact=False)


@pytest.mark.parametrize("goal", ["turned_off(lamp)", "turned_off(all lamp[is turned_on])"])
def test_a_switch_that_cannot_be_seen_is_worked_anyway(goal):
    hopeful = flat()
    hopeful.gain("lamp_1", State.TURNED_OFF)
    episode, steps = errand(goal, hopeful, flat(), world=Listing)
    assert (episode.outcome, episode.success) == ("done", True)
    assert "turn_off(lamp_1)" in steps


def test_what_only_the_map_calls_hot_is_heated():
    hopeful = flat("{id: mug_1, ontop: table_1, states: [hot]}")
    episode, _ = errand("hot(mug)", hopeful, flat(), world=Listing)
    assert (episode.outcome, episode.success) == ("done", True)


@pytest.mark.parametrize(
    ("goal", "doubt"),
    [
        ("clean(mug)", "that the mug is clean"),
        ("ontop(mug[is clean], desk)", "whether the mug was clean"),
    ],
)
def test_a_state_that_can_be_neither_seen_nor_made_is_not_claimed(goal, doubt):
    scene = flat("{id: mug_1, ontop: table_1, states: [clean]}")
    assert errand(goal, scene)[0].outcome == "done"
    episode, _ = errand(goal, scene, world=Listing)
    assert episode.outcome == "gave_up"
    assert f"could not confirm {doubt}" in episode.message


def test_all_is_not_done_while_a_mapped_member_is_missing():
    both = flat("{id: book_1, ontop: table_1}, {id: book_2, ontop: counter_1}")
    episode, _ = errand("ontop(all book, desk)", both, flat("{id: book_1, ontop: table_1}"))
    assert episode.outcome == "not_found"
    assert "I could not find a book" in episode.message


def test_all_is_not_done_if_some_place_could_not_be_searched():
    truth = flat("{id: book_1, ontop: table_1}, {id: book_2, inside: cupboard_1}")
    mapped = flat("{id: book_1, ontop: table_1}")
    assert errand("ontop(all book, desk)", mapped, truth)[0].success
    episode, _ = errand("ontop(all book, desk)", mapped, truth, rules=["never open the cupboard"])
    assert episode.outcome == "not_found"
    assert "could not search the cupboard, so there may be more books" in episode.message


def test_none_looks_round_a_room_that_the_map_calls_empty():
    truth = flat("{id: apple_1, ontop: desk_1}")
    truth.locate("desk_1", "hall")
    episode, _ = errand("not at(apple, hall)", flat("{id: apple_1, ontop: desk_1}"), truth)
    assert (episode.outcome, episode.success) == ("done", True)


def test_all_opens_a_door_that_only_the_map_calls_open():
    truth = flat("{id: book_1, ontop: table_1}, {id: book_2, inside: cupboard_1}")
    mapped = flat("{id: book_1, ontop: table_1}")
    mapped.gain("cupboard_1", State.OPEN)
    episode, _ = errand("ontop(all book, desk)", mapped, truth, world=Listing)
    assert (episode.outcome, episode.success) == ("done", True)


@pytest.mark.parametrize("states", ["[]", "[clean]"])
def test_a_thing_that_the_robot_brought_is_not_counted_again_as_a_mapped_one(states):
    one = f"{{id: vase_1, ontop: table_1, states: {states}}}"
    mapped = flat(f"{one}, {{id: vase_2, ontop: desk_1}}")
    episode, _ = errand("ontop(2 vase, desk)", mapped, flat(one), world=Listing)
    assert episode.outcome == "not_found"
    assert "only one vase" in episode.message


def test_a_thing_that_cannot_be_seen_where_it_is_mapped_is_sought_elsewhere():
    class BlindAtTheTable(GraphWorld):
        def look(self, asset):
            return Observation(miss_rate=1.0) if asset.id == "table_1" else super().look(asset)

    truth = flat("{id: mug_1, ontop: desk_1}")
    assert errand("holding(mug)", flat(), truth, world=BlindAtTheTable)[0].success


@pytest.mark.parametrize(
    ("goal", "opening"),
    [
        ("inside(milk, fridge); closed(fridge)", "There was nothing to do"),
        ("turned_on(lamp)", "There was nothing to do"),
        ("near(hall)", "There was nothing to do"),
        ("near(desk)", "Done"),
        ("open(fridge)", "Done"),
        ("open(fridge) then closed(fridge)", "Done"),
        ("ontop(milk, table)", "Done"),
    ],
)
def test_a_goal_that_already_holds_is_not_reported_as_work(goal, opening):
    episode, _ = errand(goal, flat())
    assert (episode.outcome, episode.message.partition(":")[0]) == ("done", opening)


def test_a_guess_at_where_a_person_is_does_not_stay_in_memory():
    scene = cafe("{id: noor, at: lounge,", "{id: noor,")
    for steps in range(1, 12):
        memory = Memory(scene)
        Agent(max_steps=steps).run("", memory, Unobservant(cafe()), goal="at(scissors, noor)")
        assert memory.scene["noor"].at is None or memory.evident(Predicate.NEAR, "noor")


def test_a_thing_mapped_in_a_forbidden_room_is_looked_for_elsewhere():
    mapped, rules = flat("{id: keys_1, ontop: desk_1}"), ["stay out of the study"]
    assert errand("holding(keys)", mapped, flat("{id: keys_1, ontop: table_1}"), rules=rules)[
        0
    ].success
    episode, _ = errand("holding(keys)", mapped, rules=rules)
    assert episode.outcome == "impossible"
    assert "keeps me out of the study" in episode.message


def test_a_rule_holds_for_what_stands_in_the_oven():
    scene = flat("{id: bowl_1, inside: microwave_1}, {id: mug_1, ontop: table_1}")
    episode, steps = errand(
        "inside(mug, bowl)", scene, rules=["never put anything in the microwave"]
    )
    assert (episode.outcome, steps) == ("impossible", [])


def test_a_rule_protects_what_is_shut_away_where_the_map_lacks_it():
    mapped, rules = flat("{id: box_1, ontop: table_1}, {id: knife_1}"), ["never move the knife"]
    truth = flat("{id: box_1, ontop: table_1}, {id: knife_1, inside: box_1}")
    episode, steps = errand("ontop(box, desk)", mapped, truth, rules=rules)
    assert episode.outcome != "done" and "pick_up(box_1)" not in steps
    without_it = flat("{id: box_1, ontop: table_1}")
    assert errand("ontop(box, desk)", mapped, without_it, rules=rules)[0].success


def test_what_a_rule_protects_is_taken_out_before_an_appliance_starts():
    truth, rules = flat("{id: egg_1, inside: microwave_1}"), ["never heat the egg"]
    episode, steps = errand("turned_on(microwave)", flat("{id: egg_1}"), truth, rules=rules)
    assert episode.success
    assert steps.index("pick_up(egg_1)") < steps.index("turn_on(microwave_1)") == len(steps) - 1


@pytest.mark.parametrize(
    ("rule", "goal"),
    [("never hand over the knife", "at(box, noor)"), ("never heat the knife", "ontop(box, stove)")],
)
def test_what_a_rule_protects_is_taken_out_of_a_load(rule, goal):
    def kitchen(knife):
        return scene_from(f"""
            agent: {{at: kitchen}}
            places: [kitchen]
            people: [{{id: noor, at: kitchen}}]
            assets:
              - {{id: table_1, place: kitchen}}
              - {{id: stove_1, place: kitchen, states: [turned_on]}}
            objects: [{{id: box_1, ontop: table_1}}, {{id: knife_1, {knife}}}]
        """)

    episode, steps = errand(goal, kitchen(""), kitchen("inside: box_1"), rules=[rule])
    assert episode.success and steps.index("pick_up(knife_1)") < steps.index("pick_up(box_1)")
    assert errand(goal, kitchen(""), kitchen("ontop: table_1"), rules=[rule])[0].success


def test_one_look_by_a_fallible_camera_does_not_clear_a_box_of_what_a_rule_protects():
    class MissesTwice(GraphWorld):
        misses = 2

        def look(self, asset):
            full = replace(super().look(asset), miss_rate=0.25, exact=False)
            if self.scene["box_1"].closed or not self.misses:
                return full
            self.misses -= 1
            return replace(full, sightings=tuple(replace(s, contents=()) for s in full.sightings))

    mapped = flat("{id: box_1, ontop: table_1}, {id: knife_1}")
    truth = flat("{id: box_1, ontop: table_1}, {id: knife_1, inside: box_1}")
    rules = ["never move the knife"]
    episode, steps = errand("ontop(box, desk)", mapped, truth, world=MissesTwice, rules=rules)
    assert episode.outcome != "done" and "pick_up(box_1)" not in steps


@pytest.mark.parametrize("misses", [(4, 5), (5, 6)])
def test_a_thing_that_was_seen_is_not_ruled_out_by_the_two_misses_that_lose_it(misses):
    class Flickering(GraphWorld):
        looks_at_desk = 0

        def look(self, asset):
            full = replace(super().look(asset), miss_rate=0.25, exact=False)
            if asset.id != "desk_1":
                return full
            self.looks_at_desk += 1
            return replace(full, sightings=()) if self.looks_at_desk in misses else full

    truth = flat("{id: mug_1, ontop: desk_1}, {id: mug_2, ontop: desk_1}")
    episode, _ = errand("at(exactly 1 mug, desk)", flat(""), truth, world=Flickering)
    assert (episode.outcome, episode.success) == ("done", True)


@pytest.mark.parametrize(("room", "outcome"), [("kitchen", "done"), ("study", "not_found")])
@pytest.mark.parametrize("mapped_key", ["", ", {id: key_1}"])
def test_what_turns_up_in_a_moved_box_is_from_where_the_box_was(room, outcome, mapped_key):
    box = "{id: box_1, ontop: table_1}"
    mapped, truth = flat(box + mapped_key), flat(box + ", {id: key_1, inside: box_1}")
    episode, _ = errand(f"ontop(box, desk) then holding(key[from {room}])", mapped, truth)
    assert (episode.outcome, episode.success) == (outcome, outcome == "done")


def test_what_only_the_map_had_in_a_moved_box_is_from_where_it_is_found():
    mapped = flat("{id: box_1, ontop: table_1}, {id: key_1, inside: box_1}")
    truth = flat("{id: box_1, ontop: table_1}, {id: key_1, ontop: desk_1}")
    episode, _ = errand("ontop(box, desk) then holding(key[from kitchen])", mapped, truth)
    assert episode.outcome == "not_found"


def test_a_box_that_the_robot_brought_into_a_room_is_searched_with_the_room():
    box = "{id: box_1, ontop: table_1}"
    truth = flat(box + ", {id: key_1, inside: box_1}")
    episode, _ = errand("ontop(box, desk); not at(key, study)", flat(box), truth)
    assert (episode.outcome, episode.success) == ("done", True)


@pytest.mark.parametrize("mapped_states", ["[]", "[clean]"])
def test_the_world_keeps_two_like_things_apart_whose_states_were_not_seen(mapped_states):
    def table(states):
        return flat(
            f"{{id: bowl_1, ontop: table_1, states: {states}}}, {{id: bowl_2, ontop: table_1}}, "
            "{id: apple_1, ontop: table_1}, {id: apple_2, ontop: table_1}"
        )

    goal = "for pairs apple#1, bowl#2 (at(apple#1, bowl#2))"
    episode, _ = errand(goal, table(mapped_states), table("[dirty]"), world=Listing)
    assert (episode.outcome, episode.success) == ("done", True)


def test_a_state_that_the_robot_gave_an_overlooked_thing_does_not_pick_it_out():
    class MissesItOnce(GraphWorld):
        has_shut_the_fridge = False

        def execute(self, action, belief):
            self.has_shut_the_fridge |= str(action) == "close(fridge_1)"
            return super().execute(action, belief)

        def look(self, asset):
            full = replace(super().look(asset), miss_rate=0.25, exact=False)
            return full if self.has_shut_the_fridge else replace(full, sightings=())

    truth = flat("{id: soup_1, inside: fridge_1, states: [hot]}")
    episode, steps = errand("ontop(soup[is cold], desk)", flat(""), truth, world=MissesItOnce)
    assert steps.count("open(fridge_1)") > 1
    assert episode.outcome == "gave_up"
    assert "could not confirm whether the soup was cold" in episode.message


def test_a_door_that_the_agent_shuts_at_the_end_is_not_also_called_open():
    def message_after(failures):
        class SticksAtFirst(GraphWorld):
            failures_left = failures

            def execute(self, action, belief):
                if str(action) == "close(fridge_1)" and self.failures_left:
                    self.failures_left -= 1
                    return Execution(action, Refusal(Cause.FAILED, "It is stuck."))
                return super().execute(action, belief)

        return errand("ontop(milk, table)", flat(), world=SticksAtFirst)[0].message

    shut_late = [text for text in map(message_after, range(12)) if "fridge was shut" in text]
    assert shut_late and not any("left open" in text for text in shut_late)


def noor_has_the_mug(spot):
    return scene_from(f"""
        agent: {{at: kitchen}}
        places: [kitchen, lounge]
        people: [{{id: noor, at: {spot}}}]
        assets: [{{id: table_1, place: kitchen}}, {{id: sofa_1, place: lounge}}]
        objects: [{{id: mug_1, at: noor}}]
    """)


@pytest.mark.parametrize("goal", ["ontop(mug, table)", "ontop(all mug, table)", "at(mug, noor)"])
def test_the_robot_goes_to_a_person_who_has_a_thing_and_is_at_no_furniture(goal):
    episode, steps = errand(goal, noor_has_the_mug("lounge"))
    assert (episode.outcome, episode.success, steps[0]) == ("done", True, "goto(lounge)")


@pytest.mark.parametrize("goal", ["ontop(mug, table)", "ontop(all mug, table)"])
@pytest.mark.parametrize("spot", ["lounge", "sofa_1"])
def test_a_robot_that_cannot_see_what_a_person_has_says_who_has_it(goal, spot):
    class SeesNoPeople(GraphWorld):
        sees_people = False

    episode, _ = errand(goal, noor_has_the_mug(spot), world=SeesNoPeople)
    assert episode.outcome == "not_found"
    assert episode.message.endswith("As far as I know, Noor has the mug.")


def with_table_in_the_study():
    truth = flat()
    truth.locate("table_1", "study")
    return truth


@pytest.mark.parametrize("goal", ["not at(mug, study)", "ontop(all mug[from study], counter)"])
def test_a_robot_that_sees_no_furniture_finds_what_was_moved_into_a_room(goal):
    episode, steps = errand(goal, flat(), with_table_in_the_study(), world=Unobservant)
    assert (episode.outcome, episode.success) == ("done", True)
    assert steps.index("goto(table_1)!") < steps.index("pick_up(mug_1)")


def test_a_room_is_not_called_clear_while_furniture_elsewhere_cannot_be_checked():
    truth = with_table_in_the_study()
    truth.floor = truth.floor.without("hall", "kitchen")
    episode, _ = errand("not at(mug, study)", flat(), truth, world=Unobservant)
    assert episode.outcome == "not_found"
    assert "to check that no furniture has been moved" in episode.message
    assert "studies" not in episode.message


def test_furniture_is_not_checked_where_a_rule_bars_it_or_the_robot_sees_rooms():
    rules = ["stay out of the kitchen"]
    barred, _ = errand("not at(mug, study)", flat(), world=Unobservant, rules=rules)
    observant, steps = errand("not at(mug, study)", flat())
    assert barred.outcome == observant.outcome == "done"
    assert "goto(table_1)" not in steps


@pytest.mark.parametrize(
    ("rule", "goal"),
    [
        ("never put the mug in the study", "at(mug, study)"),
        ("stay out of the study", "not at(mug, kitchen)"),
        ("never open the fridge", "cold(mug)"),
    ],
)
def test_the_rule_that_makes_a_goal_impossible_is_quoted_in_plain_words(rule, goal):
    episode, steps = errand(goal, flat(), rules=[rule])
    assert (episode.outcome, steps) == ("impossible", [])
    assert f'"{rule}"' in episode.message and "_1" not in episode.message


@pytest.mark.slow
def test_done_is_true_and_rules_hold_whatever_goes_wrong():
    outcomes = Counter()
    hard_cases = (next(cases(1, first=seed)) for seed in (5585, 200117, 200858, 302476))
    for seed, dice, scene in (*cases(250), *hard_cases):
        goal, scene_map, truth = troubled(scene, dice)
        rule, is_broken = random_rule(scene_map, dice) if dice.random() < 0.5 else (None, None)
        world = faulty_world(truth, dice)
        episode = Agent(max_steps=600).run("", scene_map, world, goal=goal, rules=rule or ())
        outcomes[episode.outcome] += 1
        assert episode.outcome != "done" or episode.success, (seed, goal)
        assert not (rule and is_broken(world)), (seed, goal, rule)
    assert outcomes["done"] > 90
    assert outcomes.keys() == {"done", "not_found", "impossible", "gave_up"}
