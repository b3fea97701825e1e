"""What a scene lets the robot do: where it can go, what it can use, and where it can put things."""

import copy
import math
from collections.abc import Callable, Iterator, Set
from itertools import product

from lookplangraph.knowledge import table
from lookplangraph.planners.goal.errors import NoPlanError
from lookplangraph.planners.goal.travel import Travel
from lookplangraph.scene.actions import PUT_VERB, Action, Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import fates_in, hazards
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator import Cause, Refusal, forbidden, no_way_message
from lookplangraph.scene.simulator.breaches import treatment_breach
from lookplangraph.scene.skills import Parameter, Skill

# Costs, in actions.
DOOR = 1.5
"""A door or lid is opened and shut, but one opening may serve twice."""
INTERRUPTION = 30.0
"""Stopping an appliance that someone else has started, in order to open it."""
ON_AN_APPLIANCE = 10.0
"""Leaving a thing where it may later be heated or washed by mistake."""
OUT_OF_SIGHT = 2.0
"""Leaving a thing inside something."""
ON_A_CUPBOARD = 0.5
"""Leaving a thing at furniture that has a door, so that a plain surface wins a tie."""

FailedSkills = Set[tuple[str, str]]
"""The skills that have failed too often in this run, each with the node that it was tried on."""


def is_appliance(node: Node) -> bool:
    """Whether a node works on its load while it is on: it heats, washes, or does a site's job."""
    if Ability.SWITCH not in node.can:
        return False
    has_a_site_job = not node.can <= set(Ability)
    return has_a_site_job or bool(fates_in(node))


def is_at_work(node: Node) -> bool:
    """Whether a node is an appliance that is on, so that it must not be opened."""
    return State.TURNED_ON in node.states and is_appliance(node)


