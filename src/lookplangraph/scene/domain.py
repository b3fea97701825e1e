"""The domain of a site: its states, classes and skills, the built-in ones included."""

from collections.abc import Collection, Iterable, Mapping
from keyword import iskeyword
from typing import Any, NamedTuple

from lookplangraph.errors import InputError
from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import COMMON, Classes, SiteClass
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.formulas.tree import Predicate
from lookplangraph.scene.node import Ability, Kind, Node, State
from lookplangraph.scene.skills import Atom, Parameter, Skill, declare

ROBOT_MEMBERS = frozenset(
    {"look", "stop", "status", "truth", "timeout", "stopping_time", "runs_whole_cycle"}
)
"""The members of `Robot` that are not skills. A site's skill cannot have one of these names."""

STATE_WORDS = {
    "on": State.TURNED_ON,
    "true": State.TURNED_ON,
    "off": State.TURNED_OFF,
    "false": State.TURNED_OFF,
    "opened": State.OPEN,
    "shut": State.CLOSED,
}
"""What else a scene file may call the built-in states."""

_KEYWORDS = frozenset("all and any each every exactly for from is not or pairs then".split())
_KIND_WORDS = {"object": Kind.OBJECT, "door": Kind.DOOR, "person": Kind.PERSON, "place": Kind.PLACE}
_STATES = {state.value: state for state in State}
_BUILT_IN_SKILLS = [
    declare(name, entry, _STATES) for name, entry in table("skills")["skills"].items()
]


class Toggle(NamedTuple):
    """What an action on a door or a switch needs of its node, and the state that it gives."""

    ability: Ability
    state: State


TOGGLES = {
    skill.verb: Toggle(min(skill.takes[0].can), skill.state)
    for skill in _BUILT_IN_SKILLS
    if skill.by_hand and isinstance(skill.gives[0].predicate, State)
}
"""The verbs that work a door or a switch: `open`, `close`, `turn_on` and `turn_off`."""

VERB_FOR = {toggle.state: verb for verb, toggle in TOGGLES.items()}
"""For each state of a door or a switch, the verb that brings it about."""


