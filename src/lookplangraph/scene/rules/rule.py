"""What the robot's owner forbids, whatever a planner or a model says.

A `Rule` is the owner's words and the clauses that they amount to. `rule_grammar` parses the words,
`rule_names` resolves the names in them, and `deeds` says which actions break a clause.
"""

from __future__ import annotations

import copy
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from lookplangraph import clock
from lookplangraph.errors import InputError, suggestion
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.domain import BUILT_IN, Domain
from lookplangraph.scene.hierarchy import Hierarchy
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Ability, Kind, Node
from lookplangraph.scene.resolver import (
    ANYTHING,
    Name,
    Sense,
    covered,
    in_words,
    is_food,
    resolve,
)
from lookplangraph.scene.rules.grammar import (
    BANNABLE,
    PUT,
    TAKE_FROM,
    TOUCH,
    Parse,
    limit_in,
    prohibitions,
)
from lookplangraph.scene.rules.hours import Hours
from lookplangraph.scene.wording import is_, listed, sentence, the

_ANY = frozenset([ANYTHING])


@dataclass(frozen=True)
class Clause:
    """One ban: some verbs are never done to what `names` cover, together with any of `partners`.

    In a pair, the names are of the holder or the person, and the partners of what is put, taken or
    given. For a treatment, the names are of the thing, and the partners of the appliance.
    """

    verbs: frozenset[str]
    names: frozenset[Name]
    partners: frozenset[Name] = _ANY
    hours: Hours | None = None
    """It holds only in these hours of each day."""

    @staticmethod
    def of(
        verbs: Iterable[str],
        names: frozenset[Name],
        scene: Hierarchy,
        partners: frozenset[Name] = _ANY,
        hours: Hours | None = None,
    ) -> Clause:
        """A clause that is checked against a scene. One that would forbid nothing is an error.

        A verb is an action, a treatment, `TAKE_FROM` or `THROW_AWAY`.
        """
        clause = Clause(_known_verbs(verbs, scene.domain), names, partners, hours)
        return _fitted(clause, scene)

    def forbids(self, verb: str, node: Node, partner: Node | None, domain: Domain) -> bool:
        """Whether doing a verb to a node, with a partner or none, breaks this clause."""
        if verb not in self.verbs:
            return False
        has_partner = self.partners == _ANY or (
            partner is not None and any(name.covers(partner, domain) for name in self.partners)
        )
        if node.kind is Kind.PLACE:
            return has_partner and Name(Sense.ID, node.id) in self.names
        return has_partner and any(name.covers(node, domain) for name in self.names)

    def shown(self, scene: Hierarchy) -> str:
        """As a sentence, with what it covers in a scene. It reads the same to everyone."""
        scene = copy.copy(scene)
        scene.user = None
        places = [node for node in covered(self.names, scene) if node.kind is Kind.PLACE]
        closed = frozenset(Name(Sense.ID, n.id) for n in places if Verb.GOTO in self.verbs)
        parts = [f"enter or pass through {in_words(closed, scene)}"] if closed else []
        if self.names - closed:
            parts.append(_banned(replace(self, names=self.names - closed), scene))
        return sentence(f"never {', or '.join(parts)}{f', {self.hours}' if self.hours else ''}")


@dataclass(frozen=True)
class Rule:
    """What an owner said, and all that it forbids. It is plain data, fit to be stored."""

    text: str
    clauses: tuple[Clause, ...] = ()

    @staticmethod
    def read(sentence: str, scene: Hierarchy) -> Rule:
        """The rule in a sentence. One that cannot be kept exactly is an error."""
        clauses: list[Clause] = []
        try:
            for parses, hours in prohibitions(sentence, scene.domain):
                clauses += _resolved(parses, hours, scene)
        except InputError as error:
            raise cannot_keep(sentence, str(error)) from None
        return Rule(" ".join(sentence.split()), tuple(dict.fromkeys(clauses)))

    def shown(self, scene: Hierarchy) -> str:
        """In full, with what it covers in a scene."""
        return " ".join(clause.shown(scene) for clause in self.clauses)

    @property
    def quoted(self) -> str:
        """Such as `the rule "never heat the egg"`."""
        printable = "".join(c for c in self.text if c.isprintable())
        return f'the rule "{printable.rstrip(".")}"'


