"""Runs an OWL-ViT model, which scores boxes all over a picture against captions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from PIL import Image
from transformers.image_utils import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD

from lookplangraph.models.base import Answers
from lookplangraph.models.local import numbers
from lookplangraph.models.local.loading import SAFELY, loading, network_in

RUNNER_UP = 2.0
"""The log odds that a caption loses at a box which another caption fits better."""


class Boxes:
    def __init__(self, name: str, folder: Path, number_format: str) -> None:
        with loading(name, folder):
            self._network = network_in(folder, transformers.OwlViTForObjectDetection)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **SAFELY)
            numbers.convert(self._network, number_format)

    def detect(self, image: Image.Image, captions: Sequence[str]) -> Answers:
        network = self._network
        length = network.config.text_config.max_position_embeddings
        padding = {"padding": "max_length", "max_length": length, "truncation": True}
        texts = self._tokenizer(list(captions), return_tensors="pt", **padding).to(network.device)
        side = network.config.vision_config.image_size
        colours = np.array(image.convert("RGB").resize((side, side), Image.Resampling.BICUBIC))
        pixels = torch.from_numpy((colours / 255 - OPENAI_CLIP_MEAN) / OPENAI_CLIP_STD)
        pixels = pixels.permute(2, 0, 1)[None].to(network.device, network.dtype)
        scores = network(pixel_values=pixels, **texts).logits[0].float()
        beaten = scores < scores.amax(1, keepdim=True)
        best = (scores - RUNNER_UP * beaten).amax(0).sigmoid().tolist()
        return Answers([[chance, 1 - chance] for chance in best], prompt_tokens=len(scores))
