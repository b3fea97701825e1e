"""From the spans that ask, suppose or state to claims and reports."""

from collections.abc import Iterator
from dataclasses import replace

from lookplangraph.knowledge.enumerations import Relation, State
from lookplangraph.language import lexicon
from lookplangraph.language.reader.coreference import Thing, Things
from lookplangraph.language.reader.markup import PLACINGS, Flag, Link, Markup, Mood, Sort, Span
from lookplangraph.language.reader.noun_phrases import Which
from lookplangraph.language.reader.verbs import Verbs
from lookplangraph.language.readings import Claim, NotUnderstoodError, ReportedFact, Topic
from lookplangraph.scene.goals import From, Selector
from lookplangraph.scene.goals.selection import ANY_OBJECT

_STATES = {
    Flag.OPEN: State.OPEN,
    Flag.CLOSE: State.CLOSED,
    Flag.ON: State.TURNED_ON,
    Flag.OFF: State.TURNED_OFF,
    Flag.HOT: State.HOT,
    Flag.COLD: State.COLD,
    Flag.CLEAN: State.CLEAN,
    Flag.DIRTY: State.DIRTY,
}
_TOPICS = {Flag.WHERE: Topic.WHERE, Flag.COUNT: Topic.COUNT, Flag.CONTENTS: Topic.WHICH}
_RELATIONS = {Link.IN: Relation.INSIDE, Link.ON: Relation.ONTOP}
_OBJECTS = Selector((ANY_OBJECT,))


def claims_in(
    markup: Markup, things: Things, verbs: Verbs, *moods: Mood
) -> Iterator[tuple[Topic, Claim]]:
    for span in markup.of(Sort.THING):
        if span.mood in moods:
            topic = next((t for flag, t in _TOPICS.items() if flag in span.flags), Topic.WHETHER)
            for thing in things[span]:
                yield from ((topic, c) for c in _claims(span, thing, markup, things, verbs))


def _claims(span: Span, thing: Thing, markup: Markup, things: Things, verbs: Verbs) -> list[Claim]:
    negated = Flag.NOT in span.flags or Which.NONE in thing.which
    if span.flags & {Flag.CONTENTS, Flag.EMPTY}:
        return [Claim(_OBJECTS, thing.selector(), negated=(Flag.EMPTY in span.flags) != negated)]
    states = [state for flag, state in _STATES.items() if flag in span.flags]
    for verb in span.linked(Link.DOES):
        if (state := verbs.state(verb)) is None:
            problem = f'The robot cannot tell whether a thing is "{markup.text(verb)}".'
            raise NotUnderstoodError(problem, impossible=True)
        states.append(state)
    places = things.linked(span, *PLACINGS)
    if not (places or states or Flag.WHERE in span.flags):  # Where it is, is what is claimed.
        places = things.linked(span, Link.FROM)
        others = [(kind, other) for kind, other in thing.related if kind is not From]
        thing = replace(thing, related=others)
    if places and set(states) & {State.TURNED_ON, State.TURNED_OFF, State.OPEN, State.CLOSED}:
        thing.related.append((From, places[0]))  # "Is the lamp on in the hall?" says which lamp.
    every = Which.ALL in thing.which and not thing.which & {Which.INDEFINITE, Which.NONE}
    claim = Claim(
        thing.selector(),
        places[0].selector() if places else None,
        negated=negated,
        at_least=thing.count or 1,
        every=every and bool(thing.which & {Which.DEFINITE} or "all" in things.phrases[span].said),
    )
    return [replace(claim, state=state) for state in states] or [claim]


def reports_in(markup: Markup, things: Things, verbs: Verbs) -> Iterator[ReportedFact]:
    stated = [span for span in markup.of(Sort.THING) if span.mood is Mood.FACT]
    for span in stated:
        for thing in things[span]:
            report = ReportedFact(thing.selector(), negated=Flag.NOT in span.flags)
            for link, place in span.links:
                for where in things[place] if link in PLACINGS else ():
                    yield replace(report, where=where.selector(), relation=_RELATIONS.get(link))
            yield from (replace(report, state=s) for f, s in _STATES.items() if f in span.flags)
            for state in filter(None, map(verbs.state, span.linked(Link.DOES))):
                yield replace(report, state=state)
    for verb in markup.of(Sort.VERB):
        said = set(markup.words[verb.start : verb.end])
        ends = [t.selector() for s in markup.linking(Link.DOES, to=verb) for t in things[s]]
        if ends and said & (lexicon.BLOCKED | lexicon.PASSABLE) and not verbs.state(verb):
            negated = any(Flag.NOT in span.flags for span in stated)
            passable = bool(said & lexicon.PASSABLE) != negated
            yield ReportedFact(ends[0], next(iter(ends[1:]), None), passable=passable)
