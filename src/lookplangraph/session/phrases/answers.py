"""Tells whether something that is said answers an open question, and with which option."""

import re

from lookplangraph.agent.control import NO, YES, YES_TO_ALL, option_meant
from lookplangraph.events import Questioned
from lookplangraph.language.confirmation import NONE_OF_THESE
from lookplangraph.session.phrases.patterns import core, plain

_YES = re.compile(
    r"(?:(?:y|yes|yeah|yep|yup|aye|sure|ok|okay|alright|fine|correct|right|that'?s (?:right|it)"
    r"|go (?:ahead|on)|do (?:it|that|so)|please(?: do)?|of course|now|thanks|thank you)(?: |$))+"
)
_ONLY_POLITE = re.compile(r"(?:(?:please|now|thanks|thank you)(?: |$))+")
_NO = re.compile(
    r"(?:n|no|nope|nah|neither|none)(?: (?:of (?:them|those|these)|thanks|thank you))?"
)
_ANY = re.compile(
    r"(?:any|either|whichever|whatever)(?: (?:one|of them|will do|is fine|you like))*"
    r"|(?:i |it )?(?:don'?t|do not|doesn'?t) (?:mind|care|know|matter)(?: which)?"
    r"|no (?:idea|preference)|dunno|not sure"
)
_LEAD_IN = re.compile(r"^(?:(?:yes|no|i (?:meant?|said|want|would like)|i'd like|it'?s|it is) )+")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth".split()
_NAMES_A_SPOT = re.compile(
    r"(?:try|look|check|maybe|perhaps|probably|i think|i (?:left|saw)|in|on|at|by|under|the) .+"
    r"|(?!tidy|undo|come|go|open|close|shut|where|what|who)\S+(?: \S+)?"
)


class NoAnswerError(Exception):
    """The words are no answer to that question."""


def is_yes(text: str) -> bool:
    """Whether the words agree, and say nothing else."""
    return bool(_YES.fullmatch(plain(text))) and not _ONLY_POLITE.fullmatch(plain(text))


def reply_to(question: Questioned, text: str, *, freely: bool = True) -> str | None:
    """The option that some words choose, or `None` for no preference.

    With `freely`, a question that takes any words gets these, unless they are a new request.
    """
    options, said = list(question.options), core(text)
    if text in options:
        return text
    refusal = next((option for option in options if option in (NO, NONE_OF_THESE)), None)
    offers = [option for option in options if option not in (refusal, YES_TO_ALL)]
    if refusal and _NO.fullmatch(plain(text)):
        return refusal
    if is_yes(text) and len(offers) == 1 and (refusal or offers == [YES]):
        return offers[0]
    if question.confirmation:
        if said in ("yes to all", "all", "yes to everything") and YES_TO_ALL in options:
            return YES_TO_ALL
        raise NoAnswerError
    if _ANY.fullmatch(said):
        return None
    said = _LEAD_IN.sub("", said)
    if chosen := _numbered(said, options) or option_meant(said, options):
        return chosen
    if freely and question.free and _NAMES_A_SPOT.fullmatch(said):
        return text
    raise NoAnswerError


def _numbered(said: str, options: list[str]) -> str | None:
    """The option that "2" or "the second one" means."""
    word = re.sub(r"^(?:the|number|option) | one$", "", said)
    if word in _ORDINALS:
        number = _ORDINALS.index(word) + 1
    elif re.fullmatch(r"[0-9]{1,2}", word):
        number = int(word)
    else:
        return None
    return options[number - 1] if 1 <= number <= len(options) else None
