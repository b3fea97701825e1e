"""Puts what people say into one plain form, and matches the session's patterns against it."""

import re

_WORD = re.compile(r"\w+(?:'\w+)*'?")
_POLITE_OPENING = re.compile(
    r"^(?:(?:please|pls|ok|okay|oh|um|er|erm|uh|so|well|right|alright|now|and|hey|hi|hello|robot"
    r"|sorry|actually|just|also|by the way|fyi|excuse me|good (?:morning|afternoon|evening)"
    r"|(?:can|could|would|will) you|you (?:can|may)|i (?:want|need|'d like) you to) )+"
)
_POLITE_CLOSING = re.compile(
    r"(?: (?:please|pls|thanks|thank you|cheers|ta|robot|love|dear|mate|ok|okay|for me"
    r"|will you|would you))+$"
)
_LEADING_ARTICLES = re.compile(r"^(?:(?:the|an?|our|all|of) )*")


def normalised(text: str) -> str:
    """The text as lower-case words with single spaces, and no punctuation but apostrophes."""
    return " ".join(_WORD.findall(text.casefold().replace("\u2019", "'")))


def without_politeness(text: str) -> str:
    """The normalised text, without "could you", "please" and the like at either end."""
    return _POLITE_CLOSING.sub("", _POLITE_OPENING.sub("", normalised(text)))


def without_article(name: str) -> str:
    """A normalised name without "the", "our" or "all of the" at its start."""
    return _LEADING_ARTICLES.sub("", name)


def first_match(patterns: tuple[str, ...], said: str) -> re.Match[str] | None:
    """The match of the first pattern that fits the whole of what was said."""
    for pattern in patterns:
        if match := re.fullmatch(pattern, said):
            return match
    return None
