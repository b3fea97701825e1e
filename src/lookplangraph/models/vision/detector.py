"""OWL-ViT, which proposes a box for each square of a picture and scores it against captions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from PIL.Image import Image

from lookplangraph.models.layers import gelu, unit
from lookplangraph.models.onnx_graph import Array, GraphRunner
from lookplangraph.models.vision.weights import Weights, colours

SOURCE = "google/owlvit-base-patch32"
GRID, SQUARE = 24, 32
"""Squares along a picture's longer side, and pixels along a square's."""
MAX_TOKENS = 16
_MEAN = np.array([0.48145466, 0.4578275, 0.40821073], np.float32)
_SPREAD = np.array([0.26862954, 0.26130258, 0.27577711], np.float32)
"""CLIP's mean and standard deviation of red, green and blue."""
_VISION, _TEXT = "owlvit.vision_model", "owlvit.text_model"


@dataclass(frozen=True)
class Proposals:
    """The detector's findings in one picture, with a row for each square of the picture."""

    boxes: Array
    """Left, top, right and bottom, in the picture's pixels."""
    vectors: Array
    offsets: Array
    """A box's score for a caption is the product of their vectors, plus the box's offset."""

    def scores(self, captions: Array) -> Array:
        """The log odds that each box shows each caption, given the captions' vectors."""
        return np.asarray(self.vectors @ captions.T + self.offsets)


class Detector:
    """Finds boxes in a picture, and gives the vectors of captions to score them against."""

    source = SOURCE

    def __init__(self) -> None:
        self._weights = Weights(SOURCE, epsilon=1e-5)

    def propose(self, picture: Image) -> Proposals:
        """Predict a box and a vector for each square of a picture.

        OWL-ViT was trained on pictures padded to a square. Leaving the padding out saves time.
        """
        columns, rows = (math.ceil(GRID * side / max(picture.size)) for side in picture.size)
        cells = np.indices((rows, columns)).reshape(2, -1)
        features = self._features(colours(picture, (columns * SQUARE, rows * SQUARE)), cells)
        dense = self._weights.dense
        gain = dense("class_head.logit_scale", features)
        gain = np.where(gain > 0, gain + 1, np.exp(np.minimum(gain, 0)))  # ELU, plus one.
        vectors = unit(dense("class_head.dense0", features)) * gain
        offsets = dense("class_head.logit_shift", features) * gain
        pixels = np.tile(np.array(picture.size) * GRID / (columns, rows), 2)
        boxes = (self._boxes(features, cells) * pixels).clip(0, picture.size * 2)
        return Proposals(boxes, vectors, offsets)

    def embed(self, captions: Sequence[str]) -> Array:
        """Compute a row for each caption. The text tower is seldom needed, so it is not kept."""
        weights, tokenizer = self._weights, self._tokenizer()
        text_tower = weights.transformer(_TEXT, "QuickGelu", causal=True)
        texts = [tokenizer.encode(caption).ids for caption in captions]
        longest = max(map(len, texts))
        padded = []
        for text in texts:
            padded += text + [0] * (longest - len(text))
        tokens = weights.rows(f"{_TEXT}.embeddings.token_embedding.weight", padded)
        tokens = tokens.reshape(len(texts), longest, -1)
        tokens += weights[f"{_TEXT}.embeddings.position_embedding.weight"][:longest]
        last_positions = [len(text) - 1 for text in texts]
        ends = text_tower(tokens)[range(len(texts)), last_positions]
        ends = weights.norm(f"{_TEXT}.final_layer_norm", ends)
        return np.asarray(unit(ends @ weights["owlvit.text_projection.weight"].T))

    def _features(self, pixels: Array, cells: Array) -> Array:
        """Run the vision tower. `cells` has the row and the column of each square."""
        weights = self._weights
        squares = weights.patches(
            f"{_VISION}.embeddings.patch_embedding", (pixels - _MEAN) / _SPREAD
        )
        tokens = np.vstack([weights[f"{_VISION}.embeddings.class_embedding"], squares])
        rows, columns = cells
        positions = [0, *(1 + GRID * rows + columns)]
        tokens += weights[f"{_VISION}.embeddings.position_embedding.weight"][positions]
        tokens = self._vision_tower(weights.norm(f"{_VISION}.pre_layernorm", tokens)[None])[0]
        tokens = weights.norm(f"{_VISION}.post_layernorm", tokens)
        return weights.norm("layer_norm", tokens[1:] * tokens[0])

    def _boxes(self, features: Array, cells: Array) -> Array:
        """Boxes as shares of the padded picture. Each is predicted as a change to its square."""
        for layer in ("box_head.dense0", "box_head.dense1"):
            features = gelu(self._weights.dense(layer, features))
        square = np.vstack([cells[::-1] + 1, np.ones_like(cells)]).T / GRID
        log_odds = np.log((square + 1e-4) / (1 - square + 1e-4))
        log_odds += self._weights.dense("box_head.dense2", features)
        centres, sizes = np.hsplit(1 / (1 + np.exp(-log_odds)), 2)
        return np.hstack([centres - sizes / 2, centres + sizes / 2])

    @cached_property
    def _vision_tower(self) -> GraphRunner:
        return self._weights.transformer(_VISION, "QuickGelu")

    def _tokenizer(self) -> Any:
        """Build CLIP's tokenizer, which is published only as its vocabulary and its merges."""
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
        start, end = "<|startoftext|>", "<|endoftext|>"
        tokenizer.post_processor = library.processors.BertProcessing(
            (end, tokenizer.token_to_id(end)), (start, tokenizer.token_to_id(start))
        )
        tokenizer.enable_truncation(MAX_TOKENS)
        return tokenizer
