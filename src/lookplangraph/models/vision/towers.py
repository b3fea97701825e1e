"""Downloads one tower of a model: with stored captions, a look needs a quarter of SigLIP 2."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from lookplangraph.models.download import (
    PINS,
    WEIGHTS,
    downloaded,
    explained,
    fetch,
    sha256_of,
    snapshots,
)
from lookplangraph.paths import cache_folder

_LENGTH = 8
"""A safetensors file opens with the length of its JSON index, in this many bytes."""


class Tower(NamedTuple):
    """The tensors of a pinned model whose names start with `prefix`."""

    prefix: str
    sha256: str
    """That of the file which `fetch_tower` makes of them."""


class _NoRangesError(Exception):
    """The server does not give a part of the pinned file."""


def fetch_tower(source: str, tower: Tower) -> Path:
    """A safetensors file that holds the tower.

    It is the whole model's if that is already here, or if the server sends only whole files.
    """
    path = cache_folder() / "towers" / f"{tower.prefix}-{tower.sha256[:16]}.safetensors"
    if whole := downloaded(source):
        return whole / WEIGHTS
    if path.exists():
        return path
    if any((folder / WEIGHTS).exists() for folder in snapshots(source)):
        return fetch(source) / WEIGHTS
    with explained(source):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        with FileLock(path.with_suffix(".lock")):
            try:
                if not path.exists():
                    _download(source, tower, draft)
                    draft.replace(path)
            except _NoRangesError:
                return fetch(source) / WEIGHTS
            finally:
                draft.unlink(missing_ok=True)
    return path


def _download(source: str, tower: Tower, path: Path) -> None:
    index_length = int.from_bytes(b"".join(_part(source, 0, _LENGTH)), "little")
    index = json.loads(b"".join(_part(source, _LENGTH, index_length)))
    # The tensors are stored in order of name, so a tower's lie together.
    index = {name: entry for name, entry in index.items() if name.startswith(f"{tower.prefix}.")}
    offsets = [offset for entry in index.values() for offset in entry["data_offsets"]]
    first, size = min(offsets), max(offsets) - min(offsets)
    for entry in index.values():
        entry["data_offsets"] = [offset - first for offset in entry["data_offsets"]]
    header = json.dumps(index).encode()
    header += b" " * (-len(header) % _LENGTH)
    print(
        f"Downloading part of {source} ({size / 1e6:,.0f} MB), needed only once.", file=sys.stderr
    )
    with path.open("wb") as file:
        file.write(len(header).to_bytes(_LENGTH, "little") + header)
        file.writelines(_part(source, _LENGTH + index_length + first, size))
    if sha256_of(path) != tower.sha256:
        raise OSError(0, "what came is cut short, or is another version")


def _part(source: str, start: int, length: int) -> Iterator[bytes]:
    """Some bytes of the pinned weights, by an HTTP range request."""
    from huggingface_hub import get_session, hf_hub_url
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    url = hf_hub_url(source, WEIGHTS, revision=PINS[source].revision)
    headers = {**build_hf_headers(), "Range": f"bytes={start}-{start + length - 1}"}
    with get_session().stream("GET", url, headers=headers, timeout=60) as response:
        if response.status_code != 206:
            raise _NoRangesError
        yield from response.iter_bytes()
