"""What a stand-in remembers of the building, and how it decides what to do next."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from lookplangraph.planners.goal import solve
from lookplangraph.planners.repair import repair
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.formulas import logic
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.goals import (
    Goal,
    Predicate,
    facts_of,
    matching,
    selectors,
    share_met,
)
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, words_in
from lookplangraph.scene.node import Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator import Refusal, apply

_LINE = re.compile(r"^(place|asset|object|user|agent) ?([^\s{]*)(?: ?\{(.*)\})?$", re.MULTILINE)
_FIELD = re.compile(r"(\w+): (\[[^]]*\]|[^,]+)")


class StandInMemory:
    """Holds every node that a stand-in's prompts have shown, and plans for its goal on them."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.needs_all = _needs_all(lower(goal))
        """Whether a node that was not shown could change what the goal asks."""
        self.nodes: dict[str, Node] = {}
        self.first: dict[str, Node] = {}
        """Each node as it was first shown."""
        self.agent_at = ""
        self.holding: str | None = None
        self.user_at: str | None = None
        self.instruction = ""

    def add(self, node: Node) -> None:
        """Remember a node, in place of what was known of it before."""
        self.nodes[node.id] = node
        self.first.setdefault(node.id, node)

    def lose(self, node_id: str) -> None:
        """Forget where a node is, because it was not where it was expected."""
        if node_id in self.nodes:
            self.add(replace(self.nodes[node_id], parent=None, relation=None))

    def read_instruction(self, prompt: str) -> None:
        """Take the instruction from a prompt."""
        self.instruction = prompt.partition("\nInstruction: ")[2].partition("\n")[0]

    def read_graph(self, text: str) -> list[str]:
        """Take in the lines that `graph_text` writes, and return the ids of their nodes."""
        shown = []
        for kind, name, body in _LINE.findall(text):
            fields = {key: _value(text) for key, text in _FIELD.findall(body)}
            if kind == "agent":
                self.agent_at, self.holding = fields["at"], fields.get("holding")
            elif kind == "user":
                self.user_at = fields["at"]
            else:
                self.add(node_from(name, Kind(kind), fields))
                shown.append(name)
        return shown

    def scene(self) -> Scene:
        """Make a scene of what is known. An object whose carrier was never shown has no place."""
        nodes = (
            node if node.parent in self.nodes else replace(node, parent=None, relation=None)
            for node in self.nodes.values()
        )
        user_at = self.user_at if self.user_at in self.nodes else None
        return Scene(nodes, self.agent_at, holding=self.holding, user_at=user_at)

    def candidates(self, scene: Scene) -> list[list[Node]]:
        """For each of the goal's names, list the nodes that it could stand for."""
        return [matching(selector, scene) for selector in selectors(self.goal)]

    def has_every_name(self) -> bool:
        """Whether each of the goal's names was shown as it is, and the user if one is needed."""
        known = {name for node in self.nodes.values() for name in (node.id, node.cls)}
        facts = facts_of(self.goal)
        lacks_user = self.user_at is not None and self.user_at not in self.nodes
        if lacks_user and any(fact.predicate is Predicate.DELIVERED for fact in facts):
            return False
        return all(known.intersection(selector.names) for selector in selectors(self.goal))

    def plan(self) -> list[Action] | None:
        """Plan for the goal on what is known, or return `None` if that is not enough."""
        return solve(self.scene(), self.goal)

    def can_stop_reading(self) -> bool:
        """Whether enough of the map has been shown that the rest can no longer matter."""
        return not self.needs_all and self.has_every_name() and self.plan() is not None

    def likeliest(self, places: list[str]) -> str:
        """Pick the first of the places that share the most words with the instruction."""
        said = {word for word in words_in([self.instruction]) if len(word) > 2}

        def shared(place: str) -> int:
            return len(said & words_in([place, *self.nodes[place].attributes]))

        return max(places, key=shared)


