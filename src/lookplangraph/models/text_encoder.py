"""A pretrained text encoder of the BERT family with our adapter, in int8 on ONNX Runtime.

An adapter is a small file that training makes. It holds low-rank updates (LoRA) to the encoder's
weights, and the weights of the heads that read its output. The first use merges and quantises
them, and keeps the result in the cache folder.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from lookplangraph.errors import SetupError
from lookplangraph.models.download import fetch
from lookplangraph.models.onnx_graph import FUSED, INPUT, Array, Graph, Runner, prepared

PIECES_PER_WORD = 4
"""Of a rare word, only so many pieces are read."""
_BATCH = 64

Pieces = list[list[int]]
"""The token ids of each word of a text, between the marks that open and close it."""


class WordPieces:
    """Cuts words into an encoder's tokens. Training and reading share it."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._opening, self._closing = self._tokenizer.encode("").ids

    def __call__(self, words: Sequence[str]) -> Pieces:
        inner = [self._of(word)[:PIECES_PER_WORD] or [self._closing] for word in words]
        return [[self._opening], *inner, [self._closing]]

    def _of(self, word: str) -> list[int]:
        stands_apart = word[:1].isalnum() and word != "n't"
        text = f" {word}" if stands_apart else word
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


class TextEncoder:
    """Gives a vector for each word of a text. Threads may share one."""

    def __init__(self, source: str, adapter: Path, metadata: Mapping[str, str]) -> None:
        """`metadata` is what the adapter must have been stored with."""
        folder = fetch(source)
        self._config = json.loads((folder / "config.json").read_bytes())
        self._published = _opened(folder / "model.safetensors")
        self._adapter = _opened(adapter)
        if self._adapter.metadata() != metadata:
            raise SetupError(f"{adapter} was trained for other labels. Run: make train")
        self._learnt = set(self._adapter.keys())
        is_roberta = self._config["model_type"] == "roberta"
        self._prefix = "roberta." if is_roberta else ""
        first_position = 2 if is_roberta else 0
        self._positions = self._weight("embeddings.position_embeddings.weight")[first_position:]
        self._positions += self._weight("embeddings.token_type_embeddings.weight")[0]
        self._pieces = WordPieces(folder)
        digest = hashlib.sha256(folder.name.encode() + adapter.read_bytes()).hexdigest()[:16]
        self._run = Runner(prepared(f"encoders/{adapter.stem}-{digest}.onnx", self._layers))
        heads = (name for name in self._learnt if name.startswith("heads."))
        self.heads = {name.removeprefix("heads."): self._weight(name) for name in heads}
        """The weights of the heads, by name."""
        # Opening the file anew lets go of all the pages that were read so far.
        self._published = _opened(folder / "model.safetensors")

    def __call__(self, texts: Sequence[Sequence[str]]) -> list[Array]:
        """For each text, a row for each of its words, between one for each mark."""
        pieces = [self._pieces(words) for words in texts]
        by_length = defaultdict(list)
        for at, text in enumerate(pieces):
            by_length[sum(map(len, text))].append(at)
        vectors: dict[int, Array] = {}
        for group in by_length.values():  # Texts of one length need no padding.
            for start in range(0, len(group), _BATCH):
                batch = group[start : start + _BATCH]
                hidden = self._run(np.stack([self._embedded(pieces[at]) for at in batch]))
                for at, tokens in zip(batch, hidden, strict=True):
                    vectors[at] = _word_means(tokens, pieces[at])
        return [vectors[at] for at in range(len(texts))]

    def _embedded(self, pieces: Pieces) -> Array:
        """The table of tokens is large, so only the rows that are needed are read."""
        table = self._published.get_slice(f"{self._prefix}embeddings.word_embeddings.weight")
        rows = np.concatenate([table[token : token + 1] for word in pieces for token in word])
        return np.asarray(rows + self._positions[: len(rows)])

    def _weight(self, name: str) -> Array:
        """The adapter's own value, or else the published one with the adapter's update."""
        if name in self._learnt:
            return np.asarray(self._adapter.get_tensor(name), np.float32)
        weight = np.asarray(self._published.get_tensor(self._prefix + name))
        if f"{name}.up" in self._learnt:
            weight += self._weight(f"{name}.up") @ self._weight(f"{name}.down")
        return weight

    def _layers(self) -> bytes:
        """The merged and quantised layers, as an ONNX model."""
        graph, config = Graph(int8=True), self._config

        def linear(name: str, inputs: str) -> str:
            weight, bias = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
            return graph.linear(inputs, weight, bias)

        def norm(name: str, inputs: str) -> str:
            gain, bias = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
            epsilon = config["layer_norm_eps"]
            return graph.node("LayerNormalization", inputs, gain, bias, epsilon=epsilon)

        def added(name: str, inputs: str, residual: str) -> str:
            return norm(name, graph.node("Add", linear(f"{name}.dense", inputs), residual))

        tokens, heads = norm("embeddings", INPUT), config["num_attention_heads"]
        for number in range(config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            parts = [
                linear(f"{layer}.attention.self.{part}", tokens)
                for part in ("query", "key", "value")
            ]
            mixed = graph.node("MultiHeadAttention", *parts, domain=FUSED, num_heads=heads)
            tokens = added(f"{layer}.attention.output", mixed, tokens)
            wide = graph.node("Gelu", linear(f"{layer}.intermediate.dense", tokens), domain=FUSED)
            tokens = added(f"{layer}.output", wide, tokens)
        return bytes(graph.model(tokens).SerializeToString())


def _opened(path: Path) -> Any:
    return safe_open(path, "numpy")


def _word_means(tokens: Array, pieces: Pieces) -> Array:
    counts = np.array([len(word) for word in pieces])
    sums = np.add.reduceat(tokens, counts.cumsum() - counts)
    return np.asarray(sums / counts[:, None], np.float32)
