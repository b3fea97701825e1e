"""Writes the replay of an episode as one self-contained HTML file. See docs/running.md.

Start at `document.py`, which packs the data and the scripts of `page/` into that file. The scripts
start at `main.js`. `layout.py` and `scale_plan.py` work out the floor plan, which the console
shares along with the scripts that draw it. The benchmark's report, in
`bench/reporting/html_report.py`, is the same page with many episodes.
"""

from lookplangraph.report.document import check_destination, write_replay

__all__ = ["check_destination", "write_replay"]
