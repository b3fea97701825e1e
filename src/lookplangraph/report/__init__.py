"""Episode replays, each one HTML file, on which `bench/pages.py` builds. See docs/running.md.

Start at `document.py`, which packs the data and the scripts in `page/` into that file. The scripts
start at `main.js`. The console shares `floor.js` and `layout.py`, which draw the floor plan.
"""

from lookplangraph.report.document import check_destination, write_replay

__all__ = ["check_destination", "write_replay"]
