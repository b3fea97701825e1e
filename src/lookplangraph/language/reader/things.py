"""Works out which mentions are of the same thing, and how a draft names each thing."""

from dataclasses import dataclass, field, replace

from lookplangraph.language.draft import Except, Near, NotUnderstoodError, Rest, Several
from lookplangraph.language.lexicon import (
    COLLECTIVE,
    NUMBERS,
    PLURAL_IN_FORM,
    class_name,
    number_in,
)
from lookplangraph.language.reader.markup import PLACINGS, Flag, Link, Markup, Mention, Tag
from lookplangraph.scene.classes import canonical, is_a
from lookplangraph.scene.goals import Amount, From, Selector, Term, Was
from lookplangraph.scene.goals.selection import ANY_OBJECT
from lookplangraph.scene.goals.tree import Filter
from lookplangraph.scene.names import singular, slug
from lookplangraph.scene.node import State

_DESCRIBED = {flag: State(flag[3:]) for flag in Flag if flag.startswith("is_")}
_FILTERS = {Link.FROM: From, Link.NEAR: Near, Link.WITH: Near, Link.EXCEPT: Except}
_STAND_INS = ("one", "ones")
_PLURAL_PRONOUNS = ("them", "they", "both", "these", "those", "each", "everything")


@dataclass(eq=False)
class Thing:
    names: tuple[str, ...]
    flags: set[Flag] = field(default_factory=set)
    count: int | None = None
    states: list[State] = field(default_factory=list)
    related: list[tuple[type[From], "Thing"]] = field(default_factory=list)
    tag: int | None = None
    taken: int = 0
    """For "the rest": how many were spoken for."""

    @property
    def many(self) -> bool:
        return bool(
            self.flags & {Flag.ALL, Flag.EACH, Flag.SOME, Flag.REST} or (self.count or 1) > 1
        )

    def selector(self, within: tuple["Thing", ...] = ()) -> Selector:
        within = (*within, self)
        filters: list[Filter] = [Was(state) for state in self.states]
        filters += [kind(o.selector(within)) for kind, o in self.related if o not in within]
        tag = self.tag if len(within) == 1 else None
        return Selector(self.names, tuple(dict.fromkeys(filters)), tag)

    def term(self) -> Term:
        selector = self.selector()
        if self.taken:
            return Rest(selector, Amount.AT_LEAST, self.taken)
        if self.count is not None and Flag.EXACTLY in self.flags:
            return Term(selector, Amount.EXACTLY, self.count)
        if self.count is not None and self.count != 1:
            return Term(selector, Amount.AT_LEAST if self.count else Amount.EXACTLY, self.count)
        if Flag.SOME in self.flags:
            return Several(selector, Amount.AT_LEAST, 2)
        return Term(selector, Amount.ALL if self.many else Amount.THE)


