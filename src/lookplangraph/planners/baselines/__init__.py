"""The five methods that the paper compares itself with. See docs/baselines.md."""
