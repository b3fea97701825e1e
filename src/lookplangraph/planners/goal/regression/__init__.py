"""Goal regression: from conditions on particular nodes to the actions that make them hold.

Start at `partial_plan.py`. To meet a condition, it picks an action that has it as an effect, and
makes that action's preconditions the next subgoals. Every planner's missing steps come from here.

As in ABSTRIPS, conditions are met on two levels. A *primitive* condition is one that the robot can
bring about by hand: where a thing is, a door, a switch. Any other needs a skill such as heating or
a site's own. `operators.py` grounds those skills, and `abstract_search.py` finds a sequence of them
while it takes primitive conditions for granted. `goal_ordering.py` then says what to do next, and
`tidying.py` which doors and switches to restore.
"""
