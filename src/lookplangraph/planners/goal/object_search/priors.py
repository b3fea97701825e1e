"""The prior probability that an object is at each piece of furniture, before any look.

The prior is a mixture. It starts from a table of usual places, in which classes are sorted into
*groups* such as "cutlery". Each further source of knowledge then takes a fixed share of it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache, partial

from lookplangraph.knowledge import table
from lookplangraph.knowledge.usual_places import GROUP_OF, GROUPS, NOT_OWNERS, group_of, room_types
from lookplangraph.knowledge.words import singular
from lookplangraph.memory import Memory
from lookplangraph.models.base import Message, Model, Request
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.scene.goals import Like, Selector
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Ability, Kind, Node

# Weights within the table of usual places, in which a group's usual places have 1.
UNUSUAL_ROOM, UNKNOWN_ROOM, UNLISTED_FURNITURE = 0.04, 0.3, 1 / 12
"""The weights of what a group's entry does not list."""
SURFACE, CUPBOARD, APPLIANCE, FITTING = 1.0, 0.5, 0.2, 0.01
"""The weight of each sort of furniture for a thing of which nothing is known."""
CROWDING = 0.7
"""Each of n like pieces in like rooms gets 1 / n ** CROWDING: ten desks are not ten times one."""

# The share of the prior that each source takes, in the order in which they are mixed in.
OUT_OF_PLACE = 0.1
"""For anywhere at all, whatever the table says."""
WITH_ITS_GROUP = 0.3
"""For where this building keeps other things of the same group."""
AS_THE_SITE_SAYS = 0.8
"""For where the site's file says that the class is kept."""
WITH_OWNER = 0.4
"""For furniture that has a word in common with the thing, as Peter's mug and desk do."""
SAME_ROOM = 0.25
"""For the room where the map had the thing."""
STAYS_PUT = 0.3
"""For where memory has the thing. It is also the chance that a thing with habits has not moved."""
AS_TOLD = 0.95
"""For the room that someone has said the thing is in, so that it is searched first."""

ENOUGH_HABITS = 5
"""How often a class must have been found before its habits may outweigh the map."""
MIN_SIMILARITY = 0.5
"""Embeddings always have a nearest word. Below this similarity, it is no better than chance."""

Distribution = dict[str, float]
"""A probability for each asset."""


