"""Puts whole readings to the user in plain words, for them to choose among."""

from collections.abc import Sequence

from lookplangraph.language.readings import Conditional, Doubt, Reading, Request, with_each_request
from lookplangraph.language.wording import in_words
from lookplangraph.scene.graph import Scene

NONE_OF_THESE = "none of these"
YES, NO = "yes", "no"
DECLINED = Doubt("Nothing was done. Say it another way.")


def offer(readings: Sequence[Reading], scene: Scene | None = None, preface: str = "") -> Doubt:
    """A question that reads some readings back. Those that come to the same act are one option."""
    options: dict[str, Reading] = {}
    for reading in readings:
        options.setdefault(in_words(reading, scene), with_each_request(reading, confirmed=True))
    if len(options) == 1:
        [(act, only)] = options.items()
        question, options = f"Shall I {act}?", {YES: only, NO: DECLINED}
    else:
        question, options[NONE_OF_THESE] = "Which shall I do?", DECLINED
    message = f"{preface} {question}".strip()
    return Doubt(message, options=tuple(options), settle=options.__getitem__)


def requests_in(reading: Reading) -> list[Request]:
    """A request itself, or the branches of a condition."""
    if isinstance(reading, Conditional):
        return [branch for branch in (reading.then, reading.otherwise) if branch]
    return [reading] if isinstance(reading, Request) else []
