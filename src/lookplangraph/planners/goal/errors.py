"""The exceptions with which planning, or a search for an object, comes to a stop."""

from lookplangraph.scene.simulator import Refusal


class NoPlanError(Exception):
    """No sequence of actions achieves what was asked. The message says why."""


class ActionRefusedError(NoPlanError):
    """The simulator refuses an action for a reason that no other action can remove."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.message)
        self.refusal = refusal


class PlanningLimitError(NoPlanError):
    """Planning reached one of its limits before it had tried everything, so a plan may exist."""


class UnknownPlaceError(NoPlanError):
    """The plan needs tools or appliances that must be found first."""

    def __init__(self, node_ids: list[str]) -> None:
        super().__init__(f"The place of {node_ids[0]} is not known.")
        self.node_ids = node_ids


class NotVisibleError(NoPlanError):
    """Looks have not shown a node where memory has it, and more looks would not either."""


class SearchStoppedError(Exception):
    """The user or the limit on looks ended a search for an object while places were left."""
