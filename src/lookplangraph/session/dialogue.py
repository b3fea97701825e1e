"""Works out what each turn means, and then replies at once or puts a task in the queue."""

import re
import threading
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from lookplangraph.agent import Agent, questions
from lookplangraph.agent.control import CancelledError
from lookplangraph.agent.dispatch import needs_robot, settle
from lookplangraph.agent.whereabouts import whereabouts
from lookplangraph.errors import InputError
from lookplangraph.events import Began
from lookplangraph.language.patterns import read_by_pattern, subject_of
from lookplangraph.language.readings import (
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
    UnknownTime,
)
from lookplangraph.language.wording import in_words
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.scene.goals import Selector, facts_of, matching, parse_goal
from lookplangraph.scene.goals.selection import selector_by_name
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Kind
from lookplangraph.scene.rules import Rule, is_rule
from lookplangraph.session.goals import stored_goal
from lookplangraph.session.handlers import (
    corrections,
    history_questions,
    preferences,
    schedules,
    taught_words,
)
from lookplangraph.session.phrases.answers import is_yes
from lookplangraph.session.phrases.times import TimePhrase, find_time
from lookplangraph.session.queue import CANCELLED, TurnQueue
from lookplangraph.session.turn import Turn, split_goal
from lookplangraph.session.turn_reader import TurnReader, UnclearError
from lookplangraph.site import Site
from lookplangraph.site.history import TurnRecord

EARLIER_LINES = 3
"""How many of the last things that were said the reader is given as context."""
_HOW_TO_SCHEDULE = 'Or start the request with a time, such as "at six" or "in ten minutes".'
_HOW_TO_TEACH = 'I do not know where things go. Tell me, as in "mugs go in the cupboard".'


@dataclass
class _SpeakerState:
    """What one speaker was last talking about."""

    it: str | None = None
    """The id or class that "it" means."""
    offer: Request | None = None
    """What the robot has just offered to do, which a plain yes asks for."""


