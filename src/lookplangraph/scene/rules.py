"""What the robot's owner forbids, whatever a planner or a model says."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from lookplangraph.errors import InputError, suggestion
from lookplangraph.knowledge.words import class_name
from lookplangraph.scene.actions import PUT_VERB, Verb
from lookplangraph.scene.domain import BUILT_IN, Domain
from lookplangraph.scene.names import class_of, slug, words
from lookplangraph.scene.node import Ability, Kind, Node
from lookplangraph.scene.rule_grammar import APPROACH as APPROACH
from lookplangraph.scene.rule_grammar import BANNABLE, EXAMPLES, PHRASES, TAKE_FROM, clauses
from lookplangraph.scene.rule_grammar import TOUCH as TOUCH
from lookplangraph.scene.rule_grammar import is_rule as is_rule

if TYPE_CHECKING:
    from lookplangraph.scene.graph import Scene

ANYTHING = "*"
"""The name in a ban on a verb as such."""

Ban = tuple[str, str]
"""A verb, and a name for what it must never be done to: an id, a class or a kind."""


@dataclass(frozen=True)
class Rule:
    text: str
    """As it was said."""
    banned: frozenset[Ban] = frozenset()
    off_limits: frozenset[str] = frozenset()

    @staticmethod
    def of(verbs: str | Iterable[str], name: str | None, scene: "Scene", text: str = "") -> "Rule":
        """A ban on doing some verbs to all that a name covers or, with no name, to anything.

        A verb is an action, `heat`, `cool`, `wash` or `take_from`; or give `TOUCH` or `APPROACH`.
        """
        meant = _verbs(verbs, scene.domain)
        name = slug(name or "")
        if name in ("", "anything", "everything"):
            if Verb.GOTO in meant:
                raise InputError(f"it does not say where. {EXAMPLES}")
            places, names = set[str](), {ANYTHING}
        else:
            places, names = _resolve(name, meant, scene)
            meant = _either_way(meant, name, scene)
        banned = frozenset((verb, each) for verb in meant for each in names)
        said = f"never {_phrase(meant)} {words(name) or 'anything'}"
        return Rule(text or said, banned, frozenset(places))

    @staticmethod
    def read(sentence: str, scene: "Scene") -> "Rule":
        """The rule in a sentence. One that cannot be kept in full is an error."""
        try:
            parts = [_any_of(readings, scene) for readings in clauses(sentence, scene.domain)]
        except InputError as error:
            raise InputError(f'The rule "{sentence[:100]}" cannot be kept: {error}') from None
        return _joined(" ".join(sentence.split()), parts)

    def shown(self, scene: "Scene") -> str:
        """In full, with every node of a scene that it binds."""
        verbs_by_name = defaultdict(set)
        for verb, name in self.banned:
            verbs_by_name[name].add(verb)
        places = [scene[place].name for place in scene.places if place in self.off_limits]
        parts = [f"Never enter or pass through {', '.join(places)}."] if places else []
        for name, verbs in sorted(verbs_by_name.items()):
            parts.append(f"Never {_phrase(verbs)} {', '.join(_bound(name, verbs, scene))}.")
        return " ".join(parts)


@dataclass(frozen=True)
class Rules:
    banned: frozenset[Ban] = frozenset()
    off_limits: frozenset[str] = frozenset()
    """Places never to enter or pass through."""
    stated: tuple[Rule, ...] = ()
    """The owner's rules, in the order given."""
    domain: Domain = field(default=BUILT_IN, compare=False, repr=False)

    def __bool__(self) -> bool:
        """Whether anything is forbidden."""
        return bool(self.banned or self.off_limits)

    def bans(self, verb: str, node: Node) -> bool:
        return any(covers(name, node, self.domain) for name in self._names.get(verb, ()))

    def extended(self, sentences: Iterable[str], scene: "Scene") -> "Rules":
        """These rules and those in the sentences, which speak of a scene's nodes."""
        rules = replace(self, domain=scene.domain)
        for sentence in [sentences] if isinstance(sentences, str) else sentences:
            rules = rules.adding(Rule.read(sentence, scene))
        return rules

    def adding(self, rule: Rule) -> "Rules":
        """These rules and one more, unless an earlier one says just the same."""
        if any(replace(old, text=rule.text) == rule for old in self.stated):
            return self
        banned, off_limits = self.banned | rule.banned, self.off_limits | rule.off_limits
        return Rules(banned, off_limits, (*self.stated, rule), self.domain)

    def without(self, index: int) -> "Rules":
        """These rules less the one at an index of `stated`. What another also bans stays banned."""
        if not 0 <= index < len(self.stated):
            raise InputError(f"There is no such rule. There are {len(self.stated)}.")
        gone = self.stated[index]
        rest = self.stated[:index] + self.stated[index + 1 :]
        kept = _joined("", rest)
        banned = self.banned - gone.banned | kept.banned
        return Rules(banned, self.off_limits - gone.off_limits | kept.off_limits, rest, self.domain)

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for verb, name in self.banned:
            names[verb].append(name)
        return names


