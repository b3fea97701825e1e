"""The simulator says what an action needs (`check`) and what it does (`apply`).

The agent runs it on what the robot believes. The simulated worlds and the benchmark's validator run
it on the truth. Start at `preconditions.check`, which asks `breaches` about the owner's rules.
"""

from lookplangraph.scene.domain import TOGGLES, VERB_FOR
from lookplangraph.scene.simulator.changes import apply, run_seconds
from lookplangraph.scene.simulator.history import SceneHistory
from lookplangraph.scene.simulator.preconditions import (
    Cause,
    Refusal,
    check,
    forbidden,
    malformed,
    no_way_message,
)

__all__ = [
    "TOGGLES",
    "VERB_FOR",
    "Cause",
    "Refusal",
    "SceneHistory",
    "apply",
    "check",
    "forbidden",
    "malformed",
    "no_way_message",
    "run_seconds",
]
