"""Multiplies the sentences: other names and sites, longer lists, slips, and two said together."""

import random
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass

from lookplangraph.knowledge.words import plural
from lookplangraph.language.reader.markup import (
    PLACINGS,
    Flag,
    Link,
    Markup,
    Mood,
    Sort,
    Span,
    Utterance,
)
from lookplangraph.language.reader.vocabulary import Hint, SiteVocabulary
from lookplangraph.language.text import split_words
from training.corpus import LISTS, Site

# How often each variation is made.
RENAMED, UNMAPPED, DECLARED, OTHER_VERB = 0.5, 0.2, 0.5, 0.3
UNPUNCTUATED, NO_ARTICLES, MISSPELT, JOINED = 0.15, 0.06, 0.06, 0.12
WITHOUT_A_MAP = 0.6
"""The share of sentences that a pass takes from a site with no map, whose words are plainer."""
ALSO_A_SKILL = 0.03
"""A thing's name may be a skill's too, as with "water" or "dock"."""
EVERYDAY_VERBS = "clean wash heat cool load empty run start prepare set return store serve".split()
"""A site may give a skill of its own one of these names."""
JOINTS = (["."], [",", "and"], ["and"], [".", "also"], [";"])
MAX_JOINED_WORDS = 32
LISTED, MAX_ADDED = 0.1, 4
OTHER_PREPOSITION = 0.15
PREPOSITIONS = {
    (Link.ON, "on"): ("on top of", "on top of", "onto", "on the top of", "down on"),
    (Link.IN, "in"): ("inside", "inside of", "into"),
    (Link.FROM, "on"): ("on top of",),
    (Link.FROM, "in"): ("inside",),
}


@dataclass(frozen=True)
class Example:
    """A sentence as the network is shown it."""

    markup: Markup
    hints: list[Hint]

    def __repr__(self) -> str:
        return str(self.markup)


def as_written(site: Site) -> Iterator[Example]:
    """A site's sentences with no variation, for measuring and calibrating."""
    vocabulary = SiteVocabulary((name, LISTS[key]) for key in LISTS for name in site.names(key))
    for sentence in site.sentences:
        yield _example(deepcopy(sentence), vocabulary)


def varied(sites: Sequence[Site], rng: random.Random) -> Iterator[Example]:
    """One pass over the sentences, each varied at random."""
    pools = {key: sorted({name for site in sites for name in site.names(key)}) for key in LISTS}
    for site in sites:
        orders = [sentence for sentence in site.sentences if sentence.kind is Utterance.DO]
        forms = _forms(site)
        for sentence in site.sentences:
            if site.user is None and rng.random() > WITHOUT_A_MAP:
                continue
            markup = deepcopy(sentence)
            if rng.random() < JOINED:
                markup = _joined(markup, deepcopy(rng.choice(orders)), rng)
            if rng.random() < LISTED:
                _lengthen_a_list(markup, site.names("things"), rng)
            _reword_prepositions(markup, rng)
            mapped = _rename(markup, forms, pools, rng) + _declare_verbs(markup, rng)
            _roughen(markup, rng)
            yield _example(markup, SiteVocabulary(mapped))


def _example(markup: Markup, vocabulary: SiteVocabulary) -> Example:
    markup.words = [vocabulary.correct_spelling(word) for word in markup.words]
    for span in filter(markup.is_idle, markup.spans):
        span.flags.add(Flag.IDLE)
    return Example(markup, vocabulary.hints(markup.words))


Forms = dict[tuple[str, ...], tuple[str, str, bool]]
"""The words of a name, with its list, the name itself, and whether they are its plural."""


def _forms(site: Site) -> Forms:
    listed = [(key, name) for key in LISTS for name in site.names(key)]
    plurals = {_words(name, True): (key, name, True) for key, name in listed}
    heads = {_words(n, False)[-1:]: (key, n, False) for key, n in listed if key != "people"}
    return heads | plurals | {_words(name, False): (key, name, False) for key, name in listed}


def _words(name: str, many: bool) -> tuple[str, ...]:
    *first, last = split_words(name)
    return (*first, plural(last) if many else last)


def _rename(
    markup: Markup, forms: Forms, pools: dict[str, list[str]], rng: random.Random
) -> list[tuple[str, Hint]]:
    """Swap names for others of their lists. Returns those that the robot's map is to have."""
    keep = bool(markup.of(Sort.NEED))  # "It's dark" calls for a lamp, and for no other device.
    new_names: dict[str, str] = {}
    mapped: dict[str, Hint] = {}
    for span in markup.of(Sort.THING):
        places = range(span.start, span.end + 1)
        runs = [(start, end) for end in reversed(places) for start in places if start < end]
        found = [(start, end) for start, end in runs if tuple(markup.words[start:end]) in forms]
        if not found:
            continue
        start, end = found[0]
        key, name, many = forms[tuple(markup.words[start:end])]
        if name not in new_names:
            swap = not keep and rng.random() < RENAMED
            new_names[name] = rng.choice(pools[key]) if swap else name
            if rng.random() > UNMAPPED:
                skill = Hint.SKILL if rng.random() < ALSO_A_SKILL else Hint(0)
                mapped[new_names[name]] = LISTS[key] | skill
        if new_names[name] != name:
            _replace(markup, start, end, _words(new_names[name], many))
    return list(mapped.items())


