"""Runs an OWL-ViT model, which scores boxes all over a picture against captions."""

from collections.abc import Sequence

from PIL.Image import Image
from transformers.image_utils import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD

from lookplangraph.models.base import Answers
from lookplangraph.models.local.captioned import CaptionNetwork

RUNNER_UP = 2.0
"""The log odds that a caption loses at a box which another caption fits better."""


class Boxes(CaptionNetwork):
    architecture = "OwlViTForObjectDetection"

    def detect(self, image: Image, captions: Sequence[str]) -> Answers:
        pixels = self._pixels(image, lambda rgb: (rgb / 255 - OPENAI_CLIP_MEAN) / OPENAI_CLIP_STD)
        scores = self._network(pixel_values=pixels, **self._texts(captions)).logits[0].float()
        beaten = scores < scores.amax(1, keepdim=True)
        best = (scores - RUNNER_UP * beaten).amax(0).sigmoid().tolist()
        return Answers([[chance, 1 - chance] for chance in best], prompt_tokens=len(scores))
