"""A robot in another process or on another computer. See docs/reference/robots.md."""
