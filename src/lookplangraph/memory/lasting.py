"""Memory that lasts from one episode to the next. See docs/planning.md."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import parse_document, read_text, write_text
from lookplangraph.memory.file_format import MemoryFile
from lookplangraph.memory.ledger import Ledger
from lookplangraph.memory.memory import Memory
from lookplangraph.memory.news import News
from lookplangraph.memory.recalling import recall
from lookplangraph.scene.graph import Scene

LOCK_SECONDS = 30
"""A save takes milliseconds, so a lock that is held this long is stuck."""


class LastingMemory:
    """What episodes have learned about one building: in a file, or with no path, in this object.

    Processes may share the file. One of these objects serves one episode at a time.
    """

    def __init__(self, path: str | Path | None = None) -> None:
        self.path = None if path is None else Path(path).expanduser().resolve()
        self.content = MemoryFile(format=1)
        """As last read or written."""
        self.ledger = Ledger()
        self._news: News | None = None
        self._read()

    def recall(self, scene_map: Scene, *, resume: bool = False) -> Memory:
        """The map as corrected. With `resume`, the agent is where it stopped and holds the same."""
        self._read()
        return recall(scene_map, self.content, resume=resume, ledger=self.ledger)

    @contextmanager
    def episode(self, scene_map: Scene, *, resume: bool = False) -> Iterator[Memory]:
        """Gives the memory for one run, and saves what it learned however the run ends."""
        memory = self.recall(scene_map, resume=resume)
        with self._locked():  # A folder that cannot be written is found before the robot moves.
            self._news = News(scene_map, memory)
        try:
            yield memory
        except BaseException as error:
            try:
                self.save()
            except InputError as failure:  # It must not hide what the first says of the robot.
                error.add_note(f"Memory was not saved: {failure}")
            raise
        else:
            self.save()
        finally:
            self._news = None

    def save(self) -> None:
        """Add what the running episode has learned so far to whatever the file holds by now."""
        if self._news is None:
            return
        with self._locked():
            self._read()
            merged = self._news.merged_into(self.content)
            if self.path and merged != self.content:
                for draft in self.path.parent.glob(".writing-*"):
                    if (draft / self.path.name).exists():  # Left by a writer that was killed.
                        shutil.rmtree(draft, ignore_errors=True)
                text = merged.model_dump_json(by_alias=True, exclude_defaults=True)
                write_text(self.path, text.replace('{"id":', '\n{"id":') + "\n")
            self.content = merged

    def _read(self) -> None:
        if self.path is None or not self.path.exists():
            return
        text = read_text(self.path).strip()
        if text:
            source = f"{self.path} is not a usable memory file"
            self.content = MemoryFile.read(parse_document(text, source), source)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        if self.path is None:
            yield
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(f"{self.path}.lock").acquire(timeout=LOCK_SECONDS)
        except Timeout:
            raise InputError(f"{self.path}: another program has kept it locked.") from None
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written: {error.strerror}.") from None
        with lock:
            yield
