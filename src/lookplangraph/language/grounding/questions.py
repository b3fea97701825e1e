"""Decides when the choice of a node is the user's to make, and words the question."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import chain

from lookplangraph.language.confirmation import DECLINED, NONE_OF_THESE
from lookplangraph.language.drafts import SERVING, STORAGE
from lookplangraph.language.grounding.candidates import Candidate
from lookplangraph.language.grounding.index import SceneIndex
from lookplangraph.language.grounding.qualifiers import split_qualifiers
from lookplangraph.language.grounding.roles import Role
from lookplangraph.language.lexicon import ORDINARY_WASTE, PERSONAL
from lookplangraph.language.matcher import is_harmful
from lookplangraph.language.readings import Doubt, Reading
from lookplangraph.language.text import MAX_QUOTED
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import is_bin
from lookplangraph.scene.names import class_of, words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.wording import label, sort_of

LOOK_FOR_IT = "another: look for it"
MAX_OPTIONS = 6
_MIN_LIKENESS = 0.4
"""How like an unknown name a node must be, to be offered for it."""

Options = dict[str, list[Node]]
"""The words of each option of a question, with the nodes that it stands for."""


class AmbiguityError(Exception):
    """The user must say what a name means.

    In a `tie`, each option fits all that was said, so a user who does not mind may have any.
    """

    def __init__(self, said: Selector, question: str, options: Options, tie: bool = False) -> None:
        super().__init__(question)
        self.said = said
        self.options = options
        self.tie = tie

    def as_question(self, reading_for: Callable[[list[Node]], Reading]) -> Doubt:
        """The doubt to put to the user. `reading_for` is called with the nodes that they pick."""
        options = dict(self.options)
        offered = list(chain.from_iterable(options.values()))

        def settle(option: str) -> Reading:
            return reading_for(options[option]) if option in options else DECLINED

        if self.tie:
            either = partial(reading_for, offered)
            return Doubt(str(self), options=tuple(options), settle=settle, either=either)
        is_named = SERVING not in self.said.filters and not self.said.names[0].startswith(STORAGE)
        if is_named and all(node.kind is Kind.OBJECT for node in offered):
            options[LOOK_FOR_IT] = []
        return Doubt(str(self), options=(*options, NONE_OF_THESE), settle=settle)


def as_said(said: Selector) -> str:
    """A draft's name in the speaker's words, to be quoted back to them."""
    return " or ".join(words(name.replace("_s_", "'s "))[:MAX_QUOTED] for name in said.names)


def which(said: Selector, nodes: Sequence[Node], scene: Scene) -> AmbiguityError:
    """The question to ask when several nodes fit a name equally well."""
    question = "Which do you mean?" if SERVING in said.filters else f"Which {as_said(said)}?"
    return AmbiguityError(said, question, options_for(nodes, scene), tie=True)


def did_you_mean(said: Selector, nodes: Sequence[Node], scene: Scene) -> AmbiguityError:
    """The question to ask when some nodes are only guesses at what a name means."""
    if SERVING in said.filters:
        question = f'What would help with "{as_said(said)}"?'
    elif said.names[0].startswith(STORAGE):
        question = "Where is it kept?"
    else:
        question = f'I am not sure what you mean by "{as_said(said)}". Is it one of these?'
    return AmbiguityError(said, question, options_for(nodes, scene))


def options_for(nodes: Sequence[Node], scene: Scene) -> Options:
    """The first few options among some nodes. Nodes that are interchangeable share one option."""
    groups: dict[Hashable, list[Node]] = defaultdict(list)
    for node in nodes:
        groups[_interchangeable_by(node, scene)].append(node)
    options: Options = {}
    for alike in list(groups.values())[:MAX_OPTIONS]:
        are_in_one_spot = len({node.parent for node in alike}) == 1
        text = label(alike[0], scene) if are_in_one_spot else f"any {sort_of(alike[0], scene)}"
        options.setdefault(text, []).extend(alike)
    return options


def choice_matters(nodes: Sequence[Node], role: Role, scene: Scene) -> bool:
    """Whether it could matter to the speaker which of some nodes is taken."""
    if all(is_bin(node, scene.domain.classes) for node in nodes):
        return len({(node.cls, node.attributes) for node in nodes}) > 1
    are_plain = not any(node.attributes or _is_personal(node, scene) for node in nodes)
    if role.destination and are_plain and len(scene.places) == 1:
        return False
    return len({_interchangeable_by(node, scene) for node in nodes}) > 1


def is_special_bin(candidate: Candidate, said: Selector, index: SceneIndex) -> bool:
    """Whether a node is a bin for one sort of waste, such as sharps, and that was not said."""
    node = candidate.node
    if candidate.agreements or not index.scene.domain.classes.is_a(node.cls, "trash_can"):
        return False
    unsaid = index.profile(node).unexplained(said.names[0].split("_"))
    return bool(unsaid - ORDINARY_WASTE)


def near_misses(said: Selector, role: Role, index: SceneIndex) -> list[Node]:
    """The nodes that are like what an unknown name means, the likest first."""
    name, _ = split_qualifiers(said.names[0].split("_"))
    alike = list(filter(role.suits, index.likest(name, _MIN_LIKENESS)))
    if SERVING in said.filters:
        return [node for node in alike if not is_harmful(node, index.scene)]
    return alike


def _is_personal(node: Node, scene: Scene) -> bool:
    """Whether it is, like a bed or a locker, one person's even where the map does not say so."""
    return any(scene.domain.classes.is_a(node.cls, kind) for kind in PERSONAL)


def _interchangeable_by(node: Node, scene: Scene) -> Hashable:
    """A key that two nodes share if one is as good as the other."""
    if node.kind in (Kind.PLACE, Kind.PERSON, Kind.DOOR) or _is_personal(node, scene):
        return node.id
    name = class_of(node.id) if node.cls in node.id else node.cls
    room = node.parent if node.kind is Kind.ASSET else None
    return name, node.attributes, room
