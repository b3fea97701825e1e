import re
from random import Random

import numpy as np
import pytest
import shapely

from lookplangraph import load_scene, save_scene
from lookplangraph.errors import InputError
from lookplangraph.mapping.editing import Editor
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.mapping.picture_folder import PictureFolder

HOME = """\
# Surveyed in May
agent: {at: room_1}  # by the dock
user: noor
places:
  # Downstairs
  - {id: room_1, connects: [room_2], position: [2, 2], outline: [[0, 0], [4, 0], [4, 4], [0, 4]]}
  - {id: room_2, position: [6, 2], outline: [[4.1, 0], [8, 0], [8, 4], [4.1, 4]]}
  # Outside
  - id: porch
    connects: room_1, room_2
    outline: [[0, -2], [8, -2], [8, -0.1], [0, -0.1]]
doors:
  - {id: door, between: [room_1, room_2]}
people: [{id: noor, at: table_1}]
assets:
  - id: table_1
    place: room_1
    position: [1, 3, 0.4]
    size: [1, 1, 0.8]
  # The other half of it?
  - {id: table_2, place: room_1, position: [2, 3, 0.4], size: [1, 1, 0.8]}
  - {ID: Shelf, Place: room_2, position: [7, 3, 0.5], size: [1, 0.4, 1], can: []}

# Things
objects:
  - {id: bowl_1, ontop: table_1, position: [1, 3, 0.85]}
  # From the garden
  - {id: apple_1, inside: bowl_1}
  - {id: can_1, ontop: table_2, can: [], marker: 3}
# That is all
blocked: [[porch, room_2]]
"""


@pytest.fixture
def editor(tmp_path):
    path, free = tmp_path / "home.yaml", np.ones((80, 160), bool)
    path.write_text(HOME)
    PictureFolder(path).write_floor(Grid(free, ~free, 0.05))
    PictureFolder(path).write_close_ups({"can_1": b"a can", "table_2": b"a table"})
    return Editor(path)


def saved(editor, correct):
    editor.apply(correct)
    editor.save()
    return load_scene(editor.path)


def test_renaming_follows_every_mention_and_changes_no_other_line(editor):
    scene = saved(editor, lambda scene: scene.rename("room_1", "kitchen"))
    assert scene["kitchen"].cls == "kitchen"
    bracketed = HOME.replace("room_1, room_2\n", "[room_1, room_2]\n")
    assert editor.path.read_text() == bracketed.replace("room_1", "kitchen")


def test_a_new_class_brings_its_abilities_and_keeps_the_close_up(editor):
    assert "contain" in saved(editor, lambda scene: scene.rename("can_1", "Cup 1"))["cup_1"].can
    assert PictureFolder(editor.path).close_ups() == {"cup_1": b"a can", "table_2": b"a table"}


def test_merged_furniture_covers_both_and_carries_all(editor):
    scene = saved(editor, lambda scene: scene.merge("table_1", "table_2"))
    assert scene["table_2"].size == (2, 1, 0.8) and "table_1" not in scene
    assert {scene["bowl_1"].parent, scene["can_1"].parent, scene["noor"].at} == {"table_2"}


def test_merged_rooms_have_one_outline_and_no_door_between_them(editor):
    scene = saved(editor, lambda scene: scene.merge("room_1", "room_2"))
    assert shapely.Polygon(scene["room_2"].outline).area == pytest.approx(32)
    assert (scene.agent_at, list(scene.doors), scene["table_1"].parent) == ("room_2", [], "room_2")


def test_dragged_furniture_takes_its_things_to_its_new_room_and_gets_a_free_approach(editor):
    scene = saved(editor, lambda scene: scene.shift("table_1", 4.5, 0))
    table = scene["table_1"]
    assert (table.parent, scene["bowl_1"].position) == ("room_2", (5.5, 3, 0.85))
    assert 0.9 < np.abs(np.subtract(table.approach[:2], (5.5, 3))).max() < 1.2


def test_a_dragged_thing_lands_on_the_furniture_under_it(editor):
    assert saved(editor, lambda scene: scene.shift("bowl_1", 1, 0))["bowl_1"].parent == "table_2"


def test_deleting_furniture_keeps_its_things_with_no_place(editor):
    scene = saved(editor, lambda scene: scene.delete("table_1"))
    assert scene["bowl_1"].parent is None and scene["apple_1"].parent == "bowl_1"
    assert scene["noor"].at == "room_1"


def test_a_correction_that_would_break_the_scene_changes_nothing(editor):
    for correct, cause in [
        (lambda scene: scene.move("bowl_1", "apple_1"), "cycle"),
        (lambda scene: scene.rename("can_1", "Table 1"), "already a table_1"),
        (lambda scene: scene.delete("room_1"), "has furniture"),
    ]:
        with pytest.raises(InputError, match=cause):
            editor.apply(correct)
    assert editor.is_saved and not editor.can_undo


def test_saving_never_overwrites_another_programs_change(editor):
    editor.apply(lambda scene: scene.delete("can_1"))
    editor.path.write_text(f"{HOME}# Typed meanwhile\n")
    with pytest.raises(InputError, match="changed by another program"):
        editor.save()


def test_a_json_scene_stays_json(editor, tmp_path):
    save_scene(editor.current.scene, tmp_path / "home.json")
    assert "pear" in saved(Editor(tmp_path / "home.json"), lambda scene: scene.add("pear", "shelf"))
    assert (tmp_path / "home.json").read_text().startswith('{\n "format": 1')


@pytest.mark.parametrize("seed", range(12))
def test_any_corrections_leave_a_sound_scene_with_its_comments_and_can_be_undone(editor, seed):
    dice, done = Random(seed), 0

    def correct(scene):
        node = dice.choice(list(scene.scene))
        other = dice.choice(list(scene.scene)).id
        like = dice.choice([each.id for each in scene.scene if each.kind is node.kind])
        dice.choice(
            [
                lambda: scene.rename(node.id, dice.choice(["yes", "007", "a: b", "Café", "on"])),
                lambda: scene.move(node.id, other),
                lambda: scene.merge(node.id, like),
                lambda: scene.delete(node.id),
                lambda: scene.shift(node.id, 3, -1),
                lambda: scene.add(f"box {done}", other),
            ]
        )()

    for _ in range(14):
        try:
            editor.apply(correct)
            done += 1
        except InputError as error:
            assert "in place" not in str(error)
    assert done > 3
    assert re.findall("#.*", editor.current.text) == re.findall("#.*", HOME)
    while editor.can_undo:
        editor.undo()
    assert editor.current.text == HOME
