"""Counts the calls and tokens of one episode."""

from dataclasses import dataclass

from lookplangraph.models.base import Answers, Model, Reply, Request


@dataclass
class Usage:
    """Tokens are the language model's; the vision model's are kept apart."""

    lm_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    vlm_calls: int = 0
    vlm_tokens: int = 0
    cached_calls: int = 0

    def count_language(self, reply: Reply) -> None:
        self.lm_calls += 1
        self.prompt_tokens += reply.prompt_tokens
        self.completion_tokens += reply.completion_tokens
        self.cached_calls += reply.cached

    def count_vision(self, reply: Reply | Answers) -> None:
        self.vlm_calls += 1
        self.vlm_tokens += reply.prompt_tokens + reply.completion_tokens
        self.cached_calls += reply.cached

    def count_pass(self, tokens: int) -> None:
        """One picture or close-up through a network of the embedded vision."""
        self.vlm_calls += 1
        self.vlm_tokens += tokens


@dataclass
class MeteredModel:
    """A language model whose every call is counted."""

    model: Model
    usage: Usage

    @property
    def name(self) -> str:
        return self.model.name

    def complete(self, request: Request) -> Reply:
        reply = self.model.complete(request)
        self.usage.count_language(reply)
        return reply