class Dialogue:
    """Understands the turns in the order in which they were said, and acts on what they mean.

    Each turn has a thread of its own, which starts once the turn before has been read. A turn that
    asks a question lets the next one start, so that it holds no one up.
    """

    def __init__(self, site: Site, agent: Agent, queue: TurnQueue) -> None:
        self._site = site
        self._agent = agent
        self._queue = queue
        self._speakers: dict[str | None, _SpeakerState] = defaultdict(_SpeakerState)
        self._earlier_lines: deque[str] = deque(maxlen=EARLIER_LINES)
        self._next_may_be_read = threading.Event()
        self._next_may_be_read.set()

    def submit(self, turn: Turn) -> None:
        """Start on a turn in the background. Only one thread may call this at a time."""
        may_be_read, self._next_may_be_read = self._next_may_be_read, turn.next_may_be_read
        thread = threading.Thread(
            target=self._handle, args=(turn, may_be_read), name="lookplangraph turn", daemon=True
        )
        thread.start()

    def answer_from_memory(self, question: str, speaker: str | None) -> str:
        """Answer a question of a fixed form, or say where a named thing is. No model is called."""
        memory = self._site.recall(speaker)
        inquiry = read_by_pattern(question, memory.scene, self._speakers[speaker].it)
        if isinstance(inquiry, Inquiry):
            return questions.answer(inquiry, memory, look=None)
        name = re.sub(r"^(?:(?:the|my|our|an?|some)_)+", "", slug(subject_of(question)[:200]))
        if not name:
            raise InputError("Name a thing, such as: mug.")
        taught = {slug(word.phrase): word.means for word in self._site.words}
        selector = selector_by_name(taught.get(name, name), memory.scene)
        nodes = matching(selector, memory.scene) if selector else []
        return whereabouts(name, nodes, memory)

    def copy_topics_from(self, other: "Dialogue") -> None:
        """Let "it" mean, for each speaker, what it means in another dialogue."""
        for speaker, state in list(other._speakers.items()):
            self._speakers[speaker].it = state.it

    def note_what_was_handled(self, record: TurnRecord, scene: Scene) -> None:
        """After a task, let "it" mean the very thing that was handled, and not just its class."""
        state = self._speakers[record.speaker]
        nodes = [scene[node_id] for node_id in record.before if node_id in scene]
        handled = [node for node in nodes if node.kind is Kind.OBJECT]
        spoken_of = [node for node in handled if state.it in (None, node.cls)]
        if spoken_of:
            state.it = spoken_of[-1].id
        elif handled and record.goal is None:
            state.it = handled[-1].id

    def _handle(self, turn: Turn, may_be_read: threading.Event) -> None:
        """The work of one turn's thread. However that goes, the turn is ended or queued."""
        may_be_read.wait()
        try:
            turn.control.check()
            reader = self._reader_for(turn)
            try:
                self._act_on(self._understand(reader), reader)
            except UnclearError as error:
                self._act_on(error.doubt, reader)
        except CancelledError:
            self._queue.finish(turn, CANCELLED)
        except BaseException as error:
            self._queue.fail(turn, error)
        finally:
            self._earlier_lines.append(turn.text)
            turn.next_may_be_read.set()

    def _reader_for(self, turn: Turn) -> TurnReader:
        record = turn.record
        record.it = record.it or self._speakers[record.speaker].it
        memory = self._site.recall(record.speaker)
        context = Context(
            it=record.it,
            speaker=record.speaker,
            words={word.phrase: word.means for word in self._site.words},
            earlier=tuple(self._earlier_lines),
            homes=preferences.homes_by_name(self._site, memory.scene),
        )
        return TurnReader(turn, self._site, self._queue, self._agent, memory, context)

    # From words to a meaning.

    def _understand(self, reader: TurnReader) -> Reading | Stop | None:
        """A turn's reading, or else the reply itself. With neither, the planner gets the words."""
        record, scene = reader.turn.record, reader.scene
        text, formal_goal = record.text, split_goal(record.text)[1]
        if record.goal:
            return Request(record.goal.restored(scene))
        if formal_goal is not None:
            return Request(parse_goal(formal_goal, scene.domain))
        if record.scheduled:
            return self._read(reader, text)

        state = self._speakers[record.speaker]
        offer, state.offer = state.offer, None
        if is_yes(text):
            return offer or Remark("No question is open, so nothing was done.")
        if answer := history_questions.answer(reader):
            return Stop(Outcome.ANSWERED, answer, answer=answer)
        if correction := corrections.find_correction(text):
            return corrections.corrected_request(reader, correction)
        if is_rule(text):  # This comes before times, since the hours of a rule are no schedule.
            with suppress(InputError):
                return Prohibition(rules=(Rule.read(text, scene),))
        if remark := taught_words.learn_definition(reader):
            return remark
        phrase = find_time(text)
        if phrase and phrase.rest:
            return self._read_for_later(reader, phrase)
        if learned := preferences.learn_preference(reader):
            remark, state.offer = learned
            state.it = _topic_of(state.offer, scene) or state.it
            return remark
        return self._read(reader, text)

    def _read(self, reader: TurnReader, sentence: str) -> Reading | None:
        """Have the agent read a sentence, unless the site's preferences say what it means."""
        reading = preferences.read_tidying(reader, sentence) or reader.read(sentence)
        if isinstance(reading, Doubt):
            return self._with_advice(reading, sentence)
        if reading is None and is_rule(sentence):  # No planner may take a rule for a task.
            return Prohibition(rules=(Rule.read(sentence, reader.scene),))
        if isinstance(reading, Request):
            taught_words.learn_from_answers(reading.learned, reader)
        return reading

    def _with_advice(self, doubt: Doubt, sentence: str) -> Doubt:
        """The reader's doubt, with advice where a session has a way to do what was asked."""
        if not doubt.options and preferences.asks_to_tidy(sentence):
            return Doubt(_HOW_TO_TEACH)
        if isinstance(doubt, UnknownTime) and self._queue.standing:
            return replace(doubt, message=f"{doubt.message} {_HOW_TO_SCHEDULE}")
        return doubt

    def _read_for_later(self, reader: TurnReader, phrase: TimePhrase) -> Reading | None:
        """Read a sentence that has a time in it. It never moves the robot before that time.

        A task is scheduled. In a question or a statement, the time is just a part of the sentence.
        """
        if not self._queue.standing:
            whole = reader.read(reader.turn.text)
            if _is_task(whole) or isinstance(whole, Doubt):
                message = "This command cannot wait for a time. `serve` and `chat` can schedule it."
                return Doubt(message, impossible=True)
            return whole

        schedules.check_no_day_is_excepted(phrase)
        # What there is to tidy depends on the time, so that request is read when it is due.
        is_tidying = preferences.asks_to_tidy(phrase.rest)
        reading = None if is_tidying else self._read(reader, phrase.rest)
        if isinstance(reading, Doubt):
            return reading
        if reading is None or needs_robot(reading):
            return schedules.schedule(reader, phrase, reading) or reading
        whole = reader.read(reader.turn.text)
        if _is_task(whole):
            return Doubt("I could not tell when that is to be done, so nothing was done.")
        return whole

    # From a meaning to a reply or a task.

    def _act_on(self, meaning: Reading | Stop | None, reader: TurnReader) -> None:
        turn = reader.turn
        turn.control.check()
        if not isinstance(meaning, Stop):
            state = self._speakers[reader.speaker]
            state.it = _topic_of(meaning, reader.scene) or state.it
            if meaning is None or _is_task(meaning):
                self._queue_task(meaning, reader)
                return
        self._queue.publish(turn, Began(reader.memory, (), turn.text))
        reply = meaning if isinstance(meaning, Stop) else self._settle(meaning, reader)
        self._queue.finish(turn, reply)

    def _queue_task(self, reading: Reading | None, reader: TurnReader) -> None:
        """Let a turn wait for the robot. With "ask me first", the owner must agree to it now."""
        turn, record = reader.turn, reader.turn.record
        understood = _task_in_words(reading, reader.scene) if reading else None
        is_new = not (record.goal or record.scheduled or record.started)
        if is_new and self._queue.standing and self._site.settings.ask_first:
            task = understood or f'do this: "{turn.text}"'
            reader.confirm(f"Shall I {task}?", by_owner=True)
        turn.reading = reading
        record.goal, record.understood, record.is_task = stored_goal(reading), understood, True
        self._queue.ready(turn)

    def _settle(self, reading: Reading, reader: TurnReader) -> Stop:
        """The reply to a reading that needs no robot. Statements and rules are stored."""
        if isinstance(reading, Statement):
            return self._take_statement(reading, reader)
        keep_rules = partial(self._keep_rules, reader.speaker) if self._queue.standing else None
        return settle(reading, reader.turn.text, reader.memory, keep_rules=keep_rules)

    def _take_statement(self, statement: Statement, reader: TurnReader) -> Stop:
        """Store what someone has stated, and pass it on to the task that is under way."""
        text = reader.turn.text
        with self._site.store.transaction(), self._site.episode(reader.speaker) as memory:
            reply = settle(statement, text, memory)
        reader.turn.record.found = [f'Someone said: "{text}"']
        running = self._queue.running
        if running and reply.outcome is Outcome.NOTED:
            running.control.tell(statement)
        return reply

    def _keep_rules(self, speaker: str | None, rules: Sequence[Rule]) -> str:
        """Store some rules, and return the words that say for how long they hold."""
        for rule in rules:
            self._site.add_rule(rule, speaker)
        return "From now on" if self._site.store.path else "For the rest of this conversation"


def _is_task(reading: Reading | None) -> bool:
    """Whether a turn goes to the robot. One with no reading does, for the planner to read."""
    return reading is None or needs_robot(reading) or isinstance(reading, Undo)


def _task_in_words(reading: Reading, scene: Scene) -> str:
    return "go and look" if isinstance(reading, Inquiry) else in_words(reading, scene)


def _topic_of(reading: Reading | None, scene: Scene) -> str | None:
    """The id, or else the class, of what "it" means after a reading."""
    subject = _subject_of(reading)
    if subject is None:
        return None
    nodes = matching(subject, scene)
    return nodes[0].id if len(nodes) == 1 else subject.names[0]


def _subject_of(reading: Reading | None) -> Selector | None:
    """The first thing that a request is about, or the last of a question or a statement."""
    match reading:
        case Request(goal):
            return next((fact.terms[0].selector for fact in facts_of(goal)), None)
        case Inquiry(points):
            topic, claim = points[-1]
            if topic is not Topic.ROBOT:
                return questions.spoken_of(claim)
        case Statement(reports):
            return reports[-1].subject
    return None
