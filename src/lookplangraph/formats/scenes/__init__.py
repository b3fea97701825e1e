"""Scene files, in which a user describes a building, and the site files that go with them.

Start at `scene_file.py`, which loads and saves a scene. Loading has two steps: `schema.py` checks
the file's shape, and `builder.py` resolves its names and makes the graph. `site_file.py` reads a
site's own states, classes and skills. `editor.py` changes a file in place, and uses `yaml_patch.py`
to keep its comments.
"""
