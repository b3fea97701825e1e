"""Turns what a reader took to be forbidden into a rule that says just what the speaker said.

A reader may drop the words that limit a ban, and the rule would then forbid too much or too little.
So a standing rule is kept only if each word of the sentence's forbidding part is accounted for: by
the hours, by a name, by a verb or as a function word. A language model may instead reword a rule in
the fixed grammar, and then its hours and limits are checked.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from lookplangraph.errors import InputError
from lookplangraph.knowledge import table
from lookplangraph.language.readings import Ban, Doubt, Prohibition
from lookplangraph.language.text import plain_words, stem, stems
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.goals import Selector, matching
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.resolver import ANY_NAMES, Name, by_id, covered, resolve
from lookplangraph.scene.rules import (
    EXAMPLES,
    PUT,
    TOUCH,
    Clause,
    Rule,
    cannot_keep,
    is_rule,
    limit_in,
)
from lookplangraph.scene.rules.hours import Hours, split_hours
from lookplangraph.scene.simulator import TOGGLES
from lookplangraph.scene.wording import listed

_WORDS = table("forbidding")
_PART_END = re.compile(r"[,;!?\u2014]|[.:](?!\d)| - |\b(?:because|so)\b", re.IGNORECASE)
_NOT_TO_BE_LEFT = re.compile(r"(?:never|not|n.t)(?: ever| to)?(?: be)? (?:leave|left)\b", re.I)
_IDIOM = re.compile(r"\b(?:on (?:no|any) account|at (?:all times|any time))\b", re.IGNORECASE)


def rules_in(prohibition: Prohibition, sentence: str, scene: Scene) -> list[Rule]:
    """The standing rules that a sentence gives. What cannot be kept exactly is an `InputError`."""
    said = " ".join(sentence.split())
    if not prohibition.bans and all(rule.text == said for rule in prohibition.rules):
        return list(prohibition.rules)  # The fixed grammar has read every word.
    try:
        return [_checked_rule(prohibition, said, scene)]
    except InputError as error:
        raise cannot_keep(sentence, str(error)) from None


def rules_for(bans: Iterable[Ban], scene: Scene) -> Iterator[Rule]:
    """The rules that bind one request alone. Each is quoted in the robot's own words."""
    for ban in bans:
        clause = _clause(ban, scene)
        yield Rule(clause.shown(scene), (clause,))


def why_no_rule(sentence: str, scene: Scene) -> Doubt | None:
    """If a whole sentence is meant as a rule but cannot be kept, the reason and what to write."""
    if not is_rule(sentence) or len(_parts(sentence)) > 1:
        return None
    try:
        Rule.read(sentence, scene)
    except InputError as error:
        return Doubt(str(error))
    return None


def _checked_rule(prohibition: Prohibition, sentence: str, scene: Scene) -> Rule:
    before, hours, after = split_hours(sentence)
    without_hours = f"{before} {after}"
    if limit := limit_in(without_hours):
        raise InputError(limit)
    clauses: list[Clause] = []
    for reworded in prohibition.rules:
        clauses += reworded.clauses
    clauses += [_clause(ban, scene, hours) for ban in prohibition.bans]
    rule = Rule(sentence, tuple(dict.fromkeys(clauses)))
    has_several_parts = len({clause.verbs for clause in clauses}) > 1
    if (hours and has_several_parts) or any(clause.hours != hours for clause in clauses):
        raise InputError(f"it is not clear in which hours it holds. {EXAMPLES}")
    if prohibition.bans:
        _check_verbs_were_said(rule, sentence, scene)
    if prohibition.bans and (left := _unaccounted(without_hours, prohibition.bans, rule, scene)):
        quoted = listed([f'"{word[:40]}"' for word in left[:5]], "or")
        nearest = f"If you mean this, say just that: {rule.shown(scene)}"
        raise InputError(f"I cannot tell what {quoted} adds to it. {nearest}")
    return rule


