"""The goal language as syntax: its tree, its parser, and its lowering to first-order logic.

Nothing here knows of a scene, so skills can be written in it. `goals` says what a goal means.
"""
