"""What classes are called, what kinds they are of, and what they can do.

A compound that is not listed counts as its last words, so a `walnut_coffee_table` is a
`coffee_table`, and that is a `table`. The functions at the end know the built-in classes alone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from lookplangraph.knowledge import table
from lookplangraph.knowledge.enumerations import Ability
from lookplangraph.knowledge.words import TWO_SENSES, singular

T = TypeVar("T")
_MAX_REMEMBERED = 8192
"""Classes whose kinds are kept. A model may make up new names without end."""


@dataclass(frozen=True)
class SiteClass:
    """What a site says of one class. Every name is a slug."""

    names: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    can: frozenset[Ability] | None = None
    """None leaves the abilities to follow from the class's last words, or from its kind."""
    kept: tuple[str, ...] = ()
    seconds: float | None = None


class Classes:
    """The built-in classes, and those that a site declares."""

    def __init__(self, declared: Mapping[str, SiteClass] | None = None) -> None:
        built_in = table("classes")
        self.declared = dict(declared or {})
        groups = [line.split() for line in built_in["synonyms"]]
        self._canonical = {singular(n): singular(group[0]) for group in groups for n in group}
        self._names = {singular(group[0]): tuple(group) for group in groups}
        self._wider: dict[str, set[str]] = defaultdict(set)
        for kind, members in built_in["kinds"].items():
            for member in members.split():
                self._wider[self.canonical(member)].add(self.canonical(kind))
        self._abilities = {
            self.canonical(name): frozenset(map(Ability, can.split()))
            for can, names in built_in["abilities"].items()
            for name in names.split()
        }
        self._seconds = {self.canonical(n): float(s) for n, s in built_in["seconds"].items()}
        self._kept: dict[str, tuple[str, ...]] = {}
        self._furniture = set(map(self.canonical, built_in["furniture"].split()))
        self._portable = set(map(self.canonical, built_in["portable"].split()))
        misnomers = " ".join(built_in["misnomers"].values())
        self._misnomers = set(map(self.canonical, misnomers.split()))
        self._known = {*self._canonical.values(), *self._abilities, *self._wider}
        self._known.update(*self._wider.values())
        self._kinds: dict[str, frozenset[str]] = {}
        self._site_kinds: dict[str, tuple[str, ...]] = {}
        self._add_declared()

    def _add_declared(self) -> None:
        uses = Counter(singular(name) for entry in self.declared.values() for name in entry.names)
        self._known |= set(map(self.canonical, self.declared))
        for cls, entry in self.declared.items():
            key = self.canonical(cls)
            for name in entry.names:
                # A word that means something else too covers the class, and keeps its meaning.
                if self.canonical(name) in self._known or uses[singular(name)] > 1:
                    self._wider[key].add(self.canonical(name))
                else:
                    self._canonical[singular(name)] = key
        for cls, entry in self.declared.items():
            key = self.canonical(cls)
            self._names[key] = (*self._names.get(key, (cls,)), *entry.names)
            self._site_kinds[key] = entry.kinds
            self._wider[key].update(map(self.canonical, entry.kinds))
            self._known |= self._wider[key]
            if entry.can is not None:
                self._abilities[key] = entry.can
            if entry.seconds is not None:
                self._seconds[key] = entry.seconds
            if entry.kept:
                self._kept[key] = entry.kept

    def canonical(self, name: str) -> str:
        """One name for a class, its plural and its synonyms. It is for comparing, not showing."""
        name = singular(name)
        return self._canonical.get(name, name)

    def names(self, cls: str) -> tuple[str, ...]:
        """The other names of a class."""
        return tuple(name for name in self._names.get(self.canonical(cls), ()) if name != cls)

    def kinds(self, cls: str) -> frozenset[str]:
        """Every canonical name that covers a class, its own included."""
        if cls in TWO_SENSES:  # One thing of class `glasses` is no dish.
            return self.kinds(TWO_SENSES[cls]) | {self.canonical(cls)}
        if cls not in self._kinds:
            heads = self._heads(cls)
            last = next(
                (at for at, head in enumerate(heads) if head in self._misnomers), len(heads)
            )
            found = set(heads[: last + 1])
            while more := {kind for name in found for kind in self._wider.get(name, ())} - found:
                found |= more
            found.update(heads)
            if len(self._kinds) > _MAX_REMEMBERED:
                return frozenset(found)
            self._kinds[cls] = frozenset(found)
        return self._kinds[cls]

    def is_a(self, cls: str, name: str) -> bool:
        """Whether a name covers a class: as the same word, a synonym or a kind."""
        return self.canonical(name) in self.kinds(cls)

    def is_among(self, cls: str, names: Iterable[str]) -> bool:
        """Whether any of several names covers a class."""
        return any(self.is_a(cls, name) for name in names)

    def alike(self, first: str, second: str) -> bool:
        """Whether two observers might give these two classes to one thing."""
        return self.is_a(first, second) or self.is_a(second, first)

    def is_known(self, name: str, whole: bool = False) -> bool:
        """Whether the tables have a name or, unless it must be `whole`, its last words."""
        heads = [self.canonical(name)] if whole else self._heads(name)
        return any(head in self._known for head in heads)

    def is_misnomer(self, name: str) -> bool:
        """Whether a compound is not what its last word says, as a magnifying glass is no glass."""
        return self.canonical(name) in self._misnomers

    def is_furniture(self, name: str) -> bool:
        """Whether such things stay where they are, so that a map would list them."""
        return any(head in self._furniture for head in self._heads(name))

    def may_turn_up(self, name: str) -> bool:
        """Whether this is a well-known class of portable thing, or one that the site declares."""
        key = self.canonical(name)
        portable = "_" not in key and not self._portable.isdisjoint(self.kinds(name))
        return portable or key in self._site_kinds

    def abilities(self, cls: str) -> frozenset[Ability]:
        """What things of a class can do; nothing, for a class that is not known."""
        return self._inherited(self._abilities, cls) or frozenset()

    def seconds(self, cls: str) -> float | None:
        """How long an appliance of this class runs on a robot, if that is known."""
        return self._inherited(self._seconds, cls)

    def kept(self, cls: str) -> tuple[str, ...]:
        """Where the site says that things of a class are kept: classes or ids, the best first."""
        return self._inherited(self._kept, cls) or ()

    def _inherited(self, values: Mapping[str, T], cls: str) -> T | None:
        """A class's own value, or that of the kind that the site gives it, or of its last words."""
        waiting, tried = self._heads(cls), set()
        while waiting:
            name = waiting.pop(0)
            if name in values:
                return values[name]
            if name not in tried:
                tried.add(name)
                kinds = self._site_kinds.get(name, ())
                waiting[:0] = [head for kind in kinds for head in self._heads(kind)]
        return None

    def _heads(self, cls: str) -> list[str]:
        """A class, then each shorter ending of it."""
        parts = cls.split("_")
        return [self.canonical("_".join(parts[start:])) for start in range(len(parts))]


COMMON = Classes()
abilities = COMMON.abilities
alike = COMMON.alike
canonical = COMMON.canonical
is_a = COMMON.is_a
is_furniture = COMMON.is_furniture
is_known = COMMON.is_known
kinds = COMMON.kinds
