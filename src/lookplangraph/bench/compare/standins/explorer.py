"""How the stand-ins of the methods that can look choose their next action."""

from lookplangraph.bench.compare.standins.knowledge import Knowledge
from lookplangraph.planners.repair import repair
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.goals import Goal, share_met
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Ability, Kind, Node, State
from lookplangraph.scene.simulator import Refusal, apply

DONE = act(Verb.DONE)


class Explorer:
    """It trusts the map until that fails, and then looks everywhere, the nearest place first."""

    def __init__(self, goal: Goal) -> None:
        self.known = Knowledge(goal)
        self.agenda: list[Action] = []
        """The actions decided on and not yet taken."""
        self.seen: set[str] = set()
        self.searched: set[str] = set()
        """The carriers that it has looked into."""
        self.map_is_wrong = False
        self._hopeless_for: object = None

    def think(self) -> None:
        """Fill an empty agenda. It stays empty if there is nothing left to try."""
        if self.agenda:
            return
        known, scene = self.known, self.known.scene()
        groups = [[n for n in group if n.kind is Kind.OBJECT] for group in known.groups(scene)]
        wanted = tuple(node for group in groups for node in group)
        named = known.has_every_name()
        self.map_is_wrong |= not named or any(scene.site(node.id) is None for node in wanted)
        carrier, plan = self._next_to_search(scene), None
        must_search = carrier and (not named or (self.map_is_wrong and known.needs_all))
        if not must_search and (wanted, len(scene)) != self._hopeless_for:
            plan = known.plan()
            self._hopeless_for = (wanted, len(scene)) if plan is None else None
        if plan is not None:
            carrier = None if plan else self._taken_on_trust(scene, groups)
        if not (carrier and scene.site(carrier) == scene.agent_at):
            self.agenda = self._shut_a_door(scene)
        if not self.agenda and carrier:
            self.agenda = self._look_into(scene, carrier)
        elif not self.agenda and plan is not None:
            self.agenda = plan or [DONE]

    def _next_to_search(self, scene: Scene) -> str | None:
        here = scene.place_of(scene.agent_at)
        carriers = (
            node.id
            for node in scene
            if node.id not in self.searched
            and node.can & {Ability.SUPPORT, Ability.CONTAIN}
            and (node.kind is Kind.ASSET or node.closed)
            and scene.root(node.id).kind is Kind.ASSET
        )

        def distance(carrier: str) -> tuple[bool, bool]:
            return scene.site(carrier) != scene.agent_at, scene.place_of(carrier) != here

        return min(carriers, key=distance, default=None)

    def _taken_on_trust(self, scene: Scene, groups: list[list[Node]]) -> str | None:
        """Where the map alone says that part of the goal already holds."""
        for group in groups:
            unseen = [node for node in group if node.id not in self.seen]
            if self.known.needs_all or unseen == group:
                for node in unseen:
                    if node.parent and node.parent not in self.searched and scene.site(node.id):
                        return node.parent
        return None

    def _look_into(self, scene: Scene, carrier: str) -> list[Action]:
        self.searched.add(carrier)
        site = scene.site(carrier) or scene.agent_at
        doors = [n for n in (*scene.closed_around(carrier), scene[carrier]) if n.closed]
        walk = [] if site == scene.agent_at else [act(Verb.GOTO, site)]
        return [*walk, *(act(Verb.OPEN, door.id) for door in doors), act(Verb.DISCOVER, site)]

    def _shut_a_door(self, scene: Scene) -> list[Action]:
        """Of what it has opened, the innermost that the goal does not want open."""
        goal, first = self.known.goal, self.known.first
        opened = [n.id for n in scene if State.OPEN in n.states and first[n.id].closed]
        for door in sorted(opened, key=lambda name: -len(scene.ancestors(name))):
            shut, close = scene.copy(), act(Verb.CLOSE, door)
            apply(shut, close)
            steps = repair(scene, close)
            harmless = share_met(goal, [scene, shut]) >= share_met(goal, [scene])
            if harmless and not isinstance(steps, Refusal):
                return steps
        return []
