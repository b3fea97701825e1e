"""The goal language: what must hold when an episode ends. See docs/goals.md."""

from lookplangraph.scene.formulas.parser import parse_goal
from lookplangraph.scene.formulas.tree import (
    Amount,
    And,
    Fact,
    For,
    ForPairs,
    From,
    Goal,
    Like,
    Not,
    Or,
    Predicate,
    Selector,
    Term,
    Then,
    Was,
    names,
    rewrite,
    selectors,
    walk,
)
from lookplangraph.scene.goals.description import describe
from lookplangraph.scene.goals.judge import holds, share_met
from lookplangraph.scene.goals.selection import goal_objects, matching

__all__ = [
    "Amount",
    "And",
    "Fact",
    "For",
    "ForPairs",
    "From",
    "Goal",
    "Like",
    "Not",
    "Or",
    "Predicate",
    "Selector",
    "Term",
    "Then",
    "Was",
    "describe",
    "goal_objects",
    "holds",
    "matching",
    "names",
    "parse_goal",
    "rewrite",
    "selectors",
    "share_met",
    "walk",
]
