"""The first step for all that is said: stops, answers and commands take effect at once.

No model is called here, so that none of them can be slow. Any other words become a turn, which
goes on to the dialogue.
"""

import re
import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from lookplangraph.agent import check_instruction
from lookplangraph.errors import InputError
from lookplangraph.language.readings import Request
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.scene.goals import parse_goal
from lookplangraph.session.dialogue import Dialogue
from lookplangraph.session.goals import request_to_undo
from lookplangraph.session.handlers.commands import CommandHandler
from lookplangraph.session.handlers.corrections import find_correction
from lookplangraph.session.phrases.answers import NoAnswerError, reply_to
from lookplangraph.session.phrases.stops import StopPhrase, find_stop
from lookplangraph.session.queue import PROGRAM_ENDED, TurnQueue, new_turn_id
from lookplangraph.session.speakers import Speakers
from lookplangraph.session.turn import Turn, split_goal
from lookplangraph.site import Site
from lookplangraph.site.entries import StoredGoal
from lookplangraph.site.history import TurnRecord, TurnStage

_MOST_ALIASES = 1000
_SEARCHED_FOR_STOP = 1000
"""A stop is looked for before the length is checked, so only in this many characters."""
_URGENT = re.compile(
    r"^\W*(?:(?:it'?s|this is) )?urgent(?:ly)?\b[\s,.:!-]*"
    r"|[\s,.!-]{0,4}\b(?:(?:it'?s|this is) urgent|urgently)\W*$",
    re.IGNORECASE,
)
_INHERITED = {"text", "speaker", "urgent", "scheduled", "started", "rank", "it", "goal", "before"}
"""The fields of a paused task's record that pass to the turn which will finish it."""


class ConflictError(InputError):
    """What was asked makes sense, but cannot be done just now."""


class _Stopped(NamedTuple):
    """Says that some words have stopped the robot, and which task that cancelled, if any."""

    task: Turn | None


