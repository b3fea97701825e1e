"""What every front end is a skin on: one robot, one site, and whoever speaks to them."""

import atexit
import re
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Self

from lookplangraph.agent import Agent, check_instruction
from lookplangraph.environments.base import Environment
from lookplangraph.environments.graph_world import GraphWorld
from lookplangraph.episode import Episode
from lookplangraph.errors import InputError
from lookplangraph.events import Ended, Listener, Questioned
from lookplangraph.language.readings import Request
from lookplangraph.memory.ledger import Alarm
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.robots import RobotWorld
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import parse_goal
from lookplangraph.session.commands import Commands
from lookplangraph.session.correcting import correction_in, undoing
from lookplangraph.session.dialogue import Dialogue
from lookplangraph.session.halting import Halt, halt_in
from lookplangraph.session.people import Speakers
from lookplangraph.session.queue import Queue, TurnListener, no_such_turn, quoted
from lookplangraph.session.replies import NoAnswerError, reply_to
from lookplangraph.session.timekeeper import Timekeeper
from lookplangraph.session.turn import Turn, split_goal
from lookplangraph.session.worker import ImaginedWorld, Worker
from lookplangraph.site import Site
from lookplangraph.site.entries import StoredGoal
from lookplangraph.site.history import Stage, TurnRecord

_OFFERED = 5
_KEPT_ALIASES = 1000
_URGENT = re.compile(
    r"^\W*(?:(?:it'?s|this is) )?urgent(?:ly)?\b[\s,.:!-]*"
    r"|[\s,.!-]*\b"
    r"(?:(?:it'?s|this is) urgent|urgently)\W*$",
    re.IGNORECASE,
)


