"""What classes are called, what wider kinds they belong to, and what they can do.

A compound name that is not listed counts as its last words, so a `walnut_coffee_table` is a
`coffee_table`, and that is a `table`. A scene's `domain.classes` knows its site's own classes as
well as the built-in ones. `COMMON` is for code that has no site.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from lookplangraph.knowledge import table
from lookplangraph.knowledge.enumerations import Ability
from lookplangraph.knowledge.words import TWO_SENSES, singular

T = TypeVar("T")
_PACKAGING = frozenset(table("english")["packaging"].split())


@dataclass(frozen=True)
class SiteClass:
    """What a site's file declares about one class. Every name in it is a slug."""

    names: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    can: frozenset[Ability] | None = None
    """None leaves the abilities to follow from the class's last words, or from its kind."""
    kept: tuple[str, ...] = ()
    seconds: float | None = None


class Classes:
    """Answers questions about the built-in classes and those that a site declares."""

    def __init__(self, declared: Mapping[str, SiteClass] | None = None) -> None:
        built_in = table("classes")
        self.declared = dict(declared or {})
        self._canonical: dict[str, str] = {}
        self._names: dict[str, tuple[str, ...]] = {}
        for line in built_in["synonyms"]:
            synonyms = tuple(line.split())
            first = singular(synonyms[0])
            self._names[first] = synonyms
            self._canonical.update(dict.fromkeys(map(singular, synonyms), first))
        self._wider: dict[str, set[str]] = defaultdict(set)
        for kind, members in built_in["kinds"].items():
            for member in members.split():
                self._wider[self.canonical(member)].add(self.canonical(kind))
        self._abilities: dict[str, frozenset[Ability]] = {}
        for can, names in built_in["abilities"].items():
            for name in names.split():
                self._abilities[self.canonical(name)] = frozenset(map(Ability, can.split()))
        self._seconds = {
            self.canonical(name): float(seconds) for name, seconds in built_in["seconds"].items()
        }
        self._kept: dict[str, tuple[str, ...]] = {}
        self._furniture = {self.canonical(name): True for name in built_in["furniture"].split()}
        self._portable = set(map(self.canonical, built_in["portable"].split()))
        misnomers = " ".join(built_in["misnomers"].values())
        self._misnomers = set(map(self.canonical, misnomers.split()))
        self._known = {*self._canonical.values(), *self._abilities, *self._wider}
        self._known.update(*self._wider.values())
        self._site_kinds: dict[str, tuple[str, ...]] = {}
        self._add_declared_names()
        self._add_declared_facts()

    def _add_declared_names(self) -> None:
        """Make the other names that a site gives a class into synonyms of it."""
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

    def _add_declared_facts(self) -> None:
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
        """The one name that a class shares with its plural and its synonyms.

        It is for comparing names, and may not be fit to show.
        """
        name = singular(name)
        return self._canonical.get(name, name)

    def names(self, cls: str) -> tuple[str, ...]:
        """The other names of a class."""
        return tuple(name for name in self._names.get(self.canonical(cls), ()) if name != cls)

    @lru_cache(maxsize=8192)  # noqa: B019 - a program has few sites, and keeps them to its end
    def kinds(self, cls: str) -> frozenset[str]:
        """Every canonical name that covers a class: its endings, and all that is wider than one."""
        if cls in TWO_SENSES:  # One thing of class `glasses` is no dish.
            return self.kinds(TWO_SENSES[cls]) | {self.canonical(cls)}
        endings = self.endings(cls)
        waiting = []
        for ending in endings:
            waiting.append(ending)
            if ending in self._misnomers:  # A magnifying glass has none of a glass's kinds.
                break
        found: set[str] = set()
        while waiting:
            name = waiting.pop()
            if name not in found:
                found.add(name)
                waiting += self._wider.get(name, ())
        return frozenset(found.union(endings))

    def is_a(self, cls: str, name: str) -> bool:
        """Whether a name covers a class: as the same word, as a synonym or as a wider kind."""
        return self.canonical(name) in self.kinds(cls)

    def is_among(self, cls: str, names: Iterable[str]) -> bool:
        """Whether any of several names covers a class."""
        return any(self.is_a(cls, name) for name in names)

    def alike(self, first: str, second: str) -> bool:
        """Whether two observers might give these two classes to one thing."""
        return self.is_a(first, second) or self.is_a(second, first)

    def is_known(self, name: str, whole: bool = False) -> bool:
        """Whether the tables list a name.

        Its last words are enough, as with `walnut_table`, unless the `whole` name must be listed.
        """
        if whole:
            return self.canonical(name) in self._known
        return not self._known.isdisjoint(self.endings(name))

    def is_misnomer(self, name: str) -> bool:
        """Whether a compound is not what its last word says, as a magnifying glass is no glass."""
        return self.canonical(name) in self._misnomers

    def filling(self, cls: str) -> str | None:
        """What a container's name says is in it: `milk` for a `milk_carton`.

        Whatever is named after a medicine is taken to hold some, as an insulin syringe does.
        """
        if self.is_misnomer(cls):
            return None
        for name in (self.canonical(cls), cls):
            start, _, last = name.rpartition("_")
            if start and (singular(last) in _PACKAGING or self.is_a(start, "medicine")):
                return start
        return None

    def is_furniture(self, name: str) -> bool:
        """Whether such things stay where they are, so that a map would list them."""
        return bool(self.inherited(self._furniture, name))

    def may_turn_up(self, name: str) -> bool:
        """Whether a thing of this name might be found, although the map has none.

        That is so for an everyday portable thing, and for any class that the site declares.
        """
        key = self.canonical(name)
        portable = "_" not in key and not self._portable.isdisjoint(self.kinds(name))
        return portable or key in self._site_kinds

    def abilities(self, cls: str) -> frozenset[Ability]:
        """What things of a class can do; nothing, for a class that is not known."""
        return self.inherited(self._abilities, cls) or frozenset()

    def seconds(self, cls: str) -> float | None:
        """How long an appliance of this class runs on a robot, if that is known."""
        return self.inherited(self._seconds, cls)

    def kept(self, cls: str) -> tuple[str, ...]:
        """Where the site says that things of a class are kept: classes or ids, the best first."""
        return self.inherited(self._kept, cls) or ()

    def inherited(self, values: Mapping[str, T], cls: str) -> T | None:
        """The value that a table has for a class.

        A class with no value of its own takes that of the kind that the site gives it, or else that
        of its last words.
        """
        waiting, tried = self.endings(cls), set()
        while waiting:
            name = waiting.pop(0)
            if name in values:
                return values[name]
            if name not in tried:
                tried.add(name)
                kinds = self._site_kinds.get(name, ())
                waiting[:0] = [ending for kind in kinds for ending in self.endings(kind)]
        return None

    def endings(self, cls: str) -> list[str]:
        """A class and then each shorter ending of it, as canonical names."""
        parts = cls.split("_")
        return [self.canonical("_".join(parts[start:])) for start in range(len(parts))]


COMMON = Classes()
"""The built-in classes alone. Where there is a scene, use its `domain.classes` instead."""
