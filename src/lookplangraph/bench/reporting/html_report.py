"""Writes the HTML report of some runs: gathers what its pages show."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from lookplangraph.bench.augmentation.suite import LookSummary, look_notes, look_table
from lookplangraph.bench.records import ScoredEpisode
from lookplangraph.bench.reporting.paired import compare_episodes
from lookplangraph.bench.running.folder import (
    SUMMARY,
    find_runs,
    read_episodes,
    read_file,
    read_manifest,
    read_trace,
    run_names,
    scores_pictures,
)
from lookplangraph.bench.running.provenance import differing_settings, flat_settings
from lookplangraph.bench.scoring import summary as summary_text
from lookplangraph.bench.scoring.summary import Scores, summarise
from lookplangraph.formats.documents import write_text
from lookplangraph.planners.base import Outcome
from lookplangraph.report.document import check_destination, describe_episode, page
from lookplangraph.report.replays import Replays

_SOLVED = ("success", "strict", "right")
"""The verdicts by which one run can have solved a task that another has not."""


def write_report(folders: Sequence[Path], path: Path) -> int:
    """Report on the runs in these folders. Gives the number of episodes that have no trace."""
    found, replays = find_runs(folders), Replays()
    check_destination(path)
    index = describe_runs(found, replays)
    write_text(path, page(index, replays))
    return sum(episode["replay"] is None for run in index["runs"] for episode in run["episodes"])


def describe_runs(folders: Sequence[Path], replays: Replays) -> dict[str, list[dict[str, Any]]]:
    """A run that scores pictures has a table, and no episodes."""
    runs, pictures, played = [], [], {}
    for folder, name in zip(folders, run_names(folders), strict=True):
        if scores_pictures(folder):
            pictures.append(_picture_run(folder, name))
        else:
            played[_run_id(folder)] = episodes = read_episodes(folder)
            runs.append(_run(folder, name, episodes, replays))
    settings = {run["id"]: run["settings"] for run in runs}
    return {"runs": runs, "pictures": pictures, "pairs": list(_pairs(played, settings))}


def _run_id(folder: Path) -> str:
    """What a link calls a run. Unlike its name or place, it does not depend on the other runs."""
    return f"{folder.name}-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:6]}"


def _pairs(
    played: Mapping[str, Sequence[ScoredEpisode]], settings: Mapping[str, Mapping[str, Any]]
) -> Iterator[dict[str, Any]]:
    """A comparison of each two runs that share tasks."""
    for first, second in combinations(played, 2):
        comparison = compare_episodes(played[first], played[second])
        gaps = [comparison.verdicts[name] for name in _SOLVED if name in comparison.verdicts]
        if comparison.shared:
            yield {
                "runs": [first, second],
                "shared": comparison.shared,
                "settings": differing_settings([settings[first], settings[second]]),
                "table": summary_text.gap_table(comparison),
                "only": [
                    sorted({task for gap in gaps for task in gap.only_first}),
                    sorted({task for gap in gaps for task in gap.only_second}),
                ],
            }


def _run(
    folder: Path, name: str, episodes: Sequence[ScoredEpisode], replays: Replays
) -> dict[str, Any]:
    """The summary is made afresh, since a run that is under way or was killed has none."""
    manifest = read_manifest(folder)
    settings = manifest.settings if manifest else {}
    summary = summarise(episodes, len(manifest.tasks if manifest else episodes), settings, {})
    return {
        "id": _run_id(folder),
        "name": name,
        "settings": settings,
        "flat": flat_settings(settings),
        "tasks": summary.tasks,
        "table": summary_text.score_table(summary),
        "notes": summary_text.table_notes(summary),
        "measures": summary_text.measures(summary.overall),
        "overall": _headline(summary.overall),
        "suites": {suite: _headline(parts["all"]) for suite, parts in summary.suites.items()},
        "episodes": [describe_episode(e, read_trace(folder, e.id), replays) for e in episodes],
    }


def _picture_run(folder: Path, name: str) -> dict[str, Any]:
    if (summary := read_file(folder / SUMMARY, LookSummary)) is None:
        return {"name": name, "table": [[]], "note": "There is no summary until the run stops."}
    return {"name": name, "table": look_table(summary), "note": " ".join(look_notes(summary))}


def _headline(scores: Scores) -> dict[str, Any]:
    texts = {
        "success": summary_text.percent(scores.success),
        "strict": summary_text.percent(scores.strict),
    }
    figures = scores.model_dump(include={"success", "tokens_per_task", "crashes"})
    return figures | {"texts": texts, "at_limit": scores.outcomes[Outcome.STEP_LIMIT]}
