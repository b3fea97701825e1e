"""Variable binding: chooses the nodes that a goal's names stand for, and one of its alternatives.

It turns "a mug on a table" into conditions such as `ontop(mug_2, table_1)`. That is another job
than `language/grounding`, which matches a speaker's words to names before there is any goal.

Start at `binder.py`, a backtracking search. `candidates.py` lists the nodes that fit a name,
`cost_estimate.py` guesses what each choice would cost, and `quantifiers.py` works out what an `all`
asks beyond the members that memory knows.
"""
