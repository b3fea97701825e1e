"""From the spans that forbid to what is banned."""

from collections.abc import Iterator

from lookplangraph.knowledge.enumerations import Ability, Verb
from lookplangraph.language.reader.coreference import Things
from lookplangraph.language.reader.markup import (
    Flag,
    Link,
    Markup,
    Mood,
    Sort,
    Span,
    Utterance,
)
from lookplangraph.language.reader.verbs import Verbs
from lookplangraph.language.readings import Ban
from lookplangraph.language.text import stem
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.goals.selection import ANY_OBJECT
from lookplangraph.scene.rules.grammar import APPROACH, PUT, TAKE_FROM, THROW_AWAY, TOUCH

_VERBS: dict[Flag, tuple[str, ...]] = {
    Flag.ON: (Verb.TURN_ON,),
    Flag.OFF: (Verb.TURN_OFF,),
    Flag.OPEN: (Verb.OPEN,),
    Flag.CLOSE: (Verb.CLOSE,),
    Flag.FILL: PUT,
    Flag.HOT: (Ability.HEAT,),
    Flag.COLD: (Ability.COOL,),
    Flag.CLEAN: (Ability.WASH,),
    Flag.BIN: (THROW_AWAY,),
    Flag.DROP: (),
    Flag.VISIT: tuple(APPROACH),
    **dict.fromkeys((Flag.HOLD, Flag.BRING, Flag.AWAY), (Verb.PICK_UP,)),
}
_ANY_HANDLING = frozenset(map(stem, ("touch", "handle", "hands", "alone")))
"""The markup has one flag for picking up and for touching. These words mean the second."""
_PAIR_VERBS: dict[Link, tuple[str, ...]] = {
    Link.IN: (Verb.PUT_INSIDE,),
    Link.ON: (Verb.PUT_ON,),
    Link.TO: (*PUT, Verb.HAND_OVER),
    Link.OUT: (TAKE_FROM,),
}


def bans_in(markup: Markup, things: Things, verbs: Verbs) -> list[Ban]:
    forbidding = (
        span
        for span in markup.spans
        if verbs.mood_of(span) is Mood.NO and not _is_only_excepted(span, markup)
    )
    bans = (ban for span in forbidding for ban in _bans(span, markup, things, verbs))
    return list(dict.fromkeys(bans))


def _is_only_excepted(span: Span, markup: Markup) -> bool:
    """The goal itself says "but not the banana"."""
    is_bare = not (span.flags or span.links)
    return is_bare and markup.kind is Utterance.DO and bool(markup.linking(Link.EXCEPT, to=span))


def _bans(span: Span, markup: Markup, things: Things, verbs: Verbs) -> Iterator[Ban]:
    if span.sort is Sort.VERB:
        if skill := verbs.skill(span):
            objects = markup.linking(Link.DOES, to=span)
            bans = [ban for other in objects for ban in _each((skill.verb,), other, markup, things)]
            yield from bans or [Ban((skill.verb,), None)]
    elif span.linked(*_PAIR_VERBS):
        yield from _pairs(span, markup, things)
    elif not span.linked(Link.DOES):
        banned = [verb for flag in sorted(span.flags) for verb in _VERBS.get(flag, TOUCH)]
        if banned == [Verb.PICK_UP] and not _ANY_HANDLING.isdisjoint(map(stem, markup.words)):
            banned = list(TOUCH)
        if banned or not span.flags:
            yield from _each(tuple(dict.fromkeys(banned or TOUCH)), span, markup, things)


def _pairs(span: Span, markup: Markup, things: Things) -> Iterator[Ban]:
    is_anything = all(thing.selector() == Selector((ANY_OBJECT,)) for thing in things[span])
    for link, holder in span.links:
        if link in _PAIR_VERBS and is_anything:
            yield from _each(_PAIR_VERBS[link], holder, markup, things)
        elif link in _PAIR_VERBS:
            yield from _each(_PAIR_VERBS[link], span, markup, things, markup.text(holder))


def _each(
    verbs: tuple[str, ...], span: Span, markup: Markup, things: Things, holder: str = ""
) -> Iterator[Ban]:
    """A ban for each thing that a span names."""
    for thing in things[span]:
        yield Ban(verbs, thing.selector(), said=markup.text(span), holder=holder)
