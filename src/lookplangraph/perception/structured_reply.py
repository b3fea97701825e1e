"""The JSON in which a large model reports what it sees: its schema, and a forgiving parser.

A reply is a flat list of entries, each of which may name another as its carrier. A faulty entry
is dropped, and the rest are kept.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from lookplangraph.errors import InputError
from lookplangraph.models.base import json_object
from lookplangraph.perception import boxes
from lookplangraph.perception.base import Query
from lookplangraph.perception.class_names import class_named, is_portable, short_slug
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Relation, State
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.space import Box, as_box

MAX_ENTRIES = 40
MAX_COUNT = 30
MAX_ATTRIBUTES = 4
MIN_CONFIDENCE = 0.3
MISS_RATE = 0.15
"""The share of objects that are missed. It is assumed from the paper's F1 of .85 for GPT-4o."""
_VISIBLE_STATES = (State.OPEN, State.CLOSED, State.TURNED_ON, State.TURNED_OFF, State.DIRTY)
_RELATIONS = {"on": Relation.ONTOP, "in": Relation.INSIDE}


def _strict_object(**fields: Any) -> dict[str, Any]:
    """The JSON schema of an object with exactly these fields, as strict servers demand."""
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


_STATES = {"type": "array", "items": {"type": "string", "enum": list(map(str, _VISIBLE_STATES))}}
_ENTRY = _strict_object(
    id={"type": "string"},
    name={"type": "string"},
    count={"type": "integer"},
    attributes={"type": "array", "items": {"type": "string"}},
    states=_STATES,
    relation={"type": "string", "enum": list(_RELATIONS)},
    carrier={"type": "string"},
    confidence={"type": "number"},
    boxes={"type": "array", "items": {"type": "array", "items": {"type": "number"}}},
)
SCHEMA = _strict_object(objects={"type": "array", "items": _ENTRY}, furniture_states=_STATES)


class _ObjectEntry(BaseModel):
    """One entry of a reply. It accepts more than `SCHEMA`, which not every server enforces."""

    id: str | int | None = None
    name: str
    count: int = Field(1, ge=0)
    attributes: list[str] | None = None
    states: list[str] | None = None
    relation: str | None = None
    carrier: str | int | None = None
    confidence: float = Field(1.0, ge=0, le=100)
    boxes: Any = None
    """These are checked apart, so that a faulty box does not cost the whole entry."""


def parse_reply(text: str, query: Query) -> Observation | None:
    """Read a model's reply, or give None if it is unusable. Boxes stay in the model's own units."""
    try:
        reply = json_object(text)
    except InputError:
        return None
    listed = reply.get("objects")
    if not isinstance(listed, list):
        return None
    entries = []
    for item in listed[:MAX_ENTRIES]:
        with suppress(ValidationError):
            entries.append(_ObjectEntry.model_validate(item))
    if listed and not entries:
        return None
    sightings = _SightingTree(entries, query).roots()
    return Observation(sightings, _states(reply.get("furniture_states")), MISS_RATE)


