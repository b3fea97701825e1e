"""Counts a stand-in's tokens as the embedded language model would."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from lookplangraph.errors import SetupError, require
from lookplangraph.models import DEFAULT_MODEL
from lookplangraph.models.base import Message

Counter = Callable[[str], int]

TOKENIZER = DEFAULT_MODEL.removeprefix("local:")
_CHARACTERS_PER_TOKEN = 3


@cache
def exact_counter() -> Counter:
    tokenizers = require("tokenizers", "local")
    try:
        tokenizer = tokenizers.Tokenizer.from_pretrained(TOKENIZER)
    except Exception as error:
        raise SetupError(f"The tokenizer of {TOKENIZER} cannot be had: {error}") from error
    return lru_cache(maxsize=2048)(lambda text: len(tokenizer.encode(text)))


def rough_count(text: str) -> int:
    """For a forecast, which should need no download."""
    return len(text) // _CHARACTERS_PER_TOKEN


def prompt_tokens(messages: Sequence[Message], count: Counter) -> int:
    """The length in that model's chat format, whose markers let each turn be counted alone."""
    turns = [f"<|im_start|>{message.role}\n{message.text}<|im_end|>\n" for message in messages]
    return sum(map(count, [*turns, "<|im_start|>assistant\n"]))
