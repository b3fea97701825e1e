"""Episode replays and benchmark pages, each one HTML file. See docs/benchmark.md."""

from lookplangraph.report.document import check_destination, write_replay, write_report

__all__ = ["check_destination", "write_replay", "write_report"]
