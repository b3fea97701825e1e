"""Greedy decoding: free text, one of a list of choices, or the odds of a few short answers."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

import torch
from PIL.Image import Image

from lookplangraph.errors import ContextOverflowError
from lookplangraph.models.base import Answers, Message, Reply, Request, before_stop
from lookplangraph.models.local.engine import Engine
from lookplangraph.models.local.prompts import Prompt, Prompter
from lookplangraph.models.local.repeats import Drafter, is_stuck


@dataclass
class Decoder:
    prompter: Prompter
    engine: Engine
    end_tokens: Collection[int]
    context: int
    drafter: Drafter = field(default_factory=Drafter)

    def complete(self, request: Request) -> Reply:
        prompt = self.prompter.prompt(request.messages_with_format())
        with self.engine.turn():
            if request.choices:
                return self._choose(prompt, request.choices)
            return self._write(prompt, request)

    def probabilities(
        self, image: Image, questions: Sequence[str], options: Sequence[str]
    ) -> Answers:
        prompts = [self.prompter.prompt([Message("user", text, [image])]) for text in questions]
        lead, telling = self._telling_tokens(options, prompts[0])
        prompts = [prompt.followed_by(lead) for prompt in prompts]
        self._check_room(max(prompts, key=lambda prompt: len(prompt.tokens)), 1)
        with self.engine.turn():
            logits = torch.stack(self.engine.logits(prompts))
        scores = torch.stack([logits[:, tokens].logsumexp(1) for tokens in telling], dim=1)
        repeated = sum(len(prompt.visual.tokens) for prompt in prompts[1:] if prompt.visual)
        read = sum(len(prompt.tokens) for prompt in prompts) - repeated
        return Answers(scores.softmax(1).tolist(), read, len(prompts))

    def _telling_tokens(
        self, options: Sequence[str], prompt: Prompt
    ) -> tuple[list[int], list[list[int]]]:
        """The tokens that start every option, then those that mark each, in either case."""
        spelt = [self.prompter.spell([o.lower(), o.capitalize()], prompt) for o in options]
        every = [tokens for variants in spelt for tokens in variants]
        lead = every[0][: min(Prompt(every[0]).shared_with(Prompt(t[:-1])) for t in every)]
        telling = [sorted({tokens[len(lead)] for tokens in variants}) for variants in spelt]
        if len(set().union(*telling)) < sum(map(len, telling)):
            raise ValueError(f"One token does not tell these options apart: {options}")
        return lead, telling

    def _write(self, prompt: Prompt, request: Request) -> Reply:
        self._check_room(prompt, 1)
        written: list[int] = []
        ahead: list[int] = []
        text, finished = "", False
        limit = min(request.max_tokens, self._room(prompt))
        while not finished and len(written) < limit and not is_stuck(written):
            ahead = ahead or self._next_tokens(prompt.followed_by(written))
            written.append(ahead.pop(0))
            if written[-1] in self.end_tokens:
                finished = True
            else:
                whole = self.prompter.decode(written).lstrip()
                text = before_stop(whole, request.stop)
                finished = text != whole
        self.drafter.remember(prompt.tokens, written)
        return Reply(text.strip(), len(prompt.tokens), len(written), truncated=not finished)

    def _next_tokens(self, prompt: Prompt) -> list[int]:
        guess = self.drafter.draft(prompt.tokens)[: self._room(prompt)]
        guess = list(takewhile(lambda token: token not in self.end_tokens, guess))
        [logits] = self.engine.logits([replace(prompt, draft=guess)])
        return [int(row.argmax()) for row in torch.atleast_2d(logits)]  # type: ignore[no-untyped-call]

    def _choose(self, prompt: Prompt, choices: Sequence[str]) -> Reply:
        """Walk down the trie of the choices' tokens, asking the model only where it forks."""
        spellings = map(tuple, self.prompter.spell(choices, prompt))
        choice_of = dict(zip(spellings, choices, strict=True))
        self._check_room(prompt, max(map(len, choice_of)))
        left, depth = list(choice_of), 0
        while len(left) > 1:
            branches = defaultdict(list)
            for tokens in left:
                for token in tokens[depth : depth + 1] or self.end_tokens:
                    branches[token].append(tokens)
            if len(branches) > 1:
                logits = self.engine.logits([prompt.followed_by(left[0][:depth])])[0]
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
                f"{self.prompter.name} reads at most {self.context:,}."
            )
