"""Writes a report as one file: the page's style and script, with its data compressed inside.

Data enters the file only as base 64, and the script shows it only as text. The page's content
security policy also forbids every other script, and any use of the network.
"""

import base64
import gzip
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import Any

from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.formats.documents import write_text
from lookplangraph.report.replays import Replays, compact
from lookplangraph.tracing.trace import Trace

PAGE = Path(__file__).with_name("page")
STYLES = ("base", "floor", "replay", "scores")
SCRIPTS = (
    "dom address timeline route_lines floor graph step replay plot scores comparison main".split()
)


def check_destination(path: Path) -> None:
    """Refuse a file that cannot take a report, before there is one to lose."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"{path}: a report is a file whose name ends in .html.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{path}: cannot be written, as {folder} is not a writable folder.")


def write_replay(episode: Episode, trace: Trace | None, path: Path) -> None:
    """Write the page that steps through one episode."""
    write_text(path, replay_page(episode, trace))


def replay_page(episode: Episode, trace: Trace | None) -> str:
    """The page that steps through one episode."""
    replays = Replays()
    return page({"episode": describe_episode(episode, trace, replays)}, replays)


def describe_episode(episode: Episode, trace: Trace | None, replays: Replays) -> dict[str, Any]:
    """What a page shows of an episode. Its actions stand in for a missing trace."""
    fields = episode.model_dump(exclude_none=True, exclude={"actions"} if trace else None)
    return fields | {"replay": trace and replays.add(trace)}


def page(index: dict[str, Any], replays: Replays) -> str:
    """The HTML file for an index, which holds one episode or some runs."""
    script = '"use strict";\n' + _joined(SCRIPTS, "js")
    return Template(_joined(["page"], "html")).substitute(
        style=_joined(STYLES, "css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        index=_packed(index),
        replays=_packed(replays.data()),
    )


def _joined(names: Sequence[str], suffix: str) -> str:
    return "\n".join((PAGE / f"{name}.{suffix}").read_text("utf-8") for name in names)


def _packed(data: Any) -> str:
    return base64.b64encode(gzip.compress(compact(data).encode(), 6, mtime=0)).decode()
