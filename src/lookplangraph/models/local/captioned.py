"""What the models that score pictures against captions share: loading, and inputs of fixed size."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from PIL import Image

from lookplangraph.models.local import numbers
from lookplangraph.models.local.loading import SAFELY, loading, network_in


class CaptionNetwork:
    architecture: str
    """The name of its class in transformers."""

    def __init__(self, name: str, folder: Path, number_format: str) -> None:
        with loading(name, folder):
            self._network = network_in(folder, self.architecture)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **SAFELY)
            numbers.convert(self._network, number_format)

    def _texts(self, captions: Sequence[str]) -> Any:
        length = self._network.config.text_config.max_position_embeddings
        padding = {"padding": "max_length", "max_length": length, "truncation": True}
        texts = self._tokenizer(list(captions), return_tensors="pt", **padding)
        return texts.to(self._network.device)

    def _pixels(self, image: Image.Image, scaled: Callable[[NDArray[Any]], Any]) -> torch.Tensor:
        """`scaled` takes colours from 0 to 255 into the range that the network was trained on."""
        side = self._network.config.vision_config.image_size
        colours = np.array(image.convert("RGB").resize((side, side), Image.Resampling.BICUBIC))
        pixels = torch.from_numpy(scaled(colours)).permute(2, 0, 1)[None]
        return pixels.to(self._network.device, self._network.dtype)
