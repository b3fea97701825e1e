"""The tutorial, followed from an empty folder.

Each line of output starts with a label, such as `goal` or `done`. The labels are compared with the
page, and the wording after them is free to change.
"""

import json
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import Request, urlopen

import pytest
from typer.testing import CliRunner

from lookplangraph.cli import app

PAGE = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text("utf-8")
SHEETS = re.findall(r"`(\w+\.csv)`[^`]*```csv\n([^`]*)```", PAGE)
STEPS = re.findall(r"```sh\nlookplangraph (.*)\n```\n\n```text\n((?:.*\n)*?)```", PAGE)
TYPED = re.findall(r"^\| ([^|]+) \| `(\w+)` \|", PAGE, re.MULTILINE)


def labels(output):
    return {line.split()[0] for line in output.splitlines() if line.strip()}


def outcome_of(text, address):
    """Say something to the console, and wait for its end."""
    body = json.dumps({"text": text}).encode()
    with urlopen(Request(f"{address}/v1/runs", body, {"Content-Type": "application/json"})) as sent:
        run_id = json.load(sent)["id"]
    for _ in range(600):
        with urlopen(f"{address}/v1/runs/{run_id}") as reply:
            events = json.load(reply)["events"]
        if events and events[-1]["type"] == "ended":
            return events[-1]["episode"]["outcome"]
        time.sleep(0.1)
    pytest.fail(f"{text!r} did not end: {events}")


def use_the_console(arguments):
    """Type what the page's table lists, and press Ctrl-C. It gives what the terminal showed."""
    command = [sys.executable, "-m", "lookplangraph", *arguments, "--port", "0", "--pace", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            greeting = server.stdout.readline()
            address = greeting.split()[-1]
            assert [(text, outcome_of(text, address)) for text, _ in TYPED] == TYPED
        finally:
            server.send_signal(signal.SIGINT)
    return greeting


@pytest.mark.slow
def test_each_step_prints_what_the_tutorial_shows(tmp_path, monkeypatch):
    assert len(STEPS) == PAGE.count("```sh\nlookplangraph") and TYPED
    monkeypatch.chdir(tmp_path)
    for name, rows in SHEETS:
        Path(name).write_text(rows)
    for line, shown in STEPS:
        arguments = shlex.split(line)
        if arguments[0] == "serve":
            printed = use_the_console(arguments)
        else:
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            printed = result.output
            assert result.exit_code == (1 if "impossible" in labels(shown) else 0), printed
        assert labels(shown) <= labels(printed), f"{line}\n{printed}"
