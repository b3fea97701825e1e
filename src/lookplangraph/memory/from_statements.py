"""Updates beliefs from what a person says. That changes what is believed, and is never evidence.

Most of these functions return what is now believed, as a sentence. They raise `InputError`, with a
message for the speaker, if what was said cannot be so.
"""

from collections.abc import Iterable
from dataclasses import replace

from lookplangraph.errors import InputError, suggestion
from lookplangraph.memory.association import new_id, usual_relation
from lookplangraph.memory.beliefs import Beliefs
from lookplangraph.memory.records import Aspect, BeliefSource, BelievedPlace
from lookplangraph.scene.floor import way
from lookplangraph.scene.graph import MAX_DEPTH, Scene
from lookplangraph.scene.hazards import is_running
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import (
    ABILITY_FOR,
    RESTING_STATE,
    Kind,
    Node,
    Relation,
    State,
    with_resting_states,
)
from lookplangraph.scene.wording import at, is_, sentence, standing_at, state_in_words, the


def tell_place(beliefs: Beliefs, node_id: str, where: str, relation: Relation | None = None) -> str:
    """Put an object, an asset or a person at the carrier, asset or place that was named."""
    scene = beliefs.scene
    node, target = _known(scene, node_id), _known(scene, where)
    if node.kind is Kind.OBJECT:
        return _tell_object(beliefs, node, target, relation)
    if node.kind not in (Kind.ASSET, Kind.PERSON):
        raise _refusal(f"{the(node, scene)} cannot move")
    spot = scene.place_of(where) if node.kind is Kind.ASSET else _spot(scene, target)
    if spot is None:
        raise InputError(f"I do not know where {is_(target, scene)}.")
    if spot != (node.at or node.parent):
        beliefs.relocate(node_id, spot, BeliefSource.TOLD)
    beliefs.confirm(node_id, BeliefSource.TOLD)
    return sentence(f"{is_(node, scene, placed=False)} {standing_at(spot, scene)}")


def tell_new(
    beliefs: Beliefs,
    cls: str,
    where: str,
    relation: Relation | None = None,
    attributes: Iterable[str] = (),
) -> str:
    """Add an object that memory lacks at the place that was named, and return its new id."""
    scene, cls = beliefs.scene, slug(cls) or "object"
    can = scene.domain.classes.abilities(cls)
    states = with_resting_states(can, frozenset())
    node = Node(new_id(cls, scene), Kind.OBJECT, cls, None, None, can, states, tuple(attributes))
    scene.put(node)
    try:
        tell_place(beliefs, node.id, where, relation)
    except InputError:
        scene.remove(node.id)
        raise
    return node.id


def tell_gone(beliefs: Beliefs, node_id: str) -> str:
    """Make the place of an object, an asset or a person unknown, and rule out where it was."""
    scene = beliefs.scene
    node = _known(scene, node_id)
    subject = is_(node, scene)
    if node.kind in (Kind.ASSET, Kind.PERSON):
        beliefs.miss(node_id, BeliefSource.TOLD)
    elif node.kind is Kind.OBJECT:
        _unplace(beliefs, node)
        if node.parent:
            beliefs.rule_out(node_id, [node.parent], BeliefSource.TOLD)
    else:
        raise _refusal(f"{the(node, scene)} cannot move")
    return f"I no longer know where {subject}."


def tell_mixed_up(beliefs: Beliefs, handled: Node, other: Node) -> None:
    """Exchange the places and sightings of two look-alikes, given as they were before the grasp.

    The robot took the one for the other, so the first has not been handled after all.
    """
    scene = beliefs.scene
    for node, was in (handled, other), (other, handled):
        scene.move(node.id, was.parent, was.relation)
        scene.put(replace(scene[node.id], position=was.position, seen=was.seen))
        scene.origins.pop(node.id, None)
        beliefs.confirm(node.id, BeliefSource.SEEN)
    beliefs.handled.discard(handled.id)


