"""Reads the sites' marked-up sentences. `python -m training.corpus FILE...` checks them."""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from lookplangraph.language.reader.markup import Flag, Link, Markup, Mood, Sort, Span, Utterance
from lookplangraph.language.reader.vocabulary import Hint
from lookplangraph.language.text import split_words

SITES = Path(__file__).with_name("sites")
HELD_BACK = Path(__file__).with_name("held_back")
"""Sites that no network is trained on. They serve to calibrate."""
LISTS = {
    "rooms": Hint.PLACE,
    "surfaces": Hint.THING | Hint.CARRIES,
    "holders": Hint.THING | Hint.CARRIES,
    "openables": Hint.THING | Hint.CARRIES | Hint.OPENS,
    "devices": Hint.THING | Hint.SWITCHES,
    "things": Hint.THING,
    "people": Hint.PERSON,
}
_ENTRY = re.compile(r"([^,@()]+)(?:@([^,@()]+))?(?:\(([^()]*)\))?")
_SPAN = re.compile(r"\[([^\[\]|]+)(?:\|([^\[\]|]*))?\]")


@dataclass(frozen=True)
class Entry:
    """A name in one of a site's lists, or a node of its map."""

    id: str
    listed_in: str
    at: str | None
    attributes: tuple[str, ...]

    @property
    def name(self) -> str:
        """Its class, in words."""
        return re.sub(r"_\d+$", "", self.id).replace("_", " ")


@dataclass
class Site:
    """One file of `sites/`."""

    name: str
    entries: list[Entry] = field(default_factory=list)
    sentences: list[Markup] = field(default_factory=list)
    user: str | None = None
    """Where the speaker is. Only a site that has a map says so."""
    meant: dict[Span, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The ids that each span means, where the site has a map."""

    def names(self, key: str) -> list[str]:
        """The names in one of `LISTS`."""
        return list(dict.fromkeys(e.name for e in self.entries if e.listed_in == key))


def read_sites(folder: Path = SITES) -> list[Site]:
    """Every site in a folder."""
    return [read_site(path) for path in sorted(folder.glob("*.txt"))]


def read_site(path: Path) -> Site:
    """A faulty line raises a ValueError that names it."""
    site = Site(path.stem)
    for number, line in enumerate(path.read_text("utf-8").splitlines(), start=1):
        key, _, listed = line.partition(":")
        try:
            if key in LISTS:
                site.entries += _entries(key, listed)
            elif key == "user":
                site.user = listed.strip()
            elif line.strip():
                site.sentences.append(read_sentence(line, site.meant))
        except (KeyError, ValueError) as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    return site


def _entries(key: str, listed: str) -> list[Entry]:
    return [
        Entry(name.strip(), key, at.strip() or None, tuple(filter(None, attributes.split("; "))))
        for name, at, attributes in _ENTRY.findall(listed)
        if name.strip()
    ]


def read_sentence(line: str, meant: dict[Span, list[str]] | None = None) -> Markup:
    """One marked-up line. The ids that its spans mean are added to `meant`."""
    meant = defaultdict(list) if meant is None else meant
    kind, _, text = line.partition(" ")
    markup = Markup(Utterance(kind), [], [])
    labels: list[list[str]] = []
    outside, *rest = _SPAN.split(text)
    markup.words += split_words(outside)
    for inside, labelled, outside in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        start = len(markup.words)
        markup.words += split_words(inside)
        markup.spans.append(Span(start, len(markup.words)))
        markup.words += split_words(outside)
        labels.append((labelled or "").split())
    pairs = [(span, label) for span, own in zip(markup.spans, labels, strict=True) for label in own]
    lettered = {label: span for span, label in pairs if len(label) == 1}
    for span, label in pairs:
        if label.startswith("="):
            meant[span].append(label[1:])
        else:
            _apply(label, span, lettered)
    return markup


def _apply(label: str, span: Span, lettered: dict[str, Span]) -> None:
    link, _, letter = label.partition(":")
    if letter:
        span.links.append((Link(link), lettered[letter]))
    elif label in list(Sort):
        span.sort = Sort(label)
    elif label in list(Mood):
        span.mood = Mood(label)
    elif label not in lettered:
        span.flags.add(Flag(label))


if __name__ == "__main__":
    for site in [read_site(Path(file)) for file in sys.argv[1:]] or read_sites():
        print(f"{site.name}: {len(site.sentences)} sentences")
