"""The first step of a run: from what was said to the planner that deals with it."""

from lookplangraph.agent.responding import Responder
from lookplangraph.language import Context, read
from lookplangraph.language.readings import Prohibition, Reading
from lookplangraph.language.stock import read_stock
from lookplangraph.planners.base import Briefing, Planner
from lookplangraph.planners.goal import GoalPlanner
from lookplangraph.scene.rules import Rule, is_rule


def begin(planner: type[Planner], briefing: Briefing) -> Planner:
    """The planner for this instruction. It is called inside the run, so it may be cancelled.

    Only the goal planner needs the instruction read. Every other gets it as it was said.
    """
    if briefing.goal is not None:
        return planner(briefing)
    sentence, scene, it = briefing.instruction, briefing.memory.scene, briefing.it
    reading: Reading | None = None
    if planner is GoalPlanner:
        reading = read_stock(sentence, scene, it)
        context = Context(it)
        reading = reading or read(
            sentence, scene, briefing.model, context=context, ask=briefing.ask
        )
    elif briefing.talk and briefing.talk.chatting and is_rule(sentence):
        reading = Prohibition(rules=(Rule.read(sentence, scene),))
    elif briefing.talk and briefing.talk.chatting:
        reading = read_stock(sentence, scene, it)
    return planner(briefing) if reading is None else Responder(briefing, reading)