class Router:
    """Decides where each thing that is said goes, one at a time.

    `stop_robot` halts the robot and holds the queue, and returns the task that it cancelled.
    """

    def __init__(
        self,
        site: Site,
        queue: TurnQueue,
        dialogue: Dialogue,
        stop_robot: Callable[[], Turn | None],
    ) -> None:
        self.speakers = Speakers(site)
        self.lock = threading.RLock()
        """Held while one thing is routed, so that turns are read in the order of their arrival."""
        self._site = site
        self._queue = queue
        self._dialogue = dialogue
        self._stop_robot = stop_robot
        self._aliases: OrderedDict[str, Turn] = OrderedDict()
        """The turn that each recent stop or answer was about, by the id that it was sent with."""

    def receive(
        self, text: str, speaker: str | None, urgent: bool, turn_id: str | None, owner: bool
    ) -> Turn:
        """Deal with some words, as `Session.say` describes."""
        instruction, goal = split_goal(text)
        is_sent_again = turn_id and (turn_id in self._aliases or self._queue.get(turn_id))
        stop_phrase, stopped = None, None
        if goal is None and not is_sent_again:
            stop_phrase = find_stop(text[:_SEARCHED_FOR_STOP])
        if stop_phrase and self._stops_before_any_check(stop_phrase, text):
            stopped = _Stopped(self._stop_robot())

        with self.lock:
            if turn_id and (earlier := self._sent_before(turn_id, text)):
                return earlier
            check_instruction(instruction, goal)
            if goal is not None:
                parse_goal(goal, self._site.map.domain)
            if self._queue.closed:
                raise ConflictError("The program is shutting down.")
            record = TurnRecord(id=turn_id or new_turn_id(), text=text, urgent=urgent)
            if greeting := self._note_speaker_and_urgency(record, speaker):
                return self._reply(record, greeting)
            turn = self._route(record, stop_phrase, stopped, owner)
            if turn_id and turn.id != turn_id:
                self._aliases[turn_id] = turn
                if len(self._aliases) > _MOST_ALIASES:
                    self._aliases.popitem(last=False)
            return turn

    def accept_stored(self, record: TurnRecord) -> None:
        """Queue a turn that the store has already, and have it read."""
        turn = Turn(record, interactive=True, log=self._site.history.events(record.id))
        with self.lock:
            self._queue.add_stored(turn)
            self._dialogue.submit(turn)

    def accept_undo(self, done: TurnRecord, speaker: str | None) -> Turn:
        """Queue the task that reverses one which has ended. Asking twice queues it only once."""
        record = TurnRecord(
            id=f"{done.id}-undo"[-64:],
            text=f'Undo "{done.text[:200]}"',
            speaker=self.speakers.identify(speaker),
            urgent=True,
        )
        reading = request_to_undo(done.before, self._site.known)
        with self.lock:
            if earlier := self._queue.find(record.id):
                return earlier
            if not isinstance(reading, Request):
                return self._reply(record, Stop(Outcome.UNCLEAR, reading.message))
            record.goal = StoredGoal.of(reading.goal)
            return self._accept(record)

    def recover_unfinished(self) -> None:
        """Queue what the last program left unfinished. It is held, so nothing moves unasked."""
        for record in self._site.history.unfinished():
            record.stage, record.held = TurnStage.READING, True
            if record.own:
                self._reply(record, PROGRAM_ENDED)
            else:
                self.accept_stored(record)

    def _accept(self, record: TurnRecord) -> Turn:
        """Store a new turn, and have it read."""
        turn = Turn(record, interactive=self._queue.standing)
        self._queue.add(turn)
        self._dialogue.submit(turn)
        return turn

    def _reply(self, record: TurnRecord, reply: Stop) -> Turn:
        """Make a turn that ends at once, with a reply."""
        turn = Turn(record, interactive=False)
        self._queue.finish(turn, reply)
        return turn

    def _sent_before(self, turn_id: str, text: str) -> Turn | None:
        """The turn that the same words gave under the same id, as after a lost HTTP reply."""
        if turn_id in self._aliases:
            return self._aliases[turn_id]
        earlier = self._queue.find(turn_id)
        if earlier is None:
            return None
        # The stored text lacks any introduction or "urgent", and may have plain apostrophes.
        if earlier.text not in text and earlier.text not in text.replace("\u2019", "'"):
            raise ConflictError("That id was used for another request.")
        return earlier

    def _note_speaker_and_urgency(self, record: TurnRecord, speaker: str | None) -> Stop | None:
        """Move "this is Tom" and "urgent" from a record's text to its fields.

        If the words were only an introduction, it returns the reply to that.
        """
        introduction = self.speakers.find_introduction(record.text, remember=speaker is None)
        if introduction is None:
            record.speaker = self.speakers.identify(speaker)
        else:
            record.speaker = introduction.person
            if not introduction.rest:
                return introduction.reply
            record.text = introduction.rest
        rest = _URGENT.sub("", record.text)
        if rest and rest != record.text:
            record.text, record.urgent = rest, True
        return None

    def _route(
        self,
        record: TurnRecord,
        stop_phrase: StopPhrase | None,
        stopped: _Stopped | None,
        owner: bool,
    ) -> Turn:
        """Take words as an answer, a command, a stop or a new turn, in that order."""
        is_correction = find_correction(record.text) is not None
        if stopped is None:
            commands = CommandHandler(self._site, self._queue, record.speaker, owner)
            if turn := self._as_answer_or_command(record, stop_phrase, commands):
                return turn
            # A correction of a request that is still waiting need not stop another person's task.
            corrects_waiting_request = is_correction and commands.speakers_waiting_request()
            if stop_phrase and self._means_stop(stop_phrase) and not corrects_waiting_request:
                stopped = _Stopped(self._stop_robot())

        if stop_phrase is None or is_correction:
            return self._accept(record)
        if stopped:
            return self._reply_to_stop(record, stop_phrase, stopped.task)
        if stop_phrase.is_alone:
            return self._reply(record, Stop(Outcome.NOTED, "I have no task under way."))
        return self._accept(record)

    def _as_answer_or_command(
        self, record: TurnRecord, stop_phrase: StopPhrase | None, commands: CommandHandler
    ) -> Turn | None:
        """Take words as one of a question's options, as a command, or as a free answer."""
        if asker := self._answer_question(record, commands.owner, allow_free_text=False):
            return asker
        # A bare "cancel that" to a moving robot is a stop, unless the speaker's request waits.
        is_bare_stop = stop_phrase and stop_phrase.is_alone and self._queue.running
        may_be_a_command = not is_bare_stop or commands.speakers_waiting_request()
        if may_be_a_command and (reply := commands.obey(record.text)):
            return self._reply(record, reply)
        if stop_phrase is None:
            return self._answer_question(record, commands.owner, allow_free_text=True)
        return None

    def _means_stop(self, phrase: StopPhrase) -> bool:
        """Whether a phrase is a stop as things stand. Any phrase is, while the robot has work."""
        active = self._queue.active
        if any(turn is self._queue.running or turn.state != "asking" for turn in active):
            return True
        return phrase.is_alone and (phrase.is_explicit or bool(active))

    def _stops_before_any_check(self, phrase: StopPhrase, text: str) -> bool:
        """Whether words halt the robot whoever says them, without waiting for any lock."""
        if phrase.is_explicit:
            return self._means_stop(phrase)
        may_be_about_another_turn = self._queue.questions or "cancel" in text.casefold()
        return phrase.is_alone and self._queue.running is not None and not may_be_about_another_turn

    def _answer_question(
        self, record: TurnRecord, owner: bool, *, allow_free_text: bool
    ) -> Turn | None:
        """Answer an open question that the words fit, and return the turn that asked it.

        The speaker's own questions are tried first. A question about what another person meant is
        left for that person, but anyone may answer the task that has the robot.
        """
        questions = self._queue.questions[::-1]
        questions.sort(key=lambda asked: asked[0].record.speaker != record.speaker)
        for turn, question in questions:
            addressee = turn.record.speaker
            is_for_another = addressee and record.speaker not in (None, addressee)
            if is_for_another and turn is not self._queue.running:
                continue
            if question.confirmation and not owner:
                continue
            with suppress(NoAnswerError, InputError):
                reply = reply_to(question, record.text, allow_free_text=allow_free_text)
                turn.control.answer(question.id, reply)
                return turn
        return None

    def _reply_to_stop(self, record: TurnRecord, phrase: StopPhrase, task: Turn | None) -> Turn:
        """Say how to go on after a stop. What remains of a task that was told to wait is held."""
        if task and phrase.is_pause and not task.record.own:
            inherited = task.record.model_dump(include=_INHERITED)
            remainder = TurnRecord(id=new_turn_id(), held=True, **inherited)
            self._site.history.write(remainder)
            self.accept_stored(remainder)
        hints = []
        if not phrase.is_alone:
            hints.append("If you also asked for something, say that again.")
        if offer := self._queue.offer:
            hints.append(offer)
        if task and not hints:  # The task's own ending says it all.
            return task
        reply = self._reply(record, Stop(Outcome.NOTED, " ".join(["Stopped.", *hints])))
        return task or reply