def covers(name: str, node: Node, domain: Domain) -> bool:
    """Whether a name is a node's id or source id, or its class after any of its attributes."""
    if name in (ANYTHING, node.id) or (node.source_id and name == slug(node.source_id)):
        return True
    own = {word for text in node.attributes for word in slug(text).split("_")}
    while not _is_called(name, node, domain):
        first, _, name = name.partition("_")
        if not name or first not in own:
            return False
    return True


def _is_called(name: str, node: Node, domain: Domain) -> bool:
    """`bedroom_east` is a bedroom and `stove_left` a stove, but a `coffee_table` is no coffee."""
    classes = domain.classes
    if domain.covers(name, node):
        return True
    is_thing = node.kind not in (Kind.PLACE, Kind.PERSON)
    labels = {node.cls, node.id, *(() if is_thing else map(slug, node.attributes))}
    for parts in (label.split("_") for label in labels):
        for cut in range(len(parts), 0, -1):
            start, rest = "_".join(parts[:cut]), class_of("_".join(parts[cut:]))
            is_another_thing = is_thing and rest and classes.is_known(rest)
            called = start == name or classes.is_a(class_of(start), name)
            if called and not is_another_thing:
                return True
    return False


def _verbs(verbs: str | Iterable[str], domain: Domain) -> frozenset[str]:
    """The verbs meant. Not to touch a thing is also not to use a site's skill on it."""
    meant = frozenset([verbs] if isinstance(verbs, str) else verbs)
    known = {*domain.skills, *BANNABLE}
    if not meant or not meant <= known:
        word = min(meant - known, default="")
        raise InputError(f"there is no skill {word[:40]}.{suggestion(word, known)}")
    return meant | {skill.verb for skill in domain.declared} if meant >= set(TOUCH) else meant


def _phrase(verbs: Iterable[str]) -> str:
    verbs = set(verbs)
    if Verb.GOTO in verbs:
        return "go to or touch" if verbs >= set(TOUCH) else "go to"
    if verbs == set(PUT_VERB.values()):
        return "put anything in or on"
    if verbs >= set(TOUCH):
        return "touch or take anything from" if TAKE_FROM in verbs else "touch"
    return " or ".join(PHRASES.get(verb, words(verb)) for verb in sorted(verbs))


def _bound(name: str, verbs: set[str], scene: "Scene") -> list[str]:
    """The nodes that a ban's name covers, and whether it will cover others that are found."""
    if name == ANYTHING:
        return ["anything"]
    nodes = [node for node in scene if covers(name, node, scene.domain)]
    if verbs != {TAKE_FROM}:
        nodes = [node for node in nodes if node.kind is not Kind.PLACE]
    shown = [node.name for node in nodes]
    is_one_node = name in scene and name != scene[name].cls
    is_portable = any(node.kind is Kind.OBJECT for node in nodes)
    if not nodes or (is_portable and not is_one_node):
        shown.append(f"any {words(class_name(name))} found later")
    return shown


