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
    model: Model
    notify: Listener

    @property
    def name(self) -> str:
        return self.model.name

    def complete(self, request: Request) -> Reply:
        reply = self.model.complete(request)
        self.notify(ModelReplied(request, reply))
        return reply


@dataclass
class _ReportingExaminer(ReportingModel):
    model: ScoringModel

    def probabilities(
        self, image: Image, questions: Sequence[str], options: Sequence[str] = YES_OR_NO
    ) -> Answers:
        answers = self.model.probabilities(image, questions, options)
        self.notify(Examined(questions, options, answers))
        return answers


@dataclass
class ReportingVision:
    vision: Vision
    notify: Listener

    @classmethod
    def of(cls, vision: Vision, notify: Listener) -> "ReportingVision":
        def reporting(model: Model) -> Model:
            if isinstance(model, ScoringModel):
                return _ReportingExaminer(model, notify)
            return ReportingModel(model, notify)

        return cls(vision.through(reporting) if isinstance(vision, ModelVision) else vision, notify)

    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        observation = self.vision.see(pictures, query, usage)
        self.notify(Detected(observation))
        return observation
