"""Writes marked-up instructions from the grammar.

The options of a mention `{x:NAME; options}` are:

    a flag, `need=light`       its labels (see `markup`)
    inside>y  inside<y         a link to, or from, the latest mention of y
    join>z  also>z             from here on, x stands for z too; `join` links them as a list
    one  many  the  ...        the form of noun phrase that introduces it (rules/nouns.txt)
    bare                       its name alone
    name  twin                 within a form: its name, or another from the same list, which may
                               be `plural`, `owned` or `lone` (without an adjective)
    noun  again  word=it       a known thing as "the mug", as "mug", or as this pronoun
    silent                     no words: the labels go on its latest mention
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lookplangraph.language.reader.markup import Flag, Link, Markup, Mention, Need, Tag
from training.english import inflect, misspell, plural
from training.grammar import Call, Choice, Part, Slot, Styled, load_grammar

MAX_WORDS = 90

_STATE_WORDS = {
    Flag.IS_HOT: "hot_word",
    Flag.IS_COLD: "cold_word",
    Flag.IS_CLEAN: "clean_word",
    Flag.IS_DIRTY: "dirty_word",
    Flag.IS_OPEN: "open_word",
    Flag.IS_CLOSED: "closed_word",
    Flag.IS_TURNED_ON: "on_word",
    Flag.IS_TURNED_OFF: "off_word",
}
_TAGS = {"%": Tag.UNDOABLE, ">": Tag.THEN, "#": Tag.NUMBER}
_PARTICLES = ("on", "off", "up")
_FLAGS = {flag.value: flag for flag in Flag}
_LINK = re.compile(r"(\w+)([<>])(\w)")


@dataclass
class Thing:
    """What a variable stands for."""

    names: Choice
    name: list[str] = field(default_factory=list)
    latest: list[Mention] = field(default_factory=list)
    named: list[Mention] = field(default_factory=list)
    """Its latest mentions by name, which a pronoun points to."""
    plural: bool = False
    owned: bool = False
    state: Flag | None = None


Scope = dict[str, Thing]


def sentences(seed: int, odd_words: Sequence[str]) -> Iterator[Markup]:
    """Endless instructions. `odd_words` stand in for the names that no list foresees."""
    rules = load_grammar()
    rules["odd"] = Choice(tuple((word,) for word in odd_words), ())
    rng = random.Random(seed)
    while True:
        markup = Writer(rules, rng).write()
        if 0 < len(markup.words) <= MAX_WORDS:
            yield markup


class Writer:
    """Writes one instruction."""

    def __init__(self, rules: dict[str, Choice], rng: random.Random) -> None:
        self.rules, self.rng = rules, rng
        self.out = Markup()
        self.style = "plain"
        self.marker = ""
        self.after_verb = False
        self.typo_rate = rng.choice([0, 0, 0, 0, 0.03, 0.1])

    def write(self) -> Markup:
        self.expand(self.rules["instruction"], {})
        return self.out

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def expand(self, part: Part, scope: Scope) -> None:
        match part:
            case str():
                self.say(part)
            case Choice(options, weights):
                for inner in self.rng.choices(options, weights or None)[0]:
                    self.expand(inner, scope)
            case Call(rule, fresh, subject):
                inner_scope = {"x": scope[subject]} if subject else {} if fresh else scope
                self.expand(self.rules[rule], inner_scope)
            case Styled(flag, body) if flag in _FLAGS:
                start = len(self.out.mentions)
                self.expand(body, scope)
                for mention in self.out.mentions[start:]:
                    mention.flags.add(_FLAGS[flag])
            case Styled(style, body):
                outer, self.style = self.style, style
                self.expand(body, scope)
                self.style = outer
            case Slot():
                self.slot(part, scope)

    def say(self, word: str) -> None:
        if word in ("~", "^", *_TAGS):
            self.marker = word
            return
        if word == "subject":
            word = {"first_person": "i", "past": "i", "third": "she"}.get(self.style, "")
        dropped = 0.8 if self.style == "terse" else 0.04
        if word and not (word in ("the", "a") and self.chance(dropped)):
            self.append(word, _TAGS.get(self.marker, Tag.OTHER))

    def append(self, word: str, tag: Tag) -> None:
        self.after_verb = self.marker == "~" or (self.after_verb and word in _PARTICLES)
        if self.marker in ("~", "^"):
            word = inflect(word, self.style if self.marker == "~" else "gerund")
        self.marker = ""
        if len(word) > 3 and self.chance(self.typo_rate):
            word = misspell(word, self.rng)
        self.out.words.append(word)
        self.out.tags.append(tag)

    def text(self, part: Part) -> list[str]:
        """The words of a part, without writing them."""
        writer = Writer(self.rules, self.rng)
        writer.typo_rate = 0
        writer.expand(part, {})
        return writer.out.words

    def slot(self, slot: Slot, scope: Scope) -> None:
        options = [self.pick(option) for option in slot.options]
        if slot.variable not in scope:
            names = scope["x"].names if "twin" in options else slot.name or self.rules["thing"]
            scope[slot.variable] = Thing(names)
        thing = scope[slot.variable]
        if "name" in options and slot.name:
            thing.names = slot.name
        flags = {_FLAGS[option] for option in options if option in _FLAGS}
        if "silent" in options:
            thing.owned |= "owned" in options
        elif thing.latest and "name" not in options:
            self.refer_back(thing, options)
        else:
            thing.state = next(iter(flags & _STATE_WORDS.keys()), thing.state)
            flags -= _STATE_WORDS.keys()
            self.introduce(thing, options)
        for mention in thing.latest:
            mention.flags |= flags
        for option in options:
            self.relate(thing, option, scope)

    def pick(self, option: str) -> str:
        return re.sub(r"\((.*)\)", lambda found: self.rng.choice(found[1].split("|")), option)

    def relate(self, thing: Thing, option: str, scope: Scope) -> None:
        if option.startswith("need="):
            thing.latest[0].need = Need[option.removeprefix("need=").upper()]
        elif found := _LINK.fullmatch(option):
            link, direction, other = found[1], found[2], scope[found[3]]
            if link in ("join", "also"):
                if link == "join":
                    thing.latest[-1].links.append((Link.AND, other.latest[0]))
                thing.latest, thing.named = thing.latest + other.latest, thing.named + other.named
                thing.plural = True
                return
            sources, targets = (thing, other) if direction == ">" else (other, thing)
            for source in sources.latest:
                source.links += [(Link(link), target) for target in targets.latest]

    def introduce(self, thing: Thing, options: list[str]) -> None:
        form = next((option for option in options if f"form_{option}" in self.rules), "any")
        if word := _word(options):
            self.mention(thing, [word], pronoun=True)
        elif "word" in options:
            self.mention(thing, self.text(thing.names), pronoun=True)
        elif "bare" in options:
            thing.name, thing.plural = self.text(thing.names), "plural" in options
            self.mention(thing, plural(thing.name) if thing.plural else thing.name)
        elif "name" in options or ("twin" in options and form == "any"):
            self.name(thing, options)
        else:
            self.expand(self.rules[f"form_{form}"], {"x": thing})

    def name(self, thing: Thing, options: list[str]) -> None:
        """A name with its adjectives and its owner. A state's word stays outside the mention."""
        thing.name, thing.plural = self.text(thing.names), "plural" in options
        words = plural(thing.name) if thing.plural else thing.name
        if "lone" not in options:
            if thing.state is None and self.chance(0.025):
                thing.state = self.rng.choice(list(_STATE_WORDS))
            if self.chance(0.16):
                words = self.text(self.rules["adjective"]) + words
        if thing.state:
            self.expand(self.rules[_STATE_WORDS[thing.state]], {})
        elif thing.owned or "owned" in options:
            words = self.text(self.rules["owner"]) + words
        self.mention(thing, words)
        if thing.state:
            thing.latest[0].flags.add(thing.state)

    def refer_back(self, thing: Thing, options: list[str]) -> None:
        word = _word(options)
        by_name = "noun" in options or "again" in options
        if not (word or by_name):
            if self.after_verb and self.chance(0.14):
                return
            newest = self.out.mentions[-1]
            near = newest in thing.latest or len(self.out.words) - thing.latest[-1].end < 12
            likely = 0.75 if newest in thing.latest else 0.5 if near else 0.1
            if not thing.name or len(thing.latest) > 1 or self.chance(likely):
                word = "them" if thing.plural else "it"
        if word:
            self.mention(thing, [word], pronoun=True)
            thing.latest[0].links += [(Link.SAME, named) for named in thing.named]
            return
        if "again" not in options:
            self.say("the")
        name = thing.name or ["thing"]
        name = name[-1:] if "of" not in name and self.chance(0.3) else name
        self.mention(thing, plural(name) if thing.plural else name)
        if thing.plural:
            thing.latest[0].flags.add(Flag.ALL)

    def mention(self, thing: Thing, words: list[str], pronoun: bool = False) -> None:
        start = len(self.out.words)
        for index, word in enumerate(words):
            self.append(word, Tag.PRONOUN if pronoun else Tag.NAME_REST if index else Tag.NAME)
        thing.latest = [Mention(start, len(self.out.words), pronoun)]
        self.out.mentions += thing.latest
        if not pronoun:
            thing.named = thing.latest


def _word(options: list[str]) -> str | None:
    return next((o.removeprefix("word=") for o in options if o.startswith("word=")), None)
