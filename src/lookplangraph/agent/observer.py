"""Carries a look from the environment's pictures, through the vision, into memory."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lookplangraph.agent.executor import ActionExecutor
from lookplangraph.environments.base import Pictures
from lookplangraph.errors import SetupError
from lookplangraph.events import Detected, Looked, Noted
from lookplangraph.memory.association import without_sightings_of
from lookplangraph.models.usage import Usage
from lookplangraph.perception import pipeline, plausibility
from lookplangraph.perception.base import Query, Vision
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Node
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.scene.wording import a, at, listed, several

_BLIND = Observation(miss_rate=1.0)
"""What a look with no pictures shows, which is nothing either way."""


@dataclass
class Observer:
    """Turns each look into an observation for memory, and keeps track of what it cannot trust."""

    executor: ActionExecutor
    vision: Vision | None = None
    usage: Usage = field(default_factory=Usage)
    flaws: dict[str, str] = field(default_factory=dict)
    """Each asset whose latest pictures were of no use, and why, as in "too dark"."""
    misplaced: dict[str, str] = field(default_factory=dict)
    """Each object whose latest measured position cannot be right, with the likely mistake."""
    appearances: dict[str, Sighting] = field(default_factory=dict)
    """The latest sighting of each object by a camera, which shows only some of what it is."""
    _glimpses: dict[str, Observation] = field(default_factory=dict)
    """What the latest pictures showed on other furniture, by the id of that asset."""

    def look(self, asset: str, wanted: Sequence[str]) -> list[str]:
        """Take in what a `discover` shows of an asset, and return the ids of the objects seen.

        The vision is asked to look out for the `wanted` classes, and for what memory expects there.
        """
        memory = self.executor.memory
        scene = memory.scene
        expected = list(dict.fromkeys(node.cls for node in scene.in_view(asset)))
        query = Query(scene[asset], wanted, expected, classes=scene.domain.classes)
        observation = self._observe(asset, query)
        if pipeline.needs_second_look(observation, query):
            observation = self._with_second_look(asset, query, observation)
        observation, flaw = pipeline.discount_bad_pictures(observation)
        self.flaws.pop(asset, None)
        if flaw:
            self.flaws[asset] = flaw
        changes = memory.observe(asset, observation)
        for node_id, sighting in changes.matched.items():
            self._keep_sighting(node_id, sighting, observation, scene[asset])
        is_blind = observation.miss_rate >= _BLIND.miss_rate and not observation.sightings
        self.executor.notify(Looked(asset, changes, observation.pictures, is_blind, observation))
        self._take_in_glimpses()
        return changes.seen

    def describe_flaws(self) -> list[str]:
        """Give a sentence for each way in which pictures were of no use, which names the assets."""
        scene, assets = self.executor.memory.scene, defaultdict(list)
        for asset, flaw in self.flaws.items():
            assets[flaw].append(asset)
        return [
            f"The pictures of {several(ids, scene)} were {flaw}, so they rule nothing out."
            for flaw, ids in assets.items()
        ]

    def _keep_sighting(
        self, node_id: str, sighting: Sighting, observation: Observation, asset: Node
    ) -> None:
        """Note how an object looked, and whether its measured position can be right."""
        self.appearances.pop(node_id, None)
        if not observation.exact:
            self.appearances[node_id] = sighting
        self.misplaced.pop(node_id, None)
        if fault := plausibility.fault(sighting, observation, asset):
            self.misplaced[node_id] = fault

    def _take_in_glimpses(self) -> None:
        memory = self.executor.memory
        while self._glimpses:
            asset, observation = self._glimpses.popitem()
            changes = memory.glimpse(asset, observation)
            if unexpected := [*changes.moved, *changes.added]:
                things = listed([a(memory.scene[node_id].cls) for node_id in unexpected])
                self.executor.notify(Noted(f"I can also see {things} {at(asset, memory.scene)}."))

    def _with_second_look(self, asset: str, query: Query, first: Observation) -> Observation:
        refusal = self.executor.attempt(act(Verb.DISCOVER, asset), is_repair=True)
        if refusal:
            return first
        both = pipeline.combine_looks(first, self._observe(asset, query), query)
        self.executor.notify(Detected(both))
        return both

    def _observe(self, asset: str, query: Query) -> Observation:
        """Get the environment's view of an asset, and have it read if it is pictures."""
        scene = self.executor.memory.scene
        view = self.executor.environment.look(scene[asset])
        if not isinstance(view, Pictures):
            return view
        if not view.images:
            return replace(_BLIND, live=view.live)
        if self.vision is None:
            raise SetupError("This environment gives pictures, so it needs a vision model.")
        on_this_asset, elsewhere = self.executor.control.unless_cancelled(
            pipeline.read_pictures,
            self.vision,
            view.images,
            replace(query, depths=view.depths),
            scene,
            self.usage,
            view.turns,
            view.live,
        )
        for other, glimpse in elsewhere.items():
            self._glimpses[other] = _allow_for_earlier_runs(glimpse, view, other, scene)
        return _allow_for_earlier_runs(on_this_asset, view, asset, scene)


def _allow_for_earlier_runs(
    observation: Observation, view: Pictures, asset: str, scene: Scene
) -> Observation:
    """Correct what old pictures show of an asset for the things that earlier runs have moved.

    Memory itself allows for what this run has moved.
    """
    taken_away, added = [], []
    for move in view.moves:
        node = move.thing
        if move.pictured_at == asset and asset not in scene.origins.get(node.id, ()):
            taken_away.append(node)
        if move.left_at == asset and node.id not in scene.origins:
            added.append(Sighting(node.cls, node.relation, node.attributes))
    remaining = without_sightings_of(observation.sightings, taken_away, scene.domain.classes)
    return replace(observation, sightings=(*remaining, *added))
