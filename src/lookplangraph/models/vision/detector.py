"""OWL-ViT, which proposes a box for each square of a picture and scores it against captions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from PIL.Image import Image

from lookplangraph.models.vision.transformer import TowerLayers
from lookplangraph.models.vision.weights import Array, Weights, colours, gelu, unit

SOURCE = "google/owlvit-base-patch32"
GRID, SQUARE = 24, 32
"""Squares along a picture's longer side, and pixels along a square's."""
MAX_TOKENS = 16
_MEAN = np.array([0.48145466, 0.4578275, 0.40821073], np.float32)
_SPREAD = np.array([0.26862954, 0.26130258, 0.27577711], np.float32)
_EYE, _TEXT = "owlvit.vision_model", "owlvit.text_model"


@dataclass(frozen=True)
class Proposals:
    """A row for each square of the picture."""

    boxes: Array
    """Left, top, right and bottom, in the picture's pixels."""
    vectors: Array
    offsets: Array

    def scores(self, captions: Array) -> Array:
        """The log odds that each box shows each caption, given the captions' vectors."""
        return np.asarray(self.vectors @ captions.T + self.offsets)


class Detector:
    """Finds boxes in a picture, and gives the vectors of captions to score them against."""

    source = SOURCE

    def __init__(self) -> None:
        self._weights = Weights(SOURCE, epsilon=1e-5)

    def propose(self, picture: Image) -> Proposals:
        """It was trained on pictures padded to a square. Leaving the padding out saves time."""
        columns, rows = (math.ceil(GRID * side / max(picture.size)) for side in picture.size)
        cells = np.indices((rows, columns)).reshape(2, -1)
        features = self._features(colours(picture, (columns * SQUARE, rows * SQUARE)), cells)
        linear = self._weights.linear
        gain = linear("class_head.logit_scale", features)
        gain = np.where(gain > 0, gain + 1, np.exp(np.minimum(gain, 0)))
        vectors = unit(linear("class_head.dense0", features)) * gain
        offsets = linear("class_head.logit_shift", features) * gain
        pixels = np.tile(np.array(picture.size) * GRID / (columns, rows), 2)
        boxes = (self._boxes(features, cells) * pixels).clip(0, picture.size * 2)
        return Proposals(boxes, vectors, offsets)

    def embed(self, captions: Sequence[str]) -> Array:
        """A row for each caption. The text tower is seldom needed, so it is not kept."""
        weights, tokenizer = self._weights, self._tokenizer()
        reader = TowerLayers(weights, _TEXT, "QuickGelu", causal=True)
        texts = [tokenizer.encode(caption).ids for caption in captions]
        longest = max(map(len, texts))
        padded = [number for text in texts for number in text + [0] * (longest - len(text))]
        tokens = weights.rows(f"{_TEXT}.embeddings.token_embedding.weight", padded)
        tokens = tokens.reshape(len(texts), longest, -1)
        tokens += weights[f"{_TEXT}.embeddings.position_embedding.weight"][:longest]
        ends = reader(tokens)[range(len(texts)), [len(text) - 1 for text in texts]]
        ends = weights.norm(f"{_TEXT}.final_layer_norm", ends)
        return unit(ends @ weights["owlvit.text_projection.weight"].T)

    def _features(self, pixels: Array, cells: Array) -> Array:
        weights = self._weights
        squares = weights.patches(f"{_EYE}.embeddings.patch_embedding", (pixels - _MEAN) / _SPREAD)
        tokens = np.vstack([weights[f"{_EYE}.embeddings.class_embedding"], squares])
        places = [0, *(1 + GRID * cells[0] + cells[1])]
        tokens += weights[f"{_EYE}.embeddings.position_embedding.weight"][places]
        tokens = self._eye(weights.norm(f"{_EYE}.pre_layernorm", tokens)[None])[0]
        tokens = weights.norm(f"{_EYE}.post_layernorm", tokens)
        return weights.norm("layer_norm", tokens[1:] * tokens[0])

    def _boxes(self, features: Array, cells: Array) -> Array:
        """As shares of the padded picture. Each is predicted as a change to its own square."""
        for layer in ("box_head.dense0", "box_head.dense1"):
            features = gelu(self._weights.linear(layer, features))
        square = np.vstack([cells[::-1] + 1, np.ones_like(cells)]).T / GRID
        log_odds = np.log((square + 1e-4) / (1 - square + 1e-4))
        log_odds += self._weights.linear("box_head.dense2", features)
        centres, sizes = np.hsplit(1 / (1 + np.exp(-log_odds)), 2)
        return np.hstack([centres - sizes / 2, centres + sizes / 2])

    @cached_property
    def _eye(self) -> TowerLayers:
        return TowerLayers(self._weights, _EYE, "QuickGelu")

    def _tokenizer(self) -> Any:
        """CLIP's, which is published only as its vocabulary and merges."""
        import tokenizers as library

        files = (str(self._weights.folder / name) for name in ("vocab.json", "merges.txt"))
        tokenizer: Any = library.Tokenizer(
            library.models.BPE.from_file(*files, end_of_word_suffix="</w>")
        )
        splitters = library.pre_tokenizers
        tokenizer.pre_tokenizer = splitters.Sequence(
            [
                splitters.Whitespace(),
                splitters.Digits(individual_digits=True),
                splitters.ByteLevel(add_prefix_space=False, use_regex=False),
            ]
        )
        marks = [
            (mark, tokenizer.token_to_id(mark)) for mark in ("<|endoftext|>", "<|startoftext|>")
        ]
        tokenizer.post_processor = library.processors.BertProcessing(*marks)
        tokenizer.enable_truncation(MAX_TOKENS)
        return tokenizer
