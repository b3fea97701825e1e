"""Takes stock: looks at every piece of furniture in some rooms, and says what has changed."""

from collections.abc import Generator, Sequence

from lookplangraph.planners.base import Briefing, Feedback, Outcome, Planner, Stop
from lookplangraph.planners.goal.travel import Travel
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.node import Ability, Kind, Node, Relation
from lookplangraph.scene.wording import at, is_, noun_phrase, several, the

MAX_LISTED = 25
"""The report names this many changes of each kind, and counts the rest."""
STEPS_FOR_A_STOP = 6
"""Going there, opening, looking twice and closing, with one to spare."""

_Steps = Generator[Action, Feedback, None]
"""A generator that yields each action, and is sent the feedback on it."""


class Stocktaker(Planner):
    """Tours by the nearest-neighbour rule, as a search for `all` does, and shuts what it opens.

    A search rules out one kind of thing, and so looks up to ten times wherever that would fit. This
    opens all furniture, and looks again only where something seems to be gone.

    The outcome is `done` if it saw everything, and otherwise `answered`.
    """

    def __init__(self, briefing: Briefing, spots: Sequence[str]) -> None:
        """`spots` are the rooms and furniture to take stock of. With none, it is the whole site."""
        super().__init__(briefing)
        self._scene = self.memory.scene
        self._before = self._scene.copy()
        self._spots = set(spots or self._scene.places)
        self._tried: set[str] = set()
        self._unreached: list[str] = []
        self._unopened: list[str] = []
        self._steps = self._tour()
        self.max_steps = 2 * STEPS_FOR_A_STOP * (len(self._scene.assets) + len(self._scene.places))

    def decide(self, feedback: Feedback | None) -> Action | Stop:
        """The next action of the tour, or the report once the tour is over."""
        try:
            return next(self._steps) if feedback is None else self._steps.send(feedback)
        except StopIteration:
            report = self._report()
            left_some_out = self._unreached or self._unopened or self._unseen()
            return Stop(Outcome.ANSWERED if left_some_out else Outcome.DONE, report, answer=report)

    # The tour

    def _tour(self) -> _Steps:
        while stop := min(self._stops_left(), key=self._metres_to, default=None):
            self._tried.add(stop.id)
            if stop.id != self._scene.agent_at:
                feedback = yield act(Verb.GOTO, stop.id)
                if feedback.refusal:
                    self._unreached.append(stop.id)
                    continue
            if stop.kind is Kind.ASSET:
                yield from self._look_over(self._scene[stop.id])

    def _stops_left(self) -> list[Node]:
        """A room with no furniture is a stop too, since it may have gained some."""
        scene = self._scene
        stops = []
        for asset in map(scene.__getitem__, scene.assets):
            is_asked_for = asset.id in self._spots or asset.parent in self._spots
            if is_asked_for and asset.parent and asset.can_carry:
                stops.append(asset)
        bare_rooms = self._spots - {asset.parent for asset in stops}
        stops += [scene[room] for room in scene.places if room in bare_rooms]
        return [stop for stop in stops if stop.id not in self._tried]

    def _metres_to(self, stop: Node) -> float:
        return Travel(self._scene).metres(self._scene.agent_at, stop.id)

    def _look_over(self, asset: Node) -> _Steps:
        was_opened = False
        if asset.closed and Ability.CONTAIN in asset.can:
            feedback = yield act(Verb.OPEN, asset.id)
            was_opened = feedback.refusal is None
            if not was_opened:
                self._unopened.append(asset.id)
        yield act(Verb.DISCOVER, asset.id)
        if self._needs_a_second_look(asset.id):
            yield act(Verb.DISCOVER, asset.id)
        if was_opened:
            yield act(Verb.CLOSE, asset.id)

    def _needs_a_second_look(self, asset: str) -> bool:
        """A camera may miss a thing, so one that seems to be gone earns a second look."""
        is_fallible = 0 < self._miss_rate(asset) < 1
        is_same_picture = (asset, Relation.ONTOP) in self.memory.exhausted
        seems_gone = any(node.id not in self.memory.seen for node in self._before.contents(asset))
        return is_fallible and seems_gone and not is_same_picture

    def _miss_rate(self, asset: str) -> float:
        """The chance that the best look at an asset missed a thing. It is 1 with no usable look."""
        return min(self.memory.looks.get((asset, Relation.ONTOP), [1]))

    # The report

    def _visited(self) -> list[str]:
        reached = self._tried.difference(self._unreached)
        return [asset for asset in self._scene.assets if asset in reached]

    def _unseen(self) -> list[str]:
        """The visited furniture of which no look gave a usable picture."""
        return [asset for asset in self._visited() if self._miss_rate(asset) >= 1]

    def _report(self) -> str:
        unseen = self._unseen()
        looked_at = len(self._visited()) - len(unseen)
        pieces = "piece" if looked_at == 1 else "pieces"
        lines = [f"I looked at {looked_at} {pieces} of furniture."]
        for heading, changes in self._changes().items():
            if len(changes) > MAX_LISTED:
                changes[MAX_LISTED:] = [f"and {len(changes) - MAX_LISTED} more"]
            if changes:
                lines.append(f"{heading}: {'; '.join(changes)}.")
        if looked_at and len(lines) == 1:
            lines.append("Nothing there is new, moved or missing.")
        for verb, node_ids in ("reach", self._unreached), ("open", self._unopened), ("see", unseen):
            if node_ids:
                lines.append(f"I could not {verb} {several(node_ids, self._scene)}.")
        return "\n".join(lines)

    def _changes(self) -> dict[str, list[str]]:
        """A phrase for each object that is new, moved or missing, under those headings."""
        scene, before = self._scene, self._before
        visited = set(self._visited())
        earlier = {node.id: node for node in before.objects()}
        new, moved, missing = [], [], []
        for node in scene.objects():
            old = earlier.get(node.id)
            if node.id in self.memory.seen and node.parent:
                here = at(node.parent, scene, node.relation)
                if old is None:
                    new.append(f"{noun_phrase(node, scene, placed=False).counted(1)} {here}")
                elif old.parent is None:
                    moved.append(f"{the(node, scene, placed=False)} turned up {here}")
                elif old.parent != node.parent:
                    was = at(old.parent, before, old.relation)
                    moved.append(f"{is_(node, scene, placed=False)} {here}, not {was}")
            elif old and old.parent and node.parent is None and before.site(node.id) in visited:
                was = at(old.parent, before, old.relation)
                missing.append(f"{the(old, before, placed=False)}, which was {was}")
        return {"New": new, "Moved": moved, "Missing": missing}
