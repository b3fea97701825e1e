"""An engine scores the token that follows a prompt, reading only what it has not read before."""

import inspect
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

import torch
from transformers import DynamicCache, DynamicLayer

from lookplangraph.models.local.prompts import Prompt


class Engine(Protocol):
    def turn(self) -> AbstractContextManager[Any]:
        """Held for the whole of a request. It bounds how many are in progress."""
        ...

    def logits(self, prompts: Sequence[Prompt]) -> list[torch.Tensor]:
        """For each prompt, the scores of the next token.

        If a draft is checked, there is a further row for each of its tokens that proved right.
        """
        ...


def forward(network: Any, tokens: Sequence[int], **inputs: Any) -> Any:
    """One pass over one row of tokens, with every input on the network's device."""
    inputs["input_ids"] = torch.tensor([tokens])
    for name, value in inputs.items():
        if isinstance(value, torch.Tensor):
            dtype = network.dtype if value.is_floating_point() else None
            inputs[name] = value.to(network.device, dtype)
    return network(**inputs)


class SerialEngine:
    """Runs any architecture, a request at a time, on transformers' cache of the last prompt."""

    def __init__(self, network: Any) -> None:
        self._network = network
        accepted = inspect.signature(network.forward).parameters
        self._cache_name = next(
            (name for name in ("cache", "cache_params") if name in accepted), "past_key_values"
        )
        self._options = {"logits_to_keep": 1} if "logits_to_keep" in accepted else {}
        self._cache: Any = None
        self._read = Prompt([])
        self._lock = threading.Lock()

    def turn(self) -> AbstractContextManager[Any]:
        return self._lock

    def logits(self, prompts: Sequence[Prompt]) -> list[torch.Tensor]:
        with torch.inference_mode():
            return [self._score(prompt) for prompt in prompts]

    def _score(self, prompt: Prompt) -> torch.Tensor:
        known = min(prompt.shared_with(self._read), len(prompt.tokens) - 1)
        surplus = len(self._read.tokens) - known
        self._read = Prompt([])  # so that a pass that fails leaves nothing to reuse
        if not known or self._cache is None or (surplus and not _can_crop(self._cache)):
            self._cache, known = None, 0
        elif surplus:
            self._cache.crop(-surplus)
        if prompt.visual and not known:
            self._feed(prompt.visual.tokens, **prompt.visual.inputs)
            known = len(prompt.visual.tokens)
        logits = self._feed(prompt.tokens[known:])
        self._read = prompt
        return logits

    def _feed(self, tokens: Sequence[int], **inputs: Any) -> torch.Tensor:
        inputs |= {self._cache_name: self._cache, **self._options}
        output = forward(self._network, tokens, use_cache=True, **inputs)
        self._cache = getattr(output, self._cache_name, None)
        logits: torch.Tensor = output.logits[0, -1]
        return logits.float().cpu()


def _can_crop(cache: Any) -> bool:
    """Sliding windows and recurrent states have forgotten what a shorter prompt needs."""
    return isinstance(cache, DynamicCache) and all(
        type(layer) is DynamicLayer for layer in cache.layers
    )
