import json
import signal
import socket
import subprocess
import sys
import time

import pytest
from support import command
from typer.testing import CliRunner

from lookplangraph.bench.running.folder import read_episodes
from lookplangraph.cli import app
from lookplangraph.errors import InputError, SetupError
from lookplangraph.formats import load_tasks

pytestmark = pytest.mark.slow

RIGHT = "put_on(mug_1, desk_1)"


def invoke(*args):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)


def test_json_is_alone_on_standard_output(bench_args, tmp_path):
    result = invoke(*bench_args(f"print chatter; {RIGHT}", "done", "crash"), "--json")
    assert result.exit_code == 1 and "3/3 episodes" in result.stderr
    summary = json.loads(result.stdout)
    assert summary == json.loads((tmp_path / "out" / "summary.json").read_text())
    assert summary["format"] == 1 and summary["overall"]["success"]["mean"] == 1 / 3


def test_the_table_labels_the_papers_figure(bench_args, tmp_path):
    args, file = bench_args(RIGHT, "done"), tmp_path / "tasks.jsonl"
    file.write_text(file.read_text().replace('"tags": [', '"tags": ["office", '))
    lines = invoke(*args).stdout.splitlines()
    office = next(line for line in lines if "office" in line)
    assert "50.0% [9.5, 90.5]" in office and office.split()[-1] == "62%"
    assert "Llama 3.3" in " ".join(lines) and "the authors' own tasks" in " ".join(lines)


def test_a_suite_says_how_many_of_its_instructions_differ(bench_args, tmp_path):
    args, file = bench_args(RIGHT, "done", "Done."), tmp_path / "tasks.jsonl"
    file.write_text(file.read_text().replace('"tags": [', '"tags": ["office", '))
    assert "Distinct instructions: 2 in 3 office tasks." in invoke(*args).stdout
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert summary["suites"]["office"]["all"]["instructions"] == 2


def test_export_writes_the_chosen_tasks_made_stale(bench_args, tmp_path):
    source, exported = bench_args(*[RIGHT] * 8)[1], tmp_path / "stale.jsonl"
    invoke("bench", source, "--export", exported, "--tag", "dev", "--sample", 3, "--stale")
    tasks = load_tasks(exported)
    assert [task.tags[:2] for task in tasks] == [("dev", "stale")] * 3
    assert all(list(task.map) != list(task.world) for task in tasks)
    with pytest.raises(InputError, match="would overwrite"):
        invoke("bench", source, "--export", source)


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (["--tag", "train"], "tag train. The tags are: dev, test"),
        (["--option", "speed=high"], "no option speed"),
        (["--planner", "nowhere:Planner"], "Cannot import nowhere"),
        (["--vision", "eyes"], "names no model"),
        (["--vision", "embeded"], "Did you mean embedded"),
    ],
)
def test_a_bad_option_is_refused_before_the_run(bench_args, tmp_path, extra, message):
    with pytest.raises(InputError, match=message):
        invoke(*bench_args(RIGHT, RIGHT), *extra)
    assert not (tmp_path / "out").exists()


def test_a_bad_line_is_named_before_the_run(bench_args, tmp_path):
    args, file = bench_args(RIGHT), tmp_path / "tasks.jsonl"
    file.write_text(file.read_text() + '\n{"id": "x"}')
    with pytest.raises(InputError, match="line 2"):
        invoke(*args)
    assert not (tmp_path / "out").exists()


def test_an_unreachable_server_stops_the_run_with_status_2(bench_args, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        result = command(*bench_args(RIGHT, "ask"), "--model", "openai:any", "--base-url", url)
    assert result.returncode == 2 and "Traceback" not in result.stderr
    assert [episode.id for episode in read_episodes(tmp_path / "out")] == ["t0"]


def test_a_missing_model_stops_the_run(bench_args, tmp_path):
    with pytest.raises(SetupError, match="absent"):
        invoke(*bench_args("ask"), "--model", f"local:{tmp_path / 'absent'}")
    assert read_episodes(tmp_path / "out") == []


@pytest.mark.parametrize(("blow", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_run_resumes_after_a_signal(bench_args, tmp_path, blow, status):
    log, gate, out = tmp_path / "log", tmp_path / "gate", tmp_path / "out"
    args = bench_args(*[f"sign {log}; {RIGHT}"] * 2, f"await {gate}; {RIGHT}", RIGHT)
    run = subprocess.Popen(
        [sys.executable, "-m", "lookplangraph", *map(str, args)],
    )
    try:
        while len(read_episodes(out)) < 2:
            assert run.poll() is None
            time.sleep(0.05)
        with pytest.raises(InputError, match="Another run"):
            invoke(*args)
        run.send_signal(blow)
        assert run.wait(30) == status
    finally:
        run.kill()
    gate.touch()
    assert invoke(*args).exit_code == 0
    lines = (out / "episodes.jsonl").read_text().splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["t0", "t1", "t2", "t3"]
    assert len(log.read_text().split()) == 2
