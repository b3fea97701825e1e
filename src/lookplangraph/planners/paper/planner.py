"""The paper's planner: a language model reads a short view of memory and picks one action."""

from collections import deque
from itertools import groupby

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
from lookplangraph.planners.paper.choices import read_decision, rearrangements, valid_actions
from lookplangraph.planners.templates import dialogue, render
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import State
from lookplangraph.scene.simulator import TOGGLES

AUTHORS_TRIES, AUTHORS_DECISIONS = 3, 25
"""The paper's limits: replies for one decision, and decisions for one task."""
ACTION_TOKENS, REASONED_TOKENS = 64, 256
"""Room in a reply for an action alone, and for one with a few sentences before it."""
REASONS_KEPT = 10
"""How many of the model's reasons a prompt recalls, which is as many as the authors keep."""
MAX_REASON_LENGTH = 300
"""In characters: room for two sentences, so that ten reasons do not crowd out the memory."""


class EpisodeNotes:
    """What the prompt recalls of the episode so far, beyond what memory holds."""

    def __init__(self, scene: Scene) -> None:
        self.actions: list[Action] = []
        """The decisions that were carried out."""
        self.reasons: deque[str] = deque(maxlen=REASONS_KEPT)
        self.visited = [scene.here]
        self.disturbed: list[tuple[str, State]] = []
        """The doors and switches that the robot has left changed, each with its former state."""
        self._before = scene.copy()

    def note_reason(self, reason: str) -> None:
        """Keep the model's reason for a decision, shortened to one line."""
        if line := " ".join(reason.split())[:MAX_REASON_LENGTH]:
            self.reasons.append(line)

    def note_result(self, feedback: Feedback, scene: Scene) -> None:
        """Record what came of a decision. `scene` is what is believed after it."""
        if feedback.refusal is None:
            self.actions.append(feedback.action)
        if scene.here not in self.visited:
            self.visited.append(scene.here)
        for action in dict.fromkeys(feedback.executed):
            if action.verb not in TOGGLES:
                continue
            node, (_, gained) = action.args[0], TOGGLES[action.verb]
            had = node in self._before and gained in self._before[node].states
            if not had and node in scene and gained in scene[node].states:
                self._note_change(node, gained)
        self._before = scene.copy()

    def in_brief(self) -> str:
        """List every action so far, with each run of walks as one entry."""
        entries: list[str] = []
        for walking, run in groupby(self.actions, key=lambda action: action.verb is Verb.GOTO):
            if walking:
                entries.append("went to " + ", ".join(action.args[0] for action in run))
            else:
                entries += map(str, run)
        return "; ".join(entries)

    def _note_change(self, node: str, gained: State) -> None:
        """Note a door or switch as disturbed, or as no longer so if this change restores it."""
        if (node, gained) in self.disturbed:
            self.disturbed.remove((node, gained))
        elif (node, gained.opposite) not in self.disturbed:
            self.disturbed.append((node, gained.opposite))


class PaperPlanner(PromptedPlanner):
    """Asks a language model for each action in turn, as the LookPlanGraph paper does.

    The first four of its options are the paper's ablations. See docs/reference/paper-methods.md.
    """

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
        self.notes = EpisodeNotes(self.memory.scene)
        self.repeats = RepeatDetector()
        self.decisions = 0

    def decide(self, feedback: Feedback | None) -> Action | Stop:
        """Note how the last action went, and ask the model for the next."""
        complaint = ""
        if feedback:
            self.notes.note_result(feedback, self.memory.scene)
            if feedback.refusal:
                complaint = f"{feedback.action} failed. {feedback.refusal.message}"
        as_authors = self.option("limits") == "paper"
        if as_authors and self.decisions == AUTHORS_DECISIONS:
            message = f"Not finished after the limit of {AUTHORS_DECISIONS} decisions."
            return Stop(Outcome.STEP_LIMIT, message)
        self.decisions += 1
        return self._ask_model(complaint, AUTHORS_TRIES if as_authors else MAX_UNUSABLE)

    def _ask_model(self, complaint: str, tries: int) -> Action | Stop:
        """Ask until the model gives a usable decision, telling it each time what was wrong."""
        view = MemoryView.of(
            self.memory,
            full=self.option("graph") == "full",
            priors=self.option("priors") == "on",
            terse=self.reasoned,
            visited=self.notes.visited,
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
                    self.notes.note_reason(reason)
                    return decision
            self.briefing.note(complaint)
        return Stop(Outcome.GAVE_UP, f"{tries} replies in a row were of no use. {complaint}")

    def _offered(self, view: MemoryView) -> list[str]:
        """List the replies that the model may give, less the actions known to have no effect."""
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
        return [place for place in self.memory.scene.places if place not in self.notes.visited]

    def _request(self, memory: str, complaint: str, offered: list[str]) -> Request:
        prompt = render(
            f"{self.templates}step.jinja",
            site=self.site_guide,
            memory=memory,
            notes=self.notes,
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
