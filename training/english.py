"""Just enough inflection and misspelling for generated sentences."""

import random
import string

_PAST = dict(
    pair.split(":")
    for pair in """put:put set:set take:took get:got go:went bring:brought find:found leave:left
    keep:kept lay:laid make:made give:gave hold:held throw:threw sit:sat stand:stood run:ran
    come:came shut:shut hang:hung hide:hid stick:stuck see:saw read:read eat:ate drink:drank
    write:wrote let:let do:did send:sent freeze:froze drive:drove lie:lay wake:woke fall:fell
    choose:chose hit:hit light:lit""".split()
)
_DOUBLING = frozenset(
    "put set get sit run shut drop pop grab stop flip slip scrub let wet spot step plug hit bin "
    "top swap log transfer zap plop prop cut fit".split()
)
_PLURALS = {"knife": "knives", "shelf": "shelves", "loaf": "loaves", "scarf": "scarves"}


def with_s(word: str) -> str:
    if word.endswith(("s", "sh", "ch", "x", "ato", "go")) or word == "do":
        return word + "es"
    return word[:-1] + "ies" if _ends_in_consonant_y(word) else word + "s"


def plural(name: list[str]) -> list[str]:
    head = name.index("of") - 1 if "of" in name[1:] else len(name) - 1
    word = name[head]
    if not word.endswith("s") or word.endswith("ss"):
        word = _PLURALS.get(word) or with_s(word)
    return [*name[:head], word, *name[head + 1 :]]


def inflect(verb: str, style: str) -> str:
    stem = verb + verb[-1] if verb in _DOUBLING else verb
    if style == "gerund":
        return (stem[:-1] if stem.endswith("e") and stem != "see" else stem) + "ing"
    if style == "past":
        stem = stem[:-1] + "i" if _ends_in_consonant_y(stem) else stem.removesuffix("e")
        return _PAST.get(verb, stem + "ed")
    return with_s(verb) if style == "third" else verb


def misspell(word: str, rng: random.Random) -> str:
    """The word with one letter dropped, doubled, swapped or replaced."""
    at = rng.randrange(1, len(word))
    before, letter, after = word[:at], word[at], word[at + 1 :]
    return rng.choice(
        [
            before + after,
            before + letter * 2 + after,
            before[:-1] + letter + before[-1] + after,
            before + rng.choice(string.ascii_lowercase) + after,
        ]
    )


def _ends_in_consonant_y(word: str) -> bool:
    return word.endswith("y") and word[-2:-1] not in "aeiou"
