"""Writes the selector for the nodes that were chosen.

Classes and filters are preferred to ids, so that a thing which the map lacks may still serve.
"""

from dataclasses import replace
from itertools import pairwise

from lookplangraph.language.choosing import Candidate, Chooser, Role, attribute_words, qualities
from lookplangraph.language.draft import Except
from lookplangraph.language.lexicon import ANYTHING, COLOURS, class_name
from lookplangraph.language.naming import COVERS, WEAK, Fit, readings
from lookplangraph.scene.classes import is_known
from lookplangraph.scene.goals import From, Like, Selector, Was, matching
from lookplangraph.scene.goals.selection import ANY_OBJECT
from lookplangraph.scene.goals.tree import Filter
from lookplangraph.scene.names import singular
from lookplangraph.scene.node import Kind, Node


def selector_for(said: Selector, chosen: list[Candidate], role: Role, chooser: Chooser) -> Selector:
    nodes = [candidate.node for candidate in chosen]
    ids = {node.id for node in nodes}
    classes = tuple(dict.fromkeys(node.cls for node in nodes))
    described = qualities(said, chosen[0].fit)
    filters: list[Filter] = [
        Like((word,))
        for word in sorted(described)
        if all(word in attribute_words(n) for n in nodes)
    ]
    unmet: list[Filter] = [Like((word,)) for word in _contradicted(said, described, nodes)]
    for test in said.filters:
        if isinstance(test, Was):
            if all((test.state in node.states) != test.negated for node in nodes):
                filters.append(test)
        elif isinstance(test, Except):
            filters += _exception(test, chooser)
        elif type(test) is From:
            carriers = _carriers(test, nodes, role.group, chooser)
            if carriers and not test.negated:
                filters.append(From(_plainly(carriers, chooser)))
            elif (test.negated or _map_may_be_stale(nodes, role)) and (
                source := _source(test, said, chooser)
            ):
                unmet.append(source)
    if singular(said.names[0]) in ANYTHING and said.names[0] not in classes:
        classes = (ANY_OBJECT,)
    if unmet:
        return Selector(classes, (*filters, *unmet), said.tag)
    plain = [class_name(name) for name in said.names] if role.group or len(said.names) > 1 else []
    for names in (tuple(plain), classes):
        selector = Selector(names, tuple(filters), said.tag)
        if names and {node.id for node in matching(selector, chooser.scene)} == ids:
            return selector
    others = [node for node in matching(selector, chooser.scene) if node.id not in ids]
    if role.moved and said.names[0] not in ids and (away := _not_where(others, chooser)):
        selector = replace(selector, filters=(*filters, away))
        if {node.id for node in matching(selector, chooser.scene)} == ids:
            return selector
    return Selector(tuple(node.id for node in nodes), (), said.tag)


def _not_where(others: list[Node], chooser: Chooser) -> From | None:
    """A filter against some objects, if they are all on one sort of furniture."""
    carriers = {chooser.scene[node.parent].cls for node in others if node.parent}
    return From(Selector(tuple(carriers)), negated=True) if len(carriers) == 1 else None


def selector_to_search_for(said: Selector, chooser: Chooser) -> Selector:
    """A thing that the map lacks keeps its name, and what a look could confirm of it."""
    splits = [_split(name) for name in said.names]
    filters: list[Filter] = []
    if any(node.attributes for node in chooser.scene if node.kind is Kind.OBJECT):
        described = qualities(said, Fit(0, splits[0][1]))
        filters += [Like((word,)) for word in sorted(described & (COLOURS | _owners(said)))]
    for test in said.filters:
        if isinstance(test, Except):
            filters += _exception(test, chooser)
        elif type(test) is From and (source := _source(test, said, chooser)):
            filters.append(source)
    return Selector(tuple(name for name, _ in splits), tuple(filters), said.tag)


def _split(phrase: str) -> tuple[str, tuple[str, ...]]:
    """A phrase's class, as far as common sense can tell, and its other words."""
    endings = [(name, rest) for name, rest, _ in readings(phrase) if phrase.endswith(name)]
    bare = [(n, rest) for n, rest in endings if not {"s", *COLOURS} & set(n.split("_")[:-1])]
    name, rest = next((pair for pair in bare if is_known(pair[0], whole=True)), bare[0])
    return class_name(name), rest


def _owners(said: Selector) -> set[str]:
    words = said.names[0].split("_")
    return {singular(word) for word, after in pairwise(words) if after == "s"}


def _contradicted(said: Selector, described: set[str], nodes: list[Node]) -> list[str]:
    """A colour or an owner that was asked for, where every known object has another."""
    if any(node.kind is not Kind.OBJECT or described & attribute_words(node) for node in nodes):
        return []
    coloured = all(attribute_words(node) & COLOURS for node in nodes)
    owned = all(any("'" in text for text in node.attributes) for node in nodes)
    return sorted(
        (described & COLOURS if coloured else set()) | (_owners(said) if owned else set())
    )


def _carriers(test: From, nodes: list[Node], group: bool, chooser: Chooser) -> list[str]:
    """For each node, the ancestor that the source means; nothing, unless all have one."""
    scores = chooser.meant(test.source)
    best = [
        max(chooser.scene.origin(n.id), key=lambda i: scores.get(i, 0), default="") for n in nodes
    ]
    sure = chooser.best(test.source)
    found = all(i in sure if group else scores.get(i, 0) > WEAK for i in best)
    return list(dict.fromkeys(best)) if found else []


def _map_may_be_stale(nodes: list[Node], role: Role) -> bool:
    """Whether to trust a source that the map denies. A lone object is meant wherever it is."""
    return nodes[0].kind is Kind.OBJECT and (role.group or len(nodes) > 1)


def _source(test: From, said: Selector, chooser: Chooser) -> From | None:
    """A source, if the map has something that is plainly it, or the name needs one."""
    best = chooser.best(test.source)
    least = 0 if singular(said.names[0]) in ANYTHING else COVERS
    if not best or max(chooser.meant(test.source).values()) < least:
        return None
    return replace(test, source=_plainly(best, chooser))


def _exception(test: Except, chooser: Chooser) -> list[Filter]:
    excepted = chooser.best(test.source)
    names = (
        _plainly(excepted, chooser).names if excepted else tuple(map(class_name, test.source.names))
    )
    return [Like(names, negated=True)]


def _plainly(ids: list[str], chooser: Chooser) -> Selector:
    """Some nodes, by class if they are all of their classes."""
    by_class = Selector(tuple(dict.fromkeys(chooser.scene[i].cls for i in ids)))
    return by_class if len(matching(by_class, chooser.scene)) == len(ids) else Selector(tuple(ids))
