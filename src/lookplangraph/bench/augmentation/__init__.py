"""Measures graph augmentation: how well one look becomes a graph.

Start at `suite.py`, which scores `rendered_views.py` or `labelled_photos.py` into a folder.
"""
