"""Judges episodes, and sums them up. Start at `validator.py`."""
