"""The record of one run, as `run --json` prints it and `bench` stores it."""

from typing import Literal

from pydantic import BaseModel

from lookplangraph.models.usage import Usage
from lookplangraph.planners.base import Outcome, Question


class ActionRecord(BaseModel):
    """One action that the environment was asked to carry out, in the world's own ids."""

    do: str
    args: list[str]
    ok: bool
    repair: bool = False
    """Whether it was added by the simulator, the guard or the cleanup, and not by the planner."""
    message: str | None = None
    """Why it failed."""

    def __str__(self) -> str:
        return f"{self.do}({', '.join(self.args)})"


class Episode(BaseModel):
    """The record of one run: what was asked, what was done, and how it ended."""

    format: Literal[1] = 1
    """The version of the stored format."""
    id: str
    """The name of the run, such as the id of its task or its turn."""
    instruction: str
    """What the user said."""
    outcome: Outcome
    """What the agent claims."""
    message: str
    """How it ended, in words for a person."""
    success: bool | None
    """The validator's verdict on the true world; none without a gold goal and a known truth."""
    goal: str | None
    """What the planner understood."""
    reply: str | None = None
    """If a language model read the instruction: what it wrote, before its names were matched."""
    answer: str | None = None
    """The reply, if the instruction was a question."""
    question: Question | None = None
    """What would settle an `unclear`."""
    actions: list[ActionRecord]
    """All that was tried, in order. Each has `do`, `args`, `ok`, `repair` and `message`."""
    usage: Usage
    """The calls to models and their tokens, such as `lm_calls` and `prompt_tokens`."""
    seconds: float
    """How long it took, by the wall clock."""
    cached: bool = False
    """Whether a reply came from the cache, which makes `seconds` meaningless."""
