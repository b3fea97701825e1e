"""The stored record of all that was said to the robot, and of what came of it.

The turns that have not ended are the queue, which is how that outlasts a restart. The fields of
these models are part of the store's format, so none can be renamed.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from enum import StrEnum, auto

from pydantic import AwareDatetime, BaseModel, Field

from lookplangraph import clock
from lookplangraph.events import Json
from lookplangraph.planners.base import Outcome, Question
from lookplangraph.scene.node import Relation
from lookplangraph.site.entries import StoredGoal
from lookplangraph.site.store import Store
from lookplangraph.tracing.trace import Trace

KEPT_TURNS = 100_000
"""How many turns the history keeps. At 250 requests a day, that is over a year."""
KEPT_REPLAYS = 5_000
"""Replays hold pictures, so fewer are kept."""
_EXPORT_BATCH = 500
"""An export reads this many turns at a time, so that it never holds the store for long."""


class TurnStage(StrEnum):
    """How far a turn has come."""

    READING = auto()
    WAITING = auto()
    RUNNING = auto()
    ENDED = auto()


class NodeSnapshot(BaseModel):
    """A node's place and states before a task first handled it, which an undo goes back to."""

    parent: str | None
    relation: Relation | None
    states: list[str]


class TurnRecord(BaseModel):
    """The part of a turn that is stored: what was said, and what has come of it so far."""

    id: str
    text: str
    speaker: str | None = None
    urgent: bool = False
    scheduled: bool = False
    """Whether a schedule made it."""
    own: bool = False
    """Whether it is the robot's own business, such as docking, which no one asked for."""
    asked: AwareDatetime = Field(default_factory=clock.now)
    started: AwareDatetime | None = None
    """When the robot first set out on it."""
    ended: AwareDatetime | None = None
    stage: TurnStage = TurnStage.READING
    rank: float = 0.0
    """Its place in the queue, the lowest first."""
    held: bool = False
    """Whether it waits for someone to say "carry on"."""
    it: str | None = None
    """The id or class that "it" meant when it was said."""
    goal: StoredGoal | None = None
    """What it asks for, where one goal says it all."""
    understood: str | None = None
    """What it was read to mean, in words that follow "I'll"."""
    is_task: bool = False
    """Whether it was read as something for the robot to do."""
    before: dict[str, NodeSnapshot] = {}
    """Each node that it has handled, by id, as that was beforehand."""
    switched_on: dict[str, AwareDatetime] = {}
    """When it last started each appliance."""
    found: list[str] = []
    """What its looks showed to be otherwise than believed, as sentences."""
    outcome: Outcome | None = None
    """This and the fields below are those of its episode, once it has ended."""
    message: str = ""
    answer: str | None = None
    question: Question | None = None


class TurnHistory:
    """Reads and writes the store's turns, with their events and replays."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def write(self, record: TurnRecord, events: Iterable[Json] = ()) -> None:
        """Add or update a turn, together with its new events."""
        with self._store.transaction():
            self._store.write(
                "INSERT INTO turns (id, asked, ended, data) VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET ended = excluded.ended, data = excluded.data",
                record.id,
                record.asked.timestamp(),
                record.ended and record.ended.timestamp(),
                record.model_dump_json(),
            )
            for event in events:
                self._store.write("INSERT INTO events VALUES (?, ?)", record.id, json.dumps(event))
            if record.ended:
                self._drop_the_oldest()

    def add_replay(self, turn_id: str, trace: Trace) -> None:
        """Keep the replay of a turn that has ended."""
        data = zlib.compress(trace.model_dump_json(exclude_defaults=True).encode())
        store = self._store
        with store.transaction():
            store.write("INSERT OR REPLACE INTO replays (turn, data) VALUES (?, ?)", turn_id, data)
            newest = "(SELECT max(number) FROM replays)"
            store.write(f"DELETE FROM replays WHERE number <= {newest} - ?", KEPT_REPLAYS)

    def get(self, turn_id: str) -> TurnRecord | None:
        """The turn with an id, if it is kept."""
        found = self._select("WHERE id = ?", turn_id)
        return found[0] if found else None

    def unfinished(self) -> list[TurnRecord]:
        """The turns that have not ended, the oldest first."""
        return self._select("WHERE ended IS NULL ORDER BY number")

    def latest(self, count: int, skip: int = 0) -> list[TurnRecord]:
        """Up to `count` turns that have ended, the latest first, leaving out `skip` later ones."""
        order = "ORDER BY ended DESC, number DESC LIMIT ? OFFSET ?"
        return self._select(f"WHERE ended IS NOT NULL {order}", count, skip)

    def between(self, start: datetime, end: datetime) -> list[TurnRecord]:
        """The turns that ended in a period, the oldest first."""
        condition = "WHERE ended BETWEEN ? AND ? ORDER BY ended, number"
        return self._select(condition, start.timestamp(), end.timestamp())

    def events(self, turn_id: str) -> list[Json]:
        """A turn's events, in their JSON form."""
        rows = self._store.rows("SELECT data FROM events WHERE turn = ? ORDER BY rowid", turn_id)
        return [json.loads(data) for (data,) in rows]

    def replay(self, turn_id: str) -> Trace | None:
        """A turn's replay, if it is kept."""
        rows = self._store.rows("SELECT data FROM replays WHERE turn = ?", turn_id)
        return Trace.model_validate_json(zlib.decompress(rows[0][0])) if rows else None

    def lines(self) -> Iterator[str]:
        """The whole history as JSON Lines: each turn with its events, the oldest first."""
        query = "SELECT number, data FROM turns WHERE number > ? ORDER BY number LIMIT ?"
        last = 0
        while rows := self._store.rows(query, last, _EXPORT_BATCH):
            last = rows[-1][0]
            for _, data in rows:
                turn = json.loads(data)
                yield json.dumps({"format": 1, **turn, "events": self.events(turn["id"])}) + "\n"

    def _select(self, clauses: str, *values: object) -> list[TurnRecord]:
        rows = self._store.rows(f"SELECT data FROM turns {clauses}", *values)
        return [TurnRecord.model_validate_json(data) for (data,) in rows]

    def _drop_the_oldest(self) -> None:
        # The unary plus keeps SQLite from using the index on `ended`, which nearly all rows match.
        old = "number <= (SELECT max(number) FROM turns) - ? AND +ended IS NOT NULL"
        for (turn_id,) in self._store.rows(f"SELECT id FROM turns WHERE {old}", KEPT_TURNS):
            self._store.write("DELETE FROM events WHERE turn = ?", turn_id)
            self._store.write("DELETE FROM replays WHERE turn = ?", turn_id)
            self._store.write("DELETE FROM turns WHERE id = ?", turn_id)
