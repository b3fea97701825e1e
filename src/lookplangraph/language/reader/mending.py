"""Mends the slips that a network makes in a markup, where English grammar leaves no doubt."""

from itertools import pairwise

from lookplangraph.language import lexicon
from lookplangraph.language.reader.markup import (
    PLACINGS,
    WANTS,
    Flag,
    Link,
    Markup,
    Sort,
    Span,
    Utterance,
)

_DETERMINERS = {"the", "a", "an", "my", "your", "our", "their", "every"} | lexicon.EXACTLY
_REACH = 3
"""How many words before a thing an "except" may stand: "apart from in the hall"."""


def mend(markup: Markup) -> None:
    """Change a markup in place."""
    for first, second in list(pairwise(markup.spans)):
        said, between = (
            markup.words[first.start : first.end],
            markup.words[first.end : second.start],
        )
        is_one_need = first.sort is second.sort is Sort.NEED and len(between) < _REACH
        if is_one_need or (set(said) <= _DETERMINERS and not between):
            second.start = first.start
            _merge(first, second, markup)
        elif said[-1] in lexicon.PARTS and between == ["of"]:  # "the top of the toilet"
            _merge(first, second, markup)
    for span in markup.of(Sort.THING):
        if markup.words[span.start : span.start + 2] in (["its", "own"], ["their", "own"]):
            span.flags.add(Flag.OWN)
        _mark_exception(span, markup)


def _merge(part: Span, whole: Span, markup: Markup) -> None:
    """What is said of one span is said of the other."""
    markup.spans.remove(part)
    if part.flags - {Flag.IDLE} or markup.linking(*Link, to=part):
        whole.flags = (whole.flags | part.flags) - {Flag.IDLE}
    for span in markup.spans:
        pairs = ((link, whole if other is part else other) for link, other in span.links)
        span.links = [pair for pair in dict.fromkeys(pairs) if pair[1] is not span]


def _mark_exception(span: Span, markup: Markup) -> None:
    """What follows "except" is left out, and is never where the things are taken from."""
    earlier = [other for other in markup.spans if other.end <= span.start]
    start = max([span.start - _REACH, *(other.end for other in earlier), 0])
    before = markup.words[start : span.start]
    is_excepted = not lexicon.EXCEPTING.isdisjoint(before) or before[-2:] == ["but", "not"]
    if not is_excepted or markup.kind is not Utterance.DO:
        return
    if markup.linking(Link.EXCEPT, to=span) or span.flags - {Flag.IDLE} or span.links:
        return
    acted_on = [other for other in earlier if other.flags & WANTS or other.linked(*PLACINGS)]
    if not markup.linking(*Link, to=span) and len(acted_on) == 1:
        acted_on[0].links.append((Link.EXCEPT, span))
        span.flags.clear()
    for group in markup.linking(Link.FROM, Link.NEAR, Link.WITH, to=span):
        group.links = [(Link.EXCEPT if other is span else k, other) for k, other in group.links]
