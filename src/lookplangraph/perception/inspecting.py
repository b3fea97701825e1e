"""With depth, the objects are found first, and then each is named from its close-up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from PIL.Image import Image

from lookplangraph.models.usage import Usage
from lookplangraph.perception.base import Query
from lookplangraph.perception.closeups import close_up, colour_of
from lookplangraph.perception.denoising import denoised
from lookplangraph.perception.depth import Depth
from lookplangraph.perception.labelling import Guess, Labeller
from lookplangraph.perception.loads import unload
from lookplangraph.perception.regions import Region, find_regions
from lookplangraph.perception.surfaces import door_state, under_a_roof
from lookplangraph.perception.vocabulary import PAIRS, WITH_THEIR_VESSEL
from lookplangraph.scene.classes import abilities, is_a
from lookplangraph.scene.node import ABILITY_FOR, Ability, Relation
from lookplangraph.scene.observation import Observation, Sighting

MISS_RATE, CROWDED_MISS_RATE, CROWD = 0.04, 0.15, 3
"""The share of things that a look misses. In a crowd, they hide each other."""
MAX_OBJECTS, MAX_LOAD = 40, 6
"""No more are named in a picture, and in a carrier."""
LEAST_CONFIDENCE = 0.22
ONE_THING = 0.2
"""A region that is this likely to be a potted plant or the like is not taken apart."""
MIGHT_CARRY = 0.01
"""Nor is one that is less likely than this to be a carrier, unless it is food."""
CARRIER = 0.5
"""How sure it must be that the lower part of a region is a carrier, to tell it from its load."""
PAIR_GAP = 0.05
"""Metres. Two `shoes` this close are one pair."""


@dataclass(frozen=True)
class InspectingVision:
    labeller: Labeller

    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        """Pictures of one asset show the same things, so the one that shows most is believed."""
        views = (
            _Inspection(self.labeller, _fitted(picture, depth), denoised(depth), query, usage)
            for picture, depth in zip(pictures, query.depths, strict=True)
        )
        seen = (view.observe() for view in views)
        return max(seen, key=lambda view: sum(sighting.confidence for sighting in view))


@dataclass(frozen=True)
class _Inspection:
    labeller: Labeller
    picture: Image
    depth: Depth
    query: Query
    usage: Usage

    def observe(self) -> Observation:
        asset = self.query.asset
        has_door = asset is not None and asset.can >= {Ability.OPEN, Ability.CONTAIN}
        found: list[tuple[Region, Sighting]] = []
        for region in find_regions(self.depth)[:MAX_OBJECTS]:
            sighting = self._identify(region)
            if has_door:
                inside = under_a_roof(region.scene, region.mask)
                sighting = replace(sighting, relation=Relation.INSIDE if inside else Relation.ONTOP)
            if not any(_same_thing(region, sighting, *other) for other in found):
                found.append((region, sighting))
        state = door_state(self.depth.points()) if has_door else None
        sightings = tuple(seen for _, seen in found if self._worth_reporting(seen))
        miss_rate = MISS_RATE if len(found) < CROWD else CROWDED_MISS_RATE
        return Observation(sightings, frozenset([state] if state else []), miss_rate)

    def _identify(self, region: Region) -> Sighting:
        whole = self._guess(region)
        return self._loaded(region, whole) or self._sighting(region, whole)

    def _loaded(self, region: Region, whole: Guess) -> Sighting | None:
        """A carrier with its contents, if that is what the region is."""
        served = is_a(whole.best(), "food")
        if whole.chance(WITH_THEIR_VESSEL.__contains__) > ONE_THING:
            return None
        if not served and whole.chance(_carries) < MIGHT_CARRY:
            return None
        carrier, loads = unload(region, self.picture)
        if not loads:
            return None
        sticks_out = carrier.size[0] > 1.05 * reduce(or_, loads).size[0]
        if served and carrier.flat and sticks_out:
            sighting = Sighting("plate", confidence=CARRIER)  # Food hides too much to name it.
        elif (lower := self._guess(carrier)).chance(_carries) >= CARRIER:
            sighting = self._sighting(carrier, lower.given(_carries))
        else:
            return None
        can = abilities(sighting.cls)
        holds = Ability.CONTAIN in can and Ability.SUPPORT not in can
        relation = Relation.INSIDE if holds else Relation.ONTOP
        named = (self._sighting(load, self._guess(load)) for load in loads[:MAX_LOAD])
        contents = tuple(replace(s, relation=relation) for s in named if self._worth_reporting(s))
        return replace(sighting, contents=contents) if contents else None

    def _guess(self, region: Region) -> Guess:
        hints = self.query.wanted, self.query.expected
        image = close_up(self.picture, region.mask)
        guess = self.labeller.guess(image, region.length, hints, self.usage)
        return guess.given(_can_be_flat) if region.flat else guess

    def _sighting(self, region: Region, guess: Guess) -> Sighting:
        cls, colour = guess.best(), colour_of(self.picture, region.mask)
        attributes = (colour,) if colour else ()
        return Sighting(cls, attributes=attributes, confidence=guess.confidence(cls))

    def _worth_reporting(self, sighting: Sighting) -> bool:
        asked = not self.query.only or any(is_a(sighting.cls, cls) for cls in self.query.wanted)
        return asked and sighting.confidence >= LEAST_CONFIDENCE


def _fitted(picture: Image, depth: Depth) -> Image:
    rows, columns = depth.metres.shape
    return picture.convert("RGB").resize((columns, rows))


def _carries(cls: str) -> bool:
    return not abilities(cls).isdisjoint(ABILITY_FOR.values())


def _can_be_flat(cls: str) -> bool:
    return abilities(cls) != {Ability.CONTAIN}


def _same_thing(region: Region, sighting: Sighting, larger: Region, other: Sighting) -> bool:
    """The second of a pair, or a part that depth showed apart from its whole."""
    if sighting.cls != other.cls or region.gap(larger) > PAIR_GAP:
        return False
    return sighting.cls in PAIRS or len(region.points) < 0.3 * len(larger.points)
