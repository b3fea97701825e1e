"""The table of what is believed: one record for each fact, with its value, source and time."""

from collections.abc import Set
from datetime import UTC, datetime
from enum import Enum, IntEnum, StrEnum, auto
from typing import Any, NamedTuple

from lookplangraph import clock
from lookplangraph.scene.node import Kind, Node, Relation, State


class BeliefSource(StrEnum):
    """How a fact came to be believed."""

    MAP = "map"
    """The run started with it, or it follows from what the run started with."""
    TOLD = "told"
    """A person stated it."""
    GLIMPSED = "glimpsed"
    """A look at some other asset showed it, from too far away to act on."""
    SEEN = "seen"
    """A look at its own asset showed it, or the robot noticed it in passing."""
    DONE = "done"
    """The robot's own action brought it about, or showed it by working or failing."""

    @property
    def is_first_hand(self) -> bool:
        """Whether it is evidence. Only a look or an action of this run is."""
        return self is BeliefSource.SEEN or self is BeliefSource.DONE


class Aspect(Enum):
    """The facts that memory keeps about a node, apart from its states."""

    PLACE = auto()
    """Where it is. The value is a `BelievedPlace`, or none if its place is unknown."""
    ABSENCE = auto()
    """Where it was expected or sought in vain. The value is a tuple of ids."""


class Detail(IntEnum):
    """How closely an object's place is known. Each level includes those before it."""

    SITE = auto()
    """It is somewhere at that asset, as when a detector tells no relations."""
    CARRIER = auto()
    """What carries it directly is known."""
    RELATION = auto()
    """Whether it is on its carrier or in it is known too."""


class BelievedPlace(NamedTuple):
    """The value of a `PLACE` record: where a node is, and how closely that is known."""

    at: str | None
    """Its carrier, or the place or asset where it stands. None if it is in the hand."""
    relation: Relation | None = None
    detail: Detail = Detail.SITE


class Belief(NamedTuple):
    """The record of one fact. For a pair of states, the value is the one that holds, if any."""

    value: Any
    source: BeliefSource
    time: datetime | None = None
    """When it was learned. What is only on the map has no time."""


Topic = Aspect | State
"""Which fact about a node is meant. A state stands for its pair."""


class Records:
    """The facts that have been learned. A fact with no record is as the map has it."""

    def __init__(self) -> None:
        self._table: dict[Topic, dict[str, Belief]] = {}
        self._seen: dict[str, None] = {}
        self.learned_at: dict[str, datetime] = {}
        """When anything was last learned of each node in this run."""
        self.read_clock()

    def read_clock(self) -> None:
        """Set the time for the records that follow, so that all from one event share it."""
        self.now = clock.now().astimezone(UTC)

    @property
    def seen(self) -> Set[str]:
        """A live view of the objects whose place is known at first hand."""
        return self._seen.keys()

    def about(self, topic: Topic) -> dict[str, Belief]:
        """Return the live table of every node's record on one topic."""
        if topic not in self._table:
            records = self._table[topic] = {}
            if isinstance(topic, State):  # A state and its opposite share one table.
                self._table[topic.opposite] = records
        return self._table[topic]

    def get(self, node_id: str, topic: Topic) -> Belief | None:
        """Return the record of one fact, or None if nothing has been learned of it."""
        return self.about(topic).get(node_id)

    def is_first_hand(self, node_id: str, topic: Topic) -> bool:
        """Whether a fact rests on a look or an action of this run."""
        record = self.get(node_id, topic)
        return record is not None and record.source.is_first_hand

    def write(self, node: Node, topic: Topic, value: Any, source: BeliefSource) -> None:
        """Record what has just been learned, in place of whatever was believed of that fact."""
        self.learned_at[node.id] = self.now
        self.about(topic)[node.id] = Belief(value, source, self.now)
        if topic is Aspect.PLACE and node.kind is Kind.OBJECT:
            if value is not None and source.is_first_hand:
                self._seen[node.id] = None
            else:
                self._seen.pop(node.id, None)

    def erase(self, node_id: str, topic: Topic) -> None:
        """Erase the record of one fact, if there is one."""
        self.about(topic).pop(node_id, None)
        if topic is Aspect.PLACE:
            self._seen.pop(node_id, None)

    def forget(self, node_id: str) -> None:
        """Erase every record of a node."""
        for topic in list(self._table):
            self.erase(node_id, topic)