class Priors:
    """Says where in the building an object that has not been seen is likely to be.

    `guess_group` is asked for the group of a class that the table lacks, and may give none.
    """

    def __init__(self, memory: Memory, guess_group: Callable[[str], str | None]) -> None:
        self._memory = memory
        self._scene = memory.scene
        self._classes = memory.scene.domain.classes
        self._listed_group = cache(partial(group_of, classes=self._classes))
        self._guess_group = cache(guess_group)
        # The rest is worked out from the furniture, and again when that changes.
        self._furniture: tuple[str, ...] | None = None
        self._usual_places: dict[str | None, Distribution] = {}
        self._assets_by_word: dict[str, set[str]] = {}
        self._room_types: dict[str, set[str]] = {}

    def about(self, selector: Selector, candidates: Candidates) -> Distribution:
        """Where a match that has not been seen would be. Each of its names counts equally."""
        self._index_furniture()
        attributes: list[str] = []
        for test in selector.filters:
            if isinstance(test, Like) and not test.negated:
                attributes += test.names
        total: Distribution = defaultdict(float)
        for name in selector.names:
            known = candidates.ids(replace(selector, names=(name,)))
            unseen = [node_id for node_id in known if node_id not in self._memory.seen]
            cls = self._scene[name].cls if name in self._scene else name
            for asset, chance in self._prior(cls, unseen, attributes).items():
                total[asset] += chance / len(selector.names)
        return total

    def likelier_elsewhere(self) -> list[str]:
        """The unseen objects whose habits put them somewhere else more strongly than the map."""
        if not self._memory.habits:
            return []
        doubtful = []
        for node in self._scene.objects():
            habits = self._memory.habits.get(node.cls)
            if node.id in self._memory.seen or not habits or habits.total() < ENOUGH_HABITS:
                continue
            if site := self._scene.site(node.id):
                lead_of_favourite = (max(habits.values()) - habits[site]) / habits.total()
                if (1 - STAYS_PUT) * lead_of_favourite > STAYS_PUT:
                    doubtful.append(node.id)
        return doubtful

    def _prior(self, cls: str, unseen: list[str], attributes: list[str]) -> Distribution:
        """The prior for one class. `unseen` has the objects of it that memory only knows of."""
        group = self._group(cls)
        if group not in self._usual_places:
            self._usual_places[group] = self._from_table(group)
        prior = self._usual_places[group]
        prior = _mix(prior, self._where_group_is(group, unseen, prior), WITH_ITS_GROUP)
        prior = _mix(prior, self._where_site_keeps(cls), AS_THE_SITE_SAYS)
        prior = _mix(prior, self._with_owner(prior, unseen, attributes), WITH_OWNER)
        prior = self._favour_mapped_rooms(prior, unseen)
        habits = self._habits(cls)
        prior = _mix(prior, habits, habits.total() / (habits.total() + 1))
        remembered = Counter(filter(None, map(self._scene.site, unseen)))
        prior = _mix(prior, remembered, STAYS_PUT)
        rooms_told = {self._memory.rooms_told.get(node_id) for node_id in unseen}
        return _mix(prior, self._in_rooms(prior, rooms_told), AS_TOLD)

    def _group(self, cls: str) -> str | None:
        """A class's group. None is guessed if the site itself says where the class is kept."""
        listed = self._listed_group(cls)
        if listed or self._classes.kept(cls):
            return listed
        return self._guess_group(cls)

    def _from_table(self, group: str | None) -> Distribution:
        """The prior that the table of usual places gives a group in this building."""
        assets = [self._scene[asset] for asset in self._scene.assets]
        usual = GROUPS.get(group or "")
        crowds = Counter(map(self._sort_of, assets))
        weights, anywhere = {}, {}
        for asset in assets:
            weight = anywhere[asset.id] = self._default_weight(asset)
            if usual:
                weight = usual.at(asset.cls, self._classes) or weight * UNLISTED_FURNITURE
                types = self._room_types[asset.parent or ""]
                room_weights = [usual.rooms.get(each, UNUSUAL_ROOM) for each in types]
                weight *= max(room_weights, default=UNKNOWN_ROOM)
            weights[asset.id] = weight / crowds[self._sort_of(asset)] ** CROWDING
        normalised = _mix({}, weights, 1.0)
        return _mix(normalised, anywhere, OUT_OF_PLACE)

    def _sort_of(self, asset: Node) -> tuple[str, ...]:
        """An asset's class and the types of its room, which is all that the table knows of it."""
        return asset.cls, *sorted(self._room_types[asset.parent or ""])

    def _default_weight(self, asset: Node) -> float:
        is_fitting = self._classes.is_among(asset.cls, table("housekeeping")["seldom_laden"])
        if is_fitting or not asset.can_carry:
            return FITTING
        if self._scene.domain.treatments_of(asset.can):
            return APPLIANCE
        return SURFACE if Ability.SUPPORT in asset.can else CUPBOARD

    def _where_group_is(
        self, group: str | None, unseen: list[str], prior: Distribution
    ) -> Distribution:
        """One vote for each other thing of a group: half to its asset, and half to its room."""
        scene = self._scene
        if group is None:
            return {}
        counts: Counter[str] = Counter()
        for node in scene.objects():
            if self._listed_group(node.cls) == group and node.id not in unseen:
                counts[scene.root(node.id).id] += 1
        votes: Distribution = defaultdict(float)
        for site, count in counts.items():
            room = scene[site].parent
            if scene[site].kind is not Kind.ASSET or room is None:
                continue
            votes[site] += count / 2
            neighbours = [asset.id for asset in scene.children(room)]
            room_total = sum(prior[asset] for asset in neighbours)
            for asset in neighbours:
                votes[asset] += count / 2 * prior[asset] / room_total
        return votes

    def _where_site_keeps(self, cls: str) -> Distribution:
        """The furniture that the site names by class, id or room. Earlier names weigh more."""
        scene = self._scene
        weights: Distribution = {}
        for rank, name in enumerate(self._classes.kept(cls)):
            for asset in scene.assets:
                for node in (scene[asset], scene[scene[asset].parent or asset]):
                    if node.id == name or self._classes.is_a(node.cls, name):
                        weights.setdefault(asset, 1 / (1 + rank))
        return weights

    def _with_owner(
        self, prior: Distribution, unseen: list[str], attributes: list[str]
    ) -> Distribution:
        """The part of a prior that is on furniture which shares a word with the thing."""
        owner_words = _owner_words(attributes)
        for node_id in unseen:
            owner_words |= _owner_words(self._scene[node_id].attributes)
        owned = {asset for word in owner_words for asset in self._assets_by_word.get(word, ())}
        return {asset: chance for asset, chance in prior.items() if asset in owned}

    def _favour_mapped_rooms(self, prior: Distribution, unseen: list[str]) -> Distribution:
        """The room where the map had a thing gains, in so far as it is a usual room for it."""
        mapped = self._memory.map
        rooms = {mapped.place_of(node_id) for node_id in unseen if node_id in mapped}
        nearby = self._in_rooms(prior, rooms)
        usualness = min(1.0, sum(nearby.values()) * len(self._scene.places))
        return _mix(prior, nearby, SAME_ROOM * usualness)

    def _in_rooms(self, prior: Distribution, rooms: set[str | None]) -> Distribution:
        scene = self._scene
        return {asset: chance for asset, chance in prior.items() if scene[asset].parent in rooms}

    def _habits(self, cls: str) -> Counter[str]:
        """How often a class has been found at each asset, or else the classes that are like it."""
        habits = self._memory.habits
        if cls in habits:
            return habits[cls]
        alike = [finds for other, finds in habits.items() if self._classes.alike(other, cls)]
        return sum(alike, Counter())

    def _index_furniture(self) -> None:
        """Start afresh from the table whenever furniture has been found, lost or moved."""
        scene = self._scene
        if scene.assets is self._furniture:
            return
        self._furniture = scene.assets
        self._usual_places = {}
        self._assets_by_word = defaultdict(set)
        for asset in scene.assets:
            room = scene[scene[asset].parent or asset]
            for word in _owner_words([*scene[asset].attributes, *room.attributes]):
                self._assets_by_word[word].add(asset)
        for place in scene.places:
            furniture = {asset.cls for asset in scene.children(place)}
            name = f"{place}_{scene[place].cls}"
            self._room_types[place] = room_types(name, furniture, self._classes)


