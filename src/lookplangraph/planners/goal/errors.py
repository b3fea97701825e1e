"""The ways in which planning and searching can come to a stop."""

from lookplangraph.scene.simulator import Refusal


class NoPlanError(Exception):
    """No action helps. The message says why."""


class ActionRefusedError(NoPlanError):
    """The simulator refuses an action for a reason that no other action can mend."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.message)
        self.refusal = refusal


class PlanningLimitError(NoPlanError):
    """The search for a plan stopped before it had tried everything."""


class UnknownPlaceError(NoPlanError):
    """The work needs tools or appliances whose place is unknown."""

    def __init__(self, node_ids: list[str]) -> None:
        super().__init__(f"The place of {node_ids[0]} is not known.")
        self.node_ids = node_ids


class NotVisibleError(NoPlanError):
    """More looks at where memory has a node would not show it."""


class SearchStoppedError(Exception):
    """The search ended before its places ran out. The message says why."""
