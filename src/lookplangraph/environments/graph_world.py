"""The graph world: it holds the truth, and reveals only what the robot would come across."""

import re
from dataclasses import replace
from itertools import pairwise

from lookplangraph.environments.base import Execution, Pictures
from lookplangraph.environments.id_resolver import IdResolver
from lookplangraph.memory.from_actions import DriveFailure
from lookplangraph.memory.from_surveys import Survey
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.floor import way
from lookplangraph.scene.goals import Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.likeness import sightings_at
from lookplangraph.scene.node import Kind, Node, Relation, State, with_resting_states
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.simulator import Cause, Refusal, SceneHistory, check, malformed

_DOOR_STATES = frozenset({State.OPEN, State.CLOSED})


class GraphWorld:
    """A true scene that obeys the simulator's rules and is seen with perfect vision."""

    sees_people = True
    """Whether a survey tells who is in a room. A world that is seen by camera does not."""
    is_scored_as_left = False
    """A benchmark sets this, so that nothing is put right after the planner has stopped."""

    def __init__(self, truth: Scene) -> None:
        self.scene = truth.copy()
        """The true scene, as it is now."""
        self.scene.origins.clear()
        self.history = SceneHistory(self.scene)
        """The true scene at the start and after each change, for the validator."""
        self.travel = 0.0
        """How far the robot has driven, in metres."""
        self.trail = [self.scene.here]
        """Each place that the robot has been in, in order, be it only in passing."""
        self._resolver = IdResolver(self.scene)

    def execute(self, action: Action, belief: Scene) -> Execution:
        """Do an action to the true scene, or say why it cannot be done."""
        if action.verb is Verb.GOTO:
            return self._drive(action, belief)
        true_ids = self._resolve(action, belief)
        true_action = Action(action.verb, tuple(true_ids.get(arg, arg) for arg in action.args))
        names = {arg: self.scene[true_id].name for arg, true_id in true_ids.items()}
        recorded = Action(action.verb, tuple(names.get(arg, arg) for arg in action.args))
        refusal = self._refuse_hand(action, belief) or self._refuse_absent(action, true_ids, belief)
        if refusal is None and (true_refusal := check(self.scene, true_action)):
            refusal = _in_agent_ids(true_refusal, action, true_ids)
        if refusal is None:
            self._resolver.remember(true_ids)
            if action.verb.manipulates:
                self.history.apply(true_action)
        if refusal or action.verb is Verb.DISCOVER:  # The robot takes in the room as it stops.
            return Execution(recorded, refusal, (self._survey(self.scene.here, belief),))
        return Execution(recorded)

    def look(self, asset: Node) -> Observation | Pictures:
        """Return all that truly shows at an asset."""
        return self._perfect_look(asset.id)

    def _perfect_look(self, node_id: str) -> Observation:
        states = self.scene[node_id].states
        return Observation(sightings_at(self.scene, node_id), states, exact=True)

    def _resolve(self, action: Action, belief: Scene) -> dict[str, str]:
        """Find the true id of each of an action's nodes. One that nothing fits is left out."""
        skill = self.scene.domain.skills.get(action.verb)
        by_hand = skill is None or skill.by_hand
        true_ids = {}
        for node_id in action.nodes:
            if true_id := self._resolver.resolve(belief[node_id], belief, by_hand=by_hand):
                true_ids[node_id] = true_id
        return true_ids

    # Driving

    def _drive(self, action: Action, belief: Scene) -> Execution:
        """Follow the route that the agent's own map gives, as far as the building allows."""
        scene, target = self.scene, action.args[0]
        recorded = act(Verb.GOTO, scene[target].name if target in scene else target)
        if refusal := malformed(belief, action):
            return Execution(recorded, refusal)
        knows_its_spot = scene.agent_at in belief and belief.place_of(scene.agent_at) == scene.here
        at = scene.agent_at if knows_its_spot else scene.here
        route = belief.route(at, target) if at in belief else None
        if route is None:
            no_way = Refusal(Cause.NO_PATH, f"There is no way to {target}.", target)
            return Execution(recorded, check(belief, action) or no_way)
        passed = [scene.here]
        for near, far in pairwise(route.places):
            if refusal := self._obstacle(near, far, at):
                break
            passed.append(far)
            at = far
        if refusal is None and not self._is_in_place(target, passed[-1]):
            refusal = DriveFailure(Cause.ABSENT, f"{target} is not in {passed[-1]}.", target, at=at)
        if refusal is None:
            self._move(passed, target)
        elif len(passed) > 1:
            self._move(passed, at)
        return Execution(recorded, refusal, tuple(self._survey(place, belief) for place in passed))

    def _is_in_place(self, target: str, place: str) -> bool:
        """Whether a drive's target truly is a place, or stands in it."""
        return target in self.scene and place in (target, self.scene[target].parent)

    def _obstacle(self, near: str, far: str, at: str) -> DriveFailure | None:
        """Say what keeps a robot that is `at` some spot from going from one place to the next."""
        scene = self.scene
        if not scene.floor.connects(near, far):
            message = f"The way from {near} to {far} is blocked."
            return DriveFailure(Cause.NO_PATH, message, at=at, blocked=(near, far))
        if way(near, far) in scene.doorways().shut:
            door = scene.doors_between(near, far)[0].id
            return DriveFailure(Cause.CLOSED, f"{door} is closed.", door, at=at)
        return None

    def _move(self, passed: list[str], end: str) -> None:
        scene = self.scene
        by_way_of = passed if len(passed) > 1 else ()
        self.travel += scene.floor.length(scene[scene.agent_at], by_way_of, scene[end])
        self.trail += passed[1:]
        self.history.apply(act(Verb.GOTO, end))

    def _survey(self, place: str, belief: Scene) -> Survey:
        """Collect what the robot would notice of a place without a close look at anything."""
        scene = self.scene
        assets = []
        for asset in scene.children(place):
            assets.append(asset if asset.id in belief else _at_rest(asset))
        doors = [replace(door, states=door.states & _DOOR_STATES) for door in scene.doors_at(place)]
        has_ways = scene.floor.connections or belief.floor.connections or belief.floor.blocked
        ways = None
        if has_ways and scene.floor is not belief.floor:
            ways = tuple(scene.floor.neighbours(place))
        survey = Survey(place, assets=tuple(assets), doors=tuple(doors), ways=ways)
        if not self.sees_people:
            return survey
        people = [scene[person] for person in scene.people if scene.place_of(person) == place]
        looks = {person.id: self._perfect_look(person.id) for person in people}
        return replace(survey, people=tuple(people), looks=looks, states=scene[place].states)

    # Refusals that the simulator would word in a way that gives away what is out of sight

    def _refuse_hand(self, action: Action, belief: Scene) -> Refusal | None:
        """Refuse an action that needs an empty hand, or a thing in the hand, and lacks it."""
        scene, skill = self.scene, self.scene.domain.skills.get(action.verb)
        if action.verb is Verb.PICK_UP and scene.holding:
            return Refusal(Cause.HAND_FULL, "The hand is not empty.", belief.holding)
        if skill is None:
            return None
        for need in skill.bind(skill.required, action.args):
            item = need.names[0]
            must_hold = need.predicate is Predicate.HOLDING and need.positive
            if must_hold and not (item == belief.holding and scene.holding):
                return Refusal(Cause.NOT_HELD, f"{item} is not held.", item)
        return None

    def _refuse_absent(
        self, action: Action, true_ids: dict[str, str], belief: Scene
    ) -> Refusal | None:
        """Refuse an action on something that is not where the agent believes."""
        for node_id in action.nodes:
            if node_id not in true_ids:
                return self._why_not_found(belief[node_id], belief)
        for node_id in action.nodes:
            if belief[node_id].kind is not Kind.PERSON:
                continue
            true_site = self.scene.site(node_id)
            if true_site != belief.site(node_id):
                is_met_anyway = true_site == self.scene.agent_at
                return None if is_met_anyway else _absent(node_id, belief)
        return None

    def _why_not_found(self, node: Node, belief: Scene) -> Refusal:
        """Blame a shut door that the agent took to be open, or else say that a node is absent."""
        if node.kind is not Kind.OBJECT:
            return _absent(node.id, belief)
        for inner, container in pairwise([node, *belief.ancestors(node.id)]):
            if inner.relation is not Relation.INSIDE:
                continue
            true_id = self._resolver.resolve(container, belief)
            if true_id and self.scene.in_reach(true_id) and self.scene[true_id].closed:
                return Refusal(Cause.CLOSED, f"{container.id} is closed.", container.id)
        message = f"{node.id} is not within reach at {belief.agent_at}."
        return Refusal(Cause.ABSENT, message, node.id)


def _in_agent_ids(refusal: Refusal, action: Action, true_ids: dict[str, str]) -> Refusal:
    """Translate the simulator's refusal from true ids into the agent's own."""
    agent_ids = {true_id: node_id for node_id, true_id in true_ids.items()}
    message = re.sub(r"\w+", lambda word: agent_ids.get(word[0], word[0]), refusal.message)
    need = refusal.need
    if need:
        need = need._replace(names=tuple(agent_ids[name] for name in need.names))
    if refusal.cause is Cause.AWAY and refusal.node not in agent_ids:
        far = need.names[0] if need else action.nodes[-1]  # The message named where it truly is.
        message = f"{far} is out of reach."
    return Refusal(refusal.cause, message, agent_ids.get(refusal.node or ""), need)


def _absent(name: str, belief: Scene) -> Refusal:
    return Refusal(Cause.ABSENT, f"{name} is not at {belief.site(name) or belief.agent_at}.", name)


def _at_rest(asset: Node) -> Node:
    """Show new furniture as shut and switched off, since its states do not show from afar."""
    return replace(asset, states=with_resting_states(asset.can, frozenset()))
