"""One building's map, with all that is remembered about it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from lookplangraph import clock
from lookplangraph.errors import InputError, suggestion
from lookplangraph.memory import Memory
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.rules import Rule
from lookplangraph.site.entries import (
    Entries,
    KeptRule,
    Preference,
    Schedule,
    SiteSettings,
    TaughtWord,
    id_for,
)
from lookplangraph.site.history import TurnHistory
from lookplangraph.site.lasting_memory import LastingMemory
from lookplangraph.site.store import Store

RESTORABLE = timedelta(days=1)
"""For how long a removed entry is still listed. By its id, it can be restored at any time."""
_RULE = TypeAdapter(Rule)


@dataclass(frozen=True)
class StandingRule:
    """A rule of the site, with the id by which it is removed."""

    id: str
    rule: Rule
    removed: bool = False


class Site:
    """A map, and the store of what has been learned, taught and asked since it was made.

    `memory` is the store's file; with none, nothing outlasts this object. `rules` are sentences
    that bind for as long as this object lasts, beside the rules in the store.
    """

    def __init__(
        self,
        scene_map: Scene,
        memory: str | Path | Store | None = None,
        *,
        rules: Iterable[str] = (),
        resume: bool = False,
    ) -> None:
        self.map = scene_map
        self.lasting = LastingMemory(memory)
        self.store, self.safety = self.lasting.store, self.lasting.safety
        self.history = TurnHistory(self.store)
        self.words = Entries(self.store, "word", TaughtWord)
        self.preferences = Entries(self.store, "preference", Preference)
        self.schedules = Entries(self.store, "schedule", Schedule)
        self.resume = resume
        """Whether the robot is where it last stopped. A simulated world starts as mapped."""
        self._settings = Entries(self.store, "settings", SiteSettings)
        self._kept_rules = Entries(self.store, "rule", KeptRule)
        self._read_rules: dict[str, Rule] = {}
        self._shown: dict[Rule, tuple[int, str]] = {}
        self._in_use: list[Memory] = []
        self._known: tuple[object, bool, Scene] | None = None
        given = [Rule.read(sentence, self.known) for sentence in rules]
        self._given = {id_for("given", rule.text): rule for rule in given}
        self._lifted: set[str] = set()
        """The ids of the given rules that have been removed."""
        self.rules()  # A stored rule that no longer fits the map raises its alarm now.

    @property
    def known(self) -> Scene:
        """The building as believed at the last save, for naming and drawing. Do not change it."""
        content, known = self.lasting.content, self._known
        if known is None or known[0] is not content or known[1] != self.resume:
            scene = self.lasting.recall(self.map, resume=self.resume).scene
            known = self._known = content, self.resume, scene
        return known[2]

    def recall(self, speaker: str | None = None) -> Memory:
        """A copy of what is believed, bound by the rules, in which `speaker` is the user."""
        return self._briefed(self.lasting.recall(self.map, resume=self.resume), speaker)

    @contextmanager
    def episode(self, speaker: str | None = None) -> Iterator[Memory]:
        """As `recall`, but what the memory learns is saved, however the block ends."""
        with self.lasting.episode(self.map, resume=self.resume) as memory:
            self._in_use.append(memory)
            try:
                yield self._briefed(memory, speaker)
            finally:
                self._in_use.remove(memory)

    def imagined(self) -> "Site":
        """A copy in memory for a dry run, which has nothing to put right and no alarms."""
        store = self.store.copy()
        store.write("DELETE FROM entries WHERE kind IN ('duty', 'alarm')")
        twin = Site(self.map, store, resume=self.resume)
        twin._given, twin._lifted = self._given, self._lifted
        return twin

    def person(self, name: str) -> str:
        """The id of the person who has this id or name. It raises `InputError` if none has."""
        people, wanted = self.known.people, slug(name[:200])
        by_part = [person for person in people if wanted in person.split("_")]
        if wanted in people or len(by_part) == 1:
            return wanted if wanted in people else by_part[0]
        listed = (
            f" It has {', '.join(map(words, people[:20]))}." if people else " It has no people."
        )
        hint = suggestion(wanted, people) or listed
        raise InputError(f'The map has no one called "{name[:40]}".{hint}')

    @property
    def settings(self) -> SiteSettings:
        """A copy of the settings."""
        return self._settings.get("settings") or SiteSettings()

    def change_settings(self, **changes: object) -> None:
        """Store new values for some settings."""
        with self.store.transaction():
            self._settings.put(self.settings.model_copy(update=changes))

    def rules(self, *, with_removed: bool = False) -> list[StandingRule]:
        """The rules that were given with this object, and then those in the store."""
        listed = [StandingRule(i, rule, i in self._lifted) for i, rule in self._given.items()]
        for kept, removed in self._kept_rules.with_removed(RESTORABLE):
            if with_removed or not removed:
                listed.append(StandingRule(kept.id, self._rule_of(kept), removed))
        return [each for each in listed if with_removed or not each.removed]

    def shown(self, rule: Rule) -> str:
        """A rule with all that it covers. That is worked out again only when things turn up."""
        scene = self.known
        if self._shown.get(rule, (None, ""))[0] != len(scene):
            self._shown[rule] = len(scene), rule.shown(scene)
        return self._shown[rule][1]

    def keep_rule(self, rule: Rule, speaker: str | None = None) -> None:
        """Store a rule. It binds the run under way, and every later run that uses this store."""
        data = _RULE.dump_python(rule, mode="json")
        try:
            stock = Rule.read(rule.text, self.known) == rule
        except InputError:
            stock = False
        # Free words such as "don't touch it" can give another rule on another day.
        rule_id = id_for("rule", slug(rule.text), "" if stock else rule.shown(self.known))
        kept = KeptRule(id=rule_id, speaker=speaker, text=rule.text, rule=data, stock=stock)
        self._kept_rules.put(kept)
        self._bind_runs()

    def remove(self, entry_id: str) -> None:
        """Remove a rule, a word, a preference or a schedule. To do so twice is to do it once."""
        self._set_removed(entry_id, True)

    def restore(self, entry_id: str) -> None:
        """Bring back what was removed."""
        self._set_removed(entry_id, False)
        self._bind_runs()

    def lock(self) -> FileLock | None:
        """Take charge of the queue and the schedules, which only one program may run."""
        if self.store.path is None:
            return None
        lock = FileLock(f"{self.store.path}.lock", thread_local=False)
        try:
            lock.acquire(timeout=1)
        except Timeout:
            raise InputError(
                f"{self.store.path}: another program is taking requests with this memory file. "
                "Use that one, or give this one a --memory of its own."
            ) from None
        except OSError as error:
            raise InputError(f"{self.store.path}: cannot be written: {error.strerror}.") from None
        return lock

    def _set_removed(self, entry_id: str, removed: bool) -> None:
        if entry_id in self._given:
            (self._lifted.add if removed else self._lifted.discard)(entry_id)
            return
        time = clock.now() if removed else None
        kinds: list[Entries[Any]] = [self._kept_rules, self.words, self.preferences, self.schedules]
        if not any(entries.set_removed(entry_id, time) for entries in kinds):
            raise InputError(f"Nothing that is kept has the id {entry_id[:40]}.")

    def _bind_runs(self) -> None:
        for memory in self._in_use.copy():
            self._briefed(memory, None)

    def _briefed(self, memory: Memory, speaker: str | None) -> Memory:
        rules = memory.scene.rules
        for standing in self.rules():
            rules = rules.adding(standing.rule)
        for scene in memory.scene, memory.map:
            scene.rules = rules
            if speaker and speaker in scene.people:
                scene.user, scene.user_at = speaker, scene[speaker].at
        return memory

    def _rule_of(self, kept: KeptRule) -> Rule:
        """A rule is read afresh once, so that it covers rooms that the map has gained."""
        if kept.id not in self._read_rules:
            rule = _RULE.validate_python(kept.rule)
            try:
                rule = Rule.read(kept.text, self.known) if kept.stock else rule
            except InputError as error:
                self.safety.raise_alarm(f"The map has changed under a stored rule. {error}")
            self._read_rules[kept.id] = rule
        return self._read_rules[kept.id]
