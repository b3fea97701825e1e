"""The tags of a task that the benchmark gives a meaning."""

SPLITS = DEV, TEST = "dev", "test"
STALE = "stale"
"""Its map is wrong about the objects that its goal needs."""
UNIMPLIED = "unimplied"
"""Its words do not imply its goal."""
