"""How likely a class of object is to be at each spot, before any look."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial

from lookplangraph.knowledge import table
from lookplangraph.knowledge.usual_places import GROUPS, NOT_OWNERS, group_of, room_types
from lookplangraph.knowledge.words import singular
from lookplangraph.memory import Memory
from lookplangraph.planners.goal.binding.candidates import Candidates
from lookplangraph.scene.domain import BUILT_IN
from lookplangraph.scene.goals import Like, Selector
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, Kind, Node

UNUSUAL_ROOM, UNKNOWN_ROOM, UNLISTED_FURNITURE = 0.04, 0.3, 1 / 12
"""Weights for what a group's entry in the table does not list. Its usual places have 1."""
AS_THE_SITE_SAYS = 0.8
"""The share of belief for where the site says that a class is kept."""
CROWDING = 0.7
"""Each of n like pieces in like rooms gets 1 / n ** CROWDING: ten desks are not ten times one."""
OUT_OF_PLACE = 0.1
"""The share of belief that ignores the table."""
WITH_OWNER = 0.4
"""The share for furniture with which a thing has a word in common, as Peter's mug and desk do."""
IN_COMPANY = 0.3
"""The share of belief for where this building keeps other things of the same group."""
SAME_ROOM = 0.25
"""The share of belief that a mislaid object is still in the room where the map had it."""
AS_TOLD = 0.95
"""The share for the room that someone has said a thing is in. It is searched first."""
STAYS_PUT = 0.3
"""For a thing with habits, the chance that it has not moved since it was last seen."""
ENOUGH_HABITS = 5
"""How many finds it takes before habit may outweigh the map."""
SURFACE, CUPBOARD, APPLIANCE, FITTING = 1.0, 0.5, 0.2, 0.01
"""How much each sort of furniture attracts a thing of which nothing is known."""

Belief = dict[str, float]
"""A probability for each asset."""


