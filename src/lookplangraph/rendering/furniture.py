"""Builds simple furniture out of boxes. Each piece is centred on x = y = 0 and faces -y."""

from collections.abc import Callable
from dataclasses import dataclass, field

from lookplangraph.knowledge.classes import COMMON
from lookplangraph.rendering.mesh import Colour
from lookplangraph.scene.node import Ability, Node, Relation, State

Span = tuple[float, float]

WOOD: Colour = ()
"""Stands for the room's wood grain."""
WHITE, STEEL, DARK = (0.9, 0.91, 0.92), (0.66, 0.68, 0.7), (0.12, 0.12, 0.14)
STONE, CLOTH, LIT = (0.55, 0.55, 0.53), (0.36, 0.45, 0.58), (0.2, 1.0, 0.3)
BOARD = 0.025
"""The thickness of a board, in metres like all lengths here."""


@dataclass(frozen=True)
class Block:
    """A box that is aligned with the axes, given by where it starts and ends along each."""

    x: Span
    y: Span
    z: Span
    colour: Colour


@dataclass(frozen=True)
class SpaceNeeded:
    """The space that an asset's contents take up."""

    width: float
    depth: float
    height: float


@dataclass
class Furniture:
    """A piece of furniture: the boxes that it is drawn with, and where things can stand."""

    width: float
    depth: float
    boxes: list[Block] = field(default_factory=list)
    levels: dict[Relation, list[float]] = field(default_factory=dict)
    """The heights at which things can stand."""
    pitch: float = 30.0
    """How many degrees the robot looks down at it."""

    def add(self, z: Span, colour: Colour, x: Span | None = None, y: Span | None = None) -> None:
        """Add a box, as wide and deep as the whole piece unless told otherwise."""
        x, y = x or (-self.width / 2, self.width / 2), y or (-self.depth / 2, self.depth / 2)
        self.boxes.append(Block(x, y, z, colour))

    def add_walls(self, z: Span, colour: Colour, *, thickness: float = BOARD) -> None:
        """Add two sides and a back, just outside the surfaces."""
        x, y = self.width / 2, self.depth / 2
        self.add(z, colour, x=(-x - thickness, -x))
        self.add(z, colour, x=(x, x + thickness))
        self.add(z, colour, x=(-x - thickness, x + thickness), y=(y, y + thickness))


def build_furniture(asset: Node, needs: SpaceNeeded) -> Furniture:
    """Build the piece that suits an asset's class and abilities, large enough for its contents."""
    if Ability.OPEN in asset.can and Ability.CONTAIN in asset.can:
        return _cupboard(asset, needs)
    for names, make in _PIECES.items():
        if COMMON.is_among(asset.cls, names.split()):
            return make(needs)
    holds_only = Ability.CONTAIN in asset.can and Ability.SUPPORT not in asset.can
    return _basin(needs) if holds_only else _table(needs)


def _surface(
    needs: SpaceNeeded, height: float, width: float = 0.8, depth: float = 0.5
) -> Furniture:
    levels = {relation: [height] for relation in Relation}
    return Furniture(max(width, needs.width), max(depth, needs.depth), levels=levels)


def _table(needs: SpaceNeeded) -> Furniture:
    table = _surface(needs, 0.74)
    table.add((0.7, 0.74), WOOD)
    for x in (-table.width / 2 + 0.03, table.width / 2 - 0.08):
        for y in (-table.depth / 2 + 0.03, table.depth / 2 - 0.08):
            table.add((0, 0.7), WOOD, (x, x + 0.05), (y, y + 0.05))
    return table


def _counter(needs: SpaceNeeded) -> Furniture:
    counter = _surface(needs, 0.9)
    x, y = counter.width / 2 + 0.3, counter.depth / 2
    counter.add((0.86, 0.9), STONE, (-x, x), (-y - 0.03, y + 0.1))
    counter.add((0, 0.86), WHITE, (-x, x), (-y, y + 0.1))
    for left in (-x + 0.01, 0.01):
        counter.add((0.1, 0.84), WOOD, (left, left + x - 0.02), (-y - 0.015, -y))
    return counter


