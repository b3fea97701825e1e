"""Turns pictures into observations."""

from lookplangraph.models.base import Examiner, Model
from lookplangraph.perception.base import Query, Vision
from lookplangraph.perception.questioning import QuestioningVision
from lookplangraph.perception.structured import StructuredVision

__all__ = ["Query", "Vision", "vision_for"]


def vision_for(model: Model) -> Vision:
    """Short questions for a model in this process; one structured call for a server's."""
    return QuestioningVision(model) if isinstance(model, Examiner) else StructuredVision(model)
