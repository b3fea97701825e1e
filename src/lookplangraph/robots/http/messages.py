"""The JSON that client and server exchange. Unknown keys are ignored, so either may grow."""

import base64
import os
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from PIL.Image import Image
from pydantic import BaseModel, Field, model_validator

from lookplangraph.environments.base import Pictures
from lookplangraph.errors import InputError
from lookplangraph.formats.pictures import as_base64
from lookplangraph.perception.depth import Depth, Intrinsics
from lookplangraph.perception.images import load_image
from lookplangraph.robots.base import CHARGE, MAX_MESSAGE, SKILLS, Result, RobotError, View
from lookplangraph.robots.validation import (
    Answer,
    PlainNode,
    PlainObservation,
    as_data,
    checked_observation,
)
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Observation
from lookplangraph.space import Pose
from lookplangraph.versioning import refuse_newer

TOKEN_VARIABLE = "LOOKPLANGRAPH_ROBOT_TOKEN"
MAX_REQUEST_BYTES = 2**20
MAX_REPLY_BYTES = 64 * 2**20
MAX_PICTURES = 16
_JPEG_QUALITIES = (95, 75, 40)
"""The first loses nothing that a detector needs, and the others make a request fit. A picture
is never shrunk, so that boxes and intrinsics still fit its pixels."""
_CAMERA_FIELDS = ("field_of_view", "pitch", "roll", "intrinsics", "camera_pose")

Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


def token_from_environment() -> str | None:
    """Read the secret that client and server share, if one is set."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (token.isascii() and token.isprintable()):
        raise InputError(f"{TOKEN_VARIABLE} may hold only printable ASCII characters.")
    return token or None


class RobotDescription(BaseModel):
    """What a server says of its robot: the protocol's version, time limits and skills."""

    format: Literal[1]
    timeout: Seconds
    stopping_time: Seconds
    skills: list[str] = [name for name in SKILLS if name != "hand_over"]
    """A server that does not list them has those of the first release, or answers `unable`."""
    runs_whole_cycle: bool = False

    @model_validator(mode="before")
    @classmethod
    def _is_not_newer(cls, data: object) -> object:
        refuse_newer(data, "The robot's protocol")
        return data


class Ticket(BaseModel):
    """Names one call, so that sending the call again does not run the skill again."""

    id: str = Field(pattern=r"^[A-Za-z0-9_-]{1,100}$")


class CallRequest(BaseModel):
    """The body of a request to run a skill: its name, and its arguments by their names."""

    skill: str
    item: PlainNode | None = None
    target: PlainNode | None = None
    asset: PlainNode | None = None
    person: PlainNode | None = None
    route: list[PlainNode] | None = None
    arguments: list[PlainNode] | None = None
    """Those of a site's own skill, in order."""
    pictures: dict[str, str] | None = None
    """By a node's id, the picture in which it was seen."""

    @staticmethod
    def encode(skill: str, *args: Any) -> bytes:
        """Write a request's body. Pictures are compressed until it fits, or else left out."""
        named: dict[str, Any] = {"arguments": args}
        if skill in SKILLS:
            named = dict(zip(SKILLS[skill], args, strict=True))
        call = CallRequest(skill=skill, **{name: as_data(value) for name, value in named.items()})
        images = {}
        for node in args:
            if isinstance(node, Node) and node.seen and node.seen.picture:
                images[node.id] = node.seen.picture
        for quality in _JPEG_QUALITIES:
            pictures = {
                node_id: as_base64(image, "JPEG", quality) for node_id, image in images.items()
            }
            body = call.model_copy(update={"pictures": pictures or None})._json()
            if len(body) <= MAX_REQUEST_BYTES:
                return body
        return call._json()

    def args(self, domain: Domain) -> list[object]:
        """The arguments for the robot's method. Only a known skill may be named."""
        if self.skill in SKILLS:
            names = SKILLS[self.skill]
            given = [getattr(self, name) for name in names]
        elif self.skill in domain.skills:
            names = tuple(parameter.name for parameter in domain.skills[self.skill].takes)
            given = self.arguments or []
        elif self.skill == CHARGE:
            names, given = ("dock",), self.arguments or []
        else:
            raise InputError(f"The skills are {', '.join({**SKILLS, **domain.skills})}.")
        if None in given or len(given) != len(names):
            raise InputError(f"{self.skill} needs {' and '.join(names)}.")
        return [self._argument(value) for value in given]

    def _argument(self, given: PlainNode | list[PlainNode]) -> object:
        if isinstance(given, list):  # A route.
            return [self._argument(place) for place in given]
        picture = (self.pictures or {}).get(given.id)
        return given.as_node(_decoded(picture) if picture else None)

    def _json(self) -> bytes:
        return self.model_dump_json(exclude_none=True).encode()


