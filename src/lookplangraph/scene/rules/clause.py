"""One ban of a rule: what it forbids, whether it makes sense in a scene, and how it is worded."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from lookplangraph.errors import InputError, suggestion
from lookplangraph.knowledge.words import class_name
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.hierarchy import Hierarchy
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Ability, Kind, Node
from lookplangraph.scene.resolver import (
    ANY_NAMES,
    Name,
    Sense,
    by_id,
    covered,
    is_food,
    is_only_an_id,
)
from lookplangraph.scene.rules.deeds import PUT, TAKE_FROM
from lookplangraph.scene.rules.hours import Hours
from lookplangraph.scene.rules.kinds import TOUCH, kind_of, kinds_in
from lookplangraph.scene.wording import is_, listed, sentence, several, the


@dataclass(frozen=True)
class Clause:
    """One ban: some verbs are never done to what `names` cover, together with any of `partners`.

    The names and the partners stand as a `Deed`'s node and partner do. So in "never give nuts to
    Omar", Omar is the name, and the nuts are the partner.
    """

    verbs: frozenset[str]
    names: frozenset[Name]
    partners: frozenset[Name] = ANY_NAMES
    hours: Hours | None = None
    """It holds only in these hours of each day."""

    @staticmethod
    def of(
        verbs: Iterable[str],
        names: frozenset[Name],
        scene: Hierarchy,
        partners: frozenset[Name] = ANY_NAMES,
        hours: Hours | None = None,
    ) -> Clause:
        """Make a clause that is checked against a scene, and means what a person would mean.

        One that would forbid nothing is an `InputError`.
        """
        clause = Clause(_known_verbs(verbs, scene.domain), names, partners, hours)
        clause = _without_needless_places(clause, scene)
        _check_forbids_something(clause, scene)
        return _as_people_mean_it(clause, scene)

    @property
    def is_pair(self) -> bool:
        """Whether it forbids two things only together, as nuts and Omar."""
        return self.partners != ANY_NAMES

    def forbids(self, verb: str, node: Node, partner: Node | None, domain: Domain) -> bool:
        """Whether doing a verb to a node, with a partner or none, breaks this clause."""
        if verb not in self.verbs:
            return False
        if self.is_pair and (partner is None or not _covers(self.partners, partner, domain)):
            return False
        return _covers(self.names, node, domain)

    def shown(self, scene: Hierarchy) -> str:
        """This clause as a sentence, with what it covers in a scene."""
        scene = copy.copy(scene)
        scene.user = None  # A rule reads the same to everyone, so no one is "you".
        closed: frozenset[Name] = frozenset()
        if Verb.GOTO in self.verbs:
            closed = by_id(node for node in covered(self.names, scene) if node.kind is Kind.PLACE)
        parts = []
        if closed:
            parts.append(f"enter or pass through {_describe(closed, scene)}")
        if self.names - closed:
            parts.append(_ban_in_words(replace(self, names=self.names - closed), scene))
        when = f", {self.hours}" if self.hours else ""
        return sentence(f"never {', or '.join(parts)}{when}")


def _covers(names: frozenset[Name], node: Node, domain: Domain) -> bool:
    return any(name.covers(node, domain) for name in names)


# Checking a clause against a scene


def _known_verbs(verbs: Iterable[str], domain: Domain) -> frozenset[str]:
    """The verbs that are meant. Not to touch a thing is also not to use a site's skill on it."""
    meant = frozenset(map(str, verbs))
    known = {verb for kind in kinds_in(domain) for verb in kind.verbs}
    if not meant or not meant <= known:
        word = min(meant - known, default="")
        raise InputError(f"there is no skill {word[:40]}.{suggestion(word, known)}")
    if meant.issuperset(TOUCH):
        return meant | {str(skill.verb) for skill in domain.site_skills}
    return meant


def _bans_site_skills(clause: Clause, domain: Domain) -> bool:
    return clause.verbs <= {skill.verb for skill in domain.site_skills}


def _without_needless_places(clause: Clause, scene: Hierarchy) -> Clause:
    """Drop the rooms that a name happens to cover, where the verbs cannot apply to a room."""
    names = clause.names
    if clause.verbs == {TAKE_FROM} and clause.is_pair:
        # This would ban picking the thing up in the room, which is not to take it out of there.
        advice = "I cannot check where a thing is carried. If that will do, forbid me to move it."
        names = _without_places(names, scene, advice)
    elif not _applies_to_places(clause, scene.domain):
        names = _without_places(names, scene)
    return replace(clause, names=names, partners=_without_places(clause.partners, scene))


def _applies_to_places(clause: Clause, domain: Domain) -> bool:
    is_about_going = Verb.GOTO in clause.verbs
    return is_about_going or kind_of(clause.verbs).has_holder or _bans_site_skills(clause, domain)


def _without_places(names: frozenset[Name], scene: Hierarchy, advice: str = "") -> frozenset[Name]:
    things = names - by_id(scene[place] for place in scene.places)
    if not things:
        place = the(min(names).text, scene)
        advice = advice or f'To close it, write "stay out of {place}".'
        raise InputError(f"{place} is a place. {advice}")
    return things


def _check_forbids_something(clause: Clause, scene: Hierarchy) -> None:
    verbs = clause.verbs
    if Verb.GOTO in verbs and clause.names == ANY_NAMES:
        raise InputError('it does not say where. Write it like "stay out of the bedroom".')
    if _bans_site_skills(clause, scene.domain):
        _check_skill_takes(clause, scene)
    if verbs == {Verb.HAND_OVER} and clause.names != ANY_NAMES:
        _check_is_person(clause.names, scene)
    if verbs == {Verb.PICK_UP}:
        _check_portable(clause.names, scene)
    if kind_of(verbs).moves_partner:
        _check_portable(clause.partners, scene)
    if clause.is_pair and verbs <= {treatment.verb for treatment in scene.domain.treatments}:
        _check_treats(min(verbs), clause.partners, scene)


