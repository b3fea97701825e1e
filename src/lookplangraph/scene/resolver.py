"""What the names in a rule stand for. Typed and spoken rules are both resolved here.

A name goes on covering things that are found later, and it knows the site's own classes.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto

from lookplangraph.errors import InputError, suggestion
from lookplangraph.knowledge import table
from lookplangraph.knowledge.words import class_name, singular
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.hierarchy import Hierarchy
from lookplangraph.scene.names import class_of, slug, words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.wording import listed, several

_MATERIALS: dict[str, dict[str, list[str]]] = table("materials")
_MATERIAL_WORDS = frozenset(word for entry in _MATERIALS.values() for word in entry["words"])
_EVERYTHING = frozenset(("", "anything", "everything", "things", "anyone", "anybody"))
_ARTICLES = re.compile(r"^(?:(?:the|an?|any|all|our|of|this|that|these|those)_)+")
_THINGS = r"(?:anything|everything|things?|objects?|items?|stuff|belongings)"
_DESCRIBED = re.compile(
    rf"{_THINGS}_(?:(?:that_is|that_are|made_of|made_from|of|marked|belonging_to)_)?(.+)"
    rf"|(.+)_{_THINGS}"
)
_CONTAINING = re.compile(rf"(?:{_THINGS}|food)_(?:with|containing|that_contains?)_(.+?)(?:_in_it)?")
_FREE_OF = re.compile(r"(?:^|_)(?:no|without|free_(?:of|from))_.*|[^_]+_free(?=_|$)")


class Sense(StrEnum):
    """How a name picks nodes out."""

    ANYTHING = auto()
    ID = auto()
    """Just the node with this id. Only this sense covers a place."""
    CALLED = auto()
    """Whatever has this class or kind, after any of its attributes: "red mug"."""
    MARKED = auto()
    """Whatever has this attribute: "anything sharp", "Edith's things"."""
    MADE_OF = auto()
    CONTAINING = auto()
    """An ingredient, and any object whose class or attributes mention it: a walnut cake."""


@dataclass(frozen=True, order=True)
class Name:
    """A slug, and the sense in which it is meant."""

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
                return _answers_to(self.text, node, domain)
            case Sense.MARKED:
                return _attribute_words(node).issuperset(self.text.split("_"))
            case Sense.MADE_OF:
                return node.kind is Kind.OBJECT and _is_made_of(self.text, node, domain)
            case Sense.CONTAINING:
                return node.kind is Kind.OBJECT and _contains(self.text, node, domain)
        return True


ANYTHING = Name(Sense.ANYTHING)


def covered(names: Iterable[Name], scene: Hierarchy) -> list[Node]:
    """The nodes of a scene that some names stand for."""
    names = list(names)
    ids = {name.text for name in names if name.sense is Sense.ID}
    others = [name for name in names if name.sense is not Sense.ID]
    return [
        node
        for node in scene
        if node.id in ids or any(name.covers(node, scene.domain) for name in others)
    ]


def resolve(said: str, scene: Hierarchy, *, is_person: bool = False) -> frozenset[Name]:
    """The names that some words amount to in a scene. It is an error if they cover nothing."""
    text = _ARTICLES.sub("", slug(re.sub(r"['\u2019][sS]\b", "", said)))
    if text in _EVERYTHING:
        return frozenset([ANYTHING])
    if text in ("me", "i") and scene.user:
        return _ids([scene[scene.user]])
    if text.startswith("my_"):
        text = text.removeprefix("my_")
        if scene.user and (own := _plainly(f"{scene.user}_{text}", scene)):
            return own
    if names := _plainly(text, scene):
        return names
    if is_person:
        hint = words(suggestion(text, scene.people))
        raise InputError(f'the map has no person called "{words(text)}".{hint}')
    if _DESCRIBED.fullmatch(text):
        raise InputError(f'nothing on the map is marked as "{words(text)}", so name the things.')
    known = {name for node in scene for name in (class_of(node.id), node.cls)}
    advice = " If it may turn up, add it to the map's objects with no place."
    hint = words(suggestion(text, known)) or advice
    raise InputError(f'the map has nothing called "{words(text)}".{hint}')


def _plainly(text: str, scene: Hierarchy) -> frozenset[Name]:
    """A name's first sense that covers something, or that could."""
    classes = scene.domain.classes
    meant = [node for node in scene if _answers_to(text, node, scene.domain)]
    places = _ids(node for node in meant if node.kind is Kind.PLACE)
    called = frozenset([Name(Sense.CALLED, text)])
    if len(meant) > len(places):
        is_material = text in _MATERIALS and not classes.is_known(text, whole=True)
        return places | called | ({Name(Sense.MADE_OF, text)} if is_material else set())
    if names := places or _ids(_in_named_place(text, scene)):
        return names
    if text in _MATERIALS:
        return frozenset([Name(Sense.MADE_OF, text)])
    if (found := _CONTAINING.fullmatch(text)) and is_food(found[1], scene.domain):
        return frozenset([Name(Sense.CONTAINING, found[1])])
    if found := _DESCRIBED.fullmatch(text):
        return _having(found[1] or found[2], scene)
    if classes.may_turn_up(text):
        return called
    ingredient = Name(Sense.CONTAINING, text)
    is_listed = any(_lists(text, node) for node in scene.objects())
    return frozenset([ingredient] if is_listed else [])


