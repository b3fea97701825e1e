"""Writes the selector, in the goal language, for the nodes that a name was taken to mean.

Classes and filters are preferred to ids, so that a like thing which the map lacks may still serve.
"""

from collections.abc import Sequence
from dataclasses import replace

from lookplangraph.knowledge.words import class_name, singular
from lookplangraph.language.drafts import EXACT_NAME, Except, Made
from lookplangraph.language.grounding.candidates import Candidate, nodes_of, ranked
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.grounding.matcher_scores import LIKELY
from lookplangraph.language.grounding.name_fit import COVERS, GUESS
from lookplangraph.language.grounding.qualifiers import Qualifier, as_qualifiers, split_qualifiers
from lookplangraph.language.grounding.roles import Role
from lookplangraph.language.lexicon import ANYTHING, COLOURS, PACKAGING, PORTIONS
from lookplangraph.language.matcher import match
from lookplangraph.language.matcher.network import Description
from lookplangraph.scene.formulas.tree import Filter
from lookplangraph.scene.goals import From, Like, Selector, Was, matching
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.resolver import ANY_OBJECT


def selector_for(
    said: Selector, chosen: list[Candidate], role: Role, finder: CandidateFinder
) -> Selector:
    """The most general selector that matches just the chosen nodes.

    The exception is a source that the map denies. The map may be stale, so that is kept as said.
    """
    scene, nodes = finder.scene, nodes_of(chosen)
    ids = {node.id for node in nodes}
    filters, unmet = _filters(said, chosen, role, finder)
    classes = tuple(dict.fromkeys(node.cls for node in nodes))
    name = said.names[0]
    if singular(name) in ANYTHING and name not in classes and not role.needs:
        classes = (ANY_OBJECT,)
    if unmet:
        return Selector(classes, (*filters, *unmet), said.tag)

    def is_exact(selector: Selector) -> bool:
        return {node.id for node in matching(selector, scene)} == ids

    if role.group or len(said.names) > 1:
        in_own_words = Selector(_spelt_as_on_the_map(said.names, classes), filters, said.tag)
        if is_exact(in_own_words):
            return in_own_words
    by_class = Selector(classes, filters, said.tag)
    if is_exact(by_class):
        return by_class
    is_singled_out = name in ids or EXACT_NAME in said.filters or chosen[0].agreements
    if role.moved and not is_singled_out:
        others = [node for node in matching(by_class, scene) if node.id not in ids]
        carriers = {scene[node.parent].cls for node in others if node.parent}
        if len(carriers) == 1:  # "A mug that is not yet on the counter."
            elsewhere = From(Selector(tuple(carriers)), negated=True)
            by_place = replace(by_class, filters=(*filters, elsewhere))
            if is_exact(by_place):
                return by_place
    return Selector(tuple(node.id for node in nodes), (), said.tag)


def selector_to_search_for(
    said: Selector, denied: list[Candidate], role: Role, finder: CandidateFinder
) -> Selector:
    """The selector for a thing that the map lacks.

    It keeps every word that tells the thing from the `denied` ones, which have the same name.
    """
    if denied:
        best = ranked(denied)[0]
        names: tuple[str, ...] = (best.node.cls,)
        qualifiers = list(best.agreements)
    else:
        parts = [_class_and_qualifiers(name, finder.scene) for name in said.names]
        names = tuple(name for name, _ in parts)
        qualifiers = [*parts[0][1], *finder.later_qualifiers(said)]
        if not any(node.attributes for node in finder.scene.objects()):
            qualifiers = [each for each in qualifiers if each.words[0] not in COLOURS]
    filters: list[Filter] = list(map(_as_filter, qualifiers))
    for test in said.filters:
        if isinstance(test, Except):
            filters.append(_exception(test, finder))
        elif type(test) is From:
            filters += _source(test, said, role, finder)
        elif isinstance(test, Was) and not isinstance(test, Made) and denied:
            filters.append(test)
    return Selector(names, tuple(filters), said.tag)


def without_mapped_nodes(selector: Selector, scene: Scene) -> Selector:
    """A search is for what the map lacks, so no mapped thing that was turned down may end it."""
    refused = tuple(node.id for node in matching(selector, scene))
    if not refused:
        return selector
    return replace(selector, filters=(*selector.filters, Like(refused, negated=True)))


def shortest_selector(ids: Sequence[str], scene: Scene) -> Selector:
    """A selector for some nodes: by class if they are all of their classes, and else by id."""
    by_class = Selector(tuple(dict.fromkeys(scene[node_id].cls for node_id in ids)))
    return by_class if len(matching(by_class, scene)) == len(ids) else Selector(tuple(ids))


