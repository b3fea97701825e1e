"""When the choice of a node is the user's to make, and how it is put to them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from lookplangraph.language.drafts import SERVING, STORAGE
from lookplangraph.language.grounding.candidates import Candidate, Role
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.qualifiers import take_apart
from lookplangraph.language.lexicon import ORDINARY_WASTE, PERSONAL
from lookplangraph.language.text import MAX_QUOTED
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import is_bin
from lookplangraph.scene.names import class_of, words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.wording import label, sort_of

MAX_OPTIONS = 6
_LIKE = 0.4
"""How like an unknown name a node must be, to be offered for it."""


class AmbiguityError(Exception):
    """The user must say what a name means. `options` has the nodes that each choice stands for."""

    def __init__(self, said: Selector, question: str, options: dict[str, list[Node]]) -> None:
        super().__init__(question)
        self.said, self.options = said, options


def spoken(said: Selector) -> str:
    return " or ".join(words(name.replace("_s_", "'s "))[:MAX_QUOTED] for name in said.names)


class TieError(AmbiguityError):
    """Each of the options fits all that was said."""


def which(said: Selector, nodes: Sequence[Node], scene: Scene) -> AmbiguityError:
    question = "Which do you mean?" if SERVING in said.filters else f"Which {spoken(said)}?"
    return TieError(said, question, options_for(nodes, scene))


def did_you_mean(said: Selector, nodes: Sequence[Node], scene: Scene) -> AmbiguityError:
    if SERVING in said.filters:
        question = f'What would help with "{spoken(said)}"?'
    elif said.names[0].startswith(STORAGE):
        question = "Where is it kept?"
    else:
        question = f'I am not sure what you mean by "{spoken(said)}". Is it one of these?'
    return AmbiguityError(said, question, options_for(nodes, scene))


def options_for(nodes: Sequence[Node], scene: Scene) -> dict[str, list[Node]]:
    """The first few sorts among some nodes, each under the words that tell it from the others."""
    sorts: dict[Hashable, list[Node]] = defaultdict(list)
    for node in nodes:
        sorts[_sort(node, scene)].append(node)
    options: dict[str, list[Node]] = {}
    for alike in list(sorts.values())[:MAX_OPTIONS]:
        is_one_spot = len({node.parent for node in alike}) == 1
        text = label(alike[0], scene) if is_one_spot else f"any {sort_of(alike[0], scene)}"
        options.setdefault(text, []).extend(alike)
    return options


def _is_personal(node: Node, scene: Scene) -> bool:
    """Whether it is, like a bed or a locker, one person's even where the map does not say so."""
    return any(scene.domain.classes.is_a(node.cls, kind) for kind in PERSONAL)


def _sort(node: Node, scene: Scene) -> Hashable:
    """What two nodes share if one is as good as the other."""
    if node.kind in (Kind.PLACE, Kind.PERSON, Kind.DOOR) or _is_personal(node, scene):
        return node.id
    room = node.parent if node.kind is Kind.ASSET else None
    return class_of(node.id) if node.cls in node.id else node.cls, node.attributes, room


def are_unlike(tied: Sequence[Candidate], role: Role, scene: Scene) -> bool:
    """Whether it could matter to the speaker which of some nodes is taken."""
    nodes = [candidate.node for candidate in tied]
    if all(is_bin(node, scene.domain.classes) for node in nodes):
        return len({(node.cls, node.attributes) for node in nodes}) > 1
    is_plain = not any(node.attributes or _is_personal(node, scene) for node in nodes)
    if role.destination and is_plain and len(scene.places) == 1:
        return False
    return len({_sort(node, scene) for node in nodes}) > 1


def is_special_bin(candidate: Candidate, said: Selector, finder: CandidateFinder) -> bool:
    """Whether a bin is for one sort of thing, which was not said."""
    node, is_a = candidate.node, finder.scene.domain.classes.is_a
    unsaid = finder.profile(node).unexplained(said.names[0].split("_")) - ORDINARY_WASTE
    return is_a(node.cls, "trash_can") and bool(unsaid) and not candidate.verdicts


def near_misses(said: Selector, role: Role, finder: CandidateFinder) -> list[Node]:
    """Nodes that are like what an unknown name means, the likest first. They are only offered."""
    matches = finder.matches(take_apart(said.names[0].split("_"))[0])
    alike = [n for n in finder.scene if matches[n.id].likeness >= _LIKE and role.suits(n)]
    return sorted(alike, key=lambda node: -matches[node.id].likeness)
