from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from PIL import Image
from support import ScriptedModel

from lookplangraph.errors import InputError
from lookplangraph.models import Message, Reply, Request, cache, load_model

HELLO = Request([Message("user", "Hello")])


@pytest.fixture
def model(server):
    return load_model("openai:mock", base_url=server.url)


def showing(colour):
    return Request([Message("user", "Hello", [Image.new("RGB", (4, 4), colour)])])


def test_a_repeat_is_replayed_with_its_tokens(server, model):
    assert model.complete(showing("red")) == Reply("ok", 10, 3)
    again = load_model("openai:mock", base_url=server.url + "/")
    assert again.complete(showing("red")) == Reply("ok", 10, 3, cached=True)
    assert len(server.bodies) == 1


def test_any_difference_is_a_miss(server, model):
    requests = [HELLO, showing("red"), showing("blue"), Request([Message("system", "Hello")])]
    changes = {"max_tokens": 9, "choices": ["a"], "stop": ["a"], "schema": {"type": "object"}}
    requests += [replace(HELLO, **{name: value}) for name, value in changes.items()]
    assert not any(model.complete(request).cached for request in requests)
    assert not load_model("openai:other", base_url=server.url).complete(HELLO).cached
    assert not load_model("openai:mock", base_url=server.url + "beta").complete(HELLO).cached
    assert not load_model("openai:mock", base_url=server.url, cache=False).complete(HELLO).cached


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b"\xff{",
        b"[]",
        b'{"format": 2, "result": {"text": "no"}}',
        b'{"format": 1, "result": {"text": 5}}',
    ],
)
def test_a_damaged_entry_is_a_miss_and_is_mended(model, replies, damage):
    model.complete(HELLO)
    [entry] = replies.rglob("*.json")
    entry.write_bytes(damage)
    assert model.complete(HELLO) == Reply("ok", 10, 3)
    assert model.complete(HELLO).cached


def test_an_unwritable_folder_is_one_warning(model, replies, caplog):
    replies.write_text("a file is in the way")
    assert [model.complete(HELLO).text for _ in range(2)] == ["ok", "ok"]
    assert caplog.text.count("not being cached") == 1


def test_threads_leave_one_whole_entry(model, replies):
    with ThreadPoolExecutor(4) as pool:
        assert {reply.text for reply in pool.map(model.complete, [HELLO] * 20)} == {"ok"}
    assert [file.suffix for file in replies.rglob("*.*")] == [".json"]


def test_the_default_folder(server, monkeypatch, tmp_path):
    monkeypatch.delenv("LOOKPLANGRAPH_REPLY_CACHE")
    monkeypatch.setenv("LOOKPLANGRAPH_CACHE", str(tmp_path / "mine"))
    load_model("openai:mock", base_url=server.url).complete(HELLO)
    assert list((tmp_path / "mine" / "replies").rglob("*.json"))


@pytest.mark.slow
def test_the_cache_keeps_to_its_limit_and_drops_what_was_longest_unused(replies, monkeypatch):
    room = 3 * cache.SUBFOLDERS
    monkeypatch.setenv("LOOKPLANGRAPH_REPLY_CACHE_MB", str(room * cache.BLOCK / 2**20))
    model = cache.CachedModel(ScriptedModel("ok"), "scripted")
    model.complete(HELLO)
    [entry] = replies.rglob("*.json")
    notes = entry.with_name("notes.json")
    notes.write_text("not ours")
    requests = [Request([Message("user", str(number))]) for number in range(2 * room)]
    for request in requests:
        model.complete(request)
        assert model.complete(HELLO).cached
    assert notes.exists()
    assert 0.8 * room < len(list(replies.rglob("*.json"))) - 1 <= room
    assert model.complete(requests[-1]).cached
    assert sum(model.complete(request).cached for request in requests[:20]) < 10


@pytest.mark.parametrize("limit", ["1 GB", "0", "nan"])
def test_a_bad_limit_is_named(server, monkeypatch, limit):
    monkeypatch.setenv("LOOKPLANGRAPH_REPLY_CACHE_MB", limit)
    with pytest.raises(InputError, match="number of megabytes"):
        load_model("openai:mock", base_url=server.url)
