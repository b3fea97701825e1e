"""The thread that takes one task at a time from the queue, and runs it on the robot."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lookplangraph import clock
from lookplangraph.agent import Agent
from lookplangraph.agent.control import WAKE_SECONDS, Control
from lookplangraph.agent.task_runner import TaskOptions
from lookplangraph.environments.base import Environment
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.episode import Episode
from lookplangraph.errors import LookPlanGraphError, error_in_words
from lookplangraph.events import Acted, Acting, Chose, Ended, Event, Looked
from lookplangraph.language.readings import Inquiry, Reading, Remark, Request, Undo
from lookplangraph.memory import Memory
from lookplangraph.memory.safety_register import SafetyRegister
from lookplangraph.robots import RobotError, RobotWorld
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.goals import has_stages
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.wording import sentence, the
from lookplangraph.session.battery import BatteryManager
from lookplangraph.session.goals import Snapshots, goal_as_first_meant, request_to_undo, stored_goal
from lookplangraph.session.queue import TurnQueue
from lookplangraph.session.turn import Turn, split_goal
from lookplangraph.site import Site
from lookplangraph.site.history import NodeSnapshot, TurnRecord
from lookplangraph.site.store import StoreError

_IDLE_SECONDS = 0.25
"""How often a worker with no task to start looks at the battery again."""
_UNKNOWN_TASK_LENGTH = 40
"""The number of actions that is assumed for a task which only a language model can plan."""
_REPEATABLE = {"goto", "discover", "pick_up", "put_on", "put_inside", "open", "close", "hand_over"}
"""A task that has used only these skills can be planned afresh, and will do nothing twice."""
_SEARCHED_FOR_UNDO = 200
"""How many of the latest turns "undo that" looks through for the speaker's last task."""


class ImaginedWorld(GraphWorld):
    """The world as it is believed to be, in which a dry run takes place."""


