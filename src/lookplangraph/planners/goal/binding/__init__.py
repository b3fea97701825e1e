"""From a goal to conditions on particular nodes: which mug, which table, which alternative.

Start at `goal_grounder.py`. Costs are in actions.
"""
