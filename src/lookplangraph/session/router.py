"""The first thing that happens to what is said: stops, answers and commands take effect at once."""

import re
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from lookplangraph.agent import check_instruction
from lookplangraph.errors import InputError
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.scene.goals import parse_goal
from lookplangraph.session.dialogue import Dialogue
from lookplangraph.session.handlers.commands import Commands
from lookplangraph.session.handlers.corrections import correction_in
from lookplangraph.session.phrases.answers import NoAnswerError, reply_to
from lookplangraph.session.phrases.stops import StopPhrase, find_stop
from lookplangraph.session.queue import Queue
from lookplangraph.session.speakers import Speakers
from lookplangraph.session.turn import Turn, split_goal
from lookplangraph.site import Site
from lookplangraph.site.history import TurnRecord, TurnStage

_KEPT_ALIASES = 1000
_URGENT = re.compile(
    r"^\W*(?:(?:it'?s|this is) )?urgent(?:ly)?\b[\s,.:!-]*"
    r"|[\s,.!-]{0,4}\b(?:(?:it'?s|this is) urgent|urgently)\W*$",
    re.IGNORECASE,
)
_OF_THE_TASK = {"text", "speaker", "urgent", "scheduled", "started", "rank", "it", "goal", "before"}
"""What the rest of a task keeps of its record."""


class ConflictError(InputError):
    """What was asked is sound, but cannot be done as things stand."""


class _Stopped(NamedTuple):
    """The robot has been stopped, perhaps in the middle of a task."""

    task: Turn | None