class Worker:
    """Runs the queue's tasks in a thread of its own, and charges the robot between them.

    `after_task` is called with the record of each task that has run, and the scene that it left.
    """

    def __init__(
        self,
        site: Site,
        agent: Agent,
        environment: Environment,
        queue: TurnQueue,
        *,
        confirm: Callable[[Action], bool] | bool,
        pace: float,
        after_task: Callable[[TurnRecord, Scene], None],
    ) -> None:
        self._site = site
        self._agent = agent
        self._environment = environment
        self._queue = queue
        self._confirm = confirm
        self._pace = pace
        self._after_task = after_task
        self._robot = environment if isinstance(environment, RobotWorld) else None
        self.battery = BatteryManager(site, queue, self._robot)
        self._must_stop_idle_robot = False
        self._last_episode: Episode | None = None
        """That of the task under way, from its `Ended` event, in case an exception follows."""
        self._thread = threading.Thread(target=self._work, name="lookplangraph run", daemon=True)

    def start(self) -> None:
        """Start the thread. What an earlier program left running or open comes before any task."""
        if self._queue.standing and self._site.safety.duties and not self._queue.paused:
            # Every task ends by putting things right, so this one needs no goal.
            remark = Remark("The last program ended in the middle of a task.")
            self._queue.add_own("Put right what was left running or open.", remark)
        self._thread.start()

    def stop(self) -> Turn | None:
        """Halt the robot and hold the queue. It returns the task that this cancels, if any.

        The robot's own `stop` is called even if it has no task, in case an earlier call failed.
        """
        was_idle = self._queue.running is None
        stopped = self._queue.stop()
        if was_idle:
            with self._queue.changed:
                self._must_stop_idle_robot = True
                self._queue.changed.notify_all()
        return stopped

    def join(self) -> None:
        """Wait until the robot is at rest. The queue must have been closed."""
        while self._thread.is_alive():
            self._thread.join(WAKE_SECONDS)

    def _work(self) -> None:
        queue = self._queue
        while not queue.closed:
            turn = queue.next
            try:
                self._attend_to(turn)
            except BaseException as error:  # Not even a planner's `exit()` may end this thread.
                if isinstance(error, RobotError) or turn is None:
                    self._site.safety.raise_alarm(error_in_words(error))
                if turn:
                    queue.fail(turn, error)
            with queue.changed:
                has_news = queue.next is not turn or queue.closed or self._must_stop_idle_robot
                if not has_news:
                    queue.changed.wait(_IDLE_SECONDS)

    def _attend_to(self, turn: Turn | None) -> None:
        """Run the next task if the battery allows. With no task, dock if the battery is low."""
        if self._must_stop_idle_robot:
            self._must_stop_idle_robot = False
            if self._robot:
                self._robot.stop()
        if turn is None:
            self.battery.check_while_idle()
        elif self.battery.is_enough_for(turn, self._estimated_length) and self._queue.start(turn):
            self._run_task(turn)

    def _run_task(self, turn: Turn) -> None:
        """Run a turn that has been given the robot, save what it learns, and end it."""
        record, earlier_actions = turn.record, turn.actions
        is_docking = record.own and isinstance(turn.reading, Request)
        level_before = self.battery.level
        self._last_episode = None
        if is_docking:
            self.battery.note_setting_out_for_dock()
        try:
            record.started = record.started or clock.now()
            self._queue.save(turn)
            with self._site.episode(record.speaker) as memory:
                self._site.resume = True  # From now on, a simulated robot too stays where it is.
                episode = self._run_on_robot(turn, memory)
            self._after_task(record, memory.scene)
            if is_docking:
                episode = self.battery.finish_docking(turn, episode)
            else:
                self.battery.note_task(level_before, len(episode.actions))
        except BaseException as error:
            if self._last_episode is None:
                raise
            turn.error, episode = error, self._last_episode
            if isinstance(error, StoreError):
                self._site.safety.raise_alarm(str(error))
        all_actions = [*earlier_actions, *episode.actions]
        self._queue.end(turn, episode.model_copy(update={"actions": all_actions}))

    def _run_on_robot(self, turn: Turn, memory: Memory) -> Episode:
        if type(self._environment) is GraphWorld:
            # A new world forgets its history, so that "where it was" in a goal means just now.
            self._environment = GraphWorld(self._environment.scene)
        instruction, formal_goal = split_goal(turn.text)
        reading, goal = self._current_reading(turn, memory.scene), None
        if formal_goal is not None and isinstance(reading, Request):
            goal = reading.goal  # Any planner may be given it, and it is scored.
            reading = None
        options = TaskOptions(
            goal=goal,
            confirm=self._confirm,
            it=turn.record.it,
            on_event=partial(self._on_event, turn, memory),
            id=turn.id,
        )
        runner = self._agent.prepare(
            instruction, memory, self._environment, turn.control, options, reading=reading
        )
        return runner.run()

    def _current_reading(self, turn: Turn, scene: Scene) -> Reading | None:
        """A turn's reading, brought up to date with what has been done since it was read."""
        record = turn.record
        if isinstance(turn.reading, Undo):
            turn.reading = request_to_undo(self._handled_by_last_task(record.speaker), scene)
            record.goal = stored_goal(turn.reading)
        if isinstance(turn.reading, Request):
            goal = goal_as_first_meant(turn.reading.goal, record.before, scene)
            return replace(turn.reading, goal=goal)
        return turn.reading

    def _handled_by_last_task(self, speaker: str | None) -> Snapshots:
        """What the last task that handled anything for a speaker, or for anyone, has handled."""
        for record in self._site.history.latest(_SEARCHED_FOR_UNDO):
            if record.before and not record.own and speaker in (None, record.speaker):
                return record.before
        return {}

    def _on_event(self, turn: Turn, memory: Memory, event: Event) -> None:
        """Pass on an event of the running task, and save whatever a kill must not lose."""
        if isinstance(event, Ended):  # The turn ends later, once its memory is saved.
            self._last_episode = event.episode
            return
        _add_to_record(event, turn.record, memory.scene)
        self._queue.publish(turn, event)
        if _calls_for_a_save(event):
            with self._site.store.transaction():
                self._site.beliefs.save(memory)
                self._queue.save(turn)
        if isinstance(event, Acting):
            turn.control.pause(self._pace)
        if isinstance(event, Chose) and self._is_at_safe_point(turn, memory):
            self._set_aside_if_needed(turn)

    def _is_at_safe_point(self, turn: Turn, memory: Memory) -> bool:
        """Whether a task could be dropped here, and planned afresh later with no harm.

        The hand must be empty, nothing may be left open or running, and nothing be done twice.
        """
        reading = turn.reading
        if turn.record.own or not isinstance(reading, Request | Inquiry):
            return False
        if isinstance(reading, Request) and has_stages(reading.goal):
            return False
        if memory.scene.holding or self._site.safety.duties:
            return False
        return all(event["do"] in _REPEATABLE for event in turn.log if event["type"] == Acted.type)

    def _set_aside_if_needed(self, turn: Turn) -> None:
        if urgent := self._queue.urgent_task_waiting_for(turn):
            self._queue.set_aside(turn, f'Set aside for "{urgent.text}".', held=False)
        elif self.battery.is_nearly_flat():
            self._queue.set_aside(turn, "Set aside until I have charged.", held=False)

    def _estimated_length(self, turn: Turn) -> int:
        """How many actions a task takes in a dry run, in which all is as believed."""
        if turn.reading is None:
            return _UNKNOWN_TASK_LENGTH
        memory = self._site.recall(turn.record.speaker)
        memory.safety = SafetyRegister()  # The dry run must leave no duty or alarm in the store.
        reading = self._current_reading(turn, memory.scene)
        world, control = ImaginedWorld(memory.scene), Control(cancellable=False)
        try:
            runner = Agent().prepare(
                turn.text, memory, world, control, TaskOptions(), reading=reading
            )
            return len(runner.run().actions)
        except LookPlanGraphError:
            return _UNKNOWN_TASK_LENGTH


def _calls_for_a_save(event: Event) -> bool:
    """The store is written before anything is handled, and after each action and each look."""
    if isinstance(event, Acting):
        return event.action.verb.manipulates
    if isinstance(event, Acted):
        return event.action.verb is not Verb.DISCOVER
    return isinstance(event, Looked)


def _add_to_record(event: Event, record: TurnRecord, scene: Scene) -> None:
    """Note in a task's record what an undo, and questions about the history, need to know."""
    if isinstance(event, Acting) and event.action.verb.manipulates:
        for node_id in event.action.nodes:
            node = scene[node_id]
            states: list[str] = sorted(node.states)
            snapshot = NodeSnapshot(parent=node.parent, relation=node.relation, states=states)
            record.before.setdefault(node_id, snapshot)
        if event.action.verb is Verb.TURN_ON:
            record.switched_on[event.action.args[0]] = clock.now()
    elif isinstance(event, Looked):
        spot = the(event.asset, scene)
        findings = {
            "turned up at": event.changes.added,
            "had been moved to": event.changes.moved,
            "was no longer at": event.changes.retracted,
        }
        for finding, node_ids in findings.items():
            for node_id in node_ids:
                thing = the(node_id, scene, placed=False)
                record.found.append(sentence(f"{thing} {finding} {spot}"))
