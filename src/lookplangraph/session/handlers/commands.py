"""What people say about the queue and about what is kept. It takes effect as it is said."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.session.listing import Listed, kept_by_kind, keywords, schedule_in_words
from lookplangraph.session.phrases.patterns import first_match, normalised, without_politeness
from lookplangraph.session.queue import Queue, quoted
from lookplangraph.session.turn import Turn
from lookplangraph.site import Site
from lookplangraph.site.entries import id_for

T = TypeVar("T")
_RECENT = 20

HELP = (
    'Give an instruction, now or "at six". Ask "where is the mug?" or "what did you do today?". '
    'Set a rule, such as "never open the safe". Say "stop", "carry on" or "cancel the tea".'
)
_CARRY_ON = (
    r"(?:yes )?(?:carry on|go on|continue|resume|proceed|keep going|unpause|as you were|go ahead"
    r"|(?:get |go )?back to work|pick up where you left off|finish "
    r"(?:it|that|off|what you were doing))"
    r"(?: (?:now|then|again|working|with (?:it|that|the (?:queue|rest|task)|what you were doing)"
    r"|the queue|the task|where you left off))*",
)
_DROP = r"(?:cancel|scrap|skip|forget(?: about)?|never ?mind(?: about)?|unschedule|call off)"
_ITEM = r"(?:schedules?|scheduled \w+|rule|word|preference|request|task|job)"
_CANCEL = (
    rf"{_DROP} (?P<what>.+)",
    rf"(?:remove|delete|drop|lift|clear) (?P<what>(?:.+ )?{_ITEM}(?: .+)?)",
    r"(?:remove|delete|take) (?P<what>.+) (?:from|off) the (?:queue|schedule)",
    r"(?:i|we) (?:don't need|no longer need|don't want) (?P<what>.+?) (?:any ?more|after all)",
    r"stop \w+ing (?P<what>.+)",
)
_CANCEL_ALL = (
    r"(?:cancel|drop|scrap) (?:everything|all|them all|it all|all (?:the |my )?"
    r"(?:tasks|requests|jobs))",
    r"(?:clear|empty|cancel) the queue",
)
_MOVE_UP = (
    r"do (?P<what>.+) (?:first|next)",
    r"(?:move|bump) (?P<what>.+) (?:up the queue|to the (?:front|top) of the queue)",
    r"(?:prioriti[sz]e|hurry up with) (?P<what>.+)",
)
_ACKNOWLEDGE = (
    r"(?:i )?(?:acknowledged?|ack)(?: (?:it|that|all|the|alarms?))*",
    r"(?:the )?alarms? (?:is |are )?(?:acknowledged|dealt with)",
    r"(?:dismiss|i(?:'ve| have) (?:seen|dealt with)) (?:all )?(?:the )?alarms?",
)
_ASK_FIRST = (r"(?:always )?(?:ask|check with) me (?:first|before you (?:move|act|start))",)
_DO_NOT_ASK = (r"(?:don't|do not|no need to) (?:ask|check with) me first(?: any ?more)?",)
_KIND_WORDS = {
    "schedule": r"\b(?:un)?schedul\w+",
    "rule": r"\brules?\b",
    "word": r"\b(?:word|name|means?)\b|\bwhat(?= .+ means?$)",
    "preference": r"\b(?:preference|where|go|goes|belongs?)\b",
}
_THAT = re.compile(
    r"that|it|this|that one|what i (?:just )?(?:said|asked)"
    r"|(?:the|my)(?: last)? (?:one|request|thing|task|order|job)"
)


@dataclass
class Commands:
    """The commands of one speaker. Only the `owner` may lift a rule or a check."""

    site: Site
    queue: Queue
    speaker: str | None
    owner: bool

    def obey(self, text: str) -> Stop | None:
        """Carry out a command and give the reply. Nothing, if the words are no command."""
        said = without_politeness(text)
        if first_match(_CARRY_ON, said):
            return self._carry_on()
        if first_match(_ACKNOWLEDGE, said):
            return self._acknowledge()
        if first_match(_ASK_FIRST, said) or (self.owner and first_match(_DO_NOT_ASK, said)):
            asks = first_match(_ASK_FIRST, said) is not None
            self.site.change_settings(ask_first=asks)
            return _noted(f"From now on I will {'ask' if asks else 'not ask'} before I set out.")
        if first_match(_CANCEL_ALL, said):
            return self._cancel(self.queue.turns)
        if match := first_match(_MOVE_UP, said):
            return self._move_up(match["what"])
        if match := first_match(_CANCEL, said):
            return self._drop(match["what"], said)
        if normalised(text) in ("help", "hello", "hi", "hey", "what can you do"):
            return _noted(HELP)
        return None

    def own_request(self) -> Turn | None:
        """The speaker's last request, if it waits while the robot works for someone else."""
        running = self.queue.running
        if not (self.speaker and running and running.record.speaker not in (None, self.speaker)):
            return None
        mine = [turn for turn in self.queue.turns if turn.record.speaker == self.speaker]
        return max(mine, key=lambda turn: turn.record.rank, default=None)

    def _carry_on(self) -> Stop:
        released = self.queue.carry_on()
        if not released:
            return _noted("No task was waiting for that.")
        return _noted(f"Carrying on with {quoted(released)}.")

    def _acknowledge(self) -> Stop:
        ledger = self.site.safety
        texts = [ledger.acknowledge(alarm.id).text for alarm in ledger.alarms]
        return _noted(f"Acknowledged: {' '.join(texts)}" if texts else "There is no alarm.")

    def _cancel(self, turns: Sequence[Turn]) -> Stop:
        with self.queue.changed:
            for turn in turns:
                self.queue.cancel(turn)
        return _noted(f"Cancelled: {quoted(turns)}." if turns else "The queue is empty.")

    def _move_up(self, what: str) -> Stop | None:
        waiting = [turn for turn in self.queue.turns if turn is not self.queue.running]
        if _THAT.fullmatch(what) or what == "mine":
            mine = [turn for turn in waiting if turn.record.speaker == self.speaker]
            found = sorted(mine, key=lambda turn: turn.record.rank)[-1:]
        else:
            found = _named(what, waiting, _words_of)
        if len(found) != 1:
            return _which([turn.text for turn in found]) if found else None
        self.queue.move_up(found[0])
        return _noted(f'"{found[0].text}" is next.')

    def _drop_the_last(self) -> Stop | None:
        """Take back the speaker's last request. If the robot is at work on it, that is a stop."""
        if self.queue.running:
            own = self.own_request()
            return self._cancel([own]) if own else None
        said = self.site.history.latest(_RECENT)
        last = next((record for record in said if record.speaker == self.speaker), None)
        schedule = last and self.site.schedules.get(id_for("schedule", last.id))
        if not schedule or self.queue.active:
            return None
        self.site.remove(schedule.id)
        return _noted(f"Removed: {schedule_in_words(schedule, self.site.known)}")

    def _drop(self, what: str, said: str) -> Stop | None:
        """Cancel the one task, or remove the one entry, that some words pick out."""
        if _THAT.fullmatch(what):
            return self._drop_the_last()
        kinds = [kind for kind, pattern in _KIND_WORDS.items() if re.search(pattern, said)]
        what = re.sub("|".join(_KIND_WORDS.values()), "", what)
        if not kinds and (turns := _named(what, self.queue.turns, _words_of)):
            return self._cancel(turns) if len(turns) == 1 else _which([t.text for t in turns])
        if "rule" in kinds and not self.owner:
            return Stop(Outcome.IMPOSSIBLE, "Only the owner can remove a rule, at the console.")
        kept = kept_by_kind(self.site)
        unnamed = ["schedule", "word"] if said.startswith("forget") else ["schedule"]
        items = [item for kind in kinds or unnamed for item in kept[kind] if not item.removed]
        found = _named(what, items, _listed_words) if keywords(what) or not kinds else items
        if len(found) > 1:
            return _which([item.shown for item in found])
        if not found:
            return Stop(Outcome.UNCLEAR, f"No {kinds[0]} fits that.") if kinds else None
        if found[0] in kept["rule"] and self.queue.running:
            return Stop(Outcome.IMPOSSIBLE, "A rule cannot be removed while the robot has a task.")
        self.site.remove(found[0].id)
        return _noted(f"Removed: {found[0].shown}")


def _named(what: str, items: Sequence[T], words_of: Callable[[T], str]) -> list[T]:
    wanted = keywords(what)
    return [item for item in items if wanted and wanted <= keywords(words_of(item))]


def _words_of(turn: Turn) -> str:
    return f"{turn.text} {turn.record.understood or ''} {turn.record.speaker or ''}"


def _listed_words(item: Listed) -> str:
    return f"{item.id} {item.text} {item.shown}"


def _which(texts: Sequence[str]) -> Stop:
    listed = "; ".join(texts[:5])
    return Stop(Outcome.UNCLEAR, f"That fits more than one, so nothing was changed: {listed}")


def _noted(message: str) -> Stop:
    return Stop(Outcome.NOTED, message)
