"""A run's folder: one run at a time, one set of settings, and no episode lost or doubled."""

import codecs
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel

from lookplangraph.bench.augmentation.scoring import ScoredLook
from lookplangraph.bench.records import ScoredEpisode
from lookplangraph.errors import InputError, SetupError
from lookplangraph.formats import Task, scene_to_data
from lookplangraph.formats.documents import write_text
from lookplangraph.tracing.trace import Trace
from lookplangraph.versioning import refuse_newer

EPISODES, SUMMARY, MANIFEST = "episodes.jsonl", "summary.json", "run.json"
MAX_DEPTH = 3
"""`compare` keeps a run in MODEL/SUITE/METHOD."""
_ELSEWHERE = "Give --out another folder."

Record = TypeVar("Record", ScoredEpisode, ScoredLook)
Stored = TypeVar("Stored", bound=BaseModel)


class Manifest(BaseModel):
    """What the folder's episodes were made from."""

    format: Literal[1] = 1
    settings: dict[str, Any]
    tasks: dict[str, str]
    """A digest of each task, by id."""


class Journal(Generic[Record]):
    """The episodes of a folder that this process has locked."""

    def __init__(self, path: Path, episodes: Sequence[Record]) -> None:
        self._path = path
        self.episodes: list[Record] = list(episodes)

    def add(self, episode: Record, trace: bytes | None) -> None:
        """Store an episode and its trace, so that a kill cannot lose them."""
        write_trace(self._path.parent, episode.id, trace)
        try:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(_line(episode))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise SetupError(f"{self._path}: cannot be written: {error.strerror}.") from None
        self.episodes.append(episode)

    def write_summary(self, summary: BaseModel) -> None:
        """Put a summary beside the episodes, if there are any."""
        if self.episodes:
            write_text(self._path.with_name(SUMMARY), summary.model_dump_json(indent=1) + "\n")

    def rewrite(self, ids: Iterable[str]) -> None:
        """Leave whole lines alone in the file, in the tasks' order."""
        rank = {name: number for number, name in enumerate(ids)}
        self.episodes.sort(key=lambda episode: rank[episode.id])
        write_text(self._path, "".join(map(_line, self.episodes)))


def manifest_for(settings: Mapping[str, Any], tasks: Sequence[Task]) -> Manifest:
    """What a run of some tasks is held to when it is resumed."""
    return Manifest(settings=dict(settings), tasks=_digests(tasks))


@contextmanager
def open_journal(folder: Path, wanted: Manifest, kind: type[Record]) -> Iterator[Journal[Record]]:
    """Lock a folder and take up its run. One with no episode yet accepts any settings."""
    lock = FileLock(folder / ".lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"Another run is writing to {folder}. {_ELSEWHERE}") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot hold a run: {error.strerror}.") from None
    try:
        stored, episodes = read_manifest(folder), read_records(folder, kind)
        if episodes:
            _check_same(folder, stored, wanted, episodes)
        else:
            write_text(folder / MANIFEST, wanted.model_dump_json(indent=1) + "\n")
        (folder / SUMMARY).unlink(missing_ok=True)
        journal = Journal(folder / EPISODES, episodes)
        journal.rewrite(wanted.tasks)
        yield journal
    finally:
        lock.release()


def find_runs(folders: Sequence[Path]) -> list[Path]:
    """Each folder that is a run, and the runs below each one that is not."""
    runs: list[Path] = []
    for folder in folders:
        if not folder.is_dir():
            cause = "not a folder" if folder.exists() else "there is no such folder"
            raise InputError(f"{folder}: {cause}. Give the --out of bench or compare.")
        levels = (sorted(folder.glob("*/" * depth + EPISODES)) for depth in range(MAX_DEPTH + 1))
        found = next(levels) or [file for level in levels for file in level]
        if not (ended := [file.parent for file in found if file.stat().st_size]):
            raise InputError(f"{folder} holds no episodes. Give the --out of bench or compare.")
        runs += (Path(os.path.realpath(run)) for run in ended)
    return list(dict.fromkeys(runs))


def run_names(runs: Sequence[Path]) -> list[str]:
    """Each run's path from the folder that holds them all."""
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
    """The episodes of a run that have ended."""
    return read_records(folder, ScoredEpisode)


