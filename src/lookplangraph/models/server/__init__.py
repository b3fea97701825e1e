"""A model behind any OpenAI-compatible server."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lookplangraph.errors import ContextOverflowError
from lookplangraph.models.base import (
    END_THINK,
    THINKING_TOKENS,
    Message,
    Reply,
    Request,
    before_stop,
    without_thoughts,
)
from lookplangraph.models.server import wire
from lookplangraph.models.server.connection import Completion, Connection, RejectedError
from lookplangraph.models.server.endpoint import Endpoint, redact

MORE_ROOM = 4  # how many times the room a reply gets after it was cut short
MOST_STOPS = 4  # OpenAI's limit
IMAGE_TOKENS = 765  # OpenAI's count for a typical photo, used where a server gives none

_WRAPPING_TOKENS = 16  # the JSON around a choice, or a template's marks around a turn
_SHORTEST_CONTEXT = 1024  # a lower count is a server's own way of counting, and not a cut
_LEAST_SHARE_READ = 0.75  # of our estimate, which is already under any tokenizer's count
_MOST_IMAGE_TOKENS = 1024
_COMPLAINTS = {
    "max_tokens": r"max_tokens",
    "temperature": r"temperature",
    "stop": r"\bstop",
    "response_format": r"response.format|schema|structured output|grammar",
}


class ServerModel:
    """A model behind an OpenAI-compatible server."""

    def __init__(self, model: str, base_url: str | None) -> None:
        endpoint = Endpoint(base_url)
        self._connection = Connection(model, endpoint)
        self.name = f"openai:{model}"
        self.identity = repr((self.name, redact(endpoint.url)))
        self._refused: set[str] = set()
        self._thinks: bool | None = None
        """Whether this is a reasoning model; none until a reply has shown it."""

    def complete(self, request: Request) -> Reply:
        """A reply that is cut short is asked for again, with more room. All tries are counted."""
        room = request.max_tokens
        if request.choices:
            room = max(room, max(map(len, request.choices)) + _WRAPPING_TOKENS)
        tries = [self._ask_amply(request, room)]
        with suppress(ContextOverflowError, RejectedError):  # there is no more room to be had
            if tries[-1].truncated:
                tries.append(self._ask_amply(request, MORE_ROOM * room))
            ran_on = tries[-1].truncated and tries[-1].completion_tokens >= MORE_ROOM * room
            if ran_on and self._thinks is None:  # perhaps in thoughts that have no opening tag
                tries.append(self._ask(request, MORE_ROOM * room + THINKING_TOKENS))
                self._thinks = bool(self._thinks)
        return replace(
            tries[-1],
            prompt_tokens=sum(reply.prompt_tokens for reply in tries),
            completion_tokens=sum(reply.completion_tokens for reply in tries),
        )

    def _ask_amply(self, request: Request, room: int) -> Reply:
        """A reasoning model gets room to think as well, if its server has that much."""
        if self._thinks:
            with suppress(ContextOverflowError, RejectedError):
                return self._ask(request, room + THINKING_TOKENS)
        return self._ask(request, room)

    def _ask(self, request: Request, room: int) -> Reply:
        messages, schema = wire.constrain(request)
        stops = () if schema else request.stop
        # A server would stop in mid-thought, and the thought would then pass for the answer.
        completion = self._send(messages, room, stops if self._thinks is False else (), schema)
        estimate = wire.estimate_tokens([message.text for message in messages])
        self._check_prompt_was_whole(messages, estimate, completion)
        whole = redact(completion.text).lstrip()
        answer = without_thoughts(whole)
        if answer != whole or (completion.was_cut and not whole):
            self._thinks = True
        elif self._thinks is None and not completion.was_cut:
            self._thinks = False
        text = before_stop(answer, stops)
        stopped = text != answer and (self._thinks is False or END_THINK in whole)
        if request.choices:
            text = wire.unwrap_choice(text)
        images = sum(len(message.images) for message in messages)
        return Reply(
            text.strip(),
            completion.tokens.prompt_tokens or estimate + IMAGE_TOKENS * images,
            completion.tokens.completion_tokens or wire.estimate_tokens([whole]),
            truncated=completion.was_cut and not stopped and text not in request.choices,
            filtered=completion.was_filtered,
        )

    def _send(
        self,
        messages: Sequence[Message],
        room: int,
        stops: Sequence[str] = (),
        schema: Mapping[str, Any] | None = None,
    ) -> Completion:
        """Leave out, now and from now on, each parameter that the server complains of."""
        wanted: dict[str, Any] = {"max_tokens": room, "temperature": 0}
        if stops:
            wanted["stop"] = list(stops[:MOST_STOPS])
        if schema:
            named = {"name": "reply", "strict": True, "schema": schema}
            wanted["response_format"] = {"type": "json_schema", "json_schema": named}
        # A server may refuse one schema and take another.
        label = {name: name for name in wanted} | {"response_format": _outline(schema)}
        encoded = [wire.encode(message) for message in messages]
        while True:
            body = {name: wanted[name] for name in wanted if label[name] not in self._refused}
            limit = {} if "max_tokens" in body else {"max_completion_tokens": room}
            try:
                return self._connection.send({"messages": encoded, **body, **limit})
            except RejectedError as error:
                blamed = _blamed(error.complaint, list(body))
                if not blamed:
                    raise
                self._refused.add(label[blamed])

    def _check_prompt_was_whole(
        self, messages: Sequence[Message], estimate: int, completion: Completion
    ) -> None:
        """Ollama silently drops a long chat's oldest turns, then cuts the rest to its context."""
        read = completion.tokens.prompt_tokens
        if not read:
            return
        cut = _SHORTEST_CONTEXT <= read < _LEAST_SHARE_READ * estimate
        if completion.system_fingerprint == "fp_ollama" and not cut:
            context = self._connection.ollama_context()
            is_full = context is not None and read >= context
            cut = is_full or self._dropped_a_turn(messages, read, context)
        if cut:
            raise ContextOverflowError(
                f"The server cut the prompt for {self.name} to {read:,} tokens. "
                "Give it a longer context; for Ollama, raise OLLAMA_CONTEXT_LENGTH."
            )

    def _dropped_a_turn(self, messages: Sequence[Message], read: int, context: int | None) -> bool:
        """Near the limit, ask again without the oldest turn: the count falls if it was read."""
        older = [index for index, message in enumerate(messages[:-1]) if message.role != "system"]
        if not older:
            return False
        if context and read + max(map(_most_tokens, messages)) < context:
            return False
        rest = [message for index, message in enumerate(messages) if index != older[0]]
        return self._send(rest, room=1).tokens.prompt_tokens == read


def _most_tokens(message: Message) -> int:
    """No tokenizer makes more than one token of a byte."""
    text = len(message.text.encode(errors="replace"))
    return text + _MOST_IMAGE_TOKENS * len(message.images) + _WRAPPING_TOKENS


def _blamed(complaint: str, parameters: Sequence[str]) -> str | None:
    """The parameter that a server does not know. Too large a limit is another matter."""
    if re.search(r"max_tokens.*(too large|less than|at most|> ?\d)", complaint):
        return None
    named = (name for name in parameters if re.search(_COMPLAINTS[name], complaint, re.IGNORECASE))
    return next(named, None)


def _outline(schema: Mapping[str, Any] | None) -> str:
    """A schema without its enum values, which change from call to call."""
    return json.dumps(json.loads(json.dumps(schema), object_hook=lambda part: part | {"enum": []}))
