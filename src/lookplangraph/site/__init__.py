"""What lasts at one building, across requests and restarts. See docs/site.md.

Start at `site.py`. All of it lies in one SQLite file, the `store`: what the robot believes
(`lasting`), what it was told to keep (`entries`), and all that was asked of it (`history`).
"""

from lookplangraph.site.lasting_memory import LastingMemory
from lookplangraph.site.site import Site

__all__ = ["LastingMemory", "Site"]
