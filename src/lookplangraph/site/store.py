"""The SQLite file in which a site keeps all that lasts, and the migration of older files."""

import os
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import parse_document, read_text
from lookplangraph.memory.file_format import MemoryFile
from lookplangraph.site.belief_rows import rows_of

FORMAT = 2
"""The store's version. Format 1 was a JSON file that held beliefs alone."""
APPLICATION_ID = int.from_bytes(b"LoPG")
LOCK_SECONDS = 30
"""A write takes milliseconds, so a lock that is held this long is stuck."""

_SCHEMA = (
    "CREATE TABLE beliefs (kind TEXT, id TEXT, data TEXT NOT NULL, PRIMARY KEY (kind, id))",
    "CREATE TABLE entries (kind TEXT, id TEXT, data TEXT NOT NULL, removed REAL,"
    " PRIMARY KEY (kind, id))",
    "CREATE TABLE turns (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, asked REAL NOT NULL,"
    " ended REAL, data TEXT NOT NULL)",
    "CREATE INDEX turns_by_end ON turns (ended)",
    "CREATE TABLE events (turn TEXT NOT NULL, data TEXT NOT NULL)",
    "CREATE INDEX events_by_turn ON events (turn)",
    "CREATE TABLE replays (number INTEGER PRIMARY KEY, turn TEXT NOT NULL UNIQUE,"
    " data BLOB NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


class StoreError(InputError):
    """The store cannot be read or written."""


class Store:
    """One site's database. With no path, it lasts as long as this object.

    Threads may share a store, and processes may share its file. With `scratch`, the file's beliefs
    and entries are copied into memory, and the file is neither made, migrated nor changed.
    """

    def __init__(self, path: str | Path | None = None, *, scratch: bool = False) -> None:
        file = None if path is None else Path(path).expanduser().resolve()
        self.path = None if scratch else file
        self._name = str(file or "The store")
        self._lock = threading.RLock()
        self._rollbacks = 0
        with self._as_store_error("opened"):
            if self.path:
                _migrate(self.path)
                self.path.parent.mkdir(parents=True, exist_ok=True)
            self._db = _connect(self.path or ":memory:")
            _create_tables(self._db, self._name)
            if scratch and file and file.exists():
                _copy_file(file, self._db)

    def rows(self, query: str, *values: object) -> list[Any]:
        """Run an SQL query with some values for its placeholders, and return all its rows."""
        with self._lock, self._as_store_error("read"):
            return self._db.execute(query, values).fetchall()

    def write(self, statement: str, *values: object) -> int:
        """Run an SQL statement that changes the store, and return how many rows it touched."""
        with self.transaction():
            return self._db.execute(statement, values).rowcount

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All the block's changes are on disk when it ends, or none is. Blocks may nest."""
        with self._lock, self._as_store_error("written"):
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._db.commit()
            except BaseException:
                self._db.rollback()
                self._rollbacks += 1
                raise

    def check_writable(self) -> None:
        """Make a real write, so that a full or read-only disk is found before the robot moves."""
        self.write(f"PRAGMA user_version = {FORMAT}")

    @property
    def version(self) -> tuple[int, int]:
        """A value for caches, which changes when another process writes or a write is undone."""
        return self.rows("PRAGMA data_version")[0][0], self._rollbacks

    def copy(self) -> "Store":
        """A store in memory with the same beliefs and entries, and no history."""
        copy = Store()
        with self._lock, self._as_store_error("read"):
            _copy_tables(self._db, copy._db)
        return copy

    @contextmanager
    def _as_store_error(self, verb: str) -> Iterator[None]:
        """Turn SQLite's errors into one that names the file and says what could not be done."""
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(f"{self._name}: cannot be {verb}: {error}.") from None
        except OSError as error:
            if verb != "opened":
                raise
            raise StoreError(f"{self._name}: cannot be written: {error.strerror}.") from None


def _connect(path: Path | str) -> sqlite3.Connection:
    """SQLite's default journal keeps the store one file, which can be copied between writes."""
    return sqlite3.connect(path, LOCK_SECONDS, isolation_level=None, check_same_thread=False)


def _create_tables(db: sqlite3.Connection, name: str) -> None:
    """Make an empty database a store, and leave one that is a store already as it is."""
    if _is_store(db, name):
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        if not _is_store(db, name):  # Another process may have been quicker.
            for statement in _SCHEMA:
                db.execute(statement)


def _is_store(db: sqlite3.Connection, name: str) -> bool:
    """Whether a database is a store, or else empty. Any other, or a newer store, is refused."""
    tables, application, version = db.execute(
        "SELECT (SELECT count(*) FROM sqlite_master), application_id, user_version"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise StoreError(f"{name} is another program's database, not a memory file.")
    if version > FORMAT:
        raise StoreError(
            f"{name}: it is in format {version}, and this release reads format {FORMAT}. "
            "Upgrade lookplangraph."
        )
    return bool(tables)


def _is_database(path: Path) -> bool:
    """Whether a file is an SQLite database, as opposed to a JSON memory of format 1.

    SQLite itself is asked, since opening the file any other way would drop this process's locks.
    """
    with closing(_connect(path)) as db:
        try:
            db.execute("PRAGMA user_version")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
                raise
            return False
    return path.stat().st_size != 1  # SQLite takes any file of one byte for an empty database.


def _read_format_1(path: Path) -> MemoryFile:
    text, source = read_text(path).strip(), f"{path} is not a usable memory file"
    if not text:
        return MemoryFile(format=1)
    return MemoryFile.read(parse_document(text, source), source)


def _add_beliefs(db: sqlite3.Connection, content: MemoryFile) -> None:
    with db:
        db.execute("BEGIN")
        db.executemany("INSERT INTO beliefs VALUES (?, ?, ?)", rows_of(content))


def _migrate(path: Path) -> None:
    """Turn a file of format 1 into a store, in one rename. The original is kept beside it."""
    if not path.exists() or _is_database(path):
        return
    try:
        _read_format_1(path)  # A file that is refused gets no lock file beside it.
    except InputError:
        if not _is_database(path):  # Another process may have migrated it meanwhile.
            raise
    try:
        lock = FileLock(f"{path}.lock").acquire(timeout=LOCK_SECONDS)
    except Timeout:
        raise StoreError(f"{path}: another program has kept it locked.") from None
    with lock:
        if _is_database(path):
            return
        draft = path.with_name(f".{path.name}.migrating")
        draft.unlink(missing_ok=True)
        with closing(_connect(draft)) as db:
            _create_tables(db, str(path))
            _add_beliefs(db, _read_format_1(path))
        shutil.copymode(path, draft)
        _keep_original(path)
        draft.replace(path)


def _keep_original(path: Path) -> None:
    """Copy a file to NAME.format-1, or to NAME.format-1.1 and so on if that name is taken."""
    kept, number = path.with_name(f"{path.name}.format-1"), 0
    while kept.exists():
        number += 1
        kept = path.with_name(f"{path.name}.format-1.{number}")
    shutil.copy2(path, kept)
    with kept.open("rb") as file:
        os.fsync(file.fileno())


def _copy_file(path: Path, db: sqlite3.Connection) -> None:
    """Fill an empty store with a file's beliefs and entries."""
    if not _is_database(path):
        _add_beliefs(db, _read_format_1(path))
        return
    with closing(_connect(path)) as source:
        if _is_store(source, str(path)):
            _copy_tables(source, db)


def _copy_tables(source: sqlite3.Connection, db: sqlite3.Connection) -> None:
    beliefs = source.execute("SELECT * FROM beliefs ORDER BY rowid").fetchall()
    entries = source.execute("SELECT * FROM entries ORDER BY rowid").fetchall()
    db.executemany("INSERT INTO beliefs VALUES (?, ?, ?)", beliefs)
    db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", entries)
