"""Object search: where the robot should look next, to find a thing or to be sure of having all.

This is a search of the building with a camera, and not the search for a plan.

Start at `search.py`. `hiding_places.py` lists where a thing could be, `priors.py` says how likely
each place is, and `look_order.py` turns those chances into an order. `rooms.py` goes from room to
room for furniture and people, and `hints.py` asks the user where to look.
"""
