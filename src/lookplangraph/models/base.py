"""The interface of every language or vision model, and helpers that they share."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol, runtime_checkable

from PIL.Image import Image

from lookplangraph.errors import InputError

YES_OR_NO = ("Yes", "No")
THINK, END_THINK = "<think>", "</think>"
THINKING_TOKENS = 4096
"""The extra tokens that a reasoning model gets for its thoughts."""


@dataclass(frozen=True)
class Message:
    """One turn of a conversation with a model."""

    role: Literal["system", "user", "assistant"]
    text: str
    images: Sequence[Image] = ()


@dataclass(frozen=True)
class Request:
    """One call to a model. Not every model can enforce the constraints, so check the reply."""

    messages: Sequence[Message]
    max_tokens: int = 256
    choices: Sequence[str] = ()
    """The reply's text should be exactly one of these."""
    schema: Mapping[str, Any] | None = None
    """The reply's text should be JSON of this schema."""
    stop: Sequence[str] = ()
    reasoned: bool = False
    """With `choices`: the reply may instead be JSON with a `reason`, then one as its `action`."""

    def messages_with_format(self) -> list[Message]:
        """The messages with the schema written into them, since no server shows it to its model.

        It goes before any worked examples. A small model that reads it after them writes it back.
        """
        messages = list(self.messages)
        if self.schema is None:
            return messages
        has_examples = any(message.role == "assistant" for message in messages)
        index = 0 if has_examples and messages[0].role == "system" else -1
        schema = json.dumps(self.schema, ensure_ascii=False)
        instruction = f"Reply with JSON alone, of this schema: {schema}"
        messages[index] = replace(messages[index], text=f"{messages[index].text}\n\n{instruction}")
        return messages


@dataclass(frozen=True)
class Reply:
    """What a model wrote, and the tokens that it took."""

    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached: bool = False
    truncated: bool = False
    """The reply was still unfinished at the token limit, or a local model was stuck in a loop."""
    filtered: bool = field(default=False, compare=False)
    """A server's content filter withheld the reply, which is then empty. It is never cached."""

    def __post_init__(self) -> None:
        """Remove a reasoning model's thoughts, whichever model or cache the reply comes from."""
        object.__setattr__(self, "text", without_thoughts(self.text))


class Model(Protocol):
    """A chat model. Several threads may call it at once."""

    @property
    def name(self) -> str:
        """Its spec, such as `openai:NAME`."""

    def complete(self, request: Request) -> Reply:
        """The model's reply to one request."""


@dataclass(frozen=True)
class Answers:
    """How likely a model finds each answer to some questions about one image."""

    shares: Sequence[Sequence[float]]
    """For each question, the probability of each option. A row sums to one."""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached: bool = False

    @property
    def yes(self) -> list[float]:
        """For each question, the probability of the first option."""
        return [row[0] for row in self.shares]


@runtime_checkable
class ScoringModel(Model, Protocol):
    """A model that can give the probability of each possible answer, as a `local:` model can."""

    def probabilities(
        self, image: Image, questions: Sequence[str], options: Sequence[str] = YES_OR_NO
    ) -> Answers:
        """Ask questions about one image, each as if it were the only one.

        The options are short answers that one token tells apart, such as digits.
        """
        ...


def without_thoughts(text: str) -> str:
    """What follows a reasoning model's thoughts.

    The opening tag is missing if the chat template wrote it, and the closing one if cut short.
    """
    answer = text.rpartition(END_THINK)[2].partition(THINK)[0]
    return text if answer == text else answer.strip()


def before_stop(text: str, stops: Sequence[str]) -> str:
    """The text up to the first of the stop strings."""
    end = len(text)
    for stop in stops:
        if stop and stop in text:
            end = min(end, text.index(stop))
    return text[:end]


def positive_setting(variable: str, default: float, unit: str) -> float:
    """Read a number above zero from an environment variable, if that is set."""
    given = os.environ.get(variable) or default
    with suppress(ValueError):
        if 0 < float(given) < math.inf:
            return float(given)
    raise InputError(f"{variable} is {given!r}; it must be a number of {unit}, above zero.")


def json_object(text: str) -> dict[str, Any]:
    """The first JSON object in a reply, whatever surrounds it. Its error is for the model."""
    try:
        fields: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError):
        raise InputError("Reply with one JSON object, as in the example.") from None
    return fields
