"""Scripts that stand in for a perfect language model, to show the most that a method could score.

A stand-in is given the goal, and after that only the requests that its method makes. It reads the
scene back out of each prompt, and plans on that with the goal planner's solver. So its score is a
ceiling, and never a model's result.

Unlike a model, it remembers earlier prompts, and it has no sense of where things are kept: it tries
the places that the instruction names, and then the rest in order.

`exploration.py` has what the stand-ins share. `for_baselines.py` and `for_paper.py` answer each
method in its own format.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from lookplangraph.bench.compare.standins.for_baselines import (
    LlmAsPlannerStandIn,
    LlmPlusPStandIn,
    ReActStandIn,
    SayPlanLiteStandIn,
    SayPlanStandIn,
)
from lookplangraph.bench.compare.standins.for_paper import PaperStandIn
from lookplangraph.errors import SetupError, require
from lookplangraph.models import DEFAULT_MODEL
from lookplangraph.models.base import Message, Reply, Request
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.graph import Scene

STAND_IN = "stand-in"
"""The spec that asks for a stand-in in place of a model."""
TOKENIZER = DEFAULT_MODEL.removeprefix("local:")
"""A stand-in's tokens are counted as the embedded language model would count them."""
_CHARACTERS_PER_TOKEN = 3

StandIn = Callable[[Request], str]
"""Writes the reply to each request of one episode."""
TokenCounter = Callable[[str], int]

STAND_INS: Mapping[str, Callable[[Goal], StandIn]] = {
    "llm-as-planner": LlmAsPlannerStandIn,
    "llm+p": LlmPlusPStandIn,
    "sayplan": SayPlanStandIn,
    "sayplan-lite": SayPlanLiteStandIn,
    "react": ReActStandIn,
    "lookplangraph": PaperStandIn,
}


def can_read(scene: Scene) -> bool:
    """Whether the stand-ins understand a scene. They know no doors, people or site's words."""
    return not (scene.doors or scene.people or scene.domain.site)


@dataclass
class StandInModel:
    """Presents a stand-in as a `Model`, which counts tokens and keeps to a reply's limit."""

    stand_in: StandIn
    count: TokenCounter
    name: str = STAND_IN

    def complete(self, request: Request) -> Reply:
        """Reply to a request. A reply that is too long comes back empty, marked as cut short."""
        text = self.stand_in(request)
        length = self.count(text) + 1
        return Reply(
            text if length <= request.max_tokens else "",
            prompt_tokens(request.messages, self.count),
            min(length, request.max_tokens),
            truncated=length > request.max_tokens,
        )


@cache
def exact_counter() -> TokenCounter:
    """Load a function that counts tokens with the real tokenizer, which may need a download."""
    tokenizers = require("tokenizers", "local")
    try:
        tokenizer = tokenizers.Tokenizer.from_pretrained(TOKENIZER)
    except Exception as error:
        raise SetupError(f"The tokenizer of {TOKENIZER} cannot be had: {error}") from error
    return lru_cache(maxsize=2048)(lambda text: len(tokenizer.encode(text)))


def rough_count(text: str) -> int:
    """Estimate the tokens of a text from its length, for a forecast that needs no download."""
    return len(text) // _CHARACTERS_PER_TOKEN


def prompt_tokens(messages: Sequence[Message], count: TokenCounter) -> int:
    """Count a prompt's tokens in the model's chat format, where each turn counts alone."""
    turns = [f"<|im_start|>{message.role}\n{message.text}<|im_end|>\n" for message in messages]
    return sum(map(count, [*turns, "<|im_start|>assistant\n"]))
