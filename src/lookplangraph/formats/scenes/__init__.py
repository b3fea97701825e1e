"""Scene files, in which a user describes a building, and the site files that go with them.

Start at `scene_file.py`, which loads and saves a scene. `schema.py` lists the keys that a file may
have, and `site_file.py` reads a site's own states, classes and skills. `editor.py` changes a file
in place, and uses `yaml_patch.py` to keep its comments.
"""
