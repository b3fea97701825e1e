"""A markup is a sentence with its phrases labelled. It is what the reader's network gives back.

The network writes no text. It marks spans of words, labels each and links them, as in semantic role
labelling, so it cannot miscopy a name or invent one. In this markup, the milk is to go in the
fridge:

    do put [the milk|in:a] in [the fridge|a]

`training/README.md` explains every label, with examples.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from itertools import takewhile

from lookplangraph.language.text import spoken


class Utterance(StrEnum):
    """What kind of thing the whole sentence is."""

    DO = auto()
    """The speaker wants something done now."""
    TOLD = auto()
    """A narrative of the steps of a chore: "I walk to the den and switch on the lamp"."""
    IF = auto()
    """A request on a condition that the robot can see."""
    LATER = auto()
    """A request for some other time."""
    ASK = auto()
    FACT = auto()
    RULE = auto()
    TALK = auto()
    """Small talk, which asks for nothing."""
    DROPPED = auto()
    """A request that is taken back."""
    UNDO = auto()
    VAGUE = auto()
    FOREIGN = auto()


class Sort(StrEnum):
    """What a span is."""

    THING = auto()
    VERB = auto()
    """A verb or state that has no flag: a site's own, or one that the robot lacks."""
    NEED = auto()
    """Words that call for a thing without naming it: "something to cut string with"."""
    LATER = auto()
    """A time or an event to wait for."""
    FOR = auto()
    """How long an appliance is to run."""
    THEN = auto()
    """A word that puts two steps in order."""


class Mood(StrEnum):
    """Whether a span's flags and links are ordered, forbidden, asked about, stated or supposed."""

    ORDER = auto()
    NO = auto()
    ASK = auto()
    CHECK = auto()
    """It is asked about, and the robot is to go and look."""
    FACT = auto()
    IF = auto()
    ELSE = auto()
    """It is ordered for the case in which the condition fails."""


class Flag(StrEnum):
    """What is said of one span. The order is that of the network's outputs."""

    # What is wanted of it, or its state.
    VISIT = auto()
    FIND = auto()
    HOLD = auto()
    OPEN = auto()
    CLEAN = auto()
    HOT = auto()
    COLD = auto()
    CLOSE = auto()
    USE = auto()
    ON = auto()
    OFF = auto()
    BRING = auto()
    DROP = auto()
    AWAY = auto()
    BIN = auto()
    EMPTY = auto()
    DIRTY = auto()
    FILL = auto()
    # What is asked about it.
    WHERE = auto()
    COUNT = auto()
    CONTENTS = auto()
    # How it is meant.
    NOT = auto()
    EACH = auto()
    OWN = auto()
    STACK = auto()
    FIRST = auto()
    IDLE = auto()
    """It is only mentioned in passing. This is said outright, so that an overlooked span shows."""


class Link(StrEnum):
    """How one span is related to another."""

    # Where it is to go.
    IN = auto()
    ON = auto()
    TO = auto()
    BESIDE = auto()
    OUT = auto()
    # The machine to use on it, and the verb that is done to it.
    USING = auto()
    DOES = auto()
    # Which one is meant.
    FROM = auto()
    NEAR = auto()
    WITH = auto()
    SAME = auto()
    OR = auto()
    EXCEPT = auto()


WANTS = frozenset(takewhile(lambda flag: flag is not Flag.WHERE, Flag))
"""The flags that ask for something to be done."""
TREATING = frozenset([Flag.HOT, Flag.COLD, Flag.CLEAN])
PLACINGS = (Link.IN, Link.ON, Link.TO)
"""The links that name a destination."""
GOINGS = (*PLACINGS, Link.BESIDE, Link.OUT)
"""The links that ask for a thing to be moved."""


@dataclass(eq=False)
class Span:
    """A run of words, from `start` up to but not including `end`, with its labels."""

    start: int
    end: int
    sort: Sort = Sort.THING
    mood: Mood = Mood.ORDER
    flags: set[Flag] = field(default_factory=set)
    links: list[tuple[Link, "Span"]] = field(default_factory=list, repr=False)

    def linked(self, *links: Link) -> list["Span"]:
        """The spans that this one points to, by any of some links."""
        return [other for link, other in self.links if link in links]

    @property
    def is_labelled(self) -> bool:
        """Whether it has a link, or a flag that says something."""
        return bool(self.flags - {Flag.IDLE} or self.links)

    @property
    def is_acted_on(self) -> bool:
        """Whether its labels speak of an act, in whatever mood."""
        return bool(self.flags & WANTS or self.linked(*GOINGS, Link.DOES))

    @property
    def is_handled(self) -> bool:
        """Whether it has a flag for an act, or a destination."""
        return bool(self.flags & WANTS or self.linked(*PLACINGS))


@dataclass
class Markup:
    """A sentence's words, its kind, and its spans in order."""

    kind: Utterance
    words: list[str]
    spans: list[Span]

    def words_of(self, span: Span) -> list[str]:
        """The words of a span."""
        return self.words[span.start : span.end]

    def head(self, span: Span) -> str:
        """The last word of a span, which in English is usually its noun."""
        return self.words[span.end - 1]

    def before(self, span: Span, count: int) -> list[str]:
        """The last few words before a span, or fewer at the start of the sentence."""
        return self.words[max(0, span.start - count) : span.start]

    def text(self, span: Span) -> str:
        """The words of a span, joined up to be quoted."""
        return spoken(self.words_of(span))

    def of(self, *sorts: Sort) -> list[Span]:
        """The spans of some sorts."""
        return [span for span in self.spans if span.sort in sorts]

    def linking(self, *links: Link, to: Span) -> list[Span]:
        """The spans that point to one span, by any of some links."""
        return [span for span in self.spans if to in span.linked(*links)]

    def is_linked_to(self, span: Span) -> bool:
        """Whether any span points to this one."""
        return bool(self.linking(*Link, to=span))

    def is_idle(self, span: Span) -> bool:
        """Whether a span is a thing of which nothing is said."""
        is_plain_thing = span.sort is Sort.THING and span.mood is Mood.ORDER
        return is_plain_thing and not span.is_labelled and not self.is_linked_to(span)

    def used_positions(self) -> set[int]:
        """The positions of the words that are part of a span of which something is said."""
        positions: set[int] = set()
        for span in self.spans:
            if not self.is_idle(span):
                positions.update(range(span.start, span.end))
        return positions

    def is_a_hint(self) -> bool:
        """Whether something is wanted, but only a need is named, or nothing is."""
        asks_nothing = all(map(self.is_idle, self.spans))
        return self.kind is Utterance.DO and (asks_nothing or bool(self.of(Sort.NEED)))

    def __str__(self) -> str:
        """The kind, and then the words with each span and its labels in brackets."""
        shown = list(self.words)
        for number, span in enumerate(self.spans):
            labels = [str(number)]
            labels += [each for each in (span.sort, span.mood) if each not in ("thing", "order")]
            labels += sorted(span.flags)
            labels += sorted(f"{link}:{self.spans.index(other)}" for link, other in span.links)
            shown[span.start] = f"[{shown[span.start]}"
            shown[span.end - 1] += f"|{' '.join(labels)}]"
        return f"{self.kind} {' '.join(shown)}"
