"""A marked-up instruction: what the reader is trained on, and what it gives back.

The reader writes no text. It marks the words that name things, flags what is wanted of each, and
links them, so it cannot miscopy a name or invent one.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto


class Tag(IntEnum):
    """What one word is."""

    OTHER = 0
    NAME = auto()
    NAME_REST = auto()
    PRONOUN = auto()
    NUMBER = auto()
    THEN = auto()
    """What follows must wait for what came before."""
    UNDOABLE = auto()
    """A verb that no action can do."""


class Flag(StrEnum):
    """What is said of one mention."""

    # What is wanted of it.
    HOT = auto()
    COLD = auto()
    CLEAN = auto()
    OPEN = auto()
    CLOSED = auto()
    TURNED_ON = auto()
    TURNED_OFF = auto()
    HOLD = auto()
    DELIVER = auto()
    VISIT = auto()
    USE = auto()
    AWAY = auto()
    DISCARD = auto()
    EMPTY = auto()
    RELEASE = auto()
    LEAVE = auto()
    """It is to be left alone."""
    # The state that it is described by.
    IS_HOT = auto()
    IS_COLD = auto()
    IS_CLEAN = auto()
    IS_DIRTY = auto()
    IS_OPEN = auto()
    IS_CLOSED = auto()
    IS_TURNED_ON = auto()
    IS_TURNED_OFF = auto()
    # Which, and how many.
    ALL = auto()
    EACH = auto()
    SOME = auto()
    EXACTLY = auto()
    ANOTHER = auto()
    REST = auto()
    APART = auto()
    """Each thing gets one of these to itself."""
    STACK = auto()
    """One goes on the other."""
    # The step that it is in.
    FIRST = auto()
    """The step is said late but done early."""
    TOLD = auto()
    """The step is part of an account of how a person does a chore."""


WANTS = frozenset(list(Flag)[: list(Flag).index(Flag.LEAVE) + 1])


class Link(StrEnum):
    """How one mention stands to another."""

    INSIDE = auto()
    ONTOP = auto()
    AT = auto()
    BESIDE = auto()
    NOT_AT = auto()
    FROM = auto()
    """Where it is now."""
    NEAR = auto()
    """A landmark that tells which one is meant."""
    WITH = auto()
    """Its owner, its look, or what it carries."""
    USING = auto()
    SAME = auto()
    AND = auto()
    """The next in a list."""
    OR = auto()
    EXCEPT = auto()


PLACINGS = (Link.INSIDE, Link.ONTOP, Link.AT)
GOINGS = (*PLACINGS, Link.BESIDE, Link.NOT_AT)


class Need(StrEnum):
    """What a word such as "thirsty" or "wipe" asks for. The value names what would serve."""

    NONE = ""
    DRINK = "drink"
    FOOD = "food"
    WIPE = "paper_towel|cloth|sponge|towel|napkin"
    DRY = "towel"
    WRITE = "pen|pencil|marker"
    NOTE = "notebook|paper"
    CUT = "scissors|knife"
    READ = "book|magazine|newspaper"
    POUR = "cup|glass"
    FASTEN = "stapler|tape|glue"
    SWEEP = "broom"
    WARMTH = "blanket|sweater|jacket"
    RAIN = "umbrella"
    CALL = "phone"
    UNLOCK = "key"
    MEDICINE = "medicine|first_aid_kit|bandage"
    LIGHT = "light"
    COMPUTER = "computer|laptop"
    TV = "tv"
    MUSIC = "radio|stereo|speaker|cd_player"
    WATER = "faucet"
    AIR = "window"
    EAT = "spoon|fork"
    CHARGE = "charger"
    FEVER = "thermometer"
    COFFEE = "coffee_machine"
    FRIDGE = "fridge"
    FREEZER = "freezer"
    RECYCLING = "recycling_bin"
    BAG = "bag"
    BOX = "box"
    SHELF = "bookshelf|shelf"
    ANYTHING = "object"


@dataclass(eq=False)
class Mention:
    """A run of words that names a thing."""

    start: int
    end: int
    pronoun: bool = False
    flags: set[Flag] = field(default_factory=set)
    need: Need = Need.NONE
    links: list[tuple[Link, "Mention"]] = field(default_factory=list, repr=False)

    def linked(self, *links: Link) -> list["Mention"]:
        return [other for link, other in self.links if link in links]


@dataclass
class Markup:
    words: list[str] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)

    @property
    def told(self) -> bool:
        """Whether it is an account of a chore, by the vote of its mentions."""
        return 2 * sum(Flag.TOLD in m.flags for m in self.mentions) >= max(1, len(self.mentions))

    def text(self, mention: Mention) -> str:
        return " ".join(self.words[mention.start : mention.end])

    def mentions_with(self, *links: Link, to: Mention) -> list[Mention]:
        return [mention for mention in self.mentions if to in mention.linked(*links)]

    def __str__(self) -> str:
        """The words, with each mention and its labels in brackets."""
        marked = (Tag.NUMBER, Tag.THEN, Tag.UNDOABLE)
        pairs = zip(self.words, self.tags, strict=True)
        shown = [f"{word}/{tag.name}" if tag in marked else word for word, tag in pairs]
        for number, mention in enumerate(self.mentions):
            links = [f"{link}>{self.mentions.index(other)}" for link, other in mention.links]
            labels = filter(None, [str(number), *sorted(mention.flags), mention.need, *links])
            shown[mention.start] = f"[{shown[mention.start]}"
            shown[mention.end - 1] += f": {' '.join(labels)}]"
        return " ".join(shown)


_WORD = re.compile(r"'s\b|n't\b|\w+?(?=n't\b)|\w+|[.,;:?!&]")
_NUMBERED_LIST = re.compile(r"(?:^|[:\n]) *1[.)]\s")
_BULLET = re.compile(r"(?:^|(?<=\s))\d{1,2}[.)](?=\s+[^\W\d])")
_ARROW = re.compile(r"[-=]+>|\N{RIGHTWARDS ARROW}")


def split_words(text: str) -> list[str]:
    """Lower-case words and punctuation. A line break or a list's number counts as a full stop."""
    text = unicodedata.normalize("NFKC", text).lower()
    text = _ARROW.sub(" to ", text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
    if _NUMBERED_LIST.search(text):
        text = _BULLET.sub("\n", text)
    lines = [
        words for line in text.replace("_", " ").splitlines() if (words := _WORD.findall(line))
    ]
    for line in lines[:-1]:
        if line[-1].isalnum():
            line.append(".")
    return [word for line in lines for word in line]