class Affordances:
    """Tells a planner which actions a scene allows, and what they would cost.

    It reads the scene as it is at each call. A node of unknown place counts as being at hand, so
    that a plan can be tried out before the node is found.
    """

    def __init__(self, scene: Scene, given_up: FailedSkills = frozenset()) -> None:
        self.scene = scene
        self.travel = Travel(scene, {node_id for verb, node_id in given_up if verb == Verb.GOTO})
        self._given_up = given_up
        self._fitting: dict[Parameter, list[str]] = {}

    def for_copy(self, scene: Scene) -> "Affordances":
        """The affordances of a copy of the scene. What has been cached is shared."""
        twin = copy.copy(self)
        twin.scene = scene
        twin.travel = Travel(scene, self.travel.given_up)
        return twin

    # Getting to things

    def site(self, node_id: str) -> str:
        """Where the robot must stand to touch a node."""
        return self.scene.site(node_id) or self.scene.agent_at

    def lineage(self, node_id: str) -> list[str]:
        """The id of a node, followed by those of all that carries it."""
        return [node_id, *(node.id for node in self.scene.ancestors(node_id))]

    def trip(self, start: str, end: str) -> float:
        """The cost of going from where one node is to where another is."""
        return self.travel.cost(self.site(start), self.site(end))

    def reachable(self, node_id: str) -> bool:
        """Whether there is an allowed way to where a node is."""
        return math.isfinite(self.travel.metres(self.scene.agent_at, self.site(node_id)))

    def shut_doors(self, node_id: str, *, inside: bool) -> list[Node]:
        """The shut doors around a node, outermost first. To get `inside`, its own counts too."""
        doors = self.scene.closed_around(node_id)
        if inside and self.scene[node_id].closed:
            doors.append(self.scene[node_id])
        return doors

    def door_cost(self, action: Action) -> float:
        """The cost of the shut doors in the way of an action."""
        doors = self.shut_doors(action.args[-1], inside=action.verb is Verb.PUT_INSIDE)
        return sum(INTERRUPTION if is_at_work(door) else DOOR for door in doors)

    def fitting(self, parameter: Parameter) -> list[str]:
        """The nodes that a skill can take for one of its parameters."""
        if parameter not in self._fitting:
            self._fitting[parameter] = [node.id for node in self.scene.fitting(parameter)]
        return self._fitting[parameter]

    # What stands in the way

    def refusal(self, action: Action) -> Refusal | None:
        """The planner's own refusal of an action that has kept failing in this run."""
        if not self._given_up:
            return None
        skill = self.scene.domain.skills.get(action.verb)
        targets = action.args[-1:] if skill and skill.by_hand else action.args
        for node_id in targets:
            if (action.verb, node_id) in self._given_up:
                return Refusal(Cause.FAILED, f"{action} was given up.", node_id)
        return None

    def obstacle(self, action: Action) -> str | None:
        """Why no preparation could make an action possible: a rule, a lock or the lack of a way.

        It is taken for granted that the nodes have the abilities that the action needs.
        """
        scene, target = self.scene, action.args[-1]
        skill = scene.domain.skills.get(action.verb)
        must_reach = skill is None or skill.by_hand
        doors = self.shut_doors(target, inside=action.verb is Verb.PUT_INSIDE) if must_reach else []
        openings = [act(Verb.OPEN, door.id) for door in doors]
        for needed in (action, *openings):
            refusal = self.refusal(needed) or forbidden(scene, needed)
            if refusal and not self.is_about_a_stray(needed, refusal):
                return refusal.message
            if needed.verb is Verb.OPEN and State.LOCKED in scene[needed.args[0]].states:
                return f"{needed.args[0]} is locked."
        if not must_reach or self.reachable(target):
            return None
        drive = act(Verb.GOTO, self.site(target))
        if refusal := self.refusal(drive) or forbidden(scene, drive):
            return refusal.message
        return no_way_message(scene, self.site(target))

    def is_about_a_stray(self, action: Action, refusal: Refusal) -> bool:
        """Whether a rule only protects something in an action's load that could be taken out."""
        if refusal.cause is not Cause.FORBIDDEN or refusal.node is None:
            return False
        is_in_load = action.args[0] in self.lineage(refusal.node)[1:]
        if not is_in_load or self.scene[refusal.node].kind is not Kind.OBJECT:
            return False
        return not forbidden(self.scene, act(Verb.PICK_UP, refusal.node))

    def treatment_obstacle(self, treatment: Skill, item: str, appliance: str) -> str | None:
        """Why an appliance that can be started must still not be used on an item."""
        if (treatment.verb, item) in self._given_up:
            return f"{item} was given up."
        if treatment.by is Verb.TURN_ON and Verb.TURN_OFF in self.scene.unable:
            return f"I have no skill to {Verb.TURN_OFF}."
        return treatment_breach(self.scene, treatment.verb, self.scene[item], self.scene[appliance])

    # Putting things down

    def puts(self, item: str, target: str) -> Iterator[Action]:
        """The possible actions that put an item on, in or with a target, the usual one first."""
        node = self.scene[target]
        if node.kind is Kind.PERSON:
            verbs = [Verb.HAND_OVER]
        else:
            verbs = [PUT_VERB[each] for each in Relation if ABILITY_FOR[each] in node.can]
        if Ability.OPEN in node.can or Ability.WASH in node.can:
            verbs.reverse()  # Things go into a cupboard or a sink, rather than on top of it.
        for verb in verbs:
            put = act(verb, item, target)
            if not self.obstacle(put):
                yield put

    def best_put_down(
        self, item: str, near: str, allowed: Callable[[Action], bool] = lambda put: True
    ) -> Action:
        """The first of `put_downs` that is allowed. Raises `NoPlanError` if there is none."""
        for put in self.put_downs(item, near):
            if allowed(put):
                return put
        reason = self._rule_against_putting(item, allowed)
        raise NoPlanError(reason or f"There is nowhere suitable to put {item} down.")

    def _rule_against_putting(self, item: str, allowed: Callable[[Action], bool]) -> str | None:
        """The refusal by a rule of some put that would otherwise have been allowed."""
        scene = self.scene
        if not scene.rules:
            return None
        for asset, relation in product(scene.assets, Relation):
            if ABILITY_FOR[relation] in scene[asset].can:
                put = act(PUT_VERB[relation], item, asset)
                refusal = forbidden(scene, put)
                if refusal and allowed(put):
                    return refusal.message
        return None

    def put_downs(self, item: str, near: str) -> Iterator[Action]:
        """The actions that put an item down unharmed, the best first.

        Furniture in the room of `near` comes first, then other furniture, then other objects.
        A bin or a lit stove is never among them. An unlit stove or a sink is the last resort,
        since the map may be wrong that it is off.
        """

        def cost(carrier: Node) -> float:
            return self.trip(near, carrier.id) + self._clutter_cost(carrier)

        last_resorts: list[Node] = []
        for carriers in self._carrier_groups(item, self.scene[near].parent or near):
            for carrier in sorted(carriers, key=cost):
                if self._is_exposed(carrier):
                    last_resorts.append(carrier)
                else:
                    yield from self._harmless_puts(item, carrier)
        for carrier in last_resorts:
            yield from self._harmless_puts(item, carrier)

    def _is_exposed(self, carrier: Node) -> bool:
        """Whether a carrier is, or stands on, something with no door that heats or washes."""
        asset = self.scene.root(carrier.id)
        return bool(fates_in(asset)) and Ability.OPEN not in asset.can

    def _harmless_puts(self, item: str, carrier: Node) -> list[Action]:
        puts = sorted(self.puts(item, carrier.id), key=lambda put: put.verb is not Verb.PUT_ON)
        return [put for put in puts if not hazards(self.scene, put)]

    def _carrier_groups(self, item: str, place: str) -> Iterator[list[Node]]:
        """The furniture in a place, all other furniture, and the objects outside an item."""
        scene = self.scene
        yield scene.children(place)
        yield [scene[asset] for asset in scene.assets if scene[asset].parent != place]
        load = {item, *(node.id for node in scene.contents(item))}
        objects: list[Node] = []
        for asset in scene.assets:
            objects += [node for node in scene.contents(asset) if node.id not in load]
        yield objects

    def _clutter_cost(self, carrier: Node) -> float:
        """How much a thing that is left at a carrier would be out of place, in actions."""
        domain = self.scene.domain
        poor_surfaces: dict[str, float] = table("housekeeping")["poor_surfaces"]
        cost = max(poor_surfaces.get(kind, 0) for kind in domain.classes.kinds(carrier.cls))
        if domain.treatments_of(carrier.can):
            cost += ON_AN_APPLIANCE
        if Ability.OPEN in carrier.can:
            cost += ON_A_CUPBOARD
        if Ability.SUPPORT not in carrier.can:
            cost += OUT_OF_SIGHT
        return cost
