"""What a site was told to keep: rules, words, preferences, schedules and settings.

The fields of these models are part of the store's format, so none can be renamed.
"""

import hashlib
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, Generic, Self, TypeVar, cast

from pydantic import AwareDatetime, BaseModel, Field, NaiveDatetime, ValidationError

from lookplangraph import clock
from lookplangraph.memory.safety_register import Alarm, Duty
from lookplangraph.scene.goals import Goal, Selector, parse_goal, rewrite, selectors
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Relation
from lookplangraph.site.store import Store, StoreError

RESTORABLE = timedelta(days=1)
"""For how long a removed entry is still listed. By its id, it can be restored at any time."""


def id_for(*parts: str) -> str:
    """A short id made from a hash, so that an entry which is stored twice replaces itself."""
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:8]


class StoredGoal(BaseModel, frozen=True):
    """A goal as text, which can be stored and parsed again after a restart."""

    text: str
    exact: tuple[tuple[str, ...], ...] = ()
    """The names that are ids, which the text cannot tell from classes that are spelt the same."""

    @classmethod
    def of(cls, goal: Goal) -> Self:
        """The stored form of a goal."""
        exact = [selector.names for selector in selectors(goal) if selector.exact]
        return cls(text=str(goal), exact=tuple(exact))

    def restored(self, scene: Scene) -> Goal:
        """The goal itself. It raises `InputError` if the site no longer has its words."""

        def marked(selector: Selector) -> Selector:
            is_exact = selector.names in self.exact
            return Selector(selector.names, selector.filters, selector.tag, is_exact)

        return rewrite(parse_goal(self.text, scene.domain), marked)


class SiteEntry(BaseModel, frozen=True):
    """The base of all that a person tells a site to keep, until someone removes it."""

    id: str
    speaker: str | None = None
    time: AwareDatetime = Field(default_factory=clock.now)


class StoredRule(SiteEntry, frozen=True):
    """A rule as the store holds it: the sentence, and what that was read to mean."""

    text: str
    rule: dict[str, Any]
    """The `Rule` as it was first read, in JSON form."""
    stock: bool
    """Whether the text alone gives the rule, so that it is read afresh against a changed map."""


class TaughtWord(SiteEntry, frozen=True):
    """A name that people at this site use for a thing, such as "the crash box"."""

    phrase: str
    means: str
    """The id of a node, or the name of a class."""


class Preference(SiteEntry, frozen=True):
    """Where a thing, or each thing of a class, belongs."""

    thing: StoredGoal
    """The goal that puts it there."""
    home: str
    """The id of the node that it belongs in or on."""
    relation: Relation
    shown: str
    """The sentence in which it is listed."""


class Schedule(SiteEntry, frozen=True):
    """A request that is to be carried out later, once or repeatedly."""

    text: str
    """The request, without its time."""
    goal: StoredGoal | None = None
    """How it was understood. With none, it is read when it is due."""
    due: AwareDatetime | None
    """The next time. There is none while it waits for an appliance that has no known end."""
    start: NaiveDatetime | None = None
    """The first time of one that repeats, by the clock on the wall."""
    repeats: str | None = None
    """A recurrence rule of iCalendar (RFC 5545)."""
    repeats_in_words: str | None = None
    after: str | None = None
    """The id of the appliance whose end it waits for."""


class SiteSettings(BaseModel):
    """The few values about how a site is run that must outlast a restart."""

    id: str = "settings"
    ask_first: bool = False
    """Whether each reading is confirmed before the robot moves."""
    paused: bool = False
    """Whether someone has said stop, and no one has asked for anything since."""
    drain: float = 0.005
    """The share of the battery that an action uses, as a moving average."""


T = TypeVar("T", bound=SiteEntry | SiteSettings | Duty | Alarm)


class EntryTable(Generic[T]):
    """Reads and writes the store's entries of one kind. Iterating gives the oldest first.

    A change is on disk by the time that its method returns. An entry that is removed stays in the
    store, marked with the time, so that it can be restored.
    """

    def __init__(self, store: Store, kind: str, model: type[T]) -> None:
        self._store, self._kind, self._model = store, kind, model

    def __iter__(self) -> Iterator[T]:
        return iter(self._select("removed IS NULL"))

    def get(self, entry_id: str, *, even_removed: bool = False) -> T | None:
        """The entry with an id, if there is one."""
        found = self._select("id = ? AND (removed IS NULL OR ?)", entry_id, even_removed)
        return found[0] if found else None

    def with_removed(self) -> list[tuple[T, bool]]:
        """The entries and those that were lately removed, each with whether it was removed."""
        since = clock.now().timestamp() - RESTORABLE.total_seconds()
        present = {entry.id for entry in self}
        listed = self._select("removed IS NULL OR removed > ?", since)
        return [(entry, entry.id not in present) for entry in listed]

    def put(self, entry: T) -> None:
        """Add an entry, or replace the one with its id."""
        self._store.write(
            "INSERT INTO entries VALUES (?, ?, ?, NULL)"
            " ON CONFLICT DO UPDATE SET data = excluded.data, removed = NULL",
            self._kind,
            entry.id,
            entry.model_dump_json(),
        )

    def set_removed(self, entry_id: str, time: datetime | None) -> bool:
        """Mark an entry as removed at a time, or with `None` restore it. False if there is none."""
        statement = "UPDATE entries SET removed = ? WHERE kind = ? AND id = ?"
        return self._store.write(statement, time and time.timestamp(), self._kind, entry_id) > 0

    def erase(self, entry_id: str) -> None:
        """Delete an entry for good, if there is one."""
        self._store.write("DELETE FROM entries WHERE kind = ? AND id = ?", self._kind, entry_id)

    def _select(self, condition: str, *values: object) -> list[T]:
        query = f"SELECT data FROM entries WHERE kind = ? AND ({condition}) ORDER BY rowid"
        rows = self._store.rows(query, self._kind, *values)
        try:
            return [cast(T, self._model.model_validate_json(data)) for (data,) in rows]
        except ValidationError:
            raise StoreError(f"{self._store.path}: a {self._kind} in it is damaged.") from None
