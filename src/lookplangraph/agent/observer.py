"""A look: from the environment's pictures, through the vision model, into memory."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lookplangraph.agent.executor import ActionExecutor
from lookplangraph.environments.base import Pictures
from lookplangraph.errors import SetupError
from lookplangraph.events import Detected, Looked, Noted
from lookplangraph.memory.association import without
from lookplangraph.models.usage import Usage
from lookplangraph.perception import pipeline, plausibility
from lookplangraph.perception.base import Query, Vision
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.scene.wording import a, at, listed, several

_BLIND = Observation(miss_rate=1.0)


@dataclass
class Observer:
    """Turns each look into an observation for memory, and keeps track of what it cannot trust."""

    actor: ActionExecutor
    vision: Vision | None = None
    usage: Usage = field(default_factory=Usage)
    flaws: dict[str, str] = field(default_factory=dict)
    """Each asset whose latest pictures were of no use, and why, as in "too dark"."""
    misplaced: dict[str, str] = field(default_factory=dict)
    """Each object whose latest measured position cannot be right, with the likely mistake."""
    appearances: dict[str, Sighting] = field(default_factory=dict)
    """The latest sighting of each object by a camera, which shows only some of what it is."""
    _elsewhere: dict[str, Observation] = field(default_factory=dict)
    """What the latest pictures showed on other furniture."""

    def look(self, asset: str, wanted: Sequence[str]) -> list[str]:
        """After a `discover`, with an eye out for the `wanted` classes. Gives the ids seen."""
        memory = self.actor.memory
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
            self.appearances.pop(node_id, None)
            if not observation.exact:
                self.appearances[node_id] = sighting
            self.misplaced.pop(node_id, None)
            if fault := plausibility.fault(sighting, observation, scene[asset]):
                self.misplaced[node_id] = fault
        blind = observation.miss_rate >= _BLIND.miss_rate and not observation.sightings
        self.actor.notify(Looked(asset, changes, observation.pictures, blind, observation))
        self._note_surroundings()
        return changes.seen

    def troubles(self) -> list[str]:
        """A sentence for each way in which pictures were of no use, with where."""
        scene, assets = self.actor.memory.scene, defaultdict(list)
        for asset, flaw in self.flaws.items():
            assets[flaw].append(asset)
        return [
            f"The pictures of {several(ids, scene)} were {flaw}, so they rule nothing out."
            for flaw, ids in assets.items()
        ]

    def _note_surroundings(self) -> None:
        memory, scene = self.actor.memory, self.actor.memory.scene
        while self._elsewhere:
            asset, observation = self._elsewhere.popitem()
            changes = memory.glimpse(asset, observation)
            if news := [*changes.moved, *changes.added]:
                things = listed([a(scene[node_id].cls) for node_id in news])
                self.actor.notify(Noted(f"I can also see {things} {at(asset, scene)}."))

    def _with_second_look(self, asset: str, query: Query, first: Observation) -> Observation:
        refusal = self.actor.attempt(act(Verb.DISCOVER, asset), is_repair=True)
        if refusal:
            return first
        both = pipeline.combine_looks(first, self._observe(asset, query), query)
        self.actor.notify(Detected(both))
        return both

    def _observe(self, asset: str, query: Query) -> Observation:
        actor = self.actor
        view = actor.environment.look(actor.memory.scene[asset])
        if not isinstance(view, Pictures):
            return view
        if not view.images:
            return replace(_BLIND, live=view.live)
        if self.vision is None:
            raise SetupError("This environment gives pictures, so it needs a vision model.")
        query = replace(query, depths=view.depths)
        scene = actor.memory.scene
        own, elsewhere = actor.control.unless_cancelled(
            pipeline.read_pictures,
            self.vision,
            view.images,
            query,
            scene,
            self.usage,
            view.turns,
            view.live,
        )
        for other, glimpse in elsewhere.items():
            self._elsewhere[other] = _after_earlier_runs(glimpse, view, other, scene)
        return _after_earlier_runs(own, view, asset, scene)


def _after_earlier_runs(seen: Observation, view: Pictures, asset: str, scene: Scene) -> Observation:
    """Old pictures do not show what earlier runs moved. Memory allows for this run's own moves."""
    gone, brought = [], []
    for move in view.moves:
        if move.pictured_at == asset and asset not in scene.origins.get(move.thing.id, ()):
            gone.append(move.thing)
        if move.left_at == asset and move.thing.id not in scene.origins:
            brought.append(move.thing)
    added = (Sighting(node.cls, node.relation, node.attributes) for node in brought)
    return replace(seen, sightings=(*without(seen.sightings, gone), *added))
