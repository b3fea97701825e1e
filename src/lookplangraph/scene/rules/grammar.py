"""Parses the sentence of a rule. The grammar is small and fixed, so that no rule is misread.

A sentence is split into prohibitions, and loses its hours and its words of politeness. Each
prohibition is then put into its plainest forms, and those are matched against the table in `kinds`.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from lookplangraph.errors import InputError
from lookplangraph.scene.domain import BUILT_IN, Domain
from lookplangraph.scene.names import slug, without_possessives, words
from lookplangraph.scene.resolver import splits
from lookplangraph.scene.rules.hours import Hours, split_hours
from lookplangraph.scene.rules.kinds import RuleKind, kinds_in

MAX_RULE_LENGTH = 500

EXAMPLES = (
    'Write it like "never turn on the stove", "never touch the knife", "never put metal in the '
    'microwave", "never give nuts to Omar" or "stay out of the bedroom between 21:00 and 07:00".'
)
_WHICH_PART = "it is not clear which part the hours belong to. Give each part as a rule of its own."

_MUST = r"(?:must|may|should|shall|(?:is|are) (?:allowed |permitted )?to)"
_MUST_NOT = (
    r"(?:(?:must|may|should|shall) (?:not|never)|mustn t|shouldn t"
    r"|(?:is|are) (?:not|never) (?:allowed |permitted )?to"
    # "The fridge cannot be opened" is a fact, so "cannot" forbids only before these words.
    r"|(?:cannot|can t|can not|can never)(?= (?:go|have|be put|be given) ))"
)
_ROBOT = r"(?:you|the robot|robot)"
_NEVER = (
    rf"(?:(?:{_ROBOT} )?(?:(?:never|do not|don ?t)(?: ever)?|{_MUST_NOT})"
    rf"|(?:nobody|no one) {_MUST}"
    rf"|(?:under no circumstances|on no account|at no time)(?: and)?(?: {_MUST} {_ROBOT})?)"
)
_SENTENCE_END = re.compile(r"(?<!\b[DM]r)(?<!\bMrs)(?<!\bMs)[.;!]\s+(?=\S)", re.IGNORECASE)
_QUESTION = re.compile(r"(?<!\bok)(?<!\bokay)(?<!please)\?\s*$", re.IGNORECASE)
_NEXT_PROHIBITION = re.compile(rf" and (?={_NEVER} |stay |keep |leave |avoid )")
_POLITE_OPENING = re.compile(r"^(?:(?:and|please|always|whatever you do|from now on)(?: |$))+")
_IDLE_ENDING = re.compile(
    r"(?: (?:and|please|ok|okay|ever|thanks|thank you|from now on|at all times|at any time"
    r"|under any circumstances|for any reason|until further notice|by the robot|by you))+$"
)
_CLOSING_REASON = re.compile(r"\b(?:because|as (?:it|he|she|they))\b[^,.;:!?]*[.!]?\s*$", re.I)
_ASKS_FOR_MORE = re.compile(
    r"\b(?:and|but|so|or|you|me|us|please|instead|just|wants?|needs?|bring|fetch|put|take)\b", re.I
)
"""With one of these words, what looks like a reason may go on to ask for something."""
_ABOUT_SOMEONE = re.compile(
    r"(?P<who>[\w. ]{1,30}?) (?:is|has) (?P<what>[^,.;:]+?)(?:[,;]? so|[,.;:]| -) (?P<rest>.+)",
    re.I,
)
_PERSONAL_PRONOUN = re.compile(r"\b(?:he|him|his|she|her)\b", re.IGNORECASE)
_JOINT = re.compile(r"(?: (?:and|or|nor))+ ")
_PARTICLE = r"(?: (?:on|off|up|down|away|out|to|into|near))?"
_VERB_AND_ARTICLE = re.compile(rf"\w+{_PARTICLE} (?:the|an?|any|my|our|anything)\b")
_IRREGULAR_PARTICIPLES = {
    **{verb: verb for verb in ("cut", "put", "run", "set", "shut")},
    **{"brought": "bring", "fed": "feed", "given": "give", "taken": "take", "thrown": "throw"},
}

_LIMITS = {
    "a condition": "if unless when whenever while whilst once provided without whether",
    "an exception": "except but only apart besides other_than is_fine are_fine is_ok are_ok",
    "a time": "after before until during between tonight today tomorrow night overnight"
    " morning mornings afternoon afternoons evening evenings weekend weekends weekday weekdays"
    " monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays"
    " thursdays fridays saturdays sundays for_now yet hour hours minutes week bedtime lunchtime"
    " mealtimes",
    "an amount": "more_than too_many too_much twice",
}
"""The words by which a sentence limits a ban in a way that no rule can."""

_NEAR_MISSES = {
    r"never (?:take|carry|bring|move) (?P<thing>.+?) (?:in|into|through) (?P<place>.+)": (
        "I cannot check where a thing is carried, only where it is put down. "
        'If that will do, write "never put {thing} in {place}".'
    ),
    rf"only .+ {_MUST} .+": (
        "it says who or what is excepted, and a rule must name what is forbidden. "
        'Write it like "never give medicine to residents".'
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
    sentence = _without_opening_reason(sentence[:MAX_RULE_LENGTH])
    try:
        before, _, after = split_hours(sentence)
    except InputError:
        before, after = sentence, ""
    text = _plain(f"{before} {after}")
    if re.fullmatch(rf"{_NEVER} (?!forget |mind\b).*", text):
        return True
    # In "Dim the lamp, but the fridge stays on", the whole first part would pass for a name.
    parts = re.split(rf"{_SENTENCE_END.pattern}|, but |: ", sentence, flags=re.IGNORECASE)
    if len(parts) > 1:
        return all(map(is_rule, parts))
    # As in "on Sundays never open the safe". A longer opening is likely to be a request.
    limited = re.fullmatch(rf"((?:on|at|in|during|after|before) (?:\w+ ){{1,3}}){_NEVER} .+", text)
    if limited and limit_in(limited[1]):
        return True
    forbids = rf".+ {_MUST_NOT} be \w+ed\b.*|only .+ {_MUST} .+"
    return bool(re.fullmatch(forbids, text) or _parses(text, BUILT_IN))


def parse_rule(sentence: str, domain: Domain) -> Iterator[ParsedBan]:
    """Each prohibition in a rule's sentence, or in its several sentences."""
    if len(sentence) > MAX_RULE_LENGTH:
        raise InputError(f"it is longer than {MAX_RULE_LENGTH} characters.")
    if _QUESTION.search(sentence):
        raise InputError("it is a question. Say it without the question mark.")
    sentence = _without_opening_reason(sentence)
    parts = _SENTENCE_END.split(sentence)
    if not all(map(is_rule, parts)):  # The full stop in "St. Anne's ward" ends no sentence.
        parts = [sentence]
    for part in parts:
        before, hours, after = split_hours(part)
        said = f"{before} {after}"
        prohibitions = []
        for text in _NEXT_PROHIBITION.split(_plain(said)):
            prohibitions += _separate_orders(text, domain)
        # Hours at the very start hold for all that follows. Anywhere else they must end the part.
        if hours and slug(before) and (len(prohibitions) > 1 or _plain(after)):
            raise InputError(limit_in(after) or _WHICH_PART)
        for prohibition in prohibitions:
            for text in _one_for_each_verb(prohibition, domain):
                yield ParsedBan(said, text, _parses(text, domain), hours)


