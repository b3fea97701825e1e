"""What the robot's owner forbids, whatever a planner or a model says."""

from dataclasses import dataclass

from lookplangraph.scene.node import Node


@dataclass(frozen=True)
class Rules:
    banned: frozenset[tuple[str, str]] = frozenset()
    """Pairs of a verb and the id or class that it must never be done to."""
    off_limits: frozenset[str] = frozenset()
    """Places never to enter or pass through."""

    def bans(self, verb: str, node: Node) -> bool:
        return (verb, node.id) in self.banned or (verb, node.cls) in self.banned
