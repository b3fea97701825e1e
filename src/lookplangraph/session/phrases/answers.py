"""Tells whether something that is said answers an open question, and with which option."""

import re

from lookplangraph.agent.control import NO, YES, YES_TO_ALL, option_meant
from lookplangraph.events import Questioned
from lookplangraph.language.confirmation import NONE_OF_THESE
from lookplangraph.session.phrases.patterns import normalised, without_politeness

_YES = re.compile(
    r"(?:(?:y|yes|yeah|yep|yup|aye|sure|ok|okay|alright|fine|correct|right|that'?s (?:right|it)"
    r"|go (?:ahead|on)|do (?:it|that|so)|please(?: do)?|of course|now|thanks|thank you)(?: |$))+"
)
_ONLY_POLITE = re.compile(r"(?:(?:please|now|thanks|thank you)(?: |$))+")
_NO = re.compile(
    r"(?:n|no|nope|nah|neither|none)(?: (?:of (?:them|those|these)|thanks|thank you))?"
)
_NO_PREFERENCE = re.compile(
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
    """Some words do not answer a question, so they are to be taken as a new request."""


def is_yes(text: str) -> bool:
    """Whether the words agree, and say nothing else. A bare "please" or "thanks" does not."""
    said = normalised(text)
    return bool(_YES.fullmatch(said)) and not _ONLY_POLITE.fullmatch(said)


def reply_to(question: Questioned, text: str, *, allow_free_text: bool = True) -> str | None:
    """The option that some words choose, or `None` if they have no preference.

    With `allow_free_text`, a question that takes any words, such as "where should I look?", gets
    the words themselves if they seem to name a spot. Any other words raise `NoAnswerError`.
    """
    options = list(question.options)
    if text in options:
        return text
    if chosen := _yes_or_no(text, options):
        return chosen
    said = without_politeness(text)
    if question.confirmation:
        if said in ("yes to all", "all", "yes to everything") and YES_TO_ALL in options:
            return YES_TO_ALL
        raise NoAnswerError
    if _NO_PREFERENCE.fullmatch(said):
        return None
    said = _LEAD_IN.sub("", said)
    if chosen := _by_number(said, options) or option_meant(said, options):
        return chosen
    if allow_free_text and question.free and _NAMES_A_SPOT.fullmatch(said):
        return text
    raise NoAnswerError


def _yes_or_no(text: str, options: list[str]) -> str | None:
    """The option that declines, for a no. For a yes, the one thing that is on offer."""
    refusals = [option for option in options if option in (NO, NONE_OF_THESE)]
    offers = [option for option in options if option not in (*refusals, YES_TO_ALL)]
    if refusals and _NO.fullmatch(normalised(text)):
        return refusals[0]
    is_yes_or_no_question = len(offers) == 1 and (refusals or offers == [YES])
    if is_yes_or_no_question and is_yes(text):
        return offers[0]
    return None


def _by_number(said: str, options: list[str]) -> str | None:
    """The option that "2" or "the second one" means."""
    word = re.sub(r"^(?:the|number|option) | one$", "", said)
    if word in _ORDINALS:
        number = _ORDINALS.index(word) + 1
    elif re.fullmatch(r"[0-9]{1,2}", word):
        number = int(word)
    else:
        return None
    return options[number - 1] if 1 <= number <= len(options) else None
