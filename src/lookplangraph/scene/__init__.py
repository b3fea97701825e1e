"""The scene graph and the rules of the world: pure code, with no I/O and no model.

Start at `graph.Scene`, then `simulator`, which checks and applies an action. `domain` holds the
states and skills, built in or a site's own. `formulas` is the syntax of goals, `goals` says
what they mean, and `hazards` which acts cannot be undone. `rules` says what must never be done:
`rule_grammar` reads a rule, and `deeds` says which actions break it.
"""
