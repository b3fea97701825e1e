import pytest
from PIL import Image
from support import flat, play

from lookplangraph import InputError, PhotoWorld


def folder_of(tmp_path, *names):
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.new("RGB", (32, 32)).save(tmp_path / name, "PNG")
    return tmp_path


def test_photos_are_found_under_the_names_that_people_give_them(tmp_path):
    names = "Table 1.JPG", "table_1 (2).png", "table_1/IMG_7.jpeg", "desk.webp", "._desk.jpg"
    (tmp_path / "notes.txt").write_text("not a photo")
    scene = flat()
    world = PhotoWorld(folder_of(tmp_path, *names), scene)
    counts = [len(world.look(scene[i]).images) for i in ("table_1", "desk_1", "counter_1")]
    assert counts == [3, 1, 0]


def test_a_closed_fridge_shows_nothing(tmp_path):
    scene = flat()
    world = PhotoWorld(folder_of(tmp_path, "fridge_1.png"), scene)
    assert not world.look(scene["fridge_1"]).images
    assert world.look(play(scene, "goto(fridge_1); open(fridge_1)")["fridge_1"]).images


def test_mistakes_are_named_before_the_run(tmp_path):
    with pytest.raises(InputError, match="no photos"):
        PhotoWorld(tmp_path, flat())
    (tmp_path / "table_1.jpg").write_text("not a photo")
    with pytest.raises(InputError, match=r"table_1\.jpg"):
        PhotoWorld(tmp_path, flat())
    with pytest.raises(InputError, match="Did you mean fridge_1"):
        PhotoWorld(folder_of(tmp_path, "frige_1.png"), flat())
