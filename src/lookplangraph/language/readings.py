"""What a sentence can amount to. A reader returns one of these, in a scene's names."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum, auto
from typing import Any, Protocol

from lookplangraph.errors import LookPlanGraphError
from lookplangraph.scene.goals import Goal, Selector
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Relation, State
from lookplangraph.scene.rules import Rule


@dataclass(frozen=True)
class Context:
    """What a sentence is read against, besides the map."""

    it: str | None = None
    """The id or class that a bare "it" means."""
    speaker: str | None = None
    """The id of the person whom "me", "my" and "here" follow, if not the map's user."""
    words: Mapping[str, str] = field(default_factory=dict)
    """The phrases that the site was taught, each with the id or class that it means."""
    earlier: tuple[str, ...] = ()
    """The last few things that were said, the latest last."""
    homes: Mapping[str, str] = field(default_factory=dict)
    """For an id or a class, the id of the node where such things are put away."""


NO_CONTEXT = Context()


@dataclass(frozen=True)
class Ban:
    """These verbs are not to be done to this thing, or, with no thing, at all."""

    verbs: tuple[str, ...]
    thing: Selector | None
    sparing: bool = False
    """It stems from a machine that was named: a draft has that one, and grounding the others."""
    said: str = field(default="", compare=False)
    """The speaker's words for the thing."""
    holder: str = ""
    """In a pair, their words for the holder, the appliance or the person."""


@dataclass(frozen=True)
class Request:
    """Something is to be done."""

    goal: Goal
    bans: tuple[Ban, ...] = ()
    """They bind this request alone."""
    _: KW_ONLY
    told: bool = field(default=False, compare=False)
    """It is an account of a person's chore, so steps that mean nothing here are skipped."""
    sure: bool = field(default=True, compare=False)
    """If not, the user is asked first."""
    confirmed: bool = field(default=False, compare=False)
    """The user has heard it read back, and agreed."""
    remarks: tuple[str, ...] = field(default=(), compare=False)
    """What was passed over or skipped, as sentences."""
    naming: float = field(default=1, compare=False)
    """The chance that every name in it was matched to the right nodes."""
    passed_over: bool = field(default=False, compare=False)
    """Some description was not borne out by the map, where only one thing could be meant."""
    beyond: tuple[str, ...] = field(default=(), compare=False)
    """The parts of the request that the robot cannot do, in the speaker's words."""
    learned: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The phrases whose meaning an answer settled, each with the id or class that it means."""


@dataclass(frozen=True)
class Claim:
    """That there are such things, there and so: "two mugs are in the sink"."""

    subject: Selector
    within: Selector | None = None
    state: State | None = None
    negated: bool = False
    at_least: int = 1
    every: bool = False


@dataclass(frozen=True)
class Conditional:
    claims: tuple[Claim, ...]
    """The condition is that they all hold."""
    then: Request | None
    otherwise: Request | None = None


class Topic(StrEnum):
    WHETHER = auto()
    WHERE = auto()
    COUNT = auto()
    WHICH = auto()
    ROBOT = auto()
    """Where it is, and what it holds."""


@dataclass(frozen=True)
class Inquiry:
    points: tuple[tuple[Topic, Claim], ...]
    look: bool = False
    """Go and see, where otherwise memory answers."""


@dataclass(frozen=True)
class Report:
    """How one thing stands, on someone's word."""

    subject: Selector
    where: Selector | None = None
    relation: Relation | None = None
    state: State | None = None
    passable: bool | None = None
    """Said of a place, or of the way from it to `where`."""
    negated: bool = False


@dataclass(frozen=True)
class Statement:
    reports: tuple[Report, ...]


@dataclass(frozen=True)
class Prohibition:
    bans: tuple[Ban, ...] = ()
    rules: tuple[Rule, ...] = ()
    """Those in a stock form, which are ready to keep."""


@dataclass(frozen=True)
class Stocktaking:
    """The robot is to tour some places and assets or, with none, the whole site."""

    spots: tuple[str, ...] = ()


@dataclass(frozen=True)
class Undo:
    """The last task is to be reversed."""


@dataclass(frozen=True)
class Remark:
    """Nothing is asked for: small talk, a report, or a request that was taken back."""

    message: str = field(default="That asks for nothing, so nothing was done.", compare=False)


@dataclass(frozen=True)
class Doubt:
    """It is unclear, or it is clear and `impossible`. With options, the message is a question."""

    message: str
    impossible: bool = False
    options: tuple[str, ...] = ()
    settle: Callable[[str], "Reading"] | None = field(default=None, compare=False)
    """The reading that an option leads to."""
    either: Callable[[], "Reading"] | None = field(default=None, compare=False)
    """Where the options fit equally well: the reading if the user does not mind which."""


Reading = (
    Request | Conditional | Inquiry | Statement | Prohibition | Stocktaking | Undo | Remark | Doubt
)


def with_each_request(reading: Reading, **changes: Any) -> Reading:
    """A reading with some fields of its request changed, or of both branches of its condition."""
    if isinstance(reading, Conditional):
        branches = (reading.then, reading.otherwise)
        then, otherwise = (branch and replace(branch, **changes) for branch in branches)
        return replace(reading, then=then, otherwise=otherwise)
    return replace(reading, **changes) if isinstance(reading, Request) else reading


class Reader(Protocol):
    def read(self, sentence: str, scene: Scene, context: Context) -> Reading:
        """Threads may call this at once."""
        ...


class NotUnderstoodError(LookPlanGraphError):
    """An instruction is unclear, or it is clear and `impossible`."""

    def __init__(self, message: str, impossible: bool = False) -> None:
        super().__init__(message)
        self.impossible = impossible
