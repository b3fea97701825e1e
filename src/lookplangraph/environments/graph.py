"""The graph world: it holds the truth, and reveals what is at the asset looked at."""

import re
from itertools import pairwise

from lookplangraph.environments.base import Execution, Pictures
from lookplangraph.scene.actions import RELATION_OF, Action, Verb
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.likeness import agreement, could_be, sighting_of, sightings_at
from lookplangraph.scene.node import Kind, Node, Relation
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.simulator import Cause, Refusal, apply, check


class GraphWorld:
    """A true scene that obeys the simulator's rules and is seen with perfect vision."""

    def __init__(self, truth: Scene) -> None:
        self.scene = truth.copy()
        self.scene.origins.clear()
        self.history = [self.scene.copy()]
        """The true scene at the start and after each change, for the validator."""
        self.travel = 0.0
        self._bound: dict[str, str] = {}
        """The real object behind each id that the agent has acted on."""

    def execute(self, action: Action, belief: Scene) -> Execution:
        found = {name: self._bind(belief[name], belief) for name in action.args}
        bound = {name: real for name, real in found.items() if real}
        real = Action(action.verb, tuple(bound.get(name, name) for name in action.args))
        asked = tuple(self.scene[bound[n]].name if n in bound else n for n in action.args)
        refusal = self._refuse_unbound(action, bound, belief)
        refusal = refusal or _in_agent_ids(check(self.scene, real), bound)
        if refusal is None:
            self._bound |= bound
            self._apply(real, belief)
        return Execution(Action(action.verb, asked), refusal)

    def look(self, asset: Node) -> Observation | Pictures:
        return Observation(
            sightings_at(self.scene, asset.id), self.scene[asset.id].states, exact=True
        )

    def _apply(self, action: Action, belief: Scene) -> None:
        scene = self.scene
        if action.verb is Verb.GOTO:
            ends = scene[scene.agent_at], scene[action.args[0]]
            route = scene.floor.route(*ends, belief.rules.off_limits) or scene.floor.route(*ends)
            self.travel += route.length if route else 0.0
        if action.verb is not Verb.DISCOVER:
            apply(scene, action)
            self.history.append(scene.copy())

    def _bind(self, believed: Node, belief: Scene) -> str | None:
        """The real node meant: an asset or place by its id, an object by its class and place."""
        scene = self.scene
        if believed.kind is not Kind.OBJECT:
            return (
                believed.id
                if believed.id in scene and scene[believed.id].kind is believed.kind
                else None
            )
        if believed.id == belief.holding:
            return scene.holding
        looks = sighting_of(belief, believed)
        held = scene.contents(scene.holding) if scene.holding else []
        candidates = [
            node
            for node in (*scene.contents(scene.agent_at), *held)
            if node.kind is Kind.OBJECT and scene.in_reach(node.id) and could_be(looks, node)
        ]
        known = self._bound.get(believed.id)
        if belief.site(believed.id) != belief.agent_at:
            candidates = [node for node in candidates if node.id == (known or believed.id)]
        parent = self._bind(belief[believed.parent], belief) if believed.parent else None

        def fit(node: Node) -> tuple[int, ...]:
            score = agreement(looks, sighting_of(scene, node))
            free = node.id not in self._bound.values()
            same_spot = (node.parent, node.relation) == (parent, believed.relation)
            return *score[:2], same_spot, *score[2:], node.id == known, free, node.id == believed.id

        return max(candidates, key=fit).id if candidates else None

    def _refuse_unbound(
        self, action: Action, bound: dict[str, str], belief: Scene
    ) -> Refusal | None:
        """Refusals whose words must not depend on anything that is out of sight."""
        if action.verb is Verb.PICK_UP and self.scene.holding:
            return Refusal(Cause.HAND_FULL, "The hand is not empty.", belief.holding)
        if action.verb in RELATION_OF and not (
            action.args[0] == belief.holding and self.scene.holding
        ):
            return Refusal(Cause.NOT_HELD, f"{action.args[0]} is not held.", action.args[0])
        name = next((name for name in action.args if name not in bound), None)
        if name is None:
            return None
        if belief[name].kind is not Kind.OBJECT:
            return Refusal(Cause.ABSENT, f"The building has no {name}.", name)
        chain = [belief[name], *belief.ancestors(name)]
        for item, container in pairwise(chain):
            real = self._bind(container, belief) if item.relation is Relation.INSIDE else None
            if real and self.scene.in_reach(real) and self.scene[real].closed:
                return Refusal(Cause.CLOSED, f"{container.id} is closed.", container.id)
        return Refusal(Cause.ABSENT, f"{name} is not within reach at {belief.agent_at}.", name)


def _in_agent_ids(refusal: Refusal | None, bound: dict[str, str]) -> Refusal | None:
    if refusal is None:
        return None
    believed = {real: name for name, real in bound.items()}
    message = re.sub(r"\w+", lambda word: believed.get(word[0], word[0]), refusal.message)
    return Refusal(refusal.cause, message, believed.get(refusal.node or ""))
