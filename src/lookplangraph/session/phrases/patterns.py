"""Puts what people say into one plain form, in which the session's own phrases are matched."""

import re

_WORD = re.compile(r"\w+(?:'\w+)*'?")
_OPENING = re.compile(
    r"^(?:(?:please|pls|ok|okay|oh|um|er|erm|uh|so|well|right|alright|now|and|hey|hi|hello|robot"
    r"|sorry|actually|just|also|by the way|fyi|excuse me|good (?:morning|afternoon|evening)"
    r"|(?:can|could|would|will) you|you (?:can|may)|i (?:want|need|'d like) you to) )+"
)
_CLOSING = re.compile(
    r"(?: (?:please|pls|thanks|thank you|cheers|ta|robot|love|dear|mate|ok|okay|for me"
    r"|will you|would you))+$"
)
ARTICLE = r"(?:(?:the|an?|our|all|of) )*"


def plain(text: str) -> str:
    """Lower-case words with single spaces, and no punctuation but apostrophes."""
    return " ".join(_WORD.findall(text.casefold().replace("\u2019", "'")))


def core(text: str) -> str:
    """The plain form, without the politeness at either end."""
    return _CLOSING.sub("", _OPENING.sub("", plain(text)))


def first_match(patterns: tuple[str, ...], said: str) -> re.Match[str] | None:
    """The match of the first pattern that fits all that was said."""
    return next(filter(None, (re.fullmatch(pattern, said) for pattern in patterns)), None)
