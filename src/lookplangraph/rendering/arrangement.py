"""Arranges one asset and what is visible at it. The same seed gives the same arrangement."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np

from lookplangraph.rendering.furniture import Furniture, Needs, build
from lookplangraph.rendering.mesh import Mesh
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Node, Position, Relation

TRIES = 60
"""Spots tried for an object before the furniture is made larger."""


@dataclass(frozen=True)
class Prop:
    node: Node
    mesh: Mesh
    position: Position
    yaw: float


@dataclass(frozen=True)
class Stage:
    furniture: Furniture
    props: tuple[Prop, ...]


def arrange(scene: Scene, asset: str, mesh_of: Callable[[str], Mesh], seed: int) -> Stage:
    """Objects stand apart, but one may hide part of another from the robot."""
    nodes = scene.visible(asset)
    meshes = [mesh_of(node.cls) for node in nodes]
    widest = max((2.1 * mesh.radius for mesh in meshes), default=0)
    needs = Needs(2 * widest, widest, max((float(mesh.size[2]) for mesh in meshes), default=0))
    while True:
        furniture = build(scene[asset], needs)
        props: list[Prop] = []
        for node, mesh in zip(nodes, meshes, strict=True):
            spots = _spots(node, mesh, furniture, Random(f"{seed} {asset} {node.id}"))
            free = (spot for spot in spots if not any(_clash(spot, other) for other in props))
            props += list(islice(free, 1))
        if len(props) == len(nodes):
            loaded = (p for prop in props for p in _with_contents(prop, scene, mesh_of))
            return Stage(furniture, tuple(loaded))
        needs = Needs(max(needs.width, furniture.width) * 1.2, furniture.depth * 1.1, needs.height)


def _spots(node: Node, mesh: Mesh, furniture: Furniture, random: Random) -> Iterator[Prop]:
    levels = furniture.levels[node.relation or Relation.ONTOP]
    x, y = (side / 2 - mesh.radius for side in (furniture.width, furniture.depth))
    for _ in range(TRIES):
        position = random.uniform(-x, x), random.uniform(-y, y), random.choice(levels)
        yield Prop(node, mesh, position, random.uniform(-0.6, 0.6))


def _clash(a: Prop, b: Prop) -> bool:
    """Whether two objects touch, or one stands squarely behind the other."""
    (ax, ay, az), (bx, by, bz) = a.position, b.position
    radii = a.mesh.radius, b.mesh.radius
    touch = math.hypot(ax - bx, ay - by) < sum(radii)
    behind = abs(ax - bx) < 0.8 * max(radii) and abs(ay - by) < 0.5
    return az == bz and (touch or behind)


def _with_contents(prop: Prop, scene: Scene, mesh_of: Callable[[str], Mesh]) -> Iterator[Prop]:
    """A prop, and what it carries in a ring about its centre."""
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
        carried = Prop(child, mesh, (x + dx, y + dy, z + rim - sunk), prop.yaw)
        yield from _with_contents(carried, scene, mesh_of)
