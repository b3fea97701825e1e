"""A rule, which is its owner's words and the clauses that they amount to, and a set of rules."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

from lookplangraph import clock
from lookplangraph.errors import InputError
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.domain import BUILT_IN, Domain
from lookplangraph.scene.hierarchy import Hierarchy
from lookplangraph.scene.node import Node
from lookplangraph.scene.resolver import Sense, resolve
from lookplangraph.scene.rules.clause import Clause
from lookplangraph.scene.rules.grammar import ParsedBan, RuleParse, advice_on, parse_rule
from lookplangraph.scene.rules.hours import Hours


@dataclass(frozen=True)
class Rule:
    """What an owner said, and all that it forbids. It is plain data, fit to be stored."""

    text: str
    clauses: tuple[Clause, ...] = ()

    @staticmethod
    def read(sentence: str, scene: Hierarchy) -> Rule:
        """Read the rule in a sentence. One that cannot be kept exactly is an `InputError`."""
        clauses: list[Clause] = []
        try:
            for ban in parse_rule(sentence, scene):
                clauses += _resolve_ban(ban, scene)
        except InputError as error:
            raise cannot_keep(sentence, str(error)) from None
        return Rule(" ".join(sentence.split()), tuple(dict.fromkeys(clauses)))

    def shown(self, scene: Hierarchy) -> str:
        """The read-back of this rule: all that it forbids, with what it covers in a scene."""
        return " ".join(clause.shown(scene) for clause in self.clauses)

    @property
    def quoted(self) -> str:
        """The words by which a message cites it, such as `the rule "never heat the egg"`."""
        printable = "".join(filter(str.isprintable, self.text))
        return f'the rule "{printable.rstrip(".")}"'


@dataclass(frozen=True)
class Rules:
    """The rules that bind a run. Each question is answered for the present time of day.

    It never changes, so copies of a scene can share it. `extended`, `adding` and `without` make new
    ones.
    """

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
        return tuple(
            (rule, clause)
            for rule, clause in self._clauses
            if clause.hours is None or now in clause.hours
        )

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

    def bans(self, verb: str, node: Node) -> bool:
        """Whether a verb may not be done to a node now. A ban on a pair does not count."""
        return self.broken_by(verb, node) is not None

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
        closed: set[str] = set()
        for _, clause in self.in_force:
            if Verb.GOTO in clause.verbs:
                closed.update(name.text for name in clause.names if name.sense is Sense.ID)
        return frozenset(closed)


def cannot_keep(text: str, reason: str) -> InputError:
    """The error that refuses a rule, with the owner's words and the reason."""
    return InputError(f'The rule "{" ".join(text.split())[:100]}" cannot be kept: {reason}')


def _resolve_ban(ban: ParsedBan, scene: Hierarchy) -> list[Clause]:
    """The clauses of the first parse that can be kept, and of any other with the same names.

    There may be several, since "run" can be a site's verb as well as a built-in one.
    """
    clauses: list[Clause] = []
    errors, kept = [], None
    for parse in ban.parses:
        if kept and (parse.names, parse.partners) != (kept.names, kept.partners):
            continue
        try:
            clauses += _resolve_parse(parse, ban.hours, scene)
            kept = parse
        except InputError as error:
            errors.append(str(error))
    if kept is None:
        raise InputError(advice_on(ban) or errors[0])
    return clauses


def _resolve_parse(parse: RuleParse, hours: Hours | None, scene: Hierarchy) -> list[Clause]:
    """A clause for each of a parse's names with each of its partners."""
    is_giving = parse.verbs == (Verb.HAND_OVER,)
    partners = [resolve(said, scene, "gift" if is_giving else "thing") for said in parse.partners]
    names = [resolve(said, scene, "person" if is_giving else "thing") for said in parse.names]
    return [
        Clause.of(parse.verbs, name, scene, partner, hours)
        for name, partner in product(names, partners)
    ]
