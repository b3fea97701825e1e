"""The research kit: it plays tasks in simulated worlds, and scores and compares planners.

Nothing that runs a robot imports this package. A run passes through these parts in order:

- `suites/` builds or reads the tasks, and selects those that were asked for.
- `running/` plays them, and stores each episode in a folder. Start at `running/runner.py`.
- `scoring/` judges each episode against the true world, and sums the run up.
- `reporting/` turns finished runs into paired comparisons, tables, plots and HTML.

`compare/` runs a whole grid of methods, suites and models, and `augmentation/` scores single looks
in place of tasks. Both use the same runner. `records.py` holds the settings, tags and records that
all the parts share, and `published.py` the paper's own figures.

The names below are public. The modules inside the package are free to change.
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