def group_by_embedding(cls: str) -> str | None:
    """Guess a class's group: that of the listed thing closest to it in meaning, if any is close."""
    from lookplangraph.language.matcher import similarities

    scores = similarities(cls, list(GROUP_OF))
    score, group = max(zip(scores, GROUP_OF.values(), strict=True))
    return group if score >= MIN_SIMILARITY else None


def group_by_model(model: Model, cls: str) -> str | None:
    """Guess a class's group with one short call to a model. A reply that is no group gives none."""
    question = (
        f'Which of these is "{words(cls)[:60]}" usually kept with? Reply with the name alone.\n'
        + ", ".join(GROUPS)
    )
    reply = model.complete(Request([Message("user", question)], 16, choices=list(GROUPS)))
    return next((group for group in GROUPS if slug(group) == slug(reply.text)), None)


def _owner_words(attributes: Iterable[str]) -> set[str]:
    """The words of some attributes that may name an owner."""
    found = {singular(word) for attribute in attributes for word in slug(attribute).split("_")}
    return found - NOT_OWNERS - {""}


def _mix(prior: Distribution, weights: Mapping[str, float], share: float) -> Distribution:
    """Move a share of a prior to other weights. Without any weights, the prior is unchanged."""
    total = sum(weights.values())
    if not total or not share:
        return prior
    return {
        asset: (1 - share) * prior.get(asset, 0) + share * weights.get(asset, 0) / total
        for asset in prior or weights
    }
