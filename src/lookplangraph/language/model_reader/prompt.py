"""Writes the messages that ask a language model to read a sentence.

They go from what never changes to what always does, so that a server can cache the opening: the
instructions in `prompt.txt`, then the map, and then the situation and the sentence.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import islice

from lookplangraph.language.model_reader.map_text import LEGEND, MapText, plain
from lookplangraph.language.readings import NO_CONTEXT, Context
from lookplangraph.models.base import Message
from lookplangraph.scene.graph import Scene

_MAX_TAUGHT = 20
_MAX_EARLIER = 3
_MAX_EARLIER_LENGTH = 300
_HOW_TO_LOOK_UP = "To see more, reply with this alone: find: WORDS | WORDS"


def first_messages(sentence: str, scene: Scene, context: Context = NO_CONTEXT) -> list[Message]:
    """The prompt for a sentence. Past a limit, its length does not grow with the building."""
    text = MapText(scene)
    taught = _taught_words(sentence, context)
    if whole := text.whole():
        shown = f"The map, as {LEGEND}:\n{whole}"
    else:
        topic = " ".join(filter(None, [sentence, context.it, *taught.values()]))
        shown = f"Part of the map, as {LEGEND}:\n{text.about(topic)}\n{_HOW_TO_LOOK_UP}"
    situation = [*_whereabouts(scene, context, text), *_background(taught, context, text)]
    return [
        Message("system", instructions()),
        Message("user", f"{shown}\n{text.skills(sentence)}".strip()),
        Message("assistant", "Ready."),
        Message("user", "\n".join([*situation, f"Said: {one_line(sentence)}"])),
    ]


@cache
def instructions() -> str:
    """The system prompt, which teaches the language of the replies by example."""
    return (files(__package__) / "prompt.txt").read_text("utf-8").strip()


def one_line(text: str) -> str:
    """A text without line breaks, so that it cannot pose as several lines of a prompt."""
    return " ".join(text.split())


def _whereabouts(scene: Scene, context: Context, text: MapText) -> Iterator[str]:
    """Who speaks and from where, and what the robot holds."""
    speaker = context.speaker or scene.user
    if speaker and speaker in scene:
        spot = scene[speaker].at
        where = f" at {text.name(spot)}" if spot else ""
        yield f"The speaker is {text.name(speaker)}{where}."
    elif scene.user_at:
        yield f"The speaker is at {text.name(scene.user_at)}."
    else:
        yield f"The robot is at {text.name(scene.agent_at)}."
    if scene.holding:
        yield f"The robot holds {text.name(scene.holding)}."


def _background(taught: dict[str, str], context: Context, text: MapText) -> Iterator[str]:
    """The site's own words, where it keeps things, and what was said before."""
    for phrase, meant in taught.items():
        yield f'Here "{plain(phrase)}" means {text.name(meant)}.'
    for thing, home in islice(context.homes.items(), _MAX_TAUGHT):
        yield f"The place for {text.name(thing)} is {text.name(home)}."
    for line in context.earlier[-_MAX_EARLIER:]:
        yield f"Earlier, and dealt with: {one_line(line)[:_MAX_EARLIER_LENGTH]}"
    if context.it:
        yield f'"It" is {text.name(context.it)}.'


def _taught_words(sentence: str, context: Context) -> dict[str, str]:
    """The site's own words. Where there are many, those that the sentence holds come first."""
    said = sentence.casefold()
    phrases = sorted(context.words, key=lambda phrase: phrase.casefold() not in said)
    return {phrase: context.words[phrase] for phrase in phrases[:_MAX_TAUGHT]}
