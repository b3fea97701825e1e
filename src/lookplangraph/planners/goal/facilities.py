"""What the building offers a plan: ways, appliances and surfaces, and what they cost."""

import copy
import math
from collections.abc import Callable, Iterator, Mapping

from lookplangraph.planners.goal import housekeeping
from lookplangraph.planners.goal.stuck import StuckError
from lookplangraph.planners.goal.travel_costs import Travel
from lookplangraph.scene.actions import PUT_VERB, Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator import TREATMENTS, forbidden, no_way_message
from lookplangraph.scene.skills import Parameter

DOOR = 1.5
"""The cost, in actions, of a door or lid: it is opened and shut, but that may serve twice."""
RUN, RUN_BEHIND_A_DOOR = 1, 3
"""The actions that it takes to treat a thing that has been brought to an appliance."""

TREATED_BY = {state: (ability, verb) for ability, (verb, state) in TREATMENTS.items()}


class Facilities:
    """Questions about a scene as it is now. A node whose place is unknown counts as at hand."""

    def __init__(self, scene: Scene, *, any_appliance: bool = False) -> None:
        """`any_appliance` is for estimates, made before it is known where each thing is to go."""
        self.scene, self.travel = scene, Travel(scene)
        self._any_appliance = any_appliance
        self._fitting: dict[Parameter, list[str]] = {}
        self.bound_for: Mapping[str, str] = {}
        """The carrier that the goal wants for each item."""

    def of_copy(self, scene: Scene) -> "Facilities":
        """For a copy of the scene, whose nodes can do what they could before."""
        twin = copy.copy(self)
        twin.scene, twin.travel = scene, Travel(scene)
        return twin

    def site(self, node_id: str) -> str:
        return self.scene.site(node_id) or self.scene.agent_at

    def trip(self, start: str, end: str) -> float:
        """The cost of going from where one node is to where another is."""
        return self.travel.cost(self.site(start), self.site(end))

    def reachable(self, node_id: str) -> bool:
        return math.isfinite(self.travel.metres(self.scene.agent_at, self.site(node_id)))

    def fitting(self, parameter: Parameter) -> list[str]:
        if parameter not in self._fitting:
            self._fitting[parameter] = [node.id for node in self.scene.fitting(parameter)]
        return self._fitting[parameter]

    def obstacle(self, action: Action) -> str | None:
        """What would stop a built-in action however well it was prepared, abilities aside."""
        scene, target = self.scene, action.args[-1]
        lids = scene.closed_around(target)
        if action.verb is Verb.PUT_INSIDE and scene[target].closed:
            lids.append(scene[target])
        for needed in (action, *(act(Verb.OPEN, lid.id) for lid in lids)):
            refusal = forbidden(scene, needed)
            if refusal:
                return refusal.message
            if needed.verb is Verb.OPEN and State.LOCKED in scene[needed.args[0]].states:
                return f"{needed.args[0]} is locked."
        if self.reachable(target):
            return None
        refusal = forbidden(scene, act(Verb.GOTO, self.site(target)))
        return refusal.message if refusal else no_way_message(scene, self.site(target))

    def doors(self, node_id: str, relation: Relation | None = None) -> float:
        """The cost of the doors between the agent and a node, or the inside of it."""
        doors = len(self.scene.closed_around(node_id))
        if relation is Relation.INSIDE and self.scene[node_id].closed:
            doors += 1
        return DOOR * doors

    def puts(self, item: str, target: str) -> Iterator[Action]:
        """The possible ways to put an item at a target, the usual one first."""
        node = self.scene[target]
        relations = [relation for relation in Relation if ABILITY_FOR[relation] in node.can]
        if Ability.OPEN in node.can or Ability.WASH in node.can:
            relations.reverse()
        verbs = [PUT_VERB[relation] for relation in relations]
        if node.kind is Kind.PERSON:
            verbs = [Verb.HAND_OVER]
        actions = (act(verb, item, target) for verb in verbs)
        return (action for action in actions if not self.obstacle(action))

    def appliances(self, item: str, state: State) -> Iterator[tuple[float, str]]:
        """Each appliance that may give an item a state, with the cost once the item is there."""
        classes, cls = self.scene.domain.classes, self.scene[item].cls
        for node in self._able_appliances(item, state):
            actions = RUN_BEHIND_A_DOOR if Ability.OPEN in node.can else RUN
            if self.bound_for.get(item) == node.id:
                yield actions, node.id
            elif self._may_use(node, item, state):
                yield actions + housekeeping.misuse(cls, node, classes), node.id

    def no_appliance(self, item: str, state: State) -> StuckError:
        """Why `appliances` has none."""
        unable = self.scene.unable
        usable = " that the robot may use" if self.scene.rules else ""
        reason = f"Nothing on the map{usable} can make {item} {words(state)}."
        unfit = next(self._able_appliances(item, state), None)
        lacking = [verb for verb in Verb if verb in unable]
        if unfit:
            reason += f" {unfit.id} is not meant for it. To use that anyway, ask to put it there."
        elif lacking and state in TREATED_BY:
            reason += f" This robot has no skill {' or '.join(lacking)}."
        return StuckError(reason)

    def is_loaded(self, item: str, appliance: str) -> bool:
        """What stands on top of a microwave is not in it."""
        is_enclosed = {Ability.OPEN, Ability.CONTAIN} <= self.scene[appliance].can
        for node in (self.scene[item], *self.scene.ancestors(item)):
            if node.parent == appliance:
                return node.relation is Relation.INSIDE or not is_enclosed
        return False

    def _able_appliances(self, item: str, state: State) -> Iterator[Node]:
        if state not in TREATED_BY or self.scene[item].kind is not Kind.OBJECT:
            return
        ability, verb = TREATED_BY[state]
        if verb is Verb.TURN_ON and Verb.TURN_OFF in self.scene.unable:
            return
        control = Ability.OPEN if verb is Verb.CLOSE else Ability.SWITCH
        for node_id in self.fitting(Parameter("appliance", can=frozenset({ability, control}))):
            takes_it = self.is_loaded(item, node_id) or any(self.puts(item, node_id))
            if node_id != item and takes_it and not self.obstacle(act(verb, node_id)):
                yield self.scene[node_id]

    def _may_use(self, appliance: Node, item: str, state: State) -> bool:
        """One that would harm a thing is used only if the goal has had the thing put there."""
        scene, (treatment, _) = self.scene, TREATED_BY[state]
        was_put_there = item in scene.origins and scene[item].parent == appliance.id
        if self._any_appliance or was_put_there:
            return True
        return not housekeeping.harms(scene[item].cls, appliance, treatment, scene.domain.classes)

    def surface(
        self, item: str, near: str, allowed: Callable[[Action], bool] = lambda put: True
    ) -> Action:
        """The best way to put an item down: in the place of `near`, or elsewhere, or on a thing."""

        def cost(node: Node) -> float:
            return self.trip(near, node.id) + housekeeping.clutter(node, self.scene.domain.classes)

        for carriers in self._carriers(item, self.scene[near].parent or near):
            for carrier in sorted(carriers, key=cost):
                puts = sorted(self.puts(item, carrier.id), key=lambda a: a.verb is not Verb.PUT_ON)
                for put in puts:
                    if allowed(put):
                        return put
        raise StuckError(f"There is nowhere suitable to put {item} down.")

    def _carriers(self, item: str, place: str) -> Iterator[list[Node]]:
        scene = self.scene
        yield scene.children(place)
        yield [scene[asset] for asset in scene.assets]
        own = {item, *(node.id for node in scene.contents(item))}
        yield [
            node for asset in scene.assets for node in scene.contents(asset) if node.id not in own
        ]
