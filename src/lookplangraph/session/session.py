"""What every front end is a skin on: one robot, one site, and whoever speaks to them."""

import atexit
from collections.abc import Callable
from typing import Self

from lookplangraph.agent import Agent, check_instruction
from lookplangraph.environments.base import Environment
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.events import Listener, Questioned
from lookplangraph.language.readings import Request
from lookplangraph.memory.safety_register import Alarm
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.robots import RobotWorld
from lookplangraph.scene.actions import Action
from lookplangraph.session.dialogue import Dialogue
from lookplangraph.session.handlers.corrections import undoing
from lookplangraph.session.queue import Queue, TurnListener, no_such_turn
from lookplangraph.session.router import ConflictError, Router
from lookplangraph.session.timekeeper import Timekeeper
from lookplangraph.session.turn import Turn, split_goal
from lookplangraph.session.worker import ImaginedWorld, Worker
from lookplangraph.site import Site
from lookplangraph.site.entries import StoredGoal
from lookplangraph.site.history import TurnRecord


class Session:
    """Takes requests for one robot at one site, for as long as it is open. Threads may share it.

    With no `environment`, the map is also the true world. `confirm` is asked before each action;
    if it is `True`, that is a question of the turn's. `pace` is a pause before each action, in
    seconds. A session that is not `standing` serves a program that ends with its request: it asks
    no questions, keeps no rules or schedules, and leaves the site's queue alone.
    """

    def __init__(
        self,
        site: Site,
        environment: Environment | None = None,
        agent: Agent | None = None,
        *,
        confirm: Callable[[Action], bool] | bool = False,
        pace: float = 0.0,
        standing: bool = True,
    ) -> None:
        self.site, self.agent = site, agent or Agent()
        if environment:
            self.agent.check_fits(environment)
        environment = environment or GraphWorld(site.map)
        self.simulated = not isinstance(environment, RobotWorld)
        site.resume = site.resume or not self.simulated
        site.store.check_writable()
        self._lock = site.lock() if standing else None
        self._queue = Queue(site, standing=standing)
        self.listeners: list[TurnListener] = self._queue.listeners
        """Each is called with a turn and its event, on the thread that has it, so must be quick."""
        self._dialogue = Dialogue(site, self.agent, self._queue)
        self._router = Router(site, self._queue, self._dialogue, self.stop)
        self._worker = Worker(
            site,
            self.agent,
            environment,
            self._queue,
            confirm=confirm,
            pace=pace,
            after_task=self._dialogue.note_handled,
        )
        self._timekeeper = Timekeeper(site, self._queue, self._router.take_stored)
        if standing:
            self._router.recover()
            self._timekeeper.start()
        self._worker.start()
        atexit.register(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def say(
        self,
        text: str,
        *,
        speaker: str | None = None,
        urgent: bool = False,
        id: str | None = None,
        owner: bool = True,
    ) -> Turn:
        """Say anything to the robot. It returns at once, when the words are safely stored.

        `speaker` is a person of the map. With none, it is whoever last said "this is …", and with
        an empty one it is no one. Words that stop a task or answer its question give that task's
        turn. An `id` that was used before gives the earlier turn, and starts nothing. Only the
        `owner` may confirm an action or remove a rule.
        """
        return self._router.receive(text.strip(), speaker, urgent, id, owner)

    def listen(self, listener: Listener) -> None:
        """Have a function hear every turn's events. `listeners` are told the turn as well."""
        self.listeners.append(lambda turn, event: listener(event))

    def answer(self, question_id: str, reply: str | bool | None) -> None:
        """Answer an open question, as `Run.answer` does."""
        for turn in self._queue.turns:
            if turn.question and turn.question.id == question_id:
                turn.control.answer(question_id, reply)
                return
        raise InputError("That question is not open: it was answered, or was never asked.")

    def stop(self) -> Turn | None:
        """StopPhrase the robot at once, and hold the queue. It gives the task that this cancels."""
        was_idle = self._queue.running is None
        stopped = self._queue.stop()
        if was_idle:
            self._worker.halt_if_idle()
        return stopped

    def carry_on(self) -> None:
        """Release the tasks that a stop or a restart has held."""
        self._queue.carry_on()

    def cancel(self, turn_id: str) -> None:
        """Drop one task, be it waiting or under way. The others go on."""
        if turn := self._queue.get(turn_id):
            self._queue.cancel(turn)
        elif self.site.history.get(turn_id) is None:
            raise no_such_turn(turn_id)

    def move_up(self, turn_id: str) -> None:
        """Make a task the next to run."""
        turn = self._queue.get(turn_id)
        if turn is None:
            raise no_such_turn(turn_id)
        self._queue.move_up(turn)

    def undo(self, turn_id: str, *, speaker: str | None = None) -> Turn:
        """Put back what one task has moved, opened or switched. It is cancelled first."""
        self.cancel(turn_id)
        if under_way := self._queue.get(turn_id):
            under_way.wait()
        done = self.site.history.get(turn_id)
        assert done is not None
        record = TurnRecord(
            id=f"{turn_id}-undo"[-64:],
            text=f'Undo "{done.text[:200]}"',
            speaker=self._router.speakers.of(speaker),
            urgent=True,
        )
        reading = undoing(done.before, self.site.known)
        with self._router.one_at_a_time:
            if earlier := self.turn(record.id):
                return earlier
            if not isinstance(reading, Request):
                return self._router.reply(record, Stop(Outcome.UNCLEAR, reading.message))
            record.goal = StoredGoal.of(reading.goal)
            return self._router.accept(record)

    def turn(self, turn_id: str) -> Turn | None:
        """The turn with an id, from the queue or from the history."""
        return self._queue.find(turn_id)

    @property
    def queue(self) -> list[Turn]:
        """The turns that have not ended, in the order in which they will run."""
        return self._queue.turns

    @property
    def running(self) -> Turn | None:
        """The turn that has the robot."""
        return self._queue.running

    @property
    def busy(self) -> bool:
        """Whether any turn will go on without someone saying "carry on"."""
        return bool(self._queue.active)

    @property
    def paused(self) -> bool:
        """Whether the robot has been stopped, and has been asked for nothing since."""
        return self._queue.paused

    @property
    def questions(self) -> list[tuple[Turn, Questioned]]:
        """Each open question, with the turn that asks it."""
        return self._queue.questions

    @property
    def offer(self) -> str | None:
        """A sentence that offers the tasks which a stop or a restart has held, if there are any."""
        return self._queue.offer

    @property
    def battery(self) -> float | None:
        """The robot's charge from 0 to 1 as last read, if it tells."""
        return self._worker.battery.level

    @property
    def alarms(self) -> list[Alarm]:
        """What a person must see to, until one of them calls `acknowledge`."""
        return self.site.safety.alarms

    def acknowledge(self, alarm_id: str) -> None:
        """A person has taken charge of an alarm."""
        self.site.safety.acknowledge(alarm_id)

    def remove(self, entry_id: str) -> None:
        """As `Site.remove`, but a rule stays for as long as the robot has a task."""
        with self._queue.changed:
            if self._queue.running and any(each.id == entry_id for each in self.site.rules()):
                raise ConflictError("The robot is busy. A rule can be removed between tasks.")
            self.site.remove(entry_id)

    def consult(self, question: str) -> str:
        """The reply to a stock question, or where a named thing is. It leaves no history."""
        return self._dialogue.consult(question, self._router.speakers.of(None))

    def rehearse(self, text: str, on_event: Listener | None = None) -> Episode:
        """What would be done if all were as believed. Nothing moves, and nothing is kept."""
        instruction, goal = split_goal(text.strip())
        check_instruction(instruction, goal)
        site = self.site.copy_for_dry_run()
        with Session(site, ImaginedWorld(site.known), self.agent, standing=False) as rehearsal:
            rehearsal._dialogue.continue_from(self._dialogue)
            if on_event:
                rehearsal.listen(on_event)
            episode = rehearsal.say(text, speaker=self._router.speakers.of(None), id="run").result()
        done = episode.outcome is Outcome.DONE
        end = "this plan meets the goal." if done else f"it would end thus: {episode.message}"
        message = f"Nothing was done. If all is as believed, {end}"
        return episode.model_copy(update={"success": None, "message": message})

    def close(self) -> None:
        """Stop the robot, and wait until it is at rest. The queue stays in the store."""
        queue = self._queue
        was_closed, queue.closed = queue.closed, True
        if running := queue.running:
            is_kept = queue.lasts and not running.record.own
            if is_kept and not running.control.cancelled:
                running.sets_aside = True
            running.control.cancel()
        with queue.changed:
            queue.changed.notify_all()
        self._timekeeper.stop()
        self._worker.join()
        with self._router.one_at_a_time:
            queue.abandon()
        if not was_closed:
            atexit.unregister(self.close)
            if self._lock:
                self._lock.release()
