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
ObjectStatus = Literal["unseen", "confirmed", "new", "retracted"]
"""How memory stands on an object: not yet seen, seen, seen and not on the map, or missed."""
StepKind = Literal["start", "goal", "note", "chose", "refused", "acted", "repair", "end"]
Spans = list[tuple[int, int]]
"""Runs of a pool's pieces, each from its first index to the one after its last."""

_PIECE_END = re.compile(r"(?<=\n)|(?<=\},)")


class TraceFloor(BaseModel):
    """The floor plan that a replay draws, which is all that does not move. Points are in metres."""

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
    """The map's spelling of the id, if that differs."""
    parent: str | None = None
    """For a retracted object, the carrier at which it was missed. For a person, where they are."""
    relation: Relation | None = None
    states: list[str] = []
    attributes: list[str] = []
    status: ObjectStatus = "unseen"
    """It means something only for a believed object."""


class Delta(BaseModel):
    """How a scene differs from the one before it. What is left out is unchanged."""

    things: dict[str, TraceNode | None] = {}
    """Each node that has changed, by its id. It is None for one that is gone."""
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
    """The number of tokens in the prompt, and in the reply."""
    vision: bool = False
    cached: bool = False
    truncated: bool = False


class TraceBox(BaseModel):
    """Where in a picture something was seen."""

    cls: str
    confidence: float
    view: int = 0
    """The index of the picture, among those of its look."""
    edges: tuple[float, float, float, float]
    """Left, top, right and bottom, as shares of the picture's width and height."""


class TraceLook(BaseModel):
    """One look at an asset: its pictures, what was read from them, and what that changed."""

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
    """One line of a replay, such as an action or a remark, with all that it changed."""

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
    """What changed in the true scene. In the first step, it is how that differs from the belief."""


class Trace(BaseModel):
    """All that is needed to replay one episode."""

    format: Literal[1]
    id: str
    floor: TraceFloor
    steps: list[TraceStep]
    """The steps in order. The first holds the whole believed scene."""
    truth_known: bool = False
    imagined: bool = False
    """Whether it is a dry run: a plan, of which nothing was done or seen."""
    rules: list[str] = []
    """The rules that bound the robot, as they were said."""
    wanted: list[str] = []
    """The ids that the goal could mean."""
    pieces: list[str] = []
    """The pieces of text from which the prompts are made up. See `StringPool`."""
    pictures: list[str] = []
    """WebP files, in base 64."""

    def packed(self) -> bytes:
        """Return the trace as it is stored, which is gzipped JSON without the default values."""
        text = json.dumps(self.model_dump(exclude_defaults=True), separators=(",", ":"))
        return gzip.compress(text.encode(), compresslevel=6, mtime=0)

    @classmethod
    def unpacked(cls, data: bytes, source: object = "The trace") -> Self:
        """Read what `packed` wrote.

        It raises `InputError` for a trace of a newer format, and `ValueError` for a damaged one.
        """
        try:
            content = json.loads(gzip.decompress(data))
            refuse_newer(content, source)
            return cls.model_validate(content)
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError(str(error)) from error


class StringPool:
    """Stores each distinct piece of text once, however many prompts repeat it.

    A text is then kept as its spans in the pool, from which `spanned` rebuilds it.
    """

    def __init__(self) -> None:
        self._indices: dict[str, int] = {}

    @property
    def pieces(self) -> list[str]:
        """Every piece, in the order of their indices."""
        return list(self._indices)

    def index(self, piece: str) -> int:
        """Return the index of a piece, and add it if it is new."""
        return self._indices.setdefault(piece, len(self._indices))

    def add(self, pieces: Iterable[str]) -> Spans:
        """Add some pieces, and return their spans. Pieces that are adjacent share one span."""
        spans: Spans = []
        for index in map(self.index, pieces):
            if spans and spans[-1][1] == index:
                spans[-1] = spans[-1][0], index + 1
            else:
                spans.append((index, index + 1))
        return spans

    def add_text(self, text: str) -> Spans:
        """Add a text, cut into lines, and into objects where it is JSON on one line."""
        return self.add(filter(None, _PIECE_END.split(text)))


def spanned(pieces: Sequence[str], spans: Spans) -> list[str]:
    """Return the pieces that some spans stand for, in order."""
    found: list[str] = []
    for start, end in spans:
        found += pieces[start:end]
    return found
