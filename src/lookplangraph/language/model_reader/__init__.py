"""A language model as the reader. It may look things up, and it hears what was wrong with a reply.

The messages go from what never changes to what always does (the reply language, the map, then the
sentence), so that a server can cache the opening.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import islice

from lookplangraph.errors import InputError
from lookplangraph.language.confirmation import YES, offer
from lookplangraph.language.grounding import ground
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.model_reader.map_text import LEGEND, MapText, plain
from lookplangraph.language.model_reader.reply import WrittenReading
from lookplangraph.language.readings import (
    NO_CONTEXT,
    Context,
    Doubt,
    Prohibition,
    Reading,
    Request,
    requests_in,
)
from lookplangraph.models import base
from lookplangraph.models.base import Message, Model
from lookplangraph.scene.goals import matching, selectors
from lookplangraph.scene.graph import Scene

MAX_LOOK_UPS, MAX_CORRECTIONS = 3, 1
_MAX_REPLY_TOKENS = 600
_MAX_FAULT, _NEAR_MISSES = 400, 300
"""Characters, of what was wrong with a reply and of the nodes that an unknown name is like."""
_MAX_TAUGHT, _MAX_EARLIER, _MAX_EARLIER_LENGTH = 20, 3, 300
_LOOKING_UP = "To see more, reply with this alone: find: WORDS | WORDS"


def read_with_model(sentence: str, scene: Scene, context: Context, model: Model) -> Reading:
    """The grounded reading. A model that gives no usable reply leaves a doubt."""
    messages = first_messages(sentence, scene, context)
    look_ups = corrections = 0
    while True:
        request = base.Request(tuple(messages), max_tokens=_MAX_REPLY_TOKENS)
        reply = model.complete(request)
        may_correct = corrections < MAX_CORRECTIONS
        try:
            if reply.truncated:
                raise InputError("It is too long.")
            written = WrittenReading(reply.text, scene)
            if not written.sought:
                return _grounded(written, CandidateFinder(scene, context, sentence), may_correct)
            if look_ups == MAX_LOOK_UPS:
                raise InputError("No more can be looked up.")
            look_ups += 1
            answer = "\n".join(_found(words, scene) for words in written.sought)
        except InputError as error:
            answer = str(error)[: _MAX_FAULT + _NEAR_MISSES]
            if not may_correct:
                fault = " ".join(answer.split())
                return Doubt(f"The model {model.name} did not reply with a goal. {fault}")
            corrections += 1
        messages.append(Message("assistant", reply.text[: 4 * _MAX_REPLY_TOKENS]))
        messages.append(Message("user", f"{answer}\nReply again to: {_one_line(sentence)}"))


def first_messages(sentence: str, scene: Scene, context: Context = NO_CONTEXT) -> list[Message]:
    """The prompt for a sentence. Its length does not grow with the building, past a limit."""
    text = MapText(scene)
    if whole := text.whole():
        shown = f"The map, as {LEGEND}:\n{whole}"
    else:
        about = " ".join(filter(None, [sentence, context.it, *_taught(sentence, context).values()]))
        shown = f"Part of the map, as {LEGEND}:\n{text.about(about)}\n{_LOOKING_UP}"
    situation = [*_situation(sentence, scene, context, text), f"Said: {_one_line(sentence)}"]
    return [
        Message("system", instructions()),
        Message("user", f"{shown}\n{text.skills(sentence)}".strip()),
        Message("assistant", "Ready."),
        Message("user", "\n".join(situation)),
    ]


@cache
def instructions() -> str:
    """The reply language, with examples."""
    return (files(__package__) / "prompt.txt").read_text("utf-8").strip()


def _situation(sentence: str, scene: Scene, context: Context, text: MapText) -> Iterator[str]:
    """Who speaks and where, what the robot holds, the site's words, and what was said before."""

    def name(meant: str) -> str:
        return text.name(meant) if meant in scene else plain(meant)

    speaker = context.speaker or scene.user
    person = scene[speaker] if speaker and speaker in scene else None
    spot = person.at if person else scene.user_at
    if person or spot:
        who, where = f" {name(person.id)}" if person else "", f" at {name(spot)}" if spot else ""
        yield f"The speaker is{who}{where}."
    else:
        yield f"The robot is at {name(scene.agent_at)}."
    if scene.holding:
        yield f"The robot holds {name(scene.holding)}."
    for phrase, meant in _taught(sentence, context).items():
        yield f'Here "{plain(phrase)}" means {name(meant)}.'
    for thing, home in islice(context.homes.items(), _MAX_TAUGHT):
        yield f"The place for {name(thing)} is {name(home)}."
    for line in context.earlier[-_MAX_EARLIER:]:
        yield f"Earlier, and dealt with: {_one_line(line)[:_MAX_EARLIER_LENGTH]}"
    if context.it:
        yield f'"It" is {name(context.it)}.'


def _taught(sentence: str, context: Context) -> dict[str, str]:
    """The site's own words. Where there are many, those that the sentence holds come first."""
    said = sentence.casefold()
    phrases = sorted(context.words, key=lambda phrase: phrase.casefold() not in said)
    return {phrase: context.words[phrase] for phrase in phrases[:_MAX_TAUGHT]}


def _found(words: str, scene: Scene) -> str:
    return f"Nearest to {plain(words)}:\n{MapText(scene).about(words, room=800)}"


def _grounded(written: WrittenReading, finder: CandidateFinder, may_correct: bool) -> Reading:
    """The reading in the scene's names. What the model could put right raises, if it still may."""
    scene = finder.scene
    draft, drafted_options = written.draft(), written.options()
    if written.unknown and may_correct:
        names = " ".join(written.unknown)
        raise InputError(
            f"The map has no {' or '.join(written.unknown)[: _MAX_FAULT // 2]}. Use its own name, "
            f"or quotes if it lacks the thing. The nearest:\n"
            f"{MapText(scene).about(names, room=_NEAR_MISSES)}"
        )
    if isinstance(draft, Prohibition):
        return draft  # The grammar of rules has resolved its names.
    if isinstance(draft, Doubt):
        options = [ground(option, finder) for option in drafted_options]
        offered = [option for option in options if isinstance(option, Request)]
        return _with_options(draft, offered, scene)
    reading = ground(draft, finder)
    off_the_map = written.quoted | set(written.unknown)
    if isinstance(reading, Doubt) and may_correct and not (reading.options or off_the_map):
        raise InputError(f"{reading.message} Correct the reply, or say that it is impossible.")
    if _has_a_stand_in(draft, reading, off_the_map, scene):
        return offer([reading], scene)
    return reading


def _with_options(doubt: Doubt, offered: list[Request], scene: Scene) -> Doubt:
    """The model's question with its options. A lone option is read back, for a yes or a no."""
    if not offered:
        return doubt
    question = offer(offered, scene, preface=doubt.message)
    return question if YES in question.options else replace(question, message=doubt.message)


def _has_a_stand_in(draft: Reading, reading: Reading, off_the_map: set[str], scene: Scene) -> bool:
    """Whether grounding took a mapped thing for one that the model says is not on the map."""
    for drafted, grounded in zip(requests_in(draft), requests_in(reading), strict=False):
        absent = {said for said in selectors(drafted.goal) if off_the_map.issuperset(said.names)}
        sought = {said for said in selectors(grounded.goal) if not matching(said, scene)}
        if len(sought) < len(absent):
            return True
    return False


def _one_line(text: str) -> str:
    return " ".join(text.split())
