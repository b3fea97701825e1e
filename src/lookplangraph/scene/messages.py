"""Turns a message that is written with ids and action syntax into one for a person.

The simulator, the planners and the robots name nodes by id in their messages. A language model
needs those ids, and they cost nothing in a search that discards most of its messages. `plainly`
rewords the few messages that people read, by finding the ids, actions and facts in their text.
"""

import re
from contextlib import suppress
from itertools import takewhile

from lookplangraph.errors import InputError
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.goals import describe, parse_goal
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, words
from lookplangraph.scene.wording import a, in_words, noun_phrase, several

_WORD = r"[^\s\"'\u2019(),.:;!?]+"
_NAME = rf"{_WORD}(?:\?\d+)?"
"""A planner marks a thing that it only hopes to find with a question mark and a number."""
_TOKEN = re.compile(
    rf'(?P<quoted>"[^"]*"|(?<!\w)\'\w+\')'
    rf"|(?P<call>(?:not )?{_WORD}\([^()]*\))|(?P<names>{_NAME}(?:, {_NAME})*)"
)
_STARTS_A_SENTENCE = re.compile(r"(?:^|[.?!] |\n)$")
_TAKES_A_NAME = re.compile(
    r"(?:[:,]|(?<!made )\b(?:and|at|between|but|cool|for|from|grasp|heat|holding|holds|in|inside"
    r"|make|not|of|on|put|search|through|to|wash|where|whether|with)) $",
    re.IGNORECASE,
)
"""After one of these, a bare word can only be an id: English would have an article."""
_SAYS_WHERE = re.compile(r" (?:is|was)(?: not| no longer)? (?:at|in|on|there|with)\b| [io]n \w+_")
_SINGULAR_VERB = re.compile(r" (is|was|has)\b")
_MORE = re.compile(r" and (\d+) more")
_LOOK_BACK = 12
"""How many characters beside a token are enough to show its part in the sentence."""


def plainly(message: str, scene: Scene) -> str:
    """A message with its ids, actions and facts in words. What is plain or quoted stays."""
    said, position = "", 0
    while token := _TOKEN.search(message, position):
        said += message[position : token.start()]
        before = said[-_LOOK_BACK:]
        if token["names"]:
            text, position = _reword_names(token, before, scene)
        else:
            text = token["quoted"] or _reword_call(token, before, scene)
            position = token.end()
        is_reworded = text != message[token.start() : position]
        if is_reworded and _STARTS_A_SENTENCE.search(before):
            text = text[:1].upper() + text[1:]
        said += text
    return said + message[position:]


def _reword_names(token: re.Match[str], before: str, scene: Scene) -> tuple[str, int]:
    """Reword the ids that a list of words begins with, and give the position where they end."""
    message = token.string
    first, *others = token[0].split(", ")
    end = token.start() + len(first)
    if not _is_id(first, before, message[end : end + 3], scene):
        is_term = first in scene.domain.verbs or first in scene.domain.states
        is_a_method = _STARTS_A_SENTENCE.search(before)  # As in "pick_up raised ValueError".
        if is_term and not is_a_method:
            return words(first), end
        return first, end
    ids = [first, *takewhile(scene.__contains__, others)]
    end = token.start() + len(", ".join(ids))
    if len(ids) > 1:
        if more := _MORE.match(message, end):
            return several(ids, scene, more=int(more[1])), more.end()
        return several(ids, scene), end
    if first not in scene:
        return a(class_of(first.partition("?")[0])), end
    says_where = _SAYS_WHERE.match(message, end)
    phrase = noun_phrase(first, scene, placed=not says_where)
    if phrase.is_plural and (verb := _SINGULAR_VERB.match(message, end)):
        agreeing = {"is": "are", "was": "were", "has": "have"}[verb[1]]
        return f"{phrase} {agreeing}", verb.end()
    return str(phrase), end


def _is_id(word: str, before: str, after: str, scene: Scene) -> bool:
    """Whether a word is used as an id. `table` is one in "on table", but not in "the table"."""
    if word not in scene:
        return "?" in word
    if "_" in word:
        return True
    if word.isdigit() or re.match(r" (?:\d|[A-Z]\b)", after):  # As in "bench 2" or "bay A".
        return False
    return bool(_STARTS_A_SENTENCE.search(before) or _TAKES_A_NAME.search(before))


def _reword_call(token: re.Match[str], before: str, scene: Scene) -> str:
    """Reword an action, such as `open(fridge)`, or a fact, such as `hot(soup)`."""
    text, after = token[0], token.string[token.end() : token.end() + _LOOK_BACK]
    named = re.sub(r"\?\d+", "", text)
    is_needed = before.endswith(("needs ", "need "))
    with suppress(InputError):
        action = Action.parse(named, scene.domain)
        if not (is_needed and action.verb is Verb.OPEN):
            is_subject = re.match(r" (?:could|kept|needs|must|was)\b", after)
            is_object = re.search(r"\b(?:answered|make) $", before)
            doing = in_words(action, scene)
            return f"the step to {doing}" if is_subject or is_object else doing
    with suppress(InputError):
        clause = describe(parse_goal(named, scene.domain), scene)
        if is_needed:
            infinitive = re.sub(r" (?:is|are|am)( not)? ", r"\1 to be ", clause, count=1)
            return re.sub(r"^I ", "me ", infinitive)
        return f"that {clause}" if before.endswith("confirm ") else clause
    return text
