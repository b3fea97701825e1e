"""Loads a vision model's published weights, and applies its layers.

The transformer layers run on ONNX Runtime. The small ones before and after them run in NumPy.
"""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from safetensors import SafetensorError, safe_open

from lookplangraph.errors import SetupError
from lookplangraph.models.download import PINS, WEIGHTS, fetch
from lookplangraph.models.onnx_graph import (
    INPUT,
    Activation,
    Array,
    GraphRunner,
    TransformerGraph,
    has_gpu,
)
from lookplangraph.models.prepared_files import HEX_DIGIT, prepared_file
from lookplangraph.models.vision.towers import Tower, fetch_tower

LAYERS, HEAD_WIDTH = 12, 64
"""The depth of a tower and the width of an attention head, which all `base` models share."""
GRAPH_VERSION = 1
"""Raise it whenever a graph would compute something else, so that cached ones are not used."""


class Weights:
    """The tensors of a pinned model, which is downloaded when the first is asked for.

    The file is opened anew for each tensor, since all that an open file has given stays in memory.
    """

    def __init__(self, source: str, epsilon: float, tower: Tower | None = None) -> None:
        """`epsilon` is that of the layer norms. With a `tower`, only that may be downloaded."""
        self._source = source
        self._epsilon = epsilon
        self._tower = tower
        self._kept: dict[str, Array] = {}

    @cached_property
    def folder(self) -> Path:
        """The folder of the whole model, which also has its tokenizer."""
        return fetch(self._source)

    def __getitem__(self, name: str) -> Array:
        """Read a tensor and keep it, for one that every look needs. Do not change it."""
        if name not in self._kept:
            self._kept[name] = self._read(name)
        return self._kept[name]

    def rows(self, name: str, numbers: list[int]) -> Array:
        """Read some rows of a table that is too large to read whole."""
        table = self._opened().get_slice(name)
        return np.concatenate([table[number : number + 1] for number in numbers])

    def dense(self, layer: str, inputs: Array) -> Array:
        """Apply a fully connected layer to the last axis."""
        return np.asarray(inputs @ self[f"{layer}.weight"].T + self[f"{layer}.bias"])

    def norm(self, layer: str, inputs: Array) -> Array:
        """Apply a layer normalisation to the last axis."""
        centred = inputs - inputs.mean(axis=-1, keepdims=True)
        spread = np.sqrt(centred.var(axis=-1, keepdims=True) + self._epsilon)
        return np.asarray(centred / spread * self[f"{layer}.weight"] + self[f"{layer}.bias"])

    def patches(self, layer: str, pixels: Array) -> Array:
        """Apply a patch embedding, without its bias: a token for each square, row by row."""
        kernel = self[f"{layer}.weight"]
        side = kernel.shape[-1]
        grid = pixels.reshape(len(pixels) // side, side, -1, side, 3)
        squares = grid.transpose(0, 2, 4, 1, 3)  # Row, column, colour, and then y and x within it.
        return np.asarray(squares.reshape(-1, kernel[0].size) @ kernel.reshape(len(kernel), -1).T)

    def transformer(
        self, tower: str, activation: Activation, *, causal: bool = False
    ) -> GraphRunner:
        """Load a tower's transformer layers: in float32 on a GPU, and otherwise in int8.

        The graph is written on first use, and kept in the cache folder.
        """
        model, revision = self._source.partition("/")[2], PINS[self._source].revision[:8]
        numbers = "float32" if has_gpu() else "int8"
        path = prepared_file(
            f"vision/{model}-{revision}/{tower}-{numbers}-{GRAPH_VERSION}.onnx",
            lambda: self._graph(tower, activation, causal),
            replaces=f"vision/{model}-{HEX_DIGIT * 8}/{tower}-{numbers}-[0-9].onnx",
        )
        return GraphRunner(path, on_gpu=has_gpu())

    def _graph(self, tower: str, activation: Activation, causal: bool) -> Iterator[bytes]:
        """As in CLIP, each block's input is normalised, and its output is added to the tokens."""
        graph = TransformerGraph(self._read, self._epsilon, int8=not has_gpu())
        heads = len(self._read(f"{tower}.encoder.layers.0.layer_norm1.bias")) // HEAD_WIDTH
        tokens = INPUT
        for number in range(LAYERS):
            layer = f"{tower}.encoder.layers.{number}"
            qkv = [f"{layer}.self_attn.{part}_proj" for part in "qkv"]
            output = f"{layer}.self_attn.out_proj"
            normed = graph.norm(f"{layer}.layer_norm1", tokens)
            tokens = graph.add(tokens, graph.attention(normed, qkv, output, heads, causal=causal))
            normed = graph.norm(f"{layer}.layer_norm2", tokens)
            change = graph.feed_forward(normed, f"{layer}.mlp.fc1", activation, f"{layer}.mlp.fc2")
            tokens = graph.add(tokens, change)
        yield graph.serialised(tokens)

    def _read(self, name: str) -> Array:
        return np.asarray(self._opened().get_tensor(name))

    @cached_property
    def _path(self) -> Path:
        return fetch_tower(self._source, self._tower) if self._tower else self.folder / WEIGHTS

    def _opened(self) -> Any:
        try:
            return safe_open(self._path, "numpy")
        except (OSError, SafetensorError) as error:
            message = f"Could not load the model {self._source}: {self._path}: {error}"
            raise SetupError(message) from error


def colours(picture: Image.Image, size: tuple[int, int]) -> Array:
    """Resize a picture to a width and a height, and give its red, green and blue from 0 to 1."""
    resized = picture.convert("RGB").resize(size, Image.Resampling.BICUBIC)
    return np.asarray(resized, np.float32) / 255
