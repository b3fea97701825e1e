"""The stored form of a replay: the scene at the start, and what each step changed."""

import gzip
import json
import re
import zlib
from collections.abc import Iterable, Sequence
from typing import Literal, Self

from pydantic import BaseModel, Field

from lookplangraph.scene.node import Relation
from lookplangraph.versioning import refuse_newer

Point = tuple[float, float]
Status = Literal["unseen", "confirmed", "new", "retracted"]
StepKind = Literal["start", "goal", "note", "chose", "refused", "acted", "repair", "end"]
Spans = list[tuple[int, int]]
"""Runs of a pool's pieces, each from its first index to the one after its last."""

_PIECE_END = re.compile(r"(?<=\n)|(?<=\},)")


class TraceFloor(BaseModel):
    """What does not move. Points are in metres."""

    places: dict[str, Point | None]
    assets: dict[str, tuple[str, Point | None]]
    """Each asset's place, and its position."""
    connections: list[tuple[str, str]]
    spellings: dict[str, str] = {}
    """The names of the places whose ids the map spells another way."""
    doors: dict[str, tuple[str, str]] = {}
    """The two places that each door joins."""
    people: list[str] = []
    outlines: dict[str, list[Point]] = {}
    footprints: dict[str, tuple[float, float, float]] = {}
    """The length, width and yaw of each asset that has a size."""
    approaches: dict[str, Point] = {}
    doorways: dict[str, Point] = {}
    """The position of each door that has one."""


class TraceNode(BaseModel):
    """An asset, an object, a door or a person."""

    cls: str
    name: str | None = None
    """Where it is not the id."""
    parent: str | None = None
    """For a retracted object, the carrier at which it was missed. For a person, where they are."""
    relation: Relation | None = None
    states: list[str] = []
    attributes: list[str] = []
    status: Status = "unseen"
    """It means something only for a believed object."""


class Delta(BaseModel):
    """How a scene differs from the one before it. What is left out is unchanged."""

    things: dict[str, TraceNode | None] = {}
    """None for one that is gone."""
    agent: tuple[str, str | None] | None = None
    """Where the robot is, and what it holds."""


class TraceCall(BaseModel):
    """One call to a model."""

    messages: list[tuple[str, Spans]]
    """Each message's role, and its text in the trace's `pieces`."""
    reply: str
    choices: Spans = []
    """The replies that were allowed, one a line."""
    tokens: tuple[int, int]
    """The prompt's and the reply's."""
    vision: bool = False
    cached: bool = False
    truncated: bool = False


class TraceBox(BaseModel):
    """Where in a picture something was seen."""

    cls: str
    confidence: float
    view: int = 0
    """Which of the look's pictures."""
    edges: tuple[float, float, float, float]
    """Left, top, right and bottom, as shares of the picture's width and height."""


class TraceLook(BaseModel):
    asset: str
    pictures: list[int] = []
    """Indices of the trace's `pictures`."""
    read: list[tuple[str, int, float]] = []
    """Each class that was read from the pictures, with its count and the least confidence."""
    boxes: list[TraceBox] = []
    changes: dict[str, list[str]] = {}
    """The ids that were `confirmed`, `moved`, `added` and `retracted`."""
    blind: bool = False


class TraceStep(BaseModel):
    kind: StepKind
    text: str = ""
    failure: str | None = None
    """Why the action was refused, or failed."""
    calls: list[TraceCall] = []
    look: TraceLook | None = None
    via: list[str] = []
    """The places that the robot passed through."""
    belief: Delta = Field(default_factory=Delta)
    truth: Delta = Field(default_factory=Delta)
    """The first step's is the difference from the belief."""


class Trace(BaseModel):
    format: Literal[1]
    id: str
    floor: TraceFloor
    steps: list[TraceStep]
    """The first holds the whole believed scene."""
    truth_known: bool = False
    imagined: bool = False
    """It is a dry run: a plan, of which nothing was done or seen."""
    rules: list[str] = []
    """Those that bound the robot, as they were said."""
    wanted: list[str] = []
    """The ids that the goal could mean."""
    pieces: list[str] = []
    pictures: list[str] = []
    """WebP files, in base 64."""

    def packed(self) -> bytes:
        text = json.dumps(self.model_dump(exclude_defaults=True), separators=(",", ":"))
        return gzip.compress(text.encode(), compresslevel=6, mtime=0)

    @classmethod
    def unpacked(cls, data: bytes, source: object = "The trace") -> Self:
        """Raises `InputError` for a newer trace, and `ValueError` for anything but a whole one."""
        try:
            refuse_newer(content := json.loads(gzip.decompress(data)), source)
            return cls.model_validate(content)
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError(str(error)) from error


class StringPool:
    def __init__(self) -> None:
        self._indices: dict[str, int] = {}

    @property
    def pieces(self) -> list[str]:
        return list(self._indices)

    def index(self, piece: str) -> int:
        return self._indices.setdefault(piece, len(self._indices))

    def add(self, pieces: Iterable[str]) -> Spans:
        """Pieces that came in this order before, as a shared prefix did, make one span."""
        spans: Spans = []
        for index in map(self.index, pieces):
            if spans and spans[-1][1] == index:
                spans[-1] = spans[-1][0], index + 1
            else:
                spans.append((index, index + 1))
        return spans

    def add_text(self, text: str) -> Spans:
        """A piece is a line, or an object in JSON that is written on one line."""
        return self.add(filter(None, _PIECE_END.split(text)))


def spanned(pieces: Sequence[str], spans: Spans) -> list[str]:
    return [piece for start, end in spans for piece in pieces[start:end]]
