"""Hugging Face chat and vision models that run in this process, with transformers.

`LocalModel` needs no PyTorch until its first call, when `checkpoint.py` loads the weights. Then
`decoder.py` answers each request: `chat_template.py` turns it into tokens, and `network.py`
continues them.
"""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PIL.Image import Image

from lookplangraph.errors import InputError, require
from lookplangraph.models.base import YES_OR_NO, Answers, Reply, Request
from lookplangraph.models.download import fetch

if TYPE_CHECKING:
    from lookplangraph.models.local.decoder import Decoder

NUMBER_FORMATS = ("auto", "float32", "bfloat16", "float16", "int8")

_loading = threading.Lock()  # transformers changes global state while it builds a model.


class LocalModel:
    """The model of a `local:` spec, which may also read pictures. It takes one call at a time."""

    def __init__(self, source: str) -> None:
        self._source = source
        chosen = os.environ.get("LOOKPLANGRAPH_NUMBER_FORMAT", "")
        self._number_format = chosen.strip().lower() or "auto"
        if self._number_format not in NUMBER_FORMATS:
            raise InputError(
                f"LOOKPLANGRAPH_NUMBER_FORMAT is {self._number_format!r}; "
                f"it must be one of {', '.join(NUMBER_FORMATS)}."
            )
        self._decoder: Decoder | None = None
        self._answering = threading.Lock()

    @property
    def name(self) -> str:
        """The model's spec."""
        return f"local:{self._source}"

    @property
    def identity(self) -> str:
        """Tells this model from others in the reply cache. Retraining a folder changes it."""
        folder = Path(self._source).expanduser()
        files = sorted(file for file in folder.glob("*") if file.is_file())
        stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        return repr((self.name, self._number_format, stamps))

    def complete(self, request: Request) -> Reply:
        """Reply to a request. The first call loads the model, and may download it."""
        with self._answering:
            return self._loaded().complete(request)

    def probabilities(
        self, image: Image, questions: Sequence[str], options: Sequence[str] = YES_OR_NO
    ) -> Answers:
        """Give the probability of each option, for each question about an image."""
        if not questions:
            return Answers([])
        with self._answering:
            return self._loaded().probabilities(image, questions, options)

    def _loaded(self) -> "Decoder":
        if self._decoder is None:
            with _loading:
                require("torch", "local")
                require("transformers", "local")
                from lookplangraph.models.local.checkpoint import load

                self._decoder = load(self._source, fetch(self._source), self._number_format)
        return self._decoder