class _SightingTree:
    """Nests the entries of a reply under their carriers. An entry goes by its index in the list."""

    def __init__(self, entries: list[_ObjectEntry], query: Query) -> None:
        self._entries, self._classes = entries, query.classes
        self._sightings: dict[int, Sighting] = {}
        """A sighting for each entry that is to be reported, with no box or contents yet."""
        self._index_by_id: dict[str, int] = {}
        for index, entry in enumerate(entries):
            sighting = _sighting(entry, query)
            if sighting is not None:
                self._sightings[index] = sighting
            if entry.id not in (None, ""):
                self._index_by_id[slug(str(entry.id))] = index
        self._carriers = {index: self._carrier_of(entries[index]) for index in self._sightings}
        self._unplaced = set(self._sightings)

    def roots(self) -> tuple[Sighting, ...]:
        """Build the sightings that rest on the asset, each with its contents.

        An entry whose carrier is not reported, or whose carriers run in a circle, is one of them.
        """
        uncarried_first = sorted(self._carriers, key=lambda at: self._carriers[at] is not None)
        roots: list[Sighting] = []
        for index in uncarried_first:
            if index not in self._unplaced:
                continue
            self._unplaced.remove(index)
            sighting = self._sightings[index]
            if self._has_portable_carrier(index):  # "In the bowl" says nothing of the asset.
                sighting = replace(sighting, relation=None)
            roots += self._instances(index, sighting)
        return tuple(roots)

    def _instances(self, index: int, sighting: Sighting) -> list[Sighting]:
        """Make a sighting for each object that an entry counts. The first carries the contents."""
        entry = self._entries[index]
        count = min(entry.count, MAX_COUNT)
        boxed = [replace(sighting, box=box) for box in _valid_boxes(entry)[:count]]
        first, *others = boxed + [replace(sighting) for _ in range(count - len(boxed))]

        load = [other for other in sorted(self._unplaced) if self._carriers[other] == index]
        self._unplaced.difference_update(load)
        contents: list[Sighting] = []
        for other in load:
            contents += self._instances(other, self._sightings[other])
        return [replace(first, contents=tuple(contents)), *others]

    def _carrier_of(self, entry: _ObjectEntry) -> int | None:
        """Find an entry's carrier by its id, or else as the first of the class that is named."""
        carrier_id = slug(str(entry.carrier))
        if carrier_id in self._index_by_id:
            return self._index_by_id[carrier_id]
        cls = self._carrier_class(entry)
        for index, sighting in self._sightings.items():
            if self._classes.canonical(sighting.cls) == cls:
                return index
        return None

    def _has_portable_carrier(self, index: int) -> bool:
        carrier = self._carriers[index]
        cls: str | None = self._carrier_class(self._entries[index])
        if carrier is not None:
            cls = class_named(self._entries[carrier].name, self._classes)
        return bool(cls and is_portable(cls, self._classes))

    def _carrier_class(self, entry: _ObjectEntry) -> str:
        """The class that an entry's carrier field names, if it holds a name and not an id."""
        cls = class_named(str(entry.carrier or ""), self._classes)
        return self._classes.canonical(cls or "")


def _sighting(entry: _ObjectEntry, query: Query) -> Sighting | None:
    confidence = entry.confidence
    if confidence > 1:  # Some models write percentages.
        confidence /= 100
    cls = _reported_class(entry.name, query)
    if cls is None or entry.count == 0 or confidence < MIN_CONFIDENCE:
        return None
    relation = _RELATIONS.get(slug(entry.relation or "")[:2])  # "Inside" is "in" too.
    slugs = filter(None, map(short_slug, entry.attributes or ()))
    attributes = tuple(map(words, slugs))[:MAX_ATTRIBUTES]
    return Sighting(cls, relation, attributes, _states(entry.states), confidence=confidence)


def _reported_class(name: str, query: Query) -> str | None:
    """Turn a model's name into a class, in the query's own word if it has one.

    There is none for what is not to be reported, such as a wall.
    """
    classes = query.classes
    asked = [*query.wanted, *query.expected]
    if slug(name) in asked:
        return slug(name)
    cls = class_named(name, classes)
    if cls is None:
        return None
    for known in asked:
        if classes.canonical(known) == classes.canonical(cls):
            return known
    if query.only:
        wanted_kinds = [wanted for wanted in query.wanted if classes.is_a(cls, wanted)]
        return max(wanted_kinds, key=len, default=None)
    return cls if query.furniture or is_portable(cls, classes) else None


def _valid_boxes(entry: _ObjectEntry) -> list[Box]:
    """The well-formed boxes of an entry. A lone box may come without a list around it."""
    if not isinstance(entry.boxes, list):
        return []
    valid = []
    for candidate in [entry.boxes, *entry.boxes[:MAX_COUNT]]:
        with suppress(InputError, OverflowError):
            box = as_box(candidate)
            if min(box) >= 0 and boxes.area(box):
                valid.append(box)
    return valid


def _states(names: Any) -> frozenset[State]:
    """The named states that a camera can show, without any pair that contradicts itself."""
    if not isinstance(names, list):
        return frozenset()
    said = {slug(str(name)) for name in names}
    return frozenset(
        state for state in _VISIBLE_STATES if state in said and state.opposite not in said
    )
