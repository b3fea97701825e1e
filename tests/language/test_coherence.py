"""A markup that would drop a part of a request, or handle a landmark, gets no vote."""

import pytest

from lookplangraph.knowledge.classes import COMMON
from lookplangraph.language.reader.coherence import IncoherentError, check_coherent
from training.corpus import read_sentence


@pytest.mark.parametrize(
    ("line", "quoted"),
    [
        ("do fetch [the box|bring] behind [the tv|on]", "the tv"),
        ("do put [the keys|on:a] on [the desk|a] left of [the napkins|on:a]", "the napkins"),
        ("do put [the pen|on:a] on [the desk|a] and stack [the discs|stack]", "the discs"),
        ("do bring [the pen|bring] and [the cup|from:a] from [the desk|a]", "the cup"),
        ("do put [all of|in:a] [those letters|in:a] in [the box|a]", "all of"),
        ("do [it|need on] is [stifling|need on]", "it"),
    ],
)
def test_the_part_at_fault_is_quoted(line, quoted):
    with pytest.raises(IncoherentError, match=f'"{quoted}"'):
        check_coherent(read_sentence(line), COMMON)
