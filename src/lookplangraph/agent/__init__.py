"""The agent: from an instruction to an episode. Start at `loop.py`: decide, check, act, look.

`Agent` makes a `TaskRunner` for each instruction. That has it read, lets `dispatch` do what the
reading calls for, and comes to a safe `ending`. The loop acts through `actor`, past the `guard`,
sees through `looking`, and leaves failed skills to `recovery`. A `Run` is an errand in a thread,
which other threads reach through `control`. `answering` and `noting` deal with questions and
statements.
"""

from lookplangraph.agent.agent import MAX_INSTRUCTION_LENGTH, PERFECT, Agent, check_instruction
from lookplangraph.agent.live_run import Run
from lookplangraph.agent.task_runner import Interrupted

__all__ = ["MAX_INSTRUCTION_LENGTH", "PERFECT", "Agent", "Interrupted", "Run", "check_instruction"]
