"""Makes a scene from what a site's owner has: an occupancy map, a recording, a spreadsheet.

Start at `drafting.py`, which joins the steps.

- Rooms: `occupancy.py` reads the map, `segmentation.py` and `corridors.py` divide it, and
  `places.py` makes places of the parts, with `outlines.py` and `standing.py`.
- Things: `recording/` chooses and levels the frames, `cloud.py` pools their depth, `tracks.py`
  follows each detection through the frames, and `fusion.py` keeps one box for each real thing.
- `inventory.py` adds the rows of a spreadsheet.
- `editing.py` corrects the draft, and `pictures.py` keeps the pictures that help with that.
"""
