"""Records an episode step by step, so that it can be replayed.

Start at `recorder.py`, which turns a run's events into the stored form in `trace.py`. `deltas.py`
works out what each step changed. The package `report/` turns a trace into a page.
"""
