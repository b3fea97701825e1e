"""Turns pictures into observations."""

from typing import cast

from lookplangraph.models import load_detector, load_matcher, load_model
from lookplangraph.models.base import Examiner, Model
from lookplangraph.perception.base import ModelVision, Query, Vision
from lookplangraph.perception.embedded import CHAT_MODEL, DETECTOR, MATCHER, EmbeddedVision
from lookplangraph.perception.labelling import Labeller
from lookplangraph.perception.questioning import QuestioningVision
from lookplangraph.perception.structured import StructuredVision

__all__ = ["DEFAULT_VISION", "ModelVision", "Query", "Vision", "load_vision", "vision_for"]

DEFAULT_VISION = "embedded"


def load_vision(spec: str, *, base_url: str | None = None, cache: bool = True) -> ModelVision:
    """The embedded vision, or that of one model. Nothing is loaded until it is needed."""
    if spec != DEFAULT_VISION:
        return vision_for(load_model(spec, base_url=base_url, cache=cache))
    labeller = Labeller(load_matcher(MATCHER, cache=cache))
    model = cast(Examiner, load_model(CHAT_MODEL, cache=cache))
    return EmbeddedVision(model, labeller, load_detector(DETECTOR, cache=cache))


def vision_for(model: Model) -> ModelVision:
    """Short questions for a model in this process; one structured call for a server's."""
    return QuestioningVision(model) if isinstance(model, Examiner) else StructuredVision(model)
