"""Reduces the many ways of forbidding a thing to the plainest, which are those that `kinds` lists.

Only words that cannot change what is forbidden are dropped. `limit_in` finds the words that can.
"""

import re
from collections.abc import Collection, Iterator

from lookplangraph.scene.names import slug, without_possessives, words, words_in

# These patterns are for text that `plain_words` has made: "mustn't" is then "mustn t".
MUST = r"(?:must|may|should|shall|(?:is|are) (?:allowed |permitted )?to)"
MUST_NOT = (
    r"(?:(?:must|may|should|shall) (?:not|never)|mustn t|shouldn t"
    r"|(?:is|are) (?:not|never) (?:allowed |permitted )?to"
    # "The fridge cannot be opened" is a fact, so "cannot" forbids only before these words.
    r"|(?:cannot|can t|can not|can never)(?= (?:go|have|be put|be given) ))"
)
_ROBOT = r"(?:you|the robot|robot)"
NEVER = (
    rf"(?:(?:{_ROBOT} )?(?:(?:never|do not|don ?t)(?: ever)?|{MUST_NOT})"
    rf"|(?:nobody|no one) {MUST}"
    rf"|(?:under no circumstances|on no account|at no time)(?: and)?(?: {MUST} {_ROBOT})?)"
)
"""The words that open an order not to do something."""
_STAYS = r"(?:(?:must|should|shall|is to|are to) (?:always )?(?:stay|remain|be kept|be left)|stays)"
"""It lacks "may", since "the TV may stay on" forbids nothing."""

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
_CONTRACTED_IS = re.compile(
    r"^(\s*(?:\w+\.? )?\w+)['\u2019]s(?= (?:allergic to|not (?:allowed|permitted|to)) "
    r"| (?:an? )?(?:diabetic|co?eliac|vegan|vegetarian|\w+[ -]intolerant)(?: so | -|[,.;:!]|$))",
    re.I,
)
"""An opening "Edith's" that can only mean "Edith is". "Edith's diabetic biscuits" is not one."""
_CONTRACTED_AM = re.compile(r"^\s*I['\u2019]?m\b", re.IGNORECASE)
_PERSONAL_PRONOUN = re.compile(r"\b(?:he|him|his|she|her)\b", re.IGNORECASE)
IRREGULAR_PARTICIPLES = {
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


def without_opening_reason(sentence: str, people: Collection[str] = ()) -> str:
    """Turn "Edith is diabetic, so no cake for her" into "no cake for Edith".

    The sentence is left as it is if its reason mentions any of the `people`, or says "with". In
    "Harold is with Edith, so no cake for her", the pronoun is not of the first person named.
    """
    sentence = _CONTRACTED_AM.sub("I am", _CONTRACTED_IS.sub(r"\1 is", sentence))
    about = _ABOUT_SOMEONE.fullmatch(sentence.strip())
    if about is None or not _PERSONAL_PRONOUN.search(about["rest"]):
        return sentence
    reason = about.string[: about.end("what")]
    names_another = not words_in([about["what"]]).isdisjoint(words_in([*people, "with"]))
    if names_another or limit_in(reason) or _ASKS_FOR_MORE.search(about["who"]):
        return sentence
    rest = _PERSONAL_PRONOUN.sub(about["who"], about["rest"])
    if allergy := re.fullmatch(r"allergic to (.+)", about["what"], re.IGNORECASE):
        rest = re.sub(r"\bany\W*$", lambda _: allergy[1], rest)
    if re.search(rf"{MUST_NOT}|allergic to|not allowed|not permitted", plain_words(reason)):
        return f"{reason}. {rest}"  # The reason is itself a rule.
    return rest


def plain_words(sentence: str) -> str:
    """Lower-case words, with "and" for a comma, and with no politeness and no closing reason."""
    reason = _CLOSING_REASON.search(sentence)
    if reason and not _ASKS_FOR_MORE.search(reason[0]) and not limit_in(reason[0]):
        sentence = sentence[: reason.start()]
    text = words(slug(without_possessives(sentence).replace(",", " and ")))
    return _POLITE_OPENING.sub("", _IDLE_ENDING.sub("", f" {text}").strip())


def plainest_forms(text: str) -> Iterator[str]:
    """The forms in which `kinds` may list a prohibition that is in `plain_words`.

    "The mug is not to be moved" gives "the mug must not be moved", "never mov the mug" and "never
    move the mug". A wrong guess at the verb does no harm, since it matches nothing.
    """
    if order := re.fullmatch(rf"{NEVER} (.+)", text):
        yield f"never {order[1]}"
        return
    if gerund := re.fullmatch(r"no (\w+ing)\b(.*)", text):
        for verb in _infinitives(gerund[1]):
            yield f"never {verb}{gerund[2]}"
    text = re.sub(rf"^nothing {MUST} ", "anything must not ", text)
    text = re.sub(rf"^no (.+?) {MUST} (?=be |go )", r"\1 must not ", text)
    text = re.sub(r"^no (.+?) (?:is |are )?(allowed|permitted) ", r"\1 is not \2 ", text)
    text = re.sub(rf" {MUST_NOT} ", " must not ", text, count=1)
    text = re.sub(r"^leave (?!out |away )", "keep ", text)
    yield text
    if passive := re.fullmatch(r"(.+) must not (?:ever )?be (\w+)(.*)", text):
        subject, participle, rest = passive.groups()
        for verb in _infinitives(participle):
            yield f"never {verb} {subject}{rest}"
    if state := re.fullmatch(rf"(.+?) {_STAYS} (.+)", text):
        yield f"keep {state[1]} {state[2]}"


def _infinitives(word: str) -> list[str]:
    """The verbs that a participle or a gerund may be of: "moving" gives "mov" and "move"."""
    if word in IRREGULAR_PARTICIPLES:
        return [IRREGULAR_PARTICIPLES[word]]
    stem = re.sub(r"(?:ed|ing)$", "", word)
    if stem == word:
        return []
    undoubled = re.sub(r"(.)\1$", r"\1", stem)
    return list(dict.fromkeys([stem, f"{stem}e", undoubled, re.sub(r"i$", "y", stem)]))
