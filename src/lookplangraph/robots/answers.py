"""Checks what a robot's methods return, and gives it one form."""

import math
from dataclasses import replace
from numbers import Real
from typing import Any

from PIL import Image
from pydantic import ValidationError

from lookplangraph.environments.base import Pictures
from lookplangraph.errors import InputError
from lookplangraph.robots.base import MAX_MESSAGE, FloorPose, Result, RobotError, Status
from lookplangraph.robots.plain_data import checked, first_flaw
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.space import finite_numbers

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
