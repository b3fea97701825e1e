"""Does what a reading calls for: acts, looks and answers, takes in a fact, or declines.

The goal planner gets only goals. A condition or a question first sends a `LookOnlyPlanner` to see.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from lookplangraph.agent import questions, statements
from lookplangraph.agent.intent import Intent
from lookplangraph.agent.loop import Loop
from lookplangraph.errors import InputError
from lookplangraph.language.prohibitions import rules_for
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
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.goals import And, Fact, Goal, Term, Then, matching
from lookplangraph.scene.rules import Rule

NOTHING_TO_UNDO = "There is nothing to undo."


def needs_robot(reading: Reading) -> bool:
    """Whether a reading calls for moving or looking. Memory alone settles any other."""
    if isinstance(reading, Inquiry):
        return reading.look
    return isinstance(reading, Request | Conditional | Stocktaking)


def settle(reading: Reading, sentence: str, memory: Memory) -> Stop:
    """The reply to a reading that needs no robot. A statement is taken into `memory`."""
    match reading:
        case Inquiry():
            answer = questions.answer(reading, memory, look=None)
            return Stop(Outcome.ANSWERED, answer, answer=answer)
        case Statement(reports):
            return statements.keep_facts(reports, memory)
        case Prohibition():
            return statements.show_rules(reading, sentence, memory.scene)
        case Remark(message):
            return Stop(Outcome.NOTED, message)
        case Doubt(message, impossible, options):
            outcome = Outcome.IMPOSSIBLE if impossible else Outcome.UNCLEAR
            return Stop(outcome, message, question=Question(message, options) if options else None)
    return Stop(Outcome.UNCLEAR, NOTHING_TO_UNDO)


@dataclass
class Dispatcher:
    """Turns one reading into runs of the loop."""

    briefing: Briefing
    loop: Loop
    planner: type[Planner]
    """The agent's own. If it cannot plan for a goal, the goal planner stands in."""
    max_steps: int
    bind: Callable[[Sequence[Rule]], None]
    """Puts rules in force until the task has ended, and things have been put right."""

    def follow(self, reading: Reading) -> Stop:
        """Do all that the reading calls for, and say how it ended."""
        match reading:
            case Request():
                return self._carry_out(reading)
            case Conditional():
                return self._branch(reading)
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
            return Stop(Outcome.UNCLEAR, statements.as_sentence(error))
        self.bind(bans)
        goal = Intent(memory, self.briefing.instruction).spelt_out(request.goal)
        stop = self._pursue(replace(request, goal=goal))
        is_done = stop.outcome is Outcome.DONE
        found = questions.what_was_found(request.goal, memory) if is_done else []
        return replace(stop, message=" ".join([stop.message, *found, *request.remarks]))

    def _pursue(self, request: Request) -> Stop:
        self.loop.announce(request.goal)
        for remark in request.remarks:
            self.briefing.note(remark)
        if unmapped := self._to_find_first(request.goal):
            search = self._look_at(unmapped)
            if search.outcome is not Outcome.DONE:
                return replace(search, message=f"{search.message} Nothing was moved.")
        briefing = replace(self.briefing, goal=request.goal, spoken=True)
        if issubclass(self.planner, GoalPlanner):
            return self.loop.run(self.planner(briefing), self.max_steps)
        return self.loop.run(GoalPlanner(briefing), GoalPlanner.max_steps)

    def _to_find_first(self, goal: Goal) -> list[Term]:
        """What the map has too few of, where other things would be moved before that showed."""
        scene = self.briefing.memory.scene
        terms = list(dict.fromkeys(term for fact in _required(goal) for term in fact.terms))
        subjects = {fact.terms[0] for fact in _required(goal)}
        if sum(term.count for term in subjects) < 2:
            terms = [term for term in terms if term not in subjects]
        lacking = (t for t in terms if len(matching(t.selector, scene)) < t.count)
        return [Term(term.selector) if term.universal else term for term in lacking]

    def _branch(self, reading: Conditional) -> Stop:
        memory = self.briefing.memory
        look = self._look_at(questions.to_look_at(reading.claims))
        verdicts = [questions.observed(claim, memory, look) for claim in reading.claims]
        condition = " and ".join(claim_in_words(claim, memory.scene) for claim in reading.claims)
        if None in verdicts and False not in verdicts:
            why = "" if look.outcome is Outcome.DONE else f" {look.message}"
            return Stop(Outcome.IMPOSSIBLE, f"The robot could not see whether {condition}.{why}")
        seen = " ".join(questions.how_it_stands(claim, memory) for claim in reading.claims)
        branch = reading.then if all(verdicts) else reading.otherwise
        if branch is None:
            return Stop(Outcome.NOTED, f"{seen} So nothing was done.")
        stop = self._carry_out(branch)
        return replace(stop, message=f"{seen} {stop.message}")

    def _look_and_answer(self, inquiry: Inquiry) -> Stop:
        claims = [claim for _, claim in inquiry.points]
        look = self._look_at(questions.to_look_at(claims, every=True))
        if look.outcome not in (Outcome.DONE, Outcome.NOT_FOUND):
            return look
        answer = questions.answer(inquiry, self.briefing.memory, look)
        return Stop(Outcome.ANSWERED, answer, answer=answer)

    def _look_at(self, terms: Sequence[Term]) -> Stop:
        return self.loop.run(LookOnlyPlanner(self.briefing, terms), self.max_steps)


def _required(goal: Goal) -> Sequence[Fact]:
    """The facts that must hold whichever way a goal is met."""
    if isinstance(goal, And | Then):
        return [fact for part in goal.parts for fact in _required(part)]
    return [goal] if isinstance(goal, Fact) else []
