"""Decides whether a question or a condition is about something that the robot could check.

It is only if every word of its clause that has a meaning is part of some label. `coverage.py` makes
a like check of requests.
"""

from itertools import pairwise

from lookplangraph.language import lexicon
from lookplangraph.language.reader.coreference import Entities
from lookplangraph.language.reader.markup import (
    GOINGS,
    PLACINGS,
    Flag,
    Link,
    Markup,
    Mood,
    Span,
    Utterance,
)
from lookplangraph.language.reader.noun_phrases import Determiner, ParsedPhrase
from lookplangraph.language.readings import Topic
from lookplangraph.scene.node import State

STATE_OF_FLAG = {
    Flag.OPEN: State.OPEN,
    Flag.CLOSE: State.CLOSED,
    Flag.ON: State.TURNED_ON,
    Flag.OFF: State.TURNED_OFF,
    Flag.HOT: State.HOT,
    Flag.COLD: State.COLD,
    Flag.CLEAN: State.CLEAN,
    Flag.DIRTY: State.DIRTY,
}
"""The state that each flag claims."""
_EMPTY_WORDS = (lexicon.FUNCTION_WORDS | lexicon.IDLE_IN_A_CLAIM) - {"had"}
"""In "has she had her pills?", the "had" is the very thing that is asked."""


def is_checkable(topic: Topic, span: Span, markup: Markup, entities: Entities) -> bool:
    """Whether a span's labels hold all that its clause says about it.

    There is no label for "asleep". Without this check, "is Edith asleep?" would come down to
    whether Edith exists, and the answer would be yes.
    """
    if topic not in (Topic.WHETHER, Topic.COUNT):
        return True
    is_open_question = markup.kind is Utterance.ASK and markup.words[0] in lexicon.INTERROGATIVE
    if topic is Topic.WHETHER and is_open_question:
        return False
    if has_run_out(span, markup):
        return True
    unlabelled = _unlabelled_words(clause_of(span, markup), markup)
    unknown = [word for word in unlabelled if word not in _EMPTY_WORDS]
    states = span.flags & {*STATE_OF_FLAG, Flag.EMPTY}
    if len(unknown) > len(states):  # Each state has its word, which may be any: "boiling", "ajar".
        return False
    if states or Flag.COUNT in span.flags or span.linked(*PLACINGS, Link.FROM, Link.DOES):
        return True
    # All that is left to claim is that the thing is there, which is seldom asked of a known one.
    return _is_indefinite(entities.phrases[span]) or not lexicon.EXISTENTIAL.isdisjoint(unlabelled)


def has_run_out(span: Span, markup: Markup) -> bool:
    """Whether the claim is as in "are we out of milk?", "is it used up?" or "do we need milk?"."""
    after = markup.words[span.end : span.end + 3]
    is_gone = not {("run", "out"), ("used", "up")}.isdisjoint(pairwise(after))
    is_needed = markup.before(span, 2) in (["we", "need"], ["i", "need"]) and after in ([], ["?"])
    return is_gone or is_needed or markup.before(span, 2) == ["out", "of"]


def clause_of(span: Span, markup: Markup) -> slice:
    """The words of one claim: from its "if" or "whether", up to a comma or the next order."""
    words = markup.words
    start, end = span.start, span.end
    while start > 0 and not _ends_a_clause(words[start - 1]):
        start -= 1
    while end < len(words) and not _ends_a_clause(words[end]):
        end += 1
    for other in markup.spans:
        if span.end <= other.start < end and _belongs_to_an_order(other, markup):
            end = max(span.end, other.start - 1)  # The word before an order's object is its verb.
    return slice(start, end)


def _belongs_to_an_order(span: Span, markup: Markup) -> bool:
    """Whether a span is acted on, or is where such a span is to go."""
    related = [span, *markup.linking(*GOINGS, to=span)]
    return any(
        each.is_acted_on and each.mood in (Mood.ORDER, Mood.ELSE, Mood.NO) for each in related
    )


def _ends_a_clause(word: str) -> bool:
    return word in ",.;:?!" or word in lexicon.OPENING_A_CLAIM or word in ("and", "or", "then")


def _unlabelled_words(clause: slice, markup: Markup) -> list[str]:
    used = markup.used_positions()
    numbered = enumerate(markup.words[clause], start=clause.start)
    return [word for position, word in numbered if position not in used]


def _is_indefinite(phrase: ParsedPhrase) -> bool:
    """This is true of "any mugs" and "two mugs". A bare name is not, as it may be a person's."""
    if Determiner.DEFINITE in phrase.determiners:
        return False
    return bool(phrase.plural or phrase.count or phrase.determiners)
