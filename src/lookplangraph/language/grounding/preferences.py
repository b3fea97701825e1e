"""Uses the goal to prefer one of several like things.

People ask for what is not so yet, so "turn on the lamp" means a lamp that is off. They also say
"in" of what can contain, and they heat food.
"""

from collections import Counter
from collections.abc import Callable

from lookplangraph.language.grounding.candidates import Candidate
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.roles import ABILITY_TO
from lookplangraph.scene.goals import Fact, Predicate, Term
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Node, Relation, State

TIE_BREAK = 0.03
"""This is just enough to break a tie, so that no question is asked."""
_NOT_YET_SO = 0.17
"""This outweighs a landmark, but not a word of the name."""

Preference = Callable[[Node], float]
"""Gives what a node gains or loses by one fact of the goal."""


def apply_preference(preference: Preference, candidates: list[Candidate], top: float) -> None:
    """Add a preference to the scores that are near `top`. It never outweighs a better name."""
    for candidate in candidates:
        if candidate.is_plausible and candidate.score > top - _NOT_YET_SO:
            candidate.score += preference(candidate.node)
        else:
            candidate.score -= _NOT_YET_SO


def preference_as_subject(fact: Fact, wanted: list[Fact], finder: CandidateFinder) -> Preference:
    """How to rank the nodes that a fact's subject may mean. `wanted` has all the goal's facts."""
    predicate, scene = fact.predicate, finder.scene
    if predicate in (State.HOT, State.COLD):
        return lambda node: _bias(likely=_is_edible(node, scene))
    if isinstance(predicate, State) and not _is_undone(predicate, fact.terms, wanted):
        users_room = None
        if scene.user_at and predicate in ABILITY_TO:
            users_room = scene.place_of(scene.user_at)
        return lambda node: _bias(
            likely=users_room is not None and node.parent == users_room,
            so_already=predicate in node.states,
        )
    if len(fact.terms) > 1 and fact.terms[0].count == 1:
        destinations = set(finder.best(fact.terms[1].selector))
        return lambda node: -TIE_BREAK if node.parent in destinations else 0
    return lambda node: 0


def preference_as_destination(fact: Fact, subjects: list[Node], scene: Scene) -> Preference:
    """How to rank the nodes that a fact's destination may mean, given what is to be put there."""
    subject = fact.terms[0]
    held: Counter[str] = Counter()
    for node in subjects:
        if node.parent:
            held.update({node.parent, scene[node.parent].cls})
    needed = max(1, len(subjects) if subject.universal else subject.count)
    ability = None if fact.predicate is Predicate.AT else ABILITY_FOR[Relation(fact.predicate)]

    def preference(node: Node) -> float:
        # Plain furniture counts by its class, and Ana's desk as itself.
        name = node.id if node.attributes else node.cls
        return _bias(likely=ability in node.can, so_already=held[name] >= needed)

    return preference


def _is_undone(state: State, terms: tuple[Term, ...], wanted: list[Fact]) -> bool:
    """Whether the goal also asks for the opposite, as "open it and close it again" does."""
    return any(fact.predicate is state.opposite and fact.terms == terms for fact in wanted)


def _is_edible(node: Node, scene: Scene) -> bool:
    is_a = scene.domain.classes.is_a
    return any(is_a(word, "food") or is_a(word, "drink") for word in node.cls.split("_"))


def _bias(likely: bool, so_already: bool = False) -> float:
    return TIE_BREAK * likely - _NOT_YET_SO * so_already
