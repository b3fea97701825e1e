"""Puts what people say into one plain form, and matches the session's patterns against it."""

import re

from lookplangraph.knowledge.words import singular
from lookplangraph.scene.names import slug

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

_NOT_IN_A_NAME = (
    r"i|you|we|he|she|who|what|where|which|when|why|how|if|to|and|then|but|so|because|not|never|no"
    r"|can|can't|could|should|shouldn't|must|mustn't|will|won't|would|may|might|do|does|don't"
    r"|doesn't|did|is|are|was|were|has|have|let's|let|robot|nobody|nothing|there|here|make|put|take"
    r"|bring|get|go|come|only|except|unless|until|that|with|now|today|tomorrow"
)
NAME_WORD = rf"(?!(?:{_NOT_IN_A_NAME})(?![\w']))[\w']+"
NAME = rf"{NAME_WORD}(?: {NAME_WORD}){{0,6}}?"
"""The pattern of a name of up to seven words, none of which would make it a clause."""
LEAD_IN = (
    r"(?:(?:remember|note|from now on|in future|for future reference|just so you know|here"
    r"|around here|round here|in this \w+|you should know)(?: that)? )*"
)
TAIL = r"(?: (?:from now on|in future|here|around here|round here|always|by the way))*"
"""What may come before and after a sentence that teaches the robot something."""


def normalised(text: str) -> str:
    """The text as lower-case words with single spaces, and no punctuation but apostrophes."""
    return " ".join(_WORD.findall(text.casefold().replace("\u2019", "'")))


def without_politeness(text: str) -> str:
    """The normalised text, without "could you", "please" and the like at either end."""
    return _POLITE_CLOSING.sub("", _POLITE_OPENING.sub("", normalised(text)))


def without_article(name: str) -> str:
    """A normalised name without "the", "our" or "all of the" at its start."""
    return _LEADING_ARTICLES.sub("", name)


def is_plural(name: str) -> bool:
    """Whether a name is in the plural."""
    return singular(slug(name)) != slug(name)


def first_match(patterns: tuple[str, ...], said: str) -> re.Match[str] | None:
    """The match of the first pattern that fits the whole of what was said."""
    for pattern in patterns:
        if match := re.fullmatch(pattern, said):
            return match
    return None
