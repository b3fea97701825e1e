"""Works out which spans are of the same thing, and how a draft names each thing."""

from dataclasses import dataclass, field, replace

from lookplangraph.knowledge.classes import canonical, is_a
from lookplangraph.knowledge.words import class_name, singular
from lookplangraph.language.drafts import (
    EXACT_NAME,
    SERVING,
    SPEAKER,
    WHICHEVER,
    Except,
    Near,
    Rest,
    Several,
    Whose,
    With,
)
from lookplangraph.language.lexicon import COLLECTIVE, COLOURS
from lookplangraph.language.reader.markup import PLACINGS, Flag, Link, Markup, Sort, Span, Utterance
from lookplangraph.language.reader.noun_phrases import NounPhraseParser, Phrase, Which
from lookplangraph.language.readings import NotUnderstoodError
from lookplangraph.scene.formulas.tree import Filter
from lookplangraph.scene.goals import Amount, From, Selector, Term
from lookplangraph.scene.goals.selection import ANY_OBJECT
from lookplangraph.scene.names import slug

_FILTERS = {Link.FROM: From, Link.NEAR: Near, Link.WITH: With, Link.EXCEPT: Except}
_STAND_INS = ("one", "ones")
_FIRST_PERSONS, _THIRD_PERSONS = ("my", "me"), ("his", "her")
_GROUPS = {Which.ALL, Which.EACH, Which.FEW, Which.REST}


@dataclass(eq=False)
class Thing:
    names: tuple[str, ...]
    which: set[Which] = field(default_factory=set)
    flags: set[Flag] = field(default_factory=set)
    count: int | None = None
    filters: list[Filter] = field(default_factory=list)
    related: list[tuple[type[From], "Thing"]] = field(default_factory=list)
    tag: int | None = None
    taken: int = 0
    """For "the rest": how many were spoken for."""

    @property
    def many(self) -> bool:
        return bool(self.which & _GROUPS) or (self.count or 1) > 1

    def selector(self, within: tuple["Thing", ...] = ()) -> Selector:
        within = (*within, self)
        filters = [*self.filters]
        filters += [kind(o.selector(within)) for kind, o in self.related if o not in within]
        is_any = Which.INDEFINITE in self.which or self.count or len(self.names) > 1 or self.tag
        filters += [WHICHEVER] if is_any else []
        tag = self.tag if len(within) == 1 else None
        return Selector(self.names, tuple(dict.fromkeys(filters)), tag)

    def term(self) -> Term:
        selector = self.selector()
        if self.taken:
            return Rest(selector, Amount.AT_LEAST, self.taken)
        if self.count is not None and Which.EXACTLY in self.which:
            return Term(selector, Amount.EXACTLY, self.count)
        if self.count is not None and self.count != 1:
            return Term(selector, Amount.AT_LEAST if self.count else Amount.EXACTLY, self.count)
        if Which.FEW in self.which:
            return Several(selector, Amount.AT_LEAST, 2)
        return Term(selector, Amount.ALL if self.many else Amount.THE)


