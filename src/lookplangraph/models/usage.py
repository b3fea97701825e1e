"""Counts the calls and tokens of one episode."""

from dataclasses import dataclass

from lookplangraph.models.base import Answers, Reply


@dataclass
class Usage:
    """The calls and tokens that an episode has used. The vision model's are counted apart."""

    lm_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    vlm_calls: int = 0
    vlm_tokens: int = 0
    cached_calls: int = 0

    def count_language(self, reply: Reply) -> None:
        """Count one call to the language model."""
        self.lm_calls += 1
        self.prompt_tokens += reply.prompt_tokens
        self.completion_tokens += reply.completion_tokens
        self.cached_calls += reply.cached

    def count_vision(self, reply: Reply | Answers) -> None:
        """Count one call to a vision-language model."""
        self.vlm_calls += 1
        self.vlm_tokens += reply.prompt_tokens + reply.completion_tokens
        self.cached_calls += reply.cached

    def count_pass(self, tokens: int) -> None:
        """Count one pass of a picture or a close-up through a network of the embedded vision."""
        self.vlm_calls += 1
        self.vlm_tokens += tokens
