"""Files of each released format still open, and those of a later one are refused and kept."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
from support import ScriptedModel
from typer.testing import CliRunner

from lookplangraph import InputError, LastingMemory, load_scene
from lookplangraph.bench import Summary, load_tasks, read_episodes, run_benchmark, validate_plan
from lookplangraph.bench.augmentation.suite import LookSummary
from lookplangraph.bench.compare.budget import largest_prompt
from lookplangraph.bench.reporting.html_report import write_report
from lookplangraph.bench.running.folder import read_file, read_manifest, read_trace
from lookplangraph.cli import app
from lookplangraph.models import Message, Request
from lookplangraph.models.cache import CachedModel
from lookplangraph.tracing.trace import spanned


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    """Each test works in a copy of them."""
    shutil.copytree(Path(__file__).with_name("samples") / "format-1", tmp_path / "samples")
    monkeypatch.chdir(tmp_path / "samples")
    monkeypatch.setenv("LOOKPLANGRAPH_REPLY_CACHE", "replies")


def greet():
    model = CachedModel(ScriptedModel("Not from the cache."), "sample")
    return model.complete(Request([Message("user", "Hi.")])).text


def contents():
    files = (file for file in Path().rglob("*") if file.is_file() and file.name != ".lock")
    return {file: file.read_bytes() for file in files}


def make_newer(pattern):
    """As a later release might write it: with a key that this one does not know."""
    (file,) = Path().glob(pattern)
    packed = file.suffix == ".gz"
    text = (gzip.decompress(file.read_bytes()) if packed else file.read_bytes()).decode()
    text = re.sub(r'"format": ?1', '"format": 2, "tag": 1', text, count=1)
    text = text.replace("format: 1", "format: 2\nfloors: 2")
    file.write_bytes(gzip.compress(text.encode()) if packed else text.encode())
    return file


def test_a_scene_opens():
    scene = load_scene("scene.yaml")
    assert (scene.agent_at, scene.holding, scene.user_at) == ("hall", "pen_1", "table_1")
    assert scene.origin("apple_1") == ("bowl_1", "table_1", "kitchen")
    assert scene["cold_store"].closed and scene["table_1"].position == (2.0, 1.5, 0.0)


def test_a_task_opens():
    (task,) = load_tasks("tasks.jsonl")
    assert task.tags == ("dev",) and validate_plan(task, task.reference).strict


def test_a_memory_opens():
    memory = LastingMemory("memory.json").recall(load_scene("scene.yaml"), resume=True)
    assert (memory.scene["apple_1"].parent, memory.scene.agent_at) == ("cold_store", "cold_store")
    assert memory.habits["apple"] == {"table_1": 1}


def test_results_open():
    run = Path("run")
    (episode,) = read_episodes(run)
    assert (episode.strict, episode.tokens, len(episode.actions)) == (True, 3717, 9)
    assert read_file(run / "summary.json", Summary).overall.tokens_per_task.mean == 3717
    assert read_manifest(run).settings["planner"] == "lookplangraph"
    assert largest_prompt(run) == json.loads((run / "prompts.json").read_text())["largest"]
    assert read_file(Path("looks/summary.json"), LookSummary).overall.f1["node"] == 1
    assert write_report([run, Path("looks")], Path("report.html")) == 0


def lost(stored, read, path=""):
    """The paths of the stored values that reading dropped or changed."""
    if isinstance(stored, list) and isinstance(read, list) and len(stored) == len(read):
        stored, read = dict(enumerate(stored)), dict(enumerate(read))
    if isinstance(stored, dict) and isinstance(read, dict):
        return [p for key in stored for p in lost(stored[key], read.get(key), f"{path}/{key}")]
    return [] if stored == read else [path]


@pytest.mark.parametrize(
    ("file", "read"),
    [
        ("run/episodes.jsonl", lambda path: read_episodes(path.parent)[0]),
        ("run/summary.json", lambda path: read_file(path, Summary)),
        ("run/run.json", lambda path: read_manifest(path.parent)),
        ("looks/summary.json", lambda path: read_file(path, LookSummary)),
    ],
)
def test_results_open_whole(file, read):
    stored = json.loads(Path(file).read_text())
    assert lost(stored, json.loads(read(Path(file)).model_dump_json())) == []


def test_a_memory_loses_nothing_by_being_saved_again():
    stored = json.loads(Path("memory.json").read_text())
    with LastingMemory("memory.json").episode(load_scene("scene.yaml"), resume=True):
        pass
    migrated = LastingMemory("memory.json").content
    assert lost(stored, migrated.model_dump(mode="json", by_alias=True)) == []
    assert json.loads(Path("memory.json.format-1").read_text()) == stored


def test_a_site_and_a_building_with_doors_and_people_open():
    scene = load_scene("building.yaml", site="site.yaml")
    assert (scene["back_door"].between, scene["ada"].at) == (("shop", "bakehouse"), "shop")
    assert scene.floor.blocked == {("shop", "yard")}
    assert str(scene.domain.skills["slice"].gives[0]) == "sliced(bread)"
    assert scene["loaf_1"].states == {"whole"} and scene.domain.seconds(scene["slicer_1"]) == 20


def test_a_trace_opens():
    trace = read_trace(Path("run"), "chill")
    last = [call for step in trace.steps for call in step.calls][-1]
    assert last.reply == "done"
    assert "Put the apple in the fridge." in "".join(spanned(trace.pieces, last.messages[-1][1]))


def test_a_cached_reply_is_found_and_a_newer_one_is_asked_for_again():
    assert greet() == "Hello."
    make_newer("replies/*/*.json")
    assert greet() == "Not from the cache."


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("scene.yaml", "check scene.yaml"),
        ("site.yaml", "check site.yaml"),
        ("site.yaml", "check building.yaml --site site.yaml"),
        ("tasks.jsonl", "bench tasks.jsonl --out new"),
        ("memory.json", "run scene.yaml --goal holding(apple) --memory memory.json"),
        ("run/episodes.jsonl", "bench tasks.jsonl --out run"),
        ("run/run.json", "bench tasks.jsonl --out run"),
        ("run/episodes.jsonl", "report run"),
        ("run/run.json", "report run"),
        ("run/traces/*", "report run"),
        ("looks/episodes.jsonl", "report looks"),
        ("looks/summary.json", "report looks"),
    ],
)
def test_a_newer_file_is_named_and_nothing_is_changed(file, line):
    name, before = make_newer(file).name, contents()
    with pytest.raises(InputError, match=rf"{name}.*format 2.*Upgrade lookplangraph"):
        CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert contents() == before


def test_a_newer_run_with_no_episode_yet_keeps_its_folder():
    Path("run/episodes.jsonl").unlink()
    make_newer("run/run.json")
    with pytest.raises(InputError, match="format 2"):
        run_benchmark(load_tasks("tasks.jsonl"), "run")
