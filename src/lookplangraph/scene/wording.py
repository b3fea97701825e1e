"""Nodes and actions in ordinary English, for everything that is said to a person.

`the(node, scene)` names a node, and `in_words(action, scene)` an action. Goals are worded in
`goals.description`. Ids belong in files, in JSON fields and in the prompts of planners.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from lookplangraph.knowledge.words import PLURAL_IN_FORM, UNCOUNTED, class_name, plural
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.hierarchy import Hierarchy
from lookplangraph.scene.names import class_of, slug, words
from lookplangraph.scene.node import Ability, Kind, Node, Relation, State

MAX_LISTED = 8
"""A list names this many things, and counts the rest."""
_MAX_ASIDES = 3
"""A full description adds, in brackets, this many attributes that tell nothing apart."""

_MAX_COMPARED = 4 * MAX_LISTED
"""In a longer list, like things are not sought out and counted, since that is slow."""

_NUMBER_AT_END = re.compile(r"[\W_]*\d[\d\W_]*$")
_POSSESSIVE = re.compile(r"['\u2019]s$|s['\u2019]$")
_TITLED = re.compile(r"(?:Mr|Mrs|Ms|Miss|Dr)\.? \w+")
_FOLLOWS_ITS_NOUN = re.compile(
    r"(?:\w+ )?(?:at|behind|beside|by|for|from|in|near|of|on|to|under|with|without) \w", re.I
)
_TAKES_AN = re.compile(r"(?!uni|us[aeb]|ut[ei]|eu|one\b)[aeiou]|hour|8|1[18]\b", re.I)
_NUMBERS = "no one two three four five six seven eight nine ten".split()

_ACTIONS: dict[str, str] = {
    Verb.GOTO: "go to {}",
    Verb.DISCOVER: "look at {}",
    Verb.PUT_ON: "put {} on {}",
    Verb.PUT_INSIDE: "put {} in {}",
    Verb.HAND_OVER: "hand {} to {}",
    Verb.DONE: "finish",
}
"""Any other action is said as its verb and then its names."""


@dataclass(frozen=True)
class NounPhrase:
    """The parts of a name such as "Edith's blue mug on the desk", ready to take an article."""

    noun: str
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    owner: str = ""
    """A possessive, which takes the place of "the"."""
    proper: bool = False
    """It takes no article, as "Edith" and "bench 2" do."""
    unique: bool = True
    """No other node fits it."""

    def __str__(self) -> str:
        return self.definite() if self.unique else self.counted(1)

    @property
    def is_plural(self) -> bool:
        """Whether one such thing takes "are", as scissors and pills do."""
        last = self.noun.rpartition(" ")[2].lower()
        is_plural_word = last in PLURAL_IN_FORM or class_name(last) != last
        return self.noun == "you" or (is_plural_word and not self.proper)

    def bare(self, many: bool = False) -> str:
        """With no article and no owner: "blue mugs on the desk"."""
        if not many:
            return " ".join([*self.before, self.noun, *self.after])
        noun = words(plural(self.noun.replace(" ", "_")))
        after = [text.replace("that is ", "that are ") for text in self.after]
        return " ".join([*self.before, noun, *after])

    def definite(self, many: bool = False) -> str:
        """With "the", or with its owner."""
        return self.bare() if self.proper else f"{self.owner or 'the'} {self.bare(many)}"

    def counted(self, count: int) -> str:
        """Such as "a mug", "some milk", "two mugs" or "two of Edith's mugs"."""
        if self.owner:
            return f"{number(count)} of {self.definite(many=True)}"
        if count != 1:
            return f"{number(count)} {self.bare(many=True)}"
        if self.is_plural or self.noun.rpartition(" ")[2] in UNCOUNTED:
            return f"some {self.bare()}"
        return f"{'an' if _TAKES_AN.match(self.bare()) else 'a'} {self.bare()}"

    def qualified(self, attribute: str, scene: Hierarchy | None = None) -> NounPhrase:
        """This phrase with an attribute, put where English puts it."""
        text = _printable(words(attribute))
        if not self.owner and (owner := _as_owner(text, scene)):
            return replace(self, owner=owner)
        if f"_{slug(text)}_" in f"_{slug(self.noun)}_" or not text:
            return self
        follows_noun = _FOLLOWS_ITS_NOUN.match(text)
        if follows_noun and not text.startswith("use "):  # "Use by May" is a label.
            return self.followed_by(text)
        if follows_noun or len(text.split()) > 2:
            return self.followed_by(f"({text})")
        return replace(self, before=(*self.before, text))

    def followed_by(self, text: str) -> NounPhrase:
        """This phrase with some words at its end."""
        return replace(self, after=(*self.after, text))


def the(node: Node | str, scene: Hierarchy, *, placed: bool = True) -> str:
    """A node, or the node with an id, in as few words as tell it from the others.

    Such as "the mug", "Edith's pill box" or "the shelf in the hall". One of several objects that
    nothing tells apart is "a mug". Give `placed=False` if the sentence goes on to say where it is.
    """
    return str(noun_phrase(node, scene, placed=placed))


def label(node: Node | str, scene: Hierarchy) -> str:
    """A node in full, as an option of a question: "the blue mug on the desk"."""
    return str(noun_phrase(node, scene, fully=True))


def sort_of(node: Node, scene: Hierarchy) -> str:
    """What sort of thing a node is, such as "blue mug", with nothing to say which one or where."""
    phrase, _ = _with_attributes(NounPhrase(_noun(node, scene)), node, [], scene, fully=True)
    return f"{phrase.owner} {phrase.bare()}".strip()


def is_(node: Node | str, scene: Hierarchy, *, placed: bool = True) -> str:
    """A node with the verb that agrees with it: "the mug is", "the scissors are", "you are"."""
    phrase = noun_phrase(node, scene, placed=placed)
    return f"{phrase} {'are' if phrase.is_plural else 'is'}"


def a(cls: str) -> str:
    """One thing of a class: "a mug", "an apple", "some milk"."""
    return NounPhrase(words(cls)).counted(1)


def several(
    nodes: Iterable[Node | str],
    scene: Hierarchy,
    *,
    placed: bool = True,
    joint: str = "and",
    more: int = 0,
) -> str:
    """Some nodes as a list, with like ones counted: "the vase and two mugs".

    `more` is the number of further ones, which are only counted.
    """
    nodes = list(nodes)
    named = nodes if len(nodes) <= _MAX_COMPARED else nodes[:MAX_LISTED]
    phrases = [noun_phrase(node, scene, placed=placed) for node in named]
    return tallied(phrases, joint, more + len(nodes) - len(named))


def tallied(phrases: Sequence[NounPhrase], joint: str = "and", more: int = 0) -> str:
    """Phrases as a list, with equal ones counted. A long list ends in such as "5 more"."""
    entries = list(Counter(phrases).items())
    if more or len(entries) > MAX_LISTED + 1:  # To name the last is as short as to count it.
        more += sum(count for _, count in entries[MAX_LISTED:])
        entries = entries[:MAX_LISTED]
    parts = [str(phrase) if count == 1 else phrase.counted(count) for phrase, count in entries]
    return listed([*parts, f"{more} more"] if more else parts, joint)


def noun_phrase(
    node: Node | str,
    scene: Hierarchy,
    *,
    placed: bool = True,
    fully: bool = False,
    moving: bool = False,
) -> NounPhrase:
    """A referring expression, by Dale and Reiter's incremental algorithm.

    The node's *rivals* are the other nodes of the same name. Its attributes, its place, a state and
    a number are tried in that order, and each is kept if it rules a rival out. `fully` also gives
    those that rule out none.
    An object that is `moving`, or has been moved, is "from" its place and not "on" it.
    """
    if isinstance(node, str):
        if node not in scene:
            return NounPhrase(words(class_of(node)))
        node = scene[node]
    if node.id == scene.user:
        return NounPhrase("you", proper=True)
    noun = _noun(node, scene)
    if node.kind is Kind.PERSON and not noun[:1].islower():
        return NounPhrase(noun, proper=True)
    if node.kind is not Kind.OBJECT and re.search(r" [a-z]$", noun):  # Such as "bay A".
        return NounPhrase(noun[:-1] + noun[-1].upper(), proper=True)
    same_class = (other for other in scene if other.cls == node.cls and other.id != node.id)
    rivals = [other for other in same_class if _are_namesakes(node, other, scene)]
    phrase, rivals = _with_attributes(NounPhrase(noun), node, rivals, scene, fully)
    if node.kind is not Kind.OBJECT:
        return _fixture(phrase, node, rivals, scene, placed)
    if source := _source(node, scene):
        neighbours = [other for other in rivals if _source(other, scene) == source]
        if not placed and rivals and not neighbours:
            return replace(phrase, unique=False)
        if placed and (fully or len(neighbours) < len(rivals)):
            phrase, rivals = phrase.followed_by(_whence(node, source, scene, moving)), neighbours
    if not rivals:
        return phrase
    if fully:
        for state in sorted(node.states):
            if all(state not in other.states for other in rivals):
                return phrase.qualified(state)
    return _by_what_it_lacks(phrase, node, rivals)


def _whence(node: Node, source: str, scene: Hierarchy, moving: bool) -> str:
    """The words "on the desk" for an object that stays there, and else "from the desk"."""
    if source == node.parent and not moving:
        return at(source, scene, node.relation)
    return f"from {the(source, scene)}"


def _by_what_it_lacks(phrase: NounPhrase, node: Node, rivals: list[Node]) -> NounPhrase:
    """Tell a node from its rivals by what they have and it lacks: "the mug that is not red"."""
    extras = set()
    for rival in rivals:
        its_own = [text for text in rival.attributes if text not in node.attributes]
        if not its_own:
            return replace(phrase, unique=False)
        extras.add(its_own[0])
    if len(extras) > _MAX_ASIDES:
        return replace(phrase, unique=False)
    lacking = listed([_printable(words(text)) for text in sorted(extras)], "or")
    return phrase.followed_by(f"that {'are' if phrase.is_plural else 'is'} not {lacking}")


def _with_attributes(
    phrase: NounPhrase, node: Node, rivals: list[Node], scene: Hierarchy, fully: bool
) -> tuple[NounPhrase, list[Node]]:
    """A phrase with the attributes worth saying, and the rivals that still fit it.

    An attribute is worth saying if it rules a rival out or names an owner.
    """
    others = []
    for index, attribute in enumerate(node.attributes):
        alike = [other for other in rivals if attribute in other.attributes]
        if len(alike) < len(rivals) or (fully and index == 0) or _as_owner(attribute, scene):
            phrase, rivals = phrase.qualified(attribute, scene), alike
        elif fully:
            others.append(_printable(words(attribute)))
    if others:
        phrase = phrase.followed_by(f"({', '.join(others[:_MAX_ASIDES])})")
    return phrase, rivals


def _fixture(
    phrase: NounPhrase, node: Node, rivals: list[Node], scene: Hierarchy, placed: bool
) -> NounPhrase:
    """The phrase for a place, an asset or a door, which can always be told from its rivals.

    Its room or its doorway is tried first, and then its own name or number.
    """
    ends = node.between or ()
    has_own_doorway = all(set(other.between or ()) != set(ends) for other in rivals)
    needs_telling = bool(rivals) or phrase.noun == "door"
    if placed and ends and has_own_doorway and needs_telling:
        return phrase.followed_by(f"between {listed([the(end, scene) for end in ends])}")
    if not rivals and phrase.noun not in ("room", "place"):
        return phrase
    if node.parent and all(other.parent != node.parent for other in rivals):
        return phrase.followed_by(at(node.parent, scene)) if placed else phrase
    own = _printable(words(node.name))
    if own == phrase.noun:
        return phrase
    if not own[-1:].isdigit():
        return phrase.qualified(own.title())
    digits = re.findall(r"\d+", own)
    is_shared = any(re.findall(r"\d+", other.id) == digits for other in rivals)
    return NounPhrase(own if is_shared else f"{phrase.noun} {'-'.join(digits)}", proper=True)


def _noun(node: Node, scene: Hierarchy) -> str:
    """What a node is called: its id without the number, if that is a word for it, or its class."""
    classes, stem = scene.domain.classes, class_of(node.id)
    spelt = _printable(words(_NUMBER_AT_END.sub("", node.name) or node.name))
    if node.kind is Kind.PERSON:  # "Edith" gets a capital, and "nurse" does not.
        is_role = stem != node.id or classes.is_known(stem, whole=True)
        return spelt if is_role or not spelt.islower() else spelt.title()
    if stem == node.cls:
        has_own_spelling = " " in node.name or not node.name.isascii()
        return spelt if has_own_spelling else words(stem)
    if any(character.isdigit() for character in stem):  # An id such as `o59b` is no word.
        return words(node.cls)
    says_the_class = f"_{node.cls}_" in f"_{stem}_" or node.cls == node.kind
    is_chosen_word = stem == node.id and (node.kind is Kind.PLACE or classes.is_known(stem))
    return spelt if says_the_class or is_chosen_word else words(node.cls)


def _are_namesakes(node: Node, other: Node, scene: Hierarchy) -> bool:
    """Whether two nodes of one class have one noun. Ids such as `mug_2` settle that quickly."""
    is_spelt = node.spelling or other.spelling
    if not is_spelt and class_of(node.id) == class_of(other.id) == node.cls:
        return True
    return _noun(node, scene) == _noun(other, scene)


def owner_of(node: Node, scene: Hierarchy) -> str:
    """Whose a node is, as "Edith's" or "your"; empty if no attribute says."""
    owners = (_as_owner(attribute, scene) for attribute in node.attributes)
    return next(filter(None, owners), "")


def _as_owner(attribute: str, scene: Hierarchy | None) -> str:
    """The possessive that an attribute amounts to, if it names an owner."""
    name = slug(_POSSESSIVE.sub("", attribute))
    if scene is not None and name in scene.people:
        return "your" if name == scene.user else f"{_noun(scene[name], scene)}'s"
    if _TITLED.fullmatch(attribute):
        return f"{_printable(attribute)}'s"
    is_possessive = _POSSESSIVE.search(attribute) and not _FOLLOWS_ITS_NOUN.match(attribute)
    return _printable(attribute) if is_possessive else ""


def _source(node: Node, scene: Hierarchy) -> str | None:
    """What carried an object before the robot moved it."""
    first = next(iter(scene.origins.get(node.id, ())), node.parent)
    return first if first in scene else None


def at(carrier: Node | str, scene: Hierarchy, relation: Relation | None = None) -> str:
    """Where a thing is that a node carries: "on the desk", "in the hall", "with Edith"."""
    node = scene[carrier] if isinstance(carrier, str) else carrier
    return f"{preposition(node, relation)} {the(node, scene)}"


def location(carrier: str, scene: Hierarchy, relation: Relation | None = None) -> str:
    """Where to find a thing that a node carries: "in the bowl on the table in the kitchen"."""
    parts: list[str] = []
    for node in (scene[carrier], *scene.ancestors(carrier)):
        if node.kind is not Kind.PLACE or len(scene.places) > 1 or not parts:
            is_beside = node.kind is Kind.ASSET and relation is None  # As a person is.
            word = "at" if is_beside else preposition(node, relation)
            parts.append(f"{word} {the(node, scene, placed=False)}")
        relation = node.relation
    if scene.root(carrier).id == scene.holding:
        parts.append("in my hand")
    return " ".join(parts)


def preposition(carrier: Node, relation: Relation | None = None) -> str:
    """The word for being carried by a node. With no relation, its abilities decide."""
    if carrier.kind is Kind.PLACE:
        return "in"
    if carrier.kind is Kind.PERSON:
        return "with"
    if relation:
        return "in" if relation is Relation.INSIDE else "on"
    ways = {Ability.CONTAIN: "in", Ability.SUPPORT: "on"}
    possible = [word for ability, word in ways.items() if ability in carrier.can]
    return possible[0] if len(possible) == 1 else "at"


def standing_at(spot: Node | str, scene: Hierarchy) -> str:
    """Where the robot or a person is: "in the hall" or "at the desk"."""
    node = scene[spot] if isinstance(spot, str) else spot
    return f"{'in' if node.kind is Kind.PLACE else 'at'} {the(node, scene)}"


def in_words(action: Action, scene: Hierarchy) -> str:
    """An action as what follows "I will": "put the mug on the table"."""
    if action.verb is Verb.WAIT and action.args:
        return f"wait for {duration(float(action.args[0]))}"
    is_moving = action.verb in (Verb.PUT_ON, Verb.PUT_INSIDE, Verb.HAND_OVER)
    names = [
        str(noun_phrase(name, scene, moving=is_moving and index == 0))
        for index, name in enumerate(action.args)
    ]
    form = _ACTIONS.get(action.verb, "")
    if form and form.count("{}") == len(names):
        return form.format(*names)
    text = " ".join([words(action.verb), *names[:1]])
    if len(names) > 1:
        text += f" with {listed(names[1:])}"
    return text


def state_in_words(state: State | str) -> str:
    """A state as what follows "is"."""
    return {State.TURNED_ON.value: "on", State.TURNED_OFF.value: "off"}.get(state, words(state))


def duration(seconds: float) -> str:
    """Such as "2 minutes" or "90 seconds"."""
    amount, unit = seconds, "second"
    for longer, length in (("minute", 60), ("hour", 3600)):
        if seconds >= length and seconds % length == 0:
            amount, unit = seconds / length, longer
    return f"{amount:g} {unit if amount == 1 else plural(unit)}"


def number(count: int) -> str:
    """A count, in letters up to ten."""
    return _NUMBERS[count] if 0 <= count < len(_NUMBERS) else str(count)


def listed(parts: Sequence[str], joint: str = "and") -> str:
    """Such as "a, b and c"."""
    if len(parts) < 2:
        return "".join(parts)
    return f"{', '.join(parts[:-1])} {joint} {parts[-1]}"


def sentence(text: str) -> str:
    """A clause with a capital letter and a full stop."""
    if text and not text.rstrip('"').endswith((".", "?", "!")):
        text += "."
    return text[:1].upper() + text[1:]


def _printable(text: str) -> str:
    """A map's own text on one line, with nothing that a terminal would obey."""
    joiners = "\u200c\u200d"  # Persian and Indic scripts are spelt with these.
    for char in set(text).difference(joiners):
        if not char.isprintable():
            text = text.replace(char, " ")
    return " ".join(text.split())
