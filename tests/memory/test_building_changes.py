import json
from datetime import timedelta

import pytest
from cafe import CAFE, cafe
from support import command

from lookplangraph import Agent, GraphWorld, InputError, LastingMemory, clock, load_scene
from lookplangraph.memory import Memory
from lookplangraph.scene.node import State


@pytest.fixture
def file(tmp_path):
    """What one task learns in a changed café."""
    truth = cafe(
        *("table, place: lounge", "table, place: kitchen"),
        *("between: [hall, kitchen]}", "between: [hall, kitchen], states: [locked]}"),
        *("assets:\n", "assets:\n  - {id: sofa, place: lounge}\n"),
        *("noor, at: lounge", "noor, at: kitchen"),
    )
    truth.floor = truth.floor.without("hall", "store")
    truth.floor = truth.floor.with_way("lounge", "store")
    path = tmp_path / "memory.json"
    with LastingMemory(path).episode(cafe()) as memory:
        goal = "near(counter) then ontop(jug, table)"
        world = GraphWorld(truth)
        assert (
            Agent().run("", memory, world, goal=f"{goal} then near(hall) then near(store)").success
        )
    return path


def test_the_changes_are_kept_and_obstacles_lapse(file):
    scene = LastingMemory(file).recall(cafe()).scene
    assert (scene["table"].parent, scene["sofa"].parent) == ("kitchen", "lounge")
    assert scene["noor"].at == "kitchen"
    assert State.LOCKED in scene["kitchen_door"].states
    assert not scene.floor.connects("hall", "store")

    with clock.set_to(clock.now() + timedelta(hours=4, minutes=1)):
        scene = LastingMemory(file).recall(cafe()).scene
    assert State.LOCKED not in scene["kitchen_door"].states
    assert scene.floor.connects("hall", "store") and scene.floor.connects("lounge", "store")
    assert scene["table"].parent == "kitchen"


@pytest.mark.slow
def test_the_command_lists_the_differences_and_writes_a_map_that_opens(file, tmp_path):
    mapped, corrected = tmp_path / "cafe.yaml", tmp_path / "now.yaml"
    mapped.write_text(CAFE)
    result = command("remembered", mapped, "--memory", file, "-o", corrected, "--json")
    assert {
        "The way between hall and store is blocked.",
        "There is a way between lounge and store.",
        "table is in kitchen, not in lounge.",
        "sofa is not on the map. It is in lounge.",
        "kitchen_door is locked.",
    } <= set(json.loads(result.stdout)["differences"])
    scene = load_scene(corrected)
    assert (scene["table"].parent, scene["jug"].parent) == ("kitchen", "table")
    assert not scene.floor.connects("hall", "store")
    assert "brew" in scene.domain.skills


def test_what_a_person_says_is_kept_and_is_no_evidence(tmp_path):
    lasting = LastingMemory(tmp_path / "memory.json")
    with lasting.episode(cafe()) as memory:
        assert memory.tell_place("table", "store") == "The table is in the store."
        memory.tell_place("scissors", "table")
        memory.tell_state("microwave", State.TURNED_ON)
        memory.tell_way("hall", "lounge", is_open=False)
    memory = lasting.recall(cafe())
    assert memory.scene.place_of("scissors") == "store"
    assert not memory.scene.floor.connects("hall", "lounge")
    episode = Agent().run("", memory, GraphWorld(cafe()), goal="turned_on(microwave)")
    assert episode.success


@pytest.mark.parametrize(
    ("tell", "error"),
    [
        (lambda memory: memory.tell_place("hatch", "store"), "cannot move"),
        (lambda memory: memory.tell_place("cup", "cup"), "cannot be in"),
        (lambda memory: memory.tell_state("jug", State.TURNED_ON), "cannot be turned on"),
        (lambda memory: memory.tell_way("lounge", "store", is_open=False), "has no way"),
        (lambda memory: memory.tell_gone("teapot"), "Nothing called teapot"),
    ],
)
def test_what_cannot_be_so_is_refused_and_changes_nothing(tell, error):
    memory = Memory(cafe())
    with pytest.raises(InputError, match=error):
        tell(memory)
    assert list(memory.scene) == list(cafe())
