"""The syntax of the goal language, and its translation into first-order logic.

`parser` turns text into a `tree`. `lowering` turns the tree into `logic`, and `scoping` decides
where its quantifiers go. Nothing here knows of a scene, so skills can be written in this language
too. `scene.goals` evaluates a goal against a scene.
"""
