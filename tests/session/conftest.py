from contextlib import ExitStack
from datetime import datetime

import pytest
from care_home import LONDON, Carer, home

from lookplangraph import RobotWorld, Session, Site, clock


@pytest.fixture
def time():
    """The clock, set to a Monday morning in winter."""
    with clock.set_to(datetime(2027, 1, 4, 9, 0, tzinfo=LONDON)) as set_clock:
        yield set_clock


@pytest.fixture
def robot():
    return Carer(home())


@pytest.fixture
def start(tmp_path, robot, time):
    """Starts the program again and again, with one robot and one store."""
    with ExitStack() as stack:

        def start(agent=None, scene=None, **options):
            site = Site(scene or home(), tmp_path / "memory")
            return stack.enter_context(Session(site, RobotWorld(robot), agent, **options))

        yield start


@pytest.fixture
def session(start):
    return start()
