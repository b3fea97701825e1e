"""Keeps track of who is speaking, from words such as "this is Tom"."""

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
_START_OF_REQUEST = r"(?:can|could|would|will|please|bring|put|get|take|fetch|give|where|what|i)"
_INTRODUCTIONS = [
    re.compile(form, re.IGNORECASE | re.DOTALL)
    for form in (
        rf"{_GREETING}(?:{_OUTRIGHT}|it'?s|it is|i'?m|i am)(?: me,?)? {_NAME}{_REST}",
        rf"{_GREETING}(?P<outright>){_NAME} (?:here|speaking){_REST}",
        rf"{_GREETING}(?P<outright>)(?:this is|it'?s|i'?m) "
        rf"(?P<name>[^\W\d]+) (?P<rest>{_START_OF_REQUEST} .+)",
    )
]


@dataclass(frozen=True)
class Introduction:
    """Words in which someone gives their name, such as "this is Tom, bring me the tea"."""

    person: str | None
    """Their id, or `None` if the map does not list them."""
    reply: Stop
    """What to answer if they said nothing more."""
    rest: str = ""
    """What they went on to say."""


class Speakers:
    """Remembers who last gave their name, for front ends that cannot tell who is speaking."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._current: str | None = None
        self._last_heard = 0.0

    def identify(self, name: str | None) -> str | None:
        """The id of a speaker as a front end names them. An empty name is no one in particular."""
        if name is None:
            return self.current()
        return self._site.find_person(name) if name.strip() else None

    def current(self) -> str | None:
        """Whoever last gave their name, unless all has been silent since for too long."""
        now = clock.now().timestamp()
        if now - self._last_heard > SILENCE.total_seconds():
            self._current = None
        self._last_heard = now
        return self._current

    def find_introduction(self, text: str, *, remember: bool) -> Introduction | None:
        """The introduction in some words, if any. With `remember`, it sets the current speaker."""
        text = text.replace("\u2019", "'")
        for pattern in _INTRODUCTIONS:
            match = pattern.fullmatch(text)
            introduction = self._introduction_in(match) if match else None
            if introduction is None:
                continue
            if remember:
                self._current, self._last_heard = introduction.person, clock.now().timestamp()
            return introduction
        return None

    def _introduction_in(self, match: re.Match[str]) -> Introduction | None:
        """A name that the map lacks counts only in "this is Harold", and not in "I'm cold"."""
        try:
            person = self._site.find_person(match["name"])
        except InputError as error:
            if match["outright"] and match["name"].istitle():
                return Introduction(None, Stop(Outcome.UNCLEAR, str(error)))
            return None
        hello = Stop(Outcome.NOTED, f"Hello, {the(person, self._site.known)}.")
        return Introduction(person, hello, match["rest"] or "")
