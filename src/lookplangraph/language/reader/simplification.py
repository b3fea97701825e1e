"""Drops the steps that only serve others, so that what is left is what was asked for."""

from collections.abc import Iterator

from lookplangraph.knowledge.classes import abilities, is_a
from lookplangraph.knowledge.enumerations import State
from lookplangraph.language.drafts import Near
from lookplangraph.language.reader.coreference import Thing
from lookplangraph.language.reader.steps import Step, removal
from lookplangraph.scene.domain import BUILT_IN
from lookplangraph.scene.goals import From, Predicate


def ends_of(steps: list[Step], told: bool) -> list[Step]:
    _place_by_company(steps)
    if told:
        placed = {step.thing for step in steps if step.targets}
        steps = [s for s in steps if s.want is not Predicate.HOLDING or s.thing not in placed]
    steps = _without_waypoints(steps, told)
    steps = list(_by_appliance(steps) if told else _by_result(steps))
    return [s for at, s in enumerate(steps) if not _is_means(at, steps, told)] or steps[-1:]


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


def _by_result(steps: list[Step]) -> Iterator[Step]:
    """To load a washer and start it is to have its load washed, and not to leave it on."""
    for step in steps:
        load = [other.thing for other in steps if step.thing in other.targets and not other.negated]
        states = [state for state in _treatments(step.thing) if state is not State.COLD]
        if step.want is State.TURNED_ON and load and len(states) == 1:
            yield from (Step(thing, states[0], step.stage) for thing in load)
        else:
            yield step


def _treatments(appliance: Thing) -> list[State]:
    """The states that an appliance of this name gives to what is in it."""
    can = abilities(appliance.names[0])
    return [treatment.state for treatment in BUILT_IN.treatments_of(can)]


def _is_used(holder: Thing, steps: list[Step]) -> bool:
    """Whether something is put into it or taken from it."""
    return any(holder in s.targets or (From, holder) in s.thing.related for s in steps if s.moves)


def _is_means(at: int, steps: list[Step], told: bool) -> bool:
    """Whether a step is a going, an opening or a picking up that only serves another."""
    step, after = steps[at], steps[at + 1 :]
    others = [s for s in steps if s is not step and s.want is not Predicate.NEAR]
    if step.want is Predicate.NEAR:
        goes_on_later = all(s.want is Predicate.NEAR and s.stage > step.stage for s in after)
        return bool(after or others) if told else not goes_on_later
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
