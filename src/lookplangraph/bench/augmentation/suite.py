"""The augmentation suite as a run: which pictures it has, and how one is scored."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from lookplangraph.agent import PERFECT
from lookplangraph.bench.augmentation.pictures import HELD_OUT, Photo, View, read_photos, views
from lookplangraph.bench.augmentation.scoring import Measure, ScoredLook, Tally, is_all_right
from lookplangraph.bench.published import AUGMENTATION
from lookplangraph.bench.records import Settings
from lookplangraph.bench.running.folder import Manifest, digest, open_journal
from lookplangraph.bench.running.provenance import describe_settings, versions
from lookplangraph.bench.running.runner import on_threads, run_items
from lookplangraph.bench.scoring.intervals import Estimate, rate
from lookplangraph.bench.scoring.summary import percent
from lookplangraph.bench.suites.selection import choose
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
) -> "LookSummary":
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


HELD_OUT_PART = "held-out classes"


class LookScores(BaseModel):
    """The figures of some looks."""

    pictures: int
    f1: dict[Measure, float]
    """Over all the objects of all the pictures."""
    tallies: dict[Measure, Tally]
    all_right: Estimate | None


class LookSummary(BaseModel):
    """The scores of a run of looks, with the settings and versions that gave them."""

    format: Literal[1] = 1
    pictures: int
    complete: bool
    overall: LookScores
    parts: dict[str, LookScores]
    """The held-out classes of the views, or each split of the photos."""
    settings: dict[str, Any]
    versions: dict[str, str]


def summarise_looks(
    looks: Sequence[ScoredLook], pictures: int, settings: Mapping[str, Any]
) -> LookSummary:
    """The summary of the looks that have ended, out of so many pictures."""
    return LookSummary(
        pictures=pictures,
        complete=len(looks) == pictures,
        overall=score_looks(looks),
        parts=_parts(looks),
        settings=dict(settings),
        versions=versions(),
    )


def look_table(summary: LookSummary) -> list[list[str]]:
    """The heading, our rows, and for rendered views the paper's, on its own pictures."""
    measures = list(summary.overall.tallies)
    table = [["", "n", *(f"{measure} F1" for measure in measures), "all right"]]
    for name, scores in [("overall", summary.overall), *summary.parts.items()]:
        f1 = (f"{scores.f1[m]:.2f}" if m in scores.f1 else "-" for m in measures)
        table.append([name, str(scores.pictures), *f1, percent(scores.all_right)])
    for name, (node, edge, right) in AUGMENTATION.items() if "node" in measures else ():
        table.append([f"paper: {name}", "", f"{node:.2f}", f"{edge:.2f}", f"{right:.0%}"])
    return table


def look_notes(summary: LookSummary) -> list[str]:
    """What a reader of `look_table` must know."""
    notes = [f"Vision: {summary.settings.get('vision')}. Brackets are 95% intervals."]
    if "node" in summary.overall.tallies:
        notes.append("The paper's rows are of its own pictures, from other simulators than ours.")
    return notes


def score_looks(looks: Sequence[ScoredLook]) -> LookScores:
    """F1 over all the objects of all the looks, and the share of looks with no fault."""
    measures = dict.fromkeys(measure for look in looks for measure in look.tallies)
    totals = {
        measure: Tally.total(t for look in looks for t in look.tallies[measure].values())
        for measure in measures
    }
    return LookScores(
        pictures=len(looks),
        f1={measure: tally.f1 for measure, tally in totals.items() if tally.f1 is not None},
        tallies=totals,
        all_right=rate(look.success for look in looks),
    )


def _parts(looks: Sequence[ScoredLook]) -> dict[str, LookScores]:
    if any("node" in look.tallies for look in looks):
        narrowed = (_narrowed(look, HELD_OUT) for look in looks)
        parts = {HELD_OUT_PART: [look for look in narrowed if look.tallies["node"]]}
    else:
        tags = sorted({tag for look in looks for tag in look.tags})
        parts = {tag: [look for look in looks if tag in look.tags] for tag in tags}
    return {name: score_looks(part) for name, part in parts.items() if part}


def _narrowed(look: ScoredLook, classes: Collection[str]) -> ScoredLook:
    tallies = {
        measure: {cls: tally for cls, tally in each.items() if cls in classes}
        for measure, each in look.tallies.items()
    }
    return look.model_copy(update={"tallies": tallies, "success": is_all_right(tallies)})
