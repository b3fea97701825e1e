"""Wrappers that report each call to a model, and what a vision system read, as events."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL.Image import Image

from lookplangraph.events import Detected, Examined, Listener, ModelReplied
from lookplangraph.models.base import YES_OR_NO, Answers, Model, Reply, Request, ScoringModel
from lookplangraph.models.usage import Usage
from lookplangraph.perception import ModelVision, Query, Vision
from lookplangraph.scene.observation import Observation


@dataclass
class ReportingModel:
    """A language model that sends a `ModelReplied` event after each call."""

    model: Model
    notify: Listener
    usage: Usage | None = None
    """Where its calls are counted. A vision system counts its own."""

    @property
    def name(self) -> str:
        """The name of the wrapped model."""
        return self.model.name

    def complete(self, request: Request) -> Reply:
        """Pass a request to the wrapped model, and count and report its reply."""
        reply = self.model.complete(request)
        if self.usage is not None:
            self.usage.count_language(reply)
        self.notify(ModelReplied(request, reply))
        return reply


@dataclass
class _ReportingScoringModel(ReportingModel):
    """A vision model that also sends an `Examined` event when it scores short questions."""

    model: ScoringModel

    def probabilities(
        self, image: Image, questions: Sequence[str], options: Sequence[str] = YES_OR_NO
    ) -> Answers:
        answers = self.model.probabilities(image, questions, options)
        self.notify(Examined(questions, options, answers))
        return answers


@dataclass
class ReportingVision:
    """A vision that sends a `Detected` event with each observation that it makes."""

    vision: Vision
    notify: Listener

    @classmethod
    def of(cls, vision: Vision, notify: Listener) -> "ReportingVision":
        """Wrap a vision, and also the model behind it if it has one."""

        def reporting(model: Model) -> Model:
            if isinstance(model, ScoringModel):
                return _ReportingScoringModel(model, notify)
            return ReportingModel(model, notify)

        if isinstance(vision, ModelVision):
            vision = vision.through(reporting)
        return cls(vision, notify)

    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        """Have the wrapped vision read some pictures, and report what it saw."""
        observation = self.vision.see(pictures, query, usage)
        self.notify(Detected(observation))
        return observation