class Things:
    """The things that each span stands for: several, for a pronoun such as "them"."""

    def __init__(self, markup: Markup, phrases: NounPhraseParser, it: str | None) -> None:
        self._markup, self._it, self._told = markup, it, markup.kind is Utterance.TOLD
        self._spans = [s for s in markup.of(Sort.THING, Sort.NEED) if not markup.is_idle(s)]
        self.phrases = {s: phrases.read(markup.words[s.start : s.end]) for s in markup.spans}
        self._parts = {span for span in self._spans if phrases.is_part(self.phrases[span])}
        for span in self._spans:
            self._complete(span, phrases)
        self._of: dict[Span, list[Thing]] = {}
        self._known: list[Thing] = []
        for span in self._spans:
            self._of[span] = self._resolve(span, self.phrases[span])
        for span in self._spans:
            for thing in self._of[span]:
                self._describe(thing, span)

    def __getitem__(self, span: Span) -> list[Thing]:
        return self._of.get(span, [])

    def linked(self, span: Span, *links: Link) -> list[Thing]:
        return list(dict.fromkeys(t for other in span.linked(*links) for t in self[other]))

    def _complete(self, span: Span, phrases: NounPhraseParser) -> None:
        """Supply what a phrase leaves to others: the noun of "the 29", or who "his" is."""
        said = self._markup.words[span.start : span.end]
        is_place = self._markup.linking(*PLACINGS, Link.FROM, to=span) and not said[-1].isdigit()
        is_elliptic = phrases.lacks_its_noun(said) and (not is_place or said[-1] in COLOURS)
        if is_elliptic and (noun := self._stood_for(span)):
            whole = [noun, said[-1]] if said[-1].isdigit() else [said[-1], noun]
            self.phrases[span] = phrases.read(["the", *whole])
        elif self.phrases[span].plural and len(said) == 1 and (partner := self._partner_of(span)):
            self.phrases[span].states += self.phrases[partner].states
        elif said[0] in _THIRD_PERSONS and said[1:]:
            self.phrases[span].owner = phrases.owner_among(self._markup.words, span.start)
        elif said[0] in _FIRST_PERSONS and said[1:] and "'s" not in said:
            self.phrases[span].owner = SPEAKER

    def _partner_of(self, span: Span) -> Span | None:
        """In "the dirty towels and blankets", the blankets are dirty too."""
        is_joined = self._markup.words[span.start - 1 : span.start] == ["and"]
        return next((s for s in self._spans if is_joined and s.end == span.start - 1), None)

    def _resolve(self, span: Span, phrase: Phrase) -> list[Thing]:
        if span.sort is Sort.NEED:
            self._known.append(Thing((slug(self._markup.text(span)),), filters=[SERVING]))
            return self._known[-1:]
        if phrase.is_speaker:
            return [Thing((SPEAKER,))]
        if span in self._parts and (whole := self._whole_of(span)):
            return whole
        if not phrase.name:
            return self._pronoun(span, phrase)
        name, is_other = phrase.name, phrase.which & {Which.ANOTHER, Which.REST}
        stands_in = name[-1] in _STAND_INS and len(name) > 1 and phrase.which  # Not "bed one".
        is_bare_plural = phrase.plural and len(name) == 1 and not is_other
        if stands_in and (model := self._stood_for(span)):
            name = [*name[:-1], model]
        elif is_bare_plural and len(earlier := self.linked(span, Link.SAME)) > 1:
            return earlier  # "the pen and the cup ... both items"
        names = ("_".join(name),)
        for first in self.linked(span, Link.OR):
            if not self._markup.linking(*PLACINGS, to=span):
                first.names += names
                return [first]
        new = self._new(span, phrase, names)
        same = next((t for t in reversed(self._known) if _same_name(names, t.names)), None)
        if same and is_other:
            return [self._another(same, new)]
        if same and self._is_repeat(span, same, new):
            same.which |= new.which & {Which.ALL}
            return [same]
        if same and names == same.names and not (same.many or new.many or self._is_described(span)):
            return [self._another(same, new)]
        self._known.append(new)
        return [new]

    def _whole_of(self, part: Span) -> list[Thing]:
        """What "the lid" is of: what it is linked to, or else the last thing to be filled."""
        filled = [place for span in self._spans for place in span.linked(Link.IN) if self[place]]
        return self.linked(part, Link.SAME) or (self[filled[-1]] if filled else [])

    def _stood_for(self, span: Span) -> str | None:
        """The noun that "the red one" leaves out."""
        before = [s for s in self._markup.of(Sort.THING) if s.end <= span.start][::-1]
        places = {other for s in self._markup.spans for other in s.linked(*PLACINGS, Link.FROM)}
        alike = [s for s in before if (s in places) == (span in places)]
        models = [*span.linked(Link.SAME), *self._markup.linking(Link.EXCEPT, to=span), *alike]
        names = (self.phrases[model].name for model in (*models, *before))
        nouns = (w for name in names for w in name[::-1] if w.isalpha() and w not in _STAND_INS)
        return next(nouns, self._it)

    def _pronoun(self, span: Span, phrase: Phrase) -> list[Thing]:
        if self._markup.linking(Link.EXCEPT, to=span):
            return [Thing((self._stood_for(span) or ANY_OBJECT,))]
        if phrase.count and self._markup.linking(*PLACINGS, to=span) and not span.linked(Link.SAME):
            raise NotUnderstoodError(f'It is not clear where "{self._markup.text(span)}" is.')
        meant = self.linked(span, Link.SAME) or self._last_handled(span)
        if not phrase.plural and Which.REST not in phrase.which:
            meant = ([thing for thing in meant if Flag.HOLD in thing.flags] or meant)[-1:]
        if not meant:
            if self._it is None:
                raise NotUnderstoodError(f'It is not clear what "{self._markup.text(span)}" means.')
            self._known.append(Thing((slug(self._it),), filters=[EXACT_NAME]))
            return self._known[-1:]
        new = self._new(span, phrase, meant[0].names)
        if phrase.which & {Which.ANOTHER, Which.REST}:
            return [self._another(meant[0], new)]
        if Flag.EACH in span.flags:
            return [replace(thing, which={Which.EACH}, flags={Flag.EACH}) for thing in meant]
        is_part = phrase.count and meant[0].many and phrase.count != meant[0].count
        if is_part or (self._is_described(span) and "one" in phrase.said):
            if is_part:
                new.related, new.filters = [*meant[0].related], [*meant[0].filters, *new.filters]
            is_again = any(t.names == new.names and not t.many for t in self._known) and is_part
            return [self._another(self._known[-1], new) if is_again else self._kept(new)]
        for thing in meant:
            thing.flags |= span.flags & {Flag.STACK}
            thing.which |= phrase.which & {Which.ALL} if len(meant) == 1 else set()
        return meant

    def _kept(self, thing: Thing) -> Thing:
        self._known.append(thing)
        return thing

    def _last_handled(self, span: Span) -> list[Thing]:
        """A pronoun that the network left unlinked: the last thing that is not a mere place."""
        before = [s for s in self._spans if s.end <= span.start]
        places = {o for s in (*before, span) for link, o in s.links if link is not Link.SAME}
        handled = [s for s in before if s not in places]
        if handled or self._it is None:
            return self[(handled or before)[-1]] if before else []
        return []

    def _new(self, span: Span, phrase: Phrase, names: tuple[str, ...]) -> Thing:
        thing = Thing(names, set(phrase.which), set(span.flags), phrase.count, [*phrase.states])
        if phrase.owner:
            thing.filters.append(Whose((phrase.owner,)))
        if Flag.EACH in span.flags:
            thing.which.add(Which.EACH)
        is_collective = bool(phrase.name) and phrase.name[-1] in COLLECTIVE
        if self._told and is_collective:
            return thing
        is_plural = is_collective or (phrase.plural and bool(phrase.name))
        if is_plural and not (thing.many or thing.count):
            thing.which.add(Which.ALL)
        return thing

    def _is_repeat(self, span: Span, same: Thing, new: Thing) -> bool:
        """Whether a name that was used before means the same thing again."""
        if self._told:
            return True
        if new.count and new.count != same.count:
            return False
        if Which.INDEFINITE in new.which and span.linked(*PLACINGS):
            return False
        first = next(other for other, things in self._of.items() if same in things)
        if self._is_described(span) and self._is_described(first):
            return False
        return new.many == same.many and (Which.EACH in new.which) == (Which.EACH in same.which)

    def _another(self, first: Thing, new: Thing) -> Thing:
        """A different one of the same sort."""
        is_wider = first.names != new.names and not _same_name(new.names, first.names, whole=True)
        if Which.REST in new.which and is_wider:  # "the banana ... the rest of the fruit"
            new.related.append((Except, first))
        else:
            family = [thing for thing in self._known if thing.names == first.names]
            new.names, new.tag = first.names, len(family) + 1
            first.tag = first.tag or len(family)
            if Which.REST in new.which:
                new.taken = sum(thing.count or 1 for thing in family)
        return self._kept(new)

    def _describe(self, thing: Thing, span: Span) -> None:
        if span.linked(Link.EXCEPT) and not thing.count and Which.DEFINITE in thing.which:
            thing.which.add(Which.ALL)
        for link, other in span.links:
            moved_there = any(self[s] == [thing] for s in self._placed_in(other, span))
            if link in _FILTERS and not moved_there:
                thing.related += [(_FILTERS[link], t) for t in self[other] if t is not thing]

    def _placed_in(self, place: Span, before: Span) -> list[Span]:
        """The earlier spans that were put into the thing that `place` names."""
        return [
            span
            for span in self._spans
            if span.start < before.start
            for target in span.linked(*PLACINGS)
            if self[target] == self[place]
        ]

    def _is_described(self, span: Span) -> bool:
        return bool(span.linked(*_FILTERS) or self.phrases[span].states)


def is_kind_of(member: Thing, kind: Thing) -> bool:
    """As a banana is of fruit."""
    return member.names != kind.names and is_a(class_name(member.names[0]), kind.names[0])


def _same_name(later: tuple[str, ...], earlier: tuple[str, ...], whole: bool = False) -> bool:
    """Whether a later name repeats an earlier one or, unless it must be `whole`, its last words."""
    short, full = singular(later[0]), singular(earlier[0])
    return canonical(short) == canonical(full) or (not whole and full.endswith(f"_{short}"))
