"""Checks what comes from a user's code or over HTTP, and converts it to the package's own types.

pydantic does the checking. Our own `Sighting` and `Node` would let it accept only the built-in
states and abilities, so each has a `Plain` subclass here that accepts a site's words too.
"""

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

Answer = Result | Observation | Pictures
"""What a skill gave, once it has been checked. Only `look` gives the last two."""

_FULLEST_READING = 1.1
"""A full battery's gauge may read a little over 1. More than this is probably a percentage."""

_TEXT = TypeAdapter(str)
_AS_TEXT = PlainSerializer(str, return_type=str)
_AnyState = Annotated[
    State, PlainValidator(lambda word: State.named(_TEXT.validate_python(word))), _AS_TEXT
]
_AnyAbility = Annotated[
    Ability, PlainValidator(lambda word: Ability.named(_TEXT.validate_python(word))), _AS_TEXT
]


@dataclass(frozen=True)
class PlainSighting(Sighting):
    """A sighting whose states and abilities may be any site's own."""

    states: frozenset[_AnyState] = frozenset()
    can: frozenset[_AnyAbility] | None = None
    contents: tuple["PlainSighting", ...] = ()


@dataclass(frozen=True)
class PlainObservation(Observation):
    """An observation whose states may be any site's own."""

    sightings: tuple[PlainSighting, ...] = ()
    states: frozenset[_AnyState] = frozenset()


@dataclass(frozen=True)
class PlainSeen:
    """A node's latest sighting without its picture, which is sent separately."""

    sighting: PlainSighting
    camera_pose: Pose | None = None


@dataclass(frozen=True)
class PlainNode(Node):
    """A node as it is sent over HTTP, with states and abilities that may be any site's own."""

    can: frozenset[_AnyAbility] = frozenset()
    states: frozenset[_AnyState] = frozenset()
    seen: PlainSeen | None = None  # type: ignore[assignment]

    def as_node(self, picture: Image.Image | None) -> Node:
        """Rebuild the node that was sent, with the picture in which it was seen."""
        seen = None
        if self.seen:
            seen = Seen(_as_sighting(self.seen.sighting), picture, self.seen.camera_pose)
        return Node(**_field_values(self, seen=seen))


_OBSERVATION = TypeAdapter(PlainObservation)


def checked_result(skill: str, value: object) -> Result:
    """Check what a skill returned, and shorten its message."""
    if not isinstance(value, Result):
        raise RobotError(
            f"{skill} returned {type(value).__name__}, not a Result, so what it did is not known."
        )
    return replace(value, message=str(value.message or "")[:MAX_MESSAGE])


def checked_status(value: object) -> Status:
    """Check what `status` returned, and convert its fields to Python's own types."""
    if not isinstance(value, Status):
        raise RobotError(f"status returned {type(value).__name__}, not a Status.")
    at = None if value.at is None else str(value.at)
    holding = None if value.holding is None else bool(value.holding)
    return Status(at, holding, _checked_pose(value.pose), _checked_battery(value.battery))


def checked_view(value: Any) -> Answer:
    """Check what `look` returned, and reduce its many forms to the three of an `Answer`."""
    if isinstance(value, Result) and not value.ok:
        return checked_result("look", value)
    if isinstance(value, Observation):
        return _checked_detections(value)
    if isinstance(value, Pictures):
        if not value.images:
            return Observation(miss_rate=1.0)
        return Pictures(_checked_pictures(value.images), value.depths, turns=value.turns)
    items = list(value) if isinstance(value, list | tuple) else [value]
    if all(isinstance(item, Sighting) for item in items):
        return _checked_detections(Observation(tuple(items)))
    if all(_has_pixels(item) for item in items):
        return Pictures(_checked_pictures(items))
    kinds = " and ".join(sorted({type(item).__name__ for item in items}))
    raise RobotError(f"look returned {kinds}, not pictures, Sightings or a failed Result.")


def checked_observation(observation: Observation) -> Observation:
    """Give every field its declared type, and spell classes as the map does."""
    plain = _OBSERVATION.validate_python(as_data(observation))
    sightings = tuple(_as_sighting(sighting) for sighting in plain.sightings)
    return Observation(**_field_values(plain, sightings=sightings))


def with_site_states(observation: Observation, domain: Domain) -> Observation:
    """Replace each state by the site's own declaration of it, which knows its opposite."""

    def declared(words: frozenset[State]) -> frozenset[State]:
        for word in words:
            if word not in domain.states:
                hint = suggestion(word, domain.states)
                raise RobotError(
                    f"look returned the state {word[:40]}, which the site lacks.{hint}"
                )
        return frozenset(domain.states[word] for word in words)

    def converted(sighting: Sighting) -> Sighting:
        contents = tuple(converted(inner) for inner in sighting.contents)
        return replace(sighting, states=declared(sighting.states), contents=contents)

    sightings = tuple(converted(sighting) for sighting in observation.sightings)
    return replace(observation, sightings=sightings, states=declared(observation.states))


def as_data(value: Any) -> Any:
    """Convert to dictionaries and lists. pydantic would accept an instance without checking it."""
    if isinstance(value, Node | Observation | Seen | Sighting):
        return {name: as_data(item) for name, item in _field_values(value).items()}
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    if hasattr(value, "tolist"):  # An array of NumPy's or PyTorch's.
        return value.tolist()
    return value


def first_error(failure: ValidationError, whole: str) -> str:
    """Name the first wrong field, and say why. `whole` is named if no one field is at fault."""
    error = failure.errors()[0]
    where = ".".join(str(step) for step in error["loc"]) or whole
    return f"{where}: {error['msg']}."


def _checked_detections(given: Observation) -> Observation:
    try:
        return checked_observation(replace(given, pictures=_checked_pictures(given.pictures)))
    except ValidationError as failure:
        raise RobotError(f"look returned a wrong value in {first_error(failure, 'it')}") from None
    except TypeError as error:
        raise RobotError(f"look returned a wrong value: {error}.") from None


def _checked_pictures(given: Any) -> list[Image.Image]:
    return [_checked_picture(picture) for picture in given]


def _checked_picture(given: Any) -> Image.Image:
    try:
        if not _has_pixels(given):
            raise TypeError(f"it is a {type(given).__name__}")
        image = given if isinstance(given, Image.Image) else Image.fromarray(given)
        return image.convert("RGB")
    except (TypeError, ValueError, OSError) as error:
        raise RobotError(f"look returned a picture that cannot be read: {error}.") from None


def _has_pixels(given: object) -> bool:
    return hasattr(given, "__array_interface__")


def _checked_battery(given: Any) -> float | None:
    if given is None:
        return None
    if not isinstance(given, Real) or float(given) < 0 or float(given) > _FULLEST_READING:
        raise RobotError(f"status gives the battery as a number from 0 to 1, not {given!r:.40}.")
    if math.isnan(given):  # The gauge has no reading.
        return None
    return min(float(given), 1.0)


def _checked_pose(given: object) -> FloorPose | None:
    if given is None:
        return None
    try:
        x, y, yaw = finite_numbers(given, (3,), "status gives a pose as x, y and yaw").tolist()
    except InputError as error:
        raise RobotError(str(error)) from None
    return x, y, yaw


def _as_sighting(plain: Sighting) -> Sighting:
    contents = tuple(_as_sighting(inner) for inner in plain.contents)
    return Sighting(**_field_values(plain, cls=slug(plain.cls) or "object", contents=contents))


def _field_values(instance: Any, **changes: Any) -> dict[str, Any]:
    return {field.name: getattr(instance, field.name) for field in fields(instance)} | changes
