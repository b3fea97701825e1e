"""When a plan has to wait, on a robot whose appliances take real time."""

from lookplangraph.planners.base import Briefing
from lookplangraph.planners.goal.conditions import GoalStage
from lookplangraph.planners.goal.regression.plan_builder import PlanStep
from lookplangraph.scene.actions import Verb, wait
from lookplangraph.scene.goals import Fact, matching, walk
from lookplangraph.scene.node import State
from lookplangraph.scene.simulator import run_seconds


class Waits:
    """Adds the `wait` steps that give each appliance its time."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing, self._scene = briefing, briefing.memory.scene
        self._served: set[str] = set()
        """The appliances that have had their time since they were last set going."""

    def after(self, step: PlanStep) -> list[PlanStep]:
        """For the contents of an appliance that a step has set going."""
        if step.action.verb is Verb.TURN_ON:
            self._served.discard(step.action.args[0])
        is_treatment = step.operator is not None and step.operator.skill.by is not None
        return self._wait_for([step.action.args[0]]) if is_treatment else []

    def at_end_of(self, stage: GoalStage) -> tuple[list[PlanStep], list[str]]:
        """The wait for what a stage has running, and the appliances to switch off afterwards.

        The last stage leaves them on, unless a time was asked for.
        """
        running = [c.subject for c in stage.conditions if c.state is State.TURNED_ON]
        if stage.key is not None or not self._briefing.timed:
            return self._wait_for(running), []
        limited = [node_id for node_id in running if self._has_a_limit(node_id)]
        return self._wait_for(limited), limited

    def _has_a_limit(self, node_id: str) -> bool:
        parts = walk(self._briefing.goal) if self._briefing.goal else ()
        timed = [f for f in parts if isinstance(f, Fact) and f.seconds]
        named = {node.id for f in timed for node in matching(f.terms[0].selector, self._scene)}
        return node_id in named or self._briefing.run_seconds is not None

    def _wait_for(self, appliances: list[str]) -> list[PlanStep]:
        due = [node_id for node_id in appliances if node_id not in self._served]
        if not self._briefing.timed or not due:
            return []
        self._served.update(due)
        own = max(run_seconds(self._scene, node_id, self._briefing.goal) for node_id in due)
        seconds = self._briefing.run_seconds or own
        return [PlanStep(wait(seconds))] if seconds else []
