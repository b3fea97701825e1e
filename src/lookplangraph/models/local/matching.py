"""Runs a SigLIP model, which puts pictures and captions into one space."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from PIL import Image

from lookplangraph.models.base import Embedding
from lookplangraph.models.local import numbers
from lookplangraph.models.local.loading import SAFELY, loading, network_in


class Towers:
    """The dot product of a picture's vector and a caption's is the log odds of a match, shifted."""

    def __init__(self, name: str, folder: Path, number_format: str) -> None:
        with loading(name, folder):
            self._network = network_in(folder, transformers.SiglipModel)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **SAFELY)
            numbers.convert(self._network, number_format)

    def embed(self, content: str | Image.Image) -> Embedding:
        network = self._network
        if isinstance(content, str):
            output = network.text_model(input_ids=self._tokens(content))
            scale = network.logit_scale.float().exp()
        else:
            output, scale = network.vision_model(pixel_values=self._pixels(content)), 1.0
        vector = torch.nn.functional.normalize(output.pooler_output[0].float(), dim=0) * scale
        return Embedding(vector.tolist(), prompt_tokens=output.last_hidden_state.shape[1])

    def _tokens(self, caption: str) -> Any:
        length = self._network.config.text_config.max_position_embeddings
        padding = {"padding": "max_length", "max_length": length, "truncation": True}
        tokens = self._tokenizer(caption.lower(), return_tensors="pt", **padding)
        return tokens.input_ids.to(self._network.device)

    def _pixels(self, image: Image.Image) -> Any:
        side = self._network.config.vision_config.image_size
        pixels = np.array(image.convert("RGB").resize((side, side), Image.Resampling.BICUBIC))
        scaled = torch.from_numpy(pixels).permute(2, 0, 1)[None] / 127.5 - 1
        return scaled.to(self._network.device, self._network.dtype)
