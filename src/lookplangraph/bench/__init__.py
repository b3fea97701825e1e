"""The benchmark: its suites, the validator that scores a plan, and the runner."""