class Domain:
    """The states, classes and skills of one site, the built-in ones included.

    `site` has the shape of the `site` section of a scene file, with every name a slug. A
    declaration that is wrong is an `InputError`.
    """

    def __init__(self, site: Mapping[str, Any] | None = None) -> None:
        self.site = dict(site or {})
        self.states = _states(self.site.get("states", ()))
        classes = {name: _site_class(entry) for name, entry in self.site.get("classes", {}).items()}
        self.classes = Classes(classes) if classes else COMMON
        self.skills: dict[str, Skill] = {
            skill.verb: skill for skill in _BUILT_IN_SKILLS if not skill.by
        }
        """The skills that the robot performs itself, by name."""
        self.treatments = tuple(skill for skill in _BUILT_IN_SKILLS if skill.by)
        """The skills that appliances perform on their contents: cooling, heating and washing."""
        for name, entry in self.site.get("skills", {}).items():
            try:
                self._check_name(name)
                self.skills[name] = declare(name, entry, self.states)
            except InputError as error:
                raise InputError(f"skills: {name}: {error}") from None
        self.site_skills = tuple(skill for skill in self.skills.values() if not skill.by_hand)
        """The site's own skills."""
        self.verbs = (*Verb, *(skill.verb for skill in self.site_skills))
        self.abilities = _abilities(self.site_skills, classes.values())

    def __reduce__(self) -> tuple[Any, ...]:
        return Domain, (self.site,)

    def arity(self, verb: Verb) -> int:
        """How many arguments an action takes."""
        return len(self.skills[verb].takes) if verb in self.skills else verb.arity

    def covers(self, name: str, node: Node) -> bool:
        """Whether a node is of a class, or of a wider kind such as `fruit`.

        The words `object`, `door`, `person` and `place` cover every node of that sort.
        """
        same_kind = _KIND_WORDS.get(self.classes.canonical(name)) is node.kind
        return same_kind or self.classes.is_a(node.cls, name)

    def fits(self, parameter: Parameter, node: Node) -> bool:
        """Whether a skill can take a node for one of its parameters."""
        if node.kind not in parameter.kinds or not parameter.can <= node.can:
            return False
        return parameter.cls is None or self.covers(parameter.cls, node)

    def effects(self, action: Action) -> list[Atom]:
        """The facts that an action's skill brings about, about the nodes that the action names."""
        skill = self.skills.get(action.verb)
        return skill.bind(skill.gives, action.args) if skill else []

    def treatments_of(self, can: Collection[Ability]) -> list[Skill]:
        """The treatments that an appliance with these abilities can give."""
        return [treatment for treatment in self.treatments if treatment.ability in can]

    def started_by(self, verb: Verb, appliance: Node) -> list[Skill]:
        """The treatments that an action starts, given the appliance as it is just afterwards."""
        if State.OPEN in appliance.states:
            return []
        return [each for each in self.treatments_of(appliance.can) if each.by is verb]

    def seconds(self, node: Node) -> float:
        """How long an appliance runs on a robot once it is on; 0 for what has no cycle.

        The node's own time comes first, then its class's, and then that of its treatment.
        """
        if node.seconds is not None:
            return node.seconds
        treatments = self.treatments_of(node.can)
        of_class = self.classes.seconds(node.cls)
        if of_class is None:
            return float(max((treatment.seconds or 0 for treatment in treatments), default=0))
        # A built-in time is for a treatment, which this node may lack. A site's time always holds.
        is_from_site = of_class != COMMON.seconds(node.cls)
        return of_class if treatments or is_from_site else 0.0

    def _check_name(self, name: str) -> None:
        """Check that a site's skill can have a name, which its robot's method will have too."""
        taken = {word.replace("_", "") for word in (*Verb, *ROBOT_MEMBERS, *self.skills)}
        if name.replace("_", "") in taken:
            raise InputError("a robot already has an action or a member of this name.")
        if not name.isidentifier() or iskeyword(name):
            raise InputError("a Python method cannot have this name, so choose another.")


def _abilities(skills: Iterable[Skill], classes: Iterable[SiteClass]) -> dict[str, Ability]:
    """The built-in abilities, and all that a site's skills and classes mention, by name."""
    mentioned: set[Ability] = set()
    for skill in skills:
        for parameter in skill.takes:
            mentioned |= parameter.can
    for entry in classes:
        mentioned.update(entry.can or ())
    return {ability.value: ability for ability in (*Ability, *sorted(mentioned))}


def _states(pairs: Iterable[list[str]]) -> dict[str, State]:
    """The built-in states and a site's pairs of opposites, by name. A clash is an error."""
    states = dict(_STATES)
    for first, second in pairs:
        if first in states and states[first].opposite == second:
            continue
        spellings = {word.replace("_", ""): state for word, state in states.items()}
        for word in first, second:
            if twin := spellings.get(word.replace("_", "")):
                raise InputError(f"states: {word} already has the opposite {twin.opposite}.")
            if word in STATE_WORDS:
                raise InputError(f"states: {word} already means {STATE_WORDS[word]}.")
            if word.replace("_", "") in {*Predicate, *_KEYWORDS}:
                raise InputError(f"states: {word} is a word of the goal language.")
        if first.replace("_", "") == second.replace("_", ""):
            raise InputError(f"states: {first} cannot be its own opposite.")
        states |= {state.value: state for state in State.pair(first, second)}
    return states


def _site_class(entry: Mapping[str, Any]) -> SiteClass:
    return SiteClass(
        names=tuple(entry.get("names", ())),
        kinds=tuple(entry.get("kind", ())),
        can=frozenset(map(Ability.named, entry["can"])) if "can" in entry else None,
        kept=tuple(entry.get("kept", ())),
        seconds=entry.get("seconds"),
    )


BUILT_IN = Domain()
"""The domain of a site that declares nothing."""
