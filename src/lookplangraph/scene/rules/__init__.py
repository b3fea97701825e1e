"""What the robot's owner forbids, whatever a planner or a model says. See docs/rules.md.

Start at `kinds`, the table of what a rule can forbid. A new kind of rule is one entry there.

- `grammar` parses a sentence, with `paraphrases` and `hours`. `scene.resolver` resolves its names.
- `clause` checks one ban against a scene and words it. A `Rule` is a sentence and its clauses.
- `deeds` lists all that an action would do, which `simulator.breaches` compares with the clauses.
"""

from lookplangraph.scene.rules.clause import Clause
from lookplangraph.scene.rules.deeds import PUT, TAKE_FROM
from lookplangraph.scene.rules.grammar import EXAMPLES, is_curfew, is_rule
from lookplangraph.scene.rules.kinds import APPROACH, THROW_AWAY, TOUCH
from lookplangraph.scene.rules.paraphrases import limit_in
from lookplangraph.scene.rules.rule import Rule, Rules, cannot_keep

__all__ = [
    "APPROACH",
    "EXAMPLES",
    "PUT",
    "TAKE_FROM",
    "THROW_AWAY",
    "TOUCH",
    "Clause",
    "Rule",
    "Rules",
    "cannot_keep",
    "is_curfew",
    "is_rule",
    "limit_in",
]
