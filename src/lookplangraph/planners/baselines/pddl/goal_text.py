"""Spells a goal out as a PDDL condition on particular nodes."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, permutations, product

from lookplangraph.errors import InputError
from lookplangraph.planners.baselines.pddl.domain_text import is_in, pddl_name
from lookplangraph.scene.formulas import logic
from lookplangraph.scene.goals import Predicate
from lookplangraph.scene.goals.facts import delivery_asset, is_true
from lookplangraph.scene.goals.judge import NOTHING, Binding
from lookplangraph.scene.goals.selection import Selection
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Kind, Relation, State

TRUE, FALSE = "(and)", "(or)"
MAX_LENGTH = 5_000_000
"""The longest condition, in characters."""


def all_of(parts: Iterable[str]) -> str:
    return _join("and", parts, neutral=TRUE, decisive=FALSE)


def one_of(parts: Iterable[str]) -> str:
    return _join("or", parts, neutral=FALSE, decisive=TRUE)


def _join(word: str, parts: Iterable[str], neutral: str, decisive: str) -> str:
    kept: dict[str, None] = {}
    length = 0
    for part in parts:
        length += len(part)
        if length > MAX_LENGTH:
            raise InputError("The goal has too many combinations of nodes to write as PDDL.")
        if part == decisive:
            return decisive
        if part != neutral:
            kept[part] = None
    return next(iter(kept), neutral) if len(kept) < 2 else f"({word} {' '.join(kept)})"


def _at_least(count: int, parts: Sequence[str]) -> str:
    possible = [part for part in parts if part != FALSE]
    return one_of(map(all_of, combinations(possible, max(count, 0))))


def _negated(condition: str) -> str:
    return {TRUE: FALSE, FALSE: TRUE}.get(condition, f"(not {condition})")


def spots_near(scene: Scene, target: str) -> list[str]:
    """Where the agent is near a place, an asset, a door or a person."""
    node = scene[target]
    homes = set(node.between or [node.at or target])
    return [s for s in (*scene.places, *scene.assets) if homes & {s, scene[s].parent}]


class Grounder:
    """Grounds formulas in one scene, and notes what their conditions speak of."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._ids = Selection(scene).ids
        self.nodes: set[str] = set()
        self.states: set[State] = set()
        self.stages: list[str] = []
        """The conditions that must have held at some time. The nth is known as `passed-n`."""
        self.displaces = False
        """Whether something may have to be put down at a place that the goal does not name."""

    def ground(self, formula: logic.Formula, binding: Binding) -> str:
        match formula:
            case logic.Literal(predicate, variables, positive):
                return self._literal(predicate, [binding[v] for v in variables], positive)
            case logic.Differ((a, b), positive):
                differ = binding[a] != binding[b] or binding[a] == NOTHING
                return TRUE if differ == positive else FALSE
            case logic.AllOf(parts):
                return all_of(self.ground(part, binding) for part in parts)
            case logic.OneOf(parts):
                return one_of(self.ground(part, binding) for part in parts)
            case logic.Once(body):
                self.stages.append(self.ground(body, binding))
                return f"(passed-{len(self.stages)})"
            case logic.Some(count=count):
                return _at_least(count, [case for _, case in self._cases(formula, binding)])
            case logic.Every(spare=spare):
                cases = [case for _, case in self._cases(formula, binding)]
                return _at_least(len(cases) - spare, cases)
            case logic.Apart(roles):
                return one_of(self._castings(roles, binding))
            case logic.Pairs():
                return one_of(self._matchings(formula, binding))

    def can_carry(self, target: str, item: str, relation: Relation | None) -> str:
        """That the target can take the item in this way, and is not itself carried by it."""
        scene = self._scene
        if relation is None or ABILITY_FOR[relation] not in scene[target].can:
            return FALSE
        if scene[target].kind is not Kind.OBJECT:
            return TRUE
        return self._rests(target, scene.assets, or_held=True, apart_from=item)

    def _cases(self, loop: logic.Some | logic.Every, binding: Binding) -> list[tuple[str, str]]:
        nodes = list(self._ids(loop.selector))
        if isinstance(loop, logic.Some) and loop.optional:
            nodes += [NOTHING] * (loop.count - len(nodes))
        return [(n, self.ground(loop.body, {**binding, loop.variable: n})) for n in nodes]

    def _castings(self, roles: Sequence[logic.Some], binding: Binding) -> Iterator[str]:
        for groups in product(*(combinations(self._cases(r, binding), r.count) for r in roles)):
            cast = [node for group in groups for node, _ in group if node != NOTHING]
            apart = len(set(cast)) == len(cast)
            yield all_of(case for group in groups for _, case in group) if apart else FALSE

    def _matchings(self, pairs: logic.Pairs, binding: Binding) -> Iterator[str]:
        if len(self._ids(pairs.selectors[0])) > len(self._ids(pairs.selectors[1])):
            pairs = replace(pairs, variables=pairs.variables[::-1], selectors=pairs.selectors[::-1])
        (first, second), (few, many) = pairs.variables, map(self._ids, pairs.selectors)
        cases: Mapping[tuple[str, str], str] = {
            (a, b): FALSE if a == b else self.ground(pairs.body, {**binding, first: a, second: b})
            for a, b in product(few, many)
        }
        for partners in permutations(many, len(few)):
            yield all_of(cases[pair] for pair in zip(few, partners, strict=True))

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
            fact = self._atom(is_in(predicate), item)
        elif predicate is Predicate.HOLDING:
            fact = self._holding(item)
        elif scene[item].kind in (Kind.DOOR, Kind.PERSON):  # No action moves them.
            fact = TRUE if is_true(scene, predicate, *ids) else FALSE
        elif scene[ids[1]].kind is Kind.PERSON:
            fact = self._child(item, ids[1]) if predicate is Predicate.AT else FALSE
        elif scene[ids[1]].kind is Kind.PLACE:
            return self._in_place(item, ids[1], positive)
        else:
            relations = [r for r in Relation if predicate.value in (Predicate.AT, r)]
            fact = self._child(item, ids[1], relations)
        self.displaces |= not positive
        return fact if positive else _negated(fact)

    def _atom(self, predicate: str, *ids: str) -> str:
        self.nodes.update(ids)
        return f"({predicate} {' '.join(map(pddl_name, ids))})"

    def _holding(self, item: str) -> str:
        return self._atom("holding", item) if self._scene[item].kind is Kind.OBJECT else FALSE

    def _child(self, item: str, target: str, relations: Iterable[Relation] = Relation) -> str:
        node, can = self._scene[item], self._scene[target].can
        if node.kind is not Kind.OBJECT or item == target:
            return FALSE
        if self._scene[target].kind is Kind.PERSON:
            return self._atom("given", item, target)
        return one_of(
            self._atom(relation, item, target)
            for relation in relations
            if ABILITY_FOR[relation] in can or (node.parent, node.relation) == (target, relation)
        )

    def _rests(
        self,
        item: str,
        assets: Collection[str],
        *,
        or_held: bool = False,
        apart_from: str | None = None,
    ) -> str:
        """The item is on one of the assets: directly, or still with the objects that carry it."""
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
        matching = (s for s in (*scene.places, *scene.assets) if (s in near) == positive)
        return one_of(self._atom("agent-at", spot) for spot in matching)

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
