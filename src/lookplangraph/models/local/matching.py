"""Runs a SigLIP model, which puts pictures and captions into one space."""

import torch
from PIL.Image import Image

from lookplangraph.models.base import Embedding
from lookplangraph.models.local.captioned import CaptionNetwork


class Towers(CaptionNetwork):
    """The dot product of a picture's vector and a caption's is the log odds of a match, shifted."""

    architecture = "SiglipModel"

    def embed(self, content: str | Image) -> Embedding:
        network = self._network
        if isinstance(content, str):
            output = network.text_model(input_ids=self._texts([content.lower()]).input_ids)
            scale = network.logit_scale.float().exp()
        else:
            pixels = self._pixels(content, lambda rgb: rgb.astype("float32") / 127.5 - 1)
            output, scale = network.vision_model(pixel_values=pixels), 1.0
        vector = torch.nn.functional.normalize(output.pooler_output[0].float(), dim=0) * scale
        return Embedding(vector.tolist(), prompt_tokens=output.last_hidden_state.shape[1])