def _needs_all(formula: logic.Formula) -> bool:
    """Whether a formula speaks of all things of some kind, so that an unseen one could matter."""
    optional = isinstance(formula, logic.Some) and formula.optional
    universal = isinstance(formula, logic.Every | logic.Pairs)
    return optional or universal or any(map(_needs_all, logic.inner(formula)))


def _value(text: str) -> Any:
    """The value of a field in a node's line: a word, or a list of them."""
    return list(filter(None, text.strip("[]").split(", "))) if text.startswith("[") else text


def node_from(name: str, kind: Kind, fields: Mapping[str, Any]) -> Node:
    """Make a node of the fields that a prompt shows, in a line of the graph or in JSON."""
    relation = next((relation for relation in Relation if relation in fields), None)
    return Node(
        name,
        kind,
        fields.get("class", class_of(name)),
        fields.get(relation or "place"),
        relation,
        frozenset(map(Ability, fields.get("can", ()))),
        frozenset(map(State, fields.get("states", ()))),
        tuple(fields.get("attributes", ())),
    )


class ExploringStandIn:
    """The base of the stand-ins for methods that can look.

    It trusts the map until that fails, and then searches everywhere, the nearest place first.
    """

    def __init__(self, goal: Goal) -> None:
        self.known = StandInMemory(goal)
        self.agenda: list[Action] = []
        """The actions decided on and not yet taken."""
        self.seen: set[str] = set()
        self.searched: set[str] = set()
        """The carriers that it has looked into."""
        self.map_is_wrong = False
        self._no_plan_for: tuple[list[Node], int] | None = None
        """The goal's objects and the scene's size when planning last failed, to avoid a repeat."""

    def think(self) -> None:
        """Fill an empty agenda with a plan or a search, unless nothing is left to try."""
        if self.agenda:
            return
        known, scene = self.known, self.known.scene()
        groups = []  # For each of the goal's names, the objects that it could stand for.
        for nodes in known.candidates(scene):
            groups.append([node for node in nodes if node.kind is Kind.OBJECT])
        wanted = list(chain.from_iterable(groups))
        lacks_a_name = not known.has_every_name()
        if lacks_a_name or any(scene.site(node.id) is None for node in wanted):
            self.map_is_wrong = True

        carrier = self._next_to_search(scene)
        may_have_missed_one = lacks_a_name or (self.map_is_wrong and known.needs_all)
        plan = None
        if not (carrier and may_have_missed_one) and (wanted, len(scene)) != self._no_plan_for:
            plan = known.plan()
            self._no_plan_for = (wanted, len(scene)) if plan is None else None
        if plan:
            carrier = None
        elif plan is not None:  # The goal seems to hold already, but perhaps only on the map.
            carrier = self._taken_on_trust(scene, groups)

        is_searching_here = carrier and scene.site(carrier) == scene.agent_at
        if not is_searching_here:
            self.agenda = self._shut_a_door(scene)
        if self.agenda:
            return
        if carrier:
            self.agenda = self._look_into(scene, carrier)
        elif plan is not None:
            self.agenda = plan or [act(Verb.DONE)]

    def _next_to_search(self, scene: Scene) -> str | None:
        here = scene.place_of(scene.agent_at)
        carriers = []
        for node in scene:
            if node.id in self.searched or not node.can_carry:
                continue
            needs_its_own_look = node.kind is Kind.ASSET or node.closed
            if needs_its_own_look and scene.root(node.id).kind is Kind.ASSET:
                carriers.append(node.id)

        def distance(carrier: str) -> tuple[bool, bool]:
            return scene.site(carrier) != scene.agent_at, scene.place_of(carrier) != here

        return min(carriers, key=distance, default=None)

    def _taken_on_trust(self, scene: Scene, candidates: list[list[Node]]) -> str | None:
        """Find a carrier at which only the map says that part of the goal holds."""
        for group in candidates:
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
        """Plan to shut the innermost thing that it opened and the goal does not want open."""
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
