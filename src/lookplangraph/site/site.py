"""One building's map, with all that is remembered about it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from lookplangraph import clock
from lookplangraph.errors import InputError, file_errors, suggestion
from lookplangraph.memory import Memory
from lookplangraph.memory.file_format import MemoryFile
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.rules import Rule
from lookplangraph.site.entries import (
    EntryTable,
    Preference,
    Schedule,
    SiteSettings,
    StoredRule,
    TaughtWord,
    id_for,
)
from lookplangraph.site.history import TurnHistory
from lookplangraph.site.lasting_memory import LastingMemory
from lookplangraph.site.store import Store

_RULE_JSON = TypeAdapter(Rule)
_PEOPLE_LISTED = 20


@dataclass(frozen=True)
class StandingRule:
    """A rule that binds every task at a site, with the id by which it can be removed."""

    id: str
    rule: Rule
    removed: bool = False


class Site:
    """One building: its map, and all that the robot has learned, been taught and been asked there.

    `memory` is the SQLite file in which that is stored. With none, nothing outlasts this object.
    `rules` are sentences that bind for as long as this object lasts, beside the stored rules. With
    `resume`, the robot is taken to be where it last stopped, and not where the map puts it.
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
        self.resume = resume
        self.beliefs = LastingMemory(memory)
        self.store = self.beliefs.store
        self.safety = self.beliefs.safety
        self.history = TurnHistory(self.store)
        self.words = EntryTable(self.store, "word", TaughtWord)
        self.preferences = EntryTable(self.store, "preference", Preference)
        self.schedules = EntryTable(self.store, "schedule", Schedule)
        self._settings = EntryTable(self.store, "settings", SiteSettings)
        self._stored_rules = EntryTable(self.store, "rule", StoredRule)

        self._known_cache: tuple[MemoryFile, bool, Scene] | None = None
        """The scene that `known` last gave, after the beliefs and the `resume` that made it."""
        self._rule_cache: dict[str, Rule] = {}
        self._wording_cache: dict[Rule, tuple[int, str]] = {}
        """Each rule in words, after the number of nodes that were known when it was worded."""

        self._given_rules: dict[str, StandingRule] = {}
        for sentence in rules:
            rule = Rule.read(sentence, self.known)
            rule_id = id_for("given", rule.text)
            self._given_rules[rule_id] = StandingRule(rule_id, rule)
        self.rules()  # A stored rule that no longer fits the map raises its alarm now.

    @property
    def known(self) -> Scene:
        """The building as believed at the last save, for naming and drawing. Do not change it."""
        content, resume = self.beliefs.content, self.resume
        if self._known_cache:
            cached_content, cached_resume, scene = self._known_cache
            if cached_content is content and cached_resume == resume:
                return scene
        scene = self.beliefs.recall(self.map, resume=resume).scene
        self._known_cache = content, resume, scene
        return scene

    def recall(self, speaker: str | None = None) -> Memory:
        """A copy of what is believed, bound by the site's rules. Changes to it are not saved.

        `speaker` is the id of the person whom "me" and "here" are to mean.
        """
        return self._prepared(self.beliefs.recall(self.map, resume=self.resume), speaker)

    @contextmanager
    def episode(self, speaker: str | None = None) -> Iterator[Memory]:
        """As `recall`, but what the memory learns is saved, however the block ends."""
        with self.beliefs.episode(self.map, resume=self.resume) as memory:
            yield self._prepared(memory, speaker)

    def copy_for_dry_run(self) -> "Site":
        """A copy that is never written to disk, with no alarms and nothing to put right."""
        store = self.store.copy()
        store.write("DELETE FROM entries WHERE kind IN ('duty', 'alarm')")
        copy = Site(self.map, store, resume=self.resume)
        copy._given_rules = self._given_rules
        return copy

    def find_person(self, name: str) -> str:
        """The id of the person with this id, or this part of a name, or else `InputError`."""
        people, wanted = self.known.people, slug(name[:200])
        if wanted in people:
            return wanted
        namesakes = [person for person in people if wanted in person.split("_")]
        if len(namesakes) == 1:
            return namesakes[0]
        names = [words(person).title() for person in people[:_PEOPLE_LISTED]]
        hint = suggestion(wanted, people) or f" It has {', '.join(names) or 'no people'}."
        raise InputError(f'The map has no one called "{name[:40]}".{hint}')

    @property
    def settings(self) -> SiteSettings:
        """A copy of the settings. `change_settings` changes them."""
        return self._settings.get("settings") or SiteSettings()

    def change_settings(self, **changes: object) -> None:
        """Store new values for some of the settings."""
        with self.store.transaction():
            self._settings.put(self.settings.model_copy(update=changes))

    def rules(self, *, with_removed: bool = False) -> list[StandingRule]:
        """The rules that were given to this object, and then those in the store."""
        listed = list(self._given_rules.values())
        for stored, removed in self._stored_rules.with_removed():
            # One that was removed is not read afresh, since it must raise no alarm.
            rule = _RULE_JSON.validate_python(stored.rule) if removed else self._reread(stored)
            listed.append(StandingRule(stored.id, rule, removed))
        return [standing for standing in listed if with_removed or not standing.removed]

    def has_rule(self, entry_id: str) -> bool:
        """Whether an id is that of a rule which is in force."""
        return any(standing.id == entry_id for standing in self.rules())

    def rule_in_words(self, rule: Rule) -> str:
        """A rule with all that it covers. That is slow, so it is redone only as things turn up."""
        scene = self.known
        node_count, wording = self._wording_cache.get(rule, (None, ""))
        if node_count != len(scene):
            wording = rule.shown(scene)
            self._wording_cache[rule] = len(scene), wording
        return wording

    def add_rule(self, rule: Rule, speaker: str | None = None) -> None:
        """Store a rule. It binds the task under way, and every later one that uses this store."""
        try:
            follows_from_text = Rule.read(rule.text, self.known) == rule
        except InputError:
            follows_from_text = False
        # Free words such as "don't touch it" can give another rule on another day.
        meaning = "" if follows_from_text else rule.shown(self.known)
        stored = StoredRule(
            id=id_for("rule", slug(rule.text), meaning),
            speaker=speaker,
            text=rule.text,
            rule=_RULE_JSON.dump_python(rule, mode="json"),
            stock=follows_from_text,
        )
        self._stored_rules.put(stored)
        self._apply_rules_to_running_tasks()

    def remove(self, entry_id: str) -> None:
        """Remove a rule, a word, a preference or a schedule. It is no error to do so twice."""
        self._set_removed(entry_id, clock.now())

    def restore(self, entry_id: str) -> None:
        """Bring back an entry that was removed."""
        self._set_removed(entry_id, None)
        self._apply_rules_to_running_tasks()

    def lock(self) -> FileLock | None:
        """Take charge of the store's queue and schedules, which only one program may run.

        It returns the lock to release afterwards, or `None` if the store is not a file.
        """
        if self.store.path is None:
            return None
        lock = FileLock(f"{self.store.path}.lock", thread_local=False)
        with file_errors(self.store.path, "written"):
            try:
                lock.acquire(timeout=1)
            except Timeout:
                raise InputError(
                    f"{self.store.path}: another program is taking requests with this memory file. "
                    "Use that one, or give this one a --memory of its own."
                ) from None
        return lock

    def _set_removed(self, entry_id: str, time: datetime | None) -> None:
        if given := self._given_rules.get(entry_id):
            self._given_rules[entry_id] = replace(given, removed=time is not None)
            return
        for table in self._stored_rules, self.words, self.preferences, self.schedules:
            if table.set_removed(entry_id, time):
                return
        raise InputError(f"Nothing that is kept has the id {entry_id[:40]}.")

    def _apply_rules_to_running_tasks(self) -> None:
        for memory in self.beliefs.in_use:
            memory.add_rules([standing.rule for standing in self.rules()])

    def _prepared(self, memory: Memory, speaker: str | None) -> Memory:
        """Bind a memory by the rules, and make the speaker the user that "me" and "here" follow."""
        memory.add_rules([standing.rule for standing in self.rules()])
        for scene in memory.scene, memory.map:
            if speaker and speaker in scene.people:
                scene.user, scene.user_at = speaker, scene[speaker].at
        return memory

    def _reread(self, stored: StoredRule) -> Rule:
        """A stored rule, read afresh from its text so that it covers what the map has gained.

        If the text no longer fits the map, the rule binds what it first bound, and raises an alarm.
        """
        if stored.id not in self._rule_cache:
            rule = _RULE_JSON.validate_python(stored.rule)
            if stored.stock:
                try:
                    rule = Rule.read(stored.text, self.known)
                except InputError as error:
                    self.safety.raise_alarm(f"The map has changed under a stored rule. {error}")
            self._rule_cache[stored.id] = rule
        return self._rule_cache[stored.id]
