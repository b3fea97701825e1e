"""The goal language: what must hold when a task ends. See docs/goals.md.

`parse_goal` reads a goal, `holds` and `share_met` judge it (in `judge`), and `describe` puts it
into English (in `description`). `selection` finds the nodes that a name in a goal means. The syntax
is in `scene.formulas`, and its classes and the ways to go through a goal are exported here.
"""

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
    facts_of,
    has_stages,
    joined,
    merged,
    names,
    rewrite,
    selectors,
    signed_facts,
    walk,
    wanted_facts,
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
    "facts_of",
    "goal_objects",
    "has_stages",
    "holds",
    "joined",
    "matching",
    "merged",
    "names",
    "parse_goal",
    "rewrite",
    "selectors",
    "share_met",
    "signed_facts",
    "walk",
    "wanted_facts",
]
