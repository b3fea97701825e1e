"""Draws many markups of one sentence, each as often as the network believes in it."""

import math
from collections import Counter
from functools import cache
from itertools import compress
from typing import Any

import numpy as np

from lookplangraph.language.reader.markup import Flag, Markup, Mood, Span, Utterance
from lookplangraph.language.reader.network import LINKS, TAGS, ReaderHeads, SpanLogits
from lookplangraph.models.layers import Tensor

DRAWS = 64
_FAINT = 0.05
"""A choice under this share of the best one's chance is not drawn. In a long sentence, hundreds of
faint chances would otherwise add up, and hardly a markup would be free of one."""
_NEVER = -1e4
"""A logit that rules a choice out."""

Tagging = tuple[int, ...]
"""For each word, an index into `TAGS`."""


def draw_markups(heads: ReaderHeads, words: list[str], vectors: Tensor) -> list[tuple[Markup, int]]:
    """Each distinct markup with the number of its draws. The same words give the same draws."""
    random = np.random.default_rng(0)
    [kind_logits], [tag_logits] = heads.kinds_and_tags(vectors)
    markups: dict[str, Markup] = {}
    draws: Counter[str] = Counter()
    for tagging, times in Counter(_draw_taggings(tag_logits, random)).items():
        logits = heads.label(vectors, [_spans_of(tagging)])
        for _ in range(times):
            spans = _draw_labels(_spans_of(tagging), logits, random)
            markup = Markup(list(Utterance)[_draw(kind_logits, random)], words, spans)
            key = str(markup)
            markups[key] = markup
            draws[key] += 1
    return [(markups[key], times) for key, times in draws.most_common()]


def _draw_taggings(logits: Tensor, random: np.random.Generator) -> list[Tagging]:
    """Draw well-formed runs of tags, by backward filtering and forward sampling."""
    transitions = _transitions()
    ahead = logits.astype(float)
    for word in reversed(range(len(ahead) - 1)):
        ahead[word] += np.logaddexp.reduce(transitions + ahead[word + 1], axis=-1)
    previous, columns = [0] * DRAWS, []
    for word_logits in ahead:
        previous = _draw(transitions[previous] + word_logits, random)
        columns.append(previous)
    return list(zip(*columns, strict=True))


@cache
def _transitions() -> Tensor:
    """The logits from one word's tag to the next's. Only the span that has begun can continue."""
    logits = np.zeros((len(TAGS), len(TAGS)))
    for row, (previous, _) in enumerate(TAGS):
        for column, (sort, begins) in enumerate(TAGS):
            if sort and not begins and sort is not previous:
                logits[row, column] = _NEVER
    return logits


def _spans_of(tagging: Tagging) -> list[Span]:
    spans: list[Span] = []
    for word, tag in enumerate(tagging):
        sort, begins = TAGS[tag]
        if sort and begins:
            spans.append(Span(word, word + 1, sort))
        elif sort:
            spans[-1].end += 1
    return spans


def _draw_labels(spans: list[Span], logits: SpanLogits, random: np.random.Generator) -> list[Span]:
    """Give each of some bare spans a mood, flags and links."""
    moods = _draw(logits.moods[0], random)
    links = _draw(logits.links[0], random)
    unset_or_set = np.stack([np.zeros_like(logits.flags[0]), logits.flags[0]], -1)
    flags = _draw(unset_or_set, random)
    for row, span in enumerate(spans):
        span.mood = list(Mood)[moods[row]]
        span.flags = set(compress(Flag, flags[row]))
        for column, other in enumerate(spans):
            link = LINKS[links[row][column]]
            if link and other is not span:
                span.links.append((link, other))
    return spans


def _draw(logits: Tensor, random: np.random.Generator) -> Any:
    """Draw an index along the last axis, for each row, by the Gumbel-max trick."""
    is_faint = logits < logits.max(-1, keepdims=True) + math.log(_FAINT)
    noisy = logits + random.gumbel(size=logits.shape)
    return np.where(is_faint, -math.inf, noisy).argmax(-1).tolist()
