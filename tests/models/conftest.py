import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class MockServer(ThreadingHTTPServer):
    """Plays `script`, repeating its last entry: a text, a (status, body) or a function to one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script = ["ok"]
        self.bodies = []
        self.calls = []

    @staticmethod
    def says(content, finish="stop", tokens=(10, 3), **message):
        usage = tokens and {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}
        choice = {"message": {"content": content, **message}, "finish_reason": finish}
        return 200, {"choices": [choice], "usage": usage}

    @staticmethod
    def fails(status, message):
        return status, {"error": {"message": message}}

    def handle_error(self, request, client_address):
        """A client that timed out has hung up."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.bodies.append(body)
        server.calls.append((self.path, self.headers["Authorization"]))
        step = server.script[min(len(server.bodies), len(server.script)) - 1]
        step = step(body) if callable(step) else step
        status, answer = server.says(step) if isinstance(step, str) else step
        data = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with MockServer() as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()


@pytest.fixture(autouse=True)
def replies(tmp_path, monkeypatch):
    """An empty reply cache, and none of the user's own settings."""
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "LOOKPLANGRAPH_TIMEOUT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LOOKPLANGRAPH_NUMBER_FORMAT", "float32")
    monkeypatch.setenv("LOOKPLANGRAPH_REPLY_CACHE", str(tmp_path / "replies"))
    return tmp_path / "replies"
