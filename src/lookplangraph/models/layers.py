"""The small neural network layers that run in NumPy, such as the heads on a text encoder.

Most use only what NumPy and PyTorch share, so that training runs the same code.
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
    """Applies layers by name. `xp` is the array library that the weights belong to."""

    weights: Mapping[str, Tensor]
    xp: ModuleType = np

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        """Apply a fully connected layer to the last axis."""
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def rectified(self, name: str, inputs: Tensor) -> Tensor:
        """Apply a fully connected layer and then a ReLU."""
        return self.dense(name, inputs).clip(min=0)

    def joined(self, *parts: Tensor) -> Tensor:
        """Concatenate along the last axis."""
        return self.xp.concatenate(parts, -1)


def unit(vectors: Tensor) -> Tensor:
    """Scale each vector to length 1."""
    return vectors / ((vectors * vectors).sum(-1)[..., None] + 1e-9) ** 0.5


def mean_of(chosen: Tensor, vectors: Tensor) -> Tensor:
    """For each row of zeros and ones, the mean of the vectors that it chooses."""
    return (chosen / chosen.sum(-1)[..., None].clip(min=1)) @ vectors


def softmax(logits: Tensor) -> Tensor:
    """Turn logits into probabilities along the last axis, for NumPy arrays."""
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def gelu(inputs: Tensor) -> Tensor:
    """The GELU activation by its tanh approximation, for NumPy arrays."""
    curve = 0.7978846 * inputs * (1 + 0.044715 * inputs * inputs)
    return inputs * (1 + np.tanh(curve)) / 2
