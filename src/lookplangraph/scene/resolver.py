"""Which nodes a name stands for. Goals and rules both ask here, with the site's own classes.

A name can fit a node in several ways: as its id or class, as another spelling of its class, as a
synonym or a wider kind, as the id that an imported map gave it, or as a person's role.

- A goal wants the closest meaning, so `NameIndex.named` takes the first of those ways that picks
  out any node.
- A rule must miss nothing, so `answers_to` accepts any of them, and some looser ones. `resolve`
  turns a rule's words into `Name`s, which go on covering things that are found later.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache
from typing import Literal

from lookplangraph.errors import InputError, suggestion
from lookplangraph.knowledge import table
from lookplangraph.knowledge.words import class_name, singular
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.hierarchy import Hierarchy
from lookplangraph.scene.names import class_of, slug, without_possessives, words, words_in
from lookplangraph.scene.node import Kind, Node

ANY_OBJECT = "object"
"""The name that stands for everything that can be carried."""

NameRole = Literal["thing", "person", "gift", "destination"]
"""What a name is wanted for in a rule. It decides only the advice for a name that is unknown."""

_CACHE_SIZE = 4096
"""Every action is checked against every rule, so what a name or a label amounts to is cached."""

_MATERIALS: dict[str, dict[str, list[str]]] = table("materials")
_MATERIAL_WORDS = frozenset(word for entry in _MATERIALS.values() for word in entry["words"])
_ALLERGENS: dict[str, dict[str, list[str]]] = {
    singular(name): entry for entry in table("allergens") for name in entry["names"]
}
_EVERYTHING = frozenset(("", "anything", "everything", "things", "anyone", "anybody"))
_ARTICLES = re.compile(r"^(?:(?:the|an?|any|all|our|of|this|that|these|those)_)+")
_THINGS = r"(?:anything|everything|things?|objects?|items?|stuff|belongings)"
_DESCRIBED = re.compile(
    rf"{_THINGS}_(?:(?:that_is|that_are|made_of|made_from|of|marked|belonging_to)_)?(.+)"
    rf"|(.+)_{_THINGS}"
)
_CONTAINING = re.compile(rf"(?:{_THINGS}|food)_(?:with|containing|that_contains?)_(.+?)(?:_in_it)?")
_FREE_OF = re.compile(r"(?:^|_)(?:no|without|free_(?:of|from))_.*|[^_]+_free(?=_|$)")


class NameIndex:
    """Finds the nodes that a name most closely means, in a scene that does not change meanwhile."""

    def __init__(self, scene: Hierarchy) -> None:
        self._scene = scene
        self._by_class: dict[str, list[str]] = defaultdict(list)
        for node in scene:
            self._by_class[node.cls].append(node.id)

    def named(self, name: str) -> list[str]:
        """The ids of the nodes that a name fits in the closest way that it fits any."""
        scene = self._scene
        whole_kind = {"door": scene.doors, "person": scene.people}.get(singular(name), ())
        if found := [*self._by_id_or_class(name), *whole_kind]:
            return found
        sourced = [node for node in scene if _has_source_id(name, node)]
        exactly = [node for node in sourced if slug(node.source_id or "") == name]
        if sourced:
            return [node.id for node in exactly or sourced]
        return [person for person in scene.people if _has_role(name, scene[person])]

    def covers(self, name: str, node_id: str) -> bool:
        """Whether a name is a synonym or a wider kind of a node's class. A planner narrows this."""
        return self._scene.domain.classes.is_a(self._scene[node_id].cls, name)

    def _by_id_or_class(self, name: str) -> list[str]:
        by_id = [name] if name in self._scene else []
        if by_id or name in self._by_class:
            return by_id + self._by_class.get(name, [])
        if singular(name) == ANY_OBJECT:
            return [node.id for node in self._scene.objects()]
        classes = [cls for cls in self._by_class if _are_spelt_alike(name, cls)]
        if not classes:
            classes = [cls for cls, ids in self._by_class.items() if self.covers(name, ids[0])]
        return [node_id for cls in classes for node_id in self._by_class[cls]]


@lru_cache(maxsize=_CACHE_SIZE)
def splits(name: str) -> tuple[tuple[str, str], ...]:
    """Each way to read a name as some first words and a noun, starting with the whole as the noun.

    `red_mug` gives `("", "red_mug")` and then `("red", "mug")`.
    """
    parts = name.split("_")
    return tuple(("_".join(parts[:cut]), "_".join(parts[cut:])) for cut in range(len(parts)))


def has_attributes(text: str, node: Node) -> bool:
    """Whether each word of a slug is among a node's attributes. `peters` matches "Peter's"."""
    return _comparable_words(text) <= _comparable_words(" ".join(node.attributes))


