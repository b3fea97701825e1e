"""Where to look next, for a thing that is wanted or to be sure that there is no more.

Start at `search.py`.
"""
