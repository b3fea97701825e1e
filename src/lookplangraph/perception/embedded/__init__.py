"""The default vision, which runs on a CPU in this process and needs no server.

Each picture goes through the same steps, with depth or without:

1. `labels.py` lists the names that compete for each box.
2. `recognition.py` finds boxes with a detector, and names the doubtful ones from close-ups.
   `suppression.py` drops the boxes that are duplicates, parts or groups.
3. `sightings.py` adds each object's position and colour, and what it rests on. `asset_shape.py`
   reads the asset's own top and door from depth.
4. `view_association.py` merges the pictures of one asset, so that nothing is counted twice.

`room_mapping.py` uses the same two models to map a whole room.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PIL.Image import Image

from lookplangraph.models.usage import Usage
from lookplangraph.perception.asset_assignment import camera_faces
from lookplangraph.perception.base import Query
from lookplangraph.perception.depth import Depth
from lookplangraph.perception.embedded.labels import LabelSet
from lookplangraph.perception.embedded.recognition import Recogniser
from lookplangraph.perception.embedded.sightings import SightingBuilder
from lookplangraph.perception.embedded.view_association import merge_views
from lookplangraph.perception.point_cloud import PointCloud
from lookplangraph.scene.observation import Observation, Sighting

MISS_RATE = 0.25
"""The share of wanted classes that a look misses in real pictures. See docs/results.md."""


@dataclass(frozen=True)
class EmbeddedVision:
    """Finds objects with an open-vocabulary detector, and places them by depth if there is any."""

    recogniser: Recogniser

    def see(self, pictures: Sequence[Image], query: Query, usage: Usage) -> Observation:
        """Read each picture on its own, and then merge what they show."""
        if not pictures:
            return Observation(miss_rate=1.0)
        labels = LabelSet(query)
        depths: Sequence[Depth | None] = query.depths or [None] * len(pictures)
        views = []
        for view, (given, depth) in enumerate(zip(pictures, depths, strict=True)):
            picture = given.convert("RGB")
            cloud = PointCloud(depth.aligned_with(picture.size), picture.size) if depth else None
            detections = self.recogniser.detect(picture, cloud, labels, usage)
            builder = SightingBuilder(detections, picture, cloud, query, view)
            # Where the map can tell which furniture an object is on, that is left to the map.
            views.append(builder.observation(keep_background=camera_faces(query.asset, depth)))

        sightings = merge_views(views, depths, query.classes)
        if query.only:
            sightings = _only_of(query.wanted, sightings)
        states = {state for each in views for state in each.states}
        undisputed = frozenset(state for state in states if state.opposite not in states)
        return Observation(sightings, undisputed, MISS_RATE)

    def prepare(self, query: Query) -> None:
        """Download and load all that any look could need, and encode the names in this query."""
        self.recogniser.prepare(LabelSet(query).captions)


def _only_of(classes: Sequence[str], sightings: Sequence[Sighting]) -> tuple[Sighting, ...]:
    """Keep the sightings of some classes. The contents of a dropped carrier take its place."""
    kept: list[Sighting] = []
    for sighting in sightings:
        contents = _only_of(classes, sighting.contents)
        if sighting.cls in classes:
            kept.append(replace(sighting, contents=contents))
        else:
            kept += [replace(load, relation=None) for load in contents]
    return tuple(kept)
