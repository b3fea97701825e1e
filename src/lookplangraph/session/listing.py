"""Lists all that a site keeps in sentences, for the console, the commands and the dialogue."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime

from lookplangraph.events import Json
from lookplangraph.knowledge.words import singular
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.wording import the
from lookplangraph.session.phrases.times import moment_in_words
from lookplangraph.site import Site
from lookplangraph.site.entries import Schedule, TaughtWord

_STOP_WORDS = frozenset(
    "the a an my our your that this it one s about for to of with in at me you i task job request "
    "order".split()
)


@dataclass(frozen=True)
class ListedEntry:
    """A rule, a word, a preference, a schedule or an alarm, as a person sees it."""

    id: str
    shown: str
    """The sentence that says what it means."""
    text: str
    """The words in which it was given."""
    removed: bool = False
    """Whether it was removed lately, so that it can be restored."""
    due: datetime | None = None
    """The next time of a schedule."""

    def to_json(self) -> Json:
        """The entry as the console's routes and `kept --json` give it."""
        return asdict(self) | {"due": self.due and self.due.isoformat()}


def kept_by_kind(site: Site) -> dict[str, list[ListedEntry]]:
    """All that a site keeps or has lately removed, under `rule`, `word`, `schedule` and so on."""
    scene = site.known
    rules, taught, preferences, schedules = [], [], [], []
    for standing in site.rules(with_removed=True):
        shown = site.rule_in_words(standing.rule)
        rules.append(ListedEntry(standing.id, shown, standing.rule.text, standing.removed))
    for word, removed in site.words.with_removed():
        taught.append(ListedEntry(word.id, meaning_in_words(word, scene), word.phrase, removed))
    for preference, removed in site.preferences.with_removed():
        preferences.append(ListedEntry(preference.id, preference.shown, preference.shown, removed))
    for schedule, removed in site.schedules.with_removed():
        shown = schedule_in_words(schedule, scene)
        schedules.append(ListedEntry(schedule.id, shown, schedule.text, removed, schedule.due))
    return {
        "rule": rules,
        "word": taught,
        "preference": preferences,
        "schedule": schedules,
        "alarm": [ListedEntry(alarm.id, alarm.text, alarm.text) for alarm in site.safety.alarms],
    }


def entries_in_force(site: Site, kinds: Iterable[str]) -> list[ListedEntry]:
    """The entries of some of those kinds, without any that were removed."""
    kept = kept_by_kind(site)
    return [entry for kind in kinds for entry in kept[kind] if not entry.removed]


def meaning_in_words(word: TaughtWord, scene: Scene) -> str:
    """The sentence that says what a taught word means."""
    meant = the(word.means, scene) if word.means in scene else f"any {words(word.means)}"
    return f'"{word.phrase}" means {meant}.'


def schedule_in_words(schedule: Schedule, scene: Scene) -> str:
    """The sentence that describes a schedule, with the exact time at which it is next due."""
    when = f"on {moment_in_words(schedule.due)}" if schedule.due else ""
    if schedule.after:
        expected = f", which I expect {when}" if when else ", as soon as I learn of it"
        when = f"when {the(schedule.after, scene)} finishes{expected}"
    elif schedule.repeats_in_words:
        when = f"{schedule.repeats_in_words}, next {when}"
    return f'"{schedule.text}" {when}.'


def keywords(text: str) -> set[str]:
    """The words by which a person may pick out a task or an entry."""
    return {singular(word) for word in slug(text).split("_") if word and word not in _STOP_WORDS}
