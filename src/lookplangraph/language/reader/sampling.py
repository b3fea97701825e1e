"""Draws many markups of one sentence, each as often as the network believes in it."""

import math
from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np

from lookplangraph.language.reader.markup import Flag, Markup, Mood, Span, Utterance
from lookplangraph.language.reader.network import LINKS, TAGS, Heads
from lookplangraph.models.layers import Tensor

DRAWS = 64
_NEVER = -1e4
_FAINT = 0.05
"""A choice under this share of the best one's chance is not drawn. In a long sentence, hundreds of
faint chances would otherwise add up, and hardly a markup would be free of one."""
_STEPS = np.array(
    [
        [0.0 if begins or sort in (None, last) else _NEVER for sort, begins in TAGS]
        for last, _ in TAGS
    ]
)
"""From one word's tag to the next: only the sort of span that has begun can go on."""


def draw_markups(heads: Heads, words: list[str], vectors: Tensor) -> list[tuple[Markup, int]]:
    """Each distinct markup with the number of its draws. The same words give the same draws."""
    dice = np.random.default_rng(0)
    kinds, tags = (logits[0] for logits in heads.kinds_and_tags(vectors))
    markups: dict[str, Markup] = {}
    drawn: Counter[str] = Counter()
    for tagging, times in Counter(_taggings(tags, dice)).items():
        logits = heads.label(vectors, [_spans(tagging)])
        unset_or_set = np.stack([np.zeros_like(logits.flags[0]), logits.flags[0]], -1)
        for _ in range(times):
            spans = _spans(tagging)
            moods, links = _draw(logits.moods[0], dice), _draw(logits.links[0], dice)
            flags = _draw(unset_or_set, dice)
            for at, span in enumerate(spans):
                span.mood = list(Mood)[moods[at]]
                span.flags = {flag for flag, is_set in zip(Flag, flags[at], strict=True) if is_set}
                linked = zip((LINKS[index] for index in links[at]), spans, strict=True)
                span.links = [(link, other) for link, other in linked if link and other is not span]
            markup = Markup(list(Utterance)[_draw(kinds, dice)], words, spans)
            key = str(markup)
            markups[key] = markup
            drawn[key] += 1
    return [(markups[key], times) for key, times in drawn.most_common()]


def _taggings(logits: Tensor, dice: np.random.Generator) -> list[tuple[int, ...]]:
    """Well-formed runs of tags, by backward filtering and forward sampling."""
    ahead = logits.astype(float)
    for later, at in pairwise(reversed(range(len(ahead)))):
        ahead[at] += np.logaddexp.reduce(_STEPS + ahead[later], axis=-1)
    columns = [[0] * DRAWS]
    for chances in ahead:
        columns.append(_draw(_STEPS[columns[-1]] + chances, dice))
    return list(zip(*columns[1:], strict=True))


def _spans(tagging: tuple[int, ...]) -> list[Span]:
    spans: list[Span] = []
    for at, (sort, begins) in enumerate(TAGS[tag] for tag in tagging):
        if sort and begins:
            spans.append(Span(at, at + 1, sort))
        elif sort:
            spans[-1].end += 1
    return spans


def _draw(logits: Tensor, dice: np.random.Generator) -> Any:
    """An index along the last dimension, for each row, by the Gumbel trick."""
    is_faint = logits < logits.max(-1, keepdims=True) + math.log(_FAINT)
    noisy = logits + dice.gumbel(size=logits.shape)
    return np.where(is_faint, -math.inf, noisy).argmax(-1).tolist()
