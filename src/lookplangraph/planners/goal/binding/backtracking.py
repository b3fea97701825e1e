"""Lazy backtracking over drafts, with a limit."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from lookplangraph.planners.goal.binding.draft import PartialBinding

MAX_BACKTRACKS = 1_000
"""Ends the search on a goal that is built as a puzzle, in about a second."""

Drafts = Iterator[PartialBinding]
Choice = Callable[[PartialBinding], Drafts]
"""The ways to extend a draft, the cheapest first."""


class Backtracking:
    """Depth-first search over a sequence of choices. All its searches share one budget."""

    def __init__(self) -> None:
        self._backtracks = 0

    @property
    def cut_short(self) -> bool:
        """Whether the budget is spent."""
        return self._backtracks > MAX_BACKTRACKS

    def in_turn(self, choices: Sequence[Choice], draft: PartialBinding) -> Drafts:
        """Make each choice after the one before, going back when one has no way left."""
        stack = [iter([draft])]
        while stack:
            extended = next(stack[-1], None)
            if extended is None:
                stack.pop()
                if len(stack) > 1:
                    self._backtracks += 1
                if self.cut_short:
                    return
            elif len(stack) > len(choices):
                yield extended
            else:
                stack.append(choices[len(stack) - 1](extended))


def cheapest(streams: Iterable[Drafts]) -> Drafts:
    """Merge streams of drafts, each of which is in the order of cost."""
    return iter(heapq.merge(*streams, key=attrgetter("cost")))
