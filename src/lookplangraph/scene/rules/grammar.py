"""Parses the sentence of a rule. The grammar is small and fixed, so that no rule is misread.

A sentence loses its hours, and is split into prohibitions of one verb each. `paraphrases` puts each
of those into its plainest forms, which are then matched against the table in `kinds`.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from lookplangraph.errors import InputError
from lookplangraph.scene.domain import BUILT_IN, Domain
from lookplangraph.scene.hierarchy import Hierarchy
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.resolver import splits
from lookplangraph.scene.rules.hours import Hours, split_hours
from lookplangraph.scene.rules.kinds import RuleKind, kinds_in
from lookplangraph.scene.rules.paraphrases import (
    IRREGULAR_PARTICIPLES,
    MUST,
    MUST_NOT,
    NEVER,
    limit_in,
    plain_words,
    plainest_forms,
    without_opening_reason,
)

MAX_RULE_LENGTH = 500

EXAMPLES = (
    'Write it like "never turn on the stove", "never touch the knife", "never put metal in the '
    'microwave", "never give nuts to Omar" or "stay out of the bedroom between 21:00 and 07:00".'
)
_WHICH_PART = "it is not clear which part the hours belong to. Give each part as a rule of its own."

_SENTENCE_END = re.compile(r"(?<!\b[DM]r)(?<!\bMrs)(?<!\bMs)[.;!]\s+(?=\S)", re.IGNORECASE)
_QUESTION = re.compile(r"(?<!\bok)(?<!\bokay)(?<!please)\?\s*$", re.IGNORECASE)
_NEXT_PROHIBITION = re.compile(rf" and (?={NEVER} |stay |keep |leave |avoid )")
_JOINT = re.compile(r"(?: (?:and|or|nor))+ ")
_PARTICLE = r"(?: (?:on|off|up|down|away|out|to|into|near))?"
_VERB_AND_ARTICLE = re.compile(rf"\w+{_PARTICLE} (?:the|an?|any|my|our|anything)\b")
_BARE_NO = r"no (?!(?:and|the|an?|i|it|that|not) )\w+(?: \w+){0,2}"
_STATE_DEMANDED = r"(?P<thing>.+) (?:must|should|has to) be (?P<state>on|off|open|closed|shut)"
_VAGUE_HOURS = r"(?:after|before|between|during|at night|overnight)\b.*"
_NEAR_MISSES = {
    _STATE_DEMANDED: (
        'a rule only keeps me from acting. If that will do, write "keep {thing} {state}" with the '
        "hours. To have me see to it, ask for that with a time."
    ),
    r"never (?:take|carry|bring|move) (?P<thing>.+?) (?:in|into|through) (?P<place>.+)": (
        "I cannot check where a thing is carried, only where it is put down. "
        'If that will do, write "never put {thing} in {place}".'
    ),
    rf"only .+ {MUST} .+": (
        "it says who or what is excepted, and a rule must name what is forbidden. "
        'Name the people who may not have the thing: "never give THING to NAME or NAME".'
    ),
}
"""Natural sentences that no rule can keep, each with what to write instead."""


class RuleParse(NamedTuple):
    """One way to read a prohibition: its verbs, and the words for a clause's names and partners."""

    verbs: tuple[str, ...]
    names: list[str]
    partners: list[str]


class ParsedBan(NamedTuple):
    """One of the prohibitions in a rule's sentence, before its names are resolved."""

    said: str
    """The sentence that it is in, less its hours."""
    text: str
    """Its own words, in lower case."""
    parses: list[RuleParse]
    """The ways to read it, the likeliest first. There are none if it is not understood."""
    hours: Hours | None


def is_rule(sentence: str) -> bool:
    """Whether a sentence forbids something, be it in a way that can be kept or not."""
    if _QUESTION.search(sentence):
        return False
    sentence = without_opening_reason(sentence[:MAX_RULE_LENGTH])
    text, _ = _without_hours(sentence)
    if re.fullmatch(rf"{NEVER} (?!forget |mind\b).*", text):
        return True
    # In "Dim the lamp, but the fridge stays on", the whole first part would pass for a name.
    parts = re.split(rf"{_SENTENCE_END.pattern}|, but |: ", sentence, flags=re.IGNORECASE)
    if len(parts) > 1:
        return all(map(is_rule, parts))
    # As in "on Sundays never open the safe". A longer opening is likely to be a request.
    limited = re.fullmatch(rf"((?:on|at|in|during|after|before) (?:\w+ ){{1,3}}){NEVER} .+", text)
    if limited and limit_in(limited[1]):
        return True
    forbids = rf".+ {MUST_NOT} be \w+ed\b.*|only .+ {MUST} .+"
    return bool(re.fullmatch(forbids, text) or _parses(text, BUILT_IN)) or is_curfew(sentence)


def is_curfew(sentence: str) -> bool:
    """Whether a sentence is a rule only by its hours, as "the TV must be off after 11pm" is."""
    text, hours = _without_hours(sentence[:MAX_RULE_LENGTH])
    demand = rf"(?:{_BARE_NO}|{_STATE_DEMANDED})"
    return bool(re.fullmatch(demand if hours else f"{demand} {_VAGUE_HOURS}", text))


