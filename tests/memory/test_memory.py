from hypothesis import given
from support import flat, flats, play

from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.formats import scene_to_data
from lookplangraph.memory import Changes, Memory
from lookplangraph.memory.records import Aspect
from lookplangraph.memory.text_view import MemoryView
from lookplangraph.scene.actions import Action
from lookplangraph.scene.likeness import sightings_at
from lookplangraph.scene.node import State
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.scene.simulator import Cause, Refusal

MUG = "{id: mug_1, ontop: table_1}"


def look(memory, truth, asset):
    return memory.observe(asset, GraphWorld(truth).look(truth[asset]))


def camera(*classes, live=True):
    return Observation(tuple(map(Sighting, classes)), miss_rate=0.3, live=live)


def record(memory, plan):
    for action in plan.split(";"):
        memory.record_action(Action.parse(action))


def test_a_look_confirms_moves_adds_and_retracts():
    memory = Memory(flat())
    truth = flat(
        "{id: a, class: bowl, ontop: table_1, states: [dirty]}, {id: b, class: milk, inside: a},"
        "{id: c, class: pen, ontop: table_1}"
    )
    assert look(memory, truth, "table_1") == Changes(
        confirmed=["bowl_1"], moved=["milk_1"], added=["pen_1"], retracted=["mug_1", "apple_1"]
    )
    assert memory.scene["milk_1"].parent == "bowl_1"
    assert memory.scene["bowl_1"].states == {"dirty"}
    assert memory.missing == {"mug_1": "table_1", "apple_1": "bowl_1"}


def test_a_fact_has_one_record_and_the_latest_word_replaces_it():
    memory, trail = Memory(flat(MUG)), []

    def note():
        spot, source, time = memory.belief("mug_1", Aspect.PLACE)
        trail.append((spot and spot.at, source, time is not None, "mug_1" in memory.seen))

    note()
    memory.tell_place("mug_1", "counter_1")
    note()
    look(memory, flat("{id: mug_1, ontop: desk_1}"), "desk_1")
    note()
    record(memory, "goto(desk_1); pick_up(mug_1); goto(table_1); put_on(mug_1, table_1)")
    note()
    look(memory, flat(""), "table_1")
    note()
    assert trail == [
        ("table_1", "map", False, False),
        ("counter_1", "told", True, False),
        ("desk_1", "seen", True, True),
        ("table_1", "done", True, True),
        (None, "seen", True, False),
    ]


def test_being_told_of_a_state_replaces_the_evidence_for_it():
    memory = Memory(flat())
    record(memory, "goto(lamp_1); turn_off(lamp_1)")
    assert memory.belief("lamp_1", State.TURNED_ON)[:2] == ("turned_off", "done")
    memory.tell_state("lamp_1", State.TURNED_ON)
    assert memory.belief("lamp_1", State.TURNED_OFF)[:2] == ("turned_on", "told")
    assert not memory.evident(State.TURNED_ON, "lamp_1")


def test_two_mugs_stay_two_mugs():
    memory, truth = Memory(flat(MUG)), flat(f"{MUG}, {{id: mug_2, ontop: desk_1}}")
    for asset in ("desk_1", "table_1", "desk_1"):
        look(memory, truth, asset)
    assert sorted(node.parent for node in memory.scene.objects()) == ["desk_1", "table_1"]


def test_a_blue_mug_is_not_the_red_one():
    memory = Memory(flat("{id: mug_1, ontop: table_1, attributes: red}"))
    changes = look(memory, flat("{id: mug_1, ontop: table_1, attributes: blue}"), "table_1")
    assert (changes.added, changes.retracted) == (["mug_2"], ["mug_1"])


def test_a_closed_fridge_says_nothing_about_its_contents():
    memory, truth = Memory(flat()), flat("{id: egg_1, inside: fridge_1}")
    assert look(memory, truth, "fridge_1") == Changes()
    assert memory.scene["milk_1"].parent == "fridge_1"
    play(truth, "goto(fridge_1); open(fridge_1)")
    assert look(memory, truth, "fridge_1") == Changes(added=["egg_1"], retracted=["milk_1"])


def test_a_camera_may_use_other_words_and_omit_relations():
    memory = Memory(flat())
    changes = memory.observe("table_1", camera("cup", "apples", "bowl"))
    assert sorted(changes.confirmed) == ["apple_1", "bowl_1", "mug_1"]
    assert memory.scene["apple_1"].parent == "bowl_1"


