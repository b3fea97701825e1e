"""SigLIP 2, which scores a whole picture against captions."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL.Image import Image

from lookplangraph.models.vision.towers import Tower
from lookplangraph.models.vision.transformer import HEAD_WIDTH, TowerLayers
from lookplangraph.models.vision.weights import Array, Weights, colours, gelu, unit

SOURCE = "google/siglip2-base-patch16-224"
SIDE, TOKENS = 224, 64
_EYE, _TEXT = "vision_model", "text_model"
_EYE_ALONE = Tower(_EYE, "c972b61fd75a69c7c2b64489d249f240698c514aff2644c88b763d163b7dd555")


class Matcher:
    """The dot product of a picture's vector and a caption's is the log odds of a match, shifted."""

    source = SOURCE
    tokens = (SIDE // 16) ** 2

    def __init__(self) -> None:
        self._eye_weights = Weights(SOURCE, epsilon=1e-6, tower=_EYE_ALONE)

    def view(self, picture: Image) -> Array:
        """The vector of a picture."""
        weights, embeddings = self._eye_weights, f"{_EYE}.embeddings"
        pixels = 2 * colours(picture, (SIDE, SIDE)) - 1
        tokens = weights.patches(f"{embeddings}.patch_embedding", pixels)
        tokens += weights[f"{embeddings}.patch_embedding.bias"]
        tokens += weights[f"{embeddings}.position_embedding.weight"]
        pooled = self._pooled(weights.norm(f"{_EYE}.post_layernorm", self._eye(tokens[None])[0]))
        wide = weights.linear(
            f"{_EYE}.head.mlp.fc1", weights.norm(f"{_EYE}.head.layernorm", pooled)
        )
        return unit(pooled + weights.linear(f"{_EYE}.head.mlp.fc2", gelu(wide)))

    def embed(self, captions: Sequence[str]) -> Array:
        """A row for each caption. The text tower is seldom needed, so it is not kept."""
        weights = Weights(SOURCE, epsilon=1e-6)
        texts = _tokenised(captions, weights.folder)
        reader = TowerLayers(weights, _TEXT, "FastGelu")
        places = weights[f"{_TEXT}.embeddings.position_embedding.weight"]
        ends = []
        for numbers in texts:
            tokens = weights.rows(f"{_TEXT}.embeddings.token_embedding.weight", numbers)
            ends.append(reader((tokens + places)[None])[0, -1])
        normed = weights.norm(f"{_TEXT}.final_layer_norm", np.stack(ends))
        vectors = unit(weights.linear(f"{_TEXT}.head", normed))
        return np.asarray(vectors * np.exp(weights["logit_scale"]))

    def _pooled(self, tokens: Array) -> Array:
        """What a learnt probe attends to."""
        weights, attention = self._eye_weights, f"{_EYE}.head.attention"
        matrices = np.split(weights[f"{attention}.in_proj_weight"], 3)
        biases = np.split(weights[f"{attention}.in_proj_bias"], 3)
        inputs = weights[f"{_EYE}.head.probe"][0], tokens, tokens
        query, keys, values = (
            (rows @ matrix.T + bias).reshape(len(rows), -1, HEAD_WIDTH)
            for rows, matrix, bias in zip(inputs, matrices, biases, strict=True)
        )
        scores = (query * keys).sum(axis=-1, keepdims=True) / HEAD_WIDTH**0.5
        shares = np.exp(scores - scores.max(axis=0))
        mixed = (shares * values).sum(axis=0) / shares.sum(axis=0)
        return weights.linear(f"{attention}.out_proj", mixed.ravel())

    @cached_property
    def _eye(self) -> TowerLayers:
        return TowerLayers(self._eye_weights, _EYE, "FastGelu")


def _tokenised(captions: Sequence[str], folder: Path) -> list[list[int]]:
    """Each ended and padded. SentencePiece's own file loads in a tenth of the JSON's memory."""
    from sentencepiece import SentencePieceProcessor

    pieces = SentencePieceProcessor(model_file=str(folder / "tokenizer.model"))
    texts = [pieces.encode(f"{caption}.")[: TOKENS - 1] for caption in captions]
    return [[*text, pieces.eos_id(), *[0] * (TOKENS - 1 - len(text))] for text in texts]
