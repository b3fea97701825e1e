"""Checks that a markup makes sense: its kind and labels agree, and no thing in it is left over.

The network draws each label apart from the others, so some draws contradict themselves. Those get
no vote.
"""

from lookplangraph.knowledge.classes import Classes
from lookplangraph.language.lexicon import IDLE_IN_A_NEED, LOCATING, UNFINISHED
from lookplangraph.language.reader.markup import (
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
"""The moods that each kind of sentence may hold."""


class IncoherentError(NotUnderstoodError):
    """A markup contradicts itself or leaves a part out, so it is not what was meant."""


def check_coherent(markup: Markup, classes: Classes) -> None:
    """Raise `IncoherentError` for the first span that is at fault, and quote its words."""
    is_request = markup.kind in (Utterance.DO, Utterance.IF)
    for span in markup.spans:
        fault = _fault_of_form(span, markup)
        if not fault and is_request and span.sort in (Sort.THING, Sort.NEED):
            fault = _fault_in_request(span, markup, classes)
        if fault:
            raise IncoherentError(fault.format(f'"{markup.text(span)[:MAX_QUOTED]}"'))


def _fault_of_form(span: Span, markup: Markup) -> str | None:
    """The message, if a span's mood does not suit the sentence, or a link its target."""
    is_aside = span.mood is Mood.ASK and Flag.WHERE in span.flags  # "Where's my mug? Bring it."
    mood_matters = (span.is_acted_on or span.mood is not Mood.ORDER) and not is_aside
    if mood_matters and span.mood not in _MOODS[markup.kind]:
        return "It is not clear what is meant about {}. Say one thing at a time."
    for link, other in span.links:
        if (other.sort is Sort.VERB) != (link is Link.DOES):
            return "It is not clear what is meant about {}."
    return None


def _fault_in_request(span: Span, markup: Markup, classes: Classes) -> str | None:
    """The message, if what a request asks of one thing is contradictory or incomplete."""
    destinations = span.linked(*PLACINGS)
    if Flag.HOT in span.flags and _goes_in_a_cooler(span, markup, classes):
        return "It is not clear whether {} is to be heated or kept cold."
    if markup.words[span.start] == "no" and destinations:
        return "It is not clear where {} is to be."
    if _is_miscut(span, markup):
        return "A word was taken for a thing: {}. Say it another way."
    if len(destinations) > 1 and not any(other.linked(Link.OR) for other in markup.spans):
        return "It is not clear where {} is to go."
    if not _whereabouts(span).isdisjoint(destinations):
        return "It is not clear where {} is, and where it is to go."
    if span.sort is Sort.NEED and not span.is_acted_on and not markup.is_linked_to(span):
        return "It is not clear what would help with {}."
    is_only_used = span.flags == {Flag.USE} and span.mood is Mood.ORDER and not span.links
    if is_only_used and not markup.is_linked_to(span):
        return "It is not clear what {} is to be used for."
    is_overlooked = markup.is_idle(span) != (Flag.IDLE in span.flags)
    if is_overlooked or _is_left_over(span, markup) or _is_handled_landmark(span, markup, classes):
        return "It is not clear what is to be done with {}."
    return None


def _goes_in_a_cooler(span: Span, markup: Markup, classes: Classes) -> bool:
    holders = span.linked(Link.IN)
    return any(Ability.COOL in classes.abilities(markup.head(holder)) for holder in holders)


def _is_miscut(span: Span, markup: Markup) -> bool:
    """Whether a span ends in mid-phrase, or is a need that has only empty words."""
    said = [word.lstrip("'") for word in markup.words_of(span)]
    return said[-1] in UNFINISHED or (span.sort is Sort.NEED and set(said) <= IDLE_IN_A_NEED)


def _whereabouts(span: Span) -> set[Span]:
    """The spans that say where a thing is now: its holder, and that holder's room."""
    found = set(span.linked(Link.FROM))
    for holder in span.linked(Link.FROM):
        found.update(holder.linked(Link.FROM))
    return found


def _is_handled_landmark(span: Span, markup: Markup, classes: Classes) -> bool:
    """In "the box behind the TV", nothing is to be done to the TV. One may read under a lamp."""
    before = markup.before(span, 2)
    is_landmark = bool(before) and (before[-1] in LOCATING or "_".join(before) in LOCATING)
    if not is_landmark or span.mood is not Mood.ORDER:
        return False
    harmless = {Flag.VISIT, Flag.FIND}
    if classes.is_a(markup.head(span), "light"):
        harmless.add(Flag.ON)
    return bool(span.flags & (WANTS - harmless) or span.linked(*PLACINGS))


def _is_left_over(span: Span, markup: Markup) -> bool:
    """Whether a thing is picked out with care, and then nothing is asked of it."""
    if span.mood is not Mood.ORDER or not span.is_labelled:
        return False
    takes_part = span.is_acted_on or span.linked(Link.USING, Link.SAME, Link.OR)
    return not takes_part and not markup.is_linked_to(span)
