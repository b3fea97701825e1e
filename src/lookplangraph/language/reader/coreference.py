"""Coreference resolution: works out which spans of a sentence speak of the same thing.

In "wash the mug and put it away", two spans stand for one *entity*. An entity gathers all that the
sentence says about which thing is meant, and becomes one name of the draft.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain

from lookplangraph.knowledge.words import singular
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
from lookplangraph.language.reader.noun_phrases import Determiner, NounPhraseParser, ParsedPhrase
from lookplangraph.language.readings import NotUnderstoodError
from lookplangraph.scene.formulas.tree import Filter
from lookplangraph.scene.goals import Amount, From, Selector, Term
from lookplangraph.scene.names import slug
from lookplangraph.scene.resolver import ANY_OBJECT

_FILTERS = {Link.FROM: From, Link.NEAR: Near, Link.WITH: With, Link.EXCEPT: Except}
"""The filter that each describing link becomes."""
_STAND_INS = ("one", "ones")
_GROUPS = {Determiner.ALL, Determiner.EACH, Determiner.FEW, Determiner.REST}


@dataclass(eq=False)
class Entity:
    """One thing, or one group of things, that a sentence speaks of."""

    names: tuple[str, ...]
    """Its name. There are several for alternatives, as in "an apple or a pear"."""
    determiners: set[Determiner] = field(default_factory=set)
    flags: set[Flag] = field(default_factory=set)
    count: int | None = None
    filters: list[Filter] = field(default_factory=list)
    related: list[tuple[type[From], "Entity"]] = field(default_factory=list)
    """The entities that describe this one, each with the filter that says how."""
    tag: int | None = None
    """A number that keeps it apart from others of its name, as in "a mug and another mug"."""
    taken: int = 0
    """For "the rest", how many were spoken for already."""

    @property
    def many(self) -> bool:
        """Whether it is more than one thing."""
        return bool(self.determiners & _GROUPS) or (self.count or 1) > 1

    @property
    def is_speaker(self) -> bool:
        """Whether it is "me" or "here"."""
        return self.names == (SPEAKER,)

    def sources(self) -> list["Entity"]:
        """The entities that it is said to be in or on now."""
        return [other for relation, other in self.related if relation is From]

    def selector(self, describing: tuple["Entity", ...] = ()) -> Selector:
        """Its name in a draft. `describing` has the entities whose own names this is a part of."""
        path = (*describing, self)
        filters = list(self.filters)
        for relation, other in self.related:
            if other not in path:  # Two entities may each describe the other.
                filters.append(relation(other.selector(path)))
        is_indefinite = Determiner.INDEFINITE in self.determiners
        if is_indefinite or self.count or self.tag or len(self.names) > 1:
            filters.append(WHICHEVER)
        return Selector(self.names, tuple(dict.fromkeys(filters)), None if describing else self.tag)

    def term(self) -> Term:
        """Its name together with how many are meant."""
        selector = self.selector()
        if self.taken:
            return Rest(selector, Amount.AT_LEAST, self.taken)
        if self.count is not None and (self.count == 0 or Determiner.EXACTLY in self.determiners):
            return Term(selector, Amount.EXACTLY, self.count)
        if self.count is not None and self.count != 1:
            return Term(selector, Amount.AT_LEAST, self.count)
        if Determiner.FEW in self.determiners:
            return Several(selector, Amount.AT_LEAST, 2)
        return Term(selector, Amount.ALL if self.many else Amount.THE)


class Entities:
    """The entities that each span of one markup stands for. "Them" may stand for several.

    `it` is the id or class that a pronoun means if nothing in the sentence comes before it.
    """

    def __init__(self, markup: Markup, parser: NounPhraseParser, it: str | None) -> None:
        self.domain = parser.scene.domain
        self.phrases = {span: parser.parse(markup.words_of(span)) for span in markup.spans}
        self._markup = markup
        self._parser = parser
        self._it = it
        self._told = markup.kind is Utterance.TOLD
        self._spans = [
            span for span in markup.of(Sort.THING, Sort.NEED) if not markup.is_idle(span)
        ]
        self._of_span: dict[Span, list[Entity]] = {}
        self._known: list[Entity] = []
        self._parts = {span for span in self._spans if parser.is_part(self.phrases[span])}
        for span in self._spans:
            self._complete_phrase(span)
        for span in self._spans:
            self._of_span[span] = self._resolve(span, self.phrases[span])
        for span in self._spans:
            for entity in self[span]:
                self._describe(entity, span)

    def __getitem__(self, span: Span) -> list[Entity]:
        return self._of_span.get(span, [])

    def of(self, spans: Iterable[Span]) -> list[Entity]:
        """The entities of some spans, in order and without repeats."""
        return list(dict.fromkeys(chain.from_iterable(self[span] for span in spans)))

    def linked(self, span: Span, *links: Link) -> list[Entity]:
        """The entities that a span points to, by any of some links."""
        return self.of(span.linked(*links))

    # Ellipsis: supplying what a phrase leaves to the rest of the sentence

    def _complete_phrase(self, span: Span) -> None:
        """Supply the noun of "the 29", a state that a list shares, or who "his" is."""
        said, phrase = self._markup.words_of(span), self.phrases[span]
        if self._is_elliptic(span) and (noun := self._omitted_noun(span)):
            whole = [noun, said[-1]] if said[-1].isdigit() else [said[-1], noun]
            self.phrases[span] = self._parser.parse(["the", *whole])
        elif len(said) == 1:
            if phrase.plural and (partner := self._listed_before(span)):
                phrase.states += self.phrases[partner].states  # "the dirty towels and blankets"
        elif said[0] in ("his", "her"):
            phrase.owner = self._parser.owner_among(self._markup.words, span.start)
        elif said[0] in ("my", "me") and "'s" not in said:
            phrase.owner = SPEAKER

    def _is_elliptic(self, span: Span) -> bool:
        """Whether a phrase needs a noun. A lone word for a place, such as "upstairs", does not."""
        if not self._parser.lacks_its_noun(self._markup.words_of(span)):
            return False
        head = self._markup.head(span)
        is_place = self._markup.linking(*PLACINGS, Link.FROM, to=span)
        return not is_place or head.isdigit() or head in COLOURS

    def _listed_before(self, span: Span) -> Span | None:
        """The span that an "and" joins this one to."""
        if self._markup.before(span, 1) != ["and"]:
            return None
        return next((other for other in self._spans if other.end == span.start - 1), None)

    def _omitted_noun(self, span: Span) -> str | None:
        """The noun that "the red one" leaves out: a linked span's, or the last in a like role."""
        markup = self._markup
        earlier = [other for other in reversed(markup.of(Sort.THING)) if other.end <= span.start]
        places: set[Span] = set()
        for other in markup.spans:
            places.update(other.linked(*PLACINGS, Link.FROM))
        in_like_role = [other for other in earlier if (other in places) == (span in places)]
        linked = [*span.linked(Link.SAME), *markup.linking(Link.EXCEPT, to=span)]
        for model in (*linked, *in_like_role, *earlier):
            for word in reversed(self.phrases[model].name):
                if word.isalpha() and word not in _STAND_INS:
                    return word
        return self._it

    # Resolving a span to an earlier entity, or to a new one

    def _resolve(self, span: Span, phrase: ParsedPhrase) -> list[Entity]:
        if span.sort is Sort.NEED:
            return [self._add(Entity((slug(self._markup.text(span)),), filters=[SERVING]))]
        if phrase.is_speaker:
            return [Entity((SPEAKER,))]
        if span in self._parts and (whole := self._whole_of(span)):
            return whole
        if not phrase.name:
            return self._resolve_pronoun(span, phrase)
        name = phrase.name
        ends_in_one = name[-1] in _STAND_INS and len(name) > 1 and phrase.determiners
        is_bare_plural = phrase.plural and len(name) == 1 and not phrase.is_other
        if ends_in_one and (noun := self._omitted_noun(span)):  # "The red one", but not "bed one".
            name = [*name[:-1], noun]
        elif is_bare_plural and len(earlier := self.linked(span, Link.SAME)) > 1:
            return earlier  # "the pen and the cup ... both items"
        return [self._resolve_name(span, phrase, "_".join(name))]

    def _resolve_name(self, span: Span, phrase: ParsedPhrase, name: str) -> Entity:
        alternatives = self.linked(span, Link.OR)
        if alternatives and not self._markup.linking(*PLACINGS, to=span):
            alternatives[0].names += (name,)
            return alternatives[0]
        new = self._new(span, phrase, (name,))
        namesake = self._last_called(name)
        if namesake is None:
            return self._add(new)
        if phrase.is_other:
            return self._add_another(namesake, new)
        if self._is_repeat(span, namesake, new):
            namesake.determiners |= new.determiners & {Determiner.ALL}
            return namesake
        are_single = not namesake.many and not new.many
        if namesake.names == new.names and are_single and not self._is_described(span):
            return self._add_another(namesake, new)
        return self._add(new)

    def _resolve_pronoun(self, span: Span, phrase: ParsedPhrase) -> list[Entity]:
        markup = self._markup
        if markup.linking(Link.EXCEPT, to=span):
            return [Entity((self._omitted_noun(span) or ANY_OBJECT,))]
        if phrase.count and markup.linking(*PLACINGS, to=span) and not span.linked(Link.SAME):
            raise NotUnderstoodError(f'It is not clear where "{markup.text(span)}" is.')
        meant = self._antecedents(span, phrase)
        is_of_a_person = phrase.said[-1] in ("him", "her")
        it_fits = self._it in self._parser.scene.people if is_of_a_person else self._it is not None
        if not meant and not it_fits:
            raise NotUnderstoodError(f'It is not clear what "{markup.text(span)}" means.')
        if not meant:
            return [self._add(Entity((slug(self._it or ""),), filters=[EXACT_NAME]))]
        new = self._new(span, phrase, meant[0].names)
        if phrase.is_other:
            return [self._add_another(meant[0], new)]
        if Flag.EACH in span.flags:
            return [replace(one, determiners={Determiner.EACH}, flags={Flag.EACH}) for one in meant]
        if phrase.count and meant[0].many and phrase.count != meant[0].count:
            return [self._add_part(meant[0], new)]  # "two of them"
        if self._is_described(span) and "one" in phrase.said:
            return [self._add(new)]  # "the one on the desk"
        for entity in meant:
            entity.flags |= span.flags & {Flag.STACK}
        if len(meant) == 1:
            meant[0].determiners |= phrase.determiners & {Determiner.ALL}
        return meant

    def _antecedents(self, span: Span, phrase: ParsedPhrase) -> list[Entity]:
        """What a pronoun points back to. A singular one prefers what was last picked up."""
        meant = self.linked(span, Link.SAME) or self._last_handled(span)
        if phrase.plural or Determiner.REST in phrase.determiners:
            return meant
        held = [entity for entity in meant if Flag.HOLD in entity.flags]
        return (held or meant)[-1:]

    def _last_handled(self, span: Span) -> list[Entity]:
        """For a pronoun that the network left unlinked, the last thing that is not a mere place."""
        earlier = [other for other in self._spans if other.end <= span.start]
        places: set[Span] = set()
        for other in (*earlier, span):
            places.update(target for link, target in other.links if link is not Link.SAME)
        if handled := [other for other in earlier if other not in places]:
            return self[handled[-1]]
        return self[earlier[-1]] if earlier and self._it is None else []

    def _whole_of(self, part: Span) -> list[Entity]:
        """What "the lid" is of: what it is linked to, or else the last thing to be filled."""
        if linked := self.linked(part, Link.SAME):
            return linked
        for span in reversed(self._spans):
            for holder in reversed(span.linked(Link.IN)):
                if self[holder]:
                    return self[holder]
        return []

    def _last_called(self, name: str) -> Entity | None:
        """The latest entity that has a name, or whose name ends in it."""
        for entity in reversed(self._known):
            earlier = entity.names[0]
            if self._are_synonyms(name, earlier) or singular(earlier).endswith(
                f"_{singular(name)}"
            ):
                return entity
        return None

    def _are_synonyms(self, first: str, second: str) -> bool:
        canonical = self.domain.classes.canonical
        return canonical(singular(first)) == canonical(singular(second))

    def _is_repeat(self, span: Span, earlier: Entity, new: Entity) -> bool:
        """Whether a name that was used before means the same thing again."""
        if self._told:
            return True
        if new.count and new.count != earlier.count:
            return False
        if Determiner.INDEFINITE in new.determiners and span.linked(*PLACINGS):
            return False
        first_mention = next(other for other, each in self._of_span.items() if earlier in each)
        if self._is_described(span) and self._is_described(first_mention):
            return False
        differing = new.determiners ^ earlier.determiners
        return new.many == earlier.many and Determiner.EACH not in differing

    def _is_described(self, span: Span) -> bool:
        return bool(span.linked(*_FILTERS) or self.phrases[span].states)

    # Making entities

    def _new(self, span: Span, phrase: ParsedPhrase, names: tuple[str, ...]) -> Entity:
        entity = Entity(names, set(phrase.determiners), set(span.flags), phrase.count)
        entity.filters += phrase.states
        if phrase.owner:
            entity.filters.append(Whose((phrase.owner,)))
        if Flag.EACH in span.flags:
            entity.determiners.add(Determiner.EACH)
        if phrase.name and not entity.many and not entity.count:
            # In a narrative, "the dishes" are some that are at hand, and not all in the house.
            means_all = not self._told if phrase.name[-1] in COLLECTIVE else phrase.plural
            if means_all:
                entity.determiners.add(Determiner.ALL)
        return entity

    def _add(self, entity: Entity) -> Entity:
        self._known.append(entity)
        return entity

    def _add_another(self, first: Entity, new: Entity) -> Entity:
        """Add an entity that must be different things from an earlier one of its sort."""
        is_rest = Determiner.REST in new.determiners
        if is_rest and not self._are_synonyms(new.names[0], first.names[0]):
            new.related.append((Except, first))  # "the banana ... the rest of the fruit"
            return self._add(new)
        namesakes = [entity for entity in self._known if entity.names == first.names]
        first.tag = first.tag or len(namesakes)
        new.names, new.tag = first.names, len(namesakes) + 1
        if is_rest:
            new.taken = sum(entity.count or 1 for entity in namesakes)
        return self._add(new)

    def _add_part(self, group: Entity, new: Entity) -> Entity:
        """Add an entity that is some of the members of a group."""
        new.related = list(group.related)
        new.filters = group.filters + new.filters
        if any(entity.names == new.names and not entity.many for entity in self._known):
            return self._add_another(self._known[-1], new)
        return self._add(new)

    def _describe(self, entity: Entity, span: Span) -> None:
        """Add what the links of one mention say about which thing an entity is."""
        is_definite = Determiner.DEFINITE in entity.determiners
        if span.linked(Link.EXCEPT) and is_definite and not entity.count:
            entity.determiners.add(Determiner.ALL)
        for link, place in span.links:
            if link in _FILTERS and not self._was_put_there(entity, place, before=span):
                for other in self[place]:
                    if other is not entity:
                        entity.related.append((_FILTERS[link], other))

    def _was_put_there(self, entity: Entity, place: Span, before: Span) -> bool:
        """Whether the sentence itself moves it to a place, which then cannot tell which it is."""
        for span in self._spans:
            is_earlier_mention = span.start < before.start and self[span] == [entity]
            destinations = [self[target] for target in span.linked(*PLACINGS)]
            if is_earlier_mention and self[place] in destinations:
                return True
        return False
