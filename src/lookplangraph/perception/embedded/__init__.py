"""The default vision, which needs no server: one method for every picture, with depth or not.

`recognising.py` finds and names things, `wholes.py` gives each object one name, `placing.py` adds
what depth shows, and `several_views.py` merges the pictures of one asset.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PIL.Image import Image

from lookplangraph.models.usage import Usage
from lookplangraph.perception.asset_assignment import is_located
from lookplangraph.perception.base import Query
from lookplangraph.perception.class_names import caption
from lookplangraph.perception.depth import Depth
from lookplangraph.perception.embedded.association import merge_views
from lookplangraph.perception.embedded.labels import Vocabulary
from lookplangraph.perception.embedded.recognition import Recogniser
from lookplangraph.perception.embedded.sightings import Placing
from lookplangraph.perception.embedded.wholes import wholes
from lookplangraph.perception.point_cloud import PointCloud
from lookplangraph.scene.observation import Observation, Sighting

MISS_RATE = 0.25
"""The share of wanted classes that a look misses in real pictures. See docs/results.md."""


@dataclass(frozen=True)
class EmbeddedVision:
    recogniser: Recogniser

    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        if not pictures:
            return Observation(miss_rate=1.0)
        vocabulary = Vocabulary(query)
        depths: Sequence[Depth | None] = query.depths or [None] * len(pictures)
        views = [
            self._view(number, picture, depth, query, vocabulary, usage)
            for number, (picture, depth) in enumerate(zip(pictures, depths, strict=True))
        ]
        sightings = merge_views(views, depths)
        if query.only:
            sightings = _only(sightings, lambda seen: seen.cls in query.wanted)
        states = frozenset(state for view in views for state in view.states)
        agreed = frozenset(state for state in states if state.opposite not in states)
        return Observation(sightings, agreed, MISS_RATE)

    def prepare(self, query: Query) -> None:
        """Download and prepare all that any look could need, and the names in this query."""
        self.recogniser.prepare([caption(name) for name in Vocabulary(query).names])

    def _view(
        self,
        number: int,
        picture: Image,
        depth: Depth | None,
        query: Query,
        vocabulary: Vocabulary,
        usage: Usage,
    ) -> Observation:
        picture = picture.convert("RGB")
        relief = PointCloud(depth.aligned_with(picture.size), picture.size) if depth else None
        things = wholes(self.recogniser.things(picture, relief, vocabulary, usage), picture.size)
        view = Placing(things, picture, relief, query, is_located(query.asset, depth)).observation()

        def numbered(seen: Sighting) -> Sighting:
            return replace(seen, view=number, contents=tuple(map(numbered, seen.contents)))

        return replace(view, sightings=tuple(map(numbered, view.sightings)))


def _only(sightings: Sequence[Sighting], keep: Callable[[Sighting], bool]) -> tuple[Sighting, ...]:
    """What a dropped carrier held takes its place."""
    kept: list[Sighting] = []
    for seen in sightings:
        contents = _only(seen.contents, keep)
        if keep(seen):
            kept.append(replace(seen, contents=contents))
        else:
            kept += [replace(load, relation=None) for load in contents]
    return tuple(kept)
