"""Reads BEHAVIOR-1K's activities, and translates their goals into our goal language.

They are written in BDDL, a dialect of PDDL. It names a class by a WordNet synset, such as
`candle.n.01`, and an object by a numbered instance of one, such as `candle.n.01_2`.

In a translated goal, objects of one class are interchangeable, and `forpairs` is a true matching.
BDDL's `inside` is geometric, while ours means the direct parent. So a goal also accepts an object
that rides on a carrier that it starts on, or that the goal puts it on: a pizza on its plate in the
fridge is in the fridge.
"""

import json
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lookplangraph.planners.baselines.pddl.syntax import read_nested_lists
from lookplangraph.scene.goals import (
    Amount,
    And,
    Fact,
    For,
    ForPairs,
    Goal,
    Not,
    Or,
    Predicate,
    Selector,
    Term,
    merged,
)
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Kind, State

Expression = list[Any]
"""A bracketed list of words and further expressions."""

_DEFINITION = re.compile(r".*/activity_definitions/([^/]+)/problem0\.bddl")
_ANNOTATIONS = "/generated_data/propagated_annots_canonical.json"
_CONNECTIVES = {"and", "or", "not", "imply"}
_QUANTIFIERS = {"forall", "exists", "forn", "forpairs", "fornpairs"}
PLACEMENTS = {"inside", "ontop"}
_SUPPORTED = {*PLACEMENTS, "open", "inroom"}


@dataclass(frozen=True)
class BddlActivity:
    """One activity's definition: its objects, the facts that hold at the start, and its goal."""

    name: str
    instances: dict[str, list[str]]
    """Each synset's instances, such as `candle.n.01_2`. Wildcards are left out."""
    start: list[Expression]
    goal: Expression

    def mentioned_facts(self) -> Iterator[Expression]:
        """Yield every atomic fact that the start or the goal mentions."""
        return atomic_facts(["and", *self.start, self.goal])

    def placements(self) -> list[Expression]:
        """List the mentioned facts that are an `inside` or an `ontop`."""
        return [fact for fact in self.mentioned_facts() if fact[0] in PLACEMENTS]


def read_archive(archive: Path) -> tuple[list[BddlActivity], dict[str, Any]]:
    """Read the activities that a scene graph can express, and the properties of every synset."""
    activities, properties = [], {}
    with tarfile.open(archive) as tar:
        for member in tar:
            file = tar.extractfile(member) if member.isfile() else None
            if file is None:
                continue
            if member.name.endswith(_ANNOTATIONS):
                properties = json.load(file)
            elif definition := _DEFINITION.fullmatch(member.name):
                activity = _parse_activity(definition[1], file.read().decode())
                if all(fact[0] in _SUPPORTED for fact in activity.mentioned_facts()):
                    activities.append(activity)
    return sorted(activities, key=lambda activity: activity.name), properties


def _parse_activity(name: str, text: str) -> BddlActivity:
    # BDDL puts a question mark before variables and instances alike, so it tells nothing.
    definition: Expression = read_nested_lists(text.lower().replace("?", " "))
    sections = {section[0]: section[1:] for section in definition[1:]}
    instances: dict[str, list[str]] = {}
    for word in sections[":objects"]:
        if word != synset(word) and not word.endswith("*"):
            instances.setdefault(synset(word), []).append(word)
    start = [fact for fact in sections[":init"] if not str(fact[1]).endswith("*")]
    return BddlActivity(name, instances, start, sections[":goal"][0])


def atomic_facts(expression: Expression, negated: bool = True) -> Iterator[Expression]:
    """Yield the facts in a formula. Without `negated`, only those that it may ask to be true."""
    head, *parts = expression
    if head in _QUANTIFIERS:
        yield from atomic_facts(parts[-1], negated)
    elif head in _CONNECTIVES:
        if not negated and head in ("not", "imply"):
            parts = parts[1:]
        for part in parts:
            yield from atomic_facts(part, negated)
    else:
        yield expression


def synset(word: str) -> str:
    """The synset of an instance: `candle.n.01` for `candle.n.01_2`."""
    return re.sub(r"(?<=\d)_(\d+|\*)$", "", word)


def our_name(word: str) -> str:
    """Turn `candle.n.01` into the class `candle`, and `candle.n.01_2` into the id `candle_2`."""
    return slug(re.sub(r"\.n\.\d+", "", word))


CARRIER_DEPTH = 2
"""Through how many carriers an object still counts as inside something."""

COUNTS_ARE_MINIMUMS = {"stacking_wood"}
"""Activities whose goals cannot be met if `forn` means exactly so many, as it usually does."""

Bound = Mapping[str, Selector]
"""What each quantified variable is called in our goal."""


def translate_goal(activity: BddlActivity, scene: Scene) -> Goal:
    """Make a goal that holds whenever BDDL's does, for some numbering of each class's objects."""
    return _Translator(activity, scene).goal(activity.goal, {})


def _loop(term: Term, body: Goal) -> Goal:
    """Make the goal `for TERM (BODY)`, or a single fact where that means the same."""
    if isinstance(body, Fact):
        first, *rest = body.terms
        variable = Term(term.selector)
        if term.universal and first == variable and variable not in rest:
            return replace(body, terms=(replace(term, amount=Amount.ALL), *rest))
        if term.amount is Amount.ANY and rest == [variable] and first.amount is Amount.THE:
            return replace(body, terms=(first, term))
    return For(term, body)


