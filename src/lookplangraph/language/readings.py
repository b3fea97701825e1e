"""What a sentence can amount to. A reader returns one of these readings, in a scene's names."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum, auto
from typing import Any

from lookplangraph.errors import LookPlanGraphError
from lookplangraph.scene.goals import Goal, Selector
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
    """Some verbs are not to be done to a thing. With no thing, they are not to be done at all."""

    verbs: tuple[str, ...]
    thing: Selector | None
    sparing: bool = False
    """The ban only keeps a job to the machine that was named, as in "heat it in the microwave".

    In a draft, `thing` is that machine. Grounding replaces it with all the other machines.
    """
    said: str = field(default="", compare=False)
    """The speaker's words for the thing."""
    holder: str = ""
    """In a ban on a pair, the speaker's words for the container, the appliance or the person."""


@dataclass(frozen=True)
class Request:
    """The robot is asked to bring about a goal."""

    goal: Goal
    bans: tuple[Ban, ...] = ()
    """What must not be done on the way. These bind this request alone."""
    _: KW_ONLY
    told: bool = field(default=False, compare=False)
    """The sentence is a narrative of how a person does a chore ("I walk to the sofa and sit").

    A narrative leads to no questions, and its steps that mean nothing at this site are skipped.
    """
    sure: bool = field(default=True, compare=False)
    """If this is false, the user is asked first."""
    confirmed: bool = field(default=False, compare=False)
    """The user has heard the request read back, and agreed."""
    remarks: tuple[str, ...] = field(default=(), compare=False)
    """Sentences that tell the user what was passed over or skipped."""
    naming: float = field(default=1, compare=False)
    """The chance that every name in the request was matched to the right nodes."""
    passed_over: bool = field(default=False, compare=False)
    """The map did not bear out some description, but only one thing could be meant."""
    beyond: tuple[str, ...] = field(default=(), compare=False)
    """The parts of the request that the robot cannot do, in the speaker's words."""
    learned: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The phrases whose meaning an answer settled, each with the id or class that it means."""


@dataclass(frozen=True)
class Claim:
    """Something that is true or false of the building, such as "two mugs are in the sink".

    Questions and conditions are made of claims.
    """

    subject: Selector
    within: Selector | None = None
    state: State | None = None
    negated: bool = False
    at_least: int = 1
    every: bool = False


@dataclass(frozen=True)
class Conditional:
    """A request that depends on what the robot finds: "if the door is open, shut it"."""

    claims: tuple[Claim, ...]
    """The condition is that they all hold."""
    then: Request | None
    otherwise: Request | None = None


class Topic(StrEnum):
    """What a question wants to know about its claim."""

    WHETHER = auto()
    WHERE = auto()
    COUNT = auto()
    WHICH = auto()
    ROBOT = auto()
    """Where the robot is, and what it holds."""


@dataclass(frozen=True)
class Inquiry:
    """The user asks one or more things about the building."""

    points: tuple[tuple[Topic, Claim], ...]
    look: bool = False
    """The robot is to go and see. Otherwise it answers from memory."""


@dataclass(frozen=True)
class ReportedFact:
    """What someone says about one thing: where it is, or what state it is in."""

    subject: Selector
    where: Selector | None = None
    relation: Relation | None = None
    state: State | None = None
    passable: bool | None = None
    """Whether the robot can pass through a place, or along the way from it to `where`."""
    negated: bool = False


@dataclass(frozen=True)
class Statement:
    """The user tells the robot some facts, for it to remember."""

    reports: tuple[ReportedFact, ...]


@dataclass(frozen=True)
class Prohibition:
    """The user forbids something from now on. `prohibitions.py` turns this into standing rules."""

    bans: tuple[Ban, ...] = ()
    """What the reader took to be forbidden, in a freely worded sentence."""
    rules: tuple[Rule, ...] = ()
    """Rules that were read by the fixed grammar."""


@dataclass(frozen=True)
class Stocktaking:
    """The robot is to look at some places and assets or, if none is named, at the whole site."""

    spots: tuple[str, ...] = ()


@dataclass(frozen=True)
class Undo:
    """The last task is to be reversed."""


_NOTHING_ASKED = "That asks for nothing that I can do, so nothing was done, kept or passed on."


@dataclass(frozen=True)
class Remark:
    """Nothing is asked for: it is small talk, or a request that was taken back."""

    message: str = field(default=_NOTHING_ASKED, compare=False)


@dataclass(frozen=True)
class Doubt:
    """The sentence is unclear, or it is clear and `impossible`.

    If there are options, the message is a question to the user.
    """

    message: str
    impossible: bool = False
    options: tuple[str, ...] = ()
    settle: Callable[[str], "Reading"] | None = field(default=None, compare=False)
    """Gives the reading that an option leads to."""
    either: Callable[[], "Reading"] | None = field(default=None, compare=False)
    """Where the options fit equally well, gives the reading for a user who does not mind which."""

    def followed_by(self, step: Callable[["Reading"], "Reading"]) -> "Doubt":
        """The same doubt, with a further step applied to whichever reading settles it."""
        settle, either = self.settle, self.either
        doubt = self
        if settle:
            doubt = replace(doubt, settle=lambda option: step(settle(option)))
        if either:
            doubt = replace(doubt, either=lambda: step(either()))
        return doubt


@dataclass(frozen=True)
class UnknownTime(Doubt):
    """The request is for later, at a time or on an event that the reader cannot wait for."""


Reading = (
    Request | Conditional | Inquiry | Statement | Prohibition | Stocktaking | Undo | Remark | Doubt
)


def requests_in(reading: Reading) -> list[Request]:
    """The requests that a reading holds: itself, the branches of its condition, or none."""
    if isinstance(reading, Conditional):
        return [branch for branch in (reading.then, reading.otherwise) if branch]
    return [reading] if isinstance(reading, Request) else []


def with_each_request(reading: Reading, **changes: Any) -> Reading:
    """A copy of a reading, with some fields changed in each request that it holds."""
    if isinstance(reading, Request):
        return replace(reading, **changes)
    if isinstance(reading, Conditional):
        then = reading.then and replace(reading.then, **changes)
        otherwise = reading.otherwise and replace(reading.otherwise, **changes)
        return replace(reading, then=then, otherwise=otherwise)
    return reading


class NotUnderstoodError(LookPlanGraphError):
    """An instruction is unclear, or it is clear and `impossible`."""

    def __init__(self, message: str, impossible: bool = False) -> None:
        super().__init__(message)
        self.impossible = impossible
