"""The content of a memory file, and the map as that content corrects it."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, Field, PositiveInt

from lookplangraph.formats.fields import Entry, Version
from lookplangraph.formats.scene_file import MAX_DEPTH
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, Kind, Node, Relation, State

TEMPERATURE_LASTS = timedelta(minutes=30)
NEVER = datetime.fromtimestamp(0, UTC)

Id = Annotated[str, AfterValidator(slug)]


class Record(Entry):
    """The last that was learned about one asset or object."""

    id: Id
    cls: Id = Field(alias="class")
    parent: Id | None = None
    """What carried it, if it is an object."""
    relation: Relation | None = None
    can: list[Ability] = []
    states: list[State] = []
    attributes: list[str] = []
    moved: bool = False
    """Whether its mapped pose no longer holds."""
    seen: AwareDatetime | None = None
    missed: AwareDatetime | None = None
    """When it was found not to be there any more."""
    mapped: str | None = None
    """What the map said of it then. Once the map says otherwise, the map is the newer."""

    @property
    def time(self) -> datetime:
        return self.missed or self.seen or NEVER

    def fits(self, scene_map: Scene) -> bool:
        return self.mapped == claim(scene_map, self.id) and self.parent not in scene_map.places


class AgentRecord(Entry):
    at: Id
    holding: Id | None = None
    mapped: str | None = None


class MemoryFile(Entry):
    format: Version
    agent: AgentRecord | None = None
    things: list[Record] = []
    habits: dict[Id, dict[Id, PositiveInt]] = {}
    """For each class, in how many episodes it turned up at each asset."""


def claim(scene_map: Scene, node_id: str) -> str | None:
    """What a map says about a node; nothing if it lacks the node."""
    if node_id not in scene_map:
        return None
    node = scene_map[node_id]
    parts = node.cls, node.relation, node.parent, *sorted(node.states)
    return " ".join(part for part in parts if part)


def agent_claim(scene_map: Scene) -> str:
    return f"{scene_map.agent_at} {scene_map.holding or ''}".strip()


def recalled(scene_map: Scene, file: MemoryFile, *, resume: bool) -> Scene:
    """The map with all that is remembered and still fits it. Rooms and furniture are the map's."""
    scene = scene_map.copy()
    records = [
        record
        for record in file.things
        if record.fits(scene_map) and (record.id in scene or not record.missed)
    ]
    known = {record.id for record in records}
    records = [r for r in records if r.parent is None or r.parent in known or r.parent in scene]
    for record in records:
        scene.put(_remembered(record, scene_map))
    if resume and file.agent and file.agent.mapped == agent_claim(scene_map):
        if file.agent.at in scene.places or file.agent.at in scene.assets:
            scene.agent_at = file.agent.at
        held = file.agent.holding
        scene.holding = held if held and held in scene and scene[held].kind is Kind.OBJECT else None
    for record in sorted(records, key=lambda record: record.time, reverse=True):
        _place(record, scene)
    if scene.holding:
        scene.move(scene.holding, None)
    return scene


def _remembered(record: Record, scene_map: Scene) -> Node:
    """A node as it was last seen. An object has no carrier yet."""
    states = frozenset(record.states)
    if datetime.now(UTC) - (record.seen or NEVER) > TEMPERATURE_LASTS:
        states -= {State.HOT, State.COLD}
    if record.id not in scene_map:
        can, attributes = frozenset(record.can), tuple(record.attributes)
        return Node(record.id, Kind.OBJECT, record.cls, None, None, can, states, attributes)
    node = scene_map[record.id]
    attributes = tuple(dict.fromkeys((*node.attributes, *record.attributes)))
    node = replace(node, states=states, attributes=attributes)
    if node.kind is not Kind.OBJECT:
        return node
    if record.moved or record.missed:
        node = replace(node, position=None, yaw=None)
    return replace(node, parent=None, relation=None)


def _place(record: Record, scene: Scene) -> None:
    """Put an object where it was seen, unless a newer sighting has that place inside it."""
    node, parent = scene[record.id], record.parent
    if node.kind is not Kind.OBJECT or record.missed or not (parent and record.relation):
        return
    chain = [parent, *(n.id for n in scene.ancestors(parent))] if parent in scene else [node.id]
    if node.id not in chain and len(chain) <= MAX_DEPTH:
        scene.put(replace(node, parent=parent, relation=record.relation))
