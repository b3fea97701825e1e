"""What the whole research kit shares: the tags of tasks, a run's settings, and its records."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal, Protocol

from pydantic import BaseModel, ConfigDict

from lookplangraph.episode import Episode

DEV = "dev"
"""The tag of tasks whose failures may be studied."""
TEST = "test"
"""The tag of tasks that are held out, for reporting only."""
SKILLS = "skills"
"""The tag of tasks whose site declares skills of its own."""
SPLITS = (DEV, TEST, SKILLS)
"""The parts that a suite is divided into. Each of its tasks has exactly one of these tags."""
STALE = "stale"
"""The tag of tasks whose map is wrong about the objects that the goal needs."""
UNIMPLIED = "unimplied"
"""The tag of tasks whose words do not imply their goal."""
AUTHORS = "authors"
"""The tag of tasks that were read from a file of the paper's authors."""
NO_BASE = "no-base"
"""The tag of authors' tasks whose scene was pieced together because no base graph was given."""
NO_CHANGE = "no-change"
"""The tag of authors' tasks that change nothing but the robot's place, and so are not scored."""


class Scorable(Protocol):
    """Anything that a run can select and score: a task, or a picture to look at."""

    @property
    def id(self) -> str:
        """A name that is unique within the run."""

    @property
    def tags(self) -> tuple[str, ...]:
        """The names by which it is selected and grouped."""


class Settings(BaseModel):
    """Everything that decides a run's results. A run can only be resumed with the same settings.

    The first seven fields say how the tasks were chosen. `run_benchmark` records them, and plays
    the tasks that it is handed.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    source: str = ""
    """The name of the suite or of the task file."""
    tags: tuple[str, ...] = ()
    """Only tasks that have all of these tags are chosen."""
    excluded_tags: tuple[str, ...] = ()
    """No task that has one of these tags is chosen."""
    base: str | None = None
    """The file with the base graph of the authors' tasks."""
    sample: int | None = None
    """How many tasks are drawn, or `None` for all of them."""
    seed: int = 0
    """The seed of the sample, of stale maps and of rendered pictures."""
    stale: bool = False
    """Whether each map is made wrong about the objects that its goal needs."""
    planner: str = "goal"
    """The planner's name, or `module:Class` for one of your own."""
    options: dict[str, str] = {}
    """The planner's options, as `--option` gives them."""
    model: str | None = None
    """The spec of the language model."""
    vision: str | None = None
    """The spec of the vision model, which is shown renderings of the true world."""
    base_url: str | None = None
    """The address of the server, for a served model."""
    max_steps: int | None = None
    """The most decisions in an episode. By default, enough to search the largest scene."""
    gold_goals: bool = False
    """Whether the planner is given each task's goal, so that understanding is not tested."""


class Failure(StrEnum):
    """The likeliest cause of a failed episode. See docs/reference/scoring.md."""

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
    """An episode with its scores, as one line of `episodes.jsonl` stores it.

    A score is `None` where it does not apply, as when the task has no goal.
    """

    tags: list[str] = []
    """The task's tags."""
    gold_goal: str | None = None
    """The task's correct goal, which the episode was judged against."""
    strict: bool | None = None
    """Whether the goal holds with no stray change."""
    mark: Mark | None = None
    """`right`, `declined`, `wrong` or `crashed`."""
    facts_met: float | None = None
    """The share of the goal's facts that hold."""
    stray: list[str] = []
    """The changes that the goal did not need, if it was met."""
    failure: Failure | None = None
    """The likeliest reason why the goal was not met."""
    false_done: bool | None = None
    """Whether the episode ended `done` although the goal does not hold."""
    steps: int = 0
    """How many actions other than `discover` were taken, failed ones included."""
    reference_steps: int | None = None
    """The same count for the task's reference plan."""
    reference_manipulations: int | None = None
    """How many actions of the reference plan handle something."""
    travel: float = 0.0
    """The distance that the robot drove, in metres."""
    looks: int = 0
    """How often the robot looked, or tried a grasp that failed."""
    repairs: int = 0
    """How many actions were added to those that the planner chose."""
    traceback: str | None = None
    """Where the episode crashed, if it did."""

    @property
    def tokens(self) -> int:
        """The language model's tokens, of prompts and replies together."""
        return self.usage.prompt_tokens + self.usage.completion_tokens

    @property
    def tokens_per_action(self) -> float | None:
        """The tokens for each manipulation in the task's reference plan."""
        if not self.reference_manipulations:
            return None
        return self.tokens / self.reference_manipulations

    @property
    def length_ratio(self) -> float | None:
        """The episode's steps divided by the reference plan's, if the episode succeeded."""
        if not (self.success and self.reference_steps):
            return None
        return self.steps / self.reference_steps


class Tally(BaseModel):
    """Counts the true positives, false positives and false negatives of a vision model."""

    right: int = 0
    false: int = 0
    missed: int = 0

    @classmethod
    def of(cls, seen: int, true: int, optional: int = 0) -> "Tally":
        """Compare a count with the true one. `optional` objects are neither missed nor false."""
        false = max(seen - true - optional, 0)
        return cls(right=min(seen, true), false=false, missed=max(true - seen, 0))

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        """Add several tallies up."""
        total = cls()
        for tally in tallies:
            total.right += tally.right
            total.false += tally.false
            total.missed += tally.missed
        return total

    @property
    def f1(self) -> float | None:
        """The harmonic mean of precision and recall, or `None` if nothing was counted."""
        weight = 2 * self.right + self.false + self.missed
        return 2 * self.right / weight if weight else None


Measure = Literal["class", "count", "node", "edge"]
"""Photos are scored by `class` and `count`, and rendered views by `node` and `edge`."""
Tallies = dict[Measure, dict[str, Tally]]
"""For each measure, a tally for each class of object."""


class ScoredLook(BaseModel):
    """The scores of a look at one picture, as one line of `episodes.jsonl` stores them."""

    format: Literal[1] = 1
    id: str
    tags: list[str]
    success: bool
    """Whether nothing was missed and nothing was false."""
    tallies: Tallies
    vlm_calls: int
