"""Does what a reading calls for, whether `Agent.run` or a session has had the sentence read.

`settle` deals with the readings that memory alone can settle, and a `Dispatcher` with those that
need the robot. The goal planner is only ever given goals, so for a condition or a question a
`LookOnlyPlanner` first goes to see.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from lookplangraph.agent import questions
from lookplangraph.agent.intent import with_named_appliance
from lookplangraph.agent.loop import Loop
from lookplangraph.agent.statements import record_statement
from lookplangraph.errors import InputError
from lookplangraph.language.prohibitions import rules_for, rules_in
from lookplangraph.language.readings import (
    Conditional,
    Doubt,
    Inquiry,
    Prohibition,
    Reading,
    Remark,
    Request,
    Statement,
    Stocktaking,
)
from lookplangraph.language.wording import claim_in_words
from lookplangraph.memory import Memory
from lookplangraph.planners.base import Briefing, Outcome, Planner, Question, Stop
from lookplangraph.planners.goal import GoalPlanner, LookOnlyPlanner
from lookplangraph.planners.stocktaking import Stocktaker
from lookplangraph.scene import wording
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.goals import And, Fact, Goal, Term, Then, matching
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.rules import Rule

NOTHING_TO_UNDO = "There is nothing to undo."

KeepRules = Callable[[Sequence[Rule]], str]
"""Stores some rules, and returns the words that open the reply, such as "From now on"."""


def needs_robot(reading: Reading) -> bool:
    """Whether a reading calls for moving or looking. Memory alone settles any other."""
    if isinstance(reading, Inquiry):
        return reading.look
    return isinstance(reading, Request | Conditional | Stocktaking)


def settle(
    reading: Reading, sentence: str, memory: Memory, *, keep_rules: KeepRules | None = None
) -> Stop:
    """Return the reply to a reading that needs no robot. A statement is taken into `memory`.

    A prohibition's rules are given to `keep_rules`. Without that, they are only shown.
    """
    match reading:
        case Inquiry():
            return _answered(questions.answer(reading, memory, look=None))
        case Statement():
            return record_statement(reading, memory)
        case Prohibition():
            return _settle_prohibition(reading, sentence, memory.scene, keep_rules)
        case Remark(message):
            return Stop(Outcome.NOTED, message)
        case Doubt(message, impossible, options):
            outcome = Outcome.IMPOSSIBLE if impossible else Outcome.UNCLEAR
            question = Question(message, options) if options else None
            return Stop(outcome, message, question=question)
    return Stop(Outcome.UNCLEAR, NOTHING_TO_UNDO)  # Only a session has a history to undo.


def _settle_prohibition(
    prohibition: Prohibition, sentence: str, scene: Scene, keep_rules: KeepRules | None
) -> Stop:
    try:
        rules = rules_in(prohibition, sentence, scene)
    except InputError as error:
        return Stop(Outcome.UNCLEAR, str(error))
    opening = keep_rules(rules) if keep_rules else "Nothing was done. To keep it, give it as a rule"
    shown = " ".join(rule.shown(scene) for rule in rules)
    return Stop(Outcome.NOTED, f"{opening}: {shown}")


@dataclass
class Dispatcher:
    """Turns one reading into the runs of the loop that it needs, each with a suitable planner."""

    briefing: Briefing
    loop: Loop
    planner: type[Planner]
    """The agent's own planner. If it cannot plan for a goal, the goal planner stands in."""
    max_steps: int
    add_task_rules: Callable[[Sequence[Rule]], None]
    """Puts rules in force until the task has ended, and things have been put right."""

    def follow(self, reading: Reading) -> Stop:
        """Do all that the reading calls for, and say how it ended."""
        match reading:
            case Request():
                return self._carry_out(reading)
            case Conditional():
                return self._follow_conditional(reading)
            case Inquiry(look=True):
                return self._look_and_answer(reading)
            case Stocktaking(spots):
                stocktaker = Stocktaker(self.briefing, spots)
                return self.loop.run(stocktaker, stocktaker.max_steps)
            case Statement():
                self.briefing.note("That is a statement.")
        return settle(reading, self.briefing.instruction, self.briefing.memory)

    def _carry_out(self, request: Request) -> Stop:
        memory = self.briefing.memory
        try:
            bans = list(rules_for(request.bans, memory.scene))
            lower(request.goal)  # A goal that cannot be planned for is refused before any move.
        except InputError as error:
            return Stop(Outcome.UNCLEAR, wording.sentence(str(error)))
        self.add_task_rules(bans)
        goal = with_named_appliance(request.goal, self.briefing.instruction, memory.scene)
        self.loop.announce(goal)
        for remark in request.remarks:
            self.briefing.note(remark)
        stop = self._reach_goal(goal)
        sentences = [stop.message]
        if stop.outcome is Outcome.DONE:
            sentences += questions.describe_what_was_found(request.goal, memory)
        return replace(stop, message=" ".join([*sentences, *request.remarks]))

    def _reach_goal(self, goal: Goal) -> Stop:
        if unmapped := self._terms_to_find_first(goal):
            search = self._look_at(unmapped)
            if search.outcome is not Outcome.DONE:
                return replace(search, message=f"{search.message} Nothing was moved.")
        briefing = replace(self.briefing, goal=goal, spoken=True)
        if issubclass(self.planner, GoalPlanner):
            return self.loop.run(self.planner(briefing), self.max_steps)
        return self.loop.run(GoalPlanner(briefing), GoalPlanner.max_steps)

    def _terms_to_find_first(self, goal: Goal) -> list[Term]:
        """List what a goal needs and memory has too few of, so that a task is not left half done.

        If only one thing is to be moved, the planner's own search for it comes first anyway.
        """
        facts = _required_facts(goal)
        terms = dict.fromkeys(chain.from_iterable(fact.terms for fact in facts))
        subjects = {fact.terms[0] for fact in facts}
        has_one_subject = sum(term.count for term in subjects) < 2
        lacking = []
        for term in terms:
            if has_one_subject and term in subjects:
                continue
            if len(matching(term.selector, self.briefing.memory.scene)) < term.count:
                lacking.append(Term(term.selector) if term.universal else term)
        return lacking

    def _follow_conditional(self, reading: Conditional) -> Stop:
        """Go and see whether the condition holds, and carry out the branch that applies."""
        memory = self.briefing.memory
        look = self._look_at(questions.terms_to_look_at(reading.claims))
        verdicts = [questions.verdict_from_look(claim, memory, look) for claim in reading.claims]
        if None in verdicts and False not in verdicts:
            clauses = [claim_in_words(claim, memory.scene) for claim in reading.claims]
            why = "" if look.outcome is Outcome.DONE else f" {look.message}"
            message = f"I could not see whether {' and '.join(clauses)}.{why}"
            return Stop(Outcome.IMPOSSIBLE, message)
        seen = " ".join(questions.describe_situation(claim, memory) for claim in reading.claims)
        branch = reading.then if all(verdicts) else reading.otherwise
        if branch is None:
            return Stop(Outcome.NOTED, f"{seen} So nothing was done.")
        stop = self._carry_out(branch)
        return replace(stop, message=f"{seen} {stop.message}")

    def _look_and_answer(self, inquiry: Inquiry) -> Stop:
        claims = [claim for _, claim in inquiry.points]
        look = self._look_at(questions.terms_to_look_at(claims, every=True))
        if look.outcome not in (Outcome.DONE, Outcome.NOT_FOUND):
            return look
        return _answered(questions.answer(inquiry, self.briefing.memory, look))

    def _look_at(self, terms: Sequence[Term]) -> Stop:
        return self.loop.run(LookOnlyPlanner(self.briefing, terms), self.max_steps)


def _answered(answer: str) -> Stop:
    return Stop(Outcome.ANSWERED, answer, answer=answer)


def _required_facts(goal: Goal) -> list[Fact]:
    """List the facts that must hold whichever way a goal is met."""
    if isinstance(goal, Fact):
        return [goal]
    facts = []
    if isinstance(goal, And | Then):
        for part in goal.parts:
            facts += _required_facts(part)
    return facts
