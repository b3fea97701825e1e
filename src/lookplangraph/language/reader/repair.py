"""Mends the slips that a network makes in a markup, where English grammar leaves no doubt."""

from itertools import pairwise

from lookplangraph.language import lexicon
from lookplangraph.language.grounding.finder import CandidateFinder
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
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.names import slug

_DETERMINERS = {"the", "a", "an", "my", "your", "our", "their", "every"} | lexicon.EXACTLY
_REACH = 3
"""How many words before a thing an "except" may stand: "apart from in the hall"."""


def mend(markup: Markup, finder: CandidateFinder) -> None:
    """Change a markup in place."""
    for span in markup.of(Sort.THING):
        _split_off_place(span, markup, finder)
    for first, second in list(pairwise(markup.spans)):
        said, between = (
            markup.words[first.start : first.end],
            markup.words[first.end : second.start],
        )
        is_one_need = first.sort is second.sort is Sort.NEED and len(between) < _REACH
        is_alike = (first.flags, first.links, first.sort) == (
            second.flags,
            second.links,
            second.sort,
        )
        is_modifier = is_alike and len(said) == 1 and finder.is_attribute(said[0])
        if is_one_need or (not between and (is_modifier or set(said) <= _DETERMINERS)):
            second.start = first.start
            _merge(first, second, markup)
        elif said[-1] in lexicon.PARTS and between == ["of"]:  # "the top of the toilet"
            _merge(first, second, markup)
    for span in markup.of(Sort.THING):
        if markup.words[span.start : span.start + 2] in (["its", "own"], ["their", "own"]):
            span.flags.add(Flag.OWN)
        _mark_delivery(span, markup)
        _mark_exception(span, markup)


def _split_off_place(span: Span, markup: Markup, finder: CandidateFinder) -> None:
    """In "the table in the hall", the hall says which table."""
    inner = range(span.start + 1, span.end - 1)
    at = next((at for at in inner if markup.words[at] in ("in", "on", "at")), None)
    if at is None:
        return
    name = slug(" ".join(w for w in markup.words[at + 1 : span.end] if w not in _DETERMINERS))
    if not name or not finder.best(Selector((name,))):
        return
    place = Span(at + 1, span.end)
    span.end = at
    if not markup.is_idle(span):
        span.links.append((Link.FROM, place))
    place.flags = span.flags & {Flag.IDLE}
    markup.spans.insert(markup.spans.index(span) + 1, place)


def _merge(part: Span, whole: Span, markup: Markup) -> None:
    """What is said of one span is said of the other."""
    markup.spans.remove(part)
    if part.flags - {Flag.IDLE} or markup.linking(*Link, to=part):
        whole.flags = (whole.flags | part.flags) - {Flag.IDLE}
    for span in markup.spans:
        pairs = ((link, whole if other is part else other) for link, other in span.links)
        span.links = [pair for pair in dict.fromkeys(pairs) if pair[1] is not span]


def _mark_delivery(span: Span, markup: Markup) -> None:
    """To put a thing here is to bring it."""
    after = [word for word in markup.words[span.end : span.end + 2] if word != "over"]
    is_put = markup.words[span.start - 1 : span.start] == ["put"] and after[:1] == ["here"]
    if is_put and markup.kind is Utterance.DO and not span.linked(*PLACINGS):
        span.flags = span.flags - {Flag.AWAY, Flag.DROP, Flag.IDLE} | {Flag.BRING}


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
