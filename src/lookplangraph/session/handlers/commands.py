"""Commands about the queue and the store, such as "cancel the tea" or "carry on"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.session.handlers.schedules import schedule_id_of
from lookplangraph.session.listing import ListedEntry, entries_in_force, keywords
from lookplangraph.session.phrases.patterns import first_match, normalised, without_politeness
from lookplangraph.session.queue import TurnQueue, quoted
from lookplangraph.session.turn import Turn
from lookplangraph.site import Site

T = TypeVar("T")
_SEARCHED_TURNS = 20
"""How many of the latest turns "cancel that" looks through for the speaker's last."""
_MOST_LISTED = 5

HELP = (
    'Give an instruction, now or "at six". Ask "where is the mug?" or "what did you do today?". '
    'Set a rule, such as "never open the safe". Say "stop", "carry on" or "cancel the tea". '
    "I cannot call anyone for you: in an emergency, use your call bell or the emergency number."
)
RULE_IN_USE = "I have a task under way. A rule can be removed only between tasks."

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
"""The words by which a command says what kind of entry it is about."""
_THAT = re.compile(
    r"that|it|this|that one|what i (?:just )?(?:said|asked)"
    r"|(?:the|my)(?: last)? (?:one|request|thing|task|order|job)"
)


@dataclass
class CommandHandler:
    """Carries out one speaker's commands, which take effect as they are said."""

    site: Site
    queue: TurnQueue
    speaker: str | None
    owner: bool
    """Whether the speaker may remove a rule, or switch off "ask me first"."""

    def obey(self, text: str) -> Stop | None:
        """Carry out a command and return the reply, or `None` if the words are no command."""
        said = without_politeness(text)
        if first_match(_CARRY_ON, said):
            return self._carry_on()
        if first_match(_ACKNOWLEDGE, said):
            return self._acknowledge_alarms()
        if first_match(_ASK_FIRST, said):
            self.site.change_settings(ask_first=True)
            return _noted("From now on I will ask before I set out.")
        if self.owner and first_match(_DO_NOT_ASK, said):
            self.site.change_settings(ask_first=False)
            return _noted("From now on I will not ask before I set out.")
        if first_match(_CANCEL_ALL, said):
            return self._cancel_turns(self.queue.turns)
        if match := first_match(_MOVE_UP, said):
            return self._move_up(match["what"])
        if match := first_match(_CANCEL, said):
            return self._cancel(match["what"], said)
        if normalised(text) in ("help", "hello", "hi", "hey", "what can you do"):
            return _noted(HELP)
        return None

    def speakers_waiting_request(self) -> Turn | None:
        """The speaker's last request, if it waits while the robot works for someone else."""
        running = self.queue.running
        if not (self.speaker and running) or running.record.speaker in (None, self.speaker):
            return None
        return self._speakers_last(self.queue.turns)

    def _speakers_last(self, turns: Sequence[Turn]) -> Turn | None:
        own_turns = [turn for turn in turns if turn.record.speaker == self.speaker]
        return max(own_turns, key=lambda turn: turn.record.rank, default=None)

    def _carry_on(self) -> Stop:
        released = self.queue.carry_on()
        if not released:
            return _noted("No task was waiting for that.")
        return _noted(f"Carrying on with {quoted(released)}.")

    def _acknowledge_alarms(self) -> Stop:
        alarms = self.site.safety.alarms
        if not alarms:
            return _noted("There is no alarm.")
        for alarm in alarms:
            self.site.safety.acknowledge(alarm.id)
        return _noted(f"Acknowledged: {' '.join(alarm.text for alarm in alarms)}")

    def _move_up(self, what: str) -> Stop | None:
        waiting = [turn for turn in self.queue.turns if turn is not self.queue.running]
        if _THAT.fullmatch(what) or what == "mine":
            last = self._speakers_last(waiting)
            turns = [last] if last else []
        else:
            turns = _with_keywords(what, waiting, _words_of_turn)
        if not turns:
            return None
        if len(turns) > 1:
            return _ambiguous([turn.text for turn in turns])
        self.queue.move_up(turns[0])
        return _noted(f'"{turns[0].text}" is next.')

    def _cancel(self, what: str, said: str) -> Stop | None:
        """Cancel the one task, or else remove the one entry, that `what` picks out."""
        if _THAT.fullmatch(what):
            return self._cancel_last_request()
        kinds = [kind for kind, pattern in _KIND_WORDS.items() if re.search(pattern, said)]
        what = re.sub("|".join(_KIND_WORDS.values()), "", what)
        if kinds:
            return self._remove_entry_of_kind(kinds, what)

        turns = _with_keywords(what, self.queue.turns, _words_of_turn)
        if len(turns) > 1:
            return _ambiguous([turn.text for turn in turns])
        if turns:
            return self._cancel_turns(turns)
        # A rule or a preference is removed only by a command that says so.
        kinds = ["schedule", "word"] if said.startswith("forget") else ["schedule"]
        entries = _with_keywords(what, entries_in_force(self.site, kinds), _words_of_entry)
        return self._remove_one_of(entries) if entries else None

    def _cancel_turns(self, turns: Sequence[Turn]) -> Stop:
        with self.queue.changed:  # None of them may start while the others are cancelled.
            for turn in turns:
                self.queue.cancel(turn)
        return _noted(f"Cancelled: {quoted(turns)}." if turns else "The queue is empty.")

    def _cancel_last_request(self) -> Stop | None:
        """Take back the speaker's waiting request, or the schedule that they have just made.

        Otherwise it returns `None`, and the router takes the words as a stop.
        """
        if self.queue.running:
            waiting = self.speakers_waiting_request()
            return self._cancel_turns([waiting]) if waiting else None
        recent = self.site.history.latest(_SEARCHED_TURNS)
        own_records = [record for record in recent if record.speaker == self.speaker]
        if not own_records or self.queue.active:
            return None
        schedules = entries_in_force(self.site, ["schedule"])
        made = [entry for entry in schedules if entry.id == schedule_id_of(own_records[0].id)]
        return self._remove_one_of(made) if made else None

    def _remove_entry_of_kind(self, kinds: list[str], what: str) -> Stop:
        if "rule" in kinds and not self.owner:
            return Stop(Outcome.IMPOSSIBLE, "Only the owner can remove a rule, at the console.")
        entries = entries_in_force(self.site, kinds)
        if keywords(what):  # A bare "remove the rule" will do where there is only one.
            entries = _with_keywords(what, entries, _words_of_entry)
        if not entries:
            return Stop(Outcome.UNCLEAR, f"No {kinds[0]} fits that.")
        return self._remove_one_of(entries)

    def _remove_one_of(self, entries: list[ListedEntry]) -> Stop:
        """Remove the entry that a command has picked out, unless that has left several."""
        if len(entries) > 1:
            return _ambiguous([entry.shown for entry in entries])
        entry = entries[0]
        if self.site.has_rule(entry.id) and self.queue.running:
            return Stop(Outcome.IMPOSSIBLE, RULE_IN_USE)
        self.site.remove(entry.id)
        return _noted(f"Removed: {entry.shown}")


def _with_keywords(what: str, items: Sequence[T], words_of: Callable[[T], str]) -> list[T]:
    """The items that have every keyword of `what`. If that has no keywords, there are none."""
    wanted = keywords(what)
    if not wanted:
        return []
    return [item for item in items if wanted <= keywords(words_of(item))]


def _words_of_turn(turn: Turn) -> str:
    return f"{turn.text} {turn.record.understood or ''} {turn.record.speaker or ''}"


def _words_of_entry(entry: ListedEntry) -> str:
    return f"{entry.id} {entry.text} {entry.shown}"


def _ambiguous(texts: Sequence[str]) -> Stop:
    listed = "; ".join(texts[:_MOST_LISTED])
    return Stop(Outcome.UNCLEAR, f"That fits more than one, so nothing was changed: {listed}")


def _noted(message: str) -> Stop:
    return Stop(Outcome.NOTED, message)