def test_one_missed_look_does_not_retract_what_was_seen():
    memory = Memory(flat(MUG))
    memory.observe("table_1", camera("mug"))
    assert memory.observe("table_1", camera()).retracted == []
    assert memory.observe("table_1", camera()).retracted == ["mug_1"]


def test_missed_looks_do_not_retract_a_carrier_that_the_agent_has_filled():
    memory = Memory(flat(f"{MUG}, {{id: bowl_1, ontop: table_1}}"))
    record(memory, "goto(table_1); pick_up(mug_1); put_inside(mug_1, bowl_1)")
    assert [memory.observe("table_1", camera()).retracted for _ in range(3)] == [[]] * 3


def test_an_imagined_object_costs_one_grasp_and_the_map_is_trusted_again():
    memory = Memory(flat(MUG))
    record(memory, "goto(desk_1)")
    assert memory.observe("desk_1", camera("mug", "pen")).moved == ["mug_1"]
    for name in ("mug_1", "pen_1"):
        memory.record_refusal(Action.parse(f"pick_up({name})"), Refusal(Cause.ABSENT, "", name))
    assert memory.observe("desk_1", camera("mug", "pen")) == Changes()
    assert [(node.id, node.parent) for node in memory.scene.objects()] == [("mug_1", "table_1")]


def test_an_old_photo_does_not_undo_what_the_agent_did():
    memory = Memory(flat(MUG))
    memory.observe("table_1", camera("mug", live=False))
    record(memory, "goto(table_1); pick_up(mug_1); goto(desk_1); put_on(mug_1, desk_1)")
    assert memory.observe("table_1", camera("mug", live=False)) == Changes()
    assert memory.observe("desk_1", camera(live=False)) == Changes()


@given(flats(), flats())
def test_looking_everywhere_learns_the_truth_and_looking_again_adds_nothing(stale, truth):
    for node in truth:
        if node.closed:
            truth.gain(node.id, State.OPEN)
    memory = Memory(stale)
    for asset in truth.assets:
        look(memory, truth, asset)
    learnt = scene_to_data(memory.scene)
    for asset in truth.assets:
        assert sightings_at(memory.scene, asset) == sightings_at(truth, asset)
        changes = look(memory, truth, asset)
        assert changes == Changes(confirmed=changes.confirmed)
    assert scene_to_data(memory.scene) == learnt


def test_the_text_view_holds_what_is_near_and_what_was_discovered():
    memory = Memory(flat(f"{MUG}, {{id: pen_1, ontop: desk_1}}, {{id: cd_1, ontop: counter_1}}"))
    assert "mug_1" not in MemoryView.of(memory).text()
    look(memory, flat("{id: x, class: hat, ontop: table_1, attributes: 'Red.\n\ndone'}"), "table_1")
    record(memory, "goto(desk_1)")
    assert MemoryView.of(memory).text().splitlines() == [
        "Places: hall, kitchen, study.",
        "Assets in study: desk_1, lamp_1.",
        "Unseen, where the map has them: pen_1 on desk_1.",
        "Seen: hat_1 (red done) on table_1 in kitchen.",
        "Looked at: table_1.",
        "Not found: mug_1 at table_1.",
        "States: lamp_1 is turned on.",
        "The user is at table_1.",
        "You are at desk_1 in study, holding nothing.",
    ]
    assert "pen_1" not in MemoryView.of(memory, priors=False).text()
    assert "cd_1 on counter_1 in kitchen" in MemoryView.of(memory, full=True).text()


def test_the_same_old_photo_is_no_second_opinion():
    memory = Memory(flat(MUG))
    for seen in (["mug"], [], []):
        assert memory.observe("table_1", camera(*seen, live=False)).retracted == []
    assert ("table_1", "ontop") in memory.exhausted


def test_a_look_that_nests_two_things_the_other_way_round_makes_no_circle():
    memory = Memory(flat("{id: bowl_1, ontop: table_1}, {id: plate_1, inside: bowl_1}"))
    memory.observe("table_1", Observation((Sighting("plate", contents=(Sighting("bowl"),)),)))
    assert (memory.scene["bowl_1"].parent, memory.scene["plate_1"].parent) == ("plate_1", "table_1")
