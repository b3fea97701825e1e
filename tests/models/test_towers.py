"""A stand-in for the hub, on loopback, serves a small pinned model, as mirrors good and bad do."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import load_file, save

from lookplangraph.errors import SetupError
from lookplangraph.models import download
from lookplangraph.models.vision import towers

TENSORS = {name: np.full(3, n, np.float32) for n, name in enumerate(["a.w", "b.w", "b.x", "c.w"])}
WEIGHTS = save(TENSORS)
MODEL, PINNED, LATEST = "some/model", "a" * 40, "b" * 40
TOWER = towers.Tower("b", "72e38d8e5e1449793c6d3233d90ec6ca984fa2e8b0f298254c4b9b4a33c6d7a1")


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        hub, status = self.server, 200
        hub.paths.append(self.path)
        listing = {"id": MODEL, "siblings": [{"rfilename": "model.safetensors"}]}
        body = hub.weights if self.path.endswith("safetensors") else json.dumps(listing).encode()
        if "Range" in self.headers and "ignores ranges" not in hub.faults:
            start, stop = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            is_short = "cuts short" in hub.faults and start > 8
            status, body = 206, body[start : stop + 1 - is_short]
        if PINNED in self.path and "has only the latest" in hub.faults:
            status = 404
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", PINNED if PINNED in self.path else LATEST)
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.faults, server.paths, server.weights = [], [], WEIGHTS
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("LOOKPLANGRAPH_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "ENDPOINT", url)
        files = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", url)
        pin = download.Pin(PINNED, hashlib.sha256(WEIGHTS).hexdigest())
        monkeypatch.setitem(download.PINS, MODEL, pin)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_tower_is_downloaded_alone_and_once_and_a_short_reply_is_not_kept(hub):
    hub.faults = ["cuts short"]
    with pytest.raises(SetupError, match=r"Could not download the model some/model.*cut short"):
        towers.fetch_tower(MODEL, TOWER)
    hub.faults = []
    path = towers.fetch_tower(MODEL, TOWER)
    assert {name: tensor[0] for name, tensor in load_file(path).items()} == {"b.w": 1, "b.x": 2}
    assert all(PINNED in path for path in hub.paths)
    hub.paths = []
    assert (towers.fetch_tower(MODEL, TOWER), hub.paths) == (path, [])


@pytest.mark.parametrize("fault", ["ignores ranges", "has only the latest"])
def test_a_lesser_mirror_gives_the_whole_model(hub, fault):
    hub.faults = [fault]
    path = towers.fetch_tower(MODEL, TOWER)
    assert load_file(path).keys() == TENSORS.keys()
    hub.paths = []
    assert (towers.fetch_tower(MODEL, TOWER), hub.paths) == (path, [])


def test_other_weights_than_the_pinned_ones_are_refused_every_time(hub):
    hub.faults, hub.weights = ["has only the latest"], save(TENSORS | {"b.w": TENSORS["c.w"]})
    for _ in range(2):
        with pytest.raises(SetupError, match="not those that this release was made with"):
            download.fetch(MODEL)
