"""The form in which beliefs are stored between runs. `site/` keeps it in the store."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, Field, PositiveInt

from lookplangraph import clock
from lookplangraph.formats.fields import FileEntry, Version
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Kind, Position, Relation

OBSTACLE_LASTS = timedelta(hours=4)
"""After this long, a way that was blocked or a door that was locked is worth another try."""
NEVER = datetime.fromtimestamp(0, UTC)
"""Stands for a missing time, so that times can always be compared."""

Id = Annotated[str, AfterValidator(slug)]


class NodeRecord(FileEntry):
    """The last that was learned about one node."""

    id: Id
    cls: Id = Field(alias="class")
    kind: Kind = Kind.OBJECT
    """Where the map has the node, the map's kind counts."""
    parent: Id | None = None
    """What carried it, if it is an object."""
    relation: Relation | None = None
    place: Id | None = None
    """Where an asset or a person was, or the room in which an object was said to be."""
    between: tuple[Id, Id] | None = None
    can: list[Id] = []
    states: list[Id] = []
    attributes: list[str] = []
    moved: bool = False
    """Whether its mapped pose no longer holds."""
    position: Position | None = None
    yaw: float | None = None
    approach: Position | None = None
    seen: AwareDatetime | None = None
    missed: AwareDatetime | None = None
    """When it was found not to be there any more."""
    told: AwareDatetime | None = None
    """When someone said where it is."""
    restated: AwareDatetime | None = None
    """When a state of it was learned without a look."""
    lock_tried: AwareDatetime | None = None
    mapped: str | None = None
    """What the map said of it then. Once the map says otherwise, the map is the newer."""

    @property
    def placed(self) -> datetime:
        """When its place was last learned."""
        return self.missed or self.told or self.seen or NEVER

    @property
    def time(self) -> datetime:
        """When anything was last learned of it."""
        return max(self.placed, self.restated or NEVER)

    def fits(self, scene_map: Scene) -> bool:
        """Whether this record still applies, because the map has not changed under it."""
        is_mapped_alike = self.mapped == map_signature(scene_map, self.id)
        return is_mapped_alike and self.parent not in scene_map.places


class WayRecord(FileEntry):
    """A way that was found blocked, or found where the map has none."""

    between: tuple[Id, Id]
    open: bool
    time: AwareDatetime

    @property
    def lapsed(self) -> bool:
        """Whether it was blocked so long ago that it is worth another try."""
        return not self.open and is_older(self.time, OBSTACLE_LASTS)


class AgentRecord(FileEntry):
    """Where the robot stopped, and what it held."""

    at: Id
    holding: Id | None = None
    mapped: str | None = None
    """Where the map had it start. Once the map says otherwise, the map is the newer."""


class MemoryFile(FileEntry):
    """All that the robot has learned about a site, as corrections to its map."""

    format: Version
    agent: AgentRecord | None = None
    things: list[NodeRecord] = []
    ways: list[WayRecord] = []
    habits: dict[Id, dict[Id, PositiveInt]] = {}
    """For each class, in how many episodes it turned up at each asset."""


def map_signature(scene_map: Scene, node_id: str) -> str | None:
    """Sum up what a map says about a node, so that a later edit of the map can be noticed."""
    if node_id not in scene_map:
        return None
    node = scene_map[node_id]
    parts = (
        node.cls,
        node.relation,
        node.parent,
        node.at,
        *(node.between or ()),
        *sorted(node.states),
    )
    return " ".join(part for part in parts if part)


def agent_signature(scene_map: Scene) -> str:
    """Sum up where a map has the robot start, and what it has it hold."""
    return f"{scene_map.agent_at} {scene_map.holding or ''}".strip()


def is_older(time: datetime | None, span: timedelta) -> bool:
    """Whether a time is further back than a span. A missing time always is."""
    return clock.now() - (time or NEVER) > span
