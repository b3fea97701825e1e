"""The few layers of the reader's and the matcher's heads.

They use only what NumPy and PyTorch share, so that reading and training run the same code.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

Tensor = Any
"""A NumPy array, or in training a PyTorch tensor."""


@dataclass
class Layers:
    """Named weights, and the array library that they belong to."""

    weights: Mapping[str, Tensor]
    xp: ModuleType = np

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        """A fully connected layer, on the last axis."""
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def rectified(self, name: str, inputs: Tensor) -> Tensor:
        """A dense layer and a ReLU."""
        return self.dense(name, inputs).clip(min=0)

    def joined(self, *parts: Tensor) -> Tensor:
        """Side by side, along the last axis."""
        return self.xp.concatenate(parts, -1)


def unit(vectors: Tensor) -> Tensor:
    """Vectors scaled to length 1."""
    return vectors / ((vectors * vectors).sum(-1)[..., None] + 1e-9) ** 0.5


def mean_of(chosen: Tensor, vectors: Tensor) -> Tensor:
    """For each row of zeros and ones, the mean of the vectors that it chooses."""
    return (chosen / chosen.sum(-1)[..., None].clip(min=1)) @ vectors


def softmax(logits: Tensor) -> Tensor:
    """Chances along the last axis, for NumPy arrays."""
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
