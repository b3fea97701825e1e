"""Turns pictures into observations.

Start at `base.py`, whose `Vision` is all that the agent knows of this package. There are three:
`embedded/` is the default, `structured.py` asks a served model, and `questioning.py` a small chat
model in this process. A new one is a class with `see`, and a name in `load_vision` below.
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
from lookplangraph.perception.embedded.room_mapping import EmbeddedRoomVision
from lookplangraph.perception.mapping_vision import RoomVision, VotingVision
from lookplangraph.perception.question_answering import QuestioningVision
from lookplangraph.perception.structured import StructuredVision

__all__ = ["DEFAULT_VISION", "ModelVision", "Query", "Vision", "load_vision", "vision_for"]

DEFAULT_VISION = "embedded"


def load_vision(spec: str, *, base_url: str | None = None, cache: bool = True) -> Vision:
    """The embedded vision, or that of one model. Nothing is loaded until it is needed."""
    if spec == DEFAULT_VISION:
        return EmbeddedVision(Recogniser(Detector(), Matcher()))
    if ":" not in spec and (hint := suggestion(spec, [DEFAULT_VISION])):
        raise InputError(f"{spec!r} names no model.{hint}")
    return vision_for(load_model(spec, base_url=base_url, cache=cache))


def vision_for(model: Model) -> ModelVision:
    """Short questions for a model in this process; one structured call for a server's."""
    return QuestioningVision(model) if isinstance(model, ScoringModel) else StructuredVision(model)


def room_vision(vision: Vision, classes: Classes) -> RoomVision:
    """The same vision, as it is used to map a room."""
    if isinstance(vision, EmbeddedVision):
        return EmbeddedRoomVision(vision.recogniser, classes)
    if isinstance(vision, QuestioningVision):
        raise InputError(
            "A local: model gives no boxes, so it cannot map. Use embedded or openai:."
        )
    return VotingVision(vision, classes)
