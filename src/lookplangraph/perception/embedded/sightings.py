"""Makes sightings of the things in one picture: where each is, and what it rests on or in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL.Image import Image

from lookplangraph.perception import boxes
from lookplangraph.perception.base import Query
from lookplangraph.perception.class_names import is_see_through
from lookplangraph.perception.depth import Points, levelled
from lookplangraph.perception.embedded.asset_shape import (
    door_state,
    is_elsewhere,
    top_of,
    under_a_roof,
)
from lookplangraph.perception.embedded.closeups import colour_in, colour_of
from lookplangraph.perception.embedded.labels import CARRIERS
from lookplangraph.perception.embedded.recognition import Thing
from lookplangraph.perception.point_cloud import Body, PointCloud
from lookplangraph.scene.node import Ability, Relation, State
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.space import as_position

OVER = 0.8
"""The share of a load's width that lies over its carrier."""
SUNK, SUNK_WITH_DEPTH = 0.5, 0.05
"""The share of its box that lies in its carrier's. A thing behind a bowl looks much the same."""
OFF_CENTRE = 0.55
"""How far it lies from the middle of what shows of its carrier, as a share of that one's width."""


@dataclass(frozen=True)
class Placing:
    things: list[Thing]
    picture: Image
    relief: PointCloud | None
    query: Query
    keeps_all: bool = False
    """Whether to report what is in the room behind the asset, since the map can tell them apart."""

    def observation(self) -> Observation:
        here = [thing for thing in self.things if self.keeps_all or self._is_here(thing)]
        carriers = {thing: self._carrier(thing, here) for thing in here}

        def carried_by(carrier: Thing | None) -> tuple[Sighting, ...]:
            load = (thing for thing in here if carriers[thing] is carrier)
            return tuple(self._sighting(thing, carrier, carried_by(thing)) for thing in load)

        return Observation(carried_by(None), frozenset(filter(None, [self._door])))

    def _sighting(
        self, thing: Thing, carrier: Thing | None, contents: tuple[Sighting, ...]
    ) -> Sighting:
        body = self._bodies.get(thing)
        if body and body.solid and not is_see_through(thing.cls):
            colour = colour_of(self.picture, body.mask)
        else:
            colour = None if contents else colour_in(self.picture, thing.box)
        return Sighting(
            thing.cls,
            CARRIERS[carrier.cls] if carrier else self._relation_to_asset(thing),
            attributes=(colour,) if colour else (),
            confidence=thing.confidence,
            contents=contents,
            box=thing.box,
            position=as_position(body.centre) if body else None,
            size=body.size if body else None,
        )

    @cached_property
    def _bodies(self) -> dict[Thing, Body]:
        """Of the things that depth can place. A smaller thing's box is cut out of a larger's."""
        if self.relief is None:
            return {}
        bodies = {}
        for thing in self.things:
            smaller = [t.box for t in self.things if boxes.area(t.box) < boxes.area(thing.box)]
            body = self.relief.body(
                thing.box, without=smaller, see_through=is_see_through(thing.cls)
            )
            if body:
                bodies[thing] = body
        return bodies

    def _centre(self, thing: Thing) -> Points | None:
        """To the right of the camera, ahead of it and above it."""
        body = self._bodies.get(thing)
        return levelled(body.centre, self.relief.up) if body and self.relief else None

    @cached_property
    def _top(self) -> Points | None:
        return top_of(self.relief) if self.relief and self.query.asset else None

    def _is_here(self, thing: Thing) -> bool:
        centre = self._centre(thing)
        return centre is None or self._top is None or not is_elsewhere(centre, self._top)

    def _carrier(self, thing: Thing, others: list[Thing]) -> Thing | None:
        under = (other for other in others if other.cls in CARRIERS and self._rests(thing, other))
        return min(under, key=lambda other: boxes.area(other.box), default=None)

    def _rests(self, load: Thing, carrier: Thing) -> bool:
        left, _, right, bottom = load.box
        column = carrier.box[0], 0, carrier.box[2], carrier.box[3]
        narrower = right - left < carrier.box[2] - carrier.box[0]
        if not narrower or bottom > carrier.box[3] or boxes.within(load.box, column) < OVER:
            return False
        sunk = boxes.within(load.box, carrier.box)
        above, below = self._centre(load), self._centre(carrier)
        if above is None or below is None:
            return sunk > SUNK
        reach = OFF_CENTRE * self._bodies[carrier].size[0]
        return sunk > SUNK_WITH_DEPTH and bool(np.linalg.norm((above - below)[:2]) < reach)

    @property
    def _has_door(self) -> bool:
        asset = self.query.asset
        return asset is not None and asset.can >= {Ability.OPEN, Ability.CONTAIN}

    @property
    def _door(self) -> State | None:
        return door_state(self.relief.level_points) if self.relief and self._has_door else None

    def _relation_to_asset(self, thing: Thing) -> Relation | None:
        centre = self._centre(thing)
        if centre is None or self.relief is None or not self._has_door:
            return None
        inside = under_a_roof(self.relief.level_points, self._bodies[thing].mask, centre)
        return Relation.INSIDE if inside else Relation.ONTOP
