"""Rewrites a markup in place, before it is interpreted.

`repair` mends the slips that the network makes, where English grammar leaves no doubt.
`normalise_request` then gives the labels of a request the form that the later steps expect.
"""

from itertools import pairwise

from lookplangraph.language import lexicon
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.index import SceneIndex
from lookplangraph.language.reader.markup import (
    GOINGS,
    PLACINGS,
    Flag,
    Link,
    Markup,
    Mood,
    Sort,
    Span,
    Utterance,
)
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.names import slug

_DETERMINERS = {"the", "a", "an", "my", "your", "our", "their", "every"} | lexicon.EXACTLY
_REACH = 3
"""How many words may stand between related parts, as in "apart from in the hall"."""


def repair(markup: Markup, finder: CandidateFinder) -> None:
    """Split and join the spans that were cut wrongly, and add the labels that were missed."""
    for span in markup.of(Sort.THING):
        _split_off_place(span, markup, finder)
    for first, second in list(pairwise(markup.spans)):
        if _are_one_phrase(first, second, markup, finder.index):
            second.start = first.start
            _merge(first, second, markup)
        elif _is_part_of(first, second, markup):
            _merge(first, second, markup)
    for span in markup.of(Sort.THING):
        if markup.words[span.start : span.start + 2] in (["its", "own"], ["their", "own"]):
            span.flags.add(Flag.OWN)
        if markup.kind is Utterance.DO:
            _mark_delivery(span, markup)
            _mark_exception(span, markup)
    if markup.kind is Utterance.IF:
        _complete_else(markup)


def normalise_request(markup: Markup) -> None:
    """Turn a request's side remarks into descriptions, and leave appliances to the planner."""
    if markup.kind not in (Utterance.DO, Utterance.TOLD):
        return
    for span in markup.spans:
        if span.mood in (Mood.FACT, Mood.ASK):  # Where a thing is said to be tells which it is.
            for position, (link, other) in enumerate(span.links):
                if link in PLACINGS:
                    span.links[position] = (Link.FROM, other)
        if markup.kind is Utterance.DO and span.flags & {Flag.HOT, Flag.CLEAN}:
            for appliance in span.linked(Link.USING):
                if appliance.mood is Mood.ORDER:  # To heat soup is not to leave the stove on.
                    appliance.flags -= {Flag.ON}


def _split_off_place(span: Span, markup: Markup, finder: CandidateFinder) -> None:
    """Make two spans of "the table in the hall", if the map has a hall."""
    inner = range(span.start + 1, span.end - 1)
    cut = next((at for at in inner if markup.words[at] in ("in", "on", "at")), None)
    if cut is None:
        return
    place = Span(cut + 1, span.end, flags=span.flags & {Flag.IDLE})
    name = slug(" ".join(word for word in markup.words_of(place) if word not in _DETERMINERS))
    if not name or not finder.best(Selector((name,))):
        return
    span.end = cut
    if not markup.is_idle(span):
        span.links.append((Link.FROM, place))
    markup.spans.insert(markup.spans.index(span) + 1, place)


def _are_one_phrase(first: Span, second: Span, markup: Markup, index: SceneIndex) -> bool:
    """Whether two spans are halves of one need, or the first only modifies the second."""
    words, gap = markup.words_of(first), second.start - first.end
    if first.sort is second.sort is Sort.NEED and gap < _REACH:
        return True
    if gap > 0:
        return False
    is_adjective = len(words) == 1 and index.is_attribute(words[0]) and not index.is_noun(words[0])
    are_labelled_alike = (
        first.sort is second.sort and first.flags == second.flags and first.links == second.links
    )
    return (is_adjective and are_labelled_alike) or set(words) <= _DETERMINERS


def _is_part_of(first: Span, second: Span, markup: Markup) -> bool:
    """Whether the two spans are as in "the top of the shelf"."""
    between = markup.words[first.end : second.start]
    return markup.head(first) in lexicon.PARTS and between == ["of"]


def _merge(part: Span, whole: Span, markup: Markup) -> None:
    """Remove one span, and give its flags and the links that point to it to another."""
    markup.spans.remove(part)
    if part.flags - {Flag.IDLE} or markup.is_linked_to(part):
        whole.flags = (whole.flags | part.flags) - {Flag.IDLE}
    for span in markup.spans:
        links = []
        for link, other in span.links:
            target = whole if other is part else other
            if target is not span and (link, target) not in links:
                links.append((link, target))
        span.links = links


def _mark_delivery(span: Span, markup: Markup) -> None:
    """To put a thing here is to bring it."""
    after = markup.words[span.end : span.end + 2]
    is_here = after[:1] == ["here"] or after == ["over", "here"]
    if markup.before(span, 1) == ["put"] and is_here and not span.linked(*PLACINGS):
        span.flags -= {Flag.AWAY, Flag.DROP, Flag.IDLE}
        span.flags.add(Flag.BRING)


def _mark_exception(span: Span, markup: Markup) -> None:
    """What follows "except" is left out, and is never where the things are taken from."""
    earlier = [other for other in markup.spans if other.end <= span.start]
    gap = span.start - max((other.end for other in earlier), default=0)
    before = markup.before(span, min(gap, _REACH))
    is_excepted = not lexicon.EXCEPTING.isdisjoint(before) or before[-2:] == ["but", "not"]
    if not is_excepted or span.is_labelled or markup.linking(Link.EXCEPT, to=span):
        return
    handled = [other for other in earlier if other.is_handled]
    if len(handled) == 1 and not markup.is_linked_to(span):
        handled[0].links.append((Link.EXCEPT, span))
        span.flags.clear()
    for group in markup.linking(Link.FROM, Link.NEAR, Link.WITH, to=span):
        for position, (_, other) in enumerate(group.links):
            if other is span:
                group.links[position] = (Link.EXCEPT, span)


def _complete_else(markup: Markup) -> None:
    """In "if so put it in the drawer, otherwise in the bin", the same things go to the bin."""
    placed = [span for span in markup.spans if span.mood is Mood.ORDER and span.linked(*PLACINGS)]
    for place in markup.of(Sort.THING):
        is_bare = not (place.flags or place.linked(*GOINGS) or markup.is_linked_to(place))
        if place.mood is Mood.ELSE and is_bare:
            for span in placed:
                links = [(Link.SAME, span), (Link.TO, place)]
                markup.spans.append(Span(span.start, span.end, mood=Mood.ELSE, links=links))
