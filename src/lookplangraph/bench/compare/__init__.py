"""Runs methods, suites and models against one another, and sets the results beside the paper's."""
