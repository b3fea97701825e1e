"""Writes the matcher's exemplars: each phrase of the kinds, with what it was said to mean."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from lookplangraph.language.matcher.exemplars import key_of
from lookplangraph.language.text import plain_words
from training.kinds import LOOKS, QUALITIES, STAND_INS, Kind, read_kinds


def write(path: Path) -> None:
    """Write the exemplars as compressed JSON: the attributes and classes of each phrase."""
    kinds = [kind for kind in read_kinds() if kind.topic not in (LOOKS, QUALITIES, STAND_INS)]
    class_keys = {_key(name) for kind in kinds for name in kind.classes}
    meanings: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for kind in kinds:
        said = [(name, "") for name in kind.classes]
        for phrase, attribute in _other_phrases(kind):
            if _key(phrase) not in class_keys:  # "Keys" are never the keyboard.
                said.append((phrase, attribute))
        for (phrase, attribute), cls in product(said, kind.classes):
            meant = (" ".join(plain_words(attribute)), "_".join(plain_words(cls)))
            meanings[_key(phrase)].add(meant)
    text = json.dumps({key: sorted(meanings[key]) for key in sorted(meanings) if key})
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def _other_phrases(kind: Kind) -> Iterator[tuple[str, str]]:
    """What else people call a kind, each with the attribute that the phrase implies, if any."""
    for phrase in (*kind.other_names, *kind.wider, *kind.needs):
        yield phrase, ""
    for group in kind.variants:
        for attribute, sayings in group.items():
            yield from ((saying, attribute) for saying in sayings if "~" not in saying)


def _key(phrase: str) -> str:
    return key_of(plain_words(phrase))
