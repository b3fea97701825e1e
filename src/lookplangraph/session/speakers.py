"""Who is speaking, where a front end cannot tell: whoever last said "this is Tom"."""

import re
from dataclasses import dataclass
from datetime import timedelta

from lookplangraph import clock
from lookplangraph.errors import InputError
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.scene.wording import the
from lookplangraph.site import Site

SILENCE = timedelta(minutes=15)
"""After this long without a word, the next to speak may be someone else."""
_GREETING = r"\W*(?:(?:hi|hello|hey|hiya|good \w+|morning|robot)\W+)*"
_NAME = r"(?P<name>[^\W\d]+(?: [^\W\d]+)??)"
_REST = r"(?: (?:here|speaking|again|now))*(?:\s*[,.;:!-]+\s*(?P<rest>.*))?"
_OUTRIGHT = r"(?P<outright>my name is|this is|you(?:'re| are) (?:talking|speaking) (?:to|with))"
_ASKING = r"(?:can|could|would|will|please|bring|put|get|take|fetch|give|where|what|i)"
_INTRODUCTIONS = [
    re.compile(form, re.IGNORECASE | re.DOTALL)
    for form in (
        rf"{_GREETING}(?:{_OUTRIGHT}|it'?s|it is|i'?m|i am)(?: me,?)? {_NAME}{_REST}",
        rf"{_GREETING}(?P<outright>){_NAME} (?:here|speaking){_REST}",
        rf"{_GREETING}(?P<outright>)(?:this is|it'?s|i'?m) "
        rf"(?P<name>[^\W\d]+) (?P<rest>{_ASKING} .+)",
    )
]


@dataclass(frozen=True)
class Introduction:
    """Someone has given their name."""

    person: str | None
    """None, if the map does not list them."""
    reply: Stop
    rest: str = ""
    """What they went on to say."""


class Speakers:
    """Keeps track of who is speaking."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._current: str | None = None
        self._heard = 0.0

    def of(self, given: str | None) -> str | None:
        """The id of a speaker as a front end gives them. With none, it is whoever last spoke."""
        if given is not None:
            return self._site.find_person(given) if given.strip() else None
        now = clock.now().timestamp()
        if now - self._heard > SILENCE.seconds:
            self._current = None
        self._heard = now
        return self._current

    def introduced(self, text: str, *, remember: bool) -> Introduction | None:
        """The name that some words give as the speaker's own, if they give one."""
        text = text.replace("\u2019", "'")
        for match in filter(None, (form.fullmatch(text) for form in _INTRODUCTIONS)):
            try:
                person: str | None = self._site.find_person(match["name"])
            except InputError as error:
                if not (match["outright"] and match["name"].istitle()):
                    continue
                person, found = None, Introduction(None, Stop(Outcome.UNCLEAR, str(error)))
            else:
                hello = f"Hello, {the(person or '', self._site.known)}."
                found = Introduction(person, Stop(Outcome.NOTED, hello), match["rest"] or "")
            if remember:
                self._current, self._heard = person, clock.now().timestamp()
            return found
        return None
