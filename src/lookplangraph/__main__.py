"""Runs the command line, as `python -m lookplangraph`."""

from lookplangraph.cli import main

main()