class ConflictError(InputError):
    """What was asked is sound, but cannot be done as things stand."""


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
        self._standing = standing
        self._queue = Queue(site, standing=standing)
        self.listeners: list[TurnListener] = self._queue.listeners
        """Each is called with a turn and its event, on the thread that has it, so must be quick."""
        self._speakers = Speakers(site)
        self._saying = threading.RLock()
        self._aliases: OrderedDict[str, Turn] = OrderedDict()
        """The turn that each recent stop or answer was about, by the id that it was sent with."""
        self._dialogue = Dialogue(site, self.agent, self._queue, standing=standing)
        self._worker = Worker(
            site,
            self.agent,
            environment,
            self._queue,
            confirm=confirm,
            pace=pace,
            standing=standing,
            after_task=self._dialogue.note_handled,
        )
        self._timekeeper = Timekeeper(site, self._queue, self._take_stored)
        if standing:
            self._recover()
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
        text, halt = text.strip(), self._halt_in(text, id)
        if halt and self._cannot_wait(halt, text):
            halt = replace(halt, obeyed=True, stopped=self.stop())
        with self._saying:
            if earlier := id and self._said_before(id, text):
                return earlier
            instruction, goal = split_goal(text)
            check_instruction(instruction, goal)
            if goal is not None:
                parse_goal(goal, self.site.map.domain)
            if self._queue.closed:
                raise ConflictError("The program is shutting down.")
            record = TurnRecord(id=id or secrets.token_hex(8), text=text, urgent=urgent)
            turn = self._route(record, speaker, halt, owner)
            if id and turn.id != id:
                self._aliases[id] = turn
                if len(self._aliases) > _KEPT_ALIASES:
                    self._aliases.popitem(last=False)
            return turn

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
        """Halt the robot at once, and hold the queue. It gives the task that this cancels."""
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
        done = self.turn(turn_id)
        assert done is not None
        done.wait()
        text = f'Undo "{done.text}"'[:200]
        record = TurnRecord(
            id=f"{turn_id}-undo"[-64:], text=text, speaker=self._speakers.of(speaker)
        )
        reading = undoing(done.record.before, self.site.recall().scene)
        with self._saying:
            if earlier := self.turn(record.id):
                return earlier
            if not isinstance(reading, Request):
                return self._reply(record, Stop(Outcome.UNCLEAR, reading.message))
            record.goal, record.urgent = StoredGoal.of(reading.goal), True
            return self._accept(record)

    def turn(self, turn_id: str) -> Turn | None:
        """The turn with an id, from the queue or from the history."""
        if turn := self._queue.get(turn_id):
            return turn
        record = self.site.history.get(turn_id)
        if record is None:
            return None
        turn = Turn(record, interactive=False, log=self.site.history.events(turn_id))
        if turn.log and turn.log[-1]["type"] == Ended.type:
            turn.publish(Ended(Episode.model_validate(turn.log[-1]["episode"])))
        return turn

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
        return [(turn, question) for turn in self._queue.turns if (question := turn.question)]

    @property
    def offer(self) -> str | None:
        """A sentence that offers the tasks which a stop or a restart has held, if there are any."""
        held = [turn.record for turn in self.queue if turn.record.held]
        more = f" and {len(held) - _OFFERED} more" if len(held) > _OFFERED else ""
        return f'Say "carry on" for {quoted(held[:_OFFERED])}{more}.' if held else None

    @property
    def battery(self) -> float | None:
        """The robot's charge from 0 to 1 as last read, if it tells."""
        return self._worker.battery.level

    @property
    def alarms(self) -> list[Alarm]:
        """What a person must see to, until one of them calls `acknowledge`."""
        return self.site.ledger.alarms

    def acknowledge(self, alarm_id: str) -> None:
        """A person has taken charge of an alarm."""
        self.site.ledger.acknowledge(alarm_id)

    def remove(self, entry_id: str) -> None:
        """As `Site.remove`, but a rule stays for as long as the robot has a task."""
        with self._queue.changed:
            if self._queue.running and any(each.id == entry_id for each in self.site.rules()):
                raise ConflictError("The robot is busy. A rule can be removed between tasks.")
            self.site.remove(entry_id)

    def consult(self, question: str) -> str:
        """The reply to a stock question, or where a named thing is. It leaves no history."""
        return self._dialogue.consult(question, self._speakers.of(None))

    def rehearse(self, text: str, on_event: Listener | None = None) -> Episode:
        """What would be done if all were as believed. Nothing moves, and nothing is kept."""
        instruction, goal = split_goal(text.strip())
        check_instruction(instruction, goal)
        site = self.site.imagined()
        with Session(site, ImaginedWorld(site.known), self.agent, standing=False) as rehearsal:
            rehearsal._dialogue.continue_from(self._dialogue)
            if on_event:
                rehearsal.listen(on_event)
            episode = rehearsal.say(text, speaker=self._speakers.of(None), id="run").result()
        done = episode.outcome is Outcome.DONE
        end = "this plan meets the goal." if done else f"it would end thus: {episode.message}"
        message = f"Nothing was done. If all is as believed, {end}"
        return episode.model_copy(update={"success": None, "message": message})

    def close(self) -> None:
        """Stop the robot, and wait until it is at rest. The queue stays in the store."""
        queue = self._queue
        was_closed, queue.closed = queue.closed, True
        if running := queue.running:
            is_kept = self._standing and self.site.store.path and not running.record.own
            if is_kept and not running.control.cancelled:
                running.sets_aside = True
            running.control.cancel()
        with queue.changed:
            queue.changed.notify_all()
        self._timekeeper.stop()
        self._worker.join()
        with self._saying:
            queue.abandon()
        if not was_closed:
            atexit.unregister(self.close)
            if self._lock:
                self._lock.release()

    def _halt_in(self, text: str, turn_id: str | None) -> Halt | None:
        """How some words ask for a stop. A stop that is merely sent again asks for none."""
        is_repeat = turn_id in self._aliases or (turn_id and self._queue.get(turn_id))
        return None if is_repeat or split_goal(text)[1] is not None else halt_in(text[:1000])

    def _applies(self, halt: Halt) -> bool:
        """Words that say more than stop are an ordinary request while the robot has no task."""
        is_working = any(
            turn.state != "asking" or turn is self.running for turn in self._queue.active
        )
        return is_working or (halt.whole and (halt.sure or self.busy))

    def _cannot_wait(self, halt: Halt, text: str) -> bool:
        """Whether words stop the robot whoever says them, before any lock or check."""
        if halt.sure:
            return self._applies(halt)
        may_be_about_another = self.questions or "cancel" in text.casefold()
        return halt.whole and self.running is not None and not may_be_about_another

    def _route(
        self, record: TurnRecord, speaker: str | None, halt: Halt | None, owner: bool
    ) -> Turn:
        """Deal with what cannot wait. Anything else is stored, and then read."""
        named = self._speakers.introduced(record.text, remember=speaker is None)
        record.speaker = named.person if named else self._speakers.of(speaker)
        if named and not named.rest:
            return self._reply(record, named.reply)
        record.text = named.rest if named else record.text
        if (calm := _URGENT.sub("", record.text)) != record.text and calm:
            record.text, record.urgent = calm, True
        commands = Commands(self.site, self._queue, record.speaker, owner)
        if not (halt and halt.obeyed):
            if asked := self._answered_by(record, owner):
                return asked
            is_alarming = halt and halt.whole and self.running and not commands.own_request()
            reply = None if is_alarming else commands.obey(record.text)
            if reply:
                return self._reply(record, reply)
            is_own_business = correction_in(record.text) and commands.own_request()
            if halt and self._applies(halt) and not is_own_business:
                halt = replace(halt, obeyed=True, stopped=self.stop())
        if halt and halt.obeyed and not correction_in(record.text):
            return self._after_a_stop(record, halt)
        if halt and halt.whole and not halt.obeyed and not correction_in(record.text):
            return self._reply(record, Stop(Outcome.NOTED, "I have no task under way."))
        return self._accept(record)

    def _answered_by(self, record: TurnRecord, owner: bool) -> Turn | None:
        """Take words as the answer to a question that they fit, the speaker's own first."""
        questions = self.questions[::-1]
        questions.sort(key=lambda asked: asked[0].record.speaker != record.speaker)
        for turn, question in questions:
            asker = turn.record.speaker
            is_for_another = asker and record.speaker not in (None, asker)
            if (is_for_another and turn is not self.running) or (
                question.confirmation and not owner
            ):
                continue
            with suppress(NoAnswerError, InputError):
                turn.control.answer(question.id, reply_to(question, record.text))
                return turn
        return None

    def _after_a_stop(self, record: TurnRecord, halt: Halt) -> Turn:
        """A task that was only told to wait can be taken up again."""
        stopped = halt.stopped
        if stopped and halt.pause and not stopped.record.own:
            self._hold_the_rest(stopped.record)
        sentences = ["Stopped."]
        if not halt.whole:
            sentences.append("If you also asked for something, say that again.")
        if offer := self.offer:
            sentences.append(offer)
        if stopped and len(sentences) == 1:  # The task's own ending says it all.
            return stopped
        reply = self._reply(record, Stop(Outcome.NOTED, " ".join(sentences)))
        return stopped or reply

    def _hold_the_rest(self, stopped: TurnRecord) -> None:
        kept = {"text", "speaker", "urgent", "scheduled", "started", "rank", "it", "goal", "before"}
        rest = TurnRecord(id=secrets.token_hex(8), held=True, **stopped.model_dump(include=kept))
        self.site.history.write(rest)
        self._take_stored(rest)

    def _reply(self, record: TurnRecord, reply: Stop) -> Turn:
        turn = Turn(record, interactive=False)
        self._queue.finish(turn, reply)
        return turn

    def _accept(self, record: TurnRecord) -> Turn:
        turn = Turn(record, interactive=self._standing)
        self._queue.add(turn)
        self._dialogue.take(turn)
        return turn

    def _said_before(self, turn_id: str, text: str) -> Turn | None:
        if turn_id in self._aliases:
            return self._aliases[turn_id]
        earlier = self.turn(turn_id)
        if earlier and earlier.text not in text:
            raise ConflictError("That id was used for another request.")
        return earlier

    def _take_stored(self, record: TurnRecord) -> None:
        """Go on with a turn that the store has already."""
        turn = Turn(record, interactive=True, log=self.site.history.events(record.id))
        with self._saying:
            self._queue.adopt(turn)
            self._dialogue.take(turn)

    def _recover(self) -> None:
        """What the last program left unfinished is held, so that nothing moves unasked."""
        for record in self.site.history.unfinished():
            record.stage, record.held = Stage.READING, True
            if record.own:
                self._reply(record, Stop(Outcome.CANCELLED, "The program ended first."))
            else:
                self._take_stored(record)
