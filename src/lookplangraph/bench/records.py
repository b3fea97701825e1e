"""What a run is asked to do, and what it stores about each episode."""

from enum import StrEnum
from typing import Protocol

from pydantic import BaseModel, ConfigDict

from lookplangraph.episode import Episode


class Item(Protocol):
    """What a run scores: a task or a picture."""

    @property
    def id(self) -> str: ...
    @property
    def tags(self) -> tuple[str, ...]: ...


class Settings(BaseModel):
    """All that decides a run's results. A folder holds the episodes of one such set."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    source: str = ""
    """The suite's or the task file's name."""
    tags: tuple[str, ...] = ()
    excluded_tags: tuple[str, ...] = ()
    base: str | None = None
    """The file with the base graph of the authors' tasks."""
    sample: int | None = None
    seed: int = 0
    stale: bool = False
    planner: str = "goal"
    options: dict[str, str] = {}
    model: str | None = None
    vision: str | None = None
    base_url: str | None = None
    max_steps: int | None = None
    gold_goals: bool = False


class Failure(StrEnum):
    """The likeliest cause of a failed episode."""

    UNDERSTANDING = "understanding"
    NAMING = "naming"
    SEARCH = "search"
    SEEING = "seeing"
    EXECUTION = "execution"
    LIMIT = "limit"


class Mark(StrEnum):
    """How an episode ended, from the point of view of the person who asked."""

    RIGHT = "right"
    DECLINED = "declined"
    """The goal is not met, but nothing was changed and nothing was claimed."""
    WRONG = "wrong"
    CRASHED = "crashed"
    """The planner raised an exception before it had changed anything."""


class ScoredEpisode(Episode):
    """One line of `episodes.jsonl`. A figure is none where the task gives no ground for it."""

    tags: list[str] = []
    gold_goal: str | None = None
    strict: bool | None = None
    mark: Mark | None = None
    facts_met: float | None = None
    stray: list[str] = []
    failure: Failure | None = None
    false_done: bool | None = None
    steps: int = 0
    """Actions other than `discover`, failed ones included."""
    reference_steps: int | None = None
    reference_manipulations: int | None = None
    travel: float = 0.0
    looks: int = 0
    repairs: int = 0
    traceback: str | None = None
    """Where the episode crashed, if it did."""

    @property
    def tokens(self) -> int:
        """The language model's tokens, of prompts and replies together."""
        return self.usage.prompt_tokens + self.usage.completion_tokens

    @property
    def tokens_per_action(self) -> float | None:
        """The tokens for each manipulation in the task's reference plan."""
        return self.tokens / self.reference_manipulations if self.reference_manipulations else None

    @property
    def length_ratio(self) -> float | None:
        """Only a plan that succeeded has a length worth comparing."""
        return self.steps / self.reference_steps if self.success and self.reference_steps else None


SPLITS = DEV, TEST = "dev", "test"
SKILLS = "skills"
"""Its site declares verbs of its own. Such tasks are a part beside `dev` and `test`."""
PARTS = (*SPLITS, SKILLS)
STALE = "stale"
"""Its map is wrong about the objects that its goal needs."""
UNIMPLIED = "unimplied"
"""Its words do not imply its goal."""
AUTHORS = "authors"
"""It was read from a task file of the paper's authors."""
NO_BASE = "no-base"
"""Its scene is made of the nodes that its file mentions, for want of a base graph."""
NO_CHANGE = "no-change"
"""Its goal graph changes nothing but the agent's place, so it is not scored."""
