"""What the agent believes, and its text view."""

from lookplangraph.memory.belief import Memory
from lookplangraph.memory.merging import Changes

__all__ = ["Changes", "Memory"]