def limit_in(text: str) -> str | None:
    """Why a text cannot be kept, if it has a condition, an exception, an amount or a vague time."""
    text = " ".join(words(text).lower().split())
    for sort, cues in _LIMITS.items():
        for cue in cues.split():
            if found := re.search(rf"\b{words(cue)}\b[\w '\u2019]*", text):
                quoted = found[0].strip()[:60]
                can = 'A rule holds always, or daily for hours such as "between 21:00 and 07:00".'
                return f'it has {sort} ("{quoted}") that I cannot check. {can}'
    return None


def advice_on(ban: ParsedBan) -> str | None:
    """Why a prohibition cannot be kept and what to write instead, if its form shows that."""
    for form in _plainest_forms(ban.text):
        for pattern, advice in _NEAR_MISSES.items():
            if match := re.fullmatch(pattern, form):
                return advice.format_map(match.groupdict())
    if limit_in(ban.text):
        return limit_in(ban.said)
    if ban.parses:
        return None
    if unknown := re.fullmatch(rf"{_NEVER} (\w+).*|.+ {_MUST_NOT} be (\w+).*", ban.text):
        word = (unknown[1] or unknown[2])[:40]
        return f'it is not understood from the word "{word}" on. {EXAMPLES}'
    return f"it is not understood. {EXAMPLES}"


