"""The `Session`, through which every front end reaches the robot."""

import atexit
from collections.abc import Callable
from typing import Self

from lookplangraph.agent import Agent, check_instruction
from lookplangraph.environments.base import Environment
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.events import Listener, Questioned
from lookplangraph.memory.safety_register import Alarm
from lookplangraph.planners.base import Outcome
from lookplangraph.robots import RobotWorld
from lookplangraph.scene.actions import Action
from lookplangraph.session.dialogue import Dialogue
from lookplangraph.session.handlers.commands import RULE_IN_USE
from lookplangraph.session.queue import TurnListener, TurnQueue
from lookplangraph.session.router import ConflictError, Router
from lookplangraph.session.timekeeper import Timekeeper
from lookplangraph.session.turn import Turn, split_goal
from lookplangraph.session.worker import ImaginedWorld, Worker
from lookplangraph.site import Site


class Session:
    """Takes requests for one robot at one site, for as long as it is open. Threads may share it.

    It answers at once whatever needs no robot, and runs the tasks one at a time. Use it in a `with`
    block, or call `close`.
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
        """With no `environment`, the map is also the true world.

        A `confirm` function is asked before each action. With `confirm=True`, the turn asks a
        question instead. `pace` is a pause before each action, in seconds. `standing=False` is for
        a program that ends with its one request: such a session asks no questions, stores no rules
        or schedules, and leaves the site's queue to another program.
        """
        self.site = site
        self.agent = agent or Agent()
        if environment:
            self.agent.check_fits(environment)
        environment = environment or GraphWorld(site.map)
        self.simulated = not isinstance(environment, RobotWorld)
        if not self.simulated:  # A simulated world starts as mapped, but a robot stays put.
            site.resume = True
        site.store.check_writable()
        self._store_lock = site.lock() if standing else None

        self._queue = TurnQueue(site, standing=standing)
        self.listeners: list[TurnListener] = self._queue.listeners
        """Functions to call with each turn and event. They run on its thread, so must be quick."""
        self._dialogue = Dialogue(site, self.agent, self._queue)
        self._worker = Worker(
            site,
            self.agent,
            environment,
            self._queue,
            confirm=confirm,
            pace=pace,
            after_task=self._dialogue.note_what_was_handled,
        )
        self._router = Router(site, self._queue, self._dialogue, self._worker.stop)
        self._timekeeper = Timekeeper(site, self._queue, self._router.accept_stored)

        if standing:
            self._router.recover_unfinished()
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
        """Say anything to the robot. It returns a turn as soon as the words are safely stored.

        Words that stop a task or answer its question return that task's turn. `speaker` is one of
        the map's people. With none, it is whoever last said "this is …", and an empty one is no
        one. An `id` that was used before returns the earlier turn, and starts nothing. Only the
        `owner` may confirm an action or remove a rule.
        """
        return self._router.receive(text.strip(), speaker, urgent, id, owner)

    def listen(self, listener: Listener) -> None:
        """Have a function called with each event of every turn. It must return quickly."""
        self.listeners.append(lambda turn, event: listener(event))

    def answer(self, question_id: str, reply: str | bool | None) -> None:
        """Answer an open question, as `Run.answer` does."""
        for turn, question in self.questions:
            if question.id == question_id:
                turn.control.answer(question_id, reply)
                return
        raise InputError("That question is not open: it was answered, or was never asked.")

    def stop(self) -> Turn | None:
        """Halt the robot at once, and hold the queue. It returns the task that this cancels."""
        return self._worker.stop()

    def carry_on(self) -> None:
        """Release the tasks that a stop or a restart has held."""
        self._queue.carry_on()

    def cancel(self, turn_id: str) -> None:
        """Drop one task, whether it is waiting or under way. The others go on."""
        if turn := self._queue.get(turn_id):
            self._queue.cancel(turn)
        elif self.site.history.get(turn_id) is None:
            raise _no_such_turn(turn_id)

    def move_up(self, turn_id: str) -> None:
        """Make a task the next to run."""
        turn = self._queue.get(turn_id)
        if turn is None:
            raise _no_such_turn(turn_id)
        self._queue.move_up(turn)

    def undo(self, turn_id: str, *, speaker: str | None = None) -> Turn:
        """Cancel a task, and start another that puts back what it moved, opened or switched."""
        self.cancel(turn_id)
        if under_way := self._queue.get(turn_id):
            under_way.wait()
        record = self.site.history.get(turn_id)
        if record is None:
            raise _no_such_turn(turn_id)
        return self._router.accept_undo(record, speaker)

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
        """The robot's charge from 0 to 1 as last read, if the robot reports it."""
        return self._worker.battery.level

    @property
    def alarms(self) -> list[Alarm]:
        """What a person must see to, each with an `id` and a `text`, until `acknowledge`."""
        return self.site.safety.alarms

    def acknowledge(self, alarm_id: str) -> None:
        """Clear an alarm, because a person has taken charge of it."""
        self.site.safety.acknowledge(alarm_id)

    def remove(self, entry_id: str) -> None:
        """As `Site.remove`, but a rule cannot be removed while the robot has a task."""
        with self._queue.changed:
            if self._queue.running and self.site.has_rule(entry_id):
                raise ConflictError(RULE_IN_USE)
            self.site.remove(entry_id)

    def consult(self, question: str) -> str:
        """Answer a simple question from memory, or say where a named thing is. Nothing is kept."""
        return self._dialogue.answer_from_memory(question, self._router.speakers.current())

    def rehearse(self, text: str, on_event: Listener | None = None) -> Episode:
        """Make a dry run: what would be done if all were as believed. Nothing moves or is kept."""
        check_instruction(*split_goal(text.strip()))
        site = self.site.copy_for_dry_run()
        with Session(site, ImaginedWorld(site.known), self.agent, standing=False) as dry_run:
            dry_run._dialogue.copy_topics_from(self._dialogue)
            if on_event:
                dry_run.listen(on_event)
            episode = dry_run.say(text, speaker=self._router.speakers.current(), id="run").result()
        if episode.outcome is Outcome.DONE:
            ending = "this plan meets the goal."
        else:
            ending = f"it would end thus: {episode.message}"
        message = f"Nothing was done. If all is as believed, {ending}"
        return episode.model_copy(update={"success": None, "message": message})

    def close(self) -> None:
        """Stop the robot, and wait until it is at rest. The queue stays in the store."""
        was_closed = self._queue.closed
        self._queue.close()
        self._timekeeper.stop()
        self._worker.join()
        with self._router.lock:
            self._queue.release_waiters()
        if not was_closed:
            atexit.unregister(self.close)
            if self._store_lock:
                self._store_lock.release()


def _no_such_turn(turn_id: str) -> InputError:
    return InputError(f"No request with the id {turn_id[:64]} is in the queue.")
