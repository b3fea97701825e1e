"""LookPlanGraph: a language model reads a short view of memory and picks one action."""

import re
from collections import Counter, defaultdict

from lookplangraph.errors import InputError
from lookplangraph.memory.view import View
from lookplangraph.models.base import Message, Reply, Request
from lookplangraph.planners.base import Briefing, Correction, Feedback, Outcome, Stop
from lookplangraph.planners.paper.options import valid_actions
from lookplangraph.planners.prompted import GIVE_UP, MAX_UNUSABLE, MODEL_GAVE_UP, PromptedPlanner
from lookplangraph.planners.prompts import dialogue, render
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.classes import kinds
from lookplangraph.scene.names import singular, slug

MAX_REPEATS = 2
"""How often one action may be chosen in one state of memory; once, if it changed nothing."""
HISTORY = 6
"""How many of the latest actions the prompt recalls."""

_DECORATION = re.compile(r"^\W*(?:(?:next )?action\W*:)?\W*|[^\w)]*$", re.IGNORECASE)


class PaperPlanner(PromptedPlanner):
    """The options are the paper's ablations."""

    choices = {
        "memory": ("text", "json"),
        "graph": ("near", "full"),
        "priors": ("on", "off"),
        "correction": ("on", "off"),
    }

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        if self.option("correction") == "off":
            self.correction = Correction.CHECK
        said = {singular(word) for word in slug(self.instruction).split("_")}
        classes = dict.fromkeys(node.cls for node in self.memory.scene.objects())
        self.wanted = [cls for cls in classes if kinds(cls) & said]
        self.opening = dialogue(
            "paper/opening.jinja", repaired=self.correction is Correction.REPAIR
        )
        self.history: list[Action] = []
        self.visited: list[str | None] = []
        self.chosen: dict[str, Counter[Action]] = defaultdict(Counter)
        """How often each action was chosen in each state of memory."""
        self.last_view = ""

    def decide(self, feedback: Feedback | None) -> Action | Stop:
        complaint = self._hear(feedback)
        view = View.of(
            self.memory, full=self.option("graph") == "full", priors=self.option("priors") == "on"
        )
        memory = view.json() if self.option("memory") == "json" else view.text()
        chosen = self.chosen[memory]
        if feedback and memory == self.last_view:
            chosen[feedback.action] = MAX_REPEATS
        self.last_view = memory
        tried = {action for action, times in chosen.items() if times >= MAX_REPEATS}
        valid = valid_actions(view, repaired=self.correction is Correction.REPAIR)
        choices = [*(str(action) for action in valid if action not in tried), Verb.DONE, GIVE_UP]
        for _ in range(MAX_UNUSABLE):
            try:
                decision = _read(self._ask(memory, complaint, choices))
            except InputError as error:
                complaint = f"Your last reply could not be used. {error}"
            else:
                if isinstance(decision, Stop):
                    return decision
                if decision not in tried:
                    chosen[decision] += 1
                    return decision
                complaint = (
                    f"You are repeating {decision}, and it did not help. Try another action."
                )
            self.briefing.note(complaint)
        return Stop(Outcome.GAVE_UP, f"{MAX_UNUSABLE} replies in a row were of no use. {complaint}")

    def _hear(self, feedback: Feedback | None) -> str:
        scene = self.memory.scene
        if (place := scene.place_of(scene.agent_at)) not in self.visited:
            self.visited.append(place)
        if feedback is None:
            return ""
        if feedback.refusal:
            return f"{feedback.action} failed. {feedback.refusal.message}"
        self.history.append(feedback.action)
        return ""

    def _ask(self, memory: str, complaint: str, choices: list[str]) -> Reply:
        prompt = render(
            "paper/step.jinja",
            memory=memory,
            history=self.history[-HISTORY:],
            visited=self.visited,
            complaint=complaint,
            instruction=self.instruction,
        )
        messages = [*self.opening, Message("user", prompt)]
        return self.model.complete(Request(messages, max_tokens=64, choices=choices))


def _read(reply: Reply) -> Action | Stop:
    """The first line of a reply that is an action, less any quotes, fences or label around it."""
    if reply.truncated:
        raise InputError("It was cut short. Reply with one action alone.")
    decisions: list[Action | Stop] = []
    problem = InputError("It held no action. Write one, like pick_up(mug_1).")
    for line in reply.text.splitlines():
        text = _DECORATION.sub("", line[:500])
        try:
            decisions.append(MODEL_GAVE_UP if slug(text) == GIVE_UP else Action.parse(text))
        except InputError as error:
            problem = error if "(" in text else problem
    if not decisions:
        raise problem
    return decisions[0]
