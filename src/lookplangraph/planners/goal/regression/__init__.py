"""Goal regression: from conditions on particular nodes to the actions that make them hold.

To meet a condition, it picks an action that has the condition as an effect, and makes that action's
preconditions the next subgoals. Every planner's missing steps come from here.

As in ABSTRIPS, conditions are met on two levels. A *primitive* condition is one that the robot can
bring about by hand: where a thing is, or the state of a door or a switch. Any other needs a skill,
such as heating or one of a site's own.

Start at `plan_builder.py`, which meets primitive conditions by means-ends analysis.
`operators.py` instantiates the skills, and `abstract_search.py` finds a sequence of them by
weighted A*, while it takes primitive conditions for granted. `goal_ordering.py` says which subgoal
to work on next, `moves.py` where to put an object, and `side_effects.py` what must be moved aside
before an action and restored after it.
"""
