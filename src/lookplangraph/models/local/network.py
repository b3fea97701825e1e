"""Runs a transformers network, and reuses its key-value cache from one prompt to the next."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import torch
from transformers import DynamicCache, DynamicLayer

from lookplangraph.models.local.chat_template import Prompt

_NOTHING = Prompt([])


class Network:
    """Runs a model, reading only the tokens that a prompt does not share with the last one."""

    def __init__(self, model: Any) -> None:
        self._model = model
        accepted = inspect.signature(model.forward).parameters
        names = (name for name in ("cache", "cache_params") if name in accepted)
        self._cache_name = next(names, "past_key_values")
        self._options = {"logits_to_keep": 1} if "logits_to_keep" in accepted else {}
        self._cache: Any = None
        self._read = _NOTHING
        """The tokens that the cache holds."""

    @torch.no_grad()
    def logits(self, prompt: Prompt) -> torch.Tensor:
        """Score every token that could follow the prompt."""
        known = self._rewind(prompt)
        logits = self._feed(prompt.tokens[known:])
        self._read = prompt
        return logits

    @torch.no_grad()
    def write(self, prompt: Prompt, limit: int, is_over: Callable[[list[int]], bool]) -> list[int]:
        """Write the likeliest token again and again, up to the limit or until `is_over`."""
        self._rewind(prompt)
        start = len(prompt.tokens)
        tokens = torch.tensor([prompt.tokens], device=self._model.device)

        def stop(so_far: torch.Tensor, scores: object) -> bool:
            return is_over(so_far[0, start:].tolist())

        cache = {} if self._cache is None else {self._cache_name: self._cache}
        output = self._model.generate(
            input_ids=tokens,
            attention_mask=torch.ones_like(tokens),
            max_new_tokens=limit,
            stopping_criteria=[stop],
            return_dict_in_generate=True,
            **cache,
        )
        written: list[int] = output.sequences[0, start:].tolist()
        self._cache = getattr(output, self._cache_name, None)
        self._read = prompt.followed_by(written[:-1])  # The last has not been read yet.
        return written

    def _rewind(self, prompt: Prompt) -> int:
        """Cut the cache back to what it shares with the prompt, and return that length."""
        known = min(prompt.shared_with(self._read), len(prompt.tokens) - 1)
        surplus = len(self._read.tokens) - known
        self._read = _NOTHING  # A pass that fails must leave nothing to reuse.
        is_usable = self._cache is not None and (not surplus or _can_crop(self._cache))
        if not known or not is_usable:
            self._cache, known = None, 0
        elif surplus:
            self._cache.crop(-surplus)
        if prompt.image_prefix and not known:
            self._feed(prompt.image_prefix.tokens, **prompt.image_prefix.inputs)
            return len(prompt.image_prefix.tokens)
        return known

    def _feed(self, tokens: Sequence[int], **inputs: Any) -> torch.Tensor:
        inputs["input_ids"] = torch.tensor([tokens])
        for name, value in inputs.items():
            if isinstance(value, torch.Tensor):
                dtype = self._model.dtype if value.is_floating_point() else None
                inputs[name] = value.to(self._model.device, dtype)
        inputs[self._cache_name] = self._cache
        output = self._model(use_cache=True, **inputs, **self._options)
        self._cache = getattr(output, self._cache_name, None)
        logits: torch.Tensor = output.logits[0, -1]
        return logits.float().cpu()


def _can_crop(cache: Any) -> bool:
    """Sliding windows and recurrent states have forgotten what a shorter prompt needs."""
    return isinstance(cache, DynamicCache) and all(
        type(layer) is DynamicLayer for layer in cache.layers
    )