def _either_way(verbs: frozenset[str], name: str, scene: "Scene") -> frozenset[str]:
    """What people put "in" a bed, the robot puts on it."""
    if verbs != {Verb.PUT_INSIDE}:
        return verbs
    carriers = [node for node in scene if covers(name, node, scene.domain)]
    are_surfaces = carriers and all(Ability.CONTAIN not in node.can for node in carriers)
    return frozenset(PUT_VERB.values()) if are_surfaces else verbs


def _any_of(readings: list[tuple[tuple[str, ...], str]], scene: "Scene") -> Rule:
    """All the readings of a clause that can be kept: "run" may be a site's verb as well."""
    kept, errors = [], []
    for verbs, name in readings:
        try:
            kept.append(Rule.of(verbs, name, scene))
        except InputError as error:
            errors.append(error)
    if not kept:
        raise errors[0]
    return _joined("", kept)


def _joined(text: str, rules: Iterable[Rule]) -> Rule:
    parts = list(rules)
    banned = frozenset(ban for rule in parts for ban in rule.banned)
    return Rule(text, banned, frozenset(place for rule in parts for place in rule.off_limits))


def _resolve(name: str, verbs: frozenset[str], scene: "Scene") -> tuple[set[str], set[str]]:
    """The places that a name closes, and the names of the things that it bans."""
    meant = [node for node in scene if covers(name, node, scene.domain)]
    places = {node.id for node in meant if node.kind is Kind.PLACE}
    things = [node for node in meant if node.kind is not Kind.PLACE]
    if places and Verb.GOTO in verbs:
        return places, {name} if things else set()
    if places and verbs == {TAKE_FROM}:
        return set(), {name}
    names = {name}
    if not meant or (places and not things):
        things = _in_named_place(name, scene)
        names = {node.id for node in things} or names
    if verbs <= {skill.verb for skill in scene.domain.declared} and (meant or things):
        _check_taken(name, verbs, [*meant, *things], scene.domain)
        return set(), names
    if verbs == {Verb.PICK_UP} and things and all(node.kind is Kind.ASSET for node in things):
        raise InputError(f"{name} is furniture, which is never moved. {EXAMPLES}")
    if things:
        return set(), names
    if places:
        raise InputError(f'{name} is a place. Write "stay out of the {words(name)}".')
    if scene.domain.classes.may_turn_up(name):
        can = scene.domain.classes.abilities(name)
        _check_taken(name, verbs, [Node(name, Kind.OBJECT, name, can=can)], scene.domain)
        return set(), {name}
    if name.partition("_")[0] in ("anything", "everything", "things"):
        raise InputError(f"name the things, or their kind. {EXAMPLES}")
    hint = suggestion(name, {known for node in scene for known in (node.id, node.cls)})
    advice = f" If it may turn up, add it to the map's objects with no place. {EXAMPLES}"
    raise InputError(f'the map has nothing called "{words(name)}".{hint or advice}')


def _check_taken(name: str, verbs: frozenset[str], nodes: list[Node], domain: Domain) -> None:
    """A ban on a site's skill with something that it never takes would ban nothing."""
    skills = [skill for skill in domain.declared if skill.verb in verbs]
    parameters = [parameter for skill in skills for parameter in skill.takes]
    if len(skills) == len(verbs) and not any(domain.fits(p, n) for p in parameters for n in nodes):
        verb = words(skills[0].verb)
        raise InputError(f'{verb} never takes {words(name)}. To ban it, write "never {verb}".')


def _in_named_place(name: str, scene: "Scene") -> list[Node]:
    """The assets and doors meant by `kitchen_light` or `light_in_the_kitchen`."""
    parts, domain = name.split("_"), scene.domain
    readings = [("_".join(parts[:cut]), "_".join(parts[cut:])) for cut in range(1, len(parts))]
    if match := re.fullmatch(r"(.+)_(?:in|to)_(?:the_)?(.+)", name):
        readings.append((match[2], match[1]))
    return [
        node
        for node in (scene[i] for i in (*scene.assets, *scene.doors))
        for place in node.between or (node.parent or "",)
        if any(covers(a, scene[place], domain) and covers(b, node, domain) for a, b in readings)
    ]
