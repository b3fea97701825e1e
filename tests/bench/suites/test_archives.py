"""Downloads run real pip, against a folder that stands in for the package index."""

import shutil

import pytest

from lookplangraph.bench.suites import load_suite
from lookplangraph.bench.suites.archives import BDDL, EAI_EVAL
from lookplangraph.errors import InputError, SetupError
from lookplangraph.formats import scene_to_data

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def archives():
    return {source: source.fetch() for source in (BDDL, EAI_EVAL)}


@pytest.fixture
def index(archives, tmp_path, monkeypatch):
    """An empty cache, and pip cut off from all but one empty folder."""
    folder = tmp_path / "index"
    folder.mkdir()
    monkeypatch.setenv("LOOKPLANGRAPH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder


def test_a_source_is_downloaded_once_and_again_if_damaged(archives, index, capsys):
    shutil.copy(archives[EAI_EVAL], index)
    path = EAI_EVAL.fetch()
    shown = capsys.readouterr()
    assert "27.1 MB" in shown.err
    assert shown.out == ""
    assert EAI_EVAL.fetch() == path
    assert capsys.readouterr().err == ""
    path.write_bytes(b"cut short")
    assert EAI_EVAL.fetch().read_bytes() == archives[EAI_EVAL].read_bytes()


def test_a_download_with_another_hash_is_not_kept(archives, index):
    (index / EAI_EVAL.filename).write_bytes(archives[EAI_EVAL].read_bytes() + b"\0")
    with pytest.raises(SetupError, match="HASHES"):
        EAI_EVAL.fetch()
    assert list((index.parent / "cache" / "sources").iterdir()) == []


def test_offline_the_error_says_what_to_do(index):
    with pytest.raises(SetupError, match=r"bddl-3\.6\.0\.tar\.gz.*--archive"):
        load_suite("behavior")


def test_an_archive_under_any_name_works_offline(archives, index):
    renamed = shutil.copy(archives[BDDL], index.parent / "download (1)")
    assert len(load_suite("behavior", [renamed])) == 179
    assert len(load_suite("behavior")) == 179


def test_a_wrong_archive_is_named(tmp_path):
    with pytest.raises(InputError, match=r"missing\.whl: cannot be read"):
        load_suite("office", [tmp_path / "missing.whl"])
    (tmp_path / BDDL.filename).write_text("an error page")
    with pytest.raises(InputError, match="its hash is not"):
        load_suite("behavior", [tmp_path / BDDL.filename])


def test_the_cache_returns_what_was_built_and_mends_itself(index, capsys):
    def load():
        tasks = load_suite("office")
        content = [(t.id, t.instruction, t.goal, t.reference, t.tags) for t in tasks]
        return content, scene_to_data(tasks[0].world), "Building" in capsys.readouterr().err

    *built, was_built = load()
    assert was_built
    assert load() == (*built, False)
    (stored,) = (index.parent / "cache" / "suites").glob("*.json")
    stored.write_text(stored.read_text()[:1000])
    assert load() == (*built, True)


def test_a_cache_that_cannot_be_made_is_named(index):
    (index.parent / "cache").write_text("a file")
    with pytest.raises(SetupError, match="LOOKPLANGRAPH_CACHE"):
        load_suite("office")
