"""Fits the reader's adapter and heads to generated sentences."""

import hashlib
import random
import time
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from lookplangraph.language.reader.markup import Flag, Link, Markup, Need
from lookplangraph.language.reader.network import LABELS, Network, read_adapter
from training.sentences import sentences

RANK = 32
ADAPTED_LAYERS = (2, 3, 4, 5)
BATCH_WORDS = 320
ENCODER_RATE, HEADS_RATE = 1.3e-3, 2.5e-3
GOING_ON = 0.5
"""The share of those rates at which an adapter is trained further."""
WARM_UP = 0.02
CHECKPOINT_EVERY = 200


def train(
    count: int,
    steps: int,
    adapter: Path,
    checkpoint: Path,
    seed: int = 0,
    start: Path | None = None,
) -> None:
    """Generate `count` sentences and learn from the first `steps` batches of them, once each.

    Learning begins from the adapter `start`, if given. A stopped run goes on from its checkpoint.
    """
    torch.manual_seed(seed)
    network = _trainable()
    data = list(islice(sentences(seed, _odd_words(network)), count))
    batches = _batches(data, random.Random(seed))
    learnt = {name: p for name, p in network.named_parameters() if p.requires_grad}
    rates = [ENCODER_RATE, HEADS_RATE]
    if start:
        stored = read_adapter(start)
        network.load_state_dict({name: stored[_stored_name(name)] for name in learnt}, strict=False)
        rates = [rate * GOING_ON for rate in rates]
    groups = [
        {"params": [p for name, p in learnt.items() if name.startswith(part)]}
        for part in ("encoder", "heads")
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    run = hashlib.sha256("\n".join(map(str, data)).encode()).hexdigest()
    done, losses, steps = 0, [], min(steps, len(batches))
    if checkpoint.exists() and (saved := torch.load(checkpoint))["run"] == run:
        network.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["step"]
    for step, batch in enumerate(batches[done:steps], start=done + 1):
        progress, warmth = step / steps, step / len(batches) / WARM_UP
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min(warmth, 1, 1.8 * (1 - progress))
        loss = _loss(network, batch)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(learnt.values(), 1)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % CHECKPOINT_EVERY == 0:
            state = {"run": run, "step": step, "optimizer": optimizer.state_dict()}
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            torch.save(state | {"weights": learnt}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            mean, minutes = sum(losses) / len(losses), time.process_time() / 60
            print(f"{progress:4.0%}  loss {mean:.4f}  {minutes:.1f} CPU minutes", flush=True)
            losses.clear()
    weights = {_stored_name(name): p.detach().half() for name, p in learnt.items()}
    save_file(weights, adapter, metadata={"format": "1", "labels": LABELS})
    adapter.chmod(0o644)
    checkpoint.unlink(missing_ok=True)


def _trainable() -> Network:
    """Dropout stays off: no sentence is seen twice."""
    network = Network()
    lora = LoraConfig(
        r=RANK,
        lora_alpha=RANK,
        target_modules=["query", "key", "value", "dense"],
        layers_to_transform=list(ADAPTED_LAYERS),
        layers_pattern="layer",
    )
    inject_adapter_in_model(lora, network.encoder)
    for layer in ADAPTED_LAYERS:
        for name, parameter in network.encoder.encoder.layer[layer].named_parameters():
            parameter.requires_grad |= "LayerNorm" in name
    for head in (network.heads.flags, network.heads.links):
        torch.nn.init.constant_(head.bias, -4)
    return network.eval()


def _stored_name(name: str) -> str:
    down = name.replace("lora_A.default.weight", "weight.down")
    return down.replace("lora_B.default.weight", "weight.up")


def _odd_words(network: Network) -> list[str]:
    """The rarer whole words of the encoder's vocabulary."""
    vocabulary = network.tokenizer.get_vocab()
    return sorted(
        w for w, rank in vocabulary.items() if rank > 5000 and w.isascii() and w.isalpha()
    )


def _batches(data: Iterable[Markup], rng: random.Random) -> list[list[Markup]]:
    """Sentences of one length go together, so that little is padding."""
    by_length = defaultdict(list)
    for markup in data:
        by_length[len(markup.words)].append(markup)
    batches = []
    for length, group in by_length.items():
        size = BATCH_WORDS // (length + 2)
        batches += [group[start : start + size] for start in range(0, len(group), size)]
    rng.shuffle(batches)
    return batches


def _loss(network: Network, batch: list[Markup]) -> Tensor:
    words = network.word_vectors([markup.words for markup in batch])
    flags, needs, links = network.label(words, [markup.mentions for markup in batch])
    true_flags, true_links = torch.zeros_like(flags), torch.zeros_like(links)
    true_needs = torch.full(needs.shape[:2], -1)
    for row, markup in enumerate(batch):
        for at, mention in enumerate(markup.mentions):
            true_needs[row, at] = list(Need).index(mention.need)
            for flag in mention.flags:
                true_flags[row, at, list(Flag).index(flag)] = 1
            for link, other in mention.links:
                true_links[row, at, markup.mentions.index(other), list(Link).index(link)] = 1
    real = true_needs >= 0
    pairs = real[:, :, None] & real[:, None]
    true_tags = torch.tensor([markup.tags for markup in batch])
    total = (
        cross_entropy(network.heads.tags(words).flatten(0, 1), true_tags.flatten(), reduction="sum")
        + cross_entropy(needs[real], true_needs[real], reduction="sum")
        + binary_cross_entropy_with_logits(flags[real], true_flags[real], reduction="sum")
        + binary_cross_entropy_with_logits(links[pairs], true_links[pairs], reduction="sum")
    )
    return total / BATCH_WORDS
