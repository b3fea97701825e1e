"""Writes a goal as a PDDL condition, with every name and amount spelt out on particular nodes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, permutations, product

from lookplangraph.planners.baselines.pddl.syntax import (
    FALSE,
    TRUE,
    all_of,
    at_least,
    negated,
    one_of,
    pddl_fact,
    state_predicate,
)
from lookplangraph.scene.formulas import logic
from lookplangraph.scene.goals import Predicate
from lookplangraph.scene.goals.facts import delivery_asset, is_true
from lookplangraph.scene.goals.judge import NOTHING, Binding
from lookplangraph.scene.goals.selection import Selection
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Kind, Relation, State


def spots_near(scene: Scene, target: str) -> list[str]:
    """List the places and assets at which the robot is near a place, asset, door or person."""
    node = scene[target]
    homes = set(node.between or [node.at or target])
    spots = (*scene.places, *scene.assets)
    return [spot for spot in spots if spot in homes or scene[spot].parent in homes]


class GoalWriter:
    """Writes formulas as conditions on the nodes of one scene.

    It also collects the `nodes` and `states` that those conditions mention, so that a problem can
    leave the rest of the scene out.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._ids = Selection(scene).ids
        self.nodes: set[str] = set()
        self.states: set[State] = set()
        self.stages: list[str] = []
        """The conditions that must have held at some time. The nth is known as `passed-n`."""
        self.displaces = False
        """Whether something may have to be put down at a place that the goal does not name."""

    def write(self, formula: logic.Formula, binding: Binding) -> str:
        """Write a formula, in which `binding` gives the node that each free variable stands for."""
        match formula:
            case logic.Literal(predicate, variables, positive):
                return self._literal(predicate, [binding[v] for v in variables], positive)
            case logic.Differ((a, b), positive):
                differ = binding[a] != binding[b] or binding[a] == NOTHING
                return TRUE if differ == positive else FALSE
            case logic.AllOf(parts):
                return all_of(self.write(part, binding) for part in parts)
            case logic.OneOf(parts):
                return one_of(self.write(part, binding) for part in parts)
            case logic.Once(body):
                self.stages.append(self.write(body, binding))
                return f"(passed-{len(self.stages)})"
            case logic.Some(count=count):
                return at_least(count, [case for _, case in self._cases(formula, binding)])
            case logic.Every(spare=spare):
                cases = [case for _, case in self._cases(formula, binding)]
                return at_least(len(cases) - spare, cases)
            case logic.Apart(roles):
                return one_of(self._assignments(roles, binding))
            case logic.Pairs():
                return one_of(self._matchings(formula, binding))

    def can_carry(self, target: str, item: str, relation: Relation | None) -> str:
        """Write that a target can take an item in this way, and is not itself carried by it."""
        scene = self._scene
        if relation is None or ABILITY_FOR[relation] not in scene[target].can:
            return FALSE
        if scene[target].kind is not Kind.OBJECT:
            return TRUE
        return self._rests(target, scene.assets, or_held=True, apart_from=item)

    def _cases(self, loop: logic.Some | logic.Every, binding: Binding) -> list[tuple[str, str]]:
        """Pair each node that a loop's variable could stand for with the body's condition on it."""
        nodes = list(self._ids(loop.selector))
        if isinstance(loop, logic.Some) and loop.optional:
            nodes += [NOTHING] * (loop.count - len(nodes))
        return [(node, self.write(loop.body, {**binding, loop.variable: node})) for node in nodes]

    def _assignments(self, roles: Sequence[logic.Some], binding: Binding) -> Iterator[str]:
        """Yield a condition for each way to fill some roles, false if a node would fill two."""
        choices = [combinations(self._cases(role, binding), role.count) for role in roles]
        for groups in product(*choices):
            cases = list(chain.from_iterable(groups))
            nodes = [node for node, _ in cases if node != NOTHING]
            if len(set(nodes)) == len(nodes):
                yield all_of(condition for _, condition in cases)
            else:
                yield FALSE

    def _matchings(self, pairs: logic.Pairs, binding: Binding) -> Iterator[str]:
        """Yield a condition for each way to give every node of the smaller group a partner."""
        if len(self._ids(pairs.selectors[0])) > len(self._ids(pairs.selectors[1])):
            pairs = replace(pairs, variables=pairs.variables[::-1], selectors=pairs.selectors[::-1])
        first, second = pairs.variables
        few, many = map(self._ids, pairs.selectors)
        conditions = {}
        for node, partner in product(few, many):
            bound = {**binding, first: node, second: partner}
            conditions[node, partner] = FALSE if node == partner else self.write(pairs.body, bound)
        for partners in permutations(many, len(few)):
            yield all_of(conditions[pair] for pair in zip(few, partners, strict=True))

    def _literal(self, predicate: Predicate | State, ids: Sequence[str], positive: bool) -> str:
        if NOTHING in ids:
            return FALSE if positive else TRUE
        scene, item = self._scene, ids[0]
        if predicate is Predicate.NEAR:
            return self._near(item, positive)
        if predicate is Predicate.DELIVERED:
            return self._delivered(item, positive)
        if isinstance(predicate, State):
            self.states.add(predicate)
            fact = self._atom(state_predicate(predicate), item)
        elif predicate is Predicate.HOLDING:
            fact = self._holding(item)
        elif scene[item].kind in (Kind.DOOR, Kind.PERSON):  # No action moves them.
            fact = TRUE if is_true(scene, predicate, *ids) else FALSE
        elif scene[ids[1]].kind is Kind.PERSON:
            fact = self._child(item, ids[1]) if predicate is Predicate.AT else FALSE
        elif scene[ids[1]].kind is Kind.PLACE:
            return self._in_place(item, ids[1], positive)
        else:
            relations = [each for each in Relation if predicate.value in (Predicate.AT, each)]
            fact = self._child(item, ids[1], relations)
        self.displaces |= not positive
        return fact if positive else negated(fact)

    def _atom(self, predicate: str, *ids: str) -> str:
        self.nodes.update(ids)
        return pddl_fact(predicate, *ids)

    def _holding(self, item: str) -> str:
        return self._atom("holding", item) if self._scene[item].kind is Kind.OBJECT else FALSE

    def _child(self, item: str, target: str, relations: Iterable[Relation] = Relation) -> str:
        """Write that an item rests directly on or in a target, or was given to that person."""
        node, carrier = self._scene[item], self._scene[target]
        if node.kind is not Kind.OBJECT or item == target:
            return FALSE
        if carrier.kind is Kind.PERSON:
            return self._atom("given", item, target)
        facts = []
        for relation in relations:
            is_there_now = (node.parent, node.relation) == (target, relation)
            if is_there_now or ABILITY_FOR[relation] in carrier.can:
                facts.append(self._atom(relation, item, target))
        return one_of(facts)

    def _rests(
        self,
        item: str,
        assets: Collection[str],
        *,
        or_held: bool = False,
        apart_from: str | None = None,
    ) -> str:
        """Write that an item is at one of the assets, directly or with what now carries it."""
        node = self._scene[item]
        if item == apart_from:
            return FALSE
        if node.kind is not Kind.OBJECT:
            return TRUE if item in assets else FALSE
        ways = [self._child(item, asset) for asset in assets]
        if or_held:
            ways.append(self._holding(item))
        if node.parent and self._scene[node.parent].kind is Kind.OBJECT:
            carrier = self._rests(node.parent, assets, or_held=or_held, apart_from=apart_from)
            ways.append(all_of([self._child(item, node.parent), carrier]))
        return one_of(ways)

    def _in_place(self, item: str, place: str, positive: bool) -> str:
        scene = self._scene
        if scene.site(item) is None or scene[item].kind is Kind.PLACE:
            return FALSE if positive else TRUE
        assets = [asset for asset in scene.assets if (scene[asset].parent == place) == positive]
        carriers = assets if positive else [*assets, *scene.people]
        return self._rests(item, carriers, or_held=not positive)

    def _near(self, target: str, positive: bool) -> str:
        scene = self._scene
        if scene[target].kind is Kind.OBJECT and scene.site(target) is not None:
            ways = [
                all_of([self._rests(target, [asset]), self._near(asset, positive)])
                for asset in (*scene.assets, *scene.people)
            ]
            return one_of([*ways, self._rests(target, [], or_held=positive)])
        near = spots_near(scene, target)
        spots = [spot for spot in (*scene.places, *scene.assets) if (spot in near) == positive]
        return one_of(self._atom("agent-at", spot) for spot in spots)

    def _delivered(self, item: str, positive: bool) -> str:
        scene = self._scene
        if taker := scene.user or delivery_asset(scene):
            return self._literal(Predicate.AT, [item, taker], positive)
        held = self._literal(Predicate.HOLDING, [item], positive)
        place = scene.user_at and scene.place_of(scene.user_at)
        if not place:
            return held
        if positive:
            return all_of([held, self._near(place, True)])
        parent = scene[item].parent
        unmoved = self._child(item, parent) if parent else FALSE
        return all_of([held, one_of([unmoved, self._in_place(item, place, False)])])
