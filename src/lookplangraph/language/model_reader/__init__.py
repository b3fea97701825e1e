"""Has a language model read a sentence. Start at `read_with_model`.

`prompt.py` shows the model the map and the sentence, and `reply.py` parses what it writes. The
model may ask to see more of a large map, and it is told once what was wrong with a reply.
"""

from dataclasses import replace

from lookplangraph.errors import InputError
from lookplangraph.language.confirmation import YES, offer
from lookplangraph.language.grounding import ground
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.model_reader.map_text import MapText, plain
from lookplangraph.language.model_reader.prompt import first_messages, one_line
from lookplangraph.language.model_reader.reply import WrittenReading
from lookplangraph.language.readings import (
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

MAX_LOOK_UPS = 3
MAX_CORRECTIONS = 1
_MAX_REPLY_TOKENS = 600
_MAX_REPLY_LENGTH = 4 * _MAX_REPLY_TOKENS
# The most characters that are sent back to the model.
_MAX_FAULT = 400
_MAX_NEAR_MISSES = 300
_MAX_LOOK_UP = 800


def read_with_model(sentence: str, scene: Scene, context: Context, model: Model) -> Reading:
    """The grounded reading, usually from one call. No usable reply leaves a doubt."""
    messages = first_messages(sentence, scene, context)
    look_ups = corrections = 0
    while True:
        reply = model.complete(base.Request(tuple(messages), max_tokens=_MAX_REPLY_TOKENS))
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
            feedback = "\n".join(_look_up(words, scene) for words in written.sought)
        except InputError as error:
            feedback = str(error)[: _MAX_FAULT + _MAX_NEAR_MISSES]
            if not may_correct:
                fault = one_line(feedback)
                return Doubt(f"The model {model.name} did not reply with a goal. {fault}")
            corrections += 1
        messages.append(Message("assistant", reply.text[:_MAX_REPLY_LENGTH]))
        messages.append(Message("user", f"{feedback}\nReply again to: {one_line(sentence)}"))


def _look_up(words: str, scene: Scene) -> str:
    return f"Nearest to {plain(words)}:\n{MapText(scene).about(words, _MAX_LOOK_UP)}"


def _grounded(written: WrittenReading, finder: CandidateFinder, may_correct: bool) -> Reading:
    """The reading in the scene's names.

    While the model `may_correct` itself, a fault that it could put right raises an `InputError`.
    """
    scene = finder.scene
    draft, drafted_options = written.draft(), written.options()
    if written.unknown and may_correct:
        unknown = " or ".join(written.unknown)[: _MAX_FAULT // 2]
        nearest = MapText(scene).about(" ".join(written.unknown), _MAX_NEAR_MISSES)
        raise InputError(
            f"The map has no {unknown}. Use its own name, or quotes if it lacks the thing. "
            f"The nearest:\n{nearest}"
        )
    if isinstance(draft, Prohibition):
        return draft  # The grammar of rules has resolved its names.
    if isinstance(draft, Doubt):
        options = [ground(option, finder) for option in drafted_options]
        return _with_options(draft, [each for each in options if isinstance(each, Request)], scene)
    reading = ground(draft, finder)
    off_the_map = written.quoted | set(written.unknown)
    if may_correct and not off_the_map and isinstance(reading, Doubt) and not reading.options:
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
