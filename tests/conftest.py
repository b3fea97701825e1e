import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared_data():
    """Other people's data, kept beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data beside the checkout")
    return folder


@pytest.fixture(scope="session", autouse=True)
def fresh_reply_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache of model replies."""
    os.environ["LOOKPLANGRAPH_REPLY_CACHE"] = str(tmp_path_factory.mktemp("replies"))
