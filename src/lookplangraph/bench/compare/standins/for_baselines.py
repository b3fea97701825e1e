"""The stand-ins for the five baselines. Each reads its method's prompt and uses its format."""

import json
from collections.abc import Iterator, Sequence

from lookplangraph.bench.compare.standins.exploration import ExploringStandIn, StandInMemory
from lookplangraph.models.base import Request
from lookplangraph.planners.baselines import pddl
from lookplangraph.planners.baselines.sayplan import CONTRACT, EXPAND, PLAN
from lookplangraph.planners.model_driven import GIVE_UP
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.goals import Goal, parse_goal
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.simulator import apply


def _steps(plan: Sequence[Action] | None) -> list[str]:
    return [GIVE_UP] if plan is None else [*map(str, plan), Verb.DONE]


class LlmAsPlannerStandIn:
    """Reads the whole graph, and replies with a whole plan."""

    def __init__(self, goal: Goal) -> None:
        self.known = StandInMemory(goal)

    def __call__(self, request: Request) -> str:
        """Reply with the whole plan, one step on each line."""
        self.known.read_graph(request.messages[-1].text)
        return "\n".join(_steps(self.known.plan()))


class LlmPlusPStandIn(LlmAsPlannerStandIn):
    """Writes a PDDL problem of the nodes' end states, and leaves the actions to the solver."""

    def __call__(self, request: Request) -> str:
        """Reply with a PDDL problem."""
        self.known.read_graph(request.messages[-1].text)
        start, plan = self.known.scene(), self.known.plan()
        if plan is None:
            return GIVE_UP
        goal = parse_goal("; ".join(_end_state(start, plan)))
        return pddl.export(start, goal, relevant_only=True).problem


def _end_state(start: Scene, plan: Sequence[Action]) -> Iterator[str]:
    """Yield the facts that a plan leaves true of the nodes that it handles or changes."""
    end = start.copy()
    touched: set[str] = set()
    for action in plan:
        apply(end, action)
        if action.verb.manipulates:
            touched.update(action.args)

    for node in end:
        if node.id in touched and node.relation:
            yield f"{node.relation}({node.id}, {node.parent})"
        kept = node.states if node.id in touched else node.states - start[node.id].states
        yield from (f"{state}({node.id})" for state in sorted(kept))
    if end.holding:
        yield f"holding({end.holding})"
    yield f"near({end.agent_at})"


class SayPlanLiteStandIn(LlmAsPlannerStandIn):
    """Expands places until it has a plan, and contracts those that the goal has no part in."""

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal)
        self.expanded: list[str] = []
        self.unread: str | None = None
        """The place that it has just asked to see."""
        self.searching = True

    def __call__(self, request: Request) -> str:
        """Reply with the next command of the search, or else with the plan."""
        if not self.searching:
            return "\n".join(self.steps())
        name, place = self.command(request)
        return PLAN if name == PLAN else f"{name}({place})"

    def command(self, request: Request) -> tuple[str, str]:
        """Read a prompt of the search, and choose the next command and its place."""
        known, prompt = self.known, request.messages[-1].text
        known.read_graph(prompt)
        known.read_instruction(prompt)
        scene, last = known.scene(), self.unread
        closed = [place for place in scene.places if place not in self.expanded]
        self.unread = None
        if last and closed:
            needed = {scene.place_of(n.id) for group in known.candidates(scene) for n in group}
            if last not in needed and not known.can_stop_reading():
                return CONTRACT, last
        if not closed or known.can_stop_reading():
            self.searching = False
            return PLAN, ""
        self.unread = known.likeliest(closed)
        self.expanded.append(self.unread)
        return EXPAND, self.unread

    def steps(self) -> list[str]:
        """Write the plan. Walks are left to SayPlan's path planner, except for a final one."""
        plan = self.known.plan()
        if plan:
            plan = [action for action in plan[:-1] if action.verb is not Verb.GOTO] + plan[-1:]
        return _steps(plan)


class SayPlanStandIn(SayPlanLiteStandIn):
    """Searches and plans as for SayPlan Lite, but replies in JSON with a line of reasoning."""

    def __call__(self, request: Request) -> str:
        """Reply with the next command or the plan, as JSON."""
        name, place = self.command(request)
        reasoning = {
            EXPAND: "Not all that the task needs is shown yet.",
            CONTRACT: "This place holds nothing that the task needs.",
            PLAN: "The search is over.",
        }[name]
        plan = self.steps() if name == PLAN else []
        return json.dumps({"reasoning": reasoning, "command": name, "place": place, "plan": plan})


class ReActStandIn(ExploringStandIn):
    """Replies with a thought and one action, and learns from each observation."""

    last: Action | None = None

    def __call__(self, request: Request) -> str:
        """Reply with a thought and the next action."""
        self._read(request.messages[-1].text)
        self.think()
        self.last = self.agenda.pop(0) if self.agenda else None
        return f"Thought: This is the next step towards the goal.\nAction: {self.last or GIVE_UP}"

    def _read(self, text: str) -> None:
        """Update what is known from the first prompt, or from the result of the last action."""
        known, last = self.known, self.last
        if last is None:
            known.read_graph(text)
        elif f"{last} failed." in text:
            self.agenda = [] if last.verb is Verb.DISCOVER else [act(Verb.DISCOVER, known.agent_at)]
            if "is not within reach" in text:
                known.lose(last.args[-1])
        elif last.verb is Verb.DISCOVER:
            self.seen.update(known.read_graph(text))
            for name in text.partition("Not here: ")[2].removesuffix(".").split(", "):
                known.lose(name)
        else:
            scene = known.scene()
            apply(scene, last)
            known.nodes = {node.id: node for node in scene}
            known.agent_at, known.holding = scene.agent_at, scene.holding
            self.seen.update(last.args)
