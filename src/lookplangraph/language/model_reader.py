"""A language model as the reader: one call, and one more if its reply cannot be read."""

from dataclasses import replace
from functools import cache
from importlib.resources import files

from lookplangraph.errors import InputError
from lookplangraph.language.confirming import offer
from lookplangraph.language.grounding import ground
from lookplangraph.language.grounding.choosing import Chooser
from lookplangraph.language.model_reply import Reply
from lookplangraph.language.readings import Context, Doubt, Reading, Request
from lookplangraph.language.scene_slice import scene_slice
from lookplangraph.models import base
from lookplangraph.models.base import Message, Model
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug

_MAX_REPLY_TOKENS = 160


class ModelReader:
    def __init__(self, model: Model) -> None:
        self._model = model

    def read(self, sentence: str, scene: Scene, context: Context) -> Reading:
        messages = first_messages(sentence, scene, context.it)
        for _ in range(2):
            reply = self._model.complete(
                base.Request(tuple(messages), max_tokens=_MAX_REPLY_TOKENS)
            )
            try:
                if reply.truncated:
                    raise InputError("It is too long.")
                return _grounded(Reply(reply.text, scene), Chooser(scene, context))
            except InputError as error:
                fault = " ".join(str(error).split())[:200]
            messages.append(Message("assistant", reply.text[:300]))
            messages.append(Message("user", f"{fault} Write the goal again, alone."))
        return Doubt(f"The model {self._model.name} did not reply with a goal. {fault}")


def first_messages(sentence: str, scene: Scene, it: str | None = None) -> list[Message]:
    context = scene_slice(sentence, scene) + (f'; "it" is {slug(it)}' if it else "")
    return [*opening(), Message("user", f"(Map: {context})\n{' '.join(sentence.split())}")]


def _grounded(reply: Reply, chooser: Chooser) -> Reading:
    reading = ground(reply.draft(), chooser)
    options = [ground(option, chooser) for option in reply.options()]
    if isinstance(reading, Doubt) and (offered := [o for o in options if isinstance(o, Request)]):
        return replace(offer(offered), message=reading.message)
    return reading


@cache
def opening() -> tuple[Message, ...]:
    """The rules, then the examples, each of which begins with `>`."""
    rules, *examples = (files(__package__) / "prompt.txt").read_text("utf-8").split("\n> ")
    messages = [Message("system", rules)]
    for example in examples:
        said, reply = (line.replace("\\n", "\n") for line in example.strip().split("\n"))
        messages += [Message("user", said), Message("assistant", reply)]
    return tuple(messages)