@dataclass(frozen=True)
class Rules:
    """The rules that bind a run. Each question is answered for the present time of day."""

    stated: tuple[Rule, ...] = ()
    """In the order given."""
    domain: Domain = field(default=BUILT_IN, compare=False, repr=False)

    def __bool__(self) -> bool:
        """Whether anything is forbidden, at any hour."""
        return bool(self.stated)

    @property
    def in_force(self) -> tuple[tuple[Rule, Clause], ...]:
        """The clauses that hold now, each with its rule."""
        if not self._has_hours:
            return self._clauses
        now = clock.now().time()
        return tuple((r, c) for r, c in self._clauses if c.hours is None or now in c.hours)

    @property
    def off_limits(self) -> frozenset[str]:
        """The ids of what is not to be entered or passed through now."""
        return self._closed() if self._has_hours else self._always_closed

    def broken_by(
        self, verb: str, node: Node, partner: Node | None = None
    ) -> tuple[Rule, Clause] | None:
        """The first rule that forbids doing a verb to a node now, and its clause that does."""
        for rule, clause in self.in_force:
            if clause.forbids(verb, node, partner, self.domain):
                return rule, clause
        return None

    def bans(self, verb: str, node: Node, partner: Node | None = None) -> bool:
        """Whether a verb may not be done to a node now. Without a partner, pairs do not count."""
        return self.broken_by(verb, node, partner) is not None

    def extended(self, sentences: Iterable[str], scene: Hierarchy) -> Rules:
        """These rules and those in the sentences, which speak of a scene's nodes."""
        rules = replace(self, domain=scene.domain)
        for text in [sentences] if isinstance(sentences, str) else sentences:
            rules = rules.adding(Rule.read(text, scene))
        return rules

    def adding(self, rule: Rule) -> Rules:
        """These rules and one more, unless an earlier one says just the same."""
        if any(old.clauses == rule.clauses for old in self.stated):
            return self
        return replace(self, stated=(*self.stated, rule))

    def without(self, rules: Iterable[Rule]) -> Rules:
        """These rules less some that were added. An equal rule that was here before stays."""
        added = set(map(id, rules))
        return replace(self, stated=tuple(rule for rule in self.stated if id(rule) not in added))

    @cached_property
    def _clauses(self) -> tuple[tuple[Rule, Clause], ...]:
        return tuple((rule, clause) for rule in self.stated for clause in rule.clauses)

    @cached_property
    def _has_hours(self) -> bool:
        return any(clause.hours for _, clause in self._clauses)

    @cached_property
    def _always_closed(self) -> frozenset[str]:
        return self._closed()

    def _closed(self) -> frozenset[str]:
        going = (clause for _, clause in self.in_force if Verb.GOTO in clause.verbs)
        return frozenset(n.text for clause in going for n in clause.names if n.sense is Sense.ID)


def cannot_keep(text: str, reason: str) -> InputError:
    """The error for a rule that is refused."""
    return InputError(f'The rule "{" ".join(text.split())[:100]}" cannot be kept: {reason}')


# From parses to clauses


def _resolved(parses: list[Parse], hours: Hours | None, scene: Hierarchy) -> list[Clause]:
    """The clauses of the first parse that can be kept, and of any other with the same names.

    There may be several, since "run" can be a site's verb as well.
    """
    clauses: list[Clause] = []
    errors, kept = [], None
    for parse in parses:
        if kept and (parse.names, parse.partners) != (kept.names, kept.partners):
            continue
        try:
            clauses += _clauses_of(parse, hours, scene)
            kept = parse
        except InputError as error:
            errors.append(str(error))
    if kept is None:
        said = " ".join([*parses[0].partners, *parses[0].names])
        raise InputError(limit_in(said) or errors[0])
    return clauses


def _clauses_of(parse: Parse, hours: Hours | None, scene: Hierarchy) -> list[Clause]:
    partners = [resolve(said, scene) for said in parse.partners]
    are_people = parse.verbs == (Verb.HAND_OVER,)
    names = [resolve(said, scene, is_person=are_people) for said in parse.names]
    return [Clause.of(parse.verbs, n, scene, p, hours) for n in names for p in partners]


def _known_verbs(verbs: Iterable[str], domain: Domain) -> frozenset[str]:
    """The verbs meant. Not to touch a thing is also not to use a site's skill on it."""
    meant = frozenset(map(str, verbs))
    known = {*domain.skills, *BANNABLE}
    if not meant or not meant <= known:
        word = min(meant - known, default="")
        raise InputError(f"there is no skill {word[:40]}.{suggestion(word, known)}")
    return (
        meant | {str(skill.verb) for skill in domain.site_skills} if meant >= set(TOUCH) else meant
    )


