import json

import pytest
from support import FLAT, flat

from lookplangraph.errors import InputError
from lookplangraph.formats import load_tasks, save_tasks, scene_to_data
from lookplangraph.formats.importers import import_map

GOOD = {"id": 1, "instruction": "Chill the mug", "map": "flat.yaml", "goal": "cold(mug)"}


def tasks_from(tmp_path, *lines):
    (tmp_path / "flat.yaml").write_text(FLAT)
    text = "\r\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    (tmp_path / "tasks.jsonl").write_text(text, encoding="utf-8-sig")
    return load_tasks(tmp_path / "tasks.jsonl")


def test_scenes_are_paths_or_inline_and_survive_export(tmp_path):
    stale = GOOD | {"id": "b", "world": scene_to_data(flat("{id: mug_1, ontop: desk_1}"))}
    save_tasks(
        tasks_from(tmp_path, GOOD | {"annotator": "x"}, "", "# moved", stale),
        tmp_path / "out" / "all.jsonl",
    )
    first, second = load_tasks(tmp_path / "out" / "all.jsonl")
    assert first.id == "1"
    assert first.world is first.map
    assert (second.map["mug_1"].parent, second.world["mug_1"].parent) == ("table_1", "desk_1")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "b", ', "not YAML or JSON"),
        ([GOOD], "not a JSON array"),
        (GOOD, "an earlier task has the id 1"),
        (GOOD | {"id": "b", "goal": "chilled(mug"}, ""),
        (GOOD | {"id": "b", "map": "gone.yaml"}, "no such file"),
        (GOOD | {"id": "b", "gaol": "cold(mug)"}, "Did you mean goal"),
        ({"id": "b", "map": "flat.yaml"}, "instruction is missing"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"line 2.*{cause}"):
        tasks_from(tmp_path, GOOD, line)


def test_a_map_and_a_task_file_that_are_mixed_up_are_named(tmp_path):
    with pytest.raises(InputError, match="Is this a map"):
        load_tasks(tmp_path / "home.yaml")
    with pytest.raises(InputError, match="task file, not a map"):
        import_map(tmp_path / "tasks.jsonl")
