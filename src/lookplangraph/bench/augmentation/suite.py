"""Runs the augmentation suite through the shared runner, and sums its looks up."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from lookplangraph.agent import PERFECT
from lookplangraph.bench.augmentation.pictures import (
    HELD_OUT,
    LabelledPhoto,
    RenderedView,
    read_photos,
    views,
)
from lookplangraph.bench.published import AUGMENTATION
from lookplangraph.bench.records import Measure, ScoredLook, Settings, Tallies, Tally
from lookplangraph.bench.running.folder import Manifest, digest, open_run_folder
from lookplangraph.bench.running.provenance import describe_settings, versions
from lookplangraph.bench.running.runner import run_items
from lookplangraph.bench.running.workers import thread_pool
from lookplangraph.bench.scoring.intervals import Estimate, format_percent, rate
from lookplangraph.bench.suites.selection import select
from lookplangraph.events import Listener
from lookplangraph.models.usage import Usage
from lookplangraph.perception import DEFAULT_VISION, Vision, load_vision

Picture = RenderedView | LabelledPhoto

HELD_OUT_PART = "held-out classes"
_SETTINGS = ("source", "tags", "excluded_tags", "sample", "seed", "vision", "base_url", "version")
"""The settings that bear on single looks. The others are not recorded."""


class LookScores(BaseModel):
    """The scores of a group of looks."""

    pictures: int
    f1: dict[Measure, float]
    """Each measure's F1, over all the objects of all the pictures."""
    tallies: dict[Measure, Tally]
    all_right: Estimate | None
    """The share of looks in which nothing was missed and nothing was false."""


class LookSummary(BaseModel):
    """The scores of a run of looks, with the settings and versions that gave them."""

    format: Literal[1] = 1
    pictures: int
    complete: bool
    overall: LookScores
    parts: dict[str, LookScores]
    """The scores of the views' held-out classes, or of each split of the photos."""
    settings: dict[str, Any]
    versions: dict[str, str]


def select_pictures(settings: Settings, photos: Path | None = None) -> list[Picture]:
    """Choose a run's pictures: a folder's photos, or the `test` views unless the tag is `dev`."""
    split = "dev" if "dev" in map(str.casefold, settings.tags) else "test"
    pictures: list[Picture] = [*(read_photos(photos) if photos else views(split))]
    return select(pictures, settings)


def run_augmentation(
    pictures: Sequence[Picture],
    out: Path,
    settings: Settings,
    *,
    workers: int = 1,
    cache: bool = True,
    vision: Vision | None = None,
    on_progress: Callable[[Sequence[ScoredLook]], None] = lambda looks: None,
) -> LookSummary:
    """Score the pictures that the folder `out` lacks, and write and return the summary.

    Pass `vision` if the settings' vision model is already loaded.
    """
    spec = settings.vision or DEFAULT_VISION
    if vision is None and spec != PERFECT:
        vision = load_vision(spec, base_url=settings.base_url, cache=cache)
    described = describe_settings(settings) | {"vision": spec}
    recorded = {name: described[name] for name in _SETTINGS}
    manifest = Manifest(settings=recorded, tasks={p.id: digest(p.content()) for p in pictures})

    def look_at(picture: Picture, _: Listener) -> tuple[ScoredLook, bytes | None]:
        usage = Usage()
        tallies = picture.score(vision, settings.seed, usage)
        look = ScoredLook(
            id=picture.id,
            tags=list(picture.tags),
            success=_is_all_right(tallies),
            tallies=tallies,
            vlm_calls=usage.vlm_calls,
        )
        return look, None

    def summarise(looks: Sequence[ScoredLook]) -> LookSummary:
        return LookSummary(
            pictures=len(pictures),
            complete=len(looks) == len(pictures),
            overall=score_looks(looks),
            parts=_parts(looks),
            settings=recorded,
            versions=versions(),
        )

    pool = thread_pool(look_at, workers)
    with open_run_folder(out, manifest, ScoredLook) as folder:
        return run_items(
            pictures, folder, pool, summarise, workers=workers, on_progress=on_progress
        )


def look_table(summary: LookSummary) -> list[list[str]]:
    """Lay the scores out as a heading and our rows. Rendered views also get the paper's rows."""
    measures = list(summary.overall.tallies)
    table = [["", "n", *(f"{measure} F1" for measure in measures), "all right"]]
    for name, scores in [("overall", summary.overall), *summary.parts.items()]:
        row = [name, str(scores.pictures)]
        for measure in measures:
            row.append(f"{scores.f1[measure]:.2f}" if measure in scores.f1 else "-")
        table.append([*row, format_percent(scores.all_right)])
    if "node" in measures:
        for name, (node, edge, right) in AUGMENTATION.items():
            table.append([f"paper: {name}", "", f"{node:.2f}", f"{edge:.2f}", f"{right:.0%}"])
    return table


def look_notes(summary: LookSummary) -> list[str]:
    """List the notes that must be shown under `look_table`."""
    notes = [f"Vision: {summary.settings.get('vision')}. Brackets are 95% intervals."]
    if "node" in summary.overall.tallies:
        notes.append("The paper's rows are of its own pictures, from other simulators than ours.")
    return notes


def score_looks(looks: Sequence[ScoredLook]) -> LookScores:
    """Work out F1 over all the objects of some looks, and the share of looks with no fault."""
    by_measure: dict[Measure, list[Tally]] = defaultdict(list)
    for look in looks:
        for measure, by_class in look.tallies.items():
            by_measure[measure] += by_class.values()
    totals = {measure: Tally.total(tallies) for measure, tallies in by_measure.items()}
    f1 = {measure: tally.f1 for measure, tally in totals.items() if tally.f1 is not None}
    all_right = rate(look.success for look in looks)
    return LookScores(pictures=len(looks), f1=f1, tallies=totals, all_right=all_right)


def _parts(looks: Sequence[ScoredLook]) -> dict[str, LookScores]:
    """Score the held-out classes of rendered views, or each split of photos."""
    parts = defaultdict(list)
    for look in looks:
        is_rendered = "node" in look.tallies
        if is_rendered:
            held_out = _only_classes(look, HELD_OUT)
            if held_out.tallies["node"]:
                parts[HELD_OUT_PART].append(held_out)
        else:
            for tag in look.tags:
                parts[tag].append(look)
    return {name: score_looks(parts[name]) for name in sorted(parts)}


def _only_classes(look: ScoredLook, classes: Collection[str]) -> ScoredLook:
    tallies: Tallies = {}
    for measure, by_class in look.tallies.items():
        tallies[measure] = {cls: tally for cls, tally in by_class.items() if cls in classes}
    return look.model_copy(update={"tallies": tallies, "success": _is_all_right(tallies)})


def _is_all_right(tallies: Tallies) -> bool:
    totals = [Tally.total(by_class.values()) for by_class in tallies.values()]
    return not any(total.false or total.missed for total in totals)
