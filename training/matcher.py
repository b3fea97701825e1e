"""Trains the matcher, which says what a phrase may mean."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from lookplangraph.language.matcher.network import (
    CHANNELS,
    MATCHER_ENCODER,
    MATCHER_METADATA,
    EncodedTexts,
    MatcherHeads,
    MatchLabel,
)
from training.adapter import Adapted, fit
from training.corpus import HELD_BACK, read_sites
from training.kinds import read_kinds
from training.pairs import OTHER, Batch, Inventor, site_batches

RANK, FROZEN_LAYERS = 48, 0
WIDTH, CHANNEL_WIDTH, HIDDEN = 384, 64, 48
_EVIDENCE = 2 * (1 + CHANNELS) + 5
HEADS = {
    **{f"{side}{n}": (WIDTH, CHANNEL_WIDTH) for side in ("said", "node") for n in range(CHANNELS)},
    "own": (WIDTH, HIDDEN),
    "evidence": (_EVIDENCE, HIDDEN),
    "word": (HIDDEN, HIDDEN),
    "pair": (2 * HIDDEN + 4, HIDDEN),
    "labels": (HIDDEN, len(MatchLabel)),
}
RATES = 1.3e-3, 3e-3
SITES_EVERY = 6
"""The sites' phrases are gone through once in so many passes over the kinds."""
CONTRAST = 20
"""The inverse temperature of the contrastive loss (InfoNCE), which shapes the pooled vectors."""
_CHUNK = 32


def train(passes: int, adapter: Path, checkpoint: Path, seed: int = 0) -> None:
    """Go through the kinds `passes` times, and write the adapter."""
    torch.manual_seed(seed)
    rng, sites = random.Random(seed), [site for site in read_sites() if site.user]
    inventor = Inventor(read_kinds(), rng)
    batches = [batch for _ in range(passes) for batch in inventor.one_pass()]
    for site in sites * max(1, passes // SITES_EVERY):
        batches += site_batches(site, inventor, rng)
    rng.shuffle(batches)
    network = trainable()
    fit(network, batches, loss_of, RATES, checkpoint)
    held_back = [b for s in read_sites(HELD_BACK) for b in site_batches(s, inventor, rng)]
    with torch.no_grad():
        loss = sum(float(loss_of(network, batch)) for batch in held_back) / len(held_back)
    print(f"Loss at the sites that were held back: {loss:.3f}")
    network.save(adapter, MATCHER_METADATA)


def trainable() -> Adapted:
    """Each channel starts as a plain cosine, in a random subspace."""
    network = Adapted(MATCHER_ENCODER, RANK, FROZEN_LAYERS, HEADS)
    with torch.no_grad():
        for channel in range(CHANNELS):
            said, node = network.heads[f"said{channel}"], network.heads[f"node{channel}"]
            node.load_state_dict(said.state_dict())
        network.heads["labels"].bias[MatchLabel.OTHER] = 3
    return network


def loss_of(network: Adapted, batch: Batch) -> Tensor:
    """For each phrase: the cross-entropy of its pairs, and a contrastive loss on its vector."""
    heads = MatcherHeads(dict(network.heads.named_parameters()), torch)
    groups = batch.phrases, [n.words for n in batch.nodes], [n.place for n in batch.nodes]
    phrases, described, places = _encoded(network, *groups)
    sentences = torch.zeros(len(batch.phrases), WIDTH)
    if batch.sentences:
        with torch.no_grad():
            sentences = heads.pooled(*_encoded(network, batch.sentences))
    chances = heads.logits(phrases, sentences, batch.nodes, described, places).log_softmax(-1)
    allowed = torch.tensor(
        [[[n in pair for n in MatchLabel] for pair in row] for row in batch.labels]
    )
    by_pair = -chances.masked_fill(~allowed, -1e4).logsumexp(-1)

    fits = ~allowed[..., MatchLabel.OTHER] & ~allowed[..., MatchLabel.UNCONFIRMED]
    is_other = torch.tensor([[pair == OTHER for pair in row] for row in batch.labels])
    cosines = CONTRAST * heads.pooled(phrases) @ heads.pooled(described).T
    rivals = cosines.masked_fill(~is_other, -1e4).logsumexp(-1, keepdim=True)
    contrast = (torch.nn.functional.softplus(rivals - cosines) * fits).sum(-1)
    return (by_pair.sum(-1) + contrast / fits.sum(-1).clamp(min=1)).mean()


def _encoded(network: Adapted, *groups: Sequence[tuple[str, ...]]) -> list[EncodedTexts]:
    """Each distinct text is encoded once, with others of about its length."""
    distinct = sorted({text for group in groups for text in group}, key=lambda t: (len(t), t))
    vectors = {}
    for start in range(0, len(distinct), _CHUNK):
        chunk = distinct[start : start + _CHUNK]
        for text, rows in zip(chunk, network.encode(chunk), strict=True):
            vectors[text] = rows[1 : 1 + max(1, len(text))]
    return [
        EncodedTexts(g, pad_sequence([vectors[t] for t in g], batch_first=True)) for g in groups
    ]