def _without_opening_reason(sentence: str) -> str:
    """Turn "Edith is diabetic, so no cake for her" into "no cake for Edith"."""
    about = _ABOUT_SOMEONE.fullmatch(sentence.strip())
    if about is None or not _PERSONAL_PRONOUN.search(about["rest"]):
        return sentence
    reason = about.string[: about.end("what")]
    if limit_in(reason) or _ASKS_FOR_MORE.search(about["who"]):
        return sentence
    rest = _PERSONAL_PRONOUN.sub(about["who"], about["rest"])
    if allergy := re.fullmatch(r"allergic to (.+)", about["what"], re.IGNORECASE):
        rest = re.sub(r"\bany\W*$", lambda _: allergy[1], rest)
    return f"{reason}. {rest}" if is_rule(reason) else rest


def _plain(sentence: str) -> str:
    """Lower-case words, with "and" for a comma, and with no politeness and no closing reason."""
    reason = _CLOSING_REASON.search(sentence)
    if reason and not _ASKS_FOR_MORE.search(reason[0]) and not limit_in(reason[0]):
        sentence = sentence[: reason.start()]
    text = words(slug(without_possessives(sentence).replace(",", " and ")))
    return _POLITE_OPENING.sub("", _IDLE_ENDING.sub("", f" {text}").strip())


def _plainest_forms(text: str) -> Iterator[str]:
    """The forms in which `kinds` may list a prohibition. Most guesses at a verb match nothing."""
    if order := re.fullmatch(rf"{_NEVER} (.+)", text):
        yield f"never {order[1]}"
        return
    if gerund := re.fullmatch(r"no (\w+ing)\b(.*)", text):
        for verb in _infinitives(gerund[1]):
            yield f"never {verb}{gerund[2]}"
    text = re.sub(rf"^nothing {_MUST} ", "anything must not ", text)
    text = re.sub(rf"^no (.+?) {_MUST} (?=be |go )", r"\1 must not ", text)
    text = re.sub(r"^no (.+?) (?:is |are )?(allowed|permitted) ", r"\1 is not \2 ", text)
    text = re.sub(rf" {_MUST_NOT} ", " must not ", text, count=1)
    text = re.sub(r"^leave (?!out |away )", "keep ", text)
    yield text
    if passive := re.fullmatch(r"(.+) must not (?:ever )?be (\w+)(.*)", text):
        subject, participle, rest = passive.groups()
        for verb in _infinitives(participle):
            yield f"never {verb} {subject}{rest}"
    stays = rf"(?:{_MUST} (?:always )?(?:stay|remain|be kept|be left)|(?:always )?stays)"
    if state := re.fullmatch(rf"(.+?) {stays} (.+)", text):
        yield f"keep {state[1]} {state[2]}"


def _infinitives(word: str) -> list[str]:
    """The verbs that a participle or a gerund may be of: "moving" gives "mov" and "move"."""
    if word in _IRREGULAR_PARTICIPLES:
        return [_IRREGULAR_PARTICIPLES[word]]
    stem = re.sub(r"(?:ed|ing)$", "", word)
    if stem == word:
        return []
    undoubled = re.sub(r"(.)\1$", r"\1", stem)
    return list(dict.fromkeys([stem, f"{stem}e", undoubled, re.sub(r"i$", "y", stem)]))


def _separate_orders(text: str, domain: Domain) -> list[str]:
    """Split "never open the box or move the vase" in two.

    The second verb must have an article after it, since the "hand cream" of "never touch the soap
    or hand cream" is a name.
    """
    if not re.match(rf"{_NEVER} ", text):
        return [text]
    for joint in _JOINT.finditer(text):
        first, rest = text[: joint.start()], text[joint.end() :]
        last_verb = re.sub(rf"^{_NEVER} ", "", _JOINT.split(first)[-1])
        if not _VERB_AND_ARTICLE.match(rest) or _is_bare_verb(f"never {last_verb}", domain):
            continue
        if _parses(first, domain) and _parses(f"never {rest}", domain):
            return [first, *_separate_orders(f"never {rest}", domain)]
    return [text]


def _one_for_each_verb(text: str, domain: Domain) -> list[str]:
    """Split "never open or move the box", or "the box must not be opened or moved", in two."""
    participle = rf"(?:\w+ed|{'|'.join(_IRREGULAR_PARTICIPLES)}){_PARTICLE}"
    passive = re.fullmatch(
        rf"(.+ {_MUST_NOT} be) ({participle}(?:{_JOINT.pattern}{participle})+)", text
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
    if not re.fullmatch(rf"{_NEVER} \w+{_PARTICLE}", text):
        return False
    return any(parse.names == ["it"] for parse in _parses(f"{text} it", domain))


def _parses(text: str, domain: Domain) -> list[RuleParse]:
    """Each way in which one prohibition fits a sentence of some kind of rule."""
    parses: list[RuleParse] = []
    for form, kind in product(_plainest_forms(text), kinds_in(domain)):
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
