"""Words and a scene in; a goal, a question, a fact, a rule or a doubt out.

`read` is the one reading step, and `readings.py` lists what it returns. `reader/` is the embedded
reader, and `model_reader.py` a language model as one. Both write drafts, which `grounding/`
matches to the scene, with `matcher/` for the words that the map does not use. `stakes.py` then says
whether the result must be confirmed. See docs/requests.md.
"""

from collections.abc import Callable, Sequence

from lookplangraph.language.confirming import DECLINED
from lookplangraph.language.matcher import describe, match, similarities
from lookplangraph.language.model_reader import ModelReader
from lookplangraph.language.reader import EmbeddedReader, mark_up
from lookplangraph.language.readings import (
    NO_CONTEXT,
    Conditional,
    Context,
    Doubt,
    Inquiry,
    NotUnderstoodError,
    Prohibition,
    Reader,
    Reading,
    Request,
    Statement,
    Undo,
)
from lookplangraph.language.stakes import vetted
from lookplangraph.models.base import Model
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.graph import Scene

__all__ = ["Ask", "Context", "NotUnderstoodError", "prepare", "read", "similarities", "understand"]

Ask = Callable[[str, Sequence[str]], str | None]
"""Puts a question to the user, and returns the option that they chose, if any."""


def read(
    sentence: str,
    scene: Scene,
    model: Model | None = None,
    *,
    context: Context = NO_CONTEXT,
    ask: Ask | None = None,
    partial: bool = False,
) -> Reading:
    """What a sentence amounts to. A doubt is put to the user for as long as they answer.

    Where the robot can do only part of a request, it offers that part. `partial` accepts unasked.
    """
    if not any(character.isalnum() for character in sentence):
        return Doubt("The instruction has no words.")
    reader: Reader = EmbeddedReader() if model is None else ModelReader(model)
    reading = reader.read(sentence, scene, context)
    reading = vetted(reading, scene, can_ask=ask is not None, partial=partial)
    while ask and isinstance(reading, Doubt) and reading.settle:
        answer = ask(reading.message, reading.options)
        if answer is not None:
            reading = reading.settle(answer) if answer in reading.options else DECLINED
        elif reading.either:
            reading = reading.either()
        else:
            break
    return reading


def prepare(scene: Scene) -> None:
    """Download and prepare the embedded reader's models, and index a map, ahead of any request."""
    mark_up("ready", scene)
    match(("ready",), [describe(node, scene) for node in scene])


def understand(
    instruction: str,
    scene: Scene,
    model: Model | None = None,
    *,
    it: str | None = None,
    ask: Ask | None = None,
) -> Goal:
    """The goal that an instruction sets, in the scene's names. Threads may call it at once.

    Without a `model`, the embedded reader reads it. `it` is the id or class that a bare "it"
    means. `ask(question, options)` is called in doubt. Whatever one goal cannot say is refused.
    """
    reading = read(instruction, scene, model, context=Context(it), ask=ask)
    if isinstance(reading, Doubt):
        options = f" ({'; '.join(reading.options)})" if reading.options else ""
        raise NotUnderstoodError(reading.message + options, reading.impossible)
    if not isinstance(reading, Request):
        kind = _KINDS.get(type(reading), "nothing to do")
        raise NotUnderstoodError(f"That is {kind}, which no goal can say. Agent.run takes it.")
    if any(not ban.sparing for ban in reading.bans):
        raise NotUnderstoodError(
            "That forbids something too, which no goal can say. Agent.run takes it."
        )
    return reading.goal


_KINDS = {
    Conditional: "a request on a condition",
    Inquiry: "a question",
    Statement: "a statement",
    Prohibition: "a prohibition",
    Undo: "about the last task",
}
