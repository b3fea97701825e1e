"""Writes the selector for the nodes that were chosen.

Classes and filters are preferred to ids, so that a thing which the map lacks may still serve.
"""

from dataclasses import replace

from lookplangraph.knowledge.words import class_name, singular
from lookplangraph.language.drafts import EXACT_NAME, Except, Made
from lookplangraph.language.grounding.candidates import GUESS, Candidate, Role
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.matcher_scores import LIKELY
from lookplangraph.language.grounding.name_fit import COVERS
from lookplangraph.language.grounding.qualifiers import (
    Qualifier,
    described_by,
    take_apart,
)
from lookplangraph.language.lexicon import ANYTHING, COLOURS, PACKAGING, PORTIONS
from lookplangraph.language.matcher import Description, match
from lookplangraph.scene.formulas.tree import Filter
from lookplangraph.scene.goals import From, Like, Selector, Was, matching
from lookplangraph.scene.goals.selection import ANY_OBJECT
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Kind, Node


def selector_for(
    said: Selector, chosen: list[Candidate], role: Role, finder: CandidateFinder
) -> Selector:
    nodes = [candidate.node for candidate in chosen]
    ids = {node.id for node in nodes}
    classes = tuple(dict.fromkeys(node.cls for node in nodes))
    filters: list[Filter] = [
        like for like in map(_like, chosen[0].verdicts) if _all_pass(like, nodes, finder)
    ]
    unmet: list[Filter] = []
    for test in said.filters:
        if isinstance(test, Was):
            if all((test.state in node.states) != test.negated for node in nodes):
                filters.append(Was(test.state, test.negated))
        elif isinstance(test, Except):
            filters += _exception(test, finder)
        elif type(test) is From:
            carriers = _carriers(test, nodes, role.group, finder)
            if carriers and not test.negated:
                filters.append(From(plainly(carriers, finder)))
            elif test.negated or _map_may_be_stale(nodes, role):
                unmet += _source(test, said, role, finder)
    if singular(said.names[0]) in ANYTHING and said.names[0] not in classes and not role.needs:
        classes = (ANY_OBJECT,)
    if unmet:
        return Selector(classes, (*filters, *unmet), said.tag)
    mapped = {singular(cls): cls for cls in classes}
    as_said = [mapped.get(singular(name), slug(class_name(name))) for name in said.names]
    plain = as_said if role.group or len(said.names) > 1 else []
    for names in (tuple(plain), classes):
        selector = Selector(names, tuple(filters), said.tag)
        if names and {node.id for node in matching(selector, finder.scene)} == ids:
            return selector
    others = [node for node in matching(selector, finder.scene) if node.id not in ids]
    is_singled_out = said.names[0] in ids or EXACT_NAME in said.filters or chosen[0].verdicts
    if role.moved and not is_singled_out and (away := _not_where(others, finder)):
        selector = replace(selector, filters=(*filters, away))
        if {node.id for node in matching(selector, finder.scene)} == ids:
            return selector
    return Selector(tuple(node.id for node in nodes), (), said.tag)


def selector_to_search_for(
    said: Selector, denied: list[Candidate], role: Role, finder: CandidateFinder
) -> Selector:
    """A thing that the map lacks keeps every word that tells it from the things that it has."""
    if denied:
        best = max(denied, key=lambda candidate: candidate.score)
        names: tuple[str, ...] = (best.node.cls,)
        asked = list(best.verdicts)
    else:
        parts = [_class_and_qualifiers(name, finder) for name in said.names]
        names = tuple(name for name, _ in parts)
        asked = [*parts[0][1], *finder.further_qualifiers(said)]
        is_described = any(node.attributes for node in finder.scene.objects())
        asked = [q for q in asked if is_described or not _is_colour(q)]
    filters: list[Filter] = [*map(_like, asked)]
    for test in said.filters:
        if isinstance(test, Except):
            filters += _exception(test, finder)
        elif type(test) is From:
            filters += _source(test, said, role, finder)
        elif isinstance(test, Was) and not isinstance(test, Made) and denied:
            filters.append(test)
    return Selector(names, tuple(filters), said.tag)