def _filters(
    said: Selector, chosen: list[Candidate], role: Role, finder: CandidateFinder
) -> tuple[tuple[Filter, ...], list[From]]:
    """The filters that all the chosen nodes pass, and the sources to keep though they do not."""
    scene, nodes = finder.scene, nodes_of(chosen)
    attributes = map(_as_filter, chosen[0].agreements)
    passed: list[Filter] = [test for test in attributes if _all_have(test, nodes, scene)]
    unmet: list[From] = []
    for test in said.filters:
        if isinstance(test, Was):
            if all((test.state in node.states) != test.negated for node in nodes):
                passed.append(Was(test.state, test.negated))
        elif isinstance(test, Except):
            passed.append(_exception(test, finder))
        elif type(test) is From:
            holders = _holders(test.source, nodes, role, finder)
            if holders and not test.negated:
                passed.append(From(shortest_selector(holders, scene)))
            elif test.negated or _map_may_be_stale(nodes, role):
                unmet += _source(test, said, role, finder)
    return tuple(passed), unmet


def _spelt_as_on_the_map(names: tuple[str, ...], classes: tuple[str, ...]) -> tuple[str, ...]:
    spellings = {singular(cls): cls for cls in classes}
    return tuple(spellings.get(singular(name), slug(class_name(name))) for name in names)


def _as_filter(qualifier: Qualifier) -> Like:
    return Like((slug(" ".join(qualifier.words)) or "percent",))  # Only "%" has an empty slug.


def _all_have(test: Like, nodes: list[Node], scene: Scene) -> bool:
    """Whether a word is among the attributes of each node. Its class or state does not count."""
    ids = tuple(node.id for node in nodes)
    passing = matching(Selector(ids, (test,), exact=True), scene)
    return len(passing) == len(nodes) and all(node.attributes for node in nodes)


def _class_and_qualifiers(name: str, scene: Scene) -> tuple[str, list[Qualifier]]:
    """The class to look for, and the values and colours that the thing must have."""
    words, values = split_qualifiers(name.split("_"))
    if len(words) > 2 and words[1] == "of" and singular(words[0]) in PACKAGING | PORTIONS:
        words = words[2:]  # "A bottle of milk" is milk.
    is_known = scene.domain.classes.is_known
    colours: list[str] = []
    while len(words) > 1 and not is_known("_".join(words), whole=True):
        if words[0] in COLOURS:
            colours.append(words[0])
        elif is_known(words[0]) or not _starts_with_a_look(words):
            break
        words = words[1:]
    cls = slug(class_name("_".join(words))) or "thing"
    return cls, [*values, *as_qualifiers(colours)]


def _starts_with_a_look(words: list[str]) -> bool:
    """Whether the first word leaves it the same kind of thing, as in "little jug"."""
    [chances] = match(tuple(words), [Description(tuple(words[1:]))])
    return chances.fitting >= LIKELY


def _holders(source: Selector, nodes: list[Node], role: Role, finder: CandidateFinder) -> list[str]:
    """For each node, the holder that a source means. The list is empty unless all have one."""
    scores, best = finder.scores(source), finder.best(source)
    holders: list[str] = []
    for node in nodes:
        origin = finder.scene.origin(node.id)
        holder = max(origin, key=lambda each: scores.get(each, 0), default="")
        is_meant = holder in best if role.group else scores.get(holder, 0) >= GUESS
        if not is_meant:
            return []
        holders.append(holder)
    return list(dict.fromkeys(holders))


def _map_may_be_stale(nodes: list[Node], role: Role) -> bool:
    """Whether to trust a source that the map denies. A lone object is meant wherever it is."""
    return role.group or (nodes[0].kind is Kind.OBJECT and len(nodes) > 1)


def _source(test: From, said: Selector, role: Role, finder: CandidateFinder) -> list[From]:
    """A source in the scene's names, if the map plainly has it or a group needs its limit."""
    best = finder.best(test.source)
    needs_a_limit = role.group or singular(said.names[0]) in ANYTHING
    least = 0 if needs_a_limit else COVERS
    if not best or max(finder.scores(test.source).values()) < least:
        return []
    return [replace(test, source=shortest_selector(best, finder.scene))]


def _exception(test: Except, finder: CandidateFinder) -> Filter:
    """The filter that leaves out a room, some nodes, or a class that the map lacks."""
    excepted = finder.best(test.source)
    if not excepted:
        return Like(tuple(slug(class_name(name)) for name in test.source.names), negated=True)
    selector = shortest_selector(excepted, finder.scene)
    if set(excepted) <= set(finder.scene.places):
        return From(selector, negated=True)
    return Like(selector.names, negated=True)
