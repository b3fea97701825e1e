"""Compares a reading with the whole sentence, for words that could change it and were not used."""

from collections.abc import Iterator

from lookplangraph.knowledge.enumerations import State
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.lexicon import EXCEPTING, FUNCTION_WORDS, LATER, REVERSING
from lookplangraph.language.reader.markup import (
    GOINGS,
    PLACINGS,
    WANTS,
    Flag,
    Link,
    Markup,
    Mood,
    Sort,
    Span,
)
from lookplangraph.language.reader.noun_phrases import NounPhraseParser
from lookplangraph.language.readings import Reading, requests_in
from lookplangraph.language.text import is_english, is_word, plain_words, stem
from lookplangraph.scene.goals import selectors
from lookplangraph.scene.goals.selection import Selection
from lookplangraph.scene.node import Kind, Node

_VERB_LENGTH = 2
"""How many words before a thing may be its verb, or turn that verb round: "dinnae shut"."""
_ABBREVIATION = 3
"""An unknown word of so few letters is taken for one such as "pls"."""
_MOVES = {Flag.BRING, Flag.AWAY, Flag.BIN, Flag.HOLD}
_TREATMENTS = {Flag.HOT, Flag.COLD, Flag.CLEAN}
_TELLING_STATES = {State.DIRTY, State.CLEAN}
_BARE_REQUEST = 2
"""With more words than this to spare, a sentence may say which of several things will do."""


class Coverage:
    """Which words of a sentence one markup uses, and which it leaves."""

    def __init__(self, markup: Markup, phrases: NounPhraseParser, finder: CandidateFinder) -> None:
        self._markup, self._finder, self._scene = markup, finder, finder.scene
        self._idle = [span for span in markup.spans if markup.is_idle(span)]
        taking_part = (span for span in markup.spans if span not in self._idle)
        self._used = {at for span in taking_part for at in range(span.start, span.end)}
        content = {
            at for at, w in enumerate(markup.words) if is_word(w) and w not in FUNCTION_WORDS
        }
        self._said = {stem(markup.words[at]) for at in content & self._used}
        for span in markup.spans:
            if markup.words[span.start] in ("his", "her"):
                self._said.add(stem(phrases.owner_among(markup.words, span.start) or ""))
        self.spare = [markup.words[at] for at in sorted(content - self._used)]
        """The words with a meaning of their own that no part of the reading uses."""

    def mentioned(self) -> int:
        """How many things on the map are named, and then have no part in the reading."""
        return sum(map(self._is_mapped, self._idle))

    def dropped(self, reading: Reading) -> list[str]:
        """The words that could change the act, its time or its things, and are not reflected."""
        found = [word for span in self._markup.spans for word in self._against_the_act(span)]
        found += [word for word in self.spare if word in LATER]
        found += self._second_clauses()
        if not any(s.linked(Link.EXCEPT) or s.mood is Mood.NO for s in self._markup.spans):
            found += [word for word in self.spare if word in EXCEPTING]
        selection = Selection(self._scene)
        for request in requests_in(reading):
            for selector in selectors(request.goal):
                if meant := [self._scene[node_id] for node_id in selection.ids(selector)]:
                    found += self._about(meant)
        return list(dict.fromkeys(found))

    def leaves_a_choice(self, meant: list[Node]) -> bool:
        """Whether any of some unlike things would do, though much else was said that may matter."""
        return len({node.attributes for node in meant}) > 1 and len(self.spare) > _BARE_REQUEST

    def _is_mapped(self, span: Span) -> bool:
        return self._finder.has_a(self._markup.words[span.end - 1])

    def _second_clauses(self) -> Iterator[str]:
        """The signs of an "and put the vase", an "and run it out" or an "and back to me"."""
        markup = self._markup
        for span in self._idle:
            joint, verb = ["", "", *markup.words[: span.start]][-2:]
            if joint in ("and", "then") and verb in self.spare and self._is_mapped(span):
                yield markup.text(span)
        acts = [span for span in markup.spans if span.flags & WANTS or span.linked(*PLACINGS)]
        for span in acts if len(acts) > 1 else ():  # A hint beside an order may be only its reason.
            if span.sort is Sort.NEED and not markup.words[span.start].endswith("thing"):
                yield markup.text(span)
        if any(s.flags & _MOVES or s.linked(*GOINGS, Link.DOES) for s in markup.spans):
            return
        for span in markup.spans:
            is_bare = (
                not span.flags
                and span.links
                and span.linked(Link.SAME) == [o for _, o in span.links]
            )
            if is_bare and span.mood is Mood.ORDER and not markup.linking(*Link, to=span):
                yield markup.text(span)
        if any(span.flags & _TREATMENTS for span in markup.spans):
            loose = (word for at, word in enumerate(markup.words) if at not in self._used)
            yield from (word for word in loose if word in ("back", "here", "bring"))

    def _against_the_act(self, span: Span) -> Iterator[str]:
        """A negation, or a word that may be one, just before a thing that is to be acted on."""
        is_acted_on = span.flags & WANTS or span.linked(*GOINGS, Link.DOES)
        if span.mood is not Mood.ORDER or not is_acted_on:
            return
        for at in range(span.start - 1, max(-1, span.start - 1 - _VERB_LENGTH), -1):
            word = self._markup.words[at]
            if not is_word(word) or any(s.start <= at < s.end for s in self._markup.spans):
                return
            if word in ("leave", "forget"):  # "Don't leave the door open" asks for something.
                return
            is_correction = bool(self._idle) and word in ("no", "instead")
            is_strange = len(word) > _ABBREVIATION and not is_english(word) and at < span.start - 1
            if is_strange or (word in REVERSING and not is_correction):
                yield word

    def _about(self, meant: list[Node]) -> Iterator[str]:
        """Spare words that tell the chosen things from their like, where no word of theirs does."""
        kin = [node for cls in {node.cls for node in meant} for node in self._finder.of_class(cls)]
        traits = [self._traits(node) for node in kin]
        telling = set.union(*traits) - set.intersection(*traits)
        if telling.isdisjoint(self._said):
            yield from (word for word in self.spare if stem(word) in telling)
        for node in meant:  # The peanuts of an allergy are also what the one snack bar is made of.
            own = {stem(w) for text in (*node.attributes, node.cls) for w in plain_words(text)}
            own -= (
                self._said | self._finder.profile(node).owners | {stem(node.cls.rpartition("_")[2])}
            )
            if node.kind is Kind.OBJECT:
                idle = (self._markup.words[span.end - 1] for span in self._idle)
                yield from (word for word in idle if stem(word) in own)

    def _traits(self, node: Node) -> set[str]:
        """The words of a node's attributes, and of its room's name and attributes."""
        rooms = [other for other in self._scene.ancestors(node.id) if other.kind is Kind.PLACE]
        texts = [
            *node.attributes,
            *node.states & _TELLING_STATES,
            *(t for room in rooms for t in (room.cls, *room.attributes)),
        ]
        return {stem(word) for text in texts for word in plain_words(text)} - {"room"}
