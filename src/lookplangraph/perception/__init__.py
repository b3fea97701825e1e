"""Turns a camera's pictures into observations.

Start at `pipeline.py`, which lists the steps of a look, and at `base.py`, whose `Vision` is the
interface that a vision system fills. There are three vision systems:

- `embedded/` is the default. It runs a detector in this process.
- `structured.py` asks a served chat model for JSON, which `structured_reply.py` parses.
- `question_answering.py` puts short questions to a small chat model in this process.

A new one is a class with `see`, and a name in `load_vision` below. `mapping_vision.py` adapts any
of them to the mapping of a whole room.

The geometry is in `boxes.py` (in a picture), `depth.py` (the camera) and `point_cloud.py` (in
space). Pictures are read from files by `images.py` and from ROS messages by `ros_images.py`, whose
camera poses come from `tf_tree.py`.
"""

from lookplangraph.errors import InputError, suggestion
from lookplangraph.knowledge.classes import Classes
from lookplangraph.models import load_model
from lookplangraph.models.base import Model, ScoringModel
from lookplangraph.models.vision.detector import Detector
from lookplangraph.models.vision.matcher import Matcher
from lookplangraph.perception.base import ModelVision, Query, Vision
from lookplangraph.perception.embedded import EmbeddedVision
from lookplangraph.perception.embedded.recognition import Recogniser
from lookplangraph.perception.embedded.room_mapping import EmbeddedMappingVision
from lookplangraph.perception.mapping_vision import MappingVision, VotingVision
from lookplangraph.perception.question_answering import QuestionAnsweringVision
from lookplangraph.perception.structured import StructuredVision

__all__ = [
    "DEFAULT_VISION",
    "ModelVision",
    "Query",
    "Vision",
    "for_mapping",
    "load_vision",
    "vision_for",
]

DEFAULT_VISION = "embedded"


def load_vision(spec: str, *, base_url: str | None = None, cache: bool = True) -> Vision:
    """Make the vision system that a spec names. No weights are loaded until they are needed."""
    if spec == DEFAULT_VISION:
        return EmbeddedVision(Recogniser(Detector(), Matcher()))
    hint = suggestion(spec, [DEFAULT_VISION])
    if hint and ":" not in spec:
        raise InputError(f"{spec!r} names no model.{hint}")
    return vision_for(load_model(spec, base_url=base_url, cache=cache))


def vision_for(model: Model) -> ModelVision:
    """Make a vision system of a chat model, in the way that suits the model."""
    if isinstance(model, ScoringModel):
        return QuestionAnsweringVision(model)
    return StructuredVision(model)


def for_mapping(vision: Vision, classes: Classes) -> MappingVision:
    """Adapt a vision system to the mapping of a room from a recording."""
    if isinstance(vision, EmbeddedVision):
        return EmbeddedMappingVision(vision.recogniser, classes)
    if isinstance(vision, QuestionAnsweringVision):
        raise InputError(
            "A local: model gives no boxes, so it cannot map. Use embedded or openai:."
        )
    return VotingVision(vision, classes)
