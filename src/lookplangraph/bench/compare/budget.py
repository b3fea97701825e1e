"""Watches a comparison's model calls: the tokens spent in all, and each cell's largest prompt."""

import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from lookplangraph.bench.running.folder import read_file
from lookplangraph.errors import SetupError
from lookplangraph.formats.documents import write_text
from lookplangraph.models.base import Model, Reply, Request

PROMPTS = "prompts.json"


class BudgetSpentError(SetupError):
    """The runner plays the episode that raises this again when it resumes."""


class _Prompts(BaseModel):
    format: Literal[1] = 1
    largest: int = 0


def largest_prompt(folder: Path) -> int:
    """The tokens of the longest prompt that a cell's model has answered, or 0."""
    return (read_file(folder / PROMPTS, _Prompts) or _Prompts()).largest


@dataclass
class Meter:
    budget: int | None = None
    spent: int = 0
    """Replies from the cache cost nothing."""
    _largest: dict[Path, int] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def check(self) -> None:
        if self.budget is not None and self.spent >= self.budget:
            raise BudgetSpentError(
                f"{self.spent:,} tokens are spent; the budget is {self.budget:,}."
            )

    def record(self, reply: Reply, folder: Path | None) -> None:
        with self._lock:
            self.spent += 0 if reply.cached else reply.prompt_tokens + reply.completion_tokens
            if folder is None:
                return
            if folder not in self._largest:
                self._largest[folder] = largest_prompt(folder)
            if reply.prompt_tokens > self._largest[folder]:
                self._largest[folder] = reply.prompt_tokens
                write_text(
                    folder / PROMPTS, _Prompts(largest=reply.prompt_tokens).model_dump_json()
                )


@dataclass
class Watched:
    """A model that makes no new call once the budget is spent."""

    model: Model
    meter: Meter
    folder: Path | None = None
    """Where its largest prompt is noted."""

    @property
    def name(self) -> str:
        return self.model.name

    def complete(self, request: Request) -> Reply:
        self.meter.check()
        reply = self.model.complete(request)
        self.meter.record(reply, self.folder)
        return reply
