"""Learns where things belong, and reads the requests that rely on that, such as "tidy up".

A thing's *home* is the node that a stored `Preference` says it goes in or on.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from lookplangraph.knowledge.words import singular
from lookplangraph.language.drafts import all_of
from lookplangraph.language.readings import Reading, Remark, Request
from lookplangraph.scene.goals import Amount, Fact, From, Goal, Predicate, Selector, Term, matching
from lookplangraph.scene.goals.facts import is_true
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import is_bin
from lookplangraph.scene.node import Ability, Kind, Node, Relation
from lookplangraph.scene.wording import sentence, the
from lookplangraph.session.goals import exactly, placement
from lookplangraph.session.phrases.patterns import (
    LEAD_IN,
    NAME,
    TAIL,
    first_match,
    is_plural,
    without_politeness,
)
from lookplangraph.session.turn_reader import TurnReader, UnclearError
from lookplangraph.site import Site
from lookplangraph.site.entries import Preference, StoredGoal, id_for

Homes = Mapping[str, Preference]
"""The preference that counts for each object, by the object's id."""

_THING, _HOME = rf"(?P<thing>{NAME})", rf"(?P<way>in|into|inside|on|onto|at) (?P<home>{NAME})"
_USUALLY = r"(?: (?:always|usually|normally|all|generally))?"
_PREFERENCES = tuple(
    f"{LEAD_IN}{form}{TAIL}(?: (?:and )?(?:not|never) (?:in |on )?{NAME})?"
    for form in (
        rf"{_THING}{_USUALLY} (?:go|goes|belongs?|lives?)(?: back)? {_HOME}",
        rf"{_THING} (?:is|are){_USUALLY} "
        rf"(?:kept|stored|meant to (?:be|go)|supposed to (?:be|go)) {_HOME}",
        rf"{_THING} (?:should|must) always (?:go|be|be kept|be put) {_HOME}",
        rf"{_THING} (?:should|must) be (?:kept|stored) {_HOME}",
        rf"(?:(?:i|we){_USUALLY} (?:keep|store)|(?:(?:i|we) )?always (?:put|keep|store))"
        rf" {_THING} {_HOME}",
        rf"(?:i|we) (?:like|prefer) {_THING} (?:to be )?kept {_HOME}",
        rf"(?:from now on|in future) (?:put|keep|store) {_THING} {_HOME}",
        rf"the (?:right |proper )?(?:place|home|spot) for {_THING} is (?:(?P<way>in|on|at) )?"
        rf"(?P<home>{NAME})",
    )
)
_PUT_AWAY = (
    rf"(?:put|tidy|clear|pack) {_THING} away",
    rf"(?:put|tidy|clear|pack) away {_THING}",
    rf"(?:put|return|take) {_THING}(?: back)? (?:to )?where (?:it|they) "
    rf"(?:goes|go|belongs?|lives?)",
)
_TIDY_UP = (
    r"(?:tidy up|tidy|clear up|straighten up|have a tidy(?: up)?|do (?:some|the) tidying(?: up)?"
    r"|(?:put|tidy) (?:everything|things|it all) (?:away|up|(?:back )?where (?:it|they) \w+))"
    rf"(?: a bit| the place| the house| everywhere| (?:in )?(?P<room>{NAME}))?",
    rf"(?:tidy|clear|straighten) (?P<room>{NAME}) up",
)


def learn_preference(reader: TurnReader) -> tuple[Remark, Request | None] | None:
    """If a turn says where something goes, store that. Nothing is moved.

    It returns the reply, and the task that the reply offers if any such thing is lying out.
    """
    match = first_match(_PREFERENCES, without_politeness(reader.turn.text))
    if match is None or "?" in reader.turn.text:
        return None
    scene, name = reader.scene, match["thing"]
    selector = reader.selector_for(name)
    if selector is None:
        raise UnclearError(f'I do not know what "{name}" means, so nothing was kept.')
    things = matching(selector, scene)
    if any(thing.kind is not Kind.OBJECT for thing in things):
        return None

    home = _choose_home(reader, match["home"])
    predicate = placement(home, match["way"])
    subject = the(selector.names[0], scene) if selector.exact else name
    verb = "go" if is_plural(subject) else "goes"
    preposition = "in" if predicate is Predicate.INSIDE else "on"
    shown = f"{subject} {verb} {preposition} {the(home.id, scene)}"
    # "The mug" and "mugs" share an id, so that the later preference replaces the earlier.
    in_singular = replace(selector, names=tuple(map(singular, selector.names)))
    preference = Preference(
        id=id_for("preference", str(in_singular)),
        speaker=reader.speaker,
        thing=StoredGoal.of(Fact(predicate, (Term(selector, Amount.ALL), exactly(home.id)))),
        home=home.id,
        relation=Relation(predicate),
        shown=sentence(shown),
    )
    reader.site.preferences.put(preference)

    goals = _goals_to_tidy(things, _homes_of(reader.site, scene), scene)
    if not goals:
        return Remark(f"From now on, {shown}."), None
    reply = f'From now on, {shown}. Nothing was moved. Say "do it" to have that done now.'
    return Remark(reply), Request(all_of(goals))


