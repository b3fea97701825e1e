"""LookPlanGraph: a language model reads a short view of memory and picks one action."""

from lookplangraph.errors import InputError
from lookplangraph.knowledge.words import singular
from lookplangraph.memory.text_view import MemoryView
from lookplangraph.models.base import Message, Request
from lookplangraph.planners.base import Briefing, Correction, Feedback, Outcome, Stop
from lookplangraph.planners.model_driven import (
    GIVE_UP,
    MAX_UNUSABLE,
    PromptedPlanner,
    RepeatDetector,
)
from lookplangraph.planners.paper.choices import rearrangements, valid_actions
from lookplangraph.planners.paper.decisions import read_decision
from lookplangraph.planners.paper.journal import Journal
from lookplangraph.planners.templates import dialogue, render
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.names import slug

AUTHORS_TRIES, AUTHORS_DECISIONS = 3, 25
"""The paper's limits: replies for one decision, and decisions for one task."""
ACTION_TOKENS, REASONED_TOKENS = 64, 256
"""Room for an action alone, and for one with a few sentences before it."""


class PaperPlanner(PromptedPlanner):
    """The first four options are the paper's ablations."""

    choices = {
        "memory": ("text", "json"),
        "graph": ("near", "full"),
        "priors": ("on", "off"),
        "correction": ("on", "off"),
        "prompt": ("reasoned", "plain"),
        "limits": ("ours", "paper"),
    }

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self.repaired = self.option("correction") == "on"
        self.reasoned = self.option("prompt") == "reasoned"
        self.correction = Correction.REPAIR if self.repaired else Correction.CHECK
        said = {singular(word) for word in slug(self.instruction).split("_")}
        classes = dict.fromkeys(node.cls for node in self.memory.scene.objects())
        self.wanted = [cls for cls in classes if self.memory.scene.domain.classes.kinds(cls) & said]
        self.templates = "paper/" if self.reasoned else "paper/plain_"
        self.opening = dialogue(f"{self.templates}opening.jinja", repaired=self.repaired)
        self.journal = Journal(self.memory.scene)
        self.repeats = RepeatDetector()
        self.decisions = 0

    def decide(self, feedback: Feedback | None) -> Action | Stop:
        complaint = ""
        if feedback:
            self.journal.note_result(feedback, self.memory.scene)
            if feedback.refusal:
                complaint = f"{feedback.action} failed. {feedback.refusal.message}"
            if pause := self.pause_after(feedback):
                return pause
        as_authors = self.option("limits") == "paper"
        if as_authors and self.decisions == AUTHORS_DECISIONS:
            message = f"Not finished after the limit of {AUTHORS_DECISIONS} decisions."
            return Stop(Outcome.STEP_LIMIT, message)
        self.decisions += 1
        return self._consult(complaint, AUTHORS_TRIES if as_authors else MAX_UNUSABLE)

    def _consult(self, complaint: str, tries: int) -> Action | Stop:
        view = MemoryView.of(
            self.memory,
            full=self.option("graph") == "full",
            priors=self.option("priors") == "on",
            terse=self.reasoned,
            visited=self.journal.visited,
        )
        memory = view.json() if self.option("memory") == "json" else view.text()
        self.repeats.note_state(memory)
        offered = self._offered(view)
        for _ in range(tries):
            reply = self.model.complete(self._request(memory, complaint, offered))
            try:
                decision, reason = read_decision(reply, self.memory.scene)
            except InputError as error:
                complaint = f"Your last reply could not be used. {error}"
            else:
                complaint = self.repeats.objection(decision) if isinstance(decision, Action) else ""
                if not complaint:
                    self.journal.note_reason(reason)
                    return decision
            self.briefing.note(complaint)
        return Stop(Outcome.GAVE_UP, f"{tries} replies in a row were of no use. {complaint}")

    def _offered(self, view: MemoryView) -> list[str]:
        valid = valid_actions(view, repaired=self.repaired)
        actions = {str(action): action for action in valid}
        if self.reasoned and self.repaired:
            actions |= rearrangements(view, valid)
        futile = self.repeats.futile()
        return [*(text for text in actions if actions[text] not in futile), Verb.DONE, GIVE_UP]

    def _unvisited(self) -> list[str]:
        """The places whose furniture the model has yet to see: none, with the full graph."""
        if self.option("graph") == "full":
            return []
        return [place for place in self.memory.scene.places if place not in self.journal.visited]

    def _request(self, memory: str, complaint: str, offered: list[str]) -> Request:
        prompt = render(
            f"{self.templates}step.jinja",
            site=self.site_guide,
            memory=memory,
            journal=self.journal,
            unvisited=self._unvisited(),
            complaint=complaint,
            instruction=self.instruction,
        )
        return Request(
            [*self.opening, Message("user", prompt)],
            max_tokens=REASONED_TOKENS if self.reasoned else ACTION_TOKENS,
            choices=offered,
            reasoned=self.reasoned,
        )
