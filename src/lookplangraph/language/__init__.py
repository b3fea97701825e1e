"""Turns what someone said into a reading: a request, a question, a fact, a rule or a doubt.

Start at `read`. `readings.py` lists what it can return. A sentence passes through three steps:

1. A reader writes a *draft*, which is a reading in the speaker's own words (`drafts.py`). The
   embedded reader is in `reader/`, and `model_reader/` has a language model do the same job.
2. `grounding/` matches the draft's names to the nodes of the scene. It asks `matcher/` about the
   words that the map does not use.
3. `confirmation.py` decides whether the user must confirm the result.

Sentences of a fixed form need none of this, and are read by `patterns.py`. See docs/requests.md.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lookplangraph.language.confirmation import DECLINED, with_confirmation
from lookplangraph.language.lexicon import may_be_an_emergency
from lookplangraph.language.matcher import describe, match
from lookplangraph.language.model_reader import read_with_model
from lookplangraph.language.reader import mark_up, read_embedded
from lookplangraph.language.readings import (
    NO_CONTEXT,
    Conditional,
    Context,
    Doubt,
    Inquiry,
    NotUnderstoodError,
    Prohibition,
    Reading,
    Remark,
    Request,
    Statement,
    Undo,
)
from lookplangraph.models.base import Model
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.graph import Scene

__all__ = ["Ask", "Context", "NotUnderstoodError", "prepare", "read", "understand"]

Ask = Callable[[str, Sequence[str]], str | None]
"""Puts a question to the user, and returns the option that they chose, if any."""

_NO_HELP = "I cannot call for help. If you need it, use your call bell or the emergency number."
_KINDS = {
    Conditional: "a request on a condition",
    Inquiry: "a question",
    Statement: "a statement",
    Prohibition: "a prohibition",
    Undo: "about the last task",
}
"""How `understand` describes the readings that are no goal."""


def read(
    sentence: str,
    scene: Scene,
    model: Model | None = None,
    *,
    context: Context = NO_CONTEXT,
    ask: Ask | None = None,
    partial: bool = False,
) -> Reading:
    """What a sentence amounts to. `ask` puts each doubt to the user, for as long as they answer.

    Where the robot can do only part of a request, it offers that part. With `partial`, that part
    is accepted without a question. Threads may call this at once.
    """
    if not any(character.isalnum() for character in sentence):
        return Doubt("The instruction has no words.")
    if model is None:
        reading = read_embedded(sentence, scene, context)
    else:
        reading = read_with_model(sentence, scene, context, model)
    reading = with_confirmation(reading, scene, can_ask=ask is not None, partial=partial)
    if isinstance(reading, Doubt | Remark) and may_be_an_emergency(sentence):
        reading = replace(reading, message=f"{_NO_HELP} {reading.message}")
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
