"""Whether a markup's kind and labels agree, and no part of the sentence is left over."""

from lookplangraph.knowledge.classes import abilities, is_a
from lookplangraph.language.lexicon import IDLE_IN_A_NEED, LOCATING, UNFINISHED
from lookplangraph.language.reader.markup import (
    GOINGS,
    PLACINGS,
    WANTS,
    Flag,
    Link,
    Markup,
    Mood,
    Sort,
    Span,
    Utterance,
)
from lookplangraph.language.readings import NotUnderstoodError
from lookplangraph.language.text import MAX_QUOTED
from lookplangraph.scene.node import Ability

_MOODS = {
    Utterance.DO: {Mood.ORDER, Mood.NO, Mood.FACT},
    Utterance.TOLD: set(Mood),
    Utterance.IF: set(Mood),
    Utterance.ASK: {Mood.ASK, Mood.CHECK, Mood.FACT},
    Utterance.FACT: {Mood.FACT},
    Utterance.RULE: {Mood.NO, Mood.FACT},
}
"""What each kind may hold."""


class IncoherentError(NotUnderstoodError):
    """A markup contradicts itself or leaves a part out, so it is not what was meant."""


def check_coherent(markup: Markup) -> None:
    for span in markup.spans:
        if fault := _fault(span, markup):
            raise IncoherentError(fault.format(f'"{markup.text(span)[:MAX_QUOTED]}"'))


def _fault(span: Span, markup: Markup) -> str | None:
    is_active = span.flags & WANTS or span.linked(*GOINGS, Link.DOES)
    is_aside = span.mood is Mood.ASK and Flag.WHERE in span.flags  # "Where's my mug? Bring it."
    has_mood = (is_active or span.mood is not Mood.ORDER) and not is_aside
    if has_mood and span.mood not in _MOODS[markup.kind]:
        return "It is not clear what is meant about {}. Say one thing at a time."
    if any((other.sort is Sort.VERB) != (link is Link.DOES) for link, other in span.links):
        return "It is not clear what is meant about {}."
    if markup.kind not in (Utterance.DO, Utterance.IF) or span.sort not in (Sort.THING, Sort.NEED):
        return None
    holders = (abilities(markup.words[place.end - 1]) for place in span.linked(Link.IN))
    if Flag.HOT in span.flags and any(Ability.COOL in can for can in holders):
        return "It is not clear whether {} is to be heated or kept cold."
    if markup.words[span.start] == "no" and span.linked(*PLACINGS):
        return "It is not clear where {} is to be."
    if _is_miscut(span, markup):
        return "A word was taken for a thing: {}. Say it another way."
    if len(span.linked(*PLACINGS)) > 1 and not any(s.linked(Link.OR) for s in markup.spans):
        return "It is not clear where {} is to go."
    sources = span.linked(Link.FROM)
    whereabouts = [*sources, *(room for source in sources for room in source.linked(Link.FROM))]
    if set(span.linked(*PLACINGS)) & set(whereabouts):
        return "It is not clear where {} is, and where it is to go."
    if span.sort is Sort.NEED and not (is_active or markup.linking(*Link, to=span)):
        return "It is not clear what would help with {}."
    is_only_used = span.flags == {Flag.USE} and span.mood is Mood.ORDER and not span.links
    if is_only_used and not markup.linking(*Link, to=span):
        return "It is not clear what {} is to be used for."
    is_overlooked = markup.is_idle(span) != (Flag.IDLE in span.flags)
    if is_overlooked or _is_left_over(span, markup) or _is_handled_landmark(span, markup):
        return "It is not clear what is to be done with {}."
    return None


def _is_miscut(span: Span, markup: Markup) -> bool:
    said = [word.lstrip("'") for word in markup.words[span.start : span.end]]
    return said[-1] in UNFINISHED or (span.sort is Sort.NEED and set(said) <= IDLE_IN_A_NEED)


def _is_handled_landmark(span: Span, markup: Markup) -> bool:
    """In "the box behind the TV", nothing is to be done to the TV. One may read under a lamp."""
    before = markup.words[max(0, span.start - 2) : span.start]
    is_landmark = bool(before) and not LOCATING.isdisjoint([before[-1], "_".join(before)])
    harmless = {Flag.VISIT, Flag.FIND}
    if is_a(markup.words[span.end - 1], "light"):
        harmless.add(Flag.ON)
    is_handled = span.flags & (WANTS - harmless) or span.linked(*PLACINGS)
    return is_landmark and bool(is_handled) and span.mood is Mood.ORDER


def _is_left_over(span: Span, markup: Markup) -> bool:
    """Whether a thing is picked out with care, and then nothing is asked of it."""
    is_asked = span.flags & WANTS or span.linked(*GOINGS, Link.DOES, Link.USING, Link.SAME, Link.OR)
    is_picked_out = span.flags - {Flag.IDLE} or span.links
    is_referred_to = markup.linking(*Link, to=span)
    return bool(is_picked_out) and span.mood is Mood.ORDER and not (is_asked or is_referred_to)
