"""The int8 networks on ONNX Runtime, against the same weights in transformers."""

import numpy as np
import pytest
import torch
import transformers
from transformers.image_utils import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD

from lookplangraph.cli.demo import FLAT
from lookplangraph.models.download import fetch
from lookplangraph.models.vision.captions import Captions
from lookplangraph.models.vision.detector import Detector
from lookplangraph.models.vision.matcher import Matcher
from lookplangraph.models.vision.weights import colours
from lookplangraph.perception.class_names import caption
from lookplangraph.perception.embedded.labels import BUILT_IN
from lookplangraph.perception.images import load_image

pytestmark = pytest.mark.slow

DESK = load_image(FLAT / "pictures" / "desk.jpg").resize((768, 768))
CAPTIONS = ["a photo of a laptop", "a photo of a 35mm caméra"]


def published(model, architecture, captions, length, pixels):
    folder = fetch(model.source)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    texts = tokenizer(captions, padding="max_length", max_length=length, return_tensors="pt")
    network = architecture.from_pretrained(folder)
    pixels = torch.tensor(pixels, dtype=torch.float32).permute(2, 0, 1)[None]
    with torch.no_grad():
        return network, network(input_ids=texts.input_ids, pixel_values=pixels)


def test_the_detector_gives_the_published_boxes_and_scores():
    detector = Detector()
    pixels = (colours(DESK, DESK.size) - OPENAI_CLIP_MEAN) / OPENAI_CLIP_STD
    _, truth = published(detector, transformers.OwlViTForObjectDetection, CAPTIONS, 16, pixels)
    proposals = detector.propose(DESK)
    best, rows = truth.logits[0].max(dim=0)
    scores = proposals.scores(detector.embed(CAPTIONS))
    assert scores.max(axis=0) == pytest.approx(best.numpy(), abs=0.4)
    centres, sizes = np.hsplit(768 * truth.pred_boxes[0, rows].numpy(), 2)
    corners = np.hstack([centres - sizes / 2, centres + sizes / 2])
    assert proposals.boxes[scores.argmax(axis=0)] == pytest.approx(corners, abs=8)


def test_the_matcher_gives_the_published_scores_with_stored_and_new_captions():
    matcher, stopped = Matcher(), [f"{text}." for text in CAPTIONS]
    pixels = 2 * colours(DESK, (224, 224)) - 1
    network, truth = published(matcher, transformers.SiglipModel, stopped, 64, pixels)
    scores = Captions(matcher).vectors(CAPTIONS) @ matcher.view(DESK) + network.logit_bias.item()
    assert scores == pytest.approx(truth.logits_per_image[0].numpy(), abs=1)


@pytest.mark.parametrize("model", [Detector(), Matcher()])
def test_every_built_in_name_is_stored(model, monkeypatch, tmp_path):
    monkeypatch.setenv("LOOKPLANGRAPH_CACHE", str(tmp_path))
    monkeypatch.setattr(model, "embed", lambda new: pytest.fail("Run scripts/embed_captions.py"))
    assert len(Captions(model).vectors([caption(name) for name in BUILT_IN])) == len(BUILT_IN)


def test_a_new_caption_is_computed_once_for_all_later_processes(tmp_path, monkeypatch):
    model = Detector()
    vector = model.embed(["a photo of an otoscope"])
    monkeypatch.setenv("LOOKPLANGRAPH_CACHE", str(tmp_path))
    answers = [vector]
    monkeypatch.setattr(model, "embed", lambda new: answers.pop())
    for _ in range(2):
        assert Captions(model).vectors(["a photo of an otoscope"]) == pytest.approx(vector)
