"""From the spans that give orders to a request: first its steps, then what must hold at the end."""

from collections.abc import Iterator
from dataclasses import replace

from lookplangraph.knowledge.enumerations import State, Verb
from lookplangraph.language.drafts import SPEAKER, STORAGE, SURFACE, Except, Near
from lookplangraph.language.lexicon import USES
from lookplangraph.language.quantities import quantities
from lookplangraph.language.reader.bans import bans_in
from lookplangraph.language.reader.coreference import Thing, Things, is_kind_of
from lookplangraph.language.reader.markup import (
    PLACINGS,
    Flag,
    Link,
    Markup,
    Mood,
    Sort,
    Span,
    Utterance,
)
from lookplangraph.language.reader.noun_phrases import Which
from lookplangraph.language.reader.simplification import ends_of
from lookplangraph.language.reader.steps import Step, staged_goal
from lookplangraph.language.reader.verbs import Verbs
from lookplangraph.language.readings import Ban, NotUnderstoodError, Request
from lookplangraph.scene.goals import From, Predicate
from lookplangraph.scene.goals.selection import ANY_OBJECT
from lookplangraph.scene.names import words

_WANTS: dict[Flag, Predicate | State] = {
    Flag.VISIT: Predicate.NEAR,
    Flag.FIND: Predicate.NEAR,
    Flag.HOLD: Predicate.HOLDING,
    Flag.OPEN: State.OPEN,
    Flag.CLEAN: State.CLEAN,
    Flag.HOT: State.HOT,
    Flag.COLD: State.COLD,
    Flag.CLOSE: State.CLOSED,
    Flag.ON: State.TURNED_ON,
    Flag.OFF: State.TURNED_OFF,
    Flag.BRING: Predicate.DELIVERED,
}
"""In the order in which they are done, where one span has several."""
_WAYS = {Link.IN: Predicate.INSIDE, Link.ON: Predicate.ONTOP, Link.TO: Predicate.AT}
_IMPLIED_PLACES = {Flag.AWAY: STORAGE, Flag.BIN: "trash_can"}
_TIMED = (State.HOT, State.CLEAN, State.TURNED_ON)


def request_from(markup: Markup, things: Things, verbs: Verbs, mood: Mood) -> Request | None:
    """What the spans in one mood ask for, if anything."""
    told = markup.kind is Utterance.TOLD
    ordered = [(span, stage) for span, stage in _in_order(markup) if verbs.mood_of(span) is mood]
    steps, skipped, beyond = list[Step](), list[str](), list[str]()
    for span, stage in ordered:
        if span.sort is not Sort.VERB:
            steps += _steps(span, stage, things, told)
        elif own := verbs.steps(span, stage):
            steps += own
        elif told and markup.words[span.start] in USES:
            used = [t for other in markup.linking(Link.DOES, to=span) for t in things[other]]
            steps += [Step(thing, State.TURNED_ON, stage) for thing in used]
        elif told:
            skipped.append(f'"{markup.text(span)}"')
        else:
            beyond.append(verbs.quoted(span))
    _spare(markup, things, steps)
    steps = _timed(ends_of(steps, told), markup)
    if beyond and (mood is not Mood.ORDER or markup.kind is Utterance.IF or not steps):
        raise NotUnderstoodError(verbs.cannot(beyond[0]), impossible=True)
    if not steps:
        return None
    bans = [*bans_in(markup, things, verbs), *_appliances(ordered, things), *verbs.machines]
    remarks = [f"Skipped: {', '.join(skipped)}."] if skipped else []
    goal = staged_goal(steps, told)
    return Request(
        goal, tuple(bans), told=told, sure=verbs.sure, remarks=tuple(remarks), beyond=tuple(beyond)
    )


def _in_order(markup: Markup) -> list[tuple[Span, int]]:
    """Each span with its stage, in the order of doing."""
    breaks = [span.start for span in markup.of(Sort.THEN)]
    staged = [
        (span, -1 if Flag.FIRST in span.flags else sum(at < span.start for at in breaks))
        for span in markup.of(Sort.THING, Sort.NEED, Sort.VERB)
    ]
    return sorted(staged, key=lambda pair: pair[1])


