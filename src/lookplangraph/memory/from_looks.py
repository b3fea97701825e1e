"""Updates beliefs from a look at one asset: what is there, and what is no longer there."""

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
    disproved: set[str] = set()
    if not exact:
        observation = _take_out_people(beliefs, asset, observation)
        disproved = {cls for site, cls in coverage.disproved if site == asset}
    is_same_picture = not observation.live and (asset, Relation.ONTOP) in coverage.exhausted
    matcher = SightingMatcher(beliefs.scene, seen, asset, observation, disproved)
    changes = matcher.run()
    for node_id in changes.moved:
        if node_id not in seen:  # If the map had it in a box that was moved, it never went along.
            beliefs.scene.origins.pop(node_id, None)
    beliefs.confirm(asset, BeliefSource.SEEN)
    if observation.live:
        _note_states(beliefs, asset, observation.states, observation.sightings, exact)
    _note_what_a_lid_revealed(beliefs, asset, changes)
    for node_id, sighting in changes.matched.items():
        if observation.live or node_id not in seen:
            _note_states(beliefs, node_id, sighting.states, sighting.contents, exact)
        detail = _detail(beliefs, node_id, sighting, is_direct=node_id not in matcher.merely_nearby)
        beliefs.confirm(node_id, BeliefSource.SEEN, detail)
    for node_id in matcher.overlooked():
        if not is_same_picture and _count_miss(beliefs, node_id, observation.miss_rate):
            beliefs.retract(node_id, BeliefSource.SEEN)
            changes.retracted.append(node_id)
    for node_id in (asset, *changes.seen):
        _count_look(beliefs, node_id, observation)
    return changes


def glimpse(beliefs: Beliefs, asset: str, observation: Observation) -> Changes:
    """Take in what showed on an asset from afar. It rules nothing out, and a look outweighs it."""
    if (asset, Relation.ONTOP) in beliefs.coverage.looks:
        return Changes()
    changes = SightingMatcher(beliefs.scene, beliefs.records.seen, asset, observation).run()
    for node_id in changes.matched:
        if node_id not in beliefs.records.seen:
            beliefs.confirm(node_id, BeliefSource.GLIMPSED)
    return changes


def _take_out_people(beliefs: Beliefs, asset: str, observation: Observation) -> Observation:
    """Place the people whom a robot's own detector has named, and return only the objects."""
    scene, objects = beliefs.scene, []
    for sighting in observation.sightings:
        named = [person for person in scene.people if _names(sighting, scene[person])]
        if len(named) == 1 and observation.live:
            scene.locate(named[0], asset)
            beliefs.confirm(named[0], BeliefSource.SEEN)
        if not named and scene.domain.classes.canonical(slug(sighting.cls)) != "person":
            objects.append(sighting)
    return replace(observation, sightings=tuple(objects))


def _names(sighting: Sighting, person: Node) -> bool:
    """Whether a sighting names a person, as its class or as an attribute of the class `person`."""
    said = sighting.attributes if slug(sighting.cls) == "person" else (sighting.cls,)
    names = {person.id, slug(person.source_id or person.id)}
    return any(slug(text) in names for text in said)


def _note_what_a_lid_revealed(beliefs: Beliefs, asset: str, changes: Changes) -> None:
    """Suspect that unexpected things of no stated carrier are in whatever was opened last."""
    unexpected = (*changes.moved, *changes.added)
    unplaced = [item for item in unexpected if changes.matched[item].relation is None]
    if not unplaced:
        return
    opened = []
    for node in beliefs.scene.in_view(asset):
        if node.id in beliefs.handled and State.OPEN in node.states:
            opened.append(node.id)
    if opened:
        latest = max(opened, key=lambda node_id: beliefs.records.learned_at[node_id])
        beliefs.coverage.revealed |= dict.fromkeys(unplaced, latest)


def _count_look(beliefs: Beliefs, node_id: str, observation: Observation) -> None:
    """Count a look at a node's top, and at its inside if its door is known to be open."""
    node = beliefs.scene[node_id]
    has_door = Ability.OPEN in node.can
    is_door_known = not has_door or beliefs.records.is_first_hand(node_id, State.OPEN)
    sides = list(Relation) if is_door_known and not node.closed else [Relation.ONTOP]
    for side in sides:
        beliefs.coverage.looks.setdefault((node_id, side), []).append(observation.miss_rate)
        if not observation.live:
            beliefs.coverage.exhausted.add((node_id, side))


def _note_states(
    beliefs: Beliefs,
    node_id: str,
    states: frozenset[State],
    contents: tuple[Sighting, ...],
    exact: bool,
) -> None:
    """Record the pairs of states that a look settles: all if it is exact, or else those shown."""
    if exact:
        settled = beliefs.pairs
    else:
        settled = list(states)
        if any(sighting.relation is Relation.INSIDE for sighting in contents):
            settled.append(State.OPEN)
    beliefs.note_states(node_id, BeliefSource.SEEN, *settled)


def _detail(beliefs: Beliefs, node_id: str, sighting: Sighting, is_direct: bool) -> Detail:
    """Work out how closely a sighting places an object.

    A detector that tells no relations leaves "on or in" open, unless only one of them is possible.
    """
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


def _count_miss(beliefs: Beliefs, node_id: str, miss_rate: float) -> bool:
    """Count a look that did not show an expected object, and return whether it has gone.

    One fallible look outweighs the map, and two outweigh a sighting. No number of them outweighs
    the robot's having put the object there, or having put something in it.
    """
    if miss_rate == 0:
        return True
    with_its_load = [node_id, *(node.id for node in beliefs.scene.contents(node_id))]
    was_moved_by_the_robot = not beliefs.scene.origins.keys().isdisjoint(with_its_load)
    if miss_rate >= 1 or was_moved_by_the_robot:
        return False
    beliefs.coverage.misses[node_id] += 1
    misses_needed = 2 if node_id in beliefs.records.seen else 1
    return beliefs.coverage.misses[node_id] >= misses_needed
