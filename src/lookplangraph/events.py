"""What the loop reports as it happens. Ids are the agent's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PIL.Image import Image

from lookplangraph.memory import Changes
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.simulator import Refusal


@dataclass(frozen=True)
class Understood:
    goal: Goal


@dataclass(frozen=True)
class Noted:
    """A planner's remark."""

    text: str


@dataclass(frozen=True)
class Chose:
    action: Action


@dataclass(frozen=True)
class Refused:
    """The simulator stopped an action before it reached the environment."""

    action: Action
    refusal: Refusal


@dataclass(frozen=True)
class Acted:
    action: Action
    repair: bool
    refusal: Refusal | None


@dataclass(frozen=True)
class Looked:
    asset: str
    changes: Changes
    pictures: Sequence[Image] = ()
    blind: bool = False
    """There was no picture to read."""


Event = Understood | Noted | Chose | Refused | Acted | Looked
Listener = Callable[[Event], None]
