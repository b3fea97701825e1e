"""From what a reader took to be forbidden to a rule that says just what the speaker said.

A reader may drop the words that limit a ban. So a standing rule is kept only if each word of the
part that forbids is accounted for: by the hours, by a name, by a verb or as a function word.
A language model may reword a rule in the fixed grammar. Its hours and limits are then checked.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from lookplangraph.errors import InputError
from lookplangraph.knowledge import table
from lookplangraph.knowledge.enumerations import Verb
from lookplangraph.language.readings import Ban, Prohibition
from lookplangraph.language.text import stem, stems
from lookplangraph.scene.goals import Selector, matching
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.resolver import ANYTHING, Name, Sense, covered, resolve
from lookplangraph.scene.rules import EXAMPLES, PUT, TOUCH, Clause, Rule, cannot_keep, limit_in
from lookplangraph.scene.rules.hours import Hours, split_hours
from lookplangraph.scene.wording import listed

_WORDS = table("forbidding")
_PART_END = re.compile(r"[,;:!?\u2014]|\.(?!\d)| - |\b(?:because|so)\b", re.IGNORECASE)
_IDIOM = re.compile(r"\b(?:on (?:no|any) account|at (?:all times|any time))\b", re.IGNORECASE)
_ANY = frozenset([ANYTHING])


def rules_in(prohibition: Prohibition, sentence: str, scene: Scene) -> list[Rule]:
    """The standing rules that a sentence gives. What cannot be kept exactly is an `InputError`."""
    said = " ".join(sentence.split())
    if not prohibition.bans and all(rule.text == said for rule in prohibition.rules):
        return list(prohibition.rules)  # The fixed grammar has read every word.
    try:
        before, hours, after = split_hours(sentence)
        rest = f"{before} {after}"
        if limit := limit_in(rest):
            raise InputError(limit)
        clauses = [clause for reworded in prohibition.rules for clause in reworded.clauses]
        clauses += [_clause(ban, scene, hours) for ban in prohibition.bans]
        rule = Rule(said, tuple(dict.fromkeys(clauses)))
        has_several_parts = len({clause.verbs for clause in clauses}) > 1
        if (hours and has_several_parts) or any(clause.hours != hours for clause in clauses):
            raise InputError(f"it is not clear in which hours it holds. {EXAMPLES}")
        if prohibition.bans and (left := _unaccounted(rest, prohibition.bans, rule, scene)):
            quoted = listed([f'"{word[:40]}"' for word in left[:5]], "or")
            nearest = f"If you mean this, say just that: {rule.shown(scene)}"
            raise InputError(f"I cannot tell what {quoted} adds to it. {nearest}")
    except InputError as error:
        raise cannot_keep(sentence, str(error)) from None
    return [rule]


def rules_for(bans: Iterable[Ban], scene: Scene) -> Iterator[Rule]:
    """The rules that bind one request alone. Each is quoted in the robot's own words."""
    for ban in bans:
        clause = _clause(ban, scene)
        yield Rule(clause.shown(scene), (clause,))


def _clause(ban: Ban, scene: Scene, hours: Hours | None = None) -> Clause:
    holder = ban.holder
    names = _names(ban.thing, ban.said, scene) if ban.thing else _ANY
    names, partners = (resolve(holder, scene), names) if holder else (names, _ANY)
    is_person = any(node.kind is Kind.PERSON for node in covered(names, scene))
    verbs = set(ban.verbs)
    if verbs == {*PUT, Verb.HAND_OVER}:  # "To" is said of people and of places.
        verbs = {Verb.HAND_OVER} if is_person else set(PUT)
    if verbs == {Verb.HAND_OVER} and not (is_person or holder):
        names, partners = _ANY, names
    return Clause.of(verbs, names, scene, partners, hours)


def _names(thing: Selector, said: str, scene: Scene) -> frozenset[Name]:
    """What the words would mean in a typed rule, if that includes all that the reader found."""
    found = matching(thing, scene)
    if said:
        with suppress(InputError):
            names = resolve(said, scene)
            if set(found) <= set(covered(names, scene)):
                return names
    if found and thing.filters:
        return frozenset(Name(Sense.ID, node.id) for node in found)
    return frozenset(name for text in thing.names for name in resolve(text, scene))


def _unaccounted(text: str, bans: Iterable[Ban], rule: Rule, scene: Scene) -> list[str]:
    """The words that a rule does not reflect. A part with none of its words is only a reason."""
    # A name's last word may be a nickname. Those before it must be true of what it covers.
    spoken = [f"{ban.said.rpartition(' ')[2]} {ban.holder}" for ban in bans]
    names = stems(" ".join([*spoken, *_words_for_names(rule, scene)]))
    verbs = stems(" ".join(_words_for_verbs(rule, scene)))
    framing = stems(_WORDS["framing"])
    parts = [slug(part).split("_") for part in _PART_END.split(_IDIOM.sub("", text))]
    forbidding = [part for part in parts if not (names - framing).isdisjoint(map(stem, part))]
    known = names | verbs | framing
    said = (word for part in forbidding or parts for word in part)
    return list(dict.fromkeys(word for word in said if word and stem(word) not in known))


def _words_for_names(rule: Rule, scene: Scene) -> Iterator[str]:
    """The names themselves, and what is true of every node that a name covers."""
    for clause in rule.clauses:
        for names in {clause.names, clause.partners} - {_ANY}:
            yield from (name.text for name in names)
            descriptions = [_description(node, scene) for node in covered(names, scene)]
            yield from set.intersection(*descriptions) if descriptions else ()


def _description(node: Node, scene: Scene) -> set[str]:
    classes = scene.domain.classes
    own = [node.id, *node.attributes, *classes.names(node.cls), *classes.kinds(node.cls)]
    # A fixture's room tells which is meant. A portable thing's may be a condition.
    room = [node.parent, "in"] if node.kind is Kind.ASSET and node.parent else []
    owners = [text for carrier in scene.ancestors(node.id) for text in carrier.attributes]
    return set(slug(" ".join([*own, *room, *owners])).split("_"))


def _words_for_verbs(rule: Rule, scene: Scene) -> Iterator[str]:
    for clause in rule.clauses:
        is_any_handling = clause.verbs >= set(TOUCH)
        if is_any_handling:
            yield _WORDS["touching"]
        for verb in clause.verbs & {Verb.GOTO} if is_any_handling else clause.verbs:
            skill = scene.domain.skills.get(verb)
            yield from (verb, _WORDS["verbs"].get(verb, ""), *(skill.says if skill else ()))
