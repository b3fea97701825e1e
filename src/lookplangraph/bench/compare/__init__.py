"""Runs several methods on the same suites and models, for `lookplangraph compare`.

Start at `grid.py`, which works out the runs to make. `budget.py` forecasts their cost and plays
them within a limit on tokens, and `tables.py` sets the results beside the paper's. `standins/` has
scripts that can take the place of a language model.
"""
