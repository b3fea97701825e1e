"""The embedded reader, which reads a sentence on a CPU with no key. Start at `read_embedded`.

It is a semantic parser that votes among its own samples (self-consistency):

1. A small network (`network.py`) labels the phrases of the sentence. The result is a *markup*
   (`markup.py`), and 64 of them are drawn at random (`sampling.py`).
2. Plain code turns each markup into a draft (`drafting.py`), which is then grounded.
3. The readings are counted as votes (`voting.py`). The robot acts only where they agree, and where
   the winner leaves out no word that matters (`coverage.py`). Otherwise it asks.
"""

import re
from functools import cache

import numpy as np

from lookplangraph.language.confirmation import offer
from lookplangraph.language.grounding import ground
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.index import SceneIndex
from lookplangraph.language.lexicon import FUNCTION_WORDS
from lookplangraph.language.matcher import is_harmful
from lookplangraph.language.prohibitions import why_no_rule
from lookplangraph.language.reader.coherence import IncoherentError
from lookplangraph.language.reader.coverage import WordCoverage
from lookplangraph.language.reader.drafting import draft_from
from lookplangraph.language.reader.markup import Markup
from lookplangraph.language.reader.network import ADAPTER, ENCODER, METADATA, ReaderHeads
from lookplangraph.language.reader.noun_phrases import NounPhraseParser
from lookplangraph.language.reader.sampling import draw_markups
from lookplangraph.language.reader.vocabulary import vocabulary_of
from lookplangraph.language.reader.voting import Votes
from lookplangraph.language.readings import (
    Context,
    Doubt,
    NotUnderstoodError,
    Reading,
    Remark,
    Request,
)
from lookplangraph.language.text import plain_words, split_words
from lookplangraph.models.text_encoder import TextEncoder
from lookplangraph.scene.goals import Fact, Predicate, Selector, Term
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, Node, State
from lookplangraph.scene.rules import is_curfew

MAX_WORDS = 125
"""With at most four tokens a word, this many fit the encoder's 512 positions."""
BAR = 0.9
"""The chance of being right that a request needs, to be acted on without a question."""

_SUGGESTION = re.compile(r"^\W*why don.?t you\b", re.IGNORECASE)
"""This has the form of a question and of a negation, but it only means "please"."""
_MIN_GUESS_LIKENESS = 0.3
"""How like the sentence a node must be, to be offered as a guess."""
_MAX_GUESSES = 4


def read_embedded(sentence: str, scene: Scene, context: Context) -> Reading:
    """What a sentence amounts to, in the scene's names."""
    if len(split_words(sentence)) > MAX_WORDS:
        return Doubt(
            f"The embedded reader reads at most {MAX_WORDS} words and punctuation marks. "
            "Split the instruction, or give a --model."
        )
    finder = CandidateFinder(scene, context, sentence)
    votes = vote(sentence, finder)
    reading = votes.decide(BAR)
    may_be_a_rule = isinstance(reading, Doubt | Remark) or is_curfew(sentence)
    if may_be_a_rule and (refusal := why_no_rule(sentence, scene)):
        return refusal
    is_dead_end = isinstance(reading, Doubt) and not (reading.options or reading.impossible)
    if is_dead_end and votes.is_a_hint and (guesses := _guesses(sentence, finder.index)):
        return offer(guesses, scene, "I am not sure what you want.")
    return reading


def vote(sentence: str, finder: CandidateFinder) -> Votes:
    """Draw the markups of a sentence, and count each as a vote for the reading that it gives."""
    parser = NounPhraseParser(finder.scene)
    votes = Votes(finder.scene)
    grounded: dict[Reading, Reading] = {}
    for markup, times in mark_up(sentence, finder.scene):
        if markup.is_a_hint():
            votes.hints += times
        try:
            draft = draft_from(markup, parser, finder)
        except IncoherentError as error:
            votes.spoil(str(error), times)
            continue
        except NotUnderstoodError as error:
            draft = Doubt(str(error), error.impossible)
        if draft not in grounded:
            grounded[draft] = ground(draft, finder)
        votes.cast(grounded[draft], WordCoverage(markup, parser, finder.index), times)
    return votes


def mark_up(sentence: str, scene: Scene) -> list[tuple[Markup, int]]:
    """The network's markups of a sentence, the likeliest first, each with its number of draws."""
    vocabulary = vocabulary_of(scene)
    typed = split_words(_SUGGESTION.sub("please", sentence))
    words = [vocabulary.correct_spelling(word) for word in typed]
    heads = ReaderHeads(_encoder().heads)
    vectors = heads.with_hints(np.stack(_encoder()([words])), [vocabulary.hints(words)])
    return draw_markups(heads, words, vectors)


def _guesses(sentence: str, index: SceneIndex) -> list[Request]:
    """The last resort for a hint: to bring, switch, open or shut the things most like its words."""
    content = [word for word in plain_words(sentence) if word not in FUNCTION_WORDS]
    guesses = []
    for node in index.likest(content, _MIN_GUESS_LIKENESS):
        wish = _likely_wish(node)
        if wish and not is_harmful(node, index.scene):
            subject = Term(Selector((node.id,)))
            guesses.append(Request(Fact(wish, (subject,))))
    return guesses[:_MAX_GUESSES]


def _likely_wish(node: Node) -> Predicate | State | None:
    if node.kind is Kind.OBJECT:
        return Predicate.DELIVERED
    if Ability.SWITCH in node.can:
        return State.TURNED_OFF if State.TURNED_ON in node.states else State.TURNED_ON
    if Ability.OPEN in node.can:
        return State.OPEN if node.closed else State.CLOSED
    return None


@cache
def _encoder() -> TextEncoder:
    return TextEncoder(ENCODER, ADAPTER, METADATA)
