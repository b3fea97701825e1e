"""A model behind any OpenAI-compatible server.

Servers differ in the parameters that they accept, and `ServerModel` adapts to each as it goes.
`encoding.py` writes its requests, `connection.py` sends them, and `endpoint.py` keeps keys secret.
"""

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
from lookplangraph.models.server import encoding
from lookplangraph.models.server.connection import Completion, Connection, RejectedError
from lookplangraph.models.server.endpoint import Endpoint, redact

MORE_ROOM = 4
"""A reply that was cut short is asked for again, with this many times the tokens."""
MOST_STOPS = 4
"""OpenAI's limit on the number of stop strings."""
IMAGE_TOKENS = 765
"""OpenAI's count for a typical photo. It is used where a server reports no count."""

_WRAPPING_TOKENS = 16
"""Enough for the JSON around a choice, or for a template's marks around a turn."""
_SHORTEST_CONTEXT = 1024
"""A prompt's count below this is a server's own way of counting, and not a sign of a cut."""
_LEAST_SHARE_READ = 0.75
"""A server that counts less than this share of our low estimate has cut the prompt."""
_MOST_IMAGE_TOKENS = 1024
_COMPLAINTS = {
    "max_tokens": r"max_tokens",
    "temperature": r"temperature",
    "stop": r"\bstop",
    "response_format": r"response.format|schema|structured output|grammar",
}
"""For each optional parameter, what a server that does not know it says in its error."""


class ServerModel:
    """The model of an `openai:` spec, at OpenAI or at another server's `base_url`."""

    def __init__(self, model: str, base_url: str | None) -> None:
        endpoint = Endpoint(base_url)
        self._connection = Connection(model, endpoint)
        self.name = f"openai:{model}"
        self.identity = repr((self.name, redact(endpoint.url)))
        """Tells this model from others in the reply cache."""
        self._refused: set[str] = set()
        """The parameters, and the shapes of schema, that the server has refused."""
        self._thinks: bool | None = None
        """Whether this is a reasoning model; None until a reply has shown it."""

    def complete(self, request: Request) -> Reply:
        """Reply to a request. A reply that is cut short is asked for again, with more tokens.

        The tokens of all tries are counted.
        """
        room = request.max_tokens
        if request.choices:
            room = max(room, max(map(len, request.choices)) + _WRAPPING_TOKENS)
        tries = [self._ask_with_room_to_think(request, room)]
        with suppress(ContextOverflowError, RejectedError):  # There is no more room to be had.
            if tries[-1].truncated:
                tries.append(self._ask_with_room_to_think(request, MORE_ROOM * room))
            ran_on = tries[-1].truncated and tries[-1].completion_tokens >= MORE_ROOM * room
            if ran_on and self._thinks is None:  # They may be thoughts with no opening tag.
                tries.append(self._ask(request, MORE_ROOM * room + THINKING_TOKENS))
                self._thinks = bool(self._thinks)
        return replace(
            tries[-1],
            prompt_tokens=sum(reply.prompt_tokens for reply in tries),
            completion_tokens=sum(reply.completion_tokens for reply in tries),
        )

    def _ask_with_room_to_think(self, request: Request, room: int) -> Reply:
        """A reasoning model gets room to think as well, if its server has that much."""
        if self._thinks:
            with suppress(ContextOverflowError, RejectedError):
                return self._ask(request, room + THINKING_TOKENS)
        return self._ask(request, room)

    def _ask(self, request: Request, room: int) -> Reply:
        messages, schema = encoding.constrain(request)
        stops = () if schema else request.stop
        # A server would stop in mid-thought, and the thought would then pass for the answer.
        servers_stops = stops if self._thinks is False else ()
        completion = self._send(messages, room, servers_stops, schema)
        estimate = encoding.estimate_tokens([message.text for message in messages])
        self._check_prompt_was_whole(messages, estimate, completion)
        whole = redact(completion.text).lstrip()
        answer = without_thoughts(whole)
        has_thoughts = answer != whole
        has_hidden_thoughts = completion.was_cut and not whole
        if has_thoughts or has_hidden_thoughts:
            self._thinks = True
        elif self._thinks is None and not completion.was_cut:
            self._thinks = False
        text = before_stop(answer, stops)
        stopped = text != answer and (self._thinks is False or END_THINK in whole)
        if request.choices:
            text = encoding.unwrap_choice(text)
        images = sum(len(message.images) for message in messages)
        return Reply(
            text.strip(),
            completion.tokens.prompt_tokens or estimate + IMAGE_TOKENS * images,
            completion.tokens.completion_tokens or encoding.estimate_tokens([whole]),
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
        """Send a request. A parameter that the server refuses is left out, now and from now on."""
        wanted: dict[str, Any] = {"max_tokens": room, "temperature": 0}
        if stops:
            wanted["stop"] = list(stops[:MOST_STOPS])
        if schema:
            named = {"name": "reply", "strict": True, "schema": schema}
            wanted["response_format"] = {"type": "json_schema", "json_schema": named}
        # A server may refuse one schema and take another.
        label = {name: name for name in wanted} | {"response_format": _schema_shape(schema)}
        encoded = [encoding.encode(message) for message in messages]
        while True:
            body = {name: wanted[name] for name in wanted if label[name] not in self._refused}
            limit = {} if "max_tokens" in body else {"max_completion_tokens": room}
            try:
                return self._connection.send({"messages": encoded, **body, **limit})
            except RejectedError as error:
                blamed = _parameter_at_fault(error.complaint, list(body))
                if not blamed:
                    raise
                self._refused.add(label[blamed])

    def _check_prompt_was_whole(
        self, messages: Sequence[Message], estimate: int, completion: Completion
    ) -> None:
        """Raise an error if the server cut the prompt to fit its context.

        Ollama silently drops a long chat's oldest turns, and then cuts the rest.
        """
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
    """An upper bound on a message's tokens: no tokenizer makes more than one of a byte."""
    text = len(message.text.encode(errors="replace"))
    return text + _MOST_IMAGE_TOKENS * len(message.images) + _WRAPPING_TOKENS


def _parameter_at_fault(complaint: str, parameters: Sequence[str]) -> str | None:
    """The parameter that a server says it does not know. Too large a value does not count."""
    if re.search(r"max_tokens.*(too large|less than|at most|> ?\d)", complaint):
        return None
    for name in parameters:
        if re.search(_COMPLAINTS[name], complaint, re.IGNORECASE):
            return name
    return None


def _schema_shape(schema: Mapping[str, Any] | None) -> str:
    """A schema without its enum values, which change from call to call."""
    emptied = json.loads(json.dumps(schema), object_hook=lambda part: part | {"enum": []})
    return json.dumps(emptied)
