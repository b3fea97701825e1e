"""The graph world: it holds the truth, and reveals only what the robot would come across."""

import re
from dataclasses import replace
from itertools import pairwise

from lookplangraph.environments.base import Execution, Pictures
from lookplangraph.environments.binding import Binder
from lookplangraph.memory.from_actions import DriveFailure
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.floor import way
from lookplangraph.scene.goals import Predicate
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.likeness import sightings_at
from lookplangraph.scene.node import Kind, Node, Relation, State, with_resting_states
from lookplangraph.scene.observation import Observation
from lookplangraph.scene.simulator import Cause, Refusal, SceneHistory, check, malformed
from lookplangraph.scene.survey import Survey

_DOOR_STATES = frozenset({State.OPEN, State.CLOSED})


class GraphWorld:
    """A true scene that obeys the simulator's rules and is seen with perfect vision."""

    sees_people = True
    """Whether a survey tells who is in a room. A world that is seen by camera does not."""
    is_scored_as_left = False
    """A benchmark sets this, so that nothing is put right after the planner has stopped."""

    def __init__(self, truth: Scene) -> None:
        self.scene = truth.copy()
        self.scene.origins.clear()
        self.history = SceneHistory(self.scene)
        """The true scene at the start and after each change, for the validator."""
        self.travel = 0.0
        self.trail = [self.scene.here]
        """Each place that the robot has been in, in order, be it only in passing."""
        self._binder = Binder(self.scene)

    def execute(self, action: Action, belief: Scene) -> Execution:
        """Do an action to the true scene, or say why it cannot be done."""
        if action.verb is Verb.GOTO:
            return self._drive(action, belief)
        skill = self.scene.domain.skills.get(action.verb)
        by_hand = skill is None or skill.by_hand
        found = {n: self._binder.bind(belief[n], belief, by_hand=by_hand) for n in action.nodes}
        bound = {name: real for name, real in found.items() if real}
        real = Action(action.verb, tuple(bound.get(name, name) for name in action.args))
        asked = tuple(self.scene[bound[n]].name if n in bound else n for n in action.args)
        refusal = self._refuse_unbound(action, bound, belief)
        refusal = refusal or self._in_agent_ids(check(self.scene, real), action, bound)
        if refusal is None:
            self._binder.keep(bound)
            if action.verb.manipulates:
                self.history.apply(real)
        surveyed = refusal or action.verb is Verb.DISCOVER
        surveys = (self._survey(self.scene.here, belief),) if surveyed else ()
        return Execution(Action(action.verb, asked), refusal, surveys)

    def look(self, asset: Node) -> Observation | Pictures:
        """All that truly shows at an asset."""
        return self._perfect_look(asset.id)

    def _perfect_look(self, node_id: str) -> Observation:
        states = self.scene[node_id].states
        return Observation(sightings_at(self.scene, node_id), states, exact=True)

    def _drive(self, action: Action, belief: Scene) -> Execution:
        """Follow the route that the agent's own map gives, as far as the building allows."""
        scene, target = self.scene, action.args[0]
        asked = act(Verb.GOTO, scene[target].name if target in scene else target)
        is_known = scene.agent_at in belief and belief.place_of(scene.agent_at) == scene.here
        start = scene.agent_at if is_known else scene.here
        route = belief.route(start, target) if start in belief else None
        if (refusal := malformed(belief, action)) or route is None:
            lost = Refusal(Cause.NO_PATH, f"There is no way to {target}.", target)
            return Execution(asked, refusal or check(belief, action) or lost)
        passed = [scene.here]
        for near, far in pairwise(route.places):
            if refusal := self._obstacle(near, far, at=near if passed[1:] else start):
                break
            passed.append(far)
        at = passed[-1] if passed[1:] else start
        if refusal is None and not (target in scene and self._stands_in(target, passed[-1])):
            refusal = DriveFailure(Cause.ABSENT, f"{target} is not in {passed[-1]}.", target, at=at)
        if refusal is None or passed[1:]:
            self._move(passed, at if refusal else target)
        return Execution(asked, refusal, tuple(self._survey(place, belief) for place in passed))

    def _stands_in(self, spot: str, place: str) -> bool:
        return place in (spot, self.scene[spot].parent)

    def _obstacle(self, near: str, far: str, at: str) -> DriveFailure | None:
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
        middles = passed if passed[1:] else ()
        self.travel += scene.floor.length(scene[scene.agent_at], middles, scene[end])
        self.trail += passed[1:]
        self.history.apply(act(Verb.GOTO, end))

    def _survey(self, place: str, belief: Scene) -> Survey:
        scene = self.scene
        doors = scene.doors_at(place)
        same_ways = scene.floor is belief.floor or not (
            scene.floor.connections or belief.floor.connections or belief.floor.blocked
        )
        survey = Survey(
            place,
            assets=tuple(a if a.id in belief else _at_rest(a) for a in scene.children(place)),
            doors=tuple(replace(door, states=door.states & _DOOR_STATES) for door in doors),
            ways=None if same_ways else tuple(scene.floor.neighbours(place)),
        )
        if not self.sees_people:
            return survey
        people = [scene[person] for person in scene.people if scene.place_of(person) == place]
        looks = {person.id: self._perfect_look(person.id) for person in people}
        return replace(survey, people=tuple(people), looks=looks, states=scene[place].states)

    def _refuse_unbound(
        self, action: Action, bound: dict[str, str], belief: Scene
    ) -> Refusal | None:
        """Refusals whose words must not depend on anything that is out of sight."""
        scene, skill = self.scene, self.scene.domain.skills.get(action.verb)
        if action.verb is Verb.PICK_UP and scene.holding:
            return Refusal(Cause.HAND_FULL, "The hand is not empty.", belief.holding)
        for need in skill.bind(skill.required, action.args) if skill else ():
            item = need.names[0]
            must_hold = need.predicate is Predicate.HOLDING and need.positive
            if must_hold and not (item == belief.holding and scene.holding):
                return Refusal(Cause.NOT_HELD, f"{item} is not held.", item)
        name = next((name for name in action.nodes if name not in bound), None)
        if name is None:
            return self._elsewhere(action, belief)
        if belief[name].kind is not Kind.OBJECT:
            return _absent(name, belief)
        chain = [belief[name], *belief.ancestors(name)]
        for carried, container in pairwise(chain):
            is_inside = carried.relation is Relation.INSIDE
            real = self._binder.bind(container, belief) if is_inside else None
            if real and scene.in_reach(real) and scene[real].closed:
                return Refusal(Cause.CLOSED, f"{container.id} is closed.", container.id)
        return Refusal(Cause.ABSENT, f"{name} is not within reach at {belief.agent_at}.", name)

    def _elsewhere(self, action: Action, belief: Scene) -> Refusal | None:
        """A person who is not where the agent thinks is absent. Where they are is not told."""
        for name in action.nodes:
            if belief[name].kind is Kind.PERSON and self.scene.site(name) != belief.site(name):
                is_met = self.scene.site(name) == self.scene.agent_at
                return None if is_met else _absent(name, belief)
        return None

    def _in_agent_ids(
        self, refusal: Refusal | None, action: Action, bound: dict[str, str]
    ) -> Refusal | None:
        if refusal is None:
            return None
        believed = {real: name for name, real in bound.items()}
        message = re.sub(r"\w+", lambda word: believed.get(word[0], word[0]), refusal.message)
        need = refusal.need
        if need:
            need = need._replace(names=tuple(believed[name] for name in need.names))
        if refusal.cause is Cause.AWAY and refusal.node not in believed:
            far = need.names[0] if need else action.nodes[-1]
            message = f"{far} is out of reach."
        return Refusal(refusal.cause, message, believed.get(refusal.node or ""), need)


def _absent(name: str, belief: Scene) -> Refusal:
    return Refusal(Cause.ABSENT, f"{name} is not at {belief.site(name) or belief.agent_at}.", name)


def _at_rest(asset: Node) -> Node:
    """Furniture as it seems from across the room."""
    return replace(asset, states=with_resting_states(asset.can, frozenset()))
