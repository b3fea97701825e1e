"""Checks that a reading covers the whole sentence.

It looks for words that the markup did not use, and that could change what is done, when, or to
which thing. If it finds one, the robot asks before it acts.
"""

from collections.abc import Iterator
from functools import cached_property

from lookplangraph.language.grounding.index import SceneIndex
from lookplangraph.language.lexicon import EXCEPTING, FUNCTION_WORDS, LATER, RETURNING, REVERSING
from lookplangraph.language.reader.markup import (
    GOINGS,
    TREATING,
    Flag,
    Link,
    Markup,
    Mood,
    Sort,
    Span,
)
from lookplangraph.language.reader.noun_phrases import NounPhraseParser
from lookplangraph.language.readings import Reading, requests_in
from lookplangraph.language.text import is_english, is_word, stem, stems
from lookplangraph.scene.goals import matching, selectors
from lookplangraph.scene.node import Kind, Node, State

_VERB_LENGTH = 2
"""How many words before a thing may be its verb, or turn that verb round: "dinnae shut"."""
_ABBREVIATION = 3
"""An unknown word of so few letters is taken for an abbreviation, such as "pls"."""
_BARE_REQUEST = 2
"""With more spare words than this, a sentence may say which of several things will do."""
_MOVING = {Flag.BRING, Flag.AWAY, Flag.BIN, Flag.HOLD}
_TELLING_STATES = {State.DIRTY, State.CLEAN}


