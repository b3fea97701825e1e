"""What a close look at one asset teaches."""

from dataclasses import replace

from lookplangraph.memory.association import Changes, SightingMatcher
from lookplangraph.memory.beliefs import Beliefs
from lookplangraph.memory.records import BeliefSource, Detail
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, Node, Relation, State
from lookplangraph.scene.observation import Observation, Sighting


def observe(beliefs: Beliefs, asset: str, observation: Observation) -> Changes:
    """Take in one look at an asset, or at what a person has."""
    coverage, seen, exact = beliefs.coverage, beliefs.records.seen, observation.exact
    observation = _without_people(beliefs, asset, observation)
    imagined = {cls for site, cls in coverage.imagined if site == asset and not exact}
    same_picture = not observation.live and (asset, Relation.ONTOP) in coverage.exhausted
    merge = SightingMatcher(beliefs.scene, seen, asset, observation, imagined)
    changes = merge.run()
    beliefs.confirm(asset, BeliefSource.SEEN)
    if observation.live:
        _note_states(beliefs, asset, observation.states, observation.sightings, exact)
    _note_what_a_lid_revealed(beliefs, asset, changes)
    for node_id, sighting in changes.matched.items():
        if observation.live or node_id not in seen:
            _note_states(beliefs, node_id, sighting.states, sighting.contents, exact)
        detail = _detail(beliefs, node_id, sighting, is_direct=node_id not in merge.merely_nearby)
        beliefs.confirm(node_id, BeliefSource.SEEN, detail)
    for node_id in merge.overlooked():
        if not same_picture and _is_gone(beliefs, node_id, observation.miss_rate):
            beliefs.retract(node_id, BeliefSource.SEEN)
            changes.retracted.append(node_id)
    for node_id in (asset, *changes.seen):
        _count_look(beliefs, node_id, observation)
    return changes


def glimpse(beliefs: Beliefs, asset: str, observation: Observation) -> Changes:
    """Take in what showed on an asset from afar. It rules nothing out, and a look outweighs it."""
    if (asset, Relation.ONTOP) in beliefs.coverage.looks:
        return Changes()
    changes = SightingMatcher(beliefs.scene, beliefs.records.seen, asset, observation, set()).run()
    for node_id in changes.matched:
        if node_id not in beliefs.records.seen:
            beliefs.confirm(node_id, BeliefSource.GLIMPSED)
    return changes


def _without_people(beliefs: Beliefs, asset: str, observation: Observation) -> Observation:
    """Place the people whom a robot's own detector has named, and leave the objects."""
    scene, objects = beliefs.scene, []
    if observation.exact:
        return observation
    for sighting in observation.sightings:
        named = [person for person in scene.people if _is_of(sighting, scene[person])]
        if len(named) == 1 and observation.live:
            scene.locate(named[0], asset)
            beliefs.confirm(named[0], BeliefSource.SEEN)
        if not named and scene.domain.classes.canonical(slug(sighting.cls)) != "person":
            objects.append(sighting)
    return replace(observation, sightings=tuple(objects))


def _is_of(sighting: Sighting, person: Node) -> bool:
    """`Sighting("noor")` names her, and so does `Sighting("person", attributes=["Noor"])`."""
    said = sighting.attributes if slug(sighting.cls) == "person" else (sighting.cls,)
    return not {person.id, slug(person.source_id or person.id)}.isdisjoint(map(slug, said))


def _note_what_a_lid_revealed(beliefs: Beliefs, asset: str, changes: Changes) -> None:
    strangers = [i for i in (*changes.moved, *changes.added) if changes.matched[i].relation is None]
    if not strangers:
        return
    in_view = beliefs.scene.in_view(asset)
    lids = [node.id for node in in_view if node.id in beliefs.handled and State.OPEN in node.states]
    if lids:
        latest = max(lids, key=beliefs.records.learned_at.__getitem__)
        beliefs.coverage.revealed |= dict.fromkeys(strangers, latest)


def _count_look(beliefs: Beliefs, node_id: str, observation: Observation) -> None:
    """A look shows the inside of a node only if its door is known at first hand to be open."""
    node = beliefs.scene[node_id]
    is_door_known = Ability.OPEN not in node.can or beliefs.records.is_first_hand(
        node_id, State.OPEN
    )
    sides = list(Relation) if is_door_known and not node.closed else [Relation.ONTOP]
    for side in sides:
        beliefs.coverage.looks.setdefault((node_id, side), []).append(observation.miss_rate)
        if not observation.live:
            beliefs.coverage.exhausted.add((node_id, side))


def _note_states(
    beliefs: Beliefs,
    node_id: str,
    states: frozenset[State],
    load: tuple[Sighting, ...],
    exact: bool,
) -> None:
    """An exact look settles every pair of states. Any other settles only those that it shows."""
    shown = beliefs.pairs if exact else list(states)
    if not exact and any(sighting.relation is Relation.INSIDE for sighting in load):
        shown.append(State.OPEN)
    beliefs.note_states(node_id, BeliefSource.SEEN, *shown)


def _detail(beliefs: Beliefs, node_id: str, sighting: Sighting, is_direct: bool) -> Detail:
    """A detector that tells no relation leaves it open, unless only one is possible."""
    if sighting.relation is None and beliefs.detail(node_id) is Detail.RELATION:
        return Detail.RELATION
    if not is_direct:
        return Detail.SITE
    carrier = beliefs.scene[beliefs.scene[node_id].parent or node_id]
    has_two_sides = {Ability.SUPPORT, Ability.CONTAIN} <= carrier.can
    is_shut = carrier.closed and beliefs.records.is_first_hand(carrier.id, State.CLOSED)
    if sighting.relation is None and has_two_sides and not is_shut:
        return Detail.CARRIER
    return Detail.RELATION


def _is_gone(beliefs: Beliefs, node_id: str, miss_rate: float) -> bool:
    """A fallible look outweighs the map, two outweigh a sighting, none the robot's own hand."""
    if miss_rate == 0:
        return True
    carried = (node.id for node in beliefs.scene.contents(node_id))
    if miss_rate >= 1 or not beliefs.scene.origins.keys().isdisjoint((node_id, *carried)):
        return False
    beliefs.coverage.misses[node_id] += 1
    return beliefs.coverage.misses[node_id] >= (2 if node_id in beliefs.records.seen else 1)
