"""All that lasts at one building, across requests and restarts. See docs/site.md.

Start at `site.py`. A `Site` keeps everything in one SQLite file, the `store`, which has three
parts. `lasting_memory` is what the robot believes, written as `belief_rows`. `entries` are what it
was told to keep, such as rules and schedules. `history` is all that was said to it.
"""

from lookplangraph.site.lasting_memory import LastingMemory
from lookplangraph.site.site import Site

__all__ = ["LastingMemory", "Site"]
