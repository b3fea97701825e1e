"""How messages, images and choices are written for a server, and read back."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lookplangraph.formats.pictures import as_base64
from lookplangraph.models.base import Message, Request

MOST_CHOICES = 1000
"""OpenAI's limit on the enum values of a strict schema."""
FEW_CHOICES, MOST_CHARACTERS = 250, 15_000
"""OpenAI also limits the total length of an enum that has more than a few values."""
LISTED_CHOICES = 20
"""More choices are not written into the prompt, since they would cost more than the rest of it."""
LONGEST_IMAGE_SIDE, JPEG_QUALITY = 1536, 92

_REASONED_SCHEMA = {
    "type": "object",
    "properties": {"reason": {"type": "string"}, "action": {"type": "string"}},
    "required": ["reason", "action"],
    "additionalProperties": False,
}
"""It lists no actions, since a schema that changes from call to call defeats a prompt cache."""


def constrain(request: Request) -> tuple[list[Message], Mapping[str, Any] | None]:
    """The messages with the reply's format described, and the schema that enforces it."""
    if request.reasoned:
        return list(request.messages), _REASONED_SCHEMA
    choices = list(dict.fromkeys(request.choices))
    if not choices or not _fit_an_enum(choices):
        return request.messages_with_format(), request.schema
    instruction = 'Reply with JSON alone, in the form {"choice": "YOUR ANSWER"}.'
    if len(choices) <= LISTED_CHOICES:
        instruction += f" The answer is one of: {json.dumps(choices, ensure_ascii=False)}"
    schema = {
        "type": "object",
        "properties": {"choice": {"type": "string", "enum": choices}},
        "required": ["choice"],
        "additionalProperties": False,
    }
    *earlier, last = request.messages
    return [*earlier, replace(last, text=f"{last.text}\n\n{instruction}")], schema


def _fit_an_enum(choices: Sequence[str]) -> bool:
    is_short = len(choices) <= FEW_CHOICES or sum(map(len, choices)) <= MOST_CHARACTERS
    return is_short and len(choices) <= MOST_CHOICES


def unwrap_choice(text: str) -> str:
    """Extract the choice from its JSON, even amid prose. Any other text is left as it is."""
    if found := re.search(r'"choice"\s*:\s*("(?:[^"\\]|\\.)*")', text):
        with suppress(ValueError):
            return str(json.loads(found[1]))
    return text


def encode(message: Message) -> dict[str, Any]:
    """A message in the form of OpenAI's chat API."""
    text = message.text.encode(errors="replace").decode()
    if not message.images:
        return {"role": message.role, "content": text}
    files = [as_base64(image, "JPEG", JPEG_QUALITY, LONGEST_IMAGE_SIDE) for image in message.images]
    urls = [f"data:image/jpeg;base64,{file}" for file in files]
    images = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return {"role": message.role, "content": [*images, {"type": "text", "text": text}]}


def estimate_tokens(texts: Sequence[str]) -> int:
    """Count words, numbers and runs of punctuation, which is a little under any tokenizer."""
    return sum(len(re.findall(r"[^\W\d_]+|\d{1,3}|(?:[^\w\s]|_)+", text)) for text in texts)
