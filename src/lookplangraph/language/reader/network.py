"""The reader's network: an adapted encoder, with heads that tag words and label mentions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn

from lookplangraph.errors import SetupError
from lookplangraph.language.encoder import load_encoder
from lookplangraph.language.reader.markup import (
    GOINGS,
    PLACINGS,
    WANTS,
    Flag,
    Link,
    Markup,
    Mention,
    Need,
    Tag,
)

ADAPTER = Path(__file__).with_name("adapter.safetensors")
LABELS = " ".join(label.name for labels in (Tag, Flag, Link, Need) for label in labels)
"""Stored with an adapter, whose outputs are in this order."""

_PIECES_PER_WORD = 4
_FARTHEST = 8
_PAIR_WIDTH = 192
_LIKELY, _POSSIBLE, _FAR_BEHIND = 0.4, 0.15, 0.3


class Heads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.context = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        self.tags = nn.Linear(width, len(Tag))
        self.mention = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.GELU())
        self.flags = nn.Linear(width, len(Flag))
        self.needs = nn.Linear(width, len(Need))
        self.source = nn.Linear(width, _PAIR_WIDTH)
        self.target = nn.Linear(width, _PAIR_WIDTH)
        self.distance = nn.Embedding(2 * _FARTHEST + 1, _PAIR_WIDTH)
        self.links = nn.Linear(2 * _PAIR_WIDTH, len(Link))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer, self.encoder = load_encoder()
        self.heads = Heads(self.encoder.config.hidden_size)

    @staticmethod
    def load(adapter: Path = ADAPTER) -> "Network":
        """The trained network, with the adapter's low-rank updates merged into the encoder."""
        network = Network().eval().requires_grad_(False)
        weights = read_adapter(adapter)
        for name, parameter in network.named_parameters():
            if name in weights:
                parameter.copy_(weights[name])
            elif f"{name}.up" in weights:
                parameter.add_(weights[f"{name}.up"] @ weights[f"{name}.down"])
        return network

    def knows(self, word: str) -> bool:
        """Whether a word is in the encoder's vocabulary. Gibberish has no such word."""
        return word.isalpha() and self.tokenizer.tokenize(word) == [word]

    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """A vector for each word of sentences that are all equally long."""
        flat = [word for words in sentences for word in words]
        encoded = iter(self.tokenizer(flat, add_special_tokens=False)["input_ids"])
        unknown = [self.tokenizer.unk_token_id]
        pieces = [[next(encoded)[:_PIECES_PER_WORD] or unknown for _ in s] for s in sentences]
        ids, owners = [], []
        for words in pieces:
            inner = [piece for word in words for piece in word]
            ids.append([self.tokenizer.cls_token_id, *inner, self.tokenizer.sep_token_id])
            owners.append([-1, *(at for at, word in enumerate(words) for _ in word), -1])
        tokens = _padded(ids, 0)
        hidden = self.encoder(tokens, attention_mask=tokens != 0).last_hidden_state
        belongs = _padded(owners, -1)[:, None, :] == torch.arange(len(sentences[0]))[:, None]
        vectors = _mean(belongs, hidden)
        in_context: Tensor = vectors + self.heads.context(vectors)[0]
        return in_context

    def label(self, words: Tensor, mentions: Sequence[Sequence[Mention]]) -> tuple[Tensor, ...]:
        """The logits of each mention's flags and need, and of each pair's links."""
        heads, at = self.heads, torch.arange(words.shape[1])
        starts = _padded([[m.start for m in row] or [0] for row in mentions], 0)[..., None]
        ends = _padded([[m.end for m in row] or [0] for row in mentions], 0)[..., None]
        vectors = heads.mention(_mean((starts <= at) & (at < ends), words))
        source, target = heads.source(vectors)[:, :, None], heads.target(vectors)[:, None]
        order = torch.arange(vectors.shape[1])
        apart = (order - order[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        together = nn.functional.gelu(source + target + heads.distance(apart))
        links = heads.links(torch.cat([together, source * target], dim=-1))
        return heads.flags(vectors), heads.needs(vectors), links

    @torch.inference_mode()
    def mark(self, words: list[str]) -> Markup:
        """Where the likeliest names give nothing to do, less likely ones are tried as well."""
        vectors = self.word_vectors([words])
        chances = self.heads.tags(vectors)[0].softmax(-1)
        tags = [Tag(index) for index in chances.argmax(-1).tolist()]
        markup = self._labelled(words, tags, vectors)
        if any(m.flags & WANTS or m.linked(*GOINGS) for m in markup.mentions):
            return markup
        naming = chances[:, [Tag.NAME, Tag.NAME_REST]].sum(-1).tolist()
        tags = [
            Tag.NAME_REST if tag is Tag.OTHER and chance > _POSSIBLE else tag
            for tag, chance in zip(tags, naming, strict=True)
        ]
        return self._labelled(words, tags, vectors)

    def _labelled(self, words: list[str], tags: list[Tag], vectors: Tensor) -> Markup:
        mentions = _mentions(tags)
        flags, needs, links = (logits[0] for logits in self.label(vectors, [mentions]))
        for at, mention in enumerate(mentions):
            mention.flags = {flag for flag, logit in zip(Flag, flags[at], strict=True) if logit > 0}
            mention.need = list(Need)[int(needs[at].argmax())]
            mention.links = _links(mention, mentions, links[at].sigmoid())
        return Markup(words, tags, mentions)


def read_adapter(adapter: Path) -> dict[str, Tensor]:
    stored: Any = safe_open(adapter, "pt")
    if stored.metadata() != {"format": "1", "labels": LABELS}:
        raise SetupError(f"{adapter} was trained for other labels. Run: make train")
    return {name: stored.get_tensor(name).float() for name in stored.keys()}  # noqa: SIM118


def _mentions(tags: list[Tag]) -> list[Mention]:
    mentions: list[Mention] = []
    for at, tag in enumerate(tags):
        if tag is Tag.NAME_REST and at and tags[at - 1] in (Tag.NAME, Tag.NAME_REST):
            mentions[-1].end += 1
        elif tag in (Tag.NAME, Tag.NAME_REST, Tag.PRONOUN):
            mentions.append(Mention(at, at + 1, pronoun=tag is Tag.PRONOUN))
    return mentions


def _links(mention: Mention, others: list[Mention], chances: Tensor) -> list[tuple[Link, Mention]]:
    """The likeliest link to each mention, unless a rival of the same sort is far likelier."""
    found = [
        (list(Link)[int(row.argmax())], other, min(1.0, float(row.sum())))
        for other, row in zip(others, chances, strict=True)
        if other is not mention
    ]

    def best(link: Link) -> float:
        rivals = PLACINGS if link in PLACINGS else (link,)
        return max(chance for kind, _, chance in found if kind in rivals)

    return [(link, other) for link, other, p in found if p > max(_LIKELY, best(link) - _FAR_BEHIND)]


def _mean(chosen: Tensor, vectors: Tensor) -> Tensor:
    return (chosen / chosen.sum(-1, keepdim=True).clamp(min=1)) @ vectors


def _padded(rows: list[list[int]], filler: int) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows])
