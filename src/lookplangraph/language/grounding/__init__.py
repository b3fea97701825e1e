"""Matches a draft's words to a scene's nodes, and accounts for each word. Start at `ground`."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lookplangraph.knowledge.enumerations import Ability
from lookplangraph.language.confirmation import DECLINED, NONE_OF_THESE
from lookplangraph.language.drafts import SERVING, STORAGE, facts_of
from lookplangraph.language.grounding.candidates import Role
from lookplangraph.language.grounding.disambiguation import Answers, Referents
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.goals import Grounding, meaningful
from lookplangraph.language.grounding.questions import AmbiguityError, TieError, spoken
from lookplangraph.language.grounding.roles import ABILITY_TO
from lookplangraph.language.grounding.selectors import plainly
from lookplangraph.language.readings import (
    Ban,
    Claim,
    Conditional,
    Doubt,
    Inquiry,
    NotUnderstoodError,
    Prohibition,
    Reading,
    ReportedFact,
    Request,
    Statement,
)
from lookplangraph.scene.goals import Goal, matching, selectors
from lookplangraph.scene.goals.selection import ANY_OBJECT
from lookplangraph.scene.node import Kind, Node

LOOK_FOR_IT = "another: look for it"
_TREATING = {Ability.HEAT, Ability.COOL, Ability.WASH}


def ground(draft: Reading, finder: CandidateFinder, answers: Answers | None = None) -> Reading:
    """The reading in the scene's names, or the doubt that stands in its way."""
    answers = answers or {}
    try:
        return _Scope(finder, answers).reading(draft)
    except NotUnderstoodError as error:
        return Doubt(str(error), error.impossible)
    except AmbiguityError as error:
        said = error.said
        return _question(error, lambda nodes: ground(draft, finder, {**answers, said: nodes}))


def _question(error: AmbiguityError, reading_for: Callable[[list[Node]], Reading]) -> Doubt:
    said, options = error.said, dict(error.options)
    offered = [node for nodes in options.values() for node in nodes]

    def settle(option: str) -> Reading:
        return reading_for(options[option]) if option in options else DECLINED

    if isinstance(error, TieError):
        return Doubt(str(error), False, tuple(options), settle, partial(reading_for, offered))
    is_named = SERVING not in said.filters and not said.names[0].startswith(STORAGE)
    if is_named and all(node.kind is Kind.OBJECT for node in offered):
        options[LOOK_FOR_IT] = []
    return Doubt(str(error), options=(*options, NONE_OF_THESE), settle=settle)


class _Scope:
    def __init__(self, finder: CandidateFinder, answers: Answers) -> None:
        self._finder, self._scene, self._answers = finder, finder.scene, answers
        self._apart = Referents(None, finder, answers, told=False)
        """Chooses for the names that are no part of a goal."""

    def reading(self, draft: Reading) -> Reading:
        match draft:
            case Request():
                return self._request(draft)
            case Conditional(claims, then, otherwise):
                branches = (branch and self._request(branch) for branch in (then, otherwise))
                return Conditional(tuple(self._claim(c, asked=False) for c in claims), *branches)
            case Inquiry(points, look):
                return Inquiry(tuple((t, self._claim(c, asked=True)) for t, c in points), look)
            case Statement(reports):
                return Statement(tuple(map(self._report, reports)))
            case Prohibition(bans):
                return Prohibition(tuple(map(self._ban, bans)))
        return draft

    def _request(self, draft: Request) -> Request:
        drafted = meaningful(draft.goal, self._finder, draft.told)
        referents = Referents(drafted, self._finder, self._answers, draft.told)
        goal = Grounding(referents, self._finder).goal(drafted)
        bans = [
            self._all_but(ban, goal) if ban.sparing else self._ban(ban)
            for ban in draft.bans
            if not draft.told
        ]
        dropped = [f for f in facts_of(draft.goal) if draft.told and f not in facts_of(drafted)]
        skipped = [f'Skipped the step about "{spoken(f.terms[0].selector)}".' for f in dropped]
        remarks = dict.fromkeys([*draft.remarks, *skipped, *referents.remarks])
        return replace(
            draft,
            goal=goal,
            bans=tuple(filter(None, bans)),
            remarks=tuple(remarks),
            naming=math.prod(referents.chances.values()),
            passed_over=referents.passed_over,
            learned=referents.learned,
        )

    def _ban(self, ban: Ban) -> Ban:
        if ban.thing is None:
            return ban
        thing = self._apart.choose(ban.thing, Role(group=True))
        may_turn_up = all(map(self._scene.domain.classes.may_turn_up, thing.names))
        if not matching(thing, self._scene) and not may_turn_up:
            raise NotUnderstoodError(f'The map has no "{spoken(ban.thing)}" to keep away from.')
        return replace(ban, thing=thing)

    def _all_but(self, ban: Ban, goal: Goal) -> Ban | None:
        """A ban on the other machines that could do what the named one is to do."""
        assert ban.thing is not None
        named = matching(self._apart.choose(ban.thing, Role(group=True)), self._scene)
        skill = self._scene.domain.skills[ban.verbs[0]]
        if not skill.by_hand:
            fitting = [self._scene.fitting(parameter) for parameter in skill.takes]
            rivals = [node for nodes in fitting if set(named) & set(nodes) for node in nodes]
        else:
            can = _TREATING & {ability for node in named for ability in node.can}
            rivals = [node for node in self._scene if node.can & can]
        if not rivals:
            raise NotUnderstoodError(f'The robot cannot do that with "{spoken(ban.thing)}".', True)
        needed = {node for said in selectors(goal) for node in matching(said, self._scene)}
        others = [node.id for node in rivals if node not in named and node not in needed]
        return replace(ban, thing=plainly(others, self._finder)) if others else None

    def _claim(self, claim: Claim, asked: bool) -> Claim:
        """A question is answered for all that a name fits. A condition must be about one thing."""
        needs = frozenset([ABILITY_TO[claim.state]] if claim.state in ABILITY_TO else [])
        is_one = bool(needs) and not (asked or claim.every or claim.at_least > 1)
        is_any = claim.subject.names == (ANY_OBJECT,)
        role = Role(needs=needs, group=not is_one)
        subject = claim.subject if is_any else self._apart.choose(claim.subject, role)
        within = claim.within and self._apart.choose(claim.within, Role(destination=True))
        return replace(claim, subject=subject, within=within)

    def _report(self, report: ReportedFact) -> ReportedFact:
        subject = self._apart.choose(report.subject, Role())
        where = report.where and self._apart.choose(report.where, Role(destination=True))
        return replace(report, subject=subject, where=where)