def read_records(folder: str | Path, kind: type[Record]) -> list[Record]:
    """The episodes that have ended. A last line that a kill cut short is passed over."""
    path = Path(folder, EPISODES)
    try:
        lines = path.read_bytes().removeprefix(codecs.BOM_UTF8).split(b"\n")
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    episodes: dict[str, Record] = {}
    for number, line in enumerate(lines, start=1):
        try:
            data = json.loads(line)
            refuse_newer(data, path)
            episode = kind.model_validate(data)
        except ValueError:
            if line.strip() and number < len(lines):
                key_of_other_kind = b'"tallies":' if kind is ScoredEpisode else b'"outcome":'
                if key_of_other_kind in line:
                    raise InputError(f"{folder} holds another kind of run.") from None
                advice = "Delete the line to play its task again."
                raise InputError(f"{path}, line {number}: not an episode. {advice}") from None
        else:
            episodes.setdefault(episode.id, episode)
    return list(episodes.values())


def read_manifest(folder: Path) -> Manifest | None:
    return read_file(folder / MANIFEST, Manifest)


def read_file(path: Path, shape: type[Stored]) -> Stored | None:
    """One of a folder's JSON files; none if it is missing or damaged. A newer one is refused."""
    try:
        data = json.loads(path.read_bytes())
        refuse_newer(data, path)
        return shape.model_validate(data)
    except (OSError, ValueError):
        return None


def _line(episode: Record) -> str:
    return json.dumps(episode.model_dump()) + "\n"


def _check_same(
    folder: Path, stored: Manifest | None, wanted: Manifest, episodes: Sequence[Record]
) -> None:
    if stored is None:
        raise InputError(f"{folder} has episodes but no usable {MANIFEST}. {_ELSEWHERE}")
    if names := _differing(stored.settings, wanted.settings):
        changes = "; ".join(
            f"{name} was {json.dumps(stored.settings.get(name))} "
            f"and is now {json.dumps(wanted.settings.get(name))}"
            for name in names
        )
        raise InputError(f"{folder} holds a run with other settings: {changes}. {_ELSEWHERE}")
    strangers = [episode.id for episode in episodes if episode.id not in wanted.tasks]
    ids = _differing(stored.tasks, wanted.tasks) or strangers
    if ids:
        more = f" and {len(ids) - 1:,} more" if len(ids) > 1 else ""
        raise InputError(
            f"{folder} holds a run of other tasks: {ids[0]}{more} changed. {_ELSEWHERE}"
        )


def _differing(first: Mapping[str, Any], second: Mapping[str, Any]) -> list[str]:
    return [key for key in {**first, **second} if first.get(key) != second.get(key)]


def _digests(tasks: Sequence[Task]) -> dict[str, str]:
    scenes = {id(scene): scene for task in tasks for scene in (task.map, task.world)}
    hashed = {key: digest(scene_to_data(scene)) for key, scene in scenes.items()}
    return {
        task.id: digest(
            [task.instruction, task.goal, list(map(str, task.reference)), task.tags]
            + [hashed[id(scene)] for scene in (task.map, task.world)]
            + ([task.expect] if task.expect else [])
        )
        for task in tasks
    }


def digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]


TRACES = "traces"


def write_trace(folder: Path, episode_id: str, packed: bytes | None) -> None:
    path = trace_path(folder, episode_id)
    try:
        if packed is None:
            path.unlink(missing_ok=True)
            return
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as file:
            file.write(packed)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise SetupError(f"{path}: cannot be written: {error.strerror}.") from None


def read_trace(folder: Path, episode_id: str) -> Trace | None:
    """None if the file is missing or damaged. A newer one is refused."""
    path = trace_path(folder, episode_id)
    try:
        return Trace.unpacked(path.read_bytes(), path)
    except (OSError, ValueError):
        return None


def trace_path(folder: Path, episode_id: str) -> Path:
    """An id may hold anything, so the file is named after its digest."""
    digest = hashlib.sha256(episode_id.encode(errors="surrogatepass")).hexdigest()
    return folder / TRACES / f"{digest[:16]}.json.gz"
