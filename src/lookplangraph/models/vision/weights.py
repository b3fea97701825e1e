"""A model's published weights, and the small layers that are quickest done in NumPy."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from safetensors import SafetensorError, safe_open

from lookplangraph.errors import SetupError
from lookplangraph.models.download import PINS, WEIGHTS, fetch
from lookplangraph.models.vision.towers import Tower, fetch_tower

Array = NDArray[Any]


class Weights:
    """The tensors of a pinned model, which is downloaded when the first is asked for.

    The file is opened anew for each, since all that an open one has given stays in memory.
    """

    def __init__(self, source: str, epsilon: float, tower: Tower | None = None) -> None:
        """With a `tower`, only its tensors are sure to be there."""
        self._tower = tower
        self._kept: dict[str, Array] = {}
        self.source = source
        self.version = f"{source.partition('/')[2]}-{PINS[source].revision[:8]}"
        """Names what is made from these weights."""
        self.epsilon = epsilon
        """That of the model's layer norms."""

    @cached_property
    def folder(self) -> Path:
        """Where the whole model is, with its tokenizer."""
        return fetch(self.source)

    def __getitem__(self, name: str) -> Array:
        """A tensor that every look needs, so it is kept. Leave it unchanged."""
        if name not in self._kept:
            self._kept[name] = self.read(name)
        return self._kept[name]

    def read(self, name: str) -> Array:
        """A tensor that is needed once."""
        return np.asarray(self._opened().get_tensor(name))

    def rows(self, name: str, numbers: list[int]) -> Array:
        """Some rows of a table that is too large to read whole."""
        table = self._opened().get_slice(name)
        return np.concatenate([table[number : number + 1] for number in numbers])

    @cached_property
    def _path(self) -> Path:
        return fetch_tower(self.source, self._tower) if self._tower else self.folder / WEIGHTS

    def _opened(self) -> Any:
        try:
            return safe_open(self._path, "numpy")
        except (OSError, SafetensorError) as error:
            message = f"Could not load the model {self.source}: {self._path}: {error}"
            raise SetupError(message) from error

    def linear(self, name: str, inputs: Array) -> Array:
        return np.asarray(inputs @ self[f"{name}.weight"].T + self[f"{name}.bias"])

    def norm(self, name: str, inputs: Array) -> Array:
        centred = inputs - inputs.mean(axis=-1, keepdims=True)
        spread = np.sqrt(centred.var(axis=-1, keepdims=True) + self.epsilon)
        return np.asarray(centred / spread * self[f"{name}.weight"] + self[f"{name}.bias"])

    def patches(self, name: str, pixels: Array) -> Array:
        """A token for each square of a picture, row by row, before any bias."""
        kernel = self[f"{name}.weight"]
        side = kernel.shape[-1]
        squares = pixels.reshape(len(pixels) // side, side, -1, side, 3).transpose(0, 2, 4, 1, 3)
        return np.asarray(squares.reshape(-1, kernel[0].size) @ kernel.reshape(len(kernel), -1).T)


def colours(picture: Image.Image, size: tuple[int, int]) -> Array:
    """From 0 to 1, at this width and height."""
    resized = picture.convert("RGB").resize(size, Image.Resampling.BICUBIC)
    return np.asarray(resized, np.float32) / 255


def gelu(inputs: Array) -> Array:
    """The GELU activation, by its tanh approximation."""
    curve = 0.7978846 * inputs * (1 + 0.044715 * inputs * inputs)
    return np.asarray(inputs * (1 + np.tanh(curve)) / 2)


def unit(vectors: Array) -> Array:
    """Vectors scaled to a length of one."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
