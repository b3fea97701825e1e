"""Turns the spans of a markup that give orders into a request.

The orders are first listed as steps. `simplification.py` drops the steps that only serve others,
and `steps.py` writes those that are left as a goal.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from lookplangraph.knowledge.words import class_name
from lookplangraph.language.drafts import STORAGE, SURFACE, Except, Near
from lookplangraph.language.lexicon import USES
from lookplangraph.language.quantities import quantities
from lookplangraph.language.reader.bans import bans_in
from lookplangraph.language.reader.coreference import Entities, Entity
from lookplangraph.language.reader.markup import (
    PLACINGS,
    TREATING,
    Flag,
    Link,
    Markup,
    Mood,
    Sort,
    Span,
    Utterance,
)
from lookplangraph.language.reader.noun_phrases import Determiner
from lookplangraph.language.reader.simplification import essential_steps
from lookplangraph.language.reader.steps import RequestedStep, goal_of
from lookplangraph.language.reader.verbs import SiteVerbs
from lookplangraph.language.readings import Ban, NotUnderstoodError, Request
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.formulas.tree import TIMED
from lookplangraph.scene.goals import From, Predicate
from lookplangraph.scene.names import words
from lookplangraph.scene.node import State
from lookplangraph.scene.resolver import ANY_OBJECT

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
"""What each flag asks for, in the order in which these are done where one span has several."""
_RELATIONS = {Link.IN: Predicate.INSIDE, Link.ON: Predicate.ONTOP, Link.TO: Predicate.AT}
_IMPLIED_PLACES = {Flag.AWAY: STORAGE, Flag.BIN: "trash_can"}


def request_from(
    markup: Markup, entities: Entities, verbs: SiteVerbs, mood: Mood
) -> Request | None:
    """What the spans in one mood ask for, if anything."""
    told = markup.kind is Utterance.TOLD
    orders = [(span, stage) for span, stage in _in_order(markup) if verbs.mood_of(span) is mood]
    steps: list[RequestedStep] = []
    unknown_verbs: list[Span] = []
    for span, stage in orders:
        if span.sort is not Sort.VERB:
            steps += _steps_of(span, stage, entities, told)
        elif verb_steps := verbs.steps(span, stage):
            steps += verb_steps
        elif told and markup.words[span.start] in USES:
            devices = entities.of(markup.linking(Link.DOES, to=span))
            steps += [RequestedStep(device, State.TURNED_ON, stage) for device in devices]
        else:
            unknown_verbs.append(span)
    _except_what_is_forbidden(steps, markup, entities)
    steps = _with_duration(essential_steps(steps, told, entities.domain), markup)

    remarks: tuple[str, ...] = ()
    beyond: tuple[str, ...] = ()
    if unknown_verbs and told:
        skipped = ", ".join(f'"{markup.text(span)}"' for span in unknown_verbs)
        remarks = (f"Skipped: {skipped}.",)
    elif unknown_verbs:
        beyond = tuple(map(verbs.quoted, unknown_verbs))
        if not steps or markup.kind is Utterance.IF or mood is not Mood.ORDER:
            raise NotUnderstoodError(verbs.refusal(beyond[0]), impossible=True)
    if not steps:
        return None
    bans = bans_in(markup, entities, verbs)
    for span, _ in orders:
        bans += _appliance_bans(span, entities)
    bans += verbs.machine_bans
    goal = goal_of(steps, told)
    return Request(goal, tuple(bans), told=told, sure=verbs.sure, remarks=remarks, beyond=beyond)


def _in_order(markup: Markup) -> list[tuple[Span, int]]:
    """Each span with its stage, in the order of doing. Each "then" begins a new stage."""
    staged = []
    for span in markup.of(Sort.THING, Sort.NEED, Sort.VERB):
        stage = sum(then.start < span.start for then in markup.of(Sort.THEN))
        staged.append((span, -1 if Flag.FIRST in span.flags else stage))
    return sorted(staged, key=lambda pair: pair[1])


def _steps_of(span: Span, stage: int, entities: Entities, told: bool) -> Iterator[RequestedStep]:
    for entity in entities[span]:
        for flag, want in _WANTS.items():
            if flag in span.flags:
                yield RequestedStep(entity, want, stage)
        if Flag.USE in span.flags and told:
            yield RequestedStep(entity, State.TURNED_ON, stage)
        moved = entity
        if Flag.EMPTY in span.flags:  # What moves is all that it holds.
            moved = Entity((ANY_OBJECT,), {Determiner.ALL}, related=[(From, entity)])
            if not span.linked(*PLACINGS):
                yield RequestedStep(moved, Predicate.AT, stage, (entity,), negated=True)
        yield from _placements(moved, span, stage, entities, told)
        for place in entities.linked(span, Link.OUT):
            if Determiner.NONE in moved.determiners:  # For no mug to be in it, all must be out.
                moved.determiners.add(Determiner.ALL)
            yield RequestedStep(moved, Predicate.AT, stage, (place,), negated=True)


def _placements(
    entity: Entity, span: Span, stage: int, entities: Entities, told: bool
) -> Iterator[RequestedStep]:
    """The steps that put an entity where a span says, or where it implies."""
    placings = [(link, other) for link, other in span.links if link in PLACINGS]
    if placings:
        link, destination = placings[-1]
        alternatives = entities.of([*destination.linked(Link.OR), destination])
        targets = tuple(target for target in alternatives if target is not entity)
        if any(target.is_speaker for target in targets):
            yield RequestedStep(entity, Predicate.DELIVERED, stage)
        elif targets:
            yield RequestedStep(entity, _RELATIONS[link], stage, targets)
        elif not told:
            name = words(entity.names[0])
            raise NotUnderstoodError(f"It is not clear where the {name} is to go.")
    elif neighbours := entities.linked(span, Link.BESIDE):
        spot = Entity((SURFACE,), related=[(Near, other) for other in neighbours])
        yield RequestedStep(entity, Predicate.AT, stage, (spot,))
    elif Flag.DROP in span.flags:
        yield RequestedStep(entity, Predicate.HOLDING, stage, negated=True)
    else:
        for flag, place in _IMPLIED_PLACES.items():
            if flag in span.flags:
                yield RequestedStep(entity, Predicate.AT, stage, (Entity((place,)),))


def _appliance_bans(span: Span, entities: Entities) -> list[Ban]:
    """To heat a thing in the microwave is to heat it in nothing else."""
    if not span.flags & TREATING:
        return []
    verb = Verb.CLOSE if Flag.COLD in span.flags else Verb.TURN_ON
    appliances = entities.linked(span, Link.USING)
    return [Ban((verb,), appliance.selector(), sparing=True) for appliance in appliances]


def _except_what_is_forbidden(
    steps: list[RequestedStep], markup: Markup, entities: Entities
) -> None:
    """In "put the fruit away, but don't touch the banana", the banana is no part of the fruit."""
    destinations = set(chain.from_iterable(step.targets for step in steps))
    forbidden = entities.of(span for span in markup.spans if span.mood is Mood.NO)
    is_a = entities.domain.classes.is_a
    for entity in {step.subject for step in steps}:
        spared = [other for other in forbidden if other is not entity and other not in destinations]
        for other in spared:
            is_member = is_a(class_name(other.names[0]), entity.names[0])
            if is_member and other.names != entity.names and not entity.count:
                entity.determiners.add(Determiner.ALL)
        if entity.many:
            entity.related += [(Except, other) for other in spared]


def _with_duration(steps: list[RequestedStep], markup: Markup) -> list[RequestedStep]:
    """The steps, with a duration that was said put on the one that runs an appliance."""
    durations = markup.of(Sort.FOR)
    if markup.kind is Utterance.TOLD or not steps or not durations:
        return steps
    said = quantities(markup.words_of(durations[0]))
    seconds = [quantity.size for quantity in said if quantity.dimension == "time"]
    if not seconds:  # "for a bit"
        return steps
    timed = [step for step in steps if step.want in TIMED]
    if len(durations) > 1 or not timed:
        problem = f'I cannot keep to "{markup.text(durations[-1])}". I can time one appliance.'
        raise NotUnderstoodError(problem, impossible=True)
    return [replace(step, seconds=sum(seconds)) if step is timed[0] else step for step in steps]