def _steps(span: Span, stage: int, things: Things, told: bool) -> Iterator[Step]:
    for thing in things[span]:
        yield from (Step(thing, want, stage) for flag, want in _WANTS.items() if flag in span.flags)
        if Flag.USE in span.flags and told:
            yield Step(thing, State.TURNED_ON, stage)
        if Flag.EMPTY in span.flags:
            holder, thing = thing, Thing((ANY_OBJECT,), {Which.ALL}, related=[(From, thing)])
            if not span.linked(*PLACINGS):
                yield Step(thing, Predicate.AT, stage, (holder,), negated=True)
        yield from _placements(span, thing, stage, things, told)
        for place in things.linked(span, Link.OUT):
            if Which.NONE in thing.which:  # For no mug to be in the sink, all must be out of it.
                thing.which.add(Which.ALL)
            yield Step(thing, Predicate.AT, stage, (place,), negated=True)


def _placements(span: Span, thing: Thing, stage: int, things: Things, told: bool) -> Iterator[Step]:
    placings = [(link, other) for link, other in span.links if link in PLACINGS]
    if placings:
        link, target = placings[-1]
        targets = [t for t in (*things.linked(target, Link.OR), *things[target]) if t is not thing]
        if any(t.names == (SPEAKER,) for t in targets):
            yield Step(thing, Predicate.DELIVERED, stage)
        elif targets:
            yield Step(thing, _WAYS[link], stage, tuple(dict.fromkeys(targets)))
        elif not told:
            raise NotUnderstoodError(f"It is not clear where the {words(thing.names[0])} is to go.")
    elif beside := things.linked(span, Link.BESIDE):
        spot = Thing((SURFACE,), related=[(Near, other) for other in beside])
        yield Step(thing, Predicate.AT, stage, (spot,))
    elif Flag.DROP in span.flags:
        yield Step(thing, Predicate.HOLDING, stage, negated=True)
    else:
        for flag in sorted(_IMPLIED_PLACES.keys() & span.flags):
            yield Step(thing, Predicate.AT, stage, (Thing((_IMPLIED_PLACES[flag],)),))


def _appliances(ordered: list[tuple[Span, int]], things: Things) -> Iterator[Ban]:
    """To heat a thing in the microwave is to heat it in nothing else."""
    for span, _ in ordered:
        verb = Verb.CLOSE if Flag.COLD in span.flags else Verb.TURN_ON
        if span.flags & {Flag.HOT, Flag.COLD, Flag.CLEAN}:
            for appliance in things.linked(span, Link.USING):
                yield Ban((verb,), appliance.selector(), sparing=True)


def _spare(markup: Markup, things: Things, steps: list[Step]) -> None:
    """What is to be left alone is no part of any group that is handled."""
    places = {target for step in steps for target in step.targets}
    forbidden = (t for span in markup.spans if span.mood is Mood.NO for t in things[span])
    spared = [thing for thing in forbidden if thing not in places]
    for thing in {step.thing for step in steps}:
        others = [other for other in spared if other is not thing]
        if not thing.count and any(is_kind_of(other, thing) for other in others):
            thing.which.add(Which.ALL)
        if thing.many:
            thing.related += [(Except, other) for other in others]


def _timed(steps: list[Step], markup: Markup) -> list[Step]:
    """The steps, with a time that was said on the one that runs an appliance."""
    if markup.kind is Utterance.TOLD or not (steps and (spans := markup.of(Sort.FOR))):
        return steps
    said = quantities(markup.words[spans[0].start : spans[0].end])
    times = [quantity.size for quantity in said if quantity.dimension == "time"]
    timed = [step for step in steps if step.want in _TIMED]
    if not times:  # "for a bit"
        return steps
    if len(spans) > 1 or not timed:
        problem = f'The robot cannot keep to "{markup.text(spans[-1])}". It can time one appliance.'
        raise NotUnderstoodError(problem, impossible=True)
    return [replace(step, seconds=sum(times)) if step is timed[0] else step for step in steps]
