"""Packs the traces of a report, storing once whatever its episodes have in common."""

import json
from dataclasses import asdict
from typing import Any

from lookplangraph.report.layout import lay_out
from lookplangraph.tracing.trace import StringPool, Trace, spanned


def compact(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))


class Replays:
    """The page parses a replay only when it is opened, so each is kept as JSON text."""

    def __init__(self) -> None:
        self._text, self._things, self._pictures, self._floors = (
            StringPool(),
            StringPool(),
            StringPool(),
            StringPool(),
        )
        self._plans: list[str] = []
        self._replays: list[str] = []

    def add(self, trace: Trace) -> int:
        """Take a trace in, and give the number by which the page finds it."""
        replay = trace.model_dump(exclude_defaults=True, exclude={"pieces", "pictures"})
        replay["floor"] = self._floors.index(compact(floor := replay["floor"]))
        if replay["floor"] == len(self._plans):
            self._plans.append(compact(floor | {"plan": asdict(lay_out(trace.floor))}))
        replay["pictures"] = [self._pictures.index(picture) for picture in trace.pictures]
        start = replay["steps"][0]["belief"].pop("things", {})
        replay["scene"] = self._things.add(map(compact, start.items()))
        for call in (call for step in replay["steps"] for call in step.get("calls", ())):
            call["choices"] = self._text.add(spanned(trace.pieces, call.get("choices", [])))
            call["messages"] = [
                (role, self._text.add(spanned(trace.pieces, spans)))
                for role, spans in call["messages"]
            ]
        self._replays.append(compact(replay))
        return len(self._replays) - 1

    def data(self) -> dict[str, list[str]]:
        return {
            "replays": self._replays,
            "floors": self._plans,
            "things": self._things.pieces,
            "text": self._text.pieces,
            "pictures": self._pictures.pieces,
        }
