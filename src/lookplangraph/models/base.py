"""What every language or vision model offers, wherever it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from PIL.Image import Image


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str
    images: Sequence[Image] = ()


@dataclass(frozen=True)
class Request:
    """One call. Constraints hold only where the model allows them, so validate the reply."""

    messages: Sequence[Message]
    max_tokens: int = 256
    choices: Sequence[str] = ()
    """The reply's text should be exactly one of these."""
    schema: Mapping[str, Any] | None = None
    """The reply's text should be JSON of this schema."""
    stop: Sequence[str] = ()


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached: bool = False
    truncated: bool = False
    """The reply was still unfinished at the token limit."""


class Model(Protocol):
    """A chat model. Several threads may call it at once."""

    @property
    def name(self) -> str: ...

    def complete(self, request: Request) -> Reply: ...
