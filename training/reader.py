"""Trains the network that marks sentences up, and calibrates it on sites that were held back."""

import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from lookplangraph.language.reader.markup import Flag, Mood, Utterance
from lookplangraph.language.reader.network import (
    ENCODER,
    FARTHEST,
    LINKS,
    METADATA,
    TAGS,
    ReaderHeads,
)
from lookplangraph.language.reader.vocabulary import Hint
from training.adapter import Adapted, fit
from training.corpus import HELD_BACK, Site, read_sites
from training.variation import Example, as_written, varied

RANK, FROZEN_LAYERS = 32, 2
WIDTH, SPAN_WIDTH, PAIR_WIDTH = 768, 512, 192
HEADS = {
    "hints": (len(Hint), WIDTH),
    "kinds": (2 * WIDTH, len(Utterance)),
    "tags": (WIDTH, len(TAGS)),
    "span": (3 * WIDTH, SPAN_WIDTH),
    "moods": (SPAN_WIDTH, len(Mood)),
    "flags": (SPAN_WIDTH, len(Flag)),
    "source": (SPAN_WIDTH, PAIR_WIDTH),
    "target": (SPAN_WIDTH, PAIR_WIDTH),
    "distance": (2 * FARTHEST + 1, PAIR_WIDTH),
    "links": (2 * PAIR_WIDTH, len(LINKS)),
}
BATCH_WORDS = 480
RATES = 7e-4, 1.5e-3
KIND_WEIGHT = 3.0
"""A sentence has one kind and many tags, and its kind matters most."""
TEMPERATURES = (1.0, 1.1, 1.2, 1.35, 1.5, 1.75, 2.0, 2.5)

Outputs = dict[str, tuple[Tensor, Tensor]]
"""For each head, its logits and the truth."""


def train(epochs: int, adapter: Path, checkpoint: Path, seed: int = 0) -> None:
    """Go through the sentences `epochs` times, and write the adapter."""
    torch.manual_seed(seed)
    rng, sites = random.Random(seed), read_sites()
    batches = [batch for _ in range(epochs) for batch in batched(varied(sites, rng), rng)]
    network = trainable()
    fit(network, batches, loss_of, RATES, checkpoint)
    calibrate(network, read_sites(HELD_BACK))
    network.save(adapter, METADATA)


def trainable() -> Adapted:
    """The network as training finds it."""
    network = Adapted(ENCODER, RANK, FROZEN_LAYERS, HEADS)
    with torch.no_grad():  # Nearly every flag is off, and nearly every pair unlinked.
        network.heads["flags"].bias.fill_(-4)
        network.heads["links"].bias[LINKS.index(None)] = 4
        for parameter in network.heads["hints"].parameters():
            parameter.zero_()
    return network


def loss_of(network: Adapted, batch: list[Example]) -> Tensor:
    """The cross-entropy of all the heads, for each word of a full batch."""
    by_head = {head: _loss(*pair) for head, pair in outputs(network, batch).items()}
    return (sum(by_head.values()) + (KIND_WEIGHT - 1) * by_head["kinds"]) / BATCH_WORDS


@torch.no_grad()
def calibrate(network: Adapted, sites: Iterable[Site]) -> None:
    """Give each head the temperature at which its chances best fit sentences it never saw."""
    examples = [example for site in sites for example in as_written(site)]
    results = [outputs(network, batch) for batch in batched(examples, random.Random(0))]
    for head in results[0]:
        logits, truth = (torch.cat([result[head][part] for result in results]) for part in (0, 1))
        losses = {heat: float(_loss(logits / heat, truth)) for heat in TEMPERATURES}
        best = min(losses, key=losses.__getitem__)
        for parameter in network.heads[head].parameters():
            parameter /= best
        print(f"{head}: temperature {best}, loss {losses[best] / len(examples):.3f} a sentence")


def batched(examples: Iterable[Example], rng: random.Random) -> list[list[Example]]:
    """Sentences of one length go together, so that little is padding."""
    by_length = defaultdict(list)
    for example in examples:
        by_length[len(example.hints)].append(example)
    batches = []
    for length, group in by_length.items():
        rng.shuffle(group)
        size = BATCH_WORDS // (length + 2)
        batches += [group[start : start + size] for start in range(0, len(group), size)]
    rng.shuffle(batches)
    return batches


def outputs(network: Adapted, batch: list[Example]) -> Outputs:
    """What each head says of a batch, beside what it should say."""
    markups = [example.markup for example in batch]
    heads = ReaderHeads(dict(network.heads.named_parameters()), torch)
    words = network.encode([markup.words for markup in markups])
    words = heads.with_hints(words, [example.hints for example in batch])
    kinds, tags = heads.kinds_and_tags(words)
    moods, flags, links = heads.label(words, [markup.spans for markup in markups])
    true_kinds = torch.tensor([list(Utterance).index(markup.kind) for markup in markups])
    true_tags = torch.zeros(tags.shape[:-1], dtype=torch.long)
    true_moods = torch.full(moods.shape[:-1], -1)
    true_flags = torch.zeros_like(flags)
    true_links = torch.zeros(links.shape[:-1], dtype=torch.long)
    for row, markup in enumerate(markups):
        for at, span in enumerate(markup.spans):
            true_tags[row, span.start : span.end] = TAGS.index((span.sort, False))
            true_tags[row, span.start] = TAGS.index((span.sort, True))
            true_moods[row, at] = list(Mood).index(span.mood)
            for flag in span.flags:
                true_flags[row, at, list(Flag).index(flag)] = 1
            for link, other in reversed(span.links):
                true_links[row, at, markup.spans.index(other)] = LINKS.index(link)
    real = true_moods >= 0
    pairs = real[:, :, None] & real[:, None]
    return {
        "kinds": (kinds, true_kinds),
        "tags": (tags.flatten(0, 1), true_tags.flatten()),
        "moods": (moods[real], true_moods[real]),
        "flags": (flags[real], true_flags[real]),
        "links": (links[pairs], true_links[pairs]),
    }


def _loss(logits: Tensor, truth: Tensor) -> Tensor:
    measure = binary_cross_entropy_with_logits if truth.is_floating_point() else cross_entropy
    return measure(logits, truth, reduction="sum")
