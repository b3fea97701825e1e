"""Whether one fact about particular nodes is true of a scene."""

from __future__ import annotations

from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, State


def is_true(scene: Scene, predicate: Predicate | State, *ids: str) -> bool:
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
    """The asset that takes deliveries, if the user is at one that can carry things."""
    if scene.user:
        return None
    if scene.user_at and scene[scene.user_at].can & {Ability.SUPPORT, Ability.CONTAIN}:
        return scene.user_at if scene[scene.user_at].kind is Kind.ASSET else None
    return None


def _delivered(scene: Scene, item: str) -> bool:
    if taker := scene.user or delivery_asset(scene):
        return scene[item].parent == taker
    if scene.user_at is None:
        return scene.holding == item
    brought = scene.holding == item or item in scene.origins
    return brought and scene.place_of(item) == scene.place_of(scene.user_at)