def asks_to_tidy(request: str) -> bool:
    """Whether a request is to tidy up, whose goal depends on what is lying out at the time."""
    return first_match(_TIDY_UP, without_politeness(request)) is not None


def read_tidying(reader: TurnReader, request: str) -> Reading | None:
    """Read "tidy up" or "put it away" by the preferences. With none that fit, it is `None`."""
    homes = _homes_of(reader.site, reader.scene)
    if not homes:
        return None
    said = without_politeness(request)
    if match := first_match(_TIDY_UP, said):
        return _tidy_up(reader, match["room"], homes)
    if match := first_match(_PUT_AWAY, said):
        return _put_away(reader, match["thing"], homes)
    return None


def homes_by_name(site: Site, scene: Scene) -> dict[str, str]:
    """For the reader: the home of each object, and of each class whose objects share one."""
    homes = {node_id: preference.home for node_id, preference in _homes_of(site, scene).items()}
    if not homes:
        return {}
    homes_of_class: dict[str, set[str | None]] = defaultdict(set)
    for node in scene.objects():
        homes_of_class[node.cls].add(homes.get(node.id))
    shared_homes = {}
    for cls, (home, *others) in homes_of_class.items():
        if home and not others:
            shared_homes[cls] = home
    return shared_homes | homes


def _homes_of(site: Site, scene: Scene) -> Homes:
    """Match the preferences to objects. If two cover an object, the narrower one counts."""
    coverage: list[tuple[Preference, list[Node]]] = []
    for preference in site.preferences:
        goal = preference.thing.restored(scene)
        if isinstance(goal, Fact) and preference.home in scene:
            coverage.append((preference, matching(goal.terms[0].selector, scene)))
    homes = {}
    for preference, things in sorted(coverage, key=lambda pair: len(pair[1]), reverse=True):
        for thing in things:
            if thing.id != preference.home:
                homes[thing.id] = preference
    return homes


def _choose_home(reader: TurnReader, name: str) -> Node:
    """The node that a name means, which must be one that things can go in or on."""
    nodes = reader.nodes_named(name)
    carriers = [node for node in nodes if node.can & {Ability.SUPPORT, Ability.CONTAIN}]
    if nodes and not carriers:
        raise UnclearError(f"Where in {name}? Name a piece of furniture. Nothing was kept.")
    return reader.choose(name, carriers)


def _put_away(reader: TurnReader, name: str, homes: Homes) -> Request | None:
    things = reader.nodes_named(name)
    if not things or any(thing.id not in homes for thing in things):
        return None
    means_just_one = not is_plural(name) and name not in ("them", "those", "these")
    if means_just_one:
        away_from_home = [thing for thing in things if not _is_at_home(thing, homes, reader.scene)]
        things = [reader.choose(name, away_from_home or things[:1])]
    return Request(all_of([_goal_at_home(thing, homes) for thing in things]))


def _tidy_up(reader: TurnReader, area_name: str | None, homes: Homes) -> Reading | None:
    """The request to put away all that lies out: everywhere, or in one room or on one asset."""
    scene = reader.scene
    things = [scene[node_id] for node_id in homes]
    if area_name:
        areas = reader.nodes_named(area_name)
        if not areas or any(area.kind not in (Kind.PLACE, Kind.ASSET) for area in areas):
            return None
        in_the_area = From(exactly(reader.choose(area_name, areas).id).selector)
        things = matching(Selector(tuple(homes), (in_the_area,), exact=True), scene)
    goals = _goals_to_tidy(things, homes, scene)
    if not goals:
        return Remark("As far as I know, all that has a place is in it. I have not looked again.")
    remark = "I tidy only the things that I know of, and whose place I was told."
    return Request(all_of(goals), remarks=(remark,))


def _goals_to_tidy(things: Iterable[Node], homes: Homes, scene: Scene) -> list[Goal]:
    """A goal for each of some things that has a home, and is lying out elsewhere."""
    away = [thing for thing in things if thing.id in homes and not _is_at_home(thing, homes, scene)]
    return [_goal_at_home(thing, homes) for thing in away if _lies_out(thing, scene)]


def _lies_out(thing: Node, scene: Scene) -> bool:
    """Whether a thing is in the hand, or at a known spot that is no person, bin or appliance."""
    for carrier in scene.ancestors(thing.id):
        is_appliance = Ability.HEAT in carrier.can or Ability.WASH in carrier.can
        if carrier.kind is Kind.PERSON or is_appliance or is_bin(carrier, scene.domain.classes):
            return False
    return thing.id == scene.holding or scene.site(thing.id) is not None


def _is_at_home(thing: Node, homes: Homes, scene: Scene) -> bool:
    preference = homes[thing.id]
    return is_true(scene, Predicate(preference.relation), thing.id, preference.home)


def _goal_at_home(thing: Node, homes: Homes) -> Fact:
    preference = homes[thing.id]
    return Fact(Predicate(preference.relation), (exactly(thing.id), exactly(preference.home)))
