"""Writes the matcher's exemplars: each phrase of the kinds, with what it was said to mean."""

import gzip
import json
from collections import defaultdict
from pathlib import Path

from lookplangraph.language.matcher.exemplars import key_of
from lookplangraph.language.text import plain_words
from training.kinds import LOOKS, QUALITIES, STAND_INS, read_kinds


def write(path: Path) -> None:
    """A phrase that is some kind's own name is left out: "keys" are never the keyboard."""
    kinds = [kind for kind in read_kinds() if kind.topic not in (LOOKS, QUALITIES, STAND_INS)]
    own = {key_of(plain_words(name)) for kind in kinds for name in kind.classes}
    meanings: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for kind in kinds:
        said = [(phrase, "") for phrase in (*kind.other_names, *kind.wider, *kind.needs)]
        for attribute, sayings in (pair for group in kind.variants for pair in group.items()):
            said += [(saying, attribute) for saying in sayings if "~" not in saying]
        said = [pair for pair in said if key_of(plain_words(pair[0])) not in own]
        for phrase, attribute in [*said, *((name, "") for name in kind.classes)]:
            meant = {
                (" ".join(plain_words(attribute)), "_".join(plain_words(c))) for c in kind.classes
            }
            meanings[key_of(plain_words(phrase))] |= meant
    text = json.dumps({key: sorted(meanings[key]) for key in sorted(meanings) if key})
    path.write_bytes(gzip.compress(text.encode(), mtime=0))
