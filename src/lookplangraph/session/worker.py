"""The thread that takes one task at a time from the queue to the robot."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from lookplangraph import clock
from lookplangraph.agent import Agent
from lookplangraph.agent.control import Control
from lookplangraph.agent.task_runner import TaskOptions
from lookplangraph.environments.base import Environment
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.episode import Episode
from lookplangraph.errors import LookPlanGraphError
from lookplangraph.events import Acted, Acting, Chose, Ended, Event, Looked
from lookplangraph.language.readings import Inquiry, Reading, Remark, Request, Undo
from lookplangraph.memory import Memory
from lookplangraph.memory.safety_register import SafetyRegister
from lookplangraph.planners.base import Stop
from lookplangraph.robots import RobotError, RobotWorld
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.goals import Then, walk
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.wording import sentence, the
from lookplangraph.session.battery import BatteryManager
from lookplangraph.session.handlers.corrections import as_begun, undoing
from lookplangraph.session.queue import Queue, actions_of, explained
from lookplangraph.session.turn import Turn, split_goal, stored_goal
from lookplangraph.site import Site
from lookplangraph.site.history import NodeSnapshot, TurnRecord
from lookplangraph.site.store import StoreError

Confirm = Callable[[Action], bool] | bool
_IDLE_SECONDS = 0.25
_UNPLANNED_ACTIONS = 40
"""Taken for a task that cannot be rehearsed without a language model."""
_REPEATABLE = {"goto", "discover", "pick_up", "put_on", "put_inside", "open", "close", "hand_over"}
"""A task that has used only these can be planned afresh, and will do nothing twice."""
_RECENT = 200


class ImaginedWorld(GraphWorld):
    """The world as it is believed to be, for a dry run."""


class Worker:
    """Runs the queue's tasks. Between them, it puts right what was left, and minds the battery."""

    def __init__(
        self,
        site: Site,
        agent: Agent,
        environment: Environment,
        queue: Queue,
        *,
        confirm: Confirm,
        pace: float,
        after_task: Callable[[TurnRecord, Scene], None],
    ) -> None:
        self.environment = environment
        self._robot = environment if isinstance(environment, RobotWorld) else None
        self.battery = BatteryManager(site, queue, self._robot)
        self._site, self._agent, self._queue = site, agent, queue
        self._confirm, self._pace = confirm, pace
        self._after_task = after_task
        self._must_halt = False
        self._ended: Episode | None = None
        self._thread = threading.Thread(target=self._work, name="lookplangraph run", daemon=True)

    def start(self) -> None:
        """Begin. What an earlier program left running or open comes before any task."""
        if self._queue.standing and self._site.safety.duties and not self._queue.paused:
            remark = Remark("The last program ended in the middle of a task.")
            self._queue.add_own("Put right what was left running or open.", remark)
        self._thread.start()

    def halt_if_idle(self) -> None:
        """Call the robot's `stop` although it has no task, in case an earlier call failed."""
        with self._queue.changed:
            self._must_halt = True
            self._queue.changed.notify_all()

    def join(self) -> None:
        """Wait until the robot is at rest, once the queue is closed."""
        while self._thread.is_alive():
            self._thread.join(0.05)

    def _work(self) -> None:
        queue = self._queue
        while not queue.closed:
            turn = queue.next
            try:
                if self._must_halt:
                    self._halt()
                if turn is None:
                    self.battery.mind_while_idle()
                elif self.battery.suffices_for(turn, self._length_of) and queue.start(turn):
                    self._perform(turn)
            except BaseException as error:  # Not even a planner's `exit()` may end this thread.
                if isinstance(error, RobotError) or turn is None:
                    self._site.safety.raise_alarm(explained(error))
                if turn:
                    queue.fail(turn, error)
            with queue.changed:
                if queue.next is turn and not (queue.closed or self._must_halt):
                    queue.changed.wait(_IDLE_SECONDS)

    def _halt(self) -> None:
        self._must_halt = False
        if self._robot:
            self._robot.stop()

    def _perform(self, turn: Turn) -> None:
        record, earlier, self._ended = turn.record, actions_of(turn), None
        level = self.battery.level
        if _is_docking(turn):
            self.battery.note_docking()
        try:
            record.started = record.started or clock.now()
            self._queue.save(turn)
            with self._site.episode(record.speaker) as memory:
                self._site.resume = True
                episode = self._play(turn, memory)
            self._after_task(record, memory.scene)
            episode = self._with_the_battery_seen_to(turn, episode, level)
        except BaseException as error:
            if self._ended is None:
                raise
            turn.error, episode = error, self._ended
            if isinstance(error, StoreError):
                self._site.safety.raise_alarm(str(error))
        self._queue.end(turn, episode, earlier)

    def _with_the_battery_seen_to(
        self, turn: Turn, episode: Episode, level: float | None
    ) -> Episode:
        if not _is_docking(turn):
            self.battery.note_task(level, len(episode.actions))
            return episode
        stop = self.battery.after_the_drive(turn, Stop(episode.outcome, episode.message))
        return episode.model_copy(update={"outcome": stop.outcome, "message": stop.message})

    def _play(self, turn: Turn, memory: Memory) -> Episode:
        if type(self.environment) is GraphWorld:  # What a goal says of the start is about now.
            self.environment = GraphWorld(self.environment.scene)
        instruction, formal = split_goal(turn.text)
        reading = self._as_things_stand(turn, memory.scene)
        gold = reading.goal if formal is not None and isinstance(reading, Request) else None
        options = TaskOptions(
            goal=gold,
            confirm=self._confirm,
            it=turn.record.it,
            on_event=partial(self._hear, turn, memory),
            id=turn.id,
        )
        return self._agent.prepare(
            instruction, memory, self.environment, turn.control, options, reading=reading
        ).run()

    def _as_things_stand(self, turn: Turn, scene: Scene) -> Reading | None:
        """The turn's reading, given what has been done since it was read."""
        record, reading = turn.record, turn.reading
        if isinstance(reading, Undo):
            handled = (r for r in self._site.history.latest(_RECENT) if r.before and not r.own)
            last = next((r for r in handled if record.speaker in (None, r.speaker)), None)
            reading = turn.reading = undoing(last.before if last else {}, scene)
            record.goal = stored_goal(reading)
        if isinstance(reading, Request):
            return replace(reading, goal=as_begun(reading.goal, record.before, scene))
        return reading

    def _hear(self, turn: Turn, memory: Memory, event: Event) -> None:
        """The turn ends only once its memory is saved, so `Ended` is kept back until then."""
        if isinstance(event, Ended):
            self._ended = event.episode
            return
        _add_to_record(event, turn.record, memory.scene)
        self._queue.tell(turn, event)
        changes_the_world = isinstance(event, Acting) and event.action.verb.manipulates
        has_moved = isinstance(event, Acted) and event.action.verb is not Verb.DISCOVER
        if changes_the_world or has_moved or isinstance(event, Looked):
            with self._site.store.transaction():
                self._site.beliefs.save(memory)
                self._queue.save(turn)
        if isinstance(event, Acting):
            turn.control.pause(self._pace)
        if isinstance(event, Chose) and self._is_at_a_safe_point(turn, memory):
            self._make_way(turn)

    def _is_at_a_safe_point(self, turn: Turn, memory: Memory) -> bool:
        """The hand is empty, nothing is left open or running, and nothing would be done twice."""
        reading = turn.reading
        is_staged = isinstance(reading, Request) and any(
            isinstance(part, Then) for part in walk(reading.goal)
        )
        if is_staged or not isinstance(reading, Request | Inquiry) or turn.record.own:
            return False
        if memory.scene.holding or self._site.safety.duties:
            return False
        return all(e["do"] in _REPEATABLE for e in turn.log if e["type"] == "acted")

    def _make_way(self, turn: Turn) -> None:
        waiting = self._queue.next
        if waiting and waiting.record.urgent and not turn.record.urgent:
            self._queue.set_aside(turn, f'Set aside for "{waiting.text}".', held=False)
        elif self.battery.is_nearly_flat():
            self._queue.set_aside(turn, "Set aside until I have charged.", held=False)

    def _length_of(self, turn: Turn) -> int:
        """How many actions a task takes if all is as believed."""
        if turn.reading is None:
            return _UNPLANNED_ACTIONS
        memory = self._site.recall(turn.record.speaker)
        memory.safety = SafetyRegister()
        reading = self._as_things_stand(turn, memory.scene)
        control, world = Control(cancellable=False), ImaginedWorld(memory.scene)
        with suppress(LookPlanGraphError):
            runner = Agent().prepare(
                turn.text, memory, world, control, TaskOptions(), reading=reading
            )
            return len(runner.run().actions)
        return _UNPLANNED_ACTIONS


def _is_docking(turn: Turn) -> bool:
    return turn.record.own and isinstance(turn.reading, Request)


def _add_to_record(event: Event, record: TurnRecord, scene: Scene) -> None:
    """Note what an undo and the history's answers need to know."""
    if isinstance(event, Acting) and event.action.verb.manipulates:
        for node in (scene[i] for i in event.action.nodes if i not in record.before):
            was = NodeSnapshot(
                parent=node.parent, relation=node.relation, states=sorted(node.states)
            )
            record.before[node.id] = was
        if event.action.verb is Verb.TURN_ON:
            record.switched_on[event.action.args[0]] = clock.now()
    if isinstance(event, Looked):
        changes, spot = event.changes, the(event.asset, scene)
        for ids, news in (
            (changes.added, "turned up at"),
            (changes.moved, "had been moved to"),
            (changes.retracted, "was no longer at"),
        ):
            record.found += [sentence(f"{the(i, scene, placed=False)} {news} {spot}") for i in ids]
