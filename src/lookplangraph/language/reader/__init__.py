"""The embedded reader: a small network marks up the instruction, and code drafts its goal."""

from functools import cache
from typing import TYPE_CHECKING

from lookplangraph.errors import require
from lookplangraph.language.draft import Draft, NotUnderstoodError
from lookplangraph.language.encoder import LOCK
from lookplangraph.language.reader.implied import add_implied
from lookplangraph.language.reader.markup import Markup, split_words
from lookplangraph.language.reader.steps import draft_from

if TYPE_CHECKING:
    from lookplangraph.language.reader.network import Network

MAX_WORDS = 125
"""With four pieces a word at most, this many fit the encoder's 512 positions."""


def draft_with_reader(instruction: str, it: str | None = None) -> Draft:
    markup = mark_up(instruction)
    add_implied(markup)
    return draft_from(markup, it)


def mark_up(instruction: str) -> Markup:
    words = split_words(instruction)
    if len(words) > MAX_WORDS:
        raise NotUnderstoodError(
            f"The embedded reader reads at most {MAX_WORDS} words and punctuation marks. "
            "Split the instruction, or give a --model."
        )
    with LOCK:
        network = _network()
        return network.mark(words) if any(map(network.knows, words)) else Markup()


@cache
def _network() -> "Network":
    for package in ("torch", "transformers"):
        require(package, "local")
    from lookplangraph.language.reader.network import Network

    return Network.load()
