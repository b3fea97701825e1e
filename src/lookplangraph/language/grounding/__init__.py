"""Grounding matches the names of a draft to the nodes of a scene. Start at `ground`.

Each name goes through the usual steps of entity linking:

1. `finder.py` generates the candidates, and scores them. A score rests on the class that the name
   gives (`name_fit.py`), on its other words (`qualifiers.py`) and, where the map's own words are
   not enough, on the matcher (`matcher_scores.py`).
2. `disambiguation.py` picks among the candidates, given what the goal does with the name
   (`roles.py`), or else raises a question for the user (`questions.py`).
3. `selectors.py` writes the choice down in the goal language.

`goals.py` rebuilds the draft's goal from those selectors.
"""

import math
from dataclasses import replace

from lookplangraph.errors import InputError
from lookplangraph.language.grounding.disambiguation import Answers, Disambiguator
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.goals import DraftGoalGrounder, without_empty_facts
from lookplangraph.language.grounding.questions import AmbiguityError, as_said
from lookplangraph.language.grounding.roles import ABILITY_TO, Role
from lookplangraph.language.grounding.selectors import shortest_selector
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
from lookplangraph.scene.goals import Goal, Selector, facts_of, matching, selectors
from lookplangraph.scene.node import Ability, Node
from lookplangraph.scene.resolver import ANY_OBJECT, resolve
from lookplangraph.scene.skills import Skill


def ground(draft: Reading, finder: CandidateFinder, answers: Answers | None = None) -> Reading:
    """The reading in the scene's names, or the doubt that stands in its way.

    A doubt about a name is a question. Its answer joins `answers`, and grounding starts again.
    """
    answers = answers or {}
    try:
        return _ReadingGrounder(finder, answers).ground(draft)
    except NotUnderstoodError as error:
        return Doubt(str(error), error.impossible)
    except AmbiguityError as error:
        said = error.said
        return error.as_question(lambda nodes: ground(draft, finder, {**answers, said: nodes}))


class _ReadingGrounder:
    """Grounds each part of one draft: its requests, bans, claims and reported facts."""

    def __init__(self, finder: CandidateFinder, answers: Answers) -> None:
        self._finder = finder
        self._scene = finder.scene
        self._answers = answers
        self._outside_a_goal = Disambiguator(None, finder, answers, told=False)

    def ground(self, draft: Reading) -> Reading:
        match draft:
            case Request():
                return self._request(draft)
            case Conditional(claims, then, otherwise):
                claims = tuple(self._claim(claim, is_question=False) for claim in claims)
                then = then and self._request(then)
                otherwise = otherwise and self._request(otherwise)
                return Conditional(claims, then, otherwise)
            case Inquiry(points, look):
                grounded = [(topic, self._claim(each, is_question=True)) for topic, each in points]
                return Inquiry(tuple(grounded), look)
            case Statement(reports):
                return Statement(tuple(map(self._reported_fact, reports)))
            case Prohibition(bans):
                return Prohibition(tuple(map(self._ban, bans)))
        return draft

    def _request(self, draft: Request) -> Request:
        drafted_goal = without_empty_facts(draft.goal, self._finder, draft.told)
        names = Disambiguator(drafted_goal, self._finder, self._answers, draft.told)
        goal = DraftGoalGrounder(names, self._finder).ground(drafted_goal)
        remarks = list(draft.remarks)
        bans: list[Ban] = []
        if draft.told:
            kept = facts_of(drafted_goal)
            for fact in facts_of(draft.goal):
                if fact not in kept:
                    remarks.append(f'Skipped the step about "{as_said(fact.terms[0].selector)}".')
        else:
            for ban in draft.bans:
                grounded = self._other_machines(ban, goal) if ban.sparing else self._ban(ban)
                if grounded:
                    bans.append(grounded)
        return replace(
            draft,
            goal=goal,
            bans=tuple(bans),
            remarks=tuple(dict.fromkeys(remarks + names.remarks)),
            naming=math.prod(names.chances.values()),
            passed_over=names.passed_over,
            learned=names.learned,
        )

    def _ban(self, ban: Ban) -> Ban:
        if ban.thing is None:
            return ban
        try:
            return replace(ban, thing=self._forbidden_thing(ban.thing))
        except (AmbiguityError, NotUnderstoodError):
            if not self._is_a_name_in_rules(ban):
                raise
            return replace(ban, thing=Selector(ban.thing.names))

    def _is_a_name_in_rules(self, ban: Ban) -> bool:
        """Whether a typed rule would understand the words, as it does "metal"."""
        try:
            return bool(ban.said and resolve(ban.said, self._scene))
        except InputError:
            return False

    def _forbidden_thing(self, said: Selector) -> Selector:
        thing = self._outside_a_goal.choose(said, Role(group=True))
        may_turn_up = all(map(self._scene.domain.classes.may_turn_up, thing.names))
        if not matching(thing, self._scene) and not may_turn_up:
            raise NotUnderstoodError(f'The map has no "{as_said(said)}" to keep away from.')
        return thing

    def _other_machines(self, ban: Ban, goal: Goal) -> Ban | None:
        """A ban on the other machines that could do what the named one is to do."""
        assert ban.thing is not None
        named = matching(self._outside_a_goal.choose(ban.thing, Role(group=True)), self._scene)
        able = self._able_to_do_the_same(named, self._scene.domain.skills[ban.verbs[0]])
        if not able:
            problem = f'I cannot do that with "{as_said(ban.thing)}".'
            raise NotUnderstoodError(problem, impossible=True)
        needed = set(named)
        for selector in selectors(goal):
            needed.update(matching(selector, self._scene))
        others = [node.id for node in able if node not in needed]
        return replace(ban, thing=shortest_selector(others, self._scene)) if others else None

    def _able_to_do_the_same(self, machines: list[Node], skill: Skill) -> list[Node]:
        """The nodes that could take the place of some machines in a skill, themselves included."""
        if skill.by_hand:
            abilities: set[Ability] = set()
            for machine in machines:
                treatments = self._scene.domain.treatments_of(machine.can)
                abilities.update(treatment.ability for treatment in treatments)
            return [node for node in self._scene if node.can & abilities]
        able: list[Node] = []
        for parameter in skill.takes:
            fitting = self._scene.fitting(parameter)
            if not set(machines).isdisjoint(fitting):
                able += fitting
        return able

    def _claim(self, claim: Claim, is_question: bool) -> Claim:
        """A question is answered for all that a name fits. A condition must be about one thing."""
        role = Role(group=True)
        if claim.state in ABILITY_TO:
            is_about_many = is_question or claim.every or claim.at_least > 1
            role = Role(needs=frozenset([ABILITY_TO[claim.state]]), group=is_about_many)
        subject = claim.subject
        if subject.names != (ANY_OBJECT,):
            subject = self._outside_a_goal.choose(subject, role)
        return replace(claim, subject=subject, within=self._holder_in_claim(claim.within))

    def _holder_in_claim(self, said: Selector | None) -> Selector | None:
        """One may ask what is in a thing that holds nothing on the map, as nuts are in a cake."""
        try:
            return self._holder(said)
        except NotUnderstoodError:
            return said and self._outside_a_goal.choose(said, Role())

    def _reported_fact(self, report: ReportedFact) -> ReportedFact:
        subject = self._outside_a_goal.choose(report.subject, Role())
        return replace(report, subject=subject, where=self._holder(report.where))

    def _holder(self, said: Selector | None) -> Selector | None:
        return said and self._outside_a_goal.choose(said, Role(destination=True))
