"""What the building offers a plan: ways, surfaces and things to use, and what stands in the way."""

import copy
import math
from collections.abc import Callable, Iterator, Set

from lookplangraph.planners.goal import housekeeping
from lookplangraph.planners.goal.errors import NoPlanError
from lookplangraph.planners.goal.travel import Travel
from lookplangraph.scene.actions import PUT_VERB, Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import hazards, is_running
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator import Cause, Refusal, forbidden, no_way_message
from lookplangraph.scene.simulator.breaches import treatment_breach
from lookplangraph.scene.skills import Parameter, Skill

DOOR = 1.5
"""The cost, in actions, of a door or lid: it is opened and shut, but that may serve twice."""
INTERRUPTION = 30.0
"""The cost of stopping an appliance that someone else has started, in order to open it."""

GivenUp = Set[tuple[str, str]]
"""The skills that have failed too often in this run, each with the node that it was tried on."""


def is_appliance(node: Node) -> bool:
    """Whether a node works on its load while it is on: it heats, washes, or does a site's job."""
    has_a_site_job = not node.can <= set(Ability)
    return Ability.SWITCH in node.can and (
        has_a_site_job or is_running(node.gaining(State.TURNED_ON))
    )


def is_at_work(node: Node) -> bool:
    """Whether a node is an appliance that is on, so that it must not be opened."""
    return State.TURNED_ON in node.states and is_appliance(node)


class Affordances:
    """Answers questions about a scene as it is now. A node of unknown place counts as at hand."""

    def __init__(self, scene: Scene, given_up: GivenUp = frozenset()) -> None:
        self.scene, self._given_up = scene, given_up
        self.travel = Travel(scene, {node_id for verb, node_id in given_up if verb == Verb.GOTO})
        self._fitting: dict[Parameter, list[str]] = {}

    def for_copy(self, scene: Scene) -> "Affordances":
        """The same for a copy of the scene, whose nodes can do what they could before."""
        twin = copy.copy(self)
        twin.scene, twin.travel = scene, Travel(scene, self.travel.given_up)
        return twin

    def site(self, node_id: str) -> str:
        """Where the robot must be to touch a node."""
        return self.scene.site(node_id) or self.scene.agent_at

    def lineage(self, node_id: str) -> list[str]:
        """A node and its ancestors."""
        return [node_id, *(node.id for node in self.scene.ancestors(node_id))]

    def trip(self, start: str, end: str) -> float:
        """The cost of going from where one node is to where another is."""
        return self.travel.cost(self.site(start), self.site(end))

    def reachable(self, node_id: str) -> bool:
        """Whether there is an allowed way to where a node is."""
        return math.isfinite(self.travel.metres(self.scene.agent_at, self.site(node_id)))

    def fitting(self, parameter: Parameter) -> list[str]:
        """The nodes that a skill can take for one of its parameters."""
        if parameter not in self._fitting:
            self._fitting[parameter] = [node.id for node in self.scene.fitting(parameter)]
        return self._fitting[parameter]

    def refusal(self, action: Action) -> Refusal | None:
        """The planner's own refusal of an action that has kept failing in this run."""
        if not self._given_up:
            return None
        skill = self.scene.domain.skills.get(action.verb)
        for node_id in action.args[-1:] if skill and skill.by_hand else action.args:
            if (action.verb, node_id) in self._given_up:
                return Refusal(Cause.FAILED, f"{action} was given up.", node_id)
        return None

    def obstacle(self, action: Action) -> str | None:
        """What would stop an action however well it was prepared, abilities aside."""
        scene, target = self.scene, action.args[-1]
        skill = scene.domain.skills.get(action.verb)
        must_reach = skill is None or skill.by_hand
        lids = scene.closed_around(target) if must_reach else []
        if action.verb is Verb.PUT_INSIDE and scene[target].closed:
            lids.append(scene[target])
        for needed in (action, *(act(Verb.OPEN, lid.id) for lid in lids)):
            refusal = self.refusal(needed) or forbidden(scene, needed)
            if refusal and not self.is_about_a_stray(needed, refusal):
                return refusal.message
            if needed.verb is Verb.OPEN and State.LOCKED in scene[needed.args[0]].states:
                return f"{needed.args[0]} is locked."
        if not must_reach or self.reachable(target):
            return None
        drive = act(Verb.GOTO, self.site(target))
        refusal = self.refusal(drive) or forbidden(scene, drive)
        return refusal.message if refusal else no_way_message(scene, self.site(target))

    def is_about_a_stray(self, action: Action, refusal: Refusal) -> bool:
        """Whether a rule only protects something in an action's load that could be taken out."""
        if refusal.cause is not Cause.FORBIDDEN or refusal.node is None:
            return False
        is_in_load = action.args[0] in self.lineage(refusal.node)[1:]
        if not is_in_load or self.scene[refusal.node].kind is not Kind.OBJECT:
            return False
        return not forbidden(self.scene, act(Verb.PICK_UP, refusal.node))

    def treatment_obstacle(self, treatment: Skill, item: str, appliance: str) -> str | None:
        """What keeps an appliance that can be started from being used on an item."""
        if (treatment.verb, item) in self._given_up:
            return f"{item} was given up."
        if treatment.by is Verb.TURN_ON and Verb.TURN_OFF in self.scene.unable:
            return f"This robot has no skill to {Verb.TURN_OFF}."
        return treatment_breach(self.scene, treatment.verb, self.scene[item], self.scene[appliance])

    def doors(self, node_id: str, relation: Relation | None = None) -> float:
        """The cost of the doors between the agent and a node, or the inside of it."""
        doors = self.scene.closed_around(node_id)
        if relation is Relation.INSIDE and self.scene[node_id].closed:
            doors.append(self.scene[node_id])
        return sum(INTERRUPTION if is_at_work(door) else DOOR for door in doors)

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

    def surface(
        self, item: str, near: str, allowed: Callable[[Action], bool] = lambda put: True
    ) -> Action:
        """The best allowed way to put an item down, or `NoPlanError`."""
        put = next(filter(allowed, self.surfaces(item, near)), None)
        if put is None:
            raise NoPlanError(f"There is nowhere suitable to put {item} down.")
        return put

    def surfaces(self, item: str, near: str) -> Iterator[Action]:
        """The ways to put an item down unharmed: in the place of `near`, elsewhere, or on a thing.

        So a bin or a lit stove is never among them.
        """
        scene = self.scene

        def cost(node: Node) -> float:
            return self.trip(near, node.id) + housekeeping.clutter(node, scene.domain.classes)

        for carriers in self._carriers(item, scene[near].parent or near):
            for carrier in sorted(carriers, key=cost):
                puts = sorted(self.puts(item, carrier.id), key=lambda a: a.verb is not Verb.PUT_ON)
                yield from (put for put in puts if not hazards(scene, put))

    def _carriers(self, item: str, place: str) -> Iterator[list[Node]]:
        scene = self.scene
        yield scene.children(place)
        yield [scene[asset] for asset in scene.assets if scene[asset].parent != place]
        own = {item, *(node.id for node in scene.contents(item))}
        yield [
            node for asset in scene.assets for node in scene.contents(asset) if node.id not in own
        ]
