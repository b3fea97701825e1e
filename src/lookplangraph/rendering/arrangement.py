"""Decides where each object stands at an asset. The same seed gives the same arrangement."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

import numpy as np

from lookplangraph.rendering.furniture import Furniture, SpaceNeeded, build_furniture
from lookplangraph.rendering.mesh import Mesh
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Node, Position, Relation

TRIES = 60
"""Spots tried for an object before the furniture is made larger."""


@dataclass(frozen=True)
class PlacedObject:
    """An object's 3D model, with where it stands and how far it is turned, in radians."""

    node: Node
    mesh: Mesh
    position: Position
    yaw: float


@dataclass(frozen=True)
class ArrangedAsset:
    """A piece of furniture with its objects in place, ready to be drawn."""

    furniture: Furniture
    props: tuple[PlacedObject, ...]


def arrange(scene: Scene, asset: str, mesh_of: Callable[[str], Mesh], seed: int) -> ArrangedAsset:
    """Place an asset's visible objects by rejection sampling, enlarging it until they all fit.

    Objects stand apart, but one may hide part of another from the robot.
    """
    nodes = scene.visible(asset)
    meshes = [mesh_of(node.cls) for node in nodes]
    widest = max((2.1 * mesh.radius for mesh in meshes), default=0)
    tallest = max((float(mesh.size[2]) for mesh in meshes), default=0)
    needs = SpaceNeeded(2 * widest, widest, tallest)
    while True:
        furniture = build_furniture(scene[asset], needs)
        placed: list[PlacedObject] = []
        for node, mesh in zip(nodes, meshes, strict=True):
            for spot in _random_spots(node, mesh, furniture, Random(f"{seed} {asset} {node.id}")):
                if not any(_clash(spot, other) for other in placed):
                    placed.append(spot)
                    break
        if len(placed) == len(nodes):
            break
        needs = SpaceNeeded(max(needs.width, furniture.width) * 1.2, furniture.depth * 1.1, tallest)
    props: list[PlacedObject] = []
    for prop in placed:
        props += _with_contents(prop, scene, mesh_of)
    return ArrangedAsset(furniture, tuple(props))


def _random_spots(
    node: Node, mesh: Mesh, furniture: Furniture, random: Random
) -> Iterator[PlacedObject]:
    levels = furniture.levels[node.relation or Relation.ONTOP]
    x, y = (side / 2 - mesh.radius for side in (furniture.width, furniture.depth))
    for _ in range(TRIES):
        position = random.uniform(-x, x), random.uniform(-y, y), random.choice(levels)
        yield PlacedObject(node, mesh, position, random.uniform(-0.6, 0.6))


def _clash(a: PlacedObject, b: PlacedObject) -> bool:
    """Whether two objects touch, or one stands squarely behind the other."""
    (ax, ay, az), (bx, by, bz) = a.position, b.position
    radii = a.mesh.radius, b.mesh.radius
    touch = math.hypot(ax - bx, ay - by) < sum(radii)
    behind = abs(ax - bx) < 0.8 * max(radii) and abs(ay - by) < 0.5
    return az == bz and (touch or behind)


def _with_contents(
    prop: PlacedObject, scene: Scene, mesh_of: Callable[[str], Mesh]
) -> Iterator[PlacedObject]:
    """Yield an object, and then what it carries, placed in a ring about its centre."""
    yield prop
    children = scene.visible(prop.node.id)
    x, y, z = prop.position
    rim = float(prop.mesh.size[2])
    for index, child in enumerate(children):
        mesh = mesh_of(child.cls)
        touching = mesh.radius / math.sin(math.pi / len(children)) if len(children) > 1 else 0
        ring = min(touching, prop.mesh.radius * 0.6)
        angle = prop.yaw + math.tau * index / len(children)
        dx, dy = np.array([math.cos(angle), math.sin(angle)]) * ring
        # A model's lid never opens, so what an open box holds is drawn on top of it.
        sinks = child.relation is Relation.INSIDE and Ability.OPEN not in prop.node.can
        sunk = min(0.8 * rim, 0.5 * float(mesh.size[2])) if sinks else 0
        carried = PlacedObject(child, mesh, (x + dx, y + dy, z + rim - sunk), prop.yaw)
        yield from _with_contents(carried, scene, mesh_of)
