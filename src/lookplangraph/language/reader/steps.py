"""From the steps that an instruction names to what must hold at the end."""

import re
from collections.abc import Iterator

from lookplangraph.language.draft import (
    STORAGE,
    SURFACE,
    Draft,
    Except,
    Near,
    NotUnderstoodError,
)
from lookplangraph.language.lexicon import treatments
from lookplangraph.language.reader.markup import PLACINGS, WANTS, Flag, Link, Markup, Mention, Tag
from lookplangraph.language.reader.staging import Step, removal, staged_goal
from lookplangraph.language.reader.things import Thing, Things, is_kind_of
from lookplangraph.scene.classes import is_a
from lookplangraph.scene.goals import From, Predicate
from lookplangraph.scene.goals.selection import ANY_OBJECT
from lookplangraph.scene.node import State

_WANTS: dict[Flag, Predicate | State] = {
    Flag.VISIT: Predicate.NEAR,
    Flag.HOLD: Predicate.HOLDING,
    Flag.OPEN: State.OPEN,
    Flag.CLEAN: State.CLEAN,
    Flag.HOT: State.HOT,
    Flag.COLD: State.COLD,
    Flag.CLOSED: State.CLOSED,
    Flag.USE: State.TURNED_ON,
    Flag.TURNED_ON: State.TURNED_ON,
    Flag.TURNED_OFF: State.TURNED_OFF,
    Flag.DELIVER: Predicate.DELIVERED,
}
"""In the order in which they are done, where one mention has several."""
_IMPLIED_PLACES = {Flag.AWAY: STORAGE, Flag.DISCARD: "trash_can"}
_QUESTION = re.compile(
    r"(?!is there|is it (?:possible|ok)|are you able|(?:how|what) about|see if you)"
    r"(?:is|are|was|were|did|does|which|what|who|how|(?:check|see|tell me) (?:if|whether))"
    r" [^.,;:?!]+[.?]?"
)
"""One clause that asks for an answer. Read as a request, "is the oven on" would turn it on."""


def draft_from(markup: Markup, it: str | None = None) -> Draft:
    told = markup.told
    if Tag.UNDOABLE in markup.tags and not told:
        verb = markup.words[markup.tags.index(Tag.UNDOABLE)]
        raise NotUnderstoodError(
            f'No action of the robot\'s can "{verb[:40]}". It can fetch and place things, open, '
            "close and switch them, and heat, cool or wash them in an appliance.",
            impossible=True,
        )
    if _QUESTION.fullmatch(" ".join(markup.words)):
        raise NotUnderstoodError("That is a question, not something to do.")
    things = Things(markup, it)
    steps = [step for m, stage in _in_order(markup) for step in _steps(m, stage, markup, things)]
    if not told:
        _check_placed(markup, things, steps)
    _spare(markup, things, steps)
    _place_by_company(steps)
    if told:
        placed = {step.thing for step in steps if step.targets}
        steps = [s for s in steps if s.want is not Predicate.HOLDING or s.thing not in placed]
    steps = _without_waypoints(steps, told)
    if told:
        steps = list(_by_appliance(steps))
    steps = [s for at, s in enumerate(steps) if not _is_means(at, steps, told)] or steps[-1:]
    if not steps:
        raise NotUnderstoodError(
            "That asks for nothing that the robot understands. Say what to fetch, move, open, "
            "close, switch, heat, cool or wash."
        )
    return Draft(staged_goal(steps, told), told)


def _in_order(markup: Markup) -> list[tuple[Mention, int]]:
    """Each mention with its stage, in the order of doing."""
    staged = [
        (m, -1 if Flag.FIRST in m.flags else markup.tags[: m.start].count(Tag.THEN))
        for m in markup.mentions
    ]
    return sorted(staged, key=lambda pair: pair[1])


def _steps(mention: Mention, stage: int, markup: Markup, things: Things) -> Iterator[Step]:
    for thing in things[mention]:
        for flag, want in _WANTS.items():
            if flag in mention.flags:
                yield Step(thing, want, stage)
        for appliance in (t for other in mention.linked(Link.USING) for t in things[other]):
            if mention.flags & set(_treatments(appliance)):
                yield Step(thing, Predicate.INSIDE, stage, (appliance,))
        if Flag.EMPTY in mention.flags:
            holder, thing = thing, Thing((ANY_OBJECT,), {Flag.ALL}, related=[(From, thing)])
            yield Step(thing, Predicate.AT, stage, (holder,), negated=True)
        placings = [(link, other) for link, other in mention.links if link in PLACINGS]
        if placings:
            link, target = placings[-1]
            ways = {link for link, other in placings if other in (target, *target.linked(Link.OR))}
            targets = [t for other in (*target.linked(Link.OR), target) for t in things[other]]
            want = Predicate(link) if len(ways) == 1 else Predicate.AT
            if targets := [t for t in targets if t is not thing]:
                yield Step(thing, want, stage, tuple(targets))
        elif beside := [(Near, t) for other in mention.linked(Link.BESIDE) for t in things[other]]:
            yield Step(thing, Predicate.AT, stage, (Thing((SURFACE,), related=list(beside)),))
        elif Flag.RELEASE in mention.flags:
            yield Step(thing, Predicate.HOLDING, stage, negated=True)
        else:
            for flag in _IMPLIED_PLACES.keys() & mention.flags:
                yield Step(thing, Predicate.AT, stage, (Thing((_IMPLIED_PLACES[flag],)),))
        for place in (t for other in mention.linked(Link.NOT_AT) for t in things[other]):
            yield Step(thing, Predicate.AT, stage, (place,), negated=True)


