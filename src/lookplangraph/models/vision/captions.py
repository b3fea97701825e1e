"""A model's vectors for captions.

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
from lookplangraph.models.onnx_graph import prepared
from lookplangraph.models.vision.weights import Array
from lookplangraph.paths import cache_folder


class Embedder(Protocol):
    """A pinned model with a text tower."""

    source: str

    def embed(self, captions: Sequence[str]) -> Array:
        """A row for each caption. The tower is loaded for this one call."""


class Captions:
    """Looks up the vectors of captions, and runs the model only for those that it has never met."""

    def __init__(self, model: Embedder) -> None:
        self._model, self._digest = model, PINS[model.source].sha256
        self._path = Path(__file__).with_name(f"{model.source.partition('/')[2]}.npz")

    def vectors(self, captions: Sequence[str]) -> Array:
        """A row for each caption."""
        files = {each: self._file_of(each) for each in captions if each not in self._known}
        if new := [each for each, file in files.items() if not (cache_folder() / file).exists()]:
            for caption, vector in zip(new, self._model.embed(new), strict=True):
                prepared(files[caption], vector.astype("<f4").tobytes)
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
