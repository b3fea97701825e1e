"""Sends chat requests through the OpenAI SDK, and turns each failure into one clear error."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import openai
from pydantic import BaseModel, Field, ValidationError

from lookplangraph.errors import ContextOverflowError, SetupError
from lookplangraph.models.base import positive_setting
from lookplangraph.models.server.endpoint import Endpoint, quote

TRIES = 4
DEFAULT_TIMEOUT = 180
CONNECT_SECONDS = 5
"""A server that is up accepts a connection at once, however slow its model is."""
PAUSE_SECONDS = 0.25
"""The pause grows by this much before each new try."""

_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum model length|(prompt|input) is too long"
    r"|input token count|too many (input )?tokens",
    re.IGNORECASE,
)
_OUT_OF_ROOM = re.compile(
    r"could not finish the message|output limit (was )?reached", re.IGNORECASE
)


class ContentPart(BaseModel):
    """One piece of a message that a server sent as a list."""

    text: str = ""


class ResponseMessage(BaseModel):
    """The message in a server's reply."""

    content: str | list[ContentPart] | None = None
    refusal: str | None = None


class ResponseChoice(BaseModel):
    """One of a response's `choices`. We ask for only one."""

    message: ResponseMessage = ResponseMessage()
    finish_reason: str | None = None


class TokenCounts(BaseModel):
    """The tokens that a server says it read and wrote."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(BaseModel):
    """The parts of a server's response that we use. The SDK does not validate its own types."""

    choices: list[ResponseChoice] = Field(min_length=1)
    usage: TokenCounts | None = None
    system_fingerprint: str | None = None

    @property
    def text(self) -> str:
        """What the model wrote, or its refusal. A filtered reply is empty."""
        if self.was_filtered:
            return ""
        message = self.choices[0].message
        content = message.content or message.refusal or ""
        if isinstance(content, str):
            return content
        return "".join(part.text for part in content)

    @property
    def was_cut(self) -> bool:
        """Whether the reply reached the limit on its tokens."""
        return self.choices[0].finish_reason == "length"

    @property
    def was_filtered(self) -> bool:
        """Whether the server's content filter withheld the reply."""
        return self.choices[0].finish_reason == "content_filter"

    @property
    def failed(self) -> bool:
        """Whether the model failed. Some gateways report that with the status 200."""
        return self.choices[0].finish_reason == "error"

    @property
    def tokens(self) -> TokenCounts:
        """The server's counts of tokens, which are None if it gave none."""
        return self.usage or TokenCounts()


class RejectedError(SetupError):
    """The server finds fault with a request, perhaps with one parameter only."""

    def __init__(self, message: str, complaint: str = "") -> None:
        super().__init__(message)
        self.complaint = complaint


class Connection:
    """Sends requests to a server, and turns its faults into our errors."""

    def __init__(self, model: str, endpoint: Endpoint) -> None:
        self._model = model
        self._endpoint = endpoint
        self._server = f"The model server at {endpoint.origin}"
        self._timeout = positive_setting("LOOKPLANGRAPH_TIMEOUT", DEFAULT_TIMEOUT, "seconds")

    def send(self, body: Mapping[str, Any]) -> Completion:
        """Send a chat request. The SDK retries lost connections, 429 and 5xx; we retry the rest."""
        create = self._client.chat.completions.with_raw_response.create
        completion = None
        for attempt in range(TRIES):
            time.sleep(PAUSE_SECONDS * attempt)
            try:
                response = create(model=self._model, **body).http_response
            except openai.APIError as error:
                if isinstance(error, openai.BadRequestError) and _OUT_OF_ROOM.search(error.message):
                    return _all_spent_on_thought(body)
                raise self._explain(error) from None
            with suppress(ValidationError):
                completion = Completion.model_validate_json(response.content)
                if not completion.failed:
                    return completion
        if completion:
            said = quote(response.text)
            raise SetupError(f"{self._server} reported an error in each of {TRIES} tries: {said}")
        raise SetupError(
            f"{self._server} sent no chat completion in {TRIES} tries. "
            f"Most base URLs end in /v1. It said: {quote(response.text) or 'nothing'}"
        )

    def ollama_context(self) -> int | None:
        """The context length with which Ollama has loaded the model, if it will say."""
        root = self._endpoint.url.removesuffix("/v1")
        names = (self._model.lower(), f"{self._model.lower()}:latest")
        with suppress(openai.APIError, LookupError, TypeError, ValueError):
            loaded: Any = self._client.get(f"{root}/api/ps", cast_to=object)
            for model in loaded["models"]:
                if model["name"].lower() in names:
                    return int(model["context_length"])
        return None

    @cached_property
    def _client(self) -> openai.OpenAI:
        endpoint = self._endpoint
        if endpoint.needs_key and not endpoint.key:
            raise SetupError(
                f"openai:{self._model} needs OPENAI_API_KEY, or the base URL of another server."
            )
        return openai.OpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key or "no-key",
            default_query=endpoint.query,
            default_headers=endpoint.headers,
            timeout=openai.Timeout(self._timeout, connect=min(self._timeout, CONNECT_SECONDS)),
            max_retries=TRIES - 1,
        )

    def _explain(self, error: openai.APIError) -> Exception:
        if isinstance(error, openai.APITimeoutError):
            return SetupError(
                f"{self._server} did not answer in time, in {TRIES} tries. If it is only slow, "
                f"raise LOOKPLANGRAPH_TIMEOUT, which is {self._timeout:g} seconds."
            )
        if not isinstance(error, openai.APIStatusError):
            return SetupError(f"{self._server} cannot be reached. Is it running?")
        status, body = error.status_code, error.body
        words = str(body or "")
        if isinstance(body, dict):
            words = str(body.get("message", body))
        detail = f"(HTTP {status}): {quote(words) or 'no reason given'}"
        if status == 413 or (status != 429 and _TOO_LONG.search(f"{error.code} {words}")):
            return ContextOverflowError(f"The prompt is too long for {self._model} {detail}")
        if status in (401, 403):
            return SetupError(f"{self._server} refuses access; check OPENAI_API_KEY {detail}")
        if status == 404:
            return SetupError(
                f"{self._server} has no model {self._model}, or the base URL is wrong; "
                f"most end in /v1 {detail}"
            )
        if status == 429:
            return SetupError(f"{self._server} is rate-limiting, after {TRIES} tries {detail}")
        if status >= 500:
            return SetupError(f"{self._server} keeps failing {detail}")
        return RejectedError(
            f"{self._server} rejects the request {detail}", quote(f"{error.param} {words}")
        )


def _all_spent_on_thought(body: Mapping[str, Any]) -> Completion:
    """The reply that OpenAI reports as a 400 when a reasoning model runs out of tokens."""
    room = body.get("max_tokens") or body.get("max_completion_tokens")
    return Completion(
        choices=[ResponseChoice(finish_reason="length")], usage=TokenCounts(completion_tokens=room)
    )
