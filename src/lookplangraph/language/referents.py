"""What each name of a draft refers to, given what the goal does with it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from lookplangraph.language.choosing import Candidate, Chooser, Role, leaders
from lookplangraph.language.draft import SURFACE, Near, NotUnderstoodError, Rest
from lookplangraph.language.lexicon import ANYTHING
from lookplangraph.language.naming import LOOSE, PART, WEAK
from lookplangraph.language.selecting import selector_for, selector_to_search_for
from lookplangraph.scene.classes import is_a, is_furniture
from lookplangraph.scene.goals import (
    Amount,
    Fact,
    For,
    ForPairs,
    From,
    Goal,
    Not,
    Predicate,
    Selector,
    Term,
    matching,
    walk,
)
from lookplangraph.scene.names import singular, words
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, Relation, State
from lookplangraph.scene.simulator import SETS

Ask = Callable[[str, Sequence[str]], str | None]
"""Puts a question to the user, and returns the option that they chose, if any."""

_ABILITY_TO = {state: ability for ability, state in SETS.values()}
_NOT_YET_SO, _SLIGHTLY = 0.17, 0.03
_MAX_OPTIONS = 8


def facts_of(goal: Goal) -> list[Fact]:
    return [part for part in walk(goal) if isinstance(part, Fact)]


class Referents:
    """Maps a draft's selectors to a scene's. Each is decided once."""

    def __init__(self, draft: Goal, chooser: Chooser, ask: Ask | None, told: bool) -> None:
        self._chooser, self._scene, self._ask, self._told = chooser, chooser.scene, ask, told
        negated = {f for part in walk(draft) if isinstance(part, Not) for f in facts_of(part)}
        self.wanted = [fact for fact in facts_of(draft) if fact not in negated]
        self.roles: dict[Selector, Role] = defaultdict(Role)
        self._chosen: dict[Selector, Selector] = {}
        for part in walk(draft):
            self._note_roles(part)

    def __getitem__(self, said: Selector) -> Selector:
        if said not in self._chosen:
            self._chosen[said] = self._choose(said)
        return self._chosen[said]

    def _note_roles(self, part: Goal) -> None:
        match part:
            case ForPairs(first, second):
                self.roles[first].group = self.roles[second].group = True
            case For(term):
                self._note_amount(term)
            case Fact(predicate, (subject, *targets)):
                if predicate in _ABILITY_TO:
                    self.roles[subject.selector].needs.add(_ABILITY_TO[State(predicate)])
                elif predicate is not Predicate.NEAR:
                    self.roles[subject.selector].moved = True
                for target in targets:
                    self.roles[target.selector].destination = True
                for term in part.terms:
                    self._note_amount(term)

    def _note_amount(self, term: Term) -> None:
        role = self.roles[term.selector]
        role.group |= term.universal or term.amount is Amount.ANY or isinstance(term, Rest)
        role.count = max(role.count, term.count, term.selector.tag or 1)

    def _choose(self, said: Selector) -> Selector:
        role = self.roles[said]
        self._check_anchored(said)
        found = self._chooser.candidates(said, role)
        if not any(candidate.fit.score > WEAK for candidate in found):
            self._check_able(said, found)
        if role.group and role.moved:
            found = self._but_its_destination(said, found)
        if not found:
            return selector_to_search_for(said, self._chooser)
        if not role.group:
            self._weigh_by_goal(said, found)
        chosen = leaders(found, role)
        if role.group and self._is_so_already(said, chosen):
            firm = tuple(test for test in said.filters if not isinstance(test, Near))
            chosen = leaders(self._chooser.candidates(replace(said, filters=firm), role), role)
        if self._ask and not role.group and role.count == 1 and len(said.names) == 1:
            close = [c for c in found if c.score > chosen[0].score - _SLIGHTLY]
            picked = self._asked(said, close, self._ask)
            if picked:
                return Selector(tuple(candidate.node.id for candidate in picked))
            chosen = chosen if picked is None else []
        if not chosen:
            return selector_to_search_for(said, self._chooser)
        self._check_room(said, chosen[0].node)
        return selector_for(said, chosen, role, self._chooser)

    def _check_anchored(self, said: Selector) -> None:
        """Words such as "everything" mean nothing without the place that is said with them."""
        if singular(said.names[0]) in (SURFACE, *ANYTHING):
            for test in said.filters:
                if isinstance(test, From) and not self._chooser.best(test.source):
                    raise NotUnderstoodError(f"The map has no {_spoken(test.source)}.")

    def _check_able(self, said: Selector, found: list[Candidate]) -> None:
        """Refuse a name that plainly means something which cannot play its role."""
        role, name = self.roles[said], _spoken(said)
        named = (c.node for c in self._chooser.candidates(said, Role()) if c.fit.score > PART)
        node = next(named, None)
        if node is None:
            if not found and is_furniture(said.names[0]):
                raise _impossible(f"The map has no {name}.")
        elif role.moved and node.kind is not Kind.OBJECT:
            raise _impossible(f"The {name} cannot be moved, nor put in a sink or an appliance.")
        elif missing := role.needs - node.can:
            part = "door or lid" if Ability.OPEN in missing else "switch"
            raise _impossible(f"The {name} has no {part}.")
        elif not role.suits(node):
            raise _impossible(f"Nothing can go on or in the {name}.")

    def _check_room(self, said: Selector, best: Node) -> None:
        """Furniture does not move, so the map is right about which room has none."""
        for test in said.filters:
            if type(test) is From and not test.negated and best.kind is Kind.ASSET:
                room = test.source.names[0]
                if room in self._scene.places and best.parent != room and not self._told:
                    raise _impossible(f"The map has no {_spoken(said)} in the {words(room)}.")

    def _is_so_already(self, said: Selector, chosen: list[Candidate]) -> bool:
        """Whether an account would ask nothing of these nodes, so that they cannot be meant."""
        wanted = {fact.predicate for fact in self.wanted if fact.terms[0].selector == said}
        return self._told and all(wanted <= candidate.node.states for candidate in chosen)

    def _but_its_destination(self, said: Selector, found: list[Candidate]) -> list[Candidate]:
        """To put everything in the box is not to put the box in itself."""
        targets = [t for f in self.wanted if f.terms[0].selector == said for t in f.terms[1:]]
        holders = {i for target in targets for i in self._chooser.best(target.selector)}
        return [candidate for candidate in found if candidate.node.id not in holders] or found

    def _weigh_by_goal(self, said: Selector, found: list[Candidate]) -> None:
        for fact in self.wanted:
            if said in (term.selector for term in fact.terms):
                weight = self._weight(fact, is_subject=fact.terms[0].selector == said)
                for candidate in found:
                    candidate.score += weight(candidate.node)

    def _weight(self, fact: Fact, is_subject: bool) -> Callable[[Node], float]:
        """People ask for what is not so yet, say "in" of what can contain, and heat food."""
        predicate, subject = fact.predicate, fact.terms[0]
        if not is_subject:
            already = self._classes_holding(subject)
            way = None if predicate is Predicate.AT else ABILITY_FOR[Relation(predicate)]
            return lambda node: _SLIGHTLY * (way in node.can) - _NOT_YET_SO * (node.cls in already)
        if predicate in (State.HOT, State.COLD):
            return lambda node: _SLIGHTLY * _is_edible(node.cls)
        if (
            predicate in _ABILITY_TO
            and Fact(State(predicate).opposite, fact.terms) not in self.wanted
        ):
            return lambda node: -_NOT_YET_SO * (predicate in node.states)
        if fact.terms[1:] and subject.count == 1:
            there = set(self._chooser.best(fact.terms[1].selector))
            return lambda node: -_SLIGHTLY * (node.parent in there)
        return lambda node: 0

    def _classes_holding(self, subject: Term) -> set[str]:
        """The classes of furniture on which a placement of the subject would already be true."""
        if self.roles[subject.selector].destination:
            return set()
        nodes = matching(self[subject.selector], self._scene)
        parents = Counter(self._scene[node.parent].cls for node in nodes if node.parent)
        needed = len(nodes) if subject.universal else subject.count
        return {cls for cls, count in parents.items() if count >= needed}

    def _asked(self, said: Selector, tied: list[Candidate], ask: Ask) -> list[Candidate] | None:
        """The candidates that the user picks, if they do. An empty list means to look for it."""
        options: dict[str, list[Candidate]] = defaultdict(list)
        for candidate in tied:
            node = candidate.node
            label = " ".join([*node.attributes, words(node.cls)])
            if node.kind is Kind.ASSET and node.parent and len(self._scene.places) > 1:
                label += f" in the {words(node.parent)}"
            options[label].append(candidate)
        if self.roles[said].moved and tied[0].fit.score <= LOOSE:
            options["another: look for it"] = []
        if not 1 < len(options) <= _MAX_OPTIONS:
            return None
        return options.get(ask(f"Which {_spoken(said)}?", list(options)) or "")


def _is_edible(cls: str) -> bool:
    return any(is_a(word, "food") or is_a(word, "drink") for word in cls.split("_"))


def _spoken(selector: Selector) -> str:
    return " or ".join(words(name.replace("_s_", "'s "))[:60] for name in selector.names)


def _impossible(reason: str) -> NotUnderstoodError:
    return NotUnderstoodError(reason, impossible=True)
