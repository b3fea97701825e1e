"""Downloads one tower of a model. With stored captions, a look needs a quarter of SigLIP 2."""

import hashlib
import json
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from lookplangraph.errors import SetupError
from lookplangraph.models.download import (
    PINS,
    WEIGHTS,
    download_errors,
    downloaded,
    fetch,
    snapshots,
)
from lookplangraph.models.prepared_files import prepared_file
from lookplangraph.paths import cache_folder

_LENGTH = 8
"""A safetensors file opens with the length of its JSON index, in this many bytes."""


class Tower(NamedTuple):
    """Names one half of a pinned model: the tensors whose names start with `prefix`."""

    prefix: str
    sha256: str
    """The digest of the file that `fetch_tower` makes of them."""


class _NoRangesError(SetupError):
    """The server does not give a part of the pinned file."""


def fetch_tower(source: str, tower: Tower) -> Path:
    """Find or download a safetensors file that holds the tower.

    It is the whole model's file if that is already here, or if the server sends only whole files.
    """
    name = f"towers/{tower.prefix}-{tower.sha256[:16]}.safetensors"
    if whole := downloaded(source):
        return whole / WEIGHTS
    has_unchecked_copy = any((folder / WEIGHTS).exists() for folder in snapshots(source))
    if has_unchecked_copy and not (cache_folder() / name).exists():
        return fetch(source) / WEIGHTS
    try:
        return prepared_file(name, lambda: _download(source, tower))
    except _NoRangesError:
        return fetch(source) / WEIGHTS


def _download(source: str, tower: Tower) -> Iterator[bytes]:
    """Yield the bytes of a safetensors file with only the tower, and then check their digest."""
    with download_errors(source):
        index_length = int.from_bytes(b"".join(_byte_range(source, 0, _LENGTH)), "little")
        index = json.loads(b"".join(_byte_range(source, _LENGTH, index_length)))
        header, start, size = _header_of(tower, index)
        notice = f"Downloading part of {source} ({size / 1e6:,.0f} MB), needed only once."
        print(notice, file=sys.stderr)
        digest = hashlib.sha256()
        for chunk in chain([header], _byte_range(source, _LENGTH + index_length + start, size)):
            digest.update(chunk)
            yield chunk
        if digest.hexdigest() != tower.sha256:
            raise OSError(0, "what came is cut short, or is another version")


def _header_of(tower: Tower, index: dict[str, Any]) -> tuple[bytes, int, int]:
    """The header for the tower's own file, and the start and size of its data in the model's.

    Tensors are stored in the order of their names, so those of a tower lie together.
    """
    entries = {name: entry for name, entry in index.items() if name.startswith(f"{tower.prefix}.")}
    start = min(entry["data_offsets"][0] for entry in entries.values())
    end = max(entry["data_offsets"][1] for entry in entries.values())
    for entry in entries.values():
        entry["data_offsets"] = [offset - start for offset in entry["data_offsets"]]
    text = json.dumps(entries).encode()
    text += b" " * (-len(text) % _LENGTH)
    return len(text).to_bytes(_LENGTH, "little") + text, start, end - start


def _byte_range(source: str, start: int, length: int) -> Iterator[bytes]:
    """Some bytes of the pinned weights, by an HTTP range request."""
    from huggingface_hub import get_session, hf_hub_url
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    url = hf_hub_url(source, WEIGHTS, revision=PINS[source].revision)
    headers = {**build_hf_headers(), "Range": f"bytes={start}-{start + length - 1}"}
    with get_session().stream("GET", url, headers=headers, timeout=60) as response:
        if response.status_code != 206:
            raise _NoRangesError
        yield from response.iter_bytes()
