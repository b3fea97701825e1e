"""All that a site keeps, as the sentences in which it is listed and by which it is named."""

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
from lookplangraph.site.site import RESTORABLE

_IDLE_WORDS = frozenset(
    "the a an my our your that this it one s about for to of with in at me you i task job request "
    "order".split()
)


@dataclass(frozen=True)
class Listed:
    """A rule, a word, a preference, a schedule or an alarm, as a person sees it."""

    id: str
    shown: str
    text: str
    """As it was said."""
    removed: bool = False
    """Whether it was removed lately, so that it can be restored."""
    due: datetime | None = None

    def to_json(self) -> Json:
        """As the console and `kept --json` give it."""
        return asdict(self) | {"due": self.due and self.due.isoformat()}


def kept_by_kind(site: Site) -> dict[str, list[Listed]]:
    """Everything that is kept, and what was removed lately."""
    scene = site.known
    return {
        "rule": [
            Listed(each.id, site.rule_in_words(each.rule), each.rule.text, each.removed)
            for each in site.rules(with_removed=True)
        ],
        "word": [
            Listed(word.id, meaning_in_words(word, scene), word.phrase, removed)
            for word, removed in site.words.with_removed(RESTORABLE)
        ],
        "preference": [
            Listed(preference.id, preference.shown, preference.shown, removed)
            for preference, removed in site.preferences.with_removed(RESTORABLE)
        ],
        "schedule": [
            Listed(each.id, schedule_in_words(each, scene), each.text, removed, each.due)
            for each, removed in site.schedules.with_removed(RESTORABLE)
        ],
        "alarm": [Listed(alarm.id, alarm.text, alarm.text) for alarm in site.safety.alarms],
    }


def meaning_in_words(word: TaughtWord, scene: Scene) -> str:
    """A taught word as it is shown back."""
    meant = the(word.means, scene) if word.means in scene else f"any {words(word.means)}"
    return f'"{word.phrase}" means {meant}.'


def schedule_in_words(schedule: Schedule, scene: Scene) -> str:
    """A schedule as it is shown back, with the exact time at which it is next due."""
    when = f"on {moment_in_words(schedule.due)}" if schedule.due else ""
    if schedule.after:
        expected = f", which I expect {when}" if when else ", as soon as I learn of it"
        when = f"when {the(schedule.after, scene)} finishes{expected}"
    elif schedule.repeats_in_words:
        when = f"{schedule.repeats_in_words}, next {when}"
    return f'"{schedule.text}" {when}.'


def keywords(text: str) -> set[str]:
    """The words by which a person may pick out a task or an entry."""
    return {singular(word) for word in slug(text).split("_") if word and word not in _IDLE_WORDS}
