"""These tests talk over real DDS, so they run only inside isolated.sh: `make test-ros`."""

import itertools
import os
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from ros.rig import Rig, StandInProcess

if not os.environ.get("LOOKPLANGRAPH_TEST_ROS"):
    collect_ignore_glob = ["*"]

LARGE_FRAMES = Path(__file__).parents[2] / "ros/lookplangraph_bringup/config/large_frames.xml"
_NUMBERS = itertools.count()


@pytest.fixture(scope="session")
def stand_in():
    with closing(StandInProcess(FASTDDS_DEFAULT_PROFILES_FILE=str(LARGE_FRAMES))) as process:
        yield process


@pytest.fixture
def rigged(stand_in, tmp_path):
    """Gives a fresh robot, in a namespace of its own. Keywords are the stand-in's settings."""
    with ExitStack() as rigs:

        def started(process=stand_in, **settings):
            rig = Rig(process, f"robot_{next(_NUMBERS)}", tmp_path, settings)
            return rigs.enter_context(closing(rig))

        yield started
