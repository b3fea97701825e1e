"""Measures graph augmentation: how well one look becomes a graph. See docs/dynamic.md."""
