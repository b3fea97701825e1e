"""The augmentation suite as a run: which pictures it has, and how one is scored."""

from collections.abc import Callable, Sequence
from pathlib import Path

from lookplangraph.agent import PERFECT
from lookplangraph.bench.augmentation.labelled_photos import Photo, read_photos
from lookplangraph.bench.augmentation.look_summary import LookSummary, summarise_looks
from lookplangraph.bench.augmentation.rendered_views import View, views
from lookplangraph.bench.augmentation.scoring import ScoredLook, is_all_right
from lookplangraph.bench.folder import Manifest, digest, open_journal
from lookplangraph.bench.provenance import describe_settings
from lookplangraph.bench.run_records import Settings
from lookplangraph.bench.runner import on_threads, run_items
from lookplangraph.bench.task_choice import choose
from lookplangraph.events import Listener
from lookplangraph.models.usage import Usage
from lookplangraph.perception import DEFAULT_VISION, Vision, load_vision

Picture = View | Photo

_SETTINGS = ("source", "tags", "excluded_tags", "sample", "seed", "vision", "base_url", "version")


def select_pictures(settings: Settings, photos: Path | None = None) -> list[Picture]:
    """The views are those for reporting, unless `dev` is among the tags."""
    split = "dev" if "dev" in map(str.casefold, settings.tags) else "test"
    pictures: list[Picture] = [*(read_photos(photos) if photos else views(split))]
    return choose(pictures, settings)


def run_augmentation(
    pictures: Sequence[Picture],
    out: str | Path,
    settings: Settings | None = None,
    *,
    workers: int = 1,
    cache: bool = True,
    vision: Vision | None = None,
    on_progress: Callable[[Sequence[ScoredLook]], None] = lambda looks: None,
) -> LookSummary:
    """Score the pictures that `out` lacks, and write and return the summary.

    `vision` is that of the settings, if it is already loaded.
    """
    settings, folder = settings or Settings(), Path(out)
    spec = settings.vision or DEFAULT_VISION
    if vision is None and spec != PERFECT:
        vision = load_vision(spec, base_url=settings.base_url, cache=cache)
    described = describe_settings(settings) | {"vision": spec}
    recorded = {name: described[name] for name in _SETTINGS}
    manifest = Manifest(settings=recorded, tasks={p.id: digest(p.content()) for p in pictures})

    def look_at(picture: Picture, _: Listener) -> tuple[ScoredLook, None]:
        usage = Usage()
        tallies = picture.score(vision, settings.seed, usage)
        look = ScoredLook(
            id=picture.id,
            tags=list(picture.tags),
            success=is_all_right(tallies),
            tallies=tallies,
            vlm_calls=usage.vlm_calls,
        )
        return look, None

    with open_journal(folder, manifest, ScoredLook) as journal:
        return run_items(
            pictures,
            journal,
            on_threads(look_at, workers),
            lambda looks: summarise_looks(looks, len(pictures), recorded),
            workers=workers,
            on_progress=on_progress,
        )