class WordCoverage:
    """Which words of a sentence one markup uses, and which it leaves."""

    def __init__(self, markup: Markup, parser: NounPhraseParser, index: SceneIndex) -> None:
        self._markup = markup
        self._parser = parser
        self._index = index
        self._scene = index.scene

    @cached_property
    def spare(self) -> list[str]:
        """The words with a meaning of their own that no part of the reading uses."""
        return list(filter(_is_content, self._unused_words))

    def leaves_out_a_thing(self) -> bool:
        """Whether a thing on the map is named, and then has no part in the reading."""
        return any(map(self._names_a_mapped_thing, self._idle_spans))

    def leaves_a_choice(self, meant: list[Node]) -> bool:
        """Whether any of some unlike things would do, though much else was said that may matter."""
        are_unlike = len({node.attributes for node in meant}) > 1
        return are_unlike and len(self.spare) > _BARE_REQUEST

    def is_contradicted(self) -> bool:
        """Whether it would act on the biscuits or the cake of "no biscuits or cake"."""
        is_denied = False
        for span in self._markup.spans:
            before = self._markup.before(span, 1)
            has_no = before == ["no"] or self._markup.words[span.start] == "no"
            is_denied = has_no or (is_denied and before in (["or"], ["nor"]))
            is_given = Flag.BRING in span.flags or bool(span.linked(Link.TO))
            if is_denied and is_given and span.mood is Mood.ORDER and not self._idle_spans:
                return True
        return False

    def dropped(self, reading: Reading) -> list[str]:
        """The words that could change the act, its time or its things, and that a reading lacks."""
        found: list[str] = []
        for span in self._markup.spans:
            found += self._negations_before(span)
        found += [word for word in self.spare if word in LATER]
        found += self._objects_of_unread_verbs()
        found += self._hints_beside_orders()
        if not self._moves_something():
            found += self._bare_pronouns()
            found += self._requests_to_bring_back()
        found += self._unread_exceptions()
        found += self._adjustments()
        found += self._continuations()
        for request in requests_in(reading):
            for selector in selectors(request.goal):
                if meant := matching(selector, self._scene):
                    found += self._distinguishing_words(meant)
                    found += self._mentioned_attributes(meant)
        return list(dict.fromkeys(found))

    # Words that could change the act

    def _negations_before(self, span: Span) -> Iterator[str]:
        """A negation, or a word that may be one, just before a thing that is to be acted on."""
        if span.mood is not Mood.ORDER or not span.is_acted_on:
            return
        for distance, word in enumerate(reversed(self._markup.before(span, _VERB_LENGTH)), start=1):
            position = span.start - distance
            is_in_a_span = any(other.start <= position < other.end for other in self._markup.spans)
            if not is_word(word) or is_in_a_span:
                return
            if word in ("leave", "forget"):  # "Don't leave the door open" asks for something.
                return
            is_correction = bool(self._idle_spans) and word in ("no", "instead")
            is_strange = distance > 1 and len(word) > _ABBREVIATION and not is_english(word)
            if is_strange or (word in REVERSING and not is_correction):
                yield word

    def _objects_of_unread_verbs(self) -> Iterator[str]:
        """The vase of "turn on the TV and put the vase"."""
        for span in self._idle_spans:
            match self._markup.before(span, 2):
                case ["and" | "then", verb] if verb in self.spare:
                    if self._names_a_mapped_thing(span):
                        yield self._markup.text(span)

    def _hints_beside_orders(self) -> Iterator[str]:
        """The hint of "it's cold, so shut the door", which may be only the reason for the order."""
        handled = [span for span in self._markup.spans if span.is_handled]
        if len(handled) > 1:
            for span in handled:
                if span.sort is Sort.NEED and not self._markup.words[span.start].endswith("thing"):
                    yield self._markup.text(span)

    def _moves_something(self) -> bool:
        spans = self._markup.spans
        return any(span.flags & _MOVING or span.linked(*GOINGS, Link.DOES) for span in spans)

    def _bare_pronouns(self) -> Iterator[str]:
        """The pronoun of "heat the soup and run it out", of which nothing is asked."""
        for span in self._markup.spans:
            only_points_back = {link for link, _ in span.links} == {Link.SAME} and not span.flags
            if only_points_back and span.mood is Mood.ORDER and not self._markup.is_linked_to(span):
                yield self._markup.text(span)

    def _requests_to_bring_back(self) -> list[str]:
        """The last words of "heat the soup and back to me"."""
        if not any(span.flags & TREATING for span in self._markup.spans):
            return []
        return [word for word in self._unused_words if word in RETURNING]

    def _unread_exceptions(self) -> list[str]:
        """An "except" in a sentence whose markup leaves nothing out."""
        if any(span.linked(Link.EXCEPT) or span.mood is Mood.NO for span in self._markup.spans):
            return []
        return [word for word in self.spare if word in EXCEPTING]

    def _adjustments(self) -> list[str]:
        """The "up" of "turn the radio up", which is not to switch it on."""
        unused = self._unused_words
        if "turn" not in unused or "on" in unused or "off" in unused:
            return []
        return [word for word in unused if word in ("up", "down")]

    def _continuations(self) -> list[str]:
        """The "and" of "and the book", whose verb and destination were in an earlier sentence."""
        joining = [word for word in self._unused_words if word in ("also", "too", "well", "plus")]
        if self._markup.words[:1] == ["and"]:
            joining.append("and")
        has_a_verb = any(word not in joining for word in self.spare)
        return [] if has_a_verb else joining

    # Words that could change which thing is meant

    def _distinguishing_words(self, meant: list[Node]) -> list[str]:
        """Spare words that tell the chosen things from their like, where no used word does."""
        traits: list[set[str]] = []
        for cls in {node.cls for node in meant}:
            traits += map(self._traits, self._index.of_class(cls))
        distinguishing = set.union(*traits) - set.intersection(*traits)
        if distinguishing & self._used_stems:
            return []
        return [word for word in self.spare if stem(word) in distinguishing]

    def _mentioned_attributes(self, meant: list[Node]) -> Iterator[str]:
        """The peanuts of "I'm allergic to peanuts", if the chosen snack is made of them."""
        mentioned = list(map(self._markup.head, self._idle_spans))
        for node in meant:
            if node.kind is Kind.OBJECT:
                described = stems(" ".join([*node.attributes, node.cls]))
                noun = stem(node.cls.rpartition("_")[2])
                unasked = described - {noun} - self._used_stems - self._index.profile(node).owners
                yield from (word for word in mentioned if stem(word) in unasked)

    def _traits(self, node: Node) -> set[str]:
        """The stems of a node's attributes, and of its room's name and attributes."""
        texts = [*node.attributes, *(node.states & _TELLING_STATES)]
        for holder in self._scene.ancestors(node.id):
            if holder.kind is Kind.PLACE:
                texts += [holder.cls, *holder.attributes]
        return stems(" ".join(texts)) - {"room"}

    # Which words are used

    def _names_a_mapped_thing(self, span: Span) -> bool:
        return self._index.is_noun(self._markup.head(span))

    @cached_property
    def _idle_spans(self) -> list[Span]:
        return list(filter(self._markup.is_idle, self._markup.spans))

    @cached_property
    def _used_positions(self) -> set[int]:
        return self._markup.used_positions()

    @cached_property
    def _unused_words(self) -> list[str]:
        numbered = enumerate(self._markup.words)
        return [word for position, word in numbered if position not in self._used_positions]

    @cached_property
    def _used_stems(self) -> set[str]:
        """The stems of the used words, and of each name that a "his" or "her" stands for."""
        words = self._markup.words
        used = [words[position] for position in self._used_positions]
        found = set(map(stem, filter(_is_content, used)))
        for span in self._markup.spans:
            if words[span.start] in ("his", "her"):
                found.add(stem(self._parser.owner_among(words, span.start) or ""))
        return found


def _is_content(word: str) -> bool:
    return is_word(word) and word not in FUNCTION_WORDS
