import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from robot_support import scripted
from support import FLAT, flat, scene_from

from lookplangraph import Agent, GraphWorld, InputError, LastingMemory, clock

MAPPED = "{id: mug_1, ontop: table_1}"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "memory.json"


def act(plan, memory, world):
    Agent(scripted(plan)).run("go", memory, GraphWorld(flat(world)))


def learn(file, plan, world, mapped=MAPPED):
    with LastingMemory(file).episode(flat(mapped)) as memory:
        act(plan, memory, world)


def places(file, mapped=MAPPED):
    scene = LastingMemory(file).recall(flat(mapped)).scene
    return {node.id: node.parent for node in scene.objects()}


def test_what_was_seen_moved_and_opened_is_recalled_but_not_as_seen(file):
    world = (
        "{id: mug_1, ontop: desk_1}, {id: bowl_9, inside: cupboard_1}, {id: egg, inside: bowl_9}"
    )
    learn(file, "discover(cupboard_1); discover(desk_1); put_on(mug_1, counter_1)", world)
    assert places(file) == {"mug_1": "counter_1", "bowl_1": "cupboard_1", "egg_1": "bowl_1"}
    memory = LastingMemory(file).recall(flat(MAPPED))
    assert not memory.scene["cupboard_1"].closed
    assert (memory.seen, memory.scene.agent_at) == (set(), "hall")
    assert memory.habits["mug"] == {"desk_1": 1}


def test_a_robot_resumes_where_it_was_with_what_it_held(file):
    learn(file, "pick_up(mug_1); goto(desk_1)", MAPPED)
    scene = LastingMemory(file).recall(flat(MAPPED), resume=True).scene
    assert (scene.agent_at, scene.holding, scene["mug_1"].parent) == ("desk_1", "mug_1", None)
    remapped = flat(MAPPED)
    remapped.agent_at = "study"
    assert LastingMemory(file).recall(remapped, resume=True).scene.agent_at == "study"


def test_a_miss_is_remembered_and_so_is_the_sighting_before_it(file):
    learn(file, "discover(desk_1)", "{id: mug_1, ontop: desk_1}, {id: pen, ontop: desk_1}")
    learn(file, "discover(desk_1)", "")
    assert places(file) == {"mug_1": None}
    mug = next(thing for thing in LastingMemory(file).content.things if thing.id == "mug_1")
    assert mug.parent == "desk_1"
    assert mug.seen < mug.missed


def test_heat_is_not_remembered_for_long(file):
    learn(file, "pick_up(mug_1); put_inside(mug_1, microwave_1); turn_on(microwave_1)", MAPPED)
    assert "hot" in LastingMemory(file).recall(flat(MAPPED)).scene["mug_1"].states
    with clock.set_to(clock.now() + timedelta(minutes=31)):
        assert "hot" not in LastingMemory(file).recall(flat(MAPPED)).scene["mug_1"].states


def test_where_the_map_has_changed_the_map_wins(file):
    learn(file, "discover(desk_1)", "{id: mug_1, ontop: desk_1}, {id: pen, ontop: desk_1}")
    assert places(file, "{id: mug_1, inside: fridge_1}") == {"mug_1": "fridge_1", "pen_1": "desk_1"}
    assert places(file, "") == {"pen_1": "desk_1"}
    memory = LastingMemory(file).recall(scene_from(FLAT.replace("desk_1", "sofa_1")))
    assert (memory.scene["mug_1"].parent, "pen_1" in memory.scene) == ("table_1", False)
    assert memory.habits == {}


def test_two_writers_keep_each_others_news_and_the_later_sighting_wins(file):
    first, second = LastingMemory(file), LastingMemory(file)
    with first.episode(flat(MAPPED)) as one:
        act("discover(desk_1)", one, "{id: mug, ontop: desk_1}, {id: pen, ontop: desk_1}")
        with second.episode(flat(MAPPED)) as other:
            world = "{id: mug, ontop: counter_1}, {id: pen, ontop: counter_1}"
            act("discover(counter_1)", other, world)
    assert places(file) == {"mug_1": "counter_1", "pen_1": "counter_1", "pen_2": "desk_1"}
    assert first.content.habits["mug"] == {"desk_1": 1, "counter_1": 1}


def test_two_writers_who_find_the_same_thing_file_it_once(file):
    with LastingMemory(file).episode(flat("")) as one:
        learn(file, "discover(desk_1)", "{id: pen, ontop: desk_1}", "")
        act("discover(desk_1)", one, "{id: pen, ontop: desk_1}")
    assert places(file, "") == {"pen_1": "desk_1"}


def test_writers_at_once_lose_no_count(file):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: learn(file, "discover(table_1)", MAPPED), range(20)))
    assert LastingMemory(file).content.habits == {"mug": {"table_1": 20}}


def test_saving_twice_counts_once_and_ctrl_c_saves(file):
    lasting = LastingMemory(file)
    with pytest.raises(KeyboardInterrupt), lasting.episode(flat(MAPPED)) as memory:
        act("discover(table_1)", memory, MAPPED)
        lasting.save()
        act("discover(desk_1)", memory, "{id: pen, ontop: desk_1}")
        raise KeyboardInterrupt
    assert LastingMemory(file).content.habits == {"mug": {"table_1": 1}, "pen": {"desk_1": 1}}


def test_a_write_that_fails_leaves_the_old_file(file):
    learn(file, "discover(table_1)", MAPPED)
    before = LastingMemory(file).content
    lasting = LastingMemory(file)
    lasting.store.rows("PRAGMA max_page_count = 1")  # The disk is full.
    with pytest.raises(InputError, match="is full"), lasting.episode(flat(MAPPED)) as memory:
        for number in range(200):
            memory.tell_new(f"gadget{number}", "desk_1", None, [])
    assert lasting.content == LastingMemory(file).content == before


def test_records_that_carry_each_other_make_no_cycle(file):
    things = [
        {
            "id": a,
            "class": "box",
            "parent": b,
            "relation": "inside",
            "seen": f"2026-01-0{day}T00:00Z",
        }
        for a, b, day in [("box_1", "box_2", 1), ("box_2", "box_1", 2)]
    ]
    file.write_text(json.dumps({"format": 1, "things": things}))
    assert places(file, "") == {"box_1": None, "box_2": "box_1"}


@pytest.mark.parametrize(
    "text", [FLAT, '{"format": 2}', '{"format": 1, "things": [', "{}", "hello"]
)
def test_a_file_that_is_not_a_memory_is_refused_and_left_alone(file, text):
    file.write_text(text)
    with pytest.raises(InputError, match="not a usable memory file"):
        learn(file, "discover(table_1)", MAPPED)
    assert file.read_text() == text


def test_a_sighting_dated_in_the_future_does_not_outrank_a_new_one(file):
    with clock.set_to(clock.now() + timedelta(days=400)):
        learn(file, "discover(table_1)", MAPPED)
    learn(file, "discover(desk_1)", "{id: mug_1, ontop: desk_1}")
    assert places(file) == {"mug_1": "desk_1"}
