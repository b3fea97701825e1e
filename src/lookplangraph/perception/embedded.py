"""The default vision, which needs no server. Each of its models loads only if it is used."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PIL.Image import Image

from lookplangraph.errors import require
from lookplangraph.models.base import Detector
from lookplangraph.models.usage import Usage
from lookplangraph.perception.base import Query
from lookplangraph.perception.labelling import Labeller
from lookplangraph.perception.naming import caption
from lookplangraph.perception.questioning import QuestioningVision
from lookplangraph.scene.observation import Observation

CHAT_MODEL = "local:HuggingFaceTB/SmolVLM-500M-Instruct"
MATCHER = "google/siglip2-base-patch16-224"
DETECTOR = "google/owlvit-base-patch32"
UNDECIDED = 0.093
"""The detector's score that speaks neither for a class nor against it."""


@dataclass(frozen=True)
class EmbeddedVision(QuestioningVision):
    """Inspects each object where there is depth, and otherwise asks about the whole picture."""

    labeller: Labeller
    detector: Detector

    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        if not query.depths:
            return super().see(pictures, query, usage)
        require("scipy", "local")
        from lookplangraph.perception.inspecting import InspectingVision

        return InspectingVision(self.labeller).see(pictures, query, usage)

    def _support(self, picture: Image, query: Query, usage: Usage) -> dict[str, float]:
        """The chat model says yes to look-alikes. Given all the classes, a detector picks one."""
        if not (query.only and query.wanted):
            return {}
        answers = self.detector.detect(picture, list(map(caption, query.wanted)))
        usage.count_vision(answers)
        scores = zip(query.wanted, answers.yes, strict=True)
        return {cls: _log_odds(yes) - _log_odds(UNDECIDED) for cls, yes in scores}


def _log_odds(chance: float) -> float:
    return math.log((chance + 1e-9) / (1 - chance + 1e-9))
