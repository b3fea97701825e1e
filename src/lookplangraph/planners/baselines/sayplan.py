"""The SayPlan baseline (arXiv 2307.06135), and a lighter variant of it.

The model first sees only the places, and expands or contracts them until it has found what it
needs. Then it writes a plan, which is tried in the simulator and sent back if it fails.
"""

import re
from dataclasses import dataclass

from lookplangraph.errors import InputError, suggestion
from lookplangraph.models.base import Request, json_object
from lookplangraph.planners.base import Briefing, Outcome, Stop
from lookplangraph.planners.baselines.base import PLAN_TOKENS, Baseline, Script
from lookplangraph.planners.baselines.prompt_text import graph_text, plan_of, read_plan, steps_in
from lookplangraph.planners.goal.travel import passage
from lookplangraph.planners.model_driven import (
    GIVE_UP,
    MAX_UNUSABLE,
    MODEL_GAVE_UP,
    read_action,
    with_ids,
)
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.simulator import Cause, apply, check

MAX_REPLANS = 5
"""As in SayPlan's paper."""
COMMAND_TOKENS = 64
"""Room for one command, with a long id."""
EXPAND, CONTRACT, PLAN = "expand", "contract", "plan"

_SCHEMA = {
    "type": "object",
    "properties": {
        "reasoning": {"type": "string"},
        "command": {"type": "string", "enum": [EXPAND, CONTRACT, PLAN]},
        "place": {"type": "string"},
        "plan": {"type": "array", "items": {"type": "string"}},
    },
    "required": ["reasoning", "command", "place", "plan"],
    "additionalProperties": False,
}
_SEARCH_COMMAND = re.compile(
    rf"\b({EXPAND}|{CONTRACT}) ?\(([^()]{{0,200}})\)|^\W{{0,9}}{PLAN}\W{{0,9}}$",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class SearchCommand:
    """The model's reply during the search: expand a place, contract one, or turn to planning."""

    name: str
    place: str = ""
    plan: list[str] | None = None


@dataclass(frozen=True)
class RejectedPlan:
    """The latest plan that failed in the simulator, which the next prompt shows to the model."""

    attempt: int
    """Shown, so that a model that repeats its plan is not sent the same prompt again."""
    steps: list[str]
    reason: str


class SayPlan(Baseline):
    """Searches the graph and plans, with one prompt and one form of JSON reply for both."""

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self.expanded: dict[str, bool] = {}
        """The search's memory: each place ever expanded, and whether it still is."""
        self.rejected: RejectedPlan | None = None

    def script(self) -> Script:
        """Search the graph, replan until the simulator accepts a plan, and run that open loop."""
        draft = self._search()
        for attempt in range(1, 2 + MAX_REPLANS):
            steps: list[str] = []
            try:
                steps = self.ask_for_plan() if draft is None else draft
                if steps == [GIVE_UP]:
                    return MODEL_GAVE_UP
                plan = self._verify(steps)
            except InputError as error:
                draft, self.rejected = None, RejectedPlan(attempt, steps, str(error))
                self.briefing.note(f"The plan was rejected. {error}")
            else:
                return (yield from self.open_loop(plan))
        assert self.rejected is not None
        reason = self.rejected.reason
        return Stop(Outcome.GAVE_UP, f"No plan passed after {MAX_REPLANS} replans. {reason}")

    def ask_for_command(self, complaint: str) -> SearchCommand:
        """Ask for the next step of the search, with any `complaint` about the last reply."""
        messages = self.prompt("sayplan", complaint=complaint, **self._view())
        reply = self.model.complete(Request(messages, max_tokens=PLAN_TOKENS, schema=_SCHEMA))
        if reply.truncated:
            raise InputError("The reply was cut short.")
        fields = json_object(reply.text)
        name, plan = slug(str(fields.get("command"))), fields.get("plan")
        if name != PLAN:
            return SearchCommand(name, slug(str(fields.get("place"))))
        text = "\n".join(map(str, plan)) if isinstance(plan, list) else str(plan)
        return SearchCommand(PLAN, plan=plan_of(steps_in(text)))

    def ask_for_plan(self) -> list[str]:
        """Ask for a plan, once the search is over."""
        command = self.ask_for_command("The search is over. Reply with a plan.")
        if command.plan is None:
            raise InputError(f'The command must now be "{PLAN}".')
        return command.plan

    def _view(self) -> dict[str, object]:
        shown = [place for place, is_open in self.expanded.items() if is_open]
        graph = graph_text(self.memory.scene, shown)
        return {"graph": graph, "expanded": list(self.expanded), "rejected": self.rejected}

    def _search(self) -> list[str] | None:
        """Expand and contract places until the model turns to planning, perhaps with a plan."""
        complaint, unusable = "", 0
        calls = 2 * len(self.memory.scene.places) + MAX_UNUSABLE  # to expand and contract each
        for _ in range(calls):
            try:
                command = self.ask_for_command(complaint)
                if command.name == PLAN:
                    return command.plan
                self._obey(command)
                complaint, unusable = "", 0
            except InputError as error:
                complaint, unusable = f"Your last reply could not be used. {error}", unusable + 1
                self.briefing.note(complaint)
                if unusable == MAX_UNUSABLE:
                    break
        return None

    def _obey(self, command: SearchCommand) -> None:
        scene = self.memory.scene
        place = with_ids(act(Verb.GOTO, command.place), scene).args[0]
        places = scene.places
        if command.name not in (EXPAND, CONTRACT):
            raise InputError(f"The commands are {EXPAND}, {CONTRACT} and {PLAN}.")
        if place not in places:
            raise InputError(f"There is no place {place[:40]}.{suggestion(place, places)}")
        if self.expanded.get(place, False) == (command.name == EXPAND):
            raise InputError(f"{place} is already {command.name}ed.")
        self.expanded[place] = command.name == EXPAND
        self.briefing.note(f"{command.name}({place})")

    def _verify(self, steps: list[str]) -> list[Action]:
        """Fill in the walks, each along the shortest path, and try the plan on the map."""
        scene, plan = self.memory.scene.copy(), []
        for number, step in enumerate(steps, start=1):
            try:
                chosen = read_action(step, scene)
            except InputError as error:
                raise InputError(f"Step {number} cannot be read. {error}") from None
            actions = _with_walk(scene, chosen)
            for action in actions:
                if refusal := check(scene, action):
                    raise InputError(f"Step {number}, {action}, fails. {refusal.message}")
                apply(scene, action)
            plan += actions
        return plan


class SayPlanLite(SayPlan):
    """SayPlan with two short prompts and plain replies. We know this method only by its name."""

    def ask_for_command(self, complaint: str) -> SearchCommand:
        """Ask the model to pick one of the commands that would change the view."""
        options = [
            f"{CONTRACT if self.expanded.get(place) else EXPAND}({place})"
            for place in self.memory.scene.places
        ]
        messages = self.prompt("sayplan_lite_search", complaint=complaint, **self._view())
        reply = self.model.complete(
            Request(messages, max_tokens=COMMAND_TOKENS, choices=[*options, PLAN])
        )
        found = None if reply.truncated else _SEARCH_COMMAND.search(reply.text)
        if found is None:
            raise InputError(f"Reply with {EXPAND}(place), {CONTRACT}(place) or {PLAN} alone.")
        return SearchCommand(found[1].lower(), slug(found[2])) if found[1] else SearchCommand(PLAN)

    def ask_for_plan(self) -> list[str]:
        """Ask for a plan, with one action on each line."""
        messages = self.prompt("sayplan_lite_plan", **self._view() | {"expanded": None})
        return read_plan(self.model.complete(Request(messages, max_tokens=PLAN_TOKENS)))


def _with_walk(scene: Scene, action: Action) -> list[Action]:
    """Put before an action the walk that it needs, as SayPlan's path planner does."""
    refusal = check(scene, action)
    if refusal and refusal.cause is Cause.AWAY and refusal.node:
        return [*passage(scene, refusal.node), action]
    if refusal and refusal.cause is Cause.CLOSED and action.verb is Verb.GOTO:
        return passage(scene, action.args[0])
    return [action]
