"""Nodes and observations as they come from a user's code or over a wire, with any site's words."""

import math
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Annotated, Any

from PIL import Image
from pydantic import PlainSerializer, PlainValidator, TypeAdapter, ValidationError

from lookplangraph.environments.base import Pictures
from lookplangraph.errors import InputError, suggestion
from lookplangraph.robots.base import MAX_MESSAGE, FloorPose, Result, RobotError, Status
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, Node, State
from lookplangraph.scene.observation import Observation, Seen, Sighting
from lookplangraph.space import Pose, finite_numbers

_TEXT = TypeAdapter(str)
_AS_TEXT = PlainSerializer(str, return_type=str)
AnyState = Annotated[
    State, PlainValidator(lambda word: State.named(_TEXT.validate_python(word))), _AS_TEXT
]
AnyAbility = Annotated[
    Ability, PlainValidator(lambda word: Ability.named(_TEXT.validate_python(word))), _AS_TEXT
]


@dataclass(frozen=True)
class PlainSighting(Sighting):
    """A sighting whose states and abilities may be any site's own."""

    states: frozenset[AnyState] = frozenset()
    can: frozenset[AnyAbility] | None = None
    contents: tuple["PlainSighting", ...] = ()


@dataclass(frozen=True)
class PlainObservation(Observation):
    """An observation whose states may be any site's own."""

    sightings: tuple[PlainSighting, ...] = ()
    states: frozenset[AnyState] = frozenset()


@dataclass(frozen=True)
class PlainSeen:
    """A `Seen` without its picture."""

    sighting: PlainSighting
    camera_pose: Pose | None = None


@dataclass(frozen=True)
class PlainNode(Node):
    """A node as it is sent, with states and abilities that may be any site's own."""

    can: frozenset[AnyAbility] = frozenset()
    states: frozenset[AnyState] = frozenset()
    seen: PlainSeen | None = None  # type: ignore[assignment]


_OBSERVATION = TypeAdapter(PlainObservation)


def as_data(value: Any) -> Any:
    """What pydantic checks field by field. It would take an instance on trust."""
    if isinstance(value, Node | Observation | Seen | Sighting):
        return {name: as_data(item) for name, item in _fields(value).items()}
    if isinstance(value, list | tuple):
        return list(map(as_data, value))
    return value.tolist() if hasattr(value, "tolist") else value


def checked(observation: Observation) -> Observation:
    """With every field of its declared type, and classes as slugs."""
    plain = _OBSERVATION.validate_python(as_data(observation))
    return Observation(**_fields(plain, sightings=tuple(map(_sighting, plain.sightings))))


def first_flaw(failure: ValidationError, whole: str) -> str:
    """Where and why. `whole` names the place of a flaw that is in no field."""
    flaw = failure.errors()[0]
    where = ".".join(map(str, flaw["loc"])) or whole
    return f"{where}: {flaw['msg']}."


def node_of(plain: PlainNode, picture: Any = None) -> Node:
    """The node that was sent, with the picture that came beside it."""
    seen = plain.seen and Seen(_sighting(plain.seen.sighting), picture, plain.seen.camera_pose)
    return Node(**_fields(plain, seen=seen))


def in_domain(observation: Observation, domain: Domain) -> Observation:
    """With each state as the site declares it, so that it has its opposite."""

    def bound(sighting: Sighting) -> Sighting:
        contents = tuple(map(bound, sighting.contents))
        return replace(sighting, states=_states(sighting.states, domain), contents=contents)

    sightings = tuple(map(bound, observation.sightings))
    return replace(observation, sightings=sightings, states=_states(observation.states, domain))


def _states(words: frozenset[State], domain: Domain) -> frozenset[State]:
    for word in words - domain.states.keys():
        hint = suggestion(word, domain.states)
        raise RobotError(f"look returned the state {word[:40]}, which the site lacks.{hint}")
    return frozenset(domain.states[word] for word in words)


def _sighting(plain: Sighting) -> Sighting:
    contents = tuple(map(_sighting, plain.contents))
    return Sighting(**_fields(plain, cls=slug(plain.cls) or "object", contents=contents))


def _fields(value: Any, **changes: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)} | changes


Answer = Result | Observation | Pictures
_FULLEST_READING = 1.1


def as_result(skill: str, value: object) -> Result:
    """Check what a skill returned, and shorten its message."""
    if not isinstance(value, Result):
        raise RobotError(
            f"{skill} returned {type(value).__name__}, not a Result, so what it did is not known."
        )
    return replace(value, message=str(value.message or "")[:MAX_MESSAGE])


def as_status(value: object) -> Status:
    """Check what `status` returned, and give its fields their plain types."""
    if not isinstance(value, Status):
        raise RobotError(f"status returned {type(value).__name__}, not a Status.")
    return Status(
        None if value.at is None else str(value.at),
        None if value.holding is None else bool(value.holding),
        None if value.pose is None else _floor_pose(value.pose),
        None if value.battery is None else _battery(value.battery),
    )


def as_view(value: Any) -> Answer:
    """From what `look` returned."""
    if isinstance(value, Result) and not value.ok:
        return as_result("look", value)
    if isinstance(value, Observation):
        return _observation(value)
    if isinstance(value, Pictures):
        if not value.images:
            return Observation(miss_rate=1.0)
        return Pictures(list(map(_picture, value.images)), value.depths)
    items = list(value) if isinstance(value, list | tuple) else [value]
    if all(isinstance(item, Sighting) for item in items):
        return _observation(Observation(tuple(items)))
    if all(map(_has_pixels, items)):
        return Pictures(list(map(_picture, items)))
    kinds = " and ".join(sorted({type(item).__name__ for item in items}))
    raise RobotError(f"look returned {kinds}, not pictures, Sightings or a failed Result.")


def _observation(given: Observation) -> Observation:
    try:
        return checked(replace(given, pictures=list(map(_picture, given.pictures))))
    except ValidationError as failure:
        raise RobotError(f"look returned a wrong value in {first_flaw(failure, 'it')}") from None
    except TypeError as error:
        raise RobotError(f"look returned a wrong value: {error}.") from None


def _has_pixels(given: object) -> bool:
    return hasattr(given, "__array_interface__")


def _picture(given: Any) -> Image.Image:
    try:
        if not _has_pixels(given):
            raise TypeError(f"it is a {type(given).__name__}")
        image = given if isinstance(given, Image.Image) else Image.fromarray(given)
        return image.convert("RGB")
    except (TypeError, ValueError, OSError) as error:
        raise RobotError(f"look returned a picture that cannot be read: {error}.") from None


def _battery(given: Any) -> float | None:
    """A gauge that has no reading gives NaN, and a full one may read a little over 1."""
    if not isinstance(given, Real) or float(given) < 0 or float(given) > _FULLEST_READING:
        raise RobotError(f"status gives the battery as a number from 0 to 1, not {given!r:.40}.")
    return None if math.isnan(given) else min(float(given), 1.0)


def _floor_pose(given: object) -> FloorPose:
    try:
        x, y, yaw = finite_numbers(given, (3,), "status gives a pose as x, y and yaw").tolist()
    except InputError as error:
        raise RobotError(str(error)) from None
    return x, y, yaw
