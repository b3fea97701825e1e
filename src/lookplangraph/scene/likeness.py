"""Whether a sighting could be of a known object, and how well the two agree."""

from collections.abc import Iterable
from typing import Any

from lookplangraph.knowledge.classes import Classes
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words_in
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Sighting

Looks = tuple[Any, ...]
"""An object's appearance, as a value that can be compared, sorted and hashed."""

_COLOURS = frozenset("black blue brown green orange pink purple red white yellow".split())


def sighting_of(scene: Scene, node: Node) -> Sighting:
    """The sighting that perfect vision would report of an object."""
    return Sighting(
        node.cls,
        node.relation,
        node.attributes,
        node.states,
        node.can,
        contents=sightings_at(scene, node.id),
    )


def sightings_at(scene: Scene, node_id: str) -> tuple[Sighting, ...]:
    """The sightings that perfect vision would report on and in a node.

    They are sorted by appearance, so that their order gives away nothing about their ids.
    """
    sightings = [sighting_of(scene, child) for child in scene.visible(node_id)]
    return tuple(sorted(sightings, key=looks) if len(sightings) > 1 else sightings)


def looks(sighting: Sighting) -> Looks:
    """All that shows of an object and its contents, as a value to compare, sort and group by."""
    return (
        sighting.cls,
        sighting.relation or "",
        sighting.attributes,
        tuple(sorted(sighting.states)),
        tuple(sorted(sighting.can or ())),
        tuple(map(looks, sighting.contents)),
    )


def could_be(sighting: Sighting, node: Node, *, classes: Classes, exact: bool = False) -> bool:
    """Whether a sighting could be of a known object.

    A camera's word for it need only be a related class, with no clash of colours. An `exact`
    sighting must have the same class and all of the object's attributes.
    """
    if exact:
        is_same_class = sighting.cls == node.cls
        return is_same_class and words_in(node.attributes) <= words_in(sighting.attributes)
    if not classes.alike(sighting.cls, node.cls):
        return False
    seen, known = colours(sighting.attributes), colours(node.attributes)
    return not seen or not known or bool(seen & known)


def colours(attributes: Iterable[str]) -> set[str]:
    """The words for colours among some attributes."""
    return words_in(attributes) & _COLOURS


def agreement(first: Sighting, second: Sighting) -> tuple[int, ...]:
    """How well two sightings agree, as a key to maximise.

    Its parts run from the most telling evidence, the class, to the least.
    """
    return (
        first.cls == second.cls,
        -len(words_in(first.attributes) ^ words_in(second.attributes)),
        -len(first.states ^ second.states),
        list(map(looks, first.contents)) == list(map(looks, second.contents)),
        len({item.cls for item in first.contents} & {item.cls for item in second.contents}),
        first.relation == second.relation,
    )
