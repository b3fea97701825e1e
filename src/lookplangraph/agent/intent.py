"""Tells what a task asks for outright from what a planner merely does as a means to it.

The guard lets a thing be heated, washed, binned or handed over only if that was asked for. And an
appliance that the task asks to leave on is no duty.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from lookplangraph.memory import Memory
from lookplangraph.scene.goals import (
    And,
    Fact,
    Goal,
    Predicate,
    Selector,
    Term,
    Then,
    Was,
    signed_facts,
    wanted_facts,
)
from lookplangraph.scene.goals.selection import Selection, matching
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import STATE_AFTER, Fate, Hazard, asked_for, fates_in, ruins
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Node, State
from lookplangraph.scene.skills import Atom, Parameter, Skill

_ORDERS = {
    State.TURNED_ON: r"(?:(?:turn|switch|put)_on|start|run)_{0}|(?:turn|switch|put|leave)_{0}_on",
    State.OPEN: r"open_{0}|leave_{0}_open",
}
"""How a request to leave something on or open is worded. Each is a pattern over a slug, in which
`{0}` stands for the thing's name."""
_COUNTER_ORDERS = {
    State.TURNED_ON: r"(?:off|stop)_{0}|{0}_(?:back_)?off",
    State.OPEN: r"(?:close|shut)_{0}|{0}_(?:closed|shut)",
}
"""How later words undo each of those."""


@dataclass
class Intent:
    """Answers questions about what one task asks for, by reading its goal.

    For a planner that has no goal, it goes by the words of the instruction.
    """

    memory: Memory
    instruction: str = ""
    goal: Goal | None = None
    """The goal as it was given, or as the planner last understood it."""
    is_given: bool = False
    """Whether the user wrote the goal. A harmful act that such a goal names is obeyed."""
    _cached_selection: tuple[int, Selection] | None = field(default=None, init=False)

    def wants_left(self, node: Node, state: State) -> bool:
        """Whether the task asks to leave a node in a state, and not just for a set time."""
        if self.goal is None:
            return self._orders(node, state)
        is_wanted = False
        for fact, is_positive in signed_facts(self.goal):
            if fact.predicate in (state, state.opposite) and self._meant(fact.terms[0], [node]):
                is_wanted = (fact.predicate is state) == is_positive and fact.seconds is None
        return is_wanted

    def wants_on_for_a_time(self, node: Node) -> bool:
        """Whether the task is like "put the radio on for half an hour"."""
        return self.goal is not None and any(
            fact.predicate is State.TURNED_ON
            and fact.seconds
            and self._meant(fact.terms[0], [node])
            for fact in wanted_facts(self.goal)
        )

    def asked(self, hazard: Hazard) -> set[str]:
        """Collect the ids of the things that are meant to meet a hazard's fate."""
        if hazard.fate not in STATE_AFTER and hazard.affected == [hazard.holder]:
            return {hazard.holder.id}  # Nothing goes with it, so the goal need not be read.
        moved = {node.id for node in hazard.affected if node.id in self.memory.handled}
        if self.goal is None:
            text, scene = self.instruction, self.memory.scene
            named = {node.id for node in hazard.affected if _is_mentioned(node, text, scene)}
            return {hazard.by.id, *moved, *named}
        if hazard.fate in STATE_AFTER:
            moved &= self._needed_by_a_skill(hazard)
        return moved | asked_for(hazard, self._wanted_of(self.goal, [hazard.by, *hazard.affected]))

    def _wanted_of(self, goal: Goal, nodes: list[Node]) -> Iterator[Atom]:
        """Restate a goal's facts as facts about some nodes, in each way that the terms allow."""
        for fact in wanted_facts(goal):
            for names in product(*(self._meant(term, nodes) for term in fact.terms)):
                yield Atom(fact.predicate, names)

    def _needed_by_a_skill(self, hazard: Hazard) -> set[str]:
        """Find the affected things that a site's skill needs so treated, as tea needs hot water."""
        domain = self.memory.scene.domain
        needed = set()
        for parameter in _parameters_needing(STATE_AFTER[hazard.fate], domain.site_skills):
            for node in hazard.affected:
                is_ruined = ruins(hazard.by, hazard.fate, node, domain.classes)
                if not is_ruined and domain.fits(parameter, node):
                    needed.add(node.id)
        return needed

    def _meant(self, term: Term, nodes: list[Node]) -> set[str]:
        """Pick out the nodes that a term may stand for, whatever their states are by now."""
        selector, scene = term.selector, self.memory.scene
        lasting = tuple(test for test in selector.filters if not isinstance(test, Was))
        selection = self._selection()
        exact = selection.ids(replace(selector, filters=lasting))
        meant = {node.id for node in nodes if node.id in exact}
        if selector.exact:
            return meant
        for node in nodes:
            is_of_the_kind = any(scene.domain.classes.is_a(node.cls, n) for n in selector.names)
            if is_of_the_kind and all(selection.passes(node, test) for test in lasting):
                meant.add(node.id)
        return meant

    def _selection(self) -> Selection:
        """Return a `Selection`, which is kept until the scene changes since it is slow to make."""
        scene = self.memory.scene
        if self._cached_selection is None or self._cached_selection[0] != scene.revision:
            self._cached_selection = scene.revision, Selection(scene)
        return self._cached_selection[1]

    def _orders(self, node: Node, state: State) -> bool:
        """Whether the instruction says "turn on the stove", "leave the fridge open" or the like."""
        if state not in _ORDERS:
            return False
        up_to_two_words = "(?:[^_]+_){0,2}"
        name = up_to_two_words + _name_pattern(node, self.memory.scene)
        order = _ORDERS[state].format(name)
        counter_order = _COUNTER_ORDERS[state].format(f"(?:{name}|it|them|both)")
        is_undone = _contains_words(self.instruction, f"(?:{order})_(?:.*_)?(?:{counter_order})")
        return _contains_words(self.instruction, order) and not is_undone


