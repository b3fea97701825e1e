import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import command

from lookplangraph.bench.running.folder import read_episodes

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(find_spec("ray") is None, reason="needs the ray extra"),
]
RIGHT = "put_on(mug_1, desk_1)"


@pytest.fixture(scope="module")
def offline():
    """An environment in which Ray stays on the loopback interface and asks no other host."""
    with tempfile.TemporaryDirectory(prefix="ray") as home:
        # Without this file Ray asks cloud metadata servers where it is, even with usage stats off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        yield os.environ | {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "nowhere",  # or it reports that they are off
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # the switch for loopback, on Linux too
        }


@pytest.fixture(scope="module")
def cluster(offline):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = (
        f"start --head --block --node-ip-address=127.0.0.1 --port={port} --num-cpus=2 --num-gpus=0 "
        "--include-dashboard=false --disable-usage-stats --object-store-memory=80000000"
    )
    line = [sys.executable, "-m", "ray.scripts.scripts", *flags.split(), '--resources={"TPU": 0}']
    head = subprocess.Popen(line, env=offline)
    try:
        while not Path(offline["RAY_TMPDIR"], "ray", "ray_current_cluster").exists():
            assert head.poll() is None
            time.sleep(0.1)
        yield f"127.0.0.1:{port}"
    finally:
        head.terminate()
        head.wait()


def test_a_cluster_gives_the_same_episodes_and_resumes(bench_args, tmp_path, cluster, offline):
    log, server = tmp_path / "log", tmp_path / "up"
    scripts = [f"sign {log}; {RIGHT}", "goto(desk_1); crash", "done", f"need {server}; {RIGHT}"]
    spread = [*bench_args(*scripts, out="spread"), "--stale", "--ray", cluster]
    stopped = command(*spread, env=offline)
    assert stopped.returncode == 2 and "The server is down." in stopped.stderr
    assert len(read_episodes(tmp_path / "spread")) == 3
    server.touch()
    assert command(*spread, env=offline).returncode == 1, "one episode crashed"
    (worker,) = log.read_text().split()
    assert list(Path(offline["RAY_TMPDIR"]).rglob(f"python-core-worker-*_{worker}.log"))
    assert command(*bench_args(*scripts, out="local"), "--stale").returncode == 1
    first, second = (
        [episode.model_dump(exclude={"seconds"}) for episode in read_episodes(tmp_path / out)]
        for out in ("spread", "local")
    )
    assert first == second and len(first) == 4


def test_a_cluster_that_is_not_there_is_a_setup_error(bench_args, offline):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        result = command(*bench_args(RIGHT), "--ray", address, env=offline)
    assert result.returncode == 2 and f"Cannot join a Ray cluster at {address}" in result.stderr
