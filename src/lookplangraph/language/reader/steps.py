"""The steps that a sentence asks for, and how they are written as a goal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from lookplangraph.language.drafts import all_of, in_turn
from lookplangraph.language.reader.coreference import Entity
from lookplangraph.language.reader.markup import Flag
from lookplangraph.language.reader.noun_phrases import Determiner
from lookplangraph.scene.goals import (
    Amount,
    Fact,
    For,
    ForPairs,
    From,
    Goal,
    Not,
    Or,
    Predicate,
    Term,
)
from lookplangraph.scene.node import State

_TALLEST_STACK = 12
"""Each thing of a stack gets a name of its own, and the planner's search grows with them."""
_EASILY_UNDONE = (State.OPEN, State.TURNED_ON, Predicate.HOLDING)
"""The robot would undo these as it tidies up, so the last stage of a goal repeats them."""


@dataclass(frozen=True, eq=False)
class RequestedStep:
    """One thing that the speaker wants to become true of one entity."""

    subject: Entity
    want: Predicate | State
    stage: int
    """How many times "then" came before it."""
    targets: tuple[Entity, ...] = ()
    """Where the subject is to go. If there are several, any of them will do."""
    negated: bool = False
    seconds: float | None = None

    @property
    def moves(self) -> bool:
        """Whether it changes where its subject is."""
        return isinstance(self.want, Predicate) and self.want is not Predicate.NEAR

    @property
    def cleared_places(self) -> list[Entity]:
        """One hand cannot hold several things, so to take them from a place is to clear it."""
        return self.subject.sources() if self.subject.many else []

    def undoes(self, earlier: "RequestedStep") -> bool:
        """Whether what an earlier step achieved is no longer true after this one."""
        if self.subject is not earlier.subject or earlier.negated:
            return False
        if isinstance(self.want, State):
            return earlier.want is self.want.opposite
        return self.moves and earlier.moves and not (self.negated and earlier.targets)


def goal_of(steps: list[RequestedStep], told: bool) -> Goal:
    """The goal that some steps add up to."""
    stages = _stages(steps, told)
    repeated = []
    for position, step in enumerate(steps):
        is_undone = any(later.undoes(step) for later in steps[position + 1 :])
        if step.want in _EASILY_UNDONE and not is_undone and step not in stages[-1]:
            repeated.append(step)
    stages[-1] = repeated + stages[-1]
    held = {step.subject for step in stages[-1] if _is_picking_up(step)}
    goals = []
    for stage in stages:
        goals.append(all_of([_goal_of_step(step, hand_is_full=len(held) > 1) for step in stage]))
    return in_turn(goals)


def _stages(steps: list[RequestedStep], told: bool) -> list[list[RequestedStep]]:
    """Divide the steps where their order matters.

    That is where one undoes another, and at a "then" between steps about different things. For
    steps about the same thing, such as washing it and putting it away, the planner finds the order.
    """
    stages: list[list[RequestedStep]] = [[]]
    for _, group in groupby(steps, key=lambda step: step.stage):
        new = list(group)
        if stages[-1] and not told and _involved(new).isdisjoint(_involved(stages[-1])):
            stages.append([])
        for step in new:
            if any(step.undoes(earlier) for earlier in stages[-1]):
                stages.append([])
            stages[-1].append(step)
    return stages


def _involved(steps: list[RequestedStep]) -> set[Entity]:
    entities: set[Entity] = set()
    for step in steps:
        entities.update([step.subject, *step.targets])
    return entities


def _is_picking_up(step: RequestedStep) -> bool:
    return step.want is Predicate.HOLDING and not step.negated


def _goal_of_step(step: RequestedStep, hand_is_full: bool) -> Goal:
    subject = step.subject.term()
    if _is_picking_up(step):
        if step.cleared_places:
            return _removal(subject, Predicate.AT, step.cleared_places[:1])
        if hand_is_full or step.subject.many:
            return Fact(Predicate.DELIVERED, (subject,))
    if step.want is Predicate.NEAR:
        subject = Term(subject.selector)
    if not step.targets:
        fact = Fact(step.want, (subject,), step.seconds)
        return Not(fact) if step.negated else fact
    if step.negated:
        return _removal(subject, step.want, step.targets)
    options = tuple(_placement(step, subject, target) for target in step.targets)
    return options[0] if len(options) == 1 else Or(options)


def _removal(subject: Term, relation: Predicate | State, places: Sequence[Entity]) -> Goal:
    """The goal that some things are in none of some places."""

    def not_in(things: Term, place: Entity) -> Goal:
        return Not(Fact(relation, (things, Term(place.selector(), Amount.ANY))))

    if subject.amount is Amount.AT_LEAST and subject.count > 1:
        # "Take two bags out of the car" is not met merely because fewer than two are in it.
        filters = dict.fromkeys([*subject.selector.filters, From(places[0].selector())])
        from_there = replace(subject.selector, filters=tuple(filters))
        return For(replace(subject, selector=from_there), not_in(Term(from_there), places[0]))
    return all_of([not_in(subject, place) for place in places])


def _placement(step: RequestedStep, subject: Term, target: Entity) -> Goal:
    """The goal that some things are in or on one target, or shared out over several."""
    place = target.selector()
    if Flag.OWN in target.flags:  # "each spoon in its own bowl"
        fact = Fact(step.want, (Term(subject.selector), Term(place)))
        return ForPairs(subject.selector, place, fact)
    if Determiner.EACH in target.determiners:  # "an apple in each bowl"
        if subject.amount in (Amount.THE, Amount.ALL):
            subject = Term(subject.selector, Amount.AT_LEAST)
        return Fact(step.want, (subject, Term(place, Amount.EACH)))
    if Flag.STACK in step.subject.flags and 1 < subject.count <= _TALLEST_STACK:
        pile = [Term(replace(subject.selector, tag=level + 1)) for level in range(subject.count)]
        levels = pairwise([Term(place), *pile])
        return all_of([Fact(Predicate.ONTOP, (upper, lower)) for lower, upper in levels])
    return Fact(step.want, (subject, Term(place, Amount.ANY if target.many else Amount.THE)))