class DepthImage(BaseModel):
    """A depth image and its camera's geometry, in the form in which they are sent."""

    width: int = Field(gt=0)
    metres: str | None = None
    """Base64 of little-endian 32-bit floats, row by row."""
    units: str | None = None
    """In place of `metres`: base64 of little-endian 16-bit integers, each of `scale` metres."""
    scale: float = 0.001
    field_of_view: float | None = None
    pitch: float | None = None
    roll: float = 0.0
    intrinsics: Intrinsics | None = None
    camera_pose: Pose | None = None

    @staticmethod
    def of(depth: Depth) -> "DepthImage":
        """Encode a `Depth` for sending."""
        metres = base64.b64encode(depth.metres.astype("<f4").tobytes()).decode()
        camera = {name: getattr(depth, name) for name in _CAMERA_FIELDS}
        return DepthImage(width=depth.metres.shape[1], metres=metres, **camera)

    def depth(self) -> Depth:
        """Decode the `Depth` that was sent."""
        if self.metres is not None:
            readings, scale = np.frombuffer(base64.b64decode(self.metres), "<f4"), None
        else:
            readings, scale = np.frombuffer(base64.b64decode(self.units or ""), "<u2"), self.scale
        camera = {name: getattr(self, name) for name in _CAMERA_FIELDS}
        return Depth(readings.reshape(-1, self.width), scale=scale, **camera)


class CallReply(BaseModel):
    """The server's reply to a call: whether the skill still runs and, if not, what it gave."""

    state: Literal["running", "done", "fault"]
    result: Result | None = None
    observation: PlainObservation | None = None
    pictures: list[str] | None = Field(default=None, max_length=MAX_PICTURES)
    """For the vision model to read."""
    views: list[str] | None = Field(default=None, max_length=MAX_PICTURES)
    """The pictures that an observation's boxes are in."""
    depths: list[DepthImage] | None = Field(default=None, max_length=MAX_PICTURES)
    turns: list[int] | None = None
    """For each picture that has no depth, the quarter turns that set it upright."""
    message: str | None = None
    stopped: Literal[True] | None = None
    """Marks a `failed` result as stopped, in a form that older clients pass over."""

    @staticmethod
    def of(answer: Answer) -> "CallReply":
        """Encode a finished skill's answer for sending."""
        if isinstance(answer, Pictures):
            return CallReply(
                state="done",
                pictures=_all_encoded(answer.images),
                depths=[DepthImage.of(depth) for depth in answer.depths] or None,
                turns=list(answer.turns) or None,
            )
        if isinstance(answer, Observation):
            views = _all_encoded(answer.pictures) or None
            return CallReply(state="done", observation=as_data(answer), views=views)
        if answer.outcome == "stopped":
            return CallReply(state="done", result=Result.failed(answer.message), stopped=True)
        return CallReply(state="done", result=answer)

    def answer(self) -> View | Result:
        """Decode what the skill gave. A reported fault is raised as a `RobotError`."""
        if self.state == "fault":
            raise RobotError((self.message or "The robot reports a fault.")[:MAX_MESSAGE])
        if self.stopped:
            return Result.stopped(self.result.message if self.result else "")
        if self.pictures:
            return self._pictures(_all_decoded(self.pictures))
        if self.observation:
            return checked_observation(
                replace(self.observation, pictures=_all_decoded(self.views or []))
            )
        if self.result:
            return self.result
        raise RobotError("The robot ended a call with no result, observation or pictures.")

    def _pictures(self, images: list[Image]) -> View:
        if not self.depths and not self.turns:
            return images
        try:
            depths = [sent.depth() for sent in self.depths or []]
            return Pictures(images, depths, turns=self.turns or ())
        except (ValueError, InputError) as error:
            raise RobotError(
                f"The robot sent depth or turns that cannot be used: {error}"
            ) from None


def _all_encoded(images: Sequence[Image]) -> list[str]:
    if len(images) > MAX_PICTURES:
        raise RobotError(f"look returned more than {MAX_PICTURES} pictures.")
    return [as_base64(image, "JPEG", _JPEG_QUALITIES[0]) for image in images]


def _all_decoded(texts: list[str]) -> list[Image]:
    try:
        return list(map(_decoded, texts))
    except InputError as error:
        raise RobotError(f"The robot's reply is of no use. {error}") from None


def _decoded(text: str) -> Image:
    """Read a picture with `load_image`, which needs a file, for its limits and its checks."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "picture")
        try:
            file.write_bytes(base64.b64decode(text))
            return load_image(file, longest_side=None)
        except (ValueError, InputError) as error:
            cause = str(error).removeprefix(f"{file}: ")
            raise InputError(f"A picture cannot be read: {cause}") from None
