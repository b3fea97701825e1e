"""A pretrained text encoder of the BERT family with our adapter, in int8 on ONNX Runtime.

An adapter is a small file that training makes. It holds low-rank updates (LoRA) to the encoder's
weights, and the weights of the heads that read its output. The first use merges and quantises
them, and keeps the result in the cache folder.
"""

import glob
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from lookplangraph.errors import SetupError
from lookplangraph.models.download import fetch
from lookplangraph.models.onnx_graph import INPUT, Array, GraphRunner, TransformerGraph
from lookplangraph.models.prepared_files import HEX_DIGIT, prepared_file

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
        """Give the token ids of each word, between those of the opening and closing marks."""
        inner = [self._tokens_of(word)[:PIECES_PER_WORD] or [self._closing] for word in words]
        return [[self._opening], *inner, [self._closing]]

    def _tokens_of(self, word: str) -> list[int]:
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
        first_position = 2 if is_roberta else 0  # RoBERTa keeps two positions for padding.
        self._positions = self._weight("embeddings.position_embeddings.weight")[first_position:]
        self._positions += self._weight("embeddings.token_type_embeddings.weight")[0]
        self._pieces = WordPieces(folder)
        digest = hashlib.sha256(folder.name.encode() + adapter.read_bytes()).hexdigest()[:16]
        any_version = f"encoders/{glob.escape(adapter.stem)}-{HEX_DIGIT * len(digest)}.onnx"
        path = prepared_file(f"encoders/{adapter.stem}-{digest}.onnx", self._graph, any_version)
        self._run = GraphRunner(path)
        heads = (name for name in self._learnt if name.startswith("heads."))
        self.heads = {name.removeprefix("heads."): self._weight(name) for name in heads}
        """The weights of the heads, by name."""
        # Opening the file anew lets go of all the pages that were read so far.
        self._published = _opened(folder / "model.safetensors")

    def __call__(self, texts: Sequence[Sequence[str]]) -> list[Array]:
        """Give each text a row for its opening mark, each of its words, and its closing mark."""
        pieces = [self._pieces(words) for words in texts]
        by_length = defaultdict(list)
        for index, text in enumerate(pieces):
            by_length[sum(map(len, text))].append(index)
        vectors: dict[int, Array] = {}
        for group in by_length.values():  # Texts of one length need no padding.
            for start in range(0, len(group), _BATCH):
                batch = group[start : start + _BATCH]
                hidden = self._run(np.stack([self._embedded(pieces[index]) for index in batch]))
                for index, tokens in zip(batch, hidden, strict=True):
                    vectors[index] = _word_means(tokens, pieces[index])
        return [vectors[index] for index in range(len(texts))]

    def _embedded(self, pieces: Pieces) -> Array:
        """The table of tokens is large, so only the rows that are needed are read."""
        table = self._published.get_slice(f"{self._prefix}embeddings.word_embeddings.weight")
        tokens = chain.from_iterable(pieces)
        rows = np.concatenate([table[token : token + 1] for token in tokens])
        return np.asarray(rows + self._positions[: len(rows)])

    def _weight(self, name: str) -> Array:
        """The adapter's own value, or else the published one with the adapter's update."""
        if name in self._learnt:
            return np.asarray(self._adapter.get_tensor(name), np.float32)
        weight = np.asarray(self._published.get_tensor(self._prefix + name))
        if f"{name}.up" in self._learnt:
            weight += self._weight(f"{name}.up") @ self._weight(f"{name}.down")
        return weight

    def _graph(self) -> Iterator[bytes]:
        """As in BERT, each block's output is added to the tokens, and the sum is normalised."""
        graph = TransformerGraph(self._weight, self._config["layer_norm_eps"], int8=True)
        heads = self._config["num_attention_heads"]
        tokens = graph.norm("embeddings.LayerNorm", INPUT)
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            qkv = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
            change = graph.attention(tokens, qkv, f"{layer}.attention.output.dense", heads)
            tokens = graph.norm(f"{layer}.attention.output.LayerNorm", graph.add(change, tokens))
            widen, narrow = f"{layer}.intermediate.dense", f"{layer}.output.dense"
            change = graph.feed_forward(tokens, widen, "Gelu", narrow)
            tokens = graph.norm(f"{layer}.output.LayerNorm", graph.add(change, tokens))
        yield graph.serialised(tokens)


def _opened(path: Path) -> Any:
    return safe_open(path, "numpy")


def _word_means(tokens: Array, pieces: Pieces) -> Array:
    """Average the vectors of each word's tokens."""
    counts = np.array([len(word) for word in pieces])
    sums = np.add.reduceat(tokens, counts.cumsum() - counts)
    return np.asarray(sums / counts[:, None], np.float32)
