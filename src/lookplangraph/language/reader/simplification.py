"""Drops the steps of a request that only serve others, so that the planner may find its own way.

"Go to the kitchen, open the fridge and put the milk in" asks only that the milk be in the fridge.
A narrative (`told`) lists every movement, so more of its steps are dropped than of an order's.
"""

from itertools import chain

from lookplangraph.language.drafts import Near
from lookplangraph.language.reader.coreference import Entity
from lookplangraph.language.reader.steps import RequestedStep
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.goals import Predicate
from lookplangraph.scene.node import State

_MINOR = (State.OPEN, State.CLOSED, Predicate.HOLDING)
"""In a narrative, such a step is seldom the point."""


def essential_steps(steps: list[RequestedStep], told: bool, domain: Domain) -> list[RequestedStep]:
    """The steps that were asked for their own sake. The others may help to describe entities."""
    _add_landmarks(steps)
    if told:
        steps = _without_carrying(steps)
    steps = _without_waypoints(steps, told, domain)
    steps = _as_appliance_runs(steps, domain) if told else _as_treatments(steps, domain)
    ends = [step for step in steps if not _is_means(step, steps, told, domain)]
    return ends or steps[-1:]


def _add_landmarks(steps: list[RequestedStep]) -> None:
    """Where one has just gone, or taken a thing, tells which lamp or table is meant next."""
    visited: list[Entity] = []
    for position, step in enumerate(steps):
        if step.want is Predicate.NEAR:
            if position == 0 or steps[position - 1].want is not Predicate.NEAR:
                visited = []
            visited.append(step.subject)
        elif not (step.subject.many and step.moves):
            for entity in (step.subject, *step.targets):
                entity.related += [(Near, place) for place in visited if place is not entity]
        for earlier in steps[:position]:
            if earlier.want is Predicate.AT and step.undoes(earlier):
                for target in step.targets:
                    target.related.append((Near, earlier.targets[0]))


def _without_carrying(steps: list[RequestedStep]) -> list[RequestedStep]:
    """Drop the picking up of what is then put somewhere."""
    placed = {step.subject for step in steps if step.targets}
    return [
        step for step in steps if not (step.want is Predicate.HOLDING and step.subject in placed)
    ]


def _without_waypoints(
    steps: list[RequestedStep], told: bool, domain: Domain
) -> list[RequestedStep]:
    """Drop what a later step undoes. A stay in an appliance becomes the state that it gives."""
    kept: list[RequestedStep] = []
    emptied: set[Entity] = set()
    for position, step in enumerate(steps):
        undoing = [later for later in steps[position + 1 :] if later.undoes(step)]
        if not undoing or (step.targets and undoing[0].negated):
            kept.append(step)
        elif step.targets and step.targets == undoing[-1].targets:
            continue
        elif step.targets and (states := _states_given_by(step.targets[0], domain)):
            kept += [RequestedStep(step.subject, state, step.stage) for state in states]
            emptied.add(step.targets[0])
        elif not told and _is_wanted_meanwhile(step, undoing[0], steps):
            kept.append(step)
    if told:
        kept = [step for step in kept if not _switches_back_off(step, steps)]
    for step in kept:
        emptied.difference_update(step.targets)
    return [step for step in kept if not (step.want is State.TURNED_ON and step.subject in emptied)]


def _switches_back_off(step: RequestedStep, steps: list[RequestedStep]) -> bool:
    return step.want is State.TURNED_OFF and any(map(step.undoes, steps[: steps.index(step)]))


def _is_wanted_meanwhile(
    step: RequestedStep, undoing: RequestedStep, steps: list[RequestedStep]
) -> bool:
    """Whether a step that is undone later was still asked for: "open it, then close it"."""
    if isinstance(step.want, State):
        return not _is_loaded_or_emptied(step.subject, steps)
    return step.want in (Predicate.INSIDE, Predicate.ONTOP) and undoing.stage > step.stage


def _as_appliance_runs(steps: list[RequestedStep], domain: Domain) -> list[RequestedStep]:
    """A narrative that says to wash something, and loads a washer, asks that the washer be run."""
    loaded = list(chain.from_iterable(step.targets for step in steps))
    result = []
    for step in steps:
        appliances = [each for each in loaded if step.want in _states_given_by(each, domain)]
        if not appliances:
            result.append(step)
        elif step.want is not State.COLD:  # A fridge needs no starting.
            result.append(RequestedStep(appliances[0], State.TURNED_ON, step.stage))
    return result


def _as_treatments(steps: list[RequestedStep], domain: Domain) -> list[RequestedStep]:
    """To load a washer and start it is to have its load washed, and not to leave it on."""
    result = []
    for step in steps:
        appliance = step.subject
        load = [
            other.subject for other in steps if appliance in other.targets and not other.negated
        ]
        states = [each for each in _states_given_by(appliance, domain) if each is not State.COLD]
        if step.want is State.TURNED_ON and load and len(states) == 1:
            result += [RequestedStep(entity, states[0], step.stage) for entity in load]
        else:
            result.append(step)
    return result


def _states_given_by(appliance: Entity, domain: Domain) -> list[State]:
    """The states that an appliance of this name gives to what is in it."""
    abilities = domain.classes.abilities(appliance.names[0])
    return [treatment.state for treatment in domain.treatments_of(abilities)]


def _is_loaded_or_emptied(holder: Entity, steps: list[RequestedStep]) -> bool:
    moves = [step for step in steps if step.moves]
    return any(holder in step.targets or holder in step.subject.sources() for step in moves)


def _is_means(step: RequestedStep, steps: list[RequestedStep], told: bool, domain: Domain) -> bool:
    """Whether a step is a going, an opening or a picking up that only serves another step."""
    later = steps[steps.index(step) + 1 :]
    other_acts = [each for each in steps if each is not step and each.want is not Predicate.NEAR]
    if step.want is Predicate.NEAR:
        if told:
            return bool(later or other_acts)
        is_tour = all(each.want is Predicate.NEAR and each.stage > step.stage for each in later)
        return not is_tour
    if step.want is State.OPEN:
        return _is_loaded_or_emptied(step.subject, later) or (told and bool(other_acts))
    if step.want is not Predicate.HOLDING or step.cleared_places:
        return False
    if told:
        # Holding a thing is the point only if nothing else is, as in looking at it under a lamp.
        rivals = [each for each in other_acts if _is_major(each, domain)]
        rivals += [each for each in later if each.want is Predicate.HOLDING]
        return step.negated or any(each.subject is not step.subject for each in rivals)
    if step.subject.many and any(each.subject is step.subject for each in later):
        return True
    return any(each.targets and each.subject is not step.subject for each in later)


def _is_major(step: RequestedStep, domain: Domain) -> bool:
    is_light = domain.classes.is_a(step.subject.names[0], "light")
    return step.want not in _MINOR and not (step.want is State.TURNED_ON and is_light)
