"""Carries out one task, from an instruction to an episode. Start at `loop.py`.

- `agent.py` has `Agent`, which makes a `TaskRunner` (`task_runner.py`) for each instruction.
  `live_run.py` runs one in a thread, which other threads reach through `control.py`.
- `dispatch.py` does what the instruction's reading calls for. `questions.py`, `whereabouts.py` and
  `statements.py` deal with the readings that are not requests.
- `loop.py` takes each of a planner's decisions to the robot. It acts through `executor.py`, sees
  through `observer.py`, and leaves failed skills to `recovery.py`.
- `guard.py` looks before an act that cannot be undone, with `inspector.py`, `guard_actions.py` and
  `intent.py`. `identity.py` tells look-alikes apart.
- `shutdown.py` stops the robot however a task ends, and has `cleanup.py` put things right.

A *safety action* is one that the guard or the cleanup takes, and that no planner chose.
"""

from lookplangraph.agent.agent import MAX_INSTRUCTION_LENGTH, PERFECT, Agent, check_instruction
from lookplangraph.agent.live_run import Run
from lookplangraph.agent.task_runner import Interrupted

__all__ = ["MAX_INSTRUCTION_LENGTH", "PERFECT", "Agent", "Interrupted", "Run", "check_instruction"]
