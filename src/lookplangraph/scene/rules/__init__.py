"""What the robot's owner forbids, whatever a planner or a model says. See docs/rules.md."""

from lookplangraph.scene.rules.grammar import is_rule
from lookplangraph.scene.rules.rule import Clause, Rule, Rules, cannot_keep

__all__ = ["Clause", "Rule", "Rules", "cannot_keep", "is_rule"]
