"""Stores each line once, however many prompts or scenes repeat it."""

import re
from collections.abc import Iterable, Sequence

Spans = list[tuple[int, int]]
"""Runs of a pool's pieces, each from its first index to the one after its last."""

_PIECE_END = re.compile(r"(?<=\n)|(?<=\},)")


class Pool:
    def __init__(self) -> None:
        self._indices: dict[str, int] = {}

    @property
    def pieces(self) -> list[str]:
        return list(self._indices)

    def index(self, piece: str) -> int:
        return self._indices.setdefault(piece, len(self._indices))

    def add(self, pieces: Iterable[str]) -> Spans:
        """Pieces that came in this order before, as a shared prefix did, make one span."""
        spans: Spans = []
        for index in map(self.index, pieces):
            if spans and spans[-1][1] == index:
                spans[-1] = spans[-1][0], index + 1
            else:
                spans.append((index, index + 1))
        return spans

    def add_text(self, text: str) -> Spans:
        """A piece is a line, or an object in JSON that is written on one line."""
        return self.add(filter(None, _PIECE_END.split(text)))


def spanned(pieces: Sequence[str], spans: Spans) -> list[str]:
    return [piece for start, end in spans for piece in pieces[start:end]]
