"""A server's address and credentials, and the one place that keeps those secret."""

import base64
import logging
import os
import re
from urllib.parse import parse_qsl, unquote, urlsplit

from lookplangraph.errors import InputError

_OPENAI = "https://api.openai.com/v1"
_HTTP_LOGGERS = ("httpx", "httpx2", "httpcore.http11", "httpcore2.http11", "openai._base_client")
_SHORTEST_KEY = 8
"""Shorter keys are placeholders such as "ollama", which may also be ordinary words."""
_KEY_IN_PATH = 20
"""A part of an address's path that is this long is taken to be a key."""

_secrets: frozenset[str] = frozenset()


class Endpoint:
    """Checks a server's address and key, and registers their secret parts with `redact`."""

    def __init__(self, base_url: str | None) -> None:
        given = (base_url or os.environ.get("OPENAI_BASE_URL", "")).strip()
        try:
            parts = urlsplit(given or _OPENAI)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or not re.fullmatch(r"[^\s\x00-\x1f]*", given):
            raise InputError("The base URL must look like http://localhost:11434/v1.")
        self.origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        """All of the address that a message may show."""
        self.url = self.origin + parts.path.rstrip("/").removesuffix("/chat/completions")
        self.query = dict(parse_qsl(parts.query))
        self.key = os.environ.get("OPENAI_API_KEY", "").strip()
        self.needs_key = not given
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError("OPENAI_API_KEY holds a character that no key has. Copy it again.")
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        basic = ""
        self.headers = {}
        if user or password:
            basic = base64.b64encode(f"{user}:{password}".encode()).decode()
            self.headers["Authorization"] = f"Basic {basic}"
        _keep_secret(
            self.key,
            basic,
            password or user,
            *self.query.values(),
            *re.findall("=([^&]+)", parts.query),
            *(segment for segment in parts.path.split("/") if len(segment) >= _KEY_IN_PATH),
        )


def redact(text: str, shortest: int = _SHORTEST_KEY) -> str:
    """Replace every key that has been in use by `[secret]`."""
    for secret in sorted(_secrets, key=len, reverse=True):
        if len(secret) >= shortest:
            text = text.replace(secret, "[secret]")
    return text


def quote(text: str) -> str:
    """Make a server's words fit for a message: one short line, with no key or escape code."""
    text = re.sub(r"\bsk-[\w*.-]+", "[secret]", redact(text, shortest=4))
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.split())[:300]


def _keep_secret(*secrets: str) -> None:
    global _secrets
    _secrets |= set(secrets)
    for name in _HTTP_LOGGERS:
        logging.getLogger(name).addFilter(_redact_record)


def _redact_record(record: logging.LogRecord) -> bool:
    record.msg, record.args = redact(record.getMessage(), shortest=4), ()
    record.exc_info = None  # The SDK logs whole exceptions, addresses included.
    return True
