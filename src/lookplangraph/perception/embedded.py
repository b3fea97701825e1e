"""The default vision, which needs no server. Each of its two models loads only if it is used."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL.Image import Image

from lookplangraph.errors import require
from lookplangraph.models.usage import Usage
from lookplangraph.perception.base import Query
from lookplangraph.perception.labelling import Labeller
from lookplangraph.perception.questioning import QuestioningVision
from lookplangraph.scene.observation import Observation

CHAT_MODEL = "local:HuggingFaceTB/SmolVLM-500M-Instruct"
MATCHER = "google/siglip2-base-patch16-224"


@dataclass(frozen=True)
class EmbeddedVision(QuestioningVision):
    """Inspects each object where there is depth, and otherwise asks about the whole picture."""

    labeller: Labeller

    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        if not query.depths:
            return super().see(pictures, query, usage)
        require("scipy", "local")
        from lookplangraph.perception.inspecting import InspectingVision

        return InspectingVision(self.labeller).see(pictures, query, usage)
