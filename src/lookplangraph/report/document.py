"""Writes a report as one file: the page's style and script, with its data compressed inside.

Data enters the file only as base 64, and the script shows it only as text. The page's content
security policy also forbids every other script, and any use of the network.
"""

import base64
import gzip
import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from string import Template
from typing import Any

from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.formats.documents import write_text
from lookplangraph.report.layout import lay_out
from lookplangraph.tracing.trace import StringPool, Trace, spanned

PAGE = Path(__file__).with_name("page")
STYLES = ("base", "floor", "replay", "scores")
SCRIPTS = (
    "dom address timeline route_lines floor_drawing floor graph step replay plot scores comparison "
    "main"
).split()
"""They are joined in this order, and share one scope."""


class ReplayPacker:
    """Collects the traces of a report, and stores only once whatever they have in common.

    The page parses a replay only when it is opened, so each is kept as JSON text.
    """

    def __init__(self) -> None:
        self._text = StringPool()
        self._things = StringPool()
        self._pictures = StringPool()
        self._floors = StringPool()
        self._plans: list[str] = []
        """Each distinct floor, together with its layout."""
        self._replays: list[str] = []

    def add(self, trace: Trace) -> int:
        """Add a trace, and return the number by which the page finds it."""
        replay = trace.model_dump(exclude_defaults=True, exclude={"pieces", "pictures"})
        floor = replay["floor"]
        replay["floor"] = self._floors.index(_compact_json(floor))
        is_new_floor = replay["floor"] == len(self._plans)
        if is_new_floor:
            self._plans.append(_compact_json(floor | {"plan": asdict(lay_out(trace.floor))}))
        replay["pictures"] = [self._pictures.index(picture) for picture in trace.pictures]
        start = replay["steps"][0]["belief"].pop("things", {})
        replay["scene"] = self._things.add(map(_compact_json, start.items()))
        for step in replay["steps"]:
            for call in step.get("calls", ()):
                self._share_text(call, trace)
        self._replays.append(_compact_json(replay))
        return len(self._replays) - 1

    def _share_text(self, call: dict[str, Any], trace: Trace) -> None:
        """Make a model call refer to the report's pool of text, in place of its own trace's."""
        call["choices"] = self._text.add(spanned(trace.pieces, call.get("choices", [])))
        call["messages"] = [
            (role, self._text.add(spanned(trace.pieces, spans))) for role, spans in call["messages"]
        ]

    def data(self) -> dict[str, list[str]]:
        """Return everything that was added, in the form that the page reads."""
        return {
            "replays": self._replays,
            "floors": self._plans,
            "things": self._things.pieces,
            "text": self._text.pieces,
            "pictures": self._pictures.pieces,
        }


def check_destination(path: Path) -> None:
    """Refuse a path that a report cannot be written to, before any work is done for it."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"{path}: a report is a file whose name ends in .html.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{path}: cannot be written, as {folder} is not a writable folder.")


def write_replay(episode: Episode, trace: Trace | None, path: Path) -> None:
    """Write the page that steps through one episode to a file."""
    write_text(path, replay_page(episode, trace))


def replay_page(episode: Episode, trace: Trace | None) -> str:
    """Make the HTML of the page that steps through one episode."""
    replays = ReplayPacker()
    return page({"episode": describe_episode(episode, trace, replays)}, replays)


def describe_episode(
    episode: Episode, trace: Trace | None, replays: ReplayPacker
) -> dict[str, Any]:
    """Gather what a page shows of an episode. If it has no trace, its actions are listed."""
    fields = episode.model_dump(exclude_none=True, exclude={"actions"} if trace else None)
    return fields | {"replay": trace and replays.add(trace)}


def page(index: dict[str, Any], replays: ReplayPacker) -> str:
    """Make a report's HTML. `index` describes either one episode or some runs."""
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
    return base64.b64encode(gzip.compress(_compact_json(data).encode(), 6, mtime=0)).decode()


def _compact_json(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))
