"""The benchmark: its suites, the validator that scores a plan, and the runner.

`runner` has a `player` play each task, `validator` judges it, and `summary` sums the run up.
`compare` runs a grid of methods, and `paired` sets two runs side by side.

The names here are public. Modules below this package are free to change.
"""

from lookplangraph.bench.records import ScoredEpisode, Settings
from lookplangraph.bench.reporting.paired import compare_runs
from lookplangraph.bench.running.folder import read_episodes
from lookplangraph.bench.running.runner import run_benchmark
from lookplangraph.bench.scoring.summary import Summary
from lookplangraph.bench.scoring.validator import Verdict, validate_plan
from lookplangraph.bench.suites import load_suite
from lookplangraph.formats import Task, load_tasks, save_tasks

__all__ = [
    "ScoredEpisode",
    "Settings",
    "Summary",
    "Task",
    "Verdict",
    "compare_runs",
    "load_suite",
    "load_tasks",
    "read_episodes",
    "run_benchmark",
    "save_tasks",
    "validate_plan",
]