def _check_verbs_were_said(rule: Rule, sentence: str, scene: Scene) -> None:
    """Refuse a rule whose verbs are the reader's guess, and not the speaker's."""
    says_how_left = _NOT_TO_BE_LEFT.search(sentence)
    handling = [_WORDS["touching"], _WORDS["verbs"]["pick_up"], _WORDS["verbs"]["goto"]]
    says_handling = not stems(sentence).isdisjoint(stems(" ".join(handling)))
    for clause in rule.clauses:
        if says_how_left and not clause.verbs.isdisjoint(TOGGLES):
            raise InputError("a rule forbids an action, and not how a thing is left afterwards.")
        if clause.verbs >= set(TOUCH) and not says_handling:
            nearest = f"If you mean this, say just that: {rule.shown(scene)}"
            raise InputError(f"it does not say what must not be done. {nearest}")


def _clause(ban: Ban, scene: Scene, hours: Hours | None = None) -> Clause:
    """A clause names the holder or the person first, and the thing that goes there as a partner."""
    names = _names(ban.thing, ban.said, scene) if ban.thing else ANY_NAMES
    partners = ANY_NAMES
    if ban.holder:
        names, partners = resolve(ban.holder, scene, "destination"), names
    is_person = any(node.kind is Kind.PERSON for node in covered(names, scene))
    verbs = set(ban.verbs)
    if verbs == {*PUT, Verb.HAND_OVER}:  # "To" is said of people and of places.
        verbs = {Verb.HAND_OVER} if is_person else set(PUT)
    if verbs == {Verb.HAND_OVER} and not is_person and not ban.holder:
        names, partners = ANY_NAMES, names  # The thing is to be given to no one.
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
        return by_id(found)
    return frozenset(chain.from_iterable(resolve(text, scene) for text in thing.names))


def _parts(text: str) -> list[tuple[str, ...]]:
    """The words of each part of a sentence, as its punctuation and its reasons divide it."""
    return list(filter(None, map(plain_words, _PART_END.split(_IDIOM.sub("", text)))))


def _unaccounted(text: str, bans: Iterable[Ban], rule: Rule, scene: Scene) -> list[str]:
    """The words that a rule does not reflect. A part that has none of its names is a reason."""
    # A name's last word may be a nickname. Those before it must be true of what it covers.
    nicknames = [f"{ban.said.rpartition(' ')[2]} {ban.holder}" for ban in bans]
    names = stems(" ".join([*nicknames, *_words_for_names(rule, scene)]))
    verbs = stems(" ".join(_words_for_verbs(rule, scene)))
    framing = stems(_WORDS["framing"])
    parts = _parts(text)
    forbidding = [part for part in parts if (names - framing).intersection(map(stem, part))]
    said = dict.fromkeys(chain.from_iterable(forbidding or parts))
    return [word for word in said if stem(word) not in names | verbs | framing]


def _words_for_names(rule: Rule, scene: Scene) -> Iterator[str]:
    """The names themselves, and what is true of every node that a name covers."""
    for clause in rule.clauses:
        for names in {clause.names, clause.partners} - {ANY_NAMES}:
            yield from (name.text for name in names)
            if descriptions := [_description(node, scene) for node in covered(names, scene)]:
                yield from set.intersection(*descriptions)


def _description(node: Node, scene: Scene) -> set[str]:
    """The words that are true of a node: its names, its kinds, and its and its holders' marks."""
    classes = scene.domain.classes
    texts = [node.id, *node.attributes, *classes.names(node.cls), *classes.kinds(node.cls)]
    if node.kind is Kind.ASSET and node.parent:
        # A fixture's room tells which is meant. A portable thing's room may be a condition.
        texts += ["in", node.parent]
    for holder in scene.ancestors(node.id):
        texts += holder.attributes
    return set(plain_words(" ".join(texts)))


def _words_for_verbs(rule: Rule, scene: Scene) -> Iterator[str]:
    """The ways in which people say the verbs that a rule forbids."""
    for clause in rule.clauses:
        verbs = clause.verbs
        if verbs >= set(TOUCH):
            yield _WORDS["touching"]
            verbs &= {Verb.GOTO}
        for verb in verbs:
            yield verb
            yield _WORDS["verbs"].get(verb, "")
            if skill := scene.domain.skills.get(verb):
                yield from skill.says
