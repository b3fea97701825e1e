"""Notices that a text repeats an earlier part: to guess how it goes on, or to end a loop.

A pass checks many guessed tokens in little more time than it takes to write one, and small models
often copy from their prompt or repeat a reply. A wrong guess changes nothing that is written.
"""

from collections import deque
from collections.abc import Sequence

SHORTEST_ECHO = 6
LONGEST_DRAFT = 32
TOKENS_KEPT = 4096
LOOP_TOKENS, LOOP_ROUNDS = 128, 4


class Drafter:
    """Drafts from the latest replies too, since a model that is asked to replan changes little."""

    def __init__(self) -> None:
        self._written: deque[int] = deque(maxlen=TOKENS_KEPT)

    def remember(self, prompt: Sequence[int], reply: Sequence[int]) -> None:
        self._written.extend([*prompt[-LONGEST_DRAFT:], *reply])

    def draft(self, tokens: Sequence[int]) -> list[int]:
        return draft([*self._written.copy(), *tokens])


def draft(tokens: Sequence[int]) -> list[int]:
    """What followed the longest earlier match of the text's end: as many tokens as matched."""
    length, end = max(((_echo(tokens, end), end) for end in range(1, len(tokens))), default=(0, 0))
    if length < SHORTEST_ECHO:
        return []
    period = tokens[end:]
    return [period[at % len(period)] for at in range(length)]


def is_stuck(reply: Sequence[int]) -> bool:
    """Whether it ends with one passage over and over. Greedy decoding seldom leaves such a loop."""
    for period in range(1, len(reply) // LOOP_ROUNDS + 1):
        span = max(LOOP_TOKENS, LOOP_ROUNDS * period)
        if span <= len(reply) and all(
            reply[at] == reply[at + period] for at in range(-span, -period)
        ):
            return True
    return False


def _echo(tokens: Sequence[int], end: int) -> int:
    """How many tokens before `end` are the same as the last ones."""
    length = 0
    while length < min(end, LONGEST_DRAFT) and tokens[end - 1 - length] == tokens[-1 - length]:
        length += 1
    return length
