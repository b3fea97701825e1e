"""SigLIP 2, which scores a whole picture against captions."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL.Image import Image

from lookplangraph.models.layers import gelu, unit
from lookplangraph.models.onnx_graph import Array, GraphRunner
from lookplangraph.models.vision.towers import Tower
from lookplangraph.models.vision.weights import HEAD_WIDTH, Weights, colours

SOURCE = "google/siglip2-base-patch16-224"
SIDE, TOKENS = 224, 64
"""The pixels along a picture's side, and the tokens in a padded caption."""
_VISION, _TEXT = "vision_model", "text_model"
_VISION_ALONE = Tower(_VISION, "c972b61fd75a69c7c2b64489d249f240698c514aff2644c88b763d163b7dd555")


class Matcher:
    """Turns pictures and captions into vectors, so that they can be compared.

    The dot product of two is the log odds that the caption fits the picture, plus a constant.
    """

    source = SOURCE
    tokens = (SIDE // 16) ** 2

    def __init__(self) -> None:
        self._vision_weights = Weights(SOURCE, epsilon=1e-6, tower=_VISION_ALONE)

    def view(self, picture: Image) -> Array:
        """Compute the vector of a picture."""
        weights, embeddings = self._vision_weights, f"{_VISION}.embeddings"
        pixels = 2 * colours(picture, (SIDE, SIDE)) - 1
        tokens = weights.patches(f"{embeddings}.patch_embedding", pixels)
        tokens += weights[f"{embeddings}.patch_embedding.bias"]
        tokens += weights[f"{embeddings}.position_embedding.weight"]
        tokens = weights.norm(f"{_VISION}.post_layernorm", self._vision_tower(tokens[None])[0])
        pooled, head = self._pooled(tokens), f"{_VISION}.head"
        wide = weights.dense(f"{head}.mlp.fc1", weights.norm(f"{head}.layernorm", pooled))
        return np.asarray(unit(pooled + weights.dense(f"{head}.mlp.fc2", gelu(wide))))

    def embed(self, captions: Sequence[str]) -> Array:
        """Compute a row for each caption. The text tower is seldom needed, so it is not kept."""
        weights = Weights(SOURCE, epsilon=1e-6)
        texts = _tokenised(captions, weights.folder)
        text_tower = weights.transformer(_TEXT, "FastGelu")
        positions = weights[f"{_TEXT}.embeddings.position_embedding.weight"]
        ends = []
        for numbers in texts:
            tokens = weights.rows(f"{_TEXT}.embeddings.token_embedding.weight", numbers)
            ends.append(text_tower((tokens + positions)[None])[0, -1])
        normed = weights.norm(f"{_TEXT}.final_layer_norm", np.stack(ends))
        vectors = unit(weights.dense(f"{_TEXT}.head", normed))
        return np.asarray(vectors * np.exp(weights["logit_scale"]))

    def _pooled(self, tokens: Array) -> Array:
        """Reduce the tokens to one vector by attention pooling, with a learnt query."""
        weights, attention = self._vision_weights, f"{_VISION}.head.attention"
        matrices = np.split(weights[f"{attention}.in_proj_weight"], 3)
        biases = np.split(weights[f"{attention}.in_proj_bias"], 3)
        inputs = weights[f"{_VISION}.head.probe"][0], tokens, tokens
        projected = []
        for rows, matrix, bias in zip(inputs, matrices, biases, strict=True):
            projected.append((rows @ matrix.T + bias).reshape(len(rows), -1, HEAD_WIDTH))
        query, keys, values = projected
        scores = (query * keys).sum(axis=-1, keepdims=True) / HEAD_WIDTH**0.5
        shares = np.exp(scores - scores.max(axis=0))
        mixed = (shares * values).sum(axis=0) / shares.sum(axis=0)
        return weights.dense(f"{attention}.out_proj", mixed.ravel())

    @cached_property
    def _vision_tower(self) -> GraphRunner:
        return self._vision_weights.transformer(_VISION, "FastGelu")


def _tokenised(captions: Sequence[str], folder: Path) -> list[list[int]]:
    """End and pad each caption. SentencePiece's file needs a tenth of the memory of the JSON."""
    from sentencepiece import SentencePieceProcessor

    pieces = SentencePieceProcessor(model_file=str(folder / "tokenizer.model"))
    texts = [pieces.encode(f"{caption}.")[: TOKENS - 1] for caption in captions]
    return [[*text, pieces.eos_id(), *[0] * (TOKENS - 1 - len(text))] for text in texts]
