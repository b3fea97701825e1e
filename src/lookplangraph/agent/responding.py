"""Does what a reading calls for: acts, looks and answers, keeps a fact or a rule, or declines."""

from collections.abc import Generator, Sequence
from dataclasses import replace

from lookplangraph.agent import answering, noting, undoing
from lookplangraph.errors import InputError
from lookplangraph.language.readings import (
    Conditional,
    Doubt,
    Inquiry,
    Prohibition,
    Reading,
    Remark,
    Request,
    Statement,
    Undo,
)
from lookplangraph.language.wording import claim_in_words
from lookplangraph.planners.base import Briefing, Feedback, Outcome, Planner, Question, Stop
from lookplangraph.planners.goal import GoalPlanner, Lookout
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import And, Fact, Goal, Term, Then, matching
from lookplangraph.scene.node import Node

Steps = Generator[Action, Feedback | None, Stop]


class Responder(Planner):
    """Plans nothing itself. It hands each look and each goal to the goal planner, in turn."""

    correction = GoalPlanner.correction

    def __init__(self, briefing: Briefing, reading: Reading) -> None:
        super().__init__(briefing)
        self._before: dict[str, Node] = {}
        self._steps = self._respond(reading)

    def decide(self, feedback: Feedback | None) -> Action | Stop:
        try:
            return self._steps.send(feedback)
        except StopIteration as end:
            stop: Stop = end.value
            return stop

    def _respond(self, reading: Reading) -> Steps:
        match reading:
            case Request():
                return (yield from self._carry_out(reading))
            case Conditional():
                return (yield from self._branch(reading))
            case Inquiry():
                return (yield from self._answer(reading))
            case Undo():
                undone = undoing.request_to_undo(self.briefing.talk, self.memory.scene)
                return (yield from self._respond(undone))
            case Statement(reports):
                return noting.keep_facts(reports, self.briefing)
            case Prohibition():
                return noting.keep_rules(reading, self.briefing)
            case Remark(message):
                return Stop(Outcome.NOTED, message)
            case Doubt(message, impossible, options):
                outcome = Outcome.IMPOSSIBLE if impossible else Outcome.UNCLEAR
                return Stop(
                    outcome, message, question=Question(message, options) if options else None
                )

    def _carry_out(self, request: Request) -> Steps:
        scene, standing = self.memory.scene, self.memory.scene.rules
        try:
            for rule in noting.rules_for(request.bans, scene):
                scene.rules = scene.rules.adding(rule)
            self.goal = request.goal
            for remark in request.remarks:
                self.briefing.note(remark)
            if unmapped := self._to_find_first(request.goal):
                search = yield from self._follow(Lookout(self.briefing, unmapped))
                if search.outcome is not Outcome.DONE:
                    return replace(search, message=f"{search.message} Nothing was moved.")
            briefing = replace(self.briefing, goal=request.goal)
            stop = yield from self._follow(GoalPlanner(briefing, spoken=True))
        except InputError as error:
            return Stop(Outcome.UNCLEAR, noting.as_sentence(error))
        finally:
            scene.rules = standing
        found = (
            answering.what_was_found(request.goal, self.memory)
            if stop.outcome is Outcome.DONE
            else []
        )
        return replace(stop, message=" ".join([stop.message, *found, *request.remarks]))

    def _to_find_first(self, goal: Goal) -> list[Term]:
        """What the map has too few of, where other things would be moved before that showed."""
        scene = self.memory.scene
        terms = list(dict.fromkeys(term for fact in _required(goal) for term in fact.terms))
        subjects = {fact.terms[0] for fact in _required(goal)}
        if sum(term.count for term in subjects) < 2:
            return []
        lacking = (t for t in terms if len(matching(t.selector, scene)) < t.count)
        return [Term(term.selector) if term.universal else term for term in lacking]

    def _branch(self, reading: Conditional) -> Steps:
        look = yield from self._follow(Lookout(self.briefing, answering.to_look_at(reading.claims)))
        verdicts = [answering.observed(claim, self.memory, look) for claim in reading.claims]
        condition = " and ".join(map(claim_in_words, reading.claims))
        if None in verdicts and False not in verdicts:
            why = "" if look.outcome is Outcome.DONE else f" {look.message}"
            return Stop(Outcome.IMPOSSIBLE, f"The robot could not see whether {condition}.{why}")
        seen = " ".join(answering.how_it_stands(claim, self.memory) for claim in reading.claims)
        if (branch := reading.then if all(verdicts) else reading.otherwise) is None:
            return Stop(Outcome.NOTED, f"{seen} So nothing was done.")
        stop = yield from self._carry_out(branch)
        return replace(stop, message=f"{seen} {stop.message}")

    def _answer(self, inquiry: Inquiry) -> Steps:
        look = None
        if inquiry.look:
            terms = answering.to_look_at([claim for _, claim in inquiry.points], every=True)
            look = yield from self._follow(Lookout(self.briefing, terms))
            if look.outcome not in (Outcome.DONE, Outcome.NOT_FOUND):
                return look
        answer = answering.answer(inquiry, self.memory, self.briefing.talk, look)
        return Stop(Outcome.ANSWERED, answer, answer=answer)

    def _follow(self, planner: Planner) -> Steps:
        """Pass a planner's decisions on until it stops."""
        feedback = None
        while True:
            decision = planner.decide(feedback)
            self.plan, self.wanted = planner.plan, planner.wanted
            if isinstance(decision, Stop):
                return decision
            if planner.goal and decision.verb.manipulates and self.briefing.talk:
                self.briefing.talk.before = self._before
                for node_id in decision.nodes:
                    self._before.setdefault(node_id, self.memory.scene[node_id])
            feedback = yield decision


def _required(goal: Goal) -> Sequence[Fact]:
    """The facts that must hold whichever way a goal is met."""
    if isinstance(goal, And | Then):
        return [fact for part in goal.parts for fact in _required(part)]
    return [goal] if isinstance(goal, Fact) else []
