"""Keeps replies on disk, so that a run can be replayed offline."""

import hashlib
import json
import logging
import os
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from PIL.Image import Image
from pydantic import BaseModel

from lookplangraph.models.base import (
    YES_OR_NO,
    Answers,
    Model,
    Reply,
    Request,
    ScoringModel,
    image_digest,
    positive_setting,
)
from lookplangraph.paths import cache_folder

Result = TypeVar("Result", Reply, Answers)
Chat = TypeVar("Chat", bound=Model)

DEFAULT_MEGABYTES = 1024
"""Room for a quarter of a million replies: several full comparisons."""
SHELVES = 256
"""Replies are spread evenly over this many subfolders, each with its share of the limit. A write
then needs to look at one of them only."""
BLOCK = 4096
"""The least that a file takes on most disks. A reply is usually far shorter."""
_ENTRY_NAME = "[0-9a-f]" * 64 + ".json"

log = logging.getLogger(__name__)


class StoredReply(BaseModel, Generic[Result]):
    """One stored reply, with the version of its format."""

    format: Literal[1]
    result: Result


class ReplyCache:
    """A folder of replies that threads and processes may share. The longest unused go first."""

    def __init__(self) -> None:
        chosen = os.environ.get("LOOKPLANGRAPH_REPLY_CACHE")
        self._folder = Path(chosen).expanduser() if chosen else cache_folder() / "replies"
        megabytes = positive_setting("LOOKPLANGRAPH_REPLY_CACHE_MB", DEFAULT_MEGABYTES, "megabytes")
        self._shelf_bytes = megabytes * 2**20 / SHELVES
        self._warned = False

    def recall(
        self, key: Any, entry: type[StoredReply[Result]], ask: Callable[[], Result]
    ) -> Result:
        digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()
        path = self._folder / digest[:2] / f"{digest}.json"
        with suppress(OSError, ValueError):  # absent, corrupt or of another format
            stored = entry.model_validate_json(path.read_bytes()).result
            with suppress(OSError):
                os.utime(path)
            return replace(stored, cached=True)
        result = ask()
        if not getattr(result, "filtered", False):
            self._write(path, json.dumps({"format": 1, "result": asdict(result)}))
            self._make_room(path)
        return result

    def _write(self, path: Path, text: str) -> None:
        draft = path.with_suffix(f".{uuid.uuid4().hex}.tmp")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            if not self._warned:
                self._warned = True
                log.warning("Replies are not being cached in %s: %s.", self._folder, error.strerror)

    def _make_room(self, newest: Path) -> None:
        with suppress(OSError):  # another process is doing the same
            stats = {path: path.stat() for path in newest.parent.glob(_ENTRY_NAME)}
            used = 0
            for path in sorted(stats, key=lambda path: stats[path].st_mtime_ns, reverse=True):
                used += max(stats[path].st_size, BLOCK)
                if used > self._shelf_bytes and path != newest:
                    path.unlink()


class CachedModel(Generic[Chat]):
    """A model that answers a repeated request from disk.

    `identity` holds all that decides a reply besides the request.
    """

    def __init__(self, model: Chat, identity: str) -> None:
        self._model = model
        self._identity = identity
        self._cache = ReplyCache()

    @property
    def name(self) -> str:
        return self._model.name

    def complete(self, request: Request) -> Reply:
        key: dict[str, Any] = {
            "messages": [
                [message.role, message.text, [image_digest(image) for image in message.images]]
                for message in request.messages
            ],
            "max_tokens": request.max_tokens,
            "choices": list(request.choices),
            "schema": request.schema,
            "stop": list(request.stop),
        }
        if request.reasoned:
            key["reasoned"] = True
        ask = partial(self._model.complete, request)
        return self._cache.recall([self._identity, key], StoredReply[Reply], ask)


class CachedScoringModel(CachedModel[ScoringModel]):
    """A cached model that also keeps its answers to questions about pictures."""

    def probabilities(
        self, image: Image, questions: Sequence[str], options: Sequence[str] = YES_OR_NO
    ) -> Answers:
        key = {"image": image_digest(image), "questions": list(questions), "options": list(options)}
        ask = partial(self._model.probabilities, image, questions, options)
        return self._cache.recall([self._identity, key], StoredReply[Answers], ask)