def answers_to(name: str, node: Node, domain: Domain) -> bool:
    """Whether a name fits a node in any way, also after some of the node's attributes."""
    if name == node.id or _has_source_id(name, node):
        return True
    for attributes, noun in splits(name):
        if attributes and not has_attributes(attributes, node):
            return False
        if _is_called(noun, node, domain):
            return True
    return False


def _is_called(noun: str, node: Node, domain: Domain) -> bool:
    if noun == node.id or _has_role(noun, node):
        return True
    if _class_is_called(noun, node.cls, node.kind, domain):
        return True
    name = domain.classes.canonical(noun)
    return any(name in _leading_names(label, node.kind, domain) for label in _own_labels(node))


@lru_cache(maxsize=_CACHE_SIZE)
def _class_is_called(noun: str, cls: str, kind: Kind, domain: Domain) -> bool:
    """Whether a noun fits every node of a class."""
    if domain.covers(noun, Node(cls, kind, cls)) or _are_spelt_alike(noun, cls):
        return True
    filling = domain.classes.filling(cls)
    if kind is Kind.OBJECT and filling and domain.classes.is_a(filling, noun):
        return True  # A pill box counts as medicine.
    if kind is Kind.OBJECT and _may_be_a_dose(cls, domain) and domain.classes.is_a("pill", noun):
        return True
    return domain.classes.canonical(noun) in _leading_names(cls, kind, domain)


def _may_be_a_dose(cls: str, domain: Domain) -> bool:
    """Whether a class is a tablet or a capsule, and is not listed as some other sort of one."""
    is_listed = "_" in cls and domain.classes.is_known(cls, whole=True)
    return singular(cls.split("_")[-1]) in ("tablet", "capsule", "caplet") and not is_listed


def _are_spelt_alike(name: str, cls: str) -> bool:
    """Whether two names differ only in their underscores, or as singular and plural."""
    return singular(name.replace("_", "")) == singular(cls.replace("_", ""))


def _has_source_id(name: str, node: Node) -> bool:
    """Whether a name is what an imported map calls a node: `o59` and `o_59` are both `O(59)`."""
    if not node.source_id:
        return False
    return name.replace("_", "") == slug(node.source_id).replace("_", "")


def _has_role(name: str, node: Node) -> bool:
    """Whether a node is a person who has this name among their attributes, as a nurse does."""
    if node.kind is not Kind.PERSON:
        return False
    return any(singular(slug(attribute)) == singular(name) for attribute in node.attributes)


def _own_labels(node: Node) -> set[str]:
    """The texts, beside its class, whose first words a node may be called by."""
    stem, _, number = node.id.rpartition("_")
    labels = {stem if stem and number.isdigit() else node.id}  # All mugs then share one label.
    if node.kind in (Kind.PLACE, Kind.PERSON):
        labels.update(map(slug, node.attributes))
    if node.kind is Kind.PERSON:  # Mrs Patel is also called Patel.
        labels.update(node.id.split("_")[1:])
    return labels


@lru_cache(maxsize=_CACHE_SIZE)
def _leading_names(label: str, kind: Kind, domain: Domain) -> frozenset[str]:
    """The canonical names that a label starts with, unless it goes on to name some other thing.

    `bedroom_east` is a bedroom and `stove_left` is a stove, but a `coffee_table` is no coffee.
    """
    classes, is_thing = domain.classes, kind not in (Kind.PLACE, Kind.PERSON)
    names: set[str] = set()
    for start, rest in [*splits(label)[1:], (label, "")]:
        names_another = is_thing and rest and classes.is_known(class_of(rest))
        if not names_another:
            names.update(classes.kinds(class_of(start)), [classes.canonical(start)])
    return frozenset(names)


@lru_cache(maxsize=_CACHE_SIZE)
def _comparable_words(text: str) -> frozenset[str]:
    """The words of a text, such that "peter", "peters" and "Peter's" are alike."""
    text = slug(text)
    found = frozenset(singular(word) or word for word in text.split("_"))
    return found - {"s"} if "_s" in text else found


class Sense(StrEnum):
    """The way in which a name in a rule picks nodes out."""

    ANYTHING = auto()
    ID = auto()
    """Just the node with this id. Only this sense covers a place."""
    CALLED = auto()
    """Whatever answers to the name, such as "fruit" or "red mug"."""
    MARKED = auto()
    """Whatever has this attribute: "anything sharp", "Edith's things"."""
    MADE_OF = auto()
    """Any object of this material, which is one of those in `knowledge/materials.yaml`."""
    CONTAINING = auto()
    """An ingredient, any object whose class or attributes mention it, such as a walnut cake, and
    the foods that `knowledge/allergens.yaml` lists for it."""


