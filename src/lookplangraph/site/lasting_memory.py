"""Keeps what the robot believes from one episode to the next. See docs/planning.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lookplangraph.memory import Memory
from lookplangraph.memory.file_format import MemoryFile
from lookplangraph.memory.loading import recall
from lookplangraph.memory.safety_register import Alarm, Duty, SafetyRegister
from lookplangraph.memory.saving import MemoryWriter
from lookplangraph.scene.graph import Scene
from lookplangraph.site.belief_rows import as_json, memory_from_rows, records_by_key
from lookplangraph.site.entries import EntryTable
from lookplangraph.site.store import Store, StoreError


class LastingMemory:
    """Carries what the robot has learned about one building from each run to the next.

    `path` is the SQLite file in which that is stored. With none, it lasts as long as this object.
    Processes may share the file: each save is merged with what the others have written.
    """

    def __init__(self, path: str | Path | Store | None = None) -> None:
        self.store = path if isinstance(path, Store) else Store(path)
        self.path = self.store.path
        self.safety = SafetyRegister(_SafetyTables(self.store))
        self._writers: dict[Memory, MemoryWriter] = {}
        self._cached = self._read()
        """The store's version when it was last read or written, and its content then."""

    @property
    def content(self) -> MemoryFile:
        """All that is believed, as of the last save by any process."""
        version, content = self._cached
        if version != self.store.version:
            version, content = self._cached = self._read()
        return content

    @property
    def in_use(self) -> list[Memory]:
        """The memory of each episode that is under way."""
        return list(self._writers)

    def recall(self, scene_map: Scene, *, resume: bool = False) -> Memory:
        """A memory that starts from the map, corrected by all that was saved.

        With `resume`, the robot is where it last stopped, and holds what it held then.
        """
        return recall(scene_map, self.content, resume=resume, safety=self.safety)

    @contextmanager
    def episode(self, scene_map: Scene, *, resume: bool = False) -> Iterator[Memory]:
        """As `recall`, for a `with` block. What the memory learns is saved however that ends."""
        self.store.check_writable()
        memory = self.recall(scene_map, resume=resume)
        self._writers[memory] = MemoryWriter(scene_map, memory)
        try:
            yield memory
        except BaseException as error:
            try:
                self.save(memory)
            except StoreError as failure:  # The first error matters more, as it is of the robot.
                error.add_note(f"Memory was not saved: {failure}")
            raise
        else:
            self.save(memory)
        finally:
            del self._writers[memory]

    def save(self, memory: Memory | None = None) -> None:
        """Store what an episode has learned so far. By default, do so for each that is open."""
        for in_use, writer in self._writers.copy().items():
            if memory in (None, in_use):
                self._merge(writer)

    def _merge(self, writer: MemoryWriter) -> None:
        """Write only the rows that an episode has changed."""
        store = self.store
        with store.transaction():
            merged = writer.merged_into(self.content)
            old, new = records_by_key(self.content), records_by_key(merged)
            for key in old.keys() - new.keys():
                store.write("DELETE FROM beliefs WHERE kind = ? AND id = ?", *key)
            for key, part in new.items():
                if old.get(key) is not part and old.get(key) != part:
                    store.write(
                        "INSERT INTO beliefs VALUES (?, ?, ?)"
                        " ON CONFLICT DO UPDATE SET data = excluded.data",
                        *key,
                        as_json(part),
                    )
            self._cached = store.version, merged

    def _read(self) -> tuple[object, MemoryFile]:
        version = self.store.version
        rows = self.store.rows("SELECT kind, id, data FROM beliefs ORDER BY rowid")
        return version, memory_from_rows(rows, f"{self.path} is not a usable memory file")


class _SafetyTables:
    """The `RegisterStore` that keeps the safety register's duties and alarms in the store."""

    def __init__(self, store: Store) -> None:
        self._tables: dict[str, EntryTable[Duty | Alarm]] = {
            "duty": EntryTable(store, "duty", Duty),
            "alarm": EntryTable(store, "alarm", Alarm),
        }

    def read(self) -> list[Duty | Alarm]:
        """Every duty, and then every alarm."""
        return [*self._tables["duty"], *self._tables["alarm"]]

    def write(self, entry: Duty | Alarm) -> None:
        """Add an entry, or replace the one with its id."""
        self._tables[entry.kind].put(entry)

    def erase(self, entry: Duty | Alarm) -> None:
        """Delete an entry for good."""
        self._tables[entry.kind].erase(entry.id)