def parse_rule(sentence: str, scene: Hierarchy) -> Iterator[ParsedBan]:
    """Each prohibition in a rule's sentence, or in its several sentences."""
    if len(sentence) > MAX_RULE_LENGTH:
        raise InputError(f"it is longer than {MAX_RULE_LENGTH} characters.")
    if _QUESTION.search(sentence):
        raise InputError("it is a question. Say it without the question mark.")
    domain = scene.domain
    sentence = without_opening_reason(sentence, scene.people)
    parts = _SENTENCE_END.split(sentence)
    if not all(map(is_rule, parts)):  # The full stop in "St. Anne's ward" ends no sentence.
        parts = [sentence]
    for part in parts:
        before, hours, after = split_hours(part)
        said = f"{before} {after}"
        prohibitions = []
        for text in _NEXT_PROHIBITION.split(plain_words(said)):
            prohibitions += _separate_orders(text, domain)
        # Hours at the very start hold for all that follows. Anywhere else they must end the part.
        if hours and slug(before) and (len(prohibitions) > 1 or plain_words(after)):
            raise InputError(limit_in(after) or _WHICH_PART)
        for prohibition in prohibitions:
            for text in _one_for_each_verb(prohibition, domain):
                yield ParsedBan(said, text, _parses(text, domain), hours)


def advice_on(ban: ParsedBan) -> str | None:
    """Why a prohibition cannot be kept and what to write instead, if its form shows that."""
    for form in plainest_forms(ban.text):
        for pattern, advice in _NEAR_MISSES.items():
            if match := re.fullmatch(pattern, form):
                return advice.format_map(match.groupdict())
    if limit_in(ban.text):
        return limit_in(ban.said)
    if ban.parses:
        return None
    if re.fullmatch(_BARE_NO, ban.text):
        return f"it names nothing that I must not do. {EXAMPLES}"
    if unknown := re.fullmatch(rf"{NEVER} (\w+).*|.+ {MUST_NOT} be (\w+).*", ban.text):
        word = (unknown[1] or unknown[2])[:40]
        return f'it is not understood from the word "{word}" on. {EXAMPLES}'
    return f"it is not understood. {EXAMPLES}"


def _without_hours(sentence: str) -> tuple[str, Hours | None]:
    """A sentence's plain words, and its hours. Hours that are not clear stay among the words."""
    try:
        before, hours, after = split_hours(sentence)
    except InputError:
        return plain_words(sentence), None
    return plain_words(f"{before} {after}"), hours


def _separate_orders(text: str, domain: Domain) -> list[str]:
    """Split "never open the box or move the vase" in two.

    The second verb must have an article after it, since the "hand cream" of "never touch the soap
    or hand cream" is a name.
    """
    if not re.match(rf"{NEVER} ", text):
        return [text]
    for joint in _JOINT.finditer(text):
        first, rest = text[: joint.start()], text[joint.end() :]
        last_verb = re.sub(rf"^{NEVER} ", "", _JOINT.split(first)[-1])
        if not _VERB_AND_ARTICLE.match(rest) or _is_bare_verb(f"never {last_verb}", domain):
            continue
        if _parses(first, domain) and _parses(f"never {rest}", domain):
            return [first, *_separate_orders(f"never {rest}", domain)]
    return [text]


def _one_for_each_verb(text: str, domain: Domain) -> list[str]:
    """Split "never open or move the box", or "the box must not be opened or moved", in two."""
    participle = rf"(?:\w+ed|{'|'.join(IRREGULAR_PARTICIPLES)}){_PARTICLE}"
    passive = re.fullmatch(
        rf"(.+ {MUST_NOT} be) ({participle}(?:{_JOINT.pattern}{participle})+)", text
    )
    if passive:
        return [f"{passive[1]} {verb}" for verb in _JOINT.split(passive[2])]
    joint = _JOINT.search(text)
    if joint is None or not _is_bare_verb(text[: joint.start()], domain):
        return [text]
    others = _one_for_each_verb(f"never {text[joint.end() :]}", domain)
    following = _parses(others[0], domain)
    if not following or following[0].partners != [""]:
        return [text]
    return [f"{text[: joint.start()]} {' or '.join(following[0].names)}", *others]


def _is_bare_verb(text: str, domain: Domain) -> bool:
    """Whether a text is "never" and a verb that lacks only its object."""
    if not re.fullmatch(rf"{NEVER} \w+{_PARTICLE}", text):
        return False
    return any(parse.names == ["it"] for parse in _parses(f"{text} it", domain))


def _parses(text: str, domain: Domain) -> list[RuleParse]:
    """Each way in which one prohibition fits a sentence of some kind of rule."""
    parses: list[RuleParse] = []
    for form, kind in product(plainest_forms(text), kinds_in(domain)):
        for sentence in (*kind.sentences, f"never {kind.wording}"):
            if match := _pattern(sentence).fullmatch(form):
                parses += _from_match(kind, match.groupdict(""))
    return parses


@cache
def _pattern(sentence: str) -> re.Pattern[str]:
    """A sentence of `kinds` as a regular expression, with a named group for each placeholder."""
    sentence = sentence.replace("PERSON THING", "BOTH")
    return re.compile(re.sub(r"THING|HOLDER|PERSON|MEANS|BOTH", r"(?P<\g<0>>.+?)", sentence))


def _from_match(kind: RuleKind, groups: dict[str, str]) -> Iterator[RuleParse]:
    """The parses of a match. "Never give Omar walnut cake" has one for each place to cut it."""
    thing = groups.get("THING", "")
    if "BOTH" in groups:
        for person, thing in splits(slug(groups["BOTH"])):
            if person not in ("", "the", "a", "any"):
                yield RuleParse(kind.verbs, _JOINT.split(words(person)), _JOINT.split(words(thing)))
    elif kind.moves_partner:
        holder = groups.get("HOLDER") or groups.get("PERSON", "")
        yield RuleParse(kind.verbs, _JOINT.split(holder), _JOINT.split(thing))
    else:
        yield RuleParse(kind.verbs, _JOINT.split(thing), _JOINT.split(groups.get("MEANS", "")))
