"""Which of memory's answers rest on a look or on the robot's own action in this run."""

from lookplangraph.memory.beliefs import Beliefs
from lookplangraph.memory.records import Detail
from lookplangraph.scene.formulas.tree import PLACEMENTS
from lookplangraph.scene.goals import Predicate
from lookplangraph.scene.goals.facts import is_true
from lookplangraph.scene.node import ABILITY_FOR, Kind, Relation, State


def is_evident(beliefs: Beliefs, predicate: Predicate | State, *ids: str) -> bool:
    """Whether the answer on a fact, be it yes or no, is known at first hand."""
    scene, subject = beliefs.scene, ids[0]
    if not all(node_id in scene for node_id in ids):
        return False
    if isinstance(predicate, State):
        return beliefs.records.is_first_hand(subject, predicate)
    if predicate is Predicate.HOLDING or scene[subject].kind in (Kind.PLACE, Kind.DOOR):
        return True
    detail = beliefs.detail(subject)
    if scene[subject].kind is not Kind.OBJECT:
        return detail is not None or subject == scene.agent_at
    if detail is None:
        return predicate in PLACEMENTS and _was_seen_without(beliefs, predicate, *ids)
    if subject == scene.holding or predicate is Predicate.NEAR:
        return True
    if predicate is Predicate.DELIVERED:
        return detail >= Detail.CARRIER or not is_true(scene, predicate, subject)
    if scene[ids[1]].kind is Kind.PLACE or scene.site(ids[1]) != scene.site(subject):
        return True
    carrier_decides = predicate is Predicate.AT or scene[subject].parent != ids[1]
    return detail >= (Detail.CARRIER if carrier_decides else Detail.RELATION)


def _was_seen_without(beliefs: Beliefs, predicate: Predicate, item: str, target: str) -> bool:
    """Whether a carrier lacks an item, and was looked at on each side that the fact is about."""
    scene = beliefs.scene
    if scene[target].kind is Kind.PLACE or is_true(scene, Predicate.AT, item, target):
        return False
    sides = [relation for relation in Relation if ABILITY_FOR[relation] in scene[target].can]
    asked = [relation for relation in sides if predicate in (Predicate.AT, relation)]
    return all(min(beliefs.coverage.looks.get((target, side), [1.0])) < 1 for side in asked)
