"""The matcher's memory of its training phrases, as in exemplar (nearest-neighbour) learning.

A small network sees a rare word such as "pinny" only a few times, and forgets it. So a phrase that
ends in one that it was trained on is also tried with what that one meant: "Priya's apron".
"""

import gzip
import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lookplangraph.knowledge.words import singular

EXEMPLARS = Path(__file__).with_name("exemplars.json.gz")
_LONGEST_NAME = 5
"""A longer phrase, or one with a "to", is a need: its last word is not what is wanted."""
_IDLE = frozenset("a an the my some something thing i m it s is".split())


class Rewording(NamedTuple):
    """A phrase with its end replaced by the name of a class."""

    before: tuple[str, ...]
    cls: str


def key_of(words: Sequence[str]) -> str:
    """One form for "something to see with" and "the thing to see with"."""
    return " ".join(singular(word) for word in words if word not in _IDLE)


def is_exemplar(words: Sequence[str]) -> bool:
    """Whether the matcher was trained on just this phrase."""
    return key_of(words) in _meanings()


def rewordings(phrase: tuple[str, ...]) -> Iterator[Rewording]:
    """What the longest known ending of a phrase may stand for."""
    is_a_name = len(phrase) <= _LONGEST_NAME and "to" not in phrase
    for cut in range(len(phrase) if is_a_name else 1):
        if meanings := _meanings().get(key_of(phrase[cut:])):
            variants = [meaning for meaning in meanings if meaning[0]]  # "readers" are for reading.
            for attribute, cls in variants or meanings:
                yield Rewording((*phrase[:cut], *attribute.split()), cls)
            return


@cache
def _meanings() -> dict[str, list[list[str]]]:
    return dict(json.loads(gzip.decompress(EXEMPLARS.read_bytes())))
