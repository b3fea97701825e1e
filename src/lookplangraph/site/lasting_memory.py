"""What the robot believes from one episode to the next. See docs/planning.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lookplangraph.memory import Memory
from lookplangraph.memory.file_format import MemoryFile
from lookplangraph.memory.loading import recall
from lookplangraph.memory.safety_register import Alarm, Duty, SafetyRegister
from lookplangraph.memory.saving import MemoryWriter
from lookplangraph.scene.graph import Scene
from lookplangraph.site.belief_rows import as_json, content_of, parts_of
from lookplangraph.site.entries import Entries
from lookplangraph.site.store import Store, StoreError


class LastingMemory:
    """What episodes have learned about one building: in a store, or with no path, in this object.

    Processes may share the store. Each save is merged with what the others have written.
    """

    def __init__(self, path: str | Path | Store | None = None) -> None:
        self.store = path if isinstance(path, Store) else Store(path)
        self.path = self.store.path
        self.safety = SafetyRegister(_LedgerRows(self.store))
        self._open: dict[int, MemoryWriter] = {}
        """What each episode that is under way has learned, by the `id` of its memory."""
        self._cached = self._read()

    @property
    def content(self) -> MemoryFile:
        """All that is believed, as of the last save by any process."""
        if self._cached[0] != self.store.version:
            self._cached = self._read()
        return self._cached[1]

    def recall(self, scene_map: Scene, *, resume: bool = False) -> Memory:
        """The map as corrected. With `resume`, the agent is where it stopped and holds the same."""
        return recall(scene_map, self.content, resume=resume, safety=self.safety)

    @contextmanager
    def episode(self, scene_map: Scene, *, resume: bool = False) -> Iterator[Memory]:
        """Gives the memory for one run, and saves what it learned however the run ends."""
        self.store.check_writable()
        memory = self.recall(scene_map, resume=resume)
        self._open[id(memory)] = MemoryWriter(scene_map, memory)
        try:
            yield memory
        except BaseException as error:
            try:
                self.save(memory)
            except StoreError as failure:  # It must not hide what the first says of the robot.
                error.add_note(f"Memory was not saved: {failure}")
            raise
        else:
            self.save(memory)
        finally:
            del self._open[id(memory)]

    def save(self, memory: Memory | None = None) -> None:
        """Store what an episode has learned so far. By default, do so for each that is open."""
        for key, news in list(self._open.items()):
            if memory is None or key == id(memory):
                self._merge(news)

    def _merge(self, news: MemoryWriter) -> None:
        store = self.store
        with store.transaction():
            merged = news.merged_into(self.content)
            old, new = parts_of(self.content), parts_of(merged)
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
        return version, content_of(rows, f"{self.path} is not a usable memory file")


class _LedgerRows:
    """Keeps what must be put right, and the alarms, in the store."""

    def __init__(self, store: Store) -> None:
        self._duties = Entries(store, "duty", Duty)
        self._alarms = Entries(store, "alarm", Alarm)

    def read(self) -> list[Duty | Alarm]:
        return [*self._duties, *self._alarms]

    def write(self, entry: Duty | Alarm) -> None:
        if isinstance(entry, Duty):
            self._duties.put(entry)
        else:
            self._alarms.put(entry)

    def erase(self, entry: Duty | Alarm) -> None:
        (self._duties if isinstance(entry, Duty) else self._alarms).erase(entry.id)
