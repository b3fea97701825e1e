"""The simulated worlds that the agent can act in. Start at `base.py`, which has their protocol.

- `graph_world.py` holds a true scene and shows it perfectly. `id_resolver.py` tells it which true
  object the agent means.
- `photo_world.py` shows photos from a folder, `recorded.py` the frames of a recording, and
  `rendered.py` pictures that it draws of the true scene.
- `gym.py` registers the Gymnasium environment.

A real robot is an environment too: see `robots/`.
"""
