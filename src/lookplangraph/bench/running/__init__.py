"""Plays tasks into a folder of results. Start at `runner.py`."""
