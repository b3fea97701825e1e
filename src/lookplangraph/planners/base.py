"""What a planner is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto

from lookplangraph.memory import Memory
from lookplangraph.models.base import Model
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.simulator import Refusal


class Outcome(StrEnum):
    """What the agent claims when an episode ends."""

    DONE = "done"
    """The goal is met."""
    ANSWERED = "answered"
    """The instruction was a question, and has been answered."""
    NOTED = "noted"
    """It needed no action, as a statement or a rule does not."""
    NOT_FOUND = "not_found"
    """A search ran out of places, or was cut short."""
    IMPOSSIBLE = "impossible"
    """The building, the robot's skills or a rule do not allow it."""
    UNCLEAR = "unclear"
    """The robot is not sure what was meant."""
    GAVE_UP = "gave_up"
    """The robot stopped trying, as after repeated failures or a refused confirmation."""
    STEP_LIMIT = "step_limit"
    """The planner used up its decisions."""
    CANCELLED = "cancelled"
    """Someone stopped the run."""
    ERROR = "error"
    """A model, the robot or the program failed."""


class Correction(Enum):
    """What the simulator does with a planner's action. The owner's rules hold in every mode."""

    REPAIR = auto()
    """Do first whatever the action needs, a look before touching an unseen object included."""
    CHECK = auto()
    """Refuse what memory says is illegal, and any grasp of an unseen object."""
    NONE = auto()
    """Pass it straight to the environment."""


class Suggestions(tuple[str, ...]):
    """Options for `Briefing.ask` that are only offered: the user may reply in their own words."""


@dataclass(frozen=True)
class Briefing:
    """All that a planner gets. The loop keeps `memory` up to date; planners only read it."""

    instruction: str
    """The user's words."""
    memory: Memory
    """What the robot believes. The true world is never given to a planner."""
    model: Model | None = None
    """The language model, if there is one. Its tokens are counted and its replies cached."""
    goal: Goal | None = None
    """As given with `--goal` or `--gold-goals`. The goal planner always gets one."""
    options: Mapping[str, str] = field(default_factory=dict)
    """The values that were given for the planner's `choices`."""
    note: Callable[[str], None] = lambda text: None
    """Shows the user a remark, such as a model's unusable reply."""
    it: str | None = None
    """In a conversation, the id (or else the class) that "it" stands for."""
    ask: Callable[[str, Sequence[str]], str | None] | None = None
    """Puts a question and its options to the user, who picks one or none. Absent with no user."""
    spoken: bool = False
    """Whether the goal was read from words, so that `knife` covers a `butter_knife` at once."""
    timed: bool = False
    """Whether appliances take real time here. The agent waits for them, unless the planner does."""


@dataclass(frozen=True)
class GivenUp:
    """An action on a node that has failed so often that plans should do without it."""

    verb: str
    node_id: str
    reason: str


@dataclass(frozen=True)
class Feedback:
    """What came of the last decision."""

    action: Action
    """What the planner chose."""
    refusal: Refusal | None = None
    """Why it was not done; none if it was."""
    executed: Sequence[Action] = ()
    """What was carried out, repairs included."""
    seen: Sequence[str] = ()
    """The ids of the objects that any look on the way showed."""
    given_up: GivenUp | None = None
    """An action that has failed too often to try again: its `verb`, `node_id` and `reason`."""
    was_told: bool = False
    """Whether someone has since stated a fact. Memory has it, so a plan may be out of date."""


@dataclass(frozen=True)
class Question:
    """What the user could be asked, with the replies to choose from."""

    text: str
    options: Sequence[str] = ()


@dataclass(frozen=True)
class Stop:
    """A planner's decision to end the episode, with a message for the user."""

    outcome: Outcome
    message: str = ""
    answer: str | None = None
    """With `answered`: the reply, which says whether it rests on a look, memory or the map."""
    question: Question | None = None
    """With `unclear`: what would settle it."""


class Planner(ABC):
    """Decides one action at a time. Subclass it, write `decide`, and give the class to `Agent`.

    One is made for each episode, so it may keep what it likes in `self`, under names that are
    not listed here.
    """

    correction = Correction.REPAIR
    """By default, the simulator adds the drives, doors and looks that an action needs."""
    needs_model = False
    """Whether to load the embedded language model when none was asked for."""
    max_steps = 40
    """The default limit on decisions in an episode."""
    choices: Mapping[str, Sequence[str]] = {}
    """The options that it takes, each with its values, the default first."""
    planned_actions: Sequence[Action] = ()
    """The steps that it foresees, if it plans ahead. Each new sequence is shown to the user."""
    guessed_places: Mapping[str, str] = {}
    """Where its next action is to try for any furniture or person whose place is unknown."""

    def __init__(self, briefing: Briefing) -> None:
        self.briefing = briefing
        """All that the planner is given."""
        self.memory = briefing.memory
        """What the robot believes. `self.memory.scene` is always up to date."""
        self.goal = briefing.goal
        """The goal as understood, if the planner has one."""
        self.wanted: Sequence[str] = ()
        """The classes that the vision model should look out for."""

    def option(self, name: str) -> str:
        """The value of one of the `choices`: as it was given, or else the default."""
        return self.briefing.options.get(name, self.choices[name][0])

    @abstractmethod
    def decide(self, feedback: Feedback | None) -> Action | Stop:
        """The next action, or the end of the episode. The first call has no feedback."""
