"""The augmentation suite, which measures how well a single look is turned into a scene graph.

"Graph augmentation" is the paper's term for adding what a camera sees to the graph. Start at
`suite.py`, which runs the suite and sums it up. `pictures.py` makes the pictures and scores a look
at one.
"""
