"""The embedded reader. A small network marks the sentence up many times over, code turns each
markup into a reading, and the robot acts only where they agree. Start at `EmbeddedReader.read`."""

import re
from functools import cache

import numpy as np

from lookplangraph.language.confirmation import offer
from lookplangraph.language.grounding import ground
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.reader.coherence import IncoherentError
from lookplangraph.language.reader.coverage import Coverage
from lookplangraph.language.reader.drafting import draft_from
from lookplangraph.language.reader.guessing import guesses
from lookplangraph.language.reader.markup import Markup, Sort, Utterance
from lookplangraph.language.reader.network import ADAPTER, ENCODER, METADATA, Heads
from lookplangraph.language.reader.noun_phrases import NounPhraseParser
from lookplangraph.language.reader.sampling import draw_markups
from lookplangraph.language.reader.vocabulary import vocabulary_of
from lookplangraph.language.reader.voting import Votes
from lookplangraph.language.readings import NO_CONTEXT, Context, Doubt, NotUnderstoodError, Reading
from lookplangraph.language.text import split_words
from lookplangraph.models.text_encoder import TextEncoder
from lookplangraph.scene.graph import Scene

MAX_WORDS = 125
"""With four pieces a word at most, this many fit the encoder's 512 positions."""
_SUGGESTION = re.compile(r"^\W*why don.?t you\b", re.IGNORECASE)
"""It has the form of a question and of a negation, and is neither."""
BAR = 0.9
"""The chance of being right that a request needs, to be acted on without a question."""


def read_embedded(sentence: str, scene: Scene, context: Context) -> Reading:
    if len(split_words(sentence)) > MAX_WORDS:
        return Doubt(
            f"The embedded reader reads at most {MAX_WORDS} words and punctuation marks. "
            "Split the instruction, or give a --model."
        )
    votes = vote(sentence, scene, context)
    reading = votes.verdict(BAR)
    is_dead_end = isinstance(reading, Doubt) and not (reading.options or reading.impossible)
    if is_dead_end and votes.is_a_hint:
        offered = guesses(sentence, CandidateFinder(scene, context, sentence))
        return offer(offered, scene, "I am not sure what you want.") if offered else reading
    return reading


def vote(sentence: str, scene: Scene, context: Context = NO_CONTEXT) -> Votes:
    phrases, finder, votes = (
        NounPhraseParser(scene),
        CandidateFinder(scene, context, sentence),
        Votes(scene),
    )
    grounded: dict[Reading, Reading] = {}
    for markup, times in mark_up(sentence, scene):
        votes.hints += times * _is_a_hint(markup)
        try:
            draft = draft_from(markup, phrases, finder, context.it)
        except IncoherentError as error:
            votes.spoil(str(error), times)
            continue
        except NotUnderstoodError as error:
            draft = Doubt(str(error), error.impossible)
        if draft not in grounded:
            grounded[draft] = ground(draft, finder)
        votes.cast(grounded[draft], Coverage(markup, phrases, finder), times)
    return votes


def _is_a_hint(markup: Markup) -> bool:
    """Whether something is wanted, but only a need is named, or nothing."""
    asks_nothing = all(map(markup.is_idle, markup.spans))
    return markup.kind is Utterance.DO and (asks_nothing or bool(markup.of(Sort.NEED)))


def mark_up(sentence: str, scene: Scene) -> list[tuple[Markup, int]]:
    """The network's markups, the likeliest first, each with how often it was drawn."""
    vocabulary = vocabulary_of(scene)
    words = [vocabulary.mend(word) for word in split_words(_SUGGESTION.sub("please", sentence))]
    heads = Heads(_encoder().heads)
    vectors = heads.with_hints(np.stack(_encoder()([words])), [vocabulary.hints(words)])
    return draw_markups(heads, words, vectors)


@cache
def _encoder() -> TextEncoder:
    return TextEncoder(ENCODER, ADAPTER, METADATA)
