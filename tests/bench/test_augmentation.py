import json

import pytest
from PIL import Image
from typer.testing import CliRunner

from lookplangraph.bench.augmentation import suite
from lookplangraph.bench.augmentation.pictures import HELD_OUT, score_counts, score_graph, views
from lookplangraph.bench.records import Tally
from lookplangraph.cli import app
from lookplangraph.errors import InputError, SetupError
from lookplangraph.formats import scene_from_data
from lookplangraph.scene.observation import Observation, Sighting


def command(line, *paths):
    return CliRunner().invoke(app, [*line.split(), *map(str, paths)], catch_exceptions=False).stdout


def table(**placements):
    objects = [{"id": name, "ontop": carrier} for name, carrier in placements.items()]
    assets = [{"id": "table", "place": "room"}]
    data = {"agent": {"at": "table"}, "places": ["room"], "assets": assets, "objects": objects}
    return scene_from_data(data)


def totals(tallies):
    return {m: tuple(dict(Tally.total(each.values())).values()) for m, each in tallies.items()}


@pytest.mark.parametrize(
    ("seen", "node", "edge"),
    [
        ({"plate": "table", "burger": "plate", "bottle": "table"}, (3, 0, 1), (3, 0, 1)),
        ({"plate": "table", "hamburger": "table"}, (2, 0, 2), (1, 1, 3)),
        ({"plate_1": "table", "plate_2": "table", "food": "plate_1"}, (1, 2, 3), (1, 2, 3)),
    ],
)
def test_nodes_and_edges_are_right_false_or_missed(seen, node, edge):
    truth = table(plate="table", hamburger="plate", wine_bottle_1="table", wine_bottle_2="table")
    assert totals(score_graph(table(**seen), truth, "table")) == {"node": node, "edge": edge}


def test_tiny_objects_are_neither_missed_nor_false():
    seen, tiny = {"cup": 4, "fork": 1}, {"cup": 1, "fork": 1, "spoon": 2}
    tallies = score_counts(seen, {"cup": 2, "book": 1}, tiny)
    assert totals(tallies) == {"class": (1, 0, 1), "count": (2, 1, 1)}
    assert Tally(right=2, false=1, missed=1).f1 == 2 / 3


def test_views_for_tuning_lack_the_held_out_classes_and_hints_give_nothing_away():
    test, dev = views("test"), views("dev")
    assert len(test) == 200
    assert {node.cls for view in test for node in view.scene.objects()} >= HELD_OUT
    assert HELD_OUT.isdisjoint(
        {node.cls for view in dev for node in view.scene.objects()}
        | {cls for view in dev for cls in (*view.query.wanted, *view.query.expected)}
    )
    true_hints = [
        cls in {node.cls for node in view.scene.objects()}
        for view in test
        for cls in (*view.query.wanted, *view.query.expected)
    ]
    assert 0.45 < sum(true_hints) / len(true_hints) < 0.55


def test_perfect_vision_scores_one_and_fills_the_comparison(tmp_path):
    line = "compare --suite augmentation --vision perfect --model stand-in --sample 30 --out"
    row = next(row for row in command(line, tmp_path).splitlines() if "Ours" in row)
    cells = [cell.strip() for cell in row.split("|")[1:-1]]
    assert cells == ["Ours: perfect, 30 views", "1.00", "1.00", "1.00 [0.89, 1.00]"]


def test_a_folder_keeps_to_one_kind_of_run(tmp_path):
    shown = command("bench augmentation --vision perfect --sample 20 --out", tmp_path)
    assert "held-out classes" in shown
    with pytest.raises(InputError, match="sample was 20"):
        command("bench augmentation --vision perfect --sample 5 --out", tmp_path)
    with pytest.raises(InputError, match="another kind of run"):
        command("bench office --gold-goals --sample 1 --out", tmp_path)


class OneCup:
    """Scripted: it sees one cup in everything, and its server goes away at the second look."""

    looks = 0

    def see(self, pictures, query, usage):
        self.looks += 1
        if self.looks == 2:
            raise SetupError("The server is gone.")
        return Observation((Sighting("cup"),))


@pytest.fixture
def photos(tmp_path):
    images = {
        "a.png": {"counts": {"Cup": 2}, "split": "val2017", "licence": "CC0"},
        "b.png": {"counts": {"hot dog": 1}, "tiny": {"cup": 1}, "split": "train2017"},
    }
    (tmp_path / "labels.json").write_text(
        json.dumps({"classes": ["cup", "hot dog"], "images": images})
    )
    for name in images:
        Image.new("RGB", (8, 8)).save(tmp_path / name)
    return tmp_path


def test_photos_resume_and_each_split_stands_apart(photos, monkeypatch):
    vision = OneCup()
    monkeypatch.setattr(suite, "load_vision", lambda spec, **options: vision)
    args = "bench augmentation --json --photos", photos, "--out", photos / "out"
    with pytest.raises(SetupError):
        command(*args)
    summary = json.loads(command(*args))
    assert (vision.looks, summary["complete"]) == (3, True)
    assert summary["overall"]["f1"] == {"class": 2 / 3, "count": 0.5}
    assert summary["parts"]["val2017"]["f1"] == {"class": 1, "count": 2 / 3}


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("augmentation --vision perfect", "need a vision model"),
        ("augmentation --gold-goals", "--gold-goals is for tasks"),
        ("augmentation --tag val2018", "train2017, val2017"),
        ("office", "--photos goes with"),
    ],
)
def test_options_that_do_not_fit_are_refused(photos, line, complaint):
    with pytest.raises(InputError, match=complaint):
        command(f"bench {line} --photos", photos, "--out", photos / "out")


def test_a_missing_photo_is_named_before_the_first_look(photos):
    (photos / "b.png").unlink()
    with pytest.raises(InputError, match=r"b\.png: cannot be read"):
        command("bench augmentation --photos", photos, "--out", photos / "out")


def test_excluding_every_picture_is_refused(tmp_path):
    with pytest.raises(InputError, match="No task is left without the tag test"):
        command("bench augmentation --vision perfect --exclude-tag test --out", tmp_path)
