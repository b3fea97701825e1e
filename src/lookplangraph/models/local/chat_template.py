"""Turns messages into tokens with the model's own chat template."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from jinja2 import TemplateError
from PIL.Image import Image

from lookplangraph.errors import SetupError
from lookplangraph.formats.pictures import image_digest
from lookplangraph.models.base import END_THINK, THINK, Message

_CUT = "\ue000cut\ue000"
"""Marks the end of the last image in a rendered chat."""
_ZERO_WIDTH_SPACE = "\u200b"


@dataclass(frozen=True)
class ImagePrefix:
    """The start of a prompt, up to the end of its last image. It is read in one piece."""

    key: tuple[str, ...]
    tokens: list[int]
    inputs: Mapping[str, Any]


@dataclass(frozen=True)
class Prompt:
    """A conversation as tokens, ready for the network to continue."""

    tokens: list[int]
    image_prefix: ImagePrefix | None = None
    reply_lead: str = ""
    """What the template puts between the prompt and a reply's first word."""

    def followed_by(self, tokens: Sequence[int]) -> "Prompt":
        """The same prompt with more tokens at its end."""
        return replace(self, tokens=[*self.tokens, *tokens])

    def shared_with(self, other: "Prompt") -> int:
        """Count the leading tokens that two prompts share.

        Every image has the same placeholder tokens, so prompts with different images share none.
        """
        if self._images_key() != other._images_key():
            return 0
        for index, (mine, theirs) in enumerate(zip(self.tokens, other.tokens, strict=False)):
            if mine != theirs:
                return index
        return min(len(self.tokens), len(other.tokens))

    def _images_key(self) -> tuple[str, ...] | None:
        return self.image_prefix.key if self.image_prefix else None


class ChatTemplate:
    """Turns messages into tokens, in the form that a model was trained on."""

    def __init__(self, name: str, processor: Any) -> None:
        self.name = name
        self.tokenizer = getattr(processor, "tokenizer", processor)
        self._processor = processor
        self._sees = hasattr(processor, "image_processor")
        if self._sees and hasattr(processor.image_processor, "do_image_splitting"):
            processor.image_processor.do_image_splitting = False  # It is up to 17 times the work.
        specials = set(self.tokenizer.all_special_tokens)
        for token in self.tokenizer.added_tokens_decoder.values():
            if token.special:
                specials.add(token.content)
        starts = (f"{re.escape(word[0])}(?={re.escape(word[1:])})" for word in specials if word)
        self._special_start = re.compile("|".join(starts) or "(?!)")
        """Matches the first character of each special token."""
        self._controls = set(self.tokenizer.convert_tokens_to_ids([*specials - {THINK, END_THINK}]))
        self._last_image_prefix: ImagePrefix | None = None
        self._has_system_role = self._shows_system_text()

    def prompt(self, messages: Sequence[Message]) -> Prompt:
        """Render a conversation, up to the point where the model's reply begins."""
        images = [image for message in messages for image in message.images]
        if images and not self._sees:
            raise SetupError(f"The model {self.name} reads text only, and cannot look at pictures.")
        messages = [replace(message, text=self._as_text(message.text)) for message in messages]
        if not self._has_system_role:
            messages = _without_system_role(messages)
        if images:
            last = max(index for index, message in enumerate(messages) if message.images)
            messages[last] = replace(messages[last], text=_CUT + messages[last].text)
        try:
            head, _, tail = self._render(messages).rpartition(_CUT)
        except TemplateError as error:
            raise SetupError(f"The chat template of {self.name} refuses a chat: {error}") from None
        if tail.rstrip().endswith(THINK):  # The template has no other way to turn thinking off.
            tail += f"\n{END_THINK}\n\n"
        lead = " " if tail.endswith(":") else ""
        [tokens] = self.encode([tail])
        if not images:
            return Prompt(tokens, reply_lead=lead)
        prefix = self._image_prefix(head, images)
        return Prompt(prefix.tokens + tokens, prefix, lead)

    def spell(self, replies: Sequence[str], prompt: Prompt) -> list[list[int]]:
        """The tokens with which the model would write each of the replies."""
        return self.encode([prompt.reply_lead + self._as_text(reply) for reply in replies])

    def continued(self, prompt: Prompt, start: str) -> Prompt:
        """The prompt, with the start of the reply already written."""
        [tokens] = self.spell([start], prompt)
        return replace(prompt.followed_by(tokens), reply_lead="")

    def encode(self, texts: list[str]) -> list[list[int]]:
        """Tokenise each text, without adding special tokens."""
        return list(self.tokenizer(texts, add_special_tokens=False)["input_ids"])

    def decode(self, tokens: Sequence[int]) -> str:
        """Turn tokens into text. Control tokens are left out, but for the tags around thoughts."""
        shown = [token for token in tokens if token not in self._controls]
        return str(self.tokenizer.decode(shown))

    def _as_text(self, text: str) -> str:
        """Break up whatever would be read as a control token, such as the end of a turn."""
        text = text.encode(errors="replace").decode().replace(_CUT[0], "?")
        return self._special_start.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)

    def _render(self, messages: Sequence[Message]) -> str:
        chat = [{"role": message.role, "content": self._content(message)} for message in messages]
        text: str = self._processor.apply_chat_template(
            chat, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return text

    def _content(self, message: Message) -> str | list[dict[str, str]]:
        if not self._sees:
            return message.text
        images = [{"type": "image"} for _ in message.images]
        return [*images, {"type": "text", "text": message.text}]

    def _shows_system_text(self) -> bool:
        try:
            return _CUT in self._render([Message("system", _CUT), Message("user", "Hello")])
        except TemplateError:
            return False

    def _image_prefix(self, text: str, images: Sequence[Image]) -> ImagePrefix:
        key = (text, *map(image_digest, images))
        if self._last_image_prefix is None or self._last_image_prefix.key != key:
            inputs = self._processor(
                text=[text],
                images=[[image.convert("RGB") for image in images]],
                add_special_tokens=False,
                return_tensors="pt",
            )
            inputs.pop("attention_mask", None)
            self._last_image_prefix = ImagePrefix(key, inputs.pop("input_ids")[0].tolist(), inputs)
        return self._last_image_prefix


def _without_system_role(messages: Sequence[Message]) -> list[Message]:
    """The same chat, with the system's words at the start of its first turn."""
    system = [message.text for message in messages if message.role == "system"]
    turns = [message for message in messages if message.role != "system"]
    first, *rest = turns or [Message("user", "")]
    return [replace(first, text="\n\n".join([*system, first.text])), *rest]
