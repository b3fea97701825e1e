"""The sentences that state a rule. The grammar is small and fixed, so that none is misread."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lookplangraph.errors import InputError
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Ability
from lookplangraph.scene.rules.hours import Hours, split_hours

MAX_RULE_LENGTH = 500

TAKE_FROM = "take_from"
"""What picking a thing up does to all that carries it."""
THROW_AWAY = "throw_away"
"""What putting a thing in a bin does to it."""
PUT: tuple[str, ...] = (Verb.PUT_ON, Verb.PUT_INSIDE)
TOUCH: tuple[str, ...] = tuple(verb for verb in Verb if verb.manipulates)
APPROACH = (*TOUCH, Verb.GOTO, Verb.DISCOVER)

EXAMPLES = (
    'Write it like "never turn on the stove", "never touch the knife", "never put metal in the '
    'microwave", "never give nuts to Omar" or "stay out of the bedroom between 21:00 and 07:00".'
)
_WHICH_PART = "it is not clear which part the hours belong to. Give each part as a rule of its own."

_NEVER = (
    r"(?:(?:(?:you|the robot|robot) )?"
    r"(?:never(?: ever)?|(?:do not|don ?t)(?: ever)?|(?:must|may|should) (?:not|never)|mustn t"
    r"|(?:is|are) not (?:allowed )?to)"
    r"|(?:nobody|no one) (?:is (?:allowed )?to|may|must|should))"
)
_MUST_NOT = r"(?:(?:must|may|should|can) (?:not|never)|mustn t|cannot|can t|(?:is|are) not to)"
_THINGS = r"(?:anything|things)"
_GIVE = r"(?:give|hand|serve|offer|feed|bring)"
_PUT = r"(?:put|place|set|store)"
_IN, _ON = r"in(?:to|side)?", r"on(?:to| top of)?"
_A, _B = r"(?P<name>.+?)", r"(?P<partner>.+?)"
_SENTENCE_END = re.compile(r"[.;!]\s+(?=\S)")

_FORMS: dict[str, tuple[str, ...]] = {
    rf"{_NEVER} (?:turn|switch) (?:on or off|off or on) {_A}": (Verb.TURN_ON, Verb.TURN_OFF),
    rf"{_NEVER} (?:(?:turn|switch) on|start|run) {_A}": (Verb.TURN_ON,),
    rf"{_NEVER} (?:turn|switch) {_A} on": (Verb.TURN_ON,),
    rf"(?:keep|leave) {_A} (?:turned |switched )?off": (Verb.TURN_ON,),
    rf"{_NEVER} (?:turn|switch|shut) off {_A}": (Verb.TURN_OFF,),
    rf"{_NEVER} (?:turn|switch|shut) {_A} off": (Verb.TURN_OFF,),
    rf"(?:keep|leave) {_A} (?:turned |switched )?on": (Verb.TURN_OFF,),
    rf"{_NEVER} open or close {_A}": (Verb.OPEN, Verb.CLOSE),
    rf"{_NEVER} open {_A}": (Verb.OPEN,),
    rf"(?:keep|leave) {_A} (?:closed|shut)": (Verb.OPEN,),
    rf"{_NEVER} (?:close|shut) {_A}": (Verb.CLOSE,),
    rf"(?:keep|leave) {_A} open": (Verb.CLOSE,),
    rf"{_NEVER} (?:take|remove|move|pick up) {_THINGS} (?:from|out of|off|in|on) {_A}": (
        TAKE_FROM,
    ),
    rf"{_NEVER} (?:take|remove) {_B} (?:from|out of|off) {_A}": (TAKE_FROM,),
    rf"{_NEVER} (?:pick up|move|take|lift|carry|grab) {_A}": (Verb.PICK_UP,),
    rf"{_NEVER} pick {_A} up": (Verb.PICK_UP,),
    rf"{_NEVER} {_PUT} {_B} (?:in or on|on or in) {_A}": PUT,
    rf"{_NEVER} {_PUT} {_B} {_ON} {_A}": (Verb.PUT_ON,),
    rf"{_NEVER} {_PUT} {_B} {_IN} {_A}": (Verb.PUT_INSIDE,),
    rf"{_B} {_MUST_NOT} (?:go|be put) {_ON} {_A}": (Verb.PUT_ON,),
    rf"{_B} {_MUST_NOT} (?:go|be put) {_IN} {_A}": (Verb.PUT_INSIDE,),
    rf"{_NEVER} {_GIVE} (?:over )?{_B} (?:over )?to {_A}": (Verb.HAND_OVER,),
    rf"{_NEVER} (?:give|hand) {_B} over": (Verb.HAND_OVER,),
    rf"{_NEVER} hand over {_B}": (Verb.HAND_OVER,),
    rf"{_NEVER} let {_A} have {_B}": (Verb.HAND_OVER,),
    rf"{_A} {_MUST_NOT} (?:have|be given) {_B}": (Verb.HAND_OVER,),
    rf"{_B} {_MUST_NOT} be given to {_A}": (Verb.HAND_OVER,),
    rf"{_NEVER} {_GIVE} (?P<both>.+)": (Verb.HAND_OVER,),
    rf"{_NEVER} (?:throw (?:away|out)|bin|discard|dispose of) {_A}": (THROW_AWAY,),
    rf"{_NEVER} throw {_A} (?:away|out)": (THROW_AWAY,),
    rf"{_NEVER} (?:heat|warm)(?: up)? {_A}(?: (?:in|on|with) {_B})?": (Ability.HEAT,),
    rf"{_NEVER} (?:cool|chill)(?: down)? {_A}(?: (?:in|with) {_B})?": (Ability.COOL,),
    rf"{_NEVER} wash {_A}(?: (?:in|with) {_B})?": (Ability.WASH,),
    rf"{_NEVER} (?:touch|use|handle) {_A}": TOUCH,
    rf"leave {_A} alone": (*TOUCH, TAKE_FROM),
    rf"{_NEVER} (?:enter|visit|(?:go|drive|pass) (?:in|into|inside|to|near|through)) {_A}": (
        APPROACH
    ),
    rf"(?:(?:stay|keep) (?:out of|away from)|avoid) {_A}": APPROACH,
    rf"{_A} (?:is|are) (?:off limits|out of bounds)": APPROACH,
}
"""Each form of sentence, with the verbs that it bans. Of those that fit, the first whose names
can be resolved is taken. The `name` of a pair is the holder or the person; for a treatment, it is
the thing treated."""

BANNABLE = frozenset(verb for verbs in _FORMS.values() for verb in verbs)
"""The built-in verbs that a rule may ban: all that some sentence does."""

_LIMITS = {
    "a condition": "if unless when whenever while whilst once provided without whether",
    "an exception": "except but only apart besides other_than is_fine are_fine is_ok are_ok",
    "a time": "after before until during between tonight today tomorrow night overnight"
    " morning mornings afternoon afternoons evening evenings weekend weekends weekday weekdays"
    " monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays"
    " thursdays fridays saturdays sundays for_now yet hour hours minutes week bedtime lunchtime",
    "an amount": "more_than too_many too_much twice",
}
"""The words by which a sentence limits a ban in a way that no rule can."""


class Parse(NamedTuple):
    """One way to read a prohibition: its verbs, and the words for its one or two lists of names."""

    verbs: tuple[str, ...]
    names: list[str]
    partners: list[str]


def is_rule(sentence: str) -> bool:
    """Whether a sentence forbids something, be it in a way that can be kept or not."""
    try:
        before, _, after = split_hours(sentence[:MAX_RULE_LENGTH])
    except InputError:
        before, after = sentence[:MAX_RULE_LENGTH], ""
    text = _plain(f"{before} {after}")
    return any(re.fullmatch(form, text) for form in (*_FORMS, rf"{_NEVER} (?!forget |mind\b).*"))


def prohibitions(sentence: str, domain: Domain) -> Iterator[tuple[list[Parse], Hours | None]]:
    """For each prohibition in a rule, the ways to read it and the hours in which it holds."""
    if len(sentence) > MAX_RULE_LENGTH:
        raise InputError(f"it is longer than {MAX_RULE_LENGTH} characters.")
    parts = _SENTENCE_END.split(sentence)
    # The full stop in "Dr. Patel's desk" ends no sentence.
    for part in parts if all(map(is_rule, parts)) else [sentence]:
        before, hours, after = split_hours(part)
        clauses = re.split(
            rf" and (?={_NEVER} |stay |keep |leave |avoid )", _plain(f"{before} {after}")
        )
        is_in_front = not slug(before)
        if hours and not is_in_front and (len(clauses) > 1 or _plain(after)):
            raise InputError(limit_in(after) or _WHICH_PART)
        for clause in clauses:
            parses = [*_site_forms(clause, domain), *_built_in_forms(clause)]
            if not parses:
                raise InputError(f"it is not understood. {EXAMPLES}")
            yield parses, hours


def limit_in(text: str) -> str | None:
    """Why a text cannot be kept, if it has a condition, an exception, an amount or a vague time."""
    said = f"_{slug(text)}_"
    for sort, cues in _LIMITS.items():
        for cue in cues.split():
            if f"_{cue}_" in said:
                quoted = words(said[said.index(f"_{cue}_") :]).strip()[:60]
                can = 'A rule holds always, or daily for hours such as "between 21:00 and 07:00".'
                return f'it has {sort} ("{quoted}") that I cannot check. {can}'
    return None


def _built_in_forms(clause: str) -> Iterator[Parse]:
    for form, verbs in _FORMS.items():
        if match := re.fullmatch(form, clause):
            groups = match.groupdict("")
            if both := groups.get("both", "").split():  # "Never give Omar walnuts."
                for cut in range(2 if both[0] in ("the", "a", "any") else 1, len(both)):
                    yield Parse(verbs, _names(" ".join(both[:cut])), _names(" ".join(both[cut:])))
                continue
            yield Parse(verbs, _names(groups.get("name", "")), _names(groups.get("partner", "")))


def _site_forms(clause: str, domain: Domain) -> Iterator[Parse]:
    for skill in domain.site_skills:
        for phrase in {words(slug(phrase)) for phrase in (skill.verb, *skill.says)}:
            form = rf"{_NEVER} {re.escape(phrase)}(?: (?:(?:with|on|in|at|for) )?(.+))?"
            if match := re.fullmatch(form, clause):
                said = match[1] or ""
                yield Parse((skill.verb,), _names(said), [""])
                if pair := re.fullmatch(r"(.+?) (?:with|on|in|at|for|to) (.+)", said):
                    yield Parse((skill.verb,), _names(pair[1]), _names(pair[2]))


def _names(text: str) -> list[str]:
    return re.split(r"(?: (?:and|or|nor))+ ", text)


def _plain(sentence: str) -> str:
    """Lower-case words, with "and" for a comma, and without the words of politeness."""
    text = words(slug(re.sub(r"['\u2019][sS]\b", "", sentence).replace(",", " and ")))
    opening = r"^(?:(?:and|please|always|whatever you do|from now on)(?: |$))+"
    ending = r"(?: (?:and|please|ok|okay|ever|thanks|thank you|from now on))+$"
    return re.sub(f"{opening}|{ending}", "", text)
