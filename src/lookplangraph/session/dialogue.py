"""Makes sense of each turn as it arrives, and answers at once whatever needs no robot."""

import re
import threading
from collections import deque
from dataclasses import dataclass, replace
from datetime import timedelta

from lookplangraph import clock
from lookplangraph.agent import Agent, questions
from lookplangraph.agent.control import CancelledError
from lookplangraph.agent.dispatch import needs_robot, settle
from lookplangraph.agent.whereabouts import whereabouts
from lookplangraph.errors import InputError
from lookplangraph.events import Began
from lookplangraph.language.patterns import read_by_pattern, selector_by_name, subject_of
from lookplangraph.language.prohibitions import rules_in
from lookplangraph.language.readings import (
    Claim,
    Context,
    Doubt,
    Inquiry,
    Prohibition,
    Reading,
    Remark,
    Request,
    Statement,
    Topic,
    Undo,
)
from lookplangraph.language.wording import in_words
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.scene.goals import Fact, Selector, matching, parse_goal, walk
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Kind
from lookplangraph.scene.rules import Rule, is_rule
from lookplangraph.session.handlers import corrections, preferences, schedules
from lookplangraph.session.handlers.history_questions import recount
from lookplangraph.session.phrases.answers import is_yes
from lookplangraph.session.phrases.patterns import first_match, without_politeness
from lookplangraph.session.phrases.times import TimePhrase, find_time
from lookplangraph.session.queue import CANCELLED, Queue
from lookplangraph.session.turn import Turn, split_goal, stored_goal
from lookplangraph.session.turn_reader import TurnReader, UnclearError
from lookplangraph.site import Site
from lookplangraph.site.history import TurnRecord

CORRECTABLE = timedelta(minutes=15)
"""For how long "no, I meant the sofa" is about the last request."""
EARLIER_LINES = 3
_RECENT = 50
_HOW_TO_SCHEDULE = 'Or start the request with a time, such as "at six" or "in ten minutes".'
_LACKING = (
    r"(?:are we|am i|have we run|did we run|have i run) (?:all |completely )?out of (?P<name>.+)",
    r"(?:is|are|has|have) (?:all )?(?P<name>.+?) (?:all )?(?:run out|used up)",
    r"do (?:we|i) need (?:any |some )?(?:more )?(?P<name>\w+(?: \w+)?)",
)


@dataclass
class _Thread:
    """What one speaker was last talking about."""

    it: str | None = None
    offer: Request | None = None
    """What a plain yes would ask for."""


