"""The steps that take a robot's pictures to an observation that memory can trust.

The agent calls these in order, whichever vision system it has:

1. `read_pictures` runs the vision system, reads any markers, and sets apart the objects that are
   on other furniture.
2. If `needs_second_look`, the robot takes more pictures, and `combine_looks` joins the results.
3. `discount_bad_pictures` keeps a dark or blurred picture from ruling anything out.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from PIL.Image import Image

from lookplangraph.models.usage import Usage
from lookplangraph.perception import quality
from lookplangraph.perception.asset_assignment import split_by_asset
from lookplangraph.perception.base import SURE, Query, Vision, with_each_sighting
from lookplangraph.perception.markers import with_markers
from lookplangraph.perception.rotation import see_upright
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.observation import Observation, Sighting


def read_pictures(
    vision: Vision,
    pictures: Sequence[Image],
    query: Query,
    scene: Scene,
    usage: Usage,
    turns: Sequence[int] = (),
    live: bool = True,
) -> tuple[Observation, dict[str, Observation]]:
    """Find the objects in pictures of the query's asset. `scene` is what the robot believes.

    The result is what the pictures show at that asset, and what they show at each other asset, by
    its id. `turns` and `live` are those of the robot's `Pictures`.
    """
    assert query.asset is not None
    observation = see_upright(vision, pictures, query, usage, turns)
    poses = [depth.camera_pose for depth in query.depths]
    observation = replace(observation, live=live, pictures=tuple(pictures), camera_poses=poses)
    observation = with_markers(observation, query.depths, scene)
    return split_by_asset(observation, query.depths, query.asset, scene)


def needs_second_look(observation: Observation, query: Query) -> bool:
    """Whether a wanted object was seen only faintly, or was not seen where memory has it."""
    can_do_better = observation.pictures and observation.live and 0 < observation.miss_rate < 1
    if not can_do_better:
        return False
    is_faint = any(each.confidence < SURE and _is_wanted(each.cls, query) for each in observation)
    missing = [cls for cls in query.expected if not _shows(observation, cls, query)]
    return is_faint or any(_is_wanted(cls, query) for cls in missing)


def combine_looks(first: Observation, second: Observation, query: Query) -> Observation:
    """Join two looks at one asset. The second is the basis, and the first adds wanted objects.

    A wanted object counts if one look is sure of it, or if both show it. That memory has it
    there is no support, since the map may be stale.
    """
    if second.miss_rate >= 1:
        return first
    first, _ = discount_bad_pictures(first)
    kept = [sighting for sighting in second.sightings if _is_supported(sighting, first, query)]
    unmatched = Counter(sighting.cls for sighting in Observation(tuple(kept)))
    alike = query.classes.alike
    only_in_first = []
    for sighting in first.sightings:
        matches = [cls for cls, left in unmatched.items() if left and alike(cls, sighting.cls)]
        if matches:
            unmatched[matches[0]] -= 1
        elif _is_wanted(sighting.cls, query) and _is_supported(sighting, second, query):
            only_in_first.append(sighting)
    combined = replace(second, sightings=tuple(kept))
    return _with_sightings_from(first, only_in_first, combined) if only_in_first else combined


def discount_bad_pictures(observation: Observation) -> tuple[Observation, str | None]:
    """Weaken an observation that has a dark, blown-out or blurred picture, and name the flaw.

    Such a look rules nothing out and shows no states, and only the sure sightings of a flawed
    picture are kept. If all the pictures are good, the observation is unchanged and has no flaw.
    """
    flaws = [quality.flaw(picture) for picture in observation.pictures]
    flawed_views = [view for view, flaw in enumerate(flaws) if flaw]
    if not flawed_views:
        return observation, None
    trusted = tuple(
        sighting
        for sighting in observation.sightings
        if sighting.confidence >= SURE or sighting.view not in flawed_views
    )
    weakened = replace(
        observation, sightings=trusted, states=frozenset(), miss_rate=1.0, exact=False
    )
    return weakened, flaws[flawed_views[0]]


def _with_sightings_from(
    source: Observation, sightings: list[Sighting], observation: Observation
) -> Observation:
    """Add sightings of another look, together with that look's pictures and camera poses.

    The camera may have moved in between, and a box or a position holds only for its own picture.
    """
    first_view = len(observation.pictures)
    added = with_each_sighting(
        Observation(tuple(sightings)), lambda each: replace(each, view=first_view + each.view)
    )
    poses = observation.camera_poses or [None] * first_view
    return replace(
        observation,
        sightings=(*observation.sightings, *added.sightings),
        pictures=(*observation.pictures, *source.pictures),
        camera_poses=(*poses, *source.camera_poses),
    )


def _is_supported(sighting: Sighting, other_look: Observation, query: Query) -> bool:
    """Whether a sighting stands. Only a faint one of a wanted class needs the other look."""
    if sighting.confidence >= SURE or not _is_wanted(sighting.cls, query):
        return True
    return _shows(other_look, sighting.cls, query)


def _is_wanted(cls: str, query: Query) -> bool:
    return any(query.classes.alike(cls, wanted) for wanted in query.wanted)


def _shows(observation: Observation, cls: str, query: Query) -> bool:
    return any(query.classes.alike(cls, sighting.cls) for sighting in observation)
