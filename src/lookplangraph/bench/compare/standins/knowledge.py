"""What a stand-in has been shown of the building, and what follows from it for its goal."""

import re
from dataclasses import replace

from lookplangraph.planners.goal import solve
from lookplangraph.scene.actions import Action
from lookplangraph.scene.formulas import logic
from lookplangraph.scene.formulas.lowering import lower
from lookplangraph.scene.goals import Fact, Goal, Predicate, matching, selectors, walk
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Ability, Kind, Node, Relation, State

_LINE = re.compile(r"^(place|asset|object|user|agent) ?([^\s{]*)(?: ?\{(.*)\})?$", re.MULTILINE)
_FIELD = re.compile(r"(\w+): (\[[^]]*\]|[^,]+)")


class Knowledge:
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
        self.nodes[node.id] = node
        self.first.setdefault(node.id, node)

    def lose(self, node_id: str) -> None:
        if node_id in self.nodes:
            self.add(replace(self.nodes[node_id], parent=None, relation=None))

    def read_instruction(self, prompt: str) -> None:
        self.instruction = prompt.partition("\nInstruction: ")[2].partition("\n")[0]

    def read_graph(self, text: str) -> list[str]:
        """Take in the lines that `graph_text` writes, and return the ids of their nodes."""
        shown = []
        for kind, name, body in _LINE.findall(text):
            fields = dict(_FIELD.findall(body))
            if kind == "agent":
                self.agent_at, self.holding = fields["at"], fields.get("holding")
            elif kind == "user":
                self.user_at = fields["at"]
            else:
                self.add(_node(name, Kind(kind), fields))
                shown.append(name)
        return shown

    def scene(self) -> Scene:
        """An object whose carrier was never shown has no known place."""
        nodes = (
            node if node.parent in self.nodes else replace(node, parent=None, relation=None)
            for node in self.nodes.values()
        )
        user_at = self.user_at if self.user_at in self.nodes else None
        return Scene(nodes, self.agent_at, holding=self.holding, user_at=user_at)

    def groups(self, scene: Scene) -> list[list[Node]]:
        """For each of the goal's names, the nodes that it could stand for."""
        return [matching(selector, scene) for selector in selectors(self.goal)]

    def has_every_name(self) -> bool:
        """Whether each of the goal's names was shown as it is, and the user if one is needed."""
        known = {name for node in self.nodes.values() for name in (node.id, node.cls)}
        facts = (part for part in walk(self.goal) if isinstance(part, Fact))
        lacks_user = self.user_at is not None and self.user_at not in self.nodes
        if lacks_user and any(fact.predicate is Predicate.DELIVERED for fact in facts):
            return False
        return all(known.intersection(selector.names) for selector in selectors(self.goal))

    def plan(self) -> list[Action] | None:
        return solve(self.scene(), self.goal)

    def can_stop_reading(self) -> bool:
        """Whether the rest of the map can no longer matter."""
        return not self.needs_all and self.has_every_name() and self.plan() is not None

    def likeliest(self, places: list[str]) -> str:
        """The place that shares most words with the instruction; of equals, the first."""
        said = {word for word in slug(self.instruction).split("_") if len(word) > 2}

        def shared(place: str) -> int:
            label = slug(" ".join([place, *self.nodes[place].attributes]))
            return len(said.intersection(label.split("_")))

        return max(places, key=shared)


def _needs_all(formula: logic.Formula) -> bool:
    optional = isinstance(formula, logic.Some) and formula.optional
    universal = isinstance(formula, logic.Every | logic.Pairs)
    return optional or universal or any(map(_needs_all, logic.inner(formula)))


def _node(name: str, kind: Kind, fields: dict[str, str]) -> Node:
    def listed(key: str) -> list[str]:
        return list(filter(None, fields.get(key, "").strip("[]").split(", ")))

    relation = next((relation for relation in Relation if relation in fields), None)
    return Node(
        name,
        kind,
        fields.get("class", class_of(name)),
        fields.get(relation or "place"),
        relation,
        frozenset(map(Ability, listed("can"))),
        frozenset(map(State, listed("states"))),
        tuple(listed("attributes")),
    )
