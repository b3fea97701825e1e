"""Answers a request: with free text, with one of its choices, or with the odds of short answers."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain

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
        """Reply with one of the request's choices if it has any, and otherwise with free text."""
        prompt = self.template.prompt(request.messages_with_format())
        if request.choices and request.reasoned:
            return self._reason_and_choose(prompt, request.choices)
        if request.choices:
            return self._choose(prompt, request.choices)
        return self._write(prompt, request.max_tokens, request.stop)

    def probabilities(
        self, image: Image, questions: Sequence[str], options: Sequence[str]
    ) -> Answers:
        """Score the options for each question, by the logits of the token that tells them apart."""
        prompts = [self.template.prompt([Message("user", text, [image])]) for text in questions]
        lead, distinguishing = self._distinguishing_tokens(options, prompts[0])
        prompts = [prompt.followed_by(lead) for prompt in prompts]
        self._check_room(max(prompts, key=lambda prompt: len(prompt.tokens)), 1)
        logits = torch.stack([self.network.logits(prompt) for prompt in prompts])
        scores = torch.stack([logits[:, tokens].logsumexp(1) for tokens in distinguishing], dim=1)
        # The image is read once, however many questions there are.
        repeated = sum(
            len(prompt.image_prefix.tokens) for prompt in prompts[1:] if prompt.image_prefix
        )
        read = sum(len(prompt.tokens) for prompt in prompts) - repeated
        return Answers(scores.softmax(1).tolist(), read, len(prompts))

    def _distinguishing_tokens(
        self, options: Sequence[str], prompt: Prompt
    ) -> tuple[list[int], list[list[int]]]:
        """Find the tokens that start every option, and for each option those that can come next.

        An option may be written in lower case or with a capital.
        """
        spelt = [self.template.spell([text.lower(), text.capitalize()], prompt) for text in options]
        every = list(chain.from_iterable(spelt))
        shared = min(Prompt(every[0]).shared_with(Prompt(tokens[:-1])) for tokens in every)
        distinguishing = []
        for variants in spelt:
            distinguishing.append(sorted({tokens[shared] for tokens in variants}))
        all_tokens = list(chain.from_iterable(distinguishing))
        if len(set(all_tokens)) < len(all_tokens):
            raise ValueError(f"One token does not tell these options apart: {options}")
        return every[0][:shared], distinguishing

    def _write(self, prompt: Prompt, max_tokens: int, stops: Sequence[str]) -> Reply:
        """Write free text. A model that thinks gets more room, and its thoughts are not stopped."""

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
        without_end = [token for token in written if token not in self.end_tokens]
        text = before_stop(answer(without_end), stops).strip()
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
        candidates, depth = list(choice_of), 0
        while len(candidates) > 1:
            branches = defaultdict(list)
            for tokens in candidates:
                following = [tokens[depth]] if depth < len(tokens) else self.end_tokens
                for token in following:
                    branches[token].append(tokens)
            if len(branches) > 1:
                logits = self.network.logits(prompt.followed_by(candidates[0][:depth]))
                allowed = sorted(branches)
                candidates = branches[allowed[int(logits[allowed].argmax())]]
            else:
                [candidates] = branches.values()
            depth += 1
        return Reply(choice_of[candidates[0]], len(prompt.tokens), len(candidates[0]))

    def _room(self, prompt: Prompt) -> int:
        return self.context - len(prompt.tokens)

    def _check_room(self, prompt: Prompt, reply_tokens: int) -> None:
        if self._room(prompt) < reply_tokens:
            raise ContextOverflowError(
                f"A prompt of {len(prompt.tokens):,} tokens leaves no room for a reply: "
                f"{self.template.name} reads at most {self.context:,}."
            )


def is_stuck(reply: Sequence[int]) -> bool:
    """Whether a reply ends with one passage over and over, which greedy decoding seldom leaves."""
    for period in range(1, len(reply) // LOOP_ROUNDS + 1):
        span = max(LOOP_TOKENS, LOOP_ROUNDS * period)
        ending = range(-span, -period)
        if span <= len(reply) and all(reply[at] == reply[at + period] for at in ending):
            return True
    return False
