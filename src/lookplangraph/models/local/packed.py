"""The fast engine, for Llama-like networks.

The unread tokens of several prompts are laid end to end in one row, with no padding, so that one
sweep through the weights serves them all. Attention alone keeps them apart: each prompt attends to
its own keys and values, which grow in place and outlive the request.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from lookplangraph.models.local.batching import Batcher
from lookplangraph.models.local.engine import forward
from lookplangraph.models.local.prompts import Prompt

ARCHITECTURES = {"llama", "mistral", "qwen2", "qwen3", "idefics3", "smolvlm"}
REQUESTS_AT_ONCE = 4
PROMPTS_A_PASS = 32
PREFIXES_KEPT = 32
PREFIX_BYTES = 2 * 2**30
SPARE_TOKENS = 128
WORTH_SHARING = 64
"""Unread tokens that two prompts must start with, for those to get a pass of their own."""


def can_pack(network: Any) -> bool:
    text = network.config.get_text_config()
    known = {network.config.model_type, text.model_type} <= ARCHITECTURES
    return known and not getattr(text, "sliding_window", None)


@dataclass(eq=False)
class Prefix:
    """A prompt that has been read. Each layer is [keys or values, head, token, feature]."""

    prompt: Prompt
    layers: dict[int, Tensor] = field(default_factory=dict)

    def branch(self, length: int) -> "Prefix":
        """Its first tokens. The views have no room to spare, so `extend` will copy them."""
        start = Prompt(self.prompt.tokens[:length], self.prompt.visual)
        return Prefix(start, {index: kept[:, :, :length] for index, kept in self.layers.items()})

    def extend(self, layer: int, new: Tensor) -> Tensor:
        """Append to a layer, and return all that it holds."""
        start = len(self.prompt.tokens)
        end = start + new.shape[2]
        kept = self.layers.get(layer, new[:, :, :0])
        if kept.shape[2] < end:
            roomier = new.new_empty(2, new.shape[1], end + SPARE_TOKENS, new.shape[3])
            roomier[:, :, :start] = kept[:, :, :start]
            self.layers[layer] = kept = roomier
        kept[:, :, start:end] = new
        return kept[:, :, :end]

    @property
    def size(self) -> int:
        return sum(layer.nbytes for layer in self.layers.values())


_row: ContextVar[Sequence[tuple[Prefix, int]]] = ContextVar("row")
"""Whose tokens the current pass holds, and how many of each."""


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, *_: Any, scaling: float, **__: Any
) -> tuple[Tensor, None]:
    prefixes, counts = zip(*_row.get(), strict=True)
    news = torch.cat([key, value]).split(counts, dim=2)  # type: ignore[no-untyped-call]
    asks = query.split(counts, dim=2)  # type: ignore[no-untyped-call]
    outputs = []
    for prefix, asking, new in zip(prefixes, asks, news, strict=True):
        keys, values = prefix.extend(module.layer_idx, new).chunk(2)
        count, total = asking.shape[2], keys.shape[2]
        mask = None
        if 1 < count < total:
            mask = query.new_ones(count, total, dtype=torch.bool).tril(total - count)
        outputs.append(
            scaled_dot_product_attention(
                asking, keys, values, mask, is_causal=count == total, scale=scaling, enable_gqa=True
            )
        )
    return torch.cat(outputs, dim=2).transpose(1, 2).contiguous(), None


AttentionInterface.register("lookplangraph", _attend)


class PackedEngine:
    def __init__(self, network: Any) -> None:
        self._network = network
        network.get_decoder().set_attn_implementation("lookplangraph")
        self._recent: list[Prefix] = []
        self._batcher = Batcher(self._score, REQUESTS_AT_ONCE)

    def turn(self) -> AbstractContextManager[Any]:
        return self._batcher.seat()

    def logits(self, prompts: Sequence[Prompt]) -> list[Tensor]:
        return self._batcher.submit(prompts)

    def _score(self, prompts: Sequence[Prompt]) -> list[Tensor]:
        logits: list[Tensor] = []
        with torch.inference_mode():
            for start in range(0, len(prompts), PROMPTS_A_PASS):
                group = prompts[start : start + PROMPTS_A_PASS]
                self._read_common_start(group)
                prefixes: list[Prefix] = []
                for prompt in group:
                    prefixes.append(self._longest_prefix(prompt, taken=prefixes))
                logits += self._read(list(zip(prefixes, group, strict=True)))
                self._remember(prefixes)
        return logits

    def _read_common_start(self, group: Sequence[Prompt]) -> None:
        """Prompts that arrive together often hold the same map. It is read once."""
        texts = [prompt for prompt in group if not prompt.visual]
        for index, prompt in enumerate(texts[:-1]):
            shared = max(map(prompt.shared_with, texts[index + 1 :]))
            known = max((prompt.shared_with(p.prompt) for p in self._recent), default=0)
            if shared - known >= WORTH_SHARING:
                self._score([Prompt(prompt.tokens[:shared])])

    def _longest_prefix(self, prompt: Prompt, taken: Sequence[Prefix]) -> Prefix:
        """What is known of the prompt, short of its last token. Images are read here."""

        def reuse(prefix: Prefix) -> tuple[int, int]:
            shared = min(prompt.shared_with(prefix.prompt), len(prompt.tokens) - 1)
            return shared, -len(prefix.prompt.tokens)

        best = max([*self._recent, *taken], key=reuse, default=None)
        if best and (length := reuse(best)[0]):
            grows_in_place = length == len(best.prompt.tokens) and best not in taken
            return best if grows_in_place else best.branch(length)
        prefix = Prefix(Prompt([]))
        if visual := prompt.visual:
            self._read([(prefix, Prompt(visual.tokens, visual))], **visual.inputs)
        return prefix

    def _read(self, work: Sequence[tuple[Prefix, Prompt]], **inputs: Any) -> list[Tensor]:
        """Extend each prefix to its prompt in one pass, and score what follows each."""
        rows = [(prefix, [*p.tokens, *p.draft][len(prefix.prompt.tokens) :]) for prefix, p in work]
        places = [len(prefix.prompt.tokens) + at for prefix, new in rows for at in range(len(new))]
        ends = accumulate(len(new) for _, new in rows)
        scored = [
            range(end - 1 - len(p.draft), end) for (_, p), end in zip(work, ends, strict=True)
        ]
        row = _row.set([(prefix, len(new)) for prefix, new in rows])
        try:
            output = forward(
                self._network,
                [token for _, new in rows for token in new],
                position_ids=torch.tensor([places]),
                logits_to_keep=torch.tensor([at for span in scored for at in span]),
                use_cache=False,
                **inputs,
            )
        finally:
            _row.reset(row)
        scores = output.logits[0].float().cpu().split(list(map(len, scored)))
        return [_settle(*pair, logits) for pair, logits in zip(work, scores, strict=True)]

    def _remember(self, prefixes: Sequence[Prefix]) -> None:
        """Keep the latest prefixes within the limits, but never fewer than may be in use."""
        recent = [old for old in self._recent if old not in prefixes]
        recent += prefixes[-REQUESTS_AT_ONCE:]
        while len(recent) > REQUESTS_AT_ONCE and (
            len(recent) > PREFIXES_KEPT or sum(prefix.size for prefix in recent) > PREFIX_BYTES
        ):
            del recent[0]
        self._recent = recent


def _settle(prefix: Prefix, prompt: Prompt, logits: Tensor) -> Tensor:
    """Let a prefix stand for its prompt and the right part of its draft, and score that part."""
    right = Prompt(logits.argmax(1).tolist()).shared_with(Prompt(list(prompt.draft)))
    prefix.prompt = Prompt([*prompt.tokens, *prompt.draft[:right]], prompt.visual)
    return logits[: right + 1] if prompt.draft else logits[0]
