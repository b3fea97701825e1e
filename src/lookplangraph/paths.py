"""Where lookplangraph keeps files between runs."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """Return the folder for what can be downloaded or computed again. It may not exist yet."""
    chosen = os.environ.get("LOOKPLANGRAPH_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("lookplangraph")