def tell_state(beliefs: Beliefs, node_id: str, state: State) -> str:
    """Give a node a state. Words alone never switch off an appliance that is known to run."""
    scene = beliefs.scene
    node, states = _known(scene, node_id), scene.domain.states
    if state not in states:
        raise InputError(f"There is no state {state[:40]}.{suggestion(state, states)}")
    state = states[state]
    for ability, resting in RESTING_STATE.items():
        if state in (resting, resting.opposite) and ability not in node.can:
            raise _refusal(f"{the(node, scene)} cannot be {words(state)}")
    is_known_to_run = is_running(node) and beliefs.records.is_first_hand(node_id, State.TURNED_ON)
    if state is State.TURNED_OFF and is_known_to_run:
        return f"I will treat {the(node, scene)} as running until I see that it is off."
    beliefs.believe(node_id, state, BeliefSource.TOLD)
    return sentence(f"{is_(node, scene)} {state_in_words(state)}")


def tell_way(beliefs: Beliefs, a: str, b: str, is_open: bool) -> str:
    """Open or block the way between two places. One that is opened may be new to the map."""
    scene = beliefs.scene
    first, second = _known(scene, a), _known(scene, b)
    if a == b or {first.kind, second.kind} != {Kind.PLACE}:
        raise InputError("A way leads between two different places.")
    was_a_way = scene.floor.connects(a, b) or way(a, b) in scene.floor.blocked
    ends = f"{the(first, scene)} and {the(second, scene)}"
    if not is_open and not was_a_way:
        raise InputError(f"The map has no way between {ends}.")
    beliefs.set_way(a, b, BeliefSource.TOLD, is_open=is_open)
    return f"The way between {ends} is {'open' if is_open else 'blocked'}."


def _tell_object(beliefs: Beliefs, node: Node, target: Node, relation: Relation | None) -> str:
    scene = beliefs.scene
    if target.kind is Kind.PLACE:
        if scene.place_of(node.id) != target.id:
            _unplace(beliefs, node)
            beliefs.records.write(node, Aspect.PLACE, BelievedPlace(target.id), BeliefSource.TOLD)
            _look_again(beliefs, scene.contents(target.id))
        return sentence(f"{is_(node, scene, placed=False)} {at(target, scene)}")
    chain = [target, *scene.ancestors(target.id)]
    depths = [len(scene.ancestors(item.id)) for item in scene.contents(node.id)]
    is_too_deep = len(chain) + max(depths, default=0) > MAX_DEPTH
    if target.kind is Kind.DOOR or node in chain or is_too_deep:
        raise _refusal(f"{the(node, scene)} cannot be {at(target, scene)}")
    if target.kind is Kind.PERSON:
        relation = None
    elif relation is None or ABILITY_FOR[relation] not in target.can:
        relation = usual_relation(target.gaining(State.OPEN))
    _unplace(beliefs, node)
    scene.move(node.id, target.id, relation)
    beliefs.confirm(node.id, BeliefSource.TOLD)
    _look_again(beliefs, chain)
    return sentence(f"{is_(node.id, scene, placed=False)} {at(target, scene, relation)}")


def _unplace(beliefs: Beliefs, node: Node) -> None:
    if node.id == beliefs.scene.holding:
        raise _refusal(f"{is_(node, beliefs.scene)} in my hand")
    if node.id in beliefs.records.seen:  # The guard must see for itself that it has gone.
        _look_again(beliefs, beliefs.scene.ancestors(node.id))
    beliefs.unplace(node.id, BeliefSource.TOLD)
    beliefs.records.erase(node.id, Aspect.ABSENCE)


def _look_again(beliefs: Beliefs, carriers: Iterable[Node]) -> None:
    """Discard the looks at some carriers, so that the robot will look at them again."""
    for carrier in carriers:
        beliefs.coverage.forget(carrier.id)


def _spot(scene: Scene, node: Node) -> str | None:
    """Return the place or asset at which a person is, if they are said to be with a node."""
    root = scene.root(node.id)
    return root.at if root.kind is Kind.PERSON else scene.site(root.id)


def _refusal(clause: str) -> InputError:
    return InputError(sentence(clause))


def _known(scene: Scene, node_id: str) -> Node:
    if node_id not in scene:
        hint = suggestion(node_id, (node.id for node in scene))
        raise InputError(f"Nothing called {node_id[:60]} is known.{hint}")
    return scene[node_id]