class Priors:
    """`guess` names the group of a class that the table lacks, or gives none."""

    def __init__(self, memory: Memory, guess: Callable[[str], str | None]) -> None:
        self._memory, self._scene, self._guess = memory, memory.scene, guess
        self._classes = memory.scene.domain.classes
        self._group_of = cache(partial(group_of, classes=self._classes))
        self._groups: dict[str, str | None] = {}
        self._common_sense: dict[str | None, Belief] = {}
        self._marked: dict[str, set[str]] = {}
        self._room_types: dict[str, set[str]] = {}
        self._furniture: tuple[str, ...] | None = None

    def about(self, selector: Selector, candidates: Candidates) -> Belief:
        """Where a match that has not been seen would be."""
        scene, total = self._scene, defaultdict[str, float](float)
        likes = (test for test in selector.filters if isinstance(test, Like) and not test.negated)
        marks = [name for test in likes for name in test.names]
        for name in selector.names:
            known = candidates.ids(replace(selector, names=(name,)))
            mislaid = [n for n in known if n not in self._memory.seen]
            cls = scene[name].cls if name in scene else name
            for asset, chance in self._belief(cls, mislaid, marks).items():
                total[asset] += chance / len(selector.names)
        return total

    def outweighed(self) -> list[str]:
        """The unseen objects that habit puts somewhere else more strongly than the map."""
        if not self._memory.habits:
            return []

        def doubtful(node: Node) -> bool:
            habits, site = self._memory.habits.get(node.cls), self._scene.site(node.id)
            if site is None or not habits or habits.total() < ENOUGH_HABITS:
                return False
            lead = (max(habits.values()) - habits[site]) / habits.total()
            return (1 - STAYS_PUT) * lead > STAYS_PUT

        seen = self._memory.seen
        return [n.id for n in self._scene.objects() if n.id not in seen and doubtful(n)]

    def _belief(self, cls: str, mislaid: list[str], marks: list[str]) -> Belief:
        """Common sense, shifted by owner, by habit and by where the map had the mislaid objects.

        `marks` are attributes that the object has, its owner's name perhaps among them.
        """
        self._notice_furniture()
        belief = self._usual(cls, mislaid)
        marks = [*marks, *(text for node_id in mislaid for text in self._scene[node_id].attributes)]
        belief = _mix(belief, self._owned(belief, marks), WITH_OWNER)
        belief = self._near_the_mapped_spot(belief, mislaid)
        habits = self._habits(cls)
        belief = _mix(belief, habits, habits.total() / (habits.total() + 1))
        last_seen = Counter(filter(None, map(self._scene.site, mislaid)))
        belief = _mix(belief, last_seen, STAYS_PUT)
        rooms_told = {self._memory.rooms_told.get(node_id) for node_id in mislaid}
        return _mix(belief, self._in_rooms(belief, rooms_told), AS_TOLD)

    def _usual(self, cls: str, mislaid: list[str]) -> Belief:
        """By the table, by where this building keeps similar things, and by the site's word."""
        if cls not in self._groups:
            known = self._group_of(cls)
            self._groups[cls] = known if known or self._classes.kept(cls) else self._guess(cls)
        group = self._groups[cls]
        if group not in self._common_sense:
            self._common_sense[group] = self._from_table(group)
        belief = self._common_sense[group]
        belief = _mix(belief, self._company(group, mislaid, belief), IN_COMPANY)
        return _mix(belief, self._where_kept(cls), AS_THE_SITE_SAYS)

    def _owned(self, belief: Belief, marks: list[str]) -> Belief:
        owned = {asset for word in _words(marks) for asset in self._marked.get(word, ())}
        return {asset: chance for asset, chance in belief.items() if asset in owned}

    def _near_the_mapped_spot(self, belief: Belief, mislaid: list[str]) -> Belief:
        """The mapped room gains belief, in so far as it is a usual room for the thing."""
        mapped = self._memory.map
        rooms = {mapped.place_of(node_id) for node_id in mislaid if node_id in mapped}
        nearby = self._in_rooms(belief, rooms)
        usualness = min(1.0, sum(nearby.values()) * len(self._scene.places))
        return _mix(belief, nearby, SAME_ROOM * usualness)

    def _in_rooms(self, belief: Belief, rooms: set[str | None]) -> Belief:
        return {a: chance for a, chance in belief.items() if self._scene[a].parent in rooms}

    def _company(self, group: str | None, mislaid: list[str], belief: Belief) -> Belief:
        """One vote for each thing of a group: half to its asset, half spread over its room."""
        scene, votes = self._scene, defaultdict[str, float](float)
        kin = (n.id for n in scene.objects() if group and self._group_of(n.cls) == group)
        sites = Counter(scene.root(node_id).id for node_id in kin if node_id not in mislaid)
        for site, count in sites.items():
            place = scene[site].parent
            if scene[site].kind is Kind.ASSET and place:
                room = [asset.id for asset in scene.children(place)]
                total = sum(belief[asset] for asset in room)
                votes[site] += count / 2
                for asset in room:
                    votes[asset] += count / 2 * belief[asset] / total
        return votes

    def _habits(self, cls: str) -> Counter[str]:
        known = self._memory.habits
        like = [cls] if cls in known else [k for k in known if self._classes.alike(k, cls)]
        return sum((known[name] for name in like), Counter[str]())

    def _where_kept(self, cls: str) -> Belief:
        """The furniture that the site names for a class, by its class, its id or its room."""
        scene, weights = self._scene, Belief()
        for rank, name in enumerate(self._classes.kept(cls)):
            for asset in map(scene.__getitem__, scene.assets):
                named = (asset, scene[asset.parent or asset.id])
                if any(n.id == name or self._classes.is_a(n.cls, name) for n in named):
                    weights.setdefault(asset.id, 1 / (1 + rank))
        return weights

    def _from_table(self, group: str | None) -> Belief:
        scene, usual = self._scene, GROUPS.get(group or "")
        assets = [scene[asset] for asset in scene.assets]
        like = {a.id: (a.cls, *sorted(self._room_types[a.parent or ""])) for a in assets}
        crowd, weights = Counter(like.values()), {}
        for asset in assets:
            weight, room = self._default_weight(asset), 1.0
            if usual:
                weight = usual.at(asset.cls, self._classes) or weight * UNLISTED_FURNITURE
                types = self._room_types[asset.parent or ""]
                room = max((usual.rooms.get(t, UNUSUAL_ROOM) for t in types), default=UNKNOWN_ROOM)
            weights[asset.id] = weight * room / crowd[like[asset.id]] ** CROWDING
        anywhere = {asset.id: self._default_weight(asset) for asset in assets}
        return _mix(_mix({}, weights, 1.0), anywhere, OUT_OF_PLACE)

    def _notice_furniture(self) -> None:
        """Start afresh from the table whenever furniture has been found, lost or moved."""
        scene = self._scene
        if scene.assets is self._furniture:
            return
        self._furniture, self._common_sense = scene.assets, {}
        self._marked = defaultdict(set)
        for asset in map(scene.__getitem__, scene.assets):
            room = scene[asset.parent or asset.id]
            for word in _words([*asset.attributes, *room.attributes]):
                self._marked[word].add(asset.id)
        for place in scene.places:
            furniture = {asset.cls for asset in scene.children(place)}
            self._room_types[place] = room_types(f"{place}_{scene[place].cls}", furniture)

    def _default_weight(self, asset: Node) -> float:
        fittings = table("housekeeping")["seldom_laden"]
        is_fitting = any(self._classes.is_a(asset.cls, cls) for cls in fittings)
        if is_fitting or not asset.can & {Ability.SUPPORT, Ability.CONTAIN}:
            return FITTING
        if BUILT_IN.treatments_of(asset.can):
            return APPLIANCE
        return SURFACE if Ability.SUPPORT in asset.can else CUPBOARD


def _words(texts: list[str]) -> set[str]:
    said = {singular(word) for text in texts for word in slug(text).split("_")}
    return said - NOT_OWNERS - {""}


def _mix(belief: Belief, weights: Mapping[str, float], share: float) -> Belief:
    """Move a share of a belief to other weights, if there are any."""
    total = sum(weights.values())
    if not total or not share:
        return belief
    assets = belief or weights
    return {a: (1 - share) * belief.get(a, 0) + share * weights.get(a, 0) / total for a in assets}
