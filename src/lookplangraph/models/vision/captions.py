"""Stores a model's vectors for captions, such as "a photo of a mug".

Those of the built-in names come with the package: `scripts/embed_captions.py` writes them. Any
other is computed once, and kept in the cache folder.
"""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np

from lookplangraph.errors import SetupError
from lookplangraph.models.download import PINS
from lookplangraph.models.onnx_graph import Array
from lookplangraph.models.prepared_files import prepared_file
from lookplangraph.paths import cache_folder


class Embedder(Protocol):
    """A pinned model that can turn captions into vectors."""

    source: str

    def embed(self, captions: Sequence[str]) -> Array:
        """Compute a row for each caption. The text tower is loaded for this one call."""


class Captions:
    """Looks up the vectors of captions, and runs the model only for those that it has never met."""

    def __init__(self, model: Embedder) -> None:
        self._model = model
        self._digest = PINS[model.source].sha256
        self._path = Path(__file__).with_name(f"{model.source.partition('/')[2]}.npz")

    def vectors(self, captions: Sequence[str]) -> Array:
        """Give a row for each caption."""
        files = {text: self._file_of(text) for text in captions if text not in self._known}
        new = [text for text, file in files.items() if not (cache_folder() / file).exists()]
        if new:
            for caption, vector in zip(new, self._model.embed(new), strict=True):
                _save(files[caption], vector)
        for caption, file in files.items():
            self._known[caption] = np.fromfile(cache_folder() / file, "<f4")
        return np.stack([self._known[caption] for caption in captions])

    def store(self, captions: Sequence[str]) -> None:
        """Write the package's own file, which records the weights that made it."""
        vectors = self._model.embed(captions).astype(np.float16)
        texts, weights = np.array(captions), np.array(self._digest)
        np.savez_compressed(self._path, captions=texts, vectors=vectors, weights=weights)

    def _file_of(self, caption: str) -> str:
        return f"captions/{hashlib.sha256((self._digest + caption).encode()).hexdigest()[:32]}"

    @cached_property
    def _known(self) -> dict[str, Array]:
        with np.load(self._path) as stored:
            if stored["weights"] != self._digest:
                raise SetupError(f"{self._path} fits other weights. Run scripts/embed_captions.py")
            vectors = stored["vectors"].astype(np.float32)
            return dict(zip(stored["captions"].tolist(), vectors, strict=True))


def _save(file: str, vector: Array) -> None:
    prepared_file(file, lambda: [vector.astype("<f4").tobytes()])