class Router:
    """Takes in one thing at a time. What it does not settle itself goes on to the dialogue."""

    def __init__(
        self, site: Site, queue: Queue, dialogue: Dialogue, stop: Callable[[], Turn | None]
    ) -> None:
        self.speakers = Speakers(site)
        self.one_at_a_time = threading.RLock()
        self._site, self._queue, self._dialogue, self._stop = site, queue, dialogue, stop
        self._aliases: OrderedDict[str, Turn] = OrderedDict()
        """The turn that each recent stop or answer was about, by the id that it was sent with."""

    def receive(
        self, text: str, speaker: str | None, urgent: bool, turn_id: str | None, owner: bool
    ) -> Turn:
        """Deal with some words as `Session.say` describes."""
        instruction, goal = split_goal(text)
        is_sent_again = turn_id in self._aliases or self._queue.get(turn_id or "")
        halt = None if is_sent_again or goal is not None else find_stop(text[:1000])
        stopped = _Stopped(self._stop()) if halt and self._cannot_wait(halt, text) else None
        with self.one_at_a_time:
            if earlier := turn_id and self._said_before(turn_id, text):
                return earlier
            check_instruction(instruction, goal)
            if goal is not None:
                parse_goal(goal, self._site.map.domain)
            if self._queue.closed:
                raise ConflictError("The program is shutting down.")
            record = TurnRecord(id=turn_id or secrets.token_hex(8), text=text, urgent=urgent)
            turn = self._attribute(record, speaker) or self._route(record, halt, stopped, owner)
            if turn_id and turn.id != turn_id:
                self._aliases[turn_id] = turn
                if len(self._aliases) > _KEPT_ALIASES:
                    self._aliases.popitem(last=False)
            return turn

    def accept(self, record: TurnRecord) -> Turn:
        """Store a turn, and have it read."""
        turn = Turn(record, interactive=self._queue.standing)
        with self.one_at_a_time:
            self._queue.add(turn)
            self._dialogue.take(turn)
        return turn

    def take_stored(self, record: TurnRecord) -> None:
        """Go on with a turn that the store has already."""
        turn = Turn(record, interactive=True, log=self._site.history.events(record.id))
        with self.one_at_a_time:
            self._queue.adopt(turn)
            self._dialogue.take(turn)

    def reply(self, record: TurnRecord, reply: Stop) -> Turn:
        """End a turn as soon as it is made."""
        turn = Turn(record, interactive=False)
        self._queue.finish(turn, reply)
        return turn

    def recover(self) -> None:
        """What the last program left unfinished is held, so that nothing moves unasked."""
        for record in self._site.history.unfinished():
            record.stage, record.held = TurnStage.READING, True
            if record.own:
                self.reply(record, Stop(Outcome.CANCELLED, "The program ended first."))
            else:
                self.take_stored(record)

    def _said_before(self, turn_id: str, text: str) -> Turn | None:
        if turn_id in self._aliases:
            return self._aliases[turn_id]
        earlier = self._queue.find(turn_id)
        if earlier and earlier.text not in text.replace("\u2019", "'") + text:
            raise ConflictError("That id was used for another request.")
        return earlier

    def _attribute(self, record: TurnRecord, speaker: str | None) -> Turn | None:
        """Note who is speaking, and how urgently. A bare introduction is answered here."""
        named = self.speakers.introduced(record.text, remember=speaker is None)
        record.speaker = named.person if named else self.speakers.of(speaker)
        if named and not named.rest:
            return self.reply(record, named.reply)
        text = named.rest if named else record.text
        record.text = _URGENT.sub("", text) or text
        record.urgent |= record.text != text
        return None

    def _route(
        self, record: TurnRecord, halt: StopPhrase | None, stopped: _Stopped | None, owner: bool
    ) -> Turn:
        commands = Commands(self._site, self._queue, record.speaker, owner)
        is_correction = correction_in(record.text) is not None
        if stopped is None:
            if asker := self._answered_by(record, owner, freely=False):
                return asker
            is_alarming = (
                halt and halt.is_alone and self._queue.running and not commands.own_request()
            )
            if not is_alarming and (reply := commands.obey(record.text)):
                return self.reply(record, reply)
            if halt is None and (asker := self._answered_by(record, owner, freely=True)):
                return asker
            is_about_own_request = is_correction and commands.own_request()
            if halt and self._applies(halt) and not is_about_own_request:
                stopped = _Stopped(self._stop())
        if halt is None or is_correction:
            return self.accept(record)
        if stopped:
            return self._after_a_stop(record, halt, stopped.task)
        if halt.is_alone:
            return self.reply(record, Stop(Outcome.NOTED, "I have no task under way."))
        return self.accept(record)

    def _applies(self, halt: StopPhrase) -> bool:
        """Words that say more than stop are an ordinary request while the robot has no task."""
        queue = self._queue
        is_working = any(turn.state != "asking" or turn is queue.running for turn in queue.active)
        return is_working or (halt.is_alone and (halt.is_explicit or bool(queue.active)))

    def _cannot_wait(self, halt: StopPhrase, text: str) -> bool:
        """Whether words stop the robot whoever says them, before any lock or check."""
        if halt.is_explicit:
            return self._applies(halt)
        may_be_about_another = self._queue.questions or "cancel" in text.casefold()
        return halt.is_alone and self._queue.running is not None and not may_be_about_another

    def _answered_by(self, record: TurnRecord, owner: bool, *, freely: bool) -> Turn | None:
        """Take words as the answer to a question that they fit, the speaker's own first."""
        questions = self._queue.questions[::-1]
        questions.sort(key=lambda asked: asked[0].record.speaker != record.speaker)
        for turn, question in questions:
            asker = turn.record.speaker
            is_for_another = asker and record.speaker not in (None, asker)
            if is_for_another and turn is not self._queue.running:
                continue
            if question.confirmation and not owner:
                continue
            with suppress(NoAnswerError, InputError):
                turn.control.answer(
                    question.id, reply_to(question, record.text, allow_free_text=freely)
                )
                return turn
        return None

    def _after_a_stop(self, record: TurnRecord, halt: StopPhrase, task: Turn | None) -> Turn:
        """Say how to go on. A task that was only told to wait can be taken up again."""
        if task and halt.is_pause and not task.record.own:
            kept = task.record.model_dump(include=_OF_THE_TASK)
            rest = TurnRecord(id=secrets.token_hex(8), held=True, **kept)
            self._site.history.write(rest)
            self.take_stored(rest)
        hints = [] if halt.is_alone else ["If you also asked for something, say that again."]
        if offer := self._queue.offer:
            hints.append(offer)
        if task and not hints:  # The task's own ending says it all.
            return task
        reply = self.reply(record, Stop(Outcome.NOTED, " ".join(["Stopped.", *hints])))
        return task or reply
