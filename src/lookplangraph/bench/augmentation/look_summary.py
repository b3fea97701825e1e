"""Sums a run of single looks up, as `summary.json` stores it and as a table."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel

from lookplangraph.bench.augmentation.rendered_views import HELD_OUT
from lookplangraph.bench.augmentation.scoring import Measure, ScoredLook, Tally, is_all_right
from lookplangraph.bench.intervals import Estimate, rate
from lookplangraph.bench.provenance import versions
from lookplangraph.bench.published import AUGMENTATION
from lookplangraph.bench.summary_text import percent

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
