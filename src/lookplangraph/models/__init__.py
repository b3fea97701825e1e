"""Language and vision models, in this process or behind an OpenAI-compatible server.

Start at `base.py`, which has the `Model` protocol. `load_model` makes one from a spec, in `local/`
or `server/`, and puts it behind the reply cache of `cache.py`.

The embedded models are not chat models. `text_encoder.py` is the reader's network, and `vision/`
has the vision's. Both are fetched by `download.py`, and run by `onnx_graph.py`.
"""

from lookplangraph.errors import InputError, suggestion
from lookplangraph.models.base import (
    Answers,
    Message,
    Model,
    Reply,
    Request,
    ScoringModel,
)
from lookplangraph.models.cache import CachedModel, CachedScoringModel
from lookplangraph.models.local import LocalModel

__all__ = [
    "DEFAULT_MODEL",
    "Answers",
    "Message",
    "Model",
    "Reply",
    "Request",
    "ScoringModel",
    "load_model",
]

DEFAULT_MODEL = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"


def load_model(spec: str, *, base_url: str | None = None, cache: bool = True) -> Model:
    """Make the model named `local:HUB_ID_OR_FOLDER`, or `openai:NAME` at `base_url`.

    Nothing is loaded or contacted until a call misses the reply cache.
    """
    kind, name = _parts(spec)
    if kind == "local" and name:
        local = LocalModel(name)
        return CachedScoringModel(local, local.identity) if cache else local
    if kind == "openai" and name:
        from lookplangraph.models.server import ServerModel  # the SDK is slow to import

        remote = ServerModel(name, base_url)
        return CachedModel(remote, remote.identity) if cache else remote
    hint = suggestion(spec, [f"local:{name}", f"openai:{name}"]) if name else ""
    raise InputError(f"{spec!r} names no model: write local:HUB_ID_OR_FOLDER or openai:NAME.{hint}")


def is_served(spec: str | None) -> bool:
    """Whether a model is behind a server, which may charge for it."""
    return _parts(spec or "")[0] == "openai"


def _parts(spec: str) -> tuple[str, str]:
    kind, _, name = spec.partition(":")
    return kind.strip().lower(), name.strip()
