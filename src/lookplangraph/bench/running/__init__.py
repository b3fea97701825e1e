"""Plays tasks, and stores the results in a folder from which a run can be resumed.

Start at `runner.py`. It hands each task to one of the `workers.py`, where `player.py` plays it.
`folder.py` stores the episodes, and `provenance.py` says what they were made with.
"""
