"""Whether one fact about particular nodes is true of a scene."""

from __future__ import annotations

from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, State


def is_true(scene: Scene, predicate: Predicate | State, *ids: str) -> bool:
    """Whether a predicate or a state holds of some nodes. It is false of an unknown id."""
    if not all(node_id in scene for node_id in ids):
        return False
    node = scene[ids[0]]
    match predicate:
        case State():
            return predicate in node.states
        case Predicate.HOLDING:
            return scene.holding == node.id
        case Predicate.NEAR:
            if node.kind is Kind.PLACE:
                return scene.place_of(scene.agent_at) == node.id
            return scene.site(node.id) == scene.agent_at
        case Predicate.DELIVERED:
            return _delivered(scene, node.id)
    if scene[ids[1]].kind is Kind.PLACE:
        put_down = node.kind is Kind.PERSON or scene.root(node.id).kind is Kind.ASSET
        return put_down and scene.place_of(node.id) == ids[1]
    if node.kind is Kind.PERSON:
        return predicate is Predicate.AT and node.at == ids[1]
    return node.parent == ids[1] and predicate.value in (Predicate.AT, node.relation)


def delivery_asset(scene: Scene) -> str | None:
    """The asset that deliveries are put on or in, if there is one.

    That is where the user is, provided that the map has no person for them to be handed to.
    """
    if scene.user or scene.user_at is None:
        return None
    spot = scene[scene.user_at]
    return spot.id if spot.kind is Kind.ASSET and spot.can_carry else None


def _delivered(scene: Scene, item: str) -> bool:
    """Whether a thing is with the user, at their asset or, failing those, in their room."""
    if taker := scene.user or delivery_asset(scene):
        return scene[item].parent == taker
    if scene.user_at is None:
        return scene.holding == item
    brought = scene.holding == item or item in scene.origins
    return brought and scene.place_of(item) == scene.place_of(scene.user_at)
