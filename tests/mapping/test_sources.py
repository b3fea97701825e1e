"""The sources of a map, and the options that the command makes of them."""

import importlib

import pytest
from support import FLAT, flat
from typer import Typer
from typer.testing import CliRunner

from lookplangraph import InputError, load_scene
from lookplangraph.cli import app
from lookplangraph.cli import map as map_command
from lookplangraph.cli.options import with_groups_expanded
from lookplangraph.formats import scene_from_data
from lookplangraph.mapping import sources


class RoomList(sources.MapSource):
    """The example in docs/architecture.md."""

    option, metavar = "rooms", "FILE.txt"
    help = "A text file with one room on each line."

    def add(self):
        rooms = self.path.read_text().split()
        self.builder.start_from(scene_from_data({"agent": rooms[0], "places": rooms}))


@pytest.fixture
def command_with_room_list():
    sources.SOURCES.insert(0, RoomList)
    command = Typer()
    command.command()(with_groups_expanded(importlib.reload(map_command).map_))
    yield command
    sources.SOURCES.remove(RoomList)
    importlib.reload(map_command)


def test_a_listed_source_gets_an_option_and_combines_with_the_others(
    tmp_path, monkeypatch, command_with_room_list
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rooms.txt").write_text("hall\nkitchen\n")
    (tmp_path / "things.csv").write_text("item,place,room\nmug,table,kitchen\n")
    arguments = "--rooms rooms.txt --inventory things.csv -o site.yaml"
    assert CliRunner().invoke(command_with_room_list, arguments).exit_code == 0
    scene = load_scene("site.yaml")
    assert list(scene.places) == ["hall", "kitchen"] and scene["mug_1"].parent == "table"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-o new.yaml", "at least one of --floor, --recording and --inventory"),
        ("--floor f.yaml --scene home.yaml -o new.yaml", "--floor makes a new scene"),
        ("--floor home.yaml -o home.yaml", "one of the files being read"),
        ("--recording walk --inventory none.csv -o new.yaml", "none.csv"),
    ],
)
def test_a_fault_is_named_before_any_slow_work(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "home.yaml").write_text(FLAT)
    error = CliRunner().invoke(app, f"map {arguments}").exception
    assert isinstance(error, InputError) and cause in str(error)


class Roster(sources.MapSource):
    """A source that only adds to a map."""

    option, metavar, help = "roster", "FILE.txt", "The room that Noor is in."
    starts_a_scene = False

    def add(self):
        self.builder.document.add("people", {"id": "noor", "at": self.path.read_text()})


def test_a_source_that_adds_needs_a_map_and_is_blamed_for_its_own_mistake(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "SOURCES", [Roster])
    roster = tmp_path / "roster.txt"
    roster.write_text("kitchn")
    builder = sources.MapBuilder({Roster: roster}, tmp_path / "new.yaml", None, None, None)
    with pytest.raises(InputError, match="no map to add to"):
        builder.build()
    builder.start_from(flat())
    with pytest.raises(InputError, match=r"After adding .*roster\.txt.*Did you mean kitchen"):
        builder.build()