def _check_is_person(names: frozenset[Name], scene: Hierarchy) -> None:
    if not any(node.kind is Kind.PERSON for node in covered(names, scene)):
        raise InputError(f'the map has no person called "{words(min(names).text)}".')


def _check_portable(names: frozenset[Name], scene: Hierarchy) -> None:
    if names == ANY_NAMES:
        return
    nodes = covered(names, scene)
    if nodes and not any(node.kind is Kind.OBJECT for node in nodes):
        raise InputError(f"{is_(nodes[0], scene)} never moved, so it would forbid nothing.")


def _check_treats(verb: str, appliances: frozenset[Name], scene: Hierarchy) -> None:
    if not any(verb in node.can for node in covered(appliances, scene)):
        raise InputError(f"{_describe(appliances, scene)} cannot {verb} anything.")


def _check_skill_takes(clause: Clause, scene: Hierarchy) -> None:
    """A ban on a site's skill with something that the skill never takes would ban nothing."""
    domain = scene.domain
    parameters = [parameter for verb in clause.verbs for parameter in domain.skills[verb].takes]
    for names in {clause.names, clause.partners} - {ANY_NAMES}:
        text = min(names).text
        typical = Node(text, Kind.OBJECT, text, can=domain.classes.abilities(text))
        nodes = covered(names, scene) or [typical]
        if not any(domain.fits(parameter, node) for parameter in parameters for node in nodes):
            verb = words(min(clause.verbs))
            raise InputError(f'{verb} never takes {words(text)}. To ban it, write "never {verb}".')


def _as_people_mean_it(clause: Clause, scene: Hierarchy) -> Clause:
    """Widen a clause where its literal words would miss what anyone would mean by them."""
    if clause.verbs == {Verb.HAND_OVER}:  # Not to give a food is not to give what is made with it.
        partners = set()
        for name in clause.partners:
            if name.sense is Sense.CALLED and is_food(name.text, scene.domain):
                name = replace(name, sense=Sense.CONTAINING)
            partners.add(name)
        return replace(clause, partners=frozenset(partners))
    if clause.verbs < set(PUT) and clause.names != ANY_NAMES:
        # What people put "in" a bed, the robot puts on it. What they put "on" a rack, it puts in.
        needed = Ability.CONTAIN if Verb.PUT_INSIDE in clause.verbs else Ability.SUPPORT
        holders = [node for node in covered(clause.names, scene) if node.kind is not Kind.PLACE]
        if holders and not any(needed in holder.can for holder in holders):
            return replace(clause, verbs=frozenset(map(str, PUT)))
    return clause


# Showing a clause back


def _ban_in_words(clause: Clause, scene: Hierarchy) -> str:
    """What follows "never": the wording of the clause's kind, with its placeholders filled."""
    kind = kind_of(clause.verbs)
    name, partner = _describe(clause.names, scene), _describe(clause.partners, scene)
    fillers = {
        "THING": partner if kind.moves_partner else name,
        "HOLDER": name,
        "PERSON": "anyone" if clause.names == ANY_NAMES else name,
    }
    text = re.sub("|".join(fillers), lambda match: fillers[match[0]], kind.wording)
    if clause.is_pair and not kind.moves_partner:
        text += f" with {partner}"
    if clause.verbs <= set(PUT) and any(name.text in scene.places for name in clause.names):
        text += ", or hand it to anyone there"
    return text


def _describe(names: frozenset[Name], scene: Hierarchy) -> str:
    """What some names cover now and, if they will also cover what is found later, their sort."""
    if names == ANY_NAMES:
        return "anything"
    nodes = covered(names, scene)
    known = several(nodes, scene, joint="or")
    sorts = [_sort(name) for name in sorted(names) if not _is_one_node(name, scene)]
    are_fixed = nodes and not any(node.kind is Kind.OBJECT for node in nodes)
    if are_fixed or not sorts:
        return known or "anything that is still on the map"
    if not nodes:
        return listed(sorts, "or")
    if all(_is_nickname(name, nodes[0], scene.domain) for name in names):
        return f"{known}, or any other such thing"
    _, _, bare = known.partition(" ")
    if len(nodes) == 1 and sorts[0] == f"any {bare}":
        return listed(sorts, "or")
    return f"{listed(sorts, 'or')} (such as {known})"


def _is_one_node(name: Name, scene: Hierarchy) -> bool:
    is_an_id = is_only_an_id(name.text, scene)
    return name.sense is Sense.ID or (is_an_id and name.sense is not Sense.CONTAINING)


def _is_nickname(name: Name, node: Node, domain: Domain) -> bool:
    """Whether a name is no class or kind of a node, so that "any ..." would read badly."""
    filling = domain.classes.filling(node.cls) or node.cls
    is_a_class = any(domain.classes.is_a(cls, name.text) for cls in (node.cls, filling))
    return name.sense is Sense.CALLED and not is_a_class


def _sort(name: Name) -> str:
    """The sort of thing that a name covers, such as "any knife"."""
    text = words(name.text)
    match name.sense:
        case Sense.MARKED:
            return f'anything marked "{text}"'
        case Sense.MADE_OF:
            return f"anything made of {text}"
        case Sense.CONTAINING:
            return f"anything known to contain {text}"
    return f"any {words(class_name(name.text))}"