def _declare_verbs(markup: Markup, rng: random.Random) -> list[tuple[str, Hint]]:
    """Make some verbs the site's own, so that the network heeds a site's word for them."""
    declared = [span for span in markup.of(Sort.VERB) if rng.random() < DECLARED]
    for span in declared:
        is_bare = span.end - span.start == 1 and not markup.text(span).endswith(("ed", "ing", "s"))
        objects = markup.linking(Link.DOES, to=span)
        is_order = bool(objects) and all(thing.mood in (Mood.ORDER, Mood.NO) for thing in objects)
        if is_bare and is_order and rng.random() < OTHER_VERB:
            markup.words[span.start] = rng.choice(EVERYDAY_VERBS)
    return [(markup.text(span), Hint.SKILL) for span in declared]


def _joined(first: Markup, order: Markup, rng: random.Random) -> Markup:
    """A second order, a prohibition or a remark, said in one breath with an order."""
    fits = first.kind in (Utterance.DO, Utterance.RULE, Utterance.TALK)
    if not fits or len(first.words) + len(order.words) > MAX_JOINED_WORDS:
        return first
    joint = rng.choice(JOINTS) if first.kind is Utterance.DO else ["."]
    one, two = rng.sample([first, order], 2)
    opening = (one.words if one.words[-1].isalnum() else one.words[:-1]) + joint
    for span in two.spans:
        span.start, span.end = span.start + len(opening), span.end + len(opening)
    return Markup(Utterance.DO, opening + two.words, one.spans + two.spans)


def _lengthen_a_list(markup: Markup, names: list[str], rng: random.Random) -> None:
    """Put more things before one that is to be placed or brought, with the same labels."""
    plain = [span for span in markup.of(Sort.THING) if _may_have_company(span, markup)]
    if not plain:
        return
    last = rng.choice(plain)
    at, article = last.start, rng.choice([["the"], ["the"], ["a"], []])
    joints = [[","]] * rng.randrange(MAX_ADDED) + [rng.choice([["and"], [",", "and"]])]
    for joint in joints:
        member = [*article, *split_words(rng.choice(names))]
        _replace(markup, at, at, [*member, *joint])
        added = Span(at, at + len(member), last.sort, last.mood, set(last.flags), list(last.links))
        markup.spans.insert(markup.spans.index(last), added)
        at += len(member) + len(joint)


def _may_have_company(span: Span, markup: Markup) -> bool:
    is_placed = len(span.links) == len(span.linked(*PLACINGS)) == 1 and not span.flags
    is_brought = span.flags == {Flag.BRING} and not span.links
    before = markup.words[span.start - 1] if span.start else "."
    is_object = before.isalpha() and before not in ("and", "mean", "of", "with")
    is_named = markup.words[span.start] in ("the", "a") and not markup.linking(*Link, to=span)
    is_corrected = any(map(markup.is_idle, markup.spans))
    return (is_placed or is_brought) and is_object and is_named and not is_corrected


def _reword_prepositions(markup: Markup, rng: random.Random) -> None:
    for link, place in [pair for span in markup.spans for pair in span.links]:
        others = PREPOSITIONS.get((link, markup.words[place.start - 1])) if place.start else None
        is_free = all(span.end != place.start for span in markup.spans)
        if others and is_free and rng.random() < OTHER_PREPOSITION:
            _replace(markup, place.start - 1, place.start, rng.choice(others).split())


def _roughen(markup: Markup, rng: random.Random) -> None:
    """As a speech recogniser, a learner or a hurried typist would have it."""
    dropped = set(".,;:?!") if rng.random() < UNPUNCTUATED else set()
    dropped |= {"the", "a"} if rng.random() < NO_ARTICLES else set()
    alone = {span.start for span in markup.spans if span.end - span.start == 1}
    for at in reversed(range(len(markup.words))):
        if markup.words[at] in dropped and at not in alone and len(markup.words) > 1:
            _replace(markup, at, at + 1, ())
    at = rng.randrange(len(markup.words))
    if rng.random() < MISSPELT and len(word := markup.words[at]) > 2:
        cut = rng.randrange(1, len(word) - 1)
        swapped = word[:cut] + word[cut + 1] + word[cut] + word[cut + 2 :]
        markup.words[at] = rng.choice([swapped, word[:cut] + word[cut + 1 :]])


def _replace(markup: Markup, start: int, end: int, words: Sequence[str]) -> None:
    markup.words[start:end] = words
    growth = len(words) - (end - start)
    for span in markup.spans:
        span.start += growth if span.start >= end else 0
        span.end += growth if span.end >= end and span.end > start else 0