def _having(quality: str, scene: Hierarchy) -> frozenset[Name]:
    for material, entry in _MATERIALS.items():
        if quality in entry["words"][:2]:
            return frozenset([Name(Sense.MADE_OF, material)])
    marked = Name(Sense.MARKED, quality)
    return frozenset([marked] if covered([marked], scene) else [])


def is_food(text: str, domain: Domain) -> bool:
    """Whether a name is of something to eat or drink, which other food may contain."""
    return any(domain.classes.is_a(text, kind) for kind in ("food", "drink"))


def _ids(nodes: Iterable[Node]) -> frozenset[Name]:
    return frozenset(Name(Sense.ID, node.id) for node in nodes)


def _attribute_words(node: Node) -> set[str]:
    return {word for text in node.attributes for word in slug(text).split("_")}


def _answers_to(name: str, node: Node, domain: Domain) -> bool:
    """Whether a name is a node's id or source id, or its class after any of its attributes."""
    if name == node.id or (node.source_id and name == slug(node.source_id)):
        return True
    own = set(map(singular, _attribute_words(node)))
    while not _is_called(name, node, domain):
        first, _, name = name.partition("_")
        if not name or singular(first) not in own:
            return False
    return True


def _is_called(name: str, node: Node, domain: Domain) -> bool:
    """`bedroom_east` is a bedroom and `stove_left` a stove, but a `coffee_table` is no coffee."""
    classes = domain.classes
    if domain.covers(name, node):
        return True
    is_thing = node.kind not in (Kind.PLACE, Kind.PERSON)
    labels = {node.cls, node.id, *(() if is_thing else map(slug, node.attributes))}
    if node.kind is Kind.PERSON:  # Mrs Patel is also called Patel.
        labels.update(node.id.split("_")[1:])
    for parts in (label.split("_") for label in labels):
        for cut in range(len(parts), 0, -1):
            start, rest = "_".join(parts[:cut]), class_of("_".join(parts[cut:]))
            is_another_thing = is_thing and rest and classes.is_known(rest)
            called = start == name or classes.is_a(class_of(start), name)
            if called and not is_another_thing:
                return True
    return False


def _is_made_of(material: str, node: Node, domain: Domain) -> bool:
    """What is said of a thing outweighs what is usual: a plastic fork is no metal."""
    stated = _MATERIAL_WORDS & {*_attribute_words(node), *node.cls.split("_")}
    if stated:
        return not stated.isdisjoint(_MATERIALS[material]["words"])
    return any(domain.classes.is_a(node.cls, kind) for kind in _MATERIALS[material]["usual"])


def _contains(ingredient: str, node: Node, domain: Domain) -> bool:
    if _answers_to(ingredient, node, domain) or _lists(ingredient, node):
        return True
    if domain.classes.is_known(node.cls) and not is_food(node.cls, domain):
        return False
    texts = (_FREE_OF.sub("", slug(text)) for text in (node.cls, *node.attributes))
    mentioned = (word for text in texts for word in text.split("_") if word)
    return any(domain.classes.is_a(word, ingredient) for word in mentioned)


def _lists(ingredient: str, node: Node) -> bool:
    """Whether an attribute such as "contains gluten" names an ingredient."""
    lists = (_FREE_OF.sub("", slug(text)) for text in node.attributes if "contain" in text.lower())
    return any(f"_{ingredient}_" in f"{text}_" for text in lists)


def _in_named_place(name: str, scene: Hierarchy) -> list[Node]:
    """The assets and doors meant by `kitchen_light` or `light_in_the_kitchen`."""
    parts, domain = name.split("_"), scene.domain
    readings = [("_".join(parts[:cut]), "_".join(parts[cut:])) for cut in range(1, len(parts))]
    if match := re.fullmatch(r"(.+)_(?:in|to)_(?:the_)?(.+)", name):
        readings.append((match[2], match[1]))
    return [
        node
        for node in (scene[i] for i in (*scene.assets, *scene.doors))
        for place in node.between or (node.parent or "",)
        if any(
            _answers_to(where, scene[place], domain) and _answers_to(what, node, domain)
            for where, what in readings
        )
    ]


def in_words(names: frozenset[Name], scene: Hierarchy) -> str:
    """What some names cover now and, if they will cover what is found later, their sort."""
    if names == {ANYTHING}:
        return "anything"
    nodes = covered(names, scene)
    known = several(nodes, scene, joint="or")
    is_portable = not nodes or any(node.kind is Kind.OBJECT for node in nodes)
    sorts = [_sort(name) for name in sorted(names) if not _is_one_node(name, scene)]
    if not (sorts and is_portable):
        return known or "anything that is still on the map"
    is_a = scene.domain.classes.is_a
    if nodes and all(n.sense is Sense.CALLED and not is_a(nodes[0].cls, n.text) for n in names):
        return f"{known}, or any other such thing"
    adds_nothing = len(nodes) == 1 and f"any {known.partition(' ')[2]}" == sorts[0]
    examples = f" (such as {known})" if nodes and not adds_nothing else ""
    return listed(sorts, "or") + examples


def _is_one_node(name: Name, scene: Hierarchy) -> bool:
    return name.sense is Sense.ID or (name.text in scene and name.text != scene[name.text].cls)


def _sort(name: Name) -> str:
    text = words(name.text)
    return {
        Sense.MARKED: f'anything marked "{text}"',
        Sense.MADE_OF: f"anything made of {text}",
        Sense.CONTAINING: f"{text} in any form",
    }.get(name.sense, f"any {words(class_name(name.text))}")