def _seat(needs: SpaceNeeded) -> Furniture:
    seat = _surface(needs, 0.45, width=0.9)
    seat.add((0.05, 0.45), CLOTH)
    seat.add_walls((0.05, 0.62), CLOTH, thickness=0.14)
    seat.add((0.45, 0.9), CLOTH, y=(seat.depth / 2 - 0.005, seat.depth / 2 + 0.14))
    return seat


def _bed(needs: SpaceNeeded) -> Furniture:
    bed = _surface(needs, 0.5, width=0.9, depth=0.7)
    x = bed.width / 2 + 0.4
    bed.add((0.05, 0.3), WOOD, x=(-x, x))
    bed.add((0.3, 0.5), CLOTH, x=(-x, x))
    bed.add((0, 0.95), WOOD, x=(-x - 0.04, -x))
    return bed


def _floor(needs: SpaceNeeded) -> Furniture:
    floor = _surface(needs, 0.005)
    floor.add((0, 0.005), STONE)
    floor.pitch = 45
    return floor


def _basin(needs: SpaceNeeded) -> Furniture:
    basin = _surface(needs, 0.72, width=0.55, depth=0.4)
    x, y = basin.width / 2 + 0.05, basin.depth / 2
    basin.add((0, 0.72), STEEL)
    basin.add_walls((0, 0.85), STEEL, thickness=0.05)
    basin.add((0, 0.85), STEEL, (-x, x), (-y - 0.05, -y))
    basin.pitch = 58
    return basin


def _shelves(needs: SpaceNeeded, colour: Colour = WOOD, rows: int = 2) -> Furniture:
    piece = Furniture(max(0.6, needs.width / rows), max(0.32, needs.depth), pitch=12)
    bottom, gap = 0.7, max(0.3, needs.height + 0.08)
    *inside, top = heights = [bottom + row * gap for row in range(rows + 1)]
    piece.add((0, bottom - BOARD), colour)
    piece.add_walls((0, top), colour)
    for height in heights:
        piece.add((height - BOARD, height), colour)
    piece.levels = dict.fromkeys(Relation, inside)
    return piece


def _cupboard(asset: Node, needs: SpaceNeeded) -> Furniture:
    appliance = bool(asset.can & {Ability.HEAT, Ability.WASH})
    colour = WHITE if Ability.COOL in asset.can else WOOD
    if appliance:
        colour = STEEL
    piece = _shelves(needs, colour, rows=1 if appliance else 2)
    inside = piece.levels[Relation.INSIDE]
    x, y = piece.width / 2 + BOARD, -piece.depth / 2
    z = inside[0] - BOARD, max(box.z[1] for box in piece.boxes)
    piece.levels[Relation.ONTOP] = [z[1]]
    door = DARK if Ability.HEAT in asset.can else colour
    if asset.closed:
        piece.add(z, door, (-x, x), (y - BOARD, y))
        piece.add((z[0] + 0.08, z[1] - 0.08), STEEL, (x - 0.07, x - 0.05), (y - 0.05, y))
    else:  # Swung right back, beside the opening.
        piece.add(z, door, (-3 * x, -x), (y - BOARD, y))
    if Ability.SWITCH in asset.can:
        lamp = LIT if State.TURNED_ON in asset.states else DARK
        piece.add(z, WHITE, (x, x + 0.12))
        piece.add((z[1] - 0.08, z[1] - 0.04), lamp, (x + 0.02, x + 0.1), (y - 0.005, y))
    return piece


_PIECES: dict[str, Callable[[SpaceNeeded], Furniture]] = {
    "counter stove": _counter,
    "shelf bookshelf rack": _shelves,
    "sofa armchair chair bench": _seat,
    "bed": _bed,
    "floor rug mat lawn driveway": _floor,
}
