"""The embedded reader. A small network marks the sentence up many times over, code turns each
markup into a reading, and the robot acts only where they agree. Start at `EmbeddedReader.read`."""

from functools import cache
from typing import TYPE_CHECKING

from lookplangraph.errors import require
from lookplangraph.language.grounding import ground
from lookplangraph.language.grounding.choosing import Chooser
from lookplangraph.language.pretrained import LOCK
from lookplangraph.language.reader.coherence import IncoherentError
from lookplangraph.language.reader.drafting import draft_from
from lookplangraph.language.reader.markup import Markup
from lookplangraph.language.reader.phrases import Phrases
from lookplangraph.language.reader.voting import Votes
from lookplangraph.language.readings import NO_CONTEXT, Context, Doubt, NotUnderstoodError, Reading
from lookplangraph.language.text import split_words
from lookplangraph.scene.graph import Scene

if TYPE_CHECKING:
    from lookplangraph.language.reader.network import Network

MAX_WORDS = 125
"""With four pieces a word at most, this many fit the encoder's 512 positions."""
BAR = 0.6
"""The share of the votes that a request needs to be acted on without a question."""


class EmbeddedReader:
    def __init__(self, bar: float = BAR) -> None:
        self._bar = bar

    def read(self, sentence: str, scene: Scene, context: Context) -> Reading:
        if len(split_words(sentence)) > MAX_WORDS:
            return Doubt(
                f"The embedded reader reads at most {MAX_WORDS} words and punctuation marks. "
                "Split the instruction, or give a --model."
            )
        return vote(sentence, scene, context).verdict(self._bar)


def vote(sentence: str, scene: Scene, context: Context = NO_CONTEXT) -> Votes:
    phrases, chooser, votes = Phrases(scene), Chooser(scene, context), Votes(scene)
    grounded: dict[Reading, Reading] = {}
    for markup, times in mark_up(sentence, scene):
        try:
            draft = draft_from(markup, phrases, chooser, context.it)
        except IncoherentError as error:
            votes.spoil(str(error), times)
            continue
        except NotUnderstoodError as error:
            draft = Doubt(str(error), error.impossible)
        if draft not in grounded:
            grounded[draft] = ground(draft, chooser)
        votes.cast(grounded[draft], times)
    return votes


def mark_up(sentence: str, scene: Scene) -> list[tuple[Markup, int]]:
    """The network's markups, the likeliest first, each with how often it was drawn."""
    with LOCK:
        network = _network()
        from lookplangraph.language.reader.sampling import draw_markups
        from lookplangraph.language.reader.site_words import vocabulary_of

        vocabulary = vocabulary_of(scene)
        words = [vocabulary.mend(word) for word in split_words(sentence)]
        return draw_markups(network, words, vocabulary.hints(words))


@cache
def _network() -> "Network":
    for package in ("torch", "transformers", "rapidfuzz", "spellchecker"):
        require(package, "local")
    from lookplangraph.language.reader.network import Network

    return Network.load()