def _spare(markup: Markup, things: Things, steps: list[Step]) -> None:
    """What is to be left alone is no part of any group that is handled."""
    spared = [t for m in markup.mentions if Flag.LEAVE in m.flags for t in things[m]]
    for thing in {step.thing for step in steps}:
        others = [other for other in spared if other is not thing]
        if not thing.count and any(is_kind_of(other, thing) for other in others):
            thing.flags.add(Flag.ALL)
        if thing.many:
            thing.related += [(Except, other) for other in others]


def _check_placed(markup: Markup, things: Things, steps: list[Step]) -> None:
    """To do the rest and leave out "put the book…" would be to claim more than was done."""
    involved = {thing for step in steps for thing in (step.thing, *step.targets)}
    for mention in markup.mentions:
        verb = markup.words[max(0, mention.start - 2) : mention.start][:1]
        unused = things[mention] and involved.isdisjoint(things[mention])
        if verb == ["put"] and unused and not mention.flags & WANTS:
            raise NotUnderstoodError(f'It is not clear where to put "{markup.text(mention)[:60]}".')


def _place_by_company(steps: list[Step]) -> None:
    """Where one has just gone, or taken a thing, tells which lamp or table is meant next."""
    visited: list[Thing] = []
    for at, step in enumerate(steps):
        if step.want is Predicate.NEAR:
            goes_on = at > 0 and steps[at - 1].want is Predicate.NEAR
            visited = [*visited, step.thing] if goes_on else [step.thing]
        elif not (step.thing.many and step.moves):
            for thing in (step.thing, *step.targets):
                thing.related += [(Near, place) for place in visited if place is not thing]
        for earlier in steps[:at]:
            if earlier.want is Predicate.AT and step.undoes(earlier):
                for target in step.targets:
                    target.related.append((Near, earlier.targets[0]))


def _without_waypoints(steps: list[Step], told: bool) -> list[Step]:
    """Drop what a later step undoes, unless it was asked for its own sake."""
    kept: list[Step] = []
    emptied: set[Thing] = set()
    for at, step in enumerate(steps):
        undoing = [later for later in steps[at + 1 :] if later.undoes(step)]
        if not undoing or (step.targets and undoing[0].negated):
            kept.append(step)
        elif step.targets and step.targets == undoing[-1].targets:
            continue
        elif step.targets and (states := _treatments(step.targets[0])):
            kept += [Step(step.thing, state, step.stage) for state in states]
            emptied.add(step.targets[0])
        elif not told and _is_an_end(step, undoing[0], steps):
            kept.append(step)
    if told:
        kept = [step for step in kept if not _switches_back(step, steps)]
    emptied -= {target for step in kept for target in step.targets}
    return [step for step in kept if step.thing not in emptied or step.want is not State.TURNED_ON]


def _switches_back(step: Step, steps: list[Step]) -> bool:
    return step.want is State.TURNED_OFF and any(map(step.undoes, steps[: steps.index(step)]))


def _is_an_end(step: Step, undoing: Step, steps: list[Step]) -> bool:
    if isinstance(step.want, State):
        return not _is_used(step.thing, steps)
    return step.want in (Predicate.INSIDE, Predicate.ONTOP) and undoing.stage > step.stage


def _by_appliance(steps: list[Step]) -> Iterator[Step]:
    """An account that says to wash something, and loads a washer, asks that the washer be run."""
    loaded = [target for step in steps for target in step.targets]
    for step in steps:
        appliance = next((thing for thing in loaded if step.want in _treatments(thing)), None)
        if appliance is None:
            yield step
        elif step.want is not State.COLD:
            yield Step(appliance, State.TURNED_ON, step.stage)


def _treatments(appliance: Thing) -> list[State]:
    return treatments(appliance.names[0])


def _is_used(holder: Thing, steps: list[Step]) -> bool:
    """Whether something is put into it or taken from it."""
    return any(holder in s.targets or (From, holder) in s.thing.related for s in steps if s.moves)


def _is_means(at: int, steps: list[Step], told: bool) -> bool:
    """Whether a step is a going, an opening or a picking up that only serves another."""
    step, after = steps[at], steps[at + 1 :]
    others = [s for s in steps if s is not step and s.want is not Predicate.NEAR]
    if step.want is Predicate.NEAR:
        return bool(after or (told and others))
    if step.want is State.OPEN:
        return _is_used(step.thing, after) or (told and bool(others))
    if step.want is not Predicate.HOLDING or removal(step):
        return False
    if not told:
        own = step.thing.many and any(s.thing is step.thing for s in after)
        return own or any(s.targets and s.thing is not step.thing for s in after)
    minor = (State.OPEN, State.CLOSED, Predicate.HOLDING)
    ends = [s for s in others if s.want not in minor and not _is_lighting(s)]
    rivals = [s for s in (*ends, *after) if s in ends or s.want is Predicate.HOLDING]
    return step.negated or any(s.thing is not step.thing for s in rivals)


def _is_lighting(step: Step) -> bool:
    return step.want is State.TURNED_ON and is_a(step.thing.names[0], "light")
