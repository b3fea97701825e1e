"""Judges episodes against the true world, and sums a run up. See docs/reference/scoring.md.

Start at `validator.py`, which says whether a goal was met. `marks.py` gives one episode all of its
scores, and `summary.py` averages them, with the confidence intervals of `intervals.py`.
"""