class Dialogue:
    """Reads turns in the order in which they were said, each in a thread of its own.

    A turn that asks a question makes way for the next.
    """

    def __init__(self, site: Site, agent: Agent, queue: Queue) -> None:
        self._site, self._agent, self._queue = site, agent, queue
        self._threads: dict[str | None, _Thread] = {}
        self._lines: deque[str] = deque(maxlen=EARLIER_LINES)
        self._last_read = threading.Event()
        self._last_read.set()

    def take(self, turn: Turn) -> None:
        """Start on a turn, and return at once. Call it for one turn at a time."""
        before, self._last_read = self._last_read, turn.makes_way
        name = "lookplangraph dialogue"
        threading.Thread(target=self._hear, args=(turn, before), name=name, daemon=True).start()

    def hearing(self, turn: Turn) -> TurnReader:
        """All that a turn is read against."""
        record = turn.record
        record.it = record.it or self._thread_of(record.speaker).it
        taught = {word.phrase: word.means for word in self._site.words}
        memory = self._site.recall(record.speaker)
        homes = preferences.homes_by_name(self._site, memory.scene)
        context = Context(
            record.it, record.speaker, taught, earlier=tuple(self._lines), homes=homes
        )
        return TurnReader(turn, self._site, self._queue, self._agent, memory, context)

    def consult(self, question: str, speaker: str | None) -> str:
        """The reply to a stock question, or where a named thing is, from memory alone."""
        memory = self._site.recall(speaker)
        inquiry = read_by_pattern(question, memory.scene, self._thread_of(speaker).it)
        if isinstance(inquiry, Inquiry):
            return questions.answer(inquiry, memory, look=None)
        name = re.sub(r"^(?:(?:the|my|our|an?|some)_)+", "", slug(subject_of(question)[:200]))
        if not name:
            raise InputError("Name a thing, such as: mug.")
        taught = {slug(word.phrase): word.means for word in self._site.words}
        meant = selector_by_name(taught.get(name, name), memory.scene)
        return whereabouts(name, matching(meant, memory.scene) if meant else [], memory)

    def continue_from(self, other: "Dialogue") -> None:
        """Let "it" mean what it means in another dialogue."""
        self._threads = {who: _Thread(thread.it) for who, thread in other._threads.items()}

    def note_handled(self, record: TurnRecord, scene: Scene) -> None:
        """After a task, "it" is the very thing that was handled, not merely one of its kind."""
        thread = self._thread_of(record.speaker)
        handled = [scene[i] for i in record.before if i in scene]
        handled = [node for node in handled if node.kind is Kind.OBJECT]
        of_the_kind = [node for node in handled if thread.it in (None, node.cls)]
        if of_the_kind or (handled and record.goal is None):
            thread.it = (of_the_kind or handled)[-1].id

    def _hear(self, turn: Turn, before: threading.Event) -> None:
        before.wait()
        try:
            turn.control.check()
            hearing = self.hearing(turn)
            try:
                meaning = self._understand(hearing)
                self._act_on(meaning, hearing)
            except UnclearError as error:
                self._act_on(error.doubt, hearing)
        except CancelledError:
            self._queue.finish(turn, CANCELLED)
        except BaseException as error:
            self._queue.fail(turn, error)
        finally:
            self._lines.append(turn.text)
            turn.makes_way.set()

    def _understand(self, hearing: TurnReader) -> Reading | Stop | None:
        """A reading, or else the reply itself. With neither, the planner reads for itself."""
        record, scene = hearing.turn.record, hearing.scene
        if record.goal:
            return Request(record.goal.restored(scene))
        if (goal := split_goal(record.text)[1]) is not None:
            return Request(parse_goal(goal, scene.domain))
        if record.scheduled:
            return self._read(hearing, record.text)
        thread = self._thread_of(record.speaker)
        offer, thread.offer = thread.offer, None
        if is_yes(record.text):
            return offer or Remark("No question is open, so nothing was done.")
        if answer := recount(hearing):
            return Stop(Outcome.ANSWERED, answer, answer=answer)
        if said := corrections.correction_in(record.text):
            return corrections.corrected(hearing, said, self._to_correct(hearing))
        if is_rule(record.text) and (rule := _stock_rule(record.text, scene)):
            return rule
        if taught := preferences.teach_word(hearing):
            return taught
        if (phrase := find_time(record.text)) and phrase.rest:
            return self._for_later(hearing, phrase)
        if preference := preferences.teach_preference(hearing):
            remark, thread.offer = preference
            thread.it = _topic(thread.offer, scene) or thread.it
            return remark
        return self._read(hearing, record.text)

    def _read(self, hearing: TurnReader, sentence: str) -> Reading | None:
        """The session's own requests and questions come before the reader's."""
        if lacking := first_match(_LACKING, without_politeness(sentence)):
            things = hearing.things(lacking["name"])
            if things:
                return Inquiry(((Topic.WHETHER, Claim(things, negated=True)),))
        reading = preferences.put_away(hearing, sentence) or hearing.read(sentence)
        if (
            isinstance(reading, Doubt)
            and not reading.options
            and preferences.asks_to_tidy(sentence)
        ):
            return Doubt('I do not know where things go. Tell me, as in "mugs go in the cupboard".')
        if isinstance(reading, Doubt) and "cannot wait" in reading.message and self._queue.standing:
            return replace(reading, message=f"{reading.message} {_HOW_TO_SCHEDULE}")
        if reading is None and is_rule(sentence):
            return Prohibition(rules=(Rule.read(sentence, hearing.scene),))
        if isinstance(reading, Request):
            preferences.keep_what_was_settled(reading.learned, hearing)
        return reading

    def _for_later(self, hearing: TurnReader, phrase: TimePhrase) -> Reading | None:
        """A sentence with a time in it never moves the robot now."""
        if not self._queue.standing:
            whole = hearing.read(hearing.turn.text)
            if whole is not None and not _moves(whole) and not isinstance(whole, Doubt):
                return whole
            message = "This command cannot wait for a time. `serve` and `chat` can schedule it."
            return Doubt(message, impossible=True)
        is_tidying = preferences.asks_to_tidy(phrase.rest)
        reading = None if is_tidying else self._read(hearing, phrase.rest)
        if isinstance(reading, Doubt):
            return reading
        if reading is None or needs_robot(reading):
            return schedules.schedule(hearing, phrase, reading) or reading
        whole = hearing.read(hearing.turn.text)
        if whole is None or _moves(whole):
            return Doubt("I could not tell when that is to be done, so nothing was done.")
        return whole

    def _to_correct(self, hearing: TurnReader) -> TurnRecord | None:
        """The speaker's last request. If it has not ended, it is cancelled first."""
        me = hearing.turn.record
        mine = [t for t in self._queue.turns if t.record.speaker == me.speaker and not t.record.own]
        earlier = [
            turn for turn in mine if turn.record.rank < me.rank and not turn.record.scheduled
        ]
        ended = [
            record
            for record in self._site.history.latest(_RECENT)
            if record.speaker == me.speaker and record.is_task and not record.own
            if record.ended
            and clock.now().timestamp() - record.ended.timestamp() < CORRECTABLE.seconds
        ]
        last = max(
            [*ended[::-1], *(turn.record for turn in earlier)][::-1],
            key=lambda r: r.asked,
            default=None,
        )
        if last and (turn := self._queue.get(last.id)):
            self._queue.cancel(turn)
            hearing.wait_for(turn)
        hearing.memory = self._site.recall(me.speaker)
        return last

    def _act_on(self, meaning: Reading | Stop | None, hearing: TurnReader) -> None:
        turn = hearing.turn
        turn.control.check()
        if not isinstance(meaning, Stop):
            thread = self._thread_of(turn.record.speaker)
            thread.it = _topic(meaning, hearing.scene) or thread.it
        if isinstance(meaning, Stop) or (meaning is not None and not _moves(meaning)):
            self._queue.tell(turn, Began(hearing.memory, (), turn.text))
            reply = meaning if isinstance(meaning, Stop) else self._settle(meaning, hearing)
            self._queue.finish(turn, reply)
            return
        record = turn.record
        is_new = not (record.goal or record.scheduled or record.started)
        understood = (
            f'do this: "{turn.text}"' if meaning is None else _in_words(meaning, hearing.scene)
        )
        if is_new and self._queue.standing and self._site.settings.ask_first:
            hearing.confirm(f"Shall I {understood}?", by_owner=True)
        turn.reading, record.goal, record.is_task = meaning, stored_goal(meaning), True
        record.understood = None if meaning is None else understood
        self._queue.ready(turn)

    def _settle(self, reading: Reading, hearing: TurnReader) -> Stop:
        text, site = hearing.turn.text, self._site
        if isinstance(reading, Statement):
            with site.store.transaction(), site.episode(hearing.speaker) as memory:
                reply = settle(reading, text, memory)
            hearing.turn.record.found = [f'Someone said: "{text}"']
            return reply
        if not (isinstance(reading, Prohibition) and self._queue.standing):
            return settle(reading, text, hearing.memory)
        try:
            rules = rules_in(reading, text, hearing.scene)
        except InputError as error:
            return Stop(Outcome.UNCLEAR, str(error))
        for rule in rules:
            site.add_rule(rule, hearing.speaker)
        shown = " ".join(rule.shown(hearing.scene) for rule in rules)
        how_long = "From now on" if site.store.path else "For the rest of this conversation"
        return Stop(Outcome.NOTED, f"{how_long}: {shown}")

    def _thread_of(self, speaker: str | None) -> _Thread:
        return self._threads.setdefault(speaker, _Thread())


def _moves(reading: Reading) -> bool:
    return needs_robot(reading) or isinstance(reading, Undo)


def _in_words(reading: Reading, scene: Scene) -> str:
    return "go and look" if isinstance(reading, Inquiry) else in_words(reading, scene)


def _stock_rule(sentence: str, scene: Scene) -> Prohibition | None:
    try:
        return Prohibition(rules=(Rule.read(sentence, scene),))
    except InputError:
        return None


def _topic(reading: Reading | None, scene: Scene) -> str | None:
    """The id, or else the class, of what "it" means after a reading."""
    subject: Selector | None = None
    match reading:
        case Request(goal):
            facts = (part for part in walk(goal) if isinstance(part, Fact))
            subject = next((fact.terms[0].selector for fact in facts), None)
        case Inquiry(points) if points[-1][0] is not Topic.ROBOT:
            subject = questions.spoken_of(points[-1][1])
        case Statement(reports):
            subject = reports[-1].subject
    if subject is None:
        return None
    named = matching(subject, scene)
    return named[0].id if len(named) == 1 else subject.names[0]