class _Translator:
    """Translates the goal of one activity, by recursion over its expression."""

    def __init__(self, activity: BddlActivity, scene: Scene) -> None:
        self.activity, self.scene = activity, scene
        self.wanted = list(atomic_facts(activity.goal, negated=False))
        self.carriers: dict[str, set[str]] = defaultdict(set)
        """For each class, the portable classes that it starts on or in, or that the goal offers."""
        portable = {node.cls for node in scene.objects()}
        for fact in (*activity.start, *self.wanted):
            carrier = our_name(synset(fact[2])) if fact[0] in PLACEMENTS else ""
            if carrier in portable:
                self.carriers[our_name(synset(fact[1]))].add(carrier)

    def goal(self, expression: Expression, bound: Bound) -> Goal:
        """Translate any expression, given what the variables around it are called."""
        match expression:
            case ["and", *parts]:
                return merged(And, (self.goal(part, bound) for part in parts))
            case ["or", *parts]:
                return self.alternatives(parts, bound)
            case ["not", part]:
                return self.negation(part, bound)
            case ["imply", condition, result]:
                return merged(Or, [self.negation(condition, bound), self.goal(result, bound)])
            case ["forall", variable, body]:
                return self.quantified(Amount.EACH, variable, body, bound)
            case ["exists", variable, body]:
                return self.quantified(Amount.ANY, variable, body, bound)
            case ["forn", [count], variable, body]:
                least = self.activity.name in COUNTS_ARE_MINIMUMS
                amount = Amount.AT_LEAST if least else Amount.EXACTLY
                return self.quantified(amount, variable, body, bound, int(count))
            case ["forpairs", [first, _, first_synset], [second, _, second_synset], body]:
                pair = Selector((our_name(first_synset),)), Selector((our_name(second_synset),))
                return ForPairs(*pair, self.goal(body, {**bound, first: pair[0], second: pair[1]}))
            case ["open", thing]:
                return Fact(State.OPEN, (self.term(thing, bound),))
            case ["ontop", item, target]:
                return Fact(Predicate.ONTOP, (self.term(item, bound), self.term(target, bound)))
            case ["inside", item, target]:
                return self.inside(self.term(item, bound), self.term(target, bound))
        raise ValueError(f"{self.activity.name}: cannot translate {expression}")

    def term(self, word: str, bound: Bound) -> Term:
        """Name a class's only instance by class, furniture by id, and like objects by a tag."""
        if word in bound:
            return Term(bound[word])
        node, instances = self.scene[our_name(word)], self.activity.instances[synset(word)]
        if len(instances) == 1:
            return Term(Selector((node.cls,)))
        if node.kind is Kind.ASSET:
            return Term(Selector((node.id,)))
        return Term(Selector((node.cls,), tag=sorted(instances).index(word) + 1))

    def quantified(
        self, amount: Amount, variable: Expression, body: Expression, bound: Bound, count: int = 1
    ) -> Goal:
        """Translate `forall`, `exists` or `forn`. One that leaves no choice becomes its body."""
        name, _, kind = variable
        selector = Selector((our_name(kind),))
        inner = self.goal(body, {**bound, name: selector})
        unused = not any(name in fact for fact in atomic_facts(body))
        if count == 1 and (unused or len(self.activity.instances[kind]) == 1):
            return inner
        return _loop(Term(selector, amount, count), inner)

    def alternatives(self, parts: list[Expression], bound: Bound) -> Goal:
        """Translate an `or`. One that offers every instance as a target becomes `any`."""
        first = parts[0]
        if first[0] in PLACEMENTS and first[2] not in bound:
            relation, item, kind = first[0], first[1], synset(first[2])
            to_each = [[relation, item, target] for target in self.activity.instances[kind]]
            lists_each = len(parts) == len(to_each) and all(fact in parts for fact in to_each)
            if lists_each and len(to_each) > 1:
                any_target = Term(Selector((our_name(kind),)), Amount.ANY)
                return Fact(Predicate(relation), (self.term(item, bound), any_target))
        return merged(Or, (self.goal(part, bound) for part in parts))

    def negation(self, part: Expression, bound: Bound) -> Goal:
        """Translate a `not`. An instance named only there gets `any`, or it would mean all."""
        if part[0] == "open":
            return Fact(State.CLOSED, (self.term(part[1], bound),))
        goal: Goal = Not(self.goal(part, bound))
        for word in dict.fromkeys(word for fact in atomic_facts(part) for word in fact[1:]):
            term = self.term(word, bound)
            if term.selector.tag and not any(word in fact for fact in self.wanted):
                goal = For(replace(term, amount=Amount.ANY), goal)
        return goal

    def inside(self, item: Term, target: Term, depth: int = 0) -> Goal:
        """Translate `inside`: the item is in the target, or rides on or in a carrier that is."""
        direct = Fact(Predicate.INSIDE, (item, target))
        classes = {carrier for name in item.selector.names for carrier in self.carriers[name]}
        classes -= set(target.selector.names)
        if not classes or depth == CARRIER_DEPTH:
            return direct
        is_only_carrier = sum(node.cls in classes for node in self.scene) == 1
        selector = Selector(tuple(sorted(classes)))
        carrier = Term(replace(selector, tag=0) if selector == item.selector else selector)
        riding = And((Fact(Predicate.AT, (item, carrier)), self.inside(carrier, target, depth + 1)))
        if is_only_carrier:
            return Or((direct, riding))
        return Or((direct, For(replace(carrier, amount=Amount.ANY), riding)))
