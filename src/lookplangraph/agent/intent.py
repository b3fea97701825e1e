"""What a task asks for outright, as against what a planner does as a means to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from lookplangraph.memory import Memory
from lookplangraph.scene.formulas.tree import PLACEMENTS
from lookplangraph.scene.goals import (
    And,
    Fact,
    Goal,
    Not,
    Predicate,
    Selector,
    Term,
    Then,
    Was,
    walk,
)
from lookplangraph.scene.goals.selection import Selection, matching
from lookplangraph.scene.hazards import STATE_AFTER, Hazard, fates_in, ruins
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Node, State
from lookplangraph.scene.skills import Parameter

_ORDERS = {
    State.TURNED_ON: r"(?:(?:turn|switch|put)_on|start|run)_{0}|(?:turn|switch|put|leave)_{0}_on",
    State.OPEN: r"open_{0}|leave_{0}_open",
}
"""How a request to leave something on or open is worded, as a pattern over a slug."""


@dataclass
class Intent:
    """Reads the goal. For a planner that has none, it falls back on the instruction's words."""

    memory: Memory
    instruction: str = ""
    goal: Goal | None = None
    """As given, or as the planner last understood it."""
    is_given: bool = False
    """Whether the user wrote the goal. A harmful act that such a goal names is obeyed."""
    _latest: tuple[int, Selection] | None = field(default=None, init=False)

    def wants_left(self, node: Node, state: State) -> bool:
        """Whether the task's last word on a node is that it shall have a state, with no limit."""
        if self.goal is None:
            return self._orders(node, state)
        is_wanted = False
        for fact, is_positive in _facts(self.goal):
            if fact.predicate in (state, state.opposite) and self._meant(fact.terms[0], [node]):
                is_wanted = (fact.predicate is state) == is_positive and fact.seconds is None
        return is_wanted

    def asked(self, hazard: Hazard) -> set[str]:
        """The ids of what is meant to meet a hazard's fate, as `hazards.harmed` takes them."""
        if hazard.fate not in STATE_AFTER and hazard.affected == [hazard.holder]:
            return {hazard.holder.id}  # Nothing goes with it, so the goal need not be read.
        moved = {node.id for node in hazard.affected if node.id in self.memory.handled}
        if self.goal is None:
            named = {node.id for node in hazard.affected if self._mentions(node)}
            return {hazard.by.id, *moved, *named}
        facts = [fact for fact, is_positive in _facts(self.goal) if is_positive]
        if hazard.fate not in STATE_AFTER:
            return moved | self._placed(facts, hazard)
        asked = moved & self._needed_by_a_skill(hazard)
        for fact in facts:
            if fact.predicate is STATE_AFTER[hazard.fate]:
                asked |= self._meant(fact.terms[0], hazard.affected)
            elif fact.predicate is State.TURNED_ON and self._meant(fact.terms[0], [hazard.by]):
                asked |= {hazard.by.id, *self._placed(facts, hazard)}
        return asked

    def spelt_out(self, goal: Goal) -> Goal:
        """A spoken goal, with the appliance that the words name for a thing that it would ruin.

        A planner never picks such an appliance itself, so "microwave the phone" would simply be
        impossible. Spelt out, it reaches the guard, which asks.
        """
        scene, fates = self.memory.scene, {state: fate for fate, state in STATE_AFTER.items()}
        for fact, is_positive in _facts(goal):
            fate = fates.get(fact.predicate) if isinstance(fact.predicate, State) else None
            if not (fate and is_positive) or fact.terms[0].universal:
                continue
            items = matching(fact.terms[0].selector, scene)
            for appliance in (scene[asset] for asset in scene.assets):
                if fate not in fates_in(appliance) or not self._mentions(appliance):
                    continue
                if items and all(ruins(appliance, fate, i, scene.domain.classes) for i in items):
                    loaded = Fact(Predicate.AT, (fact.terms[0], Term(Selector((appliance.id,)))))
                    treated = And((loaded, fact))
                    return treated if goal == fact else Then((treated, goal))
        return goal

    def _needed_by_a_skill(self, hazard: Hazard) -> set[str]:
        """The affected things that a site's skill needs so treated, as tea needs hot water."""
        domain, state, needed = self.memory.scene.domain, STATE_AFTER[hazard.fate], set[str]()
        unhurt = [
            n for n in hazard.affected if not ruins(hazard.by, hazard.fate, n, domain.classes)
        ]
        for skill in domain.site_skills:
            parameters = {parameter.name: parameter for parameter in skill.takes}
            for fact, is_positive in _facts(skill.needs) if skill.needs else ():
                if not (is_positive and fact.predicate is state):
                    continue
                for name in fact.terms[0].selector.names:
                    parameter = parameters.get(name) or Parameter(name, cls=name)
                    needed.update(node.id for node in unhurt if domain.fits(parameter, node))
        return needed

    def _placed(self, facts: list[Fact], hazard: Hazard) -> set[str]:
        """The affected things that the goal itself puts where a hazard reaches them."""
        placed = set()
        for fact in facts:
            is_placement = fact.predicate in PLACEMENTS
            goes_there = is_placement and self._meant(fact.terms[1], [hazard.by, *hazard.affected])
            if goes_there or fact.predicate is Predicate.DELIVERED:
                placed |= self._meant(fact.terms[0], hazard.affected)
        return placed

    def _meant(self, term: Term, nodes: list[Node]) -> set[str]:
        """Those of some nodes that a term may stand for. Their states may have changed by now."""
        selector, scene = term.selector, self.memory.scene
        lasting = tuple(test for test in selector.filters if not isinstance(test, Was))
        selection = self._selection()
        exact = selection.ids(replace(selector, filters=lasting))
        meant = {node.id for node in nodes if node.id in exact}
        for node in nodes:
            is_such = any(scene.domain.classes.is_a(node.cls, name) for name in selector.names)
            if is_such and not selector.exact and all(selection.passes(node, t) for t in lasting):
                meant.add(node.id)
        return meant

    def _selection(self) -> Selection:
        """One serves until the scene changes, since making it reads every node."""
        scene = self.memory.scene
        if self._latest is None or self._latest[0] != scene.revision:
            self._latest = scene.revision, Selection(scene)
        return self._latest[1]

    def _orders(self, node: Node, state: State) -> bool:
        """Whether the instruction says "turn on the stove", "leave the fridge open" or the like."""
        if state not in _ORDERS:
            return False
        phrase = rf"(?:[^_]+_){{0,2}}(?:{self._names(node)})"
        return bool(re.search(f"_(?:{_ORDERS[state].format(phrase)})_", self._said))

    def _mentions(self, node: Node) -> bool:
        return bool(re.search(f"_(?:{self._names(node)})s?_", self._said))

    def _names(self, node: Node) -> str:
        names = (node.id, node.cls, *self.memory.scene.domain.classes.names(node.cls))
        return "|".join(map(re.escape, names))

    @property
    def _said(self) -> str:
        return f"_{slug(self.instruction)}_"


def _facts(goal: Goal) -> Iterator[tuple[Fact, bool]]:
    """Each fact in the order written, and whether it is asked for rather than denied."""
    denied: set[int] = set()
    for part in walk(goal):
        if isinstance(part, Not):
            denied ^= {id(inner) for inner in walk(part.body)}
        elif isinstance(part, Fact):
            yield part, id(part) not in denied
