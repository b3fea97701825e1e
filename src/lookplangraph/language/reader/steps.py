"""A step, and the goal that the steps which matter add up to."""

from dataclasses import dataclass, replace
from itertools import groupby

from lookplangraph.knowledge.enumerations import State
from lookplangraph.language.drafts import all_of, in_turn
from lookplangraph.language.reader.coreference import Thing
from lookplangraph.language.reader.markup import Flag
from lookplangraph.language.reader.noun_phrases import Which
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

_TALLEST_STACK = 12
"""Each thing of a stack gets a name of its own, and the planner's search grows with them."""
_EASILY_UNDONE = (State.OPEN, State.TURNED_ON, Predicate.HOLDING)


@dataclass(frozen=True, eq=False)
class Step:
    thing: Thing
    want: Predicate | State
    stage: int
    targets: tuple[Thing, ...] = ()
    """Alternatives."""
    negated: bool = False
    seconds: float | None = None

    @property
    def moves(self) -> bool:
        return isinstance(self.want, Predicate) and self.want is not Predicate.NEAR

    def undoes(self, earlier: "Step") -> bool:
        if self.thing is not earlier.thing or earlier.negated:
            return False
        if isinstance(self.want, State):
            return earlier.want is self.want.opposite
        return self.moves and earlier.moves and (not self.negated or not earlier.targets)


def removal(step: Step) -> list[Thing]:
    """One hand cannot hold several things, so to take them from somewhere is to clear them off."""
    return [t for kind, t in step.thing.related if kind is From] if step.thing.many else []


def staged_goal(steps: list[Step], told: bool) -> Goal:
    """A "then" is kept between steps about different things, and where one undoes another."""
    stages: list[list[Step]] = [[]]
    for _, group in groupby(steps, key=lambda step: step.stage):
        new = list(group)
        if stages[-1] and not told and not _involved(new) & _involved(stages[-1]):
            stages.append([])
        for step in new:
            if any(step.undoes(earlier) for earlier in stages[-1]):
                stages.append([])
            stages[-1].append(step)
    lasting = [
        step
        for at, step in enumerate(steps)
        if step.want in _EASILY_UNDONE and not any(s.undoes(step) for s in steps[at + 1 :])
    ]
    stages[-1] = [*(step for step in lasting if step not in stages[-1]), *stages[-1]]
    held = {s.thing for s in stages[-1] if s.want is Predicate.HOLDING and not s.negated}
    return in_turn([all_of([_goal(step, len(held) > 1) for step in stage]) for stage in stages])


def _involved(steps: list[Step]) -> set[Thing]:
    return {thing for step in steps for thing in (step.thing, *step.targets)}


def _goal(step: Step, hand_is_short: bool) -> Goal:
    subject = step.thing.term()
    if step.want is Predicate.HOLDING and not step.negated:
        if sources := removal(step):
            return _goal(
                replace(step, want=Predicate.AT, targets=(sources[0],), negated=True), False
            )
        if hand_is_short or step.thing.many:
            return Fact(Predicate.DELIVERED, (subject,))
    if step.want is Predicate.NEAR:
        subject = Term(subject.selector)
    if not step.targets:
        fact = Fact(step.want, (subject,), step.seconds)
        return Not(fact) if step.negated else fact
    if step.negated and subject.amount is Amount.AT_LEAST and subject.count > 1:
        # "Take two bags out of the car" is not met once fewer than two are in it.
        filters = dict.fromkeys([*subject.selector.filters, From(step.targets[0].selector())])
        held = replace(subject.selector, filters=tuple(filters))
        gone = Not(_placement(step, Term(held), step.targets[0]))
        return For(replace(subject, selector=held), gone)
    options = [_placement(step, subject, target) for target in step.targets]
    if step.negated:
        return all_of([Not(option) for option in options])
    return options[0] if len(options) == 1 else Or(tuple(options))


def _placement(step: Step, subject: Term, target: Thing) -> Goal:
    place = target.selector()
    if step.negated:
        return Fact(step.want, (subject, Term(place, Amount.ANY)))
    if Flag.OWN in target.flags:
        fact = Fact(step.want, (Term(subject.selector), Term(place)))
        return ForPairs(subject.selector, place, fact)
    if Which.EACH in target.which:
        if subject.amount in (Amount.THE, Amount.ALL):
            subject = Term(subject.selector, Amount.AT_LEAST)
        return Fact(step.want, (subject, Term(place, Amount.EACH)))
    if Flag.STACK in step.thing.flags and 1 < subject.count <= _TALLEST_STACK:
        pile = [Term(replace(subject.selector, tag=n + 1)) for n in range(subject.count)]
        below = [Term(place), *pile]
        return all_of([Fact(Predicate.ONTOP, pair) for pair in zip(pile, below, strict=False)])
    return Fact(step.want, (subject, Term(place, Amount.ANY if target.many else Amount.THE)))
