"""A pretrained encoder with low-rank updates (LoRA) and heads, and the loop that fits them."""

import hashlib
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TypeVar

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import save_file
from torch import Tensor, nn
from transformers import AutoModel

from lookplangraph.models.download import fetch, silence_libraries
from lookplangraph.models.layers import mean_of
from lookplangraph.models.text_encoder import WordPieces

Batch = TypeVar("Batch")

HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
"""Where the processor has it, it halves the time. Elsewhere it is far slower than float32."""
WARM_UP, STEADY = 0.02, 0.3
"""The shares of the run after which the rates have risen, and start to fall."""
CHECKPOINT_EVERY = 100


class Adapted(nn.Module):
    """What `lookplangraph.models.text_encoder.TextEncoder` runs, in a form that can be trained.

    Dropout stays off: the data is varied instead, which costs less.
    """

    def __init__(
        self, source: str, rank: int, frozen_layers: int, heads: Mapping[str, tuple[int, int]]
    ) -> None:
        """`heads` gives each dense layer's widths. Frozen layers save their backward pass."""
        super().__init__()
        silence_libraries()
        folder = fetch(source)
        self._pieces = WordPieces(folder)
        self.encoder = AutoModel.from_pretrained(
            folder,
            add_pooling_layer=False,
            attn_implementation="eager",  # The fused one is slow on short texts.
        )
        adapted = list(range(frozen_layers, self.encoder.config.num_hidden_layers))
        lora = LoraConfig(
            r=rank,
            lora_alpha=rank,
            target_modules=["query", "key", "value", "dense"],
            layers_to_transform=adapted,
            layers_pattern="layer",
        )
        inject_adapter_in_model(lora, self.encoder)
        for layer in adapted:
            for name, parameter in self.encoder.encoder.layer[layer].named_parameters():
                parameter.requires_grad |= "LayerNorm" in name
        for module in self.encoder.modules():
            if HAS_BFLOAT16 and isinstance(module, nn.Linear) and not module.weight.requires_grad:
                module.bfloat16()  # Once, and not at every step.
        self.heads = nn.ModuleDict({name: nn.Linear(*widths) for name, widths in heads.items()})
        self.eval()

    def encode(self, texts: Sequence[Sequence[str]]) -> Tensor:
        """A vector for each word and for the two marks, padded with zeros."""
        pieces = [self._pieces(words) for words in texts]
        filler = self.encoder.config.pad_token_id
        tokens = _padded([list(chain.from_iterable(text)) for text in pieces], filler)
        owners = _padded(list(map(_word_of_each_token, pieces)), -1)
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            hidden = self.encoder(tokens, attention_mask=owners >= 0).last_hidden_state
        slots = torch.arange(max(map(len, pieces)))[:, None]
        return mean_of((owners[:, None, :] == slots).float(), hidden.float())

    def learnt(self) -> dict[str, nn.Parameter]:
        """The weights that training changes."""
        return {name: p for name, p in self.named_parameters() if p.requires_grad}

    def save(self, adapter: Path, metadata: dict[str, str]) -> None:
        """Write the adapter, in half precision."""
        weights = {_stored_name(name): p.detach().half() for name, p in self.learnt().items()}
        save_file(weights, adapter, metadata=metadata)
        adapter.chmod(0o644)


def fit(
    network: Adapted,
    batches: Sequence[Batch],
    loss_of: Callable[[Adapted, Batch], Tensor],
    rates: tuple[float, float],
    checkpoint: Path,
) -> None:
    """Take a step on each batch. A stopped run on the same batches goes on from its checkpoint.

    `rates` are the learning rates of the encoder and of the heads.
    """
    learnt = network.learnt()
    groups = [
        {"params": [p for name, p in learnt.items() if name.startswith(part)]}
        for part in ("encoder", "heads")
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    run = hashlib.sha256(repr(batches).encode()).hexdigest()
    done, losses = 0, []
    if checkpoint.exists() and (saved := torch.load(checkpoint))["run"] == run:
        network.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["step"]
    for step, batch in enumerate(batches[done:], start=done + 1):
        progress = step / (len(batches) + 1)
        share = min(progress / WARM_UP, 1, (1 - progress) / (1 - STEADY))
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * share
        loss = loss_of(network, batch)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(learnt.values(), 1)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % CHECKPOINT_EVERY == 0 or step == len(batches):
            state = {"run": run, "step": step, "optimizer": optimizer.state_dict()}
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            torch.save(state | {"weights": learnt}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            mean, minutes = sum(losses) / len(losses), time.process_time() / 60
            print(f"{progress:4.0%}  loss {mean:.4f}  {minutes:.1f} CPU minutes", flush=True)
            losses.clear()


def _word_of_each_token(pieces: list[list[int]]) -> list[int]:
    positions: list[int] = []
    for position, word in enumerate(pieces):
        positions += [position] * len(word)
    return positions


def _padded(rows: list[list[int]], filler: int) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows])


def _stored_name(name: str) -> str:
    down = name.removeprefix("encoder.").replace("lora_A.default.weight", "weight.down")
    return down.replace("lora_B.default.weight", "weight.up")