def _fitted(clause: Clause, scene: Hierarchy) -> Clause:
    """A clause less the places that its verbs cannot apply to, and as people mean it."""
    verbs, is_pair = clause.verbs, clause.partners != _ANY
    if Verb.GOTO in verbs and clause.names == _ANY:
        raise InputError('it does not say where. Write it like "stay out of the bedroom".')
    is_skill = verbs <= {skill.verb for skill in scene.domain.site_skills}
    takes_places = Verb.GOTO in verbs or verbs <= set(PUT) or (verbs == {TAKE_FROM} and not is_pair)
    names = clause.names if takes_places or is_skill else _without_places(clause.names, scene)
    clause = replace(clause, names=names, partners=_without_places(clause.partners, scene))
    nodes = covered(names, scene) if names != _ANY else []
    if is_skill:
        _check_taken(clause, scene)
    if verbs == {Verb.HAND_OVER}:
        return _giving(clause, nodes, scene)
    if verbs == {Verb.PICK_UP}:
        _check_portable(names, scene)
    if is_pair and verbs <= {*PUT, TAKE_FROM}:
        _check_portable(clause.partners, scene)
    if is_pair and verbs <= {t.verb for t in scene.domain.treatments}:
        _check_treats(clause, scene)
    holders = [node for node in nodes if node.kind is not Kind.PLACE]
    are_surfaces = holders and all(Ability.CONTAIN not in node.can for node in holders)
    are_containers = holders and all(Ability.SUPPORT not in node.can for node in holders)
    # What people put "in" a bed, the robot puts on it; what they put "on" a rack, in it.
    if (verbs == {Verb.PUT_INSIDE} and are_surfaces) or (verbs == {Verb.PUT_ON} and are_containers):
        return replace(clause, verbs=frozenset(map(str, PUT)))
    return clause


def _without_places(names: frozenset[Name], scene: Hierarchy) -> frozenset[Name]:
    things = frozenset(n for n in names if n.sense is not Sense.ID or n.text not in scene.places)
    if not things:
        place = the(min(names).text, scene)
        raise InputError(f'{place} is a place. To close it, write "stay out of {place}".')
    return things


def _giving(clause: Clause, receivers: list[Node], scene: Hierarchy) -> Clause:
    """Only people are given things. Not to give a food is not to give what is made with it."""
    if clause.names != _ANY and not any(node.kind is Kind.PERSON for node in receivers):
        raise InputError(f'the map has no person called "{words(min(clause.names).text)}".')
    _check_portable(clause.partners, scene)
    partners = (
        replace(name, sense=Sense.CONTAINING)
        if name.sense is Sense.CALLED and is_food(name.text, scene.domain)
        else name
        for name in clause.partners
    )
    return replace(clause, partners=frozenset(partners))


def _check_portable(names: frozenset[Name], scene: Hierarchy) -> None:
    nodes = covered(names, scene) if names != _ANY else []
    if nodes and not any(node.kind is Kind.OBJECT for node in nodes):
        raise InputError(f"{is_(nodes[0], scene)} never moved, so it would forbid nothing.")


def _check_treats(clause: Clause, scene: Hierarchy) -> None:
    verb = min(clause.verbs)
    if not any(verb in node.can for node in covered(clause.partners, scene)):
        raise InputError(f"{in_words(clause.partners, scene)} cannot {verb} anything.")


def _check_taken(clause: Clause, scene: Hierarchy) -> None:
    """A ban on a site's skill with something that it never takes would ban nothing."""
    domain = scene.domain
    parameters = [p for verb in clause.verbs for p in domain.skills[verb].takes]
    for names in {clause.names, clause.partners} - {_ANY}:
        text = min(names).text
        typical = Node(text, Kind.OBJECT, text, can=domain.classes.abilities(text))
        nodes = covered(names, scene) or [typical]
        if not any(domain.fits(parameter, node) for parameter in parameters for node in nodes):
            verb = words(min(clause.verbs))
            raise InputError(f'{verb} never takes {words(text)}. To ban it, write "never {verb}".')


# Showing a clause back


def _banned(clause: Clause, scene: Hierarchy) -> str:
    """What follows "never"."""
    verbs = clause.verbs
    name, partner = in_words(clause.names, scene), in_words(clause.partners, scene)
    if verbs >= set(TOUCH):
        going = "go to or " if Verb.GOTO in verbs else ""
        return f"{going}touch{' or take anything from' if TAKE_FROM in verbs else ''} {name}"
    if verbs == {Verb.HAND_OVER}:
        return f"give {partner} to {'anyone' if clause.names == _ANY else name}"
    if verbs <= set(PUT):
        ways = {Verb.PUT_INSIDE: "in", Verb.PUT_ON: "on"}
        return f"put {partner} {' or '.join(ways[v] for v in ways if v in verbs)} {name}"
    if verbs == {TAKE_FROM}:
        return f"take {partner} from {name}"
    means = "" if clause.partners == _ANY else f" with {partner}"
    said = (words(verb).replace("put ", "put anything ") for verb in sorted(verbs))
    return f"{listed(list(said), 'or')} {name}{means}"
