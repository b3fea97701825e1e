"""Reads and writes the folder that holds one run's results.

- `run.json` is the manifest: the settings and the tasks that the run was started with.
- `episodes.jsonl` has a line for each episode that has ended, or for each look.
- `traces/` has a file for each episode, from which a replay is made.
- `summary.json` is written whenever the run stops.

One process writes to a folder at a time, and it may be killed at any moment. A trace is written
before its episode's line, and is read only for an episode that has a line. So no episode is lost,
doubled or left without its trace.
"""

import codecs
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel

from lookplangraph.bench.records import ScoredEpisode, ScoredLook
from lookplangraph.errors import InputError, SetupError, file_errors
from lookplangraph.formats import Task, scene_to_data
from lookplangraph.formats.documents import write_text
from lookplangraph.tracing.trace import Trace
from lookplangraph.versioning import refuse_newer

MANIFEST = "run.json"
EPISODES = "episodes.jsonl"
TRACES = "traces"
SUMMARY = "summary.json"
MAX_DEPTH = 3
"""How far below a folder runs are looked for. `compare` keeps each in MODEL/SUITE/METHOD."""
_USE_ANOTHER = "Give --out another folder."

RecordT = TypeVar("RecordT", ScoredEpisode, ScoredLook)
StoredT = TypeVar("StoredT", bound=BaseModel)


class Manifest(BaseModel):
    """The settings and the tasks of a run, which must be the same when it is resumed."""

    format: Literal[1] = 1
    settings: dict[str, Any]
    tasks: dict[str, str]
    """A digest of each task, by id."""


def task_digests(tasks: Sequence[Task]) -> dict[str, str]:
    """Make a digest of each task, so that a resumed run notices any task that has changed."""
    scene_digests: dict[int, str] = {}  # Tasks often share a large scene, so each is hashed once.
    digests = {}
    for task in tasks:
        plan = list(map(str, task.reference))
        content: list[Any] = [task.instruction, task.goal, plan, task.tags]
        for scene in (task.map, task.world):
            if id(scene) not in scene_digests:
                scene_digests[id(scene)] = digest(scene_to_data(scene))
            content.append(scene_digests[id(scene)])
        if task.expect:
            content.append(task.expect)
        digests[task.id] = digest(content)
    return digests


def digest(data: Any) -> str:
    """Make a short hash of anything that can be written as JSON."""
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]


# Writing


class RunFolder(Generic[RecordT]):
    """Adds results to a folder that this process has locked. `open_run_folder` makes one."""

    def __init__(self, path: Path, records: Sequence[RecordT]) -> None:
        self._path = path
        self.records: list[RecordT] = list(records)

    def add(self, record: RecordT, trace: bytes | None) -> None:
        """Store a record and its trace. Both are on the disk when this returns."""
        write_trace(self._path, record.id, trace)
        _write_and_sync(self._path / EPISODES, "ab", _line(record).encode())
        self.records.append(record)

    def write_summary(self, summary: BaseModel) -> None:
        """Put a summary beside the records, if there are any."""
        if self.records:
            write_text(self._path / SUMMARY, summary.model_dump_json(indent=1) + "\n")

    def rewrite_in_order(self, ids: Iterable[str]) -> None:
        """Write the records again in the order of these ids, dropping any half-written line."""
        rank = {name: number for number, name in enumerate(ids)}
        self.records.sort(key=lambda record: rank[record.id])
        write_text(self._path / EPISODES, "".join(map(_line, self.records)))


@contextmanager
def open_run_folder(
    path: Path, wanted: Manifest, kind: type[RecordT]
) -> Iterator[RunFolder[RecordT]]:
    """Lock a folder, and start or resume its run.

    A folder that already holds records is refused unless its manifest matches the wanted one.
    """
    lock = FileLock(path / ".lock", timeout=0)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"Another run is writing to {path}. {_USE_ANOTHER}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot hold a run: {error.strerror}.") from None
    try:
        stored, records = read_manifest(path), read_records(path, kind)
        if records:
            _check_same_run(path, stored, wanted, records)
        else:
            write_text(path / MANIFEST, wanted.model_dump_json(indent=1) + "\n")
        (path / SUMMARY).unlink(missing_ok=True)
        folder = RunFolder(path, records)
        folder.rewrite_in_order(wanted.tasks)
        yield folder
    finally:
        lock.release()


def _check_same_run(
    path: Path, stored: Manifest | None, wanted: Manifest, records: Sequence[RecordT]
) -> None:
    if stored is None:
        raise InputError(f"{path} has episodes but no usable {MANIFEST}. {_USE_ANOTHER}")
    changes = []
    for name, (old, new) in differences(stored.settings, wanted.settings).items():
        changes.append(f"{name} was {json.dumps(old)} and is now {json.dumps(new)}")
    if changes:
        listed = "; ".join(changes)
        raise InputError(f"{path} holds a run with other settings: {listed}. {_USE_ANOTHER}")
    unexpected = [record.id for record in records if record.id not in wanted.tasks]
    ids = list(differences(stored.tasks, wanted.tasks)) or unexpected
    if ids:
        more = f" and {len(ids) - 1:,} more" if len(ids) > 1 else ""
        raise InputError(
            f"{path} holds a run of other tasks: {ids[0]}{more} changed. {_USE_ANOTHER}"
        )


def differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    """Find the keys on which two mappings disagree, each with both of its values."""
    found = {}
    for key in {**first, **second}:
        if first.get(key) != second.get(key):
            found[key] = first.get(key), second.get(key)
    return found


def write_trace(folder: Path, episode_id: str, packed: bytes | None) -> None:
    """Store an episode's trace. If it has none, remove any that an earlier attempt left."""
    path = trace_path(folder, episode_id)
    if packed is not None:
        _write_and_sync(path, "wb", packed)
        return
    with file_errors(path, "written", SetupError):
        path.unlink(missing_ok=True)


def trace_path(folder: Path, episode_id: str) -> Path:
    """Where an episode's trace is kept. An id may hold any text, so its hash names the file."""
    name = hashlib.sha256(episode_id.encode(errors="surrogatepass")).hexdigest()
    return folder / TRACES / f"{name[:16]}.json.gz"


def _line(record: RecordT) -> str:
    return json.dumps(record.model_dump()) + "\n"


def _write_and_sync(path: Path, mode: Literal["ab", "wb"], data: bytes) -> None:
    """Write to the disk. A full one raises `SetupError`, after which the run can be resumed."""
    with file_errors(path, "written", SetupError):
        path.parent.mkdir(exist_ok=True)
        with path.open(mode) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())


# Reading


def find_runs(folders: Sequence[Path]) -> list[Path]:
    """Find the runs that some folders stand for. A folder is a run, or has runs below it."""
    runs: list[Path] = []
    for folder in folders:
        if not folder.is_dir():
            cause = "not a folder" if folder.exists() else "there is no such folder"
            raise InputError(f"{folder}: {cause}. Give the --out of bench or compare.")
        found = [file.parent for file in _episode_files(folder) if file.stat().st_size]
        if not found:
            raise InputError(f"{folder} holds no episodes. Give the --out of bench or compare.")
        runs += map(Path.resolve, found)
    return list(dict.fromkeys(runs))


def _episode_files(folder: Path) -> list[Path]:
    if (folder / EPISODES).exists():
        return [folder / EPISODES]
    files = []
    for depth in range(1, MAX_DEPTH + 1):
        files += sorted(folder.glob("*/" * depth + EPISODES))
    return files


def run_names(runs: Sequence[Path]) -> list[str]:
    """Name each run by its path from the folder that holds them all."""
    if not runs:
        return []
    root = Path(os.path.commonpath([run.absolute().parent for run in runs]))
    return [run.absolute().relative_to(root).as_posix() for run in runs]


def scores_pictures(folder: Path) -> bool:
    """Whether a run is of single looks, and not of tasks."""
    try:
        return bool(read_records(folder, ScoredLook))
    except InputError:
        return False


def read_episodes(folder: str | Path) -> list[ScoredEpisode]:
    """Read the episodes that have ended from a run's folder. The run may still be going on."""
    return read_records(folder, ScoredEpisode)


def read_records(folder: str | Path, kind: type[RecordT]) -> list[RecordT]:
    """Read a run's episodes or looks. A last line that a kill cut short is passed over."""
    path = Path(folder, EPISODES)
    lines = []
    with file_errors(path, "read"), suppress(FileNotFoundError):
        lines = path.read_bytes().removeprefix(codecs.BOM_UTF8).split(b"\n")
    key_of_other_kind = b'"tallies":' if kind is ScoredEpisode else b'"outcome":'
    records: dict[str, RecordT] = {}
    for number, line in enumerate(lines, start=1):
        try:
            record = _parse(line, kind, path)
        except ValueError:
            if not line.strip() or number == len(lines):
                continue
            if key_of_other_kind in line:
                raise InputError(f"{folder} holds another kind of run.") from None
            advice = "Delete the line to play its task again."
            raise InputError(f"{path}, line {number}: not an episode. {advice}") from None
        records.setdefault(record.id, record)
    return list(records.values())


def read_manifest(folder: Path) -> Manifest | None:
    """Read a run's settings and tasks, or return `None` if the file is missing or damaged."""
    return read_file(folder / MANIFEST, Manifest)


def read_file(path: Path, shape: type[StoredT]) -> StoredT | None:
    """Read one of a folder's JSON files, or return `None` if it is missing or damaged."""
    try:
        return _parse(path.read_bytes(), shape, path)
    except (OSError, ValueError):
        return None


def read_trace(folder: Path, episode_id: str) -> Trace | None:
    """Read an episode's trace, or return `None` if it is missing or damaged."""
    path = trace_path(folder, episode_id)
    try:
        return Trace.unpacked(path.read_bytes(), path)
    except (OSError, ValueError):
        return None


def _parse(text: bytes, shape: type[StoredT], source: Path) -> StoredT:
    """Parse stored JSON. Damage raises `ValueError`, and a newer format raises `InputError`."""
    data = json.loads(text)
    refuse_newer(data, source)
    return shape.model_validate(data)