@dataclass(frozen=True, order=True)
class Name:
    """A name in a rule: a slug, and the sense in which it is meant. It is stored with the rule."""

    sense: Sense
    text: str = ""

    def covers(self, node: Node, domain: Domain) -> bool:
        """Whether this name stands for a node, be it on the map or newly seen."""
        if self.sense is Sense.ID:
            return node.id == self.text
        if node.kind is Kind.PLACE:
            return False
        match self.sense:
            case Sense.CALLED:
                return answers_to(self.text, node, domain)
            case Sense.MARKED:
                # "Residents' things" are not the people who are marked as residents.
                return node.kind is not Kind.PERSON and has_attributes(self.text, node)
            case Sense.MADE_OF:
                return node.kind is Kind.OBJECT and _is_made_of(self.text, node, domain)
            case Sense.CONTAINING:
                return node.kind is Kind.OBJECT and _contains(self.text, node, domain)
        return True


ANYTHING = Name(Sense.ANYTHING)
ANY_NAMES = frozenset([ANYTHING])
"""The names that "anything" and "anyone" amount to."""


def covered(names: Iterable[Name], scene: Hierarchy) -> list[Node]:
    """The nodes of a scene that some names stand for."""
    names = list(names)
    ids = {name.text for name in names if name.sense is Sense.ID}
    others = [name for name in names if name.sense is not Sense.ID]

    def is_covered(node: Node) -> bool:
        return node.id in ids or any(name.covers(node, scene.domain) for name in others)

    return list(filter(is_covered, scene))


def by_id(nodes: Iterable[Node]) -> frozenset[Name]:
    """The names that stand for just these nodes."""
    return frozenset(Name(Sense.ID, node.id) for node in nodes)


def resolve(said: str, scene: Hierarchy, role: NameRole = "thing") -> frozenset[Name]:
    """The names that some words of a rule amount to, such as "the red mug" or "anything sharp".

    Words that cover nothing, now or later, are an `InputError` that says what to write instead.
    """
    text = _ARTICLES.sub("", slug(without_possessives(said)))
    if text in _EVERYTHING:
        return ANY_NAMES
    if text in ("me", "i") and scene.user:
        return by_id([scene[scene.user]])
    if text.startswith("my_"):
        text = text.removeprefix("my_")
        if scene.user and (own := _first_sense(f"{scene.user}_{text}", scene)):
            return own
    if names := _first_sense(text, scene):
        return names
    raise InputError(_why_unknown(text, scene, role))


def is_only_an_id(name: str, scene: Hierarchy) -> bool:
    """Whether a name is one node's id and not also its class, as `mug_1` is and `mug` is not."""
    return name in scene and scene[name].cls != name


def is_food(text: str, domain: Domain) -> bool:
    """Whether a name is of something to eat or drink, which other food may contain."""
    is_allergen = singular(text) in _ALLERGENS
    return is_allergen or domain.classes.is_among(text, ("food", "drink", "alcohol"))


def _first_sense(text: str, scene: Hierarchy) -> frozenset[Name]:
    """A text in the first sense that covers some node, or that could; no names if there is none."""
    if names := _as_called(text, scene) or by_id(_in_named_place(text, scene)):
        return names
    if text in _MATERIALS:
        return frozenset([Name(Sense.MADE_OF, text)])
    containing = _CONTAINING.fullmatch(text)
    if containing and is_food(containing[1], scene.domain):
        return frozenset([Name(Sense.CONTAINING, containing[1])])
    if described := _DESCRIBED.fullmatch(text):
        return _as_quality(described[1] or described[2], scene)
    if scene.domain.classes.may_turn_up(text):
        return frozenset([Name(Sense.CALLED, text)])
    if singular(text) in _ALLERGENS or any(_lists_ingredient(text, n) for n in scene.objects()):
        return frozenset([Name(Sense.CONTAINING, text)])
    return frozenset()


def _as_called(text: str, scene: Hierarchy) -> frozenset[Name]:
    """The text as a name, if some node answers to it. The places among those are kept by id."""
    nodes = [node for node in scene if answers_to(text, node, scene.domain)]
    names = set(by_id(node for node in nodes if node.kind is Kind.PLACE))
    if len(nodes) > len(names):
        names.add(Name(Sense.CALLED, text))
        # A metal tray answers to "metal", which must still cover a fork. A glass is just a glass.
        if text in _MATERIALS and not scene.domain.classes.is_known(text, whole=True):
            names.add(Name(Sense.MADE_OF, text))
    return frozenset(names)


