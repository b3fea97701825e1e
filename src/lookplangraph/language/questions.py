"""Reads the questions that can be answered from memory. It needs no model."""

import re
from dataclasses import dataclass
from enum import Enum

from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import State

_STATES = {words(state): state for state in State} | {
    "on": State.TURNED_ON,
    "off": State.TURNED_OFF,
    "shut": State.CLOSED,
}
_NAME = r"(?:(?:the|my|our|an?|all|any) )*(?P<name>.+?)"


class Topic(Enum):
    """What is asked about, and the words that ask it."""

    PLACE = (
        r"(?:where (?:is |are |s |was |were |did (?:you|i) (?:last )?(?:see|put|leave) )?"
        rf"|wheres |have you seen ){_NAME}"
    )
    CONTENTS = rf"(?:what is|what s|whats)(?: there| left)? (?:in|on|inside) {_NAME}"
    STATE = rf"(?:is|are) {_NAME}(?: still)? (?P<state>{'|'.join(_STATES)})"
    HAND = r"what (?:are you (?:holding|carrying)|do you have)"


@dataclass(frozen=True)
class Question:
    topic: Topic
    name: str
    state: State | None


def read_question(text: str) -> Question | None:
    if re.search(r"[?.!]\s+\w", text):  # "Where is my mug? Bring it here."
        return None
    said = words(slug(text))
    for topic in Topic:
        form = rf"(?:do you know |tell me )?{topic.value}(?: (?:is|are|now|right now|last|please))*"
        if found := re.fullmatch(form, said):
            parts = found.groupdict()
            return Question(topic, slug(parts.get("name", "")), _STATES.get(parts.get("state", "")))
    return None
