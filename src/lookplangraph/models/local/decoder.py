"""Answers a request: with free text, with one of its choices, or with the odds of short answers."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import torch
from PIL.Image import Image

from lookplangraph.errors import ContextOverflowError
from lookplangraph.models.base import (
    THINK,
    THINKING_TOKENS,
    Answers,
    Message,
    Reply,
    Request,
    before_stop,
    without_thoughts,
)
from lookplangraph.models.local.chat_template import ChatTemplate, Prompt
from lookplangraph.models.local.network import Network

LOOP_TOKENS, LOOP_ROUNDS = 128, 4
"""A reply is stuck once this many tokens are one passage, this many times. No list is so alike."""
REASON_TOKENS = 48
"""Room for two sentences. A small model may never end its reason."""


@dataclass
class Decoder:
    """Writes a local model's replies by greedy decoding."""

    template: ChatTemplate
    network: Network
    end_tokens: Collection[int]
    context: int

    def complete(self, request: Request) -> Reply:
        prompt = self.template.prompt(request.messages_with_format())
        if request.choices and request.reasoned:
            return self._reason_and_choose(prompt, request.choices)
        if request.choices:
            return self._choose(prompt, request.choices)
        return self._write(prompt, request.max_tokens, request.stop)

    def probabilities(
        self, image: Image, questions: Sequence[str], options: Sequence[str]
    ) -> Answers:
        prompts = [self.template.prompt([Message("user", text, [image])]) for text in questions]
        lead, telling = self._telling_tokens(options, prompts[0])
        prompts = [prompt.followed_by(lead) for prompt in prompts]
        self._check_room(max(prompts, key=lambda prompt: len(prompt.tokens)), 1)
        logits = torch.stack([self.network.logits(prompt) for prompt in prompts])
        scores = torch.stack([logits[:, tokens].logsumexp(1) for tokens in telling], dim=1)
        repeated = sum(len(prompt.visual.tokens) for prompt in prompts[1:] if prompt.visual)
        read = sum(len(prompt.tokens) for prompt in prompts) - repeated
        return Answers(scores.softmax(1).tolist(), read, len(prompts))

    def _telling_tokens(
        self, options: Sequence[str], prompt: Prompt
    ) -> tuple[list[int], list[list[int]]]:
        """The tokens that start every option, then those that mark each, in either case."""
        spelt = [self.template.spell([o.lower(), o.capitalize()], prompt) for o in options]
        every = [tokens for variants in spelt for tokens in variants]
        shared = min(Prompt(every[0]).shared_with(Prompt(tokens[:-1])) for tokens in every)
        telling = [sorted({tokens[shared] for tokens in variants}) for variants in spelt]
        if len(set().union(*telling)) < sum(map(len, telling)):
            raise ValueError(f"One token does not tell these options apart: {options}")
        return every[0][:shared], telling

    def _write(self, prompt: Prompt, max_tokens: int, stops: Sequence[str]) -> Reply:
        """A model that thinks gets more room, and no stop applies to its thoughts."""

        def answer(written: list[int]) -> str:
            return without_thoughts(self.template.decode(written)).lstrip()

        def is_finished(written: list[int]) -> bool:
            text = answer(written)
            return written[-1] in self.end_tokens or before_stop(text, stops) != text

        def is_over(written: list[int]) -> bool:
            is_full = len(written) >= max_tokens and THINK not in self.template.decode(written)
            return is_full or is_finished(written) or is_stuck(written)

        self._check_room(prompt, 1)
        limit = min(max_tokens + THINKING_TOKENS, self._room(prompt))
        written = self.network.write(prompt, limit, is_over)
        text = before_stop(answer([t for t in written if t not in self.end_tokens]), stops).strip()
        return Reply(text, len(prompt.tokens), len(written), truncated=not is_finished(written))

    def _reason_and_choose(self, prompt: Prompt, choices: Sequence[str]) -> Reply:
        """We write the JSON. The model fills in a reason, and then picks one of the choices."""
        opening = '{"reason": "'
        opened = self.template.continued(prompt, opening)
        reason = self._write(opened, REASON_TOKENS, ['"', "\n"]).text
        start = json.dumps({"reason": reason}, ensure_ascii=False)[:-1] + ', "action": "'
        endings = [json.dumps(choice, ensure_ascii=False)[1:] + "}" for choice in choices]
        ending = self._choose(self.template.continued(prompt, start), endings)
        written = ending.prompt_tokens + ending.completion_tokens - len(prompt.tokens)
        return Reply(start + ending.text, len(prompt.tokens), written)

    def _choose(self, prompt: Prompt, choices: Sequence[str]) -> Reply:
        """Walk down the trie of the choices' tokens, asking the model only where it forks."""
        spellings = map(tuple, self.template.spell(choices, prompt))
        choice_of = dict(zip(spellings, choices, strict=True))
        self._check_room(prompt, max(map(len, choice_of)))
        left, depth = list(choice_of), 0
        while len(left) > 1:
            branches = defaultdict(list)
            for tokens in left:
                for token in tokens[depth : depth + 1] or self.end_tokens:
                    branches[token].append(tokens)
            if len(branches) > 1:
                logits = self.network.logits(prompt.followed_by(left[0][:depth]))
                allowed = sorted(branches)
                left = branches[allowed[int(logits[allowed].argmax())]]
            else:
                [left] = branches.values()
            depth += 1
        return Reply(choice_of[left[0]], len(prompt.tokens), len(left[0]))

    def _room(self, prompt: Prompt) -> int:
        return self.context - len(prompt.tokens)

    def _check_room(self, prompt: Prompt, reply_tokens: int) -> None:
        if self._room(prompt) < reply_tokens:
            raise ContextOverflowError(
                f"A prompt of {len(prompt.tokens):,} tokens leaves no room for a reply: "
                f"{self.template.name} reads at most {self.context:,}."
            )


def is_stuck(reply: Sequence[int]) -> bool:
    """Whether it ends with one passage over and over. Greedy decoding seldom leaves such a loop."""
    for period in range(1, len(reply) // LOOP_ROUNDS + 1):
        span = max(LOOP_TOKENS, LOOP_ROUNDS * period)
        ending = range(-span, -period)
        if span <= len(reply) and all(reply[at] == reply[at + period] for at in ending):
            return True
    return False
