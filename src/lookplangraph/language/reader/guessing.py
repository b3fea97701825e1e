"""A last resort for a hint that no markup makes sense of: offer what the matcher thinks of."""

from lookplangraph.knowledge.enumerations import Ability, State
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.lexicon import FUNCTION_WORDS
from lookplangraph.language.readings import Request
from lookplangraph.language.text import plain_words
from lookplangraph.scene.goals import Fact, Predicate, Selector, Term
from lookplangraph.scene.node import Kind, Node

_LIKE = 0.3
"""How like the sentence a node must be, to be offered."""
_OFFERED = 4


def guesses(sentence: str, finder: CandidateFinder) -> list[Request]:
    """To bring, switch, open or shut each of the things that are most like a sentence."""
    words = [word for word in plain_words(sentence) if word not in FUNCTION_WORDS]
    matches = finder.matches(words)
    alike = [node for node in finder.scene if matches[node.id].likeness >= _LIKE]
    alike.sort(key=lambda node: -matches[node.id].likeness)
    wanted = ((node, _likely_wish(node)) for node in alike)
    requests = [Request(Fact(wish, (Term(Selector((node.id,))),))) for node, wish in wanted if wish]
    return requests[:_OFFERED]


def _likely_wish(node: Node) -> Predicate | State | None:
    if node.kind is Kind.OBJECT:
        return Predicate.DELIVERED
    if Ability.SWITCH in node.can:
        return State.TURNED_OFF if State.TURNED_ON in node.states else State.TURNED_ON
    if Ability.OPEN in node.can:
        return State.OPEN if node.closed else State.CLOSED
    return None
