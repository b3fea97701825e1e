"""Takes stock: looks at every piece of furniture in some rooms, and says what has changed."""

from collections.abc import Generator, Sequence

from lookplangraph.planners.base import Briefing, Feedback, Outcome, Planner, Stop
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.floor import hop
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation
from lookplangraph.scene.wording import at, is_, noun_phrase, several, the

MAX_LISTED = 25
"""The report names this many changes of each kind, and counts the rest."""
STEPS_FOR_A_STOP = 6
"""Going there, opening, looking twice and closing, with one to spare."""

_Steps = Generator[Action, Feedback, None]


class Stocktaker(Planner):
    """Tours by the nearest-neighbour rule, a room at a time, and shuts whatever it opens."""

    def __init__(self, briefing: Briefing, spots: Sequence[str]) -> None:
        """`spots` are places and assets. With none, it is the whole site."""
        super().__init__(briefing)
        self._scene, self._before = self.memory.scene, self.memory.scene.copy()
        self._spots = set(spots or self._scene.places)
        self._tried: set[str] = set()
        self._unreached: list[str] = []
        self._unopened: list[str] = []
        self._steps = self._tour()
        self.max_steps = 2 * STEPS_FOR_A_STOP * (len(self._scene.assets) + len(self._scene.places))

    def decide(self, feedback: Feedback | None) -> Action | Stop:
        try:
            return next(self._steps) if feedback is None else self._steps.send(feedback)
        except StopIteration:
            report = self._report()
            is_whole = not (self._unreached or self._unopened or self._blind())
            return Stop(Outcome.DONE if is_whole else Outcome.ANSWERED, report, answer=report)

    def _tour(self) -> _Steps:
        while stop := self._next_stop():
            self._tried.add(stop.id)
            if stop.id != self._scene.agent_at and (yield act(Verb.GOTO, stop.id)).refusal:
                self._unreached.append(stop.id)
            elif stop.kind is Kind.ASSET:
                yield from self._look_over(self._scene[stop.id])

    def _next_stop(self) -> Node | None:
        """A room with no furniture is visited too, since it may have gained some."""
        scene = self._scene
        assets = (scene[asset] for asset in scene.assets)
        stops = [a for a in assets if self._spots & {a.id, a.parent} and a.parent and _carries(a)]
        furnished = {asset.parent for asset in stops}
        stops += [scene[p] for p in scene.places if p in self._spots and p not in furnished]
        stops = [stop for stop in stops if stop.id not in self._tried]

        def remoteness(stop: Node) -> tuple[float, float]:
            to_its_room = scene.metres_between(scene.here, stop.parent or stop.id, opening=True)
            return to_its_room, hop(scene[scene.agent_at], stop)

        return min(stops, key=remoteness, default=None)

    def _look_over(self, asset: Node) -> _Steps:
        """A camera may miss a thing, so one that seems to be gone earns a second look."""
        was_opened = False
        if asset.closed and Ability.CONTAIN in asset.can:
            was_opened = not (yield act(Verb.OPEN, asset.id)).refusal
            self._unopened += [] if was_opened else [asset.id]
        yield act(Verb.DISCOVER, asset.id)
        side = asset.id, Relation.ONTOP
        is_fallible = 0 < min(self.memory.looks.get(side, [1])) < 1
        expected = {node.id for node in self._before.contents(asset.id)}
        if is_fallible and expected - self.memory.seen and side not in self.memory.exhausted:
            yield act(Verb.DISCOVER, asset.id)
        if was_opened:
            yield act(Verb.CLOSE, asset.id)

    def _visited(self) -> list[str]:
        return [i for i in self._scene.assets if i in self._tried and i not in self._unreached]

    def _blind(self) -> list[str]:
        """The assets of which no look gave a usable picture."""
        looks = self.memory.looks
        return [i for i in self._visited() if min(looks.get((i, Relation.ONTOP), [1])) >= 1]

    def _report(self) -> str:
        scene, before, memory = self._scene, self._before, self.memory
        visited, blind = self._visited(), self._blind()
        earlier = {node.id: node for node in before.objects()}
        new, moved, missing = [], [], []
        for node in scene.objects():
            old = earlier.get(node.id)
            if node.id in memory.seen and node.parent:
                name, here = the(node, scene, placed=False), at(node.parent, scene, node.relation)
                if old is None:
                    new.append(f"{noun_phrase(node, scene, placed=False).counted(1)} {here}")
                elif old.parent is None:
                    moved.append(f"{name} turned up {here}")
                elif old.parent != node.parent:
                    was = at(old.parent, before, old.relation)
                    moved.append(f"{is_(node, scene, placed=False)} {here}, not {was}")
            elif old and old.parent and node.parent is None and before.site(node.id) in visited:
                name = the(old, before, placed=False)
                missing.append(f"{name}, which was {at(old.parent, before, old.relation)}")
        looked = len(visited) - len(blind)
        lines = [f"I looked at {looked} piece{'' if looked == 1 else 's'} of furniture."]
        for heading, changes in ("New", new), ("Moved", moved), ("Missing", missing):
            more = [f"and {len(changes) - MAX_LISTED} more"] if changes[MAX_LISTED:] else []
            lines += [f"{heading}: {'; '.join(changes[:MAX_LISTED] + more)}."] if changes else []
        if looked and len(lines) == 1:
            lines.append("Nothing there is new, moved or missing.")
        for verb, ids in ("reach", self._unreached), ("open", self._unopened), ("see", blind):
            lines += [f"I could not {verb} {several(ids, scene)}."] if ids else []
        return "\n".join(lines)


def _carries(asset: Node) -> bool:
    return not asset.can.isdisjoint(ABILITY_FOR.values())
