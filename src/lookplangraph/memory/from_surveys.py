"""Updates beliefs from a survey, which is what the robot notices of a room in passing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lookplangraph.memory.beliefs import Beliefs
from lookplangraph.memory.from_looks import observe
from lookplangraph.memory.records import BeliefSource
from lookplangraph.scene.node import Ability, Kind, Node, State
from lookplangraph.scene.observation import Observation


@dataclass(frozen=True)
class Survey:
    """What the robot noticed in one place.

    A field is none where the robot cannot tell. A field that is given is complete, so whatever it
    leaves out is not there.
    """

    place: str
    assets: tuple[Node, ...] | None = None
    """The furniture that stands here. Its states and contents are known only after a look."""
    people: tuple[Node, ...] | None = None
    doors: tuple[Node, ...] | None = None
    """Each is open or closed. That one is locked shows only when it is tried."""
    ways: tuple[str, ...] | None = None
    """The places that can be reached directly. Whether a mapped way is blocked shows when tried."""
    looks: Mapping[str, Observation] = field(default_factory=dict)
    """What each of the people has with them."""
    states: frozenset[State] | None = None
    """The states of the place itself."""


def record_survey(beliefs: Beliefs, survey: Survey) -> None:
    """Take in each part of a survey that the robot could tell."""
    scene, place = beliefs.scene, survey.place
    if place not in scene or scene[place].kind is not Kind.PLACE:
        return
    if survey.assets is not None:
        _update_furniture(beliefs, place, survey.assets)
    if survey.people is not None:
        _update_people(beliefs, place, survey.people)
    for other in survey.ways or ():
        if other in scene.places and not scene.floor.connects(place, other):
            beliefs.set_way(place, other, BeliefSource.SEEN, is_open=True)
    if survey.doors is not None:
        _update_doors(beliefs, place, survey.doors)
    for person, observation in survey.looks.items():
        if person in scene.people:
            observe(beliefs, person, observation)
    if survey.states is not None:
        if scene[place].states != survey.states:
            scene.put(replace(scene[place], states=survey.states))
        beliefs.note_states(place, BeliefSource.SEEN, *beliefs.pairs)


def _update_furniture(beliefs: Beliefs, place: str, assets: tuple[Node, ...]) -> None:
    """Add or move the assets that are in a place, and miss those that were expected and are not."""
    scene, present = beliefs.scene, {asset.id for asset in assets}
    for asset in assets:
        if asset.id not in scene:
            scene.put(replace(asset, parent=place))
        elif scene[asset.id].kind is not Kind.ASSET:
            continue
        elif scene[asset.id].parent != place:
            _move_asset(beliefs, asset, place)
        if beliefs.detail(asset.id) is None:
            beliefs.confirm(asset.id, BeliefSource.SEEN)
    for asset in scene.children(place):
        if asset.id not in present:
            beliefs.miss(asset.id, BeliefSource.SEEN)
    beliefs.coverage.surveyed.add(place)


def _move_asset(beliefs: Beliefs, asset: Node, place: str) -> None:
    """Move an asset to the place where it has turned up, and give it its new pose."""
    scene = beliefs.scene
    is_at_it = scene.agent_at == asset.id
    beliefs.relocate(asset.id, place, BeliefSource.SEEN)
    known = scene[asset.id]
    scene.put(replace(known, position=asset.position, yaw=asset.yaw, approach=asset.approach))
    beliefs.confirm(asset.id, BeliefSource.SEEN)
    if is_at_it:
        scene.agent_at = asset.id


def _update_people(beliefs: Beliefs, place: str, people: tuple[Node, ...]) -> None:
    """Place the people who are in a room, and rule the room out for everyone else."""
    scene, present = beliefs.scene, {person.id for person in people}
    for person in people:
        spot = person.at if person.at in scene else place
        if person.id not in scene:
            scene.put(replace(person, at=spot))
        elif scene[person.id].kind is not Kind.PERSON:
            continue
        scene.locate(person.id, spot)
        beliefs.confirm(person.id, BeliefSource.SEEN)
    absentees = [person for person in scene.people if person not in present]
    for absent in absentees:
        if scene.place_of(absent) == place:
            beliefs.miss(absent, BeliefSource.SEEN)
        spots = [place, *(asset.id for asset in scene.children(place))]
        beliefs.rule_out(absent, spots, BeliefSource.SEEN)


def _update_doors(beliefs: Beliefs, place: str, doors: tuple[Node, ...]) -> None:
    """Add a room's new doors, note which are shut, and miss those that have been taken out."""
    scene, present = beliefs.scene, {door.id for door in doors}
    for door in doors:
        joins_known_places = door.between and all(end in scene.places for end in door.between)
        if door.id not in scene and joins_known_places:
            scene.put(door.gaining(State.UNLOCKED))
        if door.id in scene and scene[door.id].kind is Kind.DOOR:
            state = State.CLOSED if door.closed else State.OPEN
            if state in scene[door.id].states:
                beliefs.note_states(door.id, BeliefSource.SEEN, state)
            else:
                beliefs.believe(door.id, state, BeliefSource.SEEN)
    for mapped in scene.doors_at(place):
        if mapped.id not in present and Ability.OPEN in mapped.can:
            beliefs.miss(mapped.id, BeliefSource.SEEN)