class Things:
    """The things that each mention stands for: several, for a pronoun such as "them"."""

    def __init__(self, markup: Markup, it: str | None) -> None:
        self._markup, self._it = markup, it
        self._of: dict[Mention, list[Thing]] = {}
        self._known: list[Thing] = []
        for mention in markup.mentions:
            self._of[mention] = self._resolve(mention)
        for mention in markup.mentions:
            for thing in self._of[mention]:
                self._describe(thing, mention)

    def __getitem__(self, mention: Mention) -> list[Thing]:
        return self._of[mention]

    def _resolve(self, mention: Mention) -> list[Thing]:
        earlier = [t for other in mention.linked(Link.SAME) for t in self._of.get(other, ())]
        if mention.pronoun:
            return self._pronoun(mention, list(dict.fromkeys(earlier)))
        words = self._markup.words[mention.start : mention.end]
        if words[-1] in _STAND_INS and (model := self._stood_for(mention, earlier)):
            words = [*words[:-1], model.names[0].split("_")[-1]]
        names = tuple(mention.need.split("|")) if mention.need else (slug(" ".join(words)),)
        for first in (t for other in mention.linked(Link.OR) for t in self._of.get(other, ())):
            if not self._markup.mentions_with(*PLACINGS, to=mention):
                first.names += names
                return [first]
        new = self._new(mention, names)
        same = next((t for t in reversed(self._known) if _same_name(names, t.names)), None)
        if same and mention.flags & {Flag.ANOTHER, Flag.REST}:
            return [self._another(same, new)]
        if same and self._is_repeat(mention, same, new):
            same.flags |= new.flags & {Flag.ALL}
            return [same]
        if same and names == same.names and not (same.many or new.many or _is_described(mention)):
            return [self._another(same, new)]
        self._known.append(new)
        return [new]

    def _stood_for(self, mention: Mention, earlier: list[Thing]) -> Thing | None:
        """The thing whose noun "the red one" leaves out."""
        owners = self._markup.mentions_with(Link.EXCEPT, to=mention)
        found = earlier or [t for owner in owners for t in self._of.get(owner, ())] or self._known
        return found[-1] if found else None

    def _pronoun(self, mention: Mention, meant: list[Thing]) -> list[Thing]:
        if self._markup.mentions_with(Link.EXCEPT, to=mention):
            model = self._stood_for(mention, [])
            return [Thing(model.names if model else (ANY_OBJECT,))]
        meant = meant or self._last_handled(mention)
        if self._markup.text(mention) not in _PLURAL_PRONOUNS:
            meant = ([thing for thing in meant if Flag.HOLD in thing.flags] or meant)[-1:]
        if not meant:
            if any(other.start == mention.end for other in self._markup.mentions):
                return []  # a misspelt article
            if self._it is None:
                word = self._markup.text(mention)
                raise NotUnderstoodError(f'It is not clear what "{word}" refers to.')
            self._known.append(Thing((slug(self._it),)))
            return self._known[-1:]
        new = self._new(mention, meant[0].names)
        if mention.flags & {Flag.ANOTHER, Flag.REST}:
            return [self._another(meant[0], new)]
        if Flag.EACH in mention.flags:
            return [replace(thing, flags={Flag.EACH}) for thing in meant]
        for thing in meant:
            thing.flags |= mention.flags & {Flag.ALL, Flag.STACK}
        return meant

    def _last_handled(self, mention: Mention) -> list[Thing]:
        """A pronoun that the network left unlinked: the last thing that is not a mere place."""
        before = [m for m in self._markup.mentions if m.end <= mention.start]
        places = {
            other for m in (*before, mention) for kind, other in m.links if kind is not Link.SAME
        }
        handled = [m for m in before if m not in places] or before
        return self._of[handled[-1]] if handled else []

    def _new(self, mention: Mention, names: tuple[str, ...]) -> Thing:
        thing = Thing(names, set(mention.flags), self._count(mention))
        head, before = names[0].split("_of_")[0].split("_")[-1], set(self._before(mention, 3))
        if before & {"all", "every", "both"} or mention.pronoun:
            return thing
        if self._markup.told and head in COLLECTIVE:
            thing.flags.discard(Flag.ALL)
        elif head in COLLECTIVE or class_name(head) != head:
            if not (thing.many or thing.count or "of" in before):
                thing.flags.add(Flag.ALL)
        elif head in PLURAL_IN_FORM:
            thing.flags.discard(Flag.ALL)
        return thing

    def _before(self, mention: Mention, span: int) -> list[str]:
        """The last few words before a mention, back to the mention before it."""
        start = max((m.end for m in self._markup.mentions if m.end <= mention.start), default=0)
        return self._markup.words[max(start, mention.start - span) : mention.start]

    def _count(self, mention: Mention) -> int | None:
        words, tags = self._markup.words, self._markup.tags
        if mention.pronoun and words[mention.start] in NUMBERS:
            return NUMBERS[words[mention.start]]
        near = range(mention.start - len(self._before(mention, 5)), mention.start)
        return number_in([words[at] for at in near if tags[at] is Tag.NUMBER])

    def _is_repeat(self, mention: Mention, same: Thing, new: Thing) -> bool:
        """Whether a name that was used before means the same thing again."""
        if self._markup.told:
            return True
        if new.count and new.count != same.count:
            return False
        if {"a", "an", "one"} & set(self._before(mention, 1)) and mention.linked(*PLACINGS):
            return False
        first = next(m for m, things in self._of.items() if same in things)
        if _is_described(mention) and _is_described(first):
            return False
        return new.many == same.many and (Flag.EACH in new.flags) == (Flag.EACH in same.flags)

    def _another(self, first: Thing, new: Thing) -> Thing:
        """A different one of the same sort."""
        if Flag.REST in new.flags and first.names != new.names:
            new.related.append((Except, first))
        else:
            family = [thing for thing in self._known if thing.names == first.names]
            new.names, new.tag = first.names, len(family) + 1
            first.tag = first.tag or len(family)
            if Flag.REST in new.flags:
                new.taken = sum(thing.count or 1 for thing in family)
        self._known.append(new)
        return new

    def _describe(self, thing: Thing, mention: Mention) -> None:
        for other in mention.linked(Link.NOT_AT):
            if any(is_kind_of(t, thing) for t in self._of[other]):
                # "The fruit, but not the banana" names an exception, not a place.
                mention.links.remove((Link.NOT_AT, other))
                mention.links.append((Link.EXCEPT, other))
        if mention.linked(Link.EXCEPT) and not thing.count and "the" in self._before(mention, 1):
            thing.flags.add(Flag.ALL)
        said = self._before(mention, 2) if "the" in self._before(mention, 2) else []
        for flag, state in _DESCRIBED.items():
            if (flag in mention.flags or said[-1:] == [state]) and str(state) not in mention.flags:
                thing.states.append(state)
        for link, other in mention.links:
            moved_there = any(self._of[m] == [thing] for m in self._placed_in(other, mention))
            if link in _FILTERS and not moved_there:
                thing.related += [(_FILTERS[link], t) for t in self._of[other] if t is not thing]

    def _placed_in(self, place: Mention, before: Mention) -> list[Mention]:
        """The earlier mentions that were put into the thing that `place` names."""
        return [
            mention
            for mention in self._markup.mentions
            if mention.start < before.start
            for target in mention.linked(*PLACINGS)
            if self._of[target] == self._of[place]
        ]


def is_kind_of(member: Thing, kind: Thing) -> bool:
    """As a banana is of fruit."""
    return member.names != kind.names and is_a(class_name(member.names[0]), kind.names[0])


def _same_name(later: tuple[str, ...], earlier: tuple[str, ...]) -> bool:
    """Whether a later name repeats an earlier one, or its last words."""
    short, full = singular(later[0]), singular(earlier[0])
    return canonical(short) == canonical(full) or full.endswith(f"_{short}")


def _is_described(mention: Mention) -> bool:
    return bool(mention.linked(*_FILTERS) or mention.flags & _DESCRIBED.keys())
