"""Finds which way up boxes stand, where a map gives their lengths in no particular order.

A thing's height is taken to be the length that sets it down on the floor or on a larger thing.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, product
from statistics import median

import numpy as np

from lookplangraph.formats.importers.arrangement import RESTING_GAP, StatedRelation
from lookplangraph.formats.importers.draft import DraftNode
from lookplangraph.formats.importers.roles import is_fixed, is_structure
from lookplangraph.knowledge.classes import Classes
from lookplangraph.scene.geometry import BoundingBox, floor_distance
from lookplangraph.scene.node import Position, Relation

_LEVEL = 0.05
"""Metres. Furniture whose feet differ by less stands on one floor."""
_STRUCTURE_VOTES = 3
"""A floor or a ceiling says more about which way is up than one mug does."""

Sides = Mapping[DraftNode, Position]
"""Each detection with the lengths of its box, in any order."""


def stand_up(sides: Sides, classes: Classes) -> list[DraftNode]:
    """Give each detection its `box` and `sweep`, and return those that rest on furniture."""
    floor = _floor_level(sides, classes)
    standing: list[DraftNode] = []
    on_furniture = []
    carriers_first = sorted(
        sides, key=lambda part: (not is_fixed(part.cls, classes), -max(sides[part]))
    )
    for part in carriers_first:
        centre = _centre(part)
        surfaces: list[tuple[float, DraftNode | None]] = [(floor, None)]
        for other in standing:
            if other.sweep and _reaches(other, centre):
                surfaces.append((other.sweep.high[2], other))
        choices = []
        for height, (level, under) in product(sorted(sides[part]), surfaces):
            bottom = centre[2] - height / 2
            choices.append((abs(bottom - level), height, under))
        gap, height, under = min(choices, key=lambda choice: choice[0])
        if gap > RESTING_GAP:
            height, under = median(sides[part]), None  # It hangs, or lies within something.
        _set_boxes(part, sides[part], height)
        if under and is_fixed(under.cls, classes):
            on_furniture.append(part)
        if not is_structure(part.cls, classes):
            standing.append(part)
    return on_furniture


def z_points_down(sides: Sides, stated: Iterable[StatedRelation], classes: Classes) -> bool:
    """Decide by a vote whether a map is upside down.

    The right way up, floors are low, ceilings are high, and small things rest on furniture.
    """
    if not sides:
        return False
    typical = median(_centre(part)[2] for part in sides)
    up = 0
    for item, relation, carrier in stated:
        if relation is Relation.ONTOP:
            up += np.sign(_centre(item)[2] - _centre(carrier)[2])
    for part in sides:
        above = _STRUCTURE_VOTES * np.sign(_centre(part)[2] - typical)
        if classes.is_a(part.cls, "ceiling"):
            up += above
        elif classes.is_a(part.cls, "floor"):
            up -= above
    return up + _resting(sides, 1, classes) < _resting(sides, -1, classes)


def _resting(sides: Sides, up: int, classes: Classes) -> int:
    """How many portable things rest on furniture, if z is multiplied by `up`."""
    trial = {}
    for part, lengths in sides.items():
        x, y, z = _centre(part)
        trial[replace(part, position=(x, y, z * up))] = lengths
    return sum(is_fixed(part.cls, classes) is False for part in stand_up(trial, classes))


def _floor_level(sides: Sides, classes: Classes) -> float:
    """The height of the mapped floor, or else the one that the most furniture could stand on."""
    floors = [_centre(part)[2] for part in sides if classes.is_a(part.cls, "floor")]
    if floors:
        return median(floors)
    feet = []  # For each piece of furniture, its bottom if each of its sides were the height.
    for part in sides:
        if is_fixed(part.cls, classes):
            feet.append([_centre(part)[2] - side / 2 for side in sides[part]])

    def support(level: float) -> tuple[int, float]:
        standing = sum(any(abs(foot - level) < _LEVEL for foot in each) for each in feet)
        return standing, -abs(level)

    return max(chain.from_iterable(feet), key=support, default=0.0)


def _reaches(part: DraftNode, spot: Position) -> bool:
    """Whether a standing part may reach under a spot."""
    assert part.sweep
    return floor_distance(_centre(part), spot) <= part.sweep.size[0] / 2 + RESTING_GAP


def _set_boxes(part: DraftNode, sides: Position, height: float) -> None:
    level = list(sides)
    level.remove(height)
    short, long = sorted(level)
    part.box = BoundingBox.around(_centre(part), (short, short, height))
    part.sweep = BoundingBox.around(_centre(part), (long, long, height))


def _centre(part: DraftNode) -> Position:
    assert part.position
    return part.position