def without_the_mapped(selector: Selector, finder: CandidateFinder) -> Selector:
    """A search is for what the map lacks, so no mapped thing that was turned down may end it."""
    refused = [node.id for node in matching(selector, finder.scene)]
    if not refused:
        return selector
    return replace(selector, filters=(*selector.filters, Like(tuple(refused), negated=True)))


def plainly(ids: list[str], finder: CandidateFinder) -> Selector:
    """Some nodes, by class if they are all of their classes."""
    by_class = Selector(tuple(dict.fromkeys(finder.scene[i].cls for i in ids)))
    return by_class if len(matching(by_class, finder.scene)) == len(ids) else Selector(tuple(ids))


def _like(qualifier: Qualifier) -> Like:
    return Like((slug(" ".join(qualifier.words)) or "percent",))


def _is_colour(qualifier: Qualifier) -> bool:
    return qualifier.words[0] in COLOURS


def _all_pass(test: Like, nodes: list[Node], finder: CandidateFinder) -> bool:
    """Whether a word is among the attributes of each. One that is a name or a state is not."""
    ids = tuple(node.id for node in nodes)
    passing = matching(Selector(ids, (test,), exact=True), finder.scene)
    return len(passing) == len(nodes) and all(node.attributes for node in nodes)


def _class_and_qualifiers(name: str, finder: CandidateFinder) -> tuple[str, list[Qualifier]]:
    words, numbered = take_apart(name.split("_"))
    if words[1:2] == ["of"] and words[2:] and singular(words[0]) in PACKAGING | PORTIONS:
        words = words[2:]
    is_known = finder.scene.domain.classes.is_known
    colours: list[str] = []
    while words[1:] and not is_known("_".join(words), whole=True):
        if words[0] in COLOURS:
            colours.append(words[0])
        elif is_known(words[0]) or not _is_a_look(words):
            break
        words = words[1:]
    return slug(class_name("_".join(words))) or "thing", [*numbered, *described_by(colours)]


def _is_a_look(words: list[str]) -> bool:
    """Whether the first word leaves it the same kind of thing, as in "little jug"."""
    [chances] = match(tuple(words), [Description(tuple(words[1:]))])
    return chances.fitting >= LIKELY


def _not_where(others: list[Node], finder: CandidateFinder) -> From | None:
    """A filter against some objects, if they are all on one sort of furniture."""
    carriers = {finder.scene[node.parent].cls for node in others if node.parent}
    return From(Selector(tuple(carriers)), negated=True) if len(carriers) == 1 else None


def _carriers(test: From, nodes: list[Node], group: bool, finder: CandidateFinder) -> list[str]:
    """For each node, the ancestor that the source means; nothing, unless all have one."""
    scores = finder.meant(test.source)
    best = [
        max(finder.scene.origin(n.id), key=lambda i: scores.get(i, 0), default="") for n in nodes
    ]
    sure = finder.best(test.source)
    found = all(i in sure if group else scores.get(i, 0) >= GUESS for i in best)
    return list(dict.fromkeys(best)) if found else []


def _map_may_be_stale(nodes: list[Node], role: Role) -> bool:
    """Whether to trust a source that the map denies. A lone object is meant wherever it is."""
    return role.group or (nodes[0].kind is Kind.OBJECT and len(nodes) > 1)


def _source(test: From, said: Selector, role: Role, finder: CandidateFinder) -> list[From]:
    """A source, if the map has something that is plainly it, or a group needs its limit."""
    best = finder.best(test.source)
    least = 0 if role.group or singular(said.names[0]) in ANYTHING else COVERS
    if not best or max(finder.meant(test.source).values()) < least:
        return []
    return [replace(test, source=plainly(best, finder))]


def _exception(test: Except, finder: CandidateFinder) -> list[Filter]:
    excepted = finder.best(test.source)
    if excepted and set(excepted) <= set(finder.scene.places):
        return [From(plainly(excepted, finder), negated=True)]
    unknown = tuple(slug(class_name(name)) for name in test.source.names)
    return [Like(plainly(excepted, finder).names if excepted else unknown, negated=True)]
