"""Writes the HTML report of some runs, with their scores, their differences and their replays.

This module gathers the data. The page that shows it is in `lookplangraph/report/page/`, where
`scores.js` and `comparison.js` read the keys that are written here.
"""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from lookplangraph.bench.augmentation.suite import LookSummary, look_notes, look_table
from lookplangraph.bench.records import ScoredEpisode
from lookplangraph.bench.reporting.paired import compare_episodes, gap_table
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
from lookplangraph.bench.scoring.intervals import format_percent
from lookplangraph.bench.scoring.summary import (
    Scores,
    other_measures,
    score_table,
    summarise,
    table_notes,
)
from lookplangraph.formats.documents import write_text
from lookplangraph.planners.base import Outcome
from lookplangraph.report.document import ReplayPacker, check_destination, describe_episode, page

_SOLVED = ("success", "strict", "right")
"""The verdicts by which one run can have solved a task that another has not."""


def write_report(folders: Sequence[Path], path: Path) -> int:
    """Write a report on the runs in some folders, and return how many episodes had no trace."""
    found, replays = find_runs(folders), ReplayPacker()
    check_destination(path)
    runs, picture_runs, episodes_of = [], [], {}
    for folder, name in zip(found, run_names(found), strict=True):
        if scores_pictures(folder):
            picture_runs.append(_describe_picture_run(folder, name))
        else:
            episodes = read_episodes(folder)
            episodes_of[_run_id(folder)] = episodes
            runs.append(_describe_run(folder, name, episodes, replays))
    settings_of = {run["id"]: run["settings"] for run in runs}
    pairs = list(_describe_pairs(episodes_of, settings_of))
    write_text(path, page({"runs": runs, "pictures": picture_runs, "pairs": pairs}, replays))
    return sum(episode["replay"] is None for run in runs for episode in run["episodes"])


def _run_id(folder: Path) -> str:
    """Make the id by which links refer to a run, whichever runs are reported with it."""
    return f"{folder.name}-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:6]}"


def _describe_pairs(
    episodes_of: Mapping[str, Sequence[ScoredEpisode]], settings_of: Mapping[str, Mapping[str, Any]]
) -> Iterator[dict[str, Any]]:
    """Compare each two runs that share tasks, and list the tasks that only one of them solved."""
    for first, second in combinations(episodes_of, 2):
        comparison = compare_episodes(episodes_of[first], episodes_of[second])
        if not comparison.shared:
            continue
        gaps = [gap for name, gap in comparison.verdicts.items() if name in _SOLVED]
        only_first = set[str]().union(*(gap.only_first for gap in gaps))
        only_second = set[str]().union(*(gap.only_second for gap in gaps))
        yield {
            "runs": [first, second],
            "shared": comparison.shared,
            "settings": differing_settings([settings_of[first], settings_of[second]]),
            "table": gap_table(comparison),
            "only": [sorted(only_first), sorted(only_second)],
        }


def _describe_run(
    folder: Path, name: str, episodes: Sequence[ScoredEpisode], replays: ReplayPacker
) -> dict[str, Any]:
    """Describe a run of tasks. It is summed up afresh, since an unfinished run has no summary."""
    manifest = read_manifest(folder)
    settings = manifest.settings if manifest else {}
    summary = summarise(episodes, len(manifest.tasks if manifest else episodes), settings, {})
    return {
        "id": _run_id(folder),
        "name": name,
        "settings": settings,
        "flat": flat_settings(settings),
        "tasks": summary.tasks,
        "table": score_table(summary),
        "notes": table_notes(summary),
        "measures": other_measures(summary.overall),
        "overall": _headline(summary.overall),
        "suites": {suite: _headline(parts["all"]) for suite, parts in summary.suites.items()},
        "episodes": [describe_episode(e, read_trace(folder, e.id), replays) for e in episodes],
    }


def _describe_picture_run(folder: Path, name: str) -> dict[str, Any]:
    """Describe a run that scores pictures, which has a table but no episodes to replay."""
    if (summary := read_file(folder / SUMMARY, LookSummary)) is None:
        return {"name": name, "table": [[]], "note": "There is no summary until the run stops."}
    return {"name": name, "table": look_table(summary), "note": " ".join(look_notes(summary))}


def _headline(scores: Scores) -> dict[str, Any]:
    """The few figures by which the page sets runs side by side."""
    texts = {"success": format_percent(scores.success), "strict": format_percent(scores.strict)}
    figures = scores.model_dump(include={"success", "tokens_per_task", "crashes"})
    return figures | {"texts": texts, "at_limit": scores.outcomes[Outcome.STEP_LIMIT]}
