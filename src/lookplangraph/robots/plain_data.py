"""Nodes and observations as they come from a user's code or over a wire, with any site's words."""

from dataclasses import dataclass, fields, replace
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, TypeAdapter, ValidationError

from lookplangraph.errors import suggestion
from lookplangraph.robots.base import RobotError
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, Node, State
from lookplangraph.scene.observation import Observation, Seen, Sighting
from lookplangraph.space import Pose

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