def with_named_appliance(goal: Goal, instruction: str, scene: Scene) -> Goal:
    """Add to a spoken goal the appliance that its words name, if that would ruin the thing.

    A planner never picks such an appliance itself, so "microwave the phone" would simply be
    impossible. With the microwave in the goal, the plan reaches the guard, which asks the user.
    """
    fate_for = {state: fate for fate, state in STATE_AFTER.items()}
    for fact in wanted_facts(goal):
        if not isinstance(fact.predicate, State):
            continue
        if fact.predicate not in fate_for or fact.terms[0].universal:
            continue
        items = matching(fact.terms[0].selector, scene)
        appliance = _named_appliance_that_ruins(items, fate_for[fact.predicate], instruction, scene)
        if appliance:
            loaded = Fact(Predicate.AT, (fact.terms[0], Term(Selector((appliance.id,)))))
            treated = And((loaded, fact))
            return treated if goal == fact else Then((treated, goal))
    return goal


def _named_appliance_that_ruins(
    items: Sequence[Node], fate: Fate, instruction: str, scene: Scene
) -> Node | None:
    for asset in scene.assets:
        appliance = scene[asset]
        if fate not in fates_in(appliance) or not _is_mentioned(appliance, instruction, scene):
            continue
        if items and all(ruins(appliance, fate, item, scene.domain.classes) for item in items):
            return appliance
    return None


def _parameters_needing(state: State, skills: Iterable[Skill]) -> Iterator[Parameter]:
    """Yield each parameter, or class, that some skill needs to have a state."""
    for skill in skills:
        if not skill.needs:
            continue
        parameters = {parameter.name: parameter for parameter in skill.takes}
        for fact in wanted_facts(skill.needs):
            if fact.predicate is state:
                for name in fact.terms[0].selector.names:
                    yield parameters.get(name) or Parameter(name, cls=name)


def _is_mentioned(node: Node, instruction: str, scene: Scene) -> bool:
    return _contains_words(instruction, f"{_name_pattern(node, scene)}s?")


def _name_pattern(node: Node, scene: Scene) -> str:
    """Make a regular expression for a node's id, its class, and the other names of that class."""
    names = (node.id, node.cls, *scene.domain.classes.names(node.cls))
    return f"(?:{'|'.join(map(re.escape, names))})"


def _contains_words(text: str, pattern: str) -> bool:
    """Whether a pattern matches whole words in the slug of a text."""
    return re.search(f"_(?:{pattern})_", f"_{slug(text)}_") is not None
