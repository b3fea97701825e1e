"""Keeps replies on disk, so that a run can be replayed offline."""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from PIL.Image import Image
from pydantic import BaseModel

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import write_text
from lookplangraph.formats.pictures import image_digest
from lookplangraph.models.base import (
    YES_OR_NO,
    Answers,
    Model,
    Reply,
    Request,
    ScoringModel,
    positive_setting,
)
from lookplangraph.paths import cache_folder

Answer = TypeVar("Answer", Reply, Answers)
Wrapped = TypeVar("Wrapped", bound=Model)

DEFAULT_MEGABYTES = 1024
"""Room for a quarter of a million replies: several full comparisons."""
SUBFOLDERS = 256
"""Replies are spread evenly over this many subfolders, each with its share of the limit. A write
then needs to look at one of them only."""
BLOCK = 4096
"""The least that a file takes on most disks. A reply is usually far shorter."""
_ENTRY_NAME = "[0-9a-f]" * 64 + ".json"

log = logging.getLogger(__name__)


class StoredReply(BaseModel, Generic[Answer]):
    """One stored reply, with the version of its format."""

    format: Literal[1]
    result: Answer


class ReplyCache:
    """A folder of replies that threads and processes may share.

    It keeps to a limit on its size by deleting the least recently used.
    """

    def __init__(self) -> None:
        chosen = os.environ.get("LOOKPLANGRAPH_REPLY_CACHE")
        self._folder = Path(chosen).expanduser() if chosen else cache_folder() / "replies"
        megabytes = positive_setting("LOOKPLANGRAPH_REPLY_CACHE_MB", DEFAULT_MEGABYTES, "megabytes")
        self._bytes_per_subfolder = megabytes * 2**20 / SUBFOLDERS
        self._has_warned = False

    def recall(
        self, key: Any, shape: type[StoredReply[Answer]], ask: Callable[[], Answer]
    ) -> Answer:
        """Return the reply that is stored under a key. If there is none, `ask` and store that."""
        digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()
        path = self._folder / digest[:2] / f"{digest}.json"
        with suppress(OSError, ValueError):  # It is absent, damaged or of another format.
            stored = shape.model_validate_json(path.read_bytes()).result
            with suppress(OSError):
                os.utime(path)  # This marks it as recently used.
            return replace(stored, cached=True)
        result = ask()
        if not getattr(result, "filtered", False):
            self._write(path, json.dumps({"format": 1, "result": asdict(result)}))
            self._make_room(path)
        return result

    def _write(self, path: Path, text: str) -> None:
        try:
            write_text(path, text)
        except InputError as error:
            if not self._has_warned:
                self._has_warned = True
                log.warning("Replies are not being cached. %s", error)

    def _make_room(self, newest: Path) -> None:
        with suppress(OSError):  # Another process is doing the same.
            stats = {path: path.stat() for path in newest.parent.glob(_ENTRY_NAME)}
            used = 0
            for path in sorted(stats, key=lambda path: stats[path].st_mtime_ns, reverse=True):
                used += max(stats[path].st_size, BLOCK)
                if used > self._bytes_per_subfolder and path != newest:
                    path.unlink()


class CachedModel(Generic[Wrapped]):
    """A model that answers a repeated request from disk.

    `identity` holds all that decides a reply besides the request.
    """

    def __init__(self, model: Wrapped, identity: str) -> None:
        self._model = model
        self._identity = identity
        self._cache = ReplyCache()

    @property
    def name(self) -> str:
        """The spec of the model that is wrapped."""
        return self._model.name

    def complete(self, request: Request) -> Reply:
        """Reply from the cache, or else ask the model."""
        messages = []
        for message in request.messages:
            digests = [image_digest(image) for image in message.images]
            messages.append([message.role, message.text, digests])
        key: dict[str, Any] = {
            "messages": messages,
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
        """Answer from the cache, or else ask the model."""
        key = {"image": image_digest(image), "questions": list(questions), "options": list(options)}
        ask = partial(self._model.probabilities, image, questions, options)
        return self._cache.recall([self._identity, key], StoredReply[Answers], ask)