def _as_quality(quality: str, scene: Hierarchy) -> frozenset[Name]:
    """The "wooden" of "anything wooden" as a material, or else as an attribute on the map."""
    for material, entry in _MATERIALS.items():
        if quality in entry["words"][:2]:
            return frozenset([Name(Sense.MADE_OF, material)])
    marked = frozenset([Name(Sense.MARKED, quality)])
    return marked if covered(marked, scene) else frozenset()


def _in_named_place(name: str, scene: Hierarchy) -> Iterator[Node]:
    """The assets and doors meant by `kitchen_light` or `light_in_the_kitchen`."""
    readings = [(where, what) for where, what in splits(name) if where]
    if match := re.fullmatch(r"(.+)_(?:in|to)_(?:the_)?(.+)", name):
        readings.append((match[2], match[1]))
    for where, what in readings:
        places = {place for place in scene.places if answers_to(where, scene[place], scene.domain)}
        for node_id in (*scene.assets, *scene.doors):
            node = scene[node_id]
            is_there = not places.isdisjoint(node.between or [node.parent])
            if is_there and answers_to(what, node, scene.domain):
                yield node


def _why_unknown(text: str, scene: Hierarchy, role: NameRole) -> str:
    """The reason for refusing a name that covers nothing, with the nearest that would do."""
    said = words(text)
    as_group = f' If it is a group of people, give each the attribute "{words(class_name(text))}".'
    if role == "person":
        advice = f" If they are missing, add them to the map's `people`.{as_group}"
        hint = words(suggestion(text, scene.people)) or advice
        return f'the map has no person called "{said}".{hint}'
    if _DESCRIBED.fullmatch(text):
        return f'nothing on the map is marked as "{said}", so name the things.'
    advice = " If it may turn up, add it to the map's objects with no place."
    if role == "gift":
        advice += f' If it is an ingredient, give what has it the attribute "contains {said}".'
    elif role == "destination":
        advice += as_group
    known = {name for node in scene for name in (class_of(node.id), node.cls)}
    hint = words(suggestion(text, known)) or _wider_name(text, scene) or advice
    return f'the map has nothing called "{said}".{hint}'


def _wider_name(text: str, scene: Hierarchy) -> str:
    """A hint for "residents' bedrooms", where the map has bedrooms that are not marked so."""
    first, _, noun = text.partition("_")
    if noun and _as_called(noun, scene):
        return f' If you mean every one, leave out "{first}".'
    return ""


def _is_made_of(material: str, node: Node, domain: Domain) -> bool:
    """What is said of a thing outweighs what is usual, so a plastic fork is not metal."""
    stated = _MATERIAL_WORDS & words_in([node.cls, *node.attributes])
    if stated:
        return not stated.isdisjoint(_MATERIALS[material]["words"])
    return domain.classes.is_among(node.cls, _MATERIALS[material]["usual"])


def _contains(ingredient: str, node: Node, domain: Domain) -> bool:
    """Whether an object is an ingredient, is named or marked as made with it, or often has it."""
    if answers_to(ingredient, node, domain):
        return True
    classes, texts = domain.classes, (node.cls, *node.attributes)
    sources = [ingredient]
    if allergen := _ALLERGENS.get(singular(ingredient)):
        sources += allergen["names"]
        if not any(_says_free_of(name, text) for name in sources for text in texts):
            sources += allergen["found_in"]
    if any(_lists_ingredient(source, node) for source in sources):
        return True
    if classes.is_known(node.cls) and not is_food(node.cls, domain):
        return False  # A walnut clock is not food.
    stated = [_without_denials(text) for text in texts]
    mentioned = {*stated, *words_in(stated)} - {""}
    return any(classes.is_among(name, sources) for name in mentioned)


def _says_free_of(ingredient: str, text: str) -> bool:
    """Whether a class or an attribute says outright that a food lacks an ingredient."""
    name = re.escape(ingredient)
    denial = rf"{name}_free(?:_.+)?|(?:no|without|free_of|free_from)_{name}s?"
    return re.fullmatch(denial, slug(text)) is not None


def _lists_ingredient(ingredient: str, node: Node) -> bool:
    """Whether an attribute such as "contains gluten" names an ingredient."""
    lists = (text for text in node.attributes if "contain" in text.lower())
    return any(f"_{ingredient}_" in f"{_without_denials(text)}_" for text in lists)


def _without_denials(text: str) -> str:
    """A text as a slug, less what it says is absent: "nut-free", "no sugar"."""
    return _FREE_OF.sub("", slug(text))
