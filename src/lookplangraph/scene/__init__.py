"""The scene graph and the rules of the world: pure code, with no I/O and no model.

Start at `graph.Scene`, which holds `node.Node`s, and then at `simulator`, which checks and applies
an action. The rest falls into five subjects:

- Skills: `actions` are their uses, `skills` reads a declaration, and `domain` holds all the states,
  classes and skills of a site. `hazards` says which actions cannot be undone.
- Goals: `formulas` is their syntax and logic, and `goals` judges them against a scene.
- Rules: `rules` says what must never be done. For goals and rules, `resolver` finds what a name
  stands for.
- Sensing: `observation` is what a look reports, and `likeness` compares that with known objects.
  `geometry` gives the space that a node takes up.
- English: `wording` names nodes and actions, `goals.description` words a goal, and `messages`
  rewords a message that was written with ids.
"""
