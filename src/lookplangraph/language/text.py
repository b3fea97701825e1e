"""Splits text into words and stems, in the one way that the reader and its training share."""

import unicodedata
from functools import cache, lru_cache
from itertools import chain

import regex as re  # Its words keep their vowel signs, in any script.
from snowballstemmer.english_stemmer import EnglishStemmer
from spellchecker import SpellChecker

from lookplangraph.scene.names import slug

MAX_QUOTED = 80
"""The most characters of what was said that a message repeats."""

_WORD = re.compile(
    r"'s\b|n't\b|\d+(?:[./]\d+)?(?:st\b|nd\b|rd\b|th\b)?|\w+?(?=n't\b)|\w+|[.,;:?!&%]"
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_GLUED_NUMBER = re.compile(r"(?<=[a-z]{3})(?=\d)")
_BARE_POSSESSIVE = re.compile(r"(?<=\ws)'(?=\s)")
_NUMBERED_LIST = re.compile(r"(?:^|[:\n]) *1[.)]\s")
_BULLET = re.compile(r"(?:^|(?<=\s))\d{1,2}[.)](?=\s+[^\W\d])")
_ARROW = re.compile(r"[-=]+>|\N{RIGHTWARDS ARROW}")


def split_words(text: str) -> list[str]:
    """Lower-case words and punctuation. A line break or a list's number counts as a full stop."""
    text = unicodedata.normalize("NFKC", text).lower().replace("_", " ")
    text = _ARROW.sub(" to ", text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
    text = _BARE_POSSESSIVE.sub("'s", text)  # "James' cup"
    text = _THOUSANDS.sub("", text)  # "1,500"
    text = _GLUED_NUMBER.sub(" ", text)  # "bed3"
    if _NUMBERED_LIST.search(text):
        text = _BULLET.sub("\n", text)
    lines = list(filter(None, map(_WORD.findall, text.splitlines())))
    for line in lines[:-1]:
        if is_word(line[-1]):
            line.append(".")
    return list(chain.from_iterable(lines))


def is_word(text: str) -> bool:
    """Whether one of the results of `split_words` is no punctuation mark."""
    return text[0].isalnum()


def is_english(word: str) -> bool:
    """Whether a dictionary has a word. Numbers and the ends of contractions count."""
    return not word.isalpha() or word in dictionary()


@cache
def dictionary() -> SpellChecker:
    """English words, with how common each is."""
    return SpellChecker(distance=1)


def spoken(words: list[str]) -> str:
    """Words joined up again, to be quoted."""
    return re.sub(r" (?='s\b|n't\b|[.,;:?!%])", "", " ".join(words))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """One form for "charge", "charges", "charged" and "charging". It is not for showing."""
    return str(EnglishStemmer().stemWord(word))


def stems(text: str) -> set[str]:
    """The stems of all the words of a text."""
    return set(map(stem, plain_words(text)))


def plain_words(text: str) -> tuple[str, ...]:
    """The words of a name or a phrase, spelt as in ids, and without punctuation."""
    return tuple(filter(None, slug(text).split("_")))
